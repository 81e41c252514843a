//! `base = "old-school"`: what both old-school tables take for granted, as changes to the core.

use crate::{
    content::{Base, RuleSet},
    rules::hooks::Rulebook,
};

pub mod attacks;
pub mod charging;
mod edges;
mod initiative;
pub mod saves;
mod unarmed;
mod withdrawal;

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.base == Base::OldSchool {
        attacks::install(book, rules);
        charging::install(book);
        edges::install(book);
        initiative::install(book);
        saves::install(book);
        unarmed::install(book);
        withdrawal::install(book);
    }
}
