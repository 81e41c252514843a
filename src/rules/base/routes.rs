//! Where a creature can stand and the ways that it can go, as things are.

use super::{flying, squeezing};
use crate::{
    battle::{Battlefield, Creature, Lookup, Position, Space},
    content::{Condition, Knack, Rating},
    grid::{Board, Feet, Footprint, MapId, Place, Square, Stride, Terrain, Walker},
    rules::{
        Hooks, Refusal,
        powers::{influence, zones},
    },
};

/// Which squares of one map other creatures hold, from one mover's point of view.
pub struct Crowd<'w> {
    board: &'w Board,
    squares: Vec<Presence>,
    /// Squares that spells make difficult for it. Empty when there are none.
    mired: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Presence {
    Nobody,
    /// Above it or below it.
    Overhead,
    /// An ally, or a foe two sizes apart: difficult ground.
    Passable,
    Blocking,
}

impl<'w> Crowd<'w> {
    pub fn around(who: Creature<'w>) -> Self {
        Self::on(who.position().map, who)
    }

    pub fn on(map: MapId, who: Creature<'w>) -> Self {
        Self::of_those(map, who, |_| true)
    }

    /// Of only some of those who are there.
    pub fn of_those(map: MapId, who: Creature<'w>, counts: impl Fn(Creature) -> bool) -> Self {
        let board = who.field().board(map);
        let mut squares = vec![Presence::Nobody; board.map().terrain.len()];
        let here =
            |other: &Creature| other.position().map == map && other.position().is_on_map() && counts(*other);
        for other in
            who.living().filter(|other| !who.is_with(other.id) && other.steed().is_none()).filter(here)
        {
            let passable =
                other.side() == who.side() || other.stats().size.above(who.stats().size).abs() >= 2;
            let presence = match passable {
                _ if who.space().rise_to(other.space()) > 0 => Presence::Overhead,
                true => Presence::Passable,
                false => Presence::Blocking,
            };
            for index in other.space().footprint().squares().filter_map(|square| board.map().index(square)) {
                squares[index] = presence;
            }
        }
        let mut mired = Vec::new();
        for index in zones::mires(who, map)
            .flat_map(|template| template.squares(board))
            .filter_map(|square| board.map().index(square))
        {
            mired.resize(squares.len(), false);
            mired[index] = true;
        }
        Self { board, squares, mired }
    }

    /// Whether a move may end here.
    pub fn leaves_free(&self, body: Footprint) -> bool {
        self.presence(body) == Presence::Nobody
    }

    #[inline]
    fn presence(&self, body: Footprint) -> Presence {
        let on =
            |square| self.board.map().index(square).map_or(Presence::Nobody, |index| self.squares[index]);
        if body.side == 1 { on(body.origin) } else { body.squares().map(on).fold(Presence::Nobody, Ord::max) }
    }
}

/// How a creature gets about a crowd's map. Moves, previews and bots all find paths with this.
pub fn walker<'a>(
    who: Creature<'a>,
    crowd: &'a Crowd,
) -> Walker<'a, impl Fn(Footprint) -> Option<u32> + Copy> {
    let (board, gait) = (crowd.board, gait(who));
    let (is_squeezed, swims) = (who.is_squeezed(), influence::rating(who, Rating::Swim) > Feet::ZERO);
    let is_above_it_all = who.position().height > Feet::ZERO
        || influence::has(who, Knack::SureStride)
        || flying::can_fly(who) && !who.is(Condition::Prone);
    let is_difficult = move |square: Square| {
        let is_rough = board
            .map()
            .terrain_at(square)
            .is_some_and(|ground| ground.is_difficult() && !(swims && ground == Terrain::Water));
        is_rough || board.map().index(square).and_then(|index| crowd.mired.get(index)) == Some(&true)
    };
    let toll = move |body: Footprint| {
        let gait = gait + u32::from(is_squeezed && !squeezing::roomier(body).any(|whole| board.fits(whole)));
        match crowd.presence(body) {
            Presence::Nobody | Presence::Overhead => {
                Some(gait + u32::from(!is_above_it_all && body.squares().any(is_difficult)))
            }
            Presence::Passable => Some(gait + 1),
            Presence::Blocking => None,
        }
    };
    Walker {
        board,
        diagonals: who.field().rules().diagonals,
        body: who.space().footprint(),
        stride: who.budget().stride,
        toll,
    }
}

/// Feet spent for each foot of clear ground.
pub fn gait(who: Creature) -> u32 {
    1 + u32::from(who.is(Condition::Prone))
        + Hooks::of(who.field()).burdens.iter().map(|burden| burden(who)).sum::<u32>()
}

/// What it costs a creature that is away to regain the map.
pub fn way_back(who: Creature) -> Option<Feet> {
    who.position().away.map(|away| away * gait(who))
}

