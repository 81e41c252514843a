//! Who may act, and what a turn holds. Out of combat nothing is counted.

use itertools::Itertools;

use super::{conditions, turns};
use crate::{
    battle::{Cost, Creature, Event, Life, Lookup},
    command::{Act, CreatureId},
    content::{Condition, Knack, Rating, Stat},
    grid::{Feet, Terrain},
    rules::{
        Ctx, Hooks, Refusal,
        powers::{facts::Facts, influence},
    },
};

pub fn must_be_present(who: Creature) -> Result<(), Refusal> {
    Refusal::unless(who.is_present(), || Refusal::Removed(who.name().clone()))
}

pub fn must_be_alive(who: Creature) -> Result<(), Refusal> {
    must_be_present(who)?;
    Refusal::unless(who.health().life != Life::Dead, || Refusal::Dead(who.name().clone()))
}

pub fn must_have_the_turn(who: Creature) -> Result<(), Refusal> {
    must_be_alive(who)?;
    Refusal::unless(!who.field().fight().is_on() || turns::has_the_turn(who), || {
        Refusal::NotItsTurn(who.name().clone())
    })
}

/// Why a creature cannot do something even on its turn, or with no act, why it cannot fight.
pub fn bar(who: Creature, act: Option<&Act>) -> Option<Refusal> {
    let only_moves = matches!(act, Some(Act::Move(_) | Act::Stand | Act::Fly(_) | Act::Squeeze));
    let incapacity = || {
        let barring = conditions::incapacity(who)
            .filter(|&condition| condition != Condition::Incapacitated || !only_moves);
        barring.map(|condition| Refusal::Is(who.name().clone(), condition))
    };
    let barred = || incapacity().or_else(|| Hooks::of(who.field()).bars.iter().find_map(|bar| bar(who, act)));
    must_be_alive(who).err().or_else(|| barred().filter(|_| !who.is_forced))
}

/// Whether any rule keeps it from moving itself at all, leaving Speed aside.
pub fn can_walk(who: Creature) -> bool {
    bar(who, Some(&Act::Move(Vec::new()))).is_none()
}

/// Another creature is this near, with no wall between.
pub fn must_reach(who: Creature, other: Creature, feet: Feet) -> Result<(), Refusal> {
    Refusal::unless(who.id != other.id, || Refusal::SelfTarget(who.name().clone()))?;
    must_be_alive(other)?;
    Refusal::unless(who.is_forced || who.field().within(feet, who.space(), other.space()), || {
        Refusal::Beyond(other.name().clone(), feet)
    })?;
    Refusal::unless(who.field().in_sight(who.space(), other.space()), || {
        Refusal::TotalCover(other.name().clone())
    })
}

pub fn afford(who: Creature, cost: Cost) -> Result<Cost, Refusal> {
    if who.is_forced {
        return Ok(cost);
    }
    let (spent, name) = (who.budget().spent, || who.name().clone());
    Refusal::unless(!spent.contains(cost), || Refusal::Spent(name(), cost))?;
    Refusal::unless(!(who.is(Condition::Surprised) && who.field().fight().is_on()), || {
        Refusal::Is(name(), Condition::Surprised)
    })?;
    let one_or_the_other = |other| spent.contains(other).then_some(Knack::ActionOrBonus);
    let denying = match cost {
        Cost::Action => [Some(Knack::NoActions), one_or_the_other(Cost::Bonus)],
        Cost::Bonus => [Some(Knack::NoActions), one_or_the_other(Cost::Action)],
        Cost::Reaction => [Some(Knack::NoReactions), None],
        Cost::Interaction => [None, None],
    };
    let cause = denying.into_iter().flatten().find_map(|knack| influence::source_of(who, knack));
    cause.map_or(Ok(cost), |cause| Err(Refusal::Denied(name(), cost, cause)))
}

pub fn can_react(who: Creature) -> bool {
    afford(who, Cost::Reaction).is_ok() && bar(who, None).is_none()
}

