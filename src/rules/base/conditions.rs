//! Conditions and exhaustion: gaining them, losing them, and what they do.

use bevy_ecs::prelude::*;

use super::{budget, dying, rolls::Tested};
use crate::{
    battle::{Conditions, Cost, Creature, Deadline, Event, Identity, Life, Lookup, Until},
    command::{Act, CreatureId},
    content::{Ability, Condition, Seconds},
    dice::D20Test,
    grid::Feet,
    rules::{
        Blow, Ctx, Flow, Refusal, Verdict,
        hooks::{Rank, Rulebook},
        then,
    },
};

const DEADLY_EXHAUSTION: u8 = 6;

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.bars.push(bar_the_fleeing);
    book.hooks.testing.push(affect_test);
    book.hooks.aiming.push(affect_attack);
    book.hooks.deadlines.push(deadlines);
    book.stand(Rank::Expiry, expired, expire);
}

/// The condition that keeps a creature from acting, if any.
pub fn incapacity(who: Creature) -> Option<Condition> {
    (who.conditions() & (Condition::Stunned | Condition::Unconscious)).iter().next_back()
}

pub fn is_incapacitated(who: Creature) -> bool {
    incapacity(who).is_some()
}

pub fn maximum_hp(who: Creature) -> u32 {
    let full = who.stats().hp.get();
    if who.exhaustion() >= 4 { (full / 2).max(1) } else { full }
}

fn causes(who: Creature<'_>) -> impl Iterator<Item = (Condition, Until)> {
    who.get::<Conditions>().into_iter().flat_map(|conditions| conditions.iter().copied())
}

pub fn give(ctx: &mut Ctx, who: CreatureId, condition: Condition, until: Until) {
    if causes(ctx.creature(who)).any(|cause| cause == (condition, until))
        || is_immune(ctx, who, condition.into())
    {
        return;
    }
    ctx.emit(Event::ConditionGained { who, condition, until });
    if condition == Condition::Unconscious {
        give(ctx, who, Condition::Prone, Until::Cleared);
    }
}

pub fn give_for(ctx: &mut Ctx, who: CreatureId, condition: Condition, duration: Seconds) {
    give(ctx, who, condition, Until::Time(Deadline::after(ctx.world(), duration)));
}

/// Whatever caused it.
pub fn clear(ctx: &mut Ctx, who: CreatureId, condition: Condition) {
    if ctx.creature(who).is(condition) {
        ctx.emit(Event::ConditionLost { who, condition, until: None });
    }
}

/// Takes away what was given until lifted, and leaves any other cause.
pub fn lift(ctx: &mut Ctx, who: CreatureId, condition: Condition) {
    if causes(ctx.creature(who)).any(|cause| cause == (condition, Until::Lifted)) {
        ctx.emit(Event::ConditionLost { who, condition, until: Some(Until::Lifted) });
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

fn deadlines(world: &World) -> Vec<Seconds> {
    world.creatures().filter_map(Creature::get).flat_map(timed).map(|(_, deadline)| deadline.at).collect()
}

type Expired = (CreatureId, Condition, Deadline);

fn expired(creatures: Query<(&Identity, &Conditions)>, world: &World) -> Option<Expired> {
    let due = creatures.iter().filter_map(|(identity, conditions)| {
        timed(conditions)
            .find(|(_, deadline)| deadline.has_come(world))
            .map(|(condition, deadline)| (identity.id, condition, deadline))
    });
    due.min_by_key(|&(who, ..)| who)
}

fn expire(ctx: &mut Ctx, (who, condition, deadline): Expired) -> Flow {
    ctx.emit(Event::ConditionLost { who, condition, until: Some(Until::Time(deadline)) });
    Ok(())
}

pub fn exhaust(ctx: &mut Ctx, who: CreatureId, cause: &'static str) {
    if is_immune(ctx, who, "exhaustion") {
        return;
    }
    let level = ctx.creature(who).exhaustion().min(DEADLY_EXHAUSTION - 1) + 1;
    ctx.emit(Event::ExhaustionChanged { who, level, cause: cause.into() });
    let hp = maximum_hp(ctx.creature(who));
    if level == DEADLY_EXHAUSTION {
        dying::die(ctx, who, "exhaustion");
    } else if ctx.creature(who).health().hp > hp {
        ctx.emit(Event::HitPointsSet { who, hp, cause: "exhaustion halves the maximum".into() });
    }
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

fn is_immune(ctx: &mut Ctx, who: CreatureId, condition: &str) -> bool {
    let immune = ctx.creature(who).stats().shrugs_off(condition);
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
    test.disadvantage_if(who.exhaustion() >= if tested.is_check() { 1 } else { 3 }, "exhaustion");
    test.disadvantage_if(
        who.is(Condition::Frightened) && (tested.is_check() || matches!(tested, Tested::Attack(_))),
        "frightened",
    );
    if let (Tested::Save(Ability::Str | Ability::Dex), Some(condition)) = (tested, incapacity(who)) {
        test.doomed = Some(<&str>::from(condition).into());
    }
}

fn affect_attack(world: &World, blow: &mut Blow) {
    let (own, target) = (world.creature(blow.who).conditions(), world.creature(blow.target).conditions());
    let close = blow.distance <= Feet::SQUARE;
    blow.test.disadvantage_if(own.contains(Condition::Prone), "prone");
    blow.test.disadvantage_if(own.contains(Condition::Blinded), "blinded");
    blow.test.advantage_if(target.contains(Condition::Blinded), "target blinded");
    blow.test.advantage_if(target.contains(Condition::Stunned), "target stunned");
    blow.test.advantage_if(target.contains(Condition::Unconscious), "target unconscious");
    blow.test.advantage_if(target.contains(Condition::Prone) && close, "target prone");
    blow.test.disadvantage_if(target.contains(Condition::Prone) && !close, "target prone");
    blow.any_hit_is_critical |= target.contains(Condition::Unconscious) && close;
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
}
