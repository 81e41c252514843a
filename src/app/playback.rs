//! A record being watched, command by command.

use std::path::PathBuf;

use bevy::prelude::*;

use super::{
    Screen, Step,
    documents::FileRequest,
    redraw::Awake,
    session::{Session, in_play},
    stage::Stage,
};
use crate::record::{Deed, Record};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Transport>();
    app.add_systems(Update, watch_the_fight.before(Step::Resolve).run_if(in_play));
    app.add_systems(Update, (obey, roll_on).chain().in_set(Step::Resolve).run_if(in_state(Screen::Replay)));
}

#[derive(Resource)]
pub(super) struct Playback {
    record: Record,
    /// The file that it came from. None for the fight in hand.
    pub path: Option<PathBuf>,
    /// How many commands have been shown.
    pub position: usize,
    pub playing: bool,
}

#[derive(Message, Clone, Copy, PartialEq, Eq)]
pub(super) enum Transport {
    /// Begin a replay of the fight in hand.
    Watch,
    PlayOrPause,
    Forward,
    Back,
    Seek(usize),
    /// Go to the live fight, at the record's end.
    PlayOn,
}

impl Playback {
    pub fn new(record: Record, path: Option<PathBuf>) -> Self {
        Self { record, path, position: 0, playing: false }
    }

    pub fn begin(self, world: &mut World) {
        world.insert_resource(Stage::new(&self.record, std::iter::empty()));
        world.insert_resource(self);
        Screen::Replay.enter(world);
    }

    pub fn length(&self) -> usize {
        self.record.deeds().count()
    }

    pub fn last_shown(&self) -> Option<&Deed> {
        self.record.deeds().nth(self.position.checked_sub(1)?)
    }

    fn forward(&mut self, stage: &mut Stage) {
        match self.record.deeds().nth(self.position) {
            Some(deed) => {
                stage.play(&deed.events);
                self.position += 1;
            }
            None => self.playing = false,
        }
    }

    fn seek(&mut self, position: usize, stage: &mut Stage) {
        self.position = position.min(self.length());
        stage.cut_to(&self.record, self.record.deeds().take(self.position).flat_map(|deed| &deed.events));
    }
}

fn watch_the_fight(
    mut transport: ResMut<Messages<Transport>>,
    session: Res<Session>,
    mut commands: Commands,
    mut awake: ResMut<Awake>,
) {
    if transport.drain().any(|control| control == Transport::Watch) {
        let playback = Playback { playing: true, ..Playback::new(session.table.record().clone(), None) };
        commands.queue(|world: &mut World| playback.begin(world));
        awake.stay();
    }
}

fn obey(
    mut transport: ResMut<Messages<Transport>>,
    mut playback: ResMut<Playback>,
    mut stage: ResMut<Stage>,
    mut commands: Commands,
    mut awake: ResMut<Awake>,
) {
    for control in transport.drain() {
        awake.stay();
        let position = playback.position;
        playback.playing = control == Transport::PlayOrPause && !playback.playing;
        match control {
            Transport::PlayOrPause if position == playback.length() => playback.seek(0, &mut stage),
            Transport::PlayOrPause | Transport::Watch => {}
            Transport::Forward => playback.forward(&mut stage),
            Transport::Back => playback.seek(position.saturating_sub(1), &mut stage),
            Transport::Seek(to) => playback.seek(to, &mut stage),
            Transport::PlayOn => {
                let path = playback.path.clone();
                commands.queue(|world: &mut World| match world.remove_resource::<Session>() {
                    Some(session) => session.begin(world),
                    None => drop(world.write_message_batch(path.map(FileRequest::Continue))),
                });
            }
        }
    }
}

fn roll_on(mut playback: ResMut<Playback>, mut stage: ResMut<Stage>) {
    if playback.playing && stage.is_still() {
        playback.forward(&mut stage);
    }
}
