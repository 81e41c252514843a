//! The odds of a fight: bots play it many times, through the same referee as live play.

mod arena;
mod chance;
mod live;
mod tally;
#[cfg(test)]
mod tests;

use std::{
    num::NonZeroUsize,
    ops::ControlFlow,
    sync::{
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

pub use arena::Arena;
use bevy_ecs::world::World;
pub use chance::Chance;
use itertools::Itertools;
pub use live::{Estimate, LiveOdds};
pub use tally::{Example, Fate, Resource, Tally};

use crate::{
    battle::{Creature, Lookup, Snapshot},
    command::Command,
    record::{Opening, Record},
    seats::Seat,
    table::{Table, TableError},
};

/// How long a thread plays before it hands in what it has.
const SHIFT: Duration = Duration::from_millis(50);

/// Which fights to play.
#[derive(Clone, Copy, Debug)]
pub struct Series {
    pub seed: u64,
    pub fights: u64,
    pub threads: NonZeroUsize,
}

impl Series {
    /// Up to this many, series with different seeds have no fight in common.
    pub const MOST_FIGHTS: u64 = 1_000_000_000;

    pub fn on_all_cores(seed: u64, fights: u64) -> Self {
        Self { seed, fights, threads: thread::available_parallelism().unwrap_or(NonZeroUsize::MIN) }
    }

    /// Plays every opening on the same seeds, and returns a tally for each.
    ///
    /// `watch` sees the tallies as they grow, on the calling thread. If it breaks, the fights under way are
    /// finished, so the result is that of a shorter series.
    pub fn play(
        self,
        openings: &[Snapshot],
        mut watch: impl FnMut(&[Tally]) -> ControlFlow<()>,
    ) -> Vec<Tally> {
        let (mut totals, next) = (vec![Tally::default(); openings.len()], AtomicU64::new(0));
        thread::scope(|scope| {
            let (hand_in, batches) = mpsc::sync_channel(self.threads.get());
            for hand_in in vec![hand_in; self.threads.get()] {
                scope.spawn(|| self.work(openings, &next, hand_in));
            }
            for batch in batches {
                totals.iter_mut().zip(batch).for_each(|(total, part)| total.merge(part));
                if watch(&totals).is_break() {
                    next.fetch_max(self.fights, Relaxed);
                }
            }
        });
        totals
    }

    fn work(self, openings: &[Snapshot], next: &AtomicU64, hand_in: mpsc::SyncSender<Vec<Tally>>) {
        let mut arenas: Vec<_> = openings.iter().map(Arena::new).collect();
        let claim = || Some(next.fetch_add(1, Relaxed)).filter(|&number| number < self.fights);
        while next.load(Relaxed) < self.fights {
            let (mut batch, began) = (vec![Tally::default(); arenas.len()], Instant::now());
            while began.elapsed() < SHIFT
                && let Some(number) = claim()
            {
                let seed = self.seed.wrapping_mul(Self::MOST_FIGHTS).wrapping_add(number);
                arenas.iter_mut().zip(&mut batch).for_each(|(arena, tally)| arena.fight(seed, tally));
            }
            if hand_in.send(batch).is_err() {
                return;
            }
        }
    }
}

/// Whether there are living creatures on two sides, and so a fight to have odds on.
pub fn is_contested(world: &World) -> bool {
    !world.living().map(Creature::side).all_equal()
}

/// Plays one fight of a series again, this time with a record.
pub fn record(name: String, opening: &Snapshot, seed: u64) -> Result<Record, TableError> {
    let opening = Opening { name, about: None, seed, state: opening.clone() };
    let mut table = Table::resume(Record::new(opening.into()));
    table.seat_everyone(Seat::Bot);
    if !table.world().fight().is_on() {
        table.submit(Command::Start(Default::default()))?;
    }
    while let Some(command) = table.automatic_command() {
        table.submit(command)?;
    }
    Ok(table.record().clone())
}
