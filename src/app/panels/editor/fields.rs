//! The keys that a form offers, and a control for each kind of value.

use bevy_egui::egui::{self, Ui};
use itertools::Itertools;
use toml::{Table, Value, toml};

use crate::{
    app::{entries::*, icons, widgets::*},
    content::{Ability, DamageType, Property, Rarity, Size, Skill},
    names::{capitalize, fold},
};

#[derive(Clone, Copy)]
pub(super) enum Input {
    Text(&'static str),
    /// The least and the most, the step and the unit.
    Number(i64, i64, i64, &'static str),
    Switch,
    One(Options),
    Several(Options),
    Scores,
    Slots,
    Attacks,
}

#[derive(Clone, Copy)]
pub(super) enum Options {
    Words(fn() -> Vec<String>),
    Items,
    Spells,
    Traits,
}

pub(super) type Field = (&'static str, &'static str, Input);

const FEET: Input = Input::Number(0, 600, 5, " ft");
const DAMAGE_TYPES: Input = Input::Several(Options::Words(|| words(DamageType::ALL)));

pub(super) const CREATURE: &[Field] = &[
    ("name", "Name", Input::Text("")),
    ("hp", "Hit points", Input::Number(1, 9999, 1, "")),
    ("ac", "Armour class", Input::Number(0, 40, 1, "")),
    ("speed", "Speed", FEET),
    ("abilities", "Abilities", Input::Scores),
    ("holding", "In its hands", Input::Several(Options::Items)),
    ("carrying", "In its pack", Input::Several(Options::Items)),
    ("actions", "Own attacks", Input::Attacks),
    ("attacks", "Attacks a turn", Input::Number(1, 12, 1, "")),
    ("size", "Size", Input::One(Options::Words(|| words(Size::ALL)))),
    ("type", "Type", Input::Text("humanoid")),
    ("class", "Class", Input::Text("for a hero")),
    ("level", "Level", Input::Number(1, 36, 1, "")),
    ("cr", "Challenge", Input::Text("for a monster: 1/4, 3")),
    ("proficiency", "Proficiency", Input::Number(0, 9, 1, "")),
    ("saves", "Good saves", Input::Several(Options::Words(|| words(Ability::ALL)))),
    ("skills", "Skills", Input::Several(Options::Words(|| words(Skill::ALL)))),
    ("traits", "Traits", Input::Several(Options::Traits)),
    ("spells", "Spells", Input::Several(Options::Spells)),
    ("slots", "Spell slots", Input::Slots),
    ("resist", "Resists", DAMAGE_TYPES),
    ("immune", "Immune to", DAMAGE_TYPES),
    ("vulnerable", "Vulnerable to", DAMAGE_TYPES),
    ("darkvision", "Darkvision", FEET),
    ("fly", "Flies", FEET),
    ("swim", "Swims", FEET),
];

/// What only a creature in a scene has.
pub(super) const BELONGINGS: &[Field] = &[
    ("attuned", "Attuned to", Input::Several(Options::Items)),
    ("active", "Active", Input::Several(Options::Items)),
    ("unidentified", "Unidentified", Input::Several(Options::Items)),
];

pub(super) const ITEM: &[Field] = &[
    ("name", "Name", Input::Text("")),
    ("base", "Like a", Input::One(Options::Items)),
    ("artifact", "An artifact", Input::Switch),
    ("bonus", "Bonus to hit", Input::Number(-5, 5, 1, "")),
    ("damage", "Damage", Input::Text("1d8 slashing")),
    ("extra_damage", "Extra damage", Input::Text("1d6 fire")),
    ("properties", "Properties", Input::Several(Options::Words(|| words(Property::ALL)))),
    ("weight", "Weight", Input::Number(0, 9999, 1, " lb")),
    ("rarity", "Rarity", Input::One(Options::Words(|| words(Rarity::ALL)))),
    ("attunement", "Needs attunement", Input::Switch),
    ("consumable", "Used up", Input::Switch),
    ("bonded_to", "Bonded to", Input::Text("a hero's name")),
    ("spells", "Casts", Input::Several(Options::Spells)),
    ("note", "For the GM", Input::Text("whatever else it does")),
];

fn words(all: &[impl ToString]) -> Vec<String> {
    all.iter().map(ToString::to_string).collect()
}

/// Changes `value`, which is none for a key that is not given.
pub(super) fn control(
    ui: &mut Ui,
    input: Input,
    value: &mut Option<Value>,
    list: &dyn Fn(Options) -> Vec<String>,
) {
    let mut entries = value
        .as_ref()
        .map_or(Vec::new(), |value| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]));
    let before = entries.clone();
    match input {
        Input::Text(hint) => text(ui, hint, value, 240.0),
        Input::Number(least, most, step, unit) => {
            let old = value
                .as_ref()
                .and_then(|value| value.as_integer().or(value.as_float().map(|pounds| pounds as i64)))
                .unwrap_or(least.max(0));
            let mut new = old;
            stepper_by(ui, &mut new, least..=most, step, unit);
            if new != old {
                *value = (new != 0 || unit != " ft").then(|| new.into());
            }
        }
        Input::Switch => {
            let mut is_on = value.as_ref().and_then(Value::as_bool).unwrap_or_default();
            if switch(ui, if is_on { "Yes" } else { "No" }, &mut is_on).clicked() {
                *value = Some(is_on.into());
            }
        }
        Input::One(options) => {
            let shown = value.as_ref().map_or("None".into(), |value| capitalize(&label_of(value)));
            if let Some(picked) = pick(ui, &shown, || [vec!["none".into()], list(options)].concat()) {
                *value = (picked != "none").then(|| picked.into());
            }
        }
        Input::Several(options) => {
            entries.retain(|entry| !chip(ui, format!("{}  ×", capitalize(&label_of(entry))), false));
            entries.extend(pick(ui, "+", || list(options)).map(Value::from));
        }
        Input::Scores => scores(ui, value),
        Input::Slots => {
            let mut slots = entries.iter().filter_map(Value::as_integer).pad_using(9, |_| 0).collect_vec();
            ui.spacing_mut().item_spacing.x = 3.0;
            for (level, count) in (1..).zip(&mut slots) {
                ui.add(egui::DragValue::new(count).range(0..=9).speed(0.05))
                    .on_hover_text(format!("Of level {level}"));
            }
            slots.truncate(slots.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1));
            entries = slots.into_iter().map(Value::from).collect();
        }
        Input::Attacks => drop(ui.vertical(|ui| attacks(ui, &mut entries))),
    }
    if entries != before {
        *value = Some(entries.into());
    }
}

