//! Real inputs with a few slips in them are read or refused, and whatever is read holds together.

use std::{fs, sync::LazyLock};

use itertools::Itertools;
use proptest::prelude::*;
use rand::{
    RngExt, SeedableRng,
    seq::{IndexedRandom, IteratorRandom},
};
use rand_pcg::Pcg32;
use serde_json::Value;
use wargrid::{
    campaign::Campaign,
    command::Command,
    content::{Amount, Figures, Library, Written},
    dice::Dice,
    files::{
        Scene, Source,
        import::{Imported, Prose},
        read_library,
    },
    record::{Journal, Record},
    script::{Line, Order, Script, complete},
    seats::Seat,
    summary,
    table::Table,
    view::Audience,
};

use crate::cases::cases;

const NUMBERS: &[&str] = &[
    "0",
    "1",
    "2",
    "9",
    "127",
    "255",
    "1000",
    "32767",
    "65535",
    "2147483647",
    "4294967295",
    "18446744073709551615",
];
const ODDITIES: &[&str] =
    &["-", "+", "'", "\"", "\\", "(", ".", ":", "#", "&", " ", "\n", "é", "İ", "字", "\0"];

static SCENES: LazyLock<Vec<Scene>> = LazyLock::new(|| {
    let paths = cases().into_iter().chain(["tests/formats/1/scene.toml".into()]);
    paths.map(|path| Scene::load(&path).unwrap()).collect()
});

/// Runs of letters, runs of digits, and each other character.
fn pieces(text: &str) -> Vec<String> {
    let letters = text.chars().collect_vec();
    let runs =
        letters.chunk_by(|a, b| a.is_alphabetic() && b.is_alphabetic() || a.is_numeric() && b.is_numeric());
    runs.map(String::from_iter).collect()
}

/// A piece that is put in may come from `donor`.
fn mutate(rng: &mut Pcg32, text: &str, donor: &str) -> String {
    let (mut own, donor) = (pieces(text), pieces(donor));
    for _ in 0..rng.random_range(1..4) {
        let numbers = own.iter().positions(|piece| piece.starts_with(char::is_numeric));
        let (number, any) = (numbers.choose(rng), rng.random_range(0..own.len()));
        match (rng.random_range(0..7), number) {
            (0..3, Some(number)) => own[number] = NUMBERS.choose(rng).unwrap().to_string(),
            (3, _) => own[any].clear(),
            (4, _) => own[any].push_str(ODDITIES.choose(rng).unwrap()),
            (5, _) => own[any] = own[any..].iter().take(6).join("").repeat(2),
            _ => own[any].clone_from(donor.choose(rng).unwrap()),
        }
    }
    own.concat()
}

/// The path to each value.
fn paths(value: &Value, path: String, all: &mut Vec<String>) {
    match value {
        Value::Array(list) => {
            list.iter().enumerate().for_each(|(key, value)| paths(value, format!("{path}/{key}"), all))
        }
        Value::Object(table) => {
            table.iter().for_each(|(key, value)| paths(value, format!("{path}/{key}"), all))
        }
        _ => {}
    }
    all.push(path);
}

/// Slips in the text would seldom leave JSON, so these are made in the values.
fn mutate_json(rng: &mut Pcg32, root: &mut Value) {
    for _ in 0..rng.random_range(1..4) {
        let mut all = Vec::new();
        paths(root, String::new(), &mut all);
        let value = root.pointer_mut(all.choose(rng).unwrap()).unwrap();
        match value {
            Value::Number(_) if rng.random() => *value = rng.random_range(0..3).into(),
            Value::Number(_) => *value = NUMBERS.choose(rng).unwrap().parse().unwrap(),
            Value::Bool(truth) => *truth = !*truth,
            Value::String(text) if !text.is_empty() => *text = mutate(rng, text, text),
            Value::Array(list) if rng.random() => list.extend(list.choose(rng).cloned()),
            Value::Array(list) => list.retain(|_| rng.random_bool(0.7)),
            Value::Object(table) => table.retain(|_, _| rng.random_bool(0.8)),
            _ => {}
        }
    }
}

