//! How well lit a place is, and the lamps that are part of a map.

use serde::{Deserialize, Serialize};

use super::{Board, Feet, Point, Square};
use crate::names::keywords;

keywords! {
    #[derive(Default)]
    pub enum Light as "light" { Dark, Dim, #[default] Bright }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lamp {
    pub at: Point,
    /// How far each kind of light reaches from it.
    pub bright: Feet,
    pub dim: Feet,
    /// Red, green and blue.
    pub colour: [u8; 3],
}

impl Lamp {
    pub const FLAME: [u8; 3] = [255, 196, 120];

    /// What it gives a square's centre, unless a wall is between.
    pub fn light_on(&self, board: &Board, square: Square) -> Light {
        let centre = Point::centre_of(square);
        let reaches = |feet: Feet| {
            let units =
                i64::from(feet.0.min(u16::MAX.into())) * i64::from(Point::SQUARE) / i64::from(Feet::SQUARE.0);
            feet > Feet::ZERO && self.at.distance_squared(centre) <= units * units
        };
        if !reaches(self.bright.max(self.dim)) {
            return Light::Dark;
        }
        match reaches(self.bright) {
            _ if !board.shines_on(self.at, square) => Light::Dark,
            true => Light::Bright,
            false => Light::Dim,
        }
    }
}
