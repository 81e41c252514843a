//! Who may act, and what a turn holds. Out of combat nothing is counted.

use super::conditions;
use crate::{
    battle::{Cost, Creature, Event, Life, Lookup, Stance},
    command::CreatureId,
    grid::Feet,
    rules::{Ctx, Refusal},
};

pub fn must_be_present(who: Creature) -> Result<(), Refusal> {
    Refusal::unless(who.is_present(), || Refusal::Removed(who.name().clone()))
}

pub fn must_be_alive(who: Creature) -> Result<(), Refusal> {
    must_be_present(who)?;
    Refusal::unless(who.health().life != Life::Dead, || Refusal::Dead(who.name().clone()))
}

pub fn may_act(who: Creature) -> Result<(), Refusal> {
    must_be_alive(who)?;
    let fight = who.world.fight();
    Refusal::unless(!fight.is_on() || fight.acting == Some(who.id), || {
        Refusal::NotItsTurn(who.name().clone())
    })?;
    conditions::incapacity(who).map_or(Ok(()), |condition| Err(Refusal::Is(who.name().clone(), condition)))
}

pub fn afford(who: Creature, cost: Cost) -> Result<Cost, Refusal> {
    Refusal::unless(!who.budget().spent.contains(cost), || Refusal::Spent(who.name().clone(), cost))?;
    Ok(cost)
}

pub fn can_react(who: Creature) -> bool {
    !who.budget().spent.contains(Cost::Reaction) && !conditions::is_incapacitated(who)
}

/// The first object handled in a turn is free, and a second takes the action.
pub fn afford_interaction(who: Creature) -> Result<Cost, Refusal> {
    afford(who, Cost::Interaction).or_else(|_| afford(who, Cost::Action))
}

pub fn speed(who: Creature) -> Feet {
    match who.exhaustion() {
        0..2 => who.stats().speed,
        2..5 => who.stats().speed / 2,
        _ => Feet::ZERO,
    }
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
