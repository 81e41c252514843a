//! Leaving a fight: withdrawing at half speed, or fleeing past a parting shot at +2.

use crate::{
    battle::{Creature, Stance},
    command::Act,
    rules::{
        Verdict,
        base::{budget, stances},
        hooks::Rulebook,
        require,
    },
};

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.parting.push(|blow| blow.test.modifiers.add("parting shot", 2));
    book.hooks
        .leashes
        .push(|who, speed| who.budget().stances.contains(Stance::Disengaging).then(|| speed / 2));
    book.hooks.acts.push(|who, act| (*act == Act::Disengage).then(|| withdraw(who)));
}

fn withdraw(who: Creature) -> Verdict {
    require(
        who.budget().moved < budget::top_speed(who) / 2 || who.is_forced,
        who,
        "has moved too far to withdraw",
    )?;
    stances::take(who, Stance::Disengaging)
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn withdrawing_is_slow_and_safe_and_fleeing_is_neither() {
        let trial = Trial::new("extends = 'roll-under'").hero("Ana B1", "").foe("Orc A1", "");
        trial.logs(
            "start; withdraw Ana; refuse move Ana F1; move Ana E1; expect Orc reaction yes",
            &["Ana withdraws"],
        );
        trial.logs("start; move Ana H1; refuse withdraw Ana", &["hit dice +1, parting shot +2"]);
    }
}
