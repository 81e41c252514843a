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

    /// A scene's opening with what the standing rules make of it, such as who is flanked. Anything
    /// that needs dice waits for the first command.
    pub fn settled(opening: &Snapshot) -> Snapshot {
        let Self { mut battle, mut standing } = Self::new(opening);
        let (answers, events) = (&mut Rehearsal::default(), &mut Vec::new());
        match (Ctx {
            battle: &mut battle,
            standing: &mut standing,
            answers,
            events,
            chain: Default::default(),
        })
        .settle()
        {
            Ok(()) => battle.snapshot(),
            Err(_) => opening.clone(),
        }
    }

    pub fn world(&self) -> &World {
        self.battle.world()
    }

    pub fn snapshot(&self) -> Snapshot {
        self.battle.snapshot()
    }

    /// Goes to another moment of the same battle: a snapshot, and the events since.
    pub fn restore<'a>(&mut self, snapshot: &Snapshot, since: impl IntoIterator<Item = &'a Event>) {
        self.battle.restore(snapshot);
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
        let resolve = judge(self.world(), command)?;
        let ctx = &mut Ctx {
            battle: &mut self.battle,
            standing: &mut self.standing,
            answers,
            events,
            chain: Default::default(),
        };
        resolve(ctx)?;
        ctx.settle()?;
        Ok(turns::pass_empty_turns(ctx)?)
    }
}
