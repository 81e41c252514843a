//! Lasting effects on creatures: giving them, and all the ways in which they end.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use enumset::EnumSet;
use itertools::Itertools;

use super::{
    effects::{self, Subject},
    facts::Facts,
    influence::Vessel,
    known::Working,
    targets::Targets,
    triggers, zones,
};
use crate::{
    battle::{
        Concentrating, Cost, Creature, Deadline, Event, Focus, Footing, Grappled, Identity, Lookup, Origin,
        Serial, Status, Statuses, Until,
    },
    command::CreatureId,
    content::{Boundary, Change, Condition, Cue, Effect, Ending, Knack, Lasts, Seconds, Trait},
    grid::Feet,
    names::Name,
    rules::{
        Ctx, Flow, Refusal, Verdict,
        base::{budget, concentration, conditions, dying, rolls, turns},
        hooks::{Rank, Rulebook},
        then,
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
    hooks.deadlines.push(|world| {
        let all = world.creatures().flat_map(Creature::statuses);
        all.flat_map(|status| status.until.map(|until| until.at).into_iter().chain(next_day(status)))
            .collect()
    });
    book.stand(Rank::Statuses, watch, resolve);
}

/// When a lasting effect that is given now runs out.
pub fn deadline(world: &World, lasts: Lasts, user: CreatureId, bearer: CreatureId) -> Option<Deadline> {
    let next = |who, at_its_end| {
        let who = world.creature(who);
        Deadline::next_turn(world, turns::leader(who).unwrap_or(who).id, at_its_end)
    };
    Some(match lasts {
        Lasts::Time(time) => Deadline::after(world, time),
        Lasts::Until(Boundary::ThisTurn) if world.fight().is_on() => {
            Deadline { at_its_end: true, ..Deadline::after(world, Seconds(0)) }
        }
        Lasts::Until(Boundary::ThisTurn | Boundary::MyTurnStart) => next(user, false),
        Lasts::Until(Boundary::MyTurnEnd) => next(user, true),
        Lasts::Until(Boundary::ItsTurnStart) => next(bearer, false),
        Lasts::Until(Boundary::ItsTurnEnd) => next(bearer, true),
        Lasts::Until(Boundary::Dispelled) => return None,
    })
}

/// One that ends only with its casting.
fn plain(world: &World, origin: &Origin, gives: Trait) -> Status {
    Status {
        id: Serial::next(world),
        origin: origin.clone(),
        gives: Arc::new(gives),
        since: world.now(),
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
        until: lasts.and_then(|lasts| deadline(ctx.world(), **lasts, origin.by, who)),
        ends: effect.ends.iter().copied().collect(),
        save: effect.save,
        worsens: effect.worsens.clone(),
        is_new: !effect.worsens.is_empty() && turns::has_the_turn(ctx.creature(who)),
        escape: effect.escape,
        rests_on,
        inures: working.power.inures && effect.ends.contains(&Ending::Save),
        ..plain(ctx.world(), origin, gives)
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
        status: Box::new(Status { until, ..plain(ctx.world(), &origin, gives) }),
    });
}

