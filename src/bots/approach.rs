//! Getting within range of a foe, through doors if need be.

use super::is_allowed;
use crate::{
    battle::{Creature, Lookup},
    command::{Act, Thing},
    grid::{Feet, Pace, Point, Square, Step, Walker},
    rules::{self, Crowd},
};

pub enum Advance {
    Now(Act),
    /// There is a way, but too little movement left to go any of it.
    OutOfBreath,
}

pub fn advance(who: Creature, foes: &[Creature], range: Feet) -> Option<Advance> {
    let (world, space, board) = (who.world, who.space(), who.board());
    let crowd = Crowd::around(who);
    let is_free = |square| crowd.leaves_free(space.footprint().at(square));
    let walker = rules::walker(who, &crowd);
    if space.position.away.is_some() {
        let (entry, _) = walker.reachable().find(|&(square, _)| is_free(square))?;
        let back = Act::Move(vec![entry]);
        return Some(if is_allowed(who, &back) { Advance::Now(back) } else { Advance::OutOfBreath });
    }

    // It plans as though every door were open, and opens each as it comes to it.
    let unlocked = board.unlocked();
    let planner = Walker { board: &unlocked, ..walker };
    let in_range = |square| {
        let here = space.at(square);
        foes.iter().any(|foe| {
            world.within(range, here, foe.space())
                && board.in_sight(here.footprint(), foe.space().footprint())
        })
    };
    let nearest = foes.first()?.space().footprint();
    // In a crush with no free square in range, it queues behind its allies.
    let path = (planner.path_towards(nearest, range, |square| is_free(square) && in_range(square)))
        .or_else(|| planner.path_towards(nearest, range, in_range))?;

    let (mut at, mut left, mut furthest) = (space.position.square, rules::movement_left(who), None);
    for Pace { to, cost, .. } in path {
        if at
            .direction_to(to)
            .is_some_and(|direction| board.step(space.footprint().at(at), direction) != Step::Clear)
        {
            return furthest.map(move_to).or_else(|| open_door(who, to));
        }
        if cost > left {
            return Some(furthest.map_or(Advance::OutOfBreath, move_to));
        }
        (at, left) = (to, left - cost);
        furthest = Some(to).filter(|&to| is_free(to)).or(furthest);
    }
    furthest.map(move_to)
}

fn move_to(square: Square) -> Advance {
    Advance::Now(Act::Move(vec![square]))
}

/// Opens the closed door within reach that is nearest to where it is going.
fn open_door(who: Creature, towards: Square) -> Option<Advance> {
    let board = who.board();
    let closed = board
        .doors()
        .filter(|&(door, _)| !board.is_open(door) && board.reaches_door(who.space().footprint(), door));
    let (door, _) =
        closed.min_by_key(|(_, door)| door.leaf.midpoint().distance_squared(Point::centre_of(towards)))?;
    let open = Act::Interact(Thing::Door(board.square_of(door)?));
    is_allowed(who, &open).then_some(Advance::Now(open))
}
