//! Everything that bears on a creature (traits, items, statuses and the zones that it stands in),
//! and what their qualities come to.

use std::sync::Arc;

use super::{
    facts::{Facts, Situation},
    zones,
};
use crate::{
    battle::{Creature, Item, ItemId, Origin, Serial, Status},
    content::{Change, Figures, Knack, Power, Property, Quality, Rating, Stat, Trait, Written},
    dice::{D20Test, ExtraDice, Modifiers},
    grid::Feet,
    names::Name,
};

#[derive(Clone, Copy)]
pub struct Influence<'w> {
    pub name: &'w Name,
    pub give: &'w [Written<Quality>],
    pub actions: &'w [Arc<Power>],
    pub vessel: Vessel,
    /// For a status or zone.
    pub origin: Option<&'w Origin>,
}

/// What holds an influence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vessel {
    Innate,
    Item(ItemId),
    Status(Serial),
    Zone(Serial),
}

impl<'w> Influence<'w> {
    fn of(body: &'w Trait, vessel: Vessel, origin: Option<&'w Origin>) -> Self {
        Self { name: &body.name, give: &body.give, actions: &body.actions, vessel, origin }
    }
}

pub fn influences(who: Creature<'_>) -> impl Iterator<Item = Influence<'_>> {
    let traits = who.stats().traits.iter().map(|each| Influence::of(each, Vessel::Innate, None));
    let items = who.items().filter(move |&item| works_for(item, who)).map(|item| Influence {
        name: item.name(),
        give: &item.kind().give,
        actions: &item.kind().actions,
        vessel: Vessel::Item(item.id),
        origin: None,
    });
    // The same spell from two casters counts once.
    let all = who.statuses();
    let is_echoed = move |status: &Status| {
        status.origin.slot.is_some()
            && all.iter().any(|later| later.id > status.id && later.gives == status.gives)
    };
    let statuses = all.iter().filter(move |status| !is_echoed(status));
    let statuses =
        statuses.map(|status| Influence::of(&status.gives, Vessel::Status(status.id), Some(&status.origin)));
    let zones = zones::around(who)
        .map(|zone| Influence::of(&zone.gives, Vessel::Zone(zone.origin.casting), Some(&zone.origin)));
    traits.chain(items).chain(statuses).chain(zones)
}

pub fn works_for(item: Item, who: Creature) -> bool {
    let kind = item.kind();
    (!kind.attunement || item.is_attuned_to(who.id))
        && kind.bonded_to.as_ref().map_or(!kind.has(Property::Bonded), |name| name == who.name())
        && (item.whereabouts().is_held() || !kind.is_weapon() && !kind.has(Property::HandHeld))
}

/// The changes whose provisos are met, each with where it comes from.
pub fn changes<'a>(
    who: Creature<'a>,
    other: Option<Creature<'a>>,
    facts: &'a Facts,
    wanted: impl Fn(Change) -> bool + Copy,
) -> impl Iterator<Item = (Influence<'a>, Change)> {
    influences(who).flat_map(move |influence| {
        let situation = Situation { me: who, other, facts, origin: influence.origin };
        let met = influence
            .give
            .iter()
            .filter(move |quality| wanted(quality.change) && situation.meets(&quality.proviso));
        met.map(move |quality| (influence, quality.change))
    })
}

/// The name of whatever gives it a knack.
pub fn source_of(who: Creature, knack: Knack) -> Option<Name> {
    if !who.repertoire().knacks.contains(knack) {
        return None;
    }
    changes(who, None, &Facts::default(), |change| change == Change::Knack(knack))
        .next()
        .map(|(influence, _)| influence.name.clone())
}

#[inline]
pub fn has(who: Creature, knack: Knack) -> bool {
    who.repertoire().knacks.contains(knack) && source_of(who, knack).is_some()
}

/// For the few knacks that take a proviso.
pub fn has_against(who: Creature, knack: Knack, other: Creature, facts: &Facts) -> bool {
    who.repertoire().knacks.contains(knack)
        && changes(who, Some(other), facts, |change| change == Change::Knack(knack)).next().is_some()
}

/// The best that its stat block or anything else gives. A zone's light is the zone's own.
#[inline]
pub fn rating(who: Creature, rating: Rating) -> Feet {
    let own = who.stats().rating(rating).unwrap_or_default();
    if who.repertoire().ratings.contains(rating) { own.max(given_rating(who, rating)) } else { own }
}

fn given_rating(who: Creature, rating: Rating) -> Feet {
    let borne = influences(who).filter(|influence| !matches!(influence.vessel, Vessel::Zone(_)));
    borne.map(|influence| rating_in(influence.give, rating)).fold(Feet::ZERO, Feet::max)
}

pub fn rating_in(qualities: &[Written<Quality>], wanted: Rating) -> Feet {
    let values = qualities.iter().filter_map(|quality| match quality.change {
        Change::Rate(rating, value) if rating == wanted => Some(Feet(value)),
        _ => None,
    });
    values.max().unwrap_or_default()
}

/// What is added to a figure that is not rolled.
pub fn additions(who: Creature, stat: Stat, other: Option<Creature>, facts: &Facts) -> Modifiers {
    if !who.repertoire().stats.contains(stat) {
        return Modifiers::default();
    }
    let mut test = D20Test::default();
    affect(who, stat, other, facts, &mut test);
    for ExtraDice { source, sign, dice } in test.extra {
        test.modifiers.add(source, i32::from(sign) * dice.average() as i32);
    }
    test.modifiers
}

pub fn affect(who: Creature, stat: Stat, other: Option<Creature>, facts: &Facts, test: &mut D20Test) {
    if !who.repertoire().stats.contains(stat) {
        return;
    }
    let bears = |change| matches!(change, Change::Advantage(on) | Change::Disadvantage(on) | Change::Add(.., on) if on == stat);
    for (influence, change) in changes(who, other, facts, bears) {
        let source = influence.name.to_string().into();
        match change {
            Change::Add(sign, amount, _) => {
                match amount.dice(influence.origin.map_or_else(|| figures(who), |origin| origin.figures)) {
                    dice if dice.count == 0 => {
                        test.modifiers.add(source, i32::from(sign) * i32::from(dice.bonus))
                    }
                    dice => test.extra.push(ExtraDice { source, sign, dice }),
                }
            }
            Change::Advantage(_) => test.advantage.push(source),
            _ => test.disadvantage.push(source),
        }
    }
}

/// Its own, before any slot.
pub fn figures(who: Creature) -> Figures {
    let modifier = who.modifier(super::casting::ability(who));
    Figures { modifier: modifier as i8, level: who.stats().level.unwrap_or(1), ..Figures::default() }
}
