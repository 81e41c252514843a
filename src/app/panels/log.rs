//! The log, as cards.

use bevy_egui::egui::{self, Align, Frame, Margin, Sense, Ui, vec2};

use crate::{
    app::{stage::Stage, theme::*, widgets::*},
    log::{Card, Tone},
};

#[derive(Default)]
pub(super) struct LogList {
    /// How tall each card was when last laid out, so that those out of sight can be passed over.
    heights: Vec<f32>,
    /// How many cards had been told when it last scrolled to the latest.
    followed: usize,
}

impl LogList {
    pub fn show_so_far(&mut self, ui: &mut Ui, stage: &Stage) {
        self.show(ui, stage, stage.cards(), Sense::hover());
    }

    /// What is still to come is faint. Returns the moment of a card that is clicked.
    pub fn show_whole(&mut self, ui: &mut Ui, stage: &Stage) -> Option<usize> {
        let (chapters, cards) = stage.story();
        let clicked = self.show(ui, stage, cards, Sense::CLICK)?;
        Some(chapters.partition_point(|chapter| chapter.cards <= clicked) + 1)
    }

    fn show(&mut self, ui: &mut Ui, stage: &Stage, cards: &[Card], sense: Sense) -> Option<usize> {
        let told = stage.cards().len();
        let latest = (std::mem::replace(&mut self.followed, told) != told).then(|| told.saturating_sub(1));
        self.heights.truncate(cards.len());
        self.heights
            .extend(cards[self.heights.len()..].iter().map(|card| 38.0 + 17.0 * card.lines.len() as f32));
        let is_live = sense == Sense::hover();
        let area = egui::ScrollArea::vertical()
            .id_salt(("log", is_live))
            .auto_shrink(false)
            .stick_to_bottom(is_live)
            .animated(false);
        let list = area.show(ui, |ui| {
            // It is the GM's note, and may tell what lies in wait.
            if let Some(about) = stage.opening().about.as_ref().filter(|_| stage.is_for_the_gm()) {
                ui.label(muted(about).size(13.0));
            }
            let (mut clicked, mut passed, in_view) = (None, 0.0, ui.clip_rect().y_range());
            for (index, (card, height)) in cards.iter().zip(&mut self.heights).enumerate() {
                if card.is_idle(cards.get(index + 1)) {
                    continue;
                }
                let top = ui.cursor().top() + passed;
                if !in_view.intersects((top..=top + *height).into()) && latest != Some(index) {
                    passed += *height;
                    continue;
                }
                ui.add_space(std::mem::take(&mut passed));
                let response =
                    ui.scope_builder(egui::UiBuilder::new().id(ui.id().with(index)).sense(sense), |ui| {
                        ui.multiply_opacity(if index < told || ui.response().hovered() { 1.0 } else { 0.4 });
                        show_card(ui, card);
                    });
                *height = ui.cursor().top() - top;
                if latest == Some(index) && !is_live {
                    response.response.scroll_to_me(Some(Align::Center));
                }
                clicked = clicked.or(response.response.clicked().then_some(index));
            }
            ui.add_space(passed);
            clicked
        });
        list.inner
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
        // As one text, since initiative may have hundreds of lines.
        if !card.lines.is_empty() {
            ui.label(muted(card.lines.join("\n")).size(12.0).line_height(Some(16.5)));
        }
    });
    let rect = shown.response.rect;
    ui.painter().rect_filled(
        egui::Rect::from_min_size(rect.min + vec2(1.0, 7.0), vec2(3.0, rect.height() - 14.0)),
        2,
        colour,
    );
}
