//! What is held, stowed and dropped.

use bevy_ecs::prelude::*;

use super::budget;
use crate::{
    battle::{Cost, Creature, Event, Hand, Item, ItemId, Life, Lookup, Make, Whereabouts},
    command::CreatureId,
    content::{Condition, Property},
    grid::Feet,
    names::Name,
    rules::{
        Ctx, Flow, Refusal, Verdict,
        hooks::{Rank, Rulebook},
        then,
    },
};

pub(super) fn install(book: &mut Rulebook) {
    book.stand(Rank::Grip, slack_grip, let_fall);
}

/// The unconscious drop what they hold.
fn slack_grip(items: Query<(&Make, &Whereabouts)>, world: &World) -> Option<ItemId> {
    let slips = |(make, whereabouts): &(&Make, &Whereabouts)| {
        matches!(**whereabouts, Whereabouts::Held { by, .. } if world.creature(by).is(Condition::Unconscious))
            && !make.kind.has(Property::Strapped)
    };
    items.iter().filter(slips).map(|(make, _)| make.id).min()
}

fn let_fall(ctx: &mut Ctx, item: ItemId) -> Flow {
    if let Some(space) = ctx.world().item(item).space() {
        put(ctx, item, Whereabouts::Dropped { at: space.position });
    }
    Ok(())
}

pub fn put(ctx: &mut Ctx, item: ItemId, to: Whereabouts) {
    ctx.emit(Event::ItemMoved { item, from: ctx.world().item(item).whereabouts(), to });
}

/// An item of that name, one in hand for choice.
pub fn find<'w>(who: Creature<'w>, name: &Name) -> Result<Item<'w>, Refusal> {
    let named = who.items().filter(|item| item.name() == name);
    named
        .min_by_key(|item| !item.whereabouts().is_held())
        .ok_or_else(|| Refusal::Lacks(who.name().clone(), name.clone()))
}

pub fn free_hand(who: Creature) -> Result<Hand, Refusal> {
    let free = Hand::ALL.iter().zip(who.hands()).find(|(_, held)| held.is_none());
    free.map(|(&hand, _)| hand).ok_or_else(|| Refusal::HandsFull(who.name().clone()))
}

/// Drawing a weapon on the way to an attack is the turn's free interaction.
pub fn may_draw(who: Creature) -> Result<(), Refusal> {
    free_hand(who)?;
    budget::afford(who, Cost::Interaction).map(std::mem::drop)
}

pub fn draw(ctx: &mut Ctx, who: CreatureId, item: ItemId) {
    ctx.spend(who, Cost::Interaction);
    receive(ctx, who, item);
}

/// Into a free hand, or else the pack.
fn receive(ctx: &mut Ctx, by: CreatureId, item: ItemId) {
    put(
        ctx,
        item,
        free_hand(ctx.creature(by)).map_or(Whereabouts::Stowed { by }, |hand| Whereabouts::Held { by, hand }),
    );
}

/// Putting one thing away and taking out another is two interactions, so it takes the action too.
pub fn swap(who: Creature, held: &Name, stowed: &Name) -> Verdict {
    let (held, by) = (find(who, held)?, who.id);
    let hand = held.whereabouts();
    Refusal::unless(hand.is_held(), || Refusal::NotHolding(who.name().clone(), held.name().clone()))?;
    let already = Refusal::AlreadyHolding(who.name().clone(), find(who, stowed)?.name().clone());
    let stowed =
        who.items().find(|item| item.name() == stowed && !item.whereabouts().is_held()).ok_or(already)?.id;
    let costs = [budget::afford(who, Cost::Interaction)?, budget::afford(who, Cost::Action)?];
    let held = held.id;
    then(move |ctx| {
        costs.into_iter().for_each(|cost| ctx.spend(by, cost));
        put(ctx, held, Whereabouts::Stowed { by });
        put(ctx, stowed, hand);
        Ok(())
    })
}

/// Letting go is free, but digging something out of a pack is not.
pub fn drop(who: Creature, name: &Name) -> Verdict {
    let item = find(who, name)?;
    let cost = if item.whereabouts().is_held() { None } else { Some(budget::afford_interaction(who)?) };
    let (who, item) = (who.id, item.id);
    then(move |ctx| {
        cost.into_iter().for_each(|cost| ctx.spend(who, cost));
        let_fall(ctx, item)
    })
}

/// What lies on the ground nearby, or on a body.
pub fn within_reach(who: Creature<'_>) -> impl Iterator<Item = Item<'_>> {
    let world = who.world;
    world.items().filter(move |item| {
        item.whereabouts().owner().is_none_or(|owner| world.creature(owner).health().life == Life::Dead)
            && item.space().is_some_and(|space| {
                world.within(Feet::SQUARE, who.space(), space) && world.in_sight(who.space(), space)
            })
    })
}

/// Picks something up, or takes it out of the pack into a free hand.
pub fn take(who: Creature, name: &Name) -> Verdict {
    let stowed = who.items().filter(|item| !item.whereabouts().is_held() && free_hand(who).is_ok());
    let item = within_reach(who)
        .chain(stowed)
        .find(|item| item.name() == name)
        .ok_or_else(|| Refusal::NoneInReach(name.clone()))?;
    let (cost, who, item) = (budget::afford_interaction(who)?, who.id, item.id);
    then(move |ctx| {
        ctx.spend(who, cost);
        receive(ctx, who, item);
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn drawing_is_free_once_and_swapping_takes_the_action() {
        let trial = Trial::new("").hero("Ana A1", "carrying = ['mace', 'club']").foe("Orc B1", "hp = 50");
        trial.run(
            "start; attack Ana Orc mace; expect Ana holding mace; refuse take Ana club; until round 2
         refuse swap Ana club mace; swap Ana mace club; expect Ana action no; expect Ana not holding mace
         drop Ana club; expect Ana not holding club",
        );
    }
}
