//! Nothing is lost: to a kill, a torn line, a full disk, a bad folder or a second copy.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
    process::Stdio,
    thread::sleep,
    time::Duration,
};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tempfile::TempDir;
use wargrid::{
    battle::{Event, Lookup},
    command::Command,
    files::{Scene, Source, named_rule_set},
    record::{Entry, Journal, Record},
    script::Line,
    table::Table,
};

use crate::{outcome, wargrid};

/// It goes on to the round limit.
const LONG_FIGHT: &str = r#"
map.size = [9, 9]
hero = [{ name = "Zoë", at = "A1", hp = 9000, holding = ["mace"] }, { name = "Åke", at = "A3", hp = 9000 }]
creature = [{ name = "Орк", base = "orc", at = "I9", hp = 9000 }, { name = "Wolf", base = "wolf", at = "I1", hp = 9000 }]
"#;

fn long_fight() -> (TempDir, PathBuf, std::process::Command) {
    let folder = tempfile::tempdir().unwrap();
    let (scene, record) = (folder.path().join("scene.toml"), folder.path().join("fight.wargrid"));
    fs::write(&scene, LONG_FIGHT).unwrap();
    let mut run = wargrid();
    run.arg("run").arg(scene).arg("--auto").arg("--record").arg(&record);
    (folder, record, run)
}

fn read(path: &Path) -> (Record, Option<String>) {
    let (record, damage) = Record::read(&Source::read(path).unwrap()).unwrap();
    (record, damage.map(|fault| fault.to_string()))
}

/// Whatever was printed counts as acknowledged.
fn assert_all_is_saved(printed: &[u8], record: &Path) {
    let told = outcome(wargrid().arg("replay").arg(record)).out;
    assert!(
        told.as_bytes().starts_with(printed),
        "printed:\n{}\nsaved:\n{told}",
        String::from_utf8_lossy(printed)
    );
}

#[test]
fn a_hundred_kills_at_random_moments_lose_no_acknowledged_command() {
    let rng = &mut Pcg32::seed_from_u64(1);
    for _ in 0..100 {
        let (_folder, record, mut run) = long_fight();
        let mut process = run.stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, mut printed) =
            (process.stdout.take().unwrap(), vec![0; rng.random_range(100..4000)]);
        output.read_exact(&mut printed).unwrap();
        sleep(Duration::from_micros(rng.random_range(0..3000)));
        process.kill().unwrap();
        assert!(!process.wait().unwrap().success(), "it finished before it could be killed");
        output.read_to_end(&mut printed).unwrap();
        assert_all_is_saved(&printed, &record);

        let mut table = Table::resume(read(&record).0);
        table.submit(table.automatic_command().unwrap_or(Command::End)).unwrap();
        table.record().verify().unwrap();
    }
}

#[test]
fn a_record_torn_at_any_byte_of_its_last_line_opens_with_all_the_lines_before() {
    let (folder, path, _) = long_fight();
    let scene = Scene::load(&folder.path().join("scene.toml")).unwrap();
    let mut table = Table::set(&scene, Some(1));
    for line in ["start", "damage Орк 3"] {
        table.submit(Command::parse(line, table.world()).unwrap()).unwrap();
    }
    Journal::create(&path).unwrap().catch_up(table.record()).unwrap();
    let whole = fs::read(&path).unwrap();
    let last_line = whole[..whole.len() - 1].iter().rposition(|&byte| byte == b'\n').unwrap() + 1;
    for length in last_line + 1..whole.len() - 1 {
        fs::write(&path, &whole[..length]).unwrap();
        let (record, damage) = read(&path);
        assert_eq!(record.deeds().len(), 1);
        assert!(damage.unwrap().contains("fight.wargrid:3: the last line was cut short"));
    }
}

