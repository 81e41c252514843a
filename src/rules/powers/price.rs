//! What a power costs: time, a slot, a use, or the item itself.

use super::{
    casting,
    facts::{Facts, Situation},
    influence::Vessel,
    known::{Known, Working},
    legendary, tally,
};
use crate::{
    battle::{Cost, Creature, Event, Lookup, Slots, Whereabouts},
    content::{Power, Takes},
    rules::{
        Ctx, Flow, Refusal,
        base::{budget, hands, multiattack},
    },
};

/// The levels of slot that could pay for it, lowest first.
pub fn slots_for(known: Known<'_>) -> impl Iterator<Item = u8> {
    let left =
        known.owner.get::<Slots>().into_iter().flat_map(|slots| (1..=Power::HIGHEST_LEVEL).zip(slots.iter()));
    left.filter(move |&(level, &left)| left > 0 && known.least_slot().is_some_and(|least| level >= least))
        .map(|(level, _)| level)
}

/// Whether its `when` holds now, with nothing else going on.
pub fn must_be_timely(known: Known) -> Result<(), Refusal> {
    let situation =
        Situation { me: known.owner, other: None, facts: &Facts::default(), origin: known.inherited };
    match &known.power.when {
        Some(when) if known.power.on.is_empty() && !situation.meets(when) => {
            Err(Refusal::Needs(known.name.clone(), when.to_string()))
        }
        _ => Ok(()),
    }
}

pub fn must_have_a_use(known: Known) -> Result<(), Refusal> {
    Refusal::unless(tally::uses_left(known) != Some(0) || known.owner.is_forced, || {
        Refusal::UsedUp(known.name.clone())
    })
}

/// `slot` is the level asked for, if any.
pub fn afford(known: Known, slot: Option<u8>) -> Result<Working, Refusal> {
    let (who, power) = (known.owner, known.power);
    must_have_a_use(known)?;
    afford_time(who, power)?;
    let slot = match (known.least_slot(), slot) {
        (None, None) => None,
        (None, asked) if asked == power.level => None,
        (None, Some(_)) => return Err(Refusal::TakesNoSlot(known.name.clone())),
        (Some(least), Some(asked)) if asked < least => {
            return Err(Refusal::SlotTooLow(known.name.clone(), least));
        }
        (Some(least), asked) => {
            let found = slots_for(known).find(|&level| asked.is_none_or(|asked| asked == level));
            let found = found.or(who.is_forced.then(|| asked.unwrap_or(least).min(Power::HIGHEST_LEVEL)));
            Some(found.ok_or_else(|| Refusal::NoSlot(who.name().clone(), asked.unwrap_or(least)))?)
        }
    };
    let working = known.begin(slot);
    working
        .origin
        .slot
        .filter(|_| power.level.is_some() && !who.is_forced)
        .map_or(Ok(()), |level| casting::may_cast(known, level))?;
    Ok(working)
}

fn afford_time(who: Creature, power: &Power) -> Result<(), Refusal> {
    match power.takes() {
        Takes::Action => multiattack::after_power(who, power).map(drop),
        Takes::Time(_) => budget::afford(who, Cost::Action).map(drop),
        Takes::Bonus => budget::afford(who, Cost::Bonus).map(drop),
        Takes::Reaction => {
            budget::bar(who, None).map_or_else(|| budget::afford(who, Cost::Reaction).map(drop), Err)
        }
        Takes::Legendary(count) => legendary::afford(who, count),
        Takes::Free => Ok(()),
    }
}

pub fn pay(ctx: &mut Ctx, working: &Working) -> Flow {
    let (who, power) = (working.user, &working.power);
    match power.takes() {
        Takes::Action => {
            let after = multiattack::after_power(ctx.creature(who), power);
            after.into_iter().for_each(|budget| ctx.account(Event::BudgetSet { who, budget }));
        }
        Takes::Time(_) => ctx.spend(who, Cost::Action),
        Takes::Bonus => ctx.spend(who, Cost::Bonus),
        Takes::Reaction => ctx.spend(who, Cost::Reaction),
        Takes::Legendary(count) => legendary::spend(ctx, who, count),
        Takes::Free => {}
    }
    tally::spend_use(ctx, working);
    match (working.vessel, power.least_slot(), ctx.creature(who).get::<Slots>()) {
        (Vessel::Item(item), ..) if ctx.field().item(item).kind().consumable => {
            ctx.note(format!("The {} is used up", ctx.field().item(item).name()));
            hands::put(ctx, item, Whereabouts::Used);
        }
        (Vessel::Item(_), ..) => {}
        (_, Some(least), Some(slots)) => {
            let (mut slots, level) = (slots.clone(), least + working.origin.figures.slots_above);
            slots
                .0
                .iter_mut()
                .skip(usize::from(level) - 1)
                .take(1)
                .for_each(|left| *left = left.saturating_sub(1));
            ctx.emit(Event::SlotsSet { who, slots });
        }
        _ => {}
    }
    working
        .origin
        .slot
        .filter(|_| power.level.is_some())
        .map_or(Ok(()), |level| casting::count(ctx, who, level, power.takes()))
}
