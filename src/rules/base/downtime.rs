//! What all that is done between fights has in common: a lull, a reckoning, and the party's money.

use std::sync::Arc;

use crate::{
    battle::{
        Battlefield, Creature, Event, ItemId, ItemState, LastCheck, Lookup, Make, Purse, Reckoning, Snapshot,
        Wares, Whereabouts,
    },
    command::CreatureId,
    content::{ItemKind, Library, Seconds},
    names::Name,
    rules::{
        Ctx, Flow, Refusal,
        base::{budget, time},
    },
};

pub fn must_be_a_lull(field: Battlefield) -> Result<(), Refusal> {
    Refusal::unless(!field.fight().is_on(), || Refusal::Rule("that takes too long for a fight"))
}

/// Out of combat, and on its feet.
pub fn must_be_able(who: Creature) -> Result<(), Refusal> {
    must_be_a_lull(who.field())?;
    budget::bar(who, None).map_or(Ok(()), Err)
}

/// The living of the first hero's side, or with no hero, of the first side.
pub fn party<'w>(field: impl Lookup<'w>) -> impl Iterator<Item = Creature<'w>> {
    let field = field.field();
    let side = field.creatures().find(|who| who.identity().hero).map(Creature::side).unwrap_or_default();
    field.living().filter(move |who| who.side() == side)
}

/// Heads a card with a result and its arithmetic.
pub fn reckon(
    ctx: &mut Ctx,
    title: impl Into<String>,
    verdict: impl ToString,
    workings: Vec<String>,
    result: LastCheck,
) {
    ctx.emit(Event::Reckoned(Box::new(Reckoning {
        title: title.into(),
        verdict: verdict.to_string(),
        workings,
        result,
    })));
}

pub fn spend_time(ctx: &mut Ctx, time: Seconds) -> Flow {
    time::let_pass(ctx, time)?;
    ctx.notify(|hooks| &hooks.lull, ())
}

/// A party that keeps no count of its money can afford anything.
pub fn must_afford(field: Battlefield, price: u32) -> Result<(), Refusal> {
    field
        .world
        .resource::<Purse>()
        .0
        .filter(|&gold| gold < price)
        .map_or(Ok(()), |gold| Err(Refusal::TooDear { price, gold }))
}

pub fn pay(ctx: &mut Ctx, price: u32) {
    if let Some(gold) = ctx.field().world.resource::<Purse>().0 {
        ctx.emit(Event::PurseSet(Purse(Some(gold.saturating_sub(price)))));
    }
}

/// A new item for a creature's pack, if the scene has room for one.
pub fn produce(ctx: &mut Ctx, by: CreatureId, name: Name, kind: Arc<ItemKind>) {
    let count = ctx.field().items().count();
    if count < Snapshot::MOST_ITEMS {
        let make = Make { id: ItemId::new(count), name, kind };
        ctx.emit(Event::ItemMade(Box::new(ItemState::fresh(make, Whereabouts::Stowed { by }))));
    }
}

/// The scene's own, or one like an item that it has, or else a built-in one.
pub fn ware(field: Battlefield, name: &Name) -> Result<(Name, Arc<ItemKind>), Refusal> {
    let own = field.world.resource::<Wares>().iter().find(|(own, _)| own == name).cloned();
    let like = || {
        field
            .items()
            .find(|item| item.true_name() == name)
            .map(|item| (item.true_name().clone(), item.kind().clone().into()))
    };
    let built_in =
        || Library::on(field.rules().base).item(name.as_str()).map(|(name, kind)| (name, kind.into()));
    own.or_else(like).map_or_else(|| built_in().map_err(Refusal::NoSuch), Ok)
}
