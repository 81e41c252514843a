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
mod profile;
mod repertoire;
mod resources;
mod roster;
mod snapshot;
mod wounds;

use bevy_ecs::{
    system::{IntoSystem, ReadOnlySystem, System, SystemInput},
    world::World,
};
pub use bonds::*;
pub use clock::{Clock, Deadline};
pub use creature::*;
pub use event::Event;
pub use handle::Creature;
pub use item::*;
pub use lasting::*;
pub use lookup::{Battlefield, Lookup};
pub use outcome::*;
pub use profile::{Census, Facet};
use profile::{ItemProfile, Profile};
pub use repertoire::Repertoire;
pub use resources::*;
use roster::Roster;
pub use snapshot::{CreatureState, ItemState, Snapshot, WorldState};
pub use wounds::*;

/// Owns the world, and lends it out for reading only.
pub struct Battle {
    world: World,
}

impl Battle {
    pub fn new(snapshot: &Snapshot) -> Self {
        let mut battle = Self { world: World::new() };
        battle.world.insert_resource(Roster::new(&snapshot.world));
        battle.restore(snapshot);
        battle
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn field(&self) -> Battlefield<'_> {
        self.world.field()
    }

    /// Readies a system to be run against this battle. Being read-only, it cannot change it.
    pub fn prepare<In: SystemInput, Out, Marker, S>(&mut self, system: S) -> S::System
    where
        S: IntoSystem<In, Out, Marker, System: ReadOnlySystem>,
    {
        let mut system = IntoSystem::into_system(system);
        system.initialize(&mut self.world);
        system
    }

    /// Keeps something that follows from the rule set and never changes, so no snapshot holds it.
    pub fn install(&mut self, constant: impl Send + Sync + 'static) {
        self.roster().constant = Box::new(constant);
    }

    fn roster(&mut self) -> &mut Roster {
        self.world.resource_mut::<Roster>().into_inner()
    }
}
