//! What dying, mending and resting keep track of.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    battle::Lookup,
    content::{Seconds, is_default},
};

/// On someone who is out cold until this time. Then it dies if it is still dying, or else wakes.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Countdown {
    pub ends: Seconds,
    /// It wakes with a hit point if it has none.
    pub rallies: bool,
}

impl Countdown {
    /// Not counting the present one.
    pub fn rounds_left<'w>(self, field: impl Lookup<'w>) -> u64 {
        let field = field.field();
        (self.ends - field.now()).0.div_ceil(field.rules().round().0).saturating_sub(1)
    }
}

#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Care {
    /// When time alone gives it its next hit point.
    pub mends: Option<Seconds>,
    /// The same for its first, if it was bound at 0 HP.
    pub recovers: Option<Seconds>,
    /// It has been hurt since it was last treated.
    pub has_fresh_wounds: bool,
    pub treated: Option<Seconds>,
    /// When a rest last healed it.
    pub slept: Option<Seconds>,
    /// When its last short rest ended.
    pub paused: Option<Seconds>,
    pub hit_dice_spent: u8,
    /// For an animal, when its last lesson began.
    pub trained: Option<Seconds>,
}
