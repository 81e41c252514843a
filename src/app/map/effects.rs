//! Passing sights: floating numbers, missiles and blasts.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Color32, Pos2, emath::easing, vec2},
};
use itertools::Itertools;

use super::{
    canvas::{Canvas, Easel, block},
    tokens::resting_place,
};
use crate::{
    app::{
        AtTheMap, Layer, Step,
        redraw::Awake,
        stage::{Beat, Cut, Stage},
        theme::*,
    },
    battle::{Creature, Event, Harm, Life, Lookup, Outcome, Whereabouts},
    command::CreatureId,
    content::Condition,
    grid::{MapId, Square},
    names::capitalize,
    view::Fog,
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Ping>().add_systems(Update, (age, spawn, ring).chain().in_set(Step::Animate));
    app.add_systems(EguiPrimaryContextPass, draw.in_set(Layer::Effects));
}

/// Look here.
#[derive(Message, Clone, Copy)]
pub(in crate::app) struct Ping {
    pub map: MapId,
    pub at: Pos2,
}

#[derive(Component)]
#[require(DespawnOnExit::<AtTheMap>(AtTheMap))]
struct Effect {
    at: Pos2,
    look: Look,
    timer: Timer,
}

enum Look {
    Ping,
    Words(String, Color32),
    Missile {
        to: Pos2,
        colour: Color32,
    },
    /// A spell's area, lighting up outward from where it starts.
    Flash {
        squares: Vec<Square>,
        colour: Color32,
    },
    /// The radius is in squares.
    Blast {
        radius: f32,
    },
    Shards {
        radius: f32,
    },
    Range {
        radius: f32,
    },
}

const WORDS_LAST: f32 = 1.3;

