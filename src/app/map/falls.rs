//! Where creatures fall, over all the fights that the odds were taken from.

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};
use itertools::Itertools;

use super::canvas::{Easel, block};
use crate::app::{
    Layer,
    odds::{Odds, Shown},
    stage::Stage,
    theme::*,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw.in_set(Layer::Air));
}

/// A mark's area is in proportion to its count. The smaller lie on top.
fn draw(easel: Easel, stage: Res<Stage>, odds: Res<Odds>) {
    let is_shown = odds.shown == Shown::Whole && !odds.is_stale && stage.is_for_the_gm();
    let Some(estimate) = odds.estimate.as_ref().filter(|_| is_shown) else { return };
    let (canvas, falls) = (easel.canvas(), &estimate.tally.falls);
    let most = falls.values().copied().max().unwrap_or(1);
    let here = falls.iter().filter(|((map, ..), _)| *map == stage.map());
    for (&(_, square, side), &count) in here.sorted_by_key(|&(_, &count)| std::cmp::Reverse(count)) {
        let mark = block(square).scale_from_center(0.92 * (count as f32 / most as f32).sqrt());
        let (fill, edge) = (side_tint(stage.world(), side).gamma_multiply(0.85), (1.0, BACKDROP));
        canvas.painter.rect(canvas.area(mark), 2, fill, edge, egui::StrokeKind::Inside);
    }
}
