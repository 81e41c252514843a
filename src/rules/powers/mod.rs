//! Runs what is written as data: monsters' actions and traits, spells, class features and items.
//!
//! A creature has [`influences`](influence::influences), which give it qualities and powers. A power
//! is [paid for](price), [aimed](targets) and [performed](perform), by a command or by a
//! [trigger](triggers). Its [`effects`] may leave [`statuses`] on creatures and [`zones`] on the map.

pub mod areas;
pub mod casting;
mod chanting;
pub mod decoys;
mod deeds;
pub mod effects;
mod expiry;
pub mod facts;
pub mod influence;
pub mod known;
pub mod legendary;
pub mod perform;
mod pockets;
pub mod price;
pub mod recovery;
pub mod statuses;
pub mod tally;
pub mod targets;
#[cfg(test)]
mod tests;
pub mod triggers;
pub mod upkeep;
pub mod zones;

use super::hooks::Rulebook;

pub(super) fn install(book: &mut Rulebook) {
    expiry::install(book);
    zones::install(book);
    tally::install(book);
    triggers::install(book);
    pockets::install(book);
    chanting::install(book);
}
