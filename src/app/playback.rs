//! A record being watched, command by command.

use std::path::PathBuf;

use bevy::prelude::*;

use super::{
    Screen, Step,
    autosave::Autosave,
    file_requests::FileRequest,
    notice::Notice,
    redraw::Awake,
    session::{Session, in_play},
    stage::Stage,
};
use crate::{
    record::Record,
    table::Table,
    view::{Audience, Reel},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Transport>();
    app.add_systems(Update, watch_the_fight.before(Step::Resolve).run_if(in_play));
    app.add_systems(Update, (obey, roll_on).chain().in_set(Step::Resolve).run_if(in_state(Screen::Replay)));
}

#[derive(Resource)]
pub(super) struct Playback {
    pub record: Record,
    /// The file that it came from. None for the fight in hand.
    pub path: Option<PathBuf>,
    pub playing: bool,
}

#[derive(Message, Clone, Copy, PartialEq)]
pub(super) enum Transport {
    /// Begin a replay of the fight in hand.
    Watch,
    PlayOrPause,
    Forward,
    Back,
    /// To the moment after so many commands.
    Seek(usize),
    Speed(f32),
    ShowTo(Audience),
    /// Go to the live fight, at the record's end.
    PlayOn,
    /// Begin a new one from the moment shown.
    Branch,
}

impl Playback {
    /// The stage has followed the whole record, so its log and marks are there from the start.
    pub fn begin(self, mut stage: Stage, world: &mut World) {
        stage.cut_to(Reel::whole(self.record.timeline()));
        stage.cut_to(self.reel(0));
        world.insert_resource(stage);
        world.insert_resource(self);
        Screen::Replay.enter(world);
    }

    pub fn length(&self) -> usize {
        self.record.deeds().len()
    }

    fn reel(&self, length: usize) -> Reel {
        Reel { length: length.min(self.length()), ..Reel::whole(self.record.timeline()) }
    }
}

/// Hands the stage on, so that the next screen need not follow the fight from its start again.
fn with_the_stage(world: &mut World, next: impl FnOnce(Stage, &mut World)) {
    if let Some(stage) = world.remove_resource::<Stage>() {
        next(stage, world);
    }
}

fn watch_the_fight(
    mut transport: ResMut<Messages<Transport>>,
    session: Res<Session>,
    mut commands: Commands,
    mut awake: ResMut<Awake>,
) {
    if transport.drain().any(|control| control == Transport::Watch) {
        let playback = Playback { record: session.table.record().clone(), path: None, playing: true };
        commands
            .queue(|world: &mut World| with_the_stage(world, |stage, world| playback.begin(stage, world)));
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
        let position = stage.reel().length;
        playback.playing = match control {
            Transport::Speed(_) | Transport::ShowTo(_) => playback.playing,
            _ => control == Transport::PlayOrPause && !playback.playing,
        };
        match control {
            Transport::PlayOrPause if position == playback.length() && playback.playing => {
                stage.cut_to(playback.reel(0))
            }
            Transport::PlayOrPause | Transport::Watch => {}
            Transport::Forward => stage.play(playback.reel(position + 1)),
            Transport::Back => stage.cut_to(playback.reel(position.saturating_sub(1))),
            Transport::Seek(to) => stage.cut_to(playback.reel(to)),
            Transport::Speed(speed) => stage.speed = speed,
            Transport::ShowTo(audience) => {
                stage.show_to(audience);
                stage.cut_to(playback.reel(usize::MAX));
                stage.cut_to(playback.reel(position));
            }
            Transport::PlayOn => {
                let path = playback.path.clone();
                commands.queue(|world: &mut World| match world.remove_resource::<Session>() {
                    Some(session) => with_the_stage(world, |stage, world| session.begin(stage, world)),
                    None => drop(world.write_message_batch(path.map(FileRequest::Continue))),
                });
            }
            Transport::Branch => {
                let record = playback.record.branch(position);
                commands.queue(|world: &mut World| branch(record, world));
            }
        }
    }
}

fn branch(record: Record, world: &mut World) {
    if world.get_resource::<Session>().is_some_and(|session| session.autosave.is_failing()) {
        return world
            .resource_mut::<Notice>()
            .warn("The original is not saved, so it would be lost. Go back and save it first.");
    }
    let mut session = Session::new(Table::resume(record), None, Autosave::default());
    session.paused = session.table.automatic_command().is_some();
    with_the_stage(world, |stage, world| session.begin(stage, world));
    world
        .resource_mut::<Notice>()
        .tell("This is a new fight with a record of its own. The original is kept, under Recent fights.");
}

fn roll_on(mut playback: ResMut<Playback>, mut stage: ResMut<Stage>) {
    if playback.playing && stage.is_still() {
        let next = stage.reel().length + 1;
        playback.playing = next <= playback.length();
        stage.play(playback.reel(next));
    }
}
