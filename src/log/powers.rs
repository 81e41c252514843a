//! Spells, actions and what they leave behind, in words.

use bevy_ecs::world::World;
use itertools::Itertools;

use super::{Card, Tone, describe::plainly};
use crate::{
    battle::{Status, Usage},
    command::{Cast, CreatureId},
    content::{Change, Ending, Knack, Rating},
    grid::Place,
    names::capitalize,
};

fn deed(world: &World, usage: &Usage) -> String {
    let Usage { who, origin, targets, .. } = usage;
    let named = targets.iter().map(|&target| world.name_of(target)).join(", ");
    let aim = match usage.area {
        Some((map, template)) => {
            let square = template.towards.filter(|_| !template.centred).unwrap_or(template.origin).square;
            format!(" at {}", world.place_name(Place { map, square }))
        }
        None if targets.iter().all(|target| target == who) => String::new(),
        None => format!(" on {named}"),
    };
    match (usage.is_spell, origin.by == *who) {
        (true, _) => format!("{} casts {}{aim}", world.name_of(*who), origin.name),
        (false, true) => format!("{} uses {}{aim}", world.name_of(*who), origin.name),
        (false, false) => format!("{}: {}'s {}", world.name_of(*who), world.name_of(origin.by), origin.name),
    }
}

fn level(usage: &Usage) -> Option<String> {
    usage.origin.slot.filter(|&level| usage.is_spell && level > 0).map(|level| format!("level {level}"))
}

pub fn card(world: &World, usage: &Usage) -> Card {
    let caught = usage.area.filter(|(_, template)| template.area.size.0 > 0).map(|(_, template)| {
        let names = usage.targets.iter().map(|&target| world.name_of(target)).join(", ");
        format!("In the {}: {}", template.area, if names.is_empty() { "nobody" } else { &names })
    });
    Card::new(Tone::Magic, deed(world, usage))
        .verdict(capitalize(&level(usage).unwrap_or_default()))
        .lines(caught)
}

pub fn aside(world: &World, usage: &Usage) -> String {
    [deed(world, usage)].into_iter().chain(level(usage)).join(", at ")
}

/// What it does besides its conditions, which speak for themselves, and how it ends.
pub fn terms(status: &Status) -> String {
    let is_plain = |change| {
        matches!(
            change,
            Change::Condition(_)
                | Change::Knack(Knack::Marked | Knack::Inured | Knack::Swallowed | Knack::Banished)
                | Change::Rate(Rating::Gullet | Rating::Retch, _)
        )
    };
    let qualities = status.gives.give.iter().filter(|quality| !is_plain(quality.change)).map(plainly);
    let save = status.save.filter(|_| status.ends.contains(Ending::Save));
    let save = save.map(|ability| format!("a {} save at DC {} ends it", ability.label(), status.origin.dc));
    let escape = status
        .escape
        .map(|aptitude| format!("an action and {} at DC {} ends it", aptitude.label(), status.origin.dc));
    qualities.chain(save).chain(escape).join("; ")
}

pub fn gained(world: &World, who: CreatureId, status: &Status) -> Option<String> {
    let lasts = status
        .until
        .map(|until| until.at - status.since)
        .filter(|time| time.0 > 6)
        .map(|time| format!(" for {}", time.roughly()));
    let terms = Some(terms(status)).filter(|terms| !terms.is_empty()).map(|terms| format!(" ({terms})"));
    let is_news = (lasts.is_some() || terms.is_some() || !status.gives.actions.is_empty())
        && !status.gives.has(Knack::Inured);
    is_news.then(|| {
        format!(
            "On {}: {}{}{}",
            world.name_of(who),
            status.gives.name,
            lasts.unwrap_or_default(),
            terms.unwrap_or_default()
        )
    })
}
