//! The components of a creature, and a handle for reading them.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use derive_more::Deref;
use enumset::EnumSet;
use serde::{Deserialize, Serialize};

use super::{Item, Lookup, MapId, Roster, Whereabouts};
use crate::{
    command::{CreatureId, SideId},
    content::{Condition, StatBlock},
    grid::{Board, Feet, Footprint, Square, Stride},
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

impl Position {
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

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Deref, Serialize, Deserialize)]
pub struct Conditions(pub EnumSet<Condition>);

/// From 0 to 6.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exhaustion(pub u8);

/// What a creature has used and gained since its last turn began.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Budget {
    pub spent: EnumSet<Cost>,
    pub moved: Feet,
    pub stride: Stride,
    /// Left of an Attack action that has begun.
    pub attacks_left: u8,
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

/// Every pair of foes that has it between them. Absent when there is none.
#[derive(Component, Clone, Debug, PartialEq, Eq, Deref, Serialize, Deserialize)]
pub struct Flanked(pub Vec<Flank>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flank {
    pub by: [CreatureId; 2],
    /// The squares whose centres the line joins.
    pub line: [Square; 2],
    /// 2 across opposite sides, 1 across opposite corners.
    pub worth: u8,
}

impl Flanked {
    pub fn best(&self) -> Option<&Flank> {
        self.iter().rev().max_by_key(|flank| flank.worth)
    }
}

/// Taken out of the scene by the GM. The entity stays, since the log still speaks of it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removed {}

/// Read access to one creature.
#[derive(Clone, Copy)]
pub struct Creature<'w> {
    pub id: CreatureId,
    pub world: &'w World,
    pub(super) entity: EntityRef<'w>,
}

impl<'w> Creature<'w> {
    /// A component that only some creatures have.
    pub fn get<C: Component>(self) -> Option<&'w C> {
        self.entity.get()
    }

    fn part<C: Component>(self) -> &'w C {
        self.get().expect("a snapshot gives every creature its required components")
    }

    pub fn identity(self) -> &'w Identity {
        self.part()
    }

    pub fn name(self) -> &'w Name {
        &self.identity().name
    }

    pub fn side(self) -> SideId {
        self.identity().side
    }

    pub fn stats(self) -> &'w StatBlock {
        self.part::<Stats>()
    }

    pub fn health(self) -> Health {
        *self.part()
    }

    pub fn budget(self) -> Budget {
        *self.part()
    }

    pub fn conditions(self) -> EnumSet<Condition> {
        self.part::<Conditions>().0
    }

    pub fn is(self, condition: Condition) -> bool {
        self.conditions().contains(condition)
    }

    pub fn exhaustion(self) -> u8 {
        self.part::<Exhaustion>().0
    }

    pub fn position(self) -> Position {
        *self.part()
    }

    pub fn space(self) -> Space {
        Space { position: self.position(), side: self.stats().size.squares() }
    }

    pub fn board(self) -> &'w Board {
        self.world.board(self.position().map)
    }

    pub fn is_present(self) -> bool {
        !self.entity.contains::<Removed>()
    }

    /// In the scene and not dead, so it takes turns and takes up room.
    pub fn is_alive(self) -> bool {
        self.health().life != Life::Dead && self.is_present()
    }

    /// The living creatures of every other side.
    pub fn foes(self) -> impl Iterator<Item = Creature<'w>> {
        let side = self.side();
        self.world.living().filter(move |other| other.side() != side)
    }

    /// What it holds and what it carries.
    pub fn items(self) -> impl Iterator<Item = Item<'w>> {
        let belongings = &self.world.resource::<Roster>().belongings[self.id.index()];
        belongings.iter().map(move |&item| self.world.item(item))
    }

    /// Main hand, then off hand.
    pub fn hands(self) -> [Option<Item<'w>>; 2] {
        let mut hands = [None; 2];
        for item in self.items() {
            if let Whereabouts::Held { hand, .. } = item.whereabouts() {
                hands[hand as usize] = Some(item);
            }
        }
        hands
    }
}
