//! The action bar's buttons: as many offers as fit, and a menu for the rest.

use bevy_egui::egui::{self, Align2, Key, Ui, vec2};

use crate::{
    app::{icons, keys::tapped, map::Planner, theme::*, widgets::*},
    battle::Creature,
    command::{Act, Thing},
    rules::{self, Aiming, Choice, Offer, Weapon},
};

const SLOT: egui::Vec2 = vec2(70.0, 70.0);
const GAP: f32 = 4.0;
const NUMBER_KEYS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

/// How near the front of the bar an offer belongs.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Billing {
    Pressing,
    Weapon,
    Special,
    Common,
    Occasional,
    MenuOnly,
}

fn billing(who: Creature, choice: &Choice) -> Billing {
    let only_obeys = who.rider().is_some() && rules::bar(who, None).is_some();
    match choice {
        Choice::Act(Act::Stand | Act::Escape | Act::Unwarg) => Billing::Pressing,
        Choice::Act(Act::Dash(_) | Act::Disengage | Act::Dodge) => Billing::Common,
        _ if only_obeys => Billing::MenuOnly,
        Choice::Aim(Aiming::Attack(name))
            if Weapon::Unarmed.answers_to(name) && rules::weapons(who).count() > 1 =>
        {
            Billing::MenuOnly
        }
        Choice::Aim(Aiming::Attack(_) | Aiming::Offhand) => Billing::Weapon,
        Choice::Aim(Aiming::Grapple) | Choice::Form(_) | Choice::Act(Act::Deactivate(_)) => {
            Billing::Occasional
        }
        Choice::Act(Act::Drop(_) | Act::Swap { .. } | Act::Interact(Thing::Other(_))) => Billing::MenuOnly,
        _ => Billing::Special,
    }
}

pub(super) fn is_for_the_legs(choice: &Choice) -> bool {
    matches!(choice, Choice::Act(Act::Dash(_) | Act::Disengage))
}

/// Returns the one picked.
pub(super) fn slots(ui: &mut Ui, who: Creature, lit: Option<&Choice>) -> Option<Choice> {
    let mut offers = rules::offers(who);
    // It is the mount that dashes and disengages, since the mount does the moving.
    let mover = Planner::mover(who);
    for own in offers.iter_mut().filter(|offer| mover.id != who.id && is_for_the_legs(&offer.choice)) {
        if let Some(theirs) = rules::offers(mover).into_iter().find(|offer| offer.choice == own.choice) {
            *own = Offer { label: format!("{}: {}", mover.name(), theirs.label), ..theirs };
        }
    }
    offers.sort_by_cached_key(|offer| billing(who, &offer.choice));
    ui.spacing_mut().item_spacing.x = GAP;
    let room = ((ui.available_width() / (SLOT.x + GAP)) as usize).clamp(1, NUMBER_KEYS.len() + 1) - 1;
    let rest = offers.split_off(
        offers.partition_point(|offer| billing(who, &offer.choice) != Billing::MenuOnly).min(room),
    );

    let mut picked = None;
    for (index, offer) in offers.into_iter().enumerate() {
        let allowed = offer.refusal.is_none() && ui.is_enabled();
        let response = slot(
            ui,
            &(index + 1).to_string(),
            icons::choice(&offer.choice),
            &offer.label,
            allowed,
            lit == Some(&offer.choice),
        );
        if response.on_hover_text(tip(&offer)).clicked() || allowed && tapped(ui.ctx(), NUMBER_KEYS[index]) {
            picked = Some(offer.choice);
        }
    }
    let more =
        slot(ui, "", icons::DOTS_THREE, "More", true, rest.iter().any(|offer| lit == Some(&offer.choice)));
    egui::Popup::menu(&more).align(egui::RectAlign::TOP).show(|ui| {
        egui::ScrollArea::vertical().max_height(520.0).show(ui, |ui| {
            for offer in rest {
                let button = ui.add_enabled(offer.refusal.is_none(), egui::Button::new(&offer.label));
                if button.on_disabled_hover_text(tip(&offer)).clicked() {
                    picked = Some(offer.choice);
                }
            }
        });
    });
    picked
}

fn tip(offer: &Offer) -> String {
    offer
        .refusal
        .as_ref()
        .map_or_else(|| offer.label.clone(), |refusal| format!("{}: {refusal}", offer.label))
}

fn slot(ui: &mut Ui, key: &str, icon: &str, label: &str, enabled: bool, lit: bool) -> egui::Response {
    let response = tile(ui, SLOT, enabled, lit);
    let (painter, rect, colour) = (ui.painter(), response.rect, if enabled { TEXT } else { FAINT });
    painter.text(rect.min + vec2(7.0, 5.0), Align2::LEFT_TOP, key, regular(10.5), MUTED);
    let font = if icon == icons::DOTS_THREE { outline_icon } else { solid_icon };
    painter.text(rect.center_top() + vec2(0.0, 25.0), Align2::CENTER_CENTER, icon, font(23.0), colour);
    let has_long_word = label.split(' ').any(|word| word.chars().count() > 10);
    let mut job = egui::text::LayoutJob::simple(
        label.into(),
        bold(if has_long_word { 10.0 } else { 11.0 }),
        colour,
        SLOT.x - 2.0,
    );
    (job.wrap.max_rows, job.halign) = (2, egui::Align::Center);
    let galley = painter.layout_job(job);
    painter.galley(rect.center_bottom() - vec2(0.0, 17.0 + galley.size().y / 2.0), galley, colour);
    response
}
