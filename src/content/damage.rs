//! Kinds of harm.

use std::str::FromStr;

use derive_more::Display;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::{dice::Dice, names::keywords};

keywords! {
    pub enum DamageType as "damage type" {
        Acid, Bludgeoning, Cold, Fire, Force, Lightning, Necrotic,
        Piercing, Poison, Psychic, Radiant, Slashing, Thunder,
    }
}

/// Written "1d6+2 slashing".
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
#[display("{dice} {kind}")]
pub struct Damage {
    pub dice: Dice,
    pub kind: DamageType,
}

impl FromStr for Damage {
    type Err = Box<dyn std::error::Error>;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (dice, kind) = (text.trim().rsplit_once(char::is_whitespace))
            .ok_or_else(|| format!("\"{text}\" needs both dice and a type, such as \"1d6 fire\""))?;
        Ok(Self { dice: dice.parse()?, kind: kind.parse()? })
    }
}
