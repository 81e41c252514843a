//! Conditions and exhaustion: gaining them, losing them, and what they do to an attack.

use bevy_ecs::world::World;

use super::dying;
use crate::{
    battle::{Creature, Event, Lookup},
    command::CreatureId,
    content::Condition,
    grid::Feet,
    rules::{Blow, Ctx, Flow, hooks::Rulebook},
};

const DEADLY_EXHAUSTION: u8 = 6;

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.aiming.push(affect_attack);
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

pub fn give(ctx: &mut Ctx, who: CreatureId, condition: Condition) -> Flow {
    if ctx.creature(who).is(condition) || is_immune(ctx, who, condition.into()) {
        return Ok(());
    }
    ctx.emit(Event::ConditionGained { who, condition });
    if condition == Condition::Unconscious {
        give(ctx, who, Condition::Prone)?;
    }
    Ok(())
}

pub fn clear(ctx: &mut Ctx, who: CreatureId, condition: Condition) {
    if ctx.creature(who).is(condition) {
        ctx.emit(Event::ConditionLost { who, condition });
    }
}

pub fn exhaust(ctx: &mut Ctx, who: CreatureId, cause: &'static str) -> Flow {
    if is_immune(ctx, who, "exhaustion") {
        return Ok(());
    }
    let level = ctx.creature(who).exhaustion().min(DEADLY_EXHAUSTION - 1) + 1;
    ctx.emit(Event::ExhaustionChanged { who, level, cause: cause.into() });
    let hp = maximum_hp(ctx.creature(who));
    if level == DEADLY_EXHAUSTION {
        dying::die(ctx, who, "exhaustion")?;
    } else if ctx.creature(who).health().hp > hp {
        ctx.emit(Event::HitPointsSet { who, hp, cause: "exhaustion halves the maximum".into() });
    }
    Ok(())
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
        ctx.note(format!("{} is immune: {condition}", ctx.creature(who).name()));
    }
    immune
}

fn affect_attack(world: &World, blow: &mut Blow) {
    let (who, target) = (world.creature(blow.who), world.creature(blow.target));
    let close = blow.distance <= Feet::SQUARE;
    blow.test.disadvantage_if(who.is(Condition::Prone), "prone");
    blow.test.disadvantage_if(who.exhaustion() >= 3, "exhaustion");
    blow.test.advantage_if(target.is(Condition::Stunned), "target stunned");
    blow.test.advantage_if(target.is(Condition::Unconscious), "target unconscious");
    blow.test.advantage_if(target.is(Condition::Prone) && close, "target prone");
    blow.test.disadvantage_if(target.is(Condition::Prone) && !close, "target prone");
    blow.any_hit_is_critical |= target.is(Condition::Unconscious) && close;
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
