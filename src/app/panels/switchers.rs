//! Small controls on the map's edge: which map is in view, who is acting in a shared turn, and
//! what the next click is for.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, vec2},
};
use itertools::Itertools;

use super::formations;
use crate::{
    app::{
        Layer, Screen,
        layout::{Layout, Surface},
        map::{Aim, Planner, may_lead},
        settings::Settings,
        stage::Stage,
        theme::*,
        widgets::{switch, *},
    },
    battle::Lookup,
    command::Cast,
    rules::{self, Aiming},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (switch_maps, (switch_bodies, prompt).run_if(in_state(Screen::Play))).chain().in_set(Layer::Panels),
    );
}

fn switch_maps(surface: Res<Surface>, layout: Res<Layout>, mut stage: ResMut<Stage>) {
    let maps = stage
        .world()
        .map_names()
        .filter(|&(_, map)| stage.has_been_to(map))
        .map(|(name, map)| (name.title(), map))
        .collect_vec();
    if maps.len() > 1 {
        strip(surface.ctx(), "maps", Align2::LEFT_TOP, layout.map.left_top() + vec2(8.0, 8.0), |ui| {
            for (name, map) in maps {
                if chip(ui, name, map == stage.map()) {
                    stage.look_at(map);
                }
            }
        });
    }
}

fn switch_bodies(
    surface: Res<Surface>,
    layout: Res<Layout>,
    stage: Res<Stage>,
    planner: Res<Planner>,
    mut aim: ResMut<Aim>,
    (mut settings, mut draft): (ResMut<Settings>, ResMut<formations::Draft>),
) {
    let Some(actor) = planner.actor().map(|who| stage.world().creature(who)) else { return };
    let leader = rules::leader(actor).unwrap_or(actor);
    let bodies = [leader].into_iter().chain(rules::followers(leader)).collect_vec();
    let out_of_combat = !stage.world().fight().is_on();
    if bodies.len() > 1 || out_of_combat {
        strip(
            surface.ctx(),
            "bodies",
            Align2::LEFT_BOTTOM,
            layout.map.left_bottom() + vec2(8.0, -8.0),
            |ui| {
                for body in bodies {
                    if chip(ui, body.name().as_str(), body.id == actor.id) {
                        *aim = Aim::on(body.id);
                    }
                }
                if may_lead(actor) {
                    switch(ui, "The party follows", &mut settings.move_together);
                    if settings.move_together && stage.world().rules().marching_orders {
                        formations::choose(ui, actor, &mut settings.marching_order, &mut draft);
                    }
                }
                if !out_of_combat {
                    ui.add(egui::Label::new(muted("share this turn  ")).extend());
                } else if chip(ui, "Done (Esc)", false) {
                    *aim = default();
                }
            },
        );
    }
}

fn prompt(surface: Res<Surface>, layout: Res<Layout>, aim: Res<Aim>) {
    let wanted = match &aim.aiming {
        None | Some(Aiming::Power { .. }) => return,
        Some(Aiming::Attack(_) | Aiming::Charge | Aiming::Offhand | Aiming::Grapple | Aiming::Shove(_)) => {
            "a target"
        }
        Some(Aiming::Mount) => "the mount",
        Some(Aiming::Warg) => "the beast",
        Some(Aiming::Dismount) => "where to dismount",
        Some(Aiming::Portal) => "where the portal will open",
        Some(Aiming::Ready { .. }) => "where to go on the trigger",
    };
    let painter = surface.ctx().layer_painter(egui::LayerId::background());
    pill(
        &painter,
        layout.map.center_bottom() - vec2(0.0, 20.0),
        &format!("Click {wanted}, or press Esc"),
        14.0,
        GOLD,
    );
}
