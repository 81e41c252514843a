//! What a file from someone else cannot make Wargrid do.

use std::path::{Component, Path};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use serde_json::json;
use wargrid::{draft::Draft, files::file_stem};

use crate::{
    files_in,
    folder::{DUEL, Folder, PNG, assert_fails},
};

#[test]
fn a_name_becomes_a_plain_file_name_on_every_platform() {
    for (name, stem) in [
        ("../../.profile", "profile"),
        (r"C:\Users\Ana\notes", "C Users Ana notes"),
        ("/", "Untitled"),
        ("a\0b\nc:stream", "a b c stream"),
        ("Con", "Con_"),
        ("lpt1.", "lpt1_"),
        ("Conan's 洞窟", "Conan's 洞窟"),
    ] {
        assert_eq!(file_stem(name), stem);
        assert!(matches!(Vec::from_iter(Path::new(stem).components())[..], [Component::Normal(_)]));
    }
    assert!(file_stem(&"𠀀".repeat(500)).len() < 200);
}

#[test]
fn names_that_look_like_paths_lead_nowhere_outside_the_chosen_folder() {
    let folder = Folder::new();
    let scene = format!("name = '../out'\nrules.name = '../out'\n{}", DUEL.replace("Ana", "../out"));
    folder.write("scene.toml", &scene);
    folder.write("drake.txt", include_str!("../samples/drake-2014.txt").replace("Marsh Drake", "../out"));
    for line in [
        "simulate scene.toml --fights 5 --records chosen",
        "import drake.txt --out chosen",
        "run scene.toml --campaign chosen/party.campaign",
    ] {
        assert_eq!(folder.run(line).status, 0, "{line}");
    }
    Draft::copy_of(&scene, &folder.path("chosen")).unwrap().save().unwrap();
    assert_eq!(
        files_in(folder.path("")),
        ["chosen", "drake.txt", "scene.toml"].map(|name| folder.path(name))
    );
    assert!(["drake.toml", "out.toml"].iter().all(|name| folder.path("chosen").join(name).exists()));
}

#[test]
fn only_a_picture_is_copied_into_a_record() {
    let folder = Folder::new();
    for (bytes, is_a_picture) in [(PNG, true), (b"the key is under the third stone", false)] {
        let encoded = STANDARD_NO_PAD.encode(bytes);
        folder.write("file.png", bytes);
        let export = json!({ "resolution": { "map_size": { "x": 4, "y": 4 } }, "image": encoded });
        folder.write("room.uvtt", export.to_string());
        for scene in [
            format!("map.picture.file = 'file.png'\n{DUEL}"),
            DUEL.replace("'A1'", "'A1', picture = 'file.png'"),
            "map.file = 'room.uvtt'".into(),
        ] {
            folder.write("scene.toml", &scene);
            let run = folder.run("run scene.toml --record R");
            assert_eq!((run.status, folder.read("R").contains(&encoded)), (0, is_a_picture), "{scene}");
            assert_eq!(run.err.contains("it is not a PNG, JPEG or WebP picture"), !is_a_picture, "{scene}");
        }
    }
}

#[test]
fn a_scene_names_only_ordinary_files() {
    let folder = Folder::new();
    for keys in [
        "map.file = '.'",
        "map = { size = [1, 1], picture.file = '.' }",
        "map.size = [1, 1]\ninclude = ['.']",
        "map.size = [1, 1]\nrules = '.'",
    ] {
        folder.write("scene.toml", keys);
        assert_fails(folder.run("check scene.toml"), 2, "this is a folder or a device, not a file");
    }
}

#[test]
fn its_text_gives_no_orders_to_the_terminal_and_makes_no_markup_in_a_report() {
    let folder = Folder::new();
    let scene = DUEL.replace("Ana", "<img src=x>").replace("Orc", "=[a](b)");
    folder.write("scene.toml", format!("name = \"\\u001b[2J<b>\"\nscript = 'start'\n{scene}"));
    assert!(folder.run("run scene.toml --record R").out.starts_with("\u{fffd}[2J<b>"));
    folder.run("replay R --report fight.md");
    let report = folder.read("fight.md");
    assert!(report.contains(r"\<img src=x\>") && report.contains(r"=\[a\](b)"), "{report}");
    assert!(!report.replace(r"\<", "").replace(r"\[", "").contains(['<', '[', '\u{1b}']), "{report}");
}
