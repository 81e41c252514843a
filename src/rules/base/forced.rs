//! Being moved against one's will. None of it costs movement or provokes.

use super::{
    conditions,
    movement::{self, Crowd},
};
use crate::{
    battle::{Creature, Displacement, Event, Lookup, Position},
    command::CreatureId,
    content::Condition,
    grid::{Feet, Flight, FlightEnd, Heading, Walker},
    rules::{Ctx, Flow},
};

fn flight(who: Creature, heading: Heading, distance: Feet) -> Flight {
    match who.position().away {
        Some(away) => Flight { squares: Vec::new(), end: FlightEnd::OffTheEdge { left: away + distance } },
        None => who.board().flight(who.space().footprint(), heading, distance, who.world.rules().diagonals),
    }
}

/// Slides a creature along the ground until a wall or another creature stops it.
pub fn push(ctx: &mut Ctx, who: CreatureId, heading: Heading, distance: Feet) -> Flow {
    let Flight { squares, end } = flight(ctx.creature(who), heading, distance);
    let mut at = ctx.creature(who).position();
    for square in squares {
        let pushed = ctx.creature(who);
        if pushed.position() != at || movement::occupant(pushed, pushed.space().at(square)).is_some() {
            return Ok(());
        }
        at = at.at(square);
        displace(ctx, who, at, Displacement::Pushed)?;
    }
    match end {
        FlightEnd::OffTheEdge { left } if ctx.creature(who).position() == at => {
            displace(ctx, who, at.away_by(left), Displacement::Pushed)
        }
        _ => Ok(()),
    }
}

/// Hurls a creature over the heads of others, to land prone in the last free square.
pub fn throw(ctx: &mut Ctx, who: CreatureId, heading: Heading, distance: Feet) -> Flow<FlightEnd> {
    let thrown = ctx.creature(who);
    let (from, Flight { squares, end }) = (thrown.position(), flight(thrown, heading, distance));
    let to = match end {
        FlightEnd::OffTheEdge { left } => {
            from.at(squares.last().copied().unwrap_or(from.square)).away_by(left)
        }
        FlightEnd::Spent | FlightEnd::Wall { .. } => {
            let free = squares
                .iter()
                .rfind(|&&square| movement::occupant(thrown, thrown.space().at(square)).is_none());
            free.map_or(from, |&square| from.at(square))
        }
    };
    ctx.emit(Event::Displaced {
        who,
        to,
        how: Displacement::Thrown { hit_wall: matches!(end, FlightEnd::Wall { .. }) },
    });
    conditions::give(ctx, who, Condition::Prone)?;
    Ok(end)
}

/// Moves a creature that has stopped in another's space to the nearest free one.
pub fn make_room(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let mover = ctx.creature(who);
    if !mover.is_alive()
        || movement::occupant(mover, mover.space()).is_none() && mover.board().fits(mover.space().footprint())
    {
        return Ok(());
    }
    let to = nearest_room(mover);
    displace(ctx, who, to, Displacement::Nudged)
}

/// The nearest square with room for a creature. When there is none, it is just off the map.
fn nearest_room(who: Creature) -> Position {
    let (crowd, body, board) = (Crowd::around(who), who.space().footprint(), who.board());
    let has_room = |square| board.fits(body.at(square)) && crowd.leaves_free(body.at(square));
    let through_anyone = Walker {
        board,
        diagonals: who.world.rules().diagonals,
        body,
        stride: Default::default(),
        toll: |_| Some(1),
    };
    let connected = through_anyone.reachable().map(|(square, _)| square);
    // A door closed on a corpse leaves it nowhere to step to.
    let found = connected.chain(body.grown(1).squares()).find(|&square| has_room(square));
    found.map_or(who.position().away_by(Feet::SQUARE), |square| who.position().at(square))
}

pub fn displace(ctx: &mut Ctx, who: CreatureId, to: Position, how: Displacement) -> Flow {
    ctx.emit(Event::Displaced { who, to, how });
    ctx.settle()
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
