//! Everything that can block a line, filed by the squares that it touches.

use super::{DoorId, Map, Point, Segment, Square};

#[derive(Clone, Copy, Debug)]
pub(super) struct Barrier {
    pub segment: Segment,
    /// It blocks only while this door is closed.
    pub door: Option<DoorId>,
    pub is_a_window: bool,
}

#[derive(Debug)]
pub(super) struct Barriers {
    /// Empty for open ground, where every line is clear.
    by_square: Vec<Vec<Barrier>>,
    last: Square,
}

impl Barriers {
    pub fn of(map: &Map) -> Self {
        let mut barriers = Self { by_square: Vec::new(), last: map.last_square() };
        for &wall in &map.walls {
            barriers.add(Barrier { segment: wall, door: None, is_a_window: false });
        }
        for &segment in &map.windows {
            barriers.add(Barrier { segment, door: None, is_a_window: true });
        }
        for (square, _) in map.squares().zip(&map.terrain).filter(|(_, terrain)| terrain.is_solid()) {
            barriers.fill(square, None);
        }
        for (index, door) in map.doors.iter().enumerate() {
            match door.fills {
                Some(square) => barriers.fill(square, Some(DoorId::new(index))),
                None => barriers.add(Barrier {
                    segment: door.leaf,
                    door: Some(DoorId::new(index)),
                    is_a_window: false,
                }),
            }
        }
        barriers
    }

    pub fn is_empty(&self) -> bool {
        self.by_square.is_empty()
    }

    pub fn touching(&self, square: Square) -> &[Barrier] {
        self.by_square.get(self.index(square)).map_or(&[], Vec::as_slice)
    }

    /// No line crosses a square, or grazes its corner, without touching one of its diagonals.
    fn fill(&mut self, square: Square, door: Option<DoorId>) {
        let [a, b, c, d] = Point::centre_of(square).corners(Point::SQUARE / 2);
        // A line that touches a diagonal lists this square, so its neighbours need not.
        self.at(square).extend([Segment(a, c), Segment(b, d)].map(|segment| Barrier {
            segment,
            door,
            is_a_window: false,
        }));
    }

    fn add(&mut self, barrier: Barrier) {
        for square in barrier.segment.squares() {
            self.at(square).push(barrier);
        }
    }

    fn at(&mut self, square: Square) -> &mut Vec<Barrier> {
        self.by_square.resize_with(self.index(self.last) + 1, Vec::new);
        let index = self.index(square);
        &mut self.by_square[index]
    }

    /// Squares off the map share the nearest one's list, so walls along the edge are found.
    fn index(&self, square: Square) -> usize {
        (square.y.clamp(0, self.last.y) * (self.last.x + 1) + square.x.clamp(0, self.last.x)) as usize
    }
}
