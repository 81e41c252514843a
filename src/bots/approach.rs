//! Getting within range of a foe, through doors if need be.

use std::cmp::Reverse;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{
    foes::{self, is_in_the_fight},
    hazards::Hazards,
    is_allowed, looks,
};
use crate::{
    battle::{Creature, Lookup},
    command::{Act, Thing},
    content::Condition,
    grid::{Feet, Footprint, Homing, Pace, Point, Square, Step, Walker},
    rules::{self, Crowd},
};

#[derive(Clone)]
pub enum Advance {
    Now(Act),
    /// There is a way, but too little movement left to go any of it.
    OutOfBreath,
}

pub fn advance(who: Creature, foes: &[Creature], range: Feet) -> Option<Advance> {
    let (field, space, board) = (who.field(), who.space(), who.board());
    let crowd = looks::crowd(who);
    let is_free = |square| crowd.leaves_free(space.footprint().at(square));
    let walker = rules::walker(who, &crowd);
    if space.position.away.is_some() {
        let (entry, _) = walker.reachable().find(|&(square, _)| is_free(square))?;
        let back = move_to(who, entry);
        return Some(if is_allowed(who, &back) { Advance::Now(back) } else { Advance::OutOfBreath });
    }

    // It plans as though every door were open, and opens each as it comes to it.
    let unlocked = board.unlocked();
    let planner = Walker { board: unlocked, ..walker };
    let in_range = |square| {
        let here = space.at(square);
        foes.iter().any(|foe| {
            field.within(range, here, foe.space())
                && board.in_sight(foe.space().footprint(), here.footprint())
        })
    };
    let Some(nearest) = foes.first().map(|foe| foe.space().footprint()) else {
        return if foes::are_hiding(who) { patrol(who, &crowd, &planner) } else { pursue(who) };
    };
    let at_the_door = |square| {
        foes.iter().any(|foe| {
            space.at(square).adjoins(foe.space())
                && unlocked.in_sight(space.at(square).footprint(), foe.space().footprint())
        })
    };
    let homings = homings(who, foes, range);
    let (hazards, will_do) = (Hazards::to(who), |square| is_free(square) && in_range(square));
    let safe_path = hazards.avoided_by(planner).path_home(&homings, nearest, will_do);
    let (has_zones, hazards) = (hazards.has_zones(), hazards.without_zones());
    let wary = hazards.avoided_by(planner);
    // In a crush it queues behind its allies, and a foe who holds a door is beside it once it opens.
    let will_serve = |square| in_range(square) || at_the_door(square);
    let path = safe_path
        .or_else(|| has_zones.then(|| wary.path_home(&homings, nearest, will_do))?)
        .or_else(|| wary.path_home(&homings, nearest, will_serve));
    let Some(path) = path else {
        let is_the_only_bar =
            !hazards.is_empty() && planner.path_home(&homings, nearest, will_serve).is_some();
        return is_the_only_bar.then(|| put_out_an_artifact(who))?;
    };
    if path.is_empty() {
        return open_door(who, nearest.origin);
    }
    go_along(who, &crowd, path)
}

fn homings<'w>(who: Creature<'w>, foes: &[Creature], range: Feet) -> SmallVec<Homing<'w>, 8> {
    let (board, side) = (who.board(), who.space().side);
    foes.iter().map(|foe| board.homing(side, foe.space().footprint(), range)).collect()
}

/// A level of exhaustion is a small price beside a discharge.
fn put_out_an_artifact(who: Creature) -> Option<Advance> {
    let mut acts =
        who.items().filter(|item| item.is_active()).map(|item| Act::Deactivate(item.name().clone()));
    acts.find(|act| is_allowed(who, act)).map(Advance::Now)
}

/// The first foe that is out of the fight and yet bars every way to those who are in it.
pub fn obstacle<'w>(who: Creature<'w>, foes: &[Creature], range: Feet) -> Option<Creature<'w>> {
    /// So dear that any way round is better.
    const TOLL: u32 = 1000;
    let (space, nearest) = (who.space(), foes.first()?.space().footprint());
    let fallen = who
        .foes()
        .filter(|&foe| {
            !is_in_the_fight(foe) && !looks::is_hidden_from(who, foe) && foe.space().shares_map(space)
        })
        .collect_vec();
    if fallen.is_empty() || !space.position.is_on_map() {
        return None;
    }
    let lying_at =
        |body: Footprint| fallen.iter().copied().find(|foe| foe.space().footprint().overlaps(body));
    let (crowd, board) = (looks::crowd(who), who.board().unlocked());
    let Walker { diagonals, body, stride, toll, .. } = rules::walker(who, &crowd);
    let toll = |body| toll(body).or_else(|| lying_at(body).map(|_| TOLL));
    let path = Walker { board, diagonals, body, stride, toll }.path_home(
        &homings(who, foes, range),
        nearest,
        |square| {
            foes.iter().any(|foe| {
                who.field().within(range, space.at(square), foe.space())
                    && board.in_sight(body.at(square), foe.space().footprint())
            })
        },
    )?;
    path.iter().map(|pace| body.at(pace.to)).filter(|&body| toll(body) == Some(TOLL)).find_map(lying_at)
}

pub fn may_stop(who: Creature, crowd: &Crowd, square: Square) -> bool {
    let space = who.space().at(square);
    crowd.leaves_free(space.footprint()) && !rules::is_in_harms_way(who, space)
}

