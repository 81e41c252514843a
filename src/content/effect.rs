//! One thing that an action or spell does to its targets.

use std::{str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    Ability, Amount, Aptitude, Change, Condition, Damage, DamageType, Power, Proviso, Quality, Seconds,
    Written, is_default,
    written::{Misread, number, one_or_more},
};
use crate::{
    grid::Feet,
    names::{Name, keywords},
};

/// To each target that meets `when` and fails `save`, all the rest happens, in the order here.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    /// It happens to the user, in place of the targets.
    #[serde(rename = "self")]
    pub on_self: bool,
    pub when: Option<Written<Proviso>>,
    pub save: Option<Ability>,
    /// In place of a save, a check of this against the user's.
    pub contest: Option<Aptitude>,
    /// For the save, and for `escape`. With none, it is the user's spell DC.
    pub dc: Option<Written<Amount>>,
    /// When the save has either.
    pub advantage: Option<Written<Proviso>>,
    pub disadvantage: Option<Written<Proviso>>,
    /// A save halves the damage, where otherwise it avoids it.
    pub half: bool,
    #[serde(deserialize_with = "one_or_more")]
    pub damage: Vec<Written<Damage>>,
    /// The one type that `damage` stands for in the amounts below.
    pub counting: Option<DamageType>,
    /// Taken off the hit point maximum.
    pub drain: Option<Written<Amount>>,
    #[serde(deserialize_with = "one_or_more")]
    pub cure: Vec<Written<Quality>>,
    pub push: Feet,
    pub pull: Feet,
    /// The DC to escape. Whatever else is given lasts while the hold does.
    pub grapple: Option<u8>,
    /// These two make something lasting.
    #[serde(deserialize_with = "one_or_more")]
    pub give: Vec<Written<Quality>>,
    #[serde(deserialize_with = "one_or_more")]
    pub actions: Vec<Arc<Power>>,
    /// What the lasting thing is called, if not after the action.
    pub called: Option<Name>,
    pub lasts: Option<Written<Lasts>>,
    #[serde(deserialize_with = "one_or_more")]
    pub ends: Vec<Ending>,
    /// What takes its place when a save to end it fails.
    #[serde(deserialize_with = "one_or_more")]
    pub worsens: Vec<Effect>,
    /// An action and this check end it, by the victim or a neighbour.
    pub escape: Option<Aptitude>,
    /// It adds to an earlier one from the same user, with no new save, where otherwise it replaces it.
    pub stacks: bool,
    pub heal: Option<Written<Amount>>,
    pub temp_hp: Option<Written<Amount>>,
    /// So much of its Speed is gained, to be used at once.
    #[serde(rename = "move")]
    pub movement: Option<Share>,
    #[serde(deserialize_with = "one_or_more")]
    pub does: Vec<Deed>,
    /// Further effects on those whom this one took, and on those who saved.
    #[serde(deserialize_with = "one_or_more")]
    pub then: Vec<Effect>,
    #[serde(deserialize_with = "one_or_more")]
    pub saved: Vec<Effect>,
}

impl Effect {
    pub fn conditions(&self) -> impl Iterator<Item = Condition> {
        self.give.iter().filter_map(|quality| match quality.change {
            Change::Condition(condition) => Some(condition),
            _ => None,
        })
    }

    /// Whether it leaves something behind. Being knocked prone is over at once.
    pub fn is_lasting(&self) -> bool {
        !self.actions.is_empty()
            || self.give.iter().any(|quality| quality.change != Change::Condition(Condition::Prone))
    }

    /// Itself and all that may follow from it.
    pub fn and_sequels(&self) -> Box<dyn Iterator<Item = &Self> + '_> {
        Box::new(
            [self]
                .into_iter()
                .chain(self.then.iter().chain(&self.saved).chain(&self.worsens).flat_map(Self::and_sequels)),
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lasts {
    Time(Seconds),
    Rounds(u16),
    Until(Boundary),
}

keywords! {
    /// "My" is the user and "its" the target; each means the next such moment.
    pub enum Boundary as "duration" { ThisTurn, MyTurnStart, MyTurnEnd, ItsTurnStart, ItsTurnEnd, Dispelled }
}

impl FromStr for Lasts {
    type Err = Misread;

    fn from_str(text: &str) -> Result<Self, Misread> {
        Ok(match text.trim_end_matches('s').strip_suffix(" round") {
            Some(count) => Self::Rounds(number(count)?),
            None if text.starts_with(|c: char| c.is_ascii_digit()) => Self::Time(text.parse()?),
            None => Self::Until(text.parse()?),
        })
    }
}

keywords! {
    pub enum Share as "share of Speed" { Half, Full }
}

keywords! {
    /// What cuts a lasting effect short.
    pub enum Ending as "ending" {
        /// The save is made again at the end of each of the bearer's turns.
        Save,
        /// It is made again when the bearer is hurt.
        SaveWhenHurt,
        /// Any save that one of its own actions calls for succeeds.
        OwnSave,
        Hurt, Healed,
        /// Anyone beside it spends an action.
        Action,
        /// The bearer does so.
        Attacks, Hits, Casts, Checks, Saves,
        /// The bearer uses a harmful spell or action.
        Harms,
        /// It is attacked.
        Attacked,
        /// The user dies or is incapacitated.
        SourceDown,
    }
}

keywords! {
    pub enum Deed as "deed" {
        Kill,
        /// To 0 HP.
        Fell,
        Stabilise, Revive,
        /// Takes it out of the scene.
        Destroy,
        Disarm, LoseTempHp,
        /// To the square that was aimed at.
        Teleport,
        /// Ends the spells on it, or foils the one that it is casting, with a check for any above the slot.
        Dispel, Counter,
        /// What set off the trigger does not happen.
        Prevent,
        /// Ends the lasting effect that this action belongs to.
        End,
        Dash, Disengage, Dodge, Hide, Search, ExtraAction, ExtraAttack,
    }
}
