//! The parts of the game of which a rule set has exactly one. Each one's default is the SRD's.

use crate::{
    battle::{Cost, Creature, DamagePart},
    command::CreatureId,
    content::{Ability, Aptitude, Power, Takes},
    dice::{D20Test, Dice, Label, Modifiers},
    rules::{
        Ctx, Flow, Refusal, Verdict,
        base::{dying::Fall, rolls::Need, weapons::Weapon},
        powers::{facts::Facts, known::Known},
    },
};

/// How a round is divided up.
pub(super) struct TurnPolicy {
    pub open_fight: fn(&mut Ctx) -> Flow,
    /// Once the round has been announced and the clock has moved.
    pub open_round: fn(&mut Ctx) -> Flow,
    /// Ends the present turn, or a side's part of a phase.
    pub end: fn(&mut Ctx) -> Flow,
    /// Whether one who has the turn has anything to decide.
    pub has_a_choice: fn(Creature) -> bool,
}

/// What a wielder adds with an item or a fist, at range or not.
pub(super) struct ArmsPolicy {
    pub to_hit: fn(Creature, Weapon, bool) -> Modifiers,
    pub to_damage: fn(Creature, Weapon, bool) -> Modifiers,
    pub unarmed: Dice,
}

pub(super) struct SavingPolicy {
    pub adds_own_bonus: bool,
    /// What a creature must roll, given the ability and DC that a threat names.
    pub needs: fn(Creature, Ability, i32, &Facts) -> Need,
}

pub(super) struct CheckingPolicy {
    /// Turns a check into the roll that is made for it.
    pub frame: fn(Creature, Aptitude, &mut D20Test),
    pub help: fn(&mut D20Test, Label),
}

/// What becomes of a hero at 0 HP.
pub(super) struct DyingPolicy {
    /// Damage has left it there.
    pub fall: fn(&mut Ctx, CreatureId, Fall) -> Flow,
    /// First aid for this patient, once the action is spent.
    pub bind: fn(Creature, CreatureId) -> Verdict,
    /// Magical healing of so many points.
    pub magic: fn(&mut Ctx, CreatureId, u32, Label),
}

/// What it costs to handle things.
pub(super) struct HandlingPolicy {
    /// What the log calls it.
    pub name: &'static str,
    /// An interaction takes the first of these that is unspent.
    pub interaction: &'static [Cost],
    /// A swap takes all of these.
    pub swap: &'static [Cost],
    pub empty_hands_draw_freely: bool,
}

/// The terms on which spells are cast.
pub(super) struct CastingPolicy {
    /// Whether a spell of this level may follow those already cast.
    pub limit: fn(Creature, u8, Takes) -> Result<(), Refusal>,
    /// Whether an onlooker can tell that another is casting, and so could counter it.
    pub notices: fn(Creature, Creature) -> bool,
    /// Whether it gives a hidden caster away.
    pub betrays: fn(Creature, &Power) -> bool,
    pub may_read: fn(Known) -> Result<(), Refusal>,
    /// Whether a scroll above its reader's slots takes a check.
    pub reading_tests_skill: bool,
}

/// What a critical hit does to each part of the damage.
pub(super) struct CriticalPolicy {
    pub worsen: fn(&mut DamagePart),
    pub explanation: Label,
}
