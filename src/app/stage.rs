//! What is on screen: a second battle, which follows the real one event by event at a watchable pace.

use std::collections::VecDeque;

use bevy::{input::mouse::MouseButtonInput, prelude::*};

use super::{AtTheMap, Step, redraw::Awake};
use crate::{
    battle::{Creature, Displacement, Event, Lookup, Snapshot, WargLink},
    command::Cast,
    grid::{Board, MapId},
    log::Log,
    record::Record,
    rules::Referee,
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Beat>().add_message::<Cut>();
    app.add_systems(Update, skip_on_input.before(Step::Resolve).run_if(in_state(AtTheMap)));
    app.add_systems(Update, advance.in_set(Step::Stage).run_if(in_state(AtTheMap)));
}

#[derive(Resource)]
pub(super) struct Stage {
    pub title: String,
    pub about: Option<String>,
    referee: Referee,
    /// The map in view.
    map: MapId,
    pub log: Log,
    waiting: VecDeque<Event>,
    /// Seconds until the next event may be shown.
    hold: f32,
    /// What an area does to each of those in it is shown briskly, since it all happens at once.
    in_an_area: bool,
    /// Goes up whenever the battle shown changes.
    pub revision: u64,
    /// A jump that the animations have yet to hear of.
    cut: Option<Cut>,
    /// The click now under way began by skipping an animation, and means nothing more.
    pub click_skipped: bool,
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
    /// Creatures that were added are gone again, so their ids mean nothing.
    OtherCast,
    NewBattle,
}

impl Stage {
    pub fn new<'a>(record: &Record, events: impl Iterator<Item = &'a Event>) -> Self {
        let opening = &record.opening;
        let mut stage = Self {
            title: opening.name.clone(),
            about: opening.about.clone(),
            referee: Referee::new(&opening.state),
            map: MapId::default(),
            log: Log::default(),
            waiting: VecDeque::new(),
            hold: 0.0,
            in_an_area: false,
            revision: 0,
            cut: Some(Cut::NewBattle),
            click_skipped: false,
        };
        events.for_each(|event| stage.show(event));
        stage
    }

    pub fn world(&self) -> &World {
        self.referee.world()
    }

    pub fn snapshot(&self) -> Snapshot {
        self.referee.snapshot()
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

    /// Whether it has caught up.
    pub fn is_still(&self) -> bool {
        self.waiting.is_empty() && self.hold <= 0.0
    }

    pub fn play(&mut self, events: &[Event]) {
        self.waiting.extend(events.iter().cloned());
    }

    /// Jumps to the moment after `events`, counted from the record's opening.
    pub fn cut_to<'a>(&mut self, record: &Record, events: impl Iterator<Item = &'a Event>) {
        let cast = self.world().names().count();
        self.referee.restore(&record.opening.state, []);
        self.log = Log::default();
        self.waiting.clear();
        self.revision += 1;
        events.for_each(|event| self.show(event));
        self.cut = self.cut.max((self.world().names().count() < cast).then_some(Cut::OtherCast));
        self.skip();
    }

    fn skip(&mut self) {
        std::mem::take(&mut self.waiting).iter().for_each(|event| self.show(event));
        self.hold = 0.0;
        self.cut.get_or_insert(Cut::SameMap);
    }

    fn show(&mut self, event: &Event) {
        self.referee.catch_up([event]);
        self.log.add(self.referee.world(), event);
        self.cut = self.cut.max(matches!(event, Event::Arrived { .. }).then_some(Cut::SameMap));
        if let Some(map) = focus(self.world(), event).map(|who| who.position().map) {
            self.look_at(map);
        }
        self.revision += 1;
    }
}

/// Whom the view should follow.
pub(super) fn focus<'w>(world: &'w World, event: &Event) -> Option<Creature<'w>> {
    match *event {
        Event::TurnBegan { who } => {
            Some(world.creature(world.creature(who).get::<WargLink>().map_or(who, |link| link.beast)))
        }
        Event::Stepped { who, .. } | Event::Displaced { who, .. } => Some(world.creature(who)),
        Event::Linked { link, .. } => Some(world.creature(link.beast)),
        _ => None,
    }
}

/// How long an event holds the stage.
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
        Event::Used(_) | Event::Deflected { .. } => 0.4,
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
        stage.skip();
    }
}

fn advance(
    time: Res<Time>,
    mut stage: ResMut<Stage>,
    mut awake: ResMut<Awake>,
    mut beats: MessageWriter<Beat>,
    mut cuts: MessageWriter<Cut>,
) {
    if let Some(cut) = stage.cut.take() {
        cuts.write(cut);
        awake.stay();
    }
    if stage.is_still() {
        return;
    }
    awake.stay();
    stage.hold = (stage.hold - time.delta_secs()).max(0.0);
    while stage.hold <= 0.0
        && let Some(event) = stage.waiting.pop_front()
    {
        stage.show(&event);
        stage.in_an_area = match &event {
            Event::Used(usage) => usage.area.is_some(),
            Event::Attacked(_) | Event::Stepped { .. } | Event::TurnBegan { .. } => false,
            _ => stage.in_an_area,
        };
        let is_brisk = stage.in_an_area
            && matches!(event, Event::Saved { .. } | Event::Damaged { .. } | Event::LifeChanged { .. });
        stage.hold = if is_brisk { 0.06 } else { seconds(&event) };
        beats.write(Beat { seconds: stage.hold, event });
    }
}
