//! What a creature can tell of another. As with the players, it sees the damage that a foe has taken,
//! but not its hit points or its AC.

use crate::{
    battle::{Creature, Lookup},
    content::Condition,
    rules::Crowd,
};

pub fn is_hidden_from(who: Creature, other: Creature) -> bool {
    other.is(Condition::Hidden) && other.side() != who.side()
}

pub fn wounds(who: Creature) -> u32 {
    who.stats().hp.get().saturating_sub(who.health().hp)
}

/// It takes a foe to be as tough as itself, and one that outlasts that to be near its end.
pub fn hit_points(who: Creature, other: Creature) -> f32 {
    guess(who, other, 2.0)
}

/// The same, but making much of wounds: a side does better to finish one foe than to start on the next.
pub fn work_to_fell(who: Creature, other: Creature) -> f32 {
    guess(who, other, 12.0)
}

fn guess(who: Creature, other: Creature, weight_of_wounds: f32) -> f32 {
    if other.side() == who.side() || other.health().hp == 0 {
        return other.health().hp as f32;
    }
    let whole = who.stats().hp.get() as f32;
    whole * whole / (whole + weight_of_wounds * wounds(other) as f32)
}

/// It finds a hidden foe in its way only by coming up against it.
pub fn crowd(who: Creature<'_>) -> Crowd<'_> {
    let is_noticed = |other: Creature| !is_hidden_from(who, other) || other.space().adjoins(who.space());
    Crowd::of_those(who.position().map, who, is_noticed)
}

/// Whether the rules may find its way barred where it does not.
pub fn may_be_surprised(who: Creature) -> bool {
    who.field().census().conditions.contains(Condition::Hidden)
        && who.foes().any(|foe| is_hidden_from(who, foe))
}
