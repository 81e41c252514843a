//! What a rule holds while it resolves: the one way to emit, roll, ask and settle.

use bevy_ecs::world::World;
use smallvec::SmallVec;

use super::{
    hooks::{Hooks, Listeners, Standing},
    powers::triggers::Chain,
};
use crate::{
    battle::{Battle, Battlefield, Creature, Event, Lookup},
    command::{Answer, CreatureId, Purpose, Question, Roll, Roller, Topic},
    dice::{D20Roll, D20Test, Dice, ExtraDice, Faces, Label},
    names::Name,
};

/// Where dice and choices come from. `None` means that a person has yet to say.
pub trait Answers {
    fn roll(&mut self, world: &World, roll: Roll) -> Option<Faces>;
    /// An answer must be one of the question's options.
    fn choose(&mut self, world: &World, question: &Question) -> Option<Answer>;
}

/// What a command stopped for. It is run again from the top once that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pending {
    Roll(Roll),
    Choice(Question),
}

pub(super) type Flow<T = ()> = Result<T, Pending>;

pub(super) struct Ctx<'a> {
    pub battle: &'a mut Battle,
    pub standing: &'a mut [Standing],
    pub answers: &'a mut dyn Answers,
    pub events: &'a mut Vec<Event>,
    pub chain: Chain,
    /// No standing rule had anything due when last asked, and nothing has happened since.
    pub is_settled: bool,
}

impl Ctx<'_> {
    pub fn field(&self) -> Battlefield<'_> {
        self.battle.field()
    }

    pub fn creature(&self, who: CreatureId) -> Creature<'_> {
        self.field().creature(who)
    }

    /// Takes effect at once.
    pub fn emit(&mut self, event: Event) {
        self.battle.apply(&event);
        self.events.push(event);
        self.is_settled = false;
    }

    pub fn note(&mut self, text: impl Into<Label>) {
        self.emit(Event::Noted { text: text.into() });
    }

    /// Heads a card in the log: the creature's name, and then `deed`.
    pub fn begin(&mut self, who: CreatureId, deed: impl Into<Label>) {
        self.emit(Event::Began { who, deed: deed.into() });
    }

    pub fn name(&self, who: CreatureId) -> &Name {
        self.creature(who).name()
    }

    pub fn notify<News: Copy>(&mut self, listeners: fn(&Hooks) -> &Listeners<News>, news: News) -> Flow {
        let listeners = SmallVec::<_, 8>::from(&listeners(Hooks::of(self.field()))[..]);
        listeners.iter().try_for_each(|listener| listener(self, news))
    }

    pub fn roll(&mut self, roller: impl Into<Roller>, purpose: Purpose, dice: Dice) -> Flow<Faces> {
        if dice.count == 0 {
            return Ok(Faces::default());
        }
        let roll = Roll { roller: roller.into(), purpose, dice: Dice::new(dice.count, dice.sides) };
        self.answers.roll(self.battle.world(), roll).ok_or(Pending::Roll(roll))
    }

    pub fn roll_d20(&mut self, who: CreatureId, purpose: Purpose, mut test: D20Test) -> Flow<D20Roll> {
        let faces = self.roll(who, purpose, test.dice())?;
        for ExtraDice { source, sign, dice } in
            std::mem::take(&mut test.extra).into_iter().filter(|_| !faces.is_empty())
        {
            let total = dice.total(&self.roll(who, Purpose::Bonus, dice)?);
            test.modifiers.add(format!("{source}'s {dice}"), i32::from(sign) * total);
        }
        Ok(D20Roll { faces, test })
    }

    pub fn ask(&mut self, who: CreatureId, topic: Topic, options: Vec<Answer>) -> Flow<Answer> {
        self.ask_about(who, topic, 0, options)
    }

    pub fn ask_about(
        &mut self,
        who: CreatureId,
        topic: Topic,
        at_stake: u32,
        options: Vec<Answer>,
    ) -> Flow<Answer> {
        let question = Question { who, topic, options, at_stake };
        self.answers.choose(self.battle.world(), &question).ok_or(Pending::Choice(question))
    }

    pub fn agrees(&mut self, who: CreatureId, topic: Topic) -> Flow<bool> {
        Ok(self.ask(who, topic, vec![Answer::Yes, Answer::No])? == Answer::Yes)
    }

    /// Resolves the first standing rule with something due, until none has. It may be called from
    /// inside such a rule, which then waits until its own resolution has finished.
    pub fn settle(&mut self) -> Flow {
        while !self.is_settled {
            let field = self.battle.field();
            let census = &field.census();
            let mut idle = self
                .standing
                .iter_mut()
                .enumerate()
                .filter(|(_, rule)| !rule.resolving && (rule.applies)(census));
            let Some((index, resolve)) = idle.find_map(|(index, rule)| Some((index, (rule.due)(field)?)))
            else {
                self.is_settled = self.standing.iter().all(|rule| !rule.resolving);
                break;
            };
            self.standing[index].resolving = true;
            let resolved = resolve(self);
            self.standing[index].resolving = false;
            resolved?;
        }
        Ok(())
    }
}