/// Each way from one map to another, as its entrance and its exit.
pub fn gates<'w>(field: impl Lookup<'w>) -> impl Iterator<Item = [Place; 2]> {
    let field = field.field();
    Hooks::of(field).gates.iter().flat_map(move |gates| gates(field)).flat_map(|[a, b]| [[a, b], [b, a]])
}

/// One step of a route.
#[derive(Clone, Copy)]
pub struct Leg {
    pub to: Position,
    pub cost: Feet,
    pub stride: Stride,
}

/// The cheapest way through each square in turn, whatever it costs.
pub fn route(who: Creature, through: &[Place]) -> Result<Vec<Leg>, Refusal> {
    if let Some(&last) = through.last() {
        must_have_room(who, who.space().moved_to(last))?;
    }
    let start = Leg { to: who.position(), cost: Feet::ZERO, stride: who.budget().stride };
    let mut legs = Vec::new();
    for &goal in through {
        must_fit(who, who.space().moved_to(goal))?;
        let from = legs.last().copied().unwrap_or(start);
        let onward = if from.to.map == goal.map {
            across(who, from, goal, |square| square == goal.square)
        } else {
            let usable = gates(who.field())
                .filter(|[entrance, exit]| (entrance.map, exit.map) == (from.to.map, goal.map));
            usable
                .filter_map(|gate| by_gate(who, from, gate, goal))
                .min_by_key(|legs| legs.iter().map(|leg| leg.cost).sum::<Feet>())
        };
        legs.extend(onward.ok_or(Refusal::NoWay(goal.square))?);
    }
    Ok(legs)
}

/// The best way over one map to a square that will do, near `target`.
fn across(who: Creature, from: Leg, target: Place, arrived: impl Fn(Square) -> bool) -> Option<Vec<Leg>> {
    let crowd = Crowd::on(from.to.map, who);
    let body = who.space().footprint();
    let walker = Walker { body: body.at(from.to.square), stride: from.stride, ..walker(who, &crowd) };
    let paces = walker.path_towards(body.at(target.square), Feet::ZERO, arrived)?;
    Some(
        paces
            .into_iter()
            .map(|pace| Leg { to: from.to.at(pace.to), cost: pace.cost, stride: pace.stride })
            .collect(),
    )
}

/// A body of any size crosses once part of it is on the entrance, and comes out with its top left
/// on the exit.
fn by_gate(who: Creature, from: Leg, [entrance, exit]: [Place; 2], goal: Place) -> Option<Vec<Leg>> {
    let body = who.space().footprint();
    let mut legs = across(who, from, entrance, |square| body.at(square).overlaps(entrance.square))?;
    must_fit(who, who.space().moved_to(exit)).ok()?;
    let toll = (walker(who, &Crowd::on(exit.map, who)).toll)(body.at(exit.square))?;
    let crossing = Leg {
        to: from.to.over(exit),
        cost: Feet::SQUARE * toll,
        stride: legs.last().unwrap_or(&from).stride,
    };
    legs.push(crossing);
    legs.extend(across(who, crossing, goal, |square| square == goal.square)?);
    Some(legs)
}

fn must_fit(who: Creature, space: Space) -> Result<(), Refusal> {
    let (board, square) = (who.field().board(space.position.map), space.position.square);
    Refusal::unless(board.map().contains(square), || Refusal::OffTheMap(square))?;
    Refusal::unless(board.fits(space.footprint()), || Refusal::DoesNotFit(who.name().clone(), square))
}

/// The whole space is on the map, clear of walls, and nobody else's.
pub fn must_have_room(who: Creature, space: Space) -> Result<(), Refusal> {
    must_fit(who, space)?;
    occupant(who, space).map_or(Ok(()), |other| Err(Refusal::Occupied(other.name().clone())))
}

/// Someone in a space other than `who` and its rider.
pub fn occupant(who: Creature<'_>, space: Space) -> Option<Creature<'_>> {
    let rider = who.rider().map(|rider| rider.id);
    who.field()
        .living()
        .find(|other| other.id != who.id && Some(other.id) != rider && other.space().overlaps(space))
}

/// A walker that only walls hinder.
pub fn through_anyone(field: Battlefield<'_>, from: Space) -> Walker<'_, impl Fn(Footprint) -> Option<u32>> {
    let (board, diagonals) = (field.board(from.position.map), field.rules().diagonals);
    Walker { board, diagonals, body: from.footprint(), stride: Stride::Short, toll: |_| Some(1) }
}

/// The nearest square with room for a creature by itself, on foot. When there is none, it is just
/// off the map.
pub fn nearest_room(who: Creature) -> Position {
    let (position, space) = (who.position(), who.on_foot());
    if position.away.is_some() {
        return position;
    }
    let walker = through_anyone(who.field(), space);
    // A door closed on a corpse leaves it nowhere to step to.
    let found = walker
        .reachable()
        .map(|(square, _)| square)
        .chain(space.footprint().grown(1).squares())
        .find(|&square| must_have_room(who, space.at(square)).is_ok());
    found.map_or(position.away_by(Feet::SQUARE), |square| position.at(square))
}
