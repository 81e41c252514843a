//! A message across the top of the window, until the next thing is done.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2},
};

use super::{
    Layer, Step,
    layout::Layout,
    session::Intent,
    stage::{Beat, Cut},
    theme::*,
    widgets::{chip, dialog},
};
use crate::{app::layout::Surface, command::Command, names::capitalize};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notice>();
    // After an undo, or in another battle, the command would mean something else.
    let withdraw = |mut notice: ResMut<Notice>| notice.overruling = None;
    app.add_systems(
        Update,
        withdraw.in_set(Step::Animate).run_if(on_message::<Cut>.or_eager(on_message::<Beat>)),
    );
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Dialogs));
}

#[derive(Resource, Default)]
pub(super) struct Notice {
    message: Option<(String, egui::Color32)>,
    /// What the GM may do in spite of it.
    overruling: Option<Command>,
}

impl Notice {
    fn of(text: String, colour: egui::Color32) -> Self {
        Self { message: Some((text, colour)), overruling: None }
    }

    #[cfg(test)]
    pub fn text(&self) -> Option<&str> {
        self.message.as_ref().map(|(text, _)| text.as_str())
    }

    pub fn tell(&mut self, news: impl ToString) {
        *self = Self::of(news.to_string(), BLUE);
    }

    pub fn warn(&mut self, problem: impl ToString) {
        *self = Self::of(problem.to_string(), RED);
    }

    pub fn refuse(&mut self, reason: impl ToString) {
        *self = Self::of(capitalize(&reason.to_string()), GOLD);
    }

    pub fn refuse_unless_overruled(&mut self, reason: impl ToString, overruling: Option<Command>) {
        self.refuse(reason);
        self.overruling = overruling;
    }
}

fn show(
    surface: Res<Surface>,
    layout: Res<Layout>,
    mut notice: ResMut<Notice>,
    mut intents: MessageWriter<Intent>,
) {
    let ctx = surface.ctx();
    let Some((text, colour)) = &notice.message else { return };
    let (at, mut overruled) = (layout.map.center_top() + egui::vec2(0.0, 14.0), false);
    let response = dialog(ctx, "notice", Align2::CENTER_TOP, at, *colour, |ui| {
        let text = ui.painter().layout(text.clone(), regular(14.0), TEXT, 640.0);
        ui.label(text);
        overruled = notice.overruling.is_some() && chip(ui, "Allow it anyway", false);
    });
    let may_overrule = notice.overruling.is_some() && response.contains_pointer();
    intents.write_batch(notice.overruling.take_if(|_| overruled).map(Intent::from));
    if overruled
        || ctx.input(|input| {
            input.pointer.any_pressed() && !may_overrule || input.key_pressed(egui::Key::Escape)
        })
    {
        *notice = default();
    }
}
