//! The files in `tests/formats` were written for, or by, the release that brought in their version.
//! They are never changed: a new version adds a folder.

use std::{fs, path::Path};

use serde_json::{Value, json};
use wargrid::{
    campaign::Campaign,
    content::Flanking,
    draft::{Collection, Kind},
    files::{Source, named_rule_set},
    grid::Feet,
    names::Name,
};

use crate::{
    files_in,
    folder::{DUEL, Folder, assert_fails},
};

fn version_1() -> Folder {
    let folder = Folder::new();
    for file in files_in("tests/formats/1") {
        fs::copy(&file, folder.path("").join(file.file_name().unwrap())).unwrap();
    }
    folder
}

fn each(state: &str, key: &str) -> Value {
    let state: Value = serde_json::from_str(state).unwrap();
    state["creatures"].as_array().unwrap().iter().map(|creature| creature[key].clone()).collect()
}

#[test]
fn a_scene_of_version_1_plays() {
    let run = version_1().run("run scene.toml --json");
    assert_eq!((run.status, &*run.err), (0, ""));
    assert_eq!(each(&run.out, "name"), json!(["Zoë", "Bram", "Dun", "Hound", "Goblin"]));
    assert_eq!(each(&run.out, "at"), json!(["B2", "B4", "B4", "G2", "H5"]));
}

#[test]
fn a_rule_set_of_version_1_keeps_its_switches() {
    let rules = named_rule_set("tests/formats/1/rules.toml").unwrap();
    assert_eq!((rules.flanking, rules.blast_radius, rules.mounts), (Flanking::ToHit, Feet(15), true));
}

#[test]
fn a_library_of_version_1_keeps_its_entries() {
    let own = Collection::load(Path::new("tests/formats/1/library.toml")).unwrap();
    let names = Vec::from_iter(own.entries().iter().map(|entry| entry.name().to_string()));
    assert_eq!(names, ["rime", "spiteful", "Widow's Ring", "fen hound"]);
    assert_eq!(own.library.monster("fen hound").unwrap().hp.get(), 19);
}

#[test]
fn a_record_of_version_1_plays_back() {
    let replay = version_1().run("replay fight.wargrid --json");
    assert_eq!((replay.status, &*replay.err), (0, ""));
    assert_eq!(each(&replay.out, "hp"), json!([35, 28, 16, 0, 0]));
    assert_eq!(each(&replay.out, "at"), json!(["A3", "B2", "B2", "E4", "H5"]));
}

#[test]
fn a_campaign_of_version_1_enters_a_scene() {
    let folder = version_1();
    let script = "expect Zoë hp 35\nexpect Zoë slots 2\nexpect Zoë ac 11\nexpect Dun hp 16\nexpect gold 120";
    folder.write("next.toml", format!("script = '''{script}'''\n{DUEL}"));
    let run = folder.run("run next.toml --campaign party.campaign");
    assert_eq!(run.status, 0, "{}", run.err);
}

#[test]
fn a_file_from_a_newer_version_is_refused_and_left_as_it_is() {
    const NEWER: &str = "format 2 needs a newer Wargrid; this one reads format 1";
    let (folder, toml) = (version_1(), "novelty = true\nformat = 2\n");
    folder.write("duel.toml", DUEL);
    let party = Campaign::read(&Source::read(&folder.path("party.campaign")).unwrap()).unwrap();
    let mut own = Collection::load(&folder.path("library.toml")).unwrap();
    let stamped = |kind| format!(r#"{{"wargrid": "{kind}", "format": 2, "novelty": true}}"#);
    for (file, text, line) in [
        ("library.toml", toml.into(), "run scene.toml"),
        ("rules.toml", toml.into(), "run duel.toml --rules rules.toml"),
        ("scene.toml", toml.into(), "run scene.toml"),
        ("fight.wargrid", stamped("record"), "run duel.toml --record fight.wargrid"),
        ("party.campaign", stamped("campaign"), "run duel.toml --campaign party.campaign"),
    ] {
        folder.write(file, &text);
        assert_fails(folder.run(line), 2, NEWER);
        assert_fails(folder.run(&format!("check {file}")), 2, NEWER);
        assert_eq!(folder.read(file), text);
    }
    assert!(party.save(&folder.path("party.campaign")).unwrap_err().cause.contains(NEWER));
    assert!(own.forget(Kind::Spell, &Name::new("rime")).unwrap_err().cause.contains(NEWER));
    assert_eq!(
        [folder.read("party.campaign"), folder.read("library.toml")],
        [stamped("campaign"), toml.into()]
    );
}
