//! The phases of a round, where sides take them in turn.

use serde::{Deserialize, Serialize};

use super::SideId;
use crate::names::{capitalize, fold, keywords};

keywords! {
    pub enum Phase as "phase" { Missiles, Movement, Spells, Charges, SlowSpells, Melee, Morale }
}

impl Phase {
    pub fn label(self) -> String {
        capitalize(&fold(self.into()))
    }
}

/// One side's part of one phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub phase: Phase,
    pub side: SideId,
}
