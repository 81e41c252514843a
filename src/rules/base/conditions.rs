//! Conditions and exhaustion: gaining them, losing them, and what they do.

use bevy_ecs::prelude::*;
use enumset::{EnumSet, enum_set};
use itertools::Itertools;

use super::{budget, dying, rolls::Tested, sight};
use crate::{
    battle::{
        Battlefield, Conditions, Cost, Countdown, Creature, Deadline, Event, Identity, Life, Lookup, Status,
        Stealth, Until,
    },
    command::{Act, CreatureId},
    content::{Ability, Change, Condition, Ending, Seconds, Stat},
    dice::D20Test,
    grid::Feet,
    rules::{
        Blow, Ctx, Flow, Refusal, Verdict,
        hooks::{Rank, Rulebook},
        powers::{
            facts::{Facts, sources},
            influence,
        },
        require, then,
    },
};

const DEADLY_EXHAUSTION: u8 = 6;

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.bars.push(bar_the_fleeing);
    book.hooks.testing.push(affect_test);
    book.hooks.aiming.push(affect_attack);
    book.hooks.deadlines.push(deadlines);
    book.stand(Rank::Expiry, expired, expire).only_if(|census| census.timed_conditions);
}

/// It can neither act nor move.
pub const IMMOBILE: EnumSet<Condition> =
    enum_set!(Condition::Paralyzed | Condition::Petrified | Condition::Stunned | Condition::Unconscious);
pub const UNAWARE: EnumSet<Condition> = enum_set!(Condition::Petrified | Condition::Unconscious);

/// The condition that keeps a creature from acting, if any.
pub fn incapacity(who: Creature) -> Option<Condition> {
    (who.conditions() & (IMMOBILE | Condition::Incapacitated)).iter().next_back()
}

pub fn is_incapacitated(who: Creature) -> bool {
    incapacity(who).is_some()
}

pub fn maximum_hp(who: Creature) -> u32 {
    let full = who
        .stats()
        .hp
        .get()
        .saturating_add_signed(influence::additions(who, Stat::Hp, None, &Facts::default()).total());
    if who.exhaustion() >= 4 { full / 2 } else { full }.max(1)
}

/// Brings its hit points down to a maximum that has fallen.
pub fn cap_hp(ctx: &mut Ctx, who: CreatureId, cause: &'static str) {
    let hp = maximum_hp(ctx.creature(who));
    if ctx.creature(who).health().hp > hp {
        ctx.emit(Event::HitPointsSet { who, hp, cause: cause.into() });
    }
}

/// The charmed cannot attack their charmer, or aim anything harmful at it.
pub fn may_harm(who: Creature, target: Creature) -> Result<(), Refusal> {
    Refusal::unless(!sources(who, Condition::Charmed).contains(&Some(target.id)), || {
        Refusal::Charmed(who.name().clone(), target.name().clone())
    })
}

