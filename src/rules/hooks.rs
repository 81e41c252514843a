//! The places where a rule can join in. The base game calls these and never names a house rule.

use bevy_ecs::prelude::*;

use super::{Blow, Ctx, Flow, Offer, Resolution, Verdict, base, house};
use crate::{
    battle::{Battle, Creature, DamagePart, Lookup},
    command::Act,
    dice::Label,
};

/// Each list runs in the order in which the rules were installed.
#[derive(Resource, Default)]
pub(super) struct Hooks {
    /// Judges an act that the rule brings or replaces.
    pub acts: Vec<fn(Creature, &Act) -> Option<Verdict>>,
    pub offers: Vec<fn(Creature, &mut Vec<Offer>)>,
    /// Changes an attack before it is rolled or previewed.
    pub aiming: Vec<fn(&World, &mut Blow)>,
    pub round_began: Vec<fn(&mut Ctx) -> Flow>,
    pub critical: CriticalPolicy,
}

/// What a critical hit does to each part of the damage.
pub(super) struct CriticalPolicy {
    pub worsen: fn(&mut DamagePart),
    pub explanation: Label,
}

impl Hooks {
    pub fn of(world: &World) -> &Self {
        world.resource()
    }
}

/// A rule that watches the state instead of waiting for a command.
pub(super) struct Standing {
    rank: Rank,
    pub due: Box<Watch>,
    pub resolving: bool,
}

type Watch = dyn FnMut(&World) -> Option<Resolution> + Send + Sync;

/// When several standing rules are due, the first of these goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Grip,
    Flanking,
    Artifacts,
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
        let rules = battle.world().rules().clone();
        let mut book = Rulebook { battle, hooks: Hooks::default(), standing: Vec::new() };
        base::install(&mut book);
        house::install(&mut book, &rules);
        book.battle.install(book.hooks);
        book.standing.sort_by_key(|rule| rule.rank);
        book.standing
    }

    /// Adds a standing rule: a read-only system that finds what is due, and what to do about it.
    /// The system must judge state alone, since change detection does not survive a restore.
    pub fn stand<Due: 'static, Marker>(
        &mut self,
        rank: Rank,
        watch: impl IntoSystem<(), Option<Due>, Marker, System: ReadOnlySystem>,
        resolve: fn(&mut Ctx, Due) -> Flow,
    ) {
        let mut system = self.battle.prepare(watch);
        let due = move |world: &World| -> Option<Resolution> {
            let due = system.run_readonly((), world).expect("a battle always has its resources")?;
            Some(Box::new(move |ctx| resolve(ctx, due)))
        };
        self.standing.push(Standing { rank, due: Box::new(due), resolving: false });
    }
}
