//! How well lit a place is: the map's own light and lamps, and whatever glows or darkens.

use bevy_ecs::world::World;

use crate::{
    battle::{Lookup, Space, Whereabouts},
    content::{Knack, Rating},
    grid::{Feet, Footprint, Lamp, Light, MapId, Place, Point},
    rules::{
        Hooks,
        powers::{influence, zones},
    },
};

/// A light that something of this size sheds from its edge.
pub fn shed_by(body: Footprint, bright: Feet, dim: Feet) -> Lamp {
    let margin =
        |feet: Feet| if feet > Feet::ZERO { feet + Feet::SQUARE * (body.side as u32 - 1) / 2 } else { feet };
    Lamp { at: Point::centre_of(body), bright: margin(bright), dim: margin(dim), colour: Lamp::FLAME }
}

pub fn lamps(world: &World, map: MapId) -> Vec<Lamp> {
    let mut lamps = world.board(map).map().lamps.clone();
    let mut shine = |space: Space, rating: &dyn Fn(Rating) -> Feet| {
        let (bright, glow) = (rating(Rating::Light), rating(Rating::Glow));
        if bright.max(glow) > Feet::ZERO && space.position.map == map && space.position.is_on_map() {
            lamps.push(shed_by(space.footprint(), bright, glow.max(bright * 2)));
        }
    };
    if !world.repertoire().ratings.is_disjoint(Rating::Light | Rating::Glow) {
        world
            .creatures()
            .filter(|who| who.is_alive())
            .for_each(|who| shine(who.space(), &|rating| influence::rating(who, rating)));
        for item in world.items() {
            let lies_free = match item.whereabouts() {
                Whereabouts::Held { by, .. } => !world.creature(by).is_alive(),
                whereabouts => matches!(whereabouts, Whereabouts::Dropped { .. }),
            };
            item.space()
                .filter(|_| lies_free)
                .into_iter()
                .for_each(|space| shine(space, &|rating| influence::rating_in(&item.kind().give, rating)));
        }
        for (zone, (map, template)) in
            world.zones().iter().filter_map(|zone| Some((zone, zone.placed(world)?)))
        {
            let space = Space { side: template.core, ..Place { map, square: template.origin.square }.into() };
            shine(space, &|rating| influence::rating_in(&zone.gives.give, rating));
        }
    }
    Hooks::of(world).lamps.iter().for_each(|add| lamps.extend(add(world, map)));
    lamps
}

pub fn is_in_magical_darkness(world: &World, space: Space) -> bool {
    let map = space.position.map;
    let darkens = |square| {
        zones::with(world, map, Knack::Darkness)
            .any(|(_, template)| template.covers(world.board(map), square, space.levels()))
    };
    space.footprint().squares().all(darkens)
}

/// On its best-lit square.
pub fn light_on(world: &World, space: Space) -> Light {
    light_among(world, space, || lamps(world, space.position.map))
}

pub(super) fn light_among<Lamps: AsRef<[Lamp]>>(
    world: &World,
    space: Space,
    lamps: impl FnOnce() -> Lamps,
) -> Light {
    let (map, ambient) = (space.position.map, world.region(space.position.map).light);
    if is_in_magical_darkness(world, space) {
        return Light::Dark;
    }
    if ambient == Light::Bright || !space.position.is_on_map() {
        return ambient;
    }
    let lamps = lamps();
    let lit = itertools::iproduct!(lamps.as_ref(), space.footprint().squares())
        .map(|(lamp, square)| lamp.light_on(world.board(map), square));
    lit.fold(ambient, Light::max)
}
