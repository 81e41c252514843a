//! The house rules, one switch to a file. Most install nothing unless their switch is on; those
//! that amend something in the SRD hold its plain form too.

mod advantage;
mod animal_training;
pub mod artifacts;
pub mod attunement;
mod battlefield_medicine;
mod bleeding;
mod breakable;
mod closing_turns;
#[cfg(test)]
mod combinations;
mod crafting;
mod critical_hits;
mod death_ray;
mod delay;
mod dodge;
mod dragonglass;
mod encounters;
pub mod encumbrance;
mod fishing;
mod flanking;
pub mod grappling;
pub mod healing;
mod help;
mod identification;
mod ioun_portals;
mod item_interactions;
mod lingering_injuries;
mod look_out_sir;
pub mod marching_orders;
mod morale;
mod mounts;
mod opening_turns;
pub mod phases;
mod player_contests;
mod ready;
mod repeated_checks;
mod rerolled_initiative;
mod roll_under;
mod rukh;
mod scrolls;
pub mod spell_budget;
mod splintered_shields;
mod travel;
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
        attunement::install,
        crafting::install,
        fishing::install,
        identification::install,
        player_contests::install,
        repeated_checks::install,
        travel::install,
        advantage::install,
        battlefield_medicine::install,
        bleeding::install,
        death_ray::install,
        dodge::install,
        encounters::install,
        healing::install,
        splintered_shields::install,
        look_out_sir::install,
        marching_orders::install,
        morale::install,
        phases::install,
        rerolled_initiative::install,
        roll_under::install,
    ] {
        install(book, rules);
    }
}
