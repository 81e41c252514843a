//! Choosing a marching order, and the card that edits one.

use bevy::prelude::{
    App, IntoScheduleConfigs, MessageWriter, Res, ResMut, Resource, Update, World, default, on_message,
};
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Ui, vec2},
};
use itertools::Itertools;

use crate::{
    app::{
        Layer, Step, icons,
        layout::{Layout, Surface},
        session::{Intent, in_play},
        settings::Settings,
        stage::{Cut, Stage},
        theme::*,
        widgets::*,
    },
    battle::{Creature, Formations, Lookup},
    command::{Command, Formation, Marcher},
    names::Name,
    rules,
};
pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Draft>();
    app.add_systems(
        Update,
        (|mut draft: ResMut<Draft>| *draft = default()).in_set(Step::Animate).run_if(on_message::<Cut>),
    );
    app.add_systems(EguiPrimaryContextPass, edit.in_set(Layer::Panels).run_if(in_play));
}

/// The formation that is being edited, while the card is open.
#[derive(Resource, Default)]
pub(super) struct Draft {
    name: String,
    marchers: Vec<Marcher>,
}

const SPACINGS: [&str; 4] = ["Beside", "Behind", "Gap", "Long gap"];

pub(super) fn choose(ui: &mut Ui, leader: Creature, chosen: &mut Option<Name>, draft: &mut Draft) {
    let all = rules::formations(leader);
    option_menu(ui, "In a loose file", chosen, all.iter().map(|each| each.name.clone()), Name::title);
    if chip(ui, "Edit orders", !draft.marchers.is_empty())
        && let Some(shown) = all.iter().find_or_first(|each| Some(&each.name) == chosen.as_ref())
    {
        *draft = Draft { name: shown.name.to_string(), marchers: shown.marchers.clone() };
    }
}

fn edit(
    (surface, layout, stage): (Res<Surface>, Res<Layout>, Res<Stage>),
    mut draft: ResMut<Draft>,
    mut settings: ResMut<Settings>,
    mut intents: MessageWriter<Intent>,
) {
    let (world, Some(first)) = (stage.world(), draft.marchers.first()) else { return };
    let side = world.creature(first.who).side();
    dialog(
        surface.ctx(),
        "formation",
        Align2::LEFT_BOTTOM,
        layout.map.left_bottom() + vec2(8.0, -54.0),
        GOLD,
        |ui| {
            ui.set_width(470.0);
            row(ui, strong("Marching order", 17.0), muted("The front is at the top"));
            ui.add(
                egui::TextEdit::singleline(&mut draft.name)
                    .char_limit(40)
                    .margin(6)
                    .desired_width(f32::INFINITY),
            );
            let room = layout.map.height() - 290.0;
            egui::ScrollArea::vertical()
                .max_height(room)
                .min_scrolled_height(room)
                .show(ui, |ui| ranks(ui, world, &mut draft.marchers));
            controls(ui, |ui| {
                for who in world.living().filter(|who| who.side() == side) {
                    if draft.marchers.iter().all(|marcher| marcher.who != who.id)
                        && chip(ui, format!("+ {}", who.name()), false)
                    {
                        draft.marchers.push(Marcher { who: who.id, behind: 1 });
                    }
                }
            });
            ui.horizontal(|ui| {
                let name = draft.name.parse::<Name>().ok();
                let is_kept =
                    world.resource::<Formations>().iter().any(|kept| Some(&kept.name) == name.as_ref());
                let keeps =
                    ui.add_enabled_ui(name.is_some(), |ui| main_button(ui, "Keep it", 34.0)).inner.clicked();
                let forgets = is_kept && button(ui, "Forget it", false).clicked();
                if let Some(name) = name.filter(|_| keeps || forgets) {
                    settings.marching_order = keeps.then(|| name.clone());
                    let marchers = draft.marchers.drain(..).filter(|_| keeps).collect();
                    intents.write(Command::Formation(Formation { name, marchers }).into());
                }
                if way_out(ui, "Cancel") {
                    *draft = default();
                }
            });
        },
    );
}

fn ranks(ui: &mut Ui, world: &World, marchers: &mut Vec<Marcher>) {
    let (mut forward, mut dropped, can_drop) = (None, None, marchers.len() > 1);
    egui::Grid::new("ranks").spacing([6.0, 4.0]).min_col_width(0.0).show(ui, |ui| {
        for (place, marcher) in marchers.iter_mut().enumerate() {
            forward =
                forward.or(icon_tile(ui, icons::ARROW_UP, 28.0, place > 0, false).clicked().then_some(place));
            ui.label(strong(abbreviate(world.creature(marcher.who).name().as_str(), 12), 13.5));
            for (behind, label) in (0..).zip(SPACINGS) {
                if place == 0 {
                    ui.label(muted(if behind == 0 { "Leads" } else { "" }));
                } else if chip(ui, label, marcher.behind.min(3) == behind) {
                    marcher.behind = behind;
                }
            }
            dropped = dropped.or(icon_tile(ui, icons::X, 28.0, can_drop, false).clicked().then_some(place));
            ui.end_row();
        }
    });
    // The places keep their spacing, and the people change.
    if let Some([ahead, mover]) = forward.and_then(|place| marchers.get_disjoint_mut([place - 1, place]).ok())
    {
        std::mem::swap(&mut ahead.who, &mut mover.who);
    }
    dropped.into_iter().for_each(|place| _ = marchers.remove(place));
}
