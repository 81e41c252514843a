//! Being moved against one's will. None of it costs movement or provokes.

use super::{conditions, routes};
use crate::{
    battle::{Creature, Displacement, Event, Lookup, Position, Until},
    command::CreatureId,
    content::Condition,
    grid::{Feet, Flight, FlightEnd, Footprint, Heading, Point},
    rules::{Ctx, Flow, powers::zones},
};

fn flight(who: Creature, heading: Heading, distance: Feet) -> Flight {
    match who.position().away {
        Some(away) => Flight { squares: Vec::new(), end: FlightEnd::OffTheEdge { left: away + distance } },
        None => who.board().flight(who.space().footprint(), heading, distance, who.field().rules().diagonals),
    }
}

/// Straight away from the middle of something, unless it is right there.
pub fn away_from(source: Footprint, who: Creature) -> Option<Heading> {
    let (Point(x, y), Point(to_x, to_y)) =
        (Point::centre_of(source), Point::centre_of(who.space().footprint()));
    Heading::new((to_x - x).into(), (to_y - y).into())
}

/// Sets a creature down somewhere, with no way between.
pub fn transport(ctx: &mut Ctx, who: CreatureId, to: Position, how: Displacement) -> Flow {
    let left_behind = ctx.creature(who).space();
    ctx.notify(|hooks| &hooks.uprooted, (who, how))?;
    ctx.emit(Event::Displaced { who, to, how });
    make_room(ctx, who);
    if how == Displacement::Teleported { zones::arrive(ctx, (who, left_behind)) } else { Ok(()) }
}

/// Out of the scene.
pub fn remove(ctx: &mut Ctx, who: CreatureId) -> Flow {
    ctx.notify(|hooks| &hooks.uprooted, (who, Displacement::Placed))?;
    ctx.emit(Event::Removed { who });
    Ok(())
}

/// Slides a creature along the ground until a wall or another creature stops it.
pub fn push(ctx: &mut Ctx, who: CreatureId, heading: Heading, distance: Feet) -> Flow {
    let steed = ctx.creature(who).steed().map(|steed| steed.id);
    ctx.notify(|hooks| &hooks.uprooted, (who, Displacement::Pushed))?;
    let (start, Flight { squares, end }) =
        (ctx.creature(who).position(), flight(ctx.creature(who), heading, distance));
    let edge = start.at(squares.last().copied().unwrap_or(start.square));
    let beyond = if let FlightEnd::OffTheEdge { left } = end { Some(edge.away_by(left)) } else { None };
    let mut at = start;
    for to in squares.into_iter().map(|square| start.at(square)).chain(beyond) {
        let pushed = ctx.creature(who);
        if pushed.position() != at
            || at.inside.is_some()
            || routes::occupant(pushed, pushed.space().moved_to(to))
                .is_some_and(|other| Some(other.id) != steed)
        {
            break;
        }
        let left_behind = pushed.space();
        ctx.emit(Event::Displaced { who, to, how: Displacement::Pushed });
        zones::arrive(ctx, (who, left_behind))?;
        ctx.settle()?;
        at = to;
    }
    make_room(ctx, who);
    if at == start {
        ctx.note(format!("{} does not budge", ctx.name(who)));
        return Ok(());
    }
    ctx.notify(|hooks| &hooks.jolted, who)
}

/// Hurls a creature over the heads of others, to land prone in the last free square.
pub fn throw(ctx: &mut Ctx, who: CreatureId, heading: Heading, distance: Feet) -> Flow<FlightEnd> {
    ctx.notify(|hooks| &hooks.uprooted, (who, Displacement::Thrown { hit_wall: false }))?;
    let thrown = ctx.creature(who);
    let (from, Flight { squares, end }) = (thrown.position(), flight(thrown, heading, distance));
    let to = match end {
        FlightEnd::OffTheEdge { left } => {
            from.at(squares.last().copied().unwrap_or(from.square)).away_by(left)
        }
        FlightEnd::Spent | FlightEnd::Wall { .. } => {
            let free = squares
                .iter()
                .rfind(|&&square| routes::occupant(thrown, thrown.space().at(square)).is_none());
            free.map_or(from, |&square| from.at(square))
        }
    };
    ctx.emit(Event::Displaced {
        who,
        to,
        how: Displacement::Thrown { hit_wall: matches!(end, FlightEnd::Wall { .. }) },
    });
    make_room(ctx, who);
    ctx.notify(|hooks| &hooks.jolted, who)?;
    conditions::give(ctx, who, Condition::Prone, Until::Cleared);
    Ok(end)
}

/// Moves a creature that has stopped in another's space to the nearest free one.
pub fn make_room(ctx: &mut Ctx, who: CreatureId) {
    let mover = ctx.creature(who);
    let on_its_own_feet = mover.is_alive() && mover.steed().is_none() && mover.position().is_on_map();
    if on_its_own_feet && routes::must_have_room(mover, mover.space()).is_err() {
        ctx.emit(Event::Displaced { who, to: routes::nearest_room(mover), how: Displacement::Nudged });
    }
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn a_push_stops_at_a_wall_or_a_creature() {
        Trial::new("")
            .rows("#.......")
            .hero("Ana D1", "")
            .foe("Orc G1", "")
            .run("push Ana west 50; expect Ana at B1; push Ana east 50; expect Ana at F1");
    }
}
