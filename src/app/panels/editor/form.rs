//! The form for a hero, monster, item or artifact. It writes only the keys that are changed.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Ui},
};
use itertools::{Either, Itertools};
use toml::Table;

use super::fields::{self, Options};
use crate::{
    app::{
        Layer, Screen,
        editor::{Editor, Request},
        layout::{Layout, Surface},
        own_library::OwnLibrary,
        stage::Stage,
        theme::*,
        widgets::*,
    },
    battle::{Creature, Lookup, Whereabouts},
    content::{Base, StatBlock, equipment, old_school_spells, spells, traits},
    draft::{Amendment, Change, Entry, Kind},
    names::{Name, capitalize},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Dialogs).run_if(resource_exists::<Form>));
    app.add_systems(OnExit(Screen::Edit), |mut commands: Commands| commands.remove_resource::<Form>());
}

/// It exists while one is open.
#[derive(Resource)]
pub(super) struct Form {
    subject: Subject,
    keys: Table,
    /// What it has where it gives no key.
    usual: Table,
    problem: Option<String>,
}

pub(super) enum Subject {
    /// Of the library, with the name that it is kept under so far.
    Entry(Kind, Option<Name>),
    /// In the scene.
    Creature(Name),
}

impl Form {
    pub fn new(subject: Subject, keys: Table) -> Self {
        let is_an_item = matches!(subject, Subject::Entry(Kind::Item, _));
        let usual =
            if is_an_item { Table::new() } else { Table::try_from(StatBlock::default()).unwrap_or_default() };
        Self { subject, keys, usual, problem: None }
    }

    pub fn over(self, who: Creature) -> Self {
        let (holding, carrying) = who.items().partition_map(|item| match item.whereabouts() {
            Whereabouts::Held { .. } => Either::Left(item.true_name().clone()),
            _ => Either::Right(item.true_name().clone()),
        });
        let mut usual =
            Table::try_from(StatBlock { holding, carrying, ..who.stats().clone() }).unwrap_or_default();
        // Spells and traits are looked up by name, and need not be written out again.
        for list in usual
            .iter_mut()
            .filter(|(key, _)| ["spells", "traits"].contains(&key.as_str()))
            .filter_map(|(_, list)| list.as_array_mut())
        {
            let is_plain =
                |entry: &&mut toml::Value| entry.get("uses").is_none() && entry.get("note").is_none();
            list.iter_mut()
                .filter(is_plain)
                .for_each(|entry| *entry = entry.get("name").unwrap_or(entry).clone());
        }
        Self { usual, ..self }
    }

    fn fill_in(&mut self, ui: &mut Ui, list: &dyn Fn(Options) -> Vec<String>) {
        let fields = match self.subject {
            Subject::Entry(Kind::Item, _) => fields::ITEM.to_vec(),
            Subject::Entry(..) => fields::CREATURE.to_vec(),
            Subject::Creature(_) => [fields::CREATURE, fields::BELONGINGS].concat(),
        };
        for (key, label, input) in fields {
            let old = self.keys.get(key).or(self.usual.get(key)).cloned();
            let mut new = old.clone();
            ui.horizontal_top(|ui| {
                let (place, _) = ui.allocate_exact_size(egui::vec2(112.0, 28.0), egui::Sense::hover());
                ui.painter().text(
                    place.left_center(),
                    egui::Align2::LEFT_CENTER,
                    label,
                    regular(12.5),
                    MUTED,
                );
                ui.push_id(key, |ui| {
                    ui.vertical(|ui| controls(ui, |ui| fields::control(ui, input, &mut new, list)))
                });
            });
            match new {
                _ if new == old => {}
                Some(new) => drop(self.keys.insert(key.into(), new)),
                None => drop((self.keys.remove(key), self.usual.remove(key))),
            }
        }
    }

    /// What the scene must change, now that the library has what it should.
    fn keep(&self, own: &mut OwnLibrary, editor: &Editor) -> Result<Change, String> {
        let mut needs = own.needed_by(&self.keys);
        match &self.subject {
            Subject::Creature(name) => {
                let change = Change::Amend(name.clone(), Amendment::Keys(self.keys.clone(), needs));
                editor.draft.would_allow(change.clone()).map(|()| change).map_err(|fault| fault.cause)
            }
            Subject::Entry(kind, kept_as) => {
                let entry = Entry { kind: *kind, keys: self.keys.clone() };
                let is_taken = own
                    .iter()
                    .flat_map(|own| own.entries())
                    .any(|other| other.kind == *kind && other.name() == entry.name());
                if is_taken && kept_as.is_none() {
                    return Err(format!("your library already has {}", entry.name()));
                }
                own.keep(&[(kept_as.clone().unwrap_or(entry.name()), entry.clone())])
                    .map_err(|fault| fault.cause)?;
                needs.push(entry);
                Ok(Change::Redefine(needs))
            }
        }
    }
}

fn options(options: Options, base: Base, own: &OwnLibrary) -> Vec<String> {
    let own = |kind| {
        own.iter()
            .flat_map(|own| own.entries())
            .filter(move |entry| entry.kind == kind)
            .map(|entry| entry.name().to_string())
    };
    match options {
        Options::Words(words) => words(),
        Options::Items => own(Kind::Item).chain(equipment().keys().cloned()).collect(),
        Options::Traits => {
            own(Kind::Trait).chain(traits().entries().map(|entry| entry.name.into())).collect()
        }
        Options::Spells => {
            let book = if base == Base::OldSchool { old_school_spells() } else { spells() };
            own(Kind::Spell).chain(book.entries().map(|entry| entry.name.into())).collect()
        }
    }
}

fn show(
    (surface, layout): (Res<Surface>, Res<Layout>),
    (stage, editor): (Res<Stage>, Res<Editor>),
    mut form: ResMut<Form>,
    mut own: ResMut<OwnLibrary>,
    mut commands: Commands,
) {
    egui::Modal::new("form".into()).frame(floating(GOLD)).show(surface.ctx(), |ui| {
        ui.set_width(620.0);
        let (title, verb) = match &form.subject {
            Subject::Entry(..) => ("For your library".into(), "Keep it"),
            Subject::Creature(name) => (format!("{name}, in this scene"), "Change it"),
        };
        row(ui, strong(title, 17.0), muted("Drag a number, or click it and type"));
        let room = layout.screen.height() - 210.0;
        let scrolling = egui::ScrollArea::vertical()
            .max_height(room)
            .min_scrolled_height(room)
            .auto_shrink([false, true]);
        scrolling.show(ui, |ui| form.fill_in(ui, &|which| options(which, stage.world().rules().base, &own)));
        form.problem.iter().for_each(|problem| _ = ui.label(muted(capitalize(problem)).color(RED)));
        ui.horizontal(|ui| {
            if main_button(ui, verb, 36.0).clicked() {
                match form.keep(&mut own, &editor) {
                    Ok(change) => commands.write_message(Request::Change(change)).remove_resource::<Form>(),
                    Err(problem) => form.problem = Some(problem),
                }
            }
            if button(ui, "Cancel", false).clicked() {
                commands.remove_resource::<Form>();
            }
        });
    });
}
