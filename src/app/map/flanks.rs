//! Flank lines, as they are and as the move being previewed would leave them.

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui::vec2};

use super::{
    canvas::{Easel, block},
    plan::Planner,
};
use crate::{
    app::{Layer, stage::Stage, theme::GOLD},
    battle::{Creature, Flank, Flanked, Lookup},
    content::Flanking,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (draw_lines.in_set(Layer::Marks), draw_labels.in_set(Layer::Labels)),
    );
}

fn best_flanks<'w>(
    stage: &'w Stage,
    planner: &'w Planner,
) -> impl Iterator<Item = (Creature<'w>, &'w Flank)> {
    let here =
        planner.foreseen().unwrap_or(stage.world()).living().filter(|who| who.position().map == stage.map());
    here.filter_map(|who| Some((who, who.get::<Flanked>().filter(|_| who.steed().is_none())?.best()?)))
}

fn draw_lines(easel: Easel, stage: Res<Stage>, planner: Res<Planner>) {
    let canvas = easel.canvas();
    for (_, flank) in best_flanks(&stage, &planner) {
        canvas.line(flank.line.map(|square| block(square).center()), canvas.length(0.08).max(2.0), GOLD);
    }
}

fn draw_labels(easel: Easel, stage: Res<Stage>, planner: Res<Planner>) {
    let canvas = easel.canvas();
    let sign = if stage.world().rules().flanking == Flanking::ToHit { '+' } else { '−' };
    for (who, flank) in best_flanks(&stage, &planner) {
        let [a, b] = flank.line.map(|square| block(square).center());
        for (from, to) in [(a, b), (b, a)] {
            canvas.arrowhead(from + (to - from).normalized() * 0.52, to - from, GOLD);
        }
        canvas.label(
            block(who.space().footprint()).center_top() - vec2(0.0, 0.06),
            &format!("Flanked {sign}{}", flank.worth),
            GOLD,
        );
    }
}
