//! `ioun-portals`: half a minute's concentration opens a gate to the cavern for half an hour.

use bevy_ecs::prelude::*;

use crate::{
    battle::{
        Battlefield, Boards, Census, Cost, Creature, Deadline, Event, Focus, Identity, Item, Lookup,
        Orbiting, Portal, Region,
    },
    command::{Act, CreatureId},
    content::{Property, RuleSet, Seconds},
    grid::{Feet, MapId, Place},
    rules::{
        Aiming, Choice, Ctx, Flow, Offer, Refusal, Verdict,
        base::{budget, concentration, hands, turns},
        hooks::{Rank, Rulebook},
        require, then,
    },
};

const RANGE: Feet = Feet(30);
const CASTING: Seconds = Seconds(30);
const STAYS_OPEN: Seconds = Seconds(30 * Seconds::MINUTE.0);

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.ioun_portals {
        let hooks = &mut book.hooks;
        hooks.acts.push(judge);
        hooks.offers.push(offer);
        hooks.gates.push(|field| {
            portals(field).filter(|portal| portal.open_until.is_some()).map(|portal| portal.ends).collect()
        });
        hooks.deadlines.push(|field| {
            portals(field)
                .flat_map(|portal| [portal.casting, portal.open_until])
                .flatten()
                .map(|due| due.at)
                .collect()
        });
        book.stand(Rank::Portals, watch, resolve).only_if(Census::has::<Portal>);
    }
}

fn portals(field: Battlefield<'_>) -> impl Iterator<Item = &Portal> {
    field.creatures().filter_map(Creature::get)
}

fn is_stone(item: &Item) -> bool {
    item.kind().has(Property::OpensPortals)
}

fn has_active_stone(who: Creature) -> bool {
    who.items().filter(is_stone).any(|stone| stone.is_attuned_to(who.id) && stone.get::<Orbiting>().is_some())
}

fn judge(who: Creature, act: &Act) -> Option<Verdict> {
    match act {
        Act::Activate(name) | Act::Deactivate(name) => {
            Some(switch(who, hands::find(who, name).ok().filter(is_stone)?, matches!(act, Act::Activate(_))))
        }
        Act::Portal(at) => Some(cast(who, *at)),
        Act::ClosePortal => Some(close(who)),
        _ => None,
    }
}

fn offer(who: Creature, offers: &mut Vec<Offer>) {
    let Some(stone) = who.items().find(is_stone) else { return };
    let (name, portal) = (stone.name().clone(), who.get::<Portal>());
    offers.push(match portal {
        Some(&Portal { ends, open_until: Some(_), .. }) => {
            Offer::act(who, "Renew portal", Act::Portal(ends[0]))
        }
        _ => Offer::open(who, "Portal", Choice::Aim(Aiming::Portal), may_cast(who)),
    });
    offers.extend(portal.map(|portal| {
        Offer::act(
            who,
            if portal.open_until.is_some() { "Close portal" } else { "Stop casting" },
            Act::ClosePortal,
        )
    }));
    offers.push(match stone.get::<Orbiting>() {
        Some(_) => Offer::act(who, "Deactivate Ioun Stone", Act::Deactivate(name)),
        None => Offer::act(who, "Activate Ioun Stone", Act::Activate(name)),
    });
}

fn switch(who: Creature, stone: Item, active: bool) -> Verdict {
    Refusal::unless(stone.get::<Orbiting>().is_some() != active, || {
        Refusal::Already(stone.name().clone(), if active { "active" } else { "inactive" })
    })?;
    let (cost, who, item) = (budget::afford(who, Cost::Action)?, who.id, stone.id);
    then(move |ctx| {
        ctx.spend(who, cost);
        ctx.emit(Event::StoneSwitched { who, item, active });
        Ok(())
    })
}

fn may_cast(who: Creature) -> Result<(), Refusal> {
    require(has_active_stone(who), who, "needs an upgraded Ioun Stone that is attuned and active")?;
    require(who.get::<Portal>().is_none_or(|portal| portal.casting.is_none()), who, "is already casting")?;
    budget::afford(who, Cost::Action).map(drop)
}

