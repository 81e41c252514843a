//! The components that make a creature.

use std::{ops::Range, sync::Arc};

use bevy_ecs::prelude::*;
use derive_more::Deref;
use enumset::EnumSet;
use serde::{Deserialize, Serialize};

use super::{Deadline, Serial};
use crate::{
    command::{CreatureId, SideId},
    content::{Condition, Routine, Seconds, StatBlock, is_default},
    grid::{Cell, Feet, Footprint, MapId, PictureFile, Place, Square, Stride},
    names::{Name, keywords},
};

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub id: CreatureId,
    pub name: Name,
    pub side: SideId,
    /// Heroes follow the dying rules at 0 HP, where others die.
    pub hero: bool,
}

#[derive(Component, Clone, Debug, PartialEq, Deref, Serialize, Deserialize)]
pub struct Stats(pub Arc<StatBlock>);

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub map: MapId,
    /// Its top-left square, or the one that it left the map by.
    pub square: Square,
    /// How far beyond the map it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub away: Option<Feet>,
    /// Above the ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: Feet,
    /// It is cut off from the map: inside this creature, or if that is itself, on another plane.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inside: Option<CreatureId>,
}

impl From<Place> for Position {
    fn from(Place { map, square }: Place) -> Self {
        Self { map, square, away: None, height: Feet::ZERO, inside: None }
    }
}

impl From<Place> for Space {
    fn from(place: Place) -> Self {
        Self { position: place.into(), side: 1 }
    }
}

impl Position {
    pub fn place(self) -> Place {
        Place { map: self.map, square: self.square }
    }

    /// On the same map, at another square.
    pub fn at(self, square: Square) -> Self {
        Self { square, away: None, inside: None, ..self }
    }

    /// Anywhere else, at the same height.
    pub fn over(self, place: Place) -> Self {
        Self { height: self.height, ..place.into() }
    }

    /// On the ground below it.
    pub fn grounded(self) -> Self {
        Self { height: Feet::ZERO, inside: None, ..self }
    }

    pub fn is_on_map(self) -> bool {
        self.away.is_none() && self.inside.is_none()
    }

    pub fn cell(self) -> Cell {
        Cell { square: self.square, level: self.height.squares() }
    }

    pub fn away_by(self, feet: Feet) -> Self {
        Self { away: (feet > Feet::ZERO).then_some(feet), ..self }
    }
}

/// The room that something takes up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Space {
    pub position: Position,
    pub side: i32,
}

impl Space {
    pub fn footprint(self) -> Footprint {
        Footprint::new(self.position.square, self.side)
    }

    pub fn at(self, square: Square) -> Self {
        Self { position: self.position.at(square), ..self }
    }

    pub fn moved_to(self, position: impl Into<Position>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Whether both are on one map, and neither beyond its edge.
    pub fn shares_map(self, other: Self) -> bool {
        self.position.map == other.position.map && self.position.is_on_map() && other.position.is_on_map()
    }

    /// A body is as tall as it is wide.
    pub fn levels(self) -> Range<i32> {
        self.position.cell().level..self.position.cell().level + self.side
    }

    /// Squares up or down between the nearest parts: 0 when any are level.
    pub fn rise_to(self, other: Self) -> i32 {
        let (own, other) = (self.levels(), other.levels());
        (other.start - own.end + 1).max(own.start - other.end + 1).max(0)
    }

    /// Heights are left aside, since nobody stops right above another.
    pub fn overlaps(self, other: Self) -> bool {
        self.shares_map(other) && self.footprint().overlaps(other.footprint())
    }

    pub fn adjoins(self, other: Self) -> bool {
        self.shares_map(other)
            && self.footprint().steps_to(other.footprint()) == 1
            && self.rise_to(other) <= 1
    }
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Health {
    pub hp: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub temp_hp: u32,
    pub life: Life,
    pub death_saves: DeathSaves,
    #[serde(default, skip_serializing_if = "is_default")]
    pub died: Option<Seconds>,
}

impl Health {
    pub fn whole(hp: u32) -> Self {
        Self { hp, temp_hp: 0, life: Life::Up, death_saves: DeathSaves::default(), died: None }
    }
}

keywords! {
    pub enum Life as "state of life" {
        /// Above 0 HP, conscious or not.
        Up,
        Dying, Stable, Dead,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeathSaves {
    pub successes: u8,
    pub failures: u8,
}

/// A condition that has several causes is listed once for each.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Deref, Serialize, Deserialize)]
pub struct Conditions(pub Vec<(Condition, Until)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Until {
    /// The creature or the GM does something about it.
    Cleared,
    /// The rule that gave it takes it away.
    Lifted,
    Time(Deadline),
    /// The status that gave it ends.
    Status(Serial),
}

/// From 0 to 6.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exhaustion(pub u8);

/// What a creature has used and gained since its last turn began.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Budget {
    /// The lap of the order in which it was last refreshed, which happens once in each.
    pub lap: u32,
    pub spent: EnumSet<Cost>,
    pub moved: Feet,
    pub stride: Stride,
    /// Left of an Attack action that has begun.
    pub attacks_left: u8,
    /// It has attacked with a light weapon, so the off hand may follow.
    pub led_light: bool,
    pub stances: EnumSet<Stance>,
    /// Where its present straight run began.
    pub run_from: Option<Square>,
    pub dashes: u8,
    pub extra_movement: Feet,
    pub extra_actions: u8,
    pub extra_attacks: u8,
    pub made: Made,
    pub last_target: Option<CreatureId>,
    pub spell_levels: u8,
    /// It has cast a spell as a bonus action; and one that may not go with such a spell.
    pub cast_quickly: bool,
    pub cast_at_length: bool,
    /// Its last turn was lost to surprise.
    pub was_surprised: bool,
    /// Its action went on a shot.
    pub has_shot: bool,
}

/// The attacks of one action so far, as places in a stat block counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Made([u8; Routine::LONGEST]);

impl Made {
    pub fn places(&self) -> &[u8] {
        &self.0[..self.0.iter().take_while(|&&place| place > 0).count()]
    }

    /// None when it is full.
    pub fn and(mut self, place: u8) -> Option<Self> {
        let count = self.places().len();
        *self.0.get_mut(count)? = place;
        Some(self)
    }
}

impl Budget {
    pub fn after(self, cost: Cost) -> Self {
        match self.extra_actions.checked_sub(1) {
            Some(extra_actions) if cost == Cost::Action => Self { extra_actions, ..self },
            _ => Self { spent: self.spent | cost, ..self },
        }
    }
}

keywords! {
    /// What can be spent once in a round.
    pub enum Cost as "cost" { Action, Bonus, Reaction, Interaction }
}

impl Cost {
    pub fn noun(self) -> &'static str {
        ["action", "bonus action", "reaction", "free interaction"][self as usize]
    }
}

keywords! {
    /// An action that lasts until the creature's next turn.
    pub enum Stance as "stance" {
        Dashing, Disengaging, Dodging, Charging, Braced,
        /// It may move during another's turn.
        Roaming,
    }
}

/// Every fight adds it, and sparse storage spares moving the other components for that.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(storage = "SparseSet")]
pub struct Initiative(pub i32);

/// Taken out of the scene by the GM. The entity stays, since the log still speaks of it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removed {}

/// Only in what players are shown: it is known by sight alone, and its figures are stand-ins.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stranger {}

/// The picture on its token: a PNG, JPEG or WebP file, undecoded.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Portrait(pub PictureFile);
