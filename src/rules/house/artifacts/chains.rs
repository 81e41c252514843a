//! Finding the artifacts that are too close together, and the pairs that have come apart again.

use bevy_ecs::prelude::*;
use itertools::Itertools;

use super::{LINK_RANGE, discharge};
use crate::{
    battle::{Artifact, Battlefield, Event, ItemId, Link, Lookup, Make, SpentLinks},
    rules::{Ctx, Flow},
};

pub enum Due {
    Discharge(Chain),
    Rearm(Vec<Link>),
}

/// Active artifacts, each within range of another of them.
pub struct Chain {
    pub artifacts: Vec<ItemId>,
    pub links: Vec<Link>,
}

/// No pair is rearmed while any chain is due, so a pair discharges once in a chain reaction.
pub fn watch(
    field: Battlefield,
    artifacts: Query<(&Make, &Artifact)>,
    spent: Res<SpentLinks>,
) -> Option<Due> {
    let active = artifacts.iter().filter(|(_, artifact)| artifact.active).map(|(make, _)| make.id);
    let links = active.sorted().array_combinations().filter(|&link| is_close(field, link)).collect_vec();
    if let Some(&fresh) = links.iter().find(|link| !spent.contains(*link)) {
        return Some(Due::Discharge(chain_through(fresh, &links)));
    }
    let parted = spent.iter().copied().filter(|&link| !is_close(field, link)).collect_vec();
    (!parted.is_empty()).then_some(Due::Rearm(parted))
}

pub fn resolve(ctx: &mut Ctx, due: Due) -> Flow {
    match due {
        Due::Discharge(chain) => discharge::discharge(ctx, chain)?,
        Due::Rearm(links) => ctx.emit(Event::LinksRearmed { links }),
    }
    Ok(())
}

pub fn rearm_all(ctx: &mut Ctx, (): ()) -> Flow {
    let links = ctx.field().world.resource::<SpentLinks>().iter().copied().collect_vec();
    if links.is_empty() { Ok(()) } else { resolve(ctx, Due::Rearm(links)) }
}

fn is_close(field: Battlefield, link: Link) -> bool {
    let [a, b] = link.map(|item| field.item(item).space());
    a.zip(b).is_some_and(|(a, b)| field.within(LINK_RANGE, a, b))
}

fn chain_through(first: Link, links: &[Link]) -> Chain {
    let neighbours =
        |&item: &ItemId| links.iter().filter(move |link| link.contains(&item)).flatten().copied();
    let artifacts = pathfinding::prelude::bfs_reach(first[0], neighbours).sorted().collect_vec();
    let links = links.iter().copied().filter(|link| artifacts.contains(&link[0])).collect();
    Chain { artifacts, links }
}
