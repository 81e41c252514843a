//! Reading one creature.

use bevy_ecs::prelude::*;
use enumset::EnumSet;

use super::*;
use crate::{
    command::{CreatureId, SideId},
    content::{Ability, Condition, StatBlock},
    grid::{Board, Feet},
    names::Name,
};

/// Read access to one creature.
#[derive(Clone, Copy)]
pub struct Creature<'w> {
    pub id: CreatureId,
    pub world: &'w World,
    /// The GM allows what it is about to do, so the rules waive their limits on it.
    pub is_forced: bool,
    pub(super) profile: &'w Profile,
    pub(super) roster: &'w Roster,
}

impl<'w> Creature<'w> {
    /// A component that only some creatures have.
    pub fn get<C: Facet>(self) -> Option<&'w C> {
        if self.has::<C>() { self.world.get(self.profile.entity) } else { None }
    }

    pub fn has<C: Facet>(self) -> bool {
        self.profile.has::<C>()
    }

    fn part<C: Facet>(self) -> &'w C {
        self.get().expect("a snapshot gives every creature its required components")
    }

    pub fn field(self) -> Battlefield<'w> {
        Battlefield { world: self.world, roster: self.roster }
    }

    /// Another in the same battle.
    pub fn other(self, id: CreatureId) -> Self {
        self.field().creature(id)
    }

    /// Of all that may bear on it.
    pub fn repertoire(self) -> &'w Repertoire {
        &self.profile.repertoire
    }

    pub fn forced_if(self, is_forced: bool) -> Self {
        Self { is_forced, ..self }
    }

    pub fn identity(self) -> &'w Identity {
        self.part()
    }

    pub fn name(self) -> &'w Name {
        &self.identity().name
    }

    pub fn side(self) -> SideId {
        self.profile.side
    }

    pub fn stats(self) -> &'w StatBlock {
        &self.profile.stats
    }

    pub fn health(self) -> Health {
        self.profile.health
    }

    pub fn budget(self) -> Budget {
        self.profile.budget
    }

    pub fn care(self) -> Care {
        *self.part()
    }

    pub fn conditions(self) -> EnumSet<Condition> {
        self.profile.conditions
    }

    pub fn is(self, condition: Condition) -> bool {
        self.conditions().contains(condition)
    }

    pub fn exhaustion(self) -> u8 {
        self.profile.exhaustion.0
    }

    pub fn steed(self) -> Option<Self> {
        self.profile.steed.map(|steed| self.other(steed))
    }

    pub fn controlled_steed(self) -> Option<Self> {
        self.steed().filter(|_| self.part::<Mount>().controlled)
    }

    pub fn rider(self) -> Option<Self> {
        self.profile.rider.map(|rider| self.other(rider))
    }

    /// Whether it is this creature, or the rider or steed that it shares its squares with.
    pub fn is_with(self, other: CreatureId) -> bool {
        self.id == other || self.steed().or(self.rider()).is_some_and(|partner| partner.id == other)
    }

    pub fn position(self) -> Position {
        self.steed().unwrap_or(self).own_position()
    }

    /// The swallowed go where the swallower does.
    fn own_position(self) -> Position {
        let own = self.profile.position;
        own.inside.map_or(own, |host| Position { inside: Some(host), ..self.other(host).profile.position })
    }

    #[inline]
    pub fn space(self) -> Space {
        let body = self.steed().unwrap_or(self);
        let side = body.profile.breadth;
        Space { position: body.own_position(), side: side - i32::from(side > 1 && body.is_squeezed()) }
    }

    /// As [`Lookup::distance`], from where it is.
    pub fn distance_to(self, space: Space) -> Option<Feet> {
        self.field().distance(self.space(), space)
    }

    pub fn is_within(self, feet: Feet, of: Space) -> bool {
        self.distance_to(of).is_some_and(|distance| distance <= feet)
    }

    pub fn statuses(self) -> &'w [Status] {
        self.get::<Statuses>().map_or(&[], |statuses| statuses)
    }

    /// Each condition that it has, once for each cause.
    pub fn causes(self) -> &'w [(Condition, Until)] {
        if self.conditions().is_empty() { &[] } else { self.part::<Conditions>() }
    }

    /// The room that it would take up here by itself, off any mount.
    pub fn on_foot(self) -> Space {
        Space { position: self.position(), side: self.profile.breadth }
    }

    /// Where its INT, WIS, skills and proficiencies come from: itself, or a warger within it.
    pub fn mind(self) -> &'w StatBlock {
        self.profile.warger.map_or(self, |warger| self.other(warger)).stats()
    }

    pub fn score(self, ability: Ability) -> u8 {
        let source = if matches!(ability, Ability::Int | Ability::Wis) { self.mind() } else { self.stats() };
        source.abilities[ability]
    }

    pub fn modifier(self, ability: Ability) -> i32 {
        self.roster.rules.base.modifier(self.score(ability))
    }

    /// Those whom it has grappled.
    pub fn captives(self) -> impl Iterator<Item = Creature<'w>> {
        let possible = if self.field().census().has::<Grappled>() { usize::MAX } else { 0 };
        self.living()
            .take(possible)
            .filter(move |other| other.get::<Grappled>().is_some_and(|hold| hold.by == self.id))
    }

    pub fn board(self) -> &'w Board {
        self.field().board(self.position().map)
    }

    pub fn is_squeezed(self) -> bool {
        self.has::<Squeezed>()
    }

    pub fn is_present(self) -> bool {
        !self.has::<Removed>()
    }

    pub fn is_a_stranger(self) -> bool {
        self.has::<Stranger>()
    }

    /// In the scene and not dead, so it takes turns and takes up room.
    pub fn is_alive(self) -> bool {
        self.profile.is_alive()
    }

    /// All the living, as [`Lookup::living`] lists them.
    pub fn living(self) -> impl Iterator<Item = Creature<'w>> {
        self.field().living()
    }

    /// The living creatures of every other side.
    pub fn foes(self) -> impl Iterator<Item = Creature<'w>> {
        let side = self.side();
        self.living().filter(move |other| other.side() != side)
    }

    /// What it holds and what it carries.
    pub fn items(self) -> impl Iterator<Item = Item<'w>> {
        self.profile.belongings.iter().map(move |&item| self.field().item(item))
    }

    /// Main hand, then off hand.
    pub fn hands(self) -> [Option<Item<'w>>; 2] {
        let mut hands = [None; 2];
        for item in self.items() {
            if let Whereabouts::Held { hand, .. } = item.whereabouts() {
                hands[hand as usize] = Some(item);
            }
        }
        hands
    }
}
