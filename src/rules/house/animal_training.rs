//! `animal-training`: an uncontrolled animal bears as much damage as it has points, and then bolts.
//! An hour's lesson may earn it another.

use itertools::Itertools;

use crate::{
    battle::{Care, Creature, Event, Lookup, Nerve, Until},
    command::{Activity, Attitude},
    content::{Condition, RuleSet, Seconds, Skill},
    dice::Modifiers,
    rules::{
        Ctx, Flow, Refusal, Verdict,
        base::{budget, conditions, damage::Wound, downtime, rolls, turns},
        hooks::Rulebook,
        require, then,
    },
};

const PANIC: [Condition; 2] = [Condition::Frightened, Condition::Fleeing];

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.animal_training {
        book.hooks.wounded.push(try_its_nerve);
        book.hooks.lull.push(calm_down);
        book.hooks.activities.push(|field, activity| match *activity {
            Activity::Train { who, animal, attitude, befriended } => {
                Some(train(field.creature(who), field.creature(animal), attitude, befriended))
            }
            _ => None,
        });
    }
}

fn train(who: Creature, animal: Creature, attitude: Attitude, befriended: bool) -> Verdict {
    const USUAL_DC: i32 = 15;
    downtime::must_be_able(who)?;
    budget::must_be_alive(animal)?;
    Refusal::unless(who.id != animal.id, || Refusal::SelfTarget(who.name().clone()))?;
    let nerve = animal.get::<Nerve>().ok_or_else(|| {
        Refusal::Because(animal.name().clone(), "is not an animal that is ready for battle")
    })?;
    let is_new_day = animal.care().trained.is_none_or(|then| who.field().now() >= then + Seconds::DAY);
    require(is_new_day, animal, "has had a lesson in the past 24 hours")?;
    let mut terms = Modifiers::default();
    terms.add(<&str>::from(attitude), 5 * attitude as i32);
    terms.add("its points", -(nerve.points.min(i16::MAX as u32) as i32));
    terms.add("befriended", if befriended { -5 } else { 0 });
    let (dc, who, animal) = (USUAL_DC + terms.total(), who.id, animal.id);
    then(move |ctx| {
        ctx.begin(who, format!("trains {} for an hour", ctx.name(animal)));
        ctx.note(format!(
            "Animal training: DC {USUAL_DC}{}{terms}",
            if terms.is_empty() { "" } else { ", " }
        ));
        ctx.emit(Event::CareChanged {
            who: animal,
            care: Care { trained: Some(ctx.field().now()), ..ctx.creature(animal).care() },
        });
        if rolls::check(ctx, who, Skill::AnimalHandling.into(), Some(dc))?.meets(dc) {
            let nerve = ctx.creature(animal).get::<Nerve>().copied().unwrap_or_default();
            let points = nerve.points.saturating_add(1);
            ctx.note(format!("The Training Points of {} are now {points}", ctx.name(animal)));
            ctx.emit(Event::NerveChanged { who: animal, nerve: Nerve { points, ..nerve } });
        }
        downtime::spend_time(ctx, Seconds::HOUR)
    })
}

fn try_its_nerve(ctx: &mut Ctx, Wound { who, taken, .. }: Wound) -> Flow {
    let animal = ctx.creature(who);
    let on_its_own = animal.is_alive() && turns::leader(animal).is_none();
    let Some(&Nerve { points, borne, .. }) =
        animal.get::<Nerve>().filter(|nerve| on_its_own && !nerve.broken)
    else {
        return Ok(());
    };
    let borne = borne.saturating_add(taken);
    let broken = borne > points;
    let nerve = Nerve { points: if broken { points - points / 2 } else { points }, borne, broken };
    let verdict = if broken { format!("bolts, and keeps {}", nerve.points) } else { "holds".into() };
    ctx.note(format!("Animal training: {borne} damage against {points} points. {} {verdict}", ctx.name(who)));
    ctx.emit(Event::NerveChanged { who, nerve });
    for condition in PANIC.into_iter().filter(|_| broken) {
        conditions::give(ctx, who, condition, Until::Lifted);
    }
    Ok(())
}

fn calm_down(ctx: &mut Ctx, (): ()) -> Flow {
    let shaken = ctx
        .field()
        .creatures()
        .filter_map(|animal| Some((animal.id, *animal.get::<Nerve>().filter(|nerve| nerve.borne > 0)?)));
    for (who, Nerve { points, .. }) in shaken.collect_vec() {
        ctx.emit(Event::NerveChanged { who, nerve: Nerve { points, ..Nerve::default() } });
        PANIC.into_iter().for_each(|condition| conditions::lift(ctx, who, condition));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn paddock(horse: &str) -> Trial {
        let horse = format!("base = 'warhorse'; side = 'party'; hp = 60; {horse}");
        Trial::new("mounts = true, animal-training = true")
            .hero("Ana D5", "")
            .foe("Horse E5", &horse)
            .foe("Orc G5", "")
    }

    #[test]
    fn damage_counts_only_while_uncontrolled_and_is_forgotten_in_a_lull() {
        paddock("training = 4").run(
        "damage Horse 4; wait 1m; start; mount Ana Horse; damage Horse 9; control Ana off; damage Horse 4; expect Horse not frightened",
    );
    }

    #[test]
    fn it_breaks_once_a_fight_flees_and_calms_down_afterwards() {
        paddock("training = 8").logs(
        "start; mount Ana Horse; control Ana off; damage Horse 9; expect Horse fleeing; damage Horse 9; expect Horse training 4
         end; refuse attack Horse Orc; until round 2; refuse control Ana on
         stop; expect Horse not frightened; start; damage Horse 4; expect Horse not fleeing; expect Horse training 4",
        &["Animal training: 9 damage against 8 points"],
    );
    }

    #[test]
    fn a_mount_with_no_points_bolts_at_once_and_does_not_hold_the_field() {
        paddock("")
            .run("start; damage Horse 1; expect Horse fleeing; damage Ana 99; end; expect winner foes");
    }
}
