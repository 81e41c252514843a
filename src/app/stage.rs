//! What is on screen: one audience's view of the fight, which follows it at a watchable pace.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use bevy::{input::mouse::MouseButtonInput, prelude::*};

use super::{AtTheMap, Step, redraw::Awake};
use crate::{
    battle::{Creature, Displacement, Event, Lookup, WargLink},
    command::{Cast, CreatureId},
    grid::{Board, MapId, Square},
    record::Opening,
    rules,
    view::{Audience, Fog, Reel, View},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Beat>().add_message::<Cut>();
    app.add_systems(Update, advance.in_set(Step::Stage));
}

pub(super) fn input_plugin(app: &mut App) {
    app.add_systems(Update, skip_on_input.before(Step::Resolve).run_if(in_state(AtTheMap)));
}

#[derive(Resource, Deref)]
pub(super) struct Stage {
    #[deref]
    view: View,
    /// Other audiences' views, kept because following a long fight from its start takes a while.
    spare_views: Vec<View>,
    reel: Reel,
    /// The map in view.
    map: MapId,
    /// Seconds until the next event may be shown.
    hold: f32,
    pace: Pace,
    pub speed: f32,
    /// It is new whenever the battle shown changes.
    pub revision: Revision,
    /// The revisions at which the reel last grew, and last jumped.
    fed: [Revision; 2],
    /// A jump that the animations have yet to hear of.
    cut: Option<Cut>,
    /// The click now under way began by skipping an animation, and means nothing more.
    pub click_skipped: bool,
}

/// No two are the same, even on different stages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Revision(u64);

impl Revision {
    fn fresh() -> Self {
        static LATEST: AtomicU64 = AtomicU64::new(1);
        Self(LATEST.fetch_add(1, Ordering::Relaxed))
    }
}

/// An event has just been shown, and has this long to play out.
#[derive(Message)]
pub(super) struct Beat {
    pub event: Event,
    pub seconds: f32,
}

/// The stage has jumped, so whatever was in motion is out of date.
#[derive(Message, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cut {
    SameMap,
    OtherMap,
    /// Creatures that were there are gone again, so their ids mean nothing.
    OtherCast,
    NewBattle,
}

impl Stage {
    pub fn new(audience: Audience, reel: Reel) -> Self {
        let mut stage = Self {
            view: View::new(audience, &reel),
            spare_views: Vec::new(),
            reel,
            map: MapId::default(),
            hold: 0.0,
            pace: Pace::default(),
            speed: 1.0,
            revision: Revision::fresh(),
            fed: [Revision::fresh(); 2],
            cut: Some(Cut::NewBattle),
            click_skipped: false,
        };
        stage.find_the_action();
        stage
    }

    /// To another battle on much the same maps, without moving the view.
    pub fn reset(&mut self, reel: Reel) {
        let fresh = Self::new(self.audience(), reel);
        let map =
            if self.map.index() < fresh.world().map_names().count() { self.map } else { MapId::default() };
        let is_alike = map == self.map
            && fresh.world().board(map).map().last_square() == self.board().map().last_square();
        *self = Self {
            map,
            cut: self.cut.max(Some(if is_alike { Cut::OtherCast } else { Cut::NewBattle })),
            ..fresh
        };
    }

    pub fn reel(&self) -> &Reel {
        &self.reel
    }

    pub fn opening(&self) -> &Arc<Opening> {
        &self.reel.timeline.opening
    }

    pub fn is_for_the_gm(&self) -> bool {
        self.audience() == Audience::Gm
    }

    pub fn map(&self) -> MapId {
        self.map
    }

    pub fn look_at(&mut self, map: MapId) {
        if std::mem::replace(&mut self.map, map) != map {
            self.cut = self.cut.max(Some(Cut::OtherMap));
        }
    }

    pub fn board(&self) -> &Board {
        self.world().board(self.map())
    }

    pub fn fog_at(&self, square: Square) -> Fog {
        self.fog(self.map, square)
    }

    /// Whether it has caught up.
    pub fn is_still(&self) -> bool {
        self.has_caught_up(&self.reel) && self.hold <= 0.0
    }

    /// Goes on to the end of a reel that continues the last.
    pub fn play(&mut self, reel: Reel) {
        (self.reel, self.fed[0]) = (reel, Revision::fresh());
    }

    /// Jumps to the end of any reel of this battle.
    pub fn cut_to(&mut self, reel: Reel) {
        let cast = self.world().names().count();
        self.view.jump(&reel);
        (self.reel, self.hold, self.revision, self.fed) =
            (reel, 0.0, Revision::fresh(), [Revision::fresh(); 2]);
        self.cut = self.cut.max(Some(if self.world().names().count() < cast {
            Cut::OtherCast
        } else {
            Cut::SameMap
        }));
        self.find_the_action();
    }

    pub fn show_to(&mut self, audience: Audience) {
        if audience != self.audience() {
            let other = self.take_view(audience);
            self.spare_views.push(std::mem::replace(&mut self.view, other));
            self.cut_to(self.reel.clone());
            self.cut = self.cut.max(Some(Cut::OtherCast));
        }
    }

    /// The end of the reel as another audience has it.
    pub fn glance_as(&mut self, audience: Audience) -> &View {
        let mut view = self.take_view(audience);
        view.jump(&self.reel);
        self.spare_views.push_mut(view)
    }

    fn take_view(&mut self, audience: Audience) -> View {
        match self.spare_views.iter().position(|view| view.audience() == audience) {
            Some(place) => self.spare_views.swap_remove(place),
            None => View::new(audience, &Reel::whole(&self.reel.timeline)),
        }
    }

