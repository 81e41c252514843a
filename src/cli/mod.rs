//! The command line: one file to a subcommand.

mod check;
mod completions;
mod import;
mod odds_report;
mod replay;
mod report;
mod rules;
mod run;
mod simulate;
mod window;

use std::{
    fmt::Display,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::{Parser, Subcommand};
use miette::{GraphicalReportHandler, GraphicalTheme};

use crate::files::Fault;

/// A battle map for tabletop role-playing fights that knows the table's house rules.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    /// A scene, record or map to open in the window; with none, the start screen
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Task>,
}

#[derive(Subcommand)]
enum Task {
    /// Play each scene's script and print the log
    Run(run::Args),
    /// Print or verify a record
    Replay(replay::Args),
    /// Play many fights by bots and print the odds
    Simulate(simulate::Args),
    /// Convert stat blocks and maps, and list what could not be automated
    Import(import::Args),
    /// Validate scenes, rule sets, maps and records
    Check(check::Args),
    /// List the rule sets, or explain one
    Rules(rules::Args),
    /// Print the script that lets a shell complete these commands
    Completions(completions::Args),
}

/// The exit status. With several files, it is the worst of theirs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done,
    /// An expectation failed, a script's command was refused, or a record diverged.
    Failed,
    BadInput,
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let status = match cli.command {
        None => window::open(cli.file),
        Some(Task::Run(args)) => run::run(&args),
        Some(Task::Replay(args)) => replay::replay(&args),
        Some(Task::Simulate(args)) => simulate::simulate(&args),
        Some(Task::Import(args)) => import::import(&args),
        Some(Task::Check(args)) => check::check(&args),
        Some(Task::Rules(args)) => rules::rules(&args),
        Some(Task::Completions(args)) => Ok(completions::completions(&args)),
    };
    ExitCode::from(status.unwrap_or_else(|fault| complain(&fault, Status::BadInput)) as u8)
}

fn complain(fault: &Fault, status: Status) -> Status {
    let mut text = String::new();
    let handler =
        GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor()).with_wrap_lines(false);
    match handler.render_report(&mut text, fault) {
        Ok(()) => eprint!("{}", printable(text)),
        Err(_) => eprintln!("{}", printable(fault)),
    }
    status
}

/// Prints a line. A reader that has gone away, as `head` does, is no error.
fn say(text: impl Display) {
    if let Err(error) = writeln!(io::stdout(), "{}", printable(text))
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        eprintln!("cannot write to standard output: {error}");
        std::process::exit(Status::BadInput as i32);
    }
}

/// Text from a file cannot give orders to the terminal.
fn printable(text: impl Display) -> String {
    text.to_string().replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), "\u{fffd}")
}
