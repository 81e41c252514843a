//! Squeezing into the room of a creature one size smaller. It lasts until a move ends where the
//! whole body fits again.

use super::{rolls::Tested, routes};
use crate::{
    battle::{Creature, Event, Lookup, Position, Space},
    command::CreatureId,
    content::Ability,
    grid::{Footprint, Square},
    rules::{Ctx, Flow, Verdict, hooks::Rulebook, require, then},
};

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.testing.push(|who, tested, test| {
        test.disadvantage_if(
            matches!(tested, Tested::Attack(_) | Tested::Save(Ability::Dex)) && who.is_squeezed(),
            "squeezing",
        );
    });
    book.hooks.aiming.push(|field, blow| {
        blow.test.advantage_if(field.creature(blow.target).is_squeezed(), "target squeezing")
    });
    book.hooks.walked.push(spread_out);
}

/// The places for a whole body that take in a squeezed one.
pub fn roomier(squeezed: Footprint) -> impl Iterator<Item = Footprint> {
    let Square { x, y } = squeezed.origin;
    [(0, 0), (1, 0), (0, 1), (1, 1)]
        .into_iter()
        .map(move |(dx, dy)| Footprint::new(Square::new(x - dx, y - dy), squeezed.side + 1))
}

fn room_to_spread(who: Creature) -> Option<Position> {
    let whole =
        roomier(who.space().footprint()).map(|body| Space { side: body.side, ..who.space().at(body.origin) });
    whole.into_iter().find(|&space| routes::must_have_room(who, space).is_ok()).map(|space| space.position)
}

pub fn toggle(who: Creature) -> Verdict {
    require(who.stats().size.squares() > 1, who, "already fits wherever there is a square")?;
    require(who.position().is_on_map() && who.steed().is_none(), who, "is not on its own feet here")?;
    let to = if who.is_squeezed() { room_to_spread(who) } else { Some(who.position()) };
    require(to.is_some(), who, "has no room to spread out")?;
    let event =
        Event::SqueezeSet { who: who.id, squeezed: !who.is_squeezed(), to: to.unwrap_or(who.position()) };
    then(move |ctx| {
        ctx.emit(event);
        Ok(())
    })
}

fn spread_out(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let walker = ctx.creature(who);
    if let Some(to) =
        (walker.is_squeezed() && walker.position().is_on_map()).then(|| room_to_spread(walker)).flatten()
    {
        ctx.emit(Event::SqueezeSet { who, squeezed: false, to });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn a_large_body_squeezes_down_a_corridor_at_double_cost_and_spreads_out_beyond() {
        Trial::new("").rows("..###... ........ ..###...").foe("Ogre A1", "size = 'large'; speed = 60").hero("Ana H3", "holding = ['shortbow']").logs(
            "start; refuse move Ogre F1; squeeze Ogre; move Ogre D2; expect Ogre movement 35; refuse squeeze Ogre; end
             place Ana H2; dice Ana attack 1 1; attack Ana Ogre; end; move Ogre F2; attack Ogre Ana; refuse move Ogre D2",
            &["Advantage: target squeezing", "Ogre has room again"],
        );
    }
}
