//! The SRD's creature traits that resolve by themselves.

use bevy_ecs::world::World;

use super::conditions;
use crate::{
    battle::Lookup,
    grid::Feet,
    rules::{Blow, hooks::Rulebook},
};

pub const PACK_TACTICS: &str = "pack tactics";

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.aiming.push(pack_tactics);
}

fn pack_tactics(world: &World, blow: &mut Blow) {
    let who = world.creature(blow.who);
    if who.stats().has_trait(PACK_TACTICS) {
        let target = world.creature(blow.target).space();
        let mut allies = world
            .living()
            .filter(|ally| ally.side() == who.side() && ally.id != who.id && ally.id != blow.target);
        let helped = allies.any(|ally| {
            !conditions::is_incapacitated(ally) && world.within(Feet::SQUARE, ally.space(), target)
        });
        blow.test.advantage_if(helped, "Pack Tactics");
    }
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn pack_tactics_needs_an_able_ally_beside_the_target() {
        let trial =
            Trial::new("").hero("Ana B1", "hp = 50").foe("Rat A1", "base = 'giant rat'").foe("Mate C1", "");
        trial.logs("dice Rat attack 2 3; attack Rat Ana; give Mate stunned; dice Rat attack 2; attack Rat Ana; expect Ana hp 50", &["Advantage: Pack Tactics"]);
    }
}
