//! What `run` and `replay` both print.

use bevy_ecs::world::World;
use itertools::Itertools;
use serde_json::{Value, json};

use super::say;
use crate::{
    battle::{Battle, Creature, Life, Lookup, Snapshot},
    command::Cast,
    log::{Card, Log, Tone, worth_telling},
    record::{Entry, Opening, Record},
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

/// Prints the log, undos included, as far as a record has got.
pub struct Narrator {
    /// The log needs only the names, of which an undo may take some away.
    cast: Battle,
    earlier_casts: Vec<Snapshot>,
    told: usize,
    /// The latest phase's heading, held back until something happens under it.
    heading: Option<Card>,
}

impl Narrator {
    pub fn begin(record: &Record) -> Self {
        let Opening { name, seed, state, .. } = &**record.opening();
        say(format_args!("{name} ({} rules, seed {seed})", state.world.rules.name));
        Self { cast: Battle::new(state), earlier_casts: Vec::new(), told: 0, heading: None }
    }

    pub fn catch_up(&mut self, record: &Record) {
        let mut log = Log::default();
        self.heading.take().into_iter().for_each(|heading| log.push(heading));
        for (entry, deed) in record.history(std::mem::replace(&mut self.told, record.entries().len())) {
            let mut additions = deed.events.iter().filter(|event| event.adds_to_the_cast()).peekable();
            match (additions.peek(), entry) {
                (None, _) => {}
                (Some(_), Entry::Undo {}) => {
                    self.earlier_casts.pop().iter().for_each(|earlier| self.cast.restore(earlier))
                }
                (Some(_), _) => {
                    self.earlier_casts.push(self.cast.snapshot());
                    additions.for_each(|event| self.cast.apply(event));
                }
            }
            match entry {
                Entry::Do(_) => deed.events.iter().for_each(|event| log.add(self.cast.world(), event)),
                Entry::Undo {} => log.remark(format!("Undo: {}", deed.command)),
                Entry::Redo {} => log.remark(format!("Redo: {}", deed.command)),
            }
            log.seal();
        }
        let mut cards = worth_telling(&log.cards).collect_vec();
        self.heading = cards.pop_if(|card| card.tone == Tone::Phase).cloned();
        cards.iter().join("").strip_suffix('\n').into_iter().for_each(say);
    }

    /// The rest, and then how everyone stands.
    pub fn finish(mut self, record: &Record, world: &World) {
        self.catch_up(record);
        if world.fight().is_on() && world.fight().round > Table::ROUND_LIMIT {
            say(format_args!("  No winner after {} rounds", Table::ROUND_LIMIT));
        }
        say(format_args!("\n{}", world.creatures().map(standing).join("\n")));
    }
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
