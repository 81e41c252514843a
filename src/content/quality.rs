//! What a trait, an item or a lasting effect does to whoever has it.

use std::{str::FromStr, sync::Arc};

use enumset::EnumSet;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Amount, Condition, DamageType, Power, Proviso, Written, is_default,
    written::{Misread, number, one_or_more},
};
use crate::names::{Name, keywords, look_up};

/// A monster's trait or a class feature; also the body of a lasting effect or a zone.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Trait {
    pub name: Name,
    #[serde(deserialize_with = "one_or_more")]
    pub give: Vec<Written<Quality>>,
    #[serde(deserialize_with = "one_or_more")]
    pub actions: Vec<Arc<Power>>,
    /// What is left for the GM to resolve.
    pub note: Option<String>,
}

impl Trait {
    /// Whether it is a name alone, to be looked up.
    pub fn is_bare(&self) -> bool {
        self.give.is_empty() && self.actions.is_empty() && self.note.is_none()
    }

    pub fn has(&self, knack: Knack) -> bool {
        self.give.iter().any(|quality| quality.change == Change::Knack(knack))
    }
}

/// Written as a change, and perhaps "if" and a [`Proviso`]: `advantage on saves if magic`.
#[derive(Clone, Debug)]
pub struct Quality {
    pub change: Change,
    pub proviso: Proviso,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Condition(Condition),
    Knack(Knack),
    Advantage(Stat),
    Disadvantage(Stat),
    /// `+1d4 to saves`, with its sign.
    Add(i8, Amount, Stat),
    /// `resist fire and cold`
    Defend(Defence, EnumSet<DamageType>),
    /// `never frightened`
    Never(Condition),
    /// `darkvision 60`. The highest counts.
    Rate(Rating, u32),
}

keywords! {
    pub enum Stat as "roll or figure" {
        Attacks, Saves, Checks,
        /// The attack rolls made against it.
        Attackers,
        Ac, Speed,
        /// The maximum.
        Hp,
    }
}

keywords! {
    pub enum Defence as "defence" { Resist, Vulnerable, Immune, Absorb }
}

keywords! {
    pub enum Rating as "rating" {
        Darkvision, Blindsight, Tremorsense, Truesight, Fly, Swim,
        /// Bright light, and as much dim light again.
        Light,
        /// Dim light.
        Glow,
        LeastAc,
        /// In one Attack action.
        Attacks,
        /// Doubles that may draw an attack, as Mirror Image's do.
        Decoys,
        /// A base to which DEX is added.
        Armor,
        /// On the swallowed: the damage in one turn that makes the swallower save, and the DC.
        Gullet, Retch,
        /// How many items it can be attuned to.
        Attunements,
    }
}

keywords! {
    /// A quality that a creature either has or lacks.
    pub enum Knack as "quality" {
        NoActions, NoReactions, NoSpells, ActionOrBonus, OneAttack, NoHealing, NoTempHp, BestHealing, HalfDamage,
        NoSpeed, HalfSpeed, DoubleSpeed, NoStanding, SureStride, Hover, Flyby,
        /// It may take these as a bonus action.
        QuickDash, QuickDisengage, QuickHide,
        /// Its weapon attacks are critical on a 19 too.
        KeenEdge,
        /// Its hits are critical.
        Deadly,
        /// Its attacks hit whatever is rolled.
        SureHit,
        Evasion, UncannyDodge, MagicWeapons, DiesHard,
        Subtle, DetectMagic, SeeInvisible, DevilsSight, Eyeless, Outlined,
        Swallowed, Banished,
        /// Marks, which only cures and provisos look at.
        Cursed, Diseased, Marked,
        /// The action that gave it can do nothing more to this creature.
        Inured,
        /// In a zone.
        Difficult, Fog, Darkness, Silence,
    }
}

impl From<Change> for Quality {
    fn from(change: Change) -> Self {
        Self { change, proviso: Proviso::default() }
    }
}

impl FromStr for Quality {
    type Err = Misread;

    fn from_str(text: &str) -> Result<Self, Misread> {
        let Some((change, proviso)) = text.split_once(" if ") else {
            return text.parse::<Change>().map(Self::from);
        };
        match change.parse()? {
            // Provisos themselves ask about these, and could go round in a circle.
            change @ (Change::Condition(_)
            | Change::Knack(_)
            | Change::Rate(..)
            | Change::Add(.., Stat::Speed | Stat::Hp))
                if !matches!(change, Change::Knack(Knack::QuickHide | Knack::Deadly | Knack::SureHit)) =>
            {
                Err("only rolls, AC and defences take an \"if\"".into())
            }
            change => Ok(Self { change, proviso: proviso.parse()? }),
        }
    }
}

impl FromStr for Change {
    type Err = Misread;

    fn from_str(text: &str) -> Result<Self, Misread> {
        if let Some(sum) = text.strip_prefix(['+', '-']) {
            let (amount, stat) = sum.rsplit_once(" to ").ok_or("a bonus is written as \"+2 to ac\"")?;
            return Ok(Self::Add(if text.starts_with('-') { -1 } else { 1 }, amount.parse()?, stat.parse()?));
        }
        let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
        let rolls = || {
            look_up("roll", rest.trim_start_matches("on "), Stat::ALL[..4].iter().map(|&each| (each, each)))
        };
        Ok(match (first, first.parse(), text.rsplit_once(' ')) {
            ("advantage", ..) => Self::Advantage(rolls()?),
            ("disadvantage", ..) => Self::Disadvantage(rolls()?),
            ("never", ..) => Self::Never(rest.parse()?),
            (_, Ok(defence), _) if rest == "all" => Self::Defend(defence, EnumSet::all()),
            (_, Ok(defence), _) => {
                let kinds = rest.split([',', ' ']).filter(|word| !matches!(*word, "" | "and" | "to"));
                Self::Defend(defence, kinds.map(str::parse::<DamageType>).try_collect()?)
            }
            (.., Some((rating, count))) if count.starts_with(|c: char| c.is_ascii_digit()) => {
                Self::Rate(rating.parse()?, number::<u16>(count)?.into())
            }
            _ => {
                let conditions = Condition::ALL.iter().map(|&each| (each.to_string(), Self::Condition(each)));
                let knacks = Knack::ALL.iter().map(|&each| (each.to_string(), Self::Knack(each)));
                look_up("condition or quality", text, conditions.chain(knacks))?
            }
        })
    }
}
