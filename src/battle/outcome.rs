//! The rolls and results that events carry.

use serde::{Deserialize, Serialize};

use super::{ItemId, LastCheck, Link, Origin};
use crate::{
    command::{CreatureId, SideId},
    content::DamageType,
    dice::{D20Roll, Dice, Face, Faces, Label, Modifiers},
    grid::{Feet, MapId, Template},
    names::Name,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InitiativeRoll {
    pub who: CreatureId,
    pub count: i32,
    /// None for a fixed count.
    pub roll: Option<D20Roll>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SideRoll {
    pub side: SideId,
    /// Its d6, and one more for each tie.
    pub dice: Vec<Faces>,
}

impl SideRoll {
    pub fn faces(&self) -> impl Iterator<Item = &Face> {
        self.dice.iter().flat_map(|die| die.iter())
    }
}

/// A roll on one of the GM's tables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consultation {
    pub table: Label,
    /// Whose dice they were, if not the GM's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<SideId>,
    pub result: String,
    pub workings: Vec<String>,
    /// If the result is a distance.
    pub feet: Option<Feet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Displacement {
    Placed,
    /// Off a square that someone else has.
    Nudged,
    /// One square of a push.
    Pushed,
    /// One square behind whoever has grappled it.
    Dragged,
    Teleported,
    Fell,
    /// Into another creature or plane, or back.
    Vanished,
    Returned,
    Thrown {
        hit_wall: bool,
    },
}

/// An action or spell, as it is used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub who: CreatureId,
    pub origin: Origin,
    pub is_spell: bool,
    /// It is part of something else, such as a reaction to a blow.
    pub aside: bool,
    pub targets: Vec<CreatureId>,
    pub area: Option<(MapId, Template)>,
    /// Of its damage, for the look of it.
    pub element: Option<DamageType>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unresolved {
    pub name: Name,
    /// It may be empty, for a GM who has the book.
    pub note: String,
    pub targets: Vec<CreatureId>,
    /// Its user's spell DC.
    pub dc: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AttackRoll {
    pub who: CreatureId,
    pub target: CreatureId,
    pub weapon: Name,
    pub ranged: bool,
    /// What allowed it, when it was not the Attack action.
    pub occasion: Option<Label>,
    pub roll: D20Roll,
    pub armor: Armor,
    pub outcome: Outcome,
}

/// The number that an attack must reach.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Armor {
    pub base: i32,
    pub modifiers: Modifiers,
}

impl Armor {
    pub fn class(&self) -> i32 {
        self.base.saturating_add(self.modifiers.total())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Miss,
    Hit,
    Critical,
}

/// Damage of one type, before it is rolled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DamagePart {
    pub dice: Dice,
    pub modifiers: Modifiers,
    pub kind: Option<DamageType>,
    /// What adds it to a hit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Name>,
}

impl DamagePart {
    pub fn plain(dice: Dice, kind: Option<DamageType>) -> Self {
        Self { dice, modifiers: Modifiers::default(), kind, source: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DamageRoll {
    #[serde(flatten)]
    pub part: DamagePart,
    pub faces: Faces,
}

impl DamageRoll {
    pub fn total(&self) -> u32 {
        self.part.dice.total(&self.faces).saturating_add(self.part.modifiers.total()).max(0) as u32
    }
}

/// Damage of one type, as dealt and as taken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Harm {
    pub kind: Option<DamageType>,
    pub dealt: u32,
    pub taken: u32,
    /// Why the two differ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub defence: Option<Label>,
}

impl Harm {
    pub fn total(harm: &[Self]) -> u32 {
        harm.iter().fold(0, |sum, each| sum.saturating_add(each.taken))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Discharge {
    pub artifacts: Vec<ArtifactRoll>,
    /// The pairs that set it off, spent from now on.
    pub links: Vec<Link>,
    pub radius: Feet,
    pub damage: u32,
    pub distance: Feet,
}

impl Discharge {
    /// The most damage, and the most feet. It takes nine artifacts to get there.
    pub const CAP: u32 = 1_000_000_000;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArtifactRoll {
    pub artifact: ItemId,
    pub holder: Option<CreatureId>,
    /// The d12.
    pub blast: Faces,
    /// The d4.
    pub throw: Faces,
}

/// What an activity came to, and its arithmetic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reckoning {
    pub title: String,
    pub verdict: String,
    pub workings: Vec<String>,
    pub result: LastCheck,
}
