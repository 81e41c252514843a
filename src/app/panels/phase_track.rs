//! The seven phases, shown in place of an order of turns.

use std::cmp::Ordering;

use bevy::prelude::World;
use bevy_egui::egui::{self, Align2, Ui, vec2};

use crate::{
    app::{icons, theme::*, widgets::*},
    battle::{Lookup, Sides},
    command::{Part, Phase},
};
fn gist(phase: Phase) -> (&'static str, &'static str) {
    match phase {
        Phase::Missiles => (icons::CROSSHAIR, "Shoot, or begin a spell. Levels 1 and 2 finish at once"),
        Phase::Movement => (icons::BOOT, "Up to half a move"),
        Phase::Spells => (icons::MAGIC_WAND, "Spells of levels 3 to 6 take effect"),
        Phase::Charges => {
            (icons::PERSON_SIMPLE_RUN, "Whoever is not engaged charges, or makes the rest of its move")
        }
        Phase::SlowSpells => {
            (icons::HOURGLASS, "Whoever is not engaged shoots or casts. A second shot needs standing still")
        }
        Phase::Melee => (icons::SWORD, "The engaged fight"),
        Phase::Morale => (icons::FLAG, "Checked when it is due"),
    }
}

pub(super) fn show(ui: &mut Ui, world: &World, now: Part) {
    ui.spacing_mut().item_spacing.x = 5.0;
    let width = (ui.available_width() / Phase::ALL.len() as f32 - 5.0).min(136.0);
    let sides = &world.fight().sides;
    let gone = sides.iter().position(|&side| side == now.side).unwrap_or(sides.len());
    for &phase in Phase::ALL {
        let (response, (icon, tip)) = (tile(ui, vec2(width, 54.0), false, phase == now.phase), gist(phase));
        let (painter, rect) = (ui.painter(), response.rect.shrink2(vec2(9.0, 8.0)));
        let colour = if phase < now.phase { FAINT } else { TEXT };
        painter.text(
            rect.left_top(),
            Align2::LEFT_TOP,
            icon,
            solid_icon(16.0),
            if phase == now.phase { GOLD } else { colour },
        );
        fitted(
            painter,
            rect.min + vec2(21.0, 0.0),
            Align2::LEFT_TOP,
            &phase.label(),
            bold(12.5),
            colour,
            rect.width() - 16.0,
        );
        let lane = rect.width() / sides.len().max(1) as f32;
        for (place, &side) in sides.iter().enumerate() {
            let lane = egui::Rect::from_min_size(
                rect.left_bottom() + vec2(place as f32 * lane, -16.0),
                vec2(lane - 3.0, 16.0),
            );
            match (phase, place).cmp(&(now.phase, gone)) {
                Ordering::Less => meter(painter, lane.shrink2(vec2(0.0, 6.0)), 0.0, FAINT),
                Ordering::Greater => meter(
                    painter,
                    lane.shrink2(vec2(0.0, 6.0)),
                    1.0,
                    side_colour(world.resource::<Sides>(), side),
                ),
                Ordering::Equal => {
                    meter(painter, lane, 1.0, side_colour(world.resource::<Sides>(), side));
                    fitted(
                        painter,
                        lane.center(),
                        Align2::CENTER_CENTER,
                        &world.side_name(side).title(),
                        bold(11.0),
                        TEXT,
                        lane.width(),
                    );
                }
            }
        }
        response.on_hover_text(tip);
    }
}
