//! A token for each creature, which glides after it wherever it goes.

use std::f32::consts::{PI, TAU};

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Color32, Pos2, Shape, Stroke, emath::easing, vec2},
};
use itertools::Itertools;

use super::{
    Aim, badges,
    canvas::{Canvas, Easel, block},
};
use crate::{
    app::{
        AtTheMap, Layer, Step,
        stage::{Beat, Cut, Revision, Stage},
        theme::*,
        widgets::{health_fraction, portrait},
    },
    battle::{Creature, Displacement, Event, Lookup},
    command::{Cast, CreatureId},
    content::Condition,
    rules,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (recast, set_in_motion, travel).chain().in_set(Step::Animate));
    app.add_systems(
        EguiPrimaryContextPass,
        (draw_tokens.in_set(Layer::Tokens), draw_countdowns.in_set(Layer::Labels)),
    );
}

#[derive(Component)]
pub(super) struct Token {
    who: CreatureId,
    /// In squares.
    centre: Pos2,
    /// How far off the ground it is, from 0 to 1.
    lift: f32,
    /// It was in the last frame. One that comes into view must not glide from where it was.
    is_shown: bool,
}

#[derive(Component)]
struct Motion {
    path: Path,
    timer: Timer,
}

#[derive(Clone, Copy)]
enum Path {
    Glide { from: Pos2 },
    Flight { from: Pos2 },
    Lunge { towards: Pos2 },
}

