//! The lines between creatures: a warg's tether, a grapple, help, and a readied action's trigger.

use bevy::prelude::{App, IntoScheduleConfigs, Res};
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{Pos2, vec2},
};
use itertools::Itertools;

use super::{
    canvas::{Canvas, Easel},
    tokens::{Tokens, radius},
};
use crate::{
    app::{Layer, stage::Stage, theme::*},
    battle::{Creature, Grappled, Helped, Lookup, Readied, WargLink},
    command::{CreatureId, Trigger},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (draw_lines.in_set(Layer::Marks), draw_grapples.in_set(Layer::Labels)),
    );
}

/// Where a creature's token is, if it is on the map in view.
fn token(stage: &Stage, tokens: &Tokens, who: CreatureId) -> Option<Pos2> {
    tokens.centre(who).filter(|_| stage.world().creature(who).position().map == stage.map())
}

fn draw_lines(easel: Easel, stage: Res<Stage>, tokens: Tokens) {
    let canvas = easel.canvas();
    for who in stage.world().living() {
        let ends = |other| Some([token(&stage, &tokens, who.id)?, token(&stage, &tokens, other)?]);
        if let Some((link, ends)) = who.get::<WargLink>().and_then(|link| Some((link, ends(link.beast)?))) {
            draw_tether(&canvas, ends, who, stage.world().creature(link.beast));
        }
        for ends in
            who.get::<Helped>().into_iter().flat_map(|helped| helped.iter()).filter_map(|help| ends(help.by))
        {
            canvas.dotted(&ends, GREEN);
        }
        if let Some(readied) = who.get::<Readied>()
            && let Some(centre) = token(&stage, &tokens, who.id)
        {
            let triggers = readied.triggers.iter().map(|trigger| trigger.print(stage.world())).join(", or ");
            canvas.label(centre + vec2(0.0, radius(who) + 0.4), &format!("Ready: {triggers}"), BLUE);
        }
        for trigger in who.get::<Readied>().into_iter().flat_map(|readied| &readied.triggers) {
            if let Trigger::Near(other) = *trigger {
                ends(other).into_iter().for_each(|ends| canvas.dashed(ends, BLUE));
            }
        }
    }
}

/// It sags like a rope.
fn draw_tether(canvas: &Canvas, [from, to]: [Pos2; 2], warger: Creature, beast: Creature) {
    let sag = (from.distance(to) * 0.1).min(1.2);
    let along = |t: f32| from.lerp(to, t) + vec2(0.0, 4.0 * sag * t * (1.0 - t));
    canvas.dotted(&(0..=24).map(|step| along(step as f32 / 24.0)).collect_vec(), VIOLET);
    if let Some(feet) =
        warger.world.distance(warger.space(), beast.space()).filter(|_| from.distance(to) > 2.5)
    {
        canvas.label(along(0.5), &format!("warg {feet}"), VIOLET);
    }
}

fn draw_grapples(easel: Easel, stage: Res<Stage>, tokens: Tokens) {
    let (canvas, world) = (easel.canvas(), stage.world());
    for who in world.living().filter(|who| who.get::<Grappled>().is_some()) {
        let Some(centre) = token(&stage, &tokens, who.id) else { continue };
        if let Some(grappler) = who.get::<Grappled>().and_then(|hold| token(&stage, &tokens, hold.by)) {
            let towards = (grappler - centre).normalized();
            for side in [-0.11, 0.11] {
                let rim = centre + towards * radius(who) + towards.rot90() * side;
                canvas.line([rim - towards * 0.12, rim + towards * 0.3], canvas.length(0.08), GOLD);
            }
        }
    }
}
