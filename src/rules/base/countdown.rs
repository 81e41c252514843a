//! Lying senseless for a fixed time, at the end of which the dying die and the rest wake.

use bevy_ecs::prelude::*;
use itertools::Itertools;

use crate::{
    battle::{Battlefield, Census, Countdown, Creature, Event, Identity, Life, Lookup, Until},
    command::{Act, CreatureId},
    content::Condition,
    rules::{
        Ctx, Flow, Refusal,
        base::{conditions, dying},
        hooks::{Rank, Rulebook},
    },
};

pub(super) fn install(book: &mut Rulebook) {
    let hooks = &mut book.hooks;
    hooks.bars.push(only_crawls);
    hooks.round_ended.push(tick);
    hooks.deadlines.push(|field| {
        field.living().filter_map(Creature::get::<Countdown>).map(|count| count.ends).collect()
    });
    book.stand(Rank::Expiry, run_out, finish).only_if(Census::has::<Countdown>);
}

pub fn begin(ctx: &mut Ctx, who: CreatureId, countdown: Countdown) {
    ctx.emit(Event::CountdownSet { who, countdown: Some(countdown) });
    conditions::give(ctx, who, Condition::Unconscious, Until::Lifted);
}

/// It ends with the last of so many rounds after this one.
pub fn of_later_rounds(field: Battlefield, rounds: u64) -> Countdown {
    Countdown { ends: field.now() + field.rules().round() * (rounds + 1), rallies: false }
}

/// Wakes it at once, if it has one.
pub fn cut_short(ctx: &mut Ctx, who: CreatureId) {
    if ctx.creature(who).get::<Countdown>().is_some() {
        ctx.emit(Event::CountdownSet { who, countdown: None });
        conditions::lift(ctx, who, Condition::Unconscious);
    }
}

fn run_out(field: Battlefield, fallen: Query<(&Identity, &Countdown)>) -> Option<CreatureId> {
    let due = fallen.iter().filter(|(_, count)| count.ends <= field.now()).map(|(identity, _)| identity.id);
    due.filter(|&who| field.creature(who).is_alive()).min()
}

/// The clock moves only as the next round begins, which is too late for the log.
fn tick(ctx: &mut Ctx, (): ()) -> Flow {
    let field = ctx.field();
    let is_due = |who: &Creature| who.get::<Countdown>().is_some_and(|count| count.rounds_left(field) == 0);
    field
        .living()
        .filter(is_due)
        .map(|who| who.id)
        .collect_vec()
        .into_iter()
        .try_for_each(|who| finish(ctx, who))
}

fn finish(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let fallen = ctx.creature(who);
    let rallies = fallen.health().hp == 0 && fallen.get::<Countdown>().is_some_and(|count| count.rallies);
    if fallen.health().life == Life::Dying {
        ctx.begin(who, "has run out of time");
        dying::die(ctx, who, "its wounds were never treated");
        return Ok(());
    }
    ctx.begin(who, "comes round");
    cut_short(ctx, who);
    if rallies {
        dying::heal(ctx, who, 1, "coming round");
    }
    Ok(())
}

fn only_crawls(who: Creature, act: Option<&Act>) -> Option<Refusal> {
    (!matches!(act, Some(Act::Move(_))) && who.health().hp == 0)
        .then(|| Refusal::Because(who.name().clone(), "has no hit points, and can only crawl"))
}
