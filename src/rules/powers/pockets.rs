//! The swallowed and the banished, who are cut off from the map until what holds them ends.

use bevy_ecs::prelude::*;
use itertools::Itertools;

use super::{influence, statuses, tally};
use crate::{
    battle::{
        Battlefield, Census, Creature, Displacement, Identity, Lookup, Position, Status, Statuses, Until,
    },
    command::CreatureId,
    content::{Ability, Condition, Knack, Rating},
    names::Name,
    rules::{
        Ctx, Flow,
        base::{conditions, damage::Wound, forced, rolls},
        hooks::{Rank, Rulebook},
    },
};

const FROM_WITHIN: &str = "damage from within";

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.wounded.push(count_the_damage);
    book.hooks.turn_ended.push(retch);
    book.stand(Rank::Pockets, watch, resolve).only_if(Census::has::<Statuses>);
}

fn swallowing(who: Creature<'_>) -> Option<&Status> {
    who.statuses().iter().find(|status| status.gives.has(Knack::Swallowed))
}

/// What it should be inside.
fn host(who: Creature) -> Option<CreatureId> {
    let banished = || who.statuses().iter().any(|status| status.gives.has(Knack::Banished)).then_some(who.id);
    swallowing(who).map(|status| status.origin.by).or_else(banished)
}

fn watch(field: Battlefield, creatures: Query<(&Identity, &Position)>) -> Option<CreatureId> {
    if field.repertoire().knacks.is_disjoint(Knack::Swallowed | Knack::Banished) {
        return None;
    }
    let is_due = |&(identity, position): &(&Identity, &Position)| {
        host(field.creature(identity.id)) != position.inside
            || position.inside.is_some_and(|host| !field.creature(host).is_alive())
    };
    creatures.iter().filter(is_due).map(|(identity, _)| identity.id).min()
}

fn resolve(ctx: &mut Ctx, who: CreatureId) -> Flow {
    if host(ctx.creature(who)).is_some_and(|host| !ctx.creature(host).is_alive()) {
        statuses::end_where(ctx, who, "what held it is dead", |status| {
            status.gives.has(Knack::Swallowed) || status.gives.has(Knack::Banished)
        })?;
    }
    let (position, inside) = (ctx.creature(who).position(), host(ctx.creature(who)));
    if inside == position.inside {
        return Ok(());
    }
    let how = if inside.is_some() { Displacement::Vanished } else { Displacement::Returned };
    forced::transport(ctx, who, Position { inside, ..position }, how)?;
    if position.inside.is_some_and(|host| host != who) {
        conditions::give(ctx, who, Condition::Prone, Until::Cleared);
    }
    Ok(())
}

fn count_the_damage(ctx: &mut Ctx, wound: Wound) -> Flow {
    if wound.by.is_some_and(|by| by != wound.who && ctx.creature(by).position().inside == Some(wound.who)) {
        tally::spend(ctx, wound.who, Name::new(FROM_WITHIN), wound.taken, tally::this_turn(ctx.field()));
    }
    Ok(())
}

/// At the end of the turn of someone who has hurt its swallower enough.
fn retch(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let Some(status) = swallowing(ctx.creature(who)) else { return Ok(()) };
    let [limit, dc] =
        [Rating::Gullet, Rating::Retch].map(|rating| influence::rating_in(&status.gives.give, rating).0);
    let host = status.origin.by;
    if limit == 0 || tally::spent(ctx.creature(host), FROM_WITHIN) < limit {
        return Ok(());
    }
    ctx.begin(host, "heaves");
    if rolls::save(ctx, host, Ability::Con, dc as i32, "bringing up what it swallowed")? {
        return Ok(());
    }
    for victim in ctx.field().living().map(|victim| victim.id).collect_vec() {
        statuses::end_where(ctx, victim, "brought up", |status| {
            status.origin.by == host && status.gives.has(Knack::Swallowed)
        })?;
    }
    ctx.settle()
}
