//! The scene's title, and the order of turns.

use bevy_egui::egui::{self, Align2, Sense, Ui, vec2};
use itertools::Itertools;

use crate::{
    app::{
        panels::phase_track,
        stage::{Revision, Stage},
        theme::*,
        widgets::*,
    },
    battle::{Creature, Initiative, Lookup, Progress},
    command::CreatureId,
    rules,
    seats::{Seat, Seats},
};

const TITLE_WIDTH: f32 = 196.0;
/// A narrower card puts the name under the portrait.
const ROOMY_CARD: f32 = 100.0;

#[derive(Default)]
pub(super) struct TurnOrder {
    scrolled_at: Revision,
}

impl TurnOrder {
    /// Returns whoever is clicked.
    pub fn show(&mut self, ui: &mut Ui, stage: &Stage, seats: Option<&Seats>) -> Option<CreatureId> {
        title(ui, stage);
        if let Some(part) = stage.world().fight().part {
            phase_track::show(ui, stage.world(), part);
            return None;
        }
        let (world, changed) =
            (stage.world(), std::mem::replace(&mut self.scrolled_at, stage.revision) != stage.revision);
        let order = match &world.fight().order[..] {
            [] => world.creatures().collect_vec(),
            order => {
                // Whoever shares a turn is listed with the creature that leads it.
                let led = world.living().filter_map(|who| Some((rules::leader(who)?.id, who)));
                let mut followers = led.into_group_map();
                (order.iter().map(|&who| world.creature(who)))
                    .filter(|&who| who.is_present() && rules::leader(who).is_none())
                    .flat_map(|who| [who].into_iter().chain(followers.remove(&who.id).unwrap_or_default()))
                    .collect_vec()
            }
        };
        let width = (ui.available_width() / order.len() as f32 - 6.0).clamp(54.0, 128.0);
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.style_mut().always_scroll_the_only_direction = true;
        let cards = egui::ScrollArea::horizontal().id_salt(&stage.opening().name).show(ui, |ui| {
            let clicked = order.into_iter().filter(|&who| {
                let place = egui::Rect::from_min_size(ui.cursor().min, vec2(width, 54.0));
                if changed && world.fight().acting == Some(who.id) {
                    ui.scroll_to_rect(place, Some(egui::Align::Center));
                }
                if !ui.is_rect_visible(place) {
                    ui.advance_cursor_after_rect(place);
                    return false;
                }
                turn_card(ui, who, width, seats.map(|seats| seats.of(who))).clicked()
            });
            clicked.last()
        });
        cards.inner.map(|who| who.id)
    }
}

fn title(ui: &mut Ui, stage: &Stage) {
    let (world, (rect, _)) = (stage.world(), ui.allocate_exact_size(vec2(TITLE_WIDTH, 48.0), Sense::hover()));
    let moment = match world.fight().progress {
        Progress::NotBegun => "Before the fight".into(),
        Progress::On if world.fight().closing => "Closing turns".into(),
        Progress::On if world.fight().round == 0 => "Opening turns".into(),
        Progress::On => format!("Round {}", world.fight().round),
        Progress::Over { .. } => "After the fight".into(),
    };
    fitted(
        ui.painter(),
        rect.left_top(),
        Align2::LEFT_TOP,
        &stage.opening().name,
        bold(if stage.opening().name.chars().count() > 20 { 15.5 } else { 18.0 }),
        TEXT,
        TITLE_WIDTH,
    );
    fitted(
        ui.painter(),
        rect.left_bottom(),
        Align2::LEFT_BOTTOM,
        &format!("{moment} · {} rules", world.rules().name),
        regular(12.5),
        MUTED,
        TITLE_WIDTH,
    );
}

fn turn_card(ui: &mut Ui, who: Creature, width: f32, seat: Option<&Seat>) -> egui::Response {
    let leader = rules::leader(who).unwrap_or(who);
    let response = tile(ui, vec2(width, 54.0), true, rules::has_the_turn(who));

    let (painter, rect) = (ui.painter(), response.rect);
    let (colour, health) = (if who.is_alive() { TEXT } else { FAINT }, health_fraction(who));
    let count = leader.get::<Initiative>().map(|count| count.0.to_string());
    let (words, name_at, size) = if width >= ROOMY_CARD {
        portrait(painter, rect.left_center() + vec2(22.0, 0.0), 15.0, who);
        let words = egui::Rect::from_min_max(rect.min + vec2(43.0, 7.0), rect.max - vec2(7.0, 8.0));
        let seat = seat.filter(|&seat| *seat != Seat::players()).map(Seat::to_string);
        let caption = if count.is_none() && seat.is_none() {
            who.world.side_name(who.side()).to_string()
        } else {
            count.into_iter().chain(seat).join(" · ")
        };
        fitted(
            painter,
            words.min + vec2(0.0, 17.0),
            Align2::LEFT_TOP,
            &caption,
            regular(11.5),
            MUTED,
            words.width(),
        );
        (words, words.min, 12.5)
    } else {
        let words = rect.shrink2(vec2(6.0, 5.0));
        portrait(painter, words.min + vec2(12.0, 12.0), 12.0, who);
        painter.text(
            words.right_top() + vec2(0.0, 12.0),
            Align2::RIGHT_CENTER,
            count.unwrap_or_default(),
            regular(11.5),
            MUTED,
        );
        (words, words.min + vec2(0.0, 25.0), 10.5)
    };
    let name = abbreviate(who.name().as_str(), (words.width() / (size * 0.53)) as usize);
    fitted(painter, name_at, Align2::LEFT_TOP, &name, bold(size), colour, words.width() + 6.0);
    if let Some(health) = health {
        meter(painter, words.with_min_y(words.bottom() - 4.0), health, health_colour(health));
    }
    response.on_hover_text(seat.map_or(who.name().to_string(), |seat| format!("{} ({seat})", who.name())))
}
