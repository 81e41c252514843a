//! The places where a rule can join in. The base game calls these and never names a house rule.

use bevy_ecs::prelude::*;

use super::{
    Blow, Ctx, Flow, Offer, Refusal, Resolution, Verdict,
    base::{
        self,
        attack::Strike,
        damage::{Dealt, Wound},
        rolls::Tested,
    },
    house, old_school,
    powers::{self},
};
use crate::{
    battle::{Battle, Battlefield, Census, Creature, Displacement, Lookup, Space},
    command::{Act, Activity, Command, CreatureId, Rest, Topic},
    content::{Ability, Seconds, Takes},
    dice::D20Test,
    grid::{Feet, Lamp, MapId, Place},
    rules::{
        policies::{
            ArmsPolicy, CastingPolicy, CheckingPolicy, CriticalPolicy, DyingPolicy, HandlingPolicy,
            SavingPolicy, TurnPolicy,
        },
        powers::facts::Facts,
    },
};

/// Rules that are told when something has happened, and may do something about it.
pub(super) type Listeners<News> = Vec<fn(&mut Ctx, News) -> Flow>;

type Averter = fn(&mut Ctx, &Blow, u32) -> Flow<bool>;

/// Each list runs in the order in which the rules were installed.
#[derive(Default)]
pub(super) struct Hooks {
    /// Judges a command, an activity or an act that the rule brings.
    pub commands: Vec<fn(Battlefield, &Command) -> Option<Verdict>>,
    pub activities: Vec<fn(Battlefield, &Activity) -> Option<Verdict>>,
    pub acts: Vec<fn(Creature, &Act) -> Option<Verdict>>,
    /// Forbids an act. With no act, the question is whether it can fight at all.
    pub bars: Vec<Bar>,
    /// Forbids a ranged attack, or a melee one, at this moment.
    pub strikes: Vec<fn(Creature, bool) -> Option<Refusal>>,
    pub offers: Vec<fn(Creature, &mut Vec<Offer>)>,
    /// What the rule may ask a creature about.
    pub topics: Vec<fn(Creature) -> Option<Topic>>,
    /// The creature on whose turn this one acts. Only one that is ridden or warged into is asked about.
    pub leaders: Vec<fn(Creature) -> Option<CreatureId>>,

    /// What is taken off Speed.
    pub slowing: Vec<fn(Creature) -> Feet>,
    /// Given its Speed, the most that it may have moved by now.
    pub leashes: Vec<fn(Creature, Feet) -> Option<Feet>>,
    /// Extra feet spent for each foot moved.
    pub burdens: Vec<fn(Creature) -> u32>,
    /// Pairs of squares on different maps that are one step apart.
    pub gates: Vec<fn(Battlefield) -> Vec<Gate>>,
    /// Changes any d20 test, or an attack, before it is rolled or previewed.
    pub testing: Vec<fn(Creature, Tested, &mut D20Test)>,
    pub aiming: Vec<fn(Battlefield, &mut Blow)>,
    /// The same for a save against a threat, and for an attack on someone who is leaving.
    pub resisting: Vec<fn(Creature, Ability, &Facts, &mut D20Test)>,
    pub parting: Vec<fn(&mut Blow)>,
    /// Has the last word on a test, once all its circumstances are known.
    pub weighing: Vec<fn(&mut D20Test)>,
    /// The times at which a wait must stop for the rule.
    pub deadlines: Vec<fn(Battlefield) -> Vec<Seconds>>,

