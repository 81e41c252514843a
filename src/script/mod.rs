//! Scripts: commands, with dice and answers to feed them and expectations to check them.

mod completion;
mod expect;
mod line;

pub use completion::{Completion, complete};
pub use line::{Line, Order};

use crate::{
    command::{Cast, Command, Roller},
    files::{Fault, Scene},
    rules,
    table::{Cue, Table, TableError},
};

/// A scene's script, checked and ready to run.
pub struct Script<'a> {
    scene: &'a Scene,
}

impl<'a> Script<'a> {
    /// Past an `add` the names are not yet known, so those lines are checked as they are run.
    pub fn parse(scene: &'a Scene, cast: &impl Cast) -> Result<Self, Fault> {
        for line in &scene.script {
            let parsed = Line::parse(&line.text, cast)
                .map_err(|error| scene.source.fault(line.span.clone(), error))?;
            if matches!(parsed, Some(Line::Do(Order::Command(command))) if adds_names(&command)) {
                break;
            }
        }
        Ok(Self { scene })
    }

    /// Runs to the end, or to the first line that fails.
    pub fn run(&self, table: &mut Table) -> Result<(), Fault> {
        let blame = |index: usize, cause: String| {
            self.scene.source.fault(self.scene.script[index].span.clone(), cause)
        };
        for (index, line) in self.scene.script.iter().enumerate() {
            let line =
                Line::parse(&line.text, table.world()).map_err(|error| blame(index, error.to_string()))?;
            line.map_or(Ok(()), |line| line.run(table, index)).map_err(|cause| blame(index, cause))?;
        }
        table.queue.never_used().map_or(Ok(()), |(cue, index)| Err(blame(index, never_came(table, cue))))
    }
}

fn adds_names(command: &Command) -> bool {
    if let Command::Secret(command) = command {
        adds_names(command)
    } else {
        matches!(command, Command::Add(_))
    }
}

impl Line {
    /// `origin` is handed back if what the line queues is never used.
    pub fn run(&self, table: &mut Table, origin: usize) -> Result<(), String> {
        match self {
            Self::Do(order) => order.carry_out(table).map_err(|error| match error {
                TableError::Refused(refusal) => format!("refused: {refusal}"),
                other => other.to_string(),
            }),
            Self::Refuse(order) if order.is_allowed(table) => {
                Err("expected a refusal, but the rules allow it".into())
            }
            Self::Refuse(_) => Ok(()),
            Self::Queue(cues) => {
                cues.iter().for_each(|cue| table.queue.push(cue.clone(), origin));
                Ok(())
            }
            Self::Expect(expectation) => expectation.check(table.world()),
        }
    }
}

impl Order {
    fn carry_out(&self, table: &mut Table) -> Result<(), TableError> {
        match self {
            Self::Command(command) => table.submit(command.clone()).map(drop),
            Self::Undo => table.undo(),
            Self::Redo => table.redo(),
        }
    }

    fn is_allowed(&self, table: &Table) -> bool {
        match self {
            Self::Command(command) => rules::check(table.world(), command).is_ok(),
            Self::Undo => !table.record().deeds().is_empty(),
            Self::Redo => table.record().undone().is_some(),
        }
    }
}

fn never_came(table: &Table, cue: &Cue) -> String {
    let world = table.world();
    // Whoever it was for may have been added and then undone.
    let name = |who| world.names().find(|&(_, id)| id == who).map_or("a newcomer", |(name, _)| name.as_str());
    match *cue {
        Cue::Face { roller, purpose, face } => {
            let roller = match roller {
                Roller::Creature(who) => name(who),
                Roller::Side(side) => world
                    .side_names()
                    .find(|&(_, id)| id == side)
                    .map_or("a new side", |(name, _)| name.as_str()),
                Roller::Gm => "the GM",
            };
            format!("the {face} is still queued: no {purpose} roll by {roller} came for it")
        }
        Cue::Answer { who, ref topic, .. } => {
            format!("the answer is still queued: {} was never asked about {topic}", name(who))
        }
    }
}
