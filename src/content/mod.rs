//! Stat blocks, spells, items and rule sets: plain data, with the built-in ones read from `assets/`.

mod amount;
mod catalogue;
mod classes;
mod conversion;
mod damage;
mod effect;
mod fish;
mod injury;
mod item;
mod library;
mod multiattack;
mod power;
mod proviso;
mod quality;
mod rule_set;
mod skill;
mod stat_block;
mod time;
mod written;

pub use amount::{Amount, Figures};
pub use catalogue::{bestiary, equipment, old_school_monsters, old_school_spells, spells, traits};
pub use classes::{Class, Peril, classes};
pub use damage::{Damage, DamageType};
pub use effect::{Boundary, Deed, Effect, Ending, Lasts, Share};
pub use fish::{Fish, fish};
pub use injury::{Injury, InjuryTable};
pub use item::{ItemKind, Property, Range, Rarity};
pub use library::Library;
pub use multiattack::Routine;
pub use power::{Aimed, Cue, Period, Power, Takes, ToHit, Uses};
pub use proviso::{Claim, Fact, Mark, Measure, Proviso, State};
pub use quality::{Change, Defence, Knack, Quality, Rating, Stat, Trait};
pub use rule_set::{
    Attunement, Base, Checks, CriticalHits, Death, Flanking, Grappling, Healing, Identification, ReadyForm,
    RuleSet, Saves, Switch, TurnOrder,
};
pub use skill::{Aptitude, Skill};
pub use stat_block::{Abilities, Ability, Challenge, Condition, Size, StatBlock};
pub use time::Seconds;
pub use written::Written;

/// For leaving out of files what need not be said.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
