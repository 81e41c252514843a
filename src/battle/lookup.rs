//! Reading a battle's world by stable id, in an order that never varies.

use bevy_ecs::prelude::*;

use super::{
    Boards, Clock, Creature, Fight, Item, ItemId, Region, Repertoire, Roster, Rules, Sides, Space, Zone,
    Zones,
};
use crate::{
    command::{Cast, CreatureId, SideId},
    content::{RuleSet, Seconds},
    grid::{Board, Feet, MapId},
    names::Name,
};

pub trait Lookup {
    fn creature(&self, id: CreatureId) -> Creature<'_>;
    /// All who are in the scene, the dead too.
    fn creatures(&self) -> impl Iterator<Item = Creature<'_>>;
    fn living(&self) -> impl Iterator<Item = Creature<'_>>;
    fn acting(&self) -> Option<Creature<'_>>;
    fn item(&self, id: ItemId) -> Item<'_>;
    fn items(&self) -> impl Iterator<Item = Item<'_>>;
    fn board(&self, map: MapId) -> &Board;
    fn region(&self, map: MapId) -> &Region;
    fn now(&self) -> Seconds;
    fn zones(&self) -> &[Zone];
    fn repertoire(&self) -> Repertoire;
    fn rules(&self) -> &RuleSet;
    fn fight(&self) -> &Fight;
    fn side_name(&self, side: SideId) -> &Name;
    /// Counted on the grid, by way of the edge for whatever is away. `None` between maps,
    /// unless the scene says how far apart they are.
    fn distance(&self, a: Space, b: Space) -> Option<Feet>;
    fn within(&self, feet: Feet, a: Space, b: Space) -> bool;
    /// False when either has total cover from the other.
    fn in_sight(&self, a: Space, b: Space) -> bool;

    /// This near, with no total cover between.
    fn reaches(&self, feet: Feet, a: Space, b: Space) -> bool {
        self.within(feet, a, b) && self.in_sight(a, b)
    }
}

impl Lookup for World {
    fn creature(&self, id: CreatureId) -> Creature<'_> {
        self.resource::<Roster>().creature(self, id)
    }

    fn creatures(&self) -> impl Iterator<Item = Creature<'_>> {
        everyone(self).filter(|creature| creature.is_present())
    }

    fn living(&self) -> impl Iterator<Item = Creature<'_>> {
        self.resource::<Roster>().living(self)
    }

    fn acting(&self) -> Option<Creature<'_>> {
        self.fight().acting.map(|who| self.creature(who))
    }

    fn item(&self, id: ItemId) -> Item<'_> {
        self.resource::<Roster>().item(self, id)
    }

    fn items(&self) -> impl Iterator<Item = Item<'_>> {
        let roster = self.resource::<Roster>();
        (0..roster.items.len()).map(|index| roster.item(self, ItemId::new(index)))
    }

    fn board(&self, map: MapId) -> &Board {
        &self.region(map).board
    }

    fn region(&self, map: MapId) -> &Region {
        &self.resource::<Boards>()[map.index()]
    }

    fn now(&self) -> Seconds {
        self.resource::<Clock>().0
    }

    fn zones(&self) -> &[Zone] {
        self.resource::<Zones>()
    }

    fn repertoire(&self) -> Repertoire {
        self.resource::<Roster>().repertoire
    }

    fn rules(&self) -> &RuleSet {
        self.resource::<Rules>()
    }

    fn fight(&self) -> &Fight {
        self.resource()
    }

    fn side_name(&self, side: SideId) -> &Name {
        &self.resource::<Sides>()[side.index()]
    }

    fn distance(&self, a: Space, b: Space) -> Option<Feet> {
        distance(self, self.rules(), a, b)
    }

    fn within(&self, feet: Feet, a: Space, b: Space) -> bool {
        self.distance(a, b).is_some_and(|distance| distance <= feet)
    }

    fn in_sight(&self, a: Space, b: Space) -> bool {
        (a.position.map, a.position.inside) == (b.position.map, b.position.inside)
            && self.board(a.position.map).in_sight(a.footprint(), b.footprint())
    }
}

pub(super) fn distance(world: &World, rules: &RuleSet, a: Space, b: Space) -> Option<Feet> {
    if a.position == b.position {
        return Some(Feet::ZERO);
    }
    let beyond = a.position.away.unwrap_or_default() + b.position.away.unwrap_or_default();
    let between = match (a.position.map, b.position.map) {
        (from, to) if from == to => rules.diagonals.distance(a.footprint(), b.footprint()),
        (from, to) => world.region(from).distance? + world.region(to).distance?,
    };
    Some(between.max(Feet::SQUARE * a.rise_to(b) as u32) + beyond)
}

pub(super) fn everyone(world: &World) -> impl Iterator<Item = Creature<'_>> {
    let roster = world.resource::<Roster>();
    (0..roster.creatures.len()).map(|index| roster.creature(world, CreatureId::new(index)))
}

impl Cast for World {
    fn names(&self) -> impl Iterator<Item = (&Name, CreatureId)> {
        everyone(self).map(|creature| (creature.name(), creature.id))
    }

    fn side_names(&self) -> impl Iterator<Item = (&Name, SideId)> {
        self.resource::<Sides>().iter().zip((0..).map(SideId::new))
    }

    fn map_names(&self) -> impl Iterator<Item = (&Name, MapId)> {
        self.resource::<Boards>().iter().map(|region| &region.name).zip((0..).map(MapId::new))
    }

    fn name_of(&self, who: CreatureId) -> &Name {
        self.creature(who).name()
    }
}
