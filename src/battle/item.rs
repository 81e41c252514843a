//! The components of an item, and a handle for reading them.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Battlefield, ItemProfile, Lookup, Position, Space};
use crate::{
    command::CreatureId,
    content::ItemKind,
    names::{Name, id, keywords},
};

id! {
    /// One particular item: two daggers have two ids.
    ItemId as "item"
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Make {
    pub id: ItemId,
    pub name: Name,
    pub kind: Arc<ItemKind>,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Whereabouts {
    Held {
        by: CreatureId,
        hand: Hand,
    },
    Stowed {
        by: CreatureId,
    },
    Dropped {
        at: Position,
    },
    /// Broken, or gone with its owner.
    Gone,
    /// Drunk, or read.
    Used,
}

keywords! {
    pub enum Hand as "hand" { Main, Off }
}

impl Whereabouts {
    pub fn owner(self) -> Option<CreatureId> {
        match self {
            Self::Held { by, .. } | Self::Stowed { by } => Some(by),
            Self::Dropped { .. } | Self::Gone | Self::Used => None,
        }
    }

    pub fn is_held(self) -> bool {
        matches!(self, Self::Held { .. })
    }
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Artifact {
    pub active: bool,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attuned {
    pub to: CreatureId,
}

/// It goes by a guise, and this is its true name.
#[derive(Component, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unidentified(pub Name);

/// On an Ioun Stone that is active.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Orbiting {}

/// Read access to one item.
#[derive(Clone, Copy)]
pub struct Item<'w> {
    pub id: ItemId,
    pub(super) field: Battlefield<'w>,
    pub(super) profile: &'w ItemProfile,
}

impl<'w> Item<'w> {
    /// A component that only some items have.
    pub fn get<C: Component>(self) -> Option<&'w C> {
        self.field.world.get(self.profile.entity)
    }

    pub fn name(self) -> &'w Name {
        &self.profile.make.name
    }

    pub fn true_name(self) -> &'w Name {
        self.get::<Unidentified>().map_or(self.name(), |unidentified| &unidentified.0)
    }

    pub fn answers_to(self, name: &Name) -> bool {
        self.name() == name || self.true_name() == name
    }

    pub fn kind(self) -> &'w ItemKind {
        &self.profile.make.kind
    }

    pub fn whereabouts(self) -> Whereabouts {
        self.profile.whereabouts
    }

    pub fn is_attuned_to(self, who: CreatureId) -> bool {
        self.get::<Attuned>().is_some_and(|attuned| attuned.to == who)
    }

    /// Whether it is an active artifact.
    pub fn is_active(self) -> bool {
        self.profile.is_active
    }

    /// Its owner's space, or the square that it lies on.
    pub fn space(self) -> Option<Space> {
        match self.whereabouts() {
            Whereabouts::Held { by, .. } | Whereabouts::Stowed { by } => {
                Some(self.field.creature(by).space())
            }
            Whereabouts::Dropped { at } => Some(Space { position: at, side: 1 }),
            Whereabouts::Gone | Whereabouts::Used => None,
        }
    }
}
