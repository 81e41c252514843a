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
}

impl Deadline {
    /// This long from the present turn.
    pub fn after(world: &World, duration: Seconds) -> Self {
        Self { at: world.now() + duration, turn: world.fight().acting }
    }

    pub fn left(self, world: &World) -> Seconds {
        self.at - world.now()
    }

    pub fn has_come(self, world: &World) -> bool {
        let fight = world.fight();
        // One who delays has had the start of a turn, although it is waiting again.
        let still_to_come =
            |who| fight.waiting.contains(&who) && world.creature(who).budget().lap != fight.lap;
        world.now() > self.at || world.now() == self.at && !self.turn.is_some_and(still_to_come)
    }
}
