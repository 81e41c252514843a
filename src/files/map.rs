//! A scene's `[map]`: drawn in rows, open ground of a size, or a file.

use toml::Spanned;

use super::{Fault, Source, section::Section, uvtt};
use crate::grid::{BadRows, Map, Terrain};

pub(super) fn read(mut section: Section) -> Result<Map, Fault> {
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
