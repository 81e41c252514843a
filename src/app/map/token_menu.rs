//! A token's right-click menu: the GM's edits.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Align2, Key, Pos2, Ui},
};

use super::Aim;
use crate::{
    app::{Layer, Screen, session::Intent, stage::Stage, theme::RAISED, widgets::*},
    battle::{Creature, Life, Lookup},
    command::{Ailment, Command, CreatureId, Edit},
    content::Condition,
    names::capitalize,
    rules,
};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(TokenMenu { open: None, closing: false, points: 5 });
    app.add_systems(OnEnter(Screen::Play), |mut menu: ResMut<TokenMenu>| menu.open(None));
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels).run_if(in_state(Screen::Play)));
}

#[derive(Resource)]
pub(super) struct TokenMenu {
    open: Option<(CreatureId, Pos2)>,
    /// The button has gone down outside it, and it closes when that comes up.
    closing: bool,
    /// Of damage or healing.
    points: u32,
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
    let mut chosen = None;
    let response = dialog(ctx, "token menu", Align2::LEFT_TOP, at, RAISED, |ui| {
        chosen = edits(ui, stage.world().creature(who), &mut menu.points)
    });
    let (pressed, released, escaped) = ctx.input(|input| {
        (input.pointer.primary_pressed(), input.pointer.primary_released(), input.key_pressed(Key::Escape))
    });
    menu.closing |=
        pressed && !ctx.pointer_interact_pos().is_some_and(|pointer| response.rect.contains(pointer));
    if chosen.is_some() || escaped || menu.closing && released {
        menu.open(None);
    }
    intents.write_batch(chosen.map(|edit| Command::Edit(who, edit).into()));
    Ok(())
}

fn edits(ui: &mut Ui, who: Creature, points: &mut u32) -> Option<Edit> {
    let mut chosen = None;
    let mut offer = |ui: &mut Ui, label: &str, edit: Edit, lit: bool| {
        let refusal = rules::check(who.world, &Command::Edit(who.id, edit.clone())).err();
        let button = ui.add_enabled(refusal.is_none(), egui::Button::new(label).selected(lit));
        if button
            .on_disabled_hover_text(refusal.map_or(String::new(), |refusal| capitalize(&refusal.to_string())))
            .clicked()
        {
            chosen = Some(edit);
        }
    };
    ui.label(strong(who.name().as_str(), 15.0));
    ui.horizontal(|ui| {
        ui.add(egui::DragValue::new(points).range(1..=9999).suffix(" HP"));
        offer(ui, "Damage", Edit::Damage(*points, None), false);
        offer(ui, "Heal", Edit::Heal(*points), false);
    });
    for conditions in Condition::ALL.chunks(3) {
        ui.horizontal(|ui| {
            for &condition in conditions {
                let edit = if who.is(condition) { Edit::Clear } else { Edit::Give };
                offer(
                    ui,
                    &capitalize(condition.into()),
                    edit(Ailment::Condition(condition)),
                    who.is(condition),
                );
            }
        });
    }
    ui.horizontal(|ui| {
        ui.label(muted(format!("Exhaustion {}", who.exhaustion())));
        offer(ui, "−", Edit::Clear(Ailment::Exhaustion), false);
        offer(ui, "+", Edit::Give(Ailment::Exhaustion), false);
    });
    ui.horizontal(|ui| {
        if who.health().life != Life::Up {
            offer(ui, "Revive", Edit::Revive, false);
        }
        offer(ui, "Remove from the scene", Edit::Remove, false);
    });
    chosen
}
