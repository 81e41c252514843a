//! A token's right-click menu: the GM's edits, and checks.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Align2, DragValue, Key, Pos2, Ui},
};
use itertools::Itertools;
use strum::VariantArray;

use super::Aim;
use crate::{
    app::{
        Layer, Screen, Step,
        gm_tools::{Entries, GmTools},
        session::{Intent, Session},
        stage::{Cut, Stage},
        theme::RAISED,
        widgets::*,
    },
    battle::{Creature, Lookup, Readied},
    command::{Ailment, Arrival, Base, Command, CreatureId, Edit},
    content::{Knack, Takes},
    grid::Feet,
    names::{capitalize, fold},
    rules::{self, Known},
    table::{Habit, Seats},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TokenMenu>();
    let close = |mut menu: ResMut<TokenMenu>| menu.open(None);
    app.add_systems(OnEnter(Screen::Play), close);
    app.add_systems(Update, close.in_set(Step::Animate).run_if(on_message::<Cut>));
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels).run_if(in_state(Screen::Play)));
}

#[derive(Resource, Default)]
pub(super) struct TokenMenu {
    open: Option<(CreatureId, Pos2)>,
    /// The button has gone down outside it, and it closes when that comes up.
    closing: bool,
    entries: Entries,
    /// To push, lift or send it by.
    feet: Option<u32>,
}

impl TokenMenu {
    pub fn open(&mut self, on: Option<(CreatureId, Pos2)>) {
        (self.open, self.closing) = (on, false);
    }

    /// A click that closes the menu should do nothing else.
    pub fn was_open(&self) -> bool {
        self.open.is_some()
    }
}

fn show(
    mut contexts: EguiContexts,
    stage: Res<Stage>,
    mut session: ResMut<Session>,
    mut menu: ResMut<TokenMenu>,
    mut aim: ResMut<Aim>,
    mut intents: MessageWriter<Intent>,
) -> Result {
    let ctx = contexts.ctx_mut()?;
    let Some((who, at)) = menu.open else { return Ok(()) };
    aim.selected = Some(who);
    let in_a_submenu = egui::Popup::is_any_open(ctx);
    let (mut tools, mut steps_in) =
        (GmTools { world: stage.world(), targets: &[who], chosen: Vec::new() }, false);
    let response = dialog(ctx, "token menu", Align2::LEFT_TOP, at, RAISED, |ui| {
        let who = stage.world().creature(who);
        ui.set_width(372.0);
        ui.label(strong(who.name().as_str(), 15.0));
        steps_in = has_something_out_of_turn(who)
            && ui.button("Act in this turn: a legendary action or a reaction").clicked();
        rows(ui, who, &mut tools, &mut menu);
        habits(ui, who, &mut session.table.seats);
    });
    if steps_in {
        *aim = Aim::stepping_in(who);
    }
    let (pressed, released, escaped) = ctx.input(|input| {
        (input.pointer.primary_pressed(), input.pointer.primary_released(), input.key_pressed(Key::Escape))
    });
    menu.closing |= pressed
        && !in_a_submenu
        && !ctx.pointer_interact_pos().is_some_and(|pointer| response.rect.contains(pointer));
    if !tools.chosen.is_empty() || steps_in || escaped || menu.closing && released {
        menu.open(None);
    }
    intents.write_batch(tools.chosen.into_iter().map(Intent::from));
    Ok(())
}

fn has_something_out_of_turn(who: Creature) -> bool {
    let is_for_other_turns =
        |known: Known| matches!(known.power.takes(), Takes::Reaction | Takes::Legendary(_));
    who.world.fight().is_on()
        && who.is_alive()
        && !rules::has_the_turn(who)
        && rules::callable(who).any(is_for_other_turns)
}

fn rows(ui: &mut Ui, who: Creature, tools: &mut GmTools, TokenMenu { entries, feet, .. }: &mut TokenMenu) {
    if who.get::<Readied>().is_some() {
        tools.edit(ui, "The trigger happens", Edit::Trigger);
    }
    tools.hit_points(ui, entries);
    tools.rolls(ui, entries);
    tools.conditions(ui, entries);
    let own = who
        .statuses()
        .iter()
        .filter(|status| !status.gives.has(Knack::Inured))
        .map(|status| &status.gives.name);
    let lasting = own
        .chain(rules::made_by(who).map(|origin| &origin.name))
        .unique_by(|name| name.folded())
        .collect_vec();
    if !lasting.is_empty() {
        ui.horizontal_wrapped(|ui| {
            lasting
                .into_iter()
                .for_each(|name| tools.edit(ui, &format!("End {name}"), Edit::Dispel(name.clone())))
        });
    }
    controls(ui, |ui| {
        let injuries = who.world.rules().lingering_injuries.then_some(Ailment::Injury);
        for ailment in [Ailment::Exhaustion].into_iter().chain(injuries) {
            ui.label(muted(capitalize(&ailment.to_string())));
            tools.edit(ui, "−", Edit::Clear(ailment));
            tools.edit(ui, "+", Edit::Give(ailment));
        }
    });
    controls(ui, |ui| {
        let feet = feet.get_or_insert(10);
        ui.add(DragValue::new(feet).range(5..=1_000_000).suffix(" ft"));
        let pushed =
            egui::Popup::menu(&ui.button("Push…")).show(|ui| compass(ui, 0.0)).and_then(|menu| menu.inner);
        tools.chosen.extend(pushed.map(|way| Command::Edit(who.id, Edit::Push(way, Feet(*feet)))));
        tools.edit(ui, "Lift", Edit::Lift(Feet(*feet)));
        tools.edit(ui, "Send away", Edit::Send(Feet(*feet)));
    });
    controls(ui, |ui| {
        tools.edit(ui, "Give back slots and uses", Edit::Refresh);
        let twin = Arrival { base: Base::Copy(who.id), at: who.position().place(), count: 1, side: None };
        tools.chosen.extend(command_button(ui, who.world, "Add another", Command::Add(twin), false));
        tools.edit(ui, "Remove", Edit::Remove);
    });
}

/// Real dice, and ask, always or never for each thing that it can be asked about.
fn habits(ui: &mut Ui, who: Creature, seats: &mut Seats) {
    ui.collapsing("Dice and reactions", |ui| {
        let real = seats.has_real_dice(who.world, who.id.into());
        if chip(ui, "Real dice", real) {
            seats.set_real_dice(who.id.into(), !real);
        }
        for topic in rules::topics(who) {
            controls(ui, |ui| {
                for &habit in Habit::VARIANTS {
                    if chip(ui, habit.to_string(), seats.habit(who.id, &topic) == habit) {
                        seats.set_habit(who.id, topic.clone(), habit);
                    }
                }
                ui.label(capitalize(&fold(&topic.to_string())));
            });
        }
    });
}
