//! A creature's sheet.

use bevy_egui::egui::{self, Sense, Ui, vec2};
use itertools::Itertools;

use super::repertoire::show_powers;
use crate::{
    app::{theme::*, widgets::*},
    battle::{
        Concentrating, Countdown, Creature, Focus, Grappled, Injuries, Life, Lookup, Mount, Nerve, Readied,
        WargLink,
    },
    command::Cast,
    content::{Ability, Aptitude, Base, Peril, Rating, Seconds, Skill, StatBlock},
    dice::signed,
    grid::Light,
    log::terms,
    names::capitalize,
    rules::{self, Tested},
};

pub(super) fn show_sheet(ui: &mut Ui, who: Creature) {
    let (stats, health) = (who.stats(), who.health());
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(44.0, 44.0), Sense::hover());
        portrait(ui.painter(), rect.center(), 22.0, who);
        ui.vertical(|ui| {
            ui.label(strong(who.name().as_str(), 16.0));
            let kind = stats
                .class
                .as_ref()
                .map_or(stats.kind.to_string(), |class| format!("{class} {}", stats.level()));
            let rank = rank(stats).unwrap_or_else(|| who.world.side_name(who.side()).to_string());
            ui.label(muted(format!("{} {kind}, {rank}", capitalize(stats.size.into()))));
        });
    });
    let figures = [
        ("HP", hit_points(who)),
        ("AC", rules::armor(who).class().to_string()),
        ("Speed", rules::speed(who).to_string()),
    ];
    boxes(ui, &figures);
    if who.world.rules().base == Base::OldSchool {
        old_school_figures(ui, who);
    }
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
    for status in who.statuses() {
        let left =
            status.until.map(|until| until.left(who.world)).filter(|left| left.0 > 0).map(Seconds::roughly);
        entry(ui, status.gives.name.title(), left.unwrap_or_default(), terms(status));
    }
    show_powers(ui, who);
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
    let ways =
        [Rating::Fly, Rating::Swim].map(|way| (way.into(), rules::rating(who, way))).into_iter().chain(
            [("climb", stats.climb), ("burrow", stats.burrow)]
                .map(|(way, speed)| (way, speed.unwrap_or_default())),
        );
    list(
        ui,
        "Moves",
        ways.filter(|(_, feet)| feet.0 > 0).map(|(way, feet): (&str, _)| format!("{way} {feet}")),
    );
    let senses = [Rating::Darkvision, Rating::Blindsight, Rating::Tremorsense, Rating::Truesight]
        .map(|sense| (sense, rules::rating(who, sense)));
    let senses =
        senses.into_iter().filter(|(_, feet)| feet.0 > 0).map(|(sense, feet)| format!("{sense} {feet}"));
    let passive = (who.world.rules().base == Base::FifthEdition)
        .then(|| format!("passive Perception {}", rules::passive(who, Skill::Perception.into())));
    list(ui, "Senses", senses.chain(passive));
    let bonus = |tested| signed(rules::test(who, tested).modifiers.total());
    list(
        ui,
        "Saves",
        stats
            .saves
            .iter()
            .filter(|_| who.world.rules().base == Base::FifthEdition)
            .map(|save| format!("{} {}", save.label(), bonus(Tested::Save(save)))),
    );
    list(
        ui,
        "Skills",
        who.mind()
            .skills
            .iter()
            .map(Aptitude::Skill)
            .map(|skill| format!("{} {}", skill.label(), bonus(Tested::Check(skill)))),
    );
    list(ui, "Languages", &stats.languages);
    let notes = who.items().filter_map(|item| Some((item.name(), item.kind().note.as_ref()?)));
    let notes = stats.traits.iter().filter_map(|each| Some((&each.name, each.note.as_ref()?))).chain(notes);
    list(
        ui,
        "GM resolves",
        notes.map(|(name, note)| if note.is_empty() { name.to_string() } else { format!("{name} ({note})") }),
    );
}

/// A monster's challenge rating or hit dice.
pub(super) fn rank(stats: &StatBlock) -> Option<String> {
    let hit_dice = stats.level.filter(|_| stats.class.is_none()).map(|count| format!("{count} HD"));
    stats.cr.as_ref().map(|cr| format!("CR {cr}")).or(hit_dice)
}

fn old_school_figures(ui: &mut Ui, who: Creature) {
    let saves = Peril::ALL.iter().map(|&peril| rules::save_number(who, peril)).dedup();
    let morale = who.stats().morale.map(|morale| ("Morale", morale.to_string()));
    let figures = [("Attack", signed(rules::attack_bonus(who).1.into()))].into_iter();
    let figures =
        figures.chain(saves.map(|(name, number)| (name, format!("{number}+")))).chain(morale).collect_vec();
    figures.chunks(if figures.len() > 6 { 4 } else { 3 }).for_each(|row| boxes(ui, row));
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
        who.get::<Concentrating>().map(|&Concentrating(focus)| match focus {
            Focus::Casting(casting) => format!(
                "concentrating on {}",
                rules::remains(world, casting).take(1).map(|origin| &origin.name).join("")
            ),
            _ => "concentrating".into(),
        }),
        (who.position().height.0 > 0).then(|| format!("{} up", who.position().height)),
        Some(rules::light_on(world, who.space()))
            .filter(|&light| light < Light::Bright)
            .map(|light| if light == Light::Dark { "in the dark" } else { "in dim light" }.into()),
        who.get::<Countdown>().map(|count| format!("out for {}", (count.ends - world.now()).roughly())),
        who.care()
            .recovers
            .or(who.care().mends)
            .map(|at| format!("mends 1 HP in {}", (at - world.now()).roughly())),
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

/// A name with a figure at its right, and details under them.
pub(super) fn entry(ui: &mut Ui, name: String, figure: String, details: String) {
    row(ui, strong(name, 13.0), strong(figure, 12.5));
    if !details.is_empty() {
        ui.add_space(-4.0);
        ui.label(muted(capitalize(&details)));
    }
}

pub(super) fn heading(ui: &mut Ui, title: &str) {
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
