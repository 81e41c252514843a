//! The card that reads stat blocks, pasted or from a file, into the user's library.

use bevy::prelude::*;
use bevy_egui::{
    EguiClipboard, EguiPrimaryContextPass,
    egui::{self, Ui},
};
use itertools::Itertools;

use crate::{
    app::{
        Layer, file_requests::FileRequest, layout::Surface, notice::Notice, own_library::OwnLibrary,
        theme::*, widgets::*,
    },
    draft::Entry,
    files::{
        Fault, Source,
        import::{Imported, Manual, Prose},
    },
    names::capitalize,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Dialogs).run_if(resource_exists::<Importer>));
}

const MOST_LISTED: usize = 40;

/// It exists while the card is open.
#[derive(Resource, Default)]
pub(in crate::app) struct Importer {
    pasted: String,
    read: Option<Result<Imported, Fault>>,
}

impl From<Imported> for Importer {
    fn from(imported: Imported) -> Self {
        Self { pasted: String::new(), read: Some(Ok(imported)) }
    }
}

fn show(
    surface: Res<Surface>,
    importer: ResMut<Importer>,
    mut own: ResMut<OwnLibrary>,
    (mut notice, mut clipboard): (ResMut<Notice>, ResMut<EguiClipboard>),
    mut commands: Commands,
) {
    let Importer { pasted, read } = importer.into_inner();
    let before = pasted.clone();
    egui::Modal::new("importer".into()).frame(floating(GOLD)).show(surface.ctx(), |ui| {
        ui.set_width(560.0);
        row(
            ui,
            strong("Import stat blocks", 17.0),
            muted("Plain text, 5etools, Open5e or Improved Initiative"),
        );
        if read.is_none() || !pasted.is_empty() {
            let entry = egui::TextEdit::multiline(pasted)
                .hint_text(muted("Paste a stat block here"))
                .desired_rows(10)
                .desired_width(f32::INFINITY);
            egui::ScrollArea::vertical().id_salt("pasted").max_height(220.0).show(ui, |ui| ui.add(entry));
        }
        match read {
            Some(Ok(imported)) => report(ui, imported, &own),
            Some(Err(fault)) => drop(ui.label(muted(capitalize(&fault.cause)).color(GOLD))),
            None => {}
        }
        ui.horizontal(|ui| {
            if let Some(Ok(imported)) = read
                && main_button(ui, "Keep in my library", 36.0).clicked()
            {
                let entries = Entry::all_in(&Source::new("imported", &imported.to_toml()));
                match entries.and_then(|entries| {
                    own.keep(&entries.into_iter().map(|entry| (entry.name(), entry)).collect_vec())
                }) {
                    Ok(()) => notice.tell("Kept. Your own come first in the editor's Bestiary tab."),
                    Err(fault) => notice.warn(fault),
                }
                commands.remove_resource::<Importer>();
            }
            if button(ui, "Paste", false).clicked() {
                *pasted = clipboard.get_text().unwrap_or_default();
            }
            if button(ui, "From a file…", false).clicked() {
                commands.write_message(FileRequest::Browse);
            }
            if button(ui, "Cancel", false).clicked() {
                commands.remove_resource::<Importer>();
            }
        });
    });
    if *pasted != before {
        *read = (!pasted.is_empty()).then(|| Imported::read(&Source::new("pasted", pasted), Prose::Kept));
    }
}

fn report(ui: &mut Ui, imported: &Imported, own: &OwnLibrary) {
    egui::ScrollArea::vertical().id_salt("report").max_height(260.0).show(ui, |ui| {
        for monster in imported.monsters.iter().take(MOST_LISTED) {
            let name = monster.name.clone().unwrap_or_default();
            row(
                ui,
                strong(name.title(), 14.0),
                muted(format!("{} HP · AC {} · {}", monster.hp, monster.ac, monster.speed)),
            );
        }
        ui.label(muted(format!("{} of {} actions are automated.", imported.automated(), imported.actions)));
        for Manual { creature, name, text, .. } in imported.manual.iter().take(MOST_LISTED) {
            ui.label(muted(format!("For the GM to resolve: {creature}, {name}. {text}")));
        }
    });
    let known = own.iter().flat_map(|own| &own.library.monsters).map(|(name, _)| name);
    let replaced =
        known.filter(|&name| imported.monsters.iter().any(|new| new.name.as_ref() == Some(name))).join(", ");
    if !replaced.is_empty() {
        ui.label(muted(format!("This replaces your own {replaced}.")).color(GOLD));
    }
}
