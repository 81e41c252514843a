//! Spheres, cubes, cones, lines and cylinders. A square is inside one when its centre is.

use std::{fmt, str::FromStr};

use pathfinding::prelude::bfs_reach;
use serde::{Deserialize, Serialize};

use super::{Board, Diagonals, Direction, Feet, Footprint, Square, Step};
use crate::names::keywords;

keywords! {
    pub enum Shape as "shape" {
        Sphere, Cube, Cone, Line, Cylinder,
        /// Counted on the grid, as any distance is.
        Within,
    }
}

/// Written `sphere 20`, `cone 15`, `line 60 by 10` or `cylinder 10 by 40`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Area {
    pub shape: Shape,
    /// A radius, side or length.
    pub size: Feet,
    /// A line's width, or a cylinder's height.
    pub breadth: Feet,
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.shape {
            Shape::Within => write!(f, "{} around", self.size),
            shape => write!(f, "{} {shape}", self.size),
        }
    }
}

impl FromStr for Area {
    type Err = Box<dyn std::error::Error>;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let feet = |word: &str| {
            word.parse::<u16>()
                .map(|feet| Feet(feet.into()))
                .map_err(|_| format!("\"{word}\" is not a number of feet"))
        };
        let (shape, size, breadth) = match text.split(' ').collect::<Vec<_>>()[..] {
            [shape, size] => (shape.parse()?, feet(size)?, None),
            [shape, size, "by", breadth] => (shape.parse()?, feet(size)?, Some(feet(breadth)?)),
            _ => return Err("an area is written \"sphere 20\" or \"line 60 by 10\"".into()),
        };
        Ok(Self {
            shape,
            size,
            breadth: breadth.unwrap_or(if shape == Shape::Line { Feet::SQUARE } else { size }),
        })
    }
}

/// A square, and how many squares above the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    pub square: Square,
    pub level: i32,
}

impl Cell {
    fn vector_to(self, other: Self) -> [i128; 3] {
        let along = |from: i32, to: i32| i128::from(to) - i128::from(from);
        [
            along(self.square.x, other.square.x),
            along(self.square.y, other.square.y),
            along(self.level, other.level),
        ]
    }
}

/// An area laid on the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Template {
    pub area: Area,
    pub origin: Cell,
    /// The side of the body that a sphere spreads from, with `origin` at its top left.
    pub core: i32,
    /// Where a cone, line or cube points. A cube with none is centred on its origin, and a line
    /// that is `centred` runs across this heading.
    pub towards: Option<Cell>,
    pub centred: bool,
    pub around_corners: bool,
    pub diagonals: Diagonals,
}

impl Template {
    pub fn source(self) -> Footprint {
        Footprint::new(self.origin.square, self.core)
    }

    /// By shape alone, walls left aside.
    pub fn contains(self, cell: Cell) -> bool {
        if self.source().steps_to(cell.square.into()) > (self.area.size + self.area.breadth).squares() {
            return false;
        }
        let [size, breadth] = [self.area.size, self.area.breadth].map(|feet| i128::from(feet.0));
        let [x, y, z] = self.origin.vector_to(cell).map(|squares| 5 * squares);
        let heading = self.towards.map_or([1, 0, 0], |towards| self.origin.vector_to(towards));
        let [dx, dy, dz] = if self.centred { [-heading[1], heading[0], 0] } else { heading };
        // Both are scaled by the heading's length, which keeps them whole.
        let (scale, along) = (dx * dx + dy * dy + dz * dz, x * dx + y * dy + z * dz);
        let across_squared = (x * x + y * y + z * z) * scale - along * along;
        let ahead = along > 0 && along * along <= size * size * scale;
        // An edge that runs through centres takes in those of one side only, to keep its width.
        let within_width = || {
            let slack = breadth * breadth * scale - 4 * across_squared;
            slack > 0 || slack == 0 && (breadth % 10 != 0 || x * dy - y * dx < 0)
        };
        let (gap_x, gap_y) = self.source().offset_to(cell.square.into());
        let flat = 25 * (i128::from(gap_x).pow(2) + i128::from(gap_y).pow(2));
        let rise = z - z.clamp(0, 5 * i128::from(self.core - 1));
        match self.area.shape {
            Shape::Within => {
                self.diagonals.distance(self.source(), cell.square.into()) <= self.area.size
                    && rise.abs() <= size
            }
            Shape::Sphere => flat + rise * rise <= size * size,
            Shape::Cylinder => flat <= size * size && (0..breadth.max(1)).contains(&z),
            Shape::Cone => ahead && 4 * across_squared <= along * along,
            Shape::Line if self.centred => {
                let (end, side) = (size * size * scale - 4 * along * along, x * dy - y * dx);
                (end > 0 || end == 0 && along > 0)
                    && 4 * side * side < breadth * breadth * scale
                    && z.abs() < 20
            }
            Shape::Line => ahead && within_width(),
            Shape::Cube => {
                let middle = |offset: i128| -size < 2 * offset && 2 * offset <= size;
                // One from its user lies on the side, or at the corner, that it points to.
                let spans = |offset: i128, this: i128, other: i128| match self.towards {
                    Some(_) if 2 * this.abs() > other.abs() => (1..=size).contains(&(offset * this.signum())),
                    _ => middle(offset),
                };
                spans(x, dx, dy) && spans(y, dy, dx) && z.abs() < size.max(1)
            }
        }
    }

