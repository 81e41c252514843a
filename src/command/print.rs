//! Writing a command as the line that would be typed for it.

use std::fmt::Display;

use itertools::Itertools;

use super::{Act, Cast, Command, Edit, Moment, Thing, Verb};

impl Command {
    /// [`Command::parse`] reads this back as the same command.
    pub fn print(&self, cast: &impl Cast) -> String {
        let (verb, who, details) = match self {
            Self::Start => (Verb::Start, None, vec![]),
            Self::End => (Verb::End, None, vec![]),
            Self::Until(Moment::Turn(who)) => (Verb::Until, None, words(&[&"turn", cast.name_of(*who)])),
            Self::Until(Moment::Round(round)) => (Verb::Until, None, words(&[&"round", round])),
            Self::Act(who, act) => {
                let (verb, details) = act.words(cast);
                (verb, Some(*who), details)
            }
            Self::Edit(who, edit) => {
                let (verb, details) = edit.words();
                (verb, Some(*who), details)
            }
        };
        let who = who.map(|who| cast.name_of(who).to_string());
        [verb.to_string()].into_iter().chain(who).chain(details).map(quote).join(" ")
    }
}

impl Act {
    fn words(&self, cast: &impl Cast) -> (Verb, Vec<String>) {
        match self {
            Self::Move(through) => (Verb::Move, each(through)),
            Self::Stand => (Verb::Stand, vec![]),
            Self::Attack { target, weapon } => {
                (Verb::Attack, each([cast.name_of(*target)].into_iter().chain(weapon)))
            }
            Self::Dash(to) => (Verb::Dash, each(to)),
            Self::Disengage => (Verb::Disengage, vec![]),
            Self::Dodge => (Verb::Dodge, vec![]),
            Self::Interact(Thing::Door(square)) => (Verb::Interact, each([square])),
            Self::Interact(Thing::Other(name)) => (Verb::Interact, each([name])),
            Self::Swap { held, stowed } => (Verb::Swap, each([held, stowed])),
            Self::Drop(item) => (Verb::Drop, each([item])),
            Self::Take(item) => (Verb::Take, each([item])),
            Self::Activate(item) => (Verb::Activate, each([item])),
            Self::Deactivate(item) => (Verb::Deactivate, each([item])),
        }
    }
}

impl Edit {
    fn words(&self) -> (Verb, Vec<String>) {
        match self {
            Self::Damage(points, kind) => (Verb::Damage, [each([points]), each(kind)].concat()),
            Self::Heal(points) => (Verb::Heal, each([points])),
            Self::Revive => (Verb::Revive, vec![]),
            Self::Give(ailment) => (Verb::Give, each([ailment])),
            Self::Clear(ailment) => (Verb::Clear, each([ailment])),
            Self::Place(square) => (Verb::Place, each([square])),
            Self::Push(direction, feet) => (Verb::Push, words(&[direction, &feet.0])),
            Self::Send(feet) => (Verb::Send, each([feet.0])),
            Self::Remove => (Verb::Remove, vec![]),
        }
    }
}

fn each(all: impl IntoIterator<Item: Display>) -> Vec<String> {
    all.into_iter().map(|word| word.to_string()).collect()
}

fn words(all: &[&dyn Display]) -> Vec<String> {
    each(all)
}

fn quote(word: String) -> String {
    shlex::try_quote(&word).expect("names hold no control characters").into_owned()
}
