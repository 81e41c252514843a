//! The events that add lines to the card of whatever caused them.

use bevy_ecs::world::World;
use itertools::Itertools;

use super::{Card, Tone, arithmetic, headlines};
use crate::{
    battle::{Displacement, Event, Flank, Harm, Life, Lookup, Position, Whereabouts},
    command::{Cast, CreatureId},
};

pub fn add(world: &World, event: &Event, cards: &mut Vec<Card>) {
    let lines = lines(world, event);
    let Some(card) = cards.last_mut().filter(|card| !card.is_marker()) else {
        let mut lines = lines.into_iter();
        return cards.extend(lines.next().map(|title| Card::new(Tone::Plain, title).lines(lines)));
    };
    // Of a state that changes with every step, only the latest is worth a line.
    let mut supersede = |who, state: &str| {
        let stale = format!("{} {state}", world.name_of(who));
        card.lines.retain(|line| !line.starts_with(&stale));
    };
    match *event {
        Event::FlanksChanged { who, .. } => supersede(who, "is flanked"),
        Event::Displaced { who, how: Displacement::Pushed, .. } => supersede(who, "is pushed"),
        Event::Damaged { ref harm, .. } if matches!(card.verdict.as_str(), "Hit" | "Critical") => {
            card.verdict += &format!(", {}", Harm::total(harm));
        }
        _ => {}
    }
    card.lines.extend(lines);
}

fn lines(world: &World, event: &Event) -> Vec<String> {
    let name = |who| world.name_of(who);
    vec![match *event {
        Event::InitiativeSet { ref entry, .. } => {
            format!("Initiative for {}", headlines::initiative(world, entry))
        }
        Event::Displaced { who, to, how } => format!("{} {}", name(who), displaced(to, how)),

        Event::DamageRolled { ref rolls, ref rule } => {
            return rule
                .iter()
                .map(|rule| rule.to_string())
                .chain(rolls.iter().map(arithmetic::damage))
                .collect();
        }
        Event::Damaged { who, ref harm, hp } => {
            let defences = harm.iter().filter_map(|each| {
                Some(format!(
                    "{} is {}: {} {} becomes {}",
                    name(who),
                    each.defence.as_ref()?,
                    each.dealt,
                    each.kind?,
                    each.taken
                ))
            });
            return defences
                .chain([format!("{} takes {}, down to {hp} HP", name(who), Harm::total(harm))])
                .collect();
        }
        Event::HitPointsSet { who, hp, ref cause } => format!("{} is at {hp} HP ({cause})", name(who)),
        Event::LifeChanged { who, life: Life::Dead, ref cause } => format!("{} dies ({cause})", name(who)),
        Event::LifeChanged { who, life: life @ (Life::Dying | Life::Stable), ref cause } => {
            format!("{} is {life} ({cause})", name(who))
        }
        Event::DeathSavesChanged { who, tally, .. } => {
            format!("Damage at 0 HP: {} has failed {} of 3 death saves", name(who), tally.failures)
        }
        Event::Saved { who, ability, dc, ref roll, success } => {
            let verdict = if success { "makes" } else { "fails" };
            let sum = roll.as_ref().map_or("it cannot move".into(), arithmetic::d20);
            let line = format!("{} {verdict} a DC {dc} {} save: {sum}", name(who), ability.label());
            return [line]
                .into_iter()
                .chain(roll.iter().flat_map(|roll| arithmetic::reasons(&roll.test)))
                .collect();
        }
        Event::ConditionGained { who, condition } => format!("{} is {condition}", name(who)),
        Event::ConditionLost { who, condition } => format!("{} is no longer {condition}", name(who)),
        Event::ExhaustionChanged { who, level, ref cause } => {
            format!("{} is at exhaustion {level} ({cause})", name(who))
        }
        Event::FlanksChanged { who, ref flanks } => return flanked(world, who, flanks).into_iter().collect(),

        Event::ItemMoved { item, to: Whereabouts::Dropped { at }, .. } => {
            format!("The {} falls {}", world.item(item).name(), place("at", at))
        }
        Event::Removed { who } => format!("{} leaves the scene", name(who)),
        Event::Noted { ref text } => text.to_string(),
        _ => return Vec::new(),
    }]
}

fn place(preposition: &str, position: Position) -> String {
    match position.away {
        Some(feet) => format!("{feet} off the map, past {}", position.square),
        None => format!("{preposition} {}", position.square),
    }
}

fn displaced(to: Position, how: Displacement) -> String {
    match how {
        Displacement::Placed => format!("is now {}", place("at", to)),
        Displacement::Nudged => format!("cannot share a square, and ends up {}", place("at", to)),
        Displacement::Pushed => format!("is pushed {}", place("to", to)),
        Displacement::Thrown { hit_wall: true } => {
            format!("is thrown into a wall, and lands {}", place("at", to))
        }
        Displacement::Thrown { hit_wall: false } => format!("is thrown {}", place("to", to)),
    }
}

fn flanked(world: &World, who: CreatureId, flanks: &[Flank]) -> Option<String> {
    let best = flanks.iter().max_by_key(|flank| flank.worth)?;
    let across = if best.worth == 2 { "sides" } else { "corners" };
    let by = best.by.iter().map(|&foe| world.name_of(foe)).join(" and ");
    Some(format!("{} is flanked by {by}, on opposite {across}", world.name_of(who)))
}
