//! A creature's figures, which do not change in a fight.

use std::{
    collections::BTreeMap,
    num::{NonZeroU8, NonZeroU32},
    ops::Index,
    str::FromStr,
    sync::Arc,
};

use enumset::EnumSet;
use serde::{Deserialize, Serialize};

use super::{
    DamageType, Power, Rating, Routine, Skill, Trait, Written, is_default,
    written::{Misread, names_or_tables, number, one_or_more},
};
use crate::{
    grid::Feet,
    names::{Name, keywords},
};

/// The same keys describe a creature in the bestiary and in a scene.
#[serde_with::apply(
    Vec => #[serde(skip_serializing_if = "is_default")],
    EnumSet => #[serde(skip_serializing_if = "is_default")],
    Option => #[serde(skip_serializing_if = "is_default")],
)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StatBlock {
    /// Of the kind of creature, such as "goblin".
    pub name: Option<Name>,
    pub size: Size,
    #[serde(rename = "type")]
    pub kind: Name,
    /// Such as "elf" or "demon".
    pub tags: Vec<Name>,
    pub cr: Option<Written<Challenge>>,
    pub class: Option<Name>,
    /// What cantrips and class features grow with, or a monster's hit dice. With none, it is 1.
    pub level: Option<u8>,
    /// The glyph on its token.
    pub icon: Option<Name>,
    pub hp: NonZeroU32,
    /// With armour and shield counted.
    pub ac: u8,
    pub speed: Feet,
    pub fly: Option<Feet>,
    pub swim: Option<Feet>,
    pub climb: Option<Feet>,
    pub burrow: Option<Feet>,
    pub darkvision: Option<Feet>,
    pub blindsight: Option<Feet>,
    pub tremorsense: Option<Feet>,
    pub truesight: Option<Feet>,
    pub abilities: Abilities,
    pub proficiency: u8,
    /// The saving throws that add the proficiency bonus.
    pub saves: EnumSet<Ability>,
    pub skills: EnumSet<Skill>,
    /// The skills that add the proficiency bonus twice.
    pub expertise: EnumSet<Skill>,
    pub resist: EnumSet<DamageType>,
    pub vulnerable: EnumSet<DamageType>,
    pub immune: EnumSet<DamageType>,
    pub condition_immune: Vec<Name>,
    pub languages: Vec<Name>,
    /// A fixed count, never rolled.
    pub initiative: Option<i16>,
    /// Attacks in one Attack action. With none, it is 1.
    pub attacks: Option<NonZeroU8>,
    /// Other ways to fill the Attack action.
    #[serde(deserialize_with = "one_or_more")]
    pub multiattack: Vec<Written<Routine>>,
    /// Legendary actions in a round. With none, it is 3.
    pub legendary: Option<u8>,
    /// Spell slots, from level 1 up.
    pub slots: Vec<u8>,
    /// With none, the best of INT, WIS and CHA. The DC and the attack bonus follow from it, unless given.
    pub spell_ability: Option<Ability>,
    pub spell_dc: Option<u8>,
    pub spell_attack: Option<i8>,
    #[serde(deserialize_with = "names_or_tables")]
    pub spells: Vec<Arc<Power>>,
    #[serde(deserialize_with = "names_or_tables")]
    pub traits: Vec<Arc<Trait>>,
    #[serde(deserialize_with = "one_or_more")]
    pub actions: Vec<Arc<Power>>,
    /// The items that it begins with.
    pub holding: Vec<Name>,
    pub carrying: Vec<Name>,
    /// Pounds carried besides its items.
    pub load: Option<f32>,
    /// Training Points, for an animal.
    pub training: Option<u32>,
    /// The number for all its old-school saves, in place of its class's.
    pub save: Option<u8>,
    /// The most that 2d6 may show before it flees. With none, it never checks.
    pub morale: Option<u8>,
}

