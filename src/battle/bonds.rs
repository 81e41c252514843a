//! The components that only some creatures have, mostly ties to another creature or place.

use bevy_ecs::prelude::*;
use derive_more::Deref;
use serde::{Deserialize, Serialize};

use super::{Deadline, Origin, Serial};
use crate::{
    command::{Aid, CreatureId, Trigger},
    content::{Ability, Injury},
    grid::{Feet, Place, Square},
    names::Name,
};

/// Every pair of foes that has it between them.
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

/// On a rider. While it is there, the steed's position and size stand for the rider's.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mount {
    pub steed: CreatureId,
    pub controlled: bool,
}

/// The other end of a [`Mount`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ridden {
    pub by: CreatureId,
}

/// On an animal that can take only so much.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Nerve {
    /// Training Points.
    pub points: u32,
    /// Damage taken in this fight while uncontrolled.
    pub borne: u32,
    pub broken: bool,
}

/// On a warger.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WargLink {
    pub beast: CreatureId,
    pub until: Deadline,
}

/// The other end of a [`WargLink`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warged {
    pub by: CreatureId,
}

/// On the creature that is held.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grappled {
    pub by: CreatureId,
    /// With none, escaping is a contest.
    pub escape_dc: Option<i32>,
    pub reach: Feet,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Concentrating(pub Focus);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Focus {
    Warging,
    Portal,
    Casting(Serial),
    /// A spell that is readied, or still being cast.
    Unfinished,
}

/// On the caster.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Portal {
    /// Where it was cast, and where it leads.
    pub ends: [Place; 2],
    /// When the casting under way is finished. One on an open portal resets its timer.
    pub casting: Option<Deadline>,
    pub open_until: Option<Deadline>,
}

#[derive(Component, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Readied {
    pub triggers: Vec<Trigger>,
    /// The command, as it would be typed.
    pub line: String,
    /// Those named in triggers who are already within reach, and so must leave it to come near.
    pub near: Vec<CreatureId>,
    /// The spell that it holds, already paid for.
    pub spell: Option<Box<Origin>>,
    pub until: Deadline,
}

/// On the one who is helped.
#[derive(Component, Clone, Debug, PartialEq, Eq, Deref, Serialize, Deserialize)]
pub struct Helped(pub Vec<Help>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Help {
    pub by: CreatureId,
    pub aid: Aid,
    pub until: Deadline,
}

#[derive(Component, Clone, Debug, PartialEq, Deref, Serialize, Deserialize)]
pub struct Injuries(pub Vec<Injury>);

/// How many spell slots are left, from level 1 up.
#[derive(Component, Clone, Debug, PartialEq, Eq, Deref, Serialize, Deserialize)]
pub struct Slots(pub Vec<u8>);

/// The named tasks that it has failed at, and with what.
#[derive(Component, Clone, Debug, PartialEq, Eq, Deref, Serialize, Deserialize)]
pub struct Failures(pub Vec<(Name, Ability)>);
