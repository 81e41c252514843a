//! Says it before it happens: where a creature can go, the path, and the odds of the blow.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Color32, Stroke, Ui, vec2},
};
use itertools::Itertools;

use super::{
    Aim,
    canvas::{Canvas, Easel, block, outline},
    plan::{Plan, Planner},
    pointer::Pointer,
    tokens::{radius, resting_place},
};
use crate::{
    app::{Layer, Screen, icons, stage::Stage, theme::*, widgets::*},
    battle::{Creature, DamagePart, Lookup},
    command::{Act, Cast, Command},
    dice::{Edge, ExtraDice, signed},
    grid::{Place, Square},
    log::{armor_class, damage_formula, describe_effect},
    names::capitalize,
    rules::{self, Aiming, Blow},
};

pub(super) fn picture(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw_reachable.in_set(Layer::Marks));
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (
            draw_path.after(draw_reachable).in_set(Layer::Marks),
            (draw_warnings, show_odds).in_set(Layer::Labels),
        )
            .run_if(in_state(Screen::Play)),
    );
    app.add_systems(EguiPrimaryContextPass, name_the_hovered.in_set(Layer::Labels));
}

const REACHABLE: Color32 = Color32::from_rgba_premultiplied(8, 24, 48, 44);

/// As far, in squares, as anything is aimed at a square.
const NEARBY: i32 = 6;

fn planned<'w>(stage: &'w Stage, planner: &'w Planner) -> Option<(Creature<'w>, &'w Plan)> {
    let plan = planner.plan.as_ref()?.as_ref().ok()?;
    Some((stage.world().creature(plan.leader.or(planner.actor())?), plan))
}

fn draw_reachable(easel: Easel, stage: Res<Stage>, planner: Res<Planner>, aim: Res<Aim>) {
    let (canvas, world) = (easel.canvas(), stage.world());
    let Some(actor) =
        planner.actor().map(|who| world.creature(who)).filter(|actor| actor.position().map == stage.map())
    else {
        return;
    };
    let body = actor.space().footprint();
    let region: BTreeSet<_> = match &aim.aiming {
        Some(aiming @ (Aiming::Dismount | Aiming::Portal)) => {
            let allowed = |&square: &Square| {
                aiming
                    .at_place(actor.position().place().at(square))
                    .is_some_and(|act| rules::check(world, &Command::Act(actor.id, act)).is_ok())
            };
            body.grown(NEARBY).squares().filter(allowed).collect()
        }
        Some(Aiming::Power { .. }) => return,
        _ if world.fight().is_on() => {
            planner.reachable().iter().flat_map(|&origin| body.at(origin).squares()).collect()
        }
        _ => return,
    };
    for &square in &region {
        canvas.painter.rect_filled(canvas.area(block(square).shrink(0.04)), canvas.length(0.09), REACHABLE);
    }
    for edge in outline(&region) {
        canvas.painter.line_segment(edge.map(|end| canvas.at(end)), Stroke::new(2.0, BLUE));
    }
}

fn path_colour(plan: &Plan) -> Color32 {
    match plan {
        Plan { sets_off_artifacts: true, .. } => VIOLET,
        Plan { dashes: true, .. } => GOLD,
        _ => Color32::WHITE,
    }
}

fn draw_path(easel: Easel, stage: Res<Stage>, planner: Res<Planner>, aim: Res<Aim>) {
    let canvas = easel.canvas();
    let Some((actor, plan)) = planned(&stage, &planner) else { return };
    let centre = |square| block(actor.space().footprint().at(square)).center();
    let here = |place: &Place| (place.map == stage.map()).then(|| centre(place.square));
    let path = [actor.position().place()].iter().chain(&plan.path).filter_map(here).collect_vec();
    canvas.dotted(&path, path_colour(plan));
    for flag in aim.waypoints.iter().filter_map(here).chain(plan.mark.map(|mark| block(mark.square).center()))
    {
        canvas.badge(flag, 0.22, icons::FLAG, TEXT);
    }
    let Some(&end) = path.last() else { return };
    if let Some(blow) = &plan.blow {
        let target = stage.world().creature(blow.target);
        canvas.dashed([end, resting_place(target)], RED);
        canvas.painter.circle_stroke(
            canvas.at(resting_place(target)),
            canvas.length(radius(target) + 0.09),
            Stroke::new(3.0, RED),
        );
    }
    if !plan.path.is_empty() {
        let (mut ghost, size) =
            (canvas.painter.clone(), canvas.length(radius(actor.steed().unwrap_or(actor)) - 0.06));
        ghost.set_opacity(0.65);
        portrait(&ghost, canvas.at(end), size, actor.steed().unwrap_or(actor));
        ghost.circle_stroke(canvas.at(end), size, Stroke::new(1.5, TEXT));
    }
}

