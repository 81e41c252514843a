//! Ability checks and saving throws.

use super::{conditions, stances};
use crate::{
    battle::{Creature, Event},
    command::{CreatureId, Purpose},
    content::Ability,
    dice::D20Test,
    rules::{Ctx, Flow},
};

pub fn check(who: Creature, ability: Ability) -> D20Test {
    let mut test = D20Test::default();
    test.modifiers.add(ability.label(), who.stats().abilities.modifier(ability));
    test.disadvantage_if(who.exhaustion() >= 1, "exhaustion");
    test
}

/// A death save has no ability.
pub fn save_test(who: Creature, ability: Option<Ability>) -> D20Test {
    let mut test = D20Test::default();
    if let Some(ability) = ability {
        test.modifiers.add(ability.label(), who.stats().abilities.modifier(ability));
        if who.stats().saves.contains(ability) {
            test.modifiers.add("proficiency", who.stats().proficiency);
        }
    }
    test.advantage_if(ability == Some(Ability::Dex) && stances::is_dodging(who), "dodging");
    test.disadvantage_if(who.exhaustion() >= 3, "exhaustion");
    test
}

/// Whether the save succeeds.
pub fn save(ctx: &mut Ctx, who: CreatureId, ability: Ability, dc: i32) -> Flow<bool> {
    let saver = ctx.creature(who);
    let hopeless = matches!(ability, Ability::Str | Ability::Dex) && conditions::is_incapacitated(saver);
    let roll = if hopeless {
        None
    } else {
        Some(ctx.roll_d20(who, Purpose::Save, save_test(saver, Some(ability)))?)
    };
    let success = roll.as_ref().is_some_and(|roll| roll.total() >= dc);
    ctx.emit(Event::Saved { who, ability, dc, roll, success });
    Ok(success)
}
