//! The party that is brought into each scene, and keeping its file up to date as that is played.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use itertools::Itertools;

use super::{
    Step,
    notice::Notice,
    session::{Session, in_play},
    settings,
};
use crate::{
    battle::Lookup,
    campaign::Campaign,
    files::{Fault, Scene, Source, file_stem, unused_path},
    table::Table,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ChosenParty>().add_message::<KeepParty>();
    app.add_systems(Update, (found, save).chain().in_set(Step::Stage).run_if(in_play));
}

/// The campaign whose party enters every scene that is opened. There is none until one is chosen.
#[derive(Resource, Clone, Default)]
pub(super) struct ChosenParty(pub Option<PathBuf>);

/// Begins a campaign with the party that is on the map.
#[derive(Message)]
pub(super) struct KeepParty;

/// Ties a fight to the campaign that it is part of.
#[derive(Clone)]
pub(super) struct Link {
    path: PathBuf,
    /// As it came into the scene.
    pub entered: Campaign,
    /// As it was when no fight was last on.
    latest: Campaign,
    /// The entries that the record had when the file was last brought up to date.
    saved_at: Option<usize>,
}

fn folder() -> PathBuf {
    settings::data_folder().join("campaigns")
}

/// The window's own, the latest first, and the chosen one.
pub(super) fn known(chosen: &ChosenParty) -> impl Iterator<Item = PathBuf> + use<> {
    settings::latest_files(&folder(), Campaign::EXTENSION).into_iter().chain(chosen.0.clone()).unique()
}

/// A meadow, for what is done between scenes.
pub(super) fn camp(campaign: &Campaign) -> Result<Scene, Fault> {
    Scene::read_under(
        Source::new("camp", include_str!("../../assets/camp.toml")),
        Some((**campaign.rules).clone()),
    )
}

impl ChosenParty {
    pub fn link(&self) -> Result<Option<Link>, Fault> {
        self.0.as_deref().map(Link::open).transpose()
    }
}

impl Link {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let campaign = Campaign::read(&Source::read(path)?)?;
        Ok(Self { path: path.to_owned(), entered: campaign.clone(), latest: campaign, saved_at: None })
    }

    /// The campaign whose latest scene this record is.
    pub fn of_record(record: &Path, chosen: &ChosenParty) -> Option<Self> {
        known(chosen)
            .filter_map(|path| Self::open(&path).ok())
            .find(|link| link.latest.record == name_of(record))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn catch_up(&mut self, table: &Table, record: Option<&Path>) -> Result<(), Fault> {
        let entries = Some(table.record().entries().len());
        if std::mem::replace(&mut self.saved_at, entries) == entries {
            return Ok(());
        }
        let mut now = match table.world().fight().is_on() {
            true => self.latest.clone(),
            false => Campaign::of(self.latest.name.clone(), table.world(), table.snapshot()),
        };
        now.record = record.and_then(name_of);
        if now != self.latest || !self.path.exists() {
            now.save(&self.path)?;
            self.latest = now;
        }
        Ok(())
    }
}

fn name_of(record: &Path) -> Option<String> {
    record.file_name().map(|name| name.to_string_lossy().into_owned())
}

fn found(
    mut requests: MessageReader<KeepParty>,
    mut session: ResMut<Session>,
    mut chosen: ResMut<ChosenParty>,
    mut notice: ResMut<Notice>,
) {
    if requests.read().count() > 0 {
        let world = session.table.world();
        let name = crate::rules::party(world)
            .next()
            .map_or("The party".into(), |first| format!("{}'s party", first.name()));
        let path = unused_path(&folder(), &file_stem(&name), Campaign::EXTENSION);
        // The file's name has a number if another party has the same.
        let name = path.file_stem().map_or(name, |stem| stem.to_string_lossy().into_owned());
        let campaign = Campaign::of(name, world, session.table.snapshot());
        match campaign.save(&path).and_then(|()| Link::open(&path)) {
            Ok(link) => {
                notice.tell(format!(
                    "{} now goes on from scene to scene, and is saved as you play.",
                    campaign.name
                ));
                (chosen.0, session.campaign) = (Some(path), Some(link));
            }
            Err(fault) => notice.warn(fault),
        }
    }
}

/// Merely looking at a scene, which leaves no record, leaves the campaign as it was too.
fn save(session: ResMut<Session>, mut notice: ResMut<Notice>) {
    let Session { table, autosave, campaign, .. } = session.into_inner();
    if let Some(link) = campaign
        .as_mut()
        .filter(|_| !table.is_waiting() && (autosave.path().is_some() || autosave.is_failing()))
    {
        link.catch_up(table, autosave.path()).unwrap_or_else(|fault| notice.warn(fault));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{command::Command, trial::Trial};

    #[test]
    fn the_file_follows_play_and_undo_but_holds_still_during_a_fight() {
        let folder = tempfile::tempdir().unwrap();
        let (path, record) = (folder.path().join("ours.campaign"), Path::new("records/tonight.wargrid"));
        let mut table = Trial::new("").hero("Ana A1", "hp = 20").foe("Orc C1", "").table("");
        Campaign::of("Ours".into(), table.world(), table.snapshot()).save(&path).unwrap();
        let mut link = Link::open(&path).unwrap();
        let mut hp_after = |line: &str| {
            match line {
                "undo" => table.undo().unwrap(),
                _ => drop(table.submit(Command::parse(line, table.world()).unwrap()).unwrap()),
            }
            link.catch_up(&table, Some(record)).unwrap();
            Link::open(&path).unwrap().entered.party.creatures[0].health.hp
        };
        let lines = ["damage Ana 3", "undo", "start", "damage Ana 5", "stop"];
        assert_eq!(lines.map(&mut hp_after), [17, 20, 20, 20, 15]);

        let chosen = ChosenParty(Some(path.clone()));
        assert_eq!(Link::of_record(record, &chosen).unwrap().path(), path);
        assert!(Link::of_record(Path::new("records/another.wargrid"), &chosen).is_none());
    }
}