/// Where tokens are on screen, which trails where their creatures are.
#[derive(SystemParam)]
pub(super) struct Tokens<'w, 's>(Query<'w, 's, &'static Token>);

impl Tokens<'_, '_> {
    pub fn centre(&self, who: CreatureId) -> Option<Pos2> {
        self.0.iter().find(|token| token.who == who && token.is_shown).map(|token| token.centre)
    }
}

/// A rider sits on its mount's shoulder.
pub(super) fn resting_place(who: Creature) -> Pos2 {
    let body = block(who.space().footprint());
    if who.position().inside.is_some() {
        return body.center() + vec2(0.3, 0.1);
    }
    body.center() + who.steed().map_or(egui::Vec2::ZERO, |_| vec2(0.26, -0.26) * body.width())
}

fn recast(
    mut cuts: MessageReader<Cut>,
    stage: Res<Stage>,
    tokens: Query<Entity, With<Token>>,
    mut commands: Commands,
) {
    if cuts.read().count() > 0 || tokens.iter().len() != stage.world().names().count() {
        tokens.iter().for_each(|token| commands.entity(token).despawn());
        for (_, who) in stage.world().names() {
            commands.spawn((
                Token { who, centre: resting_place(stage.world().creature(who)), lift: 0.0, is_shown: false },
                DespawnOnExit(AtTheMap),
            ));
        }
    }
}

fn set_in_motion(
    mut beats: MessageReader<Beat>,
    stage: Res<Stage>,
    tokens: Query<(Entity, &Token)>,
    mut commands: Commands,
) {
    for Beat { event, seconds } in beats.read() {
        for (entity, &Token { who: this, centre: from, .. }) in
            tokens.iter().filter(|(_, token)| token.is_shown)
        {
            let is_carried_by = |who| {
                who == this || stage.world().creature(this).steed().is_some_and(|steed| steed.id == who)
            };
            let path = match *event {
                Event::Displaced { who, how: Displacement::Thrown { .. }, .. } if is_carried_by(who) => {
                    Path::Flight { from }
                }
                Event::Displaced { how: Displacement::Teleported, .. } => continue,
                Event::Mounted { who, .. } | Event::Dismounted { who, .. } if who == this => {
                    Path::Glide { from }
                }
                Event::Stepped { who, .. } | Event::Displaced { who, .. } if is_carried_by(who) => {
                    Path::Glide { from }
                }
                Event::Attacked(ref attack)
                    if attack.who == this
                        && !attack.ranged
                        && stage.world().creature(attack.target).is_present() =>
                {
                    Path::Lunge { towards: resting_place(stage.world().creature(attack.target)) }
                }
                _ => continue,
            };
            commands
                .entity(entity)
                .insert(Motion { path, timer: Timer::from_seconds(*seconds, TimerMode::Once) });
        }
    }
}

fn travel(time: Res<Time>, stage: Res<Stage>, mut tokens: Query<(&mut Token, Option<&mut Motion>)>) {
    for (mut token, motion) in &mut tokens {
        token.is_shown = stage.world().creature(token.who).is_present();
        let home = resting_place(stage.world().creature(token.who));
        (token.centre, token.lift) = motion.filter(|_| token.is_shown).map_or((home, 0.0), |mut motion| {
            let progress = motion.timer.tick(time.delta()).fraction();
            let there_and_back = (progress * PI).sin();
            match motion.path {
                Path::Glide { from } => (from.lerp(home, progress), 0.0),
                Path::Flight { from } => (from.lerp(home, easing::quadratic_out(progress)), there_and_back),
                Path::Lunge { towards } => {
                    (home + (towards - home).normalized() * 0.32 * there_and_back, 0.0)
                }
            }
        });
    }
}

fn draw_tokens(
    easel: Easel,
    stage: Res<Stage>,
    aim: Res<Aim>,
    tokens: Query<&Token>,
    mut able: Local<(Revision, Vec<CreatureId>)>,
) {
    let (canvas, world) = (easel.canvas(), stage.world());
    if able.0 != stage.revision {
        let movers = rules::movers(world)
            .filter(|&who| world.fight().part.is_some() && !who.is_a_stranger() && rules::has_a_choice(who));
        *able = (stage.revision, movers.map(|who| who.id).collect());
    }
    let actor = aim.actor(world).map(|actor| actor.id);
    let shown = (tokens.iter().map(|token| (token, world.creature(token.who))))
        .filter(|(token, who)| {
            who.is_present()
                && who.position().map == stage.map()
                && canvas.shows(egui::Rect::from_pos(token.centre).expand(3.0))
        })
        .sorted_by_key(|(token, who)| {
            (
                who.is_alive(),
                token.lift > 0.01,
                who.steed().is_some() || who.position().inside.is_some(),
                actor == Some(who.id),
                who.id,
            )
        })
        .collect_vec();
    for &(token, who) in &shown {
        if able.1.contains(&who.id) {
            canvas.painter.circle(
                canvas.at(token.centre),
                canvas.length(radius(who) + 0.07),
                GOLD.gamma_multiply(0.55),
                (1.5, GOLD),
            );
        }
        draw_body(&canvas, token, who, actor == Some(who.id), aim.selected == Some(who.id));
    }
    for &(token, who) in shown.iter().filter(|(_, who)| who.is_alive()) {
        badges::draw(&canvas, token.centre, who);
    }
}

/// Over whatever the dying have dropped.
fn draw_countdowns(easel: Easel, stage: Res<Stage>, tokens: Query<&Token>) {
    let canvas = easel.canvas();
    for (token, who) in tokens.iter().map(|token| (token, stage.world().creature(token.who))) {
        if who.is_alive() && who.is_present() && who.position().map == stage.map() {
            badges::draw_countdown(&canvas, token.centre, who);
        }
    }
}

/// In squares.
pub(super) fn radius(who: Creature) -> f32 {
    let side = if who.steed().is_some() { who.stats().size.squares() } else { who.space().side };
    let full = side as f32 / 2.0 - 0.06;
    if who.is_alive() && who.position().is_on_map() { full } else { full * 0.72 }
}

fn draw_body(canvas: &Canvas, token: &Token, who: Creature, acting: bool, selected: bool) {
    let mut painter = canvas.painter.clone();
    let (centre, outer) = (canvas.at(token.centre), canvas.length(radius(who)) * (1.0 + 0.45 * token.lift));
    if !who.is_alive() {
        painter.set_opacity(0.7);
        return portrait(&painter, centre, outer, who);
    }
    if !who.conditions().is_disjoint(Condition::Hidden | Condition::Invisible)
        || who.position().inside.is_some()
    {
        painter.set_opacity(0.6);
    }
    let ring = canvas.length(0.065).max(1.5).min(outer / 5.0);
    let altitude = canvas.length(0.05) * (who.position().height.squares() as f32).sqrt().min(3.0);
    painter.circle_filled(
        centre + vec2(1.0, 2.0) * (ring * 0.7 + 8.0 * token.lift + altitude),
        outer,
        Color32::from_black_alpha(90),
    );
    if acting || selected {
        let colour = if acting { GOLD } else { TEXT };
        painter.circle(
            centre,
            outer + ring * 1.5,
            colour.gamma_multiply(0.25),
            Stroke::new(ring * 0.8, colour),
        );
    }
    painter.circle_filled(centre, outer, BACKDROP);
    portrait(&painter, centre, outer - ring * 1.6, who);
    let Some(health) = health_fraction(who) else {
        painter.circle_stroke(centre, outer - ring * 1.2, Stroke::new(ring, FAINT));
        return;
    };
    let shielded = who.health().temp_hp as f32 / rules::maximum_hp(who) as f32;
    let arc = |share: f32, radius: f32| {
        (0..=48)
            .map(|step| centre + egui::Vec2::angled(TAU * (share * step as f32 / 48.0 - 0.25)) * radius)
            .collect()
    };
    if shielded > 0.0 {
        painter.add(Shape::line(arc(shielded.min(1.0), outer + ring * 0.4), Stroke::new(ring, BLUE)));
    }
    painter.add(Shape::line(arc(health, outer - ring * 0.7), Stroke::new(ring, health_colour(health))));
}
