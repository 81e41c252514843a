//! `expect`: reading one fact from the battle, and comparing it with what the script says.

use bevy_ecs::world::World;
use itertools::Itertools;

use crate::{
    battle::{
        Concentrating, Cost, Creature, Flanked, Initiative, Injuries, LastCheck, Life, Lookup, Nerve, Portal,
        Purse, Slots, Wares, WargLink,
    },
    command::{Cast, CreatureId, Noun, SyntaxError, Words},
    content::{Ability, Condition, equipment},
    grid::Light,
    names::{fold, keywords, look_up},
    rules,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    fact: Fact,
    negated: bool,
    /// Written the way that the fact is.
    wanted: String,
}

/// The word after `expect`.
enum Subject {
    Creature(CreatureId),
    Fight(FightField),
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fact {
    Fight(FightField),
    Last(LastField),
    Creature(CreatureId, Aspect),
}

#[derive(Clone, Copy, Debug, PartialEq, derive_more::Display)]
enum Aspect {
    Condition(Condition),
    Ability(Ability),
    Field(Field),
}

keywords! {
    enum FightField as "field" { Turn, Round, Phase, Winner, Gold }
}

keywords! {
    enum Field as "field" {
        Hp, At, Away, Life, Speed, Movement, Action, Bonus, Reaction, Initiative, Exhaustion, Flanked, Holding,
        Mount, Warg, Control, Training, Injuries, Portal, Attuned,
        TempHp, MaxHp, Ac, Height, Slots, Concentrating, Light, Sees, Has,
    }
}

keywords! {
    enum LastField as "field" { Success, Dc, Miles, Days, Gp, Pounds }
}

const NONE: &str = "none";

impl Expectation {
    pub(super) fn read(words: &mut Words<impl Cast>) -> Result<Self, SyntaxError> {
        let creatures = words.cast.names().map(|(name, who)| (name.to_string(), Subject::Creature(who)));
        let fields = FightField::ALL.iter().map(|&field| (field.to_string(), Subject::Fight(field)));
        let subject = words
            .one_of("creature or field", creatures.chain(fields).chain([("last".into(), Subject::Last)]))?;
        let negated = words.skip("not");
        let fact = match subject {
            Subject::Creature(who) => {
                let aspects = (Field::ALL.iter().copied().map(Aspect::Field))
                    .chain(Condition::ALL.iter().copied().map(Aspect::Condition))
                    .chain(Ability::ALL.iter().copied().map(Aspect::Ability));
                Fact::Creature(
                    who,
                    words.one_of("condition or field", aspects.map(|aspect| (aspect, aspect)))?,
                )
            }
            Subject::Fight(field) => Fact::Fight(field),
            Subject::Last => Fact::Last(words.parse("a field")?),
        };
        Ok(Self { fact, negated, wanted: fact.read_value(words)? })
    }