/// Either end will do, so an open portal can be renewed from the cavern.
fn is_in_range(who: Creature, ends: [Place; 2], open: bool) -> bool {
    ends.iter()
        .take(1 + usize::from(open))
        .any(|&end| end.map == who.position().map && who.field().within(RANGE, who.space(), end.into()))
}

fn cast(who: Creature, at: Place) -> Verdict {
    may_cast(who)?;
    let (field, casting) = (who.field(), Some(Deadline::after(who.field(), CASTING)));
    let portal = match who.get::<Portal>() {
        Some(&open) => {
            require(open.ends.contains(&at), who, "already has a portal open elsewhere")?;
            Portal { casting, ..open }
        }
        None => {
            let far_end = cavern(field)
                .filter(|far| far.map != at.map)
                .ok_or(Refusal::Rule("a portal cannot be cast from the cavern"))?;
            Refusal::unless(field.board(at.map).fits(at.square.into()), || {
                Refusal::Rule("a portal needs an open square")
            })?;
            Portal { ends: [at, far_end], casting, open_until: None }
        }
    };
    require(
        is_in_range(who, portal.ends, portal.open_until.is_some()),
        who,
        "is more than 30 ft from that point",
    )?;
    let who = who.id;
    then(move |ctx| {
        ctx.spend(who, Cost::Action);
        ctx.begin(
            who,
            if portal.open_until.is_some() {
                "begins to renew the portal"
            } else {
                "begins to open a portal"
            },
        );
        ctx.note(format!("Ioun portals: {CASTING} of concentration, which is five rounds of actions"));
        concentration::begin(ctx, who, Focus::Portal);
        set(ctx, who, portal);
        Ok(())
    })
}

fn cavern(field: Battlefield) -> Option<Place> {
    let (index, region) = field
        .world
        .resource::<Boards>()
        .iter()
        .enumerate()
        .find(|(_, region)| region.name.folded() == Region::CAVERN)?;
    Some(Place { map: MapId::new(index), square: region.arrival? })
}

fn close(who: Creature) -> Verdict {
    let &portal = who.get::<Portal>().ok_or_else(|| Refusal::Because(who.name().clone(), "has no portal"))?;
    let who = who.id;
    then(move |ctx| {
        ctx.begin(who, if portal.open_until.is_some() { "closes the portal" } else { "stops casting" });
        set(ctx, who, Portal { casting: None, open_until: None, ..portal });
        Ok(())
    })
}

/// A portal that is neither being cast nor open is gone.
fn set(ctx: &mut Ctx, who: CreatureId, portal: Portal) {
    if portal.casting.is_none() {
        concentration::finish(ctx, who, Focus::Portal);
    }
    ctx.emit(Event::PortalChanged {
        who,
        portal: portal.casting.or(portal.open_until).map(|_| Box::new(portal)),
    });
}

