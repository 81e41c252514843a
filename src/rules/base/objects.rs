//! Doors, levers and other things to handle in passing.

use super::{budget, hands};
use crate::{
    battle::{Battlefield, Creature, Event, Lookup},
    command::CreatureId,
    grid::{DoorId, Place},
    names::Name,
    rules::{Refusal, Verdict, then},
};

/// Opens a closed door, or closes an open one that nobody is standing in.
pub fn work_door(who: Creature, place: Place) -> Verdict {
    let (door, space) = (door_at(who.field(), place)?, who.space());
    let reaches = space.shares_map(place.into()) && who.board().reaches_door(space.footprint(), door);
    Refusal::unless(reaches, || Refusal::DoorOutOfReach(who.name().clone()))?;
    handle(who, swing(who.field(), Some(who.id), place)?)
}

fn door_at(field: Battlefield, Place { map, square }: Place) -> Result<DoorId, Refusal> {
    let board = field.board(map);
    board.door_at(square).filter(|_| board.map().contains(square)).ok_or(Refusal::NoDoor(square))
}

pub fn swing(field: Battlefield, who: Option<CreatureId>, place: Place) -> Result<Event, Refusal> {
    let (door, board) = (door_at(field, place)?, field.board(place.map));
    let open = !board.is_open(door);
    if !open {
        let mut closed = board.clone();
        closed.set_open(door, false);
        let mut here = field.living().filter(|other| other.space().shares_map(place.into()));
        if let Some(other) = here.find(|other| !closed.fits(other.space().footprint())) {
            return Err(Refusal::Occupied(other.name().clone()));
        }
    }
    Ok(Event::DoorMoved { who, map: place.map, door, open })
}

/// Naming an item that can be picked up or drawn does that.
pub fn interact(who: Creature, with: &Name) -> Verdict {
    if let Ok(take) = hands::take(who, with) {
        return Ok(take);
    }
    handle(who, Event::Began { who: who.id, deed: format!("handles {with}").into() })
}

fn handle(who: Creature, event: Event) -> Verdict {
    let (cost, who) = (budget::afford_interaction(who)?, who.id);
    then(move |ctx| {
        ctx.emit(event);
        hands::pay(ctx, who, &[cost]);
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn one_door_is_free_and_a_second_takes_the_action() {
        Trial::new("").rows("..+.+.+.").hero("Ana A1", "").foe("Orc H1", "").run(
        "start; refuse move Ana D1; refuse interact Ana C1; refuse interact Ana B1; move Ana B1; interact Ana C1; expect Ana action yes
         move Ana D1; interact Ana E1; expect Ana action no; move Ana F1; refuse interact Ana G1",
    );
    }

    #[test]
    fn a_door_does_not_close_on_anyone() {
        Trial::new("")
            .rows("./.")
            .hero("Ana A1", "")
            .hero("Ben B1", "")
            .run("refuse interact Ana B1; move Ben C1; interact Ana B1; refuse attack Ana Ben");
    }
}
