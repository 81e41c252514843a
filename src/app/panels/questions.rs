//! What floats over the map to be answered or admired: questions, warnings and the result.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Key, Ui, vec2},
};
use itertools::Itertools;

use crate::{
    app::{
        Layer,
        handover::Handover,
        icons,
        keys::tapped,
        layout::{Layout, Surface},
        map::{Aim, Viewport, blow_details, list_prospects},
        session::{Intent, Session, in_play},
        stage::Stage,
        theme::*,
        widgets::*,
    },
    battle::{Lookup, Progress, Readied},
    command::{Act, Answer, Cast, Command, Question, Topic},
    content::Takes,
    names::capitalize,
    rules::{self, LINK_RANGE},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        ((ask, announce_closing_turns).run_if(in_play), announce_winner).in_set(Layer::Panels),
    );
}

fn ask(
    surface: Res<Surface>,
    view: Res<Viewport>,
    stage: Res<Stage>,
    (session, handover): (Res<Session>, Res<Handover>),
    mut aim: ResMut<Aim>,
    mut intents: MessageWriter<Intent>,
) {
    let (ctx, world) = (surface.ctx(), stage.world());
    let question = session.table.question().filter(|_| stage.is_still() && !handover.is_due);
    if question.is_none() && session.risky.is_none() {
        return;
    }
    let concerned = question.map(|question| world.creature(question.who)).or(world.acting());
    let (pivot, at) = view.clear_of(concerned);
    dialog(ctx, "question", pivot, at, GOLD, |ui| {
        ui.set_width(300.0);
        if let Some(seat) = session
            .deciding_seat()
            .filter(|_| question.is_some_and(|question| question.topic != Topic::Direction))
        {
            ui.label(strong(format!("For: {seat}"), 12.5).color(GOLD));
        }
        let intent = match question {
            Some(question) if question.topic == Topic::Legendary => {
                let answer = legendary(ui, world, question).map(Intent::Answer);
                let by_hand = chip(ui, "Aim it on the map, or move after it", false);
                if by_hand {
                    *aim = Aim::stepping_in(question.who);
                }
                answer.or(by_hand.then_some(Intent::Cancel))
            }
            Some(question) => choices(ui, &stage, question).map(Intent::Answer),
            None => warning(ui),
        };
        let cancelled = way_out(ui, "Take the command back (Esc)") || tapped(ctx, Key::Escape);
        intents.write_batch(intent.or(cancelled.then_some(Intent::Cancel)));
    });
}

fn warning(ui: &mut Ui) -> Option<Intent> {
    ui.label(strong("The artifacts will discharge", 17.0));
    ui.label(muted(format!("This brings active artifacts within {LINK_RANGE} of each other. With two, everyone nearby takes 26 to 169 force damage, and the holders are thrown 30 to 105 ft. With more it is far worse.")));
    ui.horizontal(|ui| {
        let confirmed = main_button(ui, "Do it anyway", 36.0).clicked() || tapped(ui.ctx(), Key::Enter);
        confirmed
            .then_some(Intent::Confirm)
            .or(button(ui, "Stay clear", false).clicked().then_some(Intent::Cancel))
    })
    .inner
}

fn legendary(ui: &mut Ui, world: &World, question: &Question) -> Option<Answer> {
    let who = world.creature(question.who);
    let left = rules::legendary_actions_left(who).map(|(left, all)| pips(left, all));
    row(
        ui,
        strong(format!("{}: legendary action?", who.name()), 17.0),
        strong(left.unwrap_or_default(), 15.0).color(GOLD),
    );
    let mut chosen = None;
    for &option in &question.options {
        let Some(Command::Act(_, Act::Use(call))) = rules::legendary_command(who, option) else { continue };
        let Ok(forecast) = rules::forecast(who, &call, false) else { continue };
        let targets = forecast
            .prospects
            .iter()
            .filter(|prospect| prospect.who != who.id)
            .map(|prospect| format!(" → {}", world.name_of(prospect.who)))
            .join("");
        let cost = if let Takes::Legendary(count @ 2..) = forecast.working.power.takes() {
            format!(" ({count})")
        } else {
            String::new()
        };
        let button = ui.add(egui::Button::new(format!("{}{cost}{targets}", call.name.title())).wrap());
        chosen = chosen
            .or(button.on_hover_ui(|ui| list_prospects(ui, world, &forecast)).clicked().then_some(option));
    }
    chosen
        .or((main_button(ui, "Not now", 36.0).clicked() || tapped(ui.ctx(), Key::Enter))
            .then_some(Answer::No))
}

