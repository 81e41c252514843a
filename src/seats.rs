//! Who decides for each side and creature, and what a person has decided once and for all.

use serde::{Deserialize, Serialize};

use crate::{
    battle::{Creature, Lookup},
    command::{Answer, CreatureId, Question, Roller, SideId, Topic},
    content::is_default,
    names::Name,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, strum::Display, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Seat {
    /// Questions get their default answer.
    #[default]
    Script,
    #[strum(to_string = "GM")]
    Gm,
    #[strum(transparent)]
    Player(Name),
    #[strum(to_string = "Computer")]
    Bot,
}

/// What a person wants done when a creature could react.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Habit {
    #[default]
    Ask,
    /// With the first option, which is the lowest slot.
    Always,
    Never,
}

/// How one side or creature is played. What a creature leaves unsaid follows its side.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Manner {
    pub seat: Option<Seat>,
    pub real_dice: Option<bool>,
    habits: Vec<(Topic, Habit)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seats {
    /// For a side that has none of its own, such as one that has just arrived.
    usual: Seat,
    manners: Vec<(Roller, Manner)>,
}

impl Seat {
    /// The players as a whole, until they are given names.
    pub fn players() -> Self {
        Self::Player(Name::new("Players"))
    }

    /// Whether its questions wait for an answer.
    pub fn is_person(&self) -> bool {
        matches!(self, Self::Gm | Self::Player(_))
    }
}

impl Manner {
    pub fn habit(&self, topic: &Topic) -> Habit {
        self.habits.iter().find(|(other, _)| other == topic).map(|&(_, habit)| habit).unwrap_or_default()
    }

    pub fn set_habit(&mut self, topic: Topic, habit: Habit) {
        self.habits.retain(|(other, _)| *other != topic);
        self.habits.push((topic, habit));
    }
}

impl Seats {
    /// The same seat for everyone.
    pub fn all(usual: Seat) -> Self {
        Self { usual, manners: Vec::new() }
    }

    pub fn manner(&self, of: impl Into<Roller>) -> Option<&Manner> {
        let of = of.into();
        self.manners.iter().find(|(other, _)| *other == of).map(|(_, manner)| manner)
    }

    pub fn manner_mut(&mut self, of: impl Into<Roller>) -> &mut Manner {
        let of = of.into();
        let place = self.manners.iter().position(|(other, _)| *other == of).unwrap_or_else(|| {
            self.manners.push((of, Manner::default()));
            self.manners.len() - 1
        });
        &mut self.manners[place].1
    }

    pub fn of(&self, who: Creature) -> &Seat {
        self.manner(who.id).and_then(|own| own.seat.as_ref()).unwrap_or_else(|| self.of_side(who.side()))
    }

    pub fn of_side(&self, side: SideId) -> &Seat {
        self.manner(side).and_then(|manner| manner.seat.as_ref()).unwrap_or(&self.usual)
    }

    /// For all of it, whatever seats its creatures had of their own.
    pub fn seat_side<'w>(&mut self, world: impl Lookup<'w>, side: SideId, seat: Seat) {
        for who in world
            .creatures()
            .filter(|who| who.side() == side && self.manner(who.id).is_some())
            .collect::<Vec<_>>()
        {
            self.manner_mut(who.id).seat = None;
        }
        self.manner_mut(side).seat = Some(seat);
    }

    /// The computer rolls for itself, whoever had the seat before.
    pub fn has_real_dice<'w>(&self, world: impl Lookup<'w>, roller: Roller) -> bool {
        let own = self.manner(roller).and_then(|manner| manner.real_dice);
        let Roller::Creature(who) = roller else { return own.unwrap_or_default() };
        let who = world.creature(who);
        self.of(who).is_person() && own.unwrap_or_else(|| self.has_real_dice(world, who.side().into()))
    }

    pub fn habitual_answer(&self, question: &Question) -> Option<Answer> {
        match self.manner(question.who)?.habit(&question.topic) {
            Habit::Ask => None,
            Habit::Always => question.accept(Answer::Yes),
            Habit::Never => question.accept(Answer::No),
        }
    }

    /// Ids are given out again once an arrival is undone.
    pub fn forget_from(&mut self, creature: CreatureId, side: SideId) {
        self.manners.retain(|(roller, _)| match *roller {
            Roller::Creature(who) => who < creature,
            Roller::Side(other) => other < side,
            Roller::Gm => true,
        });
    }
}
