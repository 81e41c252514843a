//! Dash, Disengage and Dodge.

use bevy_ecs::world::World;

use super::{budget, conditions, movement};
use crate::{
    battle::{Cost, Creature, Event, Lookup, Stance},
    content::Condition,
    grid::{Feet, Place},
    rules::{Blow, Verdict, hooks::Rulebook, then},
};

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.aiming.push(dodge);
}

pub fn take(who: Creature, stance: Stance) -> Verdict {
    let cost = budget::afford(who, Cost::Action)?;
    let who = who.id;
    then(move |ctx| {
        ctx.spend(who, cost);
        ctx.emit(Event::StanceTaken { who, stance });
        Ok(())
    })
}

pub fn dash(who: Creature, to: Option<Place>) -> Verdict {
    let dash = take(who, Stance::Dashing)?;
    let Some(to) = to else { return Ok(dash) };
    let walk = movement::walk_within(who, &[to], budget::speed(who) * 2 - who.budget().moved)?;
    then(move |ctx| {
        dash(ctx)?;
        walk(ctx)
    })
}

pub fn is_dodging(who: Creature) -> bool {
    who.budget().stances.contains(Stance::Dodging)
        && !conditions::is_incapacitated(who)
        && budget::speed(who) > Feet::ZERO
}

fn dodge(world: &World, blow: &mut Blow) {
    let target = world.creature(blow.target);
    blow.test.disadvantage_if(is_dodging(target) && !target.is(Condition::Blinded), "target dodging");
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn a_dash_doubles_movement_for_the_action() {
        Trial::new("").hero("Ana A1", "").foe("Orc T20", "").run(
        "start; refuse dash Ana N1; expect Ana action yes; dash Ana K1; expect Ana movement 10; refuse dash Ana",
    );
    }

    #[test]
    fn a_dodge_lasts_until_the_next_turn() {
        Trial::new("").hero("Ana A1", "").foe("Orc B1", "").run(
            "start; dodge Ana; end; dice Orc attack 19 2; attack Orc Ana; expect Ana hp 10
         end; end; dice Orc attack 19; attack Orc Ana; expect Ana hp 9",
        );
    }
}
