//! What a side remembers of one map.

use fixedbitset::FixedBitSet;
use itertools::iproduct;

use crate::{
    command::Brush,
    grid::{Board, DoorId, Square},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fog {
    Unknown,
    Remembered,
    InSight,
}

/// Its sets of squares run row by row.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Chart {
    pub explored: FixedBitSet,
    /// By the GM's brush, which no sight gets through.
    pub concealed: FixedBitSet,
    /// Whether each door was open when last seen.
    doors: Vec<bool>,
}

impl Chart {
    pub fn blank(board: &Board) -> Self {
        let nothing = FixedBitSet::with_capacity(board.map().terrain.len());
        let doors = board.map().doors.iter().map(|door| door.open).collect();
        Self { explored: nothing.clone(), concealed: nothing, doors }
    }

    pub fn is_blank(&self) -> bool {
        self.explored.is_clear()
    }

    pub fn has_news(&self, board: &Board, seen: &FixedBitSet) -> bool {
        !seen.is_subset(&self.explored) || self.moved_doors(board, seen).next().is_some()
    }

    pub fn learn(&mut self, board: &Board, seen: &FixedBitSet) {
        self.explored.union_with(seen);
        for door in self.moved_doors(board, seen).collect::<Vec<_>>() {
            self.doors[door.index()] = board.is_open(door);
        }
    }

    fn moved_doors(&self, board: &Board, seen: &FixedBitSet) -> impl Iterator<Item = DoorId> {
        let moved = board
            .doors()
            .map(|(door, _)| door)
            .filter(|&door| self.doors[door.index()] != board.is_open(door));
        moved.filter(|&door| shows_door(board, seen, door))
    }

    pub fn brush(&mut self, board: &Board, brush: &Brush) {
        let (map, last) = (board.map(), board.map().last_square());
        let mut squares = FixedBitSet::with_capacity(map.terrain.len());
        let whole = brush.blocks.is_empty().then_some([Square::default(), last]);
        for [a, b] in brush.blocks.iter().copied().chain(whole) {
            let span = |a: i32, b: i32, last: i32| a.min(b).max(0)..=a.max(b).min(last);
            squares.extend(
                iproduct!(span(a.y, b.y, last.y), span(a.x, b.x, last.x))
                    .filter_map(|(y, x)| map.index(Square::new(x, y))),
            );
        }
        if brush.reveals {
            self.concealed.difference_with(&squares);
            self.learn(board, &squares);
        } else {
            self.concealed.union_with(&squares);
            self.explored.difference_with(&squares);
        }
    }

    /// Puts the doors as they were last seen.
    pub fn redraw(&self, board: &mut Board) {
        self.doors.iter().enumerate().for_each(|(door, &open)| board.set_open(DoorId::new(door), open));
    }
}

pub(super) fn shows_door(board: &Board, seen: &FixedBitSet, door: DoorId) -> bool {
    let (map, door) = (board.map(), board.map().doors[door.index()]);
    let is_seen = |square| map.index(square).is_some_and(|index| seen[index]);
    door.fills.map_or_else(|| door.leaf.squares().any(is_seen), is_seen)
}
