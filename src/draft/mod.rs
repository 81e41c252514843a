//! A scene that is being edited. Its text is the only copy: each change is made to the text, which
//! is then read like any other, so that what is saved is what was shown and comments stay.

mod cast;
mod collection;
mod document;
mod maps;
mod paths;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use cast::{Amendment, Recruits};
pub use collection::{Collection, Entry, Kind};
pub use maps::{Alignment, Line, Stroke};
use toml_edit::{DocumentMut, Item};

use crate::{
    files::{Atlas, Fault, Scene, Source, file_stem, replace_file, unused_path},
    grid::MapId,
    names::Name,
};

pub struct Draft {
    scene: Scene,
    document: DocumentMut,
    atlas: Atlas,
    /// Whether the path of its source is a file that it came from, or was saved to.
    has_a_file: bool,
    /// What would be left if it were dropped.
    saved: Source,
    past: Vec<Source>,
    future: Vec<Source>,
}

/// One step of undo.
#[derive(Clone, Debug)]
pub enum Change {
    /// One of the scene's own keys. With no value, it is taken out.
    Set(&'static str, Option<toml::Value>),
    /// The text of a rule set.
    Rules(String),
    AddMap,
    RemoveMap(MapId),
    Draw(MapId, Stroke),
    Recruit(Box<Recruits>),
    Amend(Name, Amendment),
    /// Brings the scene's copy of a library entry, if it has one, up to date.
    Redefine(Vec<Entry>),
}

impl Draft {
    /// A bare floor, to be saved in this folder.
    pub fn blank(folder: &Path) -> Self {
        let text = "name = \"New scene\"\nrules = \"house\"\n\n[map]\n";
        let rows = format!("{}\n", ".".repeat(22)).repeat(12);
        Self::copy_of(&format!("{text}rows = \"\"\"\n{rows}\"\"\"\n"), folder).expect("the tests read it")
    }

    /// Of a scene that has no file, such as a bundled one.
    pub fn copy_of(text: &str, folder: &Path) -> Result<Self, Fault> {
        Ok(Self { has_a_file: false, ..Self::open(Source::new(folder.join("New scene.toml"), text))? })
    }

    /// A Universal VTT map becomes a new scene beside it, which names it.
    pub fn open(source: Source) -> Result<Self, Fault> {
        if source.is_json() {
            let mut draft = Self::blank(&source.sibling(""));
            let name = source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            draft.change(Change::Set("name", Some(name.into())))?;
            draft.change(Change::Draw(MapId::default(), Stroke::Import(source.path)))?;
            return Ok(Self { saved: draft.scene.source.clone(), past: Vec::new(), ..draft });
        }
        let (source, mut atlas) =
            (Source { path: paths::absolute(&source.path), ..source }, Atlas::default());
        let scene = Scene::read_with(source.clone(), None, &mut atlas)?;
        Ok(Self {
            document: document::parse(&source)?,
            scene,
            atlas,
            has_a_file: true,
            saved: source,
            past: Vec::new(),
            future: Vec::new(),
        })
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn file(&self) -> Option<&Path> {
        self.has_a_file.then_some(&self.scene.source.path)
    }

    pub fn is_unsaved(&self) -> bool {
        self.scene.source.text != self.saved.text
    }

    /// A change that would leave a scene that cannot be read is refused, and nothing is changed.
    pub fn change(&mut self, change: Change) -> Result<(), Fault> {
        let source = self.changed(change)?;
        if source.text != self.scene.source.text {
            let earlier = self.adopt(source)?;
            self.past.push(earlier);
            self.future.clear();
        }
        Ok(())
    }

    pub fn would_allow(&self, change: Change) -> Result<(), Fault> {
        Scene::read_with(self.changed(change)?, None, &mut self.atlas.clone()).map(drop)
    }

    fn changed(&self, change: Change) -> Result<Source, Fault> {
        let (mut document, path) = (self.document.clone(), &self.scene.source.path);
        self.write(change, &mut document).map_err(|cause| Fault::new(path, cause))?;
        Ok(Source::new(path, &document.to_string()))
    }

    fn write(&self, change: Change, document: &mut DocumentMut) -> Result<(), String> {
        match change {
            Change::Set(key, value) => document::set(document.as_table_mut(), key, value),
            Change::Rules(text) => {
                let rules: toml::Table = text.parse().map_err(|error: toml::de::Error| error.to_string())?;
                let rules = if rules.len() == 1 { rules.get("extends").cloned() } else { Some(rules.into()) };
                *document::slot(document.as_table_mut(), "rules") = Item::None;
                document::set(document.as_table_mut(), "rules", rules);
            }
            Change::AddMap => self.add_map(document),
            Change::RemoveMap(map) => self.remove_map(document, map)?,
            Change::Draw(map, stroke) => self.draw(document, map, stroke)?,
            Change::Recruit(recruits) => self.recruit(document, *recruits)?,
            Change::Amend(name, amendment) => self.amend(document, &name, amendment)?,
            Change::Redefine(entries) => collection::update_copies(document, &entries),
        }
        Ok(())
    }

    /// Returns the source that it had.
    fn adopt(&mut self, source: Source) -> Result<Source, Fault> {
        let scene = Scene::read_with(source, None, &mut self.atlas)?;
        self.document = document::parse(&scene.source)?;
        Ok(std::mem::replace(&mut self.scene, scene).source)
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) -> Result<(), Fault> {
        self.travel(|draft| [&mut draft.past, &mut draft.future])
    }

    pub fn redo(&mut self) -> Result<(), Fault> {
        self.travel(|draft| [&mut draft.future, &mut draft.past])
    }

    /// To the last of the first pile, leaving what it was on the second.
    fn travel(&mut self, piles: fn(&mut Self) -> [&mut Vec<Source>; 2]) -> Result<(), Fault> {
        if let Some(source) = piles(self)[0].last().cloned() {
            let left = self.adopt(paths::moved(&source, &self.scene.source.path)?)?;
            let [from, to] = piles(self);
            from.pop();
            to.push(left);
        }
        Ok(())
    }

    /// To its own file, or else to a new one that is named for it.
    pub fn save(&mut self) -> Result<(), Fault> {
        let own = &self.scene.source.path;
        if self.has_a_file && own.exists() && !Source::read(own).is_ok_and(|now| now.text == self.saved.text)
        {
            return Err(Fault::new(
                own,
                "another program has changed it, so it is left as it is; use Save as",
            ));
        }
        let fresh = || unused_path(&self.scene.source.sibling(""), &file_stem(&self.scene.name), "toml");
        let path = self.file().map_or_else(fresh, PathBuf::from);
        self.save_as(&path)
    }

    /// It replaces a scene, and never any other file.
    pub fn save_as(&mut self, path: &Path) -> Result<(), Fault> {
        let has_a_map = |source: Source| {
            document::parse(&source).is_ok_and(|other| document::get(other.as_table(), "map").is_some())
        };
        if path.exists() && !Source::read(path).is_ok_and(has_a_map) {
            return Err(Fault::new(
                path,
                "this file is not a scene, so it is left as it is; choose another name",
            ));
        }
        let source = paths::moved(&self.scene.source, &paths::absolute(path))?;
        replace_file(path, source.text.as_bytes())?;
        self.adopt(source.clone())?;
        (self.has_a_file, self.saved) = (true, source);
        Ok(())
    }
}