fn age(
    time: Res<Time>,
    mut cuts: MessageReader<Cut>,
    mut effects: Query<(Entity, &mut Effect)>,
    mut commands: Commands,
    mut awake: ResMut<Awake>,
) {
    let cut = cuts.read().count() > 0;
    for (entity, mut effect) in &mut effects {
        awake.stay();
        if cut && !matches!(effect.look, Look::Ping) || effect.timer.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}

fn ring(mut pings: MessageReader<Ping>, stage: Res<Stage>, mut commands: Commands, mut awake: ResMut<Awake>) {
    for ping in pings.read().filter(|ping| ping.map == stage.map()) {
        commands.spawn(Effect {
            at: ping.at,
            look: Look::Ping,
            timer: Timer::from_seconds(2.4, TimerMode::Once),
        });
        awake.stay();
    }
}

fn spawn(mut beats: MessageReader<Beat>, stage: Res<Stage>, effects: Query<&Effect>, mut commands: Commands) {
    let world = stage.world();
    // A creature may have gone out of view since the event.
    let is_there = |who: &CreatureId| world.creature(*who).is_present();
    let mut fresh: Vec<Effect> = Vec::new();
    let lasting =
        |seconds, at, look| Effect { at, look, timer: Timer::from_seconds(seconds, TimerMode::Once) };
    for Beat { event, seconds } in beats.read() {
        if let Some((who, text, colour)) = words(event).filter(|(who, ..)| is_there(who)) {
            // Words that come together are stacked, not written over each other.
            let mut at = block(world.creature(who).space().footprint()).center_top() + vec2(0.0, 0.4);
            while effects.iter().chain(&fresh).any(|other| other.at == at && other.timer.fraction() < 0.4) {
                at.y += 0.42;
            }
            fresh.push(lasting(WORDS_LAST, at, Look::Words(text, colour)));
        }
        match event {
            Event::Attacked(attack) if attack.ranged && is_there(&attack.who) && is_there(&attack.target) => {
                let [from, to] = [attack.who, attack.target].map(|who| resting_place(world.creature(who)));
                fresh.push(lasting(*seconds, from, Look::Missile { to, colour: TEXT }));
            }
            Event::Used(usage) => {
                let (from, colour) =
                    (resting_place(world.creature(usage.who)), element_colour(usage.element));
                match usage.area.filter(|area| area.0 == stage.map()) {
                    Some((map, template)) => {
                        let squares = template
                            .squares(world.board(map))
                            .into_iter()
                            .filter(|&square| stage.fog_at(square) == Fog::InSight);
                        let flash = Look::Flash { squares: squares.collect(), colour };
                        fresh.push(lasting(0.9, block(template.source()).center(), flash));
                    }
                    None => {
                        let others = usage.targets.iter().filter(|&target| {
                            *target != usage.who && is_there(target) && is_there(&usage.who)
                        });
                        fresh.extend(others.map(|&target| {
                            lasting(
                                0.4,
                                from,
                                Look::Missile { to: resting_place(world.creature(target)), colour },
                            )
                        }));
                    }
                }
            }
            Event::Consulted(roll) => {
                // Of the GM's own, a distance is measured from the party, and the rest concern whoever they have met.
                let is_concerned = |who: &Creature| {
                    roll.side.map_or(who.identity().hero == roll.feet.is_some(), |side| who.side() == side)
                };
                let mut here = world.living().filter(|who| who.position().map == stage.map());
                let Some(at) = here.find(is_concerned).map(resting_place) else {
                    continue;
                };
                fresh.push(lasting(
                    3.0,
                    at - vec2(0.0, 0.6),
                    Look::Words(format!("{}: {}", roll.table, roll.result), TEXT),
                ));
                fresh.extend(
                    roll.feet.map(|feet| lasting(8.0, at, Look::Range { radius: feet.squares() as f32 })),
                );
            }
            Event::Discharged(discharge) => {
                let spaces = discharge.artifacts.iter().filter_map(|roll| world.item(roll.artifact).space());
                fresh.extend(spaces.map(|space| {
                    let radius = discharge.radius.squares() as f32 + space.side as f32 / 2.0;
                    lasting(seconds * 1.4, block(space.footprint()).center(), Look::Blast { radius })
                }));
            }
            &Event::Shattered { who, shards } => {
                let radius = shards.unwrap_or_default().squares() as f32 + 0.9;
                fresh.push(lasting(
                    seconds * 1.3,
                    resting_place(world.creature(who)),
                    Look::Shards { radius },
                ));
            }
            _ => {}
        }
    }
    commands.spawn_batch(fresh);
}

fn words(event: &Event) -> Option<(CreatureId, String, Color32)> {
    Some(match *event {
        Event::Attacked(ref attack) if attack.outcome == Outcome::Miss => {
            (attack.target, "Miss".into(), TEXT)
        }
        Event::Attacked(ref attack) if attack.outcome == Outcome::Critical => {
            (attack.target, "Critical!".into(), GOLD)
        }
        Event::Used(ref usage) if usage.origin.by == usage.who => {
            (usage.who, usage.origin.name.title(), VIOLET)
        }
        Event::Halted { foe, .. } => (foe, "!".into(), GOLD),
        Event::Averted { who, .. } => (who, "Averted".into(), BLUE),
        Event::Spoiled { who, .. } => (who, "Spell lost".into(), VIOLET),
        Event::Deflected { who, .. } => (who, "Foiled".into(), BLUE),
        Event::TempHpSet { who, temp_hp } => (who, format!("+{temp_hp} temporary"), BLUE),
        Event::Damaged { who, ref harm, .. } => (who, format!("−{}", Harm::total(harm)), RED),
        Event::HitPointsSet { who, hp: hp @ 1.., .. } => (who, format!("{hp} HP"), GREEN),
        Event::Saved { who, success: true, .. } => (who, "Saved".into(), GREEN),
        Event::DeathSavesChanged { who, roll: Some(ref roll), .. } => {
            (who, format!("Death save: {}", roll.total()), VIOLET)
        }
        Event::LifeChanged { who, life: life @ (Life::Dying | Life::Stable), .. } => {
            (who, capitalize(life.into()), GOLD)
        }
        Event::Checked { who, ref roll, .. } if roll.test.doomed.is_none() => {
            (who, roll.total().to_string(), BLUE)
        }
        Event::InjuryGained { who, ref injury, .. } => (who, injury.name.title(), VIOLET),
        Event::ConditionGained { who, condition, .. }
            if !matches!(condition, Condition::Prone | Condition::Unconscious | Condition::Deafened) =>
        {
            (who, capitalize(condition.into()), GOLD)
        }
        Event::ItemMoved { from: Whereabouts::Held { by, .. }, to: Whereabouts::Gone, .. } => {
            (by, "Broken!".into(), BLUE)
        }
        _ => return None,
    })
}

fn draw(easel: Easel, effects: Query<&Effect>) {
    let canvas = easel.canvas();
    for effect in effects.iter().sorted_by_key(|effect| matches!(effect.look, Look::Words(..))) {
        let (at, progress) = (effect.at, effect.timer.fraction());
        match effect.look {
            Look::Words(ref text, colour) => draw_words(&canvas, at, text, colour, progress),
            Look::Ping => {
                for wave in [0.0, 0.33, 0.67].map(|lead| (progress * 3.0 + lead).fract()) {
                    let stroke = (5.0 * (1.0 - wave), GOLD.gamma_multiply(1.0 - progress.powi(6)));
                    canvas.painter.circle_stroke(
                        canvas.at(at),
                        6.0 + wave * canvas.length(1.3).max(50.0),
                        stroke,
                    );
                }
            }
            Look::Flash { ref squares, colour } => draw_flash(&canvas, at, squares, colour, progress),
            Look::Missile { to, colour } => {
                let head = at.lerp(to, progress);
                canvas.line(
                    [head - (to - at).normalized() * 0.55, head],
                    canvas.length(0.06).max(2.0),
                    colour,
                );
            }
            Look::Range { radius } => {
                canvas.painter.circle_stroke(
                    canvas.at(at),
                    canvas.length(radius),
                    (3.0, GOLD.gamma_multiply(1.0 - progress.powi(6))),
                );
            }
            Look::Blast { radius } => draw_blast(&canvas, at, radius, progress),
            Look::Shards { radius } => draw_shards(&canvas, at, radius, progress),
        }
    }
}

fn draw_words(canvas: &Canvas, at: Pos2, text: &str, colour: Color32, progress: f32) {
    let mut painter = canvas.painter.clone();
    painter.set_opacity(1.0 - progress.powi(4));
    let at = canvas.at(at - vec2(0.0, 0.45 * progress.sqrt()));
    let font = bold(canvas.text_size() * 2.0);
    for offset in [vec2(1.5, 1.5), vec2(-1.5, 1.5), vec2(1.5, -1.5), vec2(-1.5, -1.5)] {
        painter.text(at + offset, Align2::CENTER_CENTER, text, font.clone(), BACKDROP);
    }
    painter.text(at, Align2::CENTER_CENTER, text, font, colour);
}

fn draw_flash(canvas: &Canvas, from: Pos2, squares: &[Square], colour: Color32, progress: f32) {
    let reach = squares.iter().map(|&square| block(square).center().distance(from)).fold(1.0, f32::max);
    for &square in squares {
        let age = progress * 1.5 - 0.5 * block(square).center().distance(from) / reach;
        let glow = if age > 0.0 { (1.0 - age).max(0.0) } else { 0.0 };
        canvas.painter.rect_filled(
            canvas.area(block(square)),
            0,
            colour.lerp_to_gamma(Color32::WHITE, glow.powi(6)).gamma_multiply(0.8 * glow),
        );
    }
}

fn draw_blast(canvas: &Canvas, at: Pos2, radius: f32, progress: f32) {
    let fading = 1.0 - progress;
    let front = radius * 1.1 * easing::cubic_out(progress);
    canvas.painter.rect_filled(canvas.view.frame, 0, Color32::WHITE.gamma_multiply(0.22 * fading.powi(5)));
    let rings = [
        (0.0, Color32::WHITE, 1.0),
        (0.35, GOLD, 0.85),
        (0.75, VIOLET, 0.45),
        (0.96, VIOLET, 0.8),
        (1.0, Color32::WHITE, 0.9),
        (1.1, VIOLET, 0.0),
    ];
    let rings = rings
        .map(|(along, colour, strength)| (along * front, colour.gamma_multiply(strength * fading.sqrt())));
    canvas.painter.add(canvas.glow(at, &rings, |_| f32::INFINITY));
}

fn draw_shards(canvas: &Canvas, at: Pos2, radius: f32, progress: f32) {
    const GOLDEN_ANGLE: f32 = 2.399;
    let flown = radius * easing::cubic_out(progress);
    for shard in 0..40 {
        let direction = egui::Vec2::angled(shard as f32 * GOLDEN_ANGLE);
        let colour =
            BLUE.lerp_to_gamma(TEXT, (shard % 3) as f32 / 2.0).gamma_multiply(1.0 - progress.powi(3));
        canvas.arrowhead(at + direction * flown * (0.4 + (shard % 7) as f32 / 10.0), direction, colour);
    }
}
