//! Bringing creatures onto the map with a click.

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui::Key};

use super::{
    Aim,
    canvas::{Easel, block},
    scenery::shade,
    wish::square_at,
};
use crate::{
    app::{
        Layer,
        keys::tapped,
        notice::Notice,
        session::{Intent, in_play},
        stage::Stage,
        theme::*,
    },
    command::{Arrival, Command},
    grid::Place,
    names::capitalize,
    rules,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, place.in_set(Layer::Labels).run_if(in_play));
}

fn place(
    easel: Easel,
    stage: Res<Stage>,
    mut aim: ResMut<Aim>,
    mut intents: MessageWriter<Intent>,
    mut notice: ResMut<Notice>,
) {
    let canvas = easel.canvas();
    aim.placing.take_if(|_| tapped(canvas.painter.ctx(), Key::Escape));
    let Some((arrival, square)) = aim.placing.clone().zip(canvas.pointer().map(square_at)) else { return };
    let is_let_go = canvas.painter.ctx().input(|input| input.pointer.primary_released());
    let (arrival, top) =
        (Arrival { at: Place { map: stage.map(), square }, ..arrival }, block(square).center_bottom());
    match rules::posts_for(stage.world(), &arrival) {
        Ok(posts) => {
            let squares = posts.iter().flat_map(|post| post.footprint().squares()).collect();
            shade(&canvas, &squares, GOLD.gamma_multiply(0.3), GOLD);
            canvas.label(top, &format!("Click to add {}", arrival.count), GOLD);
            if is_let_go {
                intents.write(Command::Add(arrival).into());
                aim.placing = None;
            }
        }
        Err(refusal) if is_let_go => notice.refuse(refusal),
        Err(refusal) => canvas.label(top, &capitalize(&refusal.to_string()), PANEL),
    }
}
