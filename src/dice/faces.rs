//! What the dice of one roll show, and whether they were real ones.

use std::{fmt, ops::Deref};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Dice, Face};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Faces {
    Rolled(SmallVec<Face, 8>),
    Typed { typed: SmallVec<Face, 8> },
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Impossible {
    #[error("a d{1} cannot show {0}")]
    Face(String, Face),
    #[error("{0} needs one number for each die, and that is {1}")]
    Count(Dice, usize),
}

impl Faces {
    /// "3, 5", or "typed 3, 5".
    pub fn unbracketed(&self) -> String {
        let mark = if matches!(self, Self::Typed { .. }) { "typed " } else { "" };
        format!("{mark}{}", self.iter().format(", "))
    }

    /// Reads real dice, with spaces, commas or plus signs between them.
    pub fn typed(text: &str, dice: Dice) -> Result<Self, Impossible> {
        let words = text.split([' ', ',', '+']).filter(|word| !word.is_empty());
        let face = |word: &str| {
            let face = word.parse().ok().filter(|face| (1..=dice.sides).contains(face));
            face.ok_or_else(|| Impossible::Face(word.into(), dice.sides))
        };
        let typed: SmallVec<_, _> = words.map(face).try_collect()?;
        match typed.len() {
            count if count == usize::from(dice.count) => Ok(Self::Typed { typed }),
            count => Err(Impossible::Count(dice, count)),
        }
    }
}

impl Default for Faces {
    fn default() -> Self {
        Self::Rolled(SmallVec::new())
    }
}

impl FromIterator<Face> for Faces {
    fn from_iter<I: IntoIterator<Item = Face>>(faces: I) -> Self {
        Self::Rolled(faces.into_iter().collect())
    }
}

impl Deref for Faces {
    type Target = [Face];

    fn deref(&self) -> &[Face] {
        let (Self::Rolled(faces) | Self::Typed { typed: faces }) = self;
        faces
    }
}

impl fmt::Display for Faces {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[{}]", self.unbracketed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn real_dice_are_read_loosely_and_checked_strictly() {
        let read = |text| match Faces::typed(text, Dice::new(2, 20)) {
            Ok(faces) => faces.to_string(),
            Err(impossible) => impossible.to_string(),
        };
        assert_eq!([" 20  1", "20,1", "20 + 1"].map(read), ["[typed 20, 1]"; 3]);
        assert_eq!(read("21 1"), "a d20 cannot show 21");
        assert_eq!(read("0 1"), "a d20 cannot show 0");
        assert_eq!(read("7"), "2d20 needs one number for each die, and that is 1");
    }
}
