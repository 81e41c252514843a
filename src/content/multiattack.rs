//! Which attacks a monster may make together.

use std::str::FromStr;

use itertools::Itertools;

use super::written::{Misread, number};
use crate::names::Name;

/// Written `bite + 2 claw or tail`: each part is a count, and the actions that may fill it.
#[derive(Clone, Debug)]
pub struct Routine {
    pub parts: Vec<(u8, Vec<Name>)>,
    /// Written last, as `, at different targets`.
    pub spread: bool,
}

impl Routine {
    /// The most attacks in one.
    pub const LONGEST: usize = 16;

    pub fn length(&self) -> usize {
        self.parts.iter().map(|&(count, _)| usize::from(count)).sum()
    }

    /// Whether all of these actions fit into it: so they do, by Hall's theorem, when each set of
    /// them has enough places.
    pub fn allows(&self, made: &[&str]) -> bool {
        made.iter().unique().powerset().all(|kinds| {
            let serves = |names: &[Name]| names.iter().any(|name| kinds.contains(&&name.folded()));
            let places: usize = self
                .parts
                .iter()
                .filter(|(_, names)| serves(names))
                .map(|&(count, _)| usize::from(count))
                .sum();
            made.iter().filter(|name| kinds.contains(name)).count() <= places
        })
    }
}

impl FromStr for Routine {
    type Err = Misread;

    fn from_str(text: &str) -> Result<Self, Misread> {
        let parts = text.strip_suffix(", at different targets");
        let part = |part: &str| -> Result<_, Misread> {
            let counted =
                part.split_once(' ').filter(|(first, _)| first.starts_with(|c: char| c.is_ascii_digit()));
            let (count, names) = counted.unwrap_or(("1", part));
            Ok((number(count)?, names.split(" or ").map(str::parse).try_collect()?))
        };
        let routine = Self {
            spread: parts.is_some(),
            parts: parts.unwrap_or(text).split('+').map(str::trim).map(part).try_collect()?,
        };
        if routine.length() > Self::LONGEST {
            return Err(format!("a multiattack has at most {} attacks", Self::LONGEST).into());
        }
        Ok(routine)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_routine_allows_any_part_of_itself_in_any_order() {
        let routine: Routine = "bite or breath + horns or breath + 2 claw".parse().unwrap();
        assert!(routine.allows(&["claw", "breath", "bite", "claw"]));
        assert!(routine.allows(&["horns"]));
        assert!(!routine.allows(&["bite", "bite"]));
        assert!(!routine.allows(&["bite", "horns", "breath"]));
        assert!(!routine.allows(&["tail"]));
    }
}
