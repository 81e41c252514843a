//! The one list of what a battle consists of, which yields its snapshots and their stored form.

use std::{iter, sync::Arc};

use bevy_ecs::{component::Mutable, prelude::*};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::*;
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

            pub(super) fn capture(entity: EntityRef, facets: u64) -> Self {
                Self {
                    $($given: entity.components::<&$Given>().clone(),)*
                    $($default: entity.components::<&$Default>().clone(),)*
                    $($optional: (facets & <$Optional>::BIT != 0).then(|| entity.components::<&$Optional>().clone()),)*
                }
            }

            /// `had` is what the entity holds now, which spares looking for the rest.
            pub(super) fn restore(&self, entity: &mut EntityWorldMut, had: u64) {
                entity.insert(($(self.$given.clone(),)* $(self.$default.clone(),)*));
                $(if self.$optional.is_some() || had & <$Optional>::BIT != 0 {
                    set(entity, self.$optional.clone());
                })*
            }

            pub(super) fn facets(&self) -> u64 {
                $(<$Given>::BIT |)* $(<$Default>::BIT |)* $(self.$optional.as_ref().map_or(0, |_| <$Optional>::BIT))|*
            }
        }

        facets!(1; $($Given,)* $($Default,)* $($Optional,)*);
    };
}

/// Gives each component the next bit.
macro_rules! facets {
    ($bit:expr;) => {};
    ($bit:expr; $First:ty, $($Rest:ty,)*) => {
        impl Facet for $First {
            const BIT: u64 = $bit;
        }

        facets!(<$First>::BIT << 1; $($Rest,)*);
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
                $(put(world, self.$given.clone());)*
                $(put(world, self.$default.clone());)*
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

    /// A copy with names and content of its own. Play counts references to those all the time, and threads
    /// that shared the counts would keep each other waiting.
    pub fn unshared(&self) -> Self {
        fn rewritten<T: Clone + Serialize + DeserializeOwned>(value: &T) -> T {
            serde_json::to_value(value).and_then(serde_json::from_value).unwrap_or_else(|_| value.clone())
        }
        let mut copy = self.clone();
        for CreatureState { identity, stats, statuses, .. } in &mut copy.creatures {
            (*identity, *stats, *statuses) = (rewritten(identity), rewritten(stats), rewritten(statuses));
        }
        Self { items: rewritten(&self.items), ..copy }
    }
}

impl Battle {
    pub fn snapshot(&self) -> Snapshot {
        let Battlefield { world, roster } = self.field();
        Snapshot {
            creatures: roster
                .creatures
                .iter()
                .map(|each| CreatureState::capture(world.entity(each.entity), each.facets))
                .collect(),
            items: roster
                .items
                .iter()
                .map(|each| ItemState::capture(world.entity(each.entity), each.facets))
                .collect(),
            world: WorldState::capture(world),
        }
    }

    /// Reuses the world and its entities, so prepared systems stay valid.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        // Bevy keeps a note of every component removed until it is told to forget them.
        self.world.clear_trackers();
        snapshot.world.restore(&mut self.world);
        let roster = self.roster();
        let old = std::mem::replace(roster, Roster::new(&snapshot.world));
        roster.constant = old.constant;
        let mut creatures = old.creatures.iter().map(|profile| (profile.entity, profile.facets));
        let mut items = old.items.iter().map(|profile| (profile.entity, profile.facets));
        self.populate((&snapshot.creatures, &mut creatures), (&snapshot.items, &mut items));
        for (extra, _) in creatures.chain(items) {
            self.world.despawn(extra);
        }
    }

    /// Adds to those who are there.
    pub(super) fn admit(&mut self, creatures: &[CreatureState], items: &[ItemState]) {
        self.populate((creatures, &mut iter::empty()), (items, &mut iter::empty()));
    }

    fn populate(&mut self, creatures: (&[CreatureState], Spares), items: (&[ItemState], Spares)) {
        let creatures = embody(&mut self.world, creatures, CreatureState::restore, Profile::of);
        let items = embody(&mut self.world, items, ItemState::restore, ItemProfile::of);
        let roster = self.roster();
        for profile in &creatures {
            roster.repertoire |= profile.repertoire;
            roster.census.count(profile);
        }
        roster.creatures.extend(creatures);
        for profile in items {
            roster.items.push(profile);
            roster.file(ItemId::new(roster.items.len() - 1));
        }
        roster.learn_the_zones();
        roster.count_the_living();
    }
}

/// Entities to use before any is spawned, each with the components that it has.
type Spares<'a> = &'a mut dyn Iterator<Item = (Entity, u64)>;

/// Gives each state an entity, and returns their profiles.
fn embody<State, Profile>(
    world: &mut World,
    (states, spares): (&[State], Spares),
    restore: fn(&State, &mut EntityWorldMut, u64),
    profile: fn(Entity, &State) -> Profile,
) -> Vec<Profile> {
    let embodied = states.iter().map(|state| {
        let (entity, had) = spares.next().unwrap_or_else(|| (world.spawn_empty().id(), 0));
        restore(state, &mut world.entity_mut(entity), had);
        profile(entity, state)
    });
    embodied.collect()
}

/// Overwriting is much cheaper than inserting.
fn put<R: Resource<Mutability = Mutable>>(world: &mut World, resource: R) {
    match world.get_resource_mut() {
        Some(mut old) => *old = resource,
        None => world.insert_resource(resource),
    }
}

/// Writes a component, or removes it.
pub(super) fn set<C: Facet>(entity: &mut EntityWorldMut, component: Option<C>) {
    match (entity.get_mut(), component) {
        (Some(mut old), Some(new)) => *old = new,
        (None, Some(new)) => _ = entity.insert(new),
        (Some(_), None) => _ = entity.remove::<C>(),
        (None, None) => {}
    }
}
