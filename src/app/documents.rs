//! Reading a scene, map, record, campaign or stat block, and showing it.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::{
    Screen,
    autosave::Autosave,
    campaigns::{ChosenParty, Link},
    editor::{self, Editor, Tool},
    notice::Notice,
    panels::editor::Importer,
    playback::Playback,
    session::Session,
    stage::Stage,
};
use crate::{
    campaign::Campaign,
    draft::{Change, Draft, Stroke},
    files::{
        Fault, Scene, Source,
        import::{Imported, Prose},
        write_rule_set,
    },
    record::{Journal, Record, is_record},
    script::Script,
    table::Table,
    view::{Audience, Reel},
};

/// A file that has been read and is ready to show. As a command, it opens.
pub struct Document {
    contents: Contents,
    /// Something that is wrong with it, but not enough to keep it shut.
    warning: Option<String>,
}

enum Contents {
    Fight(Box<Session>, Box<Stage>),
    Replay(Box<Playback>, Box<Stage>),
    Draft(Box<Draft>, Tool),
    Party(PathBuf),
    StatBlocks(Imported),
}

pub(super) const MAPS: [&str; 3] = ["dd2vtt", "uvtt", "df2vtt"];
pub(super) const PICTURES: [&str; 4] = ["png", "jpg", "jpeg", "webp"];
pub(super) const STAT_BLOCKS: [&str; 3] = ["json", "txt", "md"];

impl From<Contents> for Document {
    fn from(contents: Contents) -> Self {
        Self { contents, warning: None }
    }
}

pub(super) fn is_among(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|each| own.eq_ignore_ascii_case(each)))
}

impl Document {
    pub fn load(path: &Path) -> Result<Self, Fault> {
        Self::load_for(path, &default())
    }

    pub(super) fn load_for(path: &Path, party: &ChosenParty) -> Result<Self, Fault> {
        if is_among(path, &PICTURES) {
            let mut draft = Draft::blank(&editor::scenes_folder());
            draft
                .change(Change::Draw(default(), Stroke::Picture(path.to_owned())))
                .map_err(|fault| Fault::new(path, fault.cause))?;
            return Ok(Self::of_draft(draft, Tool::Align));
        }
        let source = Source::read(path)?;
        if is_record(&source) {
            let (record, warning) = Record::read(&source)?;
            let stage = Box::new(Stage::new(Audience::Gm, Reel::whole(record.timeline())));
            let playback = Playback { record, path: Some(path.to_owned()), playing: false };
            Ok(Self {
                contents: Contents::Replay(Box::new(playback), stage),
                warning: warning.map(|fault| fault.to_string()),
            })
        } else if Campaign::is_one(&source) {
            Campaign::read(&source).map(|_| Contents::Party(path.to_owned()).into())
        } else if is_among(path, &STAT_BLOCKS) && !source.is_a_map() {
            Ok(Contents::StatBlocks(Imported::read(&source, Prose::Kept)?).into())
        } else {
            Self::of_scene(Scene::read(source)?, party.link()?)
        }
    }

    /// A scene's script is played first, and people take over from there.
    pub(super) fn of_scene(mut scene: Scene, campaign: Option<Link>) -> Result<Self, Fault> {
        campaign.iter().try_for_each(|link| link.entered.enter(&mut scene))?;
        let mut table = Table::set(&scene, None);
        let warning =
            Script::parse(&scene, table.world())?.run(&mut table).err().or(scene.missing.first().cloned());
        let autosave = Autosave::once_played(table.record());
        Ok(Self::fight(
            Session::new(table, Some(scene), autosave),
            campaign,
            warning.map(|fault| fault.to_string()),
        ))
    }

    pub(super) fn blank() -> Self {
        Self::of_draft(Draft::blank(&editor::scenes_folder()), Tool::Select)
    }

    pub(super) fn to_edit(path: &Path) -> Result<Self, Fault> {
        Ok(Self::of_draft(Draft::open(Source::read(path)?)?, Tool::Select))
    }

    /// The scene as it is written, under the rules that it is being played by.
    pub(super) fn revising(scene: &Scene) -> Result<Self, Fault> {
        let mut draft = match scene.source.path.is_file() {
            true => Draft::open(Source::read(&scene.source.path)?)?,
            false => Draft::copy_of(&scene.source.text, &editor::scenes_folder())?,
        };
        let rules = &scene.opening.world.rules;
        if rules.switches() != draft.scene().opening.world.rules.switches() {
            draft.change(Change::Rules(write_rule_set(rules, None)))?;
        }
        Ok(Self::of_draft(draft, Tool::Select))
    }

    fn of_draft(draft: Draft, tool: Tool) -> Self {
        Self {
            warning: draft.scene().missing.first().map(Fault::to_string),
            contents: Contents::Draft(Box::new(draft), tool),
        }
    }

    /// A record that is damaged or cannot be written is left alone, and play goes on in a new one.
    pub(super) fn continuing(path: &Path, party: &ChosenParty) -> Result<Self, Fault> {
        let (record, damage) = Record::read(&Source::read(path)?)?;
        let (autosave, warning) = match damage.map_or_else(|| Journal::reopen(path, &record), Err) {
            Ok(journal) => (Autosave::to(journal), None),
            Err(fault) => {
                let warning = format!("{fault}. That file is left as it is, and play goes on in a new one.");
                (Autosave::once_played(&record), Some(warning))
            }
        };
        Ok(Self::fight(
            Session::new(Table::resume(record), None, autosave),
            Link::of_record(path, party),
            warning,
        ))
    }

    fn fight(mut session: Session, campaign: Option<Link>, warning: Option<String>) -> Self {
        session.campaign = campaign;
        let stage = Box::new(Stage::new(Audience::Gm, session.reel()));
        Self { contents: Contents::Fight(Box::new(session), stage), warning }
    }

    fn open(self, world: &mut World) {
        match self.contents {
            Contents::Fight(session, stage) => {
                session
                    .campaign
                    .iter()
                    .for_each(|link| world.insert_resource(ChosenParty(Some(link.path().to_owned()))));
                session.begin(*stage, world);
            }
            Contents::Replay(playback, stage) => {
                world.remove_resource::<Session>();
                playback.begin(*stage, world);
            }
            Contents::Draft(draft, tool) => Editor::begin(*draft, tool, world),
            Contents::Party(path) => {
                world.insert_resource(ChosenParty(Some(path)));
                Screen::Start.enter(world);
            }
            Contents::StatBlocks(imported) => world.insert_resource(Importer::from(imported)),
        }
        if let Some(warning) = self.warning {
            world.resource_mut::<Notice>().warn(warning);
        }
    }
}

impl Command for Document {
    type Out = ();

    fn apply(self, world: &mut World) {
        match self.contents {
            // They are shown over whatever is open.
            Contents::StatBlocks(_) => self.open(world),
            _ => editor::once_safe(|world| self.open(world)).apply(world),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::{bundled_scenes, named_rule_set};

    #[test]
    fn a_scene_is_edited_under_the_rules_that_it_was_played_by() {
        let (source, rules) = (bundled_scenes().next().unwrap(), named_rule_set("rukh").unwrap());
        let draft_of = |scene: Scene| match Document::revising(&scene).unwrap().contents {
            Contents::Draft(draft, _) => draft,
            _ => panic!("not a draft"),
        };
        assert!(!draft_of(Scene::read(source.clone()).unwrap()).is_unsaved());
        let amended = draft_of(Scene::read_under(source, Some(rules.clone())).unwrap());
        assert!(amended.is_unsaved());
        assert_eq!(amended.scene().opening.world.rules.switches(), rules.switches());
    }
}
