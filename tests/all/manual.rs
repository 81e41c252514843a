//! The examples in `docs/` do what they say.

use std::fs;

use itertools::Itertools;
use serde_json::Value;
use wargrid::{command::Verb, files::bundled_scenes};

use crate::{
    files_in,
    folder::{DUEL, Folder},
};

fn pages() -> impl Iterator<Item = String> {
    let pages = files_in("docs").into_iter().filter(|path| path.extension().is_some_and(|kind| kind == "md"));
    pages.map(|path| fs::read_to_string(path).unwrap())
}

fn examples(language: &str) -> Vec<String> {
    let of_page = |page: String| {
        let blocks = page.split("```").skip(1).step_by(2);
        blocks.filter_map(|block| Some(block.strip_prefix(language)?.to_owned())).collect_vec()
    };
    let all = pages().flat_map(of_page).collect_vec();
    assert!(!all.is_empty(), "no example is in {language}");
    all
}

#[test]
fn every_toml_example_is_valid_and_each_scene_passes_its_script() {
    let folder = Folder::new();
    for example in examples("toml") {
        folder.write("example.toml", &example);
        let check = folder.run("check example.toml");
        let last = if check.out.contains("a scene of") { folder.run("run example.toml") } else { check };
        assert_eq!(last.status, 0, "{example}\n{}", last.err);
    }
}

#[test]
fn every_example_of_a_subcommand_runs() {
    let folder = Folder::new();
    fs::create_dir(folder.path("scenes")).unwrap();
    bundled_scenes()
        .for_each(|scene| folder.write(&format!("scenes/{}", scene.path.display()), &*scene.text));
    for line in examples("sh").iter().flat_map(|example| example.lines()) {
        let Some(arguments) = line.split(['#', '>']).next().unwrap().strip_prefix("wargrid ") else {
            continue;
        };
        let is_long = arguments.starts_with("simulate") && !arguments.contains("--fights");
        let run = folder.run(&format!("{arguments} {}", if is_long { "--fights 2" } else { "" }));
        assert_eq!(run.status, 0, "{line}\n{}", run.err);
    }
}

#[test]
fn the_example_of_a_final_state_has_the_keys_that_are_printed() {
    let folder = Folder::new();
    folder.write("duel.toml", DUEL);
    let keys = |text: &str| {
        let state: Value = serde_json::from_str(text).unwrap();
        [&state, &state["creatures"][0]].map(|part| part.as_object().unwrap().keys().sorted().join(" "))
    };
    let example = examples("json").into_iter().find(|example| example.contains("winner")).unwrap();
    assert_eq!(keys(&example), keys(&folder.run("run duel.toml --json").out));
}

#[test]
fn every_command_is_in_the_manual() {
    let manual = pages().join("");
    for verb in Verb::ALL {
        assert!([' ', '`'].iter().any(|end| manual.contains(&format!("`{verb}{end}"))), "{verb}");
    }
}
