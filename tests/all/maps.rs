//! Universal VTT maps, with the quirks of the programs that export them.

use base64::{Engine, engine::general_purpose::STANDARD};
use itertools::iproduct;
use serde_json::{Value, json};
use wargrid::{
    battle::Region,
    files::{Scene, Source},
    grid::{Feet, Lamp, Light, Map, Point, Segment, Square},
};

use crate::folder::{Folder, PNG, assert_fails};

/// Cropped from a larger map, 8 squares a side.
const ORIGIN: [f64; 2] = [10.0, 20.0];

fn place(x: f64, y: f64) -> Value {
    json!({ "x": ORIGIN[0] + x, "y": ORIGIN[1] + y })
}

fn line([x, y, to_x, to_y]: [f64; 4]) -> Value {
    json!([place(x, y), place(to_x, to_y)])
}

fn segment([x, y, to_x, to_y]: [f64; 4]) -> Segment {
    Segment(Point::from_squares(x, y), Point::from_squares(to_x, to_y))
}

fn export(mut keys: Value) -> String {
    keys["resolution"] = json!({ "map_origin": place(0.0, 0.0), "map_size": { "x": 8, "y": 8 } });
    keys.to_string()
}

fn scene(keys: Value) -> Scene {
    Scene::read(Source::new("room.dd2vtt", &export(keys))).unwrap()
}

fn region(keys: Value) -> Region {
    scene(keys).opening.world.boards[0].clone()
}

fn map(keys: Value) -> Map {
    (**region(keys).board.map()).clone()
}

/// Where a point lies that is so far across a wall, and so far along it.
type Lie = fn(f64, f64) -> [f64; 2];

const DOWN: Lie = |across, along| [across, along];

/// A wall right through the map, with an opening in it.
fn divided(across: f64, [from, to]: [f64; 2], closed: bool, lie: Lie) -> Value {
    let stretch = |from, to| json!([from, to].map(|along| lie(across, along)).map(|[x, y]| place(x, y)));
    json!({
        "line_of_sight": [stretch(-9.0, from), stretch(to, 17.0)],
        "portals": [{ "bounds": stretch(from, to), "closed": closed }],
    })
}

/// With Ana and an orc in opposite corners.
#[track_caller]
fn play(keys: Value, openings: &str, script: &str) {
    let folder = Folder::new();
    folder.write("room.dd2vtt", export(keys.clone()));
    folder.write(
        "scene.toml",
        format!(
            "map = {{ file = 'room.dd2vtt', openings = {{ {openings} }} }}\nscript = '''{}'''
             hero = [{{ name = 'Ana', at = 'A1' }}]\ncreature = [{{ name = 'Orc', at = 'H8' }}]",
            script.replace(';', "\n")
        ),
    );
    let run = folder.run("run scene.toml");
    assert_eq!(run.status, 0, "{keys}\n{}", run.err);
}

#[test]
fn a_cropped_export_has_its_walls_doors_and_lights_shifted_and_clipped() {
    let map = map(json!({
        "line_of_sight": [line([1.0, 1.0, 1.0, 3.0]), line([5.0, 6.0, 900.0, 6.0]), line([-9.0, 2.0, -3.0, 2.0])],
        "portals": [{ "bounds": line([3.0, 4.0, 4.0, 4.0]) }, { "bounds": line([3.0, 14.0, 4.0, 14.0]) }],
        "lights": [{ "position": place(1.5, 2.5), "range": 4 }, { "position": place(-8.5, 2.5), "range": 4 }],
    }));
    assert_eq!(map.walls, [segment([1.0, 1.0, 1.0, 3.0]), segment([5.0, 6.0, 8.05, 6.0])]);
    assert_eq!(Vec::from_iter(map.doors.iter().map(|door| door.leaf)), [segment([3.0, 4.0, 4.0, 4.0])]);
    let at = Point::centre_of(Square::new(1, 2));
    assert_eq!(map.lamps, [Lamp { at, bright: Feet(10), dim: Feet(20), colour: Lamp::FLAME }]);
}

