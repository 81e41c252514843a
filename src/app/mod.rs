//! The window. It never changes a battle itself: panels and the map write [`session::Intent`]s,
//! the session plays them at the table, and the stage shows the events that come back.

mod autosave;
mod campaigns;
mod documents;
mod editor;
mod entries;
mod export;
mod file_requests;
mod gm_tools;
mod handover;
mod icons;
mod jobs;
mod keys;
mod layout;
mod map;
mod notice;
mod odds;
mod own_library;
mod panels;
mod playback;
mod players_window;
mod portraits;
mod projector;
mod redraw;
mod session;
mod settings;
mod stage;
mod start;
mod stopwatch;
mod theme;
mod widgets;

use bevy::{
    ecs::schedule::SingleThreadedExecutor,
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin},
    window::WindowResizeConstraints,
};
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass};
pub use documents::Document;
pub use export::{Export, Progress};

/// Runs until the window is closed.
pub fn run(document: Option<Document>) -> AppExit {
    let window = Window {
        title: "Wargrid".into(),
        resolution: (1440, 810).into(),
        resize_constraints: WindowResizeConstraints { min_width: 960.0, min_height: 540.0, ..default() },
        ..default()
    };
    let bevy = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            // The editor may have something to ask first.
            close_when_requested: false,
            ..default()
        })
        .set(LogPlugin { level: bevy::log::Level::ERROR, ..default() })
        // Frames are drawn only on demand, so each must be whole and show the latest input.
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    app.add_plugins((bevy, EguiPlugin::default(), plugin));
    if let Some(document) = document {
        let mut document = Some(document);
        app.add_systems(Startup, move |mut commands: Commands| {
            document.take().into_iter().for_each(|it| commands.queue(it))
        });
    }
    app.run()
}

fn plugin(app: &mut App) {
    app.init_state::<Screen>().add_computed_state::<AtTheMap>();
    app.configure_sets(Update, (Step::Stage, Step::Animate).run_if(in_state(AtTheMap)));
    let is_uncovered = |handover: Res<handover::Handover>| !handover.covers_this_window();
    app.configure_sets(
        EguiPrimaryContextPass,
        Layer::ON_THE_MAP.run_if(in_state(AtTheMap)).run_if(is_uncovered),
    );
    app.add_plugins((picture, map::controls, stage::input_plugin, panels::plugin));
    app.add_plugins((
        campaigns::plugin,
        editor::plugin,
        odds::plugin,
        own_library::plugin,
        stopwatch::plugin,
    ));
    app.add_plugins((
        autosave::plugin,
        file_requests::plugin,
        export::plugin,
        handover::plugin,
        jobs::plugin,
        keys::plugin,
        layout::plugin,
        notice::plugin,
        playback::plugin,
        players_window::plugin,
        redraw::plugin,
        session::plugin,
        settings::plugin,
        start::plugin,
        theme::plugin,
    ));
}

/// The stage and all that is drawn of it, which a [`projector::Projector`] has too.
fn picture(app: &mut App) {
    app.configure_sets(Update, (Step::Resolve, Step::Stage, Step::Animate).chain());
    app.configure_sets(
        EguiPrimaryContextPass,
        (Layer::Frame, Layer::ON_THE_MAP.chain(), Layer::Dialogs).chain(),
    );
    // Painting is in order of back to front, and must be the same in every frame.
    app.edit_schedule(EguiPrimaryContextPass, |schedule| {
        _ = schedule.set_executor(SingleThreadedExecutor::new())
    });
    app.init_resource::<layout::Surface>().init_resource::<layout::Layout>().init_resource::<redraw::Awake>();
    app.add_plugins((stage::plugin, map::picture));
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Start,
    Play,
    Replay,
    Edit,
}

impl Screen {
    /// At once, so that no system of the old screen runs against a stage that is meant for the new.
    fn enter(self, world: &mut World) {
        world.resource_mut::<NextState<Self>>().set(self);
        world.run_schedule(StateTransition);
    }
}

/// Playing, replaying or editing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct AtTheMap;

impl ComputedStates for AtTheMap {
    type SourceStates = Screen;
    /// Going from play to replay must not count as leaving the map, which clears it.
    const ALLOW_SAME_STATE_TRANSITIONS: bool = false;

    fn compute(screen: Screen) -> Option<Self> {
        (screen != Screen::Start).then_some(Self)
    }
}

/// A run condition.
fn in_play_or_replay(screen: Res<State<Screen>>) -> bool {
    matches!(screen.get(), Screen::Play | Screen::Replay)
}

/// The order of `Update`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    /// Act on what the interface asked for in the last frame.
    Resolve,
    /// Let the next events through.
    Stage,
    Animate,
}

/// The order of the egui pass, which is also back to front.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Layer {
    Frame,
    Pointer,
    Ground,
    Floor,
    /// Darkness, clouds and the like.
    Air,
    Marks,
    /// It covers all of those.
    Fog,
    Tokens,
    Effects,
    Labels,
    Panels,
    Dialogs,
}

impl Layer {
    const ON_THE_MAP: (Self, Self, Self, Self, Self, Self, Self, Self, Self, Self) = (
        Self::Pointer,
        Self::Ground,
        Self::Floor,
        Self::Air,
        Self::Marks,
        Self::Fog,
        Self::Tokens,
        Self::Effects,
        Self::Labels,
        Self::Panels,
    );
}
