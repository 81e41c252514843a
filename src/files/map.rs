//! A scene's `[map]` and further `[maps.NAME]`: drawn in rows, open ground of a size, or a file.

use toml::Spanned;

use super::{Fault, Source, section::Section, uvtt};
use crate::{
    battle::Region,
    grid::{BadRows, Board, Feet, Footprint, Map, Square, Terrain},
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
    Ok(Region { ethereal_blocked, ..first(read(section)?) })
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
