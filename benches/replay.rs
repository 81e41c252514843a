//! Undo and seeking in long records: `cargo bench --no-default-features --bench replay`.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use wargrid::{
    battle::Lookup,
    command::Command,
    files::{Fault, Scene, Source},
    record::{Journal, Record},
    seats::Seat,
    table::Table,
    view::{Audience, Reel, View},
};

const COMMANDS: usize = 10_000;

/// Scenes named on the command line are measured instead of the usual two.
fn main() -> Result<(), Fault> {
    let mut scenes = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect_vec();
    if scenes.is_empty() {
        scenes = ["scenes/1-the-ford.toml", "scenes/7-the-dragon.toml"].map(String::from).into();
    }
    scenes.iter().try_for_each(|path| measure(&Scene::load(Path::new(path))?))
}

/// Bots fight, and after each fight the GM raises the fallen and starts another.
fn long_evening(scene: &Scene) -> Table {
    let mut table = Table::set(scene, Some(1));
    table.seat_everyone(Seat::Bot);
    while table.record().deeds().len() < COMMANDS {
        let between_fights = || {
            let each = table.world().creatures().flat_map(|who| {
                ["revive WHO", "heal WHO 999", "refresh WHO"]
                    .map(|line| line.replace("WHO", &format!("{:?}", who.name().as_str())))
            });
            let lines = ["stop".into()].into_iter().chain(each).chain(["start".into()]);
            lines.map(|line| Command::parse(&line, table.world()).expect("these are commands")).collect()
        };
        let bots = table.automatic_command().filter(|_| table.world().fight().round < 30);
        for command in bots.map_or_else(between_fights, |command| vec![command]) {
            table.submit(command).ok();
        }
    }
    Table::resume(table.record().branch(COMMANDS))
}

fn measure(scene: &Scene) -> Result<(), Fault> {
    let (mut table, rng) = (long_evening(scene), &mut Pcg32::seed_from_u64(1));
    println!("{}, {COMMANDS} commands", scene.name);
    let file = tempfile::NamedTempFile::new().expect("there is a folder for temporary files");
    let mut journal = Journal::create(file.path())?;
    journal.catch_up(table.record())?;
    time("read the record", 3, || {
        Record::read(&Source::read(file.path()).expect("it was just written")).is_ok()
    });

    let whole = Reel::whole(table.record().timeline());
    let mut views =
        [("GM", Audience::Gm), ("players", Audience::party(table.world()))].map(|(name, audience)| {
            let began = Instant::now();
            let mut view = View::new(audience, &whole);
            println!("  first follow it as the {name}: {:.0?}", began.elapsed());
            time(&format!("seek as the {name}"), 1000, || {
                view.jump(&Reel { length: rng.random_range(0..=COMMANDS), ..whole.clone() })
            });
            view
        });
    let mut undo = || {
        table.undo().expect("there is more to undo");
        views.iter_mut().for_each(|view| view.jump(&Reel::whole(table.record().timeline())));
    };
    time("undo, with both views", 1000, &mut undo);
    time("undo, and wait for the disk", 200, || {
        table.undo().is_ok() && journal.catch_up(table.record()).is_ok()
    });
    Ok(())
}

fn time<T>(what: &str, runs: usize, mut run: impl FnMut() -> T) {
    let once = |_| {
        let began = Instant::now();
        std::hint::black_box(run());
        began.elapsed()
    };
    let times: Vec<Duration> = (0..runs).map(once).sorted().collect();
    println!("  {what}: median {:.2?}, worst of {runs} {:.2?}", times[runs / 2], times[runs - 1]);
}
