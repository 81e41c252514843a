//! Squares, the eight directions between them, and the block of squares that a body covers.

use std::{fmt, iter, ops::Add, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::names::keywords;

/// Counted from the top left, which is `A1`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr,
)]
pub struct Square {
    pub x: i32,
    pub y: i32,
}

impl Square {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn direction_to(self, neighbour: Self) -> Option<Direction> {
        Direction::of(neighbour.x - self.x, neighbour.y - self.y)
    }
}

impl Add<Direction> for Square {
    type Output = Self;

    fn add(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        Self::new(self.x + dx, self.y + dy)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut column = String::new();
        let mut rest = self.x;
        while rest >= 0 {
            column.insert(0, char::from(b'A' + (rest % 26) as u8));
            rest = rest / 26 - 1;
        }
        write!(f, "{column}{}", self.y + 1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{0}\" is not a square: write its column and row, such as B2")]
pub struct BadSquare(String);

impl FromStr for Square {
    type Err = BadSquare;

    fn from_str(text: &str) -> Result<Self, BadSquare> {
        let tidy = text.trim().to_ascii_uppercase();
        let row = tidy.trim_start_matches(|c: char| c.is_ascii_uppercase());
        let column = &tidy[..tidy.len() - row.len()];
        // Far beyond any map, yet near enough that a distance can be squared.
        match row.trim_start().parse::<u16>() {
            Ok(row @ 1..10_000) if (1..=3).contains(&column.len()) => {
                let x = column.bytes().fold(0, |x, letter| x * 26 + i32::from(letter - b'A') + 1);
                Ok(Self::new(x - 1, i32::from(row) - 1))
            }
            _ => Err(BadSquare(text.to_owned())),
        }
    }
}

keywords! {
    /// North is up.
    pub enum Direction as "direction" {
        North, NorthEast, East, SouthEast, South, SouthWest, West, NorthWest,
    }
}

impl Direction {
    pub const fn offset(self) -> (i32, i32) {
        const OFFSETS: &[(i32, i32); 8] =
            &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
        OFFSETS[self as usize]
    }

    pub fn of(dx: i32, dy: i32) -> Option<Self> {
        Self::ALL.iter().copied().find(|each| each.offset() == (dx, dy))
    }

    pub const fn is_diagonal(self) -> bool {
        self as usize % 2 == 1
    }

    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 4) % 8]
    }
}

/// A square block of squares, named by its top-left one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    pub origin: Square,
    pub side: i32,
}

impl Footprint {
    pub const fn new(origin: Square, side: i32) -> Self {
        Self { origin, side }
    }

    pub const fn at(self, origin: Square) -> Self {
        Self { origin, ..self }
    }

    /// The same block with a margin of `squares` all round.
    pub const fn grown(self, squares: i32) -> Self {
        Self::new(Square::new(self.origin.x - squares, self.origin.y - squares), self.side + 2 * squares)
    }

    /// Row by row.
    #[inline]
    pub fn squares(self) -> impl Iterator<Item = Square> + Clone {
        let (Square { x: left, y: top }, mut next) = (self.origin, self.origin);
        iter::from_fn(move || {
            let square = Some(next).filter(|square| square.y < top + self.side)?;
            next = if square.x + 1 < left + self.side {
                Square::new(square.x + 1, square.y)
            } else {
                Square::new(left, square.y + 1)
            };
            Some(square)
        })
    }

    /// Columns and rows from this block's nearest square to the other's, with their signs.
    #[inline]
    pub fn offset_to(self, other: Self) -> (i32, i32) {
        let along =
            |from: i32, to: i32| (to - (from + self.side - 1)).max(0) + (to + other.side - 1 - from).min(0);
        (along(self.origin.x, other.origin.x), along(self.origin.y, other.origin.y))
    }

    /// King's moves between the nearest squares: 0 when they overlap, 1 when adjacent.
    #[inline]
    pub fn steps_to(self, other: Self) -> i32 {
        let (dx, dy) = self.offset_to(other);
        dx.abs().max(dy.abs())
    }

    #[inline]
    pub fn overlaps(self, other: impl Into<Self>) -> bool {
        self.steps_to(other.into()) == 0
    }
}

impl From<Square> for Footprint {
    fn from(square: Square) -> Self {
        Self::new(square, 1)
    }
}
