//! Reading a battle's world by stable id, in an order that never varies.

use bevy_ecs::prelude::*;

use super::{Census, Creature, Fight, Item, ItemId, Region, Repertoire, Roster, Sides, Space, Zone};
use crate::{
    command::{Cast, CreatureId, SideId},
    content::{RuleSet, Seconds},
    grid::{Board, Feet, MapId},
    names::Name,
};

/// A battle's world with its index at hand. Rules pass this about, to spare finding the index each time.
#[derive(Clone, Copy)]
pub struct Battlefield<'w> {
    pub world: &'w World,
    pub(super) roster: &'w Roster,
}

impl<'w> Battlefield<'w> {
    /// What has been [installed](super::Battle::install).
    pub fn constant<T: 'static>(self) -> &'w T {
        self.roster.constant.downcast_ref().expect("a referee installs its hooks")
    }

    /// Those who have been removed from the scene too.
    pub fn everyone(self) -> impl Iterator<Item = Creature<'w>> {
        (0..self.roster.creatures.len()).map(move |index| self.creature(CreatureId::new(index)))
    }
}

/// A system can take one as its first parameter.
impl SystemInput for Battlefield<'_> {
    type Param<'w> = Battlefield<'w>;
    type Inner<'w> = Battlefield<'w>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

pub trait Lookup<'w>: Copy {
    fn field(self) -> Battlefield<'w>;

    fn creature(self, id: CreatureId) -> Creature<'w> {
        let Battlefield { world, roster } = self.field();
        Creature { id, world, is_forced: false, profile: &roster.creatures[id.index()], roster }
    }

    /// All who are in the scene, the dead too.
    fn creatures(self) -> impl Iterator<Item = Creature<'w>> {
        self.field().everyone().filter(|creature| creature.is_present())
    }

    fn living(self) -> impl Iterator<Item = Creature<'w>> {
        let field = self.field();
        field.roster.living.iter().map(move |&id| field.creature(id))
    }

    fn acting(self) -> Option<Creature<'w>> {
        self.fight().acting.map(|who| self.creature(who))
    }

    fn item(self, id: ItemId) -> Item<'w> {
        let field = self.field();
        Item { id, field, profile: &field.roster.items[id.index()] }
    }

    fn items(self) -> impl Iterator<Item = Item<'w>> {
        let field = self.field();
        (0..field.roster.items.len()).map(move |index| field.item(ItemId::new(index)))
    }

    fn board(self, map: MapId) -> &'w Board {
        &self.region(map).board
    }

    fn region(self, map: MapId) -> &'w Region {
        &self.field().roster.boards[map.index()]
    }

    fn now(self) -> Seconds {
        self.field().roster.clock.0
    }

    fn zones(self) -> &'w [Zone] {
        &self.field().roster.zones
    }

    fn repertoire(self) -> Repertoire {
        self.field().roster.repertoire
    }

    fn census(self) -> Census {
        self.field().roster.census
    }

    fn rules(self) -> &'w RuleSet {
        &self.field().roster.rules
    }

    fn fight(self) -> &'w Fight {
        &self.field().roster.fight
    }

    fn side_name(self, side: SideId) -> &'w Name {
        &self.field().world.resource::<Sides>()[side.index()]
    }

    /// Counted on the grid, by way of the edge for whatever is away. `None` between maps,
    /// unless the scene says how far apart they are.
    #[inline]
    fn distance(self, a: Space, b: Space) -> Option<Feet> {
        if a.position == b.position {
            return Some(Feet::ZERO);
        }
        let beyond = a.position.away.unwrap_or_default() + b.position.away.unwrap_or_default();
        let between = match (a.position.map, b.position.map) {
            (from, to) if from == to => self.rules().diagonals.distance(a.footprint(), b.footprint()),
            (from, to) => self.region(from).distance? + self.region(to).distance?,
        };
        Some(between.max(Feet::SQUARE * a.rise_to(b) as u32) + beyond)
    }

    #[inline]
    fn within(self, feet: Feet, a: Space, b: Space) -> bool {
        self.distance(a, b).is_some_and(|distance| distance <= feet)
    }

    /// False when either has total cover from the other.
    fn in_sight(self, a: Space, b: Space) -> bool {
        (a.position.map, a.position.inside) == (b.position.map, b.position.inside)
            && self.board(a.position.map).in_sight(a.footprint(), b.footprint())
    }

    /// This near, with no total cover between.
    fn reaches(self, feet: Feet, a: Space, b: Space) -> bool {
        self.within(feet, a, b) && self.in_sight(a, b)
    }
}

impl<'w> Lookup<'w> for Battlefield<'w> {
    fn field(self) -> Self {
        self
    }
}

impl<'w> Lookup<'w> for &'w World {
    fn field(self) -> Battlefield<'w> {
        Battlefield { world: self, roster: self.resource() }
    }
}

impl Cast for World {
    fn names(&self) -> impl Iterator<Item = (&Name, CreatureId)> {
        self.field().everyone().map(|creature| (creature.name(), creature.id))
    }

    fn side_names(&self) -> impl Iterator<Item = (&Name, SideId)> {
        self.resource::<Sides>().iter().zip((0..).map(SideId::new))
    }

    fn map_names(&self) -> impl Iterator<Item = (&Name, MapId)> {
        self.field().roster.boards.iter().map(|region| &region.name).zip((0..).map(MapId::new))
    }

    fn name_of(&self, who: CreatureId) -> &Name {
        self.creature(who).name()
    }
}
