//! The house rules, one switch to a file. Most install nothing unless their switch is on; those
//! that amend something in the SRD hold its plain form too.

mod animal_training;
pub mod artifacts;
mod breakable;
mod closing_turns;
#[cfg(test)]
mod combinations;
mod critical_hits;
mod delay;
mod dragonglass;
pub mod encumbrance;
mod flanking;
pub mod grappling;
mod help;
mod ioun_portals;
mod item_interactions;
mod lingering_injuries;
mod mounts;
mod opening_turns;
mod ready;
mod rukh;
mod scrolls;
pub mod spell_budget;
pub mod two_weapon_fighting;
mod warging;

use super::hooks::Rulebook;
use crate::content::RuleSet;

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    // Warging comes before mounts, so that a warged beast follows its warger and not its rider.
    for install in [
        two_weapon_fighting::install,
        warging::install,
        mounts::install,
        animal_training::install,
        artifacts::install,
        ioun_portals::install,
        grappling::install,
        ready::install,
        help::install,
        delay::install,
        breakable::install,
        closing_turns::install,
        critical_hits::install,
        dragonglass::install,
        encumbrance::install,
        flanking::install,
        item_interactions::install,
        lingering_injuries::install,
        opening_turns::install,
        spell_budget::install,
        rukh::install,
        scrolls::install,
    ] {
        install(book, rules);
    }
}