    pub(super) fn check(&self, world: &World) -> Result<(), String> {
        if let Fact::Creature(_, Aspect::Field(Field::Holding | Field::Attuned)) = self.fact {
            let wares = world.resource::<Wares>().iter().map(|(name, _)| name.as_str());
            let known = world
                .items()
                .map(|item| item.name().as_str())
                .chain(wares)
                .chain(equipment().keys().map(String::as_str));
            look_up("item", &self.wanted, known.map(|name| (name, ())))
                .map_err(|unknown| unknown.to_string())?;
        }
        let found = self.fact.look(world);
        let is_wanted = |value: &String| match self.fact {
            Fact::Creature(_, Aspect::Field(Field::Holding | Field::Attuned | Field::Has)) => {
                fold(value) == fold(&self.wanted)
            }
            Fact::Last(LastField::Miles) => value
                .parse::<f64>()
                .ok()
                .zip(self.wanted.parse::<f64>().ok())
                .is_some_and(|(found, wanted)| (found - wanted).abs() < 0.01),
            _ => *value == self.wanted,
        };
        if found.iter().any(is_wanted) != self.negated {
            return Ok(());
        }
        let subject = match self.fact {
            Fact::Fight(field) => field.to_string(),
            Fact::Last(field) => format!("last {field}"),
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
        let word = match self {
            Self::Fight(FightField::Turn)
            | Self::Creature(_, Aspect::Field(Field::Mount | Field::Warg | Field::Sees)) => {
                words.among("creature", cast.names().map(|(name, _)| name.as_str()).chain([NONE]))?
            }
            Self::Fight(FightField::Phase) => return Ok(cast.part_name(words.part()?)),
            Self::Fight(FightField::Winner) => {
                words.among("side", cast.side_names().map(|(name, _)| name.as_str()).chain([NONE]))?
            }
            Self::Last(LastField::Success)
            | Self::Creature(
                _,
                Aspect::Field(Field::Action | Field::Bonus | Field::Reaction | Field::Concentrating),
            ) => words.among("answer", ["yes", "no"])?,
            Self::Creature(_, Aspect::Field(Field::Control)) => words.among("setting", ["on", "off"])?,
            Self::Creature(_, Aspect::Field(Field::Portal)) => {
                words.among("state of a portal", [NONE, "casting", "open"])?
            }
            Self::Creature(_, Aspect::Condition(condition)) => condition.into(),
            Self::Creature(_, Aspect::Field(Field::Life)) => words.parse::<Life>("a state of life")?.into(),
            Self::Creature(_, Aspect::Field(Field::At)) => return Ok(cast.place_name(words.place()?)),
            Self::Creature(_, Aspect::Field(Field::Light)) => {
                words.parse::<Light>("bright, dim or dark")?.into()
            }
            Self::Creature(_, Aspect::Field(Field::Slots)) => {
                return Ok(words.several(|words| words.number::<u8>("a number of slots"))?.iter().join(" "));
            }
            Self::Creature(_, Aspect::Field(Field::Holding | Field::Attuned | Field::Has)) => {
                return Ok(words.last_name(Noun::Item)?.to_string());
            }
            Self::Last(LastField::Miles) => return Ok(words.number::<f64>("a number")?.to_string()),
            _ => return Ok(words.number::<i64>("a number")?.to_string()),
        };
        Ok(word.to_owned())
    }

    /// Its value, or for conditions and items, all of them.
    fn look(self, world: &World) -> Vec<String> {
        let fight = world.fight();
        match self {
            Self::Fight(FightField::Turn) => {
                let names = rules::movers(world).map(|who| who.name().to_string()).collect_vec();
                if names.is_empty() { vec![NONE.into()] } else { names }
            }
            Self::Fight(FightField::Phase) => Vec::from_iter(fight.part.map(|part| world.part_name(part))),
            Self::Fight(FightField::Round) => vec![fight.round.to_string()],
            Self::Fight(FightField::Winner) => {
                vec![fight.winner().map_or(NONE, |side| world.side_name(side).as_str()).into()]
            }
            Self::Fight(FightField::Gold) => {
                Vec::from_iter(world.resource::<Purse>().0.map(|gold| gold.to_string()))
            }
            Self::Last(field) => {
                let last = world.resource::<LastCheck>();
                Vec::from_iter(match field {
                    LastField::Success => last.success.map(yes_or_no),
                    LastField::Dc => last.dc.map(|dc| dc.to_string()),
                    LastField::Miles => last.miles.map(|miles| miles.to_string()),
                    LastField::Days => last.days.map(|days| days.to_string()),
                    LastField::Gp => last.gp.map(|gp| gp.to_string()),
                    LastField::Pounds => last.pounds.map(|pounds| pounds.to_string()),
                })
            }
            Self::Creature(who, _) if !world.creature(who).is_present() => {
                let is_dead = matches!(self, Self::Creature(_, Aspect::Field(Field::Life)))
                    && world.creature(who).health().life == Life::Dead;
                vec![if is_dead { "dead" } else { "removed" }.into()]
            }
            Self::Creature(who, Aspect::Condition(_)) => {
                world.creature(who).conditions().iter().map(|each| each.to_string()).collect()
            }
            Self::Creature(who, Aspect::Ability(ability)) => {
                vec![world.creature(who).score(ability).to_string()]
            }
            Self::Creature(who, Aspect::Field(field)) => field.look(world.creature(who)),
        }
    }
}

impl Field {
    fn look(self, who: Creature) -> Vec<String> {
        let unspent = |cost| yes_or_no(!who.budget().spent.contains(cost));
        let name = |other: Option<CreatureId>| {
            other.map_or(NONE, |other| who.world.name_of(other).as_str()).to_owned()
        };
        let position = who.position();
        vec![match self {
            Self::Hp => who.health().hp.to_string(),
            Self::At => position
                .away
                .map_or_else(|| who.world.place_name(position.place()), |feet| format!("away by {feet}")),
            Self::Away => position.away.unwrap_or_default().0.to_string(),
            Self::Life => who.health().life.to_string(),
            Self::Speed => rules::speed(who).0.to_string(),
            Self::Movement => rules::movement_left(who).0.to_string(),
            Self::Action => unspent(Cost::Action),
            Self::Bonus => unspent(Cost::Bonus),
            Self::Reaction => unspent(Cost::Reaction),
            Self::Initiative => rules::leader(who)
                .unwrap_or(who)
                .get::<Initiative>()
                .map_or(NONE.into(), |count| count.0.to_string()),
            Self::Exhaustion => who.exhaustion().to_string(),
            Self::Flanked => {
                who.get::<Flanked>().and_then(Flanked::best).map_or(0, |flank| flank.worth).to_string()
            }
            Self::Mount => name(who.steed().map(|steed| steed.id)),
            Self::Warg => name(who.get::<WargLink>().map(|link| link.beast)),
            Self::Control => {
                let controlled = who.rider().unwrap_or(who).controlled_steed().is_some();
                if controlled { "on" } else { "off" }.into()
            }
            Self::Training => who.get::<Nerve>().map_or(0, |nerve| nerve.points).to_string(),
            Self::Injuries => who.get::<Injuries>().map_or(0, |injuries| injuries.len()).to_string(),
            Self::Portal => who
                .get::<Portal>()
                .map_or(NONE, |portal| portal.open_until.map_or("casting", |_| "open"))
                .into(),
            Self::TempHp => who.health().temp_hp.to_string(),
            Self::MaxHp => rules::maximum_hp(who).to_string(),
            Self::Ac => rules::armor(who).class().to_string(),
            Self::Height => position.height.0.to_string(),
            Self::Slots => who.get::<Slots>().into_iter().flat_map(|slots| slots.iter()).join(" "),
            Self::Concentrating => yes_or_no(who.get::<Concentrating>().is_some()),
            Self::Light => rules::light_on(who.world, who.space()).to_string(),
            Self::Sees => {
                return who
                    .world
                    .living()
                    .filter(|&other| rules::sees(who, other))
                    .map(|other| other.name().to_string())
                    .collect();
            }
            Self::Has => return who.statuses().iter().map(|status| status.gives.name.to_string()).collect(),
            Self::Attuned => {
                return who
                    .world
                    .items()
                    .filter(|item| item.is_attuned_to(who.id))
                    .map(|item| item.name().to_string())
                    .collect_vec();
            }
            Self::Holding => {
                return who.hands().into_iter().flatten().map(|item| item.name().to_string()).collect_vec();
            }
        }]
    }
}

fn yes_or_no(truth: bool) -> String {
    if truth { "yes" } else { "no" }.into()
}
