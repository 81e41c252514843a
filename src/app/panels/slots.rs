//! The action bar's buttons: as many offers as fit, and a menu for the rest.

use bevy_egui::egui::{self, Align2, Key, Ui, vec2};

use crate::{
    app::{icons, keys::tapped, map::Planner, theme::*, widgets::*},
    battle::{Creature, Lookup},
    command::{Act, Call, Thing},
    content::Knack,
    log::describe,
    names::capitalize,
    rules::{self, Aiming, Choice, Form, Offer, Weapon},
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
    /// In a menu of its own, inside that one.
    Luggage,
}

fn billing(who: Creature, choice: &Choice) -> Billing {
    let only_obeys = who.rider().is_some() && rules::bar(who, None).is_some();
    match choice {
        Choice::Act(Act::Stand | Act::Escape | Act::Unwarg | Act::Bind(_)) => Billing::Pressing,
        Choice::Act(Act::Drop(_) | Act::Stow(_) | Act::Swap { .. }) => Billing::Luggage,
        Choice::Act(Act::Take(name)) if who.items().any(|item| item.name() == name) => Billing::Luggage,
        _ if is_out_of_turn(who) => match choice {
            Choice::Form(Form::Spells) | Choice::Aim(Aiming::Power { .. }) | Choice::Act(Act::Use(_)) => {
                Billing::Special
            }
            _ => Billing::MenuOnly,
        },
        Choice::Form(Form::Spells) => Billing::Weapon,
        Choice::Act(Act::Dash(_) | Act::Disengage | Act::Dodge) => Billing::Common,
        Choice::Act(Act::Hide) if rules::has_knack(who, Knack::QuickHide) => Billing::Special,
        Choice::Aim(Aiming::Power { call, .. }) | Choice::Act(Act::Use(call))
            if who.items().any(|item| *item.name() == call.name && !item.whereabouts().is_held()) =>
        {
            Billing::Occasional
        }
        Choice::Form(Form::Fly) if !only_obeys => Billing::Special,
        Choice::Aim(Aiming::Attack(name)) if name.folded().ends_with(')') => Billing::Occasional,
        Choice::Aim(Aiming::Shove(_)) | Choice::Act(Act::Hide | Act::Search | Act::Dismiss(_)) => {
            Billing::Occasional
        }
        Choice::Act(Act::Squeeze) => Billing::MenuOnly,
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
        Choice::Act(Act::Interact(Thing::Other(_))) => Billing::MenuOnly,
        _ => Billing::Special,
    }
}

fn is_out_of_turn(who: Creature) -> bool {
    who.world.fight().is_on() && !rules::has_the_turn(who)
}

pub(super) fn is_for_the_legs(choice: &Choice) -> bool {
    matches!(choice, Choice::Act(Act::Dash(_) | Act::Disengage) | Choice::Form(Form::Fly))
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
    let rest = offers
        .split_off(offers.partition_point(|offer| billing(who, &offer.choice) < Billing::MenuOnly).min(room));

    let mut picked = None;
    for (index, offer) in offers.into_iter().enumerate() {
        let allowed = offer.refusal.is_none() && ui.is_enabled();
        let response = slot(
            ui,
            &(index + 1).to_string(),
            icons::choice(who, &offer.choice),
            &offer.label,
            allowed,
            lit == Some(&offer.choice),
        );
        if response.on_hover_text(tip(who, &offer)).clicked()
            || allowed && tapped(ui.ctx(), NUMBER_KEYS[index])
        {
            picked = Some(offer.choice);
        }
    }
    let more =
        slot(ui, "", icons::DOTS_THREE, "More", true, rest.iter().any(|offer| lit == Some(&offer.choice)));
    egui::Popup::menu(&more).align(egui::RectAlign::TOP).show(|ui| {
        let (others, luggage) =
            rest.split_at(rest.partition_point(|offer| billing(who, &offer.choice) != Billing::Luggage));
        picked = menu(ui, who, others).or(picked.take());
        if !luggage.is_empty() {
            picked = ui
                .menu_button("Draw, stow or drop", |ui| menu(ui, who, luggage))
                .inner
                .flatten()
                .or(picked.take());
        }
    });
    picked
}

fn menu(ui: &mut Ui, who: Creature, offers: &[Offer]) -> Option<Choice> {
    let entry = |ui: &mut Ui, offer: &Offer| {
        let button = ui.add_enabled(offer.refusal.is_none(), egui::Button::new(&offer.label));
        button.on_hover_text(tip(who, offer)).on_disabled_hover_text(tip(who, offer)).clicked()
    };
    let list = egui::ScrollArea::vertical().max_height(520.0);
    list.show(ui, |ui| offers.iter().filter(|offer| entry(ui, offer)).last())
        .inner
        .map(|offer| offer.choice.clone())
}

fn tip(who: Creature, offer: &Offer) -> String {
    let heading = offer
        .refusal
        .as_ref()
        .map_or_else(|| offer.label.clone(), |refusal| format!("{}: {refusal}", offer.label));
    let (Choice::Aim(Aiming::Attack(name) | Aiming::Power { call: Call { name, .. }, .. })
    | Choice::Act(Act::Use(Call { name, .. }))) = &offer.choice
    else {
        return heading;
    };
    let details = rules::callable(who).find(|known| known.name == name).map(|known| {
        let left = rules::uses_left(known).map(|left| format!("\n{left} left"));
        format!(
            "\n{}{}{}",
            capitalize(&describe(known.power)),
            left.unwrap_or_default(),
            known.power.note.as_ref().map_or("", |_| "\nThe GM resolves some or all of it")
        )
    });
    heading + &details.unwrap_or_default()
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
