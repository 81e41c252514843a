//! A fight as a self-contained journal: its opening state, then everything done, undos included.

mod journal;
mod read;
mod timeline;
mod verify;

use std::sync::Arc;

pub use journal::Journal;
pub use read::is_record;
use serde::{Deserialize, Serialize};
pub use timeline::Timeline;
pub use verify::Divergence;

use crate::{
    battle::{Event, Snapshot},
    command::{Answer, CreatureId, Roll, Topic},
    dice::{Faces, Generator},
    files::Stamp,
    seats::Seats,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    entries: Vec<Entry>,
    /// For each entry, the place of the deed that it does or undoes.
    subjects: Vec<usize>,
    /// The entries in force, and those that a redo would bring back.
    done: Vec<usize>,
    undone: Vec<usize>,
    timeline: Timeline,
    pub seats: Seats,
    /// The command that was waiting for a person when the record ended.
    pub unfinished: Option<Unfinished>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub name: String,
    pub about: Option<String>,
    pub seed: u64,
    pub state: Snapshot,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Entry {
    Do(Arc<Deed>),
    Undo {},
    Redo {},
}

/// A finished command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deed {
    pub command: String,
    pub tape: Vec<Given>,
    pub events: Vec<Event>,
    /// As it stood afterwards.
    pub generator: Generator,
}

/// A command as far as it has got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unfinished {
    pub command: String,
    pub tape: Vec<Given>,
    pub generator: Generator,
}

/// A line of a record's file that is no command, and holds until the next of its kind.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Aside {
    Seats(Seats),
    /// Any entry ends it too.
    Unfinished(Option<Unfinished>),
}

/// One answer on a command's tape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Given {
    Dice { roll: Roll, faces: Faces },
    Choice { who: CreatureId, topic: Topic, answer: Answer },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is nothing to {0}")]
pub struct NothingTo(&'static str);

/// The first line of a record's file.
#[derive(Serialize, Deserialize)]
struct Header<Opening> {
    wargrid: Stamp,
    format: u32,
    opening: Opening,
}

impl Record {
    pub const EXTENSION: &str = "wargrid";

    pub fn new(opening: Arc<Opening>) -> Self {
        Self {
            entries: Vec::new(),
            subjects: Vec::new(),
            done: Vec::new(),
            undone: Vec::new(),
            timeline: Timeline::new(opening),
            seats: Seats::default(),
            unfinished: None,
        }
    }

    pub fn opening(&self) -> &Arc<Opening> {
        &self.timeline.opening
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Adds an entry, and returns the place of the deed that it does or undoes.
    pub fn push(&mut self, entry: Entry) -> Result<usize, NothingTo> {
        let (deed, pile) = match entry {
            Entry::Do(_) => {
                self.undone.clear();
                (self.entries.len(), &mut self.done)
            }
            Entry::Undo {} => (self.done.pop().ok_or(NothingTo("undo"))?, &mut self.undone),
            Entry::Redo {} => (self.undone.pop().ok_or(NothingTo("redo"))?, &mut self.done),
        };
        pile.push(deed);
        self.entries.push(entry);
        self.subjects.push(deed);
        self.unfinished = None;
        match self.deed(deed).filter(|_| self.done.last() == Some(&deed)) {
            Some(done) => self.timeline.push(done.clone()),
            None => drop(self.timeline.pop()),
        }
        Ok(deed)
    }

    /// The record as it was after its first `entries` entries.
    pub fn up_to(&self, entries: usize) -> Self {
        self.restarted_with(self.entries.iter().take(entries).cloned())
    }

    /// A new record of the first `deeds` commands in force, to play on from.
    pub fn branch(&self, deeds: usize) -> Self {
        self.restarted_with(self.timeline.deeds()[..deeds].iter().cloned().map(Entry::Do))
    }

    fn restarted_with(&self, entries: impl Iterator<Item = Entry>) -> Self {
        let mut record = Self { seats: self.seats.clone(), ..Self::new(self.opening().clone()) };
        for entry in entries {
            record.push(entry).expect("it was accepted once already");
        }
        record
    }

    /// Every entry from this place on, with the deed that it does or undoes.
    pub fn history(&self, from: usize) -> impl Iterator<Item = (&Entry, &Arc<Deed>)> {
        self.entries[from..].iter().zip(self.subjects[from..].iter().filter_map(|&index| self.deed(index)))
    }

    /// The commands in force, oldest first.
    pub fn deeds(&self) -> &[Arc<Deed>] {
        self.timeline.deeds()
    }

    /// The command that a redo would bring back.
    pub fn undone(&self) -> Option<&Arc<Deed>> {
        self.deed(*self.undone.last()?)
    }

    fn deed(&self, index: usize) -> Option<&Arc<Deed>> {
        match &self.entries[index] {
            Entry::Do(deed) => Some(deed),
            Entry::Undo {} | Entry::Redo {} => None,
        }
    }

    pub fn generator(&self) -> Generator {
        self.deeds().last().map_or_else(|| Generator::new(self.opening().seed), |deed| deed.generator.clone())
    }
}
