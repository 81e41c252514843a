//! The "if" of a trait or effect.

use std::str::FromStr;

use itertools::Itertools;

use super::{
    Aptitude, Condition, DamageType, Size,
    written::{Misread, number},
};
use crate::names::{Name, keywords, look_up};

/// Written as facts joined by "or", and those joined by commas, all of which must hold:
/// `weapon, advantage or ally beside, not self prone`.
#[derive(Clone, Debug, Default)]
pub struct Proviso(pub Vec<Vec<Claim>>);

#[derive(Clone, Debug)]
pub struct Claim {
    pub negated: bool,
    /// It is about the creature with the trait or action, and not the other one.
    pub about_self: bool,
    pub fact: Fact,
}

#[derive(Clone, Debug)]
pub enum Fact {
    Mark(Mark),
    /// The roll uses it.
    Aptitude(Aptitude),
    /// The damage includes it.
    Damage(DamageType),
    /// The save is against it.
    Against(Condition),
    /// The name of the weapon, action or spell.
    With(Name),
    State(State),
    Condition(Condition),
    /// A creature's type, or one of its tags.
    Is(Name),
    /// A trait, or something lasting.
    Has(Name),
    UpTo(Size),
    Count(Measure, u32),
}

keywords! {
    /// What can be true of an attack, a save or damage.
    pub enum Mark as "fact" {
        Melee, Ranged, Weapon, Finesse, Critical, Advantage, Disadvantage, Magic, Spell, Silvered, Adamantine,
        TwoHanded,
    }
}

keywords! {
    /// What can be true of a creature, as seen by another.
    pub enum State as "fact" {
        Foe, Ally, Myself, Wounded, Bloodied, Down, Dead, Flying, InWater, InShadow, YetToAct,
        Seen, SeesMe, Hears, Always, Fighting, InTurn, YetToAttack,
        /// It is the first round, and the fight took it by surprise.
        Ambushed,
        /// One of my allies is within 5 ft of it, and able to act.
        AllyBeside,
        /// I have grappled it.
        Held,
        HoldsMe,
        /// It gave me the lasting effect that asks.
        Source,
        /// It bears something lasting from the same casting.
        Marked,
        CharmedByMe,
        /// It perceives me without eyes, or through any illusion.
        Blindsighted,
        /// It can see whoever gave me the lasting effect that asks.
        SeesSource,
        /// Some living creature is marked by the casting that asks.
        Quarry,
        CharmProof, PoisonProof,
    }
}

keywords! {
    pub enum Measure as "measure" {
        HpUpTo, IntUpTo, DamageUpTo, HitByUnder, FailedBy, SaveUpTo, Within, Charged, Holds, Swallowed, DeadForUpTo,
    }
}

impl FromStr for Proviso {
    type Err = Misread;

    fn from_str(text: &str) -> Result<Self, Misread> {
        text.split(',')
            .map(|clause| clause.split(" or ").map(str::parse).try_collect())
            .try_collect()
            .map(Self)
    }
}

impl FromStr for Claim {
    type Err = Misread;

    fn from_str(text: &str) -> Result<Self, Misread> {
        let mut rest = text.trim();
        let mut skip = |word| rest.strip_prefix(word).inspect(|after| rest = after).is_some();
        let (negated, about_self) = (skip("not "), skip("self "));
        Ok(Self { negated, about_self, fact: rest.parse()? })
    }
}

impl FromStr for Fact {
    type Err = Misread;

    fn from_str(text: &str) -> Result<Self, Misread> {
        if let Some(size) = text.strip_prefix("up to ") {
            return Ok(Self::UpTo(size.parse()?));
        }
        Ok(match (text.split_once(' '), text.rsplit_once(' ')) {
            (Some(("is", kind)), _) => Self::Is(kind.parse()?),
            (Some(("has", name)), _) => Self::Has(name.parse()?),
            (Some(("with", name)), _) => Self::With(name.parse()?),
            (Some(("against", condition)), _) => Self::Against(condition.parse()?),
            (_, Some((measure, count))) if count.starts_with(|c: char| c.is_ascii_digit()) => {
                Self::Count(measure.parse()?, number(count)?)
            }
            _ => {
                let words = itertools::chain!(
                    Mark::ALL.iter().map(|&each| (each.to_string(), Self::Mark(each))),
                    State::ALL.iter().map(|&each| (each.to_string(), Self::State(each))),
                    Condition::ALL.iter().map(|&each| (each.to_string(), Self::Condition(each))),
                    DamageType::ALL.iter().map(|&each| (each.to_string(), Self::Damage(each))),
                    Aptitude::all().map(|each| (each.to_string(), Self::Aptitude(each))),
                );
                look_up("fact", text, words)?
            }
        })
    }
}

impl Proviso {
    /// Whether it asks only who a creature is, and nothing that a zone could itself change.
    pub fn is_plain(&self) -> bool {
        let is_plain = |fact: &Fact| {
            matches!(
                fact,
                Fact::State(State::Foe | State::Ally | State::Myself)
                    | Fact::Is(_)
                    | Fact::UpTo(_)
                    | Fact::Condition(_)
            )
        };
        self.0.iter().flatten().all(|claim| is_plain(&claim.fact))
    }
}
