//! What an item is, as against where it is.

use enumset::EnumSet;
use serde::{Deserialize, Serialize};

use super::Damage;
use crate::{dice::Dice, grid::Feet, names::keywords};

/// The same keys describe an item in the built-in list and in a scene.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ItemKind {
    /// In pounds.
    pub weight: f32,
    /// An item with damage is a weapon.
    pub damage: Option<Damage>,
    /// The dice that replace those of `damage` when the other hand is free.
    pub versatile: Option<Dice>,
    pub extra_damage: Option<Damage>,
    /// Added to attack and damage rolls.
    pub bonus: i8,
    pub properties: EnumSet<Property>,
    /// How far it can be shot or thrown.
    pub range: Option<Range>,
    pub artifact: bool,
    /// Its powers work only for a creature that is attuned to it.
    pub attunement: bool,
    pub rarity: Option<Rarity>,
    pub consumable: bool,
    /// Whatever else it does, for the GM to resolve.
    pub note: Option<String>,
}

impl ItemKind {
    pub fn is_magical(&self) -> bool {
        self.artifact
            || self.attunement
            || self.rarity.is_some()
            || self.bonus != 0
            || self.extra_damage.is_some()
    }

    pub fn has(&self, property: Property) -> bool {
        self.properties.contains(property)
    }
}

keywords! {
    pub enum Property as "property" {
        Finesse, Heavy, Light, Loading, Reach, Thrown, TwoHanded,
        /// It uses DEX, and makes no melee attack.
        Ranged,
        /// Disadvantage within 5 ft, and two-handed on foot, as a lance is.
        Unwieldy,
        /// It stays on the arm of someone who falls unconscious, as a shield does.
        Strapped,
        Breakable, Dragonglass,
        /// Its bearer can control a mount that has no training.
        GrantsControl,
        /// An Ioun Stone that has been upgraded.
        OpensPortals,
    }
}

keywords! {
    pub enum Rarity as "rarity" { Common, Uncommon, Rare, VeryRare, Legendary }
}

/// Written `[80, 320]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[Feet; 2]", into = "[Feet; 2]")]
pub struct Range {
    pub normal: Feet,
    pub long: Feet,
}

impl From<[Feet; 2]> for Range {
    fn from([normal, long]: [Feet; 2]) -> Self {
        Self { normal, long: long.max(normal) }
    }
}

impl From<Range> for [Feet; 2] {
    fn from(range: Range) -> Self {
        [range.normal, range.long]
    }
}
