//! `delay`: dropping to a lower initiative for the rest of the fight.

use crate::{
    battle::{Budget, Cost, Creature, Initiative, InitiativeRoll, Lookup},
    command::Act,
    content::RuleSet,
    rules::{Choice, Form, Offer, Refusal, Verdict, base::turns, hooks::Rulebook, require, then},
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.delay {
        book.hooks.acts.push(|who, act| {
            if let Act::Delay(count) = *act { Some(delay(who, count.into())) } else { None }
        });
        book.hooks.offers.push(|who, offers| {
            offers.push(Offer::open(who, "Delay", Choice::Form(Form::Delay), may_delay(who)))
        });
    }
}

fn may_delay(who: Creature) -> Result<(), Refusal> {
    let fight = who.field().fight();
    Refusal::unless(fight.is_on(), || Refusal::NoFight)?;
    Refusal::unless(!fight.closing, || Refusal::Rule("a closing turn cannot be delayed"))?;
    require(fight.acting == Some(who.id), who, "has no turn of its own to delay")?;
    // A reaction used while waiting is no part of the turn.
    let untouched = |who: Creature| {
        Budget { lap: 0, spent: who.budget().spent - Cost::Reaction, ..who.budget() } == Budget::default()
    };
    require(untouched(who) && turns::followers(who).all(untouched), who, "has already acted this turn")
}

fn delay(who: Creature, count: i32) -> Verdict {
    may_delay(who)?;
    require(
        who.get::<Initiative>().is_some_and(|now| count < now.0),
        who,
        "can only delay to a lower count",
    )?;
    let who = who.id;
    then(move |ctx| {
        ctx.begin(who, format!("delays to {count}"));
        ctx.note("Delay: the new count lasts the rest of the fight");
        turns::reorder(ctx, InitiativeRoll { who, count, roll: None });
        turns::begin_turn(ctx)
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn fight() -> Trial {
        Trial::new("delay = true").hero("Ana A1", "").foe("Orc B1", "").hero("Ben A9", "")
    }

    #[test]
    fn it_comes_before_anything_else_in_the_turn() {
        fight().run("refuse delay Ana 1; start; refuse delay Orc 1; refuse delay Ana 90; move Ana A2; refuse delay Ana 1");
        Trial::new("").hero("Ana A1", "").foe("Orc B1", "").run("start; refuse delay Ana 1");
    }

    #[test]
    fn a_tie_goes_after_and_the_last_in_the_round_keeps_the_turn() {
        fight().run("start; delay Ana 89; expect turn Orc; end; expect turn Ana; end; delay Ben 2; expect turn Ben; end; expect round 2; expect turn Orc");
    }

    #[test]
    fn it_stretches_no_effect_and_gives_no_second_reaction() {
        fight().run(
        "start; dodge Ana; until round 2; delay Ana 1; dice Orc attack 19; attack Orc Ana; expect Ana hp 9
         dice Ana attack 1; move Orc D1; until turn Ana; expect round 2; expect Ana reaction no; expect Ana action yes",
    );
    }
}
