use std::fs;

use itertools::Itertools;
use tempfile::{TempDir, tempdir};
use toml::toml;

use super::*;
use crate::{
    content::Library,
    files::OpeningKind,
    grid::{Map, Place, Point, Segment, Square},
};

const TYPED: &str = "# Tuesday's fight\r\nName = \"Cellar\" # for now\r\n\r\n[Map]\r\nSize = [6, 4]\r\n\r\n# The leader\r\n[[Hero]]\r\nName = \"Ana\"\r\nAt = \"A1\" # by the stairs\r\n";

fn typed() -> (TempDir, Draft) {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("cellar.toml"), TYPED).unwrap();
    let draft = Draft::open(Source::read(&folder.path().join("cellar.toml")).unwrap()).unwrap();
    (folder, draft)
}

fn square(name: &str) -> Square {
    name.parse().unwrap()
}

fn at(name: &str) -> Place {
    Place { map: MapId::default(), square: square(name) }
}

fn draw(draft: &mut Draft, stroke: Stroke) {
    draft.change(Change::Draw(MapId::default(), stroke)).unwrap();
}

fn map(draft: &Draft) -> &Map {
    draft.scene().opening.world.boards[0].board.map()
}

fn names(draft: &Draft) -> String {
    draft.scene().opening.creatures.iter().map(|each| &each.identity.name).join(", ")
}

fn goblins(count: u8, at: Place) -> Change {
    let stats = (*Library::default().monster("goblin").unwrap()).clone();
    Change::Recruit(Box::new(Recruits { stats, at, count, side: None, needs: Vec::new() }))
}

/// Only its header, which is all that a scene reads.
fn png(folder: &Path, [width, height]: [u32; 2]) -> PathBuf {
    let bytes = [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".as_slice(),
        &width.to_be_bytes(),
        &height.to_be_bytes(),
        &[8, 6, 0, 0, 0],
    ];
    fs::write(folder.join("cave.png"), bytes.concat()).unwrap();
    folder.join("cave.png")
}

#[test]
fn a_typed_scene_keeps_its_comments_and_spelling() {
    let (folder, mut draft) = typed();
    draft.change(Change::Amend(Name::new("ana"), Amendment::Move(at("B2")))).unwrap();
    draft.change(Change::Set("name", Some("Vault".into()))).unwrap();
    draw(&mut draft, Stroke::Paint(vec![square("C1"), square("Z9")], '#'));
    draft.change(goblins(1, at("F4"))).unwrap();
    draft.save().unwrap();
    assert_eq!(
        fs::read_to_string(folder.path().join("cellar.toml")).unwrap().replace('\r', ""),
        "# Tuesday's fight\nName = \"Vault\" # for now\n\n[Map]\nrows = \"\"\"\n,,#,,,\n,,,,,,\n,,,,,,\n,,,,,,\n\"\"\"\n\n\
         # The leader\n[[Hero]]\nName = \"Ana\"\nAt = \"B2\" # by the stairs\n\n\
         [[creature]]\nname = \"Goblin\"\nbase = \"goblin\"\nat = \"F4\"\n"
    );
}

#[test]
fn newcomers_are_numbered_and_undone_together() {
    let (_folder, mut draft) = typed();
    draft.change(goblins(3, at("A1"))).unwrap();
    draft.change(goblins(1, at("A1"))).unwrap();
    assert_eq!(names(&draft), "Ana, Goblin 1, Goblin 2, Goblin 3, Goblin 4");
    (0..2).for_each(|_| draft.undo().unwrap());
    assert!(!draft.is_unsaved() && !draft.can_undo());
    draft.redo().unwrap();
    assert_eq!(names(&draft), "Ana, Goblin 1, Goblin 2, Goblin 3");
    assert!(draft.is_unsaved());
}

#[test]
fn a_change_that_would_break_the_scene_changes_nothing() {
    let (_folder, mut draft) = typed();
    let fault =
        draft.change(Change::Draw(MapId::default(), Stroke::Paint(vec![square("A1")], '#'))).unwrap_err();
    assert!(fault.cause.contains("Ana at A1 is in a wall"), "{fault}");
    assert!(!draft.is_unsaved() && !draft.can_undo());
}

#[test]
fn lines_and_lights_are_drawn_switched_and_erased() {
    let (_folder, mut draft) = typed();
    let upright = |x| Segment(Point::from_squares(x, 1.0), Point::from_squares(x, 2.0));
    draw(&mut draft, Stroke::Line(Line::Wall, upright(2.0)));
    draw(&mut draft, Stroke::Line(Line::Door, upright(4.0)));
    draw(&mut draft, Stroke::Lamp(square("B2")));
    draw(&mut draft, Stroke::Opening(square("E2"), OpeningKind::Window));
    let counts = |map: &Map| [map.walls.len(), map.doors.len(), map.windows.len(), map.lamps.len()];
    assert_eq!(counts(map(&draft)), [1, 0, 1, 1]);
    draw(&mut draft, Stroke::Erase(vec![square("B1")]));
    assert_eq!(counts(map(&draft)), [1, 0, 1, 1]);
    draw(&mut draft, Stroke::Erase(vec![square("B2"), square("E2")]));
    assert_eq!(counts(map(&draft)), [0; 4]);
}

