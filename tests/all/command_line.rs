//! What each subcommand prints, and its exit status.

use std::fs;

use serde_json::Value;

use crate::{
    files_in,
    folder::{DUEL, Folder, assert_fails},
    outcome, wargrid,
};

impl Folder {
    /// With the record of a skirmish in `R`.
    fn after_a_skirmish() -> (Self, Value) {
        let folder = Self::new();
        fs::copy("benches/skirmish.toml", folder.path("skirmish.toml")).unwrap();
        let run = folder.run("run skirmish.toml --auto --seed 1 --record R --json");
        assert_eq!(run.status, 0, "{}", run.err);
        (folder, serde_json::from_str(&run.out).unwrap())
    }
}

#[test]
fn bots_finish_the_skirmish_the_same_way_each_time() {
    let (folder, state) = Folder::after_a_skirmish();
    let losers =
        state["creatures"].as_array().unwrap().iter().filter(|creature| creature["side"] != state["winner"]);
    assert_eq!(losers.map(|loser| &loser["life"]).collect::<Vec<_>>(), ["dead"; 4]);

    let first = folder.read("R");
    folder.run("run skirmish.toml --auto --seed 1 --record R");
    assert_eq!(folder.read("R"), first);
    let replay = folder.run("replay R --verify --json");
    assert_eq!((replay.status, serde_json::from_str::<Value>(&replay.out).unwrap()), (0, state));
    folder.run("run skirmish.toml --auto --seed 2 --record R");
    assert_ne!(folder.read("R").lines().nth(1), first.lines().nth(1));
}

#[test]
fn a_replay_stops_at_the_nth_command() {
    let (folder, _) = Folder::after_a_skirmish();
    let round = |to| {
        serde_json::from_str::<Value>(&folder.run(&format!("replay R --json --to {to}")).out).unwrap()["round"].clone()
    };
    assert_eq!([round(0), round(1)], [0, 1]);
}

#[test]
fn an_altered_record_diverges_and_a_damaged_one_is_named() {
    let (folder, _) = Folder::after_a_skirmish();
    let record = folder.read("R");
    folder.write("altered", record.replacen("\"outcome\":\"miss\"", "\"outcome\":\"hit\"", 1));
    assert_eq!(folder.run("replay altered").status, 0);
    assert_fails(folder.run("replay altered --verify"), 1, "diverges");

    folder.write("torn", &record[..record.len() - 20]);
    let torn = folder.run("replay torn");
    assert!(torn.out.contains("Round 2"));
    assert_fails(torn, 2, &format!("torn:{}: the last line was cut short", record.lines().count()));

    folder.write(
        "stranger",
        record.replacen(
            "\"turn-began\":{\"who\":{\"creature\":",
            "\"turn-began\":{\"who\":{\"creature\":9",
            1,
        ),
    );
    assert_fails(
        folder.run("replay stranger"),
        2,
        "stranger:2: this line is damaged: there is no creature 9",
    );
    folder.write("respelled", record.replacen("\"who\":{\"creature\":0}", "\"who\":[99]", 1));
    assert_fails(folder.run("replay respelled"), 2, "there is no creature 99");
}

#[test]
fn a_record_never_replaces_another_kind_of_file() {
    let folder = Folder::new();
    folder.write("duel.toml", DUEL);
    assert_fails(folder.run("run duel.toml --record duel.toml"), 2, "not a record");
    assert_eq!(folder.read("duel.toml"), DUEL);
}

