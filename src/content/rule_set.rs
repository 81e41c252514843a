//! The switches that make up a table's rules.

use serde::{Deserialize, Serialize};
use toml::Value;

use super::InjuryTable;
use crate::{
    grid::{Diagonals, Feet},
    names::keywords,
};

/// One switch as it is set, for showing to people.
#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    pub key: String,
    pub value: Value,
    /// For a number, some usual values.
    pub options: Vec<Value>,
    pub explanation: &'static str,
}

/// Declares each switch once: its type, its value in the SRD, and the values to offer. Its doc
/// comment is the explanation that users read.
macro_rules! switches {
    ($($(#[doc = $doc:literal])+ $field:ident: $type:ty = $srd:expr, of $options:expr;)*) => {
        /// Every switch with its value. The default is the SRD with no house rules.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct RuleSet {
            pub name: String,
            $($(#[doc = $doc])+ pub $field: $type,)*
            pub injuries: InjuryTable,
        }

        impl Default for RuleSet {
            fn default() -> Self {
                Self { name: "srd5".into(), $($field: $srd,)* injuries: InjuryTable::default() }
            }
        }

        impl RuleSet {
            pub fn switches(&self) -> Vec<Switch> {
                vec![$(Switch {
                    key: stringify!($field).replace('_', "-"),
                    value: toml_value(self.$field),
                    options: $options.iter().map(toml_value).collect(),
                    explanation: concat!($($doc),+).trim(),
                },)*]
            }

            /// Sets a switch to one of its options. Anything else changes nothing.
            pub fn flip(&mut self, key: &str, value: Value) {
                $(if key == stringify!($field).replace('_', "-") {
                    self.$field = value.clone().try_into().unwrap_or(self.$field);
                })*
            }
        }
    };
}

const OFF_OR_ON: [bool; 2] = [false, true];

switches! {
    /// Diagonal steps cost 5 ft each, or alternate between 5 and 10 ft.
    diagonals: Diagonals = Diagonals::Equal, of Diagonals::ALL;

    /// Those who start a fight take a turn in round 0, before everyone else.
    opening_turns: bool = false, of OFF_OR_ON;
    /// When the fighting is over, everyone still alive gets one last turn.
    closing_turns: bool = false, of OFF_OR_ON;
    /// Any light weapon serves in the off hand, and no ability modifier, good or bad, touches its damage.
    two_weapon_fighting: bool = false, of OFF_OR_ON;
    /// Ready one trigger and an action or a move; or any number of triggers and an action.
    ready: ReadyForm = ReadyForm::ActionOrMove, of ReadyForm::ALL;
    /// A warg takes over a willing beast, and suffers if it falls.
    warging: bool = false, of OFF_OR_ON;
    /// Creatures can ride. A controlled mount shares its rider's turn.
    mounts: bool = false, of OFF_OR_ON;
    /// An uncontrolled animal flees once it has taken more damage than it has Training Points.
    animal_training: bool = false, of OFF_OR_ON;
    /// Active artifacts shed light, and discharge when they come within 10 ft of each other.
    artifacts: bool = false, of OFF_OR_ON;
    /// How many feet from each artifact a discharge hurts.
    blast_radius: Feet = Feet(10), of [5, 10, 15, 20];
    /// A holder thrown into a wall takes 1d6 for each 10 ft of flight left, up to 20d6.
    impact_damage: bool = false, of OFF_OR_ON;
    /// A brittle weapon that hits survives only on a d20 of at least half the attack roll.
    breakable: bool = false, of OFF_OR_ON;
    /// Dragonglass shatters the vulnerable, and on a critical hit the shards fly 15 ft.
    dragonglass: bool = false, of OFF_OR_ON;
    /// An upgraded Ioun Stone opens a gate to the cavern in 30 seconds, for 30 minutes.
    ioun_portals: bool = false, of OFF_OR_ON;

    /// A critical hit rolls its dice twice, or rolls them once and adds their maximum.
    critical_hits: CriticalHits = CriticalHits::DoubleDice, of CriticalHits::ALL;
    /// Before acting, a creature may drop to any lower initiative for the rest of the fight.
    delay: bool = false, of OFF_OR_ON;
    /// Foes on opposite sides cost a creature 2 AC, and at opposite corners 1; or they gain as much to hit.
    flanking: Flanking = Flanking::Off, of Flanking::ALL;
    /// A grapple is a contest of checks; or an unarmed hit, escaped against a fixed DC.
    grappling: Grappling = Grappling::Contest, of Grappling::ALL;
    /// A second interaction, or a swap, is a bonus action, and empty hands draw as part of the attack.
    item_interactions: bool = false, of OFF_OR_ON;
    /// A hero who is struck down makes a CON save or keeps an injury. One brought back to life always does.
    lingering_injuries: bool = false, of OFF_OR_ON;
    /// Over 10 × STR in pounds is slow and clumsy, and over 15 × STR is helpless.
    encumbrance: bool = false, of OFF_OR_ON;
    /// Help with a check may give half the helper's bonus in place of advantage.
    help: bool = false, of OFF_OR_ON;
    /// A creature casts up to 8 spell levels in its round, and 2 more as a reaction.
    spell_budget: bool = false, of OFF_OR_ON;
    /// A spell over the budget is allowed, for a CON save at DC 10 + its level or 1 exhaustion.
    overload: bool = false, of OFF_OR_ON;
    /// Casting gathers visible rukh, which gives the caster away and lets onlookers counter it.
    rukh: bool = false, of OFF_OR_ON;
    /// Anyone who reads a scroll's language can use it.
    scrolls: bool = false, of OFF_OR_ON;
}

fn toml_value(setting: impl Serialize) -> Value {
    Value::try_from(setting).expect("a switch is a word, a number or a truth")
}

keywords! {
    pub enum Flanking as "flanking rule" { Off, Ac, ToHit }
}

keywords! {
    pub enum CriticalHits as "critical-hit rule" { DoubleDice, PlusMaximum }
}

keywords! {
    pub enum Grappling as "grappling rule" { Contest, UnarmedHit }
}

keywords! {
    pub enum ReadyForm as "form of Ready" { ActionOrMove, ActionOnly }
}
