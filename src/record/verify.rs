//! Checking a record against today's rules, by playing its commands again with the same answers.

use bevy_ecs::world::World;
use itertools::{EitherOrBoth, Itertools};

use super::{Deed, Entry, Given, Record, Unfinished};
use crate::{
    command::{Answer, Command, Question, Roll},
    dice::Faces,
    rules::{Answers, Referee, Stop},
};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("command {number} (`{command}`) diverges: {cause}")]
pub struct Divergence {
    /// Counted from 1, undos included.
    pub number: usize,
    pub command: String,
    pub cause: String,
}

impl Record {
    pub fn verify(&self) -> Result<(), Divergence> {
        let mut referee = Referee::new(&self.opening().state);
        let mut so_far = Self::new(self.opening().clone());
        for (number, entry) in (1..).zip(self.entries()) {
            so_far.push(entry.clone()).expect("it was accepted once already");
            match entry {
                Entry::Do(deed) => redo(&mut referee, deed).map_err(|cause| Divergence {
                    number,
                    command: deed.command.clone(),
                    cause,
                })?,
                Entry::Undo {} | Entry::Redo {} => referee.go_to(so_far.timeline.end()),
            }
        }
        Ok(())
    }

    /// The unfinished command, if today's rules still take it as far as its tape goes.
    pub fn resumable(&self) -> Option<(Command, &Unfinished)> {
        let unfinished = self.unfinished.as_ref()?;
        let mut referee = Referee::at(self.timeline.end());
        let command = Command::parse(&unfinished.command, referee.world()).ok()?;
        let mut tape = Tape(&unfinished.tape);
        let outcome = referee.play(&command, &mut tape, &mut Vec::new());
        (matches!(outcome, Err(Stop::Pending(_))) && tape.0.is_empty()).then_some((command, unfinished))
    }
}

fn redo(referee: &mut Referee, deed: &Deed) -> Result<(), String> {
    let command = Command::parse(&deed.command, referee.world()).map_err(|error| error.to_string())?;
    let (mut tape, mut events) = (Tape(&deed.tape), Vec::new());
    match referee.play(&command, &mut tape, &mut events) {
        Err(Stop::Refused(refusal)) => return Err(format!("the rules refuse it: {refusal}")),
        Err(Stop::Pending(_)) => {
            return Err("the rules ask for a roll or choice that the record does not have".into());
        }
        Ok(()) if !tape.0.is_empty() => {
            return Err("the record has a roll or choice that the rules do not ask for".into());
        }
        Ok(()) => {}
    }
    let differs = |pair: &EitherOrBoth<_>| pair.both().is_none_or(|(recorded, played)| recorded != played);
    let Some(difference) = deed.events.iter().zip_longest(&events).find(differs) else { return Ok(()) };
    let [recorded, played] =
        <[_; 2]>::from(difference.left_and_right()).map(|event| serde_json::json!(event));
    Err(format!("the record has {recorded} where the rules give {played}"))
}

/// Gives back a command's answers, so long as the same things are asked in the same order.
struct Tape<'a>(&'a [Given]);

impl Answers for Tape<'_> {
    fn roll(&mut self, _: &World, wanted: Roll) -> Option<Faces> {
        let [Given::Dice { roll, faces }, rest @ ..] = self.0 else { return None };
        let possible = faces.len() == usize::from(roll.dice.count)
            && faces.iter().all(|face| (1..=roll.dice.sides).contains(face));
        (*roll == wanted && possible).then(|| faces.clone()).inspect(|_| self.0 = rest)
    }

    fn choose(&mut self, _: &World, question: &Question) -> Option<Answer> {
        let [Given::Choice { who, topic, answer }, rest @ ..] = self.0 else { return None };
        let fits = (*who, topic) == (question.who, &question.topic) && question.options.contains(answer);
        fits.then_some(*answer).inspect(|_| self.0 = rest)
    }
}
