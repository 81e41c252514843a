//! A map as its author made it: ground, walls, doors and picture.

use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use super::{Lamp, PictureFile, Point, Segment, Square};
use crate::names::id;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Map {
    pub width: i32,
    pub height: i32,
    /// Row by row from the top left.
    #[serde(with = "symbols")]
    pub terrain: Vec<Terrain>,
    pub walls: Vec<Segment>,
    pub doors: Vec<Door>,
    /// They stop bodies, but not sight or missiles.
    pub windows: Vec<Segment>,
    #[serde(default)]
    pub lamps: Vec<Lamp>,
    pub picture: Option<Picture>,
}

/// What fills a square. Most kinds differ only in how they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terrain {
    Floor,
    Grass,
    Road,
    Planks,
    Water,
    Rubble,
    Wall,
    Tree,
}

id! {
    /// A door's place in [`Map::doors`].
    DoorId as "door"
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Door {
    /// From hinge to latch.
    pub leaf: Segment,
    /// The door of a drawn map takes up a whole square while closed.
    pub fills: Option<Square>,
    pub open: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub file: PictureFile,
    /// Its top left corner, and the width and height that it covers, in squares.
    pub at: [f32; 2],
    pub squares: [f32; 2],
}

impl Terrain {
    const SYMBOLS: [(char, Self); 8] = [
        ('.', Self::Floor),
        (',', Self::Grass),
        (':', Self::Road),
        ('=', Self::Planks),
        ('~', Self::Water),
        ('%', Self::Rubble),
        ('#', Self::Wall),
        ('*', Self::Tree),
    ];

    fn from_symbol(symbol: char) -> Option<Self> {
        Self::SYMBOLS.iter().find(|each| each.0 == symbol).map(|each| each.1)
    }

    pub fn symbol(self) -> char {
        Self::SYMBOLS[self as usize].0
    }

    pub fn is_difficult(self) -> bool {
        matches!(self, Self::Water | Self::Rubble)
    }

    pub fn is_solid(self) -> bool {
        matches!(self, Self::Wall | Self::Tree)
    }
}

/// What is wrong with a drawn map, and on which of its rows, blank lines not counted.
#[derive(Debug, PartialEq, Eq)]
pub struct BadRows {
    pub row: usize,
    pub cause: String,
}

impl Map {
    /// The most squares along either side.
    pub const MAX_SIDE: i32 = 500;
    /// The most wall segments, and the most doors.
    pub const MAX_WALLS: usize = 50_000;
    pub const MAX_LAMPS: usize = 2000;

    pub fn filled(width: i32, height: i32, ground: Terrain) -> Result<Self, String> {
        Self::check_size(width, height)?;
        let terrain = vec![ground; (width * height) as usize];
        Ok(Self {
            width,
            height,
            terrain,
            walls: vec![],
            doors: vec![],
            windows: vec![],
            lamps: vec![],
            picture: None,
        })
    }

    /// Reads a map drawn with one character to a square.
    pub fn from_rows(text: &str) -> Result<Self, BadRows> {
        let rows = text.lines().map(str::trim).filter(|row| !row.is_empty()).collect_vec();
        let width = rows.first().map_or(0, |row| row.chars().count());
        let mut map = Self::filled(width as i32, rows.len() as i32, Terrain::Floor)
            .map_err(|cause| BadRows { row: 0, cause })?;
        let mut doors = Vec::new();
        for (y, row) in rows.iter().enumerate() {
            let bad = |cause| Err(BadRows { row: y, cause });
            let length = row.chars().count();
            if length != width {
                return bad(format!("this row has {length} squares, but the first has {width}"));
            }
            for (x, symbol) in row.chars().enumerate() {
                let square = Square::new(x as i32, y as i32);
                match (symbol, Terrain::from_symbol(symbol)) {
                    (_, Some(terrain)) => map.terrain[y * width + x] = terrain,
                    ('+' | '/', _) => doors.push((square, symbol == '/')),
                    _ => {
                        let known = Terrain::SYMBOLS.iter().map(|each| each.0).join(" ");
                        return bad(format!(
                            "unknown symbol '{symbol}' at {square}; a map is drawn with {known} + /"
                        ));
                    }
                }
            }
        }
        map.doors = doors.iter().map(|&(square, open)| map.hang_door(square, open)).collect();
        map.validate().map_err(|cause| BadRows { row: 0, cause })?;
        Ok(map)
    }

    /// Turns the leaf to lie along the wall that the door is in.
    fn hang_door(&self, square: Square, open: bool) -> Door {
        let solid = |dy| self.terrain_at(Square::new(square.x, square.y + dy)).is_some_and(Terrain::is_solid);
        let half = Point::SQUARE / 2;
        let (dx, dy) = if solid(-1) || solid(1) { (0, half) } else { (half, 0) };
        let centre = Point::centre_of(square);
        Door { leaf: Segment(centre.shifted(-dx, -dy), centre.shifted(dx, dy)), fills: Some(square), open }
    }

    /// Checks what geometry relies on, for a map that came from a file.
    pub fn validate(&self) -> Result<(), String> {
        Self::check_size(self.width, self.height)?;
        let near =
            |units: i32, squares: i32| (-Point::SQUARE..=(squares + 1) * Point::SQUARE).contains(&units);
        let segments = self.walls.iter().chain(&self.windows).chain(self.doors.iter().map(|door| &door.leaf));
        let mut ends = segments
            .clone()
            .flat_map(|segment| [segment.0, segment.1])
            .chain(self.lamps.iter().map(|lamp| lamp.at));
        if self.terrain.len() != (self.width * self.height) as usize {
            Err("the ground does not match the map's size".into())
        } else if self.walls.len().max(self.doors.len() + self.windows.len()) > Self::MAX_WALLS {
            Err(format!("a map has at most {} walls, and as many doors", Self::MAX_WALLS))
        } else if self.lamps.len() > Self::MAX_LAMPS {
            Err(format!("a map has at most {} lights", Self::MAX_LAMPS))
        } else if !ends.all(|end| near(end.0, self.width) && near(end.1, self.height)) {
            Err("a wall or light lies outside the map".into())
        } else if !self.doors.iter().filter_map(|door| door.fills).all(|square| self.contains(square)) {
            Err("a door lies outside the map".into())
        } else {
            self.check_crowding(segments)
        }
    }

    /// A wall is filed under each square that it touches, and compared with the others there.
    fn check_crowding<'a>(&self, segments: impl Iterator<Item = &'a Segment>) -> Result<(), String> {
        const MOST_IN_ALL: usize = 1_000_000;
        const MOST_IN_ONE: u16 = 500;
        let mut counts = vec![0; self.terrain.len()];
        for (filed, square) in segments.flat_map(|segment| segment.squares()).enumerate() {
            let nearest = Square::new(square.x.clamp(0, self.width - 1), square.y.clamp(0, self.height - 1));
            let count = &mut counts[(nearest.y * self.width + nearest.x) as usize];
            *count += 1;
            if filed == MOST_IN_ALL {
                return Err(format!(
                    "a map's walls touch at most {MOST_IN_ALL} squares, counted wall by wall"
                ));
            } else if *count > MOST_IN_ONE {
                return Err(format!(
                    "at most {MOST_IN_ONE} walls touch one square, and more touch {nearest}"
                ));
            }
        }
        Ok(())
    }

    pub fn check_size(width: i32, height: i32) -> Result<(), String> {
        let sides = 1..=Self::MAX_SIDE;
        if sides.contains(&width) && sides.contains(&height) {
            return Ok(());
        }
        Err(format!("a map is 1 to {} squares a side, not {width} by {height}", Self::MAX_SIDE))
    }

    /// A square's place in row-by-row tables, if it is on the map.
    pub fn index(&self, square: Square) -> Option<usize> {
        let inside = (square.x as u32) < self.width as u32 && (square.y as u32) < self.height as u32;
        inside.then(|| (square.y * self.width + square.x) as usize)
    }

    /// The inverse of [`Self::index`].
    pub fn square(&self, index: usize) -> Square {
        Square::new(index as i32 % self.width, index as i32 / self.width)
    }

    pub fn contains(&self, square: Square) -> bool {
        self.index(square).is_some()
    }

    pub fn terrain_at(&self, square: Square) -> Option<Terrain> {
        self.index(square).map(|index| self.terrain[index])
    }

    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        iproduct!(0..self.height, 0..self.width).map(|(y, x)| Square::new(x, y))
    }

    pub fn last_square(&self) -> Square {
        Square::new(self.width - 1, self.height - 1)
    }
}

/// Stores ground as one string of the symbols that scenes use.
mod symbols {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::Terrain;

    pub fn serialize<S: Serializer>(terrain: &[Terrain], to: S) -> Result<S::Ok, S::Error> {
        let symbols = terrain.iter().map(|each| each.symbol());
        to.serialize_str(&symbols.collect::<String>())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Terrain>, D::Error> {
        let terrain: Option<_> = String::deserialize(from)?.chars().map(Terrain::from_symbol).collect();
        terrain.ok_or_else(|| D::Error::custom("unknown symbol in the map's ground"))
    }
}
