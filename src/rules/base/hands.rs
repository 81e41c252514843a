//! What is held, stowed and dropped.

use bevy_ecs::prelude::*;
use itertools::Itertools;

use super::budget;
use crate::{
    battle::{Battlefield, Cost, Creature, Event, Hand, Item, ItemId, Life, Lookup, Make, Whereabouts},
    command::CreatureId,
    content::{Condition, ItemKind, Property},
    grid::Feet,
    names::Name,
    rules::{
        Ctx, Flow, Refusal, Verdict,
        hooks::{Hooks, Rank, Rulebook},
        policies::HandlingPolicy,
        then,
    },
};

pub(super) fn install(book: &mut Rulebook) {
    book.stand(Rank::Grip, slack_grip, let_fall)
        .only_if(|census| census.conditions.contains(Condition::Unconscious));
}

/// The unconscious drop what they hold.
fn slack_grip(field: Battlefield, items: Query<(&Make, &Whereabouts)>) -> Option<ItemId> {
    let slips = |(make, whereabouts): &(&Make, &Whereabouts)| {
        matches!(**whereabouts, Whereabouts::Held { by, .. } if field.creature(by).is(Condition::Unconscious))
            && !make.kind.has(Property::Strapped)
    };
    items.iter().filter(slips).map(|(make, _)| make.id).min()
}

pub fn let_fall(ctx: &mut Ctx, item: ItemId) -> Flow {
    if let Some(space) = ctx.field().item(item).space() {
        put(ctx, item, Whereabouts::Dropped { at: space.position.grounded() });
    }
    Ok(())
}

/// Whatever `survives` falls to the ground, and the rest is gone.
pub fn drop_all(ctx: &mut Ctx, who: CreatureId, survives: fn(&ItemKind) -> bool) -> Flow {
    for item in ctx.creature(who).items().map(|item| item.id).collect_vec() {
        if survives(ctx.field().item(item).kind()) {
            let_fall(ctx, item)?
        } else {
            put(ctx, item, Whereabouts::Gone)
        }
    }
    Ok(())
}

pub fn put(ctx: &mut Ctx, item: ItemId, to: Whereabouts) {
    ctx.emit(Event::ItemMoved { item, from: ctx.field().item(item).whereabouts(), to });
}

/// An item of that name, one in hand for choice.
pub fn find<'w>(who: Creature<'w>, name: &Name) -> Result<Item<'w>, Refusal> {
    let named = who.items().filter(|item| item.answers_to(name));
    named
        .min_by_key(|item| !item.whereabouts().is_held())
        .ok_or_else(|| Refusal::Lacks(who.name().clone(), name.clone()))
}

/// Each creature that it has grappled takes up a hand.
pub fn free_hand(who: Creature) -> Result<Hand, Refusal> {
    let empty = Hand::ALL.iter().zip(who.hands()).filter(|(_, held)| held.is_none()).map(|(&hand, _)| hand);
    empty.dropping_back(who.captives().count()).next().ok_or_else(|| Refusal::HandsFull(who.name().clone()))
}

/// What it costs to draw a weapon on the way to an attack, which needs the action for itself.
pub fn drawing_cost(who: Creature) -> Result<Option<Cost>, Refusal> {
    free_hand(who)?;
    if Hooks::of(who.field()).handling.empty_hands_draw_freely && who.hands().iter().all(Option::is_none) {
        return Ok(None);
    }
    let cost = budget::afford_interaction(who).ok().filter(|&cost| cost != Cost::Action);
    cost.map(Some).ok_or_else(|| Refusal::Spent(who.name().clone(), Cost::Interaction))
}

pub fn draw(ctx: &mut Ctx, who: CreatureId, item: ItemId) {
    let cost = drawing_cost(ctx.creature(who)).ok().flatten();
    receive(ctx, who, item);
    pay(ctx, who, cost.as_slice());
}

/// Spends what handling something costs, and says so under it in the log.
pub fn pay(ctx: &mut Ctx, who: CreatureId, costs: &[Cost]) {
    if ctx.field().fight().is_on() && !costs.is_empty() {
        costs.iter().for_each(|&cost| ctx.spend(who, cost));
        let nouns = costs.iter().map(|cost| cost.noun()).join(" and the ");
        ctx.note(format!("{}: takes the {nouns}", Hooks::of(ctx.field()).handling.name));
    }
}

