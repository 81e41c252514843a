//! The GM's hand, which carries any token anywhere, and works any door.

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};

use super::{
    canvas::{Easel, block},
    fixtures::door_under,
    pointer::creature_at,
    tokens::{radius, resting_place},
    toolbox::{Tool, Toolbox, in_hand, options},
    wish::square_at,
};
use crate::{
    app::{Layer, layout::Layout, session::Intent, stage::Stage, theme::*, widgets::*},
    battle::Lookup,
    command::{Command, Edit},
    grid::Place,
    names::capitalize,
    rules,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, carry.in_set(Layer::Labels).run_if(in_hand(&[Tool::Hand])));
}

fn carry(
    easel: Easel,
    (stage, layout): (Res<Stage>, Res<Layout>),
    mut toolbox: ResMut<Toolbox>,
    mut intents: MessageWriter<Intent>,
) {
    let (canvas, world) = (easel.canvas(), stage.world());
    options(canvas.painter.ctx(), &layout, |ui| {
        label(ui, muted("Drag any token anywhere, or click a door. Esc puts the hand away."))
    });
    let place = |square| Place { map: stage.map(), square };
    let Some((from, spot)) = toolbox.from.zip(toolbox.spot) else { return };
    let Some(who) = creature_at(&stage, from).map(|who| world.creature(who)) else {
        let door = door_under(stage.board(), from).and_then(|door| stage.board().square_of(door));
        intents.write_batch(door.map(|square| Command::Door(place(square)).into()));
        return toolbox.from = None;
    };
    let body = who.on_foot().footprint();
    let to = square_at(spot - egui::Vec2::splat((body.side - 1) as f32 / 2.0));
    let (command, centre) = (Command::Edit(who.id, Edit::Place(place(to))), block(body.at(to)).center());
    canvas.dashed([resting_place(who), centre], BLUE);
    portrait(&canvas.painter, canvas.at(centre), canvas.length(radius(who) - 0.06), who);
    if let Err(refusal) = rules::check(world, &command) {
        canvas.label(block(body.at(to)).center_bottom(), &capitalize(&refusal.to_string()), PANEL);
    }
    if toolbox.gesture().is_some_and(|(_, has_ended)| has_ended) {
        intents.write(command.into());
    }
}
