//! Events put into words: a card for each thing done, with its dice, arithmetic and rules.

mod arithmetic;
mod consequences;
mod describe;
mod headlines;
mod powers;

use std::fmt;

pub use arithmetic::{armor_class, damage_formula};
use bevy_ecs::world::World;
pub use describe::{describe, describe_effect, describe_trait};
pub use powers::terms;

use crate::{
    battle::{Event, Unresolved},
    command::CreatureId,
    grid::Feet,
};

#[derive(Clone, Debug, Default)]
pub struct Log {
    pub cards: Vec<Card>,
    /// The walk that the last card tells of, which further steps lengthen.
    walk: Option<(CreatureId, Feet)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Card {
    pub tone: Tone,
    pub title: String,
    /// The outcome in a word or two.
    pub verdict: String,
    pub lines: Vec<String>,
    /// What it leaves to the GM.
    pub unresolved: Option<Unresolved>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// A new round, or the end of the fight.
    Heading,
    Turn,
    Plain,
    Good,
    Harm,
    Critical,
    Magic,
    Gm,
}

impl Card {
    fn new(tone: Tone, title: impl Into<String>) -> Self {
        Self { tone, title: title.into(), verdict: String::new(), lines: Vec::new(), unresolved: None }
    }

    fn verdict(self, verdict: impl ToString) -> Self {
        Self { verdict: verdict.to_string(), ..self }
    }

    fn lines(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.lines.extend(lines);
        self
    }

    /// Whether it only marks time, and so has no consequences of its own.
    pub fn is_marker(&self) -> bool {
        matches!(self.tone, Tone::Heading | Tone::Turn)
    }
}

impl Log {
    /// Only names, and who is a hero, are read from the world, so any moment of the battle will do.
    pub fn add(&mut self, world: &World, event: &Event) {
        if let Event::Stepped { who, cost, .. } = *event {
            self.lengthen_walk(world, event, who, cost);
        } else if let Event::SetOff { .. } = event {
            self.walk = None;
        } else if let Some(card) = headlines::card(world, event) {
            self.walk = None;
            self.cards.push(card);
        } else {
            consequences::add(world, event, &mut self.cards);
        }
    }

    fn lengthen_walk(&mut self, world: &World, step: &Event, who: CreatureId, cost: Feet) {
        let so_far = self.walk.filter(|&(walker, _)| walker == who).map(|(_, feet)| feet);
        let total = so_far.unwrap_or_default() + cost;
        let earlier = so_far.and_then(|_| self.cards.pop()).map(|card| card.lines).unwrap_or_default();
        self.cards.extend(headlines::card(world, step).map(|card| card.verdict(total).lines(earlier)));
        self.walk = Some((who, total));
    }

    /// Adds a card for something that is not an event, such as an undo.
    pub fn remark(&mut self, title: String) {
        self.walk = None;
        self.cards.push(Card::new(Tone::Gm, title));
    }
}

/// As the command line prints it.
impl fmt::Display for Log {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Card { tone, title, verdict, lines, .. } in &self.cards {
            match (tone, verdict.as_str()) {
                (Tone::Heading, _) => writeln!(f, "\n== {title} =="),
                (Tone::Turn, _) => writeln!(f, "{title}"),
                (_, "") => writeln!(f, "  {title}"),
                _ => writeln!(f, "  {title}: {verdict}"),
            }?;
            lines.iter().try_for_each(|line| writeln!(f, "      {line}"))?;
        }
        Ok(())
    }
}
