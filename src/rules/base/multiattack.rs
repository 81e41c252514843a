//! What one Attack action holds: a number of attacks with anything, or one of a monster's routines.

use super::{budget, weapons::Weapon};
use crate::{
    battle::{Budget, Cost, Creature, Hand, Whereabouts},
    command::CreatureId,
    content::{Knack, Power, Property, Rating},
    names::Name,
    rules::{Refusal, powers::influence},
};

/// In `Budget::made`, an attack that is not from the stat block.
const OTHER: u8 = u8::MAX;

fn place(who: Creature, power: &Power) -> u8 {
    (1..)
        .zip(&who.stats().actions)
        .find(|(_, action)| std::ptr::eq(&***action, power))
        .map_or(OTHER, |(place, _)| place)
}

/// With any weapon, leaving routines aside.
pub fn attacks(who: Creature) -> usize {
    let given = influence::rating(who, Rating::Attacks).0.min(u8::MAX.into()) as usize;
    who.stats().attacks.map_or(1, |count| usize::from(count.get())).max(given)
}

/// How many more may follow these, if they fit together at all.
fn room_after(who: Creature, made: &[u8], repeats_target: bool) -> Option<u8> {
    let stats = who.stats();
    let action = |&place: &u8| stats.actions.get(usize::from(place) - 1);
    let all_weapons = made.iter().filter_map(action).all(|action| action.is_weapon());
    let plain = attacks(who).checked_sub(made.len()).filter(|_| all_weapons);
    let routines = stats.multiattack.iter().filter(|routine| {
        let names: Vec<_> =
            made.iter().map(|place| action(place).map_or("", |action| action.family())).collect();
        routine.allows(&names) && !(routine.spread && repeats_target)
    });
    routines.map(|routine| routine.length() - made.len()).chain(plain).max().map(|room| room as u8)
}

/// The budget once it has gone on with the action under way, or else begun a new one.
fn after(who: Creature, place: u8, is_single: bool, target: Option<CreatureId>) -> Option<Budget> {
    let before = who.budget();
    let add = |budget: Budget| {
        let Some(made) = budget.made.and(place) else {
            return Some(Budget { attacks_left: budget.attacks_left - 1, ..budget });
        };
        let room = room_after(who, made.places(), target.is_some() && target == budget.last_target)
            .or(budget.made.places().is_empty().then_some(0))?;
        let attacks_left = if is_single || influence::has(who, Knack::OneAttack) { 0 } else { room };
        Some(Budget {
            attacks_left,
            made: if attacks_left > 0 { made } else { Default::default() },
            last_target: target,
            ..budget
        })
    };
    let anew = || {
        budget::afford(who, Cost::Action).ok().and_then(|cost| {
            add(Budget { made: Default::default(), last_target: None, ..before.after(cost) })
        })
    };
    (before.attacks_left > 0 && !is_single).then(|| add(before)).flatten().or_else(anew)
}

fn refusal(who: Creature, name: &Name) -> Refusal {
    match budget::afford(who, Cost::Action) {
        Err(Refusal::Spent(..)) if who.budget().attacks_left > 0 => Refusal::NotInThisAction(name.clone()),
        refused => refused.err().unwrap_or(Refusal::NotInThisAction(name.clone())),
    }
}

pub fn after_attack(who: Creature, weapon: Weapon, target: Option<CreatureId>) -> Result<Budget, Refusal> {
    let before = who.budget();
    let place = if let Weapon::Action(action) = weapon { place(who, action) } else { OTHER };
    let spare =
        || before.extra_attacks.checked_sub(1).map(|extra_attacks| Budget { extra_attacks, ..before });
    let budget = spare()
        .or_else(|| after(who, place, weapon.has(Property::Loading), target))
        .ok_or_else(|| refusal(who, weapon.name()))?;
    let in_off_hand = weapon
        .item()
        .is_some_and(|item| matches!(item.whereabouts(), Whereabouts::Held { hand: Hand::Off, .. }));
    Ok(Budget { led_light: before.led_light || weapon.has(Property::Light) && !in_off_hand, ..budget })
}

/// For anything else that takes an action, which a routine may have a place for.
pub fn after_power(who: Creature, power: &Power) -> Result<Budget, Refusal> {
    match place(who, power) {
        OTHER => budget::afford(who, Cost::Action).map(|cost| who.budget().after(cost)),
        place => after(who, place, false, None).ok_or_else(|| refusal(who, &power.name)),
    }
}