enum Due {
    Cancel(&'static str),
    Finish,
    Lapse,
    TakeTheAction,
}

fn watch(field: Battlefield, casters: Query<(&Identity, &Portal)>) -> Option<(CreatureId, Portal, Due)> {
    let due = casters.iter().filter_map(|(identity, &portal)| {
        let (who, casting) = (field.creature(identity.id), portal.casting.is_some());
        let has_come = |deadline: Option<Deadline>| deadline.is_some_and(|deadline| deadline.has_come(field));
        let due = [
            (casting && !concentration::is_on(who, Focus::Portal), Due::Cancel("concentration is lost")),
            (casting && !has_active_stone(who), Due::Cancel("the stone is not active")),
            (
                casting && !is_in_range(who, portal.ends, portal.open_until.is_some()),
                Due::Cancel("the point is over 30 ft away"),
            ),
            (has_come(portal.casting), Due::Finish),
            (has_come(portal.open_until), Due::Lapse),
            (
                casting && turns::has_the_turn(who) && budget::afford(who, Cost::Action).is_ok(),
                Due::TakeTheAction,
            ),
        ];
        due.into_iter().find_map(|(is_due, due)| is_due.then_some((who.id, portal, due)))
    });
    due.min_by_key(|&(who, ..)| who)
}

fn resolve(ctx: &mut Ctx, (who, portal, due): (CreatureId, Portal, Due)) -> Flow {
    let (field, stopped) = (ctx.field(), Portal { casting: None, ..portal });
    let (news, portal) = match due {
        Due::Cancel(cause) => (format!("casting is cancelled, since {cause}"), stopped),
        Due::Finish if field.region(portal.ends[0].map).ethereal_blocked => {
            ("casting fails, since the Ethereal Plane is blocked here".into(), stopped)
        }
        Due::Finish => (
            format!("portal is open for {STAYS_OPEN}"),
            Portal { open_until: Some(Deadline::after(field, STAYS_OPEN)), ..stopped },
        ),
        Due::Lapse => ("portal closes".into(), Portal { open_until: None, ..portal }),
        Due::TakeTheAction => {
            let left = portal.casting.map(|casting| casting.left(field)).unwrap_or_default();
            ctx.spend(who, Cost::Action);
            (format!("casting takes the action, with {left} to go"), portal)
        }
    };
    ctx.note(format!("Ioun portals: {}'s {news}", ctx.name(who)));
    set(ctx, who, portal);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    const STONE: &str = "hp = 50; carrying = ['upgraded ioun stone']; attuned = ['upgraded ioun stone']; active = ['upgraded ioun stone']";
    const OPEN: &str = "portal Ana F5; wait 30s";

    fn caster(keys: &str) -> Trial {
        Trial::new("ioun-portals = true").hero("Ana D5", keys).hero("Ben D7", "").foe("Orc T20", "")
    }

    #[test]
    fn the_stone_must_be_attuned_and_active() {
        caster("carrying = ['upgraded ioun stone']; active = ['upgraded ioun stone']")
            .run("refuse portal Ana F5");
        caster(STONE).run("expect Ana attuned upgraded ioun stone; deactivate Ana upgraded ioun stone; expect Ana exhaustion 0; refuse portal Ana F5");
    }

    #[test]
    fn in_a_fight_it_takes_five_rounds_of_actions() {
        caster(STONE).run(
        "start; end; until round 2; portal Ana F5; until round 6; expect Ana action no; move Ana D4; end; expect Ana portal casting
         until round 7; expect Ana portal open; expect Ana action yes",
    );
    }

    #[test]
    fn distance_or_lost_concentration_cancels_the_casting_but_not_an_open_portal() {
        caster(STONE).run(
            "portal Ana F5; move Ana L5; expect Ana portal casting; move Ana M5 L5; expect Ana portal none",
        );
        caster(STONE).run("portal Ana F5; dice Ana save 9; damage Ana 1; expect Ana portal none");
        caster(STONE).run(&format!("{OPEN}; move Ana T5; damage Ana 200; expect Ana portal open"));
    }

    #[test]
    fn crossing_is_ordinary_movement_both_ways_and_nothing_else_crosses() {
        caster(&format!("{STONE}; holding = ['longbow']")).run(&format!(
        "refuse move Ben cavern:D3; {OPEN}; start; move Ana cavern:D3; expect Ana at cavern:D3; expect Ana movement 10; refuse attack Ana Orc
         move Ana F5; expect Ana movement 0; close Ana; end; refuse move Ben cavern:D3"
    ));
    }

    #[test]
    fn renewing_resets_the_timer() {
        caster(STONE).run(&format!(
        "{OPEN}; wait 29m; refuse portal Ana G5; move Ana cavern:D3; portal Ana cavern:C3; wait 30m; expect Ana portal open; wait 30s; expect Ana portal none"
    ));
    }

    #[test]
    fn a_scene_can_have_its_own_cavern_and_block_the_ethereal() {
        let own = caster(STONE).table_of_keys("[maps.cavern]; size = [3, 3]; arrival = 'C1'; distance = 500");
        own.run(&format!("{OPEN}; move Ana F5; start; move Ana cavern:C1; expect Ana movement 25; refuse move Ana cavern:D1"));
        let mut blocked = caster(STONE);
        blocked.map += "\nmap.ethereal_blocked = true";
        blocked.logs(&format!("{OPEN}; expect Ana portal none"), &["the Ethereal Plane is blocked"]);
    }
}
