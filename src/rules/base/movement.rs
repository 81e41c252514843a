//! Walking, square by square, and standing up.

use super::{budget, conditions, forced, opportunity};
use crate::{
    battle::{Creature, Event, Lookup, Position, Space},
    command::CreatureId,
    content::Condition,
    grid::{Board, Feet, Footprint, Pace, Square, Walker},
    rules::{Ctx, Flow, Refusal, Verdict, then},
};

/// Which squares other creatures hold, from one mover's point of view.
pub struct Crowd<'w> {
    board: &'w Board,
    squares: Vec<Presence>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Presence {
    Nobody,
    /// An ally, or a foe two sizes apart: difficult ground.
    Passable,
    Blocking,
}

impl<'w> Crowd<'w> {
    pub fn around(who: Creature<'w>) -> Self {
        let board = who.board();
        let mut squares = vec![Presence::Nobody; board.map().terrain.len()];
        let here = who.space().at(who.position().square);
        for other in who.world.living().filter(|other| other.id != who.id && other.space().shares_map(here)) {
            let passable =
                other.side() == who.side() || other.stats().size.above(who.stats().size).abs() >= 2;
            let presence = if passable { Presence::Passable } else { Presence::Blocking };
            for index in other.space().footprint().squares().filter_map(|square| board.map().index(square)) {
                squares[index] = presence;
            }
        }
        Self { board, squares }
    }

    /// Whether a move may end here.
    pub fn leaves_free(&self, body: Footprint) -> bool {
        self.presence(body) == Presence::Nobody
    }

    fn presence(&self, body: Footprint) -> Presence {
        let indices = body.squares().filter_map(|square| self.board.map().index(square));
        indices.map(|index| self.squares[index]).max().unwrap_or(Presence::Nobody)
    }
}

/// How a creature gets about as things stand. Moves, previews and bots all find paths with this.
pub fn walker<'a>(
    who: Creature<'a>,
    crowd: &'a Crowd,
) -> Walker<'a, impl Fn(Footprint) -> Option<u32> + Copy> {
    let (board, gait) = (who.board(), gait(who));
    let toll = move |body| match crowd.presence(body) {
        Presence::Nobody => Some(gait + u32::from(board.is_difficult(body))),
        Presence::Passable => Some(gait + 1),
        Presence::Blocking => None,
    };
    Walker {
        board,
        diagonals: who.world.rules().diagonals,
        body: who.space().footprint(),
        stride: who.budget().stride,
        toll,
    }
}

/// Feet spent for each foot of clear ground.
fn gait(who: Creature) -> u32 {
    1 + u32::from(who.is(Condition::Prone))
}

/// What it costs a creature that is away to regain the map.
pub fn way_back(who: Creature) -> Option<Feet> {
    who.position().away.map(|away| away * gait(who))
}

/// The cheapest way through each square in turn, whatever it costs.
fn route(who: Creature, through: &[Square]) -> Result<Vec<Pace>, Refusal> {
    let crowd = Crowd::around(who);
    let mut walker = walker(who, &crowd);
    let mut paces = Vec::new();
    if let Some(&last) = through.last() {
        must_have_room(who, last)?;
    }
    for &square in through {
        must_fit(who, square)?;
        let leg = walker.path_to(square).ok_or(Refusal::NoWay(square))?;
        walker.body.origin = square;
        walker.stride = leg.last().map_or(walker.stride, |pace| pace.stride);
        paces.extend(leg);
    }
    Ok(paces)
}

fn must_fit(who: Creature, square: Square) -> Result<(), Refusal> {
    Refusal::unless(who.board().map().contains(square), || Refusal::OffTheMap(square))?;
    Refusal::unless(who.board().fits(who.space().footprint().at(square)), || {
        Refusal::DoesNotFit(who.name().clone(), square)
    })
}

/// The whole footprint fits there, and is nobody else's.
pub fn must_have_room(who: Creature, square: Square) -> Result<(), Refusal> {
    must_fit(who, square)?;
    occupant(who, who.space().at(square)).map_or(Ok(()), |other| Err(Refusal::Occupied(other.name().clone())))
}

