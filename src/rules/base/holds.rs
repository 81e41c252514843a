//! Being held, however the hold began: dragging, letting go and escape.

use bevy_ecs::prelude::*;

use super::{budget, conditions, forced, rolls};
use crate::{
    battle::{
        Battlefield, Census, Cost, Creature, Displacement, Event, Grappled, Identity, Lookup, Position,
        Space, Until,
    },
    command::{Act, CreatureId},
    content::{Aptitude, Condition, Skill},
    grid::{Feet, Point},
    rules::{
        Ctx, Flow, Offer, Refusal, Verdict,
        hooks::{Rank, Rulebook},
        powers::{facts::Facts, recovery},
        require, then,
    },
};

pub const ATHLETICS: Aptitude = Aptitude::Skill(Skill::Athletics);

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.offers.push(offer);
    book.hooks
        .burdens
        .push(|who| who.captives().any(|held| who.stats().size.above(held.stats().size) < 2).into());
    book.hooks.stepped.push(drag);
    book.hooks.walked.push(set_down);
    book.hooks.uprooted.push(tear_loose);
    book.stand(Rank::Grapples, broken_hold, |ctx, (held, cause)| release(ctx, held, cause))
        .only_if(Census::has::<Grappled>);
}

fn offer(who: Creature, offers: &mut Vec<Offer>) {
    if who.get::<Grappled>().is_some() || recovery::snare(who).is_some() {
        offers.insert(0, Offer::act(who, "Escape", Act::Escape));
    }
    offers.extend(
        who.captives().map(|held| Offer::act(who, format!("Release {}", held.name()), Act::Release(held.id))),
    );
}

pub fn wriggling(who: Creature) -> (CreatureId, Aptitude) {
    (who.id, rolls::better_of(who, Skill::Athletics, Skill::Acrobatics))
}

/// False if it cannot be held, or another has it already.
pub fn seize(ctx: &mut Ctx, who: CreatureId, hold: Grappled) -> bool {
    if let Some(other) = ctx.creature(who).get::<Grappled>().filter(|other| other.by != hold.by) {
        ctx.note(format!("{} is already held by {}", ctx.name(who), ctx.name(other.by)));
        return false;
    }
    if conditions::is_immune(ctx, who, Condition::Grappled, &Facts::default()) {
        return false;
    }
    ctx.emit(Event::GrappleChanged { who, hold: Some(hold) });
    conditions::give(ctx, who, Condition::Grappled, Until::Lifted);
    true
}

fn end_hold(ctx: &mut Ctx, who: CreatureId, cause: &'static str) {
    ctx.note(format!("Grappling: the hold on {} ends, {cause}", ctx.name(who)));
    ctx.emit(Event::GrappleChanged { who, hold: None });
    conditions::lift(ctx, who, Condition::Grappled);
}

/// It may have been let go while being dragged over someone.
fn release(ctx: &mut Ctx, who: CreatureId, cause: &'static str) -> Flow {
    end_hold(ctx, who, cause);
    forced::make_room(ctx, who);
    Ok(())
}

pub fn let_go(who: Creature, held: Creature) -> Verdict {
    require(who.captives().any(|captive| captive.id == held.id), held, "is not in its grasp")?;
    let (who, held) = (who.id, held.id);
    then(move |ctx| {
        ctx.begin(who, format!("lets go of {}", ctx.name(held)));
        release(ctx, held, "freely")
    })
}

pub fn escape(who: Creature) -> Verdict {
    if who.get::<Grappled>().is_none() && recovery::snare(who).is_some() {
        return recovery::free(who, who);
    }
    let &hold =
        who.get::<Grappled>().ok_or_else(|| Refusal::Because(who.name().clone(), "is not held by anyone"))?;
    let (cost, (who, skill)) = (budget::afford(who, Cost::Action)?, wriggling(who));
    then(move |ctx| {
        ctx.spend(who, cost);
        ctx.begin(who, format!("struggles against {}", ctx.name(hold.by)));
        let free = match hold.escape_dc {
            Some(dc) => rolls::check(ctx, who, skill, Some(dc))?.meets(dc),
            None => rolls::contest(ctx, (who, skill), (hold.by, ATHLETICS))?,
        };
        if free { release(ctx, who, "broken") } else { Ok(()) }
    })
}

fn broken_hold(
    field: Battlefield,
    holds: Query<(&Identity, &Grappled)>,
) -> Option<(CreatureId, &'static str)> {
    let broken = holds.iter().filter_map(|(identity, hold)| {
        let (held, grappler) = (field.creature(identity.id), field.creature(hold.by));
        let cause = if !grappler.is_alive() || conditions::is_incapacitated(grappler) {
            "with the grappler out of action"
        } else if !held.is(Condition::Grappled) || !held.is_alive() {
            "with nothing left to hold"
        } else {
            budget::must_reach(grappler, held, hold.reach).err().map(|_| "out of reach")?
        };
        Some((held.id, cause))
    });
    broken.min()
}

fn captives_of(ctx: &Ctx, who: CreatureId) -> Vec<CreatureId> {
    ctx.creature(who).captives().map(|held| held.id).collect()
}

/// Whoever is held follows into the space that the grappler left, as part of the same step.
fn drag(ctx: &mut Ctx, (who, left_behind): (CreatureId, Space)) -> Flow {
    for held in captives_of(ctx, who) {
        let captive = ctx.creature(held);
        let is_slack = captive.get::<Grappled>().is_some_and(|hold| {
            hold.reach > Feet::SQUARE && budget::must_reach(ctx.creature(who), captive, hold.reach).is_ok()
        });
        if !is_slack
            && let Some(to) = trailing_place(ctx.creature(held), ctx.creature(who).space(), left_behind)
        {
            ctx.notify(|hooks| &hooks.uprooted, (held, Displacement::Dragged))?;
            ctx.emit(Event::Displaced { who: held, to, how: Displacement::Dragged });
        }
    }
    Ok(())
}

fn trailing_place(held: Creature, grappler: Space, left_behind: Space) -> Option<Position> {
    let (field, body) = (held.field(), held.on_foot());
    if !grappler.shares_map(left_behind) {
        // Through a portal or over the edge it goes on the grappler's heels, to be set down later.
        let fits = field.board(grappler.position.map).fits(body.footprint().at(grappler.position.square));
        return fits.then_some(grappler.position);
    }
    let near =
        left_behind.footprint().grown(body.side - 1).squares().map(|square| left_behind.at(square).position);
    let trailing = near.map(|position| body.moved_to(position)).filter(|space| {
        space.overlaps(left_behind)
            && space.adjoins(grappler)
            && field.board(space.position.map).fits(space.footprint())
    });
    trailing
        .min_by_key(|space| {
            Point::centre_of(space.footprint()).distance_squared(Point::centre_of(body.footprint()))
        })
        .map(|space| space.position)
}

fn set_down(ctx: &mut Ctx, who: CreatureId) -> Flow {
    for held in captives_of(ctx, who) {
        forced::make_room(ctx, held);
        ctx.notify(|hooks| &hooks.jolted, held)?;
    }
    Ok(())
}

/// Being thrown ends a hold at either end, wherever the flight stops.
fn tear_loose(ctx: &mut Ctx, (who, how): (CreatureId, Displacement)) -> Flow {
    if !matches!(how, Displacement::Thrown { .. }) {
        return Ok(());
    }
    if ctx.creature(who).get::<Grappled>().is_some() {
        end_hold(ctx, who, "torn loose");
    }
    captives_of(ctx, who).into_iter().try_for_each(|held| release(ctx, held, "torn loose"))
}