#[test]
#[cfg(unix)]
fn a_disk_that_fills_is_reported_and_leaves_a_whole_record() {
    let (_folder, record, run) = long_fight();
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 60; exec \"$@\"", "sh"])
        .arg(run.get_program())
        .args(run.get_args());
    let full = outcome(&mut limited);
    assert!(
        full.status == 2 && full.err.contains("fight.wargrid: the record cannot be written"),
        "{}",
        full.err
    );
    let (saved, damage) = read(&record);
    assert!(damage.is_none() && saved.deeds().len() > 5, "{damage:?}");
    assert_all_is_saved(full.out.as_bytes(), &record);
}

#[test]
fn saving_only_appends_so_the_moment_before_a_mistake_is_still_there() {
    let (folder, path, _) = long_fight();
    let mut table = Table::set(&Scene::load(&folder.path().join("scene.toml")).unwrap(), Some(1));
    Journal::create(&path).unwrap().catch_up(table.record()).unwrap();
    let mut moments = vec![table.snapshot()];
    for line in ["start", "damage Zoë 9000", "undo", "remove Орк"] {
        let (before, mut journal) =
            (fs::read(&path).unwrap(), Journal::reopen(&path, table.record()).unwrap());
        Line::parse(line, table.world()).unwrap().unwrap().run(&mut table, 0).unwrap();
        journal.catch_up(table.record()).unwrap();
        drop(journal);
        assert!(fs::read(&path).unwrap().starts_with(&before), "{line}");
        moments.push(table.snapshot());
    }
    let (saved, _) = read(&path);
    for (entries, moment) in moments.iter().enumerate() {
        assert!(saved.up_to(entries).timeline().play_back().snapshot() == *moment, "after {entries}");
    }
}

#[test]
fn a_record_never_grows_too_large_to_be_read_back() {
    let (folder, path, _) = long_fight();
    let mut table = Table::set(&Scene::load(&folder.path().join("scene.toml")).unwrap(), Some(1));
    fs::File::create(&path).unwrap().set_len((256 << 20) - 9).unwrap();
    let mut journal = Journal::reopen(&path, table.record()).unwrap();
    table.submit(Command::Start(Default::default())).unwrap();
    assert!(journal.catch_up(table.record()).unwrap_err().cause.contains("a record is at most 256 MB"));
}

#[test]
fn a_record_whose_order_of_turns_was_altered_plays_on_instead_of_hanging() {
    for preset in ["srd5", "phased"] {
        let scene = Scene::read_under(Source::new("scene", LONG_FIGHT), named_rule_set(preset).ok()).unwrap();
        let mut table = Table::set(&scene, Some(1));
        table.submit(Command::Start(Default::default())).unwrap();
        let mut start = (*table.record().deeds()[0]).clone();
        for event in &mut start.events {
            match event {
                Event::InitiativeRolled(order) => order.clear(),
                Event::SidesRolled(sides) => sides.insert(0, sides[0].clone()),
                _ => {}
            }
        }
        let mut altered = table.record().branch(0);
        altered.push(Entry::Do(start.into())).unwrap();
        let mut table = Table::resume(altered);
        table.submit(Command::parse("until round 3", table.world()).unwrap()).unwrap();
        assert!(table.world().fight().round >= 3, "{preset}");
    }
}

#[test]
fn a_folder_that_cannot_be_written_in_is_reported() {
    let (folder, ..) = long_fight();
    let fault = Journal::create_new(&folder.path().join("scene.toml/fight.wargrid")).err().unwrap();
    assert!(fault.to_string().contains("fight.wargrid: the record cannot be written"), "{fault}");
}

/// On Windows the lock keeps readers out too, so the file cannot be looked at meanwhile.
#[test]
#[cfg(unix)]
fn a_second_copy_is_turned_away_and_the_first_goes_on() {
    let (folder, path, mut second) = long_fight();
    let mut table = Table::set(&Scene::load(&folder.path().join("scene.toml")).unwrap(), None);
    let mut first = Journal::create(&path).unwrap();
    first.catch_up(table.record()).unwrap();

    assert!(outcome(&mut second).err.contains("another copy of Wargrid is writing this record"));
    assert!(Journal::reopen(&path, table.record()).is_err());
    table.submit(Command::Start(Default::default())).unwrap();
    first.catch_up(table.record()).unwrap();
    assert_eq!(&read(&path).0, table.record());
}
