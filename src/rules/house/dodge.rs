//! `dodge`: besides its usual worth, it helps any save that avoids or softens an attack.

use crate::{
    content::{Ability, Mark, Peril, RuleSet},
    rules::{base::stances, hooks::Rulebook},
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.dodge {
        book.hooks.resisting.push(|who, ability, threat, test| {
            // A ray can be ducked; a charm cannot, nor the venom of a bite that has landed. DEX has it already.
            let is_aimed = matches!(threat.peril, Some(Peril::DeathRay | Peril::Wands))
                || threat.marks.contains(Mark::Magic) && matches!(ability, Ability::Str | Ability::Con);
            test.advantage_if(is_aimed && stances::is_dodging(who), stances::DODGING);
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn it_helps_against_blows_and_rays_but_not_charms_and_not_when_pinned() {
        Trial::new("extends = 'roll-under'")
            .hero("Ana A1", "hp = 200")
            .foe("Mage B1", "slots = [1, 0, 0, 0, 0, 0, 1]; spells = ['finger of death', 'charm person']")
            .logs(
                "dodge Ana; dice Mage attack 19 2 5; attack Mage Ana; dice Ana save 1 18 20
                 cast Mage 'finger of death' Ana; cast Mage 'charm person' Ana; give Ana grappled; attack Mage Ana",
                &["d20 [19, 2] + 1 = 3", "(Spells 17+): d20 [1, 18] = 18", "(Spells 17+): d20 [20] = 20", "d20 [5] + 1"],
            );
    }

    #[test]
    fn it_helps_with_the_saves_that_the_gm_calls_for_if_they_can_be_ducked() {
        let trial = Trial::new("extends = 'roll-under'").hero("Ana A1", "");
        for (peril, helps) in
            [("death-ray", true), ("wands", true), ("breath", true), ("paralysis", false), ("spells", false)]
        {
            let log = trial.run(&format!("dodge Ana; save Ana {peril}"));
            assert_eq!(log.contains("dodging"), helps, "{log}");
        }
    }
}
