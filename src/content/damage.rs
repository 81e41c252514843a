//! Kinds of harm.

use std::str::FromStr;

use super::{Amount, written::Misread};
use crate::names::keywords;

keywords! {
    pub enum DamageType as "damage type" {
        Acid, Bludgeoning, Cold, Fire, Force, Lightning, Necrotic, Piercing, Poison, Psychic, Radiant, Slashing, Thunder,
    }
}

/// Written "1d6+2 slashing".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Damage {
    pub amount: Amount,
    /// With none, it takes the type of the hit that it adds to, or else has no type.
    pub kind: Option<DamageType>,
}

impl FromStr for Damage {
    type Err = Misread;

    fn from_str(text: &str) -> Result<Self, Misread> {
        match (text.parse(), text.rsplit_once(' ')) {
            (Err(_), Some((amount, kind))) => Ok(Self { amount: amount.parse()?, kind: Some(kind.parse()?) }),
            (amount, _) => Ok(Self { amount: amount?, kind: None }),
        }
    }
}
