//! At 0 hit points: death, death saves, and coming back.

use super::{
    budget, conditions, forced,
    rolls::{self, Tested},
    turns,
};
use crate::{
    battle::{Cost, Countdown, Creature, DeathSaves, Event, Life, Until},
    command::{CreatureId, Purpose},
    content::{Ability, Condition, Ending, Knack, Mark, Skill},
    dice::{D20Roll, Label},
    grid::Feet,
    rules::{
        Ctx, Flow, Hooks, Verdict,
        base::countdown,
        policies::DyingPolicy,
        powers::{facts::Facts, influence, statuses},
        require, then,
    },
};

const DEATH_SAVE_DC: i32 = 10;
const FIRST_AID_DC: i32 = 10;
/// Successes to be stable, or failures to die.
const DECISIVE: u8 = 3;

impl Default for DyingPolicy {
    fn default() -> Self {
        Self { fall, bind: first_aid, magic: |ctx, who, points, cause| heal(ctx, who, points, cause) }
    }
}

#[derive(Clone, Copy)]
pub struct Fall {
    /// The damage that was left over at 0 HP.
    excess: u32,
    critical: bool,
}

pub fn drop_to_zero(ctx: &mut Ctx, who: CreatureId, excess: u32, cause: &Facts) -> Flow {
    if Hooks::of(ctx.field()).instead_of_dying.clone().into_iter().any(|spare| spare(ctx, who, cause)) {
        return Ok(());
    }
    let victim = ctx.creature(who);
    let life = victim.health().life;
    if influence::has(victim, Knack::DiesHard) {
        if life == Life::Up {
            ctx.emit(Event::LifeChanged {
                who,
                life: Life::Stable,
                cause: "0 HP, but it may yet recover".into(),
            });
            conditions::give(ctx, who, Condition::Unconscious, Until::Cleared);
        }
    } else if victim.identity().hero {
        (Hooks::of(ctx.field()).dying.fall)(
            ctx,
            who,
            Fall { excess, critical: cause.marks.contains(Mark::Critical) },
        )?;
    } else {
        die(ctx, who, "0 HP");
    }
    Ok(())
}

fn fall(ctx: &mut Ctx, who: CreatureId, Fall { excess, critical }: Fall) -> Flow {
    let life = ctx.creature(who).health().life;
    if excess >= conditions::maximum_hp(ctx.creature(who)) {
        die(ctx, who, "massive damage");
        return Ok(());
    }
    if life != Life::Dying {
        ctx.emit(Event::LifeChanged { who, life: Life::Dying, cause: "0 HP".into() });
    }
    if life == Life::Up {
        conditions::give(ctx, who, Condition::Unconscious, Until::Cleared);
    } else {
        tally(ctx, who, None, DeathSaves { successes: 0, failures: 1 + u8::from(critical) });
    }
    Ok(())
}

/// One save, for the ways of dying that begin with one. A failure kills.
pub fn saves_against_death(ctx: &mut Ctx, who: CreatureId) -> Flow<bool> {
    let lives = rolls::save(ctx, who, Ability::Con, DEATH_SAVE_DC, "death")?;
    if !lives {
        die(ctx, who, "a failed save at 0 HP");
    }
    Ok(lives)
}

/// Whoever is dying, unless a countdown will settle it.
pub fn makes_death_saves(who: Creature) -> bool {
    who.health().life == Life::Dying && who.get::<Countdown>().is_none()
}

pub fn is_wounded(who: Creature) -> bool {
    who.health().hp < conditions::maximum_hp(who)
}

/// Rolled at the start of a dying creature's turn.
pub fn death_save(ctx: &mut Ctx, who: CreatureId) -> Flow {
    if !makes_death_saves(ctx.creature(who)) {
        return Ok(());
    }
    let roll = ctx.roll_d20(who, Purpose::Save, rolls::test(ctx.creature(who), Tested::DeathSave))?;
    let (successes, failures) = match roll.kept() {
        1 => (0, 2),
        20 => (0, 0),
        _ if roll.total() >= DEATH_SAVE_DC => (1, 0),
        _ => (0, 1),
    };
    let rallies = roll.kept() == 20;
    tally(ctx, who, Some(Box::new(roll)), DeathSaves { successes, failures });
    if rallies {
        heal(ctx, who, 1, "a natural 20");
    }
    Ok(())
}

fn tally(ctx: &mut Ctx, who: CreatureId, roll: Option<Box<D20Roll>>, more: DeathSaves) {
    let before = ctx.creature(who).health().death_saves;
    let add = |a: u8, b: u8| a.saturating_add(b).min(DECISIVE);
    let tally = DeathSaves {
        successes: add(before.successes, more.successes),
        failures: add(before.failures, more.failures),
    };
    ctx.emit(Event::DeathSavesChanged { who, roll, tally });
    if tally.failures == DECISIVE {
        die(ctx, who, "three failed death saves");
    } else if tally.successes == DECISIVE {
        ctx.emit(Event::LifeChanged { who, life: Life::Stable, cause: "three death saves made".into() });
    }
}