fn draw_warnings(easel: Easel, stage: Res<Stage>, planner: Res<Planner>, pointer: Res<Pointer>) {
    let canvas = easel.canvas();
    if let (Some(Err(refusal)), Some(spot)) = (&planner.plan, pointer.spot) {
        canvas.label(spot - vec2(0.0, 26.0 / canvas.view.scale), &capitalize(&refusal.to_string()), PANEL);
    }
    let Some((actor, plan)) = planned(&stage, &planner) else { return };
    let body = |square| block(actor.space().footprint().at(square));
    for &(foe, square) in &plan.provokes {
        warn_of_opportunity(&canvas, stage.world().creature(foe), body(square).center());
    }
    if let Some(end) = plan.path.iter().rfind(|step| step.map == stage.map()).map(|step| step.square) {
        let text = match plan {
            Plan { sets_off_artifacts: true, .. } => format!("{}: the artifacts discharge here", plan.cost),
            _ if plan.path.last().is_some_and(|last| last.map != stage.map()) => {
                format!("Through the portal, {}", plan.cost)
            }
            Plan { is_cut_short: true, .. } => format!("A roll at {end}, and then on to the flag"),
            Plan { halts: true, .. } => format!("A foe comes into view at {end}"),
            Plan { commands, .. } if matches!(commands[..], [Command::Act(_, Act::Charge(_))]) => {
                format!("Charge, {}", plan.cost)
            }
            Plan { squeezes: true, .. } => format!("Squeeze to {end}, {}", plan.cost),
            Plan { dashes: true, .. } => format!("Dash to {end}, {}", plan.cost),
            _ => format!("{end}, {}", plan.cost),
        };
        canvas.label(body(end).center_bottom(), &text, path_colour(plan));
    }
}

fn warn_of_opportunity(canvas: &Canvas, foe: Creature, at: egui::Pos2) {
    canvas.dashed([resting_place(foe), at], RED);
    canvas.badge(at.lerp(resting_place(foe), 0.45), 0.19, icons::SWORD, RED);
    canvas.label(
        resting_place(foe) + vec2(0.0, radius(foe) + 0.03),
        &format!("Provokes {}", foe.name()),
        RED,
    );
}

fn show_odds(easel: Easel, stage: Res<Stage>, planner: Res<Planner>) {
    let canvas = easel.canvas();
    if let Some((actor, plan @ Plan { blow: Some(blow), .. })) = planned(&stage, &planner) {
        let (pivot, at) = clearest_place(&canvas, actor, plan, stage.world().creature(blow.target));
        let card =
            egui::Area::new("odds".into()).order(egui::Order::Tooltip).interactable(false).fade_in(false);
        card.pivot(pivot).fixed_pos(at).constrain_to(canvas.view.frame).show(canvas.painter.ctx(), |ui| {
            floating(RAISED).show(ui, |ui| blow_details(ui, stage.world(), blow));
        });
    }
}

