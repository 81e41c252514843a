//! Where a command's dice and choices come from: its tape, then the queue, then the seed or a seat.

use bevy_ecs::world::World;
use itertools::Itertools;

use super::{Cue, Queue, Seat, Seats, TableError};
use crate::{
    battle::Lookup,
    bots,
    command::{Answer, Question, Roll, Roller},
    dice::{Face, Faces, Generator},
    record::Given,
    rules::Answers,
};

pub(super) struct Gateway<'a> {
    tape: Vec<Given>,
    /// How much of the tape this run has read or written.
    cursor: usize,
    /// The place in the record that the command will take.
    entry: usize,
    queue: &'a mut Queue,
    generator: &'a mut Generator,
    seats: &'a Seats,
    bad_cue: Option<String>,
}

impl<'a> Gateway<'a> {
    pub fn new(
        tape: Vec<Given>,
        entry: usize,
        queue: &'a mut Queue,
        generator: &'a mut Generator,
        seats: &'a Seats,
    ) -> Self {
        Self { tape, cursor: 0, entry, queue, generator, seats, bad_cue: None }
    }

    pub fn finish(self) -> Result<Vec<Given>, TableError> {
        self.bad_cue.map_or(Ok(self.tape), |cause| Err(TableError::BadCue(cause)))
    }

    /// The next answer on the tape, where `fresh` puts one if the tape has run out.
    fn next(&mut self, fresh: impl FnOnce(&mut Self) -> Option<Given>) -> Option<&Given> {
        if self.cursor == self.tape.len() {
            let given = fresh(self)?;
            self.tape.push(given);
        }
        self.cursor += 1;
        self.tape.get(self.cursor - 1)
    }

    /// With `may_wait`, real dice are waited for unless a face is queued.
    fn face(&mut self, world: &World, roll: Roll, may_wait: bool) -> Option<Face> {
        let side = match roll.roller {
            Roller::Creature(who) => Some(Roller::Side(world.creature(who).side())),
            Roller::Side(_) | Roller::Gm => None,
        };
        let queued = [roll.roller].into_iter().chain(side).find_map(|wanted| {
            self.queue.take(self.entry, |cue| match *cue {
                Cue::Face { roller, purpose, face } if (roller, purpose) == (wanted, roll.purpose) => {
                    Some(face)
                }
                _ => None,
            })
        });
        let sides = roll.dice.sides;
        match queued {
            Some(face) if face > sides => {
                self.reject(format!("{face} was queued for {}, but the die is a d{sides}", roll.purpose))
            }
            Some(face) => Some(face),
            None if may_wait && self.seats.has_real_dice(world, roll.roller) => None,
            None => Some(self.generator.roll(sides)),
        }
    }

    fn answer(&mut self, world: &World, question: &Question) -> Option<Answer> {
        let queued = self.queue.take(self.entry, |cue| match *cue {
            Cue::Answer { who, ref topic, answer } if (who, topic) == (question.who, &question.topic) => {
                Some(answer)
            }
            _ => None,
        });
        match (queued, self.seats.of(world.creature(question.who).side())) {
            (Some(answer), _) => question.accept(answer).or_else(|| {
                let options = question.options.iter().map(|option| option.print(world)).join(", ");
                self.reject(format!(
                    "\"{}\" was queued for {}, but the answers are: {options}",
                    answer.print(world),
                    question.topic
                ))
            }),
            (None, Seat::Person) => self.seats.habitual_answer(question),
            (None, Seat::Script) => Some(question.default_answer()),
            (None, Seat::Bot) => Some(bots::answer(world, question)),
        }
    }

    fn reject<T>(&mut self, cause: String) -> Option<T> {
        self.bad_cue = Some(cause);
        None
    }
}

impl Answers for Gateway<'_> {
    fn roll(&mut self, world: &World, roll: Roll) -> Option<Faces> {
        let fresh = |gateway: &mut Self| {
            let faces =
                (0..roll.dice.count).map(|die| gateway.face(world, roll, die == 0)).collect::<Option<_>>()?;
            Some(Given::Dice { roll, faces })
        };
        match self.next(fresh)? {
            Given::Dice { faces, .. } => Some(faces.clone()),
            Given::Choice { .. } => unreachable!("a command asks the same things each time it is run"),
        }
    }

    fn choose(&mut self, world: &World, question: &Question) -> Option<Answer> {
        let (who, topic) = (question.who, question.topic.clone());
        match self
            .next(|gateway| Some(Given::Choice { who, topic, answer: gateway.answer(world, question)? }))?
        {
            Given::Choice { answer, .. } => Some(*answer),
            Given::Dice { .. } => unreachable!("a command asks the same things each time it is run"),
        }
    }
}
