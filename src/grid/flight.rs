//! Straight lines across the grid, for whatever is thrown or pushed.

use super::{Board, Diagonals, Direction, Feet, Footprint, Square, Step, Stride};

/// Any direction at all, as a vector that is not zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Heading(i64, i64);

impl Heading {
    pub fn new(dx: i64, dy: i64) -> Option<Self> {
        ((dx, dy) != (0, 0)).then_some(Self(dx, dy))
    }

    pub fn reversed(self) -> Self {
        Self(-self.0, -self.1)
    }

    /// The endless run of steps that stays nearest to the line.
    fn steps(self) -> impl Iterator<Item = Direction> {
        let major = self.0.abs().max(self.1.abs());
        // Halves round away from the start, so that a mirrored flight is the same flight.
        let after =
            move |steps: i64, axis: i64| axis.signum() * ((2 * steps * axis.abs() + major) / (2 * major));
        (0..).filter_map(move |n| {
            let delta = |axis| (after(n + 1, axis) - after(n, axis)) as i32;
            Direction::of(delta(self.0), delta(self.1))
        })
    }
}

impl From<Direction> for Heading {
    fn from(direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        Self(dx.into(), dy.into())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flight {
    /// Each square passed, the start left out.
    pub squares: Vec<Square>,
    pub end: FlightEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlightEnd {
    /// It went the whole distance.
    Spent,
    Wall {
        left: Feet,
    },
    OffTheEdge {
        left: Feet,
    },
}

impl Board {
    pub fn flight(
        &self,
        mut body: Footprint,
        heading: Heading,
        distance: Feet,
        diagonals: Diagonals,
    ) -> Flight {
        let mut flight = Flight { squares: Vec::new(), end: FlightEnd::Spent };
        let (mut left, mut stride) = (distance, Stride::Short);
        for direction in heading.steps() {
            let length;
            (length, stride) = diagonals.step(direction, stride);
            if length > left {
                break;
            }
            match self.step(body, direction) {
                Step::Clear => body.origin = body.origin + direction,
                Step::Blocked => return Flight { end: FlightEnd::Wall { left }, ..flight },
                Step::OffTheEdge => return Flight { end: FlightEnd::OffTheEdge { left }, ..flight },
            }
            flight.squares.push(body.origin);
            left = left - length;
        }
        flight
    }
}
