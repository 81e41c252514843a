//! Lengths, and the two ways of counting them across a grid.

use std::{iter::Sum, ops};

use derive_more::Display;
use serde::{Deserialize, Serialize};

use super::{Direction, Footprint};
use crate::names::keywords;

/// Arithmetic saturates, since a blast can throw someone further than any integer.
#[derive(
    Clone, Copy, Debug, Default, Display, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[display("{_0} ft")]
pub struct Feet(pub u32);

impl Feet {
    pub const ZERO: Self = Self(0);
    pub const SQUARE: Self = Self(5);

    /// The whole squares in this length.
    pub const fn squares(self) -> i32 {
        (self.0 / Self::SQUARE.0) as i32
    }
}

impl ops::Add for Feet {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl ops::Sub for Feet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl ops::Mul<u32> for Feet {
    type Output = Self;

    fn mul(self, times: u32) -> Self {
        Self(self.0.saturating_mul(times))
    }
}

impl ops::Div<u32> for Feet {
    type Output = Self;

    fn div(self, parts: u32) -> Self {
        Self(self.0 / parts)
    }
}

impl Sum for Feet {
    fn sum<I: Iterator<Item = Self>>(lengths: I) -> Self {
        lengths.fold(Self::ZERO, ops::Add::add)
    }
}

keywords! {
    /// What a diagonal step counts for.
    #[derive(Default)]
    pub enum Diagonals as "diagonal rule" {
        /// 5 ft each.
        #[default]
        Equal,
        /// 5 ft, 10 ft, 5 ft and so on.
        Alternating,
    }
}

/// Where a run of steps stands in the 5, 10, 5 count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stride {
    /// The next diagonal is 5 ft.
    #[default]
    Short,
    /// The next diagonal is 10 ft.
    Long,
}

impl Diagonals {
    /// Between the nearest squares of two blocks.
    pub fn distance(self, from: Footprint, to: Footprint) -> Feet {
        self.distance_in(Stride::Short, from, to)
    }

    /// The same for one who is part-way through the count of diagonals.
    pub(super) fn distance_in(self, stride: Stride, from: Footprint, to: Footprint) -> Feet {
        let (dx, dy) = from.offset_to(to);
        let (dx, dy) = (dx.unsigned_abs(), dy.unsigned_abs());
        match self {
            Self::Equal => Feet::SQUARE * dx.max(dy),
            Self::Alternating => {
                Feet::SQUARE * (dx.max(dy) + (dx.min(dy) + u32::from(stride == Stride::Long)) / 2)
            }
        }
    }

    /// The length of one step, and the stride after it.
    pub fn step(self, direction: Direction, stride: Stride) -> (Feet, Stride) {
        match (self == Self::Alternating && direction.is_diagonal(), stride) {
            (false, _) => (Feet::SQUARE, stride),
            (true, Stride::Short) => (Feet::SQUARE, Stride::Long),
            (true, Stride::Long) => (Feet::SQUARE * 2, Stride::Short),
        }
    }
}
