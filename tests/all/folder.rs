//! A folder of its own for a test to run the program in.

use std::{fs, path::PathBuf};

use tempfile::TempDir;

use crate::{Outcome, outcome, wargrid};

pub const PNG: &[u8] = include_bytes!("../formats/1/dot.png");
pub const DUEL: &str =
    "map.size = [4, 4]\nhero = [{ name = 'Ana', at = 'A1' }]\ncreature = [{ name = 'Orc', at = 'B1' }]\n";

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        outcome(wargrid().current_dir(self.0.path()).args(arguments.split_whitespace()))
    }
}

#[track_caller]
pub fn assert_fails(outcome: Outcome, status: i32, message: &str) {
    assert_eq!(outcome.status, status, "{}", outcome.err);
    assert!(outcome.err.contains(message), "{}", outcome.err);
}
