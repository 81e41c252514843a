//! A caster's spells by level, with its slots.

use bevy_egui::egui::{self, Sense, Ui, vec2};
use itertools::Itertools;

use crate::{
    app::{theme::*, widgets::*},
    battle::{Concentrating, Creature, Lookup, Slots},
    content::Takes,
    log::describe,
    names::capitalize,
    rules::{self, Choice, Known, Offer, SPELL_BUDGET},
};

/// Returns the spell picked. `slot` is the level to cast at, or none for the lowest that will do.
pub(super) fn spellbook(ui: &mut Ui, who: Creature, slot: &mut Option<u8>) -> Option<Choice> {
    let spells = rules::callable(who)
        .filter(|known| known.power.level.is_some())
        .sorted_by_key(|known| (known.power.level, known.name.folded()))
        .collect_vec();
    let budget = (who.world.rules().spell_budget && who.world.fight().is_on()).then(|| {
        format!(
            "{} of {SPELL_BUDGET} levels left this round",
            SPELL_BUDGET.saturating_sub(who.budget().spell_levels)
        )
    });
    row(ui, strong(format!("{} casts", who.name()), 17.0), muted(budget.unwrap_or_default()));
    let slots = (1..)
        .zip(who.get::<Slots>().map_or(&[][..], |slots| slots))
        .zip(&who.stats().slots)
        .filter(|(_, all)| **all > 0)
        .collect_vec();
    if !slots.is_empty() {
        controls(ui, |ui| {
            ui.label(muted("Slot"));
            *slot = if chip(ui, "Lowest", slot.is_none()) { None } else { *slot };
            for &((level, &left), &all) in &slots {
                let picked = ui
                    .add_enabled_ui(left > 0, |ui| {
                        chip(ui, format!("{level}  {}", pips(left.into(), all.into())), *slot == Some(level))
                    })
                    .inner;
                *slot = if picked { Some(level) } else { *slot };
            }
        });
    }
    if who.get::<Concentrating>().is_some() {
        ui.label(strong("It is concentrating, and a spell marked C will end that", 12.5).color(GOLD));
    }
    let mut picked = None;
    egui::ScrollArea::vertical().max_height(330.0).min_scrolled_height(330.0).show(ui, |ui| {
        for (level, spells) in &spells.into_iter().chunk_by(|known| known.power.level.unwrap_or_default()) {
            ui.label(
                strong(if level == 0 { "Cantrips".into() } else { format!("Level {level}") }, 12.0)
                    .color(GOLD),
            );
            ui.horizontal_wrapped(|ui| {
                spells.for_each(|known| picked = entry(ui, known, *slot).or(picked.take()))
            });
        }
        ui.allocate_exact_size(vec2(0.0, 2.0), Sense::hover());
    });
    picked
}

fn entry(ui: &mut Ui, known: Known, slot: Option<u8>) -> Option<Choice> {
    let Offer { label, choice, refusal } =
        rules::offer_power(known, slot.filter(|_| known.least_slot().is_some()));
    let uses = rules::uses_left(known).map(|left| format!(" ×{left}"));
    let by_hand = known.power.note.as_ref().map(|note| {
        if note.is_empty() { "The GM resolves it.".into() } else { format!("The GM resolves: {note}") }
    });
    let marks = [
        (known.power.takes() == Takes::Bonus, "bonus"),
        (known.power.takes() == Takes::Reaction, "reaction"),
        (known.power.concentration, "C"),
        (by_hand.is_some(), "GM"),
    ];
    let marks = marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).join(" · ");
    let mut button =
        egui::Button::new(label + &uses.unwrap_or_default()).wrap_mode(egui::TextWrapMode::Extend);
    if !marks.is_empty() {
        button = button.right_text(muted(marks).size(10.5));
    }
    let tip = refusal
        .iter()
        .map(ToString::to_string)
        .chain([describe(known.power)])
        .chain(by_hand)
        .map(|line| capitalize(&line))
        .join("\n");
    let button = ui.add_enabled(refusal.is_none(), button);
    button.on_hover_text(&tip).on_disabled_hover_text(&tip).clicked().then_some(choice)
}
