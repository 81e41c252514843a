//! What an item is, as against where it is.

use std::sync::Arc;

use enumset::EnumSet;
use serde::{Deserialize, Serialize};

use super::{
    Damage, Power, Quality, Written, is_default,
    written::{names_or_tables, one_or_more},
};
use crate::{
    dice::Dice,
    grid::Feet,
    names::{Name, keywords},
};

/// The same keys describe an item in the built-in list and in a scene.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ItemKind {
    /// In pounds.
    pub weight: f32,
    /// An item with damage is a weapon.
    pub damage: Option<Written<Damage>>,
    /// The dice that replace those of `damage` when the other hand is free.
    pub versatile: Option<Dice>,
    pub extra_damage: Option<Written<Damage>>,
    /// Added to attack and damage rolls.
    pub bonus: i8,
    pub properties: EnumSet<Property>,
    /// How far it can be shot or thrown.
    pub range: Option<Range>,
    pub artifact: bool,
    /// Its powers work only for a creature that is attuned to it.
    pub attunement: bool,
    /// The one character for whom a `bonded` item works.
    pub bonded_to: Option<Name>,
    /// What it becomes at each of the levels that it has yet to gain, as Valyrian steel does.
    pub levels: Vec<Level>,
    pub rarity: Option<Rarity>,
    pub consumable: bool,
    /// What its owner has while it works: once attuned, if it asks that, and while held, if it is
    /// a weapon or `hand-held`.
    #[serde(deserialize_with = "one_or_more")]
    pub give: Vec<Written<Quality>>,
    #[serde(deserialize_with = "one_or_more")]
    pub actions: Vec<Arc<Power>>,
    /// They are cast without a slot.
    #[serde(deserialize_with = "names_or_tables")]
    pub spells: Vec<Arc<Power>>,
    /// That a scroll is written in.
    pub language: Option<Name>,
    /// Whatever else it does, for the GM to resolve.
    pub note: Option<String>,
}

/// Whatever it gives takes the place of the item's own.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Level {
    bonus: Option<i8>,
    extra_damage: Option<Written<Damage>>,
    #[serde(deserialize_with = "one_or_more")]
    give: Vec<Written<Quality>>,
}

impl ItemKind {
    pub fn levelled(&self) -> Option<Self> {
        let (Level { bonus, extra_damage, give }, rest) = self.levels.split_first()?;
        Some(Self {
            bonus: bonus.unwrap_or(self.bonus),
            extra_damage: extra_damage.as_ref().or(self.extra_damage.as_ref()).cloned(),
            give: if give.is_empty() { &self.give } else { give }.clone(),
            levels: rest.to_vec(),
            ..self.clone()
        })
    }

    /// What an item of this name is called until it is identified.
    pub fn guise(&self, name: &Name) -> Name {
        const LOOKS: [&str; 10] =
            ["potion", "scroll", "ring", "wand", "amulet", "cloak", "boots", "stone", "shield", "rod"];
        let look = LOOKS.into_iter().find(|look| name.folded().split(' ').any(|word| word == *look));
        Name::new(&format!(
            "unidentified {}",
            look.unwrap_or(if self.is_weapon() { "weapon" } else { "item" })
        ))
    }

    pub fn is_magical(&self) -> bool {
        self.artifact
            || self.attunement
            || self.rarity.is_some()
            || self.bonus != 0
            || self.extra_damage.is_some()
    }

    pub fn is_weapon(&self) -> bool {
        self.damage.is_some() || self.range.is_some()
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
        HandHeld,
        Scroll,
        Silvered,
        Adamantine,
        Breakable, Dragonglass,
        /// Its bearer can control a mount that has no training.
        GrantsControl,
        /// An Ioun Stone that has been upgraded.
        OpensPortals,
        /// It works only for whoever it is `bonded_to`.
        Bonded,
    }
}

keywords! {
    pub enum Rarity as "rarity" { Common, Uncommon, Rare, VeryRare, Legendary }
}

/// Written `[80, 320]`, or `60` when it has no long range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredRange", into = "StoredRange")]
pub struct Range {
    pub normal: Feet,
    pub long: Feet,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a range is a number of feet, or [normal, long]")]
enum StoredRange {
    One(Feet),
    Two([Feet; 2]),
}

impl From<StoredRange> for Range {
    fn from(stored: StoredRange) -> Self {
        match stored {
            StoredRange::One(feet) => Self { normal: feet, long: feet },
            StoredRange::Two([normal, long]) => Self { normal, long: long.max(normal) },
        }
    }
}

impl From<Range> for StoredRange {
    fn from(Range { normal, long }: Range) -> Self {
        if normal == long { Self::One(long) } else { Self::Two([normal, long]) }
    }
}
