//! A message across the top of the window, until the next thing is done.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Align2},
};

use super::{Layer, layout::Layout, theme::*, widgets::dialog};
use crate::names::capitalize;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notice>();
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Dialogs));
}

#[derive(Resource, Default)]
pub(super) struct Notice(Option<(String, egui::Color32)>);

impl Notice {
    pub fn tell(&mut self, news: impl ToString) {
        self.0 = Some((news.to_string(), BLUE));
    }

    pub fn warn(&mut self, problem: impl ToString) {
        self.0 = Some((problem.to_string(), RED));
    }

    pub fn refuse(&mut self, reason: impl ToString) {
        self.0 = Some((capitalize(&reason.to_string()), GOLD));
    }
}

fn show(mut contexts: EguiContexts, layout: Res<Layout>, mut notice: ResMut<Notice>) -> Result {
    let ctx = contexts.ctx_mut()?;
    let Some((text, colour)) = &notice.0 else { return Ok(()) };
    dialog(
        ctx,
        "notice",
        Align2::CENTER_TOP,
        layout.map.center_top() + egui::vec2(0.0, 14.0),
        *colour,
        |ui| {
            let text = ui.painter().layout(text.clone(), regular(14.0), TEXT, 640.0);
            ui.label(text);
        },
    );
    if ctx.input(|input| input.pointer.any_pressed() || input.key_pressed(egui::Key::Escape)) {
        notice.0 = None;
    }
    Ok(())
}
