//! A creature's figures, which do not change in a fight.

use std::{
    collections::BTreeMap,
    num::{NonZeroU8, NonZeroU32},
    ops::Index,
};

use enumset::EnumSet;
use serde::{Deserialize, Serialize};

use super::{Damage, DamageType, Range, Skill};
use crate::{
    grid::Feet,
    names::{Name, keywords},
};

/// The same keys describe a creature in the bestiary and in a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StatBlock {
    pub size: Size,
    #[serde(rename = "type")]
    pub kind: Name,
    pub hp: NonZeroU32,
    /// With armour and shield counted.
    pub ac: u8,
    pub speed: Feet,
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
    pub traits: Vec<Name>,
    /// A fixed count, never rolled.
    pub initiative: Option<i16>,
    /// Attacks in one Attack action.
    pub attacks: NonZeroU8,
    /// Attacks with figures of their own, which need no item.
    pub actions: Vec<Attack>,
    /// Pounds carried besides its items.
    pub load: f32,
    pub spells: Vec<Name>,
    /// Spell slots, from level 1 up.
    pub slots: Vec<u8>,
    pub spell_dc: Option<u8>,
    /// Training Points, for an animal.
    pub training: Option<u32>,
    /// The glyph on its token.
    pub icon: Option<Name>,
}

impl Default for StatBlock {
    fn default() -> Self {
        Self {
            size: Size::Medium,
            kind: Name::new("humanoid"),
            hp: const { NonZeroU32::new(10).unwrap() },
            ac: 10,
            speed: Feet(30),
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
            traits: Vec::new(),
            initiative: None,
            attacks: NonZeroU8::MIN,
            actions: Vec::new(),
            load: 0.0,
            spells: Vec::new(),
            slots: Vec::new(),
            spell_dc: None,
            training: None,
            icon: None,
        }
    }
}

impl StatBlock {
    pub const TRAINED_MOUNT: &str = "trained mount";

    pub fn has_trait(&self, folded: &str) -> bool {
        self.traits.iter().any(|each| each.folded() == folded)
    }

    pub fn shrugs_off(&self, condition: &str) -> bool {
        self.condition_immune.iter().any(|each| each.folded() == condition)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attack {
    pub name: Name,
    pub to_hit: i8,
    /// With neither reach nor range, it reaches 5 ft.
    pub reach: Option<Feet>,
    pub range: Option<Range>,
    pub damage: Vec<Damage>,
    /// It takes the whole Attack action, however many attacks that usually holds.
    #[serde(default)]
    pub alone: bool,
    pub on_hit: Option<OnHit>,
}

/// A save that a hit forces, and the price of failing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OnHit {
    pub save: Ability,
    pub dc: u8,
    pub condition: Condition,
}

keywords! {
    pub enum Condition as "condition" { Blinded, Deafened, Fleeing, Frightened, Grappled, Prone, Stunned, Unconscious }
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
