//! The state of a fight: a private ECS world that only events can change.

mod apply;
mod bonds;
mod clock;
mod creature;
mod event;
mod handle;
mod item;
mod lasting;
mod lookup;
mod outcome;
mod repertoire;
mod resources;
mod roster;
mod snapshot;
mod wounds;

use bevy_ecs::{
    resource::Resource,
    system::{IntoSystem, ReadOnlySystem, System},
    world::World,
};
pub use bonds::*;
pub use clock::{Clock, Deadline};
pub use creature::*;
pub use event::Event;
pub use handle::Creature;
pub use item::*;
pub use lasting::*;
pub use lookup::Lookup;
pub use outcome::*;
pub use repertoire::Repertoire;
pub use resources::*;
use roster::{Profile, Roster};
pub use snapshot::{CreatureState, ItemState, Snapshot, WorldState};
pub use wounds::*;

use crate::command::CreatureId;

/// Owns the world, and lends it out for reading only.
pub struct Battle {
    world: World,
    /// Those whom the event being applied may have changed, whose profiles are taken again after it.
    touched: Vec<CreatureId>,
}

impl Battle {
    pub fn new(snapshot: &Snapshot) -> Self {
        let mut battle = Self { world: World::new(), touched: Vec::new() };
        battle.restore(snapshot);
        battle
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Readies a system to be run against this battle. Being read-only, it cannot change it.
    pub fn prepare<Out, Marker, S>(&mut self, system: S) -> S::System
    where
        S: IntoSystem<(), Out, Marker, System: ReadOnlySystem>,
    {
        let mut system = IntoSystem::into_system(system);
        system.initialize(&mut self.world);
        system
    }

    /// Adds a resource that follows from the rule set and never changes, so no snapshot holds it.
    pub fn install(&mut self, constant: impl Resource) {
        self.world.insert_resource(constant);
    }
}
