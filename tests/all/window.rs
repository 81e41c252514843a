//! The real window, driven by real clicks. It needs an X display of at least 1440 by 810 with
//! `xdotool` and ImageMagick, so it runs only when asked for: see `.ci/run`.

use std::{
    fs,
    path::Path,
    process::{Child, Command},
    thread::sleep,
    time::{Duration, Instant},
};

use itertools::Itertools;
use tempfile::TempDir;
use wargrid::{
    battle::{Cost, Lookup},
    content::Condition,
    files::{Scene, Source},
    grid::Square,
    record::{Entry, Record},
};

use crate::{outcome, wargrid};

/// 22 by 12 squares fill the map's frame at 50 pixels each.
const SCENE: &str = r#"
seed = 3
rules = { extends = "srd5", artifacts = true }
map.size = [22, 12]
hero = [
  { name = "Ana", at = "F6", initiative = 20, hp = 500, holding = ["mace"], carrying = ["tear of life"], active = ["tear of life"] },
  { name = "Ben", at = "N6", initiative = 10, hp = 500, carrying = ["root of knowledge"], active = ["root of knowledge"] },
]
creature = [{ name = "Orc", at = "G6", initiative = 5, hp = 500 }]
"#;

const MAIN_BUTTON: (i32, i32) = (1085, 740);
const UNDO_BUTTON: (i32, i32) = (1222, 38);
const TV_BUTTON: (i32, i32) = (1360, 38);
const FIRST_IN_ITS_MENU: (i32, i32) = (1230, 86);
const PARTY_REAL_DICE: (i32, i32) = (263, 734);
const CONTINUE: (i32, i32) = (1085, 158);
const FIRST_SCENE: (i32, i32) = (220, 400);
const MARGIN_OF_A_DIALOG: (i32, i32) = (1088, 640);
const NEW_SCENE: (i32, i32) = (1125, 158);
const WALL_TOOL: (i32, i32) = (558, 760);
const BESTIARY_TAB: (i32, i32) = (1220, 108);
const SIDE_MENU: (i32, i32) = (1290, 206);
const PARTY_IN_IT: (i32, i32) = (1280, 280);
const ABOLETH: (i32, i32) = (1250, 264);
const ACOLYTE: (i32, i32) = (1250, 301);
const ODDS_BAR: (i32, i32) = (1270, 780);
const SAVE_AND_PLAY: (i32, i32) = (1250, 38);
const FOES_TINT: &str = "191,111,104";
const GOLD: &str = "233,185,90";
const CARD: &str = "35,38,50";
const PANEL: &str = "25,27,36";

struct Window {
    process: Child,
    home: TempDir,
}

impl Drop for Window {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn xdotool(arguments: &str) -> String {
    outcome(Command::new("xdotool").args(arguments.split(' '))).out
}

#[track_caller]
fn wait_for(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !happened() {
        assert!(Instant::now() < deadline, "never saw {what}");
        sleep(Duration::from_millis(100));
    }
}

fn shows((x, y): (i32, i32), colour: &str) -> bool {
    let crop = format!("1x1+{x}+{y}");
    outcome(Command::new("import").args(["-window", "root", "-depth", "8", "-crop", &crop, "txt:"]))
        .out
        .contains(colour)
}

/// A key press skips any animation, so that the click is not taken for one that does.
fn click((x, y): (i32, i32)) {
    xdotool(&format!("key shift sleep 0.4 mousemove {x} {y} sleep 0.6 click 1 sleep 0.4 mousemove 1300 700"));
}

fn drag((x, y): (i32, i32), (to_x, to_y): (i32, i32)) {
    let (press, release) = ("sleep 0.6 mousedown 1 sleep 0.6", "sleep 0.6 mouseup 1 sleep 0.6");
    let nearly = to_x + 4;
    xdotool(&format!(
        "mousemove {x} {y} {press} mousemove {nearly} {to_y} sleep 0.6 mousemove {to_x} {to_y} {release}"
    ));
}

fn square(name: &str) -> (i32, i32) {
    let Square { x, y } = name.parse().unwrap();
    (35 + 50 * x, 118 + 50 * y)
}

fn is_open(title: &str) -> bool {
    !xdotool(&format!("search --onlyvisible --name ^{title}$")).is_empty()
}

fn launch(home: &Path, file: Option<&Path>) -> Child {
    let process = Command::new(env!("CARGO_BIN_EXE_wargrid"))
        .args(file)
        .env("XDG_DATA_HOME", home)
        .env("XDG_CONFIG_HOME", home)
        .env("WINIT_X11_SCALE_FACTOR", "1")
        .spawn()
        .unwrap();
    wait_for("the window", || is_open("Wargrid"));
    xdotool("search --onlyvisible --name ^Wargrid$ windowmove 0 0 windowfocus --sync mousemove 1300 700");
    process
}

impl Window {
    fn open(scene: Option<&str>) -> Self {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("scene.toml");
        fs::write(&path, scene.unwrap_or_default()).unwrap();
        Self { process: launch(home.path(), scene.map(|_| path.as_path())), home }
    }

    /// Kills it, and opens the start screen.
    fn crash(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        self.process = launch(self.home.path(), None);
    }

    fn record_file(&self) -> Option<std::path::PathBuf> {
        Some(fs::read_dir(self.home.path().join("wargrid/records")).ok()?.next()?.ok()?.path())
    }

    fn record(&self) -> Option<Record> {
        Some(Record::read(&Source::read(&self.record_file()?).ok()?).ok()?.0)
    }

