//! A fight as a self-contained journal: its opening state, then everything done, undos included.

mod journal;
mod read;
mod verify;

pub use journal::Journal;
pub use read::is_record;
use serde::{Deserialize, Serialize};
pub use verify::Divergence;

use crate::{
    battle::{Battle, Event, Snapshot},
    command::{Answer, CreatureId, Roll, SideId, Topic},
    dice::{Faces, Generator},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub opening: Opening,
    entries: Vec<Entry>,
    /// For each entry, the place of the deed that it does or undoes.
    subjects: Vec<usize>,
    /// The entries in force, and those that a redo would bring back.
    done: Vec<usize>,
    undone: Vec<usize>,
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
    Do(Deed),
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
    /// The sides that the computer was playing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bots: Vec<SideId>,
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
    wargrid: Kind,
    format: u32,
    opening: Opening,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Record,
}

const FORMAT: u32 = 1;

impl Record {
    pub const EXTENSION: &str = "wargrid";

    pub fn new(opening: Opening) -> Self {
        Self { opening, entries: Vec::new(), subjects: Vec::new(), done: Vec::new(), undone: Vec::new() }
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
        Ok(deed)
    }

    /// The record as it was after its first `entries` entries.
    pub fn up_to(self, entries: usize) -> Self {
        let mut record = Self::new(self.opening);
        for entry in self.entries.into_iter().take(entries) {
            record.push(entry).expect("it was accepted once already");
        }
        record
    }

    /// Every entry, with the deed that it does or undoes.
    pub fn history(&self) -> impl Iterator<Item = (&Entry, &Deed)> {
        self.entries.iter().zip(self.subjects.iter().filter_map(|&index| self.deed(index)))
    }

    /// The commands in force, oldest first.
    pub fn deeds(&self) -> impl DoubleEndedIterator<Item = &Deed> + Clone {
        self.done.iter().filter_map(|&index| self.deed(index))
    }

    /// The commands that were undone and could be redone, next first.
    pub fn undone(&self) -> impl Iterator<Item = &Deed> {
        self.undone.iter().rev().filter_map(|&index| self.deed(index))
    }

    fn deed(&self, index: usize) -> Option<&Deed> {
        match &self.entries[index] {
            Entry::Do(deed) => Some(deed),
            Entry::Undo {} | Entry::Redo {} => None,
        }
    }

    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.deeds().flat_map(|deed| &deed.events)
    }

    pub fn generator(&self) -> Generator {
        self.deeds()
            .next_back()
            .map_or_else(|| Generator::new(self.opening.seed), |deed| deed.generator.clone())
    }

    /// The battle as the record leaves it. No rule is consulted.
    pub fn play_back(&self) -> Battle {
        let mut battle = Battle::new(&self.opening.state);
        self.events().for_each(|event| battle.apply(event));
        battle
    }
}
