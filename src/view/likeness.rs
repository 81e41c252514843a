//! The battle as a side would draw it. It is built up from what they can see, not pared down from
//! the truth, so that a new component stays secret until it is listed here.

use std::sync::Arc;

use super::lookout::Lookout;
use crate::{
    battle::*,
    command::{CreatureId, SideId},
    content::{Condition, ItemKind, Power, StatBlock},
    grid::Place,
    names::Name,
    rules::Referee,
};

pub(super) fn of(truth: &Referee, lookout: &Lookout) -> Snapshot {
    let (world, Snapshot { creatures, items, world: state }) = (truth.world(), truth.snapshot());
    let seen: Vec<_> =
        creatures.iter().map(|state| lookout.sees(world.creature(state.identity.id))).collect();
    let is_seen = |who: &CreatureId| seen[who.index()];
    let nowhere = Position::from(Place { map: Default::default(), square: Default::default() });
    let (nobody, something) = (Arc::<StatBlock>::default(), Name::new("Something"));
    let (no_kind, no_name) = (Arc::<ItemKind>::default(), Name::new("something"));

    let creatures = creatures.into_iter().map(|state| {
        let who = world.creature(state.identity.id);
        if !is_seen(&who.id) {
            let identity =
                Identity { id: who.id, name: something.clone(), side: SideId::default(), hero: false };
            return CreatureState {
                removed: Some(Removed {}),
                ..CreatureState::fresh(identity, nobody.clone(), nowhere)
            };
        }
        let mut state = if lookout.is_ours(who) { state } else { stranger(state, lookout, who) };
        let flanks = state.flanked.take().into_iter().flat_map(|flanked| flanked.0);
        let flanks: Vec<_> = flanks.filter(|flank| flank.by.iter().all(is_seen)).collect();
        state.flanked = (!flanks.is_empty()).then_some(Flanked(flanks));
        state.mount.take_if(|mount| !is_seen(&mount.steed));
        state.ridden.take_if(|ridden| !is_seen(&ridden.by));
        let inside = who.position().inside.map(|host| if is_seen(&host) { host } else { who.id });
        CreatureState { position: Position { inside, ..who.position() }, ..state }
    });

    let items = items.into_iter().map(|item| {
        let is_known = match item.whereabouts {
            Whereabouts::Held { by, .. } => is_seen(&by),
            Whereabouts::Stowed { by } => {
                is_seen(&by)
                    && (lookout.is_ours(world.creature(by))
                        || !world.creature(by).is_alive()
                        || world.item(item.make.id).is_active())
            }
            Whereabouts::Dropped { at } => lookout.sees_into(world, Space { position: at, side: 1 }),
            Whereabouts::Gone | Whereabouts::Used => false,
        };
        let nothing =
            |id| ItemState::new(Make { id, name: no_name.clone(), kind: no_kind.clone() }, Whereabouts::Gone);
        match &item.unidentified {
            _ if !is_known => nothing(item.make.id),
            Some(_) => {
                let ItemKind { weight, damage, versatile, properties, range, .. } =
                    ItemKind::clone(&item.make.kind);
                let kind = Arc::new(ItemKind {
                    weight,
                    damage,
                    versatile,
                    properties,
                    range,
                    ..ItemKind::default()
                });
                ItemState {
                    unidentified: Some(Unidentified(item.make.name.clone())),
                    make: Make { kind, ..item.make },
                    ..item
                }
            }
            None => item,
        }
    });

    let WorldState {
        rules,
        sides,
        mut boards,
        mut fight,
        clock,
        zones,
        serial,
        spent_links,
        last_check: _,
        mut formations,
        purse,
        wares: _,
    } = state;
    boards.0.iter_mut().zip(&lookout.charts).for_each(|(region, chart)| chart.redraw(&mut region.board));
    fight.order.retain(is_seen);
    fight.waiting.retain(is_seen);
    fight.acting = fight.acting.filter(is_seen);
    fight.sides.retain(|&side| lookout.knows_of(world, side));
    fight.part.take_if(|part| !fight.sides.contains(&part.side) && !lookout.knows_of(world, part.side));
    fight.spirits.clear();
    let purse = if lookout.is_the_party(world) { purse } else { Purse(None) };
    formations.0.retain(|formation| {
        formation.marchers.iter().all(|marcher| lookout.is_ours(world.creature(marcher.who)))
    });
    let zones = Zones(zones.0.into_iter().filter(|zone| lookout.sees_zone(world, zone)).collect());
    Snapshot {
        creatures: creatures.collect(),
        items: items.collect(),
        world: WorldState {
            fight,
            clock,
            zones,
            serial,
            spent_links,
            formations,
            purse,
            ..WorldState::new(rules, sides, boards)
        },
    }
}

/// Its looks, what it is plainly doing, and what the side has itself done to it.
fn stranger(state: CreatureState, lookout: &Lookout, who: Creature) -> CreatureState {
    let StatBlock { name, size, kind, icon, actions, .. } = &**state.stats;
    let arms = actions.iter().filter(|action| action.is_weapon()).map(|weapon| {
        Arc::new(Power {
            name: weapon.name.clone(),
            to_hit: "0".parse().ok(),
            reach: weapon.reach,
            range: weapon.range,
            ..Power::default()
        })
    });
    let looks = StatBlock {
        name: name.clone(),
        size: *size,
        kind: kind.clone(),
        icon: icon.clone(),
        actions: arms.collect(),
        ..StatBlock::default()
    };
    let health = Health { life: state.health.life, ..Health::whole(looks.hp.get()) };
    let ours: Vec<_> = who
        .statuses()
        .iter()
        .filter(|status| lookout.is_ours(who.world.creature(status.origin.by)))
        .cloned()
        .collect();
    let conditions = who.conditions() - Condition::Hidden;
    CreatureState {
        stranger: Some(Stranger {}),
        conditions: Conditions(conditions.iter().map(|condition| (condition, Until::Cleared)).collect()),
        statuses: (!ours.is_empty()).then_some(Statuses(ours)),
        budget: Budget { lap: state.budget.lap, stances: state.budget.stances, ..Budget::default() },
        initiative: state.initiative,
        flanked: state.flanked,
        mount: state.mount,
        ridden: state.ridden,
        grappled: state.grappled,
        portal: state.portal,
        squeezed: state.squeezed,
        portrait: state.portrait,
        ..CreatureState::new(state.identity, Stats(Arc::new(looks)), state.position, health)
    }
}
