//! An active artifact's light, the zone that no other may enter, and the links between them.

use bevy::prelude::{App, IntoScheduleConfigs, Res};
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{Color32, Pos2, Vec2, vec2},
};
use itertools::Itertools;

use super::{
    canvas::{Canvas, Easel, block, bounds, outline},
    plan::Planner,
    tokens::Tokens,
};
use crate::{
    app::{Layer, stage::Stage, theme::*},
    battle::{Item, Lookup, Space},
    grid::{Board, Point, Segment, Square, Terrain},
    rules::{BRIGHT_LIGHT, DIM_LIGHT, LINK_RANGE},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, (draw_light.in_set(Layer::Air), draw_zones.in_set(Layer::Marks)));
}

const GLOW: Color32 = Color32::from_rgb(255, 214, 120);

fn active<'w>(world: &'w bevy::prelude::World, stage: &Stage) -> impl Iterator<Item = (Item<'w>, Space)> {
    let placed = world.items().filter(|item| item.is_active()).filter_map(|item| Some((item, item.space()?)));
    placed.filter(|(_, space)| space.position.map == stage.map() && space.position.away.is_none())
}

fn draw_light(easel: Easel, stage: Res<Stage>, tokens: Tokens) {
    let canvas = easel.canvas();
    for (item, space) in active(stage.world(), &stage) {
        let source = item
            .whereabouts()
            .owner()
            .and_then(|holder| tokens.centre(holder))
            .unwrap_or(block(space.footprint()).center());
        shine(&canvas, stage.board(), source, space.side as f32 / 2.0);
    }
}

/// Bright light and then dim, as far as the walls allow.
fn shine(canvas: &Canvas, board: &Board, source: Pos2, margin: f32) {
    let (bright, dim) = (BRIGHT_LIGHT.squares() as f32 + margin, DIM_LIGHT.squares() as f32 + margin);
    let rings = [
        (0.0, 0.6),
        (bright * 0.45, 0.3),
        (bright, 0.2),
        (bright + 0.15, 0.11),
        (dim - 0.3, 0.07),
        (dim, 0.0),
    ];
    let rings = rings.map(|(radius, strength)| (radius, GLOW.gamma_multiply(strength)));
    let mesh = canvas.glow(source, &rings, |direction| throw_of_light(board, source, direction, dim));
    canvas.painter.with_clip_rect(canvas.area(bounds(board.map()))).add(mesh);
}

fn throw_of_light(board: &Board, source: Pos2, direction: Vec2, furthest: f32) -> f32 {
    let point = |spot: Pos2| Point::from_squares(spot.x.into(), spot.y.into());
    let in_a_wall = |end: Point| board.map().terrain_at(end.square()).is_some_and(Terrain::is_solid);
    let reaches = |length: f32| {
        let end = point(source + direction * length);
        !in_a_wall(end) && board.is_clear(Segment(point(source), end))
    };
    if reaches(furthest) {
        return furthest;
    }
    (1..=7)
        .map(|halvings| furthest / (1 << halvings) as f32)
        .fold(0.0, |lit, more| if reaches(lit + more) { lit + more } else { lit })
}

fn draw_zones(easel: Easel, stage: Res<Stage>, planner: Res<Planner>) {
    let canvas = easel.canvas();
    let world = planner.foreseen().unwrap_or(stage.world());
    let artifacts = active(world, &stage).collect_vec();
    for &(_, space) in &artifacts {
        let inside = |square: Square| world.within(LINK_RANGE, space, Space { side: 1, ..space.at(square) });
        let zone = space
            .footprint()
            .grown(LINK_RANGE.squares())
            .squares()
            .filter(|&square| inside(square))
            .collect();
        outline(&zone).for_each(|edge| canvas.dashed(edge, GOLD));
    }
    for &(item, space) in artifacts.iter().unique_by(|(_, space)| space.position.square) {
        let top = block(space.footprint().grown(LINK_RANGE.squares())).center_top();
        canvas.label(top + vec2(0.0, 0.3), item.name().as_str(), GOLD);
    }
    for [&(_, a), &(_, b)] in
        artifacts.iter().array_combinations().filter(|[a, b]| world.within(LINK_RANGE, a.1, b.1))
    {
        canvas.line([a, b].map(|space| block(space.footprint()).center()), canvas.length(0.12), VIOLET);
    }
}