fn label_of(value: &Value) -> String {
    let value = value.get("name").unwrap_or(value);
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn text(ui: &mut Ui, hint: &str, value: &mut Option<Value>, width: f32) {
    let mut typed = value.as_ref().map(label_of).unwrap_or_default();
    if ui
        .add(egui::TextEdit::singleline(&mut typed).hint_text(muted(hint)).margin(5).desired_width(width))
        .changed()
    {
        *value = (!typed.is_empty()).then(|| typed.into());
    }
}

/// A long list can be searched.
fn pick(ui: &mut Ui, label: &str, options: impl FnOnce() -> Vec<String>) -> Option<String> {
    let opener = ui.button(label);
    let menu = egui::Popup::menu(&opener).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let picked = menu.show(|ui| {
        let (options, mut wanted) =
            (options(), ui.data(|data| data.get_temp::<String>(opener.id)).unwrap_or_default());
        if options.len() > 20 {
            ui.add(
                egui::TextEdit::singleline(&mut wanted)
                    .hint_text(muted("Search"))
                    .margin(5)
                    .desired_width(220.0),
            );
        }
        let scrolling = egui::ScrollArea::vertical().max_height(300.0).min_scrolled_height(300.0);
        let found = options.into_iter().filter(|option| fold(option).contains(&fold(&wanted))).collect_vec();
        let is_entered = found.len() == 1 && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let is_picked = |ui: &mut Ui, option: &String| ui.button(capitalize(option)).clicked() || is_entered;
        let picked =
            scrolling.show(ui, |ui| found.into_iter().filter(|option| is_picked(ui, option)).last()).inner;
        ui.data_mut(|data| {
            _ = data.insert_temp(opener.id, if picked.is_some() { String::new() } else { wanted })
        });
        picked.inspect(|_| ui.close())
    });
    picked?.inner
}

fn scores(ui: &mut Ui, value: &mut Option<Value>) {
    let mut all = value.as_ref().and_then(Value::as_table).cloned().unwrap_or_default();
    ui.spacing_mut().item_spacing.x = 3.0;
    for ability in Ability::ALL {
        let mut score = all.get(&ability.to_string()).and_then(Value::as_integer).unwrap_or(10);
        if ui
            .add(
                egui::DragValue::new(&mut score)
                    .range(1..=30)
                    .speed(0.1)
                    .prefix(format!("{} ", ability.label())),
            )
            .changed()
        {
            all.insert(ability.to_string(), score.into());
            *value = Some(all.clone().into());
        }
    }
}

/// Whatever else an action has is kept as it is.
fn attacks(ui: &mut Ui, actions: &mut Vec<Value>) {
    actions.retain_mut(|action| {
        let (Some(action), mut stays) = (action.as_table_mut(), true) else { return true };
        controls(ui, |ui| {
            amend(action, "name", |name| text(ui, "name", name, 90.0));
            if let Some(mut bonus) = action.get("to_hit").and_then(Value::as_integer) {
                ui.add(egui::DragValue::new(&mut bonus).range(-5..=30).speed(0.1).suffix(" to hit"));
                action.insert("to_hit".into(), bonus.into());
                amend(action, "damage", |damage| match damage {
                    Some(Value::Array(parts)) if !parts.is_empty() => {
                        let mut first = Some(parts[0].clone());
                        text(ui, "1d6+2 piercing", &mut first, 120.0);
                        parts[0] = first.unwrap_or("".into());
                    }
                    one => text(ui, "1d6+2 piercing", one, 120.0),
                });
                let (key, label) =
                    if action.contains_key("range") { ("range", "range ") } else { ("reach", "reach ") };
                if let Some(mut feet) = action.get(key).map_or(Some(5), Value::as_integer)
                    && ui.add(egui::DragValue::new(&mut feet).range(5..=600).prefix(label)).changed()
                {
                    action.insert(key.into(), (feet / 5 * 5).into());
                }
            }
            stays = !icon_tile(ui, icons::X, 28.0, true, false).clicked();
        });
        stays
    });
    controls(ui, |ui| {
        actions.extend(
            chip(ui, "+ Melee", false)
                .then(|| toml! { name = "strike" to_hit = 4 damage = "1d6+2 bludgeoning" }.into()),
        );
        actions.extend(
            chip(ui, "+ Ranged", false)
                .then(|| toml! { name = "shot" to_hit = 4 range = 80 damage = "1d6+2 piercing" }.into()),
        );
    });
}

fn amend(table: &mut Table, key: &str, edit: impl FnOnce(&mut Option<Value>)) {
    let mut value = table.get(key).cloned();
    edit(&mut value);
    _ = match value {
        Some(value) => table.insert(key.into(), value),
        None => table.remove(key),
    };
}
