//! `look-out-sir`: a hireling dies in a hero's place, and the others think again.

use itertools::Itertools;

use crate::{
    battle::{Creature, Event, Lookup},
    command::{Answer, Topic},
    content::RuleSet,
    grid::Feet,
    rules::{
        Blow, Ctx, Flow,
        base::{budget, dying},
        hooks::Rulebook,
        house::morale,
    },
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.look_out_sir {
        book.hooks.averting.push(step_in);
        book.hooks.topics.push(|who| is_employer(who).then_some(Topic::LookOut));
    }
}

fn is_employer(who: Creature) -> bool {
    who.identity().hero && !morale::is_hireling(who)
}

fn step_in(ctx: &mut Ctx, blow: &Blow, points: u32) -> Flow<bool> {
    let (who, hero) = (blow.target, ctx.creature(blow.target));
    let is_at_hand = |&other: &Creature| {
        morale::is_hireling(other)
            && other.side() == hero.side()
            && other.id != blow.who
            && hero.field().reaches(Feet::SQUARE, hero.space(), other.space())
            && budget::bar(other, None).is_none()
    };
    let hirelings = hero.field().living().filter(|_| is_employer(hero)).filter(is_at_hand);
    let (side, options) =
        (hero.side(), hirelings.map(|other| Answer::Creature(other.id)).chain([Answer::No]).collect_vec());
    if options.len() == 1 {
        return Ok(false);
    }
    let Answer::Creature(hireling) = ctx.ask_about(who, Topic::LookOut, points, options)? else {
        return Ok(false);
    };
    ctx.emit(Event::Averted {
        who,
        why: format!("Look out, sir: {} takes the blow", ctx.name(hireling)).into(),
    });
    dying::die(ctx, hireling, format!("in {}'s place", ctx.name(who)));
    morale::check(ctx, side, "a hireling has died for them", morale::is_hireling).map(|()| true)
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial() -> Trial {
        let hireling = "side = 'party'; traits = ['hireling']; morale = 7";
        Trial::new("extends = 'phased'")
            .hero("Ana B2", "")
            .foe("Orc B1", "")
            .foe("Tom A2", hireling)
            .foe("Wat C2", hireling)
            .foe("Hob H8", hireling)
    }

    #[test]
    fn the_chosen_hireling_dies_and_the_rest_check_morale_once() {
        let log = trial().run(
            "dice party initiative 6; dice foes initiative 1; start; until phase melee foes
             dice Orc attack 19; choose Ana look-out Wat; dice party morale 4 4; attack Orc Ana
             expect Ana hp 10; expect Wat life dead; expect Tom fleeing; expect Hob fleeing; until round 2",
        );
        assert_eq!(log.matches("against morale").count(), 1);
    }

    #[test]
    fn it_may_be_declined_and_needs_a_hireling_at_hand() {
        trial().run(
            "dice Orc attack 19 19; dice Orc damage 1 1; choose Ana look-out no; attack Orc Ana; expect Ana hp 9
             place Tom A9; give Wat stunned; attack Orc Ana; expect Ana hp 8",
        );
    }
}
