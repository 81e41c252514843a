//! The controls of a replay.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

use crate::app::{
    Layer, Screen, icons,
    layout::Layout,
    playback::{Playback, Transport},
    widgets::*,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels).run_if(in_state(Screen::Replay)));
}

fn show(
    mut contexts: EguiContexts,
    layout: Res<Layout>,
    playback: Res<Playback>,
    mut transport: MessageWriter<Transport>,
) -> Result {
    let (position, length) = (playback.position, playback.length());
    let (play_icon, play_tip) =
        if playback.playing { (icons::PAUSE, "Pause (Space)") } else { (icons::PLAY, "Play (Space)") };
    let buttons = [
        (icons::SKIP_BACK, "To the start", position > 0, Transport::Seek(0)),
        (icons::CARET_LEFT, "Step back (←)", position > 0, Transport::Back),
        (play_icon, play_tip, length > 0, Transport::PlayOrPause),
        (icons::CARET_RIGHT, "Step forward (→)", position < length, Transport::Forward),
        (icons::SKIP_FORWARD, "To the end", position < length, Transport::Seek(length)),
    ];
    panel(contexts.ctx_mut()?, "transport", layout.bottom_bar, from_the_right(), |ui| {
        let leave = if playback.path.is_some() { "Play on from the end" } else { "Back to the fight" };
        transport.write_batch(main_button(ui, leave, 58.0).clicked().then_some(Transport::PlayOn));
        ui.add_space(10.0);
        ui.with_layout(across(), |ui| {
            for (icon, tip, enabled, control) in buttons {
                transport.write_batch(icon_button(ui, icon, enabled, tip).clicked().then_some(control));
            }
            ui.add_space(10.0);
            ui.vertical(|ui| {
                ui.add_space(12.0);
                let command = playback.last_shown().map_or("Replay", |deed| &deed.command);
                row(ui, strong(command, 14.0), muted(format!("{position} of {length}")));
                ui.spacing_mut().slider_width = ui.available_width();
                let mut wanted = position;
                let slider = ui.add(egui::Slider::new(&mut wanted, 0..=length).show_value(false));
                slider.surrender_focus();
                transport.write_batch((wanted != position).then_some(Transport::Seek(wanted)));
            });
        });
    });
    Ok(())
}
