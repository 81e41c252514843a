//! What a party does between fights, and how each is written.

use super::{Cast, CreatureId, Noun, SyntaxError, Verb, Words};
use crate::{
    content::{Aptitude, Seconds, fish},
    names::{Name, keywords},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Activity {
    Travel(Journey),
    Train {
        who: CreatureId,
        animal: CreatureId,
        attitude: Attitude,
        befriended: bool,
    },
    /// `part` is the price of what it needs from some creature.
    Craft {
        item: Name,
        crew: Vec<CreatureId>,
        part: u32,
    },
    Fish(Angling),
    /// Between two players' characters.
    Contest([(CreatureId, Aptitude); 2]),
    /// Sets the party's money. With none, it keeps no count.
    Gold(Option<u32>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Journey {
    pub time: Seconds,
    pub pace: Gait,
    /// The share of its usual pace that the ground allows.
    pub percent: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Angling {
    pub who: CreatureId,
    pub kind: Name,
    pub dc: i16,
    pub pounds: u16,
    pub helper: Option<CreatureId>,
}

keywords! {
    pub enum Gait as "pace" { Slow, Normal, Fast }
}

keywords! {
    pub enum Attitude as "attitude" { Friendly, Neutral, Hostile }
}

keywords! {
    pub enum Study as "way to identify" { Rest, Fee, Taste, Spell, Arcana }
}

type Parsed<T> = Result<T, SyntaxError>;

impl Journey {
    pub const DIFFICULT: u8 = 50;

    pub(super) fn read(words: &mut Words<impl Cast>) -> Parsed<Self> {
        let word = words.word("a number of hours")?;
        let hours = word.parse::<f64>().ok().filter(|hours| (0.0..=1e5).contains(hours));
        let time = hours.map_or_else(|| word.parse(), |hours| Ok(Seconds((hours * 3600.0).round() as u64)));
        let mut journey = Self { time: time.map_err(SyntaxError)?, pace: Gait::Normal, percent: 100 };
        while !words.is_empty() {
            match words.among("option", ["--pace", "--difficult", "--terrain"])? {
                "--pace" => journey.pace = words.keyword("a pace")?,
                "--difficult" => journey.percent = Self::DIFFICULT,
                _ => journey.percent = words.number("a percentage of the usual pace")?,
            }
        }
        Ok(journey)
    }
}

impl Angling {
    pub(super) fn read(words: &mut Words<impl Cast>) -> Parsed<Self> {
        let who = words.creature()?;
        let kind = Name::new(words.among("fish", fish().keys().map(String::as_str))?);
        let (mut dc, mut pounds, mut helper) = (None, None, None);
        while !words.is_empty() {
            match words.among("option", ["--dc", "--pounds", "--helper"])? {
                "--dc" => dc = Some(words.number("a DC")?),
                "--pounds" => pounds = Some(words.number("a number of pounds")?),
                _ => helper = Some(words.creature()?),
            }
        }
        let (dc, pounds) =
            dc.zip(pounds).ok_or_else(|| SyntaxError("fish needs --dc and --pounds".into()))?;
        Ok(Self { who, kind, dc, pounds, helper })
    }
}

impl Activity {
    pub(super) fn read_training(words: &mut Words<impl Cast>) -> Parsed<Self> {
        let (who, animal, mut attitude, mut befriended) =
            (words.creature()?, words.creature()?, Attitude::Neutral, false);
        while !words.is_empty() {
            match words.among("option", ["--attitude", "--befriended"])? {
                "--attitude" => attitude = words.keyword("an attitude")?,
                _ => befriended = true,
            }
        }
        Ok(Self::Train { who, animal, attitude, befriended })
    }

    pub(super) fn read_crafting(words: &mut Words<impl Cast>) -> Parsed<Self> {
        let (item, mut crew, mut part) = (words.name(Noun::Equipment)?, vec![words.creature()?], 0);
        while !words.is_empty() {
            match words.skip("--part") {
                true => part = words.number("a price in gp")?,
                false => crew.push(words.creature()?),
            }
        }
        Ok(Self::Craft { item, crew, part })
    }

    pub(super) fn words(&self, cast: &impl Cast) -> Vec<String> {
        let name = |who: &CreatureId| cast.name_of(*who);
        match self {
            Self::Travel(Journey { time, pace, percent }) => {
                let ground = match *percent {
                    100 => Vec::new(),
                    Journey::DIFFICULT => words!["--difficult"],
                    percent => words!["--terrain", percent],
                };
                words![Verb::Travel, time, "--pace", pace; ..ground]
            }
            Self::Train { who, animal, attitude, befriended } => {
                words![Verb::Train, name(who), name(animal), "--attitude", attitude; ..befriended.then_some("--befriended")]
            }
            Self::Craft { item, crew, part } => {
                let part = (*part > 0).then(|| words!["--part", part]).into_iter().flatten();
                words![Verb::Craft, item; ..crew.iter().map(|who| name(who).to_string()).chain(part)]
            }
            Self::Fish(Angling { who, kind, dc, pounds, helper }) => {
                let helper = helper.iter().flat_map(|helper| words!["--helper", name(helper)]);
                words![Verb::Fish, name(who), kind, "--dc", dc, "--pounds", pounds; ..helper]
            }
            Self::Contest(sides) => {
                words![Verb::Contest; ..sides.iter().flat_map(|(who, aptitude)| words![name(who), aptitude])]
            }
            Self::Gold(gold) => words![Verb::Gold, gold.map_or("none".into(), |gold| gold.to_string())],
        }
    }
}
