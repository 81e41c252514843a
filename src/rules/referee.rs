//! A battle together with its rules: the one thing that can play a command.

use bevy_ecs::world::World;

use super::{
    Answers, Ctx, Pending, Refusal, Rehearsal,
    base::turns,
    hooks::{Rulebook, Standing},
    judge,
};
use crate::{
    battle::{Battle, Event, Snapshot},
    command::Command,
};

pub struct Referee {
    battle: Battle,
    standing: Vec<Standing>,
}

/// Why a command did not finish.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::From)]
pub enum Stop {
    /// Nothing has changed.
    Refused(Refusal),
    /// The battle is part-way through, and must be restored before the command is played again.
    Pending(Pending),
}

impl Referee {
    pub fn new(snapshot: &Snapshot) -> Self {
        let mut battle = Battle::new(snapshot);
        let standing = Rulebook::compile(&mut battle);
        Self { battle, standing }
    }

    /// At a moment that is given as a snapshot and the events since.
    pub fn at<'a>((snapshot, since): (&Snapshot, impl IntoIterator<Item = &'a Event>)) -> Self {
        let mut referee = Self::new(snapshot);
        referee.catch_up(since);
        referee
    }

    /// A scene's opening with what the standing rules make of it, such as who is flanked. Anything
    /// that needs dice waits for the first command.
    pub fn settled(opening: &Snapshot) -> Snapshot {
        let mut referee = Self::new(opening);
        let settled = referee.ctx(&mut Rehearsal::default(), &mut Vec::new()).settle();
        settled.map_or_else(|_| opening.clone(), |()| referee.snapshot())
    }

    pub fn world(&self) -> &World {
        self.battle.world()
    }

    pub fn snapshot(&self) -> Snapshot {
        self.battle.snapshot()
    }

    /// Goes to another moment of the same battle.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.battle.restore(snapshot);
    }

    pub fn go_to<'a>(&mut self, (snapshot, since): (&Snapshot, impl IntoIterator<Item = &'a Event>)) {
        self.restore(snapshot);
        self.catch_up(since);
    }

    /// Applies events that were resolved earlier.
    pub fn catch_up<'a>(&mut self, events: impl IntoIterator<Item = &'a Event>) {
        events.into_iter().for_each(|event| self.battle.apply(event));
    }

    /// Checks and resolves a command, adding what happens to `events`.
    pub fn play(
        &mut self,
        command: &Command,
        answers: &mut dyn Answers,
        events: &mut Vec<Event>,
    ) -> Result<(), Stop> {
        let resolve = judge(self.battle.field(), command)?;
        let ctx = &mut self.ctx(answers, events);
        resolve(ctx)?;
        ctx.settle()?;
        Ok(turns::pass_empty_turns(ctx)?)
    }

    fn ctx<'a>(&'a mut self, answers: &'a mut dyn Answers, events: &'a mut Vec<Event>) -> Ctx<'a> {
        Ctx {
            battle: &mut self.battle,
            standing: &mut self.standing,
            answers,
            events,
            chain: Default::default(),
            is_settled: false,
        }
    }
}