#[test]
fn two_corners_line_a_picture_up() {
    let (folder, mut draft) = typed();
    draw(&mut draft, Stroke::Picture(png(folder.path(), [1400, 700])));
    let mut align = |pixels: [[f32; 2]; 2]| {
        let corners = pixels.map(|corner| corner.map(|pixels| pixels / 70.0));
        draw(&mut draft, Stroke::Align(Alignment { corners, apart: 4 }));
        let (map, picture) = (map(&draft), map(&draft).picture.as_ref().unwrap());
        let found = ([map.width, map.height], picture.at, picture.squares);
        draft.undo().unwrap();
        found
    };
    assert_eq!(align([[102.0, 198.0], [503.0, 601.0]]), ([14, 7], [0.0, 0.0], [14.0, 7.0]));
    assert_eq!(align([[25.0, 50.0], [425.0, 50.0]]), ([15, 8], [0.75, 0.5], [14.0, 7.0]));
}

#[test]
fn a_second_map_has_creatures_of_its_own() {
    let (_folder, mut draft) = typed();
    draft.change(Change::AddMap).unwrap();
    draft.change(goblins(1, Place { map: MapId::new(1), ..at("C3") })).unwrap();
    assert!(draft.scene().source.text.contains("at = \"map-2:C3\""));
    assert!(draft.change(Change::RemoveMap(MapId::new(1))).is_err());
    draft.change(Change::Amend(Name::new("Goblin"), Amendment::Remove)).unwrap();
    draft.change(Change::RemoveMap(MapId::new(1))).unwrap();
    assert_eq!(draft.scene().opening.world.boards.len(), 1);
}

#[test]
fn a_scene_that_is_saved_elsewhere_still_finds_its_pictures() {
    let ((folder, mut draft), elsewhere) = (typed(), tempdir().unwrap());
    draw(&mut draft, Stroke::Picture(png(folder.path(), [700, 700])));
    draft
        .change(Change::Amend(Name::new("Ana"), Amendment::Picture(folder.path().join("cave.png"))))
        .unwrap();
    assert!(draft.scene().source.text.contains("picture = \"cave.png\""));
    draft.save_as(&elsewhere.path().join("moved.toml")).unwrap();
    assert!(Scene::load(&elsewhere.path().join("moved.toml")).unwrap().missing.is_empty());
    draft.undo().unwrap();
    assert!(map(&draft).picture.is_some());
}

#[test]
fn saving_replaces_only_what_was_opened() {
    let (folder, mut draft) = typed();
    let [own, notes, first] =
        ["cellar.toml", "notes.txt", "New scene.toml"].map(|name| folder.path().join(name));
    [&own, &notes, &first].into_iter().for_each(|path| fs::write(path, "half typed [").unwrap());
    assert!(Draft::open(Source::read(&own).unwrap()).is_err());
    assert!(draft.save().unwrap_err().cause.contains("another program has changed it"));
    assert!(draft.save_as(&notes).unwrap_err().cause.contains("not a scene"));
    let mut blank = Draft::blank(folder.path());
    blank.save().unwrap();
    assert_eq!(blank.file(), Some(&*folder.path().join("New scene (2).toml")));
    assert!([own, notes, first].iter().all(|path| fs::read_to_string(path).unwrap() == "half typed ["));
}

#[test]
fn a_scene_without_its_art_opens_and_says_so() {
    let (folder, mut draft) = typed();
    draw(&mut draft, Stroke::Picture(png(folder.path(), [700, 700])));
    draft.save().unwrap();
    fs::remove_file(folder.path().join("cave.png")).unwrap();
    let scene = Scene::load(draft.file().unwrap()).unwrap();
    assert!(scene.missing[0].cause.contains("cave.png is missing"));
    assert_eq!(scene.opening.creatures.len(), 1);
}

#[test]
fn a_scene_copies_what_it_needs_from_the_library() {
    let (folder, mut draft) = typed();
    let mut own = Collection::load(&folder.path().join("library.toml")).unwrap();
    let entries = [
        Entry { kind: Kind::Monster, keys: toml! { name = "Brute" hp = 40 holding = ["Thorn"] } },
        Entry { kind: Kind::Item, keys: toml! { name = "Thorn" damage = "1d8 piercing" } },
        Entry { kind: Kind::Item, keys: toml! { name = "Spare" } },
    ];
    own.keep(&entries.map(|entry| (entry.name(), entry))).unwrap();
    let bad = Entry { kind: Kind::Item, keys: toml! { name = "Dud" damage = "lots" } };
    assert!(own.keep(&[(bad.name(), bad)]).is_err());
    let own = Collection::load(&folder.path().join("library.toml")).unwrap();
    let (stats, needs) =
        ((*own.library.monster("brute").unwrap()).clone(), own.needed_by(&toml! { base = "Brute" }));
    assert_eq!(needs.iter().map(Entry::name).join(", "), "Thorn, Brute");
    draft
        .change(Change::Recruit(Box::new(Recruits { stats, at: at("D2"), count: 1, side: None, needs })))
        .unwrap();
    assert_eq!(draft.scene().opening.items[0].make.name, Name::new("Thorn"));
    draft
        .change(Change::Redefine(vec![Entry { kind: Kind::Monster, keys: toml! { name = "Brute" hp = 9 } }]))
        .unwrap();
    assert_eq!(draft.scene().opening.creatures[1].stats.hp.get(), 9);
}
