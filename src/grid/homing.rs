//! How many steps it is from each square to one that has a target in range and in sight, with every door open
//! and nobody in the way. It tells a search which way to go round the walls.

use std::{borrow::Cow, collections::VecDeque, sync::OnceLock};

use super::{Board, Feet, Footprint, Map, Square, recall::SCATTER};

/// On a larger map, counting steps from every square would cost more than it saves.
const MOST_SQUARES: usize = 4096;
/// The most counts that a board keeps, at two bytes each.
const MOST_KEPT: usize = 8 << 20;
const NO_WAY: u16 = u16::MAX;

pub struct Homing<'a> {
    map: &'a Map,
    quest: Quest,
    /// Row by row. Empty where the count is as the crow flies.
    steps: Cow<'a, [u16]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Quest {
    /// Of the body that walks.
    side: i32,
    target: Footprint,
    /// In squares.
    range: i32,
}

/// The counts that have been made, which threads share with no lock.
#[derive(derive_more::Debug, Default)]
pub(super) struct Homings(#[debug(skip)] OnceLock<Box<[Slot]>>);

type Slot = OnceLock<(Quest, Vec<u16>)>;

impl Homing<'_> {
    /// Never more than the true number. None where there is no way.
    #[inline]
    pub fn steps_from(&self, square: Square) -> Option<u32> {
        match self.map.index(square).and_then(|index| self.steps.get(index)) {
            Some(&steps) => (steps != NO_WAY).then_some(steps.into()),
            None => Some(self.quest.as_the_crow_flies(square)),
        }
    }
}

impl Quest {
    fn as_the_crow_flies(self, from: Square) -> u32 {
        (Footprint::new(from, self.side).steps_to(self.target) - self.range).max(0) as u32
    }

    fn count(self, board: &Board) -> Vec<u16> {
        let (map, body) = (board.map(), |square| Footprint::new(square, self.side));
        let (mut steps, mut frontier) = (vec![NO_WAY; map.terrain.len()], VecDeque::new());
        for (index, square) in map.squares().enumerate() {
            if self.as_the_crow_flies(square) == 0
                && board.fits(body(square))
                && board.in_sight(self.target, body(square))
            {
                steps[index] = 0;
                frontier.push_back((square, 0));
            }
        }
        while let Some((from, so_far)) = frontier.pop_front() {
            for to in board.ways_from(body(from)).iter().map(|way| from + way) {
                if let Some(index) =
                    map.index(to).filter(|&index| steps[index] == NO_WAY && board.admits(body(to)))
                {
                    steps[index] = so_far + 1;
                    frontier.push_back((to, so_far + 1));
                }
            }
        }
        steps
    }
}

impl Board {
    /// For a body of `side` squares.
    pub fn homing(&self, side: i32, target: Footprint, range: Feet) -> Homing<'_> {
        let map = self.map();
        let quest = Quest { side, target, range: range.squares().min(map.width.max(map.height)) };
        let is_counted = self.has_walls() && map.terrain.len() <= MOST_SQUARES;
        Homing { map, quest, steps: if is_counted { self.counts(quest) } else { Cow::default() } }
    }

    /// A quest takes the first free slot near its own. With none free, it is counted each time.
    fn counts(&self, quest: Quest) -> Cow<'_, [u16]> {
        const SLOTS_TRIED: usize = 16;
        let (map, Quest { side, target, range }) = (self.map(), quest);
        let room = (16 * map.terrain.len()).min(MOST_KEPT / map.terrain.len());
        let slots = self.homings.0.get_or_init(|| vec![Slot::new(); room].into());
        let parts = [side, target.origin.x, target.origin.y, target.side, range];
        let home = parts.iter().fold(0, |hash: u64, &part| (hash ^ part as u64).wrapping_mul(SCATTER)) >> 40;
        let near = (0..SLOTS_TRIED).map(|offset| &slots[(home as usize + offset) % room]);
        let mut filled = near.map(|slot| slot.get_or_init(|| (quest, quest.count(self.unlocked()))));
        filled
            .find(|(other, _)| *other == quest)
            .map_or_else(|| quest.count(self.unlocked()).into(), |(_, steps)| steps.into())
    }
}
