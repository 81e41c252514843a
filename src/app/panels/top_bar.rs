//! The bar across the top: the order of turns, undo, and the menus.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Ui},
};

use super::{menus::Menus, seats::SeatsCard, turn_order::TurnOrder};
use crate::app::{
    Layer, icons, in_play_or_replay,
    layout::{Layout, Surface},
    map::Aim,
    session::{Intent, Session},
    stage::Stage,
    widgets::*,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels).run_if(in_play_or_replay));
}

fn show(
    (surface, layout): (Res<Surface>, Res<Layout>),
    stage: Res<Stage>,
    mut aim: ResMut<Aim>,
    mut seats: ResMut<SeatsCard>,
    mut menus: Menus,
    mut order: Local<TurnOrder>,
) {
    panel(surface.ctx(), "top bar", layout.top_bar, from_the_right(), |ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        let popup = |ui: &mut Ui, icon, tip| {
            egui::Popup::from_toggle_button_response(&icon_button(ui, icon, true, tip))
                .align(egui::RectAlign::BOTTOM_END)
                .gap(4.0)
                .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
        };
        // Laid out from the right.
        popup(ui, icons::DOTS_THREE, "More").show(|ui| menus.general(ui));
        popup(ui, icons::TELEVISION_SIMPLE, "The players' window").show(|ui| menus.players_window(ui));
        if let Some(session) = menus.live_session() {
            seats.open ^=
                icon_tile(ui, icons::USERS, 40.0, true, seats.open).on_hover_text("Who plays whom").clicked();
            let intent = undo_and_redo(ui, session, &stage);
            menus.intents.write_batch(intent);
        }
        ui.with_layout(across(), |ui| {
            aim.selected = order
                .show(ui, &stage, menus.live_session().map(|session| session.table.seats()))
                .or(aim.selected);
        });
    });
}

fn undo_and_redo(ui: &mut Ui, session: &Session, stage: &Stage) -> Option<Intent> {
    let record = session.table.record();
    let buttons = [
        (icons::ARROW_CLOCKWISE, "Redo", record.undone(), Intent::Redo),
        (icons::ARROW_COUNTER_CLOCKWISE, "Undo", record.deeds().last(), Intent::Undo),
    ];
    let clicked = buttons.into_iter().filter(|(icon, verb, deed, _)| {
        let tip = match deed {
            Some(deed) if stage.is_for_the_gm() => format!("{verb}: {}", deed.command),
            Some(_) => verb.to_string(),
            None => format!("Nothing to {}", verb.to_lowercase()),
        };
        icon_button(ui, icon, deed.is_some(), &tip).clicked()
    });
    clicked.last().map(|button| button.3)
}
