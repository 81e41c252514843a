//! The log, as cards.

use bevy_egui::egui::{self, Frame, Margin, Ui, vec2};

use crate::{
    app::{stage::Stage, theme::*, widgets::*},
    log::{Card, Tone},
};

/// How tall each card was when last laid out, so that those out of sight can be passed over.
#[derive(Default)]
pub(super) struct CardHeights(Vec<f32>);

pub(super) fn show_log(ui: &mut Ui, stage: &Stage, CardHeights(heights): &mut CardHeights) {
    if let Some(about) = &stage.about {
        ui.label(muted(about).size(13.0));
    }
    let cards = &stage.log.cards;
    heights.truncate(cards.len().saturating_sub(1));
    for (index, card) in cards.iter().enumerate() {
        let top = ui.cursor().top();
        match heights.get(index) {
            Some(&height) if !ui.clip_rect().y_range().intersects((top..=top + height).into()) => {
                ui.add_space(height)
            }
            known => {
                let known = known.is_some();
                show_card(ui, card);
                let height = ui.cursor().top() - top;
                if known { heights[index] = height } else { heights.push(height) }
            }
        }
    }
}

fn show_card(ui: &mut Ui, card: &Card) {
    let colour = tone_colour(card.tone);
    if card.is_marker() {
        let size = if card.tone == Tone::Heading { 14.0 } else { 11.5 };
        ui.add_space(size - 10.0);
        ui.label(strong(&card.title, size).color(colour));
        return;
    }
    let frame = Frame::new().fill(CARD).corner_radius(8).inner_margin(Margin {
        left: 13,
        right: 10,
        top: 8,
        bottom: 8,
    });
    let shown = frame.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        row(ui, strong(&card.title, 13.0), strong(&card.verdict, 12.5).color(colour));
        for line in &card.lines {
            ui.label(muted(line).size(12.0));
        }
    });
    let rect = shown.response.rect;
    ui.painter().rect_filled(
        egui::Rect::from_min_size(rect.min + vec2(1.0, 7.0), vec2(3.0, rect.height() - 14.0)),
        2,
        colour,
    );
}
