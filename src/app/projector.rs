//! A screen that is only watched: the players' window, or a frame of a film.
//!
//! It is a world of its own, with the same drawing systems as the main window and none of its
//! controls. All that they can read of the fight is its stage, so nothing else can leak into it.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui::Context};

use super::{
    layout::{Layout, Surface},
    panels, picture,
    redraw::Awake,
    stage::Stage,
};

#[derive(Deref, DerefMut)]
pub(super) struct Projector(World);

impl Projector {
    pub fn new(stage: Stage) -> Self {
        let mut app = App::new();
        app.add_plugins((picture, panels::marquee::plugin)).init_resource::<Time>().insert_resource(stage);
        // It is run from inside the window's systems, which are holding the threads.
        super::run_on_one_thread(&mut app);
        Self(std::mem::take(app.world_mut()))
    }

    pub fn stage(&mut self) -> Mut<'_, Stage> {
        self.resource_mut()
    }

    /// Whether anything is still in motion.
    pub fn advance(&mut self, time: Duration) -> bool {
        self.resource_mut::<Time>().advance_by(time);
        self.run_schedule(Main);
        self.clear_trackers();
        self.resource_mut::<Awake>().use_a_frame()
    }

    pub fn draw(&mut self, ctx: &Context, layout: Layout) {
        self.insert_resource(Surface(ctx.clone()));
        self.insert_resource(layout);
        self.run_schedule(EguiPrimaryContextPass);
    }
}
