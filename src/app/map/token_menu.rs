//! A token's right-click menu: the GM's edits, and checks.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Align2, DragValue, Key, Pos2, Ui},
};

use super::Aim;
use crate::{
    app::{Layer, Screen, session::Intent, stage::Stage, theme::RAISED, widgets::*},
    battle::{Creature, Life, Lookup, Readied},
    command::{Ailment, Check, Command, CreatureId, Edit},
    content::{Ability, Aptitude, Condition},
    grid::Feet,
    names::capitalize,
};

pub(super) fn plugin(app: &mut App) {
    let entries = Entries { points: 5, feet: 10, aptitude: Ability::Str.into(), dc: 10 };
    app.insert_resource(TokenMenu { open: None, closing: false, entries });
    app.add_systems(OnEnter(Screen::Play), |mut menu: ResMut<TokenMenu>| menu.open(None));
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels).run_if(in_state(Screen::Play)));
}

#[derive(Resource)]
pub(super) struct TokenMenu {
    open: Option<(CreatureId, Pos2)>,
    /// The button has gone down outside it, and it closes when that comes up.
    closing: bool,
    entries: Entries,
}

/// The numbers in the menu, kept from one use to the next.
struct Entries {
    points: u32,
    feet: u32,
    aptitude: Aptitude,
    dc: i16,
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
    mut menu: ResMut<TokenMenu>,
    mut aim: ResMut<Aim>,
    mut intents: MessageWriter<Intent>,
) -> Result {
    let ctx = contexts.ctx_mut()?;
    let Some((who, at)) = menu.open else { return Ok(()) };
    aim.selected = Some(who);
    let (in_a_submenu, mut rows) =
        (egui::Popup::is_any_open(ctx), Rows { who: stage.world().creature(who), chosen: None });
    let response =
        dialog(ctx, "token menu", Align2::LEFT_TOP, at, RAISED, |ui| rows.show(ui, &mut menu.entries));
    let (pressed, released, escaped) = ctx.input(|input| {
        (input.pointer.primary_pressed(), input.pointer.primary_released(), input.key_pressed(Key::Escape))
    });
    menu.closing |= pressed
        && !in_a_submenu
        && !ctx.pointer_interact_pos().is_some_and(|pointer| response.rect.contains(pointer));
    if rows.chosen.is_some() || escaped || menu.closing && released {
        menu.open(None);
    }
    intents.write_batch(rows.chosen.map(Intent::from));
    Ok(())
}

struct Rows<'w> {
    who: Creature<'w>,
    chosen: Option<Command>,
}

impl Rows<'_> {
    fn offer(&mut self, ui: &mut Ui, label: &str, command: Command, lit: bool) {
        self.chosen = command_button(ui, self.who.world, label, command, lit).or(self.chosen.take());
    }

    fn edit(&mut self, ui: &mut Ui, label: &str, edit: Edit) {
        self.offer(ui, label, Command::Edit(self.who.id, edit), false);
    }

    fn show(&mut self, ui: &mut Ui, entries: &mut Entries) {
        let who = self.who;
        ui.set_width(330.0);
        ui.label(strong(who.name().as_str(), 15.0));
        if who.get::<Readied>().is_some() {
            self.edit(ui, "The trigger happens", Edit::Trigger);
        }
        ui.horizontal(|ui| {
            ui.add(DragValue::new(&mut entries.points).range(1..=9999).suffix(" HP"));
            self.edit(ui, "Damage", Edit::Damage(entries.points, None));
            self.edit(ui, "Heal", Edit::Heal(entries.points));
            if who.health().life != Life::Up {
                self.edit(ui, "Revive", Edit::Revive);
            }
        });
        ui.horizontal(|ui| {
            aptitude_menu(ui, &mut entries.aptitude);
            ui.add(DragValue::new(&mut entries.dc).range(1..=40).prefix("DC "));
            self.offer(
                ui,
                "Roll check",
                Command::Check(who.id, Check { dc: Some(entries.dc), ..Check::of(entries.aptitude) }),
                false,
            );
        });
        ui.horizontal_wrapped(|ui| {
            for &condition in Condition::ALL {
                let edit = if who.is(condition) { Edit::Clear } else { Edit::Give };
                self.offer(
                    ui,
                    &capitalize(condition.into()),
                    Command::Edit(who.id, edit(Ailment::Condition(condition))),
                    who.is(condition),
                );
            }
        });
        ui.horizontal(|ui| {
            let injuries = who.world.rules().lingering_injuries.then_some(Ailment::Injury);
            for ailment in [Ailment::Exhaustion].into_iter().chain(injuries) {
                ui.label(muted(capitalize(&ailment.to_string())));
                self.edit(ui, "−", Edit::Clear(ailment));
                self.edit(ui, "+", Edit::Give(ailment));
            }
        });
        ui.horizontal(|ui| {
            ui.add(DragValue::new(&mut entries.feet).range(5..=1_000_000).suffix(" ft"));
            let pushed = egui::Popup::menu(&ui.button("Push…"))
                .show(|ui| compass(ui, 0.0))
                .and_then(|menu| menu.inner);
            self.chosen = pushed
                .map(|way| Command::Edit(who.id, Edit::Push(way, Feet(entries.feet))))
                .or(self.chosen.take());
            self.edit(ui, "Send away", Edit::Send(Feet(entries.feet)));
            self.edit(ui, "Remove", Edit::Remove);
        });
    }
}