/// The creatures that it is frightened of.
pub fn terrors(who: Creature<'_>) -> impl Iterator<Item = Creature<'_>> {
    sources(who, Condition::Frightened)
        .flatten()
        .map(move |source| who.field().creature(source))
        .filter(|source| source.is_alive())
}

fn causes(who: Creature<'_>) -> impl Iterator<Item = (Condition, Until)> {
    who.causes().iter().copied()
}

pub fn give(ctx: &mut Ctx, who: CreatureId, condition: Condition, until: Until) {
    if causes(ctx.creature(who)).any(|cause| cause == (condition, until))
        || is_immune(ctx, who, condition, &Facts::default())
    {
        return;
    }
    ctx.emit(Event::ConditionGained { who, condition, until });
    if condition == Condition::Unconscious {
        give(ctx, who, Condition::Prone, Until::Cleared);
    }
}

pub fn give_for(ctx: &mut Ctx, who: CreatureId, condition: Condition, duration: Seconds) {
    give(ctx, who, condition, Until::Time(Deadline::after(ctx.field(), duration)));
}

/// Whatever caused it.
pub fn clear(ctx: &mut Ctx, who: CreatureId, condition: Condition) {
    if ctx.creature(who).is(condition) {
        ctx.emit(Event::ConditionLost { who, condition, until: None });
    }
    if condition == Condition::Hidden && ctx.creature(who).get::<Stealth>().is_some() {
        ctx.emit(Event::StealthSet { who, total: None });
    }
}

/// Takes away what was given until lifted.
pub fn lift(ctx: &mut Ctx, who: CreatureId, condition: Condition) {
    take_away(ctx, who, condition, Until::Lifted);
}

/// One cause of a condition, leaving any other.
pub fn take_away(ctx: &mut Ctx, who: CreatureId, condition: Condition, until: Until) {
    if causes(ctx.creature(who)).contains(&(condition, until)) {
        ctx.emit(Event::ConditionLost { who, condition, until: Some(until) });
    }
}

/// Pain or healing wakes someone who is only out for a time.
pub fn rouse(ctx: &mut Ctx, who: CreatureId) {
    let swoon =
        causes(ctx.creature(who)).find(|cause| matches!(cause, (Condition::Unconscious, Until::Time(_))));
    if let Some((condition, until)) = swoon {
        ctx.emit(Event::ConditionLost { who, condition, until: Some(until) });
    }
}

pub fn shake(who: Creature, sleeper: Creature) -> Verdict {
    budget::must_be_alive(sleeper)?;
    Refusal::unless(sleeper.is(Condition::Unconscious), || {
        Refusal::IsNot(sleeper.name().clone(), Condition::Unconscious)
    })?;
    Refusal::unless(sleeper.health().life == Life::Up, || Refusal::NoHitPoints(sleeper.name().clone()))?;
    budget::must_reach(who, sleeper, Feet::SQUARE)?;
    let can_be_woken = |status: &Status| {
        status.ends.contains(Ending::Action)
            || !causes(sleeper).contains(&(Condition::Unconscious, Until::Status(status.id)))
    };
    require(
        sleeper.statuses().iter().all(can_be_woken) && sleeper.get::<Countdown>().is_none(),
        sleeper,
        "cannot be shaken out of it",
    )?;
    let (cost, who, sleeper) = (budget::afford(who, Cost::Action)?, who.id, sleeper.id);
    then(move |ctx| {
        ctx.spend(who, cost);
        ctx.begin(who, format!("shakes {} awake", ctx.name(sleeper)));
        clear(ctx, sleeper, Condition::Unconscious);
        Ok(())
    })
}

fn timed(conditions: &Conditions) -> impl Iterator<Item = (Condition, Deadline)> {
    conditions.iter().filter_map(|&(condition, until)| {
        if let Until::Time(deadline) = until { Some((condition, deadline)) } else { None }
    })
}

fn deadlines(field: Battlefield) -> Vec<Seconds> {
    field.creatures().filter_map(Creature::get).flat_map(timed).map(|(_, deadline)| deadline.at).collect()
}

type Expired = (CreatureId, Condition, Deadline);

fn expired(field: Battlefield, creatures: Query<(&Identity, &Conditions)>) -> Option<Expired> {
    let due = creatures.iter().filter_map(|(identity, conditions)| {
        timed(conditions)
            .find(|(_, deadline)| deadline.has_come(field))
            .map(|(condition, deadline)| (identity.id, condition, deadline))
    });
    due.min_by_key(|&(who, ..)| who)
}

fn expire(ctx: &mut Ctx, (who, condition, deadline): Expired) -> Flow {
    ctx.emit(Event::ConditionLost { who, condition, until: Some(Until::Time(deadline)) });
    Ok(())
}

pub fn exhaust(ctx: &mut Ctx, who: CreatureId, cause: &'static str) {
    if ctx.creature(who).stats().shrugs_off("exhaustion") {
        ctx.note(format!("{} is immune: exhaustion", ctx.name(who)));
        return;
    }
    let level = ctx.creature(who).exhaustion().min(DEADLY_EXHAUSTION - 1) + 1;
    ctx.emit(Event::ExhaustionChanged { who, level, cause: cause.into() });
    if level == DEADLY_EXHAUSTION {
        dying::die(ctx, who, "exhaustion");
    }
    cap_hp(ctx, who, "exhaustion halves the maximum");
}

pub fn refresh(ctx: &mut Ctx, who: CreatureId, cause: &'static str) {
    if let Some(level) = ctx.creature(who).exhaustion().checked_sub(1) {
        ctx.emit(Event::ExhaustionChanged { who, level, cause: cause.into() });
    }
}

/// Brings someone back from the last level of exhaustion, which nobody survives.
pub fn refresh_for_revival(ctx: &mut Ctx, who: CreatureId) {
    if ctx.creature(who).exhaustion() >= DEADLY_EXHAUSTION {
        refresh(ctx, who, "revived");
    }
}

pub fn shrugs_off(who: Creature, condition: Condition, cause: &Facts) -> bool {
    let is_guarded = || {
        influence::changes(who, cause.by.map(|by| who.field().creature(by)), cause, |change| {
            change == Change::Never(condition)
        })
        .next()
        .is_some()
    };
    who.stats().shrugs_off(condition.into())
        || condition == Condition::Poisoned && who.is(Condition::Petrified)
        || who.repertoire().defences && is_guarded()
}

/// Says so in the log, if it is.
pub fn is_immune(ctx: &mut Ctx, who: CreatureId, condition: Condition, cause: &Facts) -> bool {
    let immune = shrugs_off(ctx.creature(who), condition, cause);
    if immune {
        ctx.note(format!("{} is immune: {condition}", ctx.name(who)));
    }
    immune
}

fn bar_the_fleeing(who: Creature, act: Option<&Act>) -> Option<Refusal> {
    let is_flight = matches!(
        act,
        Some(
            Act::Move(_)
                | Act::Stand
                | Act::Dash(_)
                | Act::Disengage
                | Act::Dodge
                | Act::Escape
                | Act::Interact(_)
        )
    );
    (!is_flight && who.is(Condition::Fleeing)).then(|| Refusal::Is(who.name().clone(), Condition::Fleeing))
}

fn affect_test(who: Creature, tested: Tested, test: &mut D20Test) {
    let (own, is_deliberate) = (who.conditions(), tested.is_check() || matches!(tested, Tested::Attack(_)));
    test.disadvantage_if(who.exhaustion() >= if tested.is_check() { 1 } else { 3 }, "exhaustion");
    if own.is_empty() {
        return;
    }
    let is_in_view = |source: Option<CreatureId>| {
        source.is_none_or(|source| {
            sight::sees(who, who.field().creature(source)) && who.field().creature(source).is_alive()
        })
    };
    test.disadvantage_if(is_deliberate && sources(who, Condition::Frightened).any(is_in_view), "frightened");
    test.disadvantage_if(is_deliberate && own.contains(Condition::Poisoned), "poisoned");
    test.disadvantage_if(
        matches!(tested, Tested::Attack(_) | Tested::Save(Ability::Dex))
            && own.contains(Condition::Restrained),
        "restrained",
    );
    if let (Tested::Save(Ability::Str | Ability::Dex), Some(condition)) =
        (tested, (own & IMMOBILE).iter().next_back())
    {
        test.doomed = Some(<&str>::from(condition).into());
    }
}

fn affect_attack(field: Battlefield, blow: &mut Blow) {
    let who = field.creature(blow.who);
    let (own, target) = (who.conditions(), who.other(blow.target).conditions());
    let close = blow.distance <= Feet::SQUARE;
    blow.test.disadvantage_if(own.contains(Condition::Prone), "prone");
    blow.test.advantage.extend(
        (target & (IMMOBILE | Condition::Restrained))
            .iter()
            .map(|condition| format!("target {condition}").into()),
    );
    blow.test.advantage_if(target.contains(Condition::Prone) && close, "target prone");
    blow.test.disadvantage_if(target.contains(Condition::Prone) && !close, "target prone");
    blow.any_hit_is_critical |= !target.is_disjoint(Condition::Unconscious | Condition::Paralyzed) && close;
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn prone_helps_an_attacker_nearby_and_hinders_one_far_off() {
        let trial = Trial::new("").hero("Ana A1", "").hero("Ben H1", "holding = ['sling']").foe("Orc B1", "");
        trial.logs(
        "give Orc prone; dice Ben attack 19 2; attack Ben Orc; expect Orc hp 10; dice Ana attack 2 19; attack Ana Orc; expect Orc hp 9
         give Ana prone; dice Ana attack 2; attack Ana Orc",
        &["Advantage: target prone", "The two cancel out"],
    );
    }

    #[test]
    fn the_stunned_do_nothing_and_fail_strength_saves() {
        Trial::new("").hero("Ana A1", "hp = 50").foe("Wolf B1", "base = 'wolf'").run(
        "give Ana stunned; refuse move Ana A2; refuse dodge Ana; dice Wolf attack 1 15; attack Wolf Ana; expect Ana prone
         clear Ana stunned; stand Ana",
    );
    }

    #[test]
    fn exhaustion_mounts_to_death() {
        Trial::new("").hero("Ana A1", "hp = 21").foe("Orc B1", "").run(
        "give Ana exhaustion; expect Ana speed 30; give Ana exhaustion; expect Ana speed 15
         give Ana exhaustion; dice Ana attack 19 2; attack Ana Orc; expect Orc hp 10
         give Ana exhaustion; expect Ana hp 10; heal Ana 5; expect Ana hp 10
         give Ana exhaustion; expect Ana speed 0; refuse move Ana A2; give Ana exhaustion; expect Ana life dead",
    );
    }

    #[test]
    fn a_skeleton_never_tires() {
        Trial::new("")
            .foe("Bones A1", "base = 'skeleton'")
            .run("give Bones exhaustion; expect Bones exhaustion 0");
    }

    fn pair() -> Trial {
        Trial::new("")
            .hero("Ana A1", "hp = 50; spells = ['charm person']; slots = [1]; spell_dc = 30")
            .foe("Orc B1", "hp = 50")
    }

    #[test]
    fn the_poisoned_and_restrained_roll_badly() {
        pair().logs("give Ana poisoned; attack Ana Orc; check Ana str", &["Disadvantage: poisoned"]);
        pair().logs(
            "give Ana restrained; expect Ana speed 0; save Ana dex 10; attack Orc Ana",
            &["Disadvantage: restrained", "Advantage: target restrained"],
        );
    }

    #[test]
    fn the_paralyzed_take_critical_hits_and_the_petrified_half_of_everything() {
        pair().logs(
            "give Orc paralyzed; refuse move Orc C1; dice Ana attack 9 9; attack Ana Orc; save Orc str 1",
            &[": Critical", "fails outright (paralyzed)"],
        );
        pair().run("give Orc petrified; damage Orc 10 fire; damage Orc 10 poison; expect Orc hp 45; give Orc poisoned; expect Orc not poisoned");
    }

    #[test]
    fn the_incapacitated_may_walk_but_not_act() {
        pair().run("start; give Ana incapacitated --for 6s; refuse attack Ana Orc; refuse dodge Ana; move Ana A2; until round 2; attack Ana Orc");
    }

    #[test]
    fn the_charmed_leave_their_charmer_alone() {
        pair().hero("Ben B2", "").run("cast Ana 'charm person' Orc; refuse attack Orc Ana; refuse grapple Orc Ana; refuse shove Orc Ana; attack Orc Ben");
    }
}
