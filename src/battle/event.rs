//! Everything that can happen. An event carries its outcome and its reasons, so a record plays
//! back and explains itself without the rules that made it.

use serde::{Deserialize, Serialize};

use super::*;
use crate::{
    command::{Brush, CreatureId, Formation, Part, Rest, SideId},
    content::{Ability, Aptitude, Condition, Injury, Seconds},
    dice::{D20Roll, Faces, Label},
    grid::{DoorId, Feet, Light, MapId, Square, Stride},
    names::Name,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[rustfmt::skip]
pub enum Event {
    FightBegan { grouped: bool },
    /// In turn order. All of them are then waiting.
    InitiativeRolled(Vec<InitiativeRoll>),
    /// The highest first.
    SidesRolled(Vec<SideRoll>),
    /// The rolls that follow break a tie for initiative.
    SidesTied {},
    PartBegan(Part),
    /// A creature joins the order, or moves within it.
    OrderChanged { entry: Box<InitiativeRoll>, order: Vec<CreatureId>, waiting: Vec<CreatureId> },
    RoundBegan { round: u32, waiting: Vec<CreatureId> },
    ClosingBegan { waiting: Vec<CreatureId> },
    TurnBegan { who: CreatureId },
    FightEnded { winner: Option<SideId> },
    Waited { time: Seconds },
    Rested { rest: Rest },
    Consulted(Box<Consultation>),
    Reckoned(Box<Reckoning>),
    PurseSet(Purse),
    FailuresSet { who: CreatureId, failures: Vec<(Name, Ability)> },
    SpiritChanged { side: SideId, spirit: Spirit },
    FormationsSet(Vec<Formation>),
    ClockMoved { to: Seconds },

    SideJoined { name: Name },
    Arrived { state: Box<CreatureState>, items: Vec<ItemState> },
    ItemMade(Box<ItemState>),
    ItemRemade(Box<Make>),
    Identified { who: CreatureId, item: ItemId, name: Name },
    AttunementSet { item: ItemId, to: Option<CreatureId> },

    BudgetSet { who: CreatureId, budget: Budget },
    Spent { who: CreatureId, cost: Cost },
    MovementSpent { who: CreatureId, moved: Feet, stride: Stride, run_from: Option<Square> },
    StanceTaken { who: CreatureId, stance: Stance },
    SlotsSet { who: CreatureId, slots: Slots },

    /// The steps that follow are one move.
    SetOff { who: CreatureId },
    /// The moves that follow are those of a group behind this leader, which may halt.
    Marched { who: CreatureId },
    Halted { who: CreatureId, foe: CreatureId },
    Stepped { who: CreatureId, to: Position, cost: Feet },
    StoodUp { who: CreatureId, cost: Feet },
    /// Moved without walking.
    Displaced { who: CreatureId, to: Position, how: Displacement },

    Attacked(Box<AttackRoll>),
    /// The attack or spell just made comes to nothing.
    Deflected { who: CreatureId, why: Label },
    /// A hit whose damage has been rolled does it no harm.
    Averted { who: CreatureId, why: Label },
    /// A spell that it had begun is lost.
    Spoiled { who: CreatureId, why: Label },
    DamageRolled { rolls: Vec<DamageRoll>, rule: Option<Label> },
    Damaged { who: CreatureId, by: Option<CreatureId>, harm: Vec<Harm>, hp: u32, temp_hp: u32 },
    TempHpSet { who: CreatureId, temp_hp: u32 },
    HitPointsSet { who: CreatureId, hp: u32, cause: Label },
    LifeChanged { who: CreatureId, life: Life, cause: Label },
    /// With no roll, the failures come of damage.
    DeathSavesChanged { who: CreatureId, roll: Option<Box<D20Roll>>, tally: DeathSaves },
    CountdownSet { who: CreatureId, countdown: Option<Countdown> },
    CareChanged { who: CreatureId, care: Care },
    /// `needs` is such as "DEX DC 15".
    Saved { who: CreatureId, against: Label, needs: Label, roll: Box<D20Roll>, success: bool },
    /// The GM has called for the check that follows.
    CheckCalled { who: CreatureId, task: Option<Name> },
    Checked { who: CreatureId, aptitude: Aptitude, roll: Box<D20Roll>, result: LastCheck },
    Combined { ability: Ability, scores: Vec<(CreatureId, u8)>, result: LastCheck },
    ConditionGained { who: CreatureId, condition: Condition, until: Until },
    /// With no `until`, from every cause.
    ConditionLost { who: CreatureId, condition: Condition, until: Option<Until> },
    ExhaustionChanged { who: CreatureId, level: u8, cause: Label },
    ConcentrationChanged { who: CreatureId, on: Option<Focus> },

    Used(Box<Usage>),
    /// What the data cannot say.
    LeftToTheGm(Box<Unresolved>),
    /// Also a change to one that it has.
    StatusSet { who: CreatureId, status: Box<Status> },
    StatusEnded { who: CreatureId, id: Serial, name: Option<Name>, cause: Label },
    ZoneSet(Box<Zone>),
    ZoneEnded { casting: Serial, name: Name, cause: Label },
    TallySet { who: CreatureId, tally: Vec<Outlay> },
    ChantingSet { who: CreatureId, chanting: Option<Box<Chanting>> },
    IncantationSet { who: CreatureId, incantation: Option<Box<Incantation>> },
    StealthSet { who: CreatureId, total: Option<i32> },
    SqueezeSet { who: CreatureId, squeezed: bool, to: Position },
    LightSet { map: MapId, light: Light },

    /// With nobody, by the GM.
    DoorMoved { who: Option<CreatureId>, map: MapId, door: DoorId, open: bool },
    ItemMoved { item: ItemId, from: Whereabouts, to: Whereabouts },

    FlanksChanged { who: CreatureId, flanks: Vec<Flank> },
    HelpChanged { who: CreatureId, help: Vec<Help> },
    ReadiedChanged { who: CreatureId, readied: Option<Box<Readied>> },
    GrappleChanged { who: CreatureId, hold: Option<Grappled> },
    /// Also a change of control.
    Mounted { who: CreatureId, mount: Mount },
    Dismounted { who: CreatureId, from: CreatureId, to: Position },
    NerveChanged { who: CreatureId, nerve: Nerve },
    Linked { who: CreatureId, link: WargLink },
    Unlinked { who: CreatureId, beast: CreatureId, cause: Label },
    InjuryGained { who: CreatureId, die: Faces, injury: Box<Injury> },
    InjuriesSet { who: CreatureId, injuries: Vec<Injury> },
    /// With `shards`, how far they fly.
    Shattered { who: CreatureId, shards: Option<Feet> },

    ArtifactSwitched { who: CreatureId, item: ItemId, active: bool },
    Discharged(Box<Discharge>),
    LinksRearmed { links: Vec<Link> },
    StoneSwitched { who: CreatureId, item: ItemId, active: bool },
    PortalChanged { who: CreatureId, portal: Option<Box<Portal>> },

    /// The GM stepped in, with this line. What it did follows.
    Edited { line: String },
    /// The rest of the command is kept from the players.
    Hushed {},
    /// It changes only what the players are shown.
    Brushed(Brush),
    Removed { who: CreatureId },
    /// For the log alone: a creature sets about something, whose effects follow.
    Began { who: CreatureId, deed: Label },
    /// For the log alone: a line of explanation.
    Noted { text: Label },
}

impl Event {
    /// Whether it gives out a new id.
    pub fn adds_to_the_cast(&self) -> bool {
        matches!(self, Self::SideJoined { .. } | Self::Arrived { .. } | Self::ItemMade(_))
    }
}
