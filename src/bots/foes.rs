//! Which foes a creature knows of, and which of them most needs killing.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::{
    arms,
    looks::{self, is_hidden_from},
};
use crate::{
    battle::{Creature, Lookup},
    content::{Condition, Knack},
    grid::Feet,
    rules,
};

/// How many of the nearest foes are considered.
const ATTENTION: usize = 8;

pub fn is_in_the_fight(who: Creature) -> bool {
    who.conditions().is_disjoint(Condition::Unconscious | Condition::Petrified | Condition::Fleeing)
        || rules::has_knack(who, Knack::DiesHard)
}

/// A fight that goes on with no foe to be heard tells it as much.
pub fn are_hiding(who: Creature) -> bool {
    who.foes().filter(|&foe| is_in_the_fight(foe)).all(|foe| is_hidden_from(who, foe))
}

/// Those still in the fight whom its side can see: the nearest first, and among equals the worst hurt.
/// While it sees none of them it goes by ear, as the rules let anyone do against a foe that is not hidden.
pub fn nearest(who: Creature<'_>) -> Vec<Creature<'_>> {
    let space = who.space();
    let heard = who.foes().filter(|&foe| {
        let at = foe.position();
        at.map == space.position.map
            && at.inside.is_none()
            && is_in_the_fight(foe)
            && !is_hidden_from(who, foe)
    });
    let ranked = heard.filter_map(|foe| {
        Some((who.field().distance(space, foe.space())?, Reverse(looks::wounds(foe)), foe.id))
    });
    let mut ranked: SmallVec<_, { 2 * ATTENTION }> = ranked.collect();
    if ranked.len() > ATTENTION {
        ranked.select_nth_unstable(ATTENTION);
        ranked.truncate(ATTENTION);
    }
    ranked.sort_unstable();
    let heard: Vec<_> = ranked.iter().map(|&(.., foe)| who.other(foe)).collect();
    if heard.len() < 2 || is_in_the_open(who, &heard) && rules::Eyes::of(who).are_unhindered() {
        return heard;
    }
    let is_seen = |&foe: &Creature| {
        foe.space().adjoins(space)
            || rules::sees(who, foe)
            || who.field().living().any(|ally| ally.side() == who.side() && rules::sees(ally, foe))
    };
    let seen = heard.iter().copied().filter(is_seen).collect::<Vec<_>>();
    if seen.is_empty() { heard } else { seen }
}

fn is_in_the_open(who: Creature, foes: &[Creature]) -> bool {
    !who.board().has_walls() && foes.iter().all(|foe| !foe.is(Condition::Invisible))
}

/// The harm that it does, over the work of bringing it down, which allies beside it share. A side that all go by
/// this focuses its fire.
pub fn urgency(who: Creature, foe: Creature) -> f32 {
    /// Even a last hit point takes a whole blow.
    const LEAST_WORK: f32 = 4.0;
    let is_a_caster = !foe.stats().spells.is_empty();
    let harm = arms::full_damage(foe).max(1.0) * if is_a_caster { 2.0 } else { 1.0 };
    let space = foe.space();
    let helps =
        |ally: &Creature| ally.side() == who.side() && ally.id != who.id && ally.space().adjoins(space);
    let hands = 1 + who.field().living().filter(helps).count();
    harm.sqrt() * hands as f32 / (looks::work_to_fell(who, foe) + LEAST_WORK)
}

/// Those at hand, then those in range, each by urgency; and then the rest as they were.
pub fn put_the_best_target_first(who: Creature, foes: &mut [Creature], range: Feet) {
    foes.sort_by_cached_key(|&foe| {
        let distance = who.distance_to(foe.space()).filter(|&distance| distance <= range);
        distance.map_or((2, 0), |distance| {
            (u8::from(distance > Feet::SQUARE), (1000.0 / urgency(who, foe)) as u32)
        })
    });
}
