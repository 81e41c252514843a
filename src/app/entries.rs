//! Controls that take a number or a line of text.

use std::{hash::Hash, ops::RangeInclusive};

use bevy_egui::egui::{self, Ui, emath::Numeric};

use super::widgets::chip;

pub fn stepper<N: Numeric>(ui: &mut Ui, value: &mut N, range: RangeInclusive<N>, unit: &str) {
    stepper_by(ui, value, range, N::from_f64(1.0), unit);
}

/// A number between a minus and a plus, which can also be dragged or typed.
pub fn stepper_by<N: Numeric>(ui: &mut Ui, value: &mut N, range: RangeInclusive<N>, step: N, unit: &str) {
    let (least, most, step) = (range.start().to_f64(), range.end().to_f64(), step.to_f64());
    let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 2.0);
    let less = chip(ui, "−", false);
    ui.add(
        egui::DragValue::new(value)
            .range(range)
            .speed(step / 8.0)
            .suffix(unit)
            .update_while_editing(false)
            .clamp_existing_to_range(false),
    );
    ui.spacing_mut().item_spacing.x = gap;
    let steps = f64::from(chip(ui, "+", false)) - f64::from(less);
    if steps != 0.0 {
        *value = N::from_f64((value.to_f64() + steps * step).clamp(least, most));
    }
}

/// The new text, once the typing is done.
pub fn text_entry(ui: &mut Ui, salt: impl Hash + std::fmt::Debug, text: &str) -> Option<String> {
    let id = ui.make_persistent_id(salt);
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| text.to_owned());
    let response =
        ui.add(egui::TextEdit::singleline(&mut typed).id(id).margin(6).desired_width(f32::INFINITY));
    if response.has_focus() {
        ui.data_mut(|data| _ = data.insert_temp(id, typed.clone()));
    }
    (response.lost_focus() && typed.trim() != text).then(|| typed.trim().to_owned())
}
