//! Drawing on a draft's maps.

use std::path::PathBuf;

use itertools::Itertools;
use toml::toml;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::{
    Draft,
    document::{self, plain, set, slot},
    paths,
};
use crate::{
    files::{OpeningKind, opening_square, read_picture},
    grid::{Map, MapId, Point, Segment, Square, Terrain},
    names::Name,
};

#[derive(Clone, Debug)]
pub enum Stroke {
    /// With one of the symbols that rows are drawn in.
    Paint(Vec<Square>, char),
    Line(Line, Segment),
    Lamp(Square),
    Opening(Square, OpeningKind),
    /// Takes away the lights in these squares, and the lines that touch them.
    Erase(Vec<Square>),
    /// In squares, across and down.
    Resize([i32; 2]),
    /// A Universal VTT map takes the place of all that was drawn.
    Import(PathBuf),
    /// A picture does, on a grid that is guessed.
    Picture(PathBuf),
    Align(Alignment),
    /// One of the map's own keys. With no value, it is taken out.
    Set(&'static str, Option<toml::Value>),
}

/// What is drawn between squares, and fills none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    Wall,
    Door,
}

/// Two crossings of the grid that is printed on a picture, where they now lie on the map.
#[derive(Clone, Copy, Debug)]
pub struct Alignment {
    pub corners: [[f32; 2]; 2],
    /// How many of the picture's squares are between them, the longer way.
    pub apart: u16,
}

/// What most battle maps are made at.
const USUAL_PIXELS_TO_A_SQUARE: f32 = 70.0;
const MOST_SQUARES_GUESSED: f32 = 60.0;
/// In squares, how far a click is taken to have missed by.
const SLIP: f32 = 0.12;

impl Line {
    fn key(self) -> &'static str {
        if self == Self::Wall { "walls" } else { "doors" }
    }
}

impl Draft {
    /// Whether it is a Universal VTT map, whose size and grid are not for the scene to set.
    pub fn is_imported(&self, map: MapId) -> bool {
        let name = self.scene.opening.world.boards.get(map.index()).map_or("", |region| region.name.as_str());
        let path: &[_] = if map == MapId::default() { &["map", "file"] } else { &["maps", name, "file"] };
        let top = self.document.as_item();
        path.iter().try_fold(top, |item, key| document::get(item.as_table_like()?, key)).is_some()
    }

    pub(super) fn add_map(&self, document: &mut DocumentMut) {
        let is_new = |name: &String| {
            self.scene.opening.world.boards.iter().all(|region| region.name != Name::new(name))
        };
        let name = (2..).map(|number| format!("map-{number}")).find(is_new).unwrap_or_default();
        let (mut all, mut map) = (Table::new(), Table::new());
        all.set_implicit(true);
        write_rows(&mut map, &vec![vec![Terrain::Floor.symbol(); 16]; 10]);
        if let Some(maps) = slot(document.as_table_mut(), "maps").or_insert(all.into()).as_table_like_mut() {
            maps.insert(&name, map.into());
        }
    }

    pub(super) fn remove_map(&self, document: &mut DocumentMut, map: MapId) -> Result<(), String> {
        if self.scene.opening.creatures.iter().any(|creature| creature.position.map == map) {
            return Err("move or remove the creatures on this map first".into());
        }
        let name = &self.scene.opening.world.boards[map.index()].name;
        slot(document.as_table_mut(), "maps")
            .as_table_like_mut()
            .into_iter()
            .for_each(|maps| set(maps, name.as_str(), None));
        Ok(())
    }

