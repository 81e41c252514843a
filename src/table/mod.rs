//! The one facade over a fight in play: submit, answer, cancel, undo and redo.

mod batch;
mod gateway;
mod queue;
#[cfg(test)]
mod tests;

use bevy_ecs::world::World;
use gateway::{Answered, Gateway};
pub use queue::{Cue, Queue};

use crate::{
    battle::{Creature, Event, Lookup, Snapshot},
    bots,
    command::{Answer, Cast, Command, CreatureId, Question, Roll, Roller, SideId},
    dice::{Faces, Generator, Impossible},
    files::Scene,
    record::{Deed, Entry, Given, NothingTo, Opening, Record, Unfinished},
    rules::{self, Pending, Referee, Refusal, Stop},
    seats::{Seat, Seats},
};

pub struct Table {
    referee: Referee,
    record: Record,
    /// Beside the world, not in it: resuming a command must not rewind the dice.
    generator: Generator,
    /// Faces and answers that were given ahead of time.
    pub queue: Queue,
    open: Option<Open>,
}

/// A command that is waiting for a person.
struct Open {
    command: Command,
    answered: Answered,
    events: Vec<Event>,
    needs: Needs,
}

enum Needs {
    Answer(Question),
    /// Real dice: one roll, or several that can be made together.
    Dice(Vec<Roll>),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Nothing(#[from] NothingTo),
    #[error("answer the question first, or cancel")]
    QuestionOpen,
    #[error(transparent)]
    Impossible(#[from] Impossible),
    #[error("that is not one of the answers")]
    NotAnOption,
    /// A queued face or answer that does not fit what was asked.
    #[error("{0}")]
    BadCue(String),
}

impl Table {
    /// The most rounds that bots play before a fight is called a draw.
    pub const ROUND_LIMIT: u32 = 200;

    /// Sets out a scene, with the given seed, or else its own, or else a fresh one.
    pub fn set(scene: &Scene, seed: Option<u64>) -> Self {
        let seed = seed.or(scene.seed).unwrap_or_else(|| rand::random::<u32>().into());
        let opening = Opening {
            name: scene.name.clone(),
            about: scene.about.clone(),
            seed,
            state: Referee::settled(&scene.opening),
        };
        Self::resume(Record::new(opening.into()))
    }

    /// Carries on from where a record ends, in the middle of a command if need be.
    pub fn resume(mut record: Record) -> Self {
        let resumable = record.resumable().map(|(command, unfinished)| (command, unfinished.clone()));
        record.unfinished = None;
        let (referee, generator) = (Referee::at(record.timeline().end()), record.generator());
        let mut table = Self { referee, generator, record, queue: Queue::default(), open: None };
        table.rewind();
        if let Some((command, Unfinished { tape, generator, .. })) = resumable {
            table.generator = generator;
            table.run(command, Answered { tape, ahead: Vec::new() }).expect("it has just been tried");
        }
        table
    }

    pub fn seats(&self) -> &Seats {
        &self.record.seats
    }

    /// If that leaves nobody to answer an open question, the command goes on.
    pub fn change_seats(&mut self, change: impl FnOnce(&mut Seats)) -> Result<(), TableError> {
        change(&mut self.record.seats);
        self.carry_on(|_| {}).map(drop)
    }

    pub fn seat_everyone(&mut self, seat: Seat) {
        self.record.seats = Seats::all(seat);
    }

    pub fn world(&self) -> &World {
        self.referee.world()
    }

    pub fn snapshot(&self) -> Snapshot {
        self.referee.snapshot()
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Whether a command waits for an answer or for real dice.
    pub fn is_waiting(&self) -> bool {
        self.open.is_some()
    }

    /// The command that waits.
    pub fn unfinished(&self) -> Option<&Command> {
        self.open.as_ref().map(|open| &open.command)
    }

    pub fn question(&self) -> Option<&Question> {
        if let Needs::Answer(question) = &self.open.as_ref()?.needs { Some(question) } else { None }
    }

    /// The real dice that are waited for, the most pressing first.
    pub fn dice_wanted(&self) -> &[Roll] {
        if let Some(Open { needs: Needs::Dice(rolls), .. }) = &self.open { rolls } else { &[] }
    }

    /// What those dice are for.
    pub fn purpose_of(&self, roll: &Roll) -> String {
        let is_tied = matches!(self.unfinished_events().last(), Some(Event::SidesTied {}));
        format!("{}{}", roll.purpose, if is_tied { " again, after a tie" } else { "" })
    }

    /// The creature whose question, roll or turn it is.
    pub fn deciding(&self) -> Option<CreatureId> {
        match (self.question(), self.dice_wanted()) {
            (Some(question), _) => Some(question.who),
            (None, &[Roll { roller: Roller::Creature(who), .. }]) => Some(who),
            _ => self.world().fight().acting.or_else(|| self.awaited().next().map(|who| who.id)),
        }
    }

    /// What the command that waits for an answer has done so far.
    pub fn unfinished_events(&self) -> &[Event] {
        self.open.as_ref().map_or(&[], |open| &open.events)
    }

    /// Plays a command to its end or its first open question, and returns what happened.
    pub fn submit(&mut self, command: Command) -> Result<&[Event], TableError> {
        self.must_be_idle()?;
        self.run(command, Answered::default())
    }

    /// Carries on with the unfinished command, and returns what is new.
    pub fn answer(&mut self, answer: Answer) -> Result<&[Event], TableError> {
        let question = self.question().ok_or(TableError::NotAnOption)?;
        let answer = question.accept(answer).ok_or(TableError::NotAnOption)?;
        let given = Given::Choice { who: question.who, topic: question.topic.clone(), answer };
        self.carry_on(|answered| answered.tape.push(given))
    }

    /// The same for real dice, as they were typed for each roll wanted. It rolls those left blank.
    pub fn enter_dice(&mut self, texts: &[impl AsRef<str>]) -> Result<&[Event], TableError> {
        let entered = self.dice_wanted().iter().zip(texts).map(|(&roll, text)| {
            let text = Some(text.as_ref().trim()).filter(|text| !text.is_empty());
            Ok((roll, text.map(|text| Faces::typed(text, roll.dice)).transpose()?))
        });
        let entered: Vec<_> = entered.collect::<Result<_, Impossible>>()?;
        self.carry_on(|answered| answered.ahead.extend(entered))
    }

    fn carry_on(&mut self, add: impl FnOnce(&mut Answered)) -> Result<&[Event], TableError> {
        let Some(Open { command, mut answered, events, .. }) = self.open.take() else { return Ok(&[]) };
        add(&mut answered);
        self.referee.go_to(self.record.timeline().end());
        Ok(&self.run(command, answered)?[events.len()..])
    }

    /// Takes back the unfinished command, dice and all.
    pub fn cancel(&mut self) {
        (self.open, self.record.unfinished) = (None, None);
        self.queue.give_back(self.record.entries().len());
        self.rewind();
    }

    pub fn undo(&mut self) -> Result<(), TableError> {
        self.must_be_idle()?;
        let deed = self.record.push(Entry::Undo {})?;
        self.queue.give_back(deed);
        self.rewind();
        Ok(())
    }

    pub fn redo(&mut self) -> Result<(), TableError> {
        self.must_be_idle()?;
        let deed = self.record.push(Entry::Redo {})?;
        self.queue.use_again(deed);
        self.rewind();
        Ok(())
    }

    /// The next command that needs no person: a bot's, or the end of a turn with nothing to decide.
    pub fn automatic_command(&self) -> Option<Command> {
        let world = self.world();
        if self.open.is_some() || !world.fight().is_on() || world.fight().round > Self::ROUND_LIMIT {
            return None;
        }
        let mut computers = rules::movers(world).filter(|&who| *self.seats().of(who) == Seat::Bot);
        computers
            .find_map(bots::command_for)
            .or_else(|| self.awaited().next().is_none().then(|| rules::passing(world)))
    }

    /// Those who have the turn and a choice, and whom the computer does not play.
    pub fn awaited(&self) -> impl Iterator<Item = Creature<'_>> {
        rules::movers(self.world())
            .filter(|&who| *self.seats().of(who) != Seat::Bot && rules::has_a_choice(who))
    }

    fn must_be_idle(&self) -> Result<(), TableError> {
        self.open.as_ref().map_or(Ok(()), |_| Err(TableError::QuestionOpen))
    }

    fn run(&mut self, command: Command, answered: Answered) -> Result<&[Event], TableError> {
        let entry = self.record.entries().len();
        let mut gateway =
            Gateway::new(answered, entry, &mut self.queue, &mut self.generator, &self.record.seats);
        let mut events = Vec::new();
        let outcome = self.referee.play(&command, &mut gateway, &mut events);
        match (outcome, gateway.finish()) {
            (Err(Stop::Refused(refusal)), _) => Err(refusal.into()),
            (_, Err(bad_cue)) => {
                self.queue.discard_last_taken();
                self.cancel();
                Err(bad_cue)
            }
            (Err(Stop::Pending(pending)), Ok(answered)) => {
                let (line, tape) = (command.print(self.world()), answered.tape.clone());
                self.record.unfinished =
                    Some(Unfinished { command: line, tape, generator: self.generator.clone() });
                let needs = match pending {
                    Pending::Choice(question) => Needs::Answer(question),
                    Pending::Roll(first) => Needs::Dice(self.batch(&command, &answered, first)),
                };
                Ok(&self.open.insert(Open { command, answered, events, needs }).events)
            }
            (Ok(()), Ok(Answered { tape, .. })) => {
                let deed = Deed {
                    command: command.print(self.world()),
                    tape,
                    events,
                    generator: self.generator.clone(),
                };
                self.record.push(Entry::Do(deed.into()))?;
                Ok(self.record.deeds().last().map_or(&[], |deed| &deed.events))
            }
        }
    }

    fn rewind(&mut self) {
        self.referee.go_to(self.record.timeline().end());
        self.generator = self.record.generator();
        let (creatures, sides) = (self.world().names().count(), self.world().side_names().count());
        self.record.seats.forget_from(CreatureId::new(creatures), SideId::new(sides));
    }
}