    #[track_caller]
    fn expect(&self, line: &str) {
        wait_for(&format!("`{line}` in the record"), || {
            self.record().is_some_and(|record| match record.entries().last() {
                Some(Entry::Do(deed)) => deed.command == line,
                Some(Entry::Undo {}) => line == "undo",
                Some(Entry::Redo {}) => line == "redo",
                None => false,
            })
        });
    }

    fn verify(&self) -> Record {
        let replay = outcome(wargrid().arg("replay").arg(self.record_file().unwrap()).arg("--verify"));
        assert_eq!(replay.status, 0, "{}", replay.err);
        self.record().unwrap()
    }
}

#[test]
#[ignore = "needs a display"]
fn a_bundled_scene_opens_from_the_start_screen() {
    let window = Window::open(None);
    wait_for("the start screen", || shows((FIRST_SCENE.0 - 150, FIRST_SCENE.1), CARD));
    click(FIRST_SCENE);
    wait_for("the scene", || shows(MAIN_BUTTON, GOLD));
    click(MAIN_BUTTON);
    window.expect("start");
    assert_eq!(window.verify().opening().name, "Ambush at the Ford");
}

#[test]
#[ignore = "needs a display"]
fn clicks_play_a_fight_and_leave_a_true_record() {
    let window = Window::open(Some(SCENE));
    wait_for("the scene", || shows(MAIN_BUTTON, GOLD));
    click(MAIN_BUTTON);
    window.expect("start");
    click(square("G6"));
    window.expect("attack Ana Orc mace");
    click(UNDO_BUTTON);
    window.expect("undo");
    xdotool("key ctrl+y");
    window.expect("redo");

    click(square("D6"));
    wait_for("the offer of an opportunity attack", || shows(MARGIN_OF_A_DIALOG, PANEL));
    xdotool("key Return");
    window.expect("move Ana D6");
    click(MAIN_BUTTON);
    window.expect("end");

    click(square("H2"));
    window.expect("move Ben H2");
    click(square("F4"));
    wait_for("the warning of a discharge", || shows(MARGIN_OF_A_DIALOG, PANEL));
    xdotool("key Return");
    window.expect("dash Ben F4");

    let record = window.verify();
    let battle = record.timeline().play_back();
    let [ana, ben, orc] = battle.world().creatures().collect_array().unwrap();
    assert!(ana.is(Condition::Prone) && ben.is(Condition::Prone), "the holders are thrown");
    assert!(orc.budget().spent.contains(Cost::Reaction), "the opportunity was taken");
    assert_eq!(ana.budget().moved.0, 10);
}

#[test]
#[ignore = "needs a display"]
fn a_fight_outlives_the_players_window_and_a_crash_in_the_middle_of_a_roll() {
    let mut window = Window::open(Some(SCENE));
    wait_for("the scene", || shows(MAIN_BUTTON, GOLD));
    click(PARTY_REAL_DICE);
    click(MAIN_BUTTON);
    window.expect("start");

    click(TV_BUTTON);
    click(FIRST_IN_ITS_MENU);
    wait_for("the players' window", || is_open("Players"));
    xdotool("search --name ^Players$ windowmove 1440 0 search --name ^Wargrid$ windowfocus --sync");
    click(TV_BUTTON);
    click(FIRST_IN_ITS_MENU);
    wait_for("it to close", || !is_open("Players"));

    let rolled = |window: &Window| Some(window.record()?.unfinished?.tape.len());
    click(square("G6"));
    wait_for("the attack's prompt", || rolled(&window) == Some(0) && shows(MARGIN_OF_A_DIALOG, PANEL));
    xdotool("sleep 0.5 key 1 7 Return");
    wait_for("the attack roll on the disk", || rolled(&window) == Some(1));

    window.crash();
    wait_for("the start screen", || shows(CONTINUE, GOLD));
    click(CONTINUE);
    wait_for("the damage's prompt", || shows(MARGIN_OF_A_DIALOG, PANEL));
    xdotool("sleep 0.5 key 5 Return");
    window.expect("attack Ana Orc mace");
    let battle = window.verify().timeline().play_back();
    assert_eq!(battle.world().creatures().last().unwrap().health().hp, 495);
}

#[test]
#[ignore = "needs a display"]
fn a_scene_is_drawn_up_with_its_odds_and_then_played() {
    let window = Window::open(None);
    wait_for("the start screen", || shows((FIRST_SCENE.0 - 150, FIRST_SCENE.1), CARD));
    click(NEW_SCENE);
    wait_for("the editor", || shows(SAVE_AND_PLAY, GOLD));
    click(WALL_TOOL);
    drag(square("K2"), square("K4"));
    click(BESTIARY_TAB);
    drag(ABOLETH, square("M5"));
    click(SIDE_MENU);
    click(PARTY_IN_IT);
    drag(ACOLYTE, square("J5"));
    wait_for("the odds", || shows(ODDS_BAR, FOES_TINT));
    click(SAVE_AND_PLAY);
    wait_for("the scene", || shows(MAIN_BUTTON, GOLD));
    click(MAIN_BUTTON);
    window.expect("start");

    let scene = Scene::load(&window.home.path().join("wargrid/scenes/New scene.toml")).unwrap();
    let walls = scene.opening.world.boards[0].board.map().terrain.iter().filter(|ground| ground.is_solid());
    assert_eq!(walls.count(), 3);
    let battle = window.verify().timeline().play_back();
    let cast = battle.world().creatures().map(|who| format!("{} {}", who.name(), who.position().square));
    assert_eq!(cast.collect_vec(), ["Aboleth M5", "Acolyte J5"]);
}
