//! What a person has picked, on the map or the action bar, but not yet done.

use bevy::prelude::*;
use itertools::Itertools;

use super::plan::Planner;
use crate::{
    app::{
        Screen, Step,
        session::{Session, in_play},
        stage::{Beat, Cut, Revision, Stage},
    },
    battle::{Creature, Event, Lookup, WargLink},
    command::{Arrival, CreatureId},
    grid::Place,
    rules::{self, Aiming, Form},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnExit(Screen::Play), |mut planner: ResMut<Planner>| *planner = default());
    app.add_systems(Update, (forget_stale_aim, pass_the_baton.run_if(in_play)).chain().in_set(Step::Animate));
}

#[derive(Resource, Default)]
pub(in crate::app) struct Aim {
    /// Whose sheet is shown. Out of combat, it is also who acts.
    pub selected: Option<CreatureId>,
    /// What the next click is for. With none, it moves, or attacks with the first weapon that will do.
    pub aiming: Option<Aiming>,
    pub form: Option<Form>,
    /// Who is acting in another's turn, with a legendary action or a reaction.
    pub interloper: Option<CreatureId>,
    /// Who the next click brings onto the map.
    pub placing: Option<Arrival>,
    pub(super) waypoints: Vec<Place>,
}

impl Aim {
    pub fn on(who: CreatureId) -> Self {
        Self { selected: Some(who), ..default() }
    }

    pub fn placing(arrival: Arrival) -> Self {
        Self { placing: Some(arrival), ..default() }
    }

    pub fn stepping_in(who: CreatureId) -> Self {
        Self { interloper: Some(who), ..Self::on(who) }
    }

    /// In a shared turn it is the one selected, and a warger's beast until one is.
    pub fn actor<'w>(&self, world: &'w World) -> Option<Creature<'w>> {
        let selected = self.selected.map(|who| world.creature(who)).filter(|who| who.is_present());
        let Some(acting) = world.acting() else {
            return selected.filter(|&who| !world.fight().is_on() || rules::has_the_turn(who));
        };
        let interloper = self.interloper.map(|who| world.creature(who)).filter(|who| who.is_alive());
        let sharing = interloper.or(selected.filter(|&who| rules::has_the_turn(who)));
        Some(sharing.or(acting.get::<WargLink>().map(|link| world.creature(link.beast))).unwrap_or(acting))
    }
}

fn forget_stale_aim(
    mut cuts: MessageReader<Cut>,
    mut beats: MessageReader<Beat>,
    mut aim: ResMut<Aim>,
    mut planner: ResMut<Planner>,
) {
    if cuts.read().max() >= Some(&Cut::OtherCast) {
        (*aim, *planner) = default();
    }
    for beat in beats.read() {
        match beat.event {
            Event::TurnBegan { .. } | Event::PartBegan(_) => *aim = default(),
            Event::Linked { link, .. } => *aim = Aim::on(link.beast),
            _ => {}
        }
    }
}

/// In a side's part of a phase, when one has done all it can, the next is picked.
fn pass_the_baton(stage: Res<Stage>, session: Res<Session>, mut aim: ResMut<Aim>, mut seen: Local<Revision>) {
    if stage.is_still()
        && std::mem::replace(&mut *seen, stage.revision) != stage.revision
        && stage.world().fight().part.is_some()
    {
        let next = session.table.awaited().map(|who| who.id).find_or_first(|&who| Some(who) == aim.selected);
        if let Some(next) = next.filter(|&next| Some(next) != aim.selected) {
            *aim = Aim::on(next);
        }
    }
}
