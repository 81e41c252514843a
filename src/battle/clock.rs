//! The one clock, which runs through fights and between them.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::Lookup;
use crate::{command::CreatureId, content::Seconds};

/// Since the scene began. In a fight it moves once a round.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clock(pub Seconds);

/// When something runs out: a time, and within that round, the start of a creature's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deadline {
    pub at: Seconds,
    pub turn: Option<CreatureId>,
    /// It comes as that turn ends, not as it starts.
    #[serde(default, skip_serializing_if = "crate::content::is_default")]
    pub at_its_end: bool,
}

impl Deadline {
    /// This long from the present turn.
    pub fn after(world: &World, duration: Seconds) -> Self {
        Self { at: world.now() + duration, turn: world.fight().acting, at_its_end: false }
    }

    /// The start or end of a creature's next turn.
    pub fn next_turn(world: &World, who: CreatureId, at_its_end: bool) -> Self {
        let wait = if is_still_to_come(world, who) { Seconds(0) } else { world.rules().round() };
        Self { at: world.now() + wait, turn: Some(who), at_its_end }
    }

    pub fn left(self, world: &World) -> Seconds {
        self.at - world.now()
    }

    pub fn has_come(self, world: &World) -> bool {
        let is_ahead =
            |who| is_still_to_come(world, who) || self.at_its_end && world.fight().acting == Some(who);
        world.now() > self.at || world.now() == self.at && !self.turn.is_some_and(is_ahead)
    }
}

/// One who delays has had the start of a turn, although it is waiting again.
fn is_still_to_come(world: &World, who: CreatureId) -> bool {
    world.fight().waiting.contains(&who) && world.creature(who).budget().lap != world.fight().lap
}
