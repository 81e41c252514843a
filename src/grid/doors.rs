//! Naming doors by square, reaching them, and getting through the ones that lie off the grid.

use itertools::{Itertools, iproduct};

use super::{Board, Direction, Door, DoorId, Footprint, Point, Segment, Square};

/// A step that an open door allows although its frame is in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Doorway {
    pub from: Square,
    pub direction: Direction,
    pub door: DoorId,
}

impl Board {
    pub fn doors(&self) -> impl Iterator<Item = (DoorId, &Door)> {
        self.map().doors.iter().enumerate().map(|(index, door)| (DoorId::new(index), door))
    }

    /// The nearest door that is in or borders a square.
    pub fn door_at(&self, square: Square) -> Option<DoorId> {
        let centre = Point::centre_of(square);
        (self.barriers.touching(square).iter())
            .filter(|barrier| barrier.segment.touches_box(centre, Point::SQUARE / 2))
            .filter_map(|barrier| barrier.door)
            .min_by_key(|&door| self.leaf(door).midpoint().distance_squared(centre))
    }

    /// A square that names this door in a command.
    pub fn square_of(&self, door: DoorId) -> Option<Square> {
        let leaf = self.leaf(door);
        leaf.squares()
            .filter(|&square| self.map().contains(square) && self.door_at(square) == Some(door))
            .min_by_key(|&square| Point::centre_of(square).distance_squared(leaf.midpoint()))
    }

    /// Whether a body is within a step of a door, with no wall between.
    pub fn reaches_door(&self, body: Footprint, door: DoorId) -> bool {
        if let Some(square) = self.map().doors[door.index()].fills {
            return body.steps_to(square.into()) <= 1;
        }
        let leaf = self.leaf(door);
        body.squares().map(Point::centre_of).any(|centre| {
            leaf.touches_box(centre, Point::SQUARE * 3 / 2)
                && self.is_clear_if(Segment(centre, leaf.midpoint()), |other| {
                    other == door || self.is_open(other)
                })
        })
    }

    fn leaf(&self, door: DoorId) -> Segment {
        self.map().doors[door.index()].leaf
    }

    /// A door that straddles two squares has its frame where their centres would pass. It gets the
    /// steps that cross nearest to its middle. Sorted.
    pub(super) fn find_doorways(&self) -> Vec<Doorway> {
        let cell = |square| self.survey(square, |_| true);
        let mut doorways = Vec::new();
        for (door, &Door { leaf, .. }) in self.doors().filter(|(_, door)| door.fills.is_none()) {
            let around = Footprint::from(leaf.midpoint().square()).grown(1).squares();
            let straight = Direction::ALL.iter().copied().filter(|direction| !direction.is_diagonal());
            let steps = iproduct!(around, straight)
                .map(|(from, direction)| {
                    (Doorway { from, direction, door }, Segment::between(from, from + direction))
                })
                .collect_vec();
            if steps
                .iter()
                .any(|(way, step)| step.touches(leaf) && cell(way.from).exits.contains(way.direction))
            {
                continue;
            }
            let nearest = steps
                .iter()
                .filter(|(_, step)| leaf.side_of(step.0) * leaf.side_of(step.1) < 0)
                .filter(|(way, _)| cell(way.from).standable && cell(way.from + way.direction).standable)
                .min_set_by_key(|(_, step)| step.midpoint().distance_squared(leaf.midpoint()));
            for &(way, _) in nearest {
                doorways.extend([
                    way,
                    Doorway { from: way.from + way.direction, direction: way.direction.opposite(), door },
                ]);
            }
        }
        doorways.sort();
        doorways
    }
}
