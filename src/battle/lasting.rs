//! What spells and actions leave behind: on creatures, on the map, and on their users' accounts.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use derive_more::Deref;
use enumset::EnumSet;
use serde::{Deserialize, Serialize};

use super::{Deadline, Lookup};
use crate::{
    command::{CreatureId, Phase, Target},
    content::{
        Ability, Aptitude, Effect, Ending, Figures, Power, Proviso, Seconds, Trait, Written, is_default,
    },
    grid::{MapId, Template},
    names::Name,
};

/// Tells one casting, status or zone from another. As a resource, it is the latest given out.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Serial(pub u32);

impl Serial {
    pub fn next(world: &World) -> Self {
        Self(world.resource::<Self>().0.wrapping_add(1))
    }
}

/// One use of an action or spell, with the figures that it was made with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub by: CreatureId,
    pub name: Name,
    pub casting: Serial,
    pub dc: i32,
    pub to_hit: i32,
    pub figures: Figures,
    /// For a spell, the level that it was cast at.
    pub slot: Option<u8>,
    pub magic: bool,
    pub concentration: bool,
}

#[derive(Component, Clone, Debug, PartialEq, Deref, Serialize, Deserialize)]
pub struct Statuses(pub Vec<Status>);

/// Something lasting on a creature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub id: Serial,
    pub origin: Origin,
    pub gives: Arc<Trait>,
    /// When it began, or last turned a day.
    pub since: Seconds,
    pub until: Option<Deadline>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ends: EnumSet<Ending>,
    /// What is rolled to be rid of it, against its origin's DC.
    pub save: Option<Ability>,
    /// What takes its place if that save fails.
    #[serde(default, skip_serializing_if = "is_default")]
    pub worsens: Vec<Effect>,
    /// It worsens, and came in its bearer's present turn, so the second save waits for the next.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_new: bool,
    pub escape: Option<Aptitude>,
    pub rests_on: Option<Footing>,
    /// Outlasting it makes the bearer safe from its source for a day.
    pub inures: bool,
}

/// What a status cannot outlast.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Footing {
    /// Its source's grapple.
    Hold,
    Status(Serial),
}

#[derive(Resource, Clone, Debug, Default, PartialEq, Deref, Serialize, Deserialize)]
pub struct Zones(pub Vec<Zone>);

/// Something lasting on the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    pub origin: Origin,
    pub gives: Arc<Trait>,
    pub only: Option<Written<Proviso>>,
    pub map: MapId,
    pub template: Template,
    /// It moves with its maker.
    pub follows: bool,
    pub until: Option<Deadline>,
}

impl Zone {
    /// Where it lies now, unless it has left the map with its maker.
    pub fn placed<'w>(&self, field: impl Lookup<'w>) -> Option<(MapId, Template)> {
        let field = field.field();
        if !self.follows {
            return Some((self.map, self.template));
        }
        let space = field.creature(self.origin.by).space();
        let template = Template { origin: space.position.cell(), core: space.side, ..self.template };
        space.position.is_on_map().then_some((space.position.map, template))
    }
}

/// The limited uses that a creature has spent.
#[derive(Component, Clone, Debug, PartialEq, Eq, Deref, Serialize, Deserialize)]
pub struct Tally(pub Vec<Outlay>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outlay {
    pub of: Name,
    pub count: u32,
    pub back: Regained,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Regained {
    /// When this turn is over.
    AfterTurn {
        lap: u32,
        of: CreatureId,
    },
    /// When its own turn next starts, after this lap's.
    AfterRound {
        lap: u32,
    },
    /// On a d6 of at least this.
    OnRoll(u8),
    At(Seconds),
    OnRest,
    /// Never: it belonged to one casting.
    With(Serial),
}

/// On a creature in the middle of a spell that takes longer than a turn.
#[derive(Component, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chanting {
    /// The command, as it would be typed.
    pub line: String,
    pub done: Deadline,
}

/// On a caster whose spell is paid for, and takes effect in a later phase.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Incantation {
    pub power: Arc<Power>,
    pub origin: Origin,
    pub targets: Vec<Target>,
    pub phase: Phase,
}

/// What a hidden creature's Stealth check came to.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stealth(pub i32);

/// On a creature that is taking up the room of one a size smaller.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Squeezed {}
