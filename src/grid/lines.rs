//! Tracing lines past walls and doors, which is what sight and cover come down to.

use itertools::{Itertools, iproduct};

use super::{
    Cover, DoorId, Footprint, Point, Segment, Square,
    barriers::{Barrier, Barriers},
};

/// How far from its square's centre a body shows, along each axis.
pub(super) const BULK: i32 = Point::SQUARE * 2 / 5;

#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    pub barriers: &'a Barriers,
    pub is_open: &'a dyn Fn(DoorId) -> bool,
}

impl Lines<'_> {
    pub fn cover(self, viewer: Footprint, target: Footprint) -> Cover {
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

    pub fn in_sight(self, a: Footprint, b: Footprint) -> bool {
        let shows = |a, b| {
            let wall = self.obstacle(Segment::between(a, b));
            wall.is_none_or(|wall| self.glimpses(a, b, wall) || self.glimpses(b, a, wall))
        };
        a.squares().any(|a| b.squares().any(|b| shows(a, b)))
    }

    pub fn is_clear(self, line: Segment) -> bool {
        self.obstacle(line).is_none()
    }

    /// A wall or closed door that the line touches.
    fn obstacle(self, line: Segment) -> Option<Segment> {
        let blocks = |barrier: &&Barrier| {
            barrier.segment.touches(line) && !barrier.is_a_window && !barrier.door.is_some_and(self.is_open)
        };
        let barrier = line.squares().find_map(|square| self.barriers.touching(square).iter().find(blocks))?;
        Some(barrier.segment)
    }

    /// Whether a corner of the target shows. One that a wall cuts off is no part of the body.
    /// The `wall` that hides its middle most often hides the rest, so that is tried before any search.
    fn glimpses(self, viewer: Square, target: Square, wall: Segment) -> bool {
        let (eye, heart) = (Point::centre_of(viewer), Point::centre_of(target));
        let shows = |corner| {
            let line = Segment(eye, corner);
            !wall.touches(line) && self.is_clear(line) && self.is_clear(Segment(heart, corner))
        };
        heart.corners(BULK).into_iter().any(shows)
    }
}
