//! Walking, square by square, and standing up.

use super::{
    budget, conditions, forced, opportunity,
    routes::{self, Leg},
};
use crate::{
    battle::{Budget, Creature, Event, Lookup, Position},
    command::CreatureId,
    content::{Condition, Knack},
    grid::{Feet, Footprint, Place, Square, Step},
    rules::{Ctx, Flow, Refusal, Verdict, powers::influence, require, then},
};

pub fn walk(who: Creature, through: &[Place]) -> Verdict {
    walk_within(who, through, budget::movement_left(who))
}

pub fn walk_within(who: Creature, through: &[Place], left: Feet) -> Verdict {
    let (position, id, way_back) = (who.position(), who.id, routes::way_back(who));
    if let Some(way_back) = way_back.filter(|&way_back| way_back > left && who.field().fight().is_on()) {
        // Too far off to return this turn, it comes as near as it can.
        let gained = left / routes::gait(who);
        budget::afford_movement(who, if gained > Feet::ZERO { left } else { way_back }, left)?;
        let nearer = position.away_by(position.away.unwrap_or_default() - gained);
        return then(move |ctx| {
            ctx.spend_movement(id, left);
            step(ctx, id, nearer, left)
        });
    }
    let return_leg =
        way_back.map(|cost| Leg { to: position.at(position.square), cost, stride: who.budget().stride });
    travel(who, return_leg.into_iter().chain(routes::route(who, through)?).collect(), left)
}

pub fn travel(who: Creature, legs: Vec<Leg>, left: Feet) -> Verdict {
    let (position, id, is_forced) = (who.position(), who.id, who.is_forced);
    require(position.inside.is_none(), who, "is cut off from the map")?;
    Refusal::unless(!legs.is_empty(), || Refusal::AlreadyThere(who.name().clone()))?;
    budget::afford_movement(who, legs.iter().map(|leg| leg.cost).sum(), left)?;
    for terror in conditions::terrors(who) {
        let gap = |at: Position| who.field().distance(who.space().moved_to(at), terror.space());
        let nears =
            legs.iter().any(|leg| gap(leg.to).zip(gap(position)).is_some_and(|(then, now)| then < now));
        Refusal::unless(!nears || is_forced, || Refusal::Afraid(who.name().clone(), terror.name().clone()))?;
    }
    then(move |ctx| {
        ctx.emit(Event::SetOff { who: id });
        follow(ctx, id, position, &legs, is_forced)?;
        forced::make_room(ctx, id);
        ctx.notify(|hooks| &hooks.walked, id)
    })
}

/// Takes one leg after another, until something throws the walker off its stride.
fn follow(ctx: &mut Ctx, who: CreatureId, mut at: Position, legs: &[Leg], is_forced: bool) -> Flow {
    let (gait, has_speed) = (routes::gait(ctx.creature(who)), budget::speed(ctx.creature(who)) > Feet::ZERO);
    let rider = ctx.creature(who).rider().map(|rider| rider.id);
    let excused = if is_forced { ctx.creature(who).conditions() } else { Default::default() };
    let can_go_on = |walker: Creature, at: Position| {
        let unhindered = routes::gait(walker) <= gait
            && (budget::speed(walker) > Feet::ZERO) == has_speed
            && walker.rider().map(|rider| rider.id) == rider;
        walker.is_alive()
            && (walker.conditions() - excused).is_disjoint(conditions::IMMOBILE)
            && walker.position() == at
            && unhindered
    };
    let is_counted = ctx.field().fight().is_on() && !is_forced;
    for leg in legs {
        let next = leg.to;
        if can_go_on(ctx.creature(who), at) {
            opportunity::provoke(ctx, who, next)?;
        }
        if !can_go_on(ctx.creature(who), at) || !is_still_open(ctx.creature(who), next) {
            break;
        }
        let (walker, Budget { moved, run_from, .. }) = (ctx.creature(who), ctx.creature(who).budget());
        // It set out with enough, but something on the way may have slowed it.
        if is_counted && leg.cost > budget::movement_left(walker) {
            break;
        }
        let gap = |from: Square, to: Position| Footprint::from(from).steps_to(to.square.into());
        let run_from = run_from.filter(|&start| gap(start, next) > gap(start, at)).or(Some(at.square));
        ctx.account(Event::MovementSpent { who, moved: moved + leg.cost, stride: leg.stride, run_from });
        step(ctx, who, next, leg.cost)?;
        at = next;
    }
    Ok(())
}

/// A readied action may have shut a door in its face, and a portal may have closed.
fn is_still_open(walker: Creature, next: Position) -> bool {
    let at = walker.position();
    match at.square.direction_to(next.square) {
        _ if at.map != next.map => routes::gates(walker.field()).any(|[_, exit]| exit == next.place()),
        Some(direction) => walker.board().step(walker.space().footprint(), direction) == Step::Clear,
        None => true,
    }
}

fn step(ctx: &mut Ctx, who: CreatureId, to: Position, cost: Feet) -> Flow {
    let left_behind = ctx.creature(who).space();
    ctx.emit(Event::Stepped { who, to, cost });
    ctx.notify(|hooks| &hooks.stepped, (who, left_behind))?;
    ctx.settle()
}

pub fn stand(who: Creature) -> Verdict {
    Refusal::unless(who.is(Condition::Prone), || Refusal::IsNot(who.name().clone(), Condition::Prone))?;
    require(!influence::has(who, Knack::NoStanding), who, "cannot stand up")?;
    let (cost, who) = (budget::afford_half_speed(who)?, who.id);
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
