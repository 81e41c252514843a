//! The fifth-edition fight, as the SRD 5.1 has it.

pub mod arrivals;
pub mod attack;
pub mod blow;
pub mod budget;
pub mod concentration;
pub mod conditions;
pub mod countdown;
pub mod cover;
pub mod damage;
pub mod downtime;
pub mod dying;
pub mod flying;
pub mod forced;
pub mod gm;
pub mod hands;
pub mod hiding;
pub mod holds;
pub mod light;
pub mod marching;
pub mod movement;
pub mod multiattack;
pub mod objects;
pub mod opportunity;
pub mod rests;
pub mod rolls;
pub mod routes;
pub mod shoving;
pub mod sight;
pub mod squeezing;
pub mod stances;
pub mod surprise;
pub mod time;
pub mod turns;
pub mod uncanny_dodge;
pub mod weapons;

use super::hooks::Rulebook;

pub(super) fn install(book: &mut Rulebook) {
    conditions::install(book);
    countdown::install(book);
    stances::install(book);
    surprise::install(book);
    hiding::install(book);
    flying::install(book);
    squeezing::install(book);
    holds::install(book);
    uncanny_dodge::install(book);
    hands::install(book);
}

/// What must come after the house rules.
pub(super) fn install_last(book: &mut Rulebook) {
    concentration::install(book);
    turns::install(book);
}
