//! A scene's `[map]` and further `[maps.NAME]`: drawn in rows, open ground of a size, or a file.

use toml::Spanned;

use super::{Fault, Source, section::Section, uvtt};
use crate::{
    battle::Region,
    grid::{BadRows, Board, Feet, Footprint, Lamp, Light, Map, Point, Square, Terrain},
    names::Name,
};

/// The first map, which is where all others are measured from.
pub(super) fn first(map: Map) -> Region {
    Region {
        name: Name::new("map"),
        board: Board::new(map),
        distance: Some(Feet::ZERO),
        arrival: None,
        ethereal_blocked: false,
        light: Light::Bright,
    }
}

/// Where portals lead in a scene with no cavern of its own.
pub(super) fn built_in_cavern() -> Region {
    let map =
        Map::from_rows(include_str!("../../assets/cavern.txt")).expect("the tests read every built-in asset");
    Region { name: Name::new(Region::CAVERN), distance: None, arrival: Some(Square::new(2, 2)), ..first(map) }
}

pub(super) fn read_first(mut section: Section) -> Result<Region, Fault> {
    let ethereal_blocked = section.take("ethereal_blocked")?.unwrap_or_default();
    let (light, lights) = (section.take("light")?.unwrap_or_default(), section.sections("lights")?);
    let (source, span) = (section.source, section.span.clone());
    let mut map = read(section)?;
    for light in lights {
        map.lamps.push(lamp(light, &map)?);
    }
    map.validate().map_err(|cause| source.fault(span, cause))?;
    Ok(Region { ethereal_blocked, light, ..first(map) })
}

/// A torch's figures, unless it has its own. `dim` is counted beyond the bright light.
fn lamp(mut entry: Section, map: &Map) -> Result<Lamp, Fault> {
    let at: Spanned<Square> = entry.require("at")?;
    let bright = entry.take("bright")?.unwrap_or(Feet(20));
    let dim = bright + entry.take("dim")?.unwrap_or(bright);
    entry.finish()?;
    match map.terrain_at(*at.get_ref()) {
        Some(ground) if !ground.is_solid() => {
            Ok(Lamp { at: Point::centre_of(at.into_inner()), bright, dim, colour: Lamp::FLAME })
        }
        _ => Err(entry.source.fault(at.span(), "a light cannot be in a wall, or off the map")),
    }
}

pub(super) fn read_further(name: Name, mut section: Section) -> Result<Region, Fault> {
    let (source, distance, arrival) =
        (section.source, section.take("distance")?, section.take::<Spanned<Square>>("arrival")?);
    let region = read_first(section)?;
    let board = &region.board;
    let arrival = match arrival {
        Some(at) if !board.fits((*at.get_ref()).into()) => {
            return Err(source.fault(at.span(), "nobody can arrive there: it is a wall, or off the map"));
        }
        Some(at) => Some(at.into_inner()),
        // The first square with room for a horse, or failing that for anyone.
        None => [2, 1]
            .into_iter()
            .find_map(|side| board.map().squares().find(|&square| board.fits(Footprint::new(square, side)))),
    };
    Ok(Region { name, distance, arrival, ..region })
}

fn read(mut section: Section) -> Result<Map, Fault> {
    let source = section.source;
    let rows = section.take::<Spanned<String>>("rows")?;
    let size = section.take::<Spanned<[i32; 2]>>("size")?;
    let file = section.take::<Spanned<String>>("file")?;
    section.finish()?;
    match (rows, size, file) {
        (Some(rows), None, None) => Map::from_rows(rows.get_ref()).map_err(|BadRows { row, cause }| {
            source.fault(source.lines_of(&rows).nth(row).map_or(rows.span(), |row| row.span()), cause)
        }),
        (None, Some(size), None) => {
            let [width, height] = *size.get_ref();
            Map::filled(width, height, Terrain::Grass).map_err(|cause| source.fault(size.span(), cause))
        }
        (None, None, Some(file)) => uvtt::read(
            &Source::read(&source.sibling(file.get_ref()))
                .map_err(|fault| source.fault(file.span(), fault))?,
        ),
        _ => Err(section.fault("a map needs exactly one of \"rows\", \"size\" and \"file\"")),
    }
}