/// An action to help a dying neighbour.
pub fn bind(who: Creature, patient: Creature) -> Verdict {
    budget::must_reach(who, patient, Feet::SQUARE)?;
    require(patient.health().life == Life::Dying, patient, "is not dying")?;
    let (cost, aid) =
        (budget::afford(who, Cost::Action)?, (Hooks::of(who.field()).dying.bind)(who, patient.id)?);
    let (who, patient) = (who.id, patient.id);
    then(move |ctx| {
        ctx.spend(who, cost);
        ctx.begin(who, format!("binds {}'s wounds", ctx.name(patient)));
        aid(ctx)
    })
}

/// A Medicine check makes it stable.
fn first_aid(who: Creature, patient: CreatureId) -> Verdict {
    let who = who.id;
    then(move |ctx| {
        if rolls::check(ctx, who, Skill::Medicine.into(), Some(FIRST_AID_DC))?.meets(FIRST_AID_DC) {
            ctx.emit(Event::LifeChanged { who: patient, life: Life::Stable, cause: "first aid".into() });
        }
        Ok(())
    })
}

pub fn die(ctx: &mut Ctx, who: CreatureId, cause: impl Into<Label>) {
    let cause = cause.into();
    if ctx.creature(who).health().hp > 0 {
        ctx.emit(Event::HitPointsSet { who, hp: 0, cause: cause.clone() });
    }
    ctx.emit(Event::LifeChanged { who, life: Life::Dead, cause });
}

/// Magical healing, which something may forbid, and which closes some wounds.
pub fn treat(ctx: &mut Ctx, who: CreatureId, points: u32, cause: impl Into<Label>) -> Flow {
    if let Some(curse) = influence::source_of(ctx.creature(who), Knack::NoHealing) {
        ctx.note(format!("{} cannot regain hit points ({curse})", ctx.name(who)));
        return Ok(());
    }
    (Hooks::of(ctx.field()).dying.magic)(ctx, who, points, cause.into());
    statuses::befall(ctx, who, Ending::Healed)
}

/// The slow healing of rest and bandages, which wakes nobody.
pub fn mend(ctx: &mut Ctx, who: CreatureId, points: u32, cause: impl Into<Label>) {
    let patient = ctx.creature(who);
    if !influence::has(patient, Knack::NoHealing) {
        let hp = patient.health().hp.saturating_add(points).min(conditions::maximum_hp(patient));
        ctx.emit(Event::HitPointsSet { who, hp, cause: cause.into() });
    }
}

pub fn heal(ctx: &mut Ctx, who: CreatureId, points: u32, cause: impl Into<Label>) {
    let cause = cause.into();
    let patient = ctx.creature(who);
    let health = patient.health();
    let hp = health.hp.saturating_add(points).min(conditions::maximum_hp(patient));
    ctx.emit(Event::HitPointsSet { who, hp, cause: cause.clone() });
    if health.life != Life::Up && hp > 0 {
        ctx.emit(Event::LifeChanged { who, life: Life::Up, cause });
        conditions::take_away(ctx, who, Condition::Unconscious, Until::Cleared);
    } else if points > 0 {
        conditions::rouse(ctx, who);
    }
}

pub fn revive(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let was_dead = ctx.creature(who).health().life == Life::Dead;
    conditions::refresh_for_revival(ctx, who);
    heal(ctx, who, 1, "revived");
    countdown::cut_short(ctx, who);
    forced::make_room(ctx, who);
    turns::join(ctx, who)?;
    if was_dead { ctx.notify(|hooks| &hooks.raised, who) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn party() -> Trial {
        Trial::new("").foe("Orc B1", "").hero("Ana A1", "holding = ['mace', 'shield']").hero("Ben J9", "")
    }

    #[test]
    fn a_hero_falls_and_drops_a_weapon_where_a_monster_dies() {
        party().run(
        "damage Ana 19; expect Ana life dying; expect Ana unconscious; expect Ana prone; expect Ana not holding mace
         expect Ana holding shield; heal Ana 50; expect Ana hp 10; expect Ana not unconscious; expect Ana prone
         damage Orc 10; expect Orc life dead; refuse heal Orc 1; refuse attack Ana Orc; move Ana B1; revive Orc; expect Orc not at B1",
    );
    }

    #[test]
    fn first_aid_stabilises_until_the_next_wound() {
        party().run("refuse bind Orc Ana; damage Ana 10; refuse bind Ben Ana; dice Orc check 9 10; bind Orc Ana; expect Ana life dying
             bind Orc Ana; expect Ana life stable; damage Ana 1; expect Ana life dying");
    }

    #[test]
    fn massive_damage_kills_outright() {
        party().run("damage Ana 20; expect Ana life dead");
    }

    #[test]
    fn death_saves_end_in_three_of_a_kind_or_a_twenty() {
        for (faces, life) in [("10 9 10 10", "stable"), ("9 10 10 1", "dead"), ("2 2 19 20", "up")] {
            party().run(&format!("start; damage Ana 10; dice Ana save {faces}; until round 4; expect Ana life dying; end; expect Ana life {life}"));
        }
    }

    #[test]
    fn a_blow_from_beside_the_dying_is_two_failures() {
        party().run("damage Ana 10; dice Orc attack 3 12; attack Orc Ana; expect Ana life dying; damage Ana 1; expect Ana life dead");
    }
}