pub fn inure(ctx: &mut Ctx, who: CreatureId, origin: &Origin) {
    let until = Some(Deadline::after(ctx.world(), Seconds::DAY));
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

/// Keeps the time of a spell that the GM resolves, if nothing else does.
pub fn mark_time(ctx: &mut Ctx, working: &Working, targets: &Targets) {
    let Working { user, power, origin, .. } = working;
    let (Some(lasts), Some(_)) = (&power.lasts, &power.note) else { return };
    if is_kept(ctx.world(), origin.casting) || !power.effects.is_empty() {
        return;
    }
    for &who in if targets.creatures.is_empty() { std::slice::from_ref(user) } else { &targets.creatures } {
        let gives = Trait { name: origin.name.clone(), note: power.note.clone(), ..Trait::default() };
        let status =
            Status { until: deadline(ctx.world(), **lasts, *user, who), ..plain(ctx.world(), origin, gives) };
        ctx.emit(Event::StatusSet { who, status: Box::new(status) });
    }
}

/// Whatever is left of one casting.
pub fn remains(world: &World, casting: Serial) -> impl Iterator<Item = &Origin> {
    let statuses = world.creatures().flat_map(Creature::statuses).map(|status| &status.origin);
    statuses
        .chain(world.zones().iter().map(|zone| &zone.origin))
        .filter(move |origin| origin.casting == casting)
}

fn is_kept(world: &World, casting: Serial) -> bool {
    remains(world, casting).any(|origin| origin.concentration || origin.slot.is_some())
}

/// Nobody goes on concentrating on a spell of which nothing is left.
pub fn let_go_if_spent(ctx: &mut Ctx, origin: &Origin) {
    if origin.concentration && !is_kept(ctx.world(), origin.casting) {
        concentration::finish(ctx, origin.by, Focus::Casting(origin.casting));
    }
}

pub fn is_abandoned(world: &World, origin: &Origin) -> bool {
    origin.concentration
        && world.creature(origin.by).get() != Some(&Concentrating(Focus::Casting(origin.casting)))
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
        let_go_if_spent(ctx, &status.origin);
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

fn save_again(ctx: &mut Ctx, who: CreatureId, occasion: Ending) -> Flow {
    for id in ended_by(ctx.creature(who), occasion) {
        let bearer = ctx.creature(who);
        let Some(status) = bearer.statuses().iter().find(|status| status.id == id && bearer.is_alive())
        else {
            continue;
        };
        if status.is_new {
            ctx.account(Event::StatusSet {
                who,
                status: Box::new(Status { is_new: false, ..status.clone() }),
            });
            continue;
        }
        let can_get_no_worse =
            status.worsens.iter().flat_map(Effect::conditions).any(|worse| bearer.is(worse));
        let Some(ability) = status.save.filter(|_| !can_get_no_worse) else { continue };
        let against = bearer
            .causes()
            .iter()
            .filter(|cause| cause.1 == Until::Status(id))
            .map(|cause| cause.0)
            .collect();
        let test = rolls::test_against(
            bearer,
            rolls::Tested::Save(ability),
            &Facts { against, ..Facts::of(&status.origin) },
        );
        let (dc, name, worse, origin) =
            (status.origin.dc, status.gives.name.to_string(), status.worsens.clone(), status.origin.clone());
        if occasion == Ending::Save {
            ctx.begin(who, format!("tries to shake off {name}"));
        }
        if rolls::roll_save(ctx, who, ability, dc, name, test)?.0 {
            end(ctx, who, id, "it saved")?;
        } else if !worse.is_empty() {
            let subject = Subject { who, facts: Facts::of(&origin), rests_on: None };
            let working = Working {
                user: origin.by,
                power: Arc::default(),
                vessel: Vessel::Status(id),
                origin,
                point: None,
            };
            effects::apply_all(ctx, &working, &worse, &[subject])?;
            end(ctx, who, id, "it grows worse")?;
        }
    }
    Ok(())
}

/// The first of its statuses that an action can end.
pub fn snare(who: Creature<'_>) -> Option<&Status> {
    who.statuses().iter().find(|status| status.escape.is_some() || status.ends.contains(Ending::Action))
}

/// An action to get oneself, or a neighbour, out of something.
pub fn free(who: Creature, victim: Creature) -> Verdict {
    if who.id != victim.id {
        budget::must_reach(who, victim, Feet::SQUARE)?;
    }
    let status = snare(victim)
        .ok_or_else(|| Refusal::Because(victim.name().clone(), "has nothing to be freed from"))?;
    let (cost, snare, escape, dc) =
        (budget::afford(who, Cost::Action)?, status.gives.clone(), status.escape, status.origin.dc);
    let deed = if who.id == victim.id {
        format!("struggles against {}", status.gives.name)
    } else {
        format!("frees {} from {}", victim.name(), status.gives.name)
    };
    let (who, victim) = (who.id, victim.id);
    then(move |ctx| {
        ctx.spend(who, cost);
        ctx.begin(who, deed);
        let roll =
            escape.map(|aptitude| rolls::check(ctx, who, aptitude, Some(dc), Vec::new())).transpose()?;
        // Wounds that have stacked up are closed together.
        let is_freed = roll.is_none_or(|roll| roll.meets(dc));
        end_where(ctx, victim, "freed", |status| is_freed && status.gives == snare)
    })
}

/// Ends everything of some castings, on whoever bears it and on the map.
pub fn end_castings(ctx: &mut Ctx, castings: Vec<Serial>, cause: &'static str) -> Flow {
    for who in ctx.world().creatures().map(|who| who.id).collect_vec() {
        end_where(ctx, who, cause, |status| castings.contains(&status.origin.casting))?;
    }
    castings.into_iter().for_each(|casting| zones::end(ctx, casting, cause));
    Ok(())
}

/// Each casting of its own of which something is left.
pub fn made_by(who: Creature<'_>) -> impl Iterator<Item = &Origin> {
    let statuses =
        who.world.creatures().flat_map(Creature::statuses).filter(|status| !status.gives.has(Knack::Inured));
    let origins =
        statuses.map(|status| &status.origin).chain(who.world.zones().iter().map(|zone| &zone.origin));
    origins.filter(move |origin| origin.by == who.id).unique_by(|origin| origin.casting.0)
}

/// Ending concentration is free at any time. Any other spell of its own takes an action.
pub fn dismiss(who: Creature, name: Option<&Name>) -> Verdict {
    let id = who.id;
    let Some(name) = name else {
        let is_a_spell = matches!(who.get(), Some(Concentrating(Focus::Casting(_) | Focus::Unfinished)));
        crate::rules::require(is_a_spell, who, "is not concentrating on a spell")?;
        return then(move |ctx| {
            ctx.begin(id, "stops concentrating");
            ctx.emit(Event::ConcentrationChanged { who: id, on: None });
            Ok(())
        });
    };
    let found = made_by(who).filter(|origin| origin.name == *name).collect_vec();
    let first = found.first().ok_or_else(|| Refusal::Lacks(who.name().clone(), name.clone()))?;
    let cost = if first.concentration { None } else { Some(budget::afford(who, Cost::Action)?) };
    let (deed, castings) =
        (format!("ends {}", first.name), found.iter().map(|origin| origin.casting).collect());
    then(move |ctx| {
        cost.into_iter().for_each(|cost| ctx.spend(id, cost));
        ctx.begin(id, deed);
        end_castings(ctx, castings, "dismissed")
    })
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
    let (world, source) = (bearer.world, bearer.world.creature(status.origin.by));
    let gave = |condition| bearer.causes().contains(&(condition, Until::Status(status.id)));
    let first_condition = status.gives.give.iter().find_map(|quality| match quality.change {
        Change::Condition(condition) if condition != Condition::Prone => Some(condition),
        _ => None,
    });
    let is_held = || bearer.get::<Grappled>().is_some_and(|hold| hold.by == source.id);
    let cause = match () {
        _ if is_abandoned(world, &status.origin) => "concentration ends",
        _ if status.until.is_some_and(|until| until.has_come(world)) => "its time is up",
        _ if status.rests_on == Some(Footing::Hold) && !is_held() => "the hold is broken",
        _ if status.ends.contains(Ending::SourceDown)
            && (!source.is_alive() || conditions::is_incapacitated(source)) =>
        {
            "its source is out of action"
        }
        _ if !bearer.is_alive() && status.gives.note.is_none() => "its bearer is gone",
        _ if first_condition.is_some_and(|condition| !gave(condition)) => "its condition is over",
        _ => return next_day(status).filter(|&day| day <= world.now()).map(|_| Due::NewDay),
    };
    Some(Due::End(cause))
}

fn watch(bearers: Query<(&Identity, &Statuses)>, world: &World) -> Option<(CreatureId, Status, Due)> {
    let found = bearers.iter().filter_map(|(identity, statuses)| {
        statuses
            .iter()
            .find_map(|status| Some((identity.id, status, due(world.creature(identity.id), status)?)))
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
                status: Box::new(Status { since: ctx.world().now(), ..status }),
            });
            triggers::fire_from(ctx, who, Cue::Daily, |vessel| vessel == Vessel::Status(id))
        }
    }
}

/// What has run out by the start of a turn must be gone before that turn's triggers fire.
pub fn sweep(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let is_touched = !ctx.creature(who).statuses().is_empty() || !ctx.world().zones().is_empty();
    if is_touched || ctx.world().repertoire().cues.contains(Cue::SourceTurnStart) {
        ctx.settle()
    } else {
        Ok(())
    }
}
