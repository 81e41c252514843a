//! A marching order, and how it is written: `Ana + Ben gap Cyd`.

use serde::{Deserialize, Serialize};

use super::{Cast, CreatureId, SyntaxError, Words};
use crate::names::Name;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Formation {
    pub name: Name,
    /// From the front.
    pub marchers: Vec<Marcher>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marcher {
    pub who: CreatureId,
    /// Squares behind the one before: 0 is beside it, and 2 leaves a gap.
    pub behind: u8,
}

const BESIDE: &str = "+";
const GAP: &str = "gap";

impl Formation {
    pub const LONGEST_GAP: u8 = 9;

    pub(super) fn read(words: &mut Words<impl Cast>) -> Result<Self, SyntaxError> {
        let (name, mut marchers) = (words.parse("the formation's name")?, Vec::<Marcher>::new());
        while !words.is_empty() {
            let mut behind = u8::from(!words.skip(BESIDE));
            while behind <= Self::LONGEST_GAP && words.skip(GAP) {
                behind += 1;
            }
            words.offer([BESIDE, GAP]);
            let who = words.creature()?;
            if marchers.iter().any(|other| other.who == who) {
                return Err(SyntaxError(format!("{} has two places", words.cast.name_of(who))));
            }
            marchers.push(Marcher { who, behind });
        }
        Ok(Self { name, marchers })
    }

    pub fn words<'a>(&'a self, cast: &'a impl Cast) -> impl Iterator<Item = &'a str> {
        self.marchers.iter().flat_map(|&Marcher { who, behind }| {
            let gaps = std::iter::repeat_n(GAP, behind.saturating_sub(1).into());
            (behind == 0).then_some(BESIDE).into_iter().chain(gaps).chain([cast.name_of(who).as_str()])
        })
    }
}
