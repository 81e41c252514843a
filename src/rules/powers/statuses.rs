//! Lasting effects on creatures: giving them, and ending them.

use std::sync::Arc;

use enumset::EnumSet;
use itertools::Itertools;

use super::{
    effects::{self, Subject},
    facts::Facts,
    influence::Vessel,
    known::Working,
    triggers, upkeep,
};
use crate::{
    battle::{Battlefield, Creature, Deadline, Event, Footing, Lookup, Origin, Serial, Status, Until},
    command::CreatureId,
    content::{Boundary, Change, Condition, Cue, Effect, Ending, Knack, Lasts, Power, Seconds, Trait},
    names::Name,
    rules::{
        Ctx, Flow,
        base::{conditions, dying, turns},
        powers::known::Known,
    },
};

/// When a lasting effect that is given now runs out.
pub fn deadline(field: Battlefield, lasts: Lasts, user: CreatureId, bearer: CreatureId) -> Option<Deadline> {
    let next = |who, at_its_end| {
        let who = field.creature(who);
        Deadline::next_turn(field, turns::leader(who).unwrap_or(who).id, at_its_end)
    };
    Some(match lasts {
        Lasts::Time(time) => Deadline::after(field, time),
        Lasts::Rounds(count) => Deadline::after(field, field.rules().round() * count.into()),
        Lasts::Until(Boundary::ThisTurn) if field.fight().acting.is_some() => {
            Deadline { at_its_end: true, ..Deadline::after(field, Seconds(0)) }
        }
        Lasts::Until(Boundary::ThisTurn | Boundary::MyTurnStart) => next(user, false),
        Lasts::Until(Boundary::MyTurnEnd) => next(user, true),
        Lasts::Until(Boundary::ItsTurnStart) => next(bearer, false),
        Lasts::Until(Boundary::ItsTurnEnd) => next(bearer, true),
        Lasts::Until(Boundary::Dispelled) => return None,
    })
}

/// One that ends only with its casting.
pub(super) fn plain(field: Battlefield, origin: &Origin, gives: Trait) -> Status {
    Status {
        id: Serial::next(field.world),
        origin: origin.clone(),
        gives: Arc::new(gives),
        since: field.now(),
        until: None,
        ends: EnumSet::new(),
        save: None,
        worsens: Vec::new(),
        is_new: false,
        escape: None,
        rests_on: None,
        inures: false,
    }
}

/// False when the subject is immune to the first condition named, on which the rest depends.
pub fn give(ctx: &mut Ctx, working: &Working, effect: &Effect, subject: &mut Subject) -> Flow<bool> {
    let (who, origin) = (subject.who, &working.origin);
    if effect.conditions().next().is_some_and(|first| conditions::is_immune(ctx, who, first, &subject.facts))
    {
        return Ok(false);
    }
    if effect.conditions().contains(&Condition::Prone) {
        conditions::give(ctx, who, Condition::Prone, Until::Cleared);
    }
    if !effect.is_lasting() {
        return Ok(true);
    }
    let name = effect.called.clone().unwrap_or_else(|| origin.name.clone());
    let gives = Trait { name, give: effect.give.clone(), actions: effect.actions.clone(), note: None };
    end_where(ctx, who, RENEWED, |old| {
        !effect.stacks
            && (old.origin.by, &old.gives.name) == (origin.by, &gives.name)
            && (old.origin.casting != origin.casting || *old.gives == gives)
    })?;
    // A sequel with no duration of its own lasts as long as what it follows.
    let rests_on = subject.rests_on.filter(|_| effect.lasts.is_none() || effect.grapple.is_some());
    let lasts = effect.lasts.as_ref().or(working.power.lasts.as_ref().filter(|_| rests_on.is_none()));
    let origin = &Origin { dc: effects::dc(working, effect, &subject.facts), ..origin.clone() };
    let status = Status {
        until: lasts.and_then(|lasts| deadline(ctx.field(), **lasts, origin.by, who)),
        ends: effect.ends.iter().copied().collect(),
        save: effect.save,
        worsens: effect.worsens.clone(),
        is_new: !effect.worsens.is_empty() && turns::has_the_turn(ctx.creature(who)),
        escape: effect.escape,
        rests_on,
        inures: working.power.inures && effect.ends.contains(&Ending::Save),
        ..plain(ctx.field(), origin, gives)
    };
    let id = status.id;
    ctx.emit(Event::StatusSet { who, status: Box::new(status) });
    for condition in effect.conditions().filter(|&condition| condition != Condition::Prone) {
        conditions::give(ctx, who, condition, Until::Status(id));
    }
    subject.rests_on = Some(Footing::Status(id));
    Ok(true)
}

