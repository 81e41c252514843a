//! The events that add lines to the card of whatever caused them.

use bevy_ecs::world::World;
use itertools::Itertools;

use super::{
    Card, Tone,
    arithmetic::{self, rolled},
    headlines, powers,
};
use crate::{
    battle::{
        Displacement, Event, Flank, Focus, Harm, LastCheck, Life, Lookup, Mount, Position, Purse, Whereabouts,
    },
    command::{Cast, CreatureId},
    content::{Aptitude, Base, Skill},
    dice::D20Roll,
};

/// What an event changes in the card that it falls under, besides adding its lines.
pub fn amend(world: &World, event: &Event, card: &mut Card) {
    // Of a state that changes with every step, only the latest is worth a line.
    let mut supersede = |who, state: &str| {
        let stale = format!("{} {state}", world.name_of(who));
        card.lines.retain(|line| !line.starts_with(&stale));
    };
    match *event {
        Event::FlanksChanged { who, .. } => supersede(who, "is flanked"),
        Event::Displaced { who, how: Displacement::Pushed, .. } => supersede(who, "is pushed"),
        Event::Displaced { who, how: Displacement::Dragged, .. } => supersede(who, "is dragged"),
        Event::Checked { result: LastCheck { success: Some(success), .. }, .. } => {
            (card.tone, card.verdict) =
                if success { (Tone::Good, "Success".into()) } else { (Tone::Harm, "Failure".into()) };
        }
        Event::Deflected { .. } => {
            card.verdict = if card.tone == Tone::Magic { "Foiled" } else { "Miss" }.into()
        }
        Event::Averted { .. } => card.verdict = "Averted".into(),
        Event::LeftToTheGm(ref unresolved) => card.unresolved = Some((**unresolved).clone()),
        Event::Halted { .. } => (card.tone, card.verdict) = (Tone::Critical, "Halt".into()),
        Event::Shattered { .. } => card.verdict = "Shattered".into(),
        Event::GrappleChanged { hold: Some(_), .. } => card.verdict = "Held".into(),
        Event::Damaged { ref harm, .. } if matches!(card.verdict.as_str(), "Hit" | "Critical") => {
            card.verdict += &format!(", {}", Harm::total(harm));
        }
        _ => {}
    }
}

