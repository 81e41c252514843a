//! Small controls on the map's edge: which map is in view, who is acting in a shared turn, and
//! what the next click is for.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Align2, Context, Pos2, Ui, vec2},
};
use itertools::Itertools;

use crate::{
    app::{
        Layer, Screen,
        layout::Layout,
        map::{Aim, Planner},
        stage::Stage,
        theme::*,
        widgets::*,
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

fn strip(ctx: &Context, id: &'static str, pivot: Align2, at: Pos2, contents: impl FnOnce(&mut Ui)) {
    egui::Area::new(id.into()).pivot(pivot).fixed_pos(at).fade_in(false).show(ctx, |ui| {
        floating(RAISED).inner_margin(5).show(ui, |ui| ui.horizontal(contents));
    });
}

fn switch_maps(mut contexts: EguiContexts, layout: Res<Layout>, mut stage: ResMut<Stage>) -> Result {
    let maps = stage.world().map_names().map(|(name, map)| (name.title(), map)).collect_vec();
    if maps.len() > 1 {
        strip(contexts.ctx_mut()?, "maps", Align2::LEFT_TOP, layout.map.left_top() + vec2(8.0, 8.0), |ui| {
            for (name, map) in maps {
                if chip(ui, name, map == stage.map()) {
                    stage.look_at(map);
                }
            }
        });
    }
    Ok(())
}

fn switch_bodies(
    mut contexts: EguiContexts,
    layout: Res<Layout>,
    stage: Res<Stage>,
    planner: Res<Planner>,
    mut aim: ResMut<Aim>,
) -> Result {
    let Some(actor) = planner.actor().map(|who| stage.world().creature(who)) else { return Ok(()) };
    let leader = rules::leader(actor).unwrap_or(actor);
    let bodies = [leader].into_iter().chain(rules::followers(leader)).collect_vec();
    let out_of_combat = !stage.world().fight().is_on();
    if bodies.len() > 1 || out_of_combat {
        strip(
            contexts.ctx_mut()?,
            "bodies",
            Align2::LEFT_BOTTOM,
            layout.map.left_bottom() + vec2(8.0, -8.0),
            |ui| {
                for body in bodies {
                    if chip(ui, body.name().as_str(), body.id == actor.id) {
                        *aim = Aim::on(body.id);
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
    Ok(())
}

fn prompt(mut contexts: EguiContexts, layout: Res<Layout>, aim: Res<Aim>) -> Result {
    let wanted = match &aim.aiming {
        None | Some(Aiming::Power { .. }) => return Ok(()),
        Some(Aiming::Attack(_) | Aiming::Offhand | Aiming::Grapple | Aiming::Shove(_)) => "a target",
        Some(Aiming::Mount) => "the mount",
        Some(Aiming::Warg) => "the beast",
        Some(Aiming::Dismount) => "where to dismount",
        Some(Aiming::Portal) => "where the portal will open",
        Some(Aiming::Ready { .. }) => "where to go on the trigger",
    };
    let painter = contexts.ctx_mut()?.layer_painter(egui::LayerId::background());
    pill(
        &painter,
        layout.map.center_bottom() - vec2(0.0, 20.0),
        &format!("Click {wanted}, or press Esc"),
        14.0,
        GOLD,
    );
    Ok(())
}
