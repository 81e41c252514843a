//! What `run` and `replay` both print.

use bevy_ecs::world::World;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    battle::{Battle, Creature, Event, Life, Lookup},
    command::Cast,
    log::Log,
    record::{Entry, Record},
    rules,
    table::Table,
};

pub fn state(world: &World) -> Value {
    let creatures = world.creatures().map(|creature| {
        let position = creature.position();
        json!({
            "name": creature.name(),
            "side": world.side_name(creature.side()),
            "at": position.away.is_none().then(|| world.place_name(position.place())),
            "away": position.away.unwrap_or_default(),
            "hp": creature.health().hp,
            "life": creature.health().life,
            "conditions": creature.conditions(),
            "exhaustion": creature.exhaustion(),
        })
    });
    let fight = world.fight();
    json!({
        "round": fight.round,
        "turn": world.acting().map(Creature::name),
        "winner": fight.winner().map(|side| world.side_name(side)),
        "creatures": creatures.collect_vec(),
    })
}

/// The whole log, undos included, and then how everyone stands.
pub fn story(record: &Record, world: &World) -> String {
    // The log needs only the names, of which an undo may take some away.
    let (mut log, mut cast, mut earlier_casts) =
        (Log::default(), Battle::new(&record.opening.state), Vec::new());
    for (entry, deed) in record.history() {
        let mut arrivals = deed
            .events
            .iter()
            .filter(|event| matches!(event, Event::Arrived { .. } | Event::SideJoined { .. }))
            .peekable();
        match (arrivals.peek(), entry) {
            (None, _) => {}
            (Some(_), Entry::Undo {}) => earlier_casts.pop().iter().for_each(|earlier| cast.restore(earlier)),
            (Some(_), _) => {
                earlier_casts.push(cast.snapshot());
                arrivals.for_each(|event| cast.apply(event));
            }
        }
        match entry {
            Entry::Do(_) => deed.events.iter().for_each(|event| log.add(cast.world(), event)),
            Entry::Undo {} => log.remark(format!("Undo: {}", deed.command)),
            Entry::Redo {} => log.remark(format!("Redo: {}", deed.command)),
        }
    }
    if world.fight().is_on() && world.fight().round > Table::ROUND_LIMIT {
        log.remark(format!("No winner after {} rounds", Table::ROUND_LIMIT));
    }
    let opening = &record.opening;
    let standings = world.creatures().map(standing).join("\n");
    format!("{} ({} rules, seed {})\n{log}\n{standings}", opening.name, world.rules().name, opening.seed)
}

fn standing(who: Creature) -> String {
    let (health, position) = (who.health(), who.position());
    let place = position.away.map_or_else(
        || format!("at {}", who.world.place_name(position.place())),
        |feet| format!("{feet} away"),
    );
    let life = (health.life != Life::Up).then(|| health.life.to_string());
    let states = life.into_iter().chain(who.conditions().iter().map(|condition| condition.to_string()));
    let facts = [format!("{} of {} HP", health.hp, rules::maximum_hp(who)), place]
        .into_iter()
        .chain(states)
        .join(", ");
    format!("{} ({}): {facts}", who.name(), who.world.side_name(who.side()))
}
