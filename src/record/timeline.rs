//! The commands in force, with a quick way to any moment among them.

use std::sync::Arc;

use super::{Deed, Opening};
use crate::battle::{Battle, Event, Snapshot};

/// Cheap to clone: all that it holds is shared.
#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    pub opening: Arc<Opening>,
    deeds: Vec<Arc<Deed>>,
    /// The battle after every [`STRIDE`] deeds.
    checkpoints: Vec<Arc<Snapshot>>,
}

const STRIDE: usize = 128;

impl Timeline {
    pub(super) fn new(opening: Arc<Opening>) -> Self {
        Self { opening, deeds: Vec::new(), checkpoints: Vec::new() }
    }

    /// Oldest first.
    pub fn deeds(&self) -> &[Arc<Deed>] {
        &self.deeds
    }

    pub(super) fn push(&mut self, deed: Arc<Deed>) {
        self.deeds.push(deed);
        if self.deeds.len().is_multiple_of(STRIDE) {
            self.checkpoints.push(Arc::new(self.play_back().snapshot()));
        }
    }

    pub(super) fn pop(&mut self) -> Option<Arc<Deed>> {
        let deed = self.deeds.pop();
        self.checkpoints.truncate(self.deeds.len() / STRIDE);
        deed
    }

    /// The moment after so many deeds, as a snapshot and the events since.
    pub fn after(&self, deeds: usize) -> (&Snapshot, impl Iterator<Item = &Event>) {
        let passed = &self.checkpoints[..self.checkpoints.len().min(deeds / STRIDE)];
        let since = &self.deeds[passed.len() * STRIDE..deeds];
        (passed.last().map_or(&self.opening.state, |last| last), since.iter().flat_map(|deed| &deed.events))
    }

    pub fn end(&self) -> (&Snapshot, impl Iterator<Item = &Event>) {
        self.after(self.deeds.len())
    }

    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.deeds.iter().flat_map(|deed| &deed.events)
    }

    /// The battle at its end. No rule is consulted.
    pub fn play_back(&self) -> Battle {
        let (snapshot, since) = self.end();
        let mut battle = Battle::new(snapshot);
        since.for_each(|event| battle.apply(event));
        battle
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trial::Trial;

    #[test]
    fn every_moment_is_the_same_by_way_of_a_checkpoint_even_after_undoing_past_one() {
        let script =
            ["damage Ana 1"; STRIDE + 2].join(";") + &";undo".repeat(5) + &";damage Ana 2".repeat(STRIDE + 9);
        let table = Trial::new("").hero("Ana A1", "hp = 999").table(&script);
        let timeline = table.record().timeline();
        assert_eq!(timeline.checkpoints.len(), 2);
        let mut plain = Battle::new(&timeline.opening.state);
        for (done, deed) in (1..).zip(timeline.deeds()) {
            deed.events.iter().for_each(|event| plain.apply(event));
            let (snapshot, since) = timeline.after(done);
            let mut quick = Battle::new(snapshot);
            since.for_each(|event| quick.apply(event));
            assert_eq!(quick.snapshot(), plain.snapshot(), "after {done}");
        }
    }
}
