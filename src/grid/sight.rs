//! What can be seen, and so reached by a blow or a blast, past walls and closed doors.

use std::cell::RefCell;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::{
    Board, Direction, DoorId, Footprint, Point, Segment, Square,
    lines::{BULK, Lines},
    recall::{Key, Matter},
};
use crate::names::keywords;

keywords! {
    pub enum Cover as "cover" { None, Half, ThreeQuarters, Total }
}

impl Cover {
    /// What it adds to AC and to DEX saves.
    pub fn bonus(self) -> i32 {
        [0, 2, 5, 0][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["no cover", "half cover", "three-quarters cover", "total cover"][self as usize]
    }
}

/// The squares in sight of a body.
pub struct FieldOfView {
    /// Row by row.
    pub squares: FixedBitSet,
    /// No other door would change it by opening or closing.
    pub doors: Vec<DoorId>,
}

impl Footprint {
    /// Whether the line between two squares' centres passes through a body here.
    pub fn screens(self, from: Square, to: Square) -> bool {
        Segment::between(from, to)
            .touches_box(Point::centre_of(self), (self.side - 1) * Point::SQUARE / 2 + BULK)
    }
}

impl Board {
    /// What walls give. The viewer leans to its best corner and picks the target's most open square:
    /// one or two of that square's corners hidden is half cover, and more is three-quarters.
    pub fn cover(&self, viewer: Footprint, target: Footprint) -> Cover {
        if self.barriers.is_empty() {
            return Cover::None;
        }
        Cover::ALL[usize::from(
            self.recall(Matter::Cover, viewer, target, |lines| lines.cover(viewer, target) as u8),
        )]
    }

    /// False when either body has total cover from the other. Always the same both ways.
    pub fn in_sight(&self, a: Footprint, b: Footprint) -> bool {
        self.barriers.is_empty() || self.recall(Matter::Sight, a, b, |lines| lines.in_sight(a, b).into()) > 0
    }

    /// Whether nothing is between a point and a square's centre.
    pub(super) fn shines_on(&self, from: Point, square: Square) -> bool {
        let line = Segment(from, Point::centre_of(square));
        match from == Point::centre_of(from.square()) && self.has_walls() {
            true => {
                self.recall(Matter::CentreLine, from.square().into(), square.into(), |lines| {
                    lines.is_clear(line).into()
                }) > 0
            }
            false => self.is_clear(line),
        }
    }

    #[inline]
    fn recall(&self, matter: Matter, from: Footprint, to: Footprint, trace: impl Fn(Lines) -> u8) -> u8 {
        let is_open = |door| self.is_open(door);
        let work_out = |is_open: &dyn Fn(DoorId) -> bool| trace(Lines { barriers: &self.barriers, is_open });
        let Some(key) = Key::new(self.map(), matter, from, to) else { return work_out(&is_open) };
        self.recall.find(key, is_open).unwrap_or_else(|| self.recall.learn(key, is_open, work_out))
    }

    /// It spreads from the body, so that the cost follows what is seen and not the size of the map.
    pub fn field_of_view(&self, viewer: Footprint) -> FieldOfView {
        let map = self.map();
        let mut seen = FixedBitSet::with_capacity(map.terrain.len());
        if self.barriers.is_empty() {
            seen.insert_range(..);
            return FieldOfView { squares: seen, doors: Vec::new() };
        }
        let doors = RefCell::new(Vec::new());
        let is_open = |door| {
            doors.borrow_mut().push(door);
            self.is_open(door)
        };
        let lines = Lines { barriers: &self.barriers, is_open: &is_open };
        let stands_open = |square| {
            doors
                .borrow_mut()
                .extend(self.barriers.touching(square).iter().filter_map(|barrier| barrier.door));
            self.fits(square.into())
        };
        let (mut tried, mut frontier) = (seen.clone(), viewer.squares().collect_vec());
        while let Some(square) = frontier.pop() {
            if let Some(index) = map.index(square)
                && !tried.put(index)
                && stands_open(square)
                && lines.in_sight(viewer, square.into())
            {
                seen.insert(index);
                frontier.extend(Direction::ALL.iter().map(|&way| square + way));
            }
        }
        FieldOfView { squares: seen, doors: doors.take().into_iter().sorted().dedup().collect() }
    }

    /// Adds the walls and closed doors that border a set of squares, since their faces show.
    pub fn add_bordering_walls(&self, squares: &mut FixedBitSet) {
        let map = self.map();
        let is_in = |square| map.index(square).is_some_and(|index| squares[index]);
        let borders = |&index: &usize| Direction::ALL.iter().any(|&way| is_in(map.square(index) + way));
        let walls = self.filled_squares().filter(borders).collect_vec();
        squares.extend(walls);
    }

    pub fn is_clear(&self, line: Segment) -> bool {
        self.is_clear_if(line, |door| self.is_open(door))
    }

    pub(super) fn is_clear_if(&self, line: Segment, is_open: impl Fn(DoorId) -> bool) -> bool {
        Lines { barriers: &self.barriers, is_open: &is_open }.is_clear(line)
    }
}
