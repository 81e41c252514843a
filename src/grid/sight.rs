//! What can be seen, and so reached by a blow or a blast, past walls and closed doors.

use fixedbitset::FixedBitSet;
use itertools::{Itertools, iproduct};

use super::{Board, Direction, DoorId, Footprint, Point, Segment, Square, barriers::Barrier};
use crate::names::keywords;

/// How far from its square's centre a body shows, along each axis.
const BULK: i32 = Point::SQUARE * 2 / 5;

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
        if !self.in_sight(viewer, target) {
            return Cover::Total;
        }
        let middle = Point::centre_of(viewer);
        let corners = middle.corners((viewer.side - 1) * Point::SQUARE / 2 + BULK);
        let eyes = [middle]
            .into_iter()
            .chain(corners.into_iter().filter(|&eye| self.is_clear(Segment(middle, eye))));
        let hidden = iproduct!(eyes, target.squares()).map(|(eye, square)| {
            let heart = Point::centre_of(square);
            let hides = |&corner: &Point| {
                !self.is_clear(Segment(eye, corner)) && self.is_clear(Segment(heart, corner))
            };
            heart.corners(BULK).into_iter().filter(hides).count()
        });
        match hidden.take_while_inclusive(|&count| count > 0).min() {
            Some(0) => Cover::None,
            Some(1 | 2) => Cover::Half,
            _ => Cover::ThreeQuarters,
        }
    }

    /// False when either body has total cover from the other. Always the same both ways.
    pub fn in_sight(&self, a: Footprint, b: Footprint) -> bool {
        let shows = |a, b| {
            let wall = self.obstacle(Segment::between(a, b), |door| self.is_open(door));
            wall.is_none_or(|wall| self.glimpses(a, b, wall) || self.glimpses(b, a, wall))
        };
        self.barriers.is_empty() || a.squares().any(|a| b.squares().any(|b| shows(a, b)))
    }

    /// The squares in sight of a body, row by row. It spreads from the body, so that the cost
    /// follows what is seen and not the size of the map.
    pub fn field_of_view(&self, viewer: Footprint) -> FixedBitSet {
        let map = self.map();
        let mut seen = FixedBitSet::with_capacity(map.terrain.len());
        if self.barriers.is_empty() {
            seen.insert_range(..);
            return seen;
        }
        let (mut tried, mut frontier) = (seen.clone(), viewer.squares().collect_vec());
        while let Some(square) = frontier.pop() {
            if let Some(index) = map.index(square)
                && !tried.put(index)
                && self.fits(square.into())
                && self.in_sight(viewer, square.into())
            {
                seen.insert(index);
                frontier.extend(Direction::ALL.iter().map(|&way| square + way));
            }
        }
        seen
    }

    /// Adds the walls and closed doors that border a set of squares, since their faces show.
    pub fn add_bordering_walls(&self, squares: &mut FixedBitSet) {
        let map = self.map();
        let around =
            squares.ones().flat_map(|index| Direction::ALL.iter().map(move |&way| map.square(index) + way));
        let walls = around
            .filter_map(|square| {
                map.index(square).filter(|&index| !squares[index] && !self.fits(square.into()))
            })
            .collect_vec();
        squares.extend(walls);
    }

    pub fn is_clear(&self, line: Segment) -> bool {
        self.is_clear_if(line, |door| self.is_open(door))
    }

    pub(super) fn is_clear_if(&self, line: Segment, is_open: impl Fn(DoorId) -> bool) -> bool {
        self.obstacle(line, is_open).is_none()
    }

    /// A wall or closed door that the line touches.
    fn obstacle(&self, line: Segment, is_open: impl Fn(DoorId) -> bool) -> Option<Segment> {
        let blocks = |barrier: &&Barrier| {
            barrier.segment.touches(line) && !barrier.is_a_window && !barrier.door.is_some_and(&is_open)
        };
        let barrier = line.squares().find_map(|square| self.barriers.touching(square).iter().find(blocks))?;
        Some(barrier.segment)
    }

    /// Whether a corner of the target shows. One that a wall cuts off is no part of the body.
    /// The `wall` that hides its middle most often hides the rest, so that is tried before any search.
    fn glimpses(&self, viewer: Square, target: Square, wall: Segment) -> bool {
        let (eye, heart) = (Point::centre_of(viewer), Point::centre_of(target));
        let shows = |corner| {
            let line = Segment(eye, corner);
            !wall.touches(line) && self.is_clear(line) && self.is_clear(Segment(heart, corner))
        };
        heart.corners(BULK).into_iter().any(shows)
    }
}
