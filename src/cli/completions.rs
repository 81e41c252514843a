//! `wargrid completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Status, say};

#[derive(clap::Args)]
pub struct Args {
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn completions(args: &Args) -> Status {
    // Written straight to a pipe that has closed, it would panic.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    say(String::from_utf8_lossy(&script).trim_end());
    Status::Done
}
