//! What belongs to the battle as a whole.

use std::{collections::BTreeSet, sync::Arc};

use bevy_ecs::prelude::*;
use derive_more::Deref;
use serde::{Deserialize, Serialize};

use super::ItemId;
use crate::{
    command::{CreatureId, Formation, Part, SideId},
    content::{ItemKind, RuleSet, Seconds},
    grid::{Board, Feet, Light, Square},
    names::Name,
};

#[derive(Resource, Clone, Debug, PartialEq, Deref, Serialize, Deserialize)]
pub struct Boards(pub Vec<Region>);

/// One of a scene's maps, and how it stands to the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub name: Name,
    pub board: Board,
    /// From the first map. With none, it is out of every range.
    pub distance: Option<Feet>,
    /// Where portals to it come out.
    pub arrival: Option<Square>,
    pub ethereal_blocked: bool,
    /// Where no lamp shines.
    #[serde(default)]
    pub light: Light,
}

impl Region {
    /// The map that portals lead to.
    pub const CAVERN: &str = "cavern";
}

/// How the latest check or activity came out.
#[serde_with::skip_serializing_none]
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LastCheck {
    pub dc: Option<i32>,
    pub success: Option<bool>,
    pub miles: Option<f64>,
    pub days: Option<u32>,
    pub gp: Option<u32>,
    pub pounds: Option<u32>,
}

/// The party's gold pieces, if it keeps count.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Purse(pub Option<u32>);

/// The kinds of item that the scene defines, whether or not anyone has one.
#[derive(Resource, Clone, Debug, Default, PartialEq, Deref, Serialize, Deserialize)]
pub struct Wares(pub Vec<(Name, Arc<ItemKind>)>);

#[derive(Resource, Clone, Debug, PartialEq, Deref, Serialize, Deserialize)]
pub struct Rules(pub Arc<RuleSet>);

#[derive(Resource, Clone, Debug, PartialEq, Deref, Serialize, Deserialize)]
pub struct Sides(pub Vec<Name>);

#[derive(Resource, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fight {
    pub progress: Progress,
    pub round: u32,
    /// Ties are settled once, when the order is made.
    pub order: Vec<CreatureId>,
    /// Those whose turn is still to come in this lap.
    pub waiting: Vec<CreatureId>,
    pub acting: Option<CreatureId>,
    /// Passes through the order, from 1: each round is one, and so are the closing turns.
    pub lap: u32,
    pub closing: bool,
    /// Like monsters share an initiative roll.
    pub grouped: bool,
    pub began: Seconds,
    /// Where rounds have phases: the sides as they rolled, and whose part it is. Nobody is `acting`.
    pub sides: Vec<SideId>,
    pub part: Option<Part>,
    /// By side.
    pub spirits: Vec<Spirit>,
}

/// How things stood at a side's last morale check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spirit {
    pub checks: u8,
    pub round: u32,
    pub down: usize,
    pub has_seen_death: bool,
}

/// The marching orders that have been kept.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq, Deref, Serialize, Deserialize)]
pub struct Formations(pub Vec<Formation>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Progress {
    #[default]
    NotBegun,
    On,
    Over {
        winner: Option<SideId>,
    },
}

impl Fight {
    pub fn is_on(&self) -> bool {
        self.progress == Progress::On
    }

    pub fn winner(&self) -> Option<SideId> {
        match self.progress {
            Progress::Over { winner } => winner,
            Progress::NotBegun | Progress::On => None,
        }
    }
}

/// Two artifacts, the lower id first.
pub type Link = [ItemId; 2];

/// The pairs of artifacts that have discharged and cannot yet do so again.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq, Deref, Serialize, Deserialize)]
pub struct SpentLinks(pub BTreeSet<Link>);
