//! What one side can see now, and keeps in mind.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use bevy_ecs::world::World;
use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::chart::{self, Chart, Fog};
use crate::{
    battle::{Boards, Creature, Event, Lookup, Space, Warged, Zone},
    command::{Cast, CreatureId, SideId},
    content::Condition,
    grid::{DoorId, FieldOfView, Footprint, Lamp, Light, MapId, Square, Template},
    rules::{self, Eyes},
};

pub(super) struct Lookout {
    pub side: SideId,
    /// One for each map, shared with the chapters for as long as it stays the same.
    pub charts: Vec<Arc<Chart>>,
    in_sight: Vec<FixedBitSet>,
    /// What each pair of eyes saw from where it last stood.
    outlooks: Vec<Outlook>,
    /// On each map, when the outlooks were made.
    lamps: Vec<Vec<Lamp>>,
    /// Where the side then stood.
    posts: Vec<Space>,
}

struct Outlook {
    who: CreatureId,
    from: Space,
    /// What the walls let it see.
    field: FieldOfView,
    /// What its senses made of that. None once that may have changed.
    made_out: Option<FixedBitSet>,
}

impl Lookout {
    pub fn new(side: SideId, world: &World) -> Self {
        let mut lookout = Self {
            side,
            charts: Vec::new(),
            in_sight: Vec::new(),
            outlooks: Vec::new(),
            lamps: Vec::new(),
            posts: Vec::new(),
        };
        lookout.recall(world, None);
        lookout
    }

    /// Starts afresh at another moment, with what was known then.
    pub fn recall(&mut self, world: &World, charts: Option<&[Arc<Chart>]>) {
        let blank = || {
            world.resource::<Boards>().iter().map(|region| Arc::new(Chart::blank(&region.board))).collect()
        };
        self.charts = charts.map_or_else(blank, <[_]>::to_vec);
        self.outlooks.clear();
        self.survey(world);
    }

    /// After an event has been applied.
    pub fn notice(&mut self, world: &World, event: &Event) {
        let matters = match *event {
            Event::DoorMoved { map, door, .. } => {
                self.outlooks
                    .retain(|each| each.from.position.map != map || !each.field.doors.contains(&door));
                // Lamps shine through doors that nobody sees.
                if world.region(map).light == Light::Dark {
                    self.doubt(|_| true);
                }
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
                let (who, has_clouds) = (world.creature(who), world.zones().iter().any(|zone| zone.follows));
                let all_is_changed = has_clouds || self.lamps != lamps_in_the_dark(world);
                self.doubt(|other| all_is_changed || who.is_with(other));
                // Whoever moves may be carrying one of the side, on its back or in its belly.
                all_is_changed
                    || self.goes_with_us(who)
                    || !self.members(world).map(Creature::space).eq(self.posts.iter().copied())
            }
            Event::Arrived { .. }
            | Event::Removed { .. }
            | Event::Linked { .. }
            | Event::Unlinked { .. }
            | Event::LightSet { .. }
            | Event::ZoneSet(_)
            | Event::ZoneEnded { .. }
            | Event::ItemMoved { .. }
            | Event::ItemRemade(_)
            | Event::Shattered { .. }
            | Event::AttunementSet { .. }
            | Event::InjuriesSet { .. }
            | Event::InjuryGained { .. }
            | Event::ArtifactSwitched { .. } => {
                self.doubt(|_| true);
                true
            }
            _ => false,
        };
        if matters {
            self.survey(world);
        }
    }

    fn doubt(&mut self, is_affected: impl Fn(CreatureId) -> bool) {
        self.outlooks.iter_mut().filter(|each| is_affected(each.who)).for_each(|each| each.made_out = None);
    }

    fn survey(&mut self, world: &World) {
        let lamps = lamps_in_the_dark(world);
        if std::mem::replace(&mut self.lamps, lamps) != self.lamps {
            self.doubt(|_| true);
        }
        self.in_sight =
            self.charts.iter().map(|chart| FixedBitSet::with_capacity(chart.explored.len())).collect();
        let mut stale: BTreeMap<_, _> = self.outlooks.drain(..).map(|each| (each.who, each)).collect();
        let eyes = self.members(world).collect_vec();
        self.posts = eyes.iter().map(|who| who.space()).collect();
        for &who in eyes.iter().filter(|who| who.position().is_on_map()) {
            let from = who.space();
            let (field, made_out) = match stale.remove(&who.id).filter(|old| old.from == from) {
                Some(old) => (old.field, old.made_out),
                None => (who.board().field_of_view(from.footprint()), None),
            };
            let made_out = made_out.unwrap_or_else(|| make_out(who, &field.squares));
            self.in_sight[from.position.map.index()].union_with(&made_out);
            self.outlooks.push(Outlook { who: who.id, from, field, made_out: Some(made_out) });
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

    fn members<'w>(&self, world: &'w World) -> impl Iterator<Item = Creature<'w>> {
        world.living().filter(|&who| self.is_ours(who))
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
        let (map, board) = (who.position().map, who.board());
        let body = who.space().footprint().squares().filter_map(|square| board.map().index(square));
        let mut uncovered = body.filter(|&index| !self.charts[map.index()].concealed[index]);
        let shows_at = |index| {
            let mut facing = self
                .outlooks
                .iter()
                .filter(|each| each.from.position.map == map && each.field.squares[index]);
            facing.any(|each| rules::sees(who.other(each.who), who))
        };
        who.is_present() && (self.goes_with_us(who) || !who.is(Condition::Hidden) && uncovered.any(shows_at))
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

/// Elsewhere they change nothing that is seen.
fn lamps_in_the_dark(world: &World) -> Vec<Vec<Lamp>> {
    let lamps =
        |map| if world.region(map).light == Light::Dark { rules::lamps(world, map) } else { Vec::new() };
    world.map_names().map(|(_, map)| lamps(map)).collect()
}

fn make_out(who: Creature, squares: &FixedBitSet) -> FixedBitSet {
    let (eyes, map, mut made_out) = (Eyes::of(who), who.board().map(), squares.clone());
    if !eyes.are_unhindered() {
        squares
            .ones()
            .filter(|&index| !eyes.make_out(map.square(index)))
            .for_each(|index| made_out.remove(index));
    }
    made_out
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
