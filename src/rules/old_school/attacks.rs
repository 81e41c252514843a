//! The attack bonus by class or hit dice, with STR in melee and DEX with missiles.

use crate::{
    battle::Creature,
    content::{Ability, Class, CriticalHits, RuleSet},
    dice::{Dice, Face, Modifiers},
    rules::{base::weapons::Weapon, hooks::Rulebook, policies::ArmsPolicy},
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    book.hooks.arms = ArmsPolicy { to_hit, to_damage, unarmed: Dice::new(1, 3) };
    if rules.critical_hits == CriticalHits::DoubleDice {
        book.hooks.aiming.push(|_, blow| (blow.critical_from, blow.any_hit_is_critical) = (Face::MAX, false));
    }
}

/// Anyone but a hero is a monster unless it has a class.
pub fn attack_bonus(who: Creature) -> (&'static str, u8) {
    match who.mind() {
        stats if stats.class.is_none() && !who.identity().hero => ("hit dice", stats.level()),
        stats => ("attack bonus", Class::of(stats).attack_bonus(stats.level())),
    }
}

fn to_hit(who: Creature, _: Weapon, ranged: bool) -> Modifiers {
    let (mut modifiers, (source, bonus)) = (Modifiers::default(), attack_bonus(who));
    let ability = if ranged { Ability::Dex } else { Ability::Str };
    modifiers.add(source, bonus);
    modifiers.add(ability.label(), who.modifier(ability));
    modifiers
}

fn to_damage(who: Creature, _: Weapon, ranged: bool) -> Modifiers {
    let mut modifiers = Modifiers::default();
    modifiers.add(Ability::Str.label(), if ranged { 0 } else { who.modifier(Ability::Str) });
    modifiers
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial(switches: &str) -> Trial {
        Trial::new(&format!("base = 'old-school'{switches}"))
            .hero("Ana A1", "level = 4; abilities = { str = 18, dex = 5 }; holding = ['dagger', 'dart']")
            .foe("Ogre B1", "level = 4; hp = 50; ac = 30; holding = ['club']")
            .foe("Imp D1", "base = 'goblin'")
    }

    #[test]
    fn the_bonus_comes_from_class_or_hit_dice_and_the_ability_from_the_range() {
        trial("").logs(
            "attack Ana Ogre; attack Ana Imp dart; attack Ogre Ana; attack Imp Ana sling",
            &["Dagger: attack bonus +3, STR +3", "Dart: attack bonus +3, DEX −2", "Club: hit dice +4"],
        );
    }

    #[test]
    fn a_twenty_hits_for_no_more_unless_a_house_rule_says_so() {
        let script = "dice Ana attack 20; dice Ana damage 2; attack Ana Ogre; expect Ogre hp";
        trial("").run(&format!("{script} 45"));
        trial(", critical-hits = 'plus-maximum'").run(&format!("{script} 41"));
    }

    #[test]
    fn the_newer_actions_come_only_by_a_switch() {
        trial("").run("refuse dodge Ana; refuse help Ogre Imp --against Ana; refuse offhand Ana Ogre");
        trial(", dodge = true, help = true").run("dodge Ana; help Ogre Imp --against Ana");
    }
}
