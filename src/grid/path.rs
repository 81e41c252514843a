//! The cheapest way from one square to another.

use super::{Board, Diagonals, Direction, Feet, Footprint, Homing, Square, Stride, search::Effort};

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
        self.board.ways_from(self.body.at(from)).contains(direction).then_some(())?;
        let (to, (length, stride)) = (from + direction, self.diagonals.step(direction, stride));
        Some(Pace { to, cost: self.price(to, length)?, stride })
    }

    /// Of a step that no wall is across.
    pub(super) fn price(&self, to: Square, length: Feet) -> Option<Feet> {
        let body = Some(self.body.at(to)).filter(|&body| self.board.admits(body))?;
        Some(length * (self.toll)(body)?)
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
        let rank = |square, stride, so_far| {
            let body = self.body.at(square);
            let steps = (body.steps_to(target) - within.squares()).max(0) as u32;
            let (dx, dy) = body.offset_to(target);
            let diagonals = (dx.abs().min(dy.abs()) - within.squares()).max(0) as u32;
            // No square is tried twice, so no step may lower this by more than it costs.
            let to_go = self.diagonals.distance_in(stride, body, target) - within;
            Some(so_far + Effort::new(to_go, steps, diagonals, 0))
        };
        self.search(target.origin, rank, arrived)
    }

    /// A path to a square where `arrived` holds, which one of the homings must lead to. It leans towards
    /// `mark`. From nearby it is a cheapest one. From afar it is greedier, as the crowd will have moved.
    pub fn path_home(
        &self,
        homings: &[Homing],
        mark: Footprint,
        arrived: impl Fn(Square) -> bool,
    ) -> Option<Vec<Pace>> {
        const NEARBY: u32 = 12;
        let steps = |square| homings.iter().filter_map(|homing| homing.steps_from(square)).min();
        let rank = |square, _, so_far: Effort| {
            let (steps, (dx, dy)) = (steps(square)?, self.body.at(square).offset_to(mark));
            let to_go = Feet::SQUARE * (steps + steps.saturating_sub(NEARBY));
            Some(Effort::new(so_far.cost() + to_go, steps, 0, (dx * dx + dy * dy) as u32))
        };
        self.search(mark.origin, rank, |square| steps(square) == Some(0) && arrived(square))
    }
}
