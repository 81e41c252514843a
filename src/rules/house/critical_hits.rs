//! `critical-hits = "plus-maximum"`: normal damage plus the most that its dice could show.

use crate::{
    content::{CriticalHits, RuleSet},
    rules::{hooks::Rulebook, policies::CriticalPolicy},
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.critical_hits == CriticalHits::PlusMaximum {
        book.hooks.critical = CriticalPolicy {
            worsen: |part| part.modifiers.add("critical", part.dice.highest_faces()),
            explanation: "Critical hits: the dice's maximum is added".into(),
        };
    }
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn each_type_gains_its_own_maximum_before_resistance() {
        let trial = Trial::new("critical-hits = 'plus-maximum'")
            .item("brand", "base = 'greatsword'; extra_damage = '1d6 fire'");
        trial
            .hero("Ana A1", "holding = ['brand']")
            .foe("Imp B1", "hp = 50; ac = 30; resist = ['fire']")
            .logs(
                "dice Ana attack 20; dice Ana damage 1 2 3; attack Ana Imp; expect Imp hp 31",
                &["2d6 [1, 2] + 12 critical = 15 slashing", "Critical hits: the dice's maximum is added"],
            );
    }
}