#[test]
fn a_script_that_fails_is_told_from_one_that_is_bad() {
    let folder = Folder::new();
    for (line, status, message) in [
        ("expect Ana hp 3", 1, "duel.toml:6: expected Ana hp 3, found 10"),
        ("move Ana B1", 1, "duel.toml:6: refused: Orc is in the way"),
        ("refuse dodge Ana", 1, "duel.toml:6: expected a refusal"),
        ("dice Ana attack 5", 1, "duel.toml:6: the 5 is still queued"),
        ("choose Orc opportunity-attack no", 1, "duel.toml:6: the answer is still queued"),
        ("atack Ana Orc", 2, r#"duel.toml:6: unknown command "atack"; did you mean "attack"?"#),
        ("refuse attack Ana Ork", 2, r#"duel.toml:6: unknown creature "Ork"; did you mean "Orc"?"#),
        ("expect Ana not pron", 2, r#"did you mean "prone"?"#),
    ] {
        folder.write("duel.toml", format!("{DUEL}script = '''\n# a comment\n{line}\n'''"));
        assert_fails(folder.run("run duel.toml"), status, message);
        assert_eq!(folder.run("check duel.toml").status, status / 2 * 2);
    }
}

#[test]
fn several_scenes_all_run_and_the_worst_status_wins() {
    let folder = Folder::new();
    folder.write("duel.toml", DUEL);
    let run = folder.run("run missing.toml duel.toml --rules rukh");
    assert!(run.out.contains("duel (rukh rules"));
    assert_fails(run, 2, "missing.toml: cannot be read");
}

#[test]
fn a_fight_that_cannot_end_is_called_off() {
    let folder = Folder::new();
    folder.write("walled.toml", DUEL.replace("map.size = [4, 4]", "map.rows = '.#.'").replace("B1", "C1"));
    assert!(folder.run("run walled.toml --auto").out.contains("No winner after 200 rounds"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_and_names_the_commands_that_need_none() {
    let reason = if cfg!(feature = "gui") { "There is no display" } else { "This build has no window" };
    assert_fails(outcome(&mut wargrid()), 2, reason);
    assert_fails(
        outcome(wargrid().env("DISPLAY", "nonsense")),
        2,
        "wargrid run, wargrid replay, wargrid check",
    );
}

#[test]
fn a_printed_rule_set_explains_itself_and_reads_back_the_same() {
    let folder = Folder::new();
    assert!(folder.run("rules").out.contains("rukh: ready, attunement, identification, critical-hits"));
    let printed = folder.run("rules house").out;
    assert!(
        printed.contains("# Creatures can ride. A controlled mount shares its rider's turn.\nmounts = true")
    );
    folder.write("ours.toml", &printed);
    assert!(folder.run("check ours.toml").out.contains("the rule set \"ours\""));
    assert_eq!(folder.run("rules ours.toml").out, printed.replacen("house", "ours", 1));
    assert_fails(folder.run("rules huose"), 2, r#"did you mean "house"?"#);
}

#[test]
fn bots_can_finish_every_bundled_scene() {
    for scene in files_in("scenes") {
        let run = outcome(wargrid().arg("run").arg(&scene).args(["--auto", "--seed", "1", "--json"]));
        assert_eq!(run.status, 0, "{}", run.err);
        assert!(serde_json::from_str::<Value>(&run.out).unwrap()["turn"].is_null(), "{}", scene.display());
    }
}

#[test]
fn import_reports_and_writes_a_file_that_a_scene_can_include() {
    let folder = Folder::new();
    let monster = serde_json::json!([{
        "name": "Mire Hare", "size": "Small", "type": "beast", "challenge_rating": 0, "hit_points": 7,
        "armor_class": [{ "type": "dex", "value": 12 }],
        "strength": 6, "dexterity": 14, "constitution": 10, "intelligence": 2, "wisdom": 12, "charisma": 4,
        "actions": [
            { "name": "Kick", "desc": "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 4 (1d4 + 2) bludgeoning damage." },
            { "name": "Thump", "desc": "Every hare in the mire learns of the danger." },
        ],
    }]);
    folder.write("hares.json", monster.to_string());
    let report: Value = serde_json::from_str(&folder.run("import hares.json --json --out lib").out).unwrap();
    assert_eq!(["creatures", "actions", "automated"].map(|key| &report[key]), [1, 2, 1]);

    let scene = DUEL.replace("name = 'Orc',", "name = 'Orc', base = 'mire hare',");
    folder.write("scene.toml", format!("include = ['lib/hares.toml']\nscript = 'expect Orc hp 7'\n{scene}"));
    assert_eq!(folder.run("run scene.toml").status, 0);

    folder.write("lib/hares.toml", "# edited");
    assert_fails(folder.run("import hares.json --out lib"), 2, "cannot be written");
    assert_eq!(folder.read("lib/hares.toml"), "# edited");
}

#[test]
fn an_arrival_that_is_undone_keeps_its_name_in_the_story_and_its_record_plays() {
    let folder = Folder::new();
    let script = "add wolf C1 --count 2 --side wild\ndamage 'Wolf 2' 1\nundo\nundo\nadd bat C1\nundo\nredo\ndamage Bat 1";
    folder.write("scene.toml", format!("script = \"\"\"{script}\"\"\"\n{DUEL}"));
    let run = folder.run("run scene.toml --record R");
    assert!(run.out.contains("Wolf 2 takes 1") && run.out.contains("Bat takes 1"), "{}{}", run.out, run.err);
    assert_eq!(folder.run("replay R --verify").status, 0);

    let without_the_bat: String = folder
        .read("R")
        .lines()
        .take(7)
        .chain(folder.read("R").lines().skip(8))
        .flat_map(|line| [line, "\n"])
        .collect();
    folder.write("R", without_the_bat);
    assert!(folder.run("replay R").err.contains("there is no creature 2"));
}

#[test]
fn a_report_tells_each_side_only_what_it_saw() {
    let folder = Folder::new();
    let lurker = "{ name = 'Lurker', at = 'D4', conditions = ['hidden'] }, { name = 'Orc'";
    let script = "script = '''start\ndamage Lurker 3\ndamage Ana 2'''\n";
    folder.write("scene.toml", script.to_owned() + &DUEL.replace("{ name = 'Orc'", lurker));
    assert_eq!(folder.run("run scene.toml --record R").status, 0);

    folder.run("replay R --report gm.md");
    folder.run("replay R --report party.md --as Party");
    assert!(folder.read("gm.md").contains("Lurker takes 3"));
    for told in [folder.read("party.md"), folder.run("replay R --as party").out] {
        assert!(told.contains("Ana takes 2") && !told.contains("Lurker"), "{told}");
    }
    assert_fails(folder.run("replay R --as pary"), 2, r#"did you mean "party"?"#);
}

#[test]
#[cfg(feature = "gui")]
fn a_record_is_filmed_and_drawn_with_no_display() {
    let folder = Folder::new();
    folder.write("duel.toml", format!("script = 'move Ana A3'\n{DUEL}"));
    folder.run("run duel.toml --record R");
    let export = folder.run("replay R --gif film.gif --png end.png --charts charts.png");
    assert_eq!(export.status, 0, "{}", export.err);
    folder.run("replay R --to 0 --png start.png");

    let [start, end, charts] = ["start.png", "end.png", "charts.png"]
        .map(|name| image::open(folder.path(name)).unwrap().into_rgb8());
    assert_eq!([start.dimensions(), charts.dimensions()], [(1920, 1080); 2]);
    assert!(start != end, "the token has moved");
    let film = gif::Decoder::new(fs::File::open(folder.path("film.gif")).unwrap()).unwrap();
    assert!(film.into_iter().filter(Result::is_ok).count() > 2);

    assert_fails(folder.run("replay R --png duel.toml"), 2, "not a .png file");
    assert!(folder.read("duel.toml").contains("move Ana A3"));
}

#[test]
fn simulate_compares_rule_sets_and_saves_fights_that_verify() {
    let folder = Folder::new();
    folder.write("duel.toml", DUEL);
    let line = "simulate duel.toml --fights 30 --seed 4 --rules srd5 --rules house --json";
    let run = folder.run(&format!("{line} --threads 3 --records saved"));
    assert_eq!(run.status, 0, "{}", run.err);
    assert_eq!(run.out, folder.run(&format!("{line} --threads 1")).out);

    let odds: Value = serde_json::from_str(&run.out).unwrap();
    for (column, rules) in ["srd5", "house"].into_iter().enumerate() {
        let result = &odds["results"][column];
        let endings = [&result["wins"]["party"], &result["wins"]["foes"], &result["draws"]];
        assert_eq!((&result["rules"], &result["fights"]), (&rules.into(), &30.into()));
        assert_eq!(endings.map(|count| count.as_u64().unwrap()).iter().sum::<u64>(), 30);
    }
    for (record, winner) in [("1-best", "party"), ("2-worst", "foes")] {
        let replay = folder.run(&format!("replay saved/{record}.wargrid --verify --json"));
        assert_eq!(replay.status, 0, "{}", replay.err);
        assert_eq!(serde_json::from_str::<Value>(&replay.out).unwrap()["winner"], winner);
    }
}

#[test]
fn simulate_prints_a_table_and_refuses_what_is_no_fight() {
    let folder = Folder::new();
    folder.write("duel.toml", DUEL.replace("'A1'", "'A1', hp = 900, ac = 30"));
    let table = folder.run("simulate duel.toml --fights 10 --seed 1").out;
    let words = table.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        words.contains("Won by party 100.0% ± 27.8") && words.contains("Ana dies 0.0% ± 27.8"),
        "{table}"
    );

    folder.write("alone.toml", "map.size = [4, 4]\nhero = [{ name = 'Ana', at = 'A1' }]");
    assert_fails(folder.run("simulate alone.toml"), 2, "two sides");
    assert_fails(folder.run("simulate duel.toml --fights 0"), 2, "--fights");
}

#[test]
fn each_shell_is_told_of_the_subcommands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        let script = outcome(wargrid().args(["completions", shell])).out;
        assert!(["wargrid", "simulate", "figures-only"].iter().all(|word| script.contains(word)), "{script}");
    }
    assert_fails(outcome(wargrid().args(["completions", "csh"])), 2, "bash");
}
