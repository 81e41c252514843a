//! Squares, walls, sight and paths, in whole numbers. Nothing here knows of creatures.

mod area;
mod barriers;
mod board;
mod distance;
mod doors;
mod flight;
mod homing;
mod light;
mod lines;
mod map;
mod mend;
mod path;
mod picture;
mod place;
mod recall;
mod search;
mod segment;
mod sight;
mod square;
#[cfg(test)]
mod tests;

pub use area::{Area, Cell, Shape, Template};
pub use board::{Board, Step};
pub use distance::{Diagonals, Feet, Stride};
pub use flight::{Flight, FlightEnd, Heading};
pub use homing::Homing;
pub use light::{Lamp, Light};
pub use map::{BadRows, Door, DoorId, Map, Picture, Terrain};
pub use mend::{bridge_gaps, ease_doors};
pub use path::{Pace, Walker};
pub use picture::PictureFile;
pub use place::{MapId, Place};
pub use segment::{Point, Segment};
pub use sight::{Cover, FieldOfView};
pub use square::{BadSquare, Direction, Footprint, Square};
