//! The part of a sheet that says what a creature can do.

use bevy_egui::egui::Ui;
use itertools::Itertools;

use super::sheet::{entry, heading};
use crate::{
    app::widgets::*,
    battle::{Creature, Lookup, Slots},
    content::{Base, Takes},
    dice::signed,
    log::{damage_formula, describe, describe_effect, describe_trait},
    rules::{self, Known, Weapon},
};

pub(super) fn show_powers(ui: &mut Ui, who: Creature) {
    let stats = who.stats();
    heading(ui, "Attacks");
    let plain =
        Some(rules::attacks(who)).filter(|&count| count > 1).map(|count| format!("any {count} attacks"));
    let routines = stats.multiattack.iter().map(ToString::to_string).chain(plain).join("; or ");
    if !routines.is_empty() {
        entry(ui, "In one action".into(), String::new(), routines);
    }
    rules::weapons(who)
        .filter(|weapon| !matches!(weapon, Weapon::Unarmed) || rules::weapons(who).count() == 1)
        .unique_by(|weapon| (weapon.name().folded(), weapon.reach()))
        .for_each(|weapon| attack(ui, who, weapon));

    let others =
        stats.actions.iter().filter(|action| !action.is_weapon()).map(|action| Known::innate(who, action));
    let (legendary, others): (Vec<_>, Vec<_>) =
        others.partition(|known| matches!(known.power.takes(), Takes::Legendary(_)));
    let left = rules::legendary_actions_left(who).map(|(left, all)| pips(left, all)).unwrap_or_default();
    for (title, powers) in
        [("Actions and reactions".into(), others), (format!("Legendary actions  {left}"), legendary)]
    {
        powers.iter().take(1).for_each(|_| heading(ui, &title));
        powers.into_iter().for_each(|known| power(ui, known));
    }

    let automated = stats
        .traits
        .iter()
        .filter(|each| each.note.is_none() || !each.give.is_empty() || !each.actions.is_empty())
        .collect_vec();
    automated.iter().take(1).for_each(|_| heading(ui, "Traits"));
    for each in automated {
        let left = rules::known(who)
            .find(|known| *known.name == each.name)
            .and_then(rules::uses_left)
            .filter(|_| each.actions.iter().any(|action| action.takes.is_some()));
        entry(
            ui,
            each.name.title(),
            left.map(|left| format!("{left} left")).unwrap_or_default(),
            describe_trait(each),
        );
    }
    spells(ui, who);
}

fn attack(ui: &mut Ui, who: Creature, weapon: Weapon) {
    let reach = weapon.reach().map(|reach| format!("reach {reach}"));
    let range = weapon.range().map(|range| format!("range {}/{}", range.normal.0, range.long));
    let damage = weapon.damage(who, weapon.reach().is_none());
    let rest = match weapon {
        Weapon::Action(action) => action
            .uses
            .iter()
            .map(ToString::to_string)
            .chain(action.effects.iter().map(describe_effect))
            .chain(by_hand(&action.note))
            .collect(),
        _ => Vec::new(),
    };
    let details = damage.iter().map(damage_formula).chain(reach).chain(range).chain(rest).join(", ");
    entry(
        ui,
        weapon.name().title(),
        format!("{} to hit", signed(weapon.to_hit(who, weapon.reach().is_none()).total())),
        details,
    );
}

fn power(ui: &mut Ui, known: Known) {
    let details = Some(describe(known.power))
        .filter(|line| !line.is_empty())
        .into_iter()
        .chain(by_hand(&known.power.note))
        .join(" · ");
    entry(
        ui,
        known.name.title(),
        rules::uses_left(known).map(|left| format!("{left} left")).unwrap_or_default(),
        details,
    );
}

fn by_hand(note: &Option<String>) -> Option<String> {
    note.as_ref()
        .map(|note| if note.is_empty() { "GM resolves".into() } else { format!("GM resolves: {note}") })
}

fn spells(ui: &mut Ui, who: Creature) {
    let stats = who.stats();
    let Some(first) = stats.spells.first() else { return };
    let origin = Known::innate(who, first).begin(None).origin;
    match who.world.rules().base {
        Base::FifthEdition => {
            heading(ui, &format!("Spells: DC {}, {} to hit", origin.dc, signed(origin.to_hit)))
        }
        Base::OldSchool => heading(ui, "Spells"),
    }
    let levels = stats
        .spells
        .iter()
        .filter_map(|spell| spell.level)
        .chain((1..).zip(&stats.slots).filter(|(_, all)| **all > 0).map(|(level, _)| level));
    for level in levels.sorted().dedup() {
        let place = usize::from(level).checked_sub(1);
        let slots = place.and_then(|place| {
            Some(pips((*who.get::<Slots>()?.get(place)?).into(), (*stats.slots.get(place)?).into()))
        });
        let names = stats.spells.iter().filter(|spell| spell.level == Some(level)).map(|spell| {
            spell
                .uses
                .as_ref()
                .map_or_else(|| spell.name.to_string(), |uses| format!("{} ({uses})", spell.name))
        });
        entry(
            ui,
            if level == 0 { "Cantrips".into() } else { format!("Level {level}") },
            slots.unwrap_or_default(),
            names.format(", ").to_string(),
        );
    }
}
