//! What can be seen, and so reached by a blow or a blast, past walls and closed doors.

use itertools::iproduct;

use super::{Board, DoorId, Footprint, Point, Segment, Square};

/// How far from its square's centre a body shows, along each axis.
const BULK: i32 = Point::SQUARE * 2 / 5;

impl Board {
    /// False when either body has total cover from the other. Always the same both ways.
    pub fn in_sight(&self, a: Footprint, b: Footprint) -> bool {
        self.barriers.is_empty()
            || iproduct!(a.squares(), b.squares()).any(|(a, b)| {
                self.is_clear(Segment::between(a, b)) || self.glimpses(a, b) || self.glimpses(b, a)
            })
    }

    pub fn is_clear(&self, line: Segment) -> bool {
        self.is_clear_if(line, |door| self.is_open(door))
    }

    pub(super) fn is_clear_if(&self, line: Segment, is_open: impl Fn(DoorId) -> bool) -> bool {
        let mut near = line.squares().flat_map(|square| self.barriers.touching(square));
        !near.any(|barrier| barrier.segment.touches(line) && !barrier.door.is_some_and(&is_open))
    }

    /// Whether a corner of the target shows. One that a wall cuts off is no part of the body.
    fn glimpses(&self, viewer: Square, target: Square) -> bool {
        let (eye, heart) = (Point::centre_of(viewer), Point::centre_of(target));
        let shows = |corner| self.is_clear(Segment(eye, corner)) && self.is_clear(Segment(heart, corner));
        heart.corners(BULK).into_iter().any(shows)
    }
}
