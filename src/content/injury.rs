//! The d20 table of lingering injuries.

use std::sync::LazyLock;

use enumset::EnumSet;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Ability, is_default};
use crate::{dice::Face, grid::Feet, names::Name};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Injury {
    /// The highest face of the d20 that gives it.
    pub up_to: Face,
    pub name: Name,
    /// Taken off Speed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slowed: Feet,
    /// Taken off attack rolls.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weakened: u8,
    /// The checks, and the saves, that have disadvantage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub checks: EnumSet<Ability>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub saves: EnumSet<Ability>,
}

impl Injury {
    /// What it does, in words.
    pub fn effects(&self) -> String {
        let hindered = |abilities: EnumSet<Ability>, rolls| {
            (!abilities.is_empty()).then(|| {
                format!("disadvantage on {} {rolls}", abilities.iter().map(Ability::label).join(" and "))
            })
        };
        let slowed = (self.slowed > Feet::ZERO).then(|| format!("Speed −{}", self.slowed));
        let weakened = (self.weakened > 0).then(|| format!("−{} to hit", self.weakened));
        let effects = [slowed, weakened, hindered(self.checks, "checks"), hindered(self.saves, "saves")]
            .into_iter()
            .flatten()
            .join(", ");
        if effects.is_empty() { "only a mark".into() } else { effects }
    }
}

/// In rising order of `up_to`, ending at 20.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Injury>")]
pub struct InjuryTable(Vec<Injury>);

impl InjuryTable {
    pub fn get(&self, face: Face) -> &Injury {
        &self.0[self.0.partition_point(|injury| injury.up_to < face.min(20))]
    }

    pub fn rows(&self) -> &[Injury] {
        &self.0
    }
}

impl TryFrom<Vec<Injury>> for InjuryTable {
    type Error = &'static str;

    fn try_from(rows: Vec<Injury>) -> Result<Self, Self::Error> {
        let whole =
            rows.is_sorted_by(|a, b| a.up_to < b.up_to) && rows.last().is_some_and(|last| last.up_to == 20);
        whole.then_some(Self(rows)).ok_or("the rows' `up_to` must rise, and end at 20")
    }
}

impl Default for InjuryTable {
    fn default() -> Self {
        #[derive(Deserialize)]
        struct File {
            injuries: InjuryTable,
        }
        static BUILT_IN: LazyLock<File> =
            LazyLock::new(|| super::catalogue::read(include_str!("../../assets/injuries.toml")));
        BUILT_IN.injuries.clone()
    }
}
