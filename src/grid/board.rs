//! A map in play: which doors stand open, and so where a body fits and which steps it can take.

use std::sync::Arc;

use enumset::EnumSet;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Direction, DoorId, Footprint, Map, Point, Segment, Square, barriers::Barriers, doors::Doorway,
    homing::Homings, recall::Recall,
};

/// Cheap to clone: all but the doors' states is shared.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Board {
    map: Arc<Map>,
    open: Vec<bool>,
    pub(super) barriers: Arc<Barriers>,
    pub(super) doorways: Arc<[Doorway]>,
    cells: Arc<Vec<Footing>>,
    /// As it would be with every door open, if it has doors.
    unlocked: Option<Arc<Board>>,
    pub(super) recall: Arc<Recall>,
    pub(super) homings: Arc<Homings>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footing {
    pub standable: bool,
    pub exits: EnumSet<Direction>,
    /// The exits that stay on the map.
    pub ways: EnumSet<Direction>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Clear,
    /// Nothing is in the way, but it leaves the map.
    OffTheEdge,
    Blocked,
}

/// How near a wall may come to the corner that a diagonal step passes.
const CORNER_CLEARANCE: i32 = Point::SQUARE / 4;

impl Board {
    pub fn new(map: impl Into<Arc<Map>>) -> Self {
        let map: Arc<Map> = map.into();
        let mut board = Self {
            open: map.doors.iter().map(|door| door.open).collect(),
            barriers: Arc::new(Barriers::of(&map)),
            doorways: Arc::default(),
            cells: Arc::default(),
            unlocked: None,
            recall: Arc::new(Recall::new(&map)),
            homings: Arc::default(),
            map,
        };
        board.doorways = board.find_doorways().into();
        board.cells = Arc::new(board.map.squares().map(|square| board.cell_now(square)).collect());
        let mut unlocked = board.clone();
        (0..board.open.len()).for_each(|door| unlocked.set_open(DoorId::new(door), true));
        Self { unlocked: (!board.open.is_empty()).then(|| unlocked.into()), ..board }
    }

    /// This board with every door open.
    pub fn unlocked(&self) -> &Self {
        self.unlocked.as_deref().unwrap_or(self)
    }

    pub fn has_walls(&self) -> bool {
        !self.barriers.is_empty()
    }

    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    pub fn is_open(&self, door: DoorId) -> bool {
        self.open.get(door.index()) == Some(&true)
    }

    pub fn set_open(&mut self, door: DoorId, open: bool) {
        let Some(state) = self.open.get_mut(door.index()).filter(|state| **state != open) else { return };
        *state = open;
        let leaf = self.map.doors[door.index()].leaf;
        for square in leaf.squares().flat_map(|square| Footprint::from(square).grown(1).squares()) {
            if let Some(index) = self.map.index(square) {
                let cell = self.cell_now(square);
                Arc::make_mut(&mut self.cells)[index] = cell;
            }
        }
    }

    /// Whether the whole block is on the map, with no wall through it.
    pub fn fits(&self, body: Footprint) -> bool {
        use Direction::*;
        let (first, last) =
            (body.origin, Square::new(body.origin.x + body.side - 1, body.origin.y + body.side - 1));
        let side = |is_the_edge: bool, ways| if is_the_edge { ways } else { EnumSet::new() };
        body.squares().all(|square| {
            let outward = side(square.y == first.y, NorthWest | North | NorthEast)
                | side(square.y == last.y, SouthWest | South | SouthEast)
                | side(square.x == first.x, NorthWest | West | SouthWest)
                | side(square.x == last.x, NorthEast | East | SouthEast);
            let cell = self.cell(square);
            cell.standable && cell.exits | outward == EnumSet::all()
        })
    }

    /// The steps that no wall is across, and that stay on the map. A wide body must also be [admitted](Self::admits).
    #[inline]
    pub(super) fn ways_from(&self, body: Footprint) -> EnumSet<Direction> {
        match body.side {
            1 => self.cell(body.origin).ways,
            _ => body.squares().fold(EnumSet::all(), |ways, square| ways & self.cell(square).ways),
        }
    }

    /// Whether a body that has a way here also fits.
    #[inline]
    pub(super) fn admits(&self, body: Footprint) -> bool {
        body.side == 1 || self.fits(body)
    }

    pub fn step(&self, body: Footprint, direction: Direction) -> Step {
        let after = body.at(body.origin + direction);
        if !body.squares().all(|square| self.cell(square).exits.contains(direction)) {
            Step::Blocked
        } else if !after.squares().all(|square| self.map.contains(square)) {
            Step::OffTheEdge
        } else if self.admits(after) {
            Step::Clear
        } else {
            Step::Blocked
        }
    }

    /// The places, in row-by-row tables, of the squares that nobody can stand on.
    pub(super) fn filled_squares(&self) -> impl Iterator<Item = usize> {
        self.cells.iter().positions(|cell| !cell.standable)
    }

    fn cell(&self, square: Square) -> Footing {
        self.map.index(square).map_or_else(Footing::default, |index| self.cells[index])
    }

    fn cell_now(&self, square: Square) -> Footing {
        let mut cell = self.survey(square, |door| self.is_open(door));
        let doorways = &self.doorways[self.doorways.partition_point(|each| each.from < square)..];
        let here = doorways.iter().take_while(|each| each.from == square);
        cell.exits.extend(here.filter(|each| self.is_open(each.door)).map(|each| each.direction));
        cell.ways = cell.exits.iter().filter(|&way| self.map.contains(square + way)).collect();
        cell
    }

    /// Works out from the barriers alone what can be done on a square.
    pub(super) fn survey(&self, square: Square, is_open: impl Fn(DoorId) -> bool) -> Footing {
        let centre = Point::centre_of(square);
        let mut cell = Footing { standable: true, exits: EnumSet::all(), ways: EnumSet::new() };
        let near = Footprint::from(square).grown(1).squares().flat_map(|each| self.barriers.touching(each));
        for wall in near.filter(|barrier| !barrier.door.is_some_and(&is_open)).map(|barrier| barrier.segment)
        {
            if wall.touches(Segment(centre, centre)) {
                return Footing::default();
            }
            for direction in cell.exits {
                let step = Segment::between(square, square + direction);
                if wall.touches(step)
                    || direction.is_diagonal() && wall.touches_box(step.midpoint(), CORNER_CLEARANCE)
                {
                    cell.exits.remove(direction);
                }
            }
        }
        cell
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.open == other.open && (Arc::ptr_eq(&self.map, &other.map) || self.map == other.map)
    }
}

/// A board without what can be worked out again.
#[derive(Serialize, Deserialize)]
struct Stored {
    plan: Arc<Map>,
    open: Vec<bool>,
}

impl From<Board> for Stored {
    fn from(board: Board) -> Self {
        Self { plan: board.map, open: board.open }
    }
}

impl TryFrom<Stored> for Board {
    type Error = String;

    fn try_from(stored: Stored) -> Result<Self, String> {
        stored.plan.validate()?;
        let mut board = Self::new(stored.plan);
        for (index, &open) in stored.open.iter().enumerate() {
            board.set_open(DoorId::new(index), open);
        }
        Ok(board)
    }
}
