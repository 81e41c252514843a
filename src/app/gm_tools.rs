//! The GM's quick buttons, for one creature or several: damage, healing, rolls and conditions.

use bevy::ecs::world::World;
use bevy_egui::egui::{self, DragValue, Ui};
use itertools::Itertools;

use super::widgets::*;
use crate::{
    app::widgets::switch,
    battle::{Life, Lookup},
    command::{Ailment, Check, Command, CreatureId, Edit},
    content::{Ability, Aptitude, Base, Checks, Condition, DamageType, Peril, Saves, Seconds},
    names::capitalize,
    rules,
};

/// The numbers in the buttons, kept from one use to the next.
pub(super) struct Entries {
    points: u32,
    kind: Option<DamageType>,
    pub aptitude: Aptitude,
    pub dc: i16,
    secret: bool,
    /// What is being tried, when a failure makes the next try harder.
    task: String,
    lasts: Option<Seconds>,
}

impl Default for Entries {
    fn default() -> Self {
        Self {
            points: 5,
            kind: None,
            aptitude: Ability::Dex.into(),
            dc: 10,
            secret: false,
            task: String::new(),
            lasts: None,
        }
    }
}

pub(super) struct GmTools<'a> {
    pub world: &'a World,
    pub targets: &'a [CreatureId],
    /// For each target that it can be done to.
    pub chosen: Option<Command>,
}

impl GmTools<'_> {
    pub fn offer(&mut self, ui: &mut Ui, label: &str, lit: bool, command: impl Fn(CreatureId) -> Command) {
        let commands = self.targets.iter().map(|&who| command(who)).collect_vec();
        let is_allowed = |command: &Command| rules::check(self.world, command).is_ok();
        let Some(first) = commands.iter().find_or_first(|command| is_allowed(command)) else {
            return drop(
                ui.add_enabled(false, egui::Button::new(label).wrap_mode(egui::TextWrapMode::Extend)),
            );
        };
        if command_button(ui, self.world, label, first.clone(), lit).is_some() {
            let allowed = commands.into_iter().filter(is_allowed);
            self.chosen =
                Some(allowed.exactly_one().unwrap_or_else(|several| Command::Together(several.collect())));
        }
    }

    pub fn edit(&mut self, ui: &mut Ui, label: &str, edit: Edit) {
        self.offer(ui, label, false, |who| Command::Edit(who, edit.clone()));
    }

    pub fn hit_points(&mut self, ui: &mut Ui, entries: &mut Entries) {
        controls(ui, |ui| {
            ui.add(DragValue::new(&mut entries.points).range(1..=9999).suffix(" HP"));
            let kinds = DamageType::ALL.iter().copied();
            option_menu(ui, "untyped", &mut entries.kind, kinds, ToString::to_string);
            self.edit(ui, "Damage", Edit::Damage(entries.points, entries.kind));
            self.edit(ui, "Half", Edit::Damage(entries.points / 2, entries.kind));
        });
        controls(ui, |ui| {
            self.edit(ui, "Heal", Edit::Heal(entries.points));
            self.edit(ui, "Set to", Edit::Hp(entries.points));
            self.edit(ui, "Temporary HP", Edit::Temp(entries.points));
            if self.targets.iter().any(|&who| self.world.creature(who).health().life != Life::Up) {
                self.edit(ui, "Revive", Edit::Revive);
            }
        });
    }

    pub fn rolls(&mut self, ui: &mut Ui, entries: &mut Entries, helper: Option<CreatureId>) {
        let (rules, earlier) = (self.world.rules(), self.chosen.take());
        controls(ui, |ui| {
            aptitude_menu(ui, &mut entries.aptitude);
            let dc = (rules.checks == Checks::Dc).then_some(entries.dc);
            if dc.is_some() || rules.base == Base::FifthEdition {
                ui.add(DragValue::new(&mut entries.dc).range(1..=40).prefix("DC "));
            }
            self.offer(ui, "Check", false, |who| {
                Command::Check(
                    who,
                    Check {
                        dc,
                        helper,
                        task: entries.task.parse().ok().filter(|_| rules.repeated_checks),
                        ..Check::of(entries.aptitude)
                    },
                )
            });
            match (rules.base, rules.saves) {
                (Base::FifthEdition, _) => {
                    self.edit(ui, "Save", Edit::Save(entries.aptitude.ability(), entries.dc))
                }
                (Base::OldSchool, Saves::Single) => self.edit(ui, "Save", Edit::Resist(Peril::DeathRay)),
                (Base::OldSchool, Saves::Five) => {}
            }
            switch(ui, "Secret", &mut entries.secret).on_hover_text("The players' screen is not told");
        });
        if rules.repeated_checks {
            controls(ui, |ui| {
                ui.label(muted("Task"));
                ui.add(
                    egui::TextEdit::singleline(&mut entries.task)
                        .hint_text(muted("name it"))
                        .char_limit(40)
                        .margin(5)
                        .desired_width(110.0),
                );
                for task in ["lock", "door", "search"] {
                    if chip(ui, task, entries.task == task) {
                        entries.task = if entries.task == task { String::new() } else { task.into() };
                    }
                }
            });
        }
        if (rules.base, rules.saves) == (Base::OldSchool, Saves::Five) {
            controls(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                Peril::ALL.iter().for_each(|&peril| self.edit(ui, peril.label(), Edit::Resist(peril)));
            });
        }
        let rolled = self
            .chosen
            .take()
            .map(|roll| if entries.secret { Command::Secret(Box::new(roll)) } else { roll });
        self.chosen = rolled.or(earlier);
    }

    pub fn conditions(&mut self, ui: &mut Ui, entries: &mut Entries) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
            ui.spacing_mut().button_padding = egui::vec2(7.0, 4.0);
            ui.spacing_mut().interact_size.y = 24.0;
            for &condition in Condition::ALL {
                let all_have_it = !self.targets.is_empty()
                    && self.targets.iter().all(|&who| self.world.creature(who).is(condition));
                let edit = match entries.lasts {
                    _ if all_have_it => Edit::Clear(Ailment::Condition(condition)),
                    Some(time) => Edit::GiveFor(condition, time),
                    None => Edit::Give(Ailment::Condition(condition)),
                };
                self.offer(ui, &capitalize(condition.into()), all_have_it, |who| {
                    Command::Edit(who, edit.clone())
                });
            }
            let lengths = [6, 60, 600, 3600].map(Seconds).into_iter();
            option_menu(ui, "until cleared", &mut entries.lasts, lengths, |time| format!("for {time}"));
        });
    }
}
