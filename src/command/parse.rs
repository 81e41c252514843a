//! Reading a command from its written form.

use super::{Act, Ailment, Cast, Command, Edit, Moment, SyntaxError, Thing, Words};
use crate::{grid::Feet, names::keywords};

keywords! {
    /// The first word of a command.
    pub enum Verb as "command" {
        Start, End, Until,
        Move, Stand, Attack, Dash, Disengage, Dodge, Interact, Swap, Drop, Take, Activate, Deactivate,
        Damage, Heal, Revive, Give, Clear, Place, Push, Send, Remove,
    }
}

impl Command {
    pub fn parse(line: &str, cast: &impl Cast) -> Result<Self, SyntaxError> {
        let mut words = Words::split(line, cast)?;
        let command = Self::read(words.parse("a command")?, &mut words)?;
        words.finish(command)
    }

    /// Reads what follows a verb.
    pub fn read<C: Cast>(verb: Verb, words: &mut Words<C>) -> Result<Self, SyntaxError> {
        let square = |words: &mut Words<C>| words.parse("a square");
        let feet = |words: &mut Words<C>| words.number("a number of feet").map(Feet);
        let points = |words: &mut Words<C>| words.number("a number of hit points");
        let item = |words: &mut Words<C>| words.last_name("an item");
        let ailment =
            |words: &mut Words<C>| words.one_of("condition", Ailment::all().map(|each| (each, each)));
        Ok(match verb {
            Verb::Start => Self::Start,
            Verb::End => Self::End,
            Verb::Until => Self::Until(moment(words)?),
            Verb::Move => Self::Act(words.creature()?, Act::Move(words.several(square)?)),
            Verb::Stand => Self::Act(words.creature()?, Act::Stand),
            Verb::Attack => Self::Act(
                words.creature()?,
                Act::Attack { target: words.creature()?, weapon: words.optional(item)? },
            ),
            Verb::Dash => Self::Act(words.creature()?, Act::Dash(words.optional(square)?)),
            Verb::Disengage => Self::Act(words.creature()?, Act::Disengage),
            Verb::Dodge => Self::Act(words.creature()?, Act::Dodge),
            Verb::Interact => Self::Act(words.creature()?, Act::Interact(thing(words)?)),
            Verb::Swap => Self::Act(
                words.creature()?,
                Act::Swap { held: words.parse("an item")?, stowed: item(words)? },
            ),
            Verb::Drop => Self::Act(words.creature()?, Act::Drop(item(words)?)),
            Verb::Take => Self::Act(words.creature()?, Act::Take(item(words)?)),
            Verb::Activate => Self::Act(words.creature()?, Act::Activate(item(words)?)),
            Verb::Deactivate => Self::Act(words.creature()?, Act::Deactivate(item(words)?)),
            Verb::Damage => Self::Edit(
                words.creature()?,
                Edit::Damage(points(words)?, words.optional(|words| words.parse("a damage type"))?),
            ),
            Verb::Heal => Self::Edit(words.creature()?, Edit::Heal(points(words)?)),
            Verb::Revive => Self::Edit(words.creature()?, Edit::Revive),
            Verb::Give => Self::Edit(words.creature()?, Edit::Give(ailment(words)?)),
            Verb::Clear => Self::Edit(words.creature()?, Edit::Clear(ailment(words)?)),
            Verb::Place => Self::Edit(words.creature()?, Edit::Place(square(words)?)),
            Verb::Push => {
                Self::Edit(words.creature()?, Edit::Push(words.parse("a direction")?, feet(words)?))
            }
            Verb::Send => Self::Edit(words.creature()?, Edit::Send(feet(words)?)),
            Verb::Remove => Self::Edit(words.creature()?, Edit::Remove),
        })
    }
}

fn moment(words: &mut Words<impl Cast>) -> Result<Moment, SyntaxError> {
    if words.one_of("moment", [("turn", true), ("round", false)])? {
        words.creature().map(Moment::Turn)
    } else {
        words.number("a round").map(Moment::Round)
    }
}

fn thing(words: &mut Words<impl Cast>) -> Result<Thing, SyntaxError> {
    let name = words.last_name("a door's square, or a thing")?;
    let square = name.as_str().parse().ok().filter(|_| !name.as_str().contains(' '));
    Ok(square.map_or(Thing::Other(name), Thing::Door))
}
