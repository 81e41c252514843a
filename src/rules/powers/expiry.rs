//! The lasting effects that end by themselves, as time passes or as what they rest on goes.

use bevy_ecs::prelude::*;

use super::{
    influence::Vessel,
    recovery::save_again,
    statuses::{befall, end},
    triggers,
    upkeep::is_abandoned,
};
use crate::{
    battle::{
        Battlefield, Census, Creature, Event, Footing, Grappled, Identity, Lookup, Status, Statuses, Until,
    },
    command::CreatureId,
    content::{Change, Condition, Cue, Ending, Seconds},
    rules::{
        Ctx, Flow,
        base::conditions,
        hooks::{Rank, Rulebook},
    },
};

pub(super) fn install(book: &mut Rulebook) {
    let hooks = &mut book.hooks;
    hooks.turn_ended.push(|ctx, who| save_again(ctx, who, Ending::Save));
    hooks.wounded.push(|ctx, wound| {
        befall(ctx, wound.who, Ending::Hurt)?;
        save_again(ctx, wound.who, Ending::SaveWhenHurt)
    });
    hooks.checked.push(|ctx, (who, _)| befall(ctx, who, Ending::Checks));
    hooks.deadlines.push(|field| {
        let all = field.creatures().flat_map(Creature::statuses);
        all.flat_map(|status| status.until.map(|until| until.at).into_iter().chain(next_day(status)))
            .collect()
    });
    book.stand(Rank::Statuses, watch, resolve).only_if(Census::has::<Statuses>);
}

fn next_day(status: &Status) -> Option<Seconds> {
    status
        .gives
        .actions
        .iter()
        .any(|action| action.on.contains(&Cue::Daily))
        .then(|| status.since + Seconds::DAY)
}

enum Due {
    End(&'static str),
    NewDay,
}

fn due(bearer: Creature, status: &Status) -> Option<Due> {
    let (field, source) = (bearer.field(), bearer.field().creature(status.origin.by));
    let gave = |condition| bearer.causes().contains(&(condition, Until::Status(status.id)));
    let first_condition = status.gives.give.iter().find_map(|quality| match quality.change {
        Change::Condition(condition) if condition != Condition::Prone => Some(condition),
        _ => None,
    });
    let is_held = || bearer.get::<Grappled>().is_some_and(|hold| hold.by == source.id);
    let cause = match () {
        _ if is_abandoned(field, &status.origin) => "concentration ends",
        _ if status.until.is_some_and(|until| until.has_come(field)) => "its time is up",
        _ if status.rests_on == Some(Footing::Hold) && !is_held() => "the hold is broken",
        _ if status.ends.contains(Ending::SourceDown)
            && (!source.is_alive() || conditions::is_incapacitated(source)) =>
        {
            "its source is out of action"
        }
        _ if !bearer.is_alive() && status.gives.note.is_none() => "its bearer is gone",
        _ if first_condition.is_some_and(|condition| !gave(condition)) => "its condition is over",
        _ => return next_day(status).filter(|&day| day <= field.now()).map(|_| Due::NewDay),
    };
    Some(Due::End(cause))
}

fn watch(field: Battlefield, bearers: Query<(&Identity, &Statuses)>) -> Option<(CreatureId, Status, Due)> {
    let found = bearers.iter().filter_map(|(identity, statuses)| {
        statuses
            .iter()
            .find_map(|status| Some((identity.id, status, due(field.creature(identity.id), status)?)))
    });
    found.min_by_key(|&(who, ..)| who).map(|(who, status, due)| (who, status.clone(), due))
}

fn resolve(ctx: &mut Ctx, (who, status, due): (CreatureId, Status, Due)) -> Flow {
    let id = status.id;
    match due {
        Due::End(cause) => end(ctx, who, id, cause),
        Due::NewDay => {
            ctx.emit(Event::StatusSet {
                who,
                status: Box::new(Status { since: ctx.field().now(), ..status }),
            });
            triggers::fire_from(ctx, who, Cue::Daily, |vessel| vessel == Vessel::Status(id))
        }
    }
}

/// What has run out by the start of a turn must be gone before that turn's triggers fire.
pub fn sweep(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let is_touched = !ctx.creature(who).statuses().is_empty() || !ctx.field().zones().is_empty();
    if is_touched || ctx.field().repertoire().cues.contains(Cue::SourceTurnStart) {
        ctx.settle()
    } else {
        Ok(())
    }
}
