//! The rolls and choices that a command can need on its way.

use serde::{Deserialize, Serialize};

use super::{Cast, CreatureId, SideId};
use crate::{dice::Dice, grid::Direction, names::keywords};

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
    pub enum Purpose as "purpose" { Initiative, Attack, Damage, Save, Check, Blast, Throw, Breakage, Duration, Injury }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    /// The creature whose choice it is, or whom it concerns.
    pub who: CreatureId,
    pub topic: Topic,
    /// Never empty. The first is what happens when nobody says.
    pub options: Vec<Answer>,
}

keywords! {
    pub enum Topic as "question" { OpportunityAttack, Direction, Readied, LandOnFeet, UncannyDodge }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    Yes,
    No,
    #[serde(untagged)]
    Creature(CreatureId),
    #[serde(untagged)]
    Direction(Direction),
}

impl Question {
    pub fn default_answer(&self) -> Answer {
        self.options[0]
    }

    /// The option that an answer picks. `yes` picks the first, whatever that is.
    pub fn accept(&self, answer: Answer) -> Option<Answer> {
        self.options.iter().copied().find(|&option| option == answer || answer == Answer::Yes)
    }
}

impl Answer {
    pub fn print(self, cast: &impl Cast) -> String {
        match self {
            Self::Yes => "yes".into(),
            Self::No => "no".into(),
            Self::Creature(who) => cast.name_of(who).to_string(),
            Self::Direction(direction) => direction.to_string(),
        }
    }
}