/// As far as its script goes.
fn played(scene: &Scene) -> Table {
    let mut table = Table::set(scene, Some(1));
    Script::parse(scene, table.world()).and_then(|script| script.run(&mut table)).ok();
    table
}

fn play_on(table: &mut Table) {
    table.seat_everyone(Seat::Bot);
    table.submit(Command::Start(Default::default())).ok();
    for _ in 0..10 {
        table.automatic_command().map(|command| table.submit(command).map(drop));
    }
}

fn saved(record: &Record) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    Journal::create(file.path()).unwrap().catch_up(record).unwrap();
    fs::read_to_string(file.path()).unwrap()
}

fn assert_reads_back(record: &Record) {
    let (read, damage) = Record::read(&Source::new("saved", &saved(record))).unwrap();
    assert!(damage.is_none(), "{damage:?}");
    assert_eq!(read.entries().len(), record.entries().len());
}

fn dice(rng: &mut Pcg32) {
    let samples =
        ["2d6+3", "d20", "1d4 − 1", "8d6 + 1d6/slot", "1d8 + 1d8/2 slots + mod", "5 + damage", "1d10/tier"];
    let sample = samples.choose(rng).unwrap();
    let text = mutate(rng, sample, &samples.concat());
    let most = Figures { modifier: i8::MAX, level: u8::MAX, slots_above: u8::MAX, damage: u32::MAX };
    let grown = text.parse::<Written<Amount>>().map(|amount| amount.dice(most));
    for dice in text.parse::<Dice>().into_iter().chain(grown).filter(|dice| dice.count > 0) {
        assert!(dice.count.max(dice.sides) <= Dice::LIMIT, "{text}");
        assert_eq!(dice.to_string().parse(), Ok(dice), "{text}");
    }
}

fn script(rng: &mut Pcg32) {
    let scene = SCENES.choose(rng).unwrap();
    let (mut table, donor) =
        (Table::set(scene, Some(1)), scene.script.iter().map(|line| &line.text).join(" "));
    for line in &scene.script {
        for text in [mutate(rng, &line.text, &donor), line.text.clone()] {
            complete(&text, table.world());
            let Ok(Some(line)) = Line::parse(&text, table.world()) else { continue };
            if let Line::Do(Order::Command(command)) = &line {
                let printed = command.print(table.world());
                assert_eq!(Command::parse(&printed, table.world()).as_ref(), Ok(command), "{text}");
            }
            line.run(&mut table, 0).ok();
        }
    }
    assert_reads_back(table.record());
    table.record().verify().unwrap();
}

fn scene(rng: &mut Pcg32) {
    let Source { path, text } = &SCENES.choose(rng).unwrap().source;
    match Scene::read(Source::new(path, &mutate(rng, text, text))) {
        Ok(scene) => {
            let mut table = played(&scene);
            play_on(&mut table);
            assert_reads_back(table.record());
        }
        Err(fault) => assert!(fault.place.rsplit(':').next().unwrap().parse::<u32>().is_ok(), "{fault}"),
    }
}

fn content(rng: &mut Pcg32) {
    let files = [
        ("[[spell]]", include_str!("../../assets/spells.toml")),
        ("[[monster]]", include_str!("../../assets/bestiary.toml")),
    ];
    let entries = files.map(|(heading, file)| {
        let entry = file.split(heading).skip(1).choose(rng).unwrap();
        (entry.split('"').nth(1).unwrap(), format!("{heading}{entry}"))
    });
    let [(spell, spell_entry), (monster, monster_entry)] = &entries;
    let (own, other) = if rng.random() { (spell_entry, monster_entry) } else { (monster_entry, spell_entry) };
    let text = format!(
        "map.size = [12, 12]
         hero = [{{ name = 'Ana', at = 'A1', base = 'wizard 5', hp = 200, spells = [{spell:?}] }}]
         creature = [{{ name = 'Foe', at = 'B1', base = {monster:?} }}]
         {other}\n{}",
        mutate(rng, own, own)
    );
    let Ok(scene) = Scene::read(Source::new("scene", &text)) else { return };
    let mut table = Table::set(&scene, Some(1));
    for target in ["Foe", "Ana", "F6", ""] {
        let command = Command::parse(&format!("force cast Ana {spell:?} {target}"), table.world()).unwrap();
        table.submit(command).ok();
    }
    play_on(&mut table);
    assert_reads_back(table.record());
}

