//! How well lit a place is: the map's own light and lamps, and whatever glows or darkens.

use itertools::Itertools;

use crate::{
    battle::{Battlefield, Lookup, Space, Whereabouts},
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

pub fn lamps<'w>(field: impl Lookup<'w>, map: MapId) -> Vec<Lamp> {
    let field = field.field();
    let mut lamps = field.board(map).map().lamps.clone();
    let mut shine = |space: Space, rating: &dyn Fn(Rating) -> Feet| {
        let (bright, glow) = (rating(Rating::Light), rating(Rating::Glow));
        if bright.max(glow) > Feet::ZERO && space.position.map == map && space.position.is_on_map() {
            lamps.push(shed_by(space.footprint(), bright, glow.max(bright * 2)));
        }
    };
    if !field.repertoire().ratings.is_disjoint(Rating::Light | Rating::Glow) {
        field
            .living()
            .filter(|who| !who.repertoire().ratings.is_disjoint(Rating::Light | Rating::Glow))
            .for_each(|who| shine(who.space(), &|rating| influence::rating(who, rating)));
        for item in field.items() {
            let lies_free = match item.whereabouts() {
                Whereabouts::Held { by, .. } => !field.creature(by).is_alive(),
                whereabouts => matches!(whereabouts, Whereabouts::Dropped { .. }),
            };
            lies_free
                .then(|| item.space())
                .flatten()
                .into_iter()
                .for_each(|space| shine(space, &|rating| influence::rating_in(&item.kind().give, rating)));
        }
        for (zone, (map, template)) in
            field.zones().iter().filter_map(|zone| Some((zone, zone.placed(field)?)))
        {
            let space = Space { side: template.core, ..Place { map, square: template.origin.square }.into() };
            shine(space, &|rating| influence::rating_in(&zone.gives.give, rating));
        }
    }
    Hooks::of(field).lamps.iter().for_each(|add| lamps.extend(add(field, map)));
    lamps
}

pub fn is_in_magical_darkness(field: Battlefield, space: Space) -> bool {
    let map = space.position.map;
    let darkens = |square| {
        zones::with(field, map, Knack::Darkness)
            .any(|(_, template)| template.covers(field.board(map), square, space.levels()))
    };
    !field.zones().is_empty() && space.footprint().squares().all(darkens)
}

/// On its best-lit square.
pub fn light_on<'w>(field: impl Lookup<'w>, space: Space) -> Light {
    let field = field.field();
    light_among(field, space, || lamps(field, space.position.map))
}

pub(super) fn light_among<Lamps: AsRef<[Lamp]>>(
    field: Battlefield,
    space: Space,
    lamps: impl FnOnce() -> Lamps,
) -> Light {
    let (map, ambient) = (space.position.map, field.region(space.position.map).light);
    if is_in_magical_darkness(field, space) {
        return Light::Dark;
    }
    if ambient == Light::Bright || !space.position.is_on_map() {
        return ambient;
    }
    let lamps = lamps();
    let lit = itertools::iproduct!(lamps.as_ref(), space.footprint().squares())
        .map(|(lamp, square)| lamp.light_on(field.board(map), square));
    lit.take_while_inclusive(|&light| light < Light::Bright).fold(ambient, Light::max)
}
