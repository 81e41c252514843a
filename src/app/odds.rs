//! The odds from the position on the stage. They are worked out only while the GM is looking at them.

use bevy::prelude::*;

use super::{
    AtTheMap, Step,
    jobs::Jobs,
    redraw::Awake,
    stage::{Revision, Stage},
};
use crate::odds::{self, Estimate, LiveOdds};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Odds>().add_systems(Update, reckon.in_set(Step::Animate));
    app.add_systems(OnExit(AtTheMap), |mut odds: ResMut<Odds>| *odds = default());
}

#[derive(Resource, Default)]
pub(super) struct Odds {
    /// What the panels show of them, which they say afresh in every frame.
    pub shown: Shown,
    /// There is none without a fight to have.
    pub estimate: Option<Estimate>,
    /// The estimate is of an earlier position.
    pub is_stale: bool,
    live: LiveOdds,
    /// The position that is being worked on.
    position: Option<Revision>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Shown {
    #[default]
    Nothing,
    Brief,
    Whole,
}

fn reckon(stage: Res<Stage>, mut odds: ResMut<Odds>, jobs: Jobs, mut awake: ResMut<Awake>) {
    let has_odds = odds.shown != Shown::Nothing && stage.is_for_the_gm() && odds::is_contested(stage.world());
    let is_between_commands = stage.is_still() && stage.reel().unfinished.is_empty();
    let position = (has_odds && is_between_commands).then_some(stage.revision);
    if std::mem::replace(&mut odds.position, position) != position {
        odds.is_stale = true;
        match position {
            Some(_) => odds.live.turn_to(stage.snapshot(), jobs.waker()),
            None => odds.live.stop(),
        }
    }
    if let Some(estimate) = odds.live.take_news() {
        // A digit that is new to the font's texture shows a frame late.
        if estimate.is_final {
            awake.stay();
        }
        (odds.estimate, odds.is_stale) = (Some(estimate), false);
    }
    odds.estimate.take_if(|_| !has_odds);
}
