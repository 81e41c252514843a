//! The line that commands are typed into, with completion and history.

use bevy::ecs::world::World;
use bevy_egui::egui::{
    self, Align2, Key, Modifiers, Ui,
    text::{CCursor, CCursorRange},
    vec2,
};

use crate::{
    app::{keys::typed, theme::*, widgets::*},
    names::capitalize,
    script::{Completion, complete},
};

const LISTED: usize = 8;

#[derive(Default)]
pub(super) struct CommandBar {
    line: String,
    /// Which completion Tab would take.
    choice: usize,
    history: Vec<String>,
    /// How far back in the history the line came from.
    back: usize,
    was_in_use: bool,
}

impl CommandBar {
    /// Returns a line when Enter is pressed.
    pub fn show(&mut self, ui: &mut Ui, world: &World) -> Option<String> {
        let (id, summoned) = (ui.id().with("command bar"), typed(ui.ctx(), "/"));
        let in_use = ui.memory(|memory| memory.has_focus(id));
        let mut is_rewritten = in_use && self.take_keys(ui, world);
        let field = egui::TextEdit::singleline(&mut self.line)
            .id(id)
            .hint_text(muted("/ type a command"))
            .margin(vec2(10.0, 8.0));
        let mut output = field.lock_focus(true).desired_width(f32::INFINITY).show(ui);
        if output.response.changed() {
            (self.choice, self.back) = (0, 0);
        }
        // A click on the list takes the focus away before it lands.
        self.was_in_use = in_use
            || self.was_in_use && ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        if self.was_in_use && !self.line.is_empty() && self.back == 0 {
            let picked = self.list(ui, output.response.rect, complete(&self.line, world));
            is_rewritten |= picked.map(|line| self.line = line).is_some();
        }
        if is_rewritten {
            output
                .state
                .cursor
                .set_char_range(Some(CCursorRange::one(CCursor::new(self.line.chars().count()))));
            output.state.store(ui.ctx(), id);
        }
        if summoned || is_rewritten {
            output.response.request_focus();
        }
        let entered = output.response.lost_focus()
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        let line = entered.then(|| std::mem::take(&mut self.line)).filter(|line| !line.trim().is_empty())?;
        self.history.retain(|earlier| *earlier != line);
        self.history.push(line.clone());
        self.back = 0;
        Some(line)
    }

    /// Whether they rewrote the line.
    fn take_keys(&mut self, ui: &mut Ui, world: &World) -> bool {
        let [tab, up, down] = [Key::Tab, Key::ArrowUp, Key::ArrowDown]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        if (up || down) && (self.line.is_empty() || self.back > 0) {
            self.back = (self.back + usize::from(up)).saturating_sub(down.into()).min(self.history.len());
            self.line = self.history.get(self.history.len() - self.back).cloned().unwrap_or_default();
            return true;
        }
        self.choice = (self.choice + usize::from(down)).saturating_sub(up.into());
        let taken = tab
            .then(|| complete(&self.line, world).options.into_iter().take(self.choice + 1).next_back())
            .flatten();
        taken.map(|(_, line)| (self.line, self.choice, self.back) = (line, 0, 0)).is_some()
    }

    fn list(
        &mut self,
        ui: &Ui,
        field: egui::Rect,
        Completion { what, options }: Completion,
    ) -> Option<String> {
        if what.is_empty() {
            return None;
        }
        self.choice = self.choice.min(options.len().saturating_sub(1));
        let mut picked = None;
        dialog(
            ui.ctx(),
            "completions",
            Align2::LEFT_BOTTOM,
            field.left_top() - vec2(0.0, 4.0),
            RAISED,
            |ui| {
                ui.set_width(field.width() - 30.0);
                ui.spacing_mut().item_spacing.y = 1.0;
                row(
                    ui,
                    muted(capitalize(&what)),
                    muted(if options.is_empty() { "" } else { "Tab takes it" }),
                );
                for (index, (word, line)) in options
                    .into_iter()
                    .enumerate()
                    .skip((self.choice + 1).saturating_sub(LISTED))
                    .take(LISTED)
                {
                    let button = egui::Button::selectable(index == self.choice, word)
                        .sense(egui::Sense::CLICK)
                        .truncate();
                    picked = ui
                        .add(button.min_size(vec2(ui.available_width(), 0.0)))
                        .clicked()
                        .then_some(line)
                        .or(picked.take());
                }
            },
        );
        picked
    }
}
