//! Asking what real dice showed.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Key},
};

use crate::{
    app::{
        Layer,
        map::View,
        session::{Intent, Session, in_play},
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

fn ask(
    mut contexts: EguiContexts,
    view: Res<View>,
    session: Res<Session>,
    mut intents: MessageWriter<Intent>,
    mut text: Local<String>,
) -> Result {
    // It does not wait for the animation, so that no keystroke is lost between two rolls.
    let (ctx, world) = (contexts.ctx_mut()?, session.table.world());
    let Some((Roll { roller, purpose, dice }, command)) = session.table.dice_wanted() else {
        text.clear();
        return Ok(());
    };
    let who = if let Roller::Creature(who) = roller { Some(world.creature(who)) } else { None };
    let (pivot, at) = view.clear_of(who);
    dialog(ctx, "real dice", pivot, at, GOLD, |ui| {
        ui.set_width(320.0);
        let name = who.map_or("The table", |who| who.name().as_str());
        row(ui, strong(format!("{name}: {purpose}"), 17.0), strong(dice.to_string(), 20.0).color(GOLD));
        ui.label(muted(format!("For: {}", command.print(world))));
        let hint = if dice.count == 1 { "What it shows" } else { "Each die, with spaces between" };
        let field = egui::TextEdit::singleline(&mut *text).hint_text(muted(hint)).font(bold(20.0)).margin(8);
        let field = ui.add(field.return_key(None).desired_width(f32::INFINITY));
        // The command bar may be wanted for an edit.
        if ctx.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let problem = Faces::typed(&text, dice).err().filter(|_| !text.trim().is_empty());
        ui.label(
            muted(
                problem
                    .as_ref()
                    .map_or("Without modifiers".into(), |problem| capitalize(&problem.to_string())),
            )
            .color(if problem.is_some() { GOLD } else { MUTED }),
        );
        let pressed = |key| ctx.input(|input| input.key_pressed(key));
        let label = if text.trim().is_empty() { "Roll it for me (Enter)" } else { "Use these (Enter)" };
        let clicked = ui.add_enabled_ui(problem.is_none(), |ui| main_button(ui, label, 36.0)).inner.clicked();
        if problem.is_none() && (clicked || field.has_focus() && pressed(Key::Enter)) {
            intents.write(Intent::Dice(std::mem::take(&mut *text)));
        }
        let cancelled = way_out(ui, "Take the command back (Esc)");
        intents.write_batch((cancelled || pressed(Key::Escape)).then_some(Intent::Cancel));
    });
    Ok(())
}