/// As far as its movement and the doors allow.
fn go_along(who: Creature, crowd: &Crowd, path: Vec<Pace>) -> Option<Advance> {
    let go = |last: usize| walk(who, crowd, &path[..=last]).map(Advance::Now);
    let body = who.space().footprint();
    let (mut at, mut left, mut furthest) = (body.origin, rules::movement_left(who), None);
    for (index, &Pace { to, cost, .. }) in path.iter().enumerate() {
        if at
            .direction_to(to)
            .is_some_and(|direction| who.board().step(body.at(at), direction) != Step::Clear)
        {
            return furthest.map_or_else(|| open_door(who, to), go);
        }
        if cost > left {
            return furthest.map_or(Some(Advance::OutOfBreath), go);
        }
        (at, left) = (to, left - cost);
        furthest = may_stop(who, crowd, to).then_some(index).or(furthest);
    }
    furthest.and_then(go)
}

/// Makes for a different part of the map every few rounds, to bring the hidden into view.
fn patrol(
    who: Creature,
    crowd: &Crowd,
    planner: &Walker<impl Fn(Footprint) -> Option<u32>>,
) -> Option<Advance> {
    const ROUNDS_TO_A_LEG: u32 = 3;
    /// Its multiples spread evenly, however few are taken.
    const GOLDEN: f32 = 0.618_034;
    let (map, leg) = (who.board().map(), 1 + who.field().fight().round / ROUNDS_TO_A_LEG);
    let goal =
        Footprint::from(map.square(((leg as f32 * GOLDEN).fract() * map.terrain.len() as f32) as usize));
    let is_near = |square| planner.body.at(square).steps_to(goal) <= 1;
    go_along(who, crowd, planner.path_towards(goal, Feet::SQUARE, is_near)?)
}

/// Follows foes who have left by a portal.
fn pursue(who: Creature) -> Option<Advance> {
    let (here, body) = (who.position().map, who.space().footprint());
    let [entrance, exit] = rules::gates(who.field()).find(|[entrance, exit]| {
        entrance.map == here && who.foes().any(|foe| foe.position().map == exit.map)
    })?;
    let mut crossings =
        Footprint::from(exit.square).grown(1).squares().map(|square| Act::Move(vec![exit.at(square)]));
    crossings.find(|crossing| is_allowed(who, crossing)).map(Advance::Now).or_else(|| {
        let crowd = looks::crowd(who);
        let path = rules::walker(who, &crowd).path_towards(entrance.square.into(), Feet::ZERO, |square| {
            body.at(square).overlaps(entrance.square)
        })?;
        go_along(who, &crowd, path)
    })
}

/// Runs, and then dashes, to wherever is furthest from the nearest foe.
pub fn flee(who: Creature, foes: &[Creature]) -> Option<Act> {
    let (crowd, space, left) = (looks::crowd(who), who.space(), rules::movement_left(who));
    let safety =
        |square| foes.iter().filter_map(|foe| who.field().distance(space.at(square), foe.space())).min();
    let hazards = Hazards::to(who);
    let walker = hazards.avoided_by(rules::walker(who, &crowd));
    let refuges = walker.reachable().take_while(|&(_, cost)| cost <= left).map(|(square, _)| square);
    let best =
        refuges.filter(|&square| may_stop(who, &crowd, square)).min_by_key(|&square| Reverse(safety(square)));
    let run = best
        .filter(|_| space.position.away.is_none())
        .and_then(|square| walk(who, &crowd, &walker.path_to(square)?));
    run.into_iter().chain([Act::Escape, Act::Dash(None)]).find(|act| is_allowed(who, act))
}

/// As far up or down as its movement allows.
pub fn towards_height(who: Creature, wanted: Feet) -> Act {
    let (height, left) = (who.position().height, Feet::SQUARE * rules::movement_left(who).squares() as u32);
    Act::Fly(wanted.clamp(height - left, height + left))
}

fn move_to(who: Creature, square: Square) -> Act {
    Act::Move(vec![who.position().place().at(square)])
}

/// A move along a path that it has the movement for, or as far as it gets before something stops it.
pub fn walk(who: Creature, crowd: &Crowd, path: &[Pace]) -> Option<Act> {
    let is_doubtful = looks::may_be_surprised(who);
    // Left to themselves the rules take the cheapest way, which may cross a hazard or go round the hidden.
    let is_exact = is_doubtful || !Hazards::to(who).is_empty();
    let to = |last: usize| {
        let named = &path[if is_exact { 0 } else { last }..=last];
        Act::Move(named.iter().map(|pace| who.position().place().at(pace.to)).collect())
    };
    match is_doubtful {
        true => (0..path.len())
            .rev()
            .filter(|&last| may_stop(who, crowd, path[last].to))
            .map(to)
            .find(|act| is_allowed(who, act)),
        false => Some(to(path.len().checked_sub(1)?))
            .filter(|act| !who.is(Condition::Frightened) || is_allowed(who, act)),
    }
}

/// Opens the closed door within reach that is nearest to where it is going.
fn open_door(who: Creature, towards: Square) -> Option<Advance> {
    let board = who.board();
    let closed = board
        .doors()
        .filter(|&(door, _)| !board.is_open(door) && board.reaches_door(who.space().footprint(), door));
    let (door, _) =
        closed.min_by_key(|(_, door)| door.leaf.midpoint().distance_squared(Point::centre_of(towards)))?;
    let open = Act::Interact(Thing::Door(who.position().place().at(board.square_of(door)?)));
    is_allowed(who, &open).then_some(Advance::Now(open))
}
