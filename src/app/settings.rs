//! What is remembered from one evening to the next.

use std::{
    collections::BTreeMap,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use directories::ProjectDirs;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::notice::Notice;
use crate::{
    battle::Lookup,
    files::{Fault, Source, replace_file},
    names::Name,
    seats::{Manner, Seat, Seats},
};

pub(super) fn plugin(app: &mut App) {
    let path = folders().map(|folders| folders.config_dir().join("settings.toml"));
    match path.as_deref().map(Settings::load).transpose() {
        Ok(settings) => {
            let settings = settings.unwrap_or_default();
            app.insert_resource(Stored { path, settings: settings.clone() }).insert_resource(settings);
        }
        Err(fault) => {
            let warning = format!("{fault}. The usual settings stand in, and the file is left as it is.");
            app.init_resource::<Stored>().init_resource::<Settings>();
            app.add_systems(Startup, move |mut notice: ResMut<Notice>| notice.warn(&warning));
        }
    }
    app.add_systems(Last, store);
}

pub(super) fn data_folder() -> PathBuf {
    folders().map(|folders| folders.data_dir().to_owned()).unwrap_or_default()
}

/// Those of one kind that are not empty, the latest first.
pub(super) fn latest_files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten().filter(|file| {
        file.path().extension().is_some_and(|kind| kind == extension)
            && file.metadata().is_ok_and(|about| about.len() > 0)
    });
    let age =
        |file: &std::fs::DirEntry| std::cmp::Reverse(file.metadata().and_then(|about| about.modified()).ok());
    files.sorted_by_cached_key(age).map(|file| file.path()).collect()
}

fn folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "Wargrid")
}

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Settings {
    /// In percent of the size that fits the window.
    pub interface_scale: u16,
    pub group_initiative: bool,
    pub move_together: bool,
    pub marching_order: Option<Name>,
    /// Between opposing players who share a screen.
    pub curtain: bool,
    pub inch_squares: bool,
    /// Across the players' screen, corner to corner.
    pub screen_inches: u16,
    pub players_log: bool,
    pub odds_in_view: bool,
    pub players: Vec<Name>,
    /// How each hero and side was last played, by its name.
    heroes: BTreeMap<String, Manner>,
    sides: BTreeMap<String, Manner>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            interface_scale: 100,
            group_initiative: false,
            move_together: true,
            marching_order: None,
            curtain: true,
            inch_squares: false,
            screen_inches: 50,
            players_log: true,
            odds_in_view: false,
            players: Vec::new(),
            heroes: BTreeMap::new(),
            sides: BTreeMap::new(),
        }
    }
}

/// What the file holds. There is no path when it could not be read.
#[derive(Resource, Default)]
struct Stored {
    path: Option<PathBuf>,
    settings: Settings,
}

impl Settings {
    pub const SCALES: RangeInclusive<u16> = 70..=120;
    pub const SCREEN_INCHES: RangeInclusive<u16> = 10..=150;

    fn load(path: &Path) -> Result<Self, Fault> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let source = Source::read(path)?;
        toml::from_str(&source.text)
            .map_err(|error| source.fault(error.span().unwrap_or_default(), error.message()))
    }

    pub fn scale(&self) -> f32 {
        f32::from(self.interface_scale.clamp(*Self::SCALES.start(), *Self::SCALES.end())) / 100.0
    }

    pub fn rescale(&mut self, steps: i16) {
        let scale = self.interface_scale.saturating_add_signed(10 * steps);
        self.interface_scale = scale.clamp(*Self::SCALES.start(), *Self::SCALES.end());
    }

    /// The computer's seats are not kept, so that no scene begins playing by itself.
    pub fn remember_seats(&mut self, world: &World, seats: &Seats) {
        let heroes = || world.creatures().filter(|who| who.identity().hero);
        let keep = |known: &mut BTreeMap<_, _>, name: &Name, manner: Option<&Manner>| {
            let mut manner = manner.cloned().unwrap_or_default();
            manner.seat.take_if(|seat| *seat == Seat::Bot);
            match manner == Manner::default() {
                true => known.remove(name.folded()),
                false => known.insert(name.folded().to_owned(), manner),
            };
        };
        for hero in heroes() {
            keep(&mut self.heroes, hero.name(), seats.manner(hero.id));
            keep(&mut self.sides, world.side_name(hero.side()), seats.manner(hero.side()));
        }
    }

    /// For a fight that has no seats of its own yet.
    pub fn seats_for(&self, world: &World) -> Seats {
        let mut seats = Seats::all(Seat::Gm);
        for hero in world.creatures().filter(|who| who.identity().hero) {
            let side = seats.manner_mut(hero.side());
            *side = self.sides.get(world.side_name(hero.side()).folded()).cloned().unwrap_or_default();
            side.seat.get_or_insert_with(Seat::players);
            if let Some(own) = self.heroes.get(hero.name().folded()) {
                seats.manner_mut(hero.id).clone_from(own);
            }
        }
        seats
    }
}

fn store(settings: Res<Settings>, mut stored: ResMut<Stored>, mut notice: ResMut<Notice>) {
    if stored.settings != *settings {
        stored.settings.clone_from(&settings);
        let text = toml::to_string(&*settings).expect("settings are plain data");
        if let Some(Err(fault)) = stored.path.as_deref().map(|path| replace_file(path, text.as_bytes())) {
            notice.warn(fault);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        command::{CreatureId, SideId, Topic},
        seats::Habit,
        trial::Trial,
    };

    #[test]
    fn a_heros_player_dice_and_habits_follow_it_through_the_file_into_another_scene() {
        let (first, mut seats) =
            (Trial::new("").hero("Ana A1", "").foe("Orc B1", "").table(""), Seats::all(Seat::Gm));
        let ana = seats.manner_mut(CreatureId::new(0));
        (ana.seat, ana.real_dice) = (Some(Seat::Player(Name::new("Red"))), Some(true));
        ana.set_habit(Topic::OpportunityAttack, Habit::Always);
        let ana = ana.clone();
        seats.manner_mut(SideId::new(0)).seat = Some(Seat::Bot);

        let (mut settings, folder) = (Settings::default(), tempfile::tempdir().unwrap());
        settings.remember_seats(first.world(), &seats);
        let path = folder.path().join("new/settings.toml");
        replace_file(&path, toml::to_string(&settings).unwrap().as_bytes()).unwrap();

        let second = Trial::new("").hero("Ben A1", "").hero("ANA A2", "").table("");
        let seats = Settings::load(&path).unwrap().seats_for(second.world());
        assert_eq!(seats.manner(CreatureId::new(1)), Some(&ana));
        assert_eq!(seats.of(second.world().creature(CreatureId::new(0))), &Seat::players());
    }
}
