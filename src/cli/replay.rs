//! `wargrid replay`

use std::path::PathBuf;

use itertools::Itertools;

use super::{
    Status, complain,
    report::{self, Narrator},
    say,
};
use crate::{
    command::Cast,
    files::{Fault, Source, export_file},
    log::worth_telling,
    names::look_up,
    record::Record,
    summary,
    view::{Audience, Reel, View},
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
    /// Film it as an animated GIF
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Draw its last moment as a PNG
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Draw the summary's charts as a PNG
    #[arg(long, value_name = "FILE", conflicts_with = "side")]
    charts: Option<PathBuf>,
    /// Write a report in Markdown
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Tell and show only what this side saw
    #[arg(long = "as", conflicts_with = "json", value_name = "SIDE")]
    side: Option<String>,
}

pub fn replay(args: &Args) -> Result<Status, Fault> {
    let (whole, damage) = Record::read(&Source::read(&args.record)?)?;
    let needed_more = args.to.is_none_or(|to| to > whole.entries().len());
    let record = whole.up_to(args.to.unwrap_or(usize::MAX));
    let battle = record.timeline().play_back();
    let side = args.side.as_ref().map(|side| look_up("side", side, battle.world().side_names())).transpose();
    let audience =
        side.map_err(|unknown| Fault::new(&args.record, unknown))?.map_or(Audience::Gm, Audience::Side);
    if args.json {
        say(format_args!("{:#}", report::state(battle.world())));
    } else if [&args.gif, &args.png, &args.charts, &args.report].iter().all(|file| file.is_none()) {
        match audience {
            Audience::Gm => Narrator::begin(&record).finish(&record, battle.world()),
            Audience::Side(_) => {
                let view = View::new(audience, &Reel::whole(record.timeline()));
                say(worth_telling(view.cards()).join("").trim_end())
            }
        }
    }
    if let Some(path) = &args.report {
        export_file(path, "md", || Some(summary::report(record.timeline(), audience).into_bytes()))?;
    }
    draw(args, &Reel::whole(record.timeline()), audience)?;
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

#[cfg(feature = "gui")]
fn draw(args: &Args, reel: &Reel, audience: Audience) -> Result<(), Fault> {
    use crate::app::Export;

    for (export, path) in
        [(Export::Still, &args.png), (Export::Charts, &args.charts), (Export::Film, &args.gif)]
    {
        let bar = indicatif::ProgressBar::new(reel.length as u64);
        let progress = |done, _| {
            bar.set_position(done as u64);
            true
        };
        path.as_ref().map(|path| export.write(path, reel, audience, &progress)).transpose()?;
        bar.finish_and_clear();
    }
    Ok(())
}

#[cfg(not(feature = "gui"))]
fn draw(args: &Args, _: &Reel, _: Audience) -> Result<(), Fault> {
    let wanted = [&args.gif, &args.png, &args.charts].into_iter().flatten().next();
    wanted.map_or(Ok(()), |path| {
        Err(Fault::new(path, "this build draws no pictures: it lacks the `gui` feature"))
    })
}
