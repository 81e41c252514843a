//! The cheapest way from one square to another.

use itertools::Itertools;
use pathfinding::{
    num_traits::Zero,
    prelude::{astar, dijkstra_reach},
};

use super::{Board, Diagonals, Direction, Feet, Footprint, Square, Step, Stride};

/// One step of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    pub to: Square,
    pub cost: Feet,
    /// The diagonal count after it.
    pub stride: Stride,
}

/// A body about to walk, and what the ground costs it.
#[derive(Clone, Copy)]
pub struct Walker<'a, Toll> {
    pub board: &'a Board,
    pub diagonals: Diagonals,
    pub body: Footprint,
    pub stride: Stride,
    /// Feet spent for each foot moved into a footprint, or `None` where it may not go.
    pub toll: Toll,
}

impl<Toll: Fn(Footprint) -> Option<u32>> Walker<'_, Toll> {
    pub fn pace(&self, from: Square, stride: Stride, direction: Direction) -> Option<Pace> {
        if self.board.step(self.body.at(from), direction) != Step::Clear {
            return None;
        }
        let to = from + direction;
        let (length, stride) = self.diagonals.step(direction, stride);
        Some(Pace { to, cost: length * (self.toll)(self.body.at(to))?, stride })
    }

    /// Among the cheapest paths, the one of fewest steps, and among those the straightest: the one
    /// with the fewest diagonals, nearest to the line.
    pub fn path_to(&self, goal: Square) -> Option<Vec<Pace>> {
        self.path_towards(self.body.at(goal), Feet::ZERO, |square| square == goal)
    }

    /// The best path to any square where `arrived` holds, all of which lie `within` a target.
    pub fn path_towards(
        &self,
        target: Footprint,
        within: Feet,
        arrived: impl Fn(Square) -> bool,
    ) -> Option<Vec<Pace>> {
        let start = self.body.origin;
        let (dx, dy) = (target.origin.x - start.x, target.origin.y - start.y);
        let drift = |at: Square| u64::from(((at.x - start.x) * dy - (at.y - start.y) * dx).unsigned_abs());
        let (nodes, _) = astar(
            &(start, self.stride),
            |&(from, stride)| {
                let effort = move |pace: &Pace| Effort {
                    cost: pace.cost,
                    steps: 1,
                    diagonals: u32::from(pace.to.x != from.x && pace.to.y != from.y),
                    drift: drift(pace.to),
                };
                self.paces(from, stride).map(move |pace| ((pace.to, pace.stride), effort(&pace)))
            },
            |&(square, _)| {
                let body = self.body.at(square);
                let steps = (body.steps_to(target) - within.squares()).max(0) as u32;
                let (dx, dy) = body.offset_to(target);
                let diagonals = (dx.abs().min(dy.abs()) - within.squares()).max(0) as u32;
                Effort { cost: self.diagonals.distance(body, target) - within, steps, diagonals, drift: 0 }
            },
            |&(square, _)| arrived(square),
        )?;
        let pace = |((from, stride), (to, _)): ((Square, Stride), (Square, Stride))| {
            self.pace(from, stride, from.direction_to(to)?)
        };
        nodes.into_iter().tuple_windows().map(pace).collect()
    }

    /// Every square it can get to and the cost, cheapest first, starting with its own.
    pub fn reachable(&self) -> impl Iterator<Item = (Square, Feet)> {
        let next = |&(from, stride): &(Square, Stride)| {
            self.paces(from, stride).map(|pace| ((pace.to, pace.stride), pace.cost.0))
        };
        dijkstra_reach(&(self.body.origin, self.stride), next)
            .map(|reached| (reached.node.0, Feet(reached.total_cost)))
            .unique_by(|&(square, _)| square)
    }

    fn paces(&self, from: Square, stride: Stride) -> impl Iterator<Item = Pace> {
        Direction::ALL.iter().filter_map(move |&direction| self.pace(from, stride, direction))
    }
}

/// What paths are compared by, in order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, derive_more::Add)]
struct Effort {
    cost: Feet,
    steps: u32,
    diagonals: u32,
    /// How far its squares lie from the straight line, summed.
    drift: u64,
}

impl Zero for Effort {
    fn zero() -> Self {
        Self::default()
    }

    fn is_zero(&self) -> bool {
        *self == Self::default()
    }
}