    /// Whether it reaches a square at any of some levels, walls counted.
    pub fn covers(self, board: &Board, square: Square, levels: std::ops::Range<i32>) -> bool {
        levels.into_iter().any(|level| self.contains(Cell { square, level }))
            && (board.in_sight(self.source(), square.into())
                || self.around_corners && self.spread(board).any(|each| each == square))
    }

    /// The squares that it covers at the height that it is aimed at, row by row.
    pub fn squares(self, board: &Board) -> Vec<Square> {
        let level = self.towards.filter(|_| !self.centred).unwrap_or(self.origin).level;
        let mut spread = if self.around_corners { self.spread(board).collect() } else { Vec::new() };
        spread.sort_unstable();
        let (reach, last, Square { x, y }) = (
            self.area.size.max(self.area.breadth).squares() + self.core,
            board.map().last_square(),
            self.origin.square,
        );
        let near = itertools::iproduct!(
            (y - reach).max(0)..=(y + reach).min(last.y),
            (x - reach).max(0)..=(x + reach).min(last.x)
        );
        near.map(|(y, x)| Square::new(x, y))
            .filter(|&square| self.contains(Cell { square, level }) && board.fits(square.into()))
            .filter(|&square| {
                spread.binary_search(&square).is_ok() || board.in_sight(self.source(), square.into())
            })
            .collect()
    }

    /// Where it can flow without leaving its own bounds.
    fn spread(self, board: &Board) -> impl Iterator<Item = Square> {
        bfs_reach(self.origin.square, move |&from| {
            let open = Direction::ALL.iter().filter(move |&&way| board.step(from.into(), way) == Step::Clear);
            open.map(move |&way| from + way)
                .filter(move |&square| self.contains(Cell { square, ..self.origin }))
        })
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::grid::{Map, Terrain};

    fn laid(area: &str, origin: &str, towards: Option<&str>) -> Template {
        let cell = |square: &str| Cell { square: square.parse().unwrap(), level: 0 };
        Template {
            area: area.parse().unwrap(),
            origin: cell(origin),
            core: 1,
            towards: towards.map(cell),
            centred: false,
            around_corners: false,
            diagonals: Diagonals::Equal,
        }
    }

    fn open(template: Template) -> Vec<Square> {
        template.squares(&Board::new(Map::filled(26, 26, Terrain::Grass).unwrap()))
    }

    #[test]
    fn each_shape_holds_the_squares_whose_centres_it_holds() {
        let listed = |template| open(template).iter().join(" ");
        assert_eq!(listed(laid("sphere 5", "C3", None)), "C2 B3 C3 D3 C4");
        assert_eq!(listed(laid("cone 15", "A3", Some("Z3"))), "C2 D2 B3 C3 D3 C4 D4");
        assert_eq!(listed(laid("line 15", "A1", Some("F6"))), "B2 C3");
        assert_eq!(listed(laid("cube 10", "C3", None)), "C3 D3 C4 D4");
        assert_eq!(listed(laid("cube 15", "A2", Some("F2"))), "B1 C1 D1 B2 C2 D2 B3 C3 D3");
        assert_eq!(open(laid("sphere 20", "M13", None)).len(), 49);
        let within = laid("within 10", "M13", None);
        assert_eq!(
            [within, Template { diagonals: Diagonals::Alternating, ..within }].map(|each| open(each).len()),
            [25, 21]
        );
        assert_eq!(open(laid("line 60 by 10", "A13", Some("Z13"))).len(), 24);
        assert_eq!(open(Template { centred: true, ..laid("line 30", "M13", Some("A13")) }).len(), 6);
    }

    #[test]
    fn turning_or_mirroring_the_aim_changes_no_count() {
        for area in ["cone 30", "line 40", "cube 15"] {
            for aims in
                [["M1", "Y13", "M25", "A13"], ["P8", "R16", "J18", "J8"], ["O11", "O15", "K15", "K11"]]
            {
                assert!(
                    aims.iter().map(|aim| open(laid(area, "M13", Some(aim))).len()).all_equal(),
                    "{area} {aims:?}"
                );
            }
        }
    }

    #[test]
    fn a_wall_stops_an_area_unless_it_spreads_round() {
        let board = Board::new(Map::from_rows(".#.\n.#.\n...").unwrap());
        let (blast, behind) = (laid("sphere 20", "A1", None), "C1".parse().unwrap());
        assert!(!blast.covers(&board, behind, 0..1));
        assert!(Template { around_corners: true, ..blast }.covers(&board, behind, 0..1));
        assert!(!blast.covers(&board, "A2".parse().unwrap(), 4..5));
    }
}
