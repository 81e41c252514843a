//! A creature's sheet.

use bevy_egui::egui::{self, Sense, Ui, vec2};
use itertools::Itertools;

use crate::{
    app::{theme::*, widgets::*},
    battle::{
        Concentrating, Creature, Grappled, Injuries, Life, Lookup, Mount, Nerve, Readied, Slots, WargLink,
    },
    command::Cast,
    content::{Ability, Aptitude},
    dice::signed,
    log::damage_formula,
    names::capitalize,
    rules::{self, Weapon},
};

pub(super) fn show_sheet(ui: &mut Ui, who: Creature) {
    let (stats, health) = (who.stats(), who.health());
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(44.0, 44.0), Sense::hover());
        portrait(ui.painter(), rect.center(), 22.0, who);
        ui.vertical(|ui| {
            ui.label(strong(who.name().as_str(), 16.0));
            ui.label(muted(format!(
                "{} {}, {}",
                capitalize(stats.size.into()),
                stats.kind,
                who.world.side_name(who.side())
            )));
        });
    });
    let figures = [
        ("HP", format!("{} / {}", health.hp, rules::maximum_hp(who))),
        ("AC", stats.ac.to_string()),
        ("Speed", rules::speed(who).to_string()),
    ];
    boxes(ui, &figures);
    for abilities in Ability::ALL.chunks(3) {
        let score = |&ability: &Ability| {
            (ability.label(), format!("{} ({})", who.score(ability), signed(who.modifier(ability))))
        };
        boxes(ui, &abilities.iter().map(score).collect_vec());
    }

    let life = (health.life != Life::Up).then(|| health.life.to_string());
    let exhaustion = (who.exhaustion() > 0).then(|| format!("exhaustion {}", who.exhaustion()));
    list(
        ui,
        "State",
        life.into_iter().chain(who.conditions().iter().map(|each| each.to_string())).chain(exhaustion),
    );
    list(ui, "Now", ties(who));
    list(
        ui,
        "Injuries",
        who.get::<Injuries>()
            .into_iter()
            .flat_map(|all| all.iter())
            .map(|injury| format!("{} ({})", injury.name, injury.effects())),
    );
    heading(ui, "Attacks");
    for weapon in rules::weapons(who) {
        attack(ui, who, weapon);
    }
    for (title, held) in [("Holding", true), ("Carrying", false)] {
        let items = who.items().filter(|item| item.whereabouts().is_held() == held);
        list(
            ui,
            title,
            items.map(|item| format!("{}{}", item.name(), if item.is_active() { " (active)" } else { "" })),
        );
    }
    list(ui, "Resistant", stats.resist);
    list(ui, "Vulnerable", stats.vulnerable);
    list(
        ui,
        "Immune",
        stats
            .immune
            .iter()
            .map(|kind| kind.to_string())
            .chain(stats.condition_immune.iter().map(ToString::to_string)),
    );
    let burden = rules::burden(who).map_or("", <&str>::from);
    list(ui, "Load", who.world.rules().encumbrance.then(|| format!("{} lb {burden}", rules::load(who))));
    list(ui, "Training Points", who.get::<Nerve>().map(|nerve| nerve.points));
    list(ui, "Spells", &stats.spells);
    list(
        ui,
        "Spell slots",
        who.get::<Slots>()
            .into_iter()
            .flat_map(|slots| (1..).zip(slots.iter()))
            .map(|(level, left)| format!("{left} of level {level}")),
    );
    list(ui, "Skills", who.mind().skills.iter().map(|skill| Aptitude::Skill(skill).label()));
    list(ui, "Languages", &stats.languages);
    list(ui, "Traits", stats.traits.iter().filter(|name| rules::AUTOMATED_TRAITS.contains(&name.folded())));
    let notes =
        who.items().filter_map(|item| Some(format!("{}: {}", item.name(), item.kind().note.as_ref()?)));
    list(
        ui,
        "GM resolves",
        stats
            .traits
            .iter()
            .filter(|name| !rules::AUTOMATED_TRAITS.contains(&name.folded()))
            .map(ToString::to_string)
            .chain(notes),
    );
}

/// What it is in the middle of.
fn ties(who: Creature) -> impl Iterator<Item = String> {
    let (world, name) = (who.world, |other| who.world.name_of(other));
    let ties = [
        who.get::<Mount>().map(|mount| {
            format!(
                "riding {} ({})",
                name(mount.steed),
                if mount.controlled { "controlled" } else { "uncontrolled" }
            )
        }),
        who.get::<WargLink>().map(|link| {
            format!("warging into {} for {}", name(link.beast), link.until.left(world).roughly())
        }),
        who.get::<Grappled>().map(|hold| format!("held by {}", name(hold.by))),
        who.get::<Concentrating>().map(|focus| format!("concentrating ({})", focus.0)),
        who.get::<Readied>().map(|readied| format!("ready to {}", readied.line)),
    ];
    ties.into_iter().flatten()
}

fn boxes(ui: &mut Ui, figures: &[(&str, String)]) {
    ui.columns(figures.len(), |columns| {
        for (ui, (label, value)) in columns.iter_mut().zip(figures) {
            egui::Frame::new().fill(CARD).corner_radius(8).inner_margin(5).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.vertical_centered(|ui| {
                    ui.label(muted(*label).size(11.0));
                    ui.label(strong(value, 13.5));
                });
            });
        }
    });
}

fn attack(ui: &mut Ui, who: Creature, weapon: Weapon) {
    let reach = weapon.reach().map(|reach| format!("reach {reach}"));
    let range = weapon.range().map(|range| format!("range {}/{}", range.normal.0, range.long));
    let damage = weapon.damage(who, weapon.reach().is_none());
    row(
        ui,
        strong(weapon.name().title(), 13.0),
        strong(format!("{} to hit", signed(weapon.to_hit(who).total())), 12.5),
    );
    ui.add_space(-4.0);
    ui.label(muted(damage.iter().map(damage_formula).chain(reach).chain(range).join(", ")));
}

fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(4.0);
    ui.label(strong(title, 12.0).color(GOLD));
}

fn list(ui: &mut Ui, title: &str, entries: impl IntoIterator<Item: std::fmt::Display>) {
    let text = itertools::join(entries, ", ");
    if !text.is_empty() {
        heading(ui, title);
        ui.label(capitalize(&text));
    }
}
