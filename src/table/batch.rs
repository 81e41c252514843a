//! Looking ahead for real dice that can be rolled together, such as the saves against one spell.

use bevy_ecs::world::World;

use super::{Answered, Gateway, Queue, Table};
use crate::{
    command::{Answer, Command, Purpose, Question, Roll},
    dice::Faces,
    rules::{Answers, Referee},
};

impl Table {
    /// The roll that a command has stopped for, and those like it that follow straight on.
    pub(super) fn batch(&self, command: &Command, answered: &Answered, first: Roll) -> Vec<Roll> {
        if !matches!(first.purpose, Purpose::Save | Purpose::Initiative | Purpose::Check) {
            return vec![first];
        }
        let (mut queue, mut generator) = (Queue::default(), self.generator.clone());
        let gateway = Gateway::new(answered.clone(), 0, &mut queue, &mut generator, self.seats());
        let mut scout = Scout { gateway, purpose: first.purpose, found: Vec::new() };
        // Wherever it stops, the batch ends.
        Referee::at(self.record.timeline().end()).play(command, &mut scout, &mut Vec::new()).ok();
        scout.found
    }
}

/// Plays on as if every real die showed its best.
struct Scout<'a> {
    gateway: Gateway<'a>,
    purpose: Purpose,
    found: Vec<Roll>,
}

impl Answers for Scout<'_> {
    fn roll(&mut self, world: &World, roll: Roll) -> Option<Faces> {
        if let Some(faces) = self.gateway.roll(world, roll) {
            return Some(faces);
        }
        let belongs = match roll.purpose {
            Purpose::Bonus => self.found.last().is_some_and(|last| last.roller == roll.roller),
            // A creature's second roll may hang on its first.
            purpose => purpose == self.purpose && self.found.iter().all(|other| other.roller != roll.roller),
        };
        belongs.then(|| {
            self.found.push(roll);
            (0..roll.dice.count).map(|_| roll.dice.sides).collect()
        })
    }

    fn choose(&mut self, world: &World, question: &Question) -> Option<Answer> {
        self.gateway.choose(world, question)
    }
}
