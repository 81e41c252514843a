use std::fs;

use super::*;
use crate::{
    battle::Lookup,
    content::{Ability, Flanking, RuleSet},
    grid::{Board, Feet, Lamp, Light, MapId, Point, Square},
    table::Table,
};

const SCENE: &str = r#"rules = "srd5"
[map]
rows = """
....
.#..
"""
[[hero]]
name = "Ana"
at = "A1"
holding = ["mace"]
[[creature]]
name = "Snag"
base = "goblin"
at = "D1"
abilities = { str = 18 }
"#;

fn read(text: &str) -> Result<Scene, Fault> {
    Scene::read(Source::new("scene.toml", text))
}

#[test]
fn a_base_is_overridden_key_by_key() {
    let scene = read(SCENE).unwrap();
    let snag = &scene.opening.creatures[1].stats;
    assert_eq!((snag.abilities[Ability::Str], snag.abilities[Ability::Dex], snag.ac), (18, 14, 15));
}

#[test]
fn a_scene_reads_the_same_however_it_was_saved() {
    let clean = read(SCENE).unwrap().opening;
    for untidy in [
        format!("\u{feff}{SCENE}"),
        SCENE.replace('\n', "\r\n"),
        SCENE.replace('\n', "  \n\n    "),
        SCENE.replace("name =", "Name =").replace("[[hero]]", "[[HERO]]").replace("str", "STR"),
        SCENE
            .replace("goblin", " Goblin")
            .replace("mace", "MACE")
            .replace("D1", "d1")
            .replace("srd5", "SRD5"),
    ] {
        assert_eq!(read(&untidy).unwrap().opening, clean, "{untidy}");
    }
}

#[test]
fn equipment_answers_to_its_name_in_the_srd_list() {
    for (listed, spoken) in [
        ("Crossbow, light", "light crossbow"),
        ("Rope, hempen (50 feet)", "hempen rope"),
        ("Barding: Plate", "plate barding"),
    ] {
        assert_eq!(read(&SCENE.replace("mace", listed)).unwrap().opening.items[0].make.name.as_str(), spoken);
    }
}

