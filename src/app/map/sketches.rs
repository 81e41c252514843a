//! The ruler and free templates. They are no part of the fight, and are not recorded.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{DragValue, vec2},
};

use super::{
    canvas::{Canvas, Easel, block},
    scenery::shade,
    toolbox::{Tool, Toolbox, in_hand, options},
};
use crate::{
    app::{
        Layer, Step,
        layout::Layout,
        stage::{Cut, Stage},
        theme::*,
        widgets::*,
    },
    battle::Lookup,
    grid::{Area, Feet, MapId, Place, Shape, Square, Template},
    names::capitalize,
    rules,
    view::Fog,
};

pub(super) fn picture(app: &mut App) {
    app.init_resource::<Sketches>()
        .add_systems(EguiPrimaryContextPass, draw.in_set(Layer::Fog).after(super::fog::draw));
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, wipe.in_set(Step::Animate));
    app.add_systems(
        EguiPrimaryContextPass,
        (measure.run_if(in_hand(&[Tool::Ruler])), lay.run_if(in_hand(&[Tool::Template])))
            .in_set(Layer::Labels),
    );
}

/// The templates that have been laid.
#[derive(Resource, Clone, Default)]
pub(in crate::app) struct Sketches(Vec<Sketch>);

#[derive(Clone)]
struct Sketch {
    map: MapId,
    template: Template,
    squares: BTreeSet<Square>,
}

fn wipe(mut cuts: MessageReader<Cut>, mut sketches: ResMut<Sketches>) {
    if cuts.read().max() == Some(&Cut::NewBattle) {
        sketches.0.clear();
    }
}

fn measure(easel: Easel, stage: Res<Stage>, mut toolbox: ResMut<Toolbox>) {
    let canvas = easel.canvas();
    toolbox.measured = toolbox.gesture().map(|(ends, _)| ends).or(toolbox.measured);
    let Some([from, to]) = toolbox.measured else { return };
    let ends = [from, to].map(|square| block(square).center());
    canvas.line(ends, 3.0, GOLD);
    for end in ends {
        canvas.painter.circle(canvas.at(end), 5.0, GOLD, (1.5, BACKDROP));
    }
    let feet = stage.world().rules().diagonals.distance(from.into(), to.into());
    let cover = Some(stage.board().cover(from.into(), to.into()))
        .filter(|&cover| cover.bonus() > 0 || cover == crate::grid::Cover::Total);
    let cover = cover.filter(|_| stage.is_for_the_gm()).map(|cover| format!(", {}", cover.label()));
    pill(
        &canvas.painter,
        canvas.at(ends[1]) - vec2(0.0, 26.0),
        &format!("{feet}{}", cover.unwrap_or_default()),
        15.0,
        GOLD,
    );
}

fn lay(
    easel: Easel,
    (stage, layout): (Res<Stage>, Res<Layout>),
    mut toolbox: ResMut<Toolbox>,
    mut sketches: ResMut<Sketches>,
    mut chosen: Local<Option<(Shape, u32)>>,
) {
    let (canvas, (shape, size)) = (easel.canvas(), chosen.get_or_insert((Shape::Sphere, 20)));
    let is_aimed = matches!(shape, Shape::Cone | Shape::Line);
    options(canvas.painter.ctx(), &layout, |ui| {
        for each in [Shape::Sphere, Shape::Cube, Shape::Cone, Shape::Line] {
            *shape = if chip(ui, capitalize(each.into()), each == *shape) { each } else { *shape };
        }
        ui.add(DragValue::new(size).range(5..=150).speed(0.5).suffix(" ft"));
        label(ui, muted(if is_aimed { "Drag from where it starts" } else { "Click its centre" }));
        if !sketches.0.is_empty() && chip(ui, "Clear all", false) {
            sketches.0.clear();
        }
    });
    let gesture =
        if is_aimed { toolbox.gesture() } else { toolbox.square().map(|at| ([at; 2], toolbox.released)) };
    toolbox.from.take_if(|_| !is_aimed);
    let Some((ends, has_ended)) = gesture.filter(|&([from, to], _)| !is_aimed || from != to) else { return };
    let size = Feet(*size / 5 * 5);
    let area = Area { shape: *shape, size, breadth: if *shape == Shape::Line { Feet::SQUARE } else { size } };
    let [from, to] = ends.map(|square| Place { map: stage.map(), square }.into());
    let template = Template {
        diagonals: stage.world().rules().diagonals,
        ..rules::lay_template(area, from, to, !is_aimed)
    };
    let sketch =
        Sketch { map: stage.map(), template, squares: template.squares(stage.board()).into_iter().collect() };
    sketch.draw(&canvas, &stage);
    sketches.0.extend(has_ended.then_some(sketch));
}

fn draw(easel: Easel, stage: Res<Stage>, sketches: Res<Sketches>) {
    sketches
        .0
        .iter()
        .filter(|sketch| sketch.map == stage.map())
        .for_each(|sketch| sketch.draw(&easel.canvas(), &stage));
}

impl Sketch {
    fn draw(&self, canvas: &Canvas, stage: &Stage) {
        // Its shape would trace walls that have not been found.
        let known =
            self.squares.iter().copied().filter(|&square| stage.fog_at(square) > Fog::Unknown).collect();
        shade(canvas, &known, GOLD.gamma_multiply(0.22), GOLD);
        canvas.label(block(self.template.origin.square).center_top(), &self.template.area.to_string(), GOLD);
    }
}
