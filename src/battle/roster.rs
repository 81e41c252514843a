//! The index of a battle: the entity behind each stable id, and a copy of what nearly every rule asks
//! for. Finding a component or a resource by its type costs more than most rules do.

use std::{any::Any, sync::Arc};

use bevy_ecs::prelude::*;

use super::*;
use crate::{command::CreatureId, content::RuleSet};

/// It follows from the rest of the world, so no snapshot holds it.
#[derive(Resource)]
pub(super) struct Roster {
    pub creatures: Vec<Profile>,
    pub items: Vec<ItemProfile>,
    /// Who is present and not dead.
    pub living: Vec<CreatureId>,
    /// Of everything in the battle.
    pub repertoire: Repertoire,
    pub census: Census,
    pub rules: Arc<RuleSet>,
    pub boards: Boards,
    pub fight: Fight,
    pub clock: Clock,
    pub zones: Zones,
    /// What a higher layer has [installed](Battle::install).
    pub constant: Box<dyn Any + Send + Sync>,
}

impl Roster {
    pub fn new(state: &WorldState) -> Self {
        Self {
            creatures: Vec::new(),
            items: Vec::new(),
            living: Vec::new(),
            repertoire: Repertoire::default(),
            census: Census::default(),
            rules: state.rules.0.clone(),
            boards: state.boards.clone(),
            fight: state.fight.clone(),
            clock: state.clock,
            zones: state.zones.clone(),
            constant: Box::new(()),
        }
    }

    /// One of a creature's components has been written, or removed.
    pub fn note<C: Facet>(&mut self, who: CreatureId, facet: Option<&C>) {
        let profile = &mut self.creatures[who.index()];
        let was_alive = profile.is_alive();
        profile.note(facet);
        self.census.count(profile);
        if was_alive != profile.is_alive() {
            self.count_the_living();
        }
    }

    pub fn count_the_living(&mut self) {
        let living = self.creatures.iter().enumerate().filter(|(_, profile)| profile.is_alive());
        self.living.clear();
        self.living.extend(living.map(|(index, _)| CreatureId::new(index)));
    }

    /// Files an item with its owner, if it has one.
    pub fn file(&mut self, item: ItemId) {
        let ItemProfile { make: Make { kind, .. }, whereabouts, facets, .. } = &self.items[item.index()];
        let learned = Repertoire::of(&kind.give, kind.actions.iter().chain(&kind.spells));
        self.repertoire |= learned;
        self.census.artifacts |= facets & Artifact::BIT != 0;
        if let Some(owner) = whereabouts.owner() {
            let Profile { belongings, repertoire, .. } = &mut self.creatures[owner.index()];
            belongings.insert(belongings.partition_point(|&other| other < item), item);
            *repertoire |= learned;
        }
    }

    pub fn unfile(&mut self, item: ItemId) {
        if let Some(owner) = self.items[item.index()].whereabouts.owner() {
            self.creatures[owner.index()].belongings.retain(|other| *other != item);
        }
    }

    pub fn teach(&mut self, who: CreatureId, learned: Repertoire) {
        self.repertoire |= learned;
        self.creatures[who.index()].repertoire |= learned;
    }

    /// Anyone may walk into a zone.
    pub fn learn_the_zones(&mut self) {
        self.census.zones |= !self.zones.is_empty();
        let learned = self.zones.iter().map(|zone| Repertoire::of_trait(&zone.gives)).collect();
        self.repertoire |= learned;
        self.creatures.iter_mut().for_each(|profile| profile.repertoire |= learned);
    }
}
