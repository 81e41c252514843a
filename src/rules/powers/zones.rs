//! Lasting effects on the map. Whoever stands in one has its qualities and triggers.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use itertools::Itertools;

use super::{
    facts::{Facts, Situation},
    influence::Vessel,
    known::Working,
    statuses,
    targets::Targets,
    triggers, upkeep,
};
use crate::{
    battle::{Battlefield, Creature, Event, Focus, Lookup, Serial, Space, Zone, Zones},
    command::CreatureId,
    content::{Cue, Knack, Trait},
    grid::{MapId, Shape, Template},
    rules::{
        Ctx, Flow,
        base::concentration,
        hooks::{Rank, Rulebook},
    },
};

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.stepped.push(arrive);
    book.hooks.deadlines.push(|field| field.zones().iter().filter_map(|zone| Some(zone.until?.at)).collect());
    book.stand(Rank::Zones, watch, |ctx, (casting, cause)| {
        end(ctx, casting, cause);
        Ok(())
    })
    .only_if(|census| census.zones);
}

pub fn of(field: Battlefield<'_>, casting: Serial) -> Option<&Zone> {
    field.zones().iter().find(|zone| zone.origin.casting == casting)
}

pub fn takes_in(field: Battlefield, (map, template): (MapId, Template), space: Space) -> bool {
    space.position.map == map
        && space.position.is_on_map()
        && space.footprint().squares().any(|square| template.covers(field.board(map), square, space.levels()))
}

pub fn holds(zone: &Zone, field: Battlefield, space: Space) -> bool {
    zone.placed(field).is_some_and(|placed| takes_in(field, placed, space))
}

fn applies_to(zone: &Zone, who: Creature) -> bool {
    Situation {
        me: who.field().creature(zone.origin.by),
        other: Some(who),
        facts: &Facts::default(),
        origin: None,
    }
    .allows(&zone.only)
}

pub fn around(who: Creature<'_>) -> impl Iterator<Item = &Zone> {
    who.field()
        .zones()
        .iter()
        .filter(move |zone| applies_to(zone, who) && holds(zone, who.field(), who.space()))
}

/// Where the zones lie that would do a creature harm.
pub fn harmful_to(who: Creature<'_>) -> impl Iterator<Item = (MapId, Template)> {
    let harms =
        |zone: &Zone| zone.gives.actions.iter().any(|action| !action.on.is_empty() && action.is_harmful());
    let zones = who.field().zones().iter().filter(move |zone| harms(zone) && applies_to(zone, who));
    zones
        .filter(move |zone| !(zone.follows && zone.origin.by == who.id))
        .filter_map(move |zone| zone.placed(who.field()))
}

/// Where the zones with a knack lie on one map.
pub fn with(field: Battlefield<'_>, map: MapId, knack: Knack) -> impl Iterator<Item = (&Zone, Template)> {
    let zones = field.zones().iter().filter(move |zone| zone.gives.has(knack));
    zones.filter_map(move |zone| {
        zone.placed(field).filter(|placed| placed.0 == map).map(|placed| (zone, placed.1))
    })
}

/// The zones that are difficult ground for a creature.
pub fn mires(who: Creature<'_>, map: MapId) -> impl Iterator<Item = Template> {
    with(who.field(), map, Knack::Difficult)
        .filter(move |(zone, _)| applies_to(zone, who))
        .map(|(_, template)| template)
}

/// Makes a power's zone, or moves the one that it works from. The area of a spell that the GM
/// resolves stays on the map as a zone that does nothing.
pub fn raise(ctx: &mut Ctx, Working { user, power, origin, .. }: &Working, targets: &Targets) {
    let is_marker = power.note.is_some() && power.effects.is_empty() && power.lasts.is_some();
    let zone = match (targets.area, targets.point, of(ctx.field(), origin.casting)) {
        (_, Some(point), Some(zone)) if power.from_zone => Zone {
            map: point.map,
            template: Template { origin: point.cell(), ..zone.template },
            ..zone.clone()
        },
        (Some((map, template)), ..) if power.zone.is_some() || is_marker => Zone {
            origin: origin.clone(),
            gives: Arc::new(Trait {
                name: origin.name.clone(),
                note: power.note.clone(),
                ..power.zone.as_deref().cloned().unwrap_or_default()
            }),
            only: power.only.clone(),
            map,
            template,
            follows: power.furthest().is_none()
                && matches!(template.area.shape, Shape::Sphere | Shape::Within)
                && !power.stays,
            until: power
                .lasts
                .as_ref()
                .and_then(|lasts| statuses::deadline(ctx.field(), **lasts, *user, *user)),
        },
        _ => return,
    };
    ctx.emit(Event::ZoneSet(Box::new(zone)));
}

pub fn end(ctx: &mut Ctx, casting: Serial, cause: &'static str) {
    if let Some(origin) = of(ctx.field(), casting).map(|zone| zone.origin.clone()) {
        ctx.emit(Event::ZoneEnded { casting, name: origin.name.clone(), cause: cause.into() });
        if origin.concentration {
            concentration::finish(ctx, origin.by, Focus::Casting(casting));
        }
    }
}

/// After a step, willing or not. A rider arrives with its mount.
pub fn arrive(ctx: &mut Ctx, (who, left_behind): (CreatureId, Space)) -> Flow {
    let (field, mover) = (ctx.field(), ctx.creature(who));
    if field.zones().is_empty() {
        return Ok(());
    }
    let old = field
        .zones()
        .iter()
        .filter(|zone| holds(zone, field, left_behind) || zone.follows && mover.is_with(zone.origin.by));
    let old = old.map(|zone| Vessel::Zone(zone.origin.casting)).collect_vec();
    for who in [mover].into_iter().chain(mover.rider()).map(|each| each.id).collect_vec() {
        triggers::fire_from(ctx, who, Cue::Enter, |vessel| {
            matches!(vessel, Vessel::Zone(_)) && !old.contains(&vessel)
        })?;
        triggers::fire_from(ctx, who, Cue::Step, |_| true)?;
    }
    Ok(())
}

fn watch(field: Battlefield, zones: Res<Zones>) -> Option<(Serial, &'static str)> {
    zones.iter().find_map(|zone| match () {
        _ if upkeep::is_abandoned(field, &zone.origin) => Some((zone.origin.casting, "concentration ends")),
        _ => {
            zone.until.filter(|until| until.has_come(field)).map(|_| (zone.origin.casting, "its time is up"))
        }
    })
}
