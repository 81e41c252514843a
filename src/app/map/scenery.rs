//! Darkness, lamps and the zones of spells. Working them out takes many lines of sight, so it is
//! done only when the battle has changed.

use std::collections::BTreeSet;

use bevy::prelude::{App, IntoScheduleConfigs, Res, ResMut, Resource, World};
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{Color32, Mesh, Stroke, pos2, vec2},
};
use itertools::{Itertools, iproduct};

use super::canvas::{Canvas, Easel, block, outline, spot};
use crate::{
    app::{
        Layer,
        editor::Editor,
        icons,
        stage::{Revision, Stage},
        theme::*,
    },
    battle::{Lookup, Zone},
    content::Knack,
    grid::{Footprint, Light, MapId, Square},
    rules,
    view::Fog,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Scenery>();
    app.add_systems(
        EguiPrimaryContextPass,
        (survey, draw_gloom, draw_lamps, draw_zones).chain().in_set(Layer::Air),
    );
    app.add_systems(EguiPrimaryContextPass, mark_zones.in_set(Layer::Effects));
}

#[derive(Resource, Default)]
struct Scenery {
    of: Option<(Revision, MapId)>,
    /// What lies over each square, row by row. Empty in broad daylight.
    gloom: Vec<Color32>,
    zones: Vec<Patch>,
}

struct Patch {
    name: String,
    squares: BTreeSet<Square>,
    fill: Color32,
    edge: Color32,
    /// For one that is a thing at a point, such as a floating weapon.
    icon: Option<&'static str>,
}

const NIGHT: Color32 = Color32::from_rgb(6, 8, 22);

fn survey(stage: Res<Stage>, mut scenery: ResMut<Scenery>) {
    let (world, map) = (stage.world(), stage.map());
    if scenery.of.replace((stage.revision, map)) != Some((stage.revision, map)) {
        scenery.gloom = gloom(world, map);
        scenery.zones = world.zones().iter().filter_map(|zone| patch(world, map, zone)).collect();
    }
}

/// The GM must still see what is in the dark, so it is never quite black.
fn gloom(world: &World, map: MapId) -> Vec<Color32> {
    let (board, ambient) = (world.board(map), world.region(map).light);
    if ambient == Light::Bright {
        return Vec::new();
    }
    let shade = |light, tint: Color32| match light {
        Light::Bright => tint.gamma_multiply(0.13),
        Light::Dim => NIGHT.lerp_to_gamma(tint, 0.08).gamma_multiply(0.58),
        Light::Dark => NIGHT.gamma_multiply(0.9),
    };
    let mut lit = vec![(ambient, shade(ambient, NIGHT)); board.map().terrain.len()];
    for lamp in rules::lamps(world, map) {
        let near = Footprint::from(lamp.at.square())
            .grown(lamp.dim.squares().min(board.map().width.max(board.map().height)) + 1);
        for (square, index) in near.squares().filter_map(|square| Some((square, board.map().index(square)?)))
        {
            let ([red, green, blue], light) = (lamp.colour, lamp.light_on(board, square));
            if light > lit[index].0 {
                lit[index] = (light, shade(light, Color32::from_rgb(red, green, blue)));
            }
        }
    }
    lit.into_iter().map(|(_, shade)| shade).collect()
}

fn patch(world: &World, map: MapId, zone: &Zone) -> Option<Patch> {
    let (_, template) = zone.placed(world).filter(|placed| placed.0 == map)?;
    let damage = zone
        .gives
        .actions
        .iter()
        .flat_map(|action| action.all_effects())
        .flat_map(|effect| &effect.damage)
        .next();
    let (fill, edge) = match damage {
        _ if zone.gives.has(Knack::Darkness) => (Color32::from_black_alpha(205), VIOLET),
        None if zone.gives.has(Knack::Fog) => (Color32::from_rgba_unmultiplied(205, 210, 220, 150), TEXT),
        None if zone.gives.has(Knack::Difficult) => (TEXT.gamma_multiply(0.36), TEXT),
        _ => {
            let colour = element_colour(damage.and_then(|damage| damage.kind));
            (colour.gamma_multiply(0.24), colour)
        }
    };
    let is_a_weapon = zone.gives.give.is_empty();
    let icon = (template.area.size.0 == 0).then_some(if is_a_weapon { icons::SWORD } else { icons::SPARKLE });
    Some(Patch {
        name: zone.origin.name.title(),
        squares: template.squares(world.board(map)).into_iter().collect(),
        fill,
        edge,
        icon,
    })
}

