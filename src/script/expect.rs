//! `expect`: reading one fact from the battle, and comparing it with what the script says.

use bevy_ecs::world::World;
use itertools::Itertools;

use crate::{
    battle::{Cost, Creature, Flanked, Initiative, Life, Lookup},
    command::{Cast, CreatureId, SyntaxError, Words},
    content::{Ability, Condition},
    grid::Square,
    names::{fold, keywords},
    rules,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    fact: Fact,
    negated: bool,
    /// Written the way that the fact is.
    wanted: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fact {
    Fight(FightField),
    Creature(CreatureId, Aspect),
}

#[derive(Clone, Copy, Debug, PartialEq, derive_more::Display)]
enum Aspect {
    Condition(Condition),
    Ability(Ability),
    Field(Field),
}

keywords! {
    enum FightField as "field" { Turn, Round, Winner }
}

keywords! {
    enum Field as "field" {
        Hp, At, Away, Life, Speed, Movement, Action, Bonus, Reaction, Initiative, Exhaustion, Flanked, Holding,
    }
}

const NONE: &str = "none";

impl Expectation {
    pub(super) fn read(words: &mut Words<impl Cast>) -> Result<Self, SyntaxError> {
        let creatures = words.cast.names().map(|(name, who)| (name.to_string(), Ok(who)));
        let fields = FightField::ALL.iter().map(|&field| (field.to_string(), Err(field)));
        let subject = words.one_of("creature or field", creatures.chain(fields))?;
        let negated = words.skip("not");
        let fact = match subject {
            Ok(who) => {
                let aspects = (Field::ALL.iter().copied().map(Aspect::Field))
                    .chain(Condition::ALL.iter().copied().map(Aspect::Condition))
                    .chain(Ability::ALL.iter().copied().map(Aspect::Ability));
                Fact::Creature(
                    who,
                    words.one_of("condition or field", aspects.map(|aspect| (aspect, aspect)))?,
                )
            }
            Err(field) => Fact::Fight(field),
        };
        Ok(Self { fact, negated, wanted: fact.read_value(words)? })
    }

    pub(super) fn check(&self, world: &World) -> Result<(), String> {
        let found = self.fact.look(world);
        let is_wanted = |value: &String| match self.fact {
            Fact::Creature(_, Aspect::Field(Field::Holding)) => fold(value) == fold(&self.wanted),
            _ => *value == self.wanted,
        };
        if found.iter().any(is_wanted) != self.negated {
            return Ok(());
        }
        let subject = match self.fact {
            Fact::Fight(field) => field.to_string(),
            Fact::Creature(who, Aspect::Condition(_)) => world.name_of(who).to_string(),
            Fact::Creature(who, aspect) => format!("{} {aspect}", world.name_of(who)),
        };
        let found = if found.is_empty() { NONE.to_owned() } else { found.join(", ") };
        Err(format!(
            "expected {subject} {}{}, found {found}",
            if self.negated { "not " } else { "" },
            self.wanted
        ))
    }
}

impl Fact {
    /// Reads a value of the kind that this fact has, so that a typo is never just "not equal".
    fn read_value(self, words: &mut Words<impl Cast>) -> Result<String, SyntaxError> {
        let cast = words.cast;
        let mut among = |what, names: Vec<&str>| {
            words.one_of(what, names.into_iter().map(|name| (name, name.to_owned())))
        };
        match self {
            Self::Fight(FightField::Turn) => {
                among("creature", cast.names().map(|(name, _)| name.as_str()).chain([NONE]).collect())
            }
            Self::Fight(FightField::Winner) => {
                among("side", cast.side_names().map(|(name, _)| name.as_str()).chain([NONE]).collect())
            }
            Self::Creature(_, Aspect::Field(Field::Action | Field::Bonus | Field::Reaction)) => {
                among("answer", vec!["yes", "no"])
            }
            Self::Creature(_, Aspect::Condition(condition)) => Ok(condition.to_string()),
            Self::Creature(_, Aspect::Field(Field::At)) => Ok(words.parse::<Square>("a square")?.to_string()),
            Self::Creature(_, Aspect::Field(Field::Life)) => {
                Ok(words.parse::<Life>("a state of life")?.to_string())
            }
            Self::Creature(_, Aspect::Field(Field::Holding)) => Ok(words.last_name("an item")?.to_string()),
            _ => Ok(words.number::<i64>("a number")?.to_string()),
        }
    }

    /// Its value, or for conditions and items, all of them.
    fn look(self, world: &World) -> Vec<String> {
        let fight = world.fight();
        match self {
            Self::Fight(FightField::Turn) => {
                vec![world.acting().map_or(NONE, |who| who.name().as_str()).into()]
            }
            Self::Fight(FightField::Round) => vec![fight.round.to_string()],
            Self::Fight(FightField::Winner) => {
                vec![fight.winner().map_or(NONE, |side| world.side_name(side).as_str()).into()]
            }
            Self::Creature(who, _) if !world.creature(who).is_present() => vec!["removed".into()],
            Self::Creature(who, Aspect::Condition(_)) => {
                world.creature(who).conditions().iter().map(|each| each.to_string()).collect()
            }
            Self::Creature(who, Aspect::Ability(ability)) => {
                vec![world.creature(who).stats().abilities[ability].to_string()]
            }
            Self::Creature(who, Aspect::Field(field)) => field.look(world.creature(who)),
        }
    }
}

impl Field {
    fn look(self, who: Creature) -> Vec<String> {
        let unspent = |cost| if who.budget().spent.contains(cost) { "no" } else { "yes" }.to_owned();
        let position = who.position();
        vec![match self {
            Self::Hp => who.health().hp.to_string(),
            Self::At => {
                position.away.map_or_else(|| position.square.to_string(), |feet| format!("away by {feet}"))
            }
            Self::Away => position.away.unwrap_or_default().0.to_string(),
            Self::Life => who.health().life.to_string(),
            Self::Speed => rules::speed(who).0.to_string(),
            Self::Movement => rules::movement_left(who).0.to_string(),
            Self::Action => unspent(Cost::Action),
            Self::Bonus => unspent(Cost::Bonus),
            Self::Reaction => unspent(Cost::Reaction),
            Self::Initiative => who.get::<Initiative>().map_or(NONE.into(), |count| count.0.to_string()),
            Self::Exhaustion => who.exhaustion().to_string(),
            Self::Flanked => {
                who.get::<Flanked>().and_then(Flanked::best).map_or(0, |flank| flank.worth).to_string()
            }
            Self::Holding => {
                return who.hands().into_iter().flatten().map(|item| item.name().to_string()).collect_vec();
            }
        }]
    }
}
