//! What can be asked of a battle, and what it can ask back. Each has one written form.

mod parse;
mod print;
mod question;
mod words;

pub use parse::Verb;
pub use question::{Answer, Purpose, Question, Roll, Roller, Topic};
pub use words::{Cast, SyntaxError, Words};

use crate::{
    content::{Condition, DamageType},
    grid::{Direction, Feet, Square},
    names::{Name, id},
};

id! {
    /// A creature's place in its scene.
    CreatureId as "creature"
}

id! {
    /// A side, numbered as the scene first mentions it.
    SideId as "side"
}

/// One undoable step of play. Every click and every script line comes down to one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Start,
    End,
    Until(Moment),
    /// Something that a creature does, within its turn's budget.
    Act(CreatureId, Act),
    /// Something that the GM does to a creature, at any time.
    Edit(CreatureId, Edit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Turn(CreatureId),
    Round(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Act {
    /// By the cheapest way through each square in turn.
    Move(Vec<Square>),
    Stand,
    /// With no weapon named, the first that can reach.
    Attack {
        target: CreatureId,
        weapon: Option<Name>,
    },
    Dash(Option<Square>),
    Disengage,
    Dodge,
    Interact(Thing),
    Swap {
        held: Name,
        stowed: Name,
    },
    Drop(Name),
    Take(Name),
    Activate(Name),
    Deactivate(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Thing {
    Door(Square),
    /// A lever, a rope: anything that the map does not know.
    Other(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Damage(u32, Option<DamageType>),
    Heal(u32),
    Revive,
    Give(Ailment),
    Clear(Ailment),
    Place(Square),
    Push(Direction, Feet),
    Send(Feet),
    Remove,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub enum Ailment {
    Condition(Condition),
    /// One level of it.
    #[display("exhaustion")]
    Exhaustion,
}

impl Ailment {
    pub fn all() -> impl Iterator<Item = Self> {
        Condition::ALL.iter().copied().map(Self::Condition).chain([Self::Exhaustion])
    }
}
