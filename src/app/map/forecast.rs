//! A spell or action that is being aimed: its template, who is in it, and how each stands to fare.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Key, Stroke, Ui},
};
use itertools::Itertools;

use super::{
    Aim,
    canvas::{Easel, block},
    plan::Planner,
    scenery::shade,
    tokens::{radius, resting_place},
};
use crate::{
    app::{
        Layer, icons,
        keys::tapped,
        layout::Layout,
        session::{Intent, in_play},
        stage::Stage,
        theme::*,
        widgets::*,
    },
    battle::{Concentrating, Creature, Lookup},
    command::{Cast, Command, Target},
    content::{Aimed, Base},
    log::describe,
    rules::{self, Aiming, Forecast, Prospect},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (draw_template.in_set(Layer::Marks), (show_prospects, prompt).in_set(Layer::Labels)).run_if(in_play),
    );
}

/// How many targets the card lists.
const LISTED: usize = 10;

fn forecast(planner: &Planner) -> Option<&Forecast> {
    planner.plan.as_ref()?.as_ref().ok()?.forecast.as_ref()
}

/// Red for a foe that is harmed, gold for an ally that is, and green for help.
fn colour(forecast: &Forecast, target: Creature) -> egui::Color32 {
    match (
        forecast.working.power.is_harmful(),
        target.side() == target.world.creature(forecast.working.user).side(),
    ) {
        (false, _) => GREEN,
        (true, true) => GOLD,
        (true, false) => RED,
    }
}

fn draw_template(easel: Easel, stage: Res<Stage>, planner: Res<Planner>) {
    let (canvas, world) = (easel.canvas(), stage.world());
    let Some(forecast) = forecast(&planner) else { return };
    if let Some((map, template)) = forecast.area.filter(|area| area.0 == stage.map()) {
        let tint = element_colour(forecast.working.power.element());
        shade(
            &canvas,
            &template.squares(world.board(map)).into_iter().collect(),
            tint.gamma_multiply(0.3),
            tint,
        );
    }
    for target in forecast.prospects.iter().map(|prospect| world.creature(prospect.who)) {
        canvas.painter.circle_stroke(
            canvas.at(resting_place(target)),
            canvas.length(radius(target) + 0.1),
            Stroke::new(3.5, colour(forecast, target)),
        );
    }
}

fn show_prospects(easel: Easel, stage: Res<Stage>, planner: Res<Planner>) {
    let (canvas, world) = (easel.canvas(), stage.world());
    let is_one_blow =
        planner.plan.as_ref().is_some_and(|plan| plan.as_ref().is_ok_and(|plan| plan.blow.is_some()));
    let Some(forecast) = forecast(&planner).filter(|forecast| !forecast.prospects.is_empty() && !is_one_blow)
    else {
        return;
    };
    let (pivot, at) = canvas.view.clear_of(Some(world.creature(forecast.prospects[0].who)));
    let card =
        egui::Area::new("prospects".into()).order(egui::Order::Tooltip).interactable(false).fade_in(false);
    card.pivot(pivot)
        .fixed_pos(at)
        .show(canvas.painter.ctx(), |ui| floating(RAISED).show(ui, |ui| list_prospects(ui, world, forecast)));
}

pub(in crate::app) fn list_prospects(ui: &mut Ui, world: &World, forecast: &Forecast) {
    ui.set_width(300.0);
    ui.spacing_mut().item_spacing.y = 4.0;
    let save = forecast
        .prospects
        .iter()
        .filter(|prospect| {
            !world.creature(prospect.who).is_a_stranger() || world.rules().base == Base::FifthEdition
        })
        .filter_map(|prospect| prospect.save.as_ref())
        .unique()
        .take(2)
        .join(", ");
    row(ui, strong(forecast.working.origin.name.title(), 14.5), muted(save));
    for prospect in forecast.prospects.iter().take(LISTED) {
        let target = world.creature(prospect.who);
        let (ally, times) = (
            if colour(forecast, target) == GOLD { " (ally)" } else { "" },
            (prospect.times > 1).then(|| format!(" ×{}", prospect.times)),
        );
        row(
            ui,
            strong(format!("{}{}{ally}", target.name(), times.unwrap_or_default()), 12.5)
                .color(colour(forecast, target)),
            muted(if target.is_a_stranger() { String::new() } else { outlook(prospect) }),
        );
    }
    if forecast.prospects.len() > LISTED {
        ui.label(muted(format!("and {} more", forecast.prospects.len() - LISTED)));
    }
}

fn outlook(prospect: &Prospect) -> String {
    let chance = match (&prospect.blow, prospect.save.as_ref()) {
        (Some(_), _) => Some("to hit"),
        (None, save) => save.map(|_| "to fail"),
    };
    let parts = [
        chance.map(|what| format!("{:.0}% {what}", prospect.chance * 100.0)),
        (prospect.damage > 0.0).then(|| format!("about {:.0} damage", prospect.damage)),
        prospect.is_immune.then(|| "immune".into()),
    ];
    parts.into_iter().flatten().join(" · ")
}

/// Says what the next click is for, and lets a spell go with fewer targets than it could have.
fn prompt(
    easel: Easel,
    (stage, layout): (Res<Stage>, Res<Layout>),
    planner: Res<Planner>,
    mut aim: ResMut<Aim>,
    mut intents: MessageWriter<Intent>,
) {
    let (canvas, world) = (easel.canvas(), stage.world());
    let (Some(Aiming::Power { call, is_spell }), Some(actor)) =
        (aim.aiming.clone(), planner.actor().map(|who| world.creature(who)))
    else {
        return;
    };
    let Ok(working) = rules::working(actor, &call, is_spell) else { return };
    for &target in &call.targets {
        if let Target::Creature(who) = target {
            canvas.badge(
                block(world.creature(who).space().footprint()).right_top(),
                0.2,
                icons::CROSSHAIR,
                VIOLET,
            );
        }
    }
    let wanted = match (working.power.aimed(), working.most_picked()) {
        (Aimed::Nowhere, _) => "click to go ahead".into(),
        (Aimed::AtSquare, _) => "click where".into(),
        (Aimed::AtCreatures, 1) => "click a target".into(),
        (Aimed::AtCreatures, most) => format!("click up to {most} targets"),
    };
    let picked = call
        .targets
        .iter()
        .filter_map(
            |&target| if let Target::Creature(who) = target { Some(world.name_of(who)) } else { None },
        )
        .join(", ");
    // In place of the action bar's buttons, where it hides nothing that could be aimed at.
    let place = layout.action_buttons();
    dialog(canvas.painter.ctx(), "aiming", Align2::LEFT_TOP, place.min, VIOLET, |ui| {
        let room = place.size() - floating(VIOLET).total_margin().sum();
        ui.set_min_size(room);
        ui.set_max_width(room.x);
        ui.add_space(if picked.is_empty() { 14.0 } else { 0.0 });
        controls(ui, |ui| {
            ui.add(egui::Label::new(strong(format!("{}: {wanted}", call.name.title()), 14.0)).extend())
                .on_hover_text(describe(&working.power));
            if working.power.concentration && actor.get::<Concentrating>().is_some() {
                ui.add(egui::Label::new(strong("Ends its present concentration", 12.5).color(GOLD)).extend());
            }
            if !picked.is_empty()
                && (chip(ui, format!("Enough: {picked} (Enter)"), true) || tapped(ui.ctx(), Key::Enter))
            {
                intents.write(Command::Act(actor.id, call.clone().into_act(is_spell)).into());
                aim.aiming = None;
            }
            if way_out(ui, "Cancel (Esc)") {
                aim.aiming = None;
            }
        });
    });
}