/// Where, round the target, a card hides least: the attacker and its path above all.
fn clearest_place(canvas: &Canvas, actor: Creature, plan: &Plan, target: Creature) -> (Align2, egui::Pos2) {
    const CARD: egui::Vec2 = vec2(300.0, 170.0);
    let around = canvas.area(block(target.space().footprint()).expand(1.15));
    let way = plan.path.iter().map(|step| block(step.square).center()).chain([resting_place(actor)]);
    let others = actor.world.living().map(resting_place);
    let at_stake = way.map(|spot| (spot, 5)).chain(others.map(|spot| (spot, 1))).collect_vec();
    let hidden = |&(pivot, at): &(Align2, egui::Pos2)| {
        let card = pivot.anchor_size(at, CARD);
        let covered =
            at_stake.iter().filter(|&&(spot, _)| card.expand(canvas.length(0.4)).contains(canvas.at(spot)));
        (!canvas.view.frame.contains_rect(card), covered.map(|(_, weight)| weight).sum::<u32>())
    };
    let places = [
        (Align2::CENTER_BOTTOM, around.center_top()),
        (Align2::CENTER_TOP, around.center_bottom()),
        (Align2::RIGHT_BOTTOM, around.left_center()),
        (Align2::LEFT_BOTTOM, around.right_center()),
        (Align2::RIGHT_TOP, around.left_center()),
        (Align2::LEFT_TOP, around.right_center()),
    ];
    places.into_iter().min_by_key(hidden).unwrap_or(places[0])
}

/// The chance to hit, and everything that goes into it.
pub(in crate::app) fn blow_details(ui: &mut Ui, world: &World, blow: &Blow) {
    ui.set_width(270.0);
    ui.spacing_mut().item_spacing.y = 4.0;
    let (chance, target) = (blow.chance_to_hit(), world.creature(blow.target));
    let heading = strong(format!("{} → {}", blow.weapon.title(), world.name_of(blow.target)), 14.5);
    let odds = if target.is_a_stranger() { String::new() } else { format!("{:.0}%", chance * 100.0) };
    row(ui, heading, strong(odds, 17.0).color(health_colour(chance)));
    let mut fact = |what: String, value: String| row(ui, muted(capitalize(&what)), strong(value, 12.5));
    for ExtraDice { source, sign, dice } in &blow.test.extra {
        fact(source.to_string(), format!("{}{dice}", if *sign < 0 { "−" } else { "+" }));
    }
    let modifiers = &blow.test.modifiers;
    fact(
        if modifiers.is_empty() { "To hit".into() } else { modifiers.to_string() },
        signed(modifiers.total()),
    );
    if !target.is_a_stranger() {
        fact(armor_class(&blow.armor), blow.armor.class().to_string());
        fact("Hit points".into(), hit_points(target));
    }
    for (sources, effect) in [(&blow.test.advantage, "Advantage"), (&blow.test.disadvantage, "Disadvantage")]
    {
        if !sources.is_empty() {
            fact(
                sources.iter().join(", "),
                if blow.test.edge() == Edge::Even { format!("{effect}, cancelled") } else { effect.into() },
            );
        }
    }
    if let Some(effect) = blow.instead_of_damage {
        return fact(effect.into(), String::new());
    }
    let formula = |parts: &[DamagePart]| parts.iter().map(damage_formula).join("\n");
    for effect in blow.working.iter().flat_map(|working| &working.power.effects) {
        fact(format!("On a hit: {}", describe_effect(effect)), String::new());
    }
    let damage = blow.full_damage(world);
    if damage.is_empty() {
        return;
    }
    fact("Damage".into(), formula(&damage));
    for defence in
        damage.iter().filter_map(|part| rules::defend(target, (part.kind, 1), &blow.facts).defence).unique()
    {
        fact(format!("{} is {defence}", target.name()), String::new());
    }
    if let Some(rule) = blow.doubled_by {
        fact(rule.into(), "× 2".into());
    }
    if blow.critical_from <= 20 {
        fact(
            if blow.any_hit_is_critical { "Any hit is critical" } else { "Critical" }.into(),
            formula(&blow.critical_damage(world)),
        );
    }
}

fn name_the_hovered(easel: Easel, stage: Res<Stage>, planner: Res<Planner>, pointer: Res<Pointer>) {
    let canvas = easel.canvas();
    if let Some(who) = pointer
        .over
        .map(|who| stage.world().creature(who))
        .filter(|who| who.is_alive() && who.position().away.is_none())
        && planner.plan.is_none()
    {
        let text = if who.is_a_stranger() {
            who.name().to_string()
        } else {
            format!("{} · {} HP", who.name(), hit_points(who))
        };
        canvas.label(resting_place(who) + vec2(0.0, radius(who) + 0.03), &text, TEXT);
    }
}
