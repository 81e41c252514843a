//! Portals, half made and open.

use bevy::prelude::{App, IntoScheduleConfigs, Res};
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{Color32, vec2},
};

use super::{
    canvas::{Easel, block},
    tokens::resting_place,
};
use crate::{
    app::{Layer, stage::Stage, theme::*},
    battle::{Lookup, Portal},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw.in_set(Layer::Marks));
}

const EMBER: Color32 = Color32::from_rgb(255, 132, 64);

fn draw(easel: Easel, stage: Res<Stage>) {
    let (canvas, world) = (easel.canvas(), stage.world());
    for (caster, portal) in world.creatures().filter_map(|caster| Some((caster, caster.get::<Portal>()?))) {
        let (ends, strength) =
            if portal.open_until.is_some() { (&portal.ends[..], 1.0) } else { (&portal.ends[..1], 0.45) };
        for centre in ends.iter().filter(|end| end.map == stage.map()).map(|end| block(end.square).center()) {
            let rings = [
                (0.0, BACKDROP, 1.0),
                (0.26, VIOLET, 0.9),
                (0.4, EMBER, 1.0),
                (0.47, TEXT, 1.0),
                (0.55, EMBER, 0.55),
                (1.1, EMBER, 0.0),
            ];
            canvas.painter.add(canvas.glow(
                centre,
                &rings.map(|(radius, colour, alpha)| (radius, colour.gamma_multiply(alpha * strength))),
                |_| f32::INFINITY,
            ));
            if portal.casting.is_some() && caster.position().map == stage.map() {
                canvas.dotted(&[resting_place(caster), centre], EMBER);
            }
            let casting = portal.casting.map(|done| format!("ready in {}", done.left(world).roughly()));
            let open = portal.open_until.map(|closes| format!("open for {}", closes.left(world).roughly()));
            canvas.label(
                centre + vec2(0.0, 0.68),
                &format!("Portal, {}", casting.or(open).unwrap_or_default()),
                EMBER,
            );
        }
    }
}
