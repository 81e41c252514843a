//! Asking what real dice showed: for one roll, or for several that are made together.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Key, Ui},
};

use crate::{
    app::{
        Layer,
        handover::Handover,
        layout::Surface,
        map::Viewport,
        session::{Intent, Session, in_play},
        stage::Stage,
        theme::*,
        widgets::*,
    },
    battle::Lookup,
    command::{Roll, Roller},
    dice::Faces,
    names::capitalize,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, ask.in_set(Layer::Panels).run_if(in_play));
}

/// What has been typed for each of these rolls.
#[derive(Default)]
struct Entries {
    rolls: Vec<Roll>,
    texts: Vec<String>,
}

fn ask(
    (surface, viewport): (Res<Surface>, Res<Viewport>),
    (session, stage, handover): (Res<Session>, Res<Stage>, Res<Handover>),
    mut intents: MessageWriter<Intent>,
    mut entries: Local<Entries>,
) {
    // It does not wait for the animation, so that no keystroke is lost between two rolls.
    let (ctx, table, world) = (surface.ctx(), &session.table, session.table.world());
    let wanted = table.dice_wanted();
    // Opposing players each type their own.
    let is_shown = |roll: &&Roll| {
        stage.is_for_the_gm()
            || !matches!(roll.roller, Roller::Creature(who) if Some(world.creature(who).side()) != table.deciding().map(|first| world.creature(first).side()))
    };
    let rolls: Vec<_> = wanted.iter().take_while(is_shown).copied().collect();
    let is_new = entries.rolls != rolls;
    if is_new {
        *entries = Entries { texts: vec![String::new(); rolls.len()], rolls };
    }
    let Entries { rolls, texts } = &mut *entries;
    let (Some(first), Some(command), false) = (rolls.first(), table.unfinished(), handover.is_due) else {
        return;
    };
    let roller =
        |roll: &Roll| if let Roller::Creature(who) = roll.roller { Some(world.creature(who)) } else { None };
    let (pivot, at) = viewport.clear_of(roller(first));
    dialog(ctx, "real dice", pivot, at, GOLD, |ui| {
        ui.set_width(360.0);
        let line = Some(command.print(world)).filter(|line| stage.is_for_the_gm() && line.contains(' '));
        row(
            ui,
            strong(format!("Real dice: {}", table.purpose_of(first)), 17.0),
            muted(if rolls.len() > 1 { "Enter: next" } else { "" }),
        );
        line.into_iter()
            .for_each(|line| _ = ui.add(egui::Label::new(muted(format!("For: {line}"))).truncate()));
        let entered = ctx.input(|input| input.key_pressed(Key::Enter));
        let (mut problem, mut fields) = (None, Vec::new());
        egui::ScrollArea::vertical().max_height(330.0).min_scrolled_height(330.0).show(ui, |ui| {
            for (roll, text) in rolls.iter().zip(texts.iter_mut()) {
                let who = roller(roll).map(|who| (who.name().as_str(), table.seats().of(who).to_string()));
                let side = if let Roller::Side(side) = roll.roller {
                    world.side_name(side).as_str()
                } else {
                    "The GM"
                };
                let (name, seat) = who.unwrap_or((side, String::new()));
                let field = field(ui, name, &seat, roll, text);
                let fault = Faces::typed(text, roll.dice).err().filter(|_| !text.trim().is_empty());
                if fault.is_some() && entered && field.has_focus() {
                    text.clear();
                }
                fields.push((field, fault.is_none()));
                problem = problem.take().or(fault);
            }
        });
        let hint = problem
            .as_ref()
            .map_or("Each die's face, without modifiers. Blanks are rolled for you.".into(), |problem| {
                capitalize(&problem.to_string())
            });
        ui.label(muted(hint).color(if problem.is_some() { GOLD } else { MUTED }));

        let left = fields.iter().position(|(field, is_sound)| field.has_focus() && entered && *is_sound);
        // The command bar may be wanted for an edit.
        let is_idle = ctx.memory(|memory| memory.focused().is_none());
        if let Some((next, _)) =
            left.map(|left| left + 1).or((is_idle || is_new).then_some(0)).and_then(|next| fields.get(next))
        {
            next.request_focus();
            next.scroll_to_me(None);
        }
        let label = if texts.iter().all(|text| text.trim().is_empty()) {
            "Roll for me (Enter)"
        } else {
            "Use these (Enter)"
        };
        let clicked = ui.add_enabled_ui(problem.is_none(), |ui| main_button(ui, label, 36.0)).inner.clicked();
        if problem.is_none() && (clicked || left == Some(fields.len() - 1)) {
            intents.write(Intent::Dice(texts.iter_mut().map(std::mem::take).collect()));
        }
        let cancelled =
            way_out(ui, "Take the command back (Esc)") || ctx.input(|input| input.key_pressed(Key::Escape));
        intents.write_batch(cancelled.then_some(Intent::Cancel));
    });
}

fn field(ui: &mut Ui, name: &str, seat: &str, roll: &Roll, text: &mut String) -> egui::Response {
    let line = ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 36.0), from_the_right(), |ui| {
        let field = egui::TextEdit::singleline(text).font(bold(17.0)).margin(7).return_key(None);
        let field = ui.add(field.desired_width(if roll.dice.count > 3 { 170.0 } else { 90.0 }));
        ui.label(strong(roll.dice.to_string(), 16.0).color(GOLD));
        ui.with_layout(across(), |ui| {
            ui.add(egui::Label::new(strong(name, 15.0)).truncate());
            ui.add(egui::Label::new(muted(seat)).truncate());
        });
        field
    });
    line.inner
}