fn stat_block(rng: &mut Pcg32) {
    let samples = [include_str!("../samples/drake-2014.txt"), include_str!("../samples/drake-2024.txt")];
    let sample = samples.choose(rng).unwrap();
    let text = mutate(rng, sample, &samples.concat());
    if let Ok(imported) = Imported::read(&Source::new("pasted", &text), Prose::Kept) {
        let written = read_library(&Source::new("imported", &imported.to_toml()), &mut Library::default());
        assert!(written.is_ok() && imported.automated() <= imported.actions, "{text}\n{written:?}");
    }
}

fn record(rng: &mut Pcg32) {
    let whole = saved(played(SCENES.choose(rng).unwrap()).record());
    let read = |lines: &[String]| Record::read(&Source::new("record", &lines.join("\n")));
    let mut lines = whole.lines().map(str::to_owned).collect_vec();
    // The slips that go unnoticed pile up.
    for _ in 0..12 {
        let (mut changed, damaged) = (lines.clone(), rng.random_range(0..lines.len()));
        let mut value = lines[damaged].parse().unwrap();
        mutate_json(rng, &mut value);
        changed[damaged] = value.to_string();
        match read(&changed) {
            Ok((_, None)) => lines = changed,
            Ok((record, Some(_))) => assert!(record.entries().len() + 1 >= damaged, "all before it is kept"),
            Err(_) => assert_eq!(damaged, 0),
        }
    }
    let record = read(&lines).unwrap().0;
    record.verify().ok();
    for audience in [Audience::Gm, Audience::party(record.timeline().play_back().world())] {
        summary::report(record.timeline(), audience);
    }
    play_on(&mut Table::resume(record));
}

fn campaign(rng: &mut Pcg32) {
    let mut value = include_str!("../formats/1/party.campaign").parse().unwrap();
    mutate_json(rng, &mut value);
    let mut scene = SCENES.choose(rng).unwrap().clone();
    if Campaign::read(&Source::new("party", &value.to_string()))
        .and_then(|party| party.enter(&mut scene))
        .is_ok()
    {
        let mut table = Table::set(&scene, Some(1));
        play_on(&mut table);
        assert_reads_back(table.record());
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn dice_stay_within_their_limits_and_print_as_they_read(seed: u64) {
        dice(&mut Pcg32::seed_from_u64(seed));
    }

    #[test]
    fn commands_print_as_they_read_and_their_record_verifies(seed: u64) {
        script(&mut Pcg32::seed_from_u64(seed));
    }

    #[test]
    fn a_scene_plays_or_is_refused_with_a_line(seed: u64) {
        scene(&mut Pcg32::seed_from_u64(seed));
    }

    #[test]
    fn a_spell_or_monster_that_is_read_can_be_played(seed: u64) {
        content(&mut Pcg32::seed_from_u64(seed));
    }

    #[test]
    fn an_imported_stat_block_can_be_included(seed: u64) {
        stat_block(&mut Pcg32::seed_from_u64(seed));
    }

    #[test]
    fn a_record_opens_as_far_as_it_is_whole_and_plays_on(seed: u64) {
        record(&mut Pcg32::seed_from_u64(seed));
    }

    #[test]
    fn a_campaign_that_opens_can_be_played(seed: u64) {
        campaign(&mut Pcg32::seed_from_u64(seed));
    }
}
