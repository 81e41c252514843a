//! `use` and `cast`: from a command to the effects of a power.

use itertools::Itertools;

use super::{
    casting, chanting, deeds,
    effects::{self, Subject},
    facts::Facts,
    influence::Vessel,
    known::{self, Known, Working},
    price, statuses,
    targets::{self, Targets},
    triggers, upkeep, zones,
};
use crate::{
    battle::{Creature, Event, Focus, Lookup, Space, Unresolved, Usage},
    command::{Act, Call, CreatureId, Purpose, Target},
    content::{Cue, Deed, Effect, Ending, Takes},
    names::Name,
    rules::{
        Ctx, Flow, Refusal, Verdict,
        base::{attack, concentration, hiding},
        then,
    },
};

/// The power that a call means and can pay for. One that is already paid for comes first.
pub fn prepare(who: Creature, call: &Call, as_spell: bool) -> Result<(Working, bool), Refusal> {
    let candidates = known::named(who, &call.name, as_spell)?;
    if let Some(held) = candidates.iter().find_map(|&known| casting::held(known)) {
        return Ok((held, true));
    }
    let afford = |known: Known| price::must_be_timely(known).and_then(|()| price::afford(known, call.slot));
    let first = candidates.into_iter().map(afford).find_or_first(Result::is_ok);
    first
        .unwrap_or(Err(Refusal::Lacks(who.name().clone(), call.name.clone())))
        .map(|working| (working, false))
}

/// Whether an act is one that is made outside its doer's turn.
pub fn is_out_of_turn(who: Creature, act: &Act) -> bool {
    let Some((call, as_spell)) = act.as_call() else { return matches!(act, Act::Dismiss(None)) };
    let named = known::named(who, &call.name, as_spell).unwrap_or_default();
    named.iter().any(|known| matches!(known.power.takes(), Takes::Reaction | Takes::Legendary(_)))
}

pub fn call(who: Creature, call: &Call, as_spell: bool) -> Verdict {
    let weapon = who.stats().actions.iter().find(|action| action.name == call.name && action.is_weapon());
    if let (Some(weapon), &[Target::Creature(target)], false) = (weapon, &call.targets[..], as_spell) {
        return attack_or_follow_up(who, who.field().creature(target), Some(&weapon.name));
    }
    begin(who, call, as_spell)
}

/// An attack that the Attack action does not allow may still have been granted, as by a pounce.
pub fn attack_or_follow_up(who: Creature, target: Creature, weapon: Option<&Name>) -> Verdict {
    attack::attack(who, target, weapon).or_else(|refusal| {
        let mut granted =
            known::callable(who).filter(|known| known.inherited.is_some() && known.power.to_hit.is_some());
        let same = granted
            .find(|known| weapon.is_some_and(|weapon| weapon.folded() == known.power.family()))
            .ok_or(refusal)?;
        begin(who, &Call { name: same.name.clone(), targets: vec![target.id.into()], slot: None }, false)
    })
}

fn begin(who: Creature, call: &Call, as_spell: bool) -> Verdict {
    let (working, is_paid) = prepare(who, call, as_spell)?;
    let targets = targets::aim(who, &working, &call.targets)?;
    if let Takes::Time(time) = working.power.takes()
        && !chanting::is_done(who)
    {
        return chanting::begin(who, call.clone().into_act(as_spell), &working, time);
    }
    then(move |ctx| {
        announce(ctx, &working, &targets, false);
        if is_paid {
            ctx.emit(Event::ReadiedChanged { who: working.user, readied: None });
            concentration::finish(ctx, working.user, Focus::Unfinished);
            return take_effect(ctx, working, targets, &Facts::default()).map(drop);
        }
        price::pay(ctx, &working)?;
        perform(ctx, working, targets, &Facts::default()).map(drop)
    })
}

/// An `aside` is a line in the log, under whatever set it off.
pub fn announce(ctx: &mut Ctx, working: &Working, targets: &Targets, aside: bool) {
    let power = &working.power;
    ctx.emit(Event::Used(Box::new(Usage {
        who: working.user,
        origin: working.origin.clone(),
        is_spell: power.level.is_some(),
        aside,
        targets: targets.creatures.iter().copied().unique().collect(),
        area: targets.area,
        element: power.element(),
    })));
}

/// Carries out a power that has been paid for. `trigger` is what set it off, and the result is
/// whether that is prevented.
pub fn perform(ctx: &mut Ctx, working: Working, targets: Targets, trigger: &Facts) -> Flow<bool> {
    if working.power.level.is_none() {
        return take_effect(ctx, working, targets, trigger);
    }
    cast(ctx, &working.clone(), |ctx| take_effect(ctx, working, targets, trigger))
}

