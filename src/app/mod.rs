//! The window. It never changes a battle itself: panels and the map write [`session::Intent`]s,
//! the session plays them at the table, and the stage shows the events that come back.

mod documents;
mod gm_tools;
mod icons;
mod jobs;
mod keys;
mod layout;
mod map;
mod notice;
mod panels;
mod playback;
mod redraw;
mod session;
mod stage;
mod start;
mod theme;
mod widgets;

use bevy::{
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin},
    window::WindowResizeConstraints,
};
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass};
pub use documents::Document;

/// Runs until the window is closed.
pub fn run(document: Option<Document>) -> AppExit {
    let window = Window {
        title: "Wargrid".into(),
        resolution: (1440, 810).into(),
        resize_constraints: WindowResizeConstraints { min_width: 960.0, min_height: 540.0, ..default() },
        ..default()
    };
    let bevy = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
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
    app.configure_sets(Update, (Step::Resolve, Step::Stage, Step::Animate).chain());
    let on_the_map = (
        Layer::Pointer,
        Layer::Floor,
        Layer::Air,
        Layer::Marks,
        Layer::Tokens,
        Layer::Effects,
        Layer::Labels,
        Layer::Panels,
    );
    app.configure_sets(
        EguiPrimaryContextPass,
        (Layer::Frame, on_the_map.chain().run_if(in_state(AtTheMap)), Layer::Dialogs).chain(),
    );
    app.add_plugins((
        documents::plugin,
        jobs::plugin,
        keys::plugin,
        layout::plugin,
        map::plugin,
        notice::plugin,
        panels::plugin,
        playback::plugin,
        redraw::plugin,
        session::plugin,
        stage::plugin,
        start::plugin,
        theme::plugin,
    ));
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Start,
    Play,
    Replay,
}

impl Screen {
    /// At once, so that no system of the old screen runs against a stage that is meant for the new.
    fn enter(self, world: &mut World) {
        world.resource_mut::<NextState<Self>>().set(self);
        world.run_schedule(StateTransition);
    }
}

/// Playing or replaying.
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
    Floor,
    /// Darkness, fog and the like.
    Air,
    Marks,
    Tokens,
    Effects,
    Labels,
    Panels,
    Dialogs,
}
