//! A scene's `[map]` and further `[maps.NAME]`: drawn in rows, open ground of a size, or a file.

use std::collections::BTreeMap;

use toml::Spanned;

use super::{Atlas, Fault, section::Section};
use crate::{
    battle::Region,
    grid::{
        BadRows, Board, Door, Feet, Footprint, Lamp, Light, Map, Picture, Point, Segment, Square, Terrain,
    },
    names::{Name, keywords},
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

pub(super) fn read_first(mut section: Section, atlas: &mut Atlas) -> Result<Region, Fault> {
    let ethereal_blocked = section.take("ethereal_blocked")?.unwrap_or_default();
    let (light, lights) = (section.take("light")?.unwrap_or_default(), section.sections("lights")?);
    let (source, span) = (section.source, section.span.clone());
    let mut map = read(section, atlas)?;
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

pub(super) fn read_further(name: Name, mut section: Section, atlas: &mut Atlas) -> Result<Region, Fault> {
    let (source, distance, arrival) =
        (section.source, section.take("distance")?, section.take::<Spanned<Square>>("arrival")?);
    let region = read_first(section, atlas)?;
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

keywords! {
    /// What an opening in an imported map's walls is.
    pub enum Opening as "opening" { Door, OpenDoor, Window }
}

/// The square by which a scene names an opening.
pub fn opening_square(map: &Map, leaf: Segment) -> Square {
    let (Square { x, y }, last) = (leaf.midpoint().square(), map.last_square());
    Square::new(x.clamp(0, last.x), y.clamp(0, last.y))
}

fn read(mut section: Section, atlas: &mut Atlas) -> Result<Map, Fault> {
    let source = section.source;
    let (rows, size) = (section.take::<Spanned<String>>("rows")?, section.take::<Spanned<[i32; 2]>>("size")?);
    let file = section.take::<Spanned<String>>("file")?;
    let picture = section.take_raw("picture").map(|value| Section::of(source, value)).transpose()?;
    let mut lines = |key| {
        let lines = section.take::<Vec<[f64; 4]>>(key)?.unwrap_or_default().into_iter();
        Ok::<Vec<_>, Fault>(
            lines
                .map(|[x, y, to_x, to_y]| Segment(Point::from_squares(x, y), Point::from_squares(to_x, to_y)))
                .filter(|line| line.0 != line.1)
                .collect(),
        )
    };
    let (walls, doors) = (lines("walls")?, lines("doors")?);
    let openings = section.take::<Spanned<BTreeMap<Square, Opening>>>("openings")?;
    section.finish()?;

    let drawn = rows.as_ref().map(|rows| {
        Map::from_rows(rows.get_ref()).map_err(|BadRows { row, cause }| {
            source.fault(source.lines_of(rows).nth(row).map_or(rows.span(), |row| row.span()), cause)
        })
    });
    let mut map = match (drawn.transpose()?, size, file.map(|file| atlas.map(source, &file)).transpose()?) {
        (Some(map), None, None) | (None, None, Some(map)) => map,
        (None, Some(size), None) => {
            let [width, height] = *size.get_ref();
            Map::filled(width, height, Terrain::Grass).map_err(|cause| source.fault(size.span(), cause))?
        }
        (Some(drawn), None, Some(imported)) if drawn.last_square() == imported.last_square() => {
            Map { terrain: drawn.terrain, doors: [imported.doors, drawn.doors].concat(), ..imported }
        }
        (Some(_), None, Some(imported)) => {
            return Err(section.fault(format!(
                "rows drawn over this file must be {} of {} squares each",
                imported.height, imported.width
            )));
        }
        _ => {
            return Err(section
                .fault("a map needs one of \"rows\", \"size\" and \"file\", or a file with rows over it"));
        }
    };
    map.walls.extend(walls);
    map.doors.extend(doors.into_iter().map(|leaf| Door { leaf, fills: None, open: false }));
    map.validate().map_err(|cause| section.fault(cause))?;
    for (&square, &opening) in openings.iter().flat_map(|openings| openings.get_ref()) {
        let span = openings.as_ref().map(Spanned::span).unwrap_or_default();
        switch(&mut map, square, opening)
            .ok_or_else(|| source.fault(span, format!("there is no opening at {square}")))?;
    }
    if let Some(picture) = picture {
        map.picture = read_picture(picture, &map, atlas)?;
    }
    Ok(map)
}

/// None if there is no opening there.
fn switch(map: &mut Map, square: Square, opening: Opening) -> Option<()> {
    let (named, others): (Vec<Door>, _) =
        map.doors.iter().partition(|door| door.fills.is_none() && opening_square(map, door.leaf) == square);
    named.first()?;
    map.doors = others;
    for door in named {
        match opening {
            Opening::Window => map.windows.push(door.leaf),
            Opening::Door | Opening::OpenDoor => {
                map.doors.push(Door { open: opening == Opening::OpenDoor, ..door })
            }
        }
    }
    Some(())
}

/// It covers the map exactly, unless it says where it lies.
fn read_picture(mut entry: Section, map: &Map, atlas: &mut Atlas) -> Result<Option<Picture>, Fault> {
    let file = entry.require("file")?;
    let at: [f32; 2] = entry.take("at")?.unwrap_or_default();
    let squares = entry.take("size")?.unwrap_or([map.width as f32, map.height as f32]);
    entry.finish()?;
    let most = 2.0 * Map::MAX_SIDE as f32;
    if !(at.iter().all(|at| at.abs() <= most) && squares.iter().all(|side| (0.1..=most).contains(side))) {
        return Err(entry.fault(format!("a picture's place and size are in squares, up to {most}")));
    }
    Ok(atlas.picture(entry.source, &file)?.map(|file| Picture { file, at, squares }))
}
