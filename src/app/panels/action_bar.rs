//! The acting creature, what it has left to spend, and what it can do.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Key, Sense, Ui, vec2},
};

use super::{
    between_fights::BetweenFights,
    seats::Usher,
    slots::{is_for_the_legs, slots},
};
use crate::{
    app::{
        Layer,
        keys::tapped,
        layout::{Layout, Surface},
        map::{Aim, Planner},
        playback::Transport,
        session::{Intent, Session, in_play},
        settings::Settings,
        stage::Stage,
        theme::*,
        widgets::{switch, *},
    },
    battle::{Cost, Creature, Lookup, Progress, Stance},
    command::{Command, CreatureId, Encounter, Start},
    content::{Base, TurnOrder},
    grid::Feet,
    names::capitalize,
    odds,
    rules::{self, Aiming, Choice},
    seats::Seat,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels).run_if(in_play));
}

#[derive(bevy::ecs::system::SystemParam)]
struct Bar<'w, 's> {
    /// Those who will take opening turns.
    openers: Local<'s, Vec<CreatureId>>,
    stage: Res<'w, Stage>,
    session: Res<'w, Session>,
    planner: Res<'w, Planner>,
    settings: ResMut<'w, Settings>,
    aim: ResMut<'w, Aim>,
    between_fights: ResMut<'w, BetweenFights>,
    intents: MessageWriter<'w, Intent>,
    transport: MessageWriter<'w, Transport>,
}

fn show(surface: Res<Surface>, layout: Res<Layout>, mut bar: Bar) {
    panel(surface.ctx(), "action bar", layout.bottom_bar, from_the_right(), |ui| {
        ui.scope(|ui| bar.main_buttons(ui));
        ui.with_layout(across(), |ui| bar.contents(ui));
    });
}

impl Bar<'_, '_> {
    fn main_buttons(&mut self, ui: &mut Ui) {
        let (world, session) = (self.stage.world(), &self.session);
        self.openers.retain(|&opener| world.living().any(|who| who.id == opener));
        let can_start = rules::check(world, &Command::Start(Default::default())).is_ok();
        let mut start = || {
            Command::Start(Start {
                openers: std::mem::take(&mut *self.openers),
                grouped: self.settings.group_initiative,
            })
            .into()
        };
        let moving_on = match rules::passing(world) {
            _ if self.stage.is_for_the_gm() && !world.fight().closing && rules::result(world).is_some() => {
                "End fight  N"
            }
            Command::Next => "Next  N",
            _ => "End turn  N",
        };
        let intent = match world.fight().progress {
            Progress::On if session.paused => {
                main_button(ui, "Let it play on", 58.0).clicked().then_some(Intent::Resume)
            }
            Progress::On if session.awaits_command() => {
                let clicked = main_button(ui, moving_on, 58.0).clicked();
                (clicked || tapped(ui.ctx(), Key::N)).then(|| rules::passing(world).into())
            }
            Progress::On => {
                ui.disable();
                main_button(ui, moving_on, 58.0);
                None
            }
            Progress::NotBegun => {
                (can_start && main_button(ui, "Roll initiative", 58.0).clicked()).then(&mut start)
            }
            Progress::Over { .. } => {
                self.transport.write_batch(
                    main_button(ui, "Watch the replay", 58.0).clicked().then_some(Transport::Watch),
                );
                (odds::is_contested(world) && button(ui, "Fight again", false).clicked()).then(&mut start)
            }
        };
        self.intents.write_batch(intent);
    }

    fn contents(&mut self, ui: &mut Ui) {
        let world = self.stage.world();
        let mut usher = Usher::new(&self.session, &self.settings);
        let Some(actor) = self.aim.actor(world).filter(|actor| !actor.is_a_stranger()) else {
            ui.vertical(|ui| egui::ScrollArea::vertical().show(ui, |ui| usher.sides_in_brief(ui)));
            self.intents.write_batch(usher.finish());
            if world.fight().is_on() {
                return;
            }
            ui.add_space(12.0);
            if world.rules().opening_turns && world.fight().progress == Progress::NotBegun {
                choose_openers(ui, world, &mut self.openers);
            }
            self.intents.write_batch(choose_roll(ui, world).map(Intent::from));
            self.between_fights.is_open ^=
                button(ui, "Between fights", self.between_fights.is_open).clicked();
            let hint = match world.creatures().next() {
                Some(_) => "Out of combat, anyone acts freely: click a token, then a square.",
                None => "This map has nobody on it. Add creatures from the Bestiary tab.",
            };
            ui.vertical(|ui| {
                ui.add_space(6.0);
                if world.rules().initiative != TurnOrder::Phased {
                    switch(ui, "Group initiative", &mut self.settings.group_initiative)
                        .on_hover_text("Like monsters share one roll");
                }
                ui.add(egui::Label::new(muted(hint)).wrap());
            });
            return;
        };
        let seat = self.session.table.seats().of(actor);
        summary(ui, actor, seat);
        if *seat == Seat::Bot && world.fight().is_on() {
            ui.label(muted("The computer is playing this one.").size(14.0));
            if button(ui, "Take over", false).clicked() {
                usher.take_over(actor);
            }
            self.intents.write_batch(usher.finish());
            return;
        }
        if !self.session.awaits_command() {
            ui.disable();
        }
        let planned = self
            .planner
            .plan
            .as_ref()
            .and_then(|plan| Some(plan.as_ref().ok()?.blow.as_ref()?.weapon.clone()));
        let lit = self
            .aim
            .aiming
            .clone()
            .or(planned.map(Aiming::Attack))
            .map(Choice::Aim)
            .or(self.aim.form.map(Choice::Form));
        let picked = slots(ui, actor, lit.as_ref());
        let doer = if picked.as_ref().is_some_and(is_for_the_legs) { Planner::mover(actor) } else { actor };
        match picked {
            Some(Choice::Aim(aiming)) => {
                (self.aim.aiming, self.aim.form) =
                    (Some(aiming).filter(|aiming| Some(aiming) != self.aim.aiming.as_ref()), None)
            }
            Some(Choice::Form(form)) => {
                (self.aim.aiming, self.aim.form) =
                    (None, Some(form).filter(|&form| Some(form) != self.aim.form))
            }
            Some(Choice::Act(act)) => drop(self.intents.write(Command::Act(doer.id, act).into())),
            None => {}
        }
    }
}