#[test]
fn each_fault_has_its_line_its_cause_and_the_nearest_name() {
    for (good, bad, message) in [
        ("holding", "holdnig", r#"10: unknown key "holdnig"; did you mean "holding"?"#),
        ("name = \"Ana\"", "nmae = \"Ana\"", r#"8: unknown key "nmae"; did you mean "name"?"#),
        ("[map]", "[mpa]", r#"2: unknown key "mpa"; did you mean "map"?"#),
        ("goblin", "gobblin", r#"13: unknown monster "gobblin"; did you mean "goblin"?"#),
        ("mace", "mase", r#"10: unknown item "mase"; did you mean "mace"?"#),
        ("srd5", "srd", r#"1: unknown rule set "srd"; did you mean "srd5"?"#),
        ("str =", "stx =", r#"15: abilities: unknown ability "stx"; did you mean "str"?"#),
        ("D1", "B2", "14: Snag at B2 is in a wall; the nearest free square is B1"),
        ("D1", "A1", "14: Snag at A1 is on the same square as Ana; the nearest free square is B1"),
        ("D1", "E1", "14: Snag at E1 is off the map, which ends at D2; the nearest free square is D1"),
        (
            "abilities = { str = 18 }",
            "traits = ['trained-mont']",
            r#"15: unknown trait "trained-mont"; did you mean "trained mount"?"#,
        ),
        ("abilities = { str = 18 }", "load = -1", "15: a load cannot be negative"),
        (
            "abilities = { str = 18 }",
            "script = 'start'",
            r#"15: unknown key "script" here; the scene's own keys go above the first [table]"#,
        ),
        ("Snag", "ANA", r#"12: two creatures are named "ANA""#),
        (".#..", ".#.", "5: this row has 3 squares, but the first has 4"),
        (
            "at = \"A1\"",
            "at = \"A1\"\nhp = 0",
            "10: hp: invalid value: integer `0`, expected a whole number above 0",
        ),
        ("rules = \"srd5\"", "format = 2", "1: format 2 needs a newer Wargrid; this one reads format 1"),
    ] {
        assert_eq!(read(&SCENE.replace(good, bad)).unwrap_err().to_string(), format!("scene.toml:{message}"));
    }
}

#[test]
fn rule_sets_extend_presets_and_files_but_not_themselves() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("ours.toml", "extends = 'rukh'\nflanking = false\nartifacts = true");
    write("loop.toml", "extends = 'loop.toml'");
    let scene = |rules: &str| {
        Scene::read(Source::new(folder.path().join("scene.toml"), &SCENE.replace("\"srd5\"", rules)))
    };

    let rules = scene("'ours.toml'").unwrap().opening.world.rules;
    assert_eq!((rules.name.as_str(), rules.flanking, rules.artifacts), ("ours", Flanking::Off, true));
    let rules = scene("{ extends = 'ours.toml', Flanking = 'To Hit' }").unwrap().opening.world.rules;
    assert_eq!((rules.flanking, rules.artifacts), (Flanking::ToHit, true));
    assert!(scene("'loop.toml'").unwrap_err().cause.contains("in a circle"));
    assert!(presets().all(|preset| named_rule_set(preset).unwrap().name == preset));
}

#[test]
fn a_saved_rule_set_holds_only_what_differs() {
    let base = named_rule_set("rukh").unwrap();
    let mut ours = RuleSet { name: "ours".into(), ..base.clone() };
    ours.flip("flanking", "to-hit".into());
    ours.flip("blast-radius", 15.into());
    let text = write_rule_set(&ours, Some(&base));
    let keys: Vec<_> = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    assert_eq!(keys, [r#"extends = "rukh""#, "blast-radius = 15", r#"flanking = "to-hit""#]);
    assert_eq!(read_rule_set(&Source::new("ours.toml", &text)).unwrap(), ours);
}

#[test]
fn an_exported_map_is_shifted_clipped_and_cleaned() {
    let export = r#"{
        "format": 9.9,
        "resolution": { "map_origin": { "x": 10, "y": 20 }, "map_size": { "x": 4, "y": 4 } },
        "line_of_sight": [[{ "x": 50, "y": 50 }, { "x": 60, "y": 50 }], [{ "x": 11, "y": 21 }, { "x": 11, "y": 21 }]],
        "objects_line_of_sight": [[{ "x": 12, "y": -900 }, { "x": 12, "y": 22 }], [{ "x": 12, "y": 23 }, { "x": 12, "y": 99 }]],
        "portals": [{ "position": { "x": 0, "y": 0 }, "bounds": [{ "x": 12, "y": 22 }, { "x": 12, "y": 23 }], "closed": true }]
    }"#;
    let board = Board::new(uvtt::read(&Source::new("room.uvtt", export)).unwrap());
    assert_eq!((board.map().walls.len(), board.map().doors.len()), (2, 1));
    let across = |board: &Board, y| board.in_sight(Square::new(1, y).into(), Square::new(2, y).into());
    assert_eq!([0, 2].map(|y| across(&board, y)), [false, false]);
    assert_eq!([0, 2].map(|y| across(board.unlocked(), y)), [false, true]);
}

#[test]
fn an_exported_maps_lights_are_shifted_and_keep_their_colours() {
    let export = r#"{
        "resolution": { "map_origin": { "x": 10, "y": 20 }, "map_size": { "x": 4, "y": 4 } },
        "lights": [
            { "position": { "x": 11.5, "y": 22.5 }, "range": 4, "color": "ff102030" },
            { "position": { "x": 1.5, "y": 2.5 }, "range": 4 }
        ]
    }"#;
    let scene = Scene::read(Source::new("room.uvtt", export)).unwrap();
    let table = Table::set(&scene, None);
    let region = table.world().region(MapId::default());
    let lamp = Lamp {
        at: Point::centre_of(Square::new(1, 2)),
        bright: Feet(10),
        dim: Feet(20),
        colour: [16, 32, 48],
    };
    assert_eq!(table.world().board(MapId::default()).map().lamps, [lamp]);
    assert_eq!(region.light, Light::Bright);
}

#[test]
fn a_scene_draws_on_the_files_it_includes_and_names_their_faults() {
    let folder = tempfile::tempdir().unwrap();
    let read_with = |library: &str| {
        fs::write(folder.path().join("ours.toml"), library).unwrap();
        let scene = format!("include = ['ours.toml']\n{}", SCENE.replace("goblin", "imp king"));
        Scene::read(Source::new(folder.path().join("scene.toml"), &scene))
    };
    let monster = "[[monster]]\nname = 'Imp King'\nbase = 'imp'\n";
    let king = &read_with(&format!("{monster}hp = 77")).unwrap().opening.creatures[1].stats;
    assert_eq!((king.hp.get(), king.ac), (77, 13));
    for (library, message) in [
        (format!("{monster}spells = ['firebal']"), "fireball"),
        (format!("{monster}traits = ['pack tactic']"), "pack tactics"),
        (format!("{monster}multiattack = '2 kick'"), "kick"),
        (format!("{monster}actions = {{ name = 'hex', effects = {{ give = 'poisond' }} }}"), "poisoned"),
        (format!("{monster}{monster}"), "two of these are named"),
    ] {
        let fault = read_with(&library).unwrap_err().to_string();
        assert!(fault.contains("ours.toml:") && fault.contains(message), "{fault}");
    }
}

#[test]
fn switches_that_cannot_work_together_are_refused_with_the_reason() {
    for (switches, reason) in [
        ("extends = 'phased', opening-turns = true", "phases have none"),
        ("extends = 'srd5', initiative = 'phased'", "phases need base"),
        ("extends = 'roll-under', delay = true", "delay needs initiative"),
    ] {
        let fault =
            Scene::read(Source::new("scene.toml", &format!("map.size = [2, 2]\nrules = {{ {switches} }}")))
                .unwrap_err();
        assert!(fault.place.ends_with(":2") && fault.cause.contains(reason), "{fault}");
    }
}
