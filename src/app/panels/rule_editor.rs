//! The Rules tab: pick a preset, flip switches, and play with the result or save it.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{self, Ui};

use crate::{
    app::{
        Screen, Step,
        documents::Document,
        editor::Request,
        file_requests::{FileRequest, open_later},
        jobs::Jobs,
        session::Session,
        stage::Cut,
        theme::*,
        widgets::*,
    },
    content::{RuleSet, Switch},
    draft::Change,
    files::{Scene, named_rule_set, presets, write_rule_set},
    names::capitalize,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Draft>().add_systems(Update, forget_draft.in_set(Step::Animate));
}

fn forget_draft(mut cuts: MessageReader<Cut>, mut draft: ResMut<Draft>) {
    if cuts.read().max() == Some(&Cut::NewBattle) {
        draft.began_from = None;
    }
}

#[derive(SystemParam)]
pub(super) struct RuleEditor<'w> {
    draft: ResMut<'w, Draft>,
    session: Option<Res<'w, Session>>,
    files: MessageWriter<'w, FileRequest>,
    jobs: Jobs<'w>,
    screen: Res<'w, State<Screen>>,
    edits: MessageWriter<'w, Request>,
}

#[derive(Resource, Default)]
struct Draft {
    /// The rules in force when editing began.
    began_from: Option<RuleSet>,
    rules: RuleSet,
    presets: Vec<RuleSet>,
}

impl Draft {
    /// The preset that the draft differs from least, and in how many switches.
    fn nearest_preset(&self) -> Option<(&RuleSet, usize)> {
        let switches = self.rules.switches();
        let differences =
            |preset: &RuleSet| preset.switches().iter().zip(&switches).filter(|(a, b)| a != b).count();
        self.presets
            .iter()
            .map(|preset| (preset, differences(preset)))
            .min_by_key(|&(_, differences)| differences)
    }
}

impl RuleEditor<'_> {
    pub fn show_presets_and_buttons(&mut self, ui: &mut Ui, in_force: &RuleSet) {
        if self.draft.began_from.as_ref() != Some(in_force) {
            let presets = presets().filter_map(|name| named_rule_set(name).ok()).collect();
            *self.draft = Draft { began_from: Some(in_force.clone()), rules: in_force.clone(), presets };
        }
        let Draft { rules, presets, .. } = &mut *self.draft;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for preset in presets {
                if chip(ui, &preset.name, preset.switches() == rules.switches()) {
                    *rules = RuleSet { injuries: rules.injuries.clone(), ..preset.clone() };
                }
            }
        });
        let Some((base, differences)) = self.draft.nearest_preset() else { return };
        let name = if differences == 0 { base.name.clone() } else { format!("amended {}", base.name) };
        let (rules, base) = (RuleSet { name, ..self.draft.rules.clone() }, base.clone());
        if let Err(why) = rules.check() {
            ui.label(muted(capitalize(why)).color(GOLD));
            ui.separator();
            return;
        }
        ui.horizontal(|ui| {
            if button(ui, "Save as…", false)
                .on_hover_text("A small file that a scene can name as its rules")
                .clicked()
            {
                self.files.write(FileRequest::SaveRules(write_rule_set(&rules, Some(&base))));
            }
            match self.screen.get() {
                _ if rules.switches() == in_force.switches() => {}
                Screen::Edit if main_button(ui, "Use these", 36.0).clicked() => {
                    _ = self.edits.write(Change::Rules(write_rule_set(&rules, Some(&base))).into())
                }
                Screen::Edit => {}
                _ => self.offer_restart(ui, rules),
            }
        });
        ui.separator();
    }

    /// A record has one rule set, so new rules mean a new fight. The old one stays on disk.
    fn offer_restart(&mut self, ui: &mut Ui, rules: RuleSet) {
        let Some((scene, table)) =
            self.session.as_deref().and_then(|session| Some((session.scene.as_ref()?, &session.table)))
        else {
            ui.label(muted("A record keeps its rules."));
            return;
        };
        let label =
            if table.record().entries().is_empty() { "Play with these" } else { "Restart with these" };
        if main_button(ui, label, 36.0).clicked() {
            let (source, campaign) =
                (scene.source.clone(), self.session.as_deref().and_then(|session| session.campaign.clone()));
            open_later(&self.jobs, move || {
                Document::of_scene(Scene::read_under(source, Some(rules))?, campaign)
            });
        }
    }

    pub fn show_switches(&mut self, ui: &mut Ui) {
        for switch in self.draft.rules.switches() {
            if let Some(value) = show_switch(ui, &switch) {
                self.draft.rules.flip(&switch.key, value);
            }
        }
    }
}

fn show_switch(ui: &mut Ui, switch: &Switch) -> Option<toml::Value> {
    let mut picked = None;
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding) = (4.0, egui::vec2(7.0, 2.0));
        let is_off = switch.value == switch.options[0] && switch.value.is_bool();
        ui.label(strong(format!("{}  ", switch.key), 13.0).color(if is_off { MUTED } else { TEXT }));
        for option in &switch.options {
            let label = match option {
                toml::Value::Boolean(on) => if *on { "on" } else { "off" }.to_owned(),
                other => other.as_str().map_or_else(|| other.to_string(), str::to_owned),
            };
            if chip(ui, label, *option == switch.value) {
                picked = Some(option.clone());
            }
        }
    });
    ui.add_space(-3.0);
    ui.label(muted(switch.explanation).size(12.0));
    ui.add_space(5.0);
    picked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_says_where_every_switch_is() {
        let rows = include_str!("../../../docs/switches.md").lines().filter_map(|row| row.split('|').nth(1));
        let mut listed: Vec<_> = rows.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
        let switches = named_rule_set("srd5").unwrap().switches();
        let mut all: Vec<_> = switches.iter().map(|switch| switch.key.as_str()).collect();
        listed.sort_unstable();
        all.sort_unstable();
        assert_eq!(listed, all);
    }
}
