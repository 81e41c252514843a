//! What a check can test.

use std::str::FromStr;

use derive_more::{Display, From};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::Ability;
use crate::names::{UnknownName, capitalize, fold, keywords, look_up};

keywords! {
    pub enum Skill as "skill" {
        Acrobatics, AnimalHandling, Arcana, Athletics, Deception, History, Insight, Intimidation, Investigation,
        Medicine, Nature, Perception, Performance, Persuasion, Religion, SleightOfHand, Stealth, Survival,
    }
}

/// A bare ability, or a skill that rests on one.
#[derive(Clone, Copy, Debug, Display, From, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub enum Aptitude {
    Ability(Ability),
    Skill(Skill),
}

impl Aptitude {
    pub fn all() -> impl Iterator<Item = Self> {
        Ability::ALL.iter().copied().map(Self::Ability).chain(Skill::ALL.iter().copied().map(Self::Skill))
    }

    pub fn ability(self) -> Ability {
        use Skill::*;
        match self {
            Self::Ability(ability) => ability,
            Self::Skill(Athletics) => Ability::Str,
            Self::Skill(Acrobatics | SleightOfHand | Stealth) => Ability::Dex,
            Self::Skill(Arcana | History | Investigation | Nature | Religion) => Ability::Int,
            Self::Skill(AnimalHandling | Insight | Medicine | Perception | Survival) => Ability::Wis,
            Self::Skill(Deception | Intimidation | Performance | Persuasion) => Ability::Cha,
        }
    }

    /// "STR" or "Animal handling".
    pub fn label(self) -> String {
        match self {
            Self::Ability(ability) => ability.label().into(),
            Self::Skill(skill) => capitalize(&fold(skill.into())),
        }
    }
}

impl FromStr for Aptitude {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Self, UnknownName> {
        look_up("ability or skill", word, Self::all().map(|each| (each, each)))
    }
}
