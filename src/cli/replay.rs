//! `wargrid replay`

use std::path::PathBuf;

use super::{Status, complain, report, say};
use crate::{
    files::{Fault, Source},
    record::Record,
};

#[derive(clap::Args)]
pub struct Args {
    record: PathBuf,
    /// Stop after the Nth command; undo and redo count as commands
    #[arg(long, value_name = "N")]
    to: Option<usize>,
    /// Play the commands again under today's rules, and compare
    #[arg(long)]
    verify: bool,
    /// Print the final state as JSON instead of the log
    #[arg(long)]
    json: bool,
}

pub fn replay(args: &Args) -> Result<Status, Fault> {
    let (whole, damage) = Record::read(&Source::read(&args.record)?)?;
    let needed_more = args.to.is_none_or(|to| to > whole.entries().len());
    let record = whole.up_to(args.to.unwrap_or(usize::MAX));
    let battle = record.play_back();
    if args.json {
        say(format_args!("{:#}", report::state(battle.world())));
    } else {
        say(report::story(&record, battle.world()));
    }
    if let Some(damage) = damage.filter(|_| needed_more) {
        return Err(damage);
    }
    if args.verify {
        if let Err(divergence) = record.verify() {
            return Ok(complain(&Fault::new(&args.record, divergence), Status::Failed));
        }
        if !args.json {
            say(format_args!("Verified: all {} commands play the same again.", record.entries().len()));
        }
    }
    Ok(Status::Done)
}
