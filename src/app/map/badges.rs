//! A token's name below, and the badges round its rim.

use std::f32::consts::PI;

use bevy_egui::egui::{Color32, Pos2, Vec2, vec2};

use super::{canvas::Canvas, tokens::radius};
use crate::{
    app::{icons, theme::*, widgets::abbreviate},
    battle::{
        Concentrating, Countdown, Creature, Helped, Injuries, Life, Lookup, Nerve, Orbiting, Readied,
        Squeezed, Stance, Status, Until, Warged,
    },
    content::{Condition, Knack},
    rules,
};

/// In points to a square. Below it, names would cover the tokens of the next row.
const SMALLEST_NAMED: f32 = 28.0;

pub(super) fn draw(canvas: &Canvas, centre: Pos2, who: Creature) {
    let radius = radius(who);
    if canvas.length(1.0) > SMALLEST_NAMED
        && who.steed().is_none()
        && who.position().inside.is_none_or(|host| host == who.id)
    {
        canvas.label(centre + vec2(0.0, radius + 0.03), &caption(canvas, who), PANEL.gamma_multiply(0.94));
    }
    if who.position().height.0 > 0 && who.steed().is_none() {
        canvas.label(
            centre + vec2(0.0, radius + 0.03 + 20.0 / canvas.view.scale),
            &format!("↑ {}", who.position().height),
            BLUE,
        );
    }
    // They start at the top right, unless a rider sits there.
    let first = if who.rider().is_some() { -0.68 * PI } else { -0.2 * PI };
    for (index, (icon, colour)) in badges(who).enumerate() {
        canvas.badge(
            centre + Vec2::angled(first - index as f32 * 0.33 / radius) * radius,
            0.17,
            icon,
            colour,
        );
    }
}

/// Across the token, clear of the names round it. Neighbours in a row are staggered, since it is wide.
pub(super) fn draw_countdown(canvas: &Canvas, centre: Pos2, who: Creature) {
    let Some(count) = who.get::<Countdown>().filter(|_| canvas.length(1.0) > 20.0) else { return };
    let fate = if who.health().life == Life::Dying { "dies" } else { "wakes" };
    let words = match count.rounds_left(who.world) {
        _ if !who.world.fight().is_on() => format!("{fate} in {}", (count.ends - who.world.now()).roughly()),
        0 => format!("{fate} this round"),
        rounds @ ..100 => format!("{fate} in {rounds}"),
        _ => return,
    };
    let stagger = if who.position().square.x % 2 == 0 { 0.17 } else { -0.17 };
    canvas.label(centre + vec2(0.0, stagger), &words, PANEL);
}

fn caption(canvas: &Canvas, who: Creature) -> String {
    let (name, health) = (who.name().as_str(), who.health());
    let nerve = who
        .get::<Nerve>()
        .filter(|nerve| nerve.borne > 0 && !nerve.broken)
        .map(|nerve| format!(", nerve {}", nerve.points - nerve.borne.min(nerve.points)));
    match (who.position().away, who.rider()) {
        (Some(feet), _) => format!("{name}, {feet} away"),
        (_, Some(rider)) => format!("{} on {name}{}", rider.name(), nerve.unwrap_or_default()),
        _ if health.life == Life::Dying && who.get::<Countdown>().is_none() && !who.is_a_stranger() => {
            format!("{name} {}✓ {}✗", health.death_saves.successes, health.death_saves.failures)
        }
        _ => {
            abbreviate(name, (canvas.length(2.0 * radius(who) + 0.35) / (canvas.text_size() * 0.6)) as usize)
                + &nerve.unwrap_or_default()
        }
    }
}

fn badges(who: Creature<'_>) -> impl Iterator<Item = (&'static str, Color32)> {
    let acting = rules::has_the_turn(who);
    let artifacts = who
        .items()
        .filter(|item| item.kind().artifact)
        .map(|item| if item.is_active() { (icons::SUN, GOLD) } else { (icons::DIAMOND, MUTED) });
    // One badge says enough for a pair that comes together.
    let implied = move |condition| {
        matches!(condition, Condition::Deafened if who.is(Condition::Blinded))
            || matches!(condition, Condition::Frightened if who.is(Condition::Fleeing))
    };
    let conditions = who.conditions().iter().filter(move |&condition| !implied(condition)).map(|condition| {
        (
            icons::condition(condition),
            if matches!(condition, Condition::Hidden | Condition::Invisible) { BLUE } else { RED },
        )
    });
    let stances = who
        .budget()
        .stances
        .iter()
        .filter(move |&stance| {
            acting || matches!(stance, Stance::Dodging | Stance::Charging | Stance::Braced)
        })
        .map(|stance| (icons::stance(stance), BLUE));
    // One that gives a condition has that condition's badge.
    let has_status = |from_a_friend: bool| {
        let speaks_for_itself = |status: &Status| {
            status.gives.has(Knack::Inured)
                || who.causes().iter().any(|cause| cause.1 == Until::Status(status.id))
        };
        who.statuses().iter().any(|status| {
            !speaks_for_itself(status)
                && (who.world.creature(status.origin.by).side() == who.side()) == from_a_friend
        })
    };
    let others = [
        (
            who.world.fight().part.is_some() && who.health().hp > 0 && rules::is_engaged(who),
            icons::SWORD,
            TEXT,
        ),
        (who.exhaustion() > 0, icons::BATTERY_LOW, RED),
        (who.get::<Injuries>().is_some(), icons::BANDAIDS, RED),
        (rules::burden(who).is_some(), icons::BARBELL, GOLD),
        (who.get::<Warged>().is_some(), icons::EYE, VIOLET),
        (who.get::<Concentrating>().is_some(), icons::BRAIN, VIOLET),
        (who.items().any(|item| item.get::<Orbiting>().is_some()), icons::PLANET, VIOLET),
        (has_status(true), icons::SPARKLE, GREEN),
        (has_status(false), icons::SPARKLE, RED),
        (who.get::<Squeezed>().is_some(), icons::ARROWS_IN_LINE_HORIZONTAL, GOLD),
        (who.get::<Readied>().is_some(), icons::TIMER, BLUE),
        (who.get::<Helped>().is_some(), icons::HANDSHAKE, GREEN),
    ];
    artifacts
        .chain(conditions)
        .chain(others.into_iter().filter_map(|(shown, icon, colour)| shown.then_some((icon, colour))))
        .chain(stances)
}