    /// The lights that the rule sets on a map.
    pub lamps: Vec<fn(Battlefield, MapId) -> Vec<Lamp>>,
    pub fight_began: Listeners<()>,
    pub round_began: Listeners<()>,
    pub round_ended: Listeners<()>,
    pub turn_began: Listeners<CreatureId>,
    pub turn_ended: Listeners<CreatureId>,
    /// With the spell's level and what it takes.
    pub casting_began: Listeners<(CreatureId, u8, Takes)>,
    /// A fight has ended, or time has been let pass.
    pub lull: Listeners<()>,
    pub rested: Listeners<(CreatureId, Rest)>,
    /// With the space that it left.
    pub stepped: Listeners<(CreatureId, Space)>,
    pub walked: Listeners<CreatureId>,
    /// It is about to be moved against its will, or has been.
    pub uprooted: Listeners<(CreatureId, Displacement)>,
    pub jolted: Listeners<CreatureId>,
    /// Does something else with a hit, and says so.
    pub instead_of_damage: Vec<fn(&mut Ctx, &Strike) -> Flow<bool>>,
    /// Changes a hit's damage once it is rolled.
    pub softening: Vec<Softener>,
    /// Given the damage that would be taken, does away with the hit, and says so.
    pub averting: Vec<Averter>,
    /// Does something else with a creature that a cause has brought to 0 HP, and says so.
    pub instead_of_dying: Vec<fn(&mut Ctx, CreatureId, &Facts) -> bool>,
    pub struck: Vec<fn(&mut Ctx, &Strike) -> Flow>,
    pub checked: Listeners<(CreatureId, Tested)>,
    pub wounded: Listeners<Wound>,
    pub raised: Listeners<CreatureId>,

    pub turns: TurnPolicy,
    pub arms: ArmsPolicy,
    pub saving: SavingPolicy,
    pub checking: CheckingPolicy,
    pub dying: DyingPolicy,
    pub critical: CriticalPolicy,
    pub handling: HandlingPolicy,
    pub casting: CastingPolicy,
    /// Who still gets a turn once the fighting is over.
    pub last_turns: Option<fn(Battlefield) -> Vec<CreatureId>>,
}

type Gate = [Place; 2];
type Softener = fn(&mut Ctx, &Blow, &mut [Dealt]) -> Flow;
type Bar = fn(Creature, Option<&Act>) -> Option<Refusal>;

impl Hooks {
    pub fn of(field: Battlefield<'_>) -> &Self {
        field.constant()
    }
}

/// A rule that watches the state instead of waiting for a command.
pub(super) struct Standing {
    rank: Rank,
    pub due: Box<Watch>,
    pub applies: fn(&Census) -> bool,
    pub resolving: bool,
}

impl Standing {
    /// Spares running its system in a battle that has nothing for it to find.
    pub fn only_if(&mut self, applies: fn(&Census) -> bool) {
        self.applies = applies;
    }
}

type Watch = dyn FnMut(Battlefield) -> Option<Resolution> + Send + Sync;

/// When several standing rules are due, the first of these goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Expiry,
    Concentration,
    Statuses,
    Zones,
    Pockets,
    Warging,
    Mounts,
    Grapples,
    Falling,
    Grip,
    Hiding,
    Chanting,
    Portals,
    SharedTurns,
    Flanking,
    Artifacts,
    Ready,
    Morale,
    Mending,
}

/// Collects what the rules of one rule set add, much as an `App` does for plugins.
pub(super) struct Rulebook<'a> {
    battle: &'a mut Battle,
    pub hooks: Hooks,
    standing: Vec<Standing>,
}

impl Rulebook<'_> {
    /// Installs the hooks of the battle's rule set, and returns its standing rules in order.
    pub fn compile(battle: &mut Battle) -> Vec<Standing> {
        let rules = battle.field().rules().clone();
        let mut book = Rulebook { battle, hooks: Hooks::default(), standing: Vec::new() };
        base::install(&mut book);
        old_school::install(&mut book, &rules);
        house::install(&mut book, &rules);
        base::install_last(&mut book);
        powers::install(&mut book);
        book.battle.install(book.hooks);
        book.standing.sort_by_key(|rule| rule.rank);
        book.standing
    }

    /// Adds a standing rule: a read-only system that finds what is due, and what to do about it.
    /// The system must judge state alone, since change detection does not survive a restore.
    pub fn stand<Due: 'static, Marker>(
        &mut self,
        rank: Rank,
        watch: impl IntoSystem<Battlefield<'static>, Option<Due>, Marker, System: ReadOnlySystem>,
        resolve: fn(&mut Ctx, Due) -> Flow,
    ) -> &mut Standing {
        let mut system = self.battle.prepare(watch);
        let due = move |field: Battlefield| -> Option<Resolution> {
            let due = system.run_readonly(field, field.world).expect("a battle always has its resources")?;
            Some(Box::new(move |ctx| resolve(ctx, due)))
        };
        self.standing.push_mut(Standing { rank, due: Box::new(due), applies: |_| true, resolving: false })
    }
}
