//! Previews, made by playing the real command up to its first die.

use bevy_ecs::world::World;

use super::{Answers, Pending, Referee, Refusal, Stop};
use crate::{
    battle::{Event, Lookup},
    command::{Answer, Command, CreatureId, Purpose, Question, Roll, Topic},
    dice::Faces,
    grid::Square,
};

/// What a command would do if nobody reacted.
#[derive(Clone, Debug, Default)]
pub struct Rehearsal {
    pub events: Vec<Event>,
    /// Who would get an opportunity attack, and the square that the mover would be leaving.
    pub provokes: Vec<(CreatureId, Square)>,
    /// The roll that it got as far as.
    pub halted_at: Option<Purpose>,
}

impl Referee {
    /// Leaves the battle where the rehearsal ended, so use a spare referee.
    pub fn rehearse(&mut self, command: &Command) -> Result<Rehearsal, Refusal> {
        let (mut rehearsal, mut events) = (Rehearsal::default(), Vec::new());
        match self.play(command, &mut rehearsal, &mut events) {
            Err(Stop::Refused(refusal)) => return Err(refusal),
            Err(Stop::Pending(Pending::Roll(roll))) => rehearsal.halted_at = Some(roll.purpose),
            Err(Stop::Pending(Pending::Choice(_))) | Ok(()) => {}
        }
        Ok(Rehearsal { events, ..rehearsal })
    }
}

impl Answers for Rehearsal {
    fn roll(&mut self, _: &World, _: Roll) -> Option<Faces> {
        None
    }

    fn choose(&mut self, world: &World, question: &Question) -> Option<Answer> {
        if let (Topic::OpportunityAttack, Answer::Creature(mover)) = (&question.topic, question.options[0])
            && self.provokes.iter().all(|&(foe, _)| foe != question.who)
        {
            self.provokes.push((question.who, world.creature(mover).position().square));
        }
        question.accept(Answer::No)
    }
}
