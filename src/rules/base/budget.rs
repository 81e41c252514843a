//! Who may act, and what a turn holds. Out of combat nothing is counted.

use itertools::Itertools;

use super::{conditions, turns};
use crate::{
    battle::{Cost, Creature, Event, Life, Lookup, Stance},
    command::{Act, CreatureId},
    content::Condition,
    grid::Feet,
    rules::{Ctx, Hooks, Refusal},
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
    Refusal::unless(!who.world.fight().is_on() || turns::has_the_turn(who), || {
        Refusal::NotItsTurn(who.name().clone())
    })
}

/// Why a creature cannot do something even on its turn, or with no act, why it cannot fight.
pub fn bar(who: Creature, act: Option<&Act>) -> Option<Refusal> {
    let incapacity =
        || conditions::incapacity(who).map(|condition| Refusal::Is(who.name().clone(), condition));
    must_be_alive(who)
        .err()
        .or_else(incapacity)
        .or_else(|| Hooks::of(who.world).bars.iter().find_map(|bar| bar(who, act)))
}

/// Whether any rule keeps it from moving itself at all, leaving Speed aside.
pub fn can_walk(who: Creature) -> bool {
    bar(who, Some(&Act::Move(Vec::new()))).is_none()
}

/// Another creature is this near, with no wall between.
pub fn must_reach(who: Creature, other: Creature, feet: Feet) -> Result<(), Refusal> {
    Refusal::unless(who.id != other.id, || Refusal::SelfTarget(who.name().clone()))?;
    must_be_alive(other)?;
    Refusal::unless(who.world.within(feet, who.space(), other.space()), || {
        Refusal::Beyond(other.name().clone(), feet)
    })?;
    Refusal::unless(who.world.in_sight(who.space(), other.space()), || {
        Refusal::TotalCover(other.name().clone())
    })
}

pub fn afford(who: Creature, cost: Cost) -> Result<Cost, Refusal> {
    Refusal::unless(!who.budget().spent.contains(cost), || Refusal::Spent(who.name().clone(), cost))?;
    Ok(cost)
}

pub fn can_react(who: Creature) -> bool {
    !who.budget().spent.contains(Cost::Reaction) && bar(who, None).is_none()
}

pub fn afford_interaction(who: Creature) -> Result<Cost, Refusal> {
    let costs = Hooks::of(who.world).handling.interaction.iter().map(|&cost| afford(who, cost));
    costs.find_or_last(Result::is_ok).unwrap_or(Ok(Cost::Interaction))
}

pub fn speed(who: Creature) -> Feet {
    let full = who.stats().speed - Hooks::of(who.world).slowing.iter().map(|slowing| slowing(who)).sum();
    match who.exhaustion() {
        _ if who.is(Condition::Grappled) => Feet::ZERO,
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
    let budget = who.budget();
    speed(who) * (1 + u32::from(budget.stances.contains(Stance::Dashing))) - budget.moved
}

pub fn afford_movement(who: Creature, cost: Feet, left: Feet) -> Result<(), Refusal> {
    Refusal::unless(speed(who) > Feet::ZERO, || Refusal::Immobile(who.name().clone()))?;
    Refusal::unless(cost <= left || !who.world.fight().is_on(), || Refusal::TooFar {
        who: who.name().clone(),
        cost,
        left,
    })
}

impl Ctx<'_> {
    /// Emits an entry in a turn's accounts, which are kept only in a fight.
    pub fn account(&mut self, event: Event) {
        if self.world().fight().is_on() {
            self.emit(event);
        }
    }

    pub fn spend(&mut self, who: CreatureId, cost: Cost) {
        self.account(Event::Spent { who, cost });
    }

    pub fn spend_movement(&mut self, who: CreatureId, feet: Feet) {
        let budget = self.creature(who).budget();
        self.account(Event::MovementSpent { who, moved: budget.moved + feet, stride: budget.stride });
    }
}
