//! Events put into words: a card for each thing done, with its dice, arithmetic and rules.

mod arithmetic;
mod consequences;
mod describe;
mod headlines;
mod powers;

use std::fmt;

pub use arithmetic::{armor_class, damage_formula};
use bevy_ecs::world::World;
pub use consequences::save_verdict;
pub use describe::{describe, describe_effect, describe_trait};
pub use headlines::witnessed_attack;
pub use powers::terms;

use crate::{
    battle::{Event, Unresolved},
    command::{Cast, CreatureId},
    grid::Feet,
};

#[derive(Clone, Debug, Default)]
pub struct Log {
    pub cards: Vec<Card>,
    /// The walk that the last card tells of, which further steps lengthen.
    walk: Option<(CreatureId, Feet)>,
    /// The leader whom the last card tells of, whose followers' steps go without saying.
    march: Option<CreatureId>,
    /// How many cards are closed to further lines.
    sealed: usize,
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
    Phase,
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
        matches!(self.tone, Tone::Heading | Tone::Turn | Tone::Phase)
    }

    /// Whether it heads a phase in which nothing happened. Only a later command can tell, so the card is
    /// kept and passed over.
    pub fn is_idle(&self, next: Option<&Self>) -> bool {
        self.tone == Tone::Phase && next.is_some_and(Self::is_marker)
    }
}

impl Log {
    /// Only names, the base game and who is a hero are read from the world, so any moment of the battle will do.
    pub fn add(&mut self, world: &World, event: &Event) {
        match (event, self.march) {
            (&Event::Stepped { who, to, .. }, Some(leader)) => {
                if let Some(card) = self.open_card().filter(|_| who == leader) {
                    card.title =
                        format!("{} leads the way to {}", world.name_of(who), world.place_name(to.place()));
                }
            }
            (&Event::Stepped { who, cost, .. }, None) => self.lengthen_walk(world, event, who, cost),
            (Event::SetOff { .. }, _) => self.walk = None,
            (&Event::Marched { who }, _) => {
                headlines::card(world, event).into_iter().for_each(|card| self.push(card));
                self.march = Some(who);
            }
            _ => match headlines::card(world, event) {
                Some(card) => self.push(card),
                None => self.add_consequence(world, Some(event), consequences::lines(world, event)),
            },
        }
    }

    /// Puts an event in these words under the last card, or if that is closed, on a new one.
    pub fn add_consequence(&mut self, world: &World, event: Option<&Event>, lines: Vec<String>) {
        if let Some(card) = self.open_card() {
            event.into_iter().for_each(|event| consequences::amend(world, event, card));
            card.lines.extend(lines);
        } else {
            let mut lines = lines.into_iter();
            self.cards.extend(lines.next().map(|title| Card::new(Tone::Plain, title).lines(lines)));
        }
    }

    /// Leaves an event out. If it would have begun a card, what follows is not put under the last.
    pub fn pass_over(&mut self, world: &World, event: &Event) {
        if self.march.is_none() && headlines::card(world, event).is_some() {
            self.seal();
        }
    }

    pub fn push(&mut self, card: Card) {
        self.seal();
        self.cards.push(card);
    }

    /// Closes the cards so far, as at the end of a command.
    pub fn seal(&mut self) {
        (self.walk, self.march, self.sealed) = (None, None, self.cards.len());
    }

    pub fn truncate(&mut self, cards: usize) {
        self.cards.truncate(cards);
        self.seal();
    }

    fn open_card(&mut self) -> Option<&mut Card> {
        self.cards[self.sealed..].last_mut().filter(|card| !card.is_marker())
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
        self.push(Card::new(Tone::Gm, title));
    }
}

pub fn worth_telling(cards: &[Card]) -> impl Iterator<Item = &Card> {
    cards
        .iter()
        .enumerate()
        .filter(|&(index, card)| !card.is_idle(cards.get(index + 1)))
        .map(|(_, card)| card)
}

/// All that the log would say of an event.
pub fn wording(world: &World, event: &Event) -> Vec<String> {
    match headlines::card(world, event) {
        Some(Card { title, lines, .. }) => [title].into_iter().chain(lines).collect(),
        None => consequences::lines(world, event),
    }
}

/// As the command line prints it.
impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { tone, title, verdict, lines, .. } = self;
        match (tone, verdict.as_str()) {
            (Tone::Heading, _) => writeln!(f, "\n== {title} =="),
            (Tone::Turn | Tone::Phase, _) => writeln!(f, "{title}"),
            (_, "") => writeln!(f, "  {title}"),
            _ => writeln!(f, "  {title}: {verdict}"),
        }?;
        lines.iter().try_for_each(|line| writeln!(f, "      {line}"))
    }
}

impl fmt::Display for Log {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        worth_telling(&self.cards).try_for_each(|card| card.fmt(f))
    }
}