    fn table_of<'d>(&self, document: &'d mut DocumentMut, map: MapId) -> Option<&'d mut dyn TableLike> {
        if map == MapId::default() {
            return slot(document.as_table_mut(), "map").as_table_like_mut();
        }
        let maps = slot(document.as_table_mut(), "maps").as_table_like_mut()?;
        slot(maps, self.scene.opening.world.boards.get(map.index())?.name.as_str()).as_table_like_mut()
    }

    pub(super) fn draw(&self, document: &mut DocumentMut, id: MapId, stroke: Stroke) -> Result<(), String> {
        let table = self.table_of(document, id).ok_or("the built-in cavern cannot be drawn on")?;
        let (map, written) = (self.scene.opening.world.boards[id.index()].board.map(), plain(table));
        let listed = |key| written.get(key).and_then(toml::Value::as_array).cloned().unwrap_or_default();
        let named = |file: &PathBuf| paths::as_named_by(&self.scene.source.path, file);
        match stroke {
            Stroke::Paint(squares, symbol) => {
                let mut rows = rows_of(map);
                for square in squares.into_iter().filter(|&square| map.contains(square)) {
                    rows[square.y as usize][square.x as usize] = symbol;
                }
                write_rows(table, &rows);
            }
            Stroke::Line(line, Segment(from, to)) => {
                let numbers =
                    [from, to].map(Point::in_squares).into_iter().flatten().map(number).collect_vec();
                set(table, line.key(), Some([listed(line.key()), vec![numbers.into()]].concat().into()));
            }
            Stroke::Lamp(square) => {
                let at = square.to_string();
                set(
                    table,
                    "lights",
                    Some([listed("lights"), vec![toml! { at = at }.into()]].concat().into()),
                );
            }
            Stroke::Opening(square, kind) => {
                let mut openings =
                    written.get("openings").and_then(toml::Value::as_table).cloned().unwrap_or_default();
                openings.retain(|key, _| key.parse().ok() != Some(square));
                openings.insert(square.to_string(), kind.to_string().into());
                set(table, "openings", Some(openings.into()));
            }
            Stroke::Erase(squares) => {
                let is_lit = |light: &toml::Table| {
                    light
                        .get("at")
                        .and_then(|at| at.as_str()?.parse().ok())
                        .is_some_and(|at| squares.contains(&at))
                };
                document::remove(slot(table, "lights"), is_lit);
                for key in [Line::Wall, Line::Door].map(Line::key) {
                    let kept = listed(key).into_iter().filter(|line| !touches(line, &squares)).collect_vec();
                    if kept.len() < listed(key).len() {
                        set(table, key, (!kept.is_empty()).then(|| kept.into()));
                    }
                }
                // An opening that is gone can no longer be switched.
                for line in
                    listed(Line::Door.key()).iter().filter(|line| touches(line, &squares)).filter_map(ends)
                {
                    let leaf =
                        Segment(Point::from_squares(line[0], line[1]), Point::from_squares(line[2], line[3]));
                    if let Some(openings) = slot(table, "openings").as_table_like_mut() {
                        set(openings, &opening_square(map, leaf).to_string(), None);
                    }
                }
            }
            Stroke::Resize(_) | Stroke::Align(_) if self.is_imported(id) => {
                return Err("a Universal VTT map has a grid of its own".into());
            }
            Stroke::Resize(size) => resize(table, map, size)?,
            Stroke::Import(file) => {
                clear(table);
                set(table, "file", Some(named(&file).into()));
            }
            Stroke::Picture(file) => {
                let pixels =
                    read_picture(&file).map_err(|fault| fault.to_string())?.pixels().map(|side| side as f32);
                let to_a_square =
                    USUAL_PIXELS_TO_A_SQUARE.max(pixels[0].max(pixels[1]) / MOST_SQUARES_GUESSED);
                let size = pixels.map(|side| (side / to_a_square).max(1.0));
                clear(table);
                set(table, "size", Some(size.map(|side| side.round() as i32).to_vec().into()));
                place_picture(table, named(&file).into(), [0.0; 2], size);
            }
            Stroke::Align(alignment) => {
                let picture = map.picture.as_ref().ok_or("this map has no picture")?;
                let (at, size) = alignment.fit(picture.at, picture.squares)?;
                resize(table, map, [0, 1].map(|axis| (at[axis] + size[axis] - SLIP).ceil() as i32))?;
                let file =
                    slot(table, "picture").as_table_like().and_then(|picture| plain(picture).remove("file"));
                place_picture(table, file.ok_or("this map has no picture")?, at, size);
            }
            Stroke::Set(key, value) => set(table, key, value),
        }
        Ok(())
    }
}

