//! Surprise: whoever begins a fight aware of none of its foes loses its first turn, and cannot
//! react until that is over. The GM may also give it to anyone.

use itertools::Itertools;

use super::conditions;
use crate::{
    battle::{Budget, Event, Lookup, Until},
    content::Condition,
    rules::{Ctx, Flow, Refusal, hooks::Rulebook},
};

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.bars.push(|who, act| {
        (act.is_some() && who.is(Condition::Surprised) && who.field().fight().is_on())
            .then(|| Refusal::Is(who.name().clone(), Condition::Surprised))
    });
    book.hooks.fight_began.push(ambush);
    book.hooks.turn_ended.push(|ctx, who| {
        if ctx.creature(who).is(Condition::Surprised) {
            ctx.account(Event::BudgetSet {
                who,
                budget: Budget { was_surprised: true, ..ctx.creature(who).budget() },
            });
            conditions::clear(ctx, who, Condition::Surprised);
        }
        Ok(())
    });
}

fn ambush(ctx: &mut Ctx, (): ()) -> Flow {
    if !ctx.field().living().any(|who| who.is(Condition::Hidden)) {
        return Ok(());
    }
    let unwary = ctx
        .field()
        .living()
        .filter(|who| who.foes().next().is_some() && who.foes().all(|foe| foe.is(Condition::Hidden)));
    for who in unwary.map(|who| who.id).collect_vec() {
        conditions::give(ctx, who, Condition::Surprised, Until::Cleared);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn those_who_know_of_no_foe_lose_a_turn_and_react_only_after_it() {
        let trial = Trial::new("")
            .hero("Ana A1", "conditions = ['hidden']")
            .foe("Orc B1", "")
            .hero("Ben C1", "conditions = ['hidden']; hp = 50");
        let log = trial.run(
            "start; expect Orc surprised; expect Ana not surprised; clear Ana hidden; clear Ben hidden; move Ana A5; end
             refuse move Orc B2; refuse attack Orc Ben; end; expect Orc not surprised; move Ben E1; expect Orc reaction no",
        );
        assert_eq!(log.matches("opportunity attack").count(), 1);
    }

    #[test]
    fn one_foe_in_the_open_spoils_it() {
        Trial::new("")
            .hero("Ana A1", "conditions = ['hidden']")
            .foe("Orc B1", "")
            .hero("Ben C1", "")
            .run("start; expect Orc not surprised");
    }
}
