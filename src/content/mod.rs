//! Stat blocks, items and rule sets: plain data, with the built-in ones read from `assets/`.

mod catalogue;
mod damage;
mod item;
mod rule_set;
mod stat_block;

pub use catalogue::{bestiary, equipment};
pub use damage::{Damage, DamageType};
pub use item::{ItemKind, Property, Range};
pub use rule_set::{CriticalHits, Flanking, RuleSet, Switch};
pub use stat_block::{Abilities, Ability, Attack, Condition, OnHit, Size, StatBlock};
