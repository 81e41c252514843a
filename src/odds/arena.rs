//! Playing one fight after another from the same opening, and counting what happens in each.

use std::{cmp::Ordering, collections::BTreeSet};

use bevy_ecs::world::World;

use super::tally::{Fate, Merit, Peers, Resource, Tally, add};
use crate::{
    battle::{Creature, Event, Life, Lookup, Slots, Snapshot},
    bots,
    command::{Answer, Command, CreatureId, Question, Roll, SideId},
    content::{Period, Uses},
    dice::{Faces, Generator},
    names::Name,
    rules::{self, Answers, Known, Referee, Vessel},
    table::Table,
};

pub struct Arena {
    opening: Snapshot,
    referee: Referee,
    /// The side whose fortunes make a fight good or bad.
    home: SideId,
    scarce: BTreeSet<(CreatureId, Name)>,
    events: Vec<Event>,
    /// Those who have dropped in this fight.
    fallen: Vec<CreatureId>,
    turns: u64,
}

/// Rolls and answers at once, as a table with bots in every seat does.
struct Unattended(Generator);

impl Answers for Unattended {
    fn roll(&mut self, _: &World, roll: Roll) -> Option<Faces> {
        Some((0..roll.dice.count).map(|_| self.0.roll(roll.dice.sides)).collect())
    }

    fn choose(&mut self, world: &World, question: &Question) -> Option<Answer> {
        Some(bots::answer(world, question))
    }
}

impl Arena {
    pub fn new(opening: &Snapshot) -> Self {
        let opening = opening.unshared();
        let referee = Referee::new(&opening);
        let everyone = || referee.world().creatures();
        let home = everyone().min_by_key(|who| !who.identity().hero).map(Creature::side).unwrap_or_default();
        let powers = everyone().flat_map(rules::known).filter(is_scarce);
        let scarce = powers.map(|known| (known.owner.id, known.name.clone())).collect();
        Self { opening, referee, home, scarce, events: Vec::new(), fallen: Vec::new(), turns: 0 }
    }

    /// How many have been played, in all its fights.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// Plays one fight, and adds it to the tally.
    pub fn fight(&mut self, seed: u64, tally: &mut Tally) {
        self.fight_with(bots::next_command, seed, tally);
    }

    /// The same with other players than the default bots.
    pub fn fight_with(&mut self, players: impl Fn(&World) -> Option<Command>, seed: u64, tally: &mut Tally) {
        self.referee.restore(&self.opening);
        self.fallen.clear();
        self.fallen.extend(self.referee.world().creatures().filter(is_down).map(|who| who.id));
        let mut answers = Unattended(Generator::new(seed));
        let mut next = players(self.referee.world()).or(Some(Command::Start(Default::default())));
        while let Some(command) = next.filter(|_| self.referee.world().fight().round <= Table::ROUND_LIMIT) {
            self.events.clear();
            if self.referee.play(&command, &mut answers, &mut self.events).is_err() {
                tally.refused = tally.refused.max(Some(seed));
                break;
            }
            self.count_events(tally);
            next = players(self.referee.world());
        }
        self.count_ending(seed, tally);
    }

    fn count_events(&mut self, tally: &mut Tally) {
        for event in &self.events {
            match event {
                Event::TurnBegan { .. } => self.turns += 1,
                Event::LifeChanged { who, life, .. } if *life != Life::Up && !self.fallen.contains(who) => {
                    self.fallen.push(*who);
                    let who = self.referee.world().creature(*who);
                    let at = Some(who.position()).filter(|at| at.away.is_none());
                    add(&mut tally.falls, at.map(|at| ((at.map, at.square, who.side()), 1)));
                }
                Event::Used(usage) if self.scarce.contains(&(usage.who, usage.origin.name.clone())) => {
                    add(&mut tally.spent, [((usage.who, Resource::Use(usage.origin.name.clone())), 1)]);
                }
                _ => {}
            }
        }
    }

    fn count_ending(&self, seed: u64, tally: &mut Tally) {
        let (world, fight) = (self.referee.world().field(), self.referee.world().fight());
        tally.fights += 1;
        add(&mut tally.endings, [(fight.winner(), 1)]);
        add(&mut tally.rounds, [(fight.round.min(Table::ROUND_LIMIT), 1)]);
        add(&mut tally.ranking, [(self.merit(), Peers { count: 1, highest_seed: seed })]);
        for before in &self.opening.creatures {
            let who = world.creature(before.identity.id);
            let fate = Fate {
                dropped: self.fallen.contains(&who.id).into(),
                died: (who.health().life == Life::Dead).into(),
                hp_lost: before.health.hp.saturating_sub(who.health().hp).into(),
            };
            add(&mut tally.fates, [(who.id, fate)]);
            if let Some((had, has)) = before.slots.as_ref().and_then(|had| Some((had, who.get::<Slots>()?))) {
                let spent = (1..).zip(had.iter().zip(has.iter())).filter(|(_, (had, has))| had > has);
                let spent =
                    spent.map(|(level, (had, has))| ((who.id, Resource::Slot(level)), u64::from(had - has)));
                add(&mut tally.spent, spent);
            }
        }
    }

    fn merit(&self) -> Merit {
        let world = self.referee.world();
        let percent_left = |is_home: bool| {
            let members = world.creatures().filter(|who| (who.side() == self.home) == is_home);
            let (left, whole) = members.fold((0, 0), |(left, whole), who| {
                (left + i64::from(who.health().hp), whole + i64::from(who.stats().hp.get()))
            });
            100 * left / whole.max(1)
        };
        Merit {
            result: match world.fight().winner() {
                Some(side) if side == self.home => Ordering::Greater,
                Some(_) => Ordering::Less,
                None => Ordering::Equal,
            },
            survivors: world.living().filter(|who| who.side() == self.home).count(),
            lead: percent_left(true) - percent_left(false),
        }
    }
}

fn is_down(who: &Creature) -> bool {
    who.health().life != Life::Up
}

/// What comes back every turn is no resource.
fn is_scarce(known: &Known) -> bool {
    matches!(known.power.uses.as_deref(), Some(Uses::Recharge(_) | Uses::Per(_, Period::Rest | Period::Day)))
        || matches!(known.vessel, Vessel::Item(item) if known.owner.world.item(item).kind().consumable)
}
