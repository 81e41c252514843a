//! Why the rules say no, in words that a player can act on.

use crate::{
    battle::{Cost, Creature},
    content::Condition,
    grid::{Feet, Square},
    names::{Name, UnknownName},
};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("no fight is on")]
    NoFight,
    #[error("the fight has already started")]
    AlreadyFighting,
    #[error("there is nobody to fight")]
    NobodyToFight,
    #[error("round {0} is already past")]
    RoundPast(u32),
    #[error("that is more than {0} rounds ahead")]
    TooFarAhead(u32),
    #[error("{0} has no place in the turn order")]
    NotInOrder(Name),
    #[error("it is not {0}'s turn")]
    NotItsTurn(Name),

    #[error("{0} has been removed")]
    Removed(Name),
    #[error("{0} is dead")]
    Dead(Name),
    #[error("{0} is not dead")]
    NotDead(Name),
    #[error("{0} is {1}")]
    Is(Name, Condition),
    #[error("{0} is not {1}")]
    IsNot(Name, Condition),
    #[error("{0} can have 1 to {1} hit points")]
    HitPointsBetween(Name, u32),
    #[error("{0} cannot wake at 0 HP")]
    NoHitPoints(Name),
    #[error("{who} has no {cost} left", who = .0, cost = .1.noun())]
    Spent(Name, Cost),

    #[error("that costs {price} gp, and the party has {gold}")]
    TooDear { price: u32, gold: u32 },
    #[error("{0} is off the map")]
    OffTheMap(Square),
    #[error("{0} does not fit at {1}")]
    DoesNotFit(Name, Square),
    #[error("{0} is in the way")]
    Occupied(Name),
    #[error("{0} is already there")]
    AlreadyThere(Name),
    #[error("there is no way to {0}")]
    NoWay(Square),
    #[error("{0} cannot move")]
    Immobile(Name),
    #[error("that takes {cost}, and {who} has {left} left")]
    TooFar { who: Name, cost: Feet, left: Feet },

    #[error("{0} needs a target other than itself")]
    SelfTarget(Name),
    #[error("{target} is out of reach of the {weapon}")]
    OutOfReach { target: Name, weapon: Name },
    #[error("{0} is behind total cover")]
    TotalCover(Name),
    #[error("the {0} needs both hands")]
    NeedsBothHands(Name),
    #[error("the {0} cannot be part of this action")]
    NotInThisAction(Name),
    #[error("{0} is charmed by {1}")]
    Charmed(Name, Name),
    #[error("{0} is too frightened to go nearer to {1}")]
    Afraid(Name, Name),
    #[error("{0} cannot see {1}")]
    Unseen(Name, Name),
    #[error("{1} can see {0} clearly")]
    InPlainView(Name, Name),
    #[error("{who} has no {cost}, because of {2}", who = .0, cost = .1.noun())]
    Denied(Name, Cost, Name),
    #[error("{0} has no such power: {1}")]
    Unknown(Name, UnknownName),
    #[error("{0} is used up for now")]
    UsedUp(Name),
    #[error("{0} needs: {1}")]
    Needs(Name, String),
    #[error("{power} does not work on {target}; it needs: {needs}")]
    Unfit { power: Name, target: Name, needs: String },
    #[error("{0} {1}")]
    Aim(Name, &'static str),
    #[error("{0} takes at most {1} at this level")]
    TooManyTargets(Name, usize),
    #[error("{0}")]
    NoSuch(UnknownName),
    #[error("1 to {0} creatures can be added at once")]
    AddsBetween(u8),
    #[error("the scene can hold no more creatures or items")]
    SceneFull,
    #[error("there is not enough room near {0}")]
    NoRoomNear(Square),
    #[error("the targets of {0} must be within {1} of the first")]
    Apart(Name, Feet),
    #[error("{0} takes no spell slot")]
    TakesNoSlot(Name),
    #[error("{0} needs a slot of level {1} or more")]
    SlotTooLow(Name, u8),
    #[error("{0} has no slot of level {1} left")]
    NoSlot(Name, u8),
    #[error("a spell of level {level} is over the budget: {who} has {left} levels left")]
    OverBudget { who: Name, level: u8, left: u8 },
    #[error("{0} cannot read {1}")]
    CannotRead(Name, Name),
    #[error("the {0} is not a weapon")]
    NotAWeapon(Name),

    #[error("{0} has no {1}")]
    Lacks(Name, Name),
    #[error("{0} is not holding the {1}")]
    NotHolding(Name, Name),
    #[error("{0} is already holding the {1}")]
    AlreadyHolding(Name, Name),
    #[error("{0} has no free hand")]
    HandsFull(Name),
    #[error("there is no {0} within reach")]
    NoneInReach(Name),
    #[error("there is no door at {0}")]
    NoDoor(Square),
    #[error("{0} cannot reach that door")]
    DoorOutOfReach(Name),

    #[error("the {0} cannot be activated under these rules")]
    Inert(Name),
    #[error("the {0} is already {1}")]
    Already(Name, &'static str),
    #[error("{0} is not within {1}")]
    Beyond(Name, Feet),
    /// What a particular rule says of a creature, such as "is not mounted".
    #[error("{0} {1}")]
    Because(Name, &'static str),
    #[error("{0}")]
    Rule(&'static str),
    #[error("this rule set does not use `{0}`")]
    SwitchedOff(&'static str),
}

/// Refuses on account of a creature, unless all is well.
pub(super) fn require(allowed: bool, who: Creature, otherwise: &'static str) -> Result<(), Refusal> {
    Refusal::unless(allowed, || Refusal::Because(who.name().clone(), otherwise))
}

impl Refusal {
    pub(super) fn unless(allowed: bool, refusal: impl FnOnce() -> Self) -> Result<(), Self> {
        if allowed { Ok(()) } else { Err(refusal()) }
    }
}
