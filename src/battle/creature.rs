//! The components that make a creature.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use derive_more::Deref;
use enumset::EnumSet;
use serde::{Deserialize, Serialize};

use super::Deadline;
use crate::{
    command::{CreatureId, SideId},
    content::{Condition, StatBlock},
    grid::{Feet, Footprint, MapId, Place, Square, Stride},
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
}

impl From<Place> for Position {
    fn from(Place { map, square }: Place) -> Self {
        Self { map, square, away: None }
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
        Self { map: self.map, square, away: None }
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
        self.position.map == other.position.map && self.position.away.or(other.position.away).is_none()
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.shares_map(other) && self.footprint().overlaps(other.footprint())
    }

    pub fn adjoins(self, other: Self) -> bool {
        self.shares_map(other) && self.footprint().steps_to(other.footprint()) == 1
    }
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Health {
    pub hp: u32,
    pub life: Life,
    pub death_saves: DeathSaves,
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
}

/// From 0 to 6.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exhaustion(pub u8);

/// What a creature has used and gained since its last turn began.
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
    pub enum Stance as "stance" { Dashing, Disengaging, Dodging }
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Initiative(pub i32);

/// Taken out of the scene by the GM. The entity stays, since the log still speaks of it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removed {}
