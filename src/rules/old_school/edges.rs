//! Circumstances are worth 2 either way, where the fifth edition would roll a second die.

use itertools::Itertools;

use crate::rules::{
    base::{rolls, stances},
    hooks::Rulebook,
};

const WORTH: i32 = 2;
/// Those that the tables' own switches bring keep their second die.
const KEPT: [&str; 3] = [rolls::GMS_WORD, stances::DODGING, stances::TARGET_DODGING];

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.weighing.push(|test| {
        for (sources, worth) in [(&mut test.advantage, WORTH), (&mut test.disadvantage, -WORTH)] {
            let circumstances = sources.extract_if(.., |source| !KEPT.contains(&&**source)).join(", ");
            test.modifiers.add(circumstances.clone(), if circumstances.is_empty() { 0 } else { worth });
        }
    });
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn a_prone_target_is_worth_two_and_no_second_die() {
        Trial::new("extends = 'roll-under'").hero("Ana A1", "").foe("Orc B1", "").logs(
            "give Orc prone; give Orc restrained; dice Ana attack 7; attack Ana Orc",
            &["d20 [7] + 3 = 10 against AC 10", "target restrained, target prone +2"],
        );
    }
}