impl Default for StatBlock {
    fn default() -> Self {
        Self {
            name: None,
            size: Size::Medium,
            kind: Name::new("humanoid"),
            tags: Vec::new(),
            cr: None,
            class: None,
            level: None,
            icon: None,
            hp: const { NonZeroU32::new(10).unwrap() },
            ac: 10,
            speed: Feet(30),
            fly: None,
            swim: None,
            climb: None,
            burrow: None,
            darkvision: None,
            blindsight: None,
            tremorsense: None,
            truesight: None,
            abilities: Abilities([10; 6]),
            proficiency: 2,
            saves: EnumSet::new(),
            skills: EnumSet::new(),
            expertise: EnumSet::new(),
            resist: EnumSet::new(),
            vulnerable: EnumSet::new(),
            immune: EnumSet::new(),
            condition_immune: Vec::new(),
            languages: Vec::new(),
            initiative: None,
            attacks: None,
            multiattack: Vec::new(),
            legendary: None,
            slots: Vec::new(),
            spell_ability: None,
            spell_dc: None,
            spell_attack: None,
            spells: Vec::new(),
            traits: Vec::new(),
            actions: Vec::new(),
            holding: Vec::new(),
            carrying: Vec::new(),
            load: None,
            training: None,
            save: None,
            morale: None,
        }
    }
}

impl StatBlock {
    pub const TRAINED_MOUNT: &str = "trained mount";
    pub const HIRELING: &str = "hireling";
    /// The most entries in any one of its lists.
    pub const MOST_ENTRIES: usize = 400;
    pub const MOST_ACTIONS: usize = 200;

    pub fn level(&self) -> u8 {
        self.level.unwrap_or(1)
    }

    /// Whether it is one of the bestiary's ready-made heroes.
    pub fn is_a_hero(&self) -> bool {
        self.cr.is_none() && self.class.is_some()
    }

    pub fn has_trait(&self, folded: &str) -> bool {
        self.traits.iter().any(|each| each.name.folded() == folded)
    }

    pub fn shrugs_off(&self, condition: &str) -> bool {
        self.condition_immune.iter().any(|each| each.folded() == condition)
    }

    pub fn rating(&self, rating: Rating) -> Option<Feet> {
        match rating {
            Rating::Darkvision => self.darkvision,
            Rating::Blindsight => self.blindsight,
            Rating::Tremorsense => self.tremorsense,
            Rating::Truesight => self.truesight,
            Rating::Fly => self.fly,
            Rating::Swim => self.swim,
            _ => None,
        }
    }
}

/// A challenge rating in eighths. Written `3` or `1/4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Challenge(pub u16);

impl FromStr for Challenge {
    type Err = Misread;

    fn from_str(text: &str) -> Result<Self, Misread> {
        Ok(Self(match text {
            "1/8" | "0.125" => 1,
            "1/4" | "0.25" => 2,
            "1/2" | "0.5" => 4,
            whole => 8 * u16::from(number::<u8>(whole)?),
        }))
    }
}

keywords! {
    /// The SRD's, and three more states that come and go in the same way: fleeing, hidden and surprised.
    pub enum Condition as "condition" {
        Blinded, Charmed, Deafened, Fleeing, Frightened, Grappled, Hidden, Incapacitated, Invisible, Paralyzed,
        Petrified, Poisoned, Prone, Restrained, Stunned, Surprised, Unconscious,
    }
}

keywords! {
    pub enum Size as "size" { Tiny, Small, Medium, Large, Huge, Gargantuan }
}

impl Size {
    pub fn squares(self) -> i32 {
        (self as i32 - Self::Small as i32).max(1)
    }

    /// How many sizes larger than `other`; negative when smaller.
    pub fn above(self, other: Self) -> i32 {
        self as i32 - other as i32
    }
}

keywords! {
    pub enum Ability as "ability" { Str, Dex, Con, Int, Wis, Cha }
}

impl Ability {
    pub fn is_physical(self) -> bool {
        self <= Self::Con
    }

    pub fn label(self) -> &'static str {
        ["STR", "DEX", "CON", "INT", "WIS", "CHA"][self as usize]
    }
}

/// The six scores. Any that a file leaves out is 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<Ability, u8>", into = "BTreeMap<Ability, u8>")]
pub struct Abilities([u8; 6]);

impl Index<Ability> for Abilities {
    type Output = u8;

    fn index(&self, ability: Ability) -> &u8 {
        &self.0[ability as usize]
    }
}

impl From<BTreeMap<Ability, u8>> for Abilities {
    fn from(scores: BTreeMap<Ability, u8>) -> Self {
        Self(std::array::from_fn(|index| scores.get(&Ability::ALL[index]).copied().unwrap_or(10)))
    }
}

impl From<Abilities> for BTreeMap<Ability, u8> {
    fn from(abilities: Abilities) -> Self {
        Ability::ALL.iter().copied().zip(abilities.0).collect()
    }
}