fn choose_openers(ui: &mut Ui, world: &World, openers: &mut Vec<CreatureId>) {
    let label =
        if openers.is_empty() { "Opening turns".into() } else { format!("Opening turns: {}", openers.len()) };
    let menu = egui::Popup::menu(&button(ui, &label, !openers.is_empty())).align(egui::RectAlign::TOP);
    menu.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.label(muted("Who starts the fight? They act in round 0."));
        egui::ScrollArea::vertical().max_height(480.0).show(ui, |ui| {
            for who in world.living() {
                toggle(ui, who.name().as_str(), who.id, openers);
            }
        });
    });
}

fn choose_roll(ui: &mut Ui, world: &World) -> Option<Command> {
    let labels = ["Surprise", "Distance indoors", "Distance outdoors", "Reaction"];
    let rolls =
        labels.into_iter().zip(Encounter::ALL).map(|(label, &roll)| (label.to_owned(), Command::Roll(roll)));
    command_menu(ui, "Roll for…", rolls.filter(|(_, roll)| rules::check(world, roll).is_ok()).collect())
}

/// With no commands, there is no button.
fn command_menu(ui: &mut Ui, label: &str, commands: Vec<(String, Command)>) -> Option<Command> {
    let opener = (!commands.is_empty()).then(|| button(ui, label, false))?;
    let menu = egui::Popup::menu(&opener).align(egui::RectAlign::TOP);
    menu.show(|ui| commands.into_iter().filter(|(label, _)| chip(ui, label, false)).last())?
        .inner
        .map(|entry| entry.1)
}

fn summary(ui: &mut Ui, who: Creature, seat: &Seat) {
    let (rect, _) = ui.allocate_exact_size(vec2(284.0, 66.0), Sense::hover());
    let (painter, words) = (ui.painter(), rect.min + vec2(68.0, 0.0));
    portrait(painter, rect.left_center() + vec2(28.0, 0.0), 27.0, who);
    pill(painter, rect.left_bottom() + vec2(28.0, -4.0), &abbreviate(&seat.to_string(), 9), 10.5, GOLD);
    let name = fitted(
        painter,
        words + vec2(0.0, 21.0),
        Align2::LEFT_BOTTOM,
        who.name().as_str(),
        bold(16.5),
        TEXT,
        104.0,
    );
    let figures = format!("{} HP · AC {}", hit_points(who), rules::armor(who).class());
    fitted(
        painter,
        name.right_bottom() + vec2(8.0, -1.0),
        Align2::LEFT_BOTTOM,
        &figures,
        regular(12.0),
        MUTED,
        rect.right() - name.right(),
    );

    if who.world.fight().is_on()
        && !rules::has_the_turn(who)
        && !who.budget().stances.contains(Stance::Roaming)
    {
        let legendary = rules::legendary_actions_left(who)
            .map(|(left, all)| format!("Legendary actions {}", pips(left, all)));
        painter.text(
            words + vec2(0.0, 36.0),
            Align2::LEFT_CENTER,
            legendary.unwrap_or("Reacting".into()),
            regular(12.5),
            GOLD,
        );
        painter.text(
            words + vec2(0.0, 56.0),
            Align2::LEFT_CENTER,
            "Esc hands the turn back",
            regular(12.0),
            MUTED,
        );
        return;
    }
    let budget = who.budget();
    let attacks = budget.attacks_left.saturating_add(budget.extra_attacks);
    let mut at = words + vec2(5.0, 36.0);
    let costs = [(Cost::Action, GREEN), (Cost::Bonus, GOLD), (Cost::Reaction, VIOLET)];
    for (cost, colour) in costs
        .into_iter()
        .filter(|&(cost, _)| cost != Cost::Bonus || who.world.rules().base == Base::FifthEdition)
    {
        let more_attacks = cost == Cost::Action && attacks > 0;
        let left = !budget.spent.contains(cost) || more_attacks;
        painter.circle(at, 4.0, if left { colour } else { PANEL }, (1.0, if left { colour } else { FAINT }));
        let label = if more_attacks { format!("Attack ×{attacks}") } else { capitalize(cost.into()) };
        at.x = painter
            .text(
                at + vec2(9.0, 0.0),
                Align2::LEFT_CENTER,
                label,
                regular(12.0),
                if left { MUTED } else { FAINT },
            )
            .right()
            + 16.0;
    }
    let mover = Planner::mover(who);
    let (left, budget) = (rules::movement_left(mover), mover.budget());
    let whole = (left + budget.moved).max(Feet(1));
    let bar = egui::Rect::from_min_size(words + vec2(0.0, 54.0), vec2(134.0, 6.0));
    meter(painter, bar, left.0 as f32 / whole.0 as f32, BLUE);
    painter.text(
        bar.right_center() + vec2(8.0, 0.0),
        Align2::LEFT_CENTER,
        format!("{} of {}", left.0, left + budget.moved),
        regular(12.0),
        MUTED,
    );
}
