//! Every test of the whole program, in one binary, since each binary links Bevy again.

mod cases;
mod command_line;
mod content;
mod crashes;
mod folder;
mod formats;
mod fuzz;
mod limits;
mod manual;
mod maps;
mod properties;
mod strangers;
#[cfg(feature = "gui")]
mod window;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use proptest::test_runner::{Config, RngSeed};

/// The program, to be run from the package's root with no display.
fn wargrid() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wargrid"));
    command.env_remove("DISPLAY");
    command
}

struct Outcome {
    status: i32,
    out: String,
    err: String,
}

fn outcome(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn files_in(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    files.sort();
    files
}

/// For properties of a seed: the same ones on every run, as many as `PROPTEST_CASES` says.
fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}
