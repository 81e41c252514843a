//! `mounts`: riding, control, one shared turn, and falling off.

use bevy_ecs::prelude::*;

use crate::{
    battle::{
        Battlefield, Census, Cost, Creature, Displacement, Event, Identity, Lookup, Mount, Until, Warged,
    },
    command::{Act, CreatureId, Topic},
    content::{Ability, Condition, Property, RuleSet, StatBlock},
    grid::{Feet, Place},
    rules::{
        Aiming, Choice, Ctx, Flow, Offer, Refusal, Verdict,
        base::{budget, conditions, rolls, routes},
        hooks::{Rank, Rulebook},
        require, then,
    },
};

const STAY_ON_DC: i32 = 10;

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.mounts {
        book.hooks.acts.push(judge);
        book.hooks.bars.push(bar);
        book.hooks.offers.push(offer);
        book.hooks.leaders.push(|steed| controller(steed).map(|rider| rider.id));
        book.hooks.uprooted.push(unseat);
        book.hooks.jolted.push(jolt);
        book.stand(Rank::Mounts, watch, resolve).only_if(Census::has::<Mount>);
    }
}

fn controller(steed: Creature<'_>) -> Option<Creature<'_>> {
    steed.rider().filter(|rider| rider.controlled_steed().is_some())
}

fn may_control(rider: Creature, steed: Creature) -> Result<(), Refusal> {
    let granted = rider.items().chain(steed.items()).any(|item| item.kind().has(Property::GrantsControl));
    require(steed.stats().languages.is_empty(), steed, "is intelligent, and is never controlled")?;
    require(
        steed.stats().has_trait(StatBlock::TRAINED_MOUNT) || granted,
        steed,
        "is not trained to take a rider",
    )?;
    require(steed.get::<Warged>().is_none(), steed, "obeys the warg within it")?;
    Refusal::unless(!steed.is(Condition::Fleeing), || Refusal::Is(steed.name().clone(), Condition::Fleeing))
}

fn bar(who: Creature, act: Option<&Act>) -> Option<Refusal> {
    let walks = matches!(act, Some(Act::Move(_) | Act::Fly(_) | Act::Squeeze | Act::Dash(Some(_))));
    let obeys = walks || matches!(act, Some(Act::Stand | Act::Dash(None) | Act::Disengage | Act::Dodge));
    let allowed = require(!walks || who.steed().is_none(), who, "is mounted: move the mount, or dismount");
    allowed
        .and_then(|()| {
            require(
                obeys || controller(who).is_none(),
                who,
                "is controlled, and can only move, Dash, Disengage or Dodge",
            )
        })
        .err()
}

fn judge(who: Creature, act: &Act) -> Option<Verdict> {
    match *act {
        Act::Mount(steed) => Some(mount(who, who.field().creature(steed))),
        Act::Dismount(to) => Some(dismount(who, to)),
        Act::Control(on) => Some(control(who, on)),
        _ => None,
    }
}

fn offer(who: Creature, offers: &mut Vec<Offer>) {
    let afforded = budget::afford_half_speed(who).map(drop);
    if let Some(mount) = who.get::<Mount>() {
        offers.push(Offer::open(who, "Dismount", Choice::Aim(Aiming::Dismount), afforded));
        offers.push(Offer::act(
            who,
            if mount.controlled { "Free rein" } else { "Take control" },
            Act::Control(!mount.controlled),
        ));
    } else if !is_animal(who)
        && who.field().living().any(|steed| is_animal(steed) && would_carry(steed, who).is_ok())
    {
        offers.push(Offer::open(who, "Mount", Choice::Aim(Aiming::Mount), afforded));
    }
}

/// Only these are offered as mounts, though the GM may have anyone carry anyone smaller.
fn is_animal(who: Creature) -> bool {
    !matches!(who.stats().kind.folded(), "humanoid" | "giant" | "undead")
        || who.stats().has_trait(StatBlock::TRAINED_MOUNT)
}

fn would_carry(steed: Creature, rider: Creature) -> Result<(), Refusal> {
    require(rider.steed().is_none(), rider, "is already mounted")?;
    require(rider.rider().is_none(), rider, "has a rider of its own")?;
    require(steed.stats().size.above(rider.stats().size) >= 1, steed, "is too small to ride")?;
    require(steed.side() == rider.side(), steed, "is not willing")?;
    require(steed.rider().or(steed.steed()).is_none(), steed, "is not free to be ridden")
}

fn mount(who: Creature, steed: Creature) -> Verdict {
    budget::must_reach(who, steed, Feet::SQUARE)?;
    would_carry(steed, who)?;
    for either in [who, steed] {
        Refusal::unless(!either.is(Condition::Prone), || {
            Refusal::Is(either.name().clone(), Condition::Prone)
        })?;
    }
    let (cost, mount) = (
        budget::afford_half_speed(who)?,
        Mount { steed: steed.id, controlled: may_control(who, steed).is_ok() },
    );
    let who = who.id;
    then(move |ctx| {
        ctx.spend_movement(who, cost);
        ctx.begin(who, format!("mounts {}", ctx.name(mount.steed)));
        ctx.note(format!("Mounts: half its Speed, {cost}"));
        ctx.emit(Event::Mounted { who, mount });
        Ok(())
    })
}

fn steed_of(who: Creature<'_>) -> Result<Creature<'_>, Refusal> {
    who.steed().ok_or_else(|| Refusal::Because(who.name().clone(), "is not mounted"))
}

fn dismount(who: Creature, to: Place) -> Verdict {
    let steed = steed_of(who)?;
    let landing = who.on_foot().moved_to(to);
    routes::must_have_room(who, landing)?;
    let beside = landing.adjoins(steed.space()) && who.field().in_sight(landing, steed.space());
    Refusal::unless(beside, || Refusal::Rule("a rider dismounts beside the mount"))?;
    let (cost, who, from) = (budget::afford_half_speed(who)?, who.id, steed.id);
    then(move |ctx| {
        ctx.spend_movement(who, cost);
        ctx.begin(who, "dismounts");
        ctx.note(format!("Mounts: half its Speed, {cost}"));
        ctx.emit(Event::Dismounted { who, from, to: to.into() });
        Ok(())
    })
}

fn control(who: Creature, controlled: bool) -> Verdict {
    let steed = steed_of(who)?;
    require(
        controller(steed).is_some() != controlled,
        steed,
        if controlled { "is already controlled" } else { "is already uncontrolled" },
    )?;
    if controlled {
        may_control(who, steed)?;
    }
    let (cost, who, mount) =
        (budget::afford(who, Cost::Action)?, who.id, Mount { steed: steed.id, controlled });
    then(move |ctx| {
        ctx.spend(who, cost);
        ctx.begin(who, if controlled { "takes the reins" } else { "gives the mount its head" });
        ctx.emit(Event::Mounted { who, mount });
        Ok(())
    })
}

#[derive(Clone, Copy)]
enum Upset {
    RiderGone,
    SteedDown,
    RiderProne,
    ControlLost,
}

fn watch(field: Battlefield, riders: Query<(&Identity, &Mount)>) -> Option<(CreatureId, Mount, Upset)> {
    let upsets = riders.iter().filter_map(|(identity, &mount)| {
        let (rider, steed) = (field.creature(identity.id), field.creature(mount.steed));
        let upsets = [
            (!rider.is_alive(), Upset::RiderGone),
            (!steed.is_alive() || steed.is(Condition::Prone), Upset::SteedDown),
            (rider.is(Condition::Prone), Upset::RiderProne),
            (mount.controlled && may_control(rider, steed).is_err(), Upset::ControlLost),
        ];
        upsets.into_iter().find_map(|(due, upset)| due.then_some((rider.id, mount, upset)))
    });
    upsets.min_by_key(|&(who, ..)| who)
}

fn resolve(ctx: &mut Ctx, (who, mount, upset): (CreatureId, Mount, Upset)) -> Flow {
    match upset {
        Upset::RiderGone => come_off(ctx, who, mount.steed, true),
        Upset::SteedDown => {
            let lands = budget::can_react(ctx.creature(who)) && ctx.agrees(who, Topic::LandOnFeet)?;
            if lands {
                ctx.spend(who, Cost::Reaction);
                ctx.note(format!("Mounts: {} spends a reaction to land standing", ctx.name(who)));
            }
            come_off(ctx, who, mount.steed, !lands);
        }
        Upset::RiderProne => {
            if keeps_seat(ctx, who, mount.steed)? {
                conditions::clear(ctx, who, Condition::Prone);
            }
        }
        Upset::ControlLost => ctx.emit(Event::Mounted { who, mount: Mount { controlled: false, ..mount } }),
    }
    Ok(())
}

/// Makes the save, or falls.
fn keeps_seat(ctx: &mut Ctx, rider: CreatureId, steed: CreatureId) -> Flow<bool> {
    let kept = rolls::save(ctx, rider, Ability::Dex, STAY_ON_DC, "falling from the mount")?;
    if !kept {
        come_off(ctx, rider, steed, true);
    }
    Ok(kept)
}

fn come_off(ctx: &mut Ctx, who: CreatureId, from: CreatureId, prone: bool) {
    ctx.emit(Event::Dismounted { who, from, to: routes::nearest_room(ctx.creature(who)) });
    if prone {
        conditions::give(ctx, who, Condition::Prone, Until::Cleared);
    }
}

fn jolt(ctx: &mut Ctx, steed: CreatureId) -> Flow {
    let rider = ctx.creature(steed).rider().filter(|rider| rider.is_alive()).map(|rider| rider.id);
    rider.map_or(Ok(()), |rider| keeps_seat(ctx, rider, steed).map(drop))
}

/// A rider who is about to be moved leaves the saddle where the mount stands.
fn unseat(ctx: &mut Ctx, (who, _): (CreatureId, Displacement)) -> Flow {
    if let Some(steed) = ctx.creature(who).steed() {
        ctx.emit(Event::Dismounted { who, from: steed.id, to: steed.position() });
    }
    Ok(())
}

#[cfg(test)]
mod tests;
