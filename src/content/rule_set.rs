//! The switches that make up a table's rules.

use serde::{Deserialize, Serialize};

use crate::{
    grid::{Diagonals, Feet},
    names::keywords,
};

/// One switch as it is set, for showing to people.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    pub key: String,
    pub value: String,
    pub explanation: &'static str,
}

/// Declares each switch once. Its doc comment is the explanation that users read.
macro_rules! switches {
    ($($(#[doc = $doc:literal])+ $field:ident: $type:ty = $srd:expr,)*) => {
        /// Every switch with its value. The default is the SRD with no house rules.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct RuleSet {
            pub name: String,
            $($(#[doc = $doc])+ pub $field: $type,)*
        }

        impl Default for RuleSet {
            fn default() -> Self {
                Self { name: "srd5".into(), $($field: $srd,)* }
            }
        }

        impl RuleSet {
            pub fn switches(&self) -> Vec<Switch> {
                vec![$(Switch {
                    key: stringify!($field).replace('_', "-"),
                    value: self.$field.to_string(),
                    explanation: concat!($($doc),+).trim(),
                },)*]
            }
        }
    };
}

switches! {
    /// Diagonal steps cost 5 ft each, or alternate between 5 and 10 ft.
    diagonals: Diagonals = Diagonals::Equal,
    /// Foes on opposite sides cost a creature 2 AC, and at opposite corners 1; or they gain as much
    /// to hit.
    flanking: Flanking = Flanking::Off,
    /// A critical hit rolls its dice twice, or rolls them once and adds their maximum.
    critical_hits: CriticalHits = CriticalHits::DoubleDice,
    /// Active artifacts shed light, and discharge when they come within 10 ft of each other.
    artifacts: bool = false,
    /// How far from each artifact a discharge hurts.
    blast_radius: Feet = Feet(10),
    /// A holder thrown into a wall takes 1d6 for each 10 ft of flight left, up to 20d6.
    impact_damage: bool = false,
}

keywords! {
    pub enum Flanking as "flanking rule" { Off, Ac, ToHit }
}

keywords! {
    pub enum CriticalHits as "critical-hit rule" { DoubleDice, PlusMaximum }
}