fn choices(ui: &mut Ui, stage: &Stage, question: &Question) -> Option<Answer> {
    let (world, who) = (stage.world(), stage.world().creature(question.who));
    let explanation: String = match &question.topic {
        Topic::OpportunityAttack => "A foe is leaving its reach. Attacking spends its reaction.".into(),
        Topic::Readied => "Its trigger has come. Acting spends its reaction.".into(),
        Topic::LandOnFeet => "The mount is down. Landing on its feet spends the rider's reaction.".into(),
        Topic::UncannyDodge => "Halving this attack's damage spends its reaction.".into(),
        Topic::Direction => "It stands at the very centre of the blast, so the GM decides.".into(),
        Topic::Contest => "Nothing is rolled unless both players agree.".into(),
        Topic::Splinter => "Destroying the shield takes none of it.".into(),
        Topic::LookOut => "A hireling can die instead, and the others will check morale.".into(),
        Topic::Legendary => String::new(),
        Topic::Use(name) => {
            let left = rules::known(who)
                .find(|known| known.name == name)
                .and_then(rules::uses_left)
                .map(|left| format!(" {left} left."));
            let cause = stage
                .cards()
                .last()
                .map(|card| [&card.title].into_iter().chain(card.lines.iter().tail(2)).join(". ") + ".");
            cause.unwrap_or_default() + &left.unwrap_or_default()
        }
    };
    ui.label(strong(format!("{}: {}", who.name(), question.heading()), 17.0));
    ui.label(muted(question.stakes().into_iter().chain([explanation]).join(" ")));
    if question.topic == Topic::Direction {
        return compass(ui, 82.0).map(Answer::Direction);
    }
    if let Some(readied) = who.get::<Readied>().filter(|_| question.topic == Topic::Readied) {
        ui.label(strong(&readied.line, 13.5));
    }
    for option in &question.options {
        if let (Answer::Creature(target), Topic::OpportunityAttack) = (*option, &question.topic)
            && let Some(blow) = rules::parting_blow(who, world.creature(target))
        {
            egui::Frame::new()
                .fill(CARD)
                .corner_radius(8)
                .inner_margin(12)
                .show(ui, |ui| blow_details(ui, world, &blow));
        }
    }
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        for (index, &option) in question.options.iter().enumerate() {
            let label = match option {
                Answer::Creature(hireling) if question.topic == Topic::LookOut => {
                    format!("{} takes it", world.name_of(hireling))
                }
                Answer::Creature(target) => format!("Attack {}", world.name_of(target)),
                Answer::Slot(level) => format!("Level {level} slot"),
                _ => capitalize(&option.print(world)),
            };
            let response = if index == 0 { main_button(ui, &label, 36.0) } else { button(ui, &label, false) };
            chosen = chosen
                .or((response.clicked() || index == 0 && tapped(ui.ctx(), Key::Enter)).then_some(option));
        }
    });
    chosen
}

fn announce_closing_turns(
    surface: Res<Surface>,
    layout: Res<Layout>,
    stage: Res<Stage>,
    mut intents: MessageWriter<Intent>,
) {
    if stage.world().fight().closing {
        dialog(
            surface.ctx(),
            "closing",
            Align2::CENTER_TOP,
            layout.map.center_top() + vec2(0.0, 18.0),
            GOLD,
            |ui| {
                ui.horizontal(|ui| {
                    ui.add(
                        egui::Label::new(strong("The fighting is over. Everyone gets one last turn.", 15.0))
                            .extend(),
                    );
                    intents.write_batch(chip(ui, "Skip them", false).then(|| Command::Stop.into()));
                });
            },
        );
    }
}

pub(super) fn announce_winner(surface: Res<Surface>, layout: Res<Layout>, stage: Res<Stage>) {
    let (ctx, world) = (surface.ctx(), stage.world());
    let just_ended = stage.cards().last().is_some_and(|card| card.is_marker());
    if let (Progress::Over { winner }, true) = (world.fight().progress, just_ended) {
        dialog(ctx, "winner", Align2::CENTER_TOP, layout.map.center_top() + vec2(0.0, 18.0), GOLD, |ui| {
            ui.horizontal(|ui| {
                ui.label(egui::RichText::new(icons::TROPHY).font(solid_icon(28.0)).color(GOLD));
                let result = winner
                    .map_or("The fight is over".into(), |side| format!("Victory: {}", world.side_name(side)));
                ui.add(egui::Label::new(strong(result, 22.0)).extend());
                ui.add(
                    egui::Label::new(muted(format!("in round {}", world.fight().round)).size(14.0)).extend(),
                );
            });
        });
    }
}