#[test]
fn an_export_is_judged_by_its_structure_and_not_its_format_number() {
    for format in [json!(0.2), json!(9.9), json!("2.0-beta"), Value::Null] {
        let keys = json!({ "format": format, "novelty": [1], "line_of_sight": [line([1.0, 1.0, 1.0, 3.0])] });
        assert_eq!(map(keys).walls, [segment([1.0, 1.0, 1.0, 3.0])]);
    }
    let fault = Scene::read(Source::new("room.dd2vtt", r#"{ "format": 0.3 }"#)).unwrap_err();
    assert!(fault.cause.starts_with("not a Universal VTT map: missing field `resolution`"), "{fault}");
}

#[test]
fn both_lists_of_walls_are_read_and_doors_are_placed_by_their_bounds() {
    let (wall, pillar, leaf) = ([1.0, 1.0, 1.0, 3.0], [6.0, 1.0, 6.0, 2.0], [3.0, 4.0, 4.0, 4.0]);
    let map = map(json!({
        "line_of_sight": [line(wall)],
        "objects_line_of_sight": [line(pillar)],
        "portals": [{ "position": place(7.0, 7.0), "bounds": line(leaf) }],
    }));
    assert_eq!((map.walls, map.doors[0].leaf), (vec![segment(wall), segment(pillar)], segment(leaf)));
}

#[test]
fn an_opening_that_is_not_closed_is_an_open_door_until_the_gm_says_otherwise() {
    for (openings, script) in [
        ("", "expect Ana sees Orc; move Ana H1"),
        ("E4 = 'window'", "expect Ana sees Orc; refuse move Ana H1; refuse door E4"),
        ("E4 = 'door'", "expect Ana not sees Orc; door E4; expect Ana sees Orc; move Ana H1"),
    ] {
        play(
            divided(4.0, [3.0, 4.0], false, DOWN),
            openings,
            &format!("place Ana B4; place Orc G4; {script}"),
        );
    }
}

#[test]
fn every_open_door_is_passable_and_no_closed_one_wherever_it_lies_on_the_grid() {
    let (lines, spans) = ([4.0, 4.2, 4.5], [[3.0, 4.0], [3.5, 4.5], [3.62, 4.38], [3.55, 4.2], [3.0, 3.5]]);
    let lies = [DOWN, |across, along| [along, across], |across, along| [along, 2.0 * across - along]];
    for (across, span, lie) in iproduct!(lines, spans, lies) {
        play(divided(across, span, false, lie), "", "move Ana G7; move Ana A1");
        play(divided(across, span, true, lie), "", "refuse move Ana G7");
    }
}

#[test]
fn segments_of_no_length_are_dropped() {
    let dot = [2.5, 2.5, 2.5, 2.5];
    let stutter = json!([place(1.0, 1.0), place(1.0, 1.0), place(1.0, 3.0), place(1.0, 3.0001)]);
    let region = region(json!({
        "line_of_sight": [line(dot), stutter, [place(5.5, 5.5)], []],
        "portals": [{ "bounds": line(dot) }],
    }));
    let map = region.board.map();
    assert_eq!((&map.walls[..], map.doors.len()), (&[segment([1.0, 1.0, 1.0, 3.0])][..], 0));
    assert!(region.board.fits(Square::new(2, 2).into()));
}

#[test]
fn a_map_is_lit_with_or_without_lights_whose_colours_begin_with_alpha() {
    let lit = region(json!({ "lights": [{ "position": place(1.0, 1.0), "range": 4, "color": "ff102030" }] }));
    assert_eq!((lit.light, lit.board.map().lamps[0].colour), (Light::Bright, [0x10, 0x20, 0x30]));
    play(json!({ "lights": [], "environment": { "ambient_light": "ff000000" } }), "", "expect Ana sees Orc");
}

#[test]
fn its_picture_is_a_png_a_jpeg_a_webp_or_missing() {
    // Only the headers, which give a size of 1 by 1.
    let jpeg = b"\xff\xd8\xff\xc0\0\x0b\x08\0\x01\0\x01\x01\x01\x11\0";
    let webp = b"RIFF\x16\0\0\0WEBPVP8X\x0a\0\0\0\0\0\0\0\0\0\0\0\0\0";
    for bytes in [PNG, jpeg, webp] {
        let picture = map(json!({ "image": STANDARD.encode(bytes) })).picture.unwrap();
        assert_eq!((picture.file.bytes(), picture.squares), (bytes, [8.0; 2]));
    }
    for keys in [json!({}), json!({ "image": "" }), json!({ "image": null })] {
        assert!(scene(keys.clone()).missing.is_empty() && map(keys).picture.is_none());
    }
}

#[test]
fn a_map_whose_picture_is_damaged_says_so_and_opens_with_its_walls() {
    for (image, cause) in [("?!", "it is damaged"), ("bm90ZXM", "it is not a PNG, JPEG or WebP picture")] {
        let mut keys = divided(4.0, [3.0, 4.0], true, DOWN);
        keys["image"] = image.into();
        play(keys.clone(), "", "expect Ana not sees Orc");
        let folder = Folder::new();
        folder.write("room.dd2vtt", export(keys));
        folder.write("scene.toml", "map.file = 'room.dd2vtt'");
        for (line, status) in [("run room.dd2vtt", 0), ("run scene.toml", 0), ("check scene.toml", 2)] {
            assert_fails(
                folder.run(line),
                status,
                &format!("room.dd2vtt: its picture cannot be used: {cause}"),
            );
        }
    }
}
