//! What one side can see now, and keeps in mind.

use std::{cmp::Reverse, sync::Arc};

use bevy_ecs::world::World;
use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::chart::{self, Chart, Fog};
use crate::{
    battle::{Boards, Creature, Event, Lookup, Space, Warged, Zone},
    command::{Cast, CreatureId, SideId},
    content::Condition,
    grid::{DoorId, Footprint, Light, MapId, Square, Template},
    rules::{self, Eyes},
};

pub(super) struct Lookout {
    pub side: SideId,
    /// One for each map, shared with the chapters for as long as it stays the same.
    pub charts: Vec<Arc<Chart>>,
    in_sight: Vec<FixedBitSet>,
    /// What the walls let each pair of eyes see from where it last stood.
    fields: Vec<Field>,
}

struct Field {
    who: CreatureId,
    from: (MapId, Footprint),
    squares: FixedBitSet,
}

impl Lookout {
    pub fn new(side: SideId, world: &World) -> Self {
        let mut lookout = Self { side, charts: Vec::new(), in_sight: Vec::new(), fields: Vec::new() };
        lookout.recall(world, None);
        lookout
    }

    /// Starts afresh at another moment, with what was known then.
    pub fn recall(&mut self, world: &World, charts: Option<&[Arc<Chart>]>) {
        let blank = || {
            world.resource::<Boards>().iter().map(|region| Arc::new(Chart::blank(&region.board))).collect()
        };
        self.charts = charts.map_or_else(blank, <[_]>::to_vec);
        self.fields.clear();
        self.survey(world);
    }

    /// After an event has been applied.
    pub fn notice(&mut self, world: &World, event: &Event) {
        let matters = match *event {
            Event::DoorMoved { .. } => {
                self.fields.clear();
                true
            }
            Event::Brushed(ref brush) => {
                Arc::make_mut(&mut self.charts[brush.map.index()]).brush(world.board(brush.map), brush);
                true
            }
            Event::Stepped { who, .. }
            | Event::Displaced { who, .. }
            | Event::SqueezeSet { who, .. }
            | Event::Mounted { who, .. }
            | Event::Dismounted { who, .. }
            | Event::LifeChanged { who, .. }
            | Event::ConditionGained { who, .. }
            | Event::ConditionLost { who, .. }
            | Event::StatusSet { who, .. }
            | Event::StatusEnded { who, .. } => {
                // Anyone else may be carrying a light, or a cloud.
                let who = world.creature(who);
                self.goes_with_us(who)
                    || world.region(who.position().map).light == Light::Dark
                    || world.zones().iter().any(|zone| zone.follows)
            }
            Event::Arrived { .. }
            | Event::Removed { .. }
            | Event::Linked { .. }
            | Event::Unlinked { .. }
            | Event::LightSet { .. }
            | Event::ZoneSet(_)
            | Event::ZoneEnded { .. }
            | Event::ItemMoved { .. }
            | Event::InjuryGained { .. }
            | Event::ArtifactSwitched { .. } => true,
            _ => false,
        };
        if matters {
            self.survey(world);
        }
    }

    fn survey(&mut self, world: &World) {
        self.in_sight =
            self.charts.iter().map(|chart| FixedBitSet::with_capacity(chart.explored.len())).collect();
        let mut stale = std::mem::take(&mut self.fields);
        let eyes = world.living().filter(|&who| self.is_ours(who)).collect_vec();
        for &who in eyes.iter().filter(|who| who.position().is_on_map()) {
            let from = (who.position().map, who.space().footprint());
            let known = stale
                .iter()
                .position(|field| field.from == from)
                .map(|place| stale.swap_remove(place).squares);
            let squares = known.unwrap_or_else(|| who.board().field_of_view(from.1));
            let (senses, map, seen) = (Eyes::of(who), who.board().map(), &mut self.in_sight[from.0.index()]);
            if senses.are_unhindered() {
                seen.union_with(&squares);
            } else {
                let more = squares
                    .difference(seen)
                    .filter(|&index| senses.make_out(map.square(index)))
                    .collect_vec();
                seen.extend(more);
            }
            self.fields.push(Field { who: who.id, from, squares });
        }
        for (index, (seen, chart)) in self.in_sight.iter_mut().zip(&mut self.charts).enumerate() {
            let (map, board) = (MapId::new(index), world.board(MapId::new(index)));
            board.add_bordering_walls(seen);
            seen.difference_with(&chart.concealed);
            let underfoot = eyes
                .iter()
                .filter(|who| who.position().map == map)
                .flat_map(|who| who.space().footprint().squares());
            seen.extend(underfoot.filter_map(|square| board.map().index(square)));
            if chart.has_news(board, seen) {
                Arc::make_mut(chart).learn(board, seen);
            }
        }
    }

