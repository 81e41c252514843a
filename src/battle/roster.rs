//! The index of a battle: the entity behind each stable id, and what nearly every rule asks of it.

use std::{collections::BTreeSet, sync::Arc};

use bevy_ecs::prelude::*;
use enumset::EnumSet;

use super::*;
use crate::{
    command::{CreatureId, SideId},
    content::{Condition, RuleSet, StatBlock},
};

/// It follows from the rest of the world, so no snapshot holds it.
#[derive(Resource)]
pub(super) struct Roster {
    pub creatures: Vec<Profile>,
    pub items: Vec<Entity>,
    /// Who is present and not dead.
    pub living: Vec<CreatureId>,
    /// Each creature's items: an index of their `Whereabouts`.
    pub belongings: Vec<BTreeSet<ItemId>>,
    pub repertoire: Repertoire,
    pub rules: Arc<RuleSet>,
}

/// A copy of what is read from a creature's components far more often than they change.
/// Finding a component by its type costs more than most rules do.
pub(super) struct Profile {
    pub entity: Entity,
    pub side: SideId,
    pub stats: Arc<StatBlock>,
    pub position: Position,
    pub health: Health,
    pub budget: Budget,
    pub conditions: EnumSet<Condition>,
    pub exhaustion: Exhaustion,
    pub steed: Option<CreatureId>,
    pub rider: Option<CreatureId>,
    pub warger: Option<CreatureId>,
    pub has_statuses: bool,
    pub is_squeezed: bool,
    pub is_present: bool,
}

impl Profile {
    pub fn of(entity: EntityRef) -> Self {
        let (identity, stats, &position, &health, &budget, conditions, &exhaustion) =
            entity.components::<(&Identity, &Stats, &Position, &Health, &Budget, &Conditions, &Exhaustion)>();
        Self {
            entity: entity.id(),
            side: identity.side,
            stats: stats.0.clone(),
            position,
            health,
            budget,
            conditions: conditions.iter().map(|&(condition, _)| condition).collect(),
            exhaustion,
            steed: entity.get::<Mount>().map(|mount| mount.steed),
            rider: entity.get::<Ridden>().map(|ridden| ridden.by),
            warger: entity.get::<Warged>().map(|warged| warged.by),
            has_statuses: entity.contains::<Statuses>(),
            is_squeezed: entity.contains::<Squeezed>(),
            is_present: !entity.contains::<Removed>(),
        }
    }

    pub fn is_alive(&self) -> bool {
        self.is_present && self.health.life != Life::Dead
    }
}

impl Roster {
    pub fn new(rules: Arc<RuleSet>) -> Self {
        let (creatures, items, living, belongings, repertoire) = Default::default();
        Self { creatures, items, living, belongings, repertoire, rules }
    }

    pub fn creature<'w>(&'w self, world: &'w World, id: CreatureId) -> Creature<'w> {
        Creature { id, world, is_forced: false, profile: &self.creatures[id.index()], roster: self }
    }

    pub fn living<'w>(&'w self, world: &'w World) -> impl Iterator<Item = Creature<'w>> {
        self.living.iter().map(|&id| self.creature(world, id))
    }

    pub fn item<'w>(&self, world: &'w World, id: ItemId) -> Item<'w> {
        Item { id, world, entity: world.entity(self.items[id.index()]) }
    }

    pub fn update(&mut self, who: CreatureId, profile: Profile) {
        let old = std::mem::replace(&mut self.creatures[who.index()], profile);
        if old.is_alive() != self.creatures[who.index()].is_alive() {
            self.count_the_living();
        }
    }

    pub fn count_the_living(&mut self) {
        let living = self.creatures.iter().enumerate().filter(|(_, profile)| profile.is_alive());
        self.living = living.map(|(index, _)| CreatureId::new(index)).collect();
    }
}
