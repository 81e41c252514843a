//! Whatever is past a limit in `docs/limits.md` is refused with its file, its place and the cause.

use std::fs::File;

use itertools::Itertools;
use serde_json::json;

use crate::folder::{DUEL, Folder, PNG, assert_fails};

/// So many lines, with each `N` counted up.
fn many(count: usize, line: &str) -> String {
    (1..=count).map(|number| line.replace('N', &number.to_string()) + "\n").join("")
}

/// The last figure of a cause is the limit, which the manual must state.
#[track_caller]
fn assert_refused(folder: &Folder, line: &str, place: &str, cause: &str) {
    let outcome = folder.run(line);
    assert!(outcome.err.contains(&format!("{place}: ")), "{}", outcome.err);
    assert_fails(outcome, if cause.starts_with("refused") { 1 } else { 2 }, cause);
    let limit = cause.split(|c: char| !c.is_ascii_digit()).rfind(|figure| !figure.is_empty()).unwrap();
    let manual = include_str!("../../docs/limits.md").replace(',', "");
    assert!(manual.split(|c: char| !c.is_ascii_digit()).contains(&limit), "{cause}");
}

#[test]
fn a_scene_past_a_limit_is_refused() {
    let folder = Folder::new();
    folder.write("empty.toml", "");
    folder.write("large.png", [PNG, &vec![0; 20 << 20]].concat());
    folder.write("vast.png", [&PNG[..16], &[0, 0, 50, 0, 0, 0, 50, 0], &PNG[24..]].concat());
    let on_a_map = |keys: String| format!("map.size = [500, 500]\n{keys}");
    let list =
        |key: &str, count, entry: &str| format!("{key} = [{}]\n", many(count, entry).replace('\n', ","));
    let crowd = |count: usize, keys: &str| {
        let square = |n: usize| wargrid::grid::Square::new(n as i32 % 500, n as i32 / 500);
        let mut entries = (0..count).map(|n| format!("{{ name = 'C{n}', at = '{}', {keys} }}", square(n)));
        on_a_map(format!("creature = [{}]\n", entries.join(",")))
    };
    let tome = format!("item = [{{ name = 'tome', note = '{}' }}]", "x".repeat(4 << 20));
    for (scene, line, cause) in [
        ("map.size = [501, 1]".into(), 1, "a map is 1 to 500"),
        (on_a_map(list("map.walls", 50_001, "[0, 0, 1, 1]")), 1, "a map has at most 50000 walls"),
        (on_a_map(list("map.walls", 501, "[0, 0, 1, 1]")), 1, "at most 500 walls touch one square"),
        (on_a_map(list("map.lights", 2001, "{ at = 'A1' }")), 1, "at most 2000 lights"),
        (on_a_map(many(16, "maps.mN.size = [1, 1]")), 17, "at most 16 maps"),
        (on_a_map("map.picture.file = 'vast.png'".into()), 2, "a picture has 1 to 128000000 pixels"),
        (crowd(8, "picture = 'large.png'"), 2, "is at most 160 MB"),
        (crowd(2001, ""), 2, "at most 2000 creatures"),
        (crowd(1, &list("carrying", 20_001, "'club'").replace('\n', "")), 2, "at most 20000 items"),
        (crowd(16, "holding = ['tome']") + &tome, 2, "at most 64 MB in all"),
        (crowd(1, &list("spells", 401, "'light'").replace('\n', "")), 2, "at most 400 spells"),
        (crowd(1, "multiattack = '17 bite'"), 2, "at most 16 attacks"),
        (crowd(1, &format!("side = '{}'", "x".repeat(81))), 2, "at most 80 characters"),
        (on_a_map(list("include", 65, "'empty.toml'")), 2, "at most 64 files"),
        (on_a_map(list("trait", 5001, "{ name = 'tN' }")), 2, "at most 5000 of each"),
        (on_a_map("item = [{ name = 'axe', damage = '1001d6 fire' }]".into()), 2, "1 to 1000 dice"),
        (on_a_map(format!("script = '''{}'''", many(10_001, "end"))), 10_002, "at most 10000 lines"),
    ] {
        folder.write("scene.toml", scene);
        assert_refused(&folder, "check scene.toml", &format!("scene.toml:{line}"), cause);
    }
}

#[test]
fn a_command_past_a_limit_is_refused() {
    let folder = Folder::new();
    for (command, cause) in [
        ("wait 36501d".into(), "up to 36500d"),
        ("until round 1002".into(), "refused: that is more than 1000 rounds ahead"),
        ("add rat C3 --count 51".into(), "refused: 1 to 50 creatures"),
        (format!("move Ana {}", "A2 ".repeat(501)), "at most 500 squares"),
        (format!("dice Ana attack {}", "1 ".repeat(140_000)), "at most 256 KB"),
    ] {
        folder.write("scene.toml", format!("script = '''start\n{command}'''\n{DUEL}"));
        assert_refused(&folder, "run scene.toml", "scene.toml:2", cause);
    }
    let script = "script = '''add rat C3 --count 38\nstart\nuntil round 502'''";
    folder.write("scene.toml", format!("{script}\n{}", DUEL.replace("4, 4", "9, 9")));
    assert_fails(folder.run("run scene.toml"), 1, "more than 500 rounds ahead");
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let folder = Folder::new();
    File::create(folder.path("huge")).unwrap().set_len((256 << 20) + 1).unwrap();
    assert_refused(&folder, "check huge", "huge", "a file is at most 256 MB");

    let long_walls =
        (0..2100).map(|y| json!([{ "x": 0, "y": y % 500 }, { "x": 500, "y": y % 500 }])).collect_vec();
    let export = json!({ "resolution": { "map_size": { "x": 500, "y": 500 } }, "line_of_sight": long_walls });
    for (task, text, cause) in [
        ("check", "#".repeat((8 << 20) + 1), "a TOML file is at most 8 MB"),
        ("check", export.to_string(), "walls touch at most 1000000 squares"),
        ("import", " ".repeat((32 << 20) + 1), "at most 32 MB"),
        ("import", json!(vec![0; 5001]).to_string(), "at most 5000 stat blocks"),
        ("import", "Bite. ".repeat(11_000), "a stat block is at most 64 KB"),
        (
            "import",
            json!({ "name": "x".repeat(66_000) }).to_string(),
            "entry 1: a stat block is at most 64 KB",
        ),
    ] {
        folder.write("file", text);
        assert_refused(&folder, &format!("{task} file"), "file", cause);
    }
}

#[test]
fn rule_sets_extend_each_other_only_so_deep() {
    let folder = Folder::new();
    folder.write("0.toml", "extends = 'srd5'");
    (1..=16).for_each(|n| folder.write(&format!("{n}.toml"), format!("extends = '{}.toml'", n - 1)));
    assert_eq!(folder.run("check 15.toml").status, 0);
    assert_refused(&folder, "check 16.toml", "0.toml:1", "more than 16 deep");
}