pub fn lines(world: &World, event: &Event) -> Vec<String> {
    let name = |who| world.name_of(who);
    vec![match *event {
        Event::OrderChanged { ref entry, .. } => {
            format!("Initiative for {}", headlines::initiative(world, entry))
        }
        Event::Displaced { who, to, how } => format!("{} {}", name(who), displaced(world, to, how)),

        Event::DamageRolled { ref rolls, ref rule } => {
            return rule
                .iter()
                .map(|rule| rule.to_string())
                .chain(rolls.iter().map(arithmetic::damage))
                .collect();
        }
        Event::Damaged { who, ref harm, hp, temp_hp, .. } => {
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
                .chain([format!(
                    "{} takes {}, down to {hp} HP{}",
                    name(who),
                    Harm::total(harm),
                    if temp_hp > 0 { format!(" and {temp_hp} temporary") } else { String::new() }
                )])
                .collect();
        }
        Event::HitPointsSet { who, hp: hp @ 1.., ref cause } => {
            format!("{} is at {hp} HP ({cause})", name(who))
        }
        Event::LifeChanged { who, life: Life::Dead, ref cause } => format!("{} dies ({cause})", name(who)),
        Event::LifeChanged { who, life: life @ (Life::Dying | Life::Stable), ref cause } => {
            format!("{} is {life} ({cause})", name(who))
        }
        Event::DeathSavesChanged { who, tally, .. } => {
            format!("Damage at 0 HP: {} has failed {} of 3 death saves", name(who), tally.failures)
        }
        Event::Saved { who, ref against, ref needs, ref roll, success } => {
            let verdict = save_verdict(success);
            rolled(format!("{} {verdict} against {against} ({needs})", name(who)), roll)
        }
        Event::Checked { who, aptitude, ref roll, result } => {
            let needs = match (roll.test.under, result.dc) {
                (Some(score), dc) => {
                    format!(", {} or under", i32::from(score) + D20Roll::PAR - dc.unwrap_or(D20Roll::PAR))
                }
                (None, Some(dc)) => format!(" DC {dc}"),
                (None, None) => String::new(),
            };
            // The old school wrestles by the bare abilities.
            let is_bare = world.rules().base == Base::OldSchool
                && matches!(aptitude, Aptitude::Skill(Skill::Athletics | Skill::Acrobatics));
            let tested = if is_bare { aptitude.ability().into() } else { aptitude };
            rolled(format!("{}, {}{needs}", name(who), tested.label()), roll)
        }
        Event::ConditionGained { who, condition, .. } => format!("{} is {condition}", name(who)),
        Event::ConditionLost { who, condition, .. } => format!("{} is no longer {condition}", name(who)),
        Event::Mounted { who, mount: Mount { steed, controlled: true } } => {
            format!("Mounts: {} is controlled, and acts on {}'s turn", name(steed), name(who))
        }
        Event::Mounted { mount, .. } => {
            format!("Mounts: {} is uncontrolled, and acts on its own turn", name(mount.steed))
        }
        Event::Dismounted { who, from, to } => {
            format!("{} comes off {} {}", name(who), name(from), place(world, "at", to))
        }
        Event::Unlinked { who, beast, ref cause } => {
            format!("Warging: {}'s link with {} ends ({cause})", name(who), name(beast))
        }
        Event::InjuryGained { who, ref die, ref injury } => {
            format!("Lingering injury, d20 {die}: {} has {} ({})", name(who), injury.name, injury.effects())
        }
        Event::Shattered { who, shards: None } => {
            format!("Dragonglass: {} shatters, with no damage roll", name(who))
        }
        Event::Shattered { who, shards: Some(feet) } => {
            format!("Dragonglass: {} shatters, and the shards fly {feet}", name(who))
        }
        Event::ExhaustionChanged { who, level, ref cause } => {
            format!("{} is at exhaustion {level} ({cause})", name(who))
        }
        Event::FlanksChanged { who, ref flanks } => return flanked(world, who, flanks).into_iter().collect(),

        Event::ItemMoved { item, to: Whereabouts::Dropped { at }, .. } => {
            format!("The {} falls {}", world.item(item).name(), place(world, "at", at))
        }
        Event::TempHpSet { who, temp_hp } => format!("{} has {temp_hp} temporary HP", name(who)),
        Event::Used(ref usage) => powers::aside(world, usage),
        Event::Deflected { ref why, .. }
        | Event::Averted { ref why, .. }
        | Event::Spoiled { ref why, .. } => why.to_string(),
        Event::LeftToTheGm(ref left) => {
            format!("GM resolves: {}", if left.note.is_empty() { left.name.as_str() } else { &left.note })
        }
        Event::StatusSet { who, ref status } => {
            return powers::gained(world, who, status).into_iter().collect();
        }
        Event::StatusEnded { who, name: Some(ref status), ref cause, .. } => {
            format!("{} ends for {} ({cause})", status.title(), name(who))
        }
        Event::ZoneEnded { ref name, ref cause, .. } => format!("{} ends ({cause})", name.title()),
        Event::ConcentrationChanged { who, on: Some(Focus::Casting(_)) } => {
            format!("{} is concentrating on it", name(who))
        }
        Event::SqueezeSet { who, to, .. } => {
            format!("{} has room again {}", name(who), place(world, "at", to))
        }
        Event::Arrived { ref state, .. } => {
            format!("{} arrives {}", state.identity.name, place(world, "at", state.position))
        }
        Event::ItemMade(ref item) => {
            let owner = item.whereabouts.owner().map_or("Nobody", |who| name(who).as_str());
            format!("{owner} has a new {}", item.make.name)
        }
        Event::DoorMoved { open, .. } => format!("A door {}", if open { "opens" } else { "closes" }),
        Event::Halted { foe, .. } => format!("{} comes into view, and the group halts", name(foe)),
        Event::PurseSet(Purse(Some(gold))) => format!("The party has {gold} gp"),
        Event::Identified { name: ref known, .. } => format!("It is a {known}"),
        Event::Removed { who } => format!("{} leaves the scene", name(who)),
        Event::Noted { ref text } => text.to_string(),
        _ => return Vec::new(),
    }]
}

pub fn save_verdict(success: bool) -> &'static str {
    if success { "saves" } else { "fails to save" }
}

fn place(world: &World, preposition: &str, position: Position) -> String {
    match position.away {
        Some(feet) => format!("{feet} off the map, past {}", position.square),
        None if position.height.0 > 0 => {
            format!("{preposition} {}, {} up", world.place_name(position.place()), position.height)
        }
        None => format!("{preposition} {}", world.place_name(position.place())),
    }
}

fn displaced(world: &World, to: Position, how: Displacement) -> String {
    match how {
        Displacement::Placed => format!("is now {}", place(world, "at", to)),
        Displacement::Teleported => format!("appears {}", place(world, "at", to)),
        Displacement::Fell => format!("lands {}", place(world, "at", to)),
        Displacement::Vanished => "is cut off from the map".into(),
        Displacement::Returned => "is back on the map".into(),
        Displacement::Nudged => format!("cannot share a square, and ends up {}", place(world, "at", to)),
        Displacement::Pushed => format!("is pushed {}", place(world, "to", to)),
        Displacement::Dragged => format!("is dragged {}", place(world, "to", to)),
        Displacement::Thrown { hit_wall: true } => {
            format!("is thrown into a wall, and lands {}", place(world, "at", to))
        }
        Displacement::Thrown { hit_wall: false } => format!("is thrown {}", place(world, "to", to)),
    }
}

fn flanked(world: &World, who: CreatureId, flanks: &[Flank]) -> Option<String> {
    let best = flanks.iter().max_by_key(|flank| flank.worth)?;
    let across = if best.worth == 2 { "sides" } else { "corners" };
    let by = best.by.iter().map(|&foe| world.name_of(foe)).join(" and ");
    Some(format!("{} is flanked by {by}, on opposite {across}", world.name_of(who)))
}
