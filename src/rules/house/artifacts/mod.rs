//! `artifacts`: legendary items that shine while active, and must be kept apart.

mod chains;
mod discharge;
#[cfg(test)]
mod tests;

use crate::{
    battle::{Artifact, Battlefield, Cost, Creature, Event, Item, Lookup},
    command::Act,
    content::RuleSet,
    grid::{Feet, Lamp, MapId},
    names::Name,
    rules::{
        Offer, Refusal, Verdict,
        base::{budget, conditions, hands, light},
        hooks::{Rank, Rulebook},
        then,
    },
};

/// Active artifacts this near each other discharge.
pub const LINK_RANGE: Feet = Feet(10);
pub const BRIGHT_LIGHT: Feet = Feet(20);
/// Counted from the artifact, like the bright light.
pub const DIM_LIGHT: Feet = Feet(40);

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.artifacts {
        book.hooks.acts.push(judge);
        book.hooks.offers.push(offer);
        book.hooks.lamps.push(shine);
        book.hooks.round_began.push(chains::rearm_all);
        book.stand(Rank::Artifacts, chains::watch, chains::resolve).only_if(|census| census.artifacts);
    }
}

fn shine(field: Battlefield, map: MapId) -> Vec<Lamp> {
    let active = field.items().filter(|item| item.is_active()).filter_map(Item::space);
    let here = active.filter(|space| space.position.map == map && space.position.is_on_map());
    here.map(|space| light::shed_by(space.footprint(), BRIGHT_LIGHT, DIM_LIGHT)).collect()
}

fn judge(who: Creature, act: &Act) -> Option<Verdict> {
    let (Act::Activate(name) | Act::Deactivate(name)) = act else { return None };
    let found = hands::find(who, name).ok().filter(|item| item.get::<Artifact>().is_some())?;
    Some(switch(who, found.name(), matches!(act, Act::Activate(_))))
}

fn offer(who: Creature, offers: &mut Vec<Offer>) {
    for item in who.items().filter(|item| item.get::<Artifact>().is_some()) {
        let name = item.name().clone();
        offers.push(match item.is_active() {
            true => Offer::act(who, format!("Deactivate {name}"), Act::Deactivate(name)),
            false => Offer::act(who, format!("Activate {name}"), Act::Activate(name)),
        });
    }
}

fn switch(who: Creature, name: &Name, active: bool) -> Verdict {
    let item = (who.items().find(|item| item.name() == name && item.is_active() != active))
        .ok_or_else(|| Refusal::Already(name.clone(), if active { "active" } else { "inactive" }))?;
    let (cost, who, item) = (budget::afford(who, Cost::Action)?, who.id, item.id);
    then(move |ctx| {
        ctx.spend(who, cost);
        ctx.emit(Event::ArtifactSwitched { who, item, active });
        if active {
            ctx.note(format!(
                "Artifacts: bright light for {BRIGHT_LIGHT}, dim for {} more",
                DIM_LIGHT - BRIGHT_LIGHT
            ));
        } else {
            conditions::exhaust(ctx, who, "deactivating an artifact");
        }
        Ok(())
    })
}
