//! The house rules, one switch to a file. Each installs nothing unless its switch is on.

pub mod artifacts;
mod critical_hits;
mod flanking;

use super::hooks::Rulebook;
use crate::content::RuleSet;

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    artifacts::install(book, rules);
    critical_hits::install(book, rules);
    flanking::install(book, rules);
}
