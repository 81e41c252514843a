//! Every command reaches the disk before it is shown, or the window says that it has not.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2},
};

use super::{
    Layer, Step,
    file_requests::FileRequest,
    layout::{Layout, Surface},
    session::{Session, in_play},
    settings,
    theme::RED,
    widgets::*,
};
use crate::{
    files::{Fault, file_stem, unused_path},
    record::{Journal, Record},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, save.after(Step::Resolve).before(Step::Stage).run_if(in_play));
    app.add_systems(EguiPrimaryContextPass, warn.in_set(Layer::Dialogs).run_if(in_play));
}

#[derive(Default)]
pub(super) struct Autosave {
    journal: Option<Journal>,
    /// With no journal, the entries that there were to begin with: merely looking leaves no file.
    at_first: usize,
    /// Why the last attempt failed, and how many entries there were then.
    failure: Option<(Fault, usize)>,
}

impl Autosave {
    pub fn once_played(record: &Record) -> Self {
        Self { at_first: record.entries().len(), ..default() }
    }

    pub fn to(journal: Journal) -> Self {
        Self { journal: Some(journal), ..default() }
    }

    pub fn path(&self) -> Option<&Path> {
        self.journal.as_ref().map(Journal::path)
    }

    pub fn is_failing(&self) -> bool {
        self.failure.is_some()
    }

    fn catch_up(&mut self, record: &Record, folder: impl FnOnce() -> PathBuf) {
        let entries = record.entries().len();
        let is_untouched = self.journal.is_none() && entries == self.at_first && record.unfinished.is_none();
        if is_untouched || self.failure.as_ref().is_some_and(|&(_, then)| then == entries) {
            return;
        }
        let journal = self.journal.take().map_or_else(|| new_journal(record, &folder()), Ok);
        let saved = journal.and_then(|journal| self.journal.insert(journal).catch_up(record));
        self.failure = saved.err().map(|fault| (fault, entries));
    }
}

fn records_folder() -> PathBuf {
    settings::data_folder().join("records")
}

fn new_journal(record: &Record, folder: &Path) -> Result<Journal, Fault> {
    let now = jiff::ZonedDateTime::now().strftime(" - %Y-%m-%d %H.%M.%S").to_string();
    Journal::create_new(&unused_path(folder, &(file_stem(&record.opening().name) + &now), Record::EXTENSION))
}

/// The window's own records, the latest first.
pub(super) fn recent_records() -> Vec<PathBuf> {
    settings::latest_files(&records_folder(), Record::EXTENSION)
}

fn save(session: ResMut<Session>) {
    let Session { table, autosave, .. } = session.into_inner();
    autosave.catch_up(table.record(), records_folder);
}

/// It stays up for as long as it is true.
fn warn(
    surface: Res<Surface>,
    layout: Res<Layout>,
    mut session: ResMut<Session>,
    mut files: MessageWriter<FileRequest>,
) {
    let Some((fault, _)) = &session.autosave.failure else { return };
    let mut again = false;
    dialog(
        surface.ctx(),
        "unsaved",
        Align2::LEFT_TOP,
        layout.map.left_top() + egui::vec2(8.0, 8.0),
        RED,
        |ui| {
            ui.set_width(380.0);
            ui.label(strong("The latest commands are not saved", 15.0));
            ui.label(muted(format!(
                "{fault}. What was saved before is safe, and it tries again after each command."
            )));
            controls(ui, |ui| {
                again = chip(ui, "Try again", false);
                files.write_batch(chip(ui, "Save somewhere else…", false).then_some(FileRequest::SaveCopy));
            });
        },
    );
    session.autosave.failure.take_if(|_| again);
}

#[cfg(test)]
mod tests {
    use std::fs;

    use itertools::Itertools;

    use super::*;
    use crate::{command::Command, files::Source, trial::Trial};

    #[test]
    fn what_could_not_be_saved_is_saved_as_soon_as_it_can_be() {
        let (home, mut table) = (tempfile::tempdir().unwrap(), Trial::new("").hero("Ana A1", "").table(""));
        let (folder, mut autosave) = (home.path().join("records"), Autosave::default());
        fs::write(&folder, "in the way").unwrap();
        let mut play = |autosave: &mut Autosave| {
            table.submit(Command::parse("damage Ana 1", table.world()).unwrap()).unwrap();
            autosave.catch_up(table.record(), || folder.clone());
        };
        play(&mut autosave);
        assert!(autosave.is_failing());
        fs::remove_file(&folder).unwrap();
        play(&mut autosave);
        assert!(!autosave.is_failing());
        assert_eq!(
            Record::read(&Source::read(autosave.path().unwrap()).unwrap()).unwrap().0.deeds().len(),
            2
        );
    }

    #[test]
    fn two_fights_begun_in_one_second_get_a_file_each() {
        let (folder, table) = (tempfile::tempdir().unwrap(), Trial::new("").table(""));
        let journals = [(); 3].map(|()| new_journal(table.record(), folder.path()).unwrap());
        assert!(journals.iter().map(Journal::path).all_unique());
    }
}
