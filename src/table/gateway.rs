//! Where a command's dice and choices come from: its tape, then the queue, then the seed or a seat.

use bevy_ecs::world::World;
use itertools::Itertools;

use super::{Cue, Queue, TableError};
use crate::{
    battle::Lookup,
    bots,
    command::{Answer, Question, Roll, Roller},
    dice::{Face, Faces, Generator},
    record::Given,
    rules::Answers,
    seats::{Seat, Seats},
};

/// The answers that a command has been given so far.
#[derive(Clone, Default)]
pub(super) struct Answered {
    pub tape: Vec<Given>,
    /// Real dice for rolls that are still to come. With no faces, the seed is to roll.
    pub ahead: Vec<(Roll, Option<Faces>)>,
}

pub(super) struct Gateway<'a> {
    pub answered: Answered,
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
        answered: Answered,
        entry: usize,
        queue: &'a mut Queue,
        generator: &'a mut Generator,
        seats: &'a Seats,
    ) -> Self {
        Self { answered, cursor: 0, entry, queue, generator, seats, bad_cue: None }
    }

    pub fn finish(self) -> Result<Answered, TableError> {
        self.bad_cue.map_or(Ok(self.answered), |cause| Err(TableError::BadCue(cause)))
    }

    /// The next answer on the tape, where `fresh` puts one if the tape has run out.
    fn next(&mut self, fresh: impl FnOnce(&mut Self) -> Option<Given>) -> Option<&Given> {
        if self.cursor == self.answered.tape.len() {
            let given = fresh(self)?;
            self.answered.tape.push(given);
        }
        self.cursor += 1;
        self.answered.tape.get(self.cursor - 1)
    }

    fn faces(&mut self, world: &World, roll: Roll) -> Option<Faces> {
        let ahead = &mut self.answered.ahead;
        let given = ahead.iter().position(|(other, _)| *other == roll).map(|place| ahead.remove(place).1);
        let may_wait = given.is_none();
        (given.flatten()).or_else(|| {
            (0..roll.dice.count).map(|die| self.face(world, roll, may_wait && die == 0)).collect()
        })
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
        match (queued, self.seats.of(world.creature(question.who))) {
            (Some(answer), _) => question.accept(answer).or_else(|| {
                let options = question.options.iter().map(|option| option.print(world)).join(", ");
                self.reject(format!(
                    "\"{}\" was queued for {}, but the answers are: {options}",
                    answer.print(world),
                    question.topic
                ))
            }),
            (None, Seat::Gm | Seat::Player(_)) => self.seats.habitual_answer(question),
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
        let fresh = |gateway: &mut Self| Some(Given::Dice { roll, faces: gateway.faces(world, roll)? });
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
