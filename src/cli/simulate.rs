//! `wargrid simulate`

use std::{
    fs,
    num::NonZeroUsize,
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::OnceLock,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;

use super::{
    Status, complain,
    odds_report::{self, Column},
    run::read_scene,
    say,
};
use crate::{
    battle::Snapshot,
    files::{Fault, Scene, named_rule_set},
    odds::{self, Example, Series, Tally},
    record::{Journal, Record},
    script::Script,
    table::Table,
};

#[derive(clap::Args)]
pub struct Args {
    scene: PathBuf,
    /// How many fights to play under each rule set
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=Series::MOST_FIGHTS))]
    fights: u64,
    /// Use this seed instead of the scene's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Use this many threads instead of one for each core
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Use this preset or rule-set file instead of the scene's rules; repeat it to compare several
    #[arg(long, value_name = "NAME")]
    rules: Vec<String>,
    /// Write the records of a typical, the best and the worst fight to this folder
    #[arg(long, value_name = "DIR")]
    records: Option<PathBuf>,
    /// Print the odds as JSON
    #[arg(long)]
    json: bool,
}

pub fn simulate(args: &Args) -> Result<Status, Fault> {
    let scenes: Vec<Scene> = match &args.rules[..] {
        [] => vec![read_scene(&args.scene, None)?],
        names => {
            names.iter().map(|name| read_scene(&args.scene, Some(named_rule_set(name)?))).try_collect()?
        }
    };
    let seed = args.seed.or(scenes[0].seed).unwrap_or_else(|| rand::random::<u16>().into());
    let mut tables = Vec::new();
    for scene in &scenes {
        let mut table = Table::set(scene, Some(seed));
        if let Err(fault) = Script::parse(scene, table.world())?.run(&mut table) {
            return Ok(complain(&fault, Status::Failed));
        }
        if !odds::is_contested(table.world()) {
            return Err(Fault::new(&args.scene, "a fight needs living creatures on two sides"));
        }
        tables.push(table);
    }
    if let Some(folder) = &args.records {
        fs::create_dir_all(folder).map_err(|error| Fault::new(folder, error))?;
    }

    let mut series = Series::on_all_cores(seed, args.fights);
    series.threads = args.threads.and_then(|count| NonZeroUsize::new(count.into())).unwrap_or(series.threads);
    let openings = tables.iter().map(Table::snapshot).collect_vec();
    let tallies = play_until_interrupted(series, &openings);

    let columns = tables.iter().zip(&tallies).map(|(table, tally)| Column { world: table.world(), tally });
    let (columns, name) = (columns.collect_vec(), &scenes[0].name);
    match args.json {
        true => say(format_args!("{:#}", odds_report::json(name, series, &columns))),
        false => say(odds_report::text(name, series, &columns)),
    }
    for seed in tallies.iter().filter_map(|tally| tally.refused) {
        eprintln!(
            "a bug: the rules refused a bot's command with seed {seed}, so that fight counts as a draw"
        );
    }
    if let Some(folder) = &args.records {
        save_examples(folder, name, &openings, &tallies)?;
    }
    Ok(Status::Done)
}

/// The first Ctrl+C lets the fights under way finish, and a later one does not.
fn play_until_interrupted(series: Series, openings: &[Snapshot]) -> Vec<Tally> {
    const KILLED_BY_INTERRUPT: i32 = 130;
    /// A wrapper such as `timeout` may deliver one signal twice.
    const ECHO: Duration = Duration::from_millis(500);
    static INTERRUPTED: OnceLock<Instant> = OnceLock::new();
    let interrupt = || {
        if INTERRUPTED.get_or_init(Instant::now).elapsed() > ECHO {
            std::process::exit(KILLED_BY_INTERRUPT);
        }
    };
    if let Err(error) = ctrlc::set_handler(interrupt) {
        eprintln!("Ctrl+C will print nothing: {error}");
    }
    let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} fights, {eta} left");
    let bar = ProgressBar::new(series.fights).with_style(style.expect("the template is well formed"));
    let tallies = series.play(openings, |tallies| {
        bar.set_position(tallies[0].fights);
        if INTERRUPTED.get().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    bar.finish_and_clear();
    tallies
}

/// Where rule sets are compared, each file's name starts with its column's number.
fn save_examples(folder: &Path, name: &str, openings: &[Snapshot], tallies: &[Tally]) -> Result<(), Fault> {
    for (column, (opening, tally)) in (1..).zip(openings.iter().zip(tallies)) {
        let prefix = if openings.len() > 1 { format!("{column}-") } else { String::new() };
        for &example in Example::ALL {
            let Some(seed) = tally.seed_of(example) else { continue };
            let path = folder.join(format!("{prefix}{example}.{}", Record::EXTENSION));
            let record =
                odds::record(name.into(), opening, seed).map_err(|error| Fault::new(&path, error))?;
            Journal::create(&path)?.catch_up(&record)?;
            eprintln!("Wrote {}", path.display());
        }
    }
    Ok(())
}
