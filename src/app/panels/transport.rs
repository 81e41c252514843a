//! The controls of a replay, and its timeline.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align, Align2, Color32, Sense, Ui, pos2, vec2},
};

use super::charts::SummaryCard;
use crate::{
    app::{
        Layer, Screen,
        export::Export,
        icons,
        layout::{Layout, Surface},
        playback::{Playback, Transport},
        stage::Stage,
        theme::*,
        widgets::*,
    },
    battle::Lookup,
    command::{Cast, SideId},
    view::{Audience, Chapter, Mark},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels).run_if(in_state(Screen::Replay)));
}

const SPEEDS: [f32; 5] = [0.5, 1.0, 2.0, 4.0, 8.0];

fn show(
    (surface, layout): (Res<Surface>, Res<Layout>),
    (playback, stage): (Res<Playback>, Res<Stage>),
    mut summary: ResMut<SummaryCard>,
    mut transport: MessageWriter<Transport>,
    mut exports: MessageWriter<Export>,
) {
    panel(surface.ctx(), "transport", layout.bottom_bar, egui::Layout::top_down(Align::Min), |ui| {
        ui.spacing_mut().item_spacing = vec2(6.0, 4.0);
        ui.add_space(-6.0);
        transport.write_batch(timeline(ui, &stage, &playback).map(Transport::Seek));
        ui.allocate_ui_with_layout(vec2(ui.available_width(), 36.0), from_the_right(), |ui| {
            let leave = if playback.path.is_some() { "Play on" } else { "Back to play" };
            transport.write_batch(main_button(ui, leave, 36.0).clicked().then_some(Transport::PlayOn));
            let branch = button(ui, "Play from here", false)
                .on_hover_text("A new fight from this moment. The original is kept");
            transport.write_batch(branch.clicked().then_some(Transport::Branch));
            egui::Popup::menu(&button(ui, "Export", false)).align(egui::RectAlign::TOP).show(|ui| {
                exports.write_batch(
                    Export::all(stage.audience()).filter(|export| ui.button(export.label()).clicked()),
                );
            });
            if stage.is_for_the_gm() && button(ui, "Summary", summary.is_open()).clicked() {
                summary.toggle(playback.record.timeline());
            }
            ui.with_layout(across(), |ui| transport.write_batch(buttons(ui, &stage, &playback)));
        });
    });
}

fn buttons(ui: &mut Ui, stage: &Stage, playback: &Playback) -> Option<Transport> {
    let (position, length) = (stage.reel().length, playback.length());
    let (play_icon, play_tip) =
        if playback.playing { (icons::PAUSE, "Pause (Space)") } else { (icons::PLAY, "Play (Space)") };
    let buttons = [
        (icons::SKIP_BACK, "To the start (Home)", position > 0, Transport::Seek(0)),
        (icons::CARET_LEFT, "Step back (←)", position > 0, Transport::Back),
        (play_icon, play_tip, length > 0, Transport::PlayOrPause),
        (icons::CARET_RIGHT, "Step forward (→)", position < length, Transport::Forward),
        (icons::SKIP_FORWARD, "To the end (End)", position < length, Transport::Seek(length)),
    ];
    let pressed = buttons.into_iter().filter(|&(icon, tip, enabled, _)| {
        icon_tile(ui, icon, 32.0, enabled, false).on_hover_text(tip).clicked()
    });
    let pressed = pressed.last().map(|button| button.3);

    let speeds = SPEEDS.map(|speed| (format!("{speed}×"), Transport::Speed(speed)));
    let speed = menu(ui, &format!("{}×", stage.speed), speeds);
    let name = |audience| match audience {
        Audience::Side(side) if side.index() < stage.world().side_names().count() => {
            format!("As the {}", stage.world().side_name(side))
        }
        Audience::Side(_) => "As they saw it".into(),
        Audience::Gm => "As the GM".into(),
    };
    let sides = (0..stage.opening().state.world.sides.len()).map(SideId::new).map(Audience::Side);
    let audiences =
        [Audience::Gm].into_iter().chain(sides).map(|audience| (name(audience), Transport::ShowTo(audience)));
    pressed.or(speed).or(menu(ui, &name(stage.audience()), audiences))
}

