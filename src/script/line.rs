//! One line of a script, or of the window's command bar.

use std::num::NonZero;

use super::expect::Expectation;
use crate::{
    command::{Answer, Cast, Command, Roller, SyntaxError, Topic, Verb, Words},
    dice::Face,
    table::Cue,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    Do(Order),
    Refuse(Order),
    /// From `dice` or `choose`.
    Queue(Vec<Cue>),
    Expect(Expectation),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Command(Command),
    Undo,
    Redo,
}

/// The first word of a line.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "kebab-case")]
enum Opener {
    #[strum(transparent)]
    Verb(Verb),
    Undo,
    Redo,
    Refuse,
    Dice,
    Choose,
    Expect,
}

impl Line {
    /// None for a comment.
    pub fn parse(text: &str, cast: &impl Cast) -> Result<Option<Self>, SyntaxError> {
        let mut words = Words::split(text, cast)?;
        let line = words.optional(Self::read)?;
        words.finish(line)
    }

    pub(super) fn read(words: &mut Words<impl Cast>) -> Result<Self, SyntaxError> {
        use Opener::{Choose, Dice, Expect, Redo, Refuse, Undo};
        let only_commands = || SyntaxError("only a command can be refused".into());
        let openers =
            Verb::ALL.iter().copied().map(Opener::Verb).chain([Undo, Redo, Refuse, Dice, Choose, Expect]);
        Ok(match words.one_of("command", openers.map(|opener| (opener, opener)))? {
            Opener::Verb(verb) => Self::Do(Order::Command(Command::read(verb, words)?)),
            Undo => Self::Do(Order::Undo),
            Redo => Self::Do(Order::Redo),
            Refuse if words.skip("refuse") => return Err(only_commands()),
            Refuse => match Self::read(words)? {
                Self::Do(order) => Self::Refuse(order),
                _ => return Err(only_commands()),
            },
            Dice => Self::Queue(dice(words)?),
            Choose => Self::Queue(vec![choice(words)?]),
            Expect => Self::Expect(Expectation::read(words)?),
        })
    }
}

fn dice(words: &mut Words<impl Cast>) -> Result<Vec<Cue>, SyntaxError> {
    let creatures = words.cast.names().map(|(name, who)| (name.as_str(), Roller::Creature(who)));
    let sides = words.cast.side_names().map(|(name, side)| (name.as_str(), Roller::Side(side)));
    let roller = words.one_of("roller", creatures.chain(sides).chain([("gm", Roller::Gm)]))?;
    let purpose = words.keyword("what the dice are for")?;
    words.several(|words| {
        Ok(Cue::Face { roller, purpose, face: words.number::<NonZero<Face>>("a die's face")?.get() })
    })
}

fn choice(words: &mut Words<impl Cast>) -> Result<Cue, SyntaxError> {
    let (who, topic) = (words.creature()?, words.parse("a question")?);
    let answer = if topic == Topic::Direction {
        Answer::Direction(words.keyword("a direction")?)
    } else {
        let creatures = words.cast.names().map(|(name, who)| (name.as_str(), Answer::Creature(who)));
        let slots = (1..=9).map(|level| (level.to_string(), Answer::Slot(level)));
        let named = [("yes", Answer::Yes), ("no", Answer::No)].into_iter().chain(creatures);
        words.one_of("answer", named.map(|(name, answer)| (name.to_owned(), answer)).chain(slots))?
    };
    Ok(Cue::Answer { who, topic, answer })
}
