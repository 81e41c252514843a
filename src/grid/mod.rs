//! Squares, walls, sight and paths, in whole numbers. Nothing here knows of creatures.

mod barriers;
mod board;
mod distance;
mod doors;
mod flight;
mod map;
mod mend;
mod path;
mod place;
mod segment;
mod sight;
mod square;
#[cfg(test)]
mod tests;

pub use board::{Board, Step};
pub use distance::{Diagonals, Feet, Stride};
pub use flight::{Flight, FlightEnd, Heading};
pub use map::{BadRows, Door, DoorId, Map, Picture, Terrain};
pub use mend::bridge_gaps;
pub use path::{Pace, Walker};
pub use place::{MapId, Place};
pub use segment::{Point, Segment};
pub use square::{BadSquare, Direction, Footprint, Square};
