//! Who decides for each side, and what a person has decided once and for all.

use std::collections::BTreeMap;

use bevy_ecs::world::World;

use crate::{
    battle::Lookup,
    command::{Answer, CreatureId, Question, Roller, SideId, Topic},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Seat {
    /// Questions wait for an answer.
    Person,
    /// Questions get their default answer.
    #[default]
    Script,
    Bot,
}

/// What a person wants done when a creature could react.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Habit {
    #[default]
    Ask,
    /// With the first option, which is the lowest slot.
    Always,
    Never,
}

#[derive(Default)]
pub struct Seats {
    /// For a side that has none of its own, such as one that has just arrived.
    usual: Seat,
    own: BTreeMap<SideId, Seat>,
    /// Whether a side, or a creature in spite of its side, rolls real dice.
    real_dice: Vec<(Roller, bool)>,
    habits: Vec<(CreatureId, Topic, Habit)>,
}

impl Seats {
    pub fn of(&self, side: SideId) -> Seat {
        self.own.get(&side).copied().unwrap_or(self.usual)
    }

    pub fn set(&mut self, side: SideId, seat: Seat) {
        self.own.insert(side, seat);
    }

    pub fn set_all(&mut self, seat: Seat) {
        self.usual = seat;
        self.own.clear();
    }

    /// Hands to people whatever the computer is not playing.
    pub fn fill_with_people(&mut self) {
        self.own
            .values_mut()
            .chain([&mut self.usual])
            .filter(|seat| **seat == Seat::Script)
            .for_each(|seat| *seat = Seat::Person);
    }

    pub fn has_real_dice(&self, world: &World, roller: Roller) -> bool {
        let own = self.real_dice.iter().find(|setting| setting.0 == roller).map(|setting| setting.1);
        own.unwrap_or_else(|| matches!(roller, Roller::Creature(who) if self.has_real_dice(world, world.creature(who).side().into())))
    }

    pub fn set_real_dice(&mut self, roller: Roller, real: bool) {
        self.real_dice.retain(|setting| setting.0 != roller);
        self.real_dice.push((roller, real));
    }

    pub fn habit(&self, who: CreatureId, topic: &Topic) -> Habit {
        self.habits
            .iter()
            .find(|habit| (habit.0, &habit.1) == (who, topic))
            .map(|habit| habit.2)
            .unwrap_or_default()
    }

    pub fn set_habit(&mut self, who: CreatureId, topic: Topic, habit: Habit) {
        self.habits.retain(|old| (old.0, &old.1) != (who, &topic));
        self.habits.push((who, topic, habit));
    }

    /// Ids are given out again once an arrival is undone.
    pub(super) fn forget_beyond(&mut self, creatures: usize) {
        self.habits.retain(|habit| habit.0.index() < creatures);
        self.real_dice
            .retain(|setting| !matches!(setting.0, Roller::Creature(who) if who.index() >= creatures));
    }

    pub(super) fn habitual_answer(&self, question: &Question) -> Option<Answer> {
        match self.habit(question.who, &question.topic) {
            Habit::Ask => None,
            Habit::Always => question.accept(Answer::Yes),
            Habit::Never => question.accept(Answer::No),
        }
    }
}