    /// Keeps to the same reel as another stage of the same battle.
    pub fn follow(&mut self, leader: &Self) {
        if self.fed[1] != leader.fed[1] {
            self.cut_to(leader.reel.clone());
        } else if self.fed[0] != leader.fed[0] {
            self.play(leader.reel.clone());
        }
        (self.fed, self.speed) = (leader.fed, leader.speed);
    }

    fn find_the_action(&mut self) {
        let world = self.world();
        let known =
            || world.living().find(|who| !who.is_a_stranger()).filter(|_| !self.has_been_to(self.map));
        let map = rules::movers(world).next().map(body_in_use).or_else(known).map(|who| who.position().map);
        if let Some(map) = map {
            self.look_at(map);
        }
    }
}

fn body_in_use(who: Creature) -> Creature {
    who.get::<WargLink>().map_or(who, |link| who.world.creature(link.beast))
}

/// Whom the view should follow.
pub(super) fn focus<'w>(world: &'w World, event: &Event) -> Option<Creature<'w>> {
    let who = match *event {
        Event::TurnBegan { who } => body_in_use(world.creature(who)),
        Event::Stepped { who, .. } | Event::Displaced { who, .. } => world.creature(who),
        Event::Linked { link, .. } => world.creature(link.beast),
        _ => return None,
    };
    who.is_present().then_some(who)
}

/// What the events so far mean for the timing of the next.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Pace {
    #[default]
    Usual,
    /// What an area does to each of those in it is shown briskly, since it all happens at once.
    InAnArea,
    /// Followers step at the same time as their leader.
    Marching(CreatureId),
}

impl Pace {
    /// How long an event takes to play out, and how long it holds the stage.
    pub fn time(&mut self, event: &Event) -> (f32, f32) {
        *self = match (event, *self) {
            (&Event::Marched { who }, _) => Self::Marching(who),
            (Event::Stepped { .. }, Self::Marching(_)) => *self,
            (Event::Used(usage), _) if usage.area.is_some() => Self::InAnArea,
            (
                Event::Used(_)
                | Event::Attacked(_)
                | Event::Stepped { .. }
                | Event::TurnBegan { .. }
                | Event::PartBegan(_),
                _,
            ) => Self::Usual,
            _ => *self,
        };
        match (event, *self) {
            (Event::Saved { .. } | Event::Damaged { .. } | Event::LifeChanged { .. }, Self::InAnArea) => {
                (0.06, 0.06)
            }
            (&Event::Stepped { who, .. }, Self::Marching(leader)) if who != leader => (seconds(event), 0.0),
            _ => (seconds(event), seconds(event)),
        }
    }
}

fn seconds(event: &Event) -> f32 {
    match event {
        Event::Stepped { .. }
        | Event::Displaced { how: Displacement::Pushed | Displacement::Dragged, .. } => 0.11,
        Event::Displaced { how: Displacement::Thrown { .. }, .. } => 0.55,
        Event::Displaced { .. }
        | Event::Damaged { .. }
        | Event::TurnBegan { .. }
        | Event::DoorMoved { .. } => 0.2,
        Event::Mounted { .. } | Event::Dismounted { .. } | Event::Began { .. } => 0.25,
        Event::Attacked(_)
        | Event::StanceTaken { .. }
        | Event::StoodUp { .. }
        | Event::ArtifactSwitched { .. } => 0.35,
        Event::Saved { .. } => 0.3,
        Event::Checked { .. } | Event::DeathSavesChanged { .. } | Event::LifeChanged { .. } => 0.45,
        Event::Used(usage) if usage.area.is_some() => 0.7,
        Event::Used(_)
        | Event::Deflected { .. }
        | Event::Averted { .. }
        | Event::Spoiled { .. }
        | Event::Consulted(_)
        | Event::Halted { .. } => 0.4,
        Event::Discharged(_) | Event::Shattered { .. } => 0.8,
        _ => 0.0,
    }
}

fn skip_on_input(
    mut stage: ResMut<Stage>,
    mut buttons: MessageReader<MouseButtonInput>,
    keys: Res<ButtonInput<KeyCode>>,
) {
    let clicked =
        buttons.read().filter(|input| input.state.is_pressed() && input.button == MouseButton::Left).count()
            > 0;
    let busy = !stage.is_still();
    if clicked {
        stage.click_skipped = busy;
    }
    if busy && (clicked || keys.get_just_pressed().next().is_some()) {
        let reel = stage.reel.clone();
        stage.cut_to(reel);
    }
}

fn advance(
    time: Res<Time>,
    stage: ResMut<Stage>,
    mut awake: ResMut<Awake>,
    mut beats: MessageWriter<Beat>,
    mut cuts: MessageWriter<Cut>,
) {
    let stage = stage.into_inner();
    if !stage.is_still() {
        awake.stay();
        // Time left over is carried, so that the pace is the same at any frame rate.
        stage.hold = if stage.hold > 0.0 { stage.hold - time.delta_secs() } else { 0.0 };
        let (mut shown, has_more) = (Vec::new(), stage.hold <= 0.0 && !stage.has_caught_up(&stage.reel));
        while stage.hold <= 0.0 && !stage.has_caught_up(&stage.reel) {
            if let Some(event) = stage.view.step(&stage.reel) {
                let (seconds, hold) = stage.pace.time(&event);
                stage.hold += hold / stage.speed;
                shown.push(Beat { event, seconds: seconds / stage.speed });
            }
        }
        if has_more {
            stage.view.present();
            stage.revision = Revision::fresh();
        }
        if let Some(map) =
            shown.iter().rev().find_map(|beat| Some(focus(stage.world(), &beat.event)?.position().map))
        {
            stage.look_at(map);
        }
        beats.write_batch(shown);
    }
    if let Some(cut) = stage.cut.take() {
        cuts.write(cut);
        awake.stay();
    }
}
