//! Initiative is a d6 and DEX.

use crate::rules::{base::rolls::Tested, hooks::Rulebook};

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.testing.push(|_, tested, test| {
        if tested == Tested::Initiative {
            test.sides = Some(6);
        }
    });
}
