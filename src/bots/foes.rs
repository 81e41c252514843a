//! Which foes a creature knows of, and which of them most needs killing.

use itertools::Itertools;

use super::arms;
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

pub fn is_hidden_from(who: Creature, other: Creature) -> bool {
    other.side() != who.side() && other.is(Condition::Hidden)
}

/// A fight that goes on with no foe to be heard tells it as much.
pub fn are_hiding(who: Creature) -> bool {
    who.foes().filter(|&foe| is_in_the_fight(foe)).all(|foe| is_hidden_from(who, foe))
}

/// Those still in the fight whom its side can see: the nearest first, and among equals the weakest.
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
    let ranked = heard
        .filter_map(|foe| Some(((who.world.distance(space, foe.space())?, foe.health().hp, foe.id), foe)));
    let heard = ranked.k_smallest_by_key(ATTENTION, |&(rank, _)| rank).map(|(_, foe)| foe).collect_vec();
    if heard.len() < 2 || rules::Eyes::of(who).are_unhindered() && is_in_the_open(who, &heard) {
        return heard;
    }
    let is_seen = |&foe: &Creature| {
        foe.space().adjoins(space)
            || rules::sees(who, foe)
            || who.world.living().any(|ally| ally.side() == who.side() && rules::sees(ally, foe))
    };
    let seen = heard.iter().copied().filter(is_seen).collect_vec();
    if seen.is_empty() { heard } else { seen }
}

fn is_in_the_open(who: Creature, foes: &[Creature]) -> bool {
    !who.board().has_walls() && foes.iter().all(|foe| !foe.is(Condition::Invisible))
}

/// The harm that it does, over the work of bringing it down. A side that all go by this focuses its fire.
pub fn urgency(foe: Creature) -> f32 {
    let stats = foe.stats();
    let is_a_caster = !stats.spells.is_empty();
    let harm = arms::full_damage(foe).max(1.0) * if is_a_caster { 2.0 } else { 1.0 };
    let chance_to_hit = ((26.0 - f32::from(stats.ac)) / 20.0).clamp(0.05, 0.95);
    // Even a last hit point takes a whole blow.
    harm * chance_to_hit / foe.health().hp.max(4) as f32
}

/// Those at hand, then those in range, each by urgency; and then the rest as they were.
pub fn put_the_best_target_first(who: Creature, foes: &mut [Creature], range: Feet) {
    let space = who.space();
    let are_alike = foes.iter().map(|foe| (foe.stats().hp, foe.stats().ac)).all_equal();
    foes.sort_by_cached_key(|&foe| {
        let distance = who.world.distance(space, foe.space()).filter(|&distance| distance <= range);
        let rank = || if are_alike { foe.health().hp } else { (1000.0 / urgency(foe)) as u32 };
        distance.map_or((2, 0), |distance| (u8::from(distance > Feet::SQUARE), rank()))
    });
}