/// The casting of a spell, round whatever it does if nobody stops it.
pub fn cast(ctx: &mut Ctx, working: &Working, goes_off: impl FnOnce(&mut Ctx) -> Flow<bool>) -> Flow<bool> {
    // What casting ends, such as being unseen, still counts for the spell's own rolls.
    let (caster, betrayed) = (working.user, casting::betrays(ctx.creature(working.user), &working.power));
    let doomed = statuses::ended_by(ctx.creature(caster), Ending::Casts);
    let prevented = casting::goes_off(ctx, working)? && goes_off(ctx)?;
    doomed.into_iter().try_for_each(|id| statuses::end(ctx, caster, id, "it cast a spell"))?;
    if betrayed {
        hiding::reveal(ctx, caster, "casting gives it away");
    }
    Ok(prevented)
}

fn take_effect(ctx: &mut Ctx, working: Working, targets: Targets, trigger: &Facts) -> Flow<bool> {
    let working = Working { point: targets.point, ..working };
    let (power, user) = (&working.power, working.user);
    let is_new_casting = !matches!(working.vessel, Vessel::Status(_) | Vessel::Zone(_));
    if power.concentration && is_new_casting {
        concentration::begin(ctx, user, Focus::Casting(working.origin.casting));
        ctx.settle()?;
    }
    if power.is_harmful() && power.to_hit.is_none() && power.on.is_empty() {
        statuses::befall(ctx, user, Ending::Harms)?;
    }
    if power.sole && is_new_casting {
        let earlier = upkeep::made_by(ctx.creature(user)).filter(|origin| origin.name == working.origin.name);
        upkeep::end_castings(ctx, earlier.map(|origin| origin.casting).collect(), "it is cast anew")?;
    }
    zones::raise(ctx, &working, &targets);
    if let Some(position) = targets.point.filter(|_| targets.creatures.is_empty() && power.does(Deed::Dispel))
    {
        deeds::dispel(ctx, &working, Space { position, side: 1 }, None)?;
    }
    if !power.grants.is_empty() {
        effects::apply_all(
            ctx,
            &working,
            &[Effect { on_self: true, actions: power.grants.clone(), ..Effect::default() }],
            &[],
        )?;
    }
    let (mut prevented, facts) =
        (false, Facts { taken: trigger.taken.clone(), ..Facts::of(&working.origin) });
    // Countering needs the level of the other spell.
    let facts = if power.does(Deed::Counter) { Facts { slot: trigger.slot, ..facts } } else { facts };
    if power.to_hit.is_some() {
        for &target in &targets.creatures {
            if let Ok(blow) = working.blow(ctx.creature(target))
                && ctx.creature(user).is_alive()
            {
                attack::strike(ctx, blow, None)?;
            }
        }
    } else {
        let subjects = choose_subjects(ctx, &working, &targets)?;
        let subjects = subjects
            .into_iter()
            .map(|who| Subject { who, facts: facts.clone(), rests_on: None })
            .collect_vec();
        // Each dart is rolled for itself, where an area has one roll for all.
        let batches = if power.repeats { subjects.chunks(1).collect() } else { vec![&subjects[..]] };
        for batch in batches {
            prevented |= effects::apply_all(ctx, &working, &power.effects, batch)?;
        }
    }
    if let Some(note) = power.note.clone() {
        let (name, dc) = (working.origin.name.clone(), working.origin.slot.map(|_| working.origin.dc));
        ctx.emit(Event::LeftToTheGm(Box::new(Unresolved {
            name,
            note,
            targets: targets.creatures.iter().copied().unique().collect(),
            dc,
        })));
    }
    if is_new_casting {
        upkeep::mark_time(ctx, &working, &targets);
    }
    upkeep::let_go_if_spent(ctx, &working.origin);
    ctx.settle().map(|()| prevented)
}

fn choose_subjects(ctx: &mut Ctx, working: &Working, targets: &Targets) -> Flow<Vec<CreatureId>> {
    let (power, mut subjects) = (&working.power, targets.creatures.clone());
    subjects.retain(|&who| !working.spares(ctx.creature(who)));
    if power.is_harmful() && power.level.is_some() && targets.area.is_none() {
        for who in targets.creatures.iter().copied().unique() {
            let mut fire =
                |cue| triggers::fire(ctx, who, cue, Some(working.user), &Facts::of(&working.origin));
            if fire(Cue::Targeted)? || fire(Cue::Threatened)? {
                subjects.retain(|&other| other != who);
            }
        }
    }
    if let Some(pool) = &power.hp_pool {
        let mut left = effects::roll(
            ctx,
            working,
            pool.dice(working.origin.figures),
            Purpose::Damage,
            "Hit points affected",
        )?;
        subjects.sort_by_key(|&who| ctx.creature(who).health().hp);
        subjects.retain(|&who| {
            left.checked_sub(ctx.creature(who).health().hp).inspect(|&rest| left = rest).is_some()
        });
    }
    Ok(subjects)
}
