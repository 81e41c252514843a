//! Opening scenes, maps and records, and where the window keeps its records.

use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use directories::ProjectDirs;
use itertools::Itertools;
use rfd::AsyncFileDialog;

use super::{Step, jobs::Jobs, notice::Notice, playback::Playback, session::Session};
use crate::{
    files::{Fault, Scene, Source},
    record::{Journal, Record, is_record},
    script::Script,
    table::Table,
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<FileRequest>();
    app.add_systems(Update, (open_dropped_files, serve_requests).chain().in_set(Step::Resolve));
}

/// A file that has been read and is ready to show. As a command, it opens.
pub struct Document {
    contents: Contents,
    /// Something that is wrong with it, but not enough to keep it shut.
    warning: Option<Fault>,
}

enum Contents {
    Fight(Box<Session>),
    Replay(Box<Playback>),
}

#[derive(Message)]
pub(super) enum FileRequest {
    /// Ask which file to open.
    Browse,
    Open(PathBuf),
    /// Play on from the end of a record.
    Continue(PathBuf),
    /// Ask where to save a copy of the fight's record.
    SaveCopy,
    /// Ask where to save this text, as a rule set.
    SaveRules(String),
}

impl Document {
    pub fn load(path: &Path) -> Result<Self, Fault> {
        let source = Source::read(path)?;
        if !is_record(&source) {
            return Self::of_scene(&Scene::read(source)?);
        }
        let (record, warning) = Record::read(&source)?;
        Ok(Self {
            contents: Contents::Replay(Box::new(Playback::new(record, Some(path.to_owned())))),
            warning,
        })
    }

    /// A scene's script is played first, and people take over from there.
    pub(super) fn of_scene(scene: &Scene) -> Result<Self, Fault> {
        let mut table = Table::set(scene, None);
        let warning = Script::parse(scene, table.world())?.run(&mut table).err();
        Ok(Self {
            contents: Contents::Fight(Box::new(Session::new(table, Some(scene.clone()), None))),
            warning,
        })
    }

    /// A record that is damaged or cannot be written is left alone, and play goes on in a new one.
    fn continuing(path: &Path) -> Result<Self, Fault> {
        let (record, damage) = Record::read(&Source::read(path)?)?;
        let journal = damage.map_or_else(|| Journal::reopen(path, &record), Err);
        let warning = journal.as_ref().err().cloned();
        Ok(Self {
            contents: Contents::Fight(Box::new(Session::new(Table::resume(record), None, journal.ok()))),
            warning,
        })
    }
}

impl Command for Document {
    type Out = ();

    fn apply(self, world: &mut World) {
        world.remove_resource::<Session>();
        match self.contents {
            Contents::Fight(session) => session.begin(world),
            Contents::Replay(playback) => playback.begin(world),
        }
        if let Some(warning) = self.warning {
            world.resource_mut::<Notice>().warn(warning);
        }
    }
}

pub(super) fn open_or_warn(loaded: Result<Document, Fault>) -> impl Command<Out = ()> {
    move |world: &mut World| match loaded {
        Ok(document) => document.apply(world),
        Err(fault) => world.resource_mut::<Notice>().warn(fault),
    }
}

fn open_dropped_files(mut drops: MessageReader<FileDragAndDrop>, mut requests: MessageWriter<FileRequest>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            requests.write(FileRequest::Open(path_buf.clone()));
        }
    }
}

fn serve_requests(mut requests: ResMut<Messages<FileRequest>>, jobs: Jobs, session: Option<Res<Session>>) {
    for request in requests.drain() {
        match (request, &session) {
            (FileRequest::Open(path), _) => jobs.spawn(async move { open_or_warn(Document::load(&path)) }),
            (FileRequest::Continue(path), _) => {
                jobs.spawn(async move { open_or_warn(Document::continuing(&path)) })
            }
            (FileRequest::Browse, _) => jobs.spawn(browse()),
            (FileRequest::SaveCopy, Some(session)) => jobs.spawn(save_copy(session.table.record().clone())),
            (FileRequest::SaveCopy, None) => {}
            (FileRequest::SaveRules(text), _) => jobs.spawn(save_rules(text)),
        }
    }
}

async fn browse() -> impl Command<Out = ()> {
    let kinds = ["toml", "dd2vtt", "uvtt", "df2vtt", Record::EXTENSION];
    let picked = AsyncFileDialog::new().add_filter("Scenes, maps and records", &kinds).pick_file().await;
    move |world: &mut World| {
        world.write_message_batch(picked.map(|file| FileRequest::Open(file.path().to_owned())));
    }
}

async fn save_copy(record: Record) -> impl Command<Out = ()> {
    let picked = AsyncFileDialog::new().set_file_name(file_name(&record, "")).save_file().await;
    let saved =
        picked.map(|file| Journal::create(file.path())?.catch_up(&record).map(|()| file.path().to_owned()));
    report(saved)
}

async fn save_rules(text: String) -> impl Command<Out = ()> {
    let picked = AsyncFileDialog::new().set_file_name("our-rules.toml").save_file().await;
    report(picked.map(|file| {
        let path = file.path();
        fs::write(path, text)
            .map(|()| path.to_owned())
            .map_err(|error| Fault::new(path, format!("cannot be written: {error}")))
    }))
}

/// None when the dialog was cancelled.
fn report(saved: Option<Result<PathBuf, Fault>>) -> impl Command<Out = ()> {
    move |world: &mut World| match saved {
        Some(Ok(path)) => world.resource_mut::<Notice>().tell(format!("Saved {}", path.display())),
        Some(Err(fault)) => world.resource_mut::<Notice>().warn(fault),
        None => {}
    }
}

fn records_folder() -> PathBuf {
    ProjectDirs::from("", "", "Wargrid")
        .map(|dirs| dirs.data_dir().to_owned())
        .unwrap_or_default()
        .join("records")
}

/// Only the words of the scene's name are used, so it can never be a path.
fn file_name(record: &Record, suffix: &str) -> String {
    let words = record
        .opening
        .name
        .split(|c: char| !c.is_alphanumeric() && c != '\'')
        .filter(|word| !word.is_empty());
    let name: String = itertools::join(words, " ").chars().take(48).collect();
    format!("{}{suffix}.{}", if name.is_empty() { "Fight" } else { &name }, Record::EXTENSION)
}

pub(super) fn new_journal(record: &Record) -> Result<Journal, Fault> {
    let now = jiff::Zoned::now().strftime(" - %Y-%m-%d %H.%M.%S").to_string();
    Journal::create_new(&records_folder().join(file_name(record, &now)))
}

/// The window's own records, the latest first.
pub(super) fn recent_records() -> Vec<PathBuf> {
    let files = fs::read_dir(records_folder()).into_iter().flatten().flatten();
    let records = files.filter(|file| file.path().extension().is_some_and(|kind| kind == Record::EXTENSION));
    let newest_first =
        records.sorted_by_cached_key(|file| Reverse(file.metadata().and_then(|about| about.modified()).ok()));
    newest_first.map(|file| file.path()).collect()
}
