//! The one clock, which runs through fights and between them.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Battlefield, Lookup};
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
    pub fn after(field: Battlefield, duration: Seconds) -> Self {
        Self { at: field.now() + duration, turn: field.fight().acting, at_its_end: false }
    }

    /// The start or end of a creature's next turn.
    pub fn next_turn(field: Battlefield, who: CreatureId, at_its_end: bool) -> Self {
        let wait = if is_still_to_come(field, who) { Seconds(0) } else { field.rules().round() };
        Self { at: field.now() + wait, turn: Some(who), at_its_end }
    }

    pub fn left<'w>(self, field: impl Lookup<'w>) -> Seconds {
        let field = field.field();
        self.at - field.now()
    }

    pub fn has_come(self, field: Battlefield) -> bool {
        let is_ahead =
            |who| is_still_to_come(field, who) || self.at_its_end && field.fight().acting == Some(who);
        field.now() > self.at || field.now() == self.at && !self.turn.is_some_and(is_ahead)
    }
}

/// One who delays has had the start of a turn, although it is waiting again.
fn is_still_to_come(field: Battlefield, who: CreatureId) -> bool {
    field.fight().waiting.contains(&who) && field.creature(who).budget().lap != field.fight().lap
}
