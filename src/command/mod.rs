//! What can be asked of a battle, and what it can ask back. Each has one written form.

/// A list of words from values of any printable types, with `..` splicing in an iterator.
macro_rules! words {
    ($($word:expr),* $(; ..$rest:expr)?) => {
        [$($word.to_string()),*].into_iter()$(.chain($rest.into_iter().map(|word| word.to_string())))?.collect::<Vec<String>>()
    };
}

mod activity;
mod formation;
mod parse;
mod phase;
mod print;
mod question;
mod words;

pub use activity::{Activity, Angling, Attitude, Gait, Journey, Study};
pub use formation::{Formation, Marcher};
pub use parse::Verb;
pub use phase::{Part, Phase};
pub use question::{Answer, Purpose, Question, Roll, Roller, Topic};
use serde::{Deserialize, Serialize};
pub use words::{Cast, Noun, SyntaxError, Wanted, Words, read_place};

use crate::{
    content::{Ability, Aptitude, Condition, DamageType, Peril, Seconds},
    grid::{Direction, Feet, Light, MapId, Place, Square},
    names::{Name, id, keywords},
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
    Start(Start),
    End,
    /// Ends this part of a phase, and any after it in which nobody can act.
    Next,
    /// Calls the fight off.
    Stop,
    Until(Moment),
    Wait(Seconds),
    Rest(Rest),
    Activity(Activity),
    /// The GM rolls on a table.
    Roll(Encounter),
    Morale(SideId),
    /// Scores are added up, against this total.
    Combine(Ability, u16, Vec<CreatureId>),
    /// Keeps a marching order, or forgets one that has nobody in it.
    Formation(Formation),
    /// Sets how well a map is lit where no lamp shines.
    Light(MapId, Light),
    Add(Arrival),
    /// A check that the GM calls for, at any time.
    Check(CreatureId, Check),
    /// Something that a creature does, within its turn's budget.
    Act(CreatureId, Act),
    /// An act that the GM allows, whatever the turn, the budget or the distance.
    Force(CreatureId, Act),
    /// Something that the GM does to a creature, at any time.
    Edit(CreatureId, Edit),
    /// Out of combat, a move that the rest of the side follows, in file or in a named formation.
    March(CreatureId, Vec<Place>, Option<Name>),
    /// The GM opens or closes it.
    Door(Place),
    Brush(Brush),
    /// The players are told nothing of it, though they see what it leaves.
    Secret(Box<Command>),
    /// Edits and checks, as one step.
    Together(Vec<Command>),
}