/// In the SRD a second interaction takes the action, and a swap is two of them.
impl Default for HandlingPolicy {
    fn default() -> Self {
        Self {
            name: "Handling objects",
            interaction: &[Cost::Interaction, Cost::Action],
            swap: &[Cost::Interaction, Cost::Action],
            empty_hands_draw_freely: false,
        }
    }
}

/// Into a free hand, or else the pack.
fn receive(ctx: &mut Ctx, by: CreatureId, item: ItemId) {
    put(
        ctx,
        item,
        free_hand(ctx.creature(by)).map_or(Whereabouts::Stowed { by }, |hand| Whereabouts::Held { by, hand }),
    );
}

pub fn swap(who: Creature, held: &Name, stowed: &Name) -> Verdict {
    let (held, by) = (find(who, held)?, who.id);
    let hand = held.whereabouts();
    Refusal::unless(hand.is_held(), || Refusal::NotHolding(who.name().clone(), held.name().clone()))?;
    let already = Refusal::AlreadyHolding(who.name().clone(), find(who, stowed)?.name().clone());
    let stowed =
        who.items().find(|item| item.name() == stowed && !item.whereabouts().is_held()).ok_or(already)?.id;
    let costs: Vec<_> =
        Hooks::of(who.field()).handling.swap.iter().map(|&cost| budget::afford(who, cost)).try_collect()?;
    let held = held.id;
    then(move |ctx| {
        put(ctx, held, Whereabouts::Stowed { by });
        put(ctx, stowed, hand);
        pay(ctx, by, &costs);
        Ok(())
    })
}

pub fn stow(who: Creature, name: &Name) -> Verdict {
    let item = find(who, name)?;
    Refusal::unless(item.whereabouts().is_held(), || {
        Refusal::NotHolding(who.name().clone(), item.name().clone())
    })?;
    let (cost, by, item) = (budget::afford_interaction(who)?, who.id, item.id);
    then(move |ctx| {
        put(ctx, item, Whereabouts::Stowed { by });
        pay(ctx, by, &[cost]);
        Ok(())
    })
}

/// Letting go is free, but digging something out of a pack is not.
pub fn drop(who: Creature, name: &Name) -> Verdict {
    let item = find(who, name)?;
    let cost = if item.whereabouts().is_held() { None } else { Some(budget::afford_interaction(who)?) };
    let (who, item) = (who.id, item.id);
    then(move |ctx| {
        ctx.begin(who, "drops something");
        pay(ctx, who, cost.as_slice());
        let_fall(ctx, item)
    })
}

/// What lies on the ground nearby, or on a body.
pub fn within_reach(who: Creature<'_>) -> impl Iterator<Item = Item<'_>> {
    let field = who.field();
    field.items().filter(move |item| {
        item.whereabouts().owner().is_none_or(|owner| field.creature(owner).health().life == Life::Dead)
            && item.space().is_some_and(|space| field.reaches(Feet::SQUARE, who.space(), space))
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
        receive(ctx, who, item);
        pay(ctx, who, &[cost]);
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn stowing_frees_a_hand_for_a_torch() {
        Trial::new("")
            .hero("Ana A1", "holding = ['mace', 'dagger']; carrying = ['torch']")
            .foe("Orc B1", "")
            .logs(
                "start; refuse take Ana torch; refuse stow Ana torch; stow Ana dagger; take Ana torch
             expect Ana holding torch; expect Ana action no",
                &["Ana stows the dagger"],
            );
    }

    #[test]
    fn drawing_is_free_once_and_swapping_takes_the_action() {
        let trial = Trial::new("").hero("Ana A1", "carrying = ['mace', 'club']").foe("Orc B1", "hp = 50");
        trial.run(
            "start; attack Ana Orc; expect Ana holding mace; refuse take Ana club; until round 2
         refuse swap Ana club mace; swap Ana mace club; expect Ana action no; expect Ana not holding mace
         drop Ana club; expect Ana not holding club; until round 3; interact Ana club; expect Ana holding club",
        );
    }
}
