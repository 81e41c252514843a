//! The two searches behind every path. They file squares in flat tables, since hashing them was most of the work.

use std::{cmp::Reverse, collections::BinaryHeap, iter};

use super::{Diagonals, Feet, Footprint, Pace, Square, Stride, Walker};

/// Four figures, compared in order, that add up along a path.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, derive_more::Add)]
pub(super) struct Effort(u128);

impl Effort {
    /// Below the figures there is room for a trail's number.
    const SPARE_BITS: u32 = 24;

    pub fn new(cost: Feet, second: u32, third: u32, last: u32) -> Self {
        let [cost, second, third, last] = [cost.0, second, third, last].map(u128::from);
        Self((cost << 96) + (second << 76) + (third << 56) + (last << Self::SPARE_BITS))
    }

    pub fn cost(self) -> Feet {
        Feet((self.0 >> 96) as u32)
    }
}

/// One way of getting to a square.
#[derive(Clone, Copy)]
struct Trail {
    pace: Pace,
    effort: Effort,
    before: usize,
    is_closed: bool,
}

impl<Toll: Fn(Footprint) -> Option<u32>> Walker<'_, Toll> {
    /// A*. `rank` orders the squares to try, given the effort so far, or rules one out. Among equally cheap
    /// ways to a square it takes the fewest steps, then diagonals, and then the nearest to the line to `mark`.
    pub(super) fn search(
        &self,
        mark: Square,
        rank: impl Fn(Square, Stride, Effort) -> Option<Effort>,
        arrived: impl Fn(Square) -> bool,
    ) -> Option<Vec<Pace>> {
        const USUAL_TRAILS: usize = 64;
        let start = self.body.origin;
        let (dx, dy) = (mark.x - start.x, mark.y - start.y);
        let drift = |at: Square| ((at.x - start.x) * dy - (at.y - start.y) * dx).unsigned_abs();
        // Each slot has its best trail's number. Number 0 stands for none.
        let (mut best, mut trails) = (vec![0_u32; self.slots()], Vec::with_capacity(USUAL_TRAILS));
        let pace = Pace { to: start, cost: Feet::ZERO, stride: self.stride };
        trails.extend([Trail { pace, effort: Effort::default(), before: 0, is_closed: false }; 2]);
        best[self.slot(start, self.stride)] = 1;
        let (mut open, mut here) = (BinaryHeap::with_capacity(USUAL_TRAILS), 1);
        while !arrived(trails[here].pace.to) {
            trails[here].is_closed = true;
            let Trail { pace: Pace { to: from, stride, .. }, effort: so_far, .. } = trails[here];
            for way in self.board.ways_from(self.body.at(from)) {
                let (to, (length, stride)) = (from + way, self.diagonals.step(way, stride));
                let slot = &mut best[self.slot(to, stride)];
                let effort = |cost| so_far + Effort::new(cost, 1, way.is_diagonal().into(), drift(to));
                let rival = &mut trails[*slot as usize];
                let is_worth_it = |cost| *slot == 0 || !rival.is_closed && effort(cost) < rival.effort;
                if is_worth_it(length)
                    && let Some(cost) = self.price(to, length).filter(|&cost| is_worth_it(cost))
                    && let Some(rank) = rank(to, stride, effort(cost))
                {
                    rival.is_closed = true;
                    *slot = trails.len() as u32;
                    open.push(Reverse(rank.0 | u128::from(*slot)));
                    trails.push(Trail {
                        pace: Pace { to, cost, stride },
                        effort: effort(cost),
                        before: here,
                        is_closed: false,
                    });
                }
            }
            let mut numbers =
                iter::from_fn(|| open.pop()).map(|Reverse(rank)| rank as usize % (1 << Effort::SPARE_BITS));
            here = numbers.find(|&number| !trails[number].is_closed)?;
        }
        let back = iter::successors(Some(&trails[here]), |trail| Some(&trails[trail.before]));
        let mut path: Vec<_> = back.take_while(|trail| trail.before > 0).map(|trail| trail.pace).collect();
        path.reverse();
        Some(path)
    }

    /// Every square it can get to and the cost, cheapest first, starting with its own.
    pub fn reachable(&self) -> impl Iterator<Item = (Square, Feet)> {
        const USUAL_FRONTIER: usize = 64;
        const UNREACHED: Feet = Feet(u32::MAX);
        let mut best = vec![UNREACHED; self.slots()];
        best[self.slot(self.body.origin, self.stride)] = Feet::ZERO;
        // Costs are few and small, so it takes all of one cost at a time, with no heap.
        let (mut now, mut later) = (Vec::with_capacity(USUAL_FRONTIER), Vec::with_capacity(USUAL_FRONTIER));
        later.push((Feet::ZERO, self.body.origin, self.stride));
        iter::from_fn(move || {
            loop {
                let Some((cost, from, stride)) = now.pop() else {
                    let least = later.iter().map(|&(cost, ..)| cost).min()?;
                    now.extend(later.extract_if(.., |&mut (cost, ..)| cost == least));
                    now.reverse();
                    continue;
                };
                if best[self.slot(from, stride)] < cost {
                    continue;
                }
                for way in self.board.ways_from(self.body.at(from)) {
                    let (to, (length, stride)) = (from + way, self.diagonals.step(way, stride));
                    let known = &mut best[self.slot(to, stride)];
                    if cost + length < *known
                        && let Some(price) = self.price(to, length).filter(|&price| cost + price < *known)
                    {
                        *known = cost + price;
                        later.push((*known, to, stride));
                    }
                }
                let with = |stride| (best[self.slot(from, stride)], stride == Stride::Long);
                if self.diagonals == Diagonals::Equal
                    || with(stride) == with(Stride::Short).min(with(Stride::Long))
                {
                    return Some((from, cost));
                }
            }
        })
    }

    /// One for each square, and stride if strides differ.
    fn slots(&self) -> usize {
        self.board.map().terrain.len() * if self.diagonals == Diagonals::Equal { 1 } else { 2 }
    }

    /// Only the start can be off the map, and nothing leads from there.
    fn slot(&self, square: Square, stride: Stride) -> usize {
        let index = self.board.map().index(square).unwrap_or_default();
        if self.diagonals == Diagonals::Equal { index } else { 2 * index + stride as usize }
    }
}
