//! Stat blocks, items and rule sets: plain data, with the built-in ones read from `assets/`.

mod catalogue;
mod damage;
mod injury;
mod item;
mod rule_set;
mod skill;
mod stat_block;
mod time;

pub use catalogue::{bestiary, equipment};
pub use damage::{Damage, DamageType};
pub use injury::{Injury, InjuryTable};
pub use item::{ItemKind, Property, Range, Rarity};
pub use rule_set::{CriticalHits, Flanking, Grappling, ReadyForm, RuleSet, Switch};
pub use skill::{Aptitude, Skill};
pub use stat_block::{Abilities, Ability, Attack, Condition, OnHit, Size, StatBlock};
pub use time::Seconds;

/// For leaving out of files what need not be said.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
