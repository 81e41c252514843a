//! `wargrid run`

use std::path::{Path, PathBuf};

use super::{
    Status, complain,
    report::{self, Narrator},
    say,
};
use crate::{
    battle::{Lookup, Progress},
    campaign::Campaign,
    command::Command,
    content::RuleSet,
    files::{Fault, Scene, Source, named_rule_set},
    record::{Journal, is_record},
    script::Script,
    seats::Seat,
    table::Table,
};

#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true, value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// After the script, let bots finish the fight
    #[arg(long)]
    auto: bool,
    /// Use this seed instead of the scene's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Use this preset or rule-set file instead of the scene's rules
    #[arg(long, value_name = "NAME")]
    rules: Option<String>,
    /// Write the record of the fight to this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Bring this campaign's party in, and save it afterwards. A new file begins with the scene's heroes
    #[arg(long, value_name = "FILE")]
    campaign: Option<PathBuf>,
    /// Print the final state as JSON instead of the log; for several scenes, a list
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Status, Fault> {
    if let (Some(record), 2..) = (&args.record, args.scenes.len()) {
        return Err(Fault::new(record, "a record holds one fight, so give one scene with --record"));
    }
    let rules = args.rules.as_deref().map(named_rule_set).transpose()?;
    let (mut worst, mut states) = (Status::Done, Vec::new());
    for path in &args.scenes {
        let status = match play(path, rules.clone(), args) {
            Ok((table, outcome)) => {
                states.extend(args.json.then(|| report::state(table.world())));
                outcome.map_or_else(|fault| complain(&fault, Status::Failed), |()| Status::Done)
            }
            Err(fault) => complain(&fault, Status::BadInput),
        };
        worst = worst.max(status);
    }
    match &states[..] {
        [] => {}
        [state] if args.scenes.len() == 1 => say(format_args!("{state:#}")),
        _ => say(format_args!("{:#}", serde_json::Value::from(states))),
    }
    Ok(worst)
}

pub fn read_scene(path: &Path, rules: Option<RuleSet>) -> Result<Scene, Fault> {
    let source = Source::read(path)?;
    if is_record(&source) {
        return Err(Fault::new(path, "this is a record, not a scene; `wargrid replay` plays it"));
    }
    let scene = Scene::read_under(source, rules)?;
    scene.missing.iter().for_each(|fault| _ = complain(fault, Status::Done));
    Ok(scene)
}

/// The table as it was left, and whether the script passed.
fn play(path: &Path, rules: Option<RuleSet>, args: &Args) -> Result<(Table, Result<(), Fault>), Fault> {
    let mut scene = read_scene(path, rules)?;
    let campaign = args
        .campaign
        .as_deref()
        .filter(|path| path.exists())
        .map(|path| Campaign::read(&Source::read(path)?))
        .transpose()?;
    campaign.iter().try_for_each(|campaign| campaign.enter(&mut scene))?;
    let mut table = Table::set(&scene, args.seed);
    let script = Script::parse(&scene, table.world())?;
    let mut journal = args.record.as_deref().map(Journal::create).transpose()?;
    let mut narrator = (!args.json).then(|| Narrator::begin(table.record()));
    // A command is on the disk before it is printed.
    let mut save = |table: &Table| {
        journal.as_mut().map_or(Ok(()), |journal| journal.catch_up(table.record()))?;
        narrator.iter_mut().for_each(|narrator| narrator.catch_up(table.record()));
        Ok::<_, Fault>(())
    };

    let outcome = script.run(&mut table);
    save(&table)?;
    if args.auto && outcome.is_ok() {
        table.seat_everyone(Seat::Bot);
        while let Some(command) = next_command(&table) {
            table.submit(command).map_err(|error| Fault::new(path, error))?;
            save(&table)?;
        }
    }
    narrator.into_iter().for_each(|narrator| narrator.finish(table.record(), table.world()));
    if let Some(path) = args.campaign.as_deref().filter(|_| outcome.is_ok()) {
        let name = campaign.map_or_else(
            || path.file_stem().unwrap_or_default().to_string_lossy().into(),
            |campaign| campaign.name,
        );
        Campaign::of(name, table.world(), table.snapshot()).save(path)?;
    }
    Ok((table, outcome))
}

fn next_command(table: &Table) -> Option<Command> {
    match table.world().fight().progress {
        Progress::NotBegun => Some(Command::Start(Default::default())),
        _ => table.automatic_command(),
    }
}