fn menu(ui: &mut Ui, now: &str, options: impl IntoIterator<Item = (String, Transport)>) -> Option<Transport> {
    let popup = egui::Popup::menu(&button(ui, now, false)).align(egui::RectAlign::TOP);
    popup
        .show(|ui| options.into_iter().filter(|(label, _)| chip(ui, label, label == now)).last())?
        .inner
        .map(|option| option.1)
}

fn sign(mark: Mark) -> Option<(&'static str, Color32, &'static str)> {
    match mark {
        Mark::Round => None,
        Mark::Critical => Some((icons::STAR, GOLD, "a critical hit")),
        Mark::Blast => Some((icons::FIRE, VIOLET, "a blast")),
        Mark::Death => Some((icons::SKULL, RED, "a death")),
    }
}

/// Returns the moment that it is clicked or dragged to.
fn timeline(ui: &mut Ui, stage: &Stage, playback: &Playback) -> Option<usize> {
    let (position, length, (chapters, _)) = (stage.reel().length, playback.length(), stage.story());
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 40.0), Sense::CLICK | Sense::DRAG);
    let painter = ui.painter();
    let count = painter.text(
        rect.right_center(),
        Align2::RIGHT_CENTER,
        format!("{position} of {length}"),
        regular(12.0),
        MUTED,
    );
    let track = egui::Rect::from_x_y_ranges(
        rect.left() + 8.0..=rect.right() - 40.0 - 16.0 * length.to_string().len() as f32,
        count.center().y..=count.center().y + 5.0,
    );
    let x = |moment: usize| egui::lerp(track.x_range(), moment as f32 / length.max(1) as f32);
    meter(painter, track, position as f32 / length.max(1) as f32, GOLD);

    // Marks that would be drawn over each other are left out.
    let (mut last_round, mut last_sign, mut signs) = (f32::MIN, f32::MIN, Vec::new());
    for (moment, chapter) in (1..).zip(chapters) {
        if chapter.marks.contains(Mark::Round) && x(moment) > last_round + 26.0 {
            last_round = x(moment);
            painter.vline(last_round, track.top() - 3.0..=rect.bottom() - 2.0, (1.0, FAINT));
            painter.text(
                pos2(last_round + 3.0, rect.bottom()),
                Align2::LEFT_BOTTOM,
                chapter.round,
                regular(10.5),
                MUTED,
            );
        }
        for (icon, colour, _) in
            chapter.marks.iter().filter_map(sign).filter(|_| x(moment) > last_sign + 6.0).collect::<Vec<_>>()
        {
            last_sign = x(moment).max(last_sign + if signs.last() == Some(&moment) { 12.0 } else { 0.0 });
            painter.text(
                pos2(last_sign, track.top() - 4.0),
                Align2::CENTER_BOTTOM,
                icon,
                solid_icon(13.0),
                colour,
            );
            signs.push(moment);
        }
    }
    painter.circle(pos2(x(position), track.center().y), 7.0, GOLD, (2.0, PANEL));

    let pointer = response.interact_pointer_pos().or(response.hover_pos())?;
    let on_a_sign = signs.into_iter().find(|&moment| {
        pointer.y < track.top() && (x(moment) - pointer.x).abs() < 6.0 && !response.dragged()
    });
    let moment = on_a_sign
        .unwrap_or(egui::remap_clamp(pointer.x, track.x_range(), 0.0..=length as f32).round() as usize);
    let is_held = response.is_pointer_button_down_on() || response.clicked();
    if let Some((index, chapter)) =
        moment.checked_sub(1).and_then(|index| Some((index, chapters.get(index)?)))
    {
        let command = stage.is_for_the_gm().then(|| playback.record.deeds()[index].command.as_str());
        response.on_hover_text_at_pointer(tip(chapter, command));
    }
    (is_held && moment != position).then_some(moment)
}

fn tip(chapter: &Chapter, command: Option<&str>) -> String {
    let marks = chapter.marks.iter().filter_map(sign).map(|sign| sign.2);
    itertools::join(
        [format!("Round {}", chapter.round).as_str()].into_iter().chain(command).chain(marks),
        " · ",
    )
}
