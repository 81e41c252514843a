//! What goes round the map on a screen that is only watched: the order of turns, the log, and whom
//! the table is waiting for.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align, Align2, vec2},
};

use super::{log::LogList, questions::announce_winner, turn_order::TurnOrder};
use crate::app::{
    Layer,
    layout::{Layout, Surface},
    map::{Planner, Viewport},
    stage::Stage,
    theme::*,
    widgets::*,
};

pub(in crate::app) fn plugin(app: &mut App) {
    app.init_resource::<Caption>();
    app.add_systems(EguiPrimaryContextPass, look_about.in_set(Layer::Pointer));
    app.add_systems(EguiPrimaryContextPass, (show, announce_winner).in_set(Layer::Panels));
}

#[derive(Resource, Default)]
pub(in crate::app) struct Caption(pub Option<String>);

/// The reach shown is worked out from what the stage knows, so it gives away nobody who is in the way.
fn look_about(
    surface: Res<Surface>,
    stage: Res<Stage>,
    caption: Res<Caption>,
    mut viewport: ResMut<Viewport>,
    mut planner: ResMut<Planner>,
) {
    viewport.obey_pointer(
        surface.ctx(),
        &stage,
        &[egui::PointerButton::Primary, egui::PointerButton::Secondary],
    );
    planner.follow_the_turn(&stage, caption.0.is_some());
}

fn show(
    surface: Res<Surface>,
    layout: Res<Layout>,
    stage: Res<Stage>,
    caption: Res<Caption>,
    mut order: Local<TurnOrder>,
    mut log: Local<LogList>,
) {
    let ctx = surface.ctx();
    panel(ctx, "top bar", layout.top_bar, across(), |ui| _ = order.show(ui, &stage, None));
    if layout.sidebar.is_positive() {
        panel(ctx, "log", layout.sidebar, egui::Layout::top_down(Align::Min), |ui| {
            log.show_so_far(ui, &stage)
        });
    }
    if let Some(caption) = caption.0.as_ref().filter(|_| stage.is_still()) {
        dialog(
            ctx,
            "caption",
            Align2::CENTER_BOTTOM,
            layout.map.center_bottom() - vec2(0.0, 8.0),
            GOLD,
            |ui| {
                ui.add(egui::Label::new(strong(caption, 18.0)).extend());
            },
        );
    }
}
