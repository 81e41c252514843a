//! The rolls and choices that a command can need on its way.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::{Cast, CreatureId, SideId};
use crate::{
    dice::Dice,
    grid::Direction,
    names::{Name, keywords, likeness, look_up},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roll {
    pub roller: Roller,
    pub purpose: Purpose,
    pub dice: Dice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::From, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Roller {
    Gm,
    #[serde(untagged)]
    Creature(CreatureId),
    #[serde(untagged)]
    Side(SideId),
}

keywords! {
    /// What a die is rolled for.
    pub enum Purpose as "purpose" { Initiative, Attack, Damage, Save, Check, Blast, Throw, Breakage, Duration, Injury,
        Healing, Recharge, Morale,
        /// Added to a d20, as Bless's is.
        Bonus,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    /// The creature whose choice it is, or whom it concerns.
    pub who: CreatureId,
    pub topic: Topic,
    /// Never empty.
    pub options: Vec<Answer>,
    /// The damage that hangs on it, where that is known.
    pub at_stake: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, strum::Display, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Topic {
    OpportunityAttack,
    Direction,
    Readied,
    LandOnFeet,
    UncannyDodge,
    Splinter,
    /// Which hireling takes a hit.
    LookOut,
    /// Whether to take part in one.
    Contest,
    /// Which legendary action to take.
    Legendary,
    /// Whether to use the spell or feature of this name.
    #[strum(transparent)]
    Use(Name),
}

impl FromStr for Topic {
    type Err = String;

    /// Any name will do, unless it is very like one of the fixed topics.
    fn from_str(word: &str) -> Result<Self, String> {
        let fixed = [
            Self::OpportunityAttack,
            Self::Direction,
            Self::Readied,
            Self::LandOnFeet,
            Self::UncannyDodge,
            Self::Splinter,
            Self::LookOut,
            Self::Contest,
            Self::Legendary,
        ];
        look_up("question", word, fixed.map(|topic| (topic.to_string(), topic))).or_else(|unknown| {
            match &unknown.nearest {
                Some(nearest) if likeness(nearest, word) > 0.8 => Err(unknown.to_string()),
                _ => Ok(Self::Use(word.parse()?)),
            }
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    Yes,
    No,
    /// Yes, with a spell slot of this level.
    Slot(u8),
    /// The action at this place in its stat block.
    Action {
        place: u8,
        target: Option<CreatureId>,
    },
    #[serde(untagged)]
    Creature(CreatureId),
    #[serde(untagged)]
    Direction(Direction),
}

impl Question {
    /// As a person is asked it, after the creature's name.
    pub fn heading(&self) -> String {
        let words = match &self.topic {
            Topic::OpportunityAttack => "opportunity attack",
            Topic::Direction => "thrown which way",
            Topic::Readied => "release the readied action",
            Topic::LandOnFeet => "land standing",
            Topic::UncannyDodge => "Uncanny Dodge",
            Topic::Splinter => "splinter the shield",
            Topic::LookOut => "look out, sir",
            Topic::Contest => "agree to the contest",
            Topic::Legendary => "legendary action",
            Topic::Use(name) => name.as_str(),
        };
        format!("{words}?")
    }

    pub fn stakes(&self) -> Option<String> {
        (self.at_stake > 0).then(|| format!("The hit would deal {}.", self.at_stake))
    }

    /// What happens when nobody says. Nothing limited is spent unasked.
    pub fn default_answer(&self) -> Answer {
        if matches!(self.topic, Topic::Legendary | Topic::Use(_)) { Answer::No } else { self.options[0] }
    }

    /// The option that an answer picks. `yes` picks the first, whatever that is, and a creature the first that is aimed at it.
    pub fn accept(&self, answer: Answer) -> Option<Answer> {
        let is_on_it = |option| matches!((option, answer), (Answer::Action { target: Some(target), .. }, Answer::Creature(named)) if target == named);
        self.options
            .iter()
            .copied()
            .find(|&option| option == answer || answer == Answer::Yes || is_on_it(option))
    }
}

impl Answer {
    pub fn print(self, cast: &impl Cast) -> String {
        match self {
            Self::Yes => "yes".into(),
            Self::No => "no".into(),
            Self::Slot(level) => level.to_string(),
            Self::Action { place, target } => itertools::join(
                [format!("action {place}")]
                    .into_iter()
                    .chain(target.map(|who| cast.name_of(who).to_string())),
                " on ",
            ),
            Self::Creature(who) => cast.name_of(who).to_string(),
            Self::Direction(direction) => direction.to_string(),
        }
    }
}
