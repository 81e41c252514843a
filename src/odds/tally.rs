//! What any number of fights came to. It holds whole numbers only, so the order of merging cannot matter,
//! and its size is bounded by the scene.

use std::{cmp::Ordering, collections::BTreeMap, ops::Add};

use super::Chance;
use crate::{
    command::{CreatureId, SideId},
    grid::{MapId, Square},
    names::{Name, keywords},
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub fights: u64,
    /// By winner. With none, it was a draw.
    pub endings: BTreeMap<Option<SideId>, u64>,
    /// By the round in which they ended.
    pub rounds: BTreeMap<u32, u64>,
    pub fates: BTreeMap<CreatureId, Fate>,
    /// Summed over all fights.
    pub spent: BTreeMap<(CreatureId, Resource), u64>,
    /// Where creatures first dropped, and whose they were.
    pub falls: BTreeMap<(MapId, Square, SideId), u64>,
    /// The seed of a fight that was left as a draw because the rules refused a bot, which is a bug.
    pub refused: Option<u64>,
    pub(super) ranking: BTreeMap<Merit, Peers>,
}

/// Summed over all fights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, derive_more::Add)]
pub struct Fate {
    /// To 0 HP or to death, at least once.
    pub dropped: u64,
    pub died: u64,
    /// From the opening to the end, so less any healing.
    pub hp_lost: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
pub enum Resource {
    #[display("level {_0} slots")]
    Slot(u8),
    /// A power with limited uses, or one that uses up its item.
    Use(Name),
}

keywords! {
    /// As the heroes see it, or with no heroes, the first side.
    pub enum Example as "example" { Typical, Best, Worst }
}

/// How well a fight went, the weightiest thing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Merit {
    /// Against a draw.
    pub result: Ordering,
    pub survivors: usize,
    /// The percentage of its hit points that the side has left, less that of its foes.
    pub lead: i64,
}

/// The fights of one merit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Peers {
    pub count: u64,
    pub highest_seed: u64,
}

impl Add for Peers {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { count: self.count + other.count, highest_seed: self.highest_seed.max(other.highest_seed) }
    }
}

impl Tally {
    pub fn merge(&mut self, other: Self) {
        self.fights += other.fights;
        add(&mut self.endings, other.endings);
        add(&mut self.rounds, other.rounds);
        add(&mut self.fates, other.fates);
        add(&mut self.spent, other.spent);
        add(&mut self.falls, other.falls);
        add(&mut self.ranking, other.ranking);
        self.refused = self.refused.max(other.refused);
    }

    pub fn wins(&self, side: SideId) -> Chance {
        self.chance(self.endings.get(&Some(side)).copied().unwrap_or_default())
    }

    pub fn draws(&self) -> Chance {
        self.chance(self.endings.get(&None).copied().unwrap_or_default())
    }

    /// That of the ending whose chance is least certain.
    pub fn margin(&self) -> f64 {
        self.endings.values().map(|&times| self.chance(times).margin()).reduce(f64::max).unwrap_or(1.0)
    }

    pub fn drops(&self, who: CreatureId) -> Chance {
        self.chance(self.fate(who).dropped)
    }

    pub fn dies(&self, who: CreatureId) -> Chance {
        self.chance(self.fate(who).died)
    }

    pub fn mean_hp_lost(&self, who: CreatureId) -> f64 {
        self.mean(self.fate(who).hp_lost)
    }

    pub fn mean_rounds(&self) -> f64 {
        self.mean(self.rounds.iter().map(|(&round, count)| u64::from(round) * count).sum())
    }

    /// How much of each thing it spends in a fight.
    pub fn mean_spent(&self, who: CreatureId) -> impl Iterator<Item = (&Resource, f64)> {
        let own = self.spent.iter().filter(move |((spender, _), _)| *spender == who);
        own.map(|((_, resource), &total)| (resource, self.mean(total)))
    }

    /// For [`record`](super::record). The typical fight is the median one.
    pub fn seed_of(&self, example: Example) -> Option<u64> {
        let worse = match example {
            Example::Worst => 0,
            Example::Typical => self.fights / 2,
            Example::Best => self.fights.checked_sub(1)?,
        };
        let mut passed = 0;
        self.ranking.values().find_map(|peers| {
            passed += peers.count;
            (passed > worse).then_some(peers.highest_seed)
        })
    }

    fn fate(&self, who: CreatureId) -> Fate {
        self.fates.get(&who).copied().unwrap_or_default()
    }

    fn chance(&self, times: u64) -> Chance {
        Chance { times, out_of: self.fights }
    }

    fn mean(&self, total: u64) -> f64 {
        total as f64 / self.fights.max(1) as f64
    }
}

pub(super) fn add<Key: Ord, Sum: Add<Output = Sum> + Copy>(
    sums: &mut BTreeMap<Key, Sum>,
    more: impl IntoIterator<Item = (Key, Sum)>,
) {
    for (key, amount) in more {
        sums.entry(key).and_modify(|sum| *sum = *sum + amount).or_insert(amount);
    }
}
