//! What the pointer asks of the acting creature, judged by what it is over.

use bevy::prelude::*;
use bevy_egui::egui::{self, Pos2};
use itertools::Itertools;

use super::{Aim, canvas::block, fixtures::door_under, plan::Planner, pointer::Pointer};
use crate::{
    app::settings::Settings,
    battle::{Creature, Lookup, Space, WargLink},
    command::{Act, Command, CreatureId},
    content::{Aimed, Condition},
    grid::{DoorId, Footprint, MapId, Place, Square},
    names::Name,
    rules::{self, Aiming},
};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Wish {
    Go {
        through: Vec<Place>,
    },
    /// The same, with the rest of the party behind, perhaps in a formation.
    Lead {
        through: Vec<Place>,
        order: Option<Name>,
    },
    /// `from` is the square that the pointer leans towards, if it must walk up first.
    Strike {
        target: CreatureId,
        weapon: Option<Name>,
        from: Option<Square>,
    },
    Work(DoorId),
    /// Walk up to a creature if need be, and then do this.
    Beside(CreatureId, Act),
    /// Do this, which is aimed at a square.
    At(Place, Act),
    /// A spell or action, after walking into range of this if need be.
    Power(Act, Space),
    /// Go through a portal, to this exit or next to it.
    Cross(Place),
}

impl Wish {
    /// Out of combat, heroes keep together unless told not to.
    pub fn with_company(self, actor: Creature, settings: &Settings) -> Self {
        match self {
            Self::Go { through } if settings.move_together && may_lead(actor) => {
                let is_known = |name: &Name| {
                    actor.world.rules().marching_orders
                        && rules::formations(actor).iter().any(|each| each.name == *name)
                };
                Self::Lead { through, order: settings.marching_order.clone().filter(is_known) }
            }
            alone => alone,
        }
    }

    /// Done on the spot by the GM's leave, if that would be enough.
    pub fn forced(&self, actor: Creature) -> Option<Command> {
        let (doer, act) = match self.clone() {
            Self::Go { through } => (Planner::mover(actor), Act::Move(through)),
            Self::Strike { target, weapon, .. } => (actor, Act::Attack { target, weapon }),
            Self::Beside(_, act) | Self::At(_, act) | Self::Power(act, _) => (actor, act),
            Self::Work(door) => {
                return Some(Command::Door(actor.position().place().at(actor.board().square_of(door)?)));
            }
            Self::Lead { .. } | Self::Cross(_) => return None,
        };
        Some(Command::Force(doer.id, act)).filter(|command| rules::check(actor.world, command).is_ok())
    }
}

pub(in crate::app) fn may_lead(actor: Creature) -> bool {
    let is_company = |other: Creature| other.side() == actor.side() && !actor.is_with(other.id);
    let is_astray = actor.get::<WargLink>().is_some() || actor.is(Condition::Hidden);
    !actor.world.fight().is_on()
        && actor.identity().hero
        && !is_astray
        && actor.world.living().any(is_company)
}

pub(super) fn square_at(spot: Pos2) -> Square {
    Square::new(spot.x.floor() as i32, spot.y.floor() as i32)
}

pub(super) fn wish(actor: Creature, map: MapId, aim: &Aim, pointer: &Pointer) -> Option<Wish> {
    let (world, spot) = (actor.world, pointer.spot.filter(|_| aim.form.is_none() && aim.placing.is_none())?);
    let place = Place { map, square: square_at(spot) };
    if let Some(aiming @ Aiming::Power { call, is_spell }) = &aim.aiming {
        let working = rules::working(actor, call, *is_spell).ok()?;
        let over = pointer.over.map(|who| world.creature(who));
        let (act, at) = match (working.power.aimed(), over) {
            (Aimed::Nowhere, _) => (call.clone().into_act(*is_spell), actor.space()),
            (Aimed::AtCreatures, Some(target)) => (aiming.at_creature(target.id)?, target.space()),
            (Aimed::AtCreatures, None) if !working.may_aim_at_nobody() => return None,
            // Aiming at a flyer aims at its height.
            (Aimed::AtSquare, Some(target)) if target.position().height.0 > 0 => {
                (aiming.at_creature(target.id)?, target.space())
            }
            _ => (aiming.at_place(place)?, place.into()),
        };
        return Some(Wish::Power(act, at));
    }
    if let Some(act) = aim.aiming.as_ref().and_then(|aiming| aiming.at_place(place)) {
        return Some(Wish::At(place, act));
    }
    let other = pointer.over.map(|who| world.creature(who)).filter(|other| other.is_alive());
    let centred =
        |side: i32| Footprint::new(square_at(spot - egui::Vec2::splat((side - 1) as f32 / 2.0)), side);
    // Where only a squeezed body fits, that is the one under the pointer.
    let bodies = [actor.space().side, (actor.on_foot().side - 1).max(1)].map(centred);
    let to =
        place.at(bodies.into_iter().find(|&body| world.board(map).fits(body)).unwrap_or(bodies[0]).origin);
    let elsewhere = actor.position().over(to) != actor.position() || !aim.waypoints.is_empty();
    match (fixture(actor, place, spot), other) {
        (Some(wish), _)
            if other.is_none_or(|other| actor.is_with(other.id)) || matches!(wish, Wish::Work(_)) =>
        {
            Some(wish)
        }
        // A click on a rider's own mount, or a mount's own rider, picks it.
        (_, Some(other)) if other.id != actor.id && (!actor.is_with(other.id) || aim.aiming.is_some()) => {
            at_creature(actor, other, aim, spot)
        }
        (_, Some(other)) if other.id != actor.id && pointer.dragging.is_none() => None,
        _ => (elsewhere && world.board(map).map().contains(to.square))
            .then(|| Wish::Go { through: aim.waypoints.iter().copied().chain([to]).dedup().collect() }),
    }
}

/// A door or portal under the pointer.
fn fixture(actor: Creature, place: Place, spot: Pos2) -> Option<Wish> {
    let board = (place.map == actor.position().map).then(|| actor.board())?;
    let on_portal = || {
        rules::gates(actor.world).find(|&[entrance, _]| entrance == place).map(|[_, exit]| Wish::Cross(exit))
    };
    door_under(board, spot).map(Wish::Work).or_else(on_portal)
}

fn at_creature(actor: Creature, other: Creature, aim: &Aim, spot: Pos2) -> Option<Wish> {
    let weapon = match &aim.aiming {
        Some(Aiming::Attack(weapon)) => Some(weapon.clone()),
        Some(aiming) => return aiming.at_creature(other.id).map(|act| Wish::Beside(other.id, act)),
        None if actor.world.fight().is_on() && other.side() != actor.side() => None,
        None => return None,
    };
    let body = block(other.space().footprint());
    let lean = (spot - body.center()) / body.width();
    let from = (lean.length() > 0.22)
        .then(|| square_at(body.center() + lean.normalized() * (body.width() * 0.55 + 0.55)));
    Some(Wish::Strike { target: other.id, weapon, from })
}
