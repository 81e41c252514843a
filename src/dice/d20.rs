//! The d20 test behind attacks, saves and checks.

use std::collections::BTreeMap;

use itertools::iproduct;
use serde::{Deserialize, Serialize};

use super::{Dice, Face, Faces, Label, Modifiers};

/// Everything that bears on a d20 roll, known before it is made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct D20Test {
    pub modifiers: Modifiers,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub advantage: Vec<Label>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub disadvantage: Vec<Label>,
    /// Rolled with the d20, after which each becomes one of the modifiers.
    #[serde(skip)]
    pub extra: Vec<ExtraDice>,
    /// Why it fails with no roll.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doomed: Option<Label>,
    /// The score to roll at or under, where low is good.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub under: Option<u8>,
    /// Where a smaller die stands in for the d20.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sides: Option<Face>,
}

/// Such as Bless's d4.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtraDice {
    pub source: Label,
    /// 1 or -1.
    pub sign: i8,
    pub dice: Dice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Advantage,
    Even,
    Disadvantage,
}

impl D20Test {
    pub fn advantage_if(&mut self, applies: bool, source: &'static str) {
        self.advantage.extend(applies.then_some(source.into()));
    }

    pub fn disadvantage_if(&mut self, applies: bool, source: &'static str) {
        self.disadvantage.extend(applies.then_some(source.into()));
    }

    /// Any advantage cancels any disadvantage, however many there are of each.
    pub fn edge(&self) -> Edge {
        match (self.advantage.is_empty(), self.disadvantage.is_empty()) {
            (false, true) => Edge::Advantage,
            (true, false) => Edge::Disadvantage,
            _ => Edge::Even,
        }
    }

    pub fn dice(&self) -> Dice {
        let count = match (&self.doomed, self.edge()) {
            (Some(_), _) => 0,
            (None, Edge::Even) => 1,
            (None, _) => 2,
        };
        Dice::new(count, self.sides.unwrap_or(20))
    }

    pub fn total(&self, kept: Face) -> i32 {
        self.modifiers.total().saturating_add(kept.into())
    }

    /// The probability of a kept die and a total for which `counts` holds.
    pub fn chance(&self, counts: impl Fn(Face, i32) -> bool) -> f32 {
        let ways_in_400 = |face: Face| match self.edge() {
            Edge::Advantage => 2 * face - 1,
            Edge::Even => 20,
            Edge::Disadvantage => 41 - 2 * face,
        };
        let given = |extra: i32| {
            let faces = (1..=20).filter(|&face| {
                self.doomed.is_none() && counts(face, self.total(face).saturating_add(extra))
            });
            f32::from(faces.map(ways_in_400).sum::<u16>()) / 400.0
        };
        if self.extra.is_empty() {
            given(0)
        } else {
            self.extra_odds().into_iter().map(|(extra, odds)| odds * given(extra)).sum()
        }
    }

    /// Each sum that the extra dice can come to, and its probability. Past a handful of small dice
    /// the rest are taken at their average.
    fn extra_odds(&self) -> BTreeMap<i32, f32> {
        let mut odds = BTreeMap::from([(0, 1.0)]);
        for &ExtraDice { sign, dice, .. } in &self.extra {
            let exact = if odds.len() < 100 && dice.sides <= 20 { dice.count.min(4) } else { 0 };
            let rest = Dice { count: dice.count - exact, ..dice }.average() as i32;
            for faces in (0..exact).map(|_| 1..=i32::from(dice.sides)).chain(std::iter::once(rest..=rest)) {
                let share = 1.0 / faces.clone().count() as f32;
                for ((sum, chance), face) in iproduct!(std::mem::take(&mut odds), faces) {
                    *odds.entry(sum + i32::from(sign) * face).or_default() += chance * share;
                }
            }
        }
        odds
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct D20Roll {
    #[serde(flatten)]
    pub test: D20Test,
    pub faces: Faces,
}

impl D20Roll {
    pub const PAR: i32 = 10;

    /// The die that counts. A doomed roll is as bad as a 1.
    pub fn kept(&self) -> Face {
        let faces = self.faces.iter().copied();
        let keeps_the_low = (self.test.edge() == Edge::Disadvantage) != self.test.under.is_some();
        let kept = if keeps_the_low { faces.min() } else { faces.max() };
        kept.unwrap_or(1)
    }

    pub fn total(&self) -> i32 {
        self.test.total(self.kept())
    }

    /// How well it went, on the scale of DCs. Rolling exactly a score is worth [`Self::PAR`].
    pub fn merit(&self) -> i32 {
        self.test
            .under
            .map_or(self.total(), |score| (Self::PAR + i32::from(score)).saturating_sub(self.total()))
    }

    pub fn meets(&self, dc: i32) -> bool {
        self.test.doomed.is_none() && self.merit() >= dc
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_are_exact() {
        let mut test = D20Test::default();
        assert_eq!(test.chance(|face, _| face >= 11), 0.5);
        test.advantage_if(true, "help");
        assert_eq!(test.chance(|face, _| face >= 11), 0.75);
        test.disadvantage_if(true, "prone");
        test.disadvantage_if(true, "long range");
        assert_eq!(test.edge(), Edge::Even);
        test.advantage.clear();
        assert_eq!(test.chance(|face, _| face >= 11), 0.25);
    }

    #[test]
    fn extra_dice_count_in_a_chance() {
        for (sign, chance) in [(1, 0.625), (-1, 0.375)] {
            let mut test = D20Test::default();
            test.extra.push(ExtraDice { source: "a spell".into(), sign, dice: "1d4".parse().unwrap() });
            assert!((test.chance(|_, total| total >= 11) - chance).abs() < 1e-6);
        }
    }
}