fn mark(ctx: &mut Ctx, who: CreatureId, origin: &Origin, name: Name, quality: &str, until: Option<Deadline>) {
    let gives = Trait { name, give: quality.parse().into_iter().collect(), ..Trait::default() };
    let origin = Origin { concentration: false, slot: None, ..origin.clone() };
    ctx.emit(Event::StatusSet {
        who,
        status: Box::new(Status { until, ..plain(ctx.field(), &origin, gives) }),
    });
}

/// Something lasting that comes of a rule, and not of anyone's power.
pub fn decree(ctx: &mut Ctx, who: CreatureId, gives: Trait, ends: EnumSet<Ending>) {
    let power = Arc::new(Power { name: gives.name.clone(), ..Power::default() });
    let origin = Known::innate(ctx.creature(who), &power).begin(None).origin;
    ctx.emit(Event::StatusSet {
        who,
        status: Box::new(Status { ends, ..plain(ctx.field(), &origin, gives) }),
    });
}

pub fn inure(ctx: &mut Ctx, who: CreatureId, origin: &Origin) {
    let until = Some(Deadline::after(ctx.field(), Seconds::DAY));
    mark(ctx, who, origin, Name::new(&format!("safe from {}", origin.name)), Knack::Inured.into(), until);
}

/// Lowers the hit point maximum, and kills at 0.
pub fn drain(ctx: &mut Ctx, who: CreatureId, origin: &Origin, points: u32) {
    let maximum = conditions::maximum_hp(ctx.creature(who));
    if points >= maximum {
        dying::die(ctx, who, "no hit point maximum is left");
    } else if points > 0 {
        mark(
            ctx,
            who,
            origin,
            Name::new("drained"),
            &format!("-{} to hp", points.min(i16::MAX as u32)),
            None,
        );
        conditions::cap_hp(ctx, who, "the maximum is lower");
    }
}

pub fn end(ctx: &mut Ctx, who: CreatureId, id: Serial, cause: &'static str) -> Flow {
    let Some(status) = ctx.creature(who).statuses().iter().find(|status| status.id == id).cloned() else {
        return Ok(());
    };
    let is_news = !status.gives.has(Knack::Inured) && ctx.creature(who).is_alive() && cause != RENEWED;
    let mut parting = triggers::gather(ctx, who, Cue::Ended, None, &Facts::default(), |vessel| {
        vessel == Vessel::Status(id) && is_news
    })?;
    // What its ending brings must outlive the concentration that may have just gone.
    parting.iter_mut().for_each(|armed| armed.working.origin.concentration = false);
    ctx.emit(Event::StatusEnded {
        who,
        id,
        name: is_news.then(|| status.gives.name.clone()),
        cause: cause.into(),
    });
    for (condition, until) in
        ctx.creature(who).causes().iter().copied().filter(|cause| cause.1 == Until::Status(id)).collect_vec()
    {
        ctx.emit(Event::ConditionLost { who, condition, until: Some(until) });
    }
    end_where(ctx, who, cause, |other| other.rests_on == Some(Footing::Status(id)))?;
    conditions::cap_hp(ctx, who, "the maximum is lower");
    if status.inures && is_news {
        inure(ctx, who, &status.origin);
    }
    if cause != RENEWED {
        upkeep::let_go_if_spent(ctx, &status.origin);
    }
    triggers::release(ctx, parting, &Facts::default()).map(drop)
}

const RENEWED: &str = "it is renewed";

pub fn end_where(
    ctx: &mut Ctx,
    who: CreatureId,
    cause: &'static str,
    is_over: impl Fn(&Status) -> bool,
) -> Flow {
    let over = ctx
        .creature(who)
        .statuses()
        .iter()
        .filter(|status| is_over(status))
        .map(|status| status.id)
        .collect_vec();
    over.into_iter().try_for_each(|id| end(ctx, who, id, cause))
}

pub fn ended_by(who: Creature, ending: Ending) -> Vec<Serial> {
    who.statuses().iter().filter(|status| status.ends.contains(ending)).map(|status| status.id).collect()
}

/// Something has happened that may end some of its statuses.
pub fn befall(ctx: &mut Ctx, who: CreatureId, ending: Ending) -> Flow {
    let cause = match ending {
        Ending::Hurt => "it was hurt",
        Ending::Healed => "it was healed",
        Ending::Attacks | Ending::Hits => "it attacked",
        _ => "it is used up",
    };
    end_where(ctx, who, cause, |status| status.ends.contains(ending))
}

/// Takes away a condition, or whatever gives a quality.
pub fn cure(ctx: &mut Ctx, who: CreatureId, cured: Change) -> Flow {
    let is_drain = |change| matches!((change, cured), (Change::Add(-1, _, stat), Change::Add(-1, _, other)) if stat == other);
    end_where(ctx, who, "cured", |status| {
        status.gives.give.iter().any(|quality| quality.change == cured || is_drain(quality.change))
    })?;
    if let Change::Condition(condition) = cured {
        conditions::clear(ctx, who, condition);
    }
    Ok(())
}