impl Command {
    /// Whether it is the GM's own, and so may interrupt anything.
    pub fn is_an_edit(&self) -> bool {
        match self {
            Self::Edit(..)
            | Self::Check(..)
            | Self::Add(_)
            | Self::Light(..)
            | Self::Door(_)
            | Self::Brush(_)
            | Self::Together(_)
            | Self::Roll(_)
            | Self::Morale(_)
            | Self::Combine(..) => true,
            Self::Secret(command) => command.is_an_edit(),
            _ => false,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Start {
    /// Those who take opening turns.
    pub openers: Vec<CreatureId>,
    /// Like monsters share one initiative roll.
    pub grouped: bool,
}

/// A stroke of the GM's on the fog.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Brush {
    pub reveals: bool,
    pub map: MapId,
    /// Rectangles, each as two opposite corners. With none, it is the whole map.
    pub blocks: Vec<[Square; 2]>,
}

/// Newcomers that the GM brings in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrival {
    pub base: Mould,
    /// They stand as near to this as they can.
    pub at: Place,
    pub count: u8,
    /// It may be new. With none, they join their own kind.
    pub side: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mould {
    Bestiary(Name),
    Copy(CreatureId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Turn(CreatureId),
    Round(u32),
    Part(Part),
}

keywords! {
    pub enum Rest as "kind of rest" { Short, Long }
}

impl Rest {
    pub fn length(self) -> Seconds {
        Seconds::HOUR * if self == Self::Long { 8 } else { 1 }
    }
}

keywords! {
    /// Indoors and outdoors are the two rolls for distance.
    pub enum Encounter as "roll" { Surprise, Indoors, Outdoors, Reaction }
}

keywords! {
    /// The GM's word on a roll.
    pub enum Sway as "edge" { Advantage, Disadvantage }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    pub aptitude: Aptitude,
    pub dc: Option<i16>,
    pub task: Option<Name>,
    pub helper: Option<CreatureId>,
    pub sway: Option<Sway>,
}

impl Check {
    pub fn of(aptitude: Aptitude) -> Self {
        Self { aptitude, dc: None, task: None, helper: None, sway: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Act {
    /// By the cheapest way through each square in turn.
    Move(Vec<Place>),
    Stand,
    /// Straight up or down, to this height.
    Fly(Feet),
    /// Into the room of a creature one size smaller, or out of it.
    Squeeze,
    Mount(CreatureId),
    Dismount(Place),
    Control(bool),

    /// With no weapon named, the first that can reach.
    Attack {
        target: CreatureId,
        weapon: Option<Name>,
    },
    Offhand(CreatureId),
    Charge(CreatureId),
    /// Sets a spear against a charge.
    Brace,
    Grapple(CreatureId),
    Release(CreatureId),
    Escape,
    /// Gets a neighbour out of a net, a fire or the like.
    Free(CreatureId),
    Shove(CreatureId, Shove),
    Use(Call),
    Cast(Call),
    /// Ends its own spell of this name, or with none, what it is concentrating on.
    Dismiss(Option<Name>),
    Hide,
    Search,
    Dash(Option<Place>),
    Disengage,
    Dodge,
    Help {
        ally: CreatureId,
        aid: Aid,
    },
    Ready {
        triggers: Vec<Trigger>,
        act: Box<Act>,
    },
    Delay(i16),
    Wake(CreatureId),
    /// First aid for the dying.
    Bind(CreatureId),
    /// Battlefield medicine.
    Treat(CreatureId),

    Interact(Thing),
    Swap {
        held: Name,
        stowed: Name,
    },
    Drop(Name),
    Stow(Name),
    Take(Name),

    Attune(Name),
    Unattune(Name),
    Identify(Name, Study),
    /// Spends one after a short rest.
    HitDie,
    Activate(Name),
    Deactivate(Name),
    Warg(CreatureId),
    Unwarg,
    Portal(Place),
    ClosePortal,
}

/// An action or spell by name, and what it is aimed at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub name: Name,
    pub targets: Vec<Target>,
    /// With none, the lowest that will do.
    pub slot: Option<u8>,
}

impl Act {
    /// What it uses or casts, and whether as a spell: the inverse of [`Call::into_act`].
    pub fn as_call(&self) -> Option<(&Call, bool)> {
        match self {
            Self::Use(call) => Some((call, false)),
            Self::Cast(call) => Some((call, true)),
            _ => None,
        }
    }
}

impl Call {
    pub fn into_act(self, is_spell: bool) -> Act {
        if is_spell { Act::Cast(self) } else { Act::Use(self) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::From, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Target {
    Creature(CreatureId),
    Square(Place),
}

keywords! {
    pub enum Shove as "way to shove" { Prone, Away }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aid {
    Against(CreatureId),
    /// Advantage, or with `half`, half the helper's own bonus.
    Check {
        aptitude: Aptitude,
        half: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trigger {
    /// The step that brings it within reach.
    Near(CreatureId),
    /// Anything else, which the GM fires.
    Told(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Thing {
    Door(Place),
    /// A lever, a rope: anything that the map does not know.
    Other(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Damage(u32, Option<DamageType>),
    Heal(u32),
    /// Sets its hit points, with none of what follows from damage or healing.
    Hp(u32),
    Initiative(i16),
    /// A new item for its pack.
    Grant(Name),
    /// Takes an item out of the scene.
    Strip(Name),
    /// An item that it is attuned to gains a level.
    Level(Name),
    Revive,
    Give(Ailment),
    GiveFor(Condition, Seconds),
    Clear(Ailment),
    /// Temporary hit points.
    Temp(u32),
    Save(Ability, i16),
    /// An old-school save.
    Resist(Peril),
    /// For its next d20.
    Sway(Sway),
    /// Ends what has this name, on it or of its making.
    Dispel(Name),
    /// Gives back its slots and limited uses.
    Refresh,
    /// To this height, from which it falls unless it can fly.
    Lift(Feet),
    Place(Place),
    Push(Direction, Feet),
    Send(Feet),
    Remove,
    /// What it readied for has happened.
    Trigger,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub enum Ailment {
    Condition(Condition),
    /// One level of it.
    #[display("exhaustion")]
    Exhaustion,
    /// A new roll on the table when given, and the latest one when cleared.
    #[display("injury")]
    Injury,
}

impl Ailment {
    pub fn all() -> impl Iterator<Item = Self> {
        Condition::ALL.iter().copied().map(Self::Condition).chain([Self::Exhaustion, Self::Injury])
    }
}
