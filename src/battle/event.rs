//! Everything that can happen. An event carries its outcome and its reasons, so a record plays
//! back and explains itself without the rules that made it.

use serde::{Deserialize, Serialize};

use super::{Cost, DeathSaves, Flank, ItemId, Life, Link, MapId, Position, Stance, Whereabouts};
use crate::{
    command::{CreatureId, SideId},
    content::{Ability, Condition, DamageType},
    dice::{D20Roll, Dice, Face, Faces, Label, Modifiers},
    grid::{DoorId, Feet, Stride},
    names::Name,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    /// In turn order.
    FightBegan {
        order: Vec<InitiativeRoll>,
    },
    /// A creature joins the order, or moves within it.
    InitiativeSet {
        entry: InitiativeRoll,
        place: usize,
    },
    RoundBegan {
        round: u32,
    },
    TurnBegan {
        who: CreatureId,
    },
    FightEnded {
        winner: Option<SideId>,
    },

    Spent {
        who: CreatureId,
        cost: Cost,
    },
    MovementSpent {
        who: CreatureId,
        moved: Feet,
        stride: Stride,
    },
    AttacksLeft {
        who: CreatureId,
        left: u8,
    },
    StanceTaken {
        who: CreatureId,
        stance: Stance,
    },

    Stepped {
        who: CreatureId,
        to: Position,
        cost: Feet,
    },
    StoodUp {
        who: CreatureId,
        cost: Feet,
    },
    /// Moved without walking.
    Displaced {
        who: CreatureId,
        to: Position,
        how: Displacement,
    },

    Attacked(Box<AttackRoll>),
    DamageRolled {
        rolls: Vec<DamageRoll>,
        rule: Option<Label>,
    },
    Damaged {
        who: CreatureId,
        harm: Vec<Harm>,
        hp: u32,
    },
    HitPointsSet {
        who: CreatureId,
        hp: u32,
        cause: Label,
    },
    LifeChanged {
        who: CreatureId,
        life: Life,
        cause: Label,
    },
    /// With no roll, the failures come of damage.
    DeathSavesChanged {
        who: CreatureId,
        roll: Option<D20Roll>,
        tally: DeathSaves,
    },
    /// With no roll, it failed outright.
    Saved {
        who: CreatureId,
        ability: Ability,
        dc: i32,
        roll: Option<D20Roll>,
        success: bool,
    },
    ConditionGained {
        who: CreatureId,
        condition: Condition,
    },
    ConditionLost {
        who: CreatureId,
        condition: Condition,
    },
    ExhaustionChanged {
        who: CreatureId,
        level: u8,
        cause: Label,
    },
    FlanksChanged {
        who: CreatureId,
        flanks: Vec<Flank>,
    },

    DoorMoved {
        who: CreatureId,
        map: MapId,
        door: DoorId,
        open: bool,
    },
    Interacted {
        who: CreatureId,
        with: Name,
    },
    ItemMoved {
        item: ItemId,
        from: Whereabouts,
        to: Whereabouts,
    },

    ArtifactSwitched {
        who: CreatureId,
        item: ItemId,
        active: bool,
    },
    Discharged(Box<Discharge>),
    LinksRearmed {
        links: Vec<Link>,
    },

    /// The GM stepped in, with this line. What it did follows.
    Edited {
        line: String,
    },
    Removed {
        who: CreatureId,
    },
    /// Something for the log alone.
    Noted {
        text: Label,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InitiativeRoll {
    pub who: CreatureId,
    pub count: i32,
    /// None for a fixed count.
    pub roll: Option<D20Roll>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Displacement {
    Placed,
    /// Off a square that someone else has.
    Nudged,
    /// One square of a push.
    Pushed,
    Thrown {
        hit_wall: bool,
    },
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
    pub kind: DamageType,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArtifactRoll {
    pub artifact: ItemId,
    pub holder: Option<CreatureId>,
    /// The d12.
    pub blast: Face,
    /// The d4.
    pub throw: Face,
}