impl Alignment {
    /// The place and size at which a picture's grid is the map's.
    fn fit(self, at: [f32; 2], size: [f32; 2]) -> Result<([f32; 2], [f32; 2]), String> {
        let [first, second] = self.corners;
        let span = (second[0] - first[0]).abs().max((second[1] - first[1]).abs());
        if span < SLIP {
            return Err("the two corners must be apart".into());
        }
        let scale = f32::from(self.apart) / span;
        // Most pictures are a whole number of squares, which makes up for an unsteady hand.
        let whole = (size[0] * scale).round() / size[0];
        let offsets = |scale: f32| [0, 1].map(|axis| ((first[axis] - at[axis]) * scale).rem_euclid(1.0));
        let is_whole = (whole - scale).abs() * span < SLIP
            && offsets(whole).iter().all(|&offset| offset.min(1.0 - offset) < SLIP);
        Ok(match is_whole {
            true => ([0.0; 2], size.map(|side| side * whole)),
            false => (
                offsets(scale).map(|offset| if offset < SLIP { -offset } else { 1.0 - offset }),
                size.map(|side| side * scale),
            ),
        })
    }
}

fn number(value: f32) -> toml::Value {
    let rounded = (f64::from(value) * 1000.0).round() / 1000.0;
    if rounded.fract() == 0.0 { (rounded as i64).into() } else { rounded.into() }
}

fn ends(line: &toml::Value) -> Option<[f64; 4]> {
    line.clone().try_into().ok()
}

fn touches(line: &toml::Value, squares: &[Square]) -> bool {
    let Some([x, y, to_x, to_y]) = ends(line) else { return false };
    let steps = ((to_x - x).hypot(to_y - y) * 4.0).ceil();
    (1..steps as u32).map(|step| f64::from(step) / steps).any(|along| {
        let is_within = |from: f64, to: f64, square: i32| {
            (0.0..=1.0).contains(&(from + (to - from) * along - f64::from(square)))
        };
        squares.iter().any(|square| is_within(x, to_x, square.x) && is_within(y, to_y, square.y))
    })
}

fn clear(table: &mut dyn TableLike) {
    for key in ["rows", "size", "file", "picture", "walls", "doors", "openings", "lights"] {
        set(table, key, None);
    }
}

fn place_picture(table: &mut dyn TableLike, file: toml::Value, at: [f32; 2], size: [f32; 2]) {
    let (at, size) = (at.map(number).to_vec(), size.map(number).to_vec());
    *slot(table, "picture") = Item::None;
    set(table, "picture", Some(toml! { file = file at = at size = size }.into()));
}

fn resize(table: &mut dyn TableLike, map: &Map, [width, height]: [i32; 2]) -> Result<(), String> {
    Map::check_size(width, height)?;
    if plain(table).contains_key("size") {
        set(table, "size", Some(vec![width, height].into()));
    } else {
        let (mut rows, floor) = (rows_of(map), Terrain::Floor.symbol());
        rows.resize(height as usize, Vec::new());
        rows.iter_mut().for_each(|row| row.resize(width as usize, floor));
        write_rows(table, &rows);
    }
    Ok(())
}

fn rows_of(map: &Map) -> Vec<Vec<char>> {
    let rows = map.terrain.chunks(map.width as usize);
    let mut rows = rows.map(|row| row.iter().map(|ground| ground.symbol()).collect_vec()).collect_vec();
    for (door, square) in map.doors.iter().filter_map(|door| Some((door, door.fills?))) {
        rows[square.y as usize][square.x as usize] = if door.open { '/' } else { '+' };
    }
    rows
}

fn write_rows(table: &mut dyn TableLike, rows: &[Vec<char>]) {
    let text = format!("\"\"\"\n{}\n\"\"\"", rows.iter().map(String::from_iter).join("\n"));
    set(table, "size", None);
    document::put(slot(table, "rows"), text.parse().expect("no symbol needs an escape"));
}
