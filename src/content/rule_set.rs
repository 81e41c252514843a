//! The switches that make up a table's rules.

use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};
use toml::Value;

use super::{InjuryTable, Seconds};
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
    /// The game beneath the other switches: its modifiers, attack bonuses, saves, actions and monsters.
    base: Base = Base::FifthEdition, of Base::ALL;
    /// How long a round lasts.
    round_seconds: NonZeroU16 = NonZeroU16::MIN.saturating_add(5), of [6, 10, 60];
    /// Each creature rolls once for the fight, or again each round; or sides roll, and play in seven phases.
    initiative: TurnOrder = TurnOrder::Once, of TurnOrder::ALL;
    /// A check adds a modifier to reach a DC, or rolls at or under the ability's score.
    checks: Checks = Checks::Dc, of Checks::ALL;
    /// On the old-school base, a creature has five numbers to save by, or one.
    saves: Saves = Saves::Five, of Saves::ALL;
    /// At 0 HP a hero makes death saves; or saves once and lies 2d10 rounds; or saves once and bleeds for 3.
    death: Death = Death::DeathSaves, of Death::ALL;
    /// A long rest heals everything; or each day heals 1 HP; or a long rest and a ration heal 1 HP a level.
    healing: Healing = Healing::Rests, of Healing::ALL;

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
    /// The party covers Speed ÷ 10 miles in an hour, at its slowest member's rate.
    travel: bool = false, of OFF_OR_ON;
    /// Survival hooks a fish, a Strength contest lands it, and each kind has its yield.
    fishing: bool = false, of OFF_OR_ON;
    /// A short rest, for up to three items; or for as many as the proficiency bonus; or an action, for three.
    attunement: Attunement = Attunement::Srd, of Attunement::ALL;
    /// A short rest identifies anything; or all but consumables, which cost 50 gp; or all but potions and what needs attuning.
    identification: Identification = Identification::Srd, of Identification::ALL;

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
    /// A magic item takes days and gold by its rarity, and the days are divided among the workers.
    crafting: bool = false, of OFF_OR_ON;
    /// A named task that is failed with STR, DEX or CON can be tried again after a wait; any other, never.
    repeated_checks: bool = false, of OFF_OR_ON;
    /// A check between two players is rolled only if both agree, and they decide what it means.
    player_contests: bool = false, of OFF_OR_ON;
    /// Ten minutes and a healing kit give another 1 HP, once a day and once for the same wounds.
    battlefield_medicine: bool = false, of OFF_OR_ON;
    /// On the old-school base too, the GM may have two d20 rolled, and the better or the worse kept.
    advantage: bool = false, of OFF_OR_ON;
    /// Dodge is there on the old-school base too, and helps any save that avoids or softens an attack.
    dodge: bool = false, of OFF_OR_ON;
    /// A party keeps named formations, and moves in one.
    marching_orders: bool = false, of OFF_OR_ON;
    /// When the GM asks, a side is surprised on 1 or 2 of a d6, and loses a round.
    surprise: bool = false, of OFF_OR_ON;
    /// The GM rolls how far off a meeting begins.
    encounter_distance: bool = false, of OFF_OR_ON;
    /// The GM rolls 2d6 for how monsters take to the party.
    reaction_roll: bool = false, of OFF_OR_ON;
    /// At a side's first death, and when half are down, those whose morale is under 2d6 flee.
    morale: bool = false, of OFF_OR_ON;
    /// Once a hit's damage is rolled, a shield may be destroyed to take none of it.
    splintered_shields: bool = false, of OFF_OR_ON;
    /// Once a hit's damage is rolled, a hireling beside a hero may die in their place.
    look_out_sir: bool = false, of OFF_OR_ON;
}

impl RuleSet {
    pub fn round(&self) -> Seconds {
        Seconds(self.round_seconds.get().into())
    }

    /// Whether it has an action that the fifth edition always has, and the old school only by a switch.
    pub fn has_action(&self, switch: bool) -> bool {
        switch || self.base == Base::FifthEdition
    }

    /// Why its switches cannot work together, if they cannot.
    pub fn check(&self) -> Result<(), &'static str> {
        let (is_fifth, is_phased) = (self.base == Base::FifthEdition, self.initiative == TurnOrder::Phased);
        let clashes = [
            (
                is_fifth && is_phased,
                "phases need base = \"old-school\": they have no place for bonus actions and reactions",
            ),
            (
                is_phased && (self.opening_turns || self.closing_turns),
                "opening and closing turns need an order of turns, and phases have none",
            ),
            (
                self.delay && self.initiative != TurnOrder::Once,
                "delay needs initiative = \"once\", since its count must last the fight",
            ),
        ];
        clashes.into_iter().find(|&(clashes, _)| clashes).map_or(Ok(()), |(_, why)| Err(why))
    }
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

keywords! {
    #[derive(Default)]
    pub enum Base as "base game" { #[default] FifthEdition, OldSchool }
}

impl Base {
    pub fn modifier(self, score: u8) -> i32 {
        /// The lowest scores that give −2, −1 and so on up to +3.
        const OLD_SCHOOL: [u8; 6] = [4, 6, 9, 13, 16, 18];
        match self {
            Self::FifthEdition => i32::from(score / 2) - 5,
            Self::OldSchool => OLD_SCHOOL.partition_point(|&least| least <= score) as i32 - 3,
        }
    }
}

keywords! {
    pub enum TurnOrder as "form of initiative" { Once, EachRound, Phased }
}

keywords! {
    pub enum Checks as "form of check" { Dc, RollUnder }
}

keywords! {
    pub enum Saves as "form of save" { Five, Single }
}

keywords! {
    pub enum Death as "way of dying" { DeathSaves, DeathRay, Bleeding }
}

keywords! {
    pub enum Healing as "way of healing" { Rests, Daily, HitDice }
}

keywords! {
    pub enum Attunement as "form of attunement" { Srd, ShortRest, Action }
}

keywords! {
    pub enum Identification as "form of identification" { Srd, RestOrFee, TasteOrAttune }
}