/// Whether its turn holds no decision at all.
pub fn is_out_of_action(who: Creature) -> bool {
    !who.is_alive()
        || !who.conditions().is_disjoint(conditions::IMMOBILE | Condition::Surprised)
        || who.position().inside == Some(who.id)
}

pub fn afford_interaction(who: Creature) -> Result<Cost, Refusal> {
    let costs = Hooks::of(who.field()).handling.interaction.iter().map(|&cost| afford(who, cost));
    costs.find_or_last(Result::is_ok).unwrap_or(Ok(Cost::Interaction))
}

/// In the way that it is going about: flying when aloft, and otherwise walking if it can walk.
pub fn speed(who: Creature) -> Feet {
    let walks = who.stats().speed > Feet::ZERO && who.position().height == Feet::ZERO;
    if walks { hindered(who, who.stats().speed) } else { top_speed(who) }
}

/// The best that it has where it is. A flyer may skim the ground.
pub fn top_speed(who: Creature) -> Feet {
    let flies = || !who.is(Condition::Prone) || influence::has(who, Knack::Hover);
    let swims = || who.board().map().terrain_at(who.position().square) == Some(Terrain::Water);
    let aloft = who.position().height > Feet::ZERO;
    let fly = Some(influence::rating(who, Rating::Fly)).filter(|&fly| fly > Feet::ZERO && flies());
    let swim =
        Some(influence::rating(who, Rating::Swim)).filter(|&swim| swim > Feet::ZERO && !aloft && swims());
    fly.max(swim)
        .max((!aloft).then_some(who.stats().speed))
        .filter(|&base| base > Feet::ZERO)
        .map_or(Feet::ZERO, |base| hindered(who, base))
}

fn hindered(who: Creature, base: Feet) -> Feet {
    let is_pinned = !who.conditions().is_disjoint(Condition::Grappled | Condition::Restrained)
        || influence::has(who, Knack::NoSpeed);
    let added = influence::additions(who, Stat::Speed, None, &Facts::default()).total();
    let full = Feet(base.0.saturating_add_signed(added))
        - Hooks::of(who.field()).slowing.iter().map(|slowing| slowing(who)).sum();
    let full = full * (1 + u32::from(influence::has(who, Knack::DoubleSpeed)))
        / (1 + u32::from(influence::has(who, Knack::HalfSpeed)));
    match who.exhaustion() {
        _ if is_pinned => Feet::ZERO,
        0..2 => full,
        2..5 => full / 2,
        _ => Feet::ZERO,
    }
}

/// What standing up, mounting and dismounting cost.
pub fn afford_half_speed(who: Creature) -> Result<Feet, Refusal> {
    afford_movement(who, speed(who) / 2, movement_left(who))?;
    Ok(speed(who) / 2)
}

pub fn movement_left(who: Creature) -> Feet {
    let (budget, speed) = (who.budget(), top_speed(who));
    let whole = speed * (1 + u32::from(budget.dashes)) + budget.extra_movement;
    Hooks::of(who.field()).leashes.iter().filter_map(|leash| leash(who, speed)).fold(whole, Feet::min)
        - budget.moved
}

pub fn afford_movement(who: Creature, cost: Feet, left: Feet) -> Result<(), Refusal> {
    Refusal::unless(speed(who) > Feet::ZERO || who.is_forced, || Refusal::Immobile(who.name().clone()))?;
    Refusal::unless(cost <= left || who.is_forced || !who.field().fight().is_on(), || Refusal::TooFar {
        who: who.name().clone(),
        cost,
        left,
    })
}

impl Ctx<'_> {
    /// Emits an entry in a turn's accounts, which are kept only in a fight.
    pub fn account(&mut self, event: Event) {
        if self.field().fight().is_on() {
            self.emit(event);
        }
    }

    pub fn spend(&mut self, who: CreatureId, cost: Cost) {
        self.account(Event::Spent { who, cost });
    }

    pub fn spend_movement(&mut self, who: CreatureId, feet: Feet) {
        let budget = self.creature(who).budget();
        self.account(Event::MovementSpent {
            who,
            moved: budget.moved + feet,
            stride: budget.stride,
            run_from: None,
        });
    }
}
