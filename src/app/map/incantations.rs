//! Spells that are begun and not yet finished, and where each will fall.

use bevy::prelude::{App, IntoScheduleConfigs, Res};
use bevy_egui::{EguiPrimaryContextPass, egui::vec2};

use crate::{
    app::{
        Layer, icons,
        map::{
            canvas::{Easel, block},
            tokens::{radius, resting_place},
        },
        stage::Stage,
        theme::element_colour,
    },
    battle::{Incantation, Lookup},
    command::Target,
};
pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw.in_set(Layer::Labels));
}

fn draw(easel: Easel, stage: Res<Stage>) {
    let (canvas, world) = (easel.canvas(), stage.world());
    let here = world.living().filter(|who| who.position().map == stage.map());
    for (caster, spell) in here.filter_map(|who| Some((who, who.get::<Incantation>()?))) {
        let (from, colour) = (resting_place(caster), element_colour(spell.power.element()));
        for &target in &spell.targets {
            let to = match target {
                Target::Creature(who) if !world.creature(who).is_present() => continue,
                Target::Creature(who) => resting_place(world.creature(who)),
                Target::Square(place) => block(place.square).center(),
            };
            canvas.dashed([from, to], colour);
            canvas.badge(to + vec2(0.3, -0.3), 0.2, icons::power(&spell.power), colour);
        }
        canvas.label(
            from - vec2(0.0, radius(caster) + 0.12),
            &format!("{}, in {}", spell.origin.name.title(), spell.phase.label()),
            colour,
        );
    }
}