/// Each square has its own shade at its centre, and they blend from centre to centre.
fn draw_gloom(easel: Easel, stage: Res<Stage>, scenery: Res<Scenery>) {
    let (canvas, map) = (easel.canvas(), stage.board().map());
    if scenery.gloom.is_empty() {
        return;
    }
    let seen = canvas.view.visible();
    let span = |from: f32, to: f32, length: i32| {
        (from as i32 - 1).clamp(-1, length)..=(to as i32 + 1).clamp(-1, length)
    };
    let (columns, rows) =
        (span(seen.left(), seen.right(), map.width), span(seen.top(), seen.bottom(), map.height));
    let (mut mesh, across) = (Mesh::default(), columns.clone().count() as u32);
    for (index, (y, x)) in (0..).zip(iproduct!(rows, columns)) {
        let square = Square::new(x.clamp(0, map.width - 1), y.clamp(0, map.height - 1));
        let at = pos2(
            (x as f32 + 0.5).clamp(0.0, map.width as f32),
            (y as f32 + 0.5).clamp(0.0, map.height as f32),
        );
        mesh.colored_vertex(canvas.at(at), map.index(square).map_or(NIGHT, |index| scenery.gloom[index]));
        if index % across > 0 && index >= across {
            mesh.add_triangle(index, index - 1, index - across);
            mesh.add_triangle(index - 1, index - across - 1, index - across);
        }
    }
    canvas.painter.add(mesh);
}

/// In daylight they matter only to whoever is placing them.
fn draw_lamps(easel: Easel, stage: Res<Stage>, scenery: Res<Scenery>, editor: Option<Res<Editor>>) {
    let (canvas, matter) = (easel.canvas(), !scenery.gloom.is_empty() || editor.is_some());
    for lamp in stage.board().map().lamps.iter().filter(|_| matter) {
        let [red, green, blue] = lamp.colour;
        canvas.badge(spot(lamp.at), 0.2, icons::FLAME, Color32::from_rgb(red, green, blue));
    }
}

pub(super) fn shade(canvas: &Canvas, squares: &BTreeSet<Square>, fill: Color32, edge: Color32) {
    for &square in squares.iter().filter(|&&square| canvas.shows(block(square))) {
        canvas.painter.rect_filled(canvas.area(block(square)), 0, fill);
    }
    for side in outline(squares) {
        canvas.painter.line_segment(side.map(|end| canvas.at(end)), Stroke::new(2.0, edge));
    }
}

fn draw_zones(easel: Easel, scenery: Res<Scenery>) {
    let canvas = easel.canvas();
    scenery
        .zones
        .iter()
        .filter(|patch| patch.icon.is_none())
        .for_each(|patch| shade(&canvas, &patch.squares, patch.fill, patch.edge));
}

fn mark_zones(easel: Easel, stage: Res<Stage>, scenery: Res<Scenery>) {
    let canvas = easel.canvas();
    for patch in &scenery.zones {
        let top_row = patch
            .squares
            .iter()
            .filter(|&&square| stage.fog_at(square) > Fog::Unknown)
            .min_set_by_key(|square| square.y);
        let Some(&&top) = top_row.get(top_row.len() / 2) else { continue };
        match patch.icon {
            Some(icon) => canvas.badge(block(top).left_bottom() + vec2(0.02, -0.3), 0.26, icon, patch.edge),
            None => canvas.label(block(top).center_top(), &patch.name, patch.edge),
        }
    }
}
