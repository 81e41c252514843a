//! A save is a d20 at or above the creature's own number, whoever caused it.

use crate::{
    battle::{Creature, Lookup},
    content::{Ability, Class, Condition, Peril, Saves},
    rules::{base::rolls::Need, hooks::Rulebook, policies::SavingPolicy, powers::facts::Facts},
};

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.saving = SavingPolicy {
        adds_own_bonus: false,
        needs: |who, ability, _, threat| {
            let (name, number) = number(who, peril(ability, threat));
            Need { number, label: format!("{name} {number}+").into() }
        },
    };
}

/// What it must roll, and what that save is called.
pub fn number(who: Creature, peril: Peril) -> (&'static str, i32) {
    let (stats, peril) = (who.stats(), (who.field().rules().saves == Saves::Five).then_some(peril));
    let number = stats.save.unwrap_or_else(|| Class::of(stats).save(peril, stats.level()));
    (peril.map_or("Save", Peril::label), number.into())
}

fn peril(tested: Ability, threat: &Facts) -> Peril {
    match () {
        _ if !threat.against.is_disjoint(Condition::Paralyzed | Condition::Petrified) => Peril::Paralysis,
        _ if threat.slot.is_some() => Peril::Spells,
        _ if threat.with.as_ref().is_some_and(|name| name.folded().contains("wand")) => Peril::Wands,
        _ if threat.with.as_ref().is_some_and(|name| name.folded().contains("breath")) => Peril::Breath,
        _ => Peril::ALL.iter().copied().find(|&peril| peril.ability() == tested).unwrap_or(Peril::Spells),
    }
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial(preset: &str) -> Trial {
        Trial::new(&format!("extends = '{preset}'"))
            .hero("Ana A1", "class = 'cleric'; hp = 90; abilities.dex = 18")
            .hero("Ben A5", "save = 3")
            .foe("Ghoul B1", "base = 'ghoul'")
            .foe("Mage T1", "base = 'magic-user 5'")
    }

    #[test]
    fn the_kind_of_save_follows_from_the_threat() {
        trial("roll-under").logs(
            "dice Ana save 15 14 16; cast Mage fireball A1; revive Ghoul; dice Ghoul attack 19; attack Ghoul Ana
             save Ana breath; save Ben wands",
            &["Ana saves against fireball (Spells 15+): d20 [15] = 15", "(Paralysis 14+)", "(Breath 16+)", "(Wands 3+)"],
        );
    }

    #[test]
    fn the_phased_table_has_one_number() {
        trial("phased").logs(
            "dice Ana save 14; save Ana breath",
            &["Ana fails to save against the GM's call (Save 15+)"],
        );
    }
}