/// Someone other than `who` in a space.
pub fn occupant(who: Creature<'_>, space: Space) -> Option<Creature<'_>> {
    who.world.living().find(|other| other.id != who.id && other.space().overlaps(space))
}

pub fn walk(who: Creature, through: &[Square]) -> Verdict {
    walk_within(who, through, budget::movement_left(who))
}

pub fn walk_within(who: Creature, through: &[Square], left: Feet) -> Verdict {
    let (position, id) = (who.position(), who.id);
    let way_back = way_back(who);
    if let Some(way_back) = way_back.filter(|&way_back| way_back > left && who.world.fight().is_on()) {
        // Too far off to return this turn, it comes as near as it can.
        let gained = left / gait(who);
        budget::afford_movement(who, if gained > Feet::ZERO { left } else { way_back }, left)?;
        let nearer = position.away_by(position.away.unwrap_or_default() - gained);
        return then(move |ctx| step(ctx, id, nearer, left));
    }
    let paces = route(who, through)?;
    Refusal::unless(!paces.is_empty() || way_back.is_some(), || Refusal::AlreadyThere(who.name().clone()))?;
    budget::afford_movement(who, paces.iter().map(|pace| pace.cost).chain(way_back).sum(), left)?;
    then(move |ctx| {
        let entry = position.at(position.square);
        if let Some(cost) = way_back {
            step(ctx, id, entry, cost)?;
        }
        follow(ctx, id, entry, &paces)?;
        forced::make_room(ctx, id)
    })
}

/// Takes one pace after another, until something throws the walker off its stride.
fn follow(ctx: &mut Ctx, who: CreatureId, mut at: Position, paces: &[Pace]) -> Flow {
    let planned_gait = gait(ctx.creature(who));
    let can_go_on = |walker: Creature, at: Position| {
        walker.is_alive()
            && !conditions::is_incapacitated(walker)
            && walker.position() == at
            && gait(walker) == planned_gait
    };
    for pace in paces {
        let next = at.at(pace.to);
        if can_go_on(ctx.creature(who), at) {
            opportunity::provoke(ctx, who, next)?;
        }
        if !can_go_on(ctx.creature(who), at) {
            break;
        }
        let moved = ctx.creature(who).budget().moved + pace.cost;
        ctx.account(Event::MovementSpent { who, moved, stride: pace.stride });
        ctx.emit(Event::Stepped { who, to: next, cost: pace.cost });
        ctx.settle()?;
        at = next;
    }
    Ok(())
}

fn step(ctx: &mut Ctx, who: CreatureId, to: Position, cost: Feet) -> Flow {
    ctx.spend_movement(who, cost);
    ctx.emit(Event::Stepped { who, to, cost });
    ctx.settle()
}

pub fn stand(who: Creature) -> Verdict {
    Refusal::unless(who.is(Condition::Prone), || Refusal::IsNot(who.name().clone(), Condition::Prone))?;
    let cost = budget::speed(who) / 2;
    budget::afford_movement(who, cost, budget::movement_left(who))?;
    let who = who.id;
    then(move |ctx| {
        ctx.spend_movement(who, cost);
        ctx.emit(Event::StoodUp { who, cost });
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn alternating_diagonals_carry_their_count_through_the_turn() {
        Trial::new("diagonals = 'alternating'").hero("Ana A1", "").foe("Orc T20", "").run(
        "start; move Ana B2; expect Ana movement 25; move Ana C3; expect Ana movement 15; move Ana D4; refuse move Ana F6
         until round 2; move Ana E5; expect Ana movement 25",
    );
    }

    #[test]
    fn allies_are_difficult_ground_and_foes_are_walls() {
        let corridor =
            |size| Trial::new("").rows("......").hero("Ana A1", "").hero("Ben B1", "").foe("Foe D1", size);
        corridor("")
            .run("start; refuse move Ana B1; refuse move Ana E1; move Ana C1; expect Ana movement 15");
        corridor("size = 'tiny'").run("start; move Ana E1; expect Ana movement 0");
    }

    #[test]
    fn crawling_costs_extra_and_standing_costs_half_the_speed() {
        Trial::new("").rows(".~.....").hero("Ana A1", "").foe("Orc G1", "").run(
        "start; refuse stand Ana; give Ana prone; move Ana B1; expect Ana movement 15; stand Ana; expect Ana not prone
         expect Ana movement 0; give Ana prone; refuse stand Ana",
    );
    }

    #[test]
    fn a_move_goes_through_each_waypoint() {
        let trial = Trial::new("").hero("Ana A1", "").foe("Orc T20", "");
        trial.logs(
            "start; move Ana D1 D3; expect Ana movement 5; refuse move Ana D3",
            &["Ana moves to D3: 25 ft"],
        );
    }

    #[test]
    fn a_big_creature_stops_only_where_all_of_it_fits() {
        Trial::new("").rows("..... ..... ....#").hero("Ogre A1", "size = 'large'").hero("Ben E1", "").run(
            "refuse move Ogre D2; refuse move Ogre D1; refuse move Ogre A3; move Ogre C2; expect Ogre at C2",
        );
    }

    #[test]
    fn nothing_is_counted_out_of_combat() {
        Trial::new("")
            .hero("Ana A1", "")
            .foe("Orc B1", "")
            .run("move Ana T20; dodge Ana; dodge Ana; expect Ana movement 30; expect Ana hp 10");
    }

    #[test]
    fn someone_away_spends_movement_to_return() {
        Trial::new("").hero("Ana S1", "").foe("Orc A20", "").run(
            "start; push Ana east 45; expect Ana away 40; move Ana T1; expect Ana away 10; refuse move Ana T1
         until round 2; refuse move Ana O1; move Ana R1; expect Ana away 0; expect Ana movement 10",
        );
    }
}
