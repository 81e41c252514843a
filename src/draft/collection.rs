//! The user's own heroes, monsters and items, kept in one file for every scene. A scene gets a copy
//! of those that it uses, so that it opens on any machine.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use toml_edit::DocumentMut;

use super::document::{self, is_named, plain, slot};
use crate::{
    content::{Base, Library},
    files::{Fault, Source, read_library, replace_file},
    names::Name,
};

#[derive(Clone, Debug)]
pub struct Collection {
    path: PathBuf,
    /// What others need comes before them.
    entries: Vec<Entry>,
    pub library: Library,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub kind: Kind,
    pub keys: toml::Table,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Spell,
    Trait,
    Item,
    /// A hero is one that has a class and no challenge rating.
    Monster,
}

impl Entry {
    pub fn name(&self) -> Name {
        Name::new(self.keys.get("name").and_then(toml::Value::as_str).unwrap_or_default())
    }

    /// Those of a file that a scene could include.
    pub fn all_in(source: &Source) -> Result<Vec<Self>, Fault> {
        let mut document = document::parse(source)?;
        let of_kind = |&kind: &Kind| {
            let tables = document::tables(slot(document.as_table_mut(), kind.into()));
            tables.into_iter().map(|table| Self { kind, keys: plain(table) }).collect_vec()
        };
        Ok(<Kind as strum::VariantArray>::VARIANTS.iter().flat_map(of_kind).collect())
    }
}

impl Collection {
    /// It is empty if there is no such file.
    pub fn load(path: &Path) -> Result<Self, Fault> {
        Self::read(&source_at(path)?)
    }

    fn read(source: &Source) -> Result<Self, Fault> {
        let mut library = Library::on(Base::default());
        read_library(source, &mut library)?;
        Ok(Self { path: source.path.clone(), entries: Entry::all_in(source)?, library })
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Each takes the place of the entry that has the name beside it, or else is added.
    pub fn keep(&mut self, entries: &[(Name, Entry)]) -> Result<(), Fault> {
        self.rewrite(|document| {
            for (name, Entry { kind, keys }) in entries {
                match document::named(document, kind.into(), name) {
                    Some(old) => document::overwrite(old, keys),
                    None => document::append(document, kind.into(), keys),
                }
            }
        })
    }

    pub fn forget(&mut self, kind: Kind, name: &Name) -> Result<(), Fault> {
        self.rewrite(|document| {
            document::remove(slot(document.as_table_mut(), kind.into()), |entry| is_named(entry, name))
        })
    }

    /// From the file as it now is, so that nothing typed there since is lost.
    fn rewrite(&mut self, change: impl FnOnce(&mut DocumentMut)) -> Result<(), Fault> {
        let mut document = document::parse(&source_at(&self.path)?)?;
        change(&mut document);
        let source = Source::new(&self.path, &document.to_string());
        let changed = Self::read(&source)?;
        replace_file(&self.path, source.text.as_bytes())?;
        *self = changed;
        Ok(())
    }

    /// The entries that are named in these keys, and those that they name in turn.
    pub fn needed_by(&self, keys: &toml::Table) -> Vec<Entry> {
        let mut wanted = names_in(keys);
        let needed = self.entries.iter().rev().filter(|entry| {
            let is_wanted = wanted.contains(&entry.name());
            wanted.extend(is_wanted.then(|| names_in(&entry.keys)).into_iter().flatten());
            is_wanted
        });
        needed.cloned().collect_vec().into_iter().rev().collect()
    }
}

fn source_at(path: &Path) -> Result<Source, Fault> {
    if path.exists() { Source::read(path) } else { Ok(Source::new(path, "")) }
}

fn names_in(keys: &toml::Table) -> Vec<Name> {
    let values =
        ["base", "holding", "carrying", "spells", "traits"].into_iter().filter_map(|key| keys.get(key));
    let each = values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    each.filter_map(|value| value.get("name").unwrap_or(value).as_str()).map(Name::new).collect()
}

/// What the scene already has under a name stays as it is.
pub(super) fn copy_in(document: &mut DocumentMut, entries: &[Entry]) {
    for entry in entries {
        if document::named(document, entry.kind.into(), &entry.name()).is_none() {
            document::append(document, entry.kind.into(), &entry.keys);
        }
    }
}

/// The last entry is the one that was changed, and the rest are what it needs.
pub(super) fn update_copies(document: &mut DocumentMut, entries: &[Entry]) {
    if let Some((changed, needs)) = entries.split_last()
        && let Some(copy) = document::named(document, changed.kind.into(), &changed.name())
    {
        document::overwrite(copy, &changed.keys);
        copy_in(document, needs);
    }
}
