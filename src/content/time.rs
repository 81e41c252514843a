//! Lengths of time, which the clock also counts in.

use std::{fmt, ops, str::FromStr};

use serde::{Deserialize, Serialize};

/// Written `30s`, `10m`, `2h` or `7d`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seconds(pub u64);

const UNITS: [(char, u64); 4] = [('d', 86_400), ('h', 3_600), ('m', 60), ('s', 1)];

impl Seconds {
    pub const MINUTE: Self = Self(60);
    pub const HOUR: Self = Self(3_600);
    pub const DAY: Self = Self(86_400);
    const LONGEST: Self = Self(36_500 * 86_400);

    /// In its two largest units, as "1h 59m".
    pub fn roughly(self) -> String {
        let parts = UNITS.iter().scan(self.0, |left, &(unit, length)| {
            let count = *left / length;
            *left %= length;
            Some((count, unit))
        });
        let shown = parts.skip_while(|&(count, unit)| count == 0 && unit != 's').take(2).enumerate();
        itertools::join(
            shown.filter(|&(index, (count, _))| index == 0 || count > 0).map(|(_, (count, unit))| {
                if unit == 'm' { format!("{count} min") } else { format!("{count} {unit}") }
            }),
            " ",
        )
    }
}

impl ops::Add for Seconds {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl ops::Sub for Seconds {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl ops::Mul<u64> for Seconds {
    type Output = Self;

    fn mul(self, factor: u64) -> Self {
        Self(self.0.saturating_mul(factor))
    }
}

/// Exactly, in the largest unit that divides it.
impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (unit, length) = UNITS
            .into_iter()
            .find(|&(_, length)| self.0 >= length && self.0.is_multiple_of(length))
            .unwrap_or(('s', 1));
        write!(f, "{}{unit}", self.0 / length)
    }
}

impl FromStr for Seconds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let tidy = text.to_lowercase();
        let read =
            |(unit, length): (char, u64)| tidy.strip_suffix(unit)?.parse::<u64>().ok()?.checked_mul(length);
        let seconds = UNITS.into_iter().find_map(read).map(Self).filter(|&seconds| seconds <= Self::LONGEST);
        seconds.ok_or_else(|| {
            format!("\"{text}\" is not a length of time: write 30s, 10m, 2h or 7d, up to {}", Self::LONGEST)
        })
    }
}
