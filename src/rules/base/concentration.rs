//! Concentration: one thing at a time, tested by damage and lost with one's senses.

use bevy_ecs::prelude::*;

use super::{
    conditions,
    damage::{self, Wound},
    rolls,
};
use crate::{
    battle::{Battlefield, Census, Concentrating, Creature, Event, Focus, Identity, Lookup},
    command::CreatureId,
    content::{Ability, Knack},
    rules::{
        Ctx, Flow,
        hooks::{Rank, Rulebook},
        powers::influence,
    },
};

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.wounded.push(test);
    book.stand(Rank::Concentration, senseless, |ctx, who| {
        lose(ctx, who);
        Ok(())
    })
    .only_if(Census::has::<Concentrating>);
}

pub fn is_on(who: Creature, focus: Focus) -> bool {
    who.get() == Some(&Concentrating(focus))
}

pub fn begin(ctx: &mut Ctx, who: CreatureId, focus: Focus) {
    ctx.emit(Event::ConcentrationChanged { who, on: Some(focus) });
}

/// Stops concentrating on something that is over.
pub fn finish(ctx: &mut Ctx, who: CreatureId, focus: Focus) {
    if is_on(ctx.creature(who), focus) {
        ctx.emit(Event::ConcentrationChanged { who, on: None });
    }
}

fn lose(ctx: &mut Ctx, who: CreatureId) {
    ctx.note(format!("{} loses concentration", ctx.name(who)));
    ctx.emit(Event::ConcentrationChanged { who, on: None });
}

fn can_concentrate(who: Creature) -> bool {
    who.is_alive() && !conditions::is_incapacitated(who) && !influence::has(who, Knack::NoSpells)
}

fn senseless(field: Battlefield, casters: Query<&Identity, With<Concentrating>>) -> Option<CreatureId> {
    casters.iter().map(|caster| caster.id).filter(|&who| !can_concentrate(field.creature(who))).min()
}

fn test(ctx: &mut Ctx, wound: Wound) -> Flow {
    let caster = ctx.creature(wound.who);
    if caster.get::<Concentrating>().is_some()
        && can_concentrate(caster)
        && !rolls::save(ctx, wound.who, Ability::Con, damage::shock(wound), "losing concentration")?
    {
        lose(ctx, wound.who);
    }
    Ok(())
}