    /// One of the side, or a beast that one of them is warging into.
    pub fn is_ours(&self, who: Creature) -> bool {
        who.side() == self.side
            || who.get::<Warged>().is_some_and(|warged| who.world.creature(warged.by).side() == self.side)
    }

    fn goes_with_us(&self, who: Creature) -> bool {
        self.is_ours(who) || who.steed().or(who.rider()).is_some_and(|partner| self.is_ours(partner))
    }

    pub fn is_the_party(&self, world: &World) -> bool {
        super::Audience::party(world) == super::Audience::Side(self.side)
    }

    /// Its own, or one with somebody in sight.
    pub fn knows_of(&self, world: &World, side: SideId) -> bool {
        side == self.side || world.creatures().any(|who| who.side() == side && self.sees(who))
    }

    pub fn sees(&self, who: Creature) -> bool {
        let (map, body) = (who.position().map, who.space().footprint());
        let is_in = |squares: &FixedBitSet| {
            let uncovered = body.squares().filter_map(|square| who.board().map().index(square));
            uncovered.filter(|&index| !self.charts[map.index()].concealed[index]).any(|index| squares[index])
        };
        let is_seen = |field: &Field| {
            field.from.0 == map && is_in(&field.squares) && rules::sees(who.world.creature(field.who), who)
        };
        who.is_present()
            && (self.goes_with_us(who) || !who.is(Condition::Hidden) && self.fields.iter().any(is_seen))
    }

    pub fn sees_into(&self, world: &World, space: Space) -> bool {
        space.footprint().squares().any(|square| self.fog(world, space.position.map, square) == Fog::InSight)
    }

    pub fn sees_door(&self, world: &World, map: MapId, door: DoorId) -> bool {
        let board = world.board(map);
        door.index() < board.map().doors.len() && chart::shows_door(board, &self.in_sight[map.index()], door)
    }

    /// A cloud is seen by its edge.
    pub fn sees_zone(&self, world: &World, zone: &Zone) -> bool {
        let maker = world.creature(zone.origin.by);
        let borders_sight = |(map, template): (MapId, Template)| {
            let mut edges = template
                .squares(world.board(map))
                .into_iter()
                .flat_map(|square| Footprint::from(square).grown(1).squares());
            edges.any(|square| self.fog(world, map, square) == Fog::InSight)
        };
        self.is_ours(maker)
            || (!zone.follows || self.sees(maker)) && zone.placed(world).is_some_and(borders_sight)
    }

    pub fn fog(&self, world: &World, map: MapId, square: Square) -> Fog {
        match world.board(map).map().index(square) {
            Some(index) if self.in_sight[map.index()][index] => Fog::InSight,
            Some(index) if self.charts[map.index()].explored[index] => Fog::Remembered,
            _ => Fog::Unknown,
        }
    }

    pub fn may_hear(&self, world: &World, words: &str) -> bool {
        named_in(world, words).all(|who| self.is_ours(who) || self.sees(who))
    }
}

/// "Orc 2" names that creature, and not the one called "Orc".
pub(super) fn named_in<'w>(world: &'w World, words: &str) -> impl Iterator<Item = Creature<'w>> + use<'w> {
    let candidates = world.names().filter(|(name, _)| words.contains(name.as_str())).collect_vec();
    let mut rest = words.to_owned();
    let longest_first = candidates.into_iter().sorted_by_key(|(name, _)| Reverse(name.as_str().len()));
    longest_first.filter_map(move |(name, who)| {
        let name = name.as_str();
        let stands_alone = |&(at, _): &(usize, &str)| {
            !rest[..at].ends_with(char::is_alphanumeric)
                && !rest[at + name.len()..].starts_with(char::is_alphanumeric)
        };
        let places = rest.match_indices(name).filter(stands_alone).map(|(at, _)| at).collect_vec();
        places.iter().rev().for_each(|&at| rest.replace_range(at..at + name.len(), "|"));
        (!places.is_empty()).then(|| world.creature(who))
    })
}
