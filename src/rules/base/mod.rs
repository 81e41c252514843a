//! The fifth-edition fight, as the SRD 5.1 has it.

pub mod attack;
pub mod blow;
pub mod budget;
pub mod concentration;
pub mod conditions;
pub mod damage;
pub mod dying;
pub mod forced;
pub mod gm;
pub mod hands;
pub mod movement;
pub mod objects;
pub mod opportunity;
pub mod rolls;
pub mod routes;
pub mod stances;
pub mod time;
pub mod traits;
pub mod turns;
pub mod uncanny_dodge;
pub mod weapons;

use super::hooks::Rulebook;

pub(super) fn install(book: &mut Rulebook) {
    conditions::install(book);
    stances::install(book);
    traits::install(book);
    uncanny_dodge::install(book);
    hands::install(book);
}

/// What must come after the house rules.
pub(super) fn install_last(book: &mut Rulebook) {
    concentration::install(book);
    turns::install(book);
}
