//! What the roster keeps of each creature and item: what is read far more often than it changes.

use std::{any::Any, sync::Arc};

use bevy_ecs::{component::Mutable, prelude::*};
use enumset::EnumSet;
use smallvec::SmallVec;

use super::*;
use crate::{
    command::{CreatureId, SideId},
    content::{Condition, StatBlock},
    grid::Feet,
};

/// A component of a creature or an item.
pub trait Facet: Component<Mutability = Mutable> {
    /// Its own bit, among those of that kind of entity.
    const BIT: u64;
}

pub(super) struct Profile {
    pub entity: Entity,
    /// The components that it has.
    pub facets: u64,
    pub side: SideId,
    pub stats: Arc<StatBlock>,
    pub position: Position,
    /// Squares along its edge, unsqueezed.
    pub breadth: i32,
    pub health: Health,
    pub budget: Budget,
    pub conditions: EnumSet<Condition>,
    pub has_a_timed_condition: bool,
    pub exhaustion: Exhaustion,
    pub steed: Option<CreatureId>,
    pub rider: Option<CreatureId>,
    pub warger: Option<CreatureId>,
    /// An index of the items' `Whereabouts`, in order.
    pub belongings: SmallVec<ItemId, 8>,
    /// Of all that may bear on it.
    pub repertoire: Repertoire,
}

impl Profile {
    pub fn of(entity: Entity, state: &CreatureState) -> Self {
        let stats = &state.stats;
        let lasting = state.statuses.iter().flat_map(|statuses| statuses.iter()).map(|status| &*status.gives);
        let traits = stats.traits.iter().map(|each| &**each).chain(lasting).map(Repertoire::of_trait);
        let mut profile = Self {
            entity,
            facets: state.facets(),
            side: state.identity.side,
            stats: stats.0.clone(),
            position: state.position,
            breadth: stats.size.squares(),
            health: state.health,
            budget: state.budget,
            conditions: EnumSet::new(),
            has_a_timed_condition: false,
            exhaustion: state.exhaustion,
            steed: state.mount.map(|mount| mount.steed),
            rider: state.ridden.map(|ridden| ridden.by),
            warger: state.warged.map(|warged| warged.by),
            belongings: SmallVec::new(),
            repertoire: traits
                .chain([Repertoire::of(&[], stats.actions.iter().chain(&stats.spells))])
                .collect(),
        };
        profile.note(Some(&state.conditions));
        profile
    }

    /// The compiler settles which of these applies to each type.
    pub fn note<C: Facet>(&mut self, facet: Option<&C>) {
        self.facets = if facet.is_some() { self.facets | C::BIT } else { self.facets & !C::BIT };
        let facet: &dyn Any = facet.map_or(&(), |facet| facet);
        self.position = *facet.downcast_ref().unwrap_or(&self.position);
        self.health = *facet.downcast_ref().unwrap_or(&self.health);
        self.budget = *facet.downcast_ref().unwrap_or(&self.budget);
        self.exhaustion = *facet.downcast_ref().unwrap_or(&self.exhaustion);
        match C::BIT {
            Mount::BIT => self.steed = facet.downcast_ref().map(|mount: &Mount| mount.steed),
            Ridden::BIT => self.rider = facet.downcast_ref().map(|ridden: &Ridden| ridden.by),
            Warged::BIT => self.warger = facet.downcast_ref().map(|warged: &Warged| warged.by),
            _ => {}
        }
        if let Some(Conditions(causes)) = facet.downcast_ref() {
            self.conditions = causes.iter().map(|&(condition, _)| condition).collect();
            self.has_a_timed_condition = causes.iter().any(|(_, until)| matches!(until, Until::Time(_)));
        }
    }

    pub fn has<C: Facet>(&self) -> bool {
        self.facets & C::BIT != 0
    }

    pub fn is_alive(&self) -> bool {
        !self.has::<Removed>() && self.health.life != Life::Dead
    }
}

pub(super) struct ItemProfile {
    pub entity: Entity,
    pub facets: u64,
    pub make: Make,
    pub whereabouts: Whereabouts,
    pub is_active: bool,
}

impl ItemProfile {
    pub fn of(entity: Entity, state: &ItemState) -> Self {
        let is_active = state.artifact.is_some_and(|artifact| artifact.active);
        Self {
            entity,
            facets: state.facets(),
            make: state.make.clone(),
            whereabouts: state.whereabouts,
            is_active,
        }
    }
}

/// What is true of anyone at all. It only grows, so it may list what has since gone.
#[derive(Clone, Copy, Default)]
pub struct Census {
    facets: u64,
    pub conditions: EnumSet<Condition>,
    pub timed_conditions: bool,
    pub flight: bool,
    pub zones: bool,
    pub artifacts: bool,
}

impl Census {
    pub(super) fn count(&mut self, profile: &Profile) {
        self.facets |= profile.facets;
        self.conditions |= profile.conditions;
        self.timed_conditions |= profile.has_a_timed_condition;
        self.flight |= profile.position.height > Feet::ZERO;
    }

    pub fn has<C: Facet>(&self) -> bool {
        self.facets & C::BIT != 0
    }
}
