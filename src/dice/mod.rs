//! Dice, the generator behind them, and rolls that can explain themselves.

mod d20;
mod faces;
mod modifier;

use std::{fmt, str::FromStr};

pub use d20::{D20Roll, D20Test, Edge, ExtraDice};
pub use faces::{Faces, Impossible};
pub use modifier::{Label, Modifier, Modifiers, signed};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

/// The number that one die shows.
pub type Face = u16;

/// `NdM+K`. With no dice it is the plain number `K`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Dice {
    pub count: u16,
    pub sides: Face,
    pub bonus: i16,
}

impl Dice {
    /// The most dice in one roll, and the most sides on one die.
    pub const LIMIT: u16 = 1000;

    pub const fn new(count: u16, sides: Face) -> Self {
        Self { count, sides, bonus: 0 }
    }

    pub const fn flat(bonus: i16) -> Self {
        Self { count: 0, sides: 0, bonus }
    }

    /// The sum of two rolls of one kind of die.
    pub fn plus(self, other: Self) -> Self {
        Self {
            count: (self.count + other.count).min(Self::LIMIT),
            sides: if self.count > 0 { self.sides } else { other.sides },
            bonus: self.bonus.saturating_add(other.bonus),
        }
    }

    pub fn times(self, factor: u32) -> Self {
        let bonus = i64::from(self.bonus) * i64::from(factor);
        Self {
            count: u32::from(self.count).saturating_mul(factor).min(Self::LIMIT.into()) as u16,
            bonus: bonus.clamp(i16::MIN.into(), i16::MAX.into()) as i16,
            ..self
        }
    }

    /// What the dice show at best, the bonus left out.
    pub fn highest_faces(self) -> i32 {
        i32::from(self.count) * i32::from(self.sides)
    }

    pub fn average(self) -> f32 {
        f32::from(self.count) * f32::from(self.sides + 1) / 2.0 + f32::from(self.bonus)
    }

    pub fn total(self, faces: &[Face]) -> i32 {
        faces.iter().map(|&face| i32::from(face)).sum::<i32>() + i32::from(self.bonus)
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.count, self.bonus) {
            (0, bonus) => write!(f, "{bonus}"),
            (count, 0) => write!(f, "{count}d{}", self.sides),
            (count, bonus) => write!(f, "{count}d{}{bonus:+}", self.sides),
        }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{0}\" is not dice: write them as 2d6+3, with 1 to {limit} dice and sides", limit = Dice::LIMIT)]
pub struct BadDice(String);

impl FromStr for Dice {
    type Err = BadDice;

    fn from_str(text: &str) -> Result<Self, BadDice> {
        let tidy = text.to_lowercase().replace('−', "-");
        let number = |digits: &str| digits.trim().parse().ok().filter(|n| (1..=Self::LIMIT).contains(n));
        let parse = || {
            let Some((count, rest)) = tidy.trim().split_once('d') else {
                return tidy.trim().parse().ok().map(Self::flat);
            };
            let (sides, bonus) = match rest.find(['+', '-']) {
                Some(sign) => (&rest[..sign], rest[sign..].replacen(' ', "", 1).parse().ok()?),
                None => (rest, 0),
            };
            let count = if count.is_empty() { 1 } else { number(count)? };
            Some(Self { count, sides: number(sides)?, bonus })
        };
        parse().ok_or_else(|| BadDice(text.to_owned()))
    }
}

/// The seeded source of every die that nobody supplies. PCG gives the same stream on every machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Generator(Pcg32);

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn roll(&mut self, sides: Face) -> Face {
        self.0.random_range(1..=sides)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dice_read_as_people_write_them() {
        for (text, tidy) in [("2d6+3", "2d6+3"), (" D20 ", "1d20"), ("1d4 − 1", "1d4-1"), ("7", "7")] {
            assert_eq!(text.parse::<Dice>().unwrap().to_string(), tidy);
        }
    }

    #[test]
    fn impossible_dice_are_refused() {
        for text in ["", "d", "0d6", "1d0", "1001d6", "2d6+", "2d6+1d4", "1d6 6", "six"] {
            assert!(text.parse::<Dice>().is_err(), "{text}");
        }
    }

    #[test]
    fn every_face_comes_up_about_as_often() {
        let mut generator = Generator::new(1);
        let mut counts = [0; 6];
        for _ in 0..60_000 {
            counts[usize::from(generator.roll(6)) - 1] += 1;
        }
        assert!(counts.iter().all(|count| (9_700..10_300).contains(count)), "{counts:?}");
    }
}
