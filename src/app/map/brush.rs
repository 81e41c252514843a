//! The GM's brush, which reveals the map to the players or hides it. A stroke is one command.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::{
    canvas::Easel,
    fog::Veil,
    scenery::shade,
    toolbox::{Tool, Toolbox, in_hand, options},
    wish::square_at,
};
use crate::{
    app::{Layer, layout::Layout, session::Intent, stage::Stage, theme::*, widgets::*},
    command::{Brush, Command},
    grid::{Footprint, Square},
    view::Audience,
};

pub(super) fn plugin(app: &mut App) {
    let systems = (show_what_the_party_knows.in_set(Layer::Fog), paint.in_set(Layer::Labels));
    app.add_systems(EguiPrimaryContextPass, systems.run_if(in_hand(&[Tool::Reveal, Tool::Conceal])));
}

fn show_what_the_party_knows(easel: Easel, mut stage: ResMut<Stage>, mut veil: Local<Veil>) {
    let (canvas, party, map) = (easel.canvas(), Audience::party(stage.world()), stage.map());
    if veil.is_stale(&stage) {
        veil.weave(canvas.painter.ctx(), stage.glance_as(party), map);
    }
    veil.draw(&canvas, stage.board().map(), 0.72);
}

#[derive(Default)]
struct Stroke {
    /// Squares from the brush's centre to its edge.
    radius: i32,
    centres: Vec<Square>,
}

fn paint(
    easel: Easel,
    (stage, layout): (Res<Stage>, Res<Layout>),
    mut toolbox: ResMut<Toolbox>,
    mut stroke: Local<Stroke>,
    mut intents: MessageWriter<Intent>,
) {
    let (canvas, map, reveals) = (easel.canvas(), stage.board().map(), toolbox.tool() == Some(Tool::Reveal));
    let mut brush =
        |blocks| _ = intents.write(Command::Brush(Brush { reveals, map: stage.map(), blocks }).into());
    options(canvas.painter.ctx(), &layout, |ui| {
        label(ui, muted("The players' fog is shaded. Brush"));
        for radius in [0, 1, 2, 4] {
            stroke.radius = if chip(ui, (2 * radius + 1).to_string(), radius == stroke.radius) {
                radius
            } else {
                stroke.radius
            };
        }
        if chip(ui, if reveals { "Reveal the whole map" } else { "Hide the whole map" }, false) {
            brush(Vec::new());
        }
    });

    if let Some((from, to)) = toolbox.from.zip(toolbox.spot) {
        // A quick hand covers several squares in a frame.
        let steps = (from.distance(to) * 2.0).ceil().max(1.0) as u16;
        for centre in (0..=steps).map(|step| square_at(from.lerp(to, f32::from(step) / f32::from(steps)))) {
            if map.contains(centre) && !stroke.centres.contains(&centre) {
                stroke.centres.push(centre);
            }
        }
    }
    toolbox.from = toolbox.spot.filter(|_| toolbox.is_down);
    let dabs = stroke
        .centres
        .iter()
        .copied()
        .chain(toolbox.square())
        .map(|centre| Footprint::from(centre).grown(stroke.radius));
    let colour = if reveals { TEXT } else { VIOLET };
    shade(
        &canvas,
        &dabs.flat_map(Footprint::squares).filter(|&square| map.contains(square)).collect(),
        colour.gamma_multiply(0.2),
        colour,
    );

    if !toolbox.is_down && !stroke.centres.is_empty() {
        let (last, radius) = (map.last_square(), stroke.radius);
        let corner =
            |Square { x, y }, by: i32| Square::new((x + by).clamp(0, last.x), (y + by).clamp(0, last.y));
        brush(
            stroke
                .centres
                .drain(..)
                .map(|centre| [corner(centre, -radius), corner(centre, radius)])
                .collect(),
        );
    }
}
