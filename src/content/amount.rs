//! Dice that may grow with a spell slot, a level or a blow.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::written::{Misread, number};
use crate::{dice::Dice, names::look_up};

/// Written as a sum: `2d6+3`, `8d6 + 1d6/slot`, `1d10/tier`, `1d8 + mod`, `5 + damage`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Amount {
    fixed: Dice,
    growth: Option<Growth>,
    adds_modifier: bool,
}

/// So many dice for each `step` of a scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Growth {
    dice: Dice,
    step: u8,
    scale: Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scale {
    /// Slot levels above the spell's own.
    Slot,
    /// The user's level, rounded up.
    Level,
    /// 1, and one more from each of levels 5, 11 and 17, as cantrips grow.
    Tier,
    /// The damage just taken.
    Damage,
}

/// What an amount may depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figures {
    /// Of the spellcasting ability.
    pub modifier: i8,
    pub level: u8,
    pub slots_above: u8,
    #[serde(skip)]
    pub damage: u32,
}

impl Amount {
    pub fn dice(self, figures: Figures) -> Dice {
        let grown = self.growth.map_or(Dice::default(), |Growth { dice, step, scale }| {
            let step = u32::from(step);
            dice.times(match scale {
                Scale::Slot => u32::from(figures.slots_above) / step,
                Scale::Level => u32::from(figures.level).div_ceil(step),
                Scale::Tier => {
                    [0, 5, 11, 17].into_iter().filter(|&from| figures.level >= from).count() as u32
                }
                Scale::Damage => figures.damage / step,
            })
        });
        let modifier = Dice::flat(if self.adds_modifier { figures.modifier.into() } else { 0 });
        self.fixed.plus(grown).plus(modifier)
    }

    /// For an amount with no dice in it; any that it has count as their average.
    pub fn count(self, figures: Figures) -> i32 {
        self.dice(figures).average() as i32
    }

    pub fn grows_with_slot(self) -> bool {
        self.growth.is_some_and(|growth| growth.scale == Scale::Slot)
    }

    fn add(&mut self, term: &str) -> Result<(), Misread> {
        let (dice, per) = match term.split_once('/') {
            Some((dice, per)) => (dice.parse()?, Some(per.trim())),
            None if matches!(term, "level" | "damage") => (Dice::flat(1), Some(term)),
            None => (term.parse::<Dice>()?, None),
        };
        let mut sides = self.growth.iter().map(|growth| growth.dice).chain([self.fixed]);
        if dice.count > 0 && sides.any(|other| other.count > 0 && other.sides != dice.sides) {
            return Err("one amount has one kind of die".into());
        }
        let Some(per) = per else {
            self.fixed = self.fixed.plus(dice);
            return Ok(());
        };
        let (step, unit) = per.split_once(' ').unwrap_or(("1", per));
        let scales = [
            ("slot", Scale::Slot),
            ("level", Scale::Level),
            ("tier", Scale::Tier),
            ("damage", Scale::Damage),
        ];
        let scale = look_up("scale", unit.trim_end_matches('s'), scales)?;
        let growth = Growth { dice, step: number::<std::num::NonZeroU8>(step)?.get(), scale };
        self.growth.replace(growth).map_or(Ok(()), |_| Err("only one part of an amount can grow".into()))
    }
}

impl FromStr for Amount {
    type Err = Misread;

    fn from_str(text: &str) -> Result<Self, Misread> {
        let mut amount = Self::default();
        for term in
            text.replace("- ", "-").replace('-', "+-").trim_start_matches('+').split('+').map(str::trim)
        {
            match term {
                "mod" => amount.adds_modifier = true,
                _ => amount.add(term)?,
            }
        }
        Ok(amount)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_grow_with_what_they_name() {
        let figures = Figures { modifier: 3, level: 5, slots_above: 3, damage: 9 };
        for (written, dice) in [
            ("2d6 - 1", "2d6-1"),
            ("8d6 + 1d6/slot", "11d6"),
            ("1d8 + 1d8/2 slots + mod", "2d8+3"),
            ("1d10/tier", "2d10"),
            ("1d6/2 levels", "3d6"),
            ("1d10 + level", "1d10+5"),
            ("5 + damage", "14"),
            ("1/2 damage", "4"),
        ] {
            assert_eq!(written.parse::<Amount>().unwrap().dice(figures).to_string(), dice, "{written}");
        }
    }

    #[test]
    fn what_cannot_be_rolled_as_one_is_refused() {
        for written in ["1d6 + 1d8", "1/slot + 1/level", "1d6/0 slots", "1d6/day", "2d6 +", ""] {
            assert!(written.parse::<Amount>().is_err(), "{written}");
        }
    }
}
