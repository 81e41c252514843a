//! The one list of what a battle consists of, which yields its snapshots and their stored form.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{lookup::everyone, *};
use crate::content::{Change, StatBlock, is_default};

/// Declares a struct with a field for each component of one kind of entity.
macro_rules! entity_state {
    (
        $(#[$meta:meta])* $name:ident
        given { $($given:ident: $Given:ty,)* }
        default { $($default:ident: $Default:ty,)* }
        optional { $($optional:ident: $Optional:ty,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub struct $name {
            $(pub $given: $Given,)*
            $(#[serde(default, skip_serializing_if = "is_default")] pub $default: $Default,)*
            $(#[serde(default, skip_serializing_if = "is_default")] pub $optional: Option<$Optional>,)*
        }

        impl $name {
            pub fn new($($given: $Given),*) -> Self {
                Self { $($given,)* $($default: Default::default(),)* $($optional: None,)* }
            }

            fn capture(entity: EntityRef) -> Self {
                Self {
                    $($given: entity.components::<&$Given>().clone(),)*
                    $($default: entity.components::<&$Default>().clone(),)*
                    $($optional: entity.get::<$Optional>().cloned(),)*
                }
            }

            fn restore(&self, entity: &mut EntityWorldMut) {
                entity.insert(($(self.$given.clone(),)* $(self.$default.clone(),)*));
                $(set(entity, self.$optional.clone());)*
            }
        }
    };
}

/// Declares a struct with a field for each resource.
macro_rules! world_state {
    (
        $(#[$meta:meta])* $name:ident
        given { $($given:ident: $Given:ty,)* }
        default { $($default:ident: $Default:ty,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub struct $name {
            $(pub $given: $Given,)*
            $(#[serde(default, skip_serializing_if = "is_default")] pub $default: $Default,)*
        }

        impl $name {
            pub fn new($($given: $Given),*) -> Self {
                Self { $($given,)* $($default: Default::default(),)* }
            }

            fn capture(world: &World) -> Self {
                Self {
                    $($given: world.resource::<$Given>().clone(),)*
                    $($default: world.resource::<$Default>().clone(),)*
                }
            }

            fn restore(&self, world: &mut World) {
                $(world.insert_resource(self.$given.clone());)*
                $(world.insert_resource(self.$default.clone());)*
            }
        }
    };
}

entity_state! {
    /// Every component that a creature can have.
    CreatureState
    given {
        identity: Identity,
        stats: Stats,
        position: Position,
        health: Health,
    }
    default {
        conditions: Conditions,
        exhaustion: Exhaustion,
        budget: Budget,
        care: Care,
    }
    optional {
        initiative: Initiative,
        flanked: Flanked,
        mount: Mount,
        ridden: Ridden,
        nerve: Nerve,
        warg_link: WargLink,
        warged: Warged,
        grappled: Grappled,
        concentrating: Concentrating,
        portal: Portal,
        readied: Readied,
        helped: Helped,
        injuries: Injuries,
        slots: Slots,
        statuses: Statuses,
        tally: Tally,
        chanting: Chanting,
        incantation: Incantation,
        countdown: Countdown,
        failures: Failures,
        portrait: Portrait,
        stealth: Stealth,
        squeezed: Squeezed,
        removed: Removed,
        stranger: Stranger,
    }
}

entity_state! {
    /// Every component that an item can have.
    ItemState
    given {
        make: Make,
        whereabouts: Whereabouts,
    }
    default {}
    optional {
        artifact: Artifact,
        attuned: Attuned,
        orbiting: Orbiting,
        unidentified: Unidentified,
    }
}

world_state! {
    /// Every resource that play depends on.
    WorldState
    given {
        rules: Rules,
        sides: Sides,
        boards: Boards,
    }
    default {
        fight: Fight,
        clock: Clock,
        last_check: LastCheck,
        spent_links: SpentLinks,
        zones: Zones,
        serial: Serial,
        formations: Formations,
        purse: Purse,
        wares: Wares,
    }
}

/// A whole battle at one moment. Ids are places in these lists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub creatures: Vec<CreatureState>,
    pub items: Vec<ItemState>,
    pub world: WorldState,
}

impl CreatureState {
    /// As it enters a scene: whole, with all its slots, and with the conditions that its traits give.
    pub fn fresh(identity: Identity, stats: Arc<StatBlock>, position: Position) -> Self {
        let points = stats.training.or(stats.has_trait(StatBlock::TRAINED_MOUNT).then_some(0));
        let innate =
            stats.traits.iter().flat_map(|each| &each.give).filter_map(|quality| match quality.change {
                Change::Condition(condition) => Some((condition, Until::Lifted)),
                _ => None,
            });
        Self {
            conditions: Conditions(innate.collect()),
            nerve: points.map(|points| Nerve { points, ..Nerve::default() }),
            slots: (!stats.slots.is_empty()).then(|| Slots(stats.slots.clone())),
            ..Self::new(identity, Stats(stats.clone()), position, Health::whole(stats.hp.get()))
        }
    }
}

impl ItemState {
    /// As it enters a scene, where an artifact is inactive.
    pub fn fresh(make: Make, whereabouts: Whereabouts) -> Self {
        Self {
            artifact: make.kind.artifact.then_some(Artifact { active: false }),
            ..Self::new(make, whereabouts)
        }
    }
}

impl Snapshot {
    pub const MOST_CREATURES: usize = 2000;
    pub const MOST_ITEMS: usize = 20_000;
}

impl Battle {
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            creatures: everyone(&self.world)
                .map(|creature| CreatureState::capture(self.world.entity(creature.profile.entity)))
                .collect(),
            items: self.world.items().map(|item| ItemState::capture(item.entity)).collect(),
            world: WorldState::capture(&self.world),
        }
    }

    /// Reuses the world and its entities, so prepared systems stay valid.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let world = &mut self.world;
        // Bevy keeps a note of every component removed until it is told to forget them.
        world.clear_trackers();
        let mut roster = Roster::new(snapshot.world.rules.0.clone());
        if let Some(old) = world.remove_resource::<Roster>() {
            (roster.creatures, roster.items) = (old.creatures, old.items);
        }
        snapshot.world.zones.iter().for_each(|zone| roster.repertoire.learn_trait(&zone.gives));
        snapshot.world.restore(world);
        self.populate(roster, (0, &snapshot.creatures), (0, &snapshot.items));
    }

    /// Adds to those who are there.
    pub(super) fn admit(&mut self, creatures: &[CreatureState], items: &[ItemState]) {
        let roster = self.world.remove_resource::<Roster>().expect("a battle always has its resources");
        let (creatures, items) = ((roster.creatures.len(), creatures), (roster.items.len(), items));
        self.populate(roster, creatures, items);
    }

    /// Each list takes the place of everything from its index on.
    fn populate(
        &mut self,
        mut roster: Roster,
        creatures: (usize, &[CreatureState]),
        items: (usize, &[ItemState]),
    ) {
        let mut entities = roster.creatures.iter().map(|profile| profile.entity).collect();
        repopulate(&mut self.world, &mut entities, creatures, CreatureState::restore);
        roster.creatures.truncate(creatures.0);
        roster
            .creatures
            .extend(entities[creatures.0..].iter().map(|&entity| Profile::of(self.world.entity(entity))));
        repopulate(&mut self.world, &mut roster.items, items, ItemState::restore);
        roster.belongings.resize_with(roster.creatures.len(), Default::default);
        for CreatureState { stats, statuses, .. } in creatures.1 {
            roster.repertoire.learn(&[], stats.actions.iter().chain(&stats.spells));
            let lasting = statuses.iter().flat_map(|statuses| statuses.iter()).map(|status| &status.gives);
            stats.traits.iter().chain(lasting).for_each(|each| roster.repertoire.learn_trait(each));
        }
        for ItemState { make: Make { id, kind, .. }, whereabouts, .. } in items.1 {
            roster.repertoire.learn(&kind.give, kind.actions.iter().chain(&kind.spells));
            if let Some(owner) = whereabouts.owner() {
                roster.belongings[owner.index()].insert(*id);
            }
        }
        roster.count_the_living();
        self.world.insert_resource(roster);
    }
}

fn repopulate<State>(
    world: &mut World,
    entities: &mut Vec<Entity>,
    (kept, states): (usize, &[State]),
    restore: fn(&State, &mut EntityWorldMut),
) {
    for extra in entities.split_off((kept + states.len()).min(entities.len())) {
        world.despawn(extra);
    }
    entities.resize_with(kept + states.len(), || world.spawn_empty().id());
    for (state, &entity) in states.iter().zip(&entities[kept..]) {
        restore(state, &mut world.entity_mut(entity));
    }
}

/// Inserts an optional component, or removes it.
pub(super) fn set<C: Component>(entity: &mut EntityWorldMut, component: Option<C>) {
    match component {
        Some(component) => entity.insert(component),
        // Looking is much cheaper than removing nothing.
        None if entity.contains::<C>() => entity.remove::<C>(),
        None => entity,
    };
}
