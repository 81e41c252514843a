//! Opening scenes, maps and records, and saving copies.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use rfd::AsyncFileDialog;

use super::{
    Screen, Step, autosave::Autosave, jobs::Jobs, notice::Notice, playback::Playback, session::Session,
    stage::Stage,
};
use crate::{
    files::{Fault, Scene, Source, replace_file},
    record::{Journal, Opening, Record, is_record},
    script::Script,
    table::Table,
    view::{Audience, Reel},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<FileRequest>();
    app.add_systems(Update, (open_dropped_files, serve_requests).chain().in_set(Step::Resolve));
}

/// A file that has been read and is ready to show. As a command, it opens.
pub struct Document {
    contents: Contents,
    stage: Box<Stage>,
    /// Something that is wrong with it, but not enough to keep it shut.
    warning: Option<String>,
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
        let stage = Box::new(Stage::new(Audience::Gm, Reel::whole(record.timeline())));
        let playback = Playback { record, path: Some(path.to_owned()), playing: false };
        Ok(Self {
            contents: Contents::Replay(Box::new(playback)),
            stage,
            warning: warning.map(|fault| fault.to_string()),
        })
    }

    /// A scene's script is played first, and people take over from there.
    pub(super) fn of_scene(scene: &Scene) -> Result<Self, Fault> {
        let mut table = Table::set(scene, None);
        let warning = Script::parse(scene, table.world())?.run(&mut table).err();
        let autosave = Autosave::once_played(table.record());
        Ok(Self::fight(
            Session::new(table, Some(scene.clone()), autosave),
            warning.map(|fault| fault.to_string()),
        ))
    }

    /// A record that is damaged or cannot be written is left alone, and play goes on in a new one.
    fn continuing(path: &Path) -> Result<Self, Fault> {
        let (record, damage) = Record::read(&Source::read(path)?)?;
        let (autosave, warning) = match damage.map_or_else(|| Journal::reopen(path, &record), Err) {
            Ok(journal) => (Autosave::to(journal), None),
            Err(fault) => {
                let warning = format!("{fault}. That file is left as it is, and play goes on in a new one.");
                (Autosave::once_played(&record), Some(warning))
            }
        };
        Ok(Self::fight(Session::new(Table::resume(record), None, autosave), warning))
    }

    fn fight(session: Session, warning: Option<String>) -> Self {
        let stage = Box::new(Stage::new(Audience::Gm, session.reel()));
        Self { contents: Contents::Fight(Box::new(session)), stage, warning }
    }
}

impl Command for Document {
    type Out = ();

    fn apply(self, world: &mut World) {
        world.remove_resource::<Session>();
        match self.contents {
            Contents::Fight(session) => session.begin(*self.stage, world),
            Contents::Replay(playback) => playback.begin(*self.stage, world),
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

fn serve_requests(
    mut requests: ResMut<Messages<FileRequest>>,
    jobs: Jobs,
    screen: Res<State<Screen>>,
    (session, playback): (Option<Res<Session>>, Option<Res<Playback>>),
) {
    let record = match screen.get() {
        Screen::Start => None,
        Screen::Play => session.as_deref().map(|session| session.table.record()),
        Screen::Replay => playback.as_deref().map(|playback| &playback.record),
    };
    for request in requests.drain() {
        match request {
            FileRequest::Open(path) => jobs.spawn(async move { open_or_warn(Document::load(&path)) }),
            FileRequest::Continue(path) => {
                jobs.spawn(async move { open_or_warn(Document::continuing(&path)) })
            }
            FileRequest::Browse => jobs.spawn(browse()),
            FileRequest::SaveCopy => {
                record.into_iter().for_each(|record| jobs.spawn(save_copy(record.clone())))
            }
            FileRequest::SaveRules(text) => jobs.spawn(save_rules(text)),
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

/// If the usual place has failed, the fight is recorded in the copy from then on.
async fn save_copy(record: Record) -> impl Command<Out = ()> {
    let picked = ask_where(file_name(record.opening(), "", Record::EXTENSION)).await;
    let saved = picked.map(|path| {
        let mut journal = Journal::create(&path)?;
        journal.catch_up(&record).map(|()| journal)
    });
    move |world: &mut World| {
        report(
            saved
                .as_ref()
                .map(|saved| saved.as_ref().map(|journal| journal.path().to_owned()).map_err(Fault::clone)),
        )
        .apply(world);
        if let Some((mut session, Ok(journal))) = world.get_resource_mut::<Session>().zip(saved)
            && session.autosave.is_failing()
            && session.table.record().entries().starts_with(record.entries())
            && std::sync::Arc::ptr_eq(session.table.record().opening(), record.opening())
        {
            session.autosave = Autosave::to(journal);
        }
    }
}

async fn save_rules(text: String) -> impl Command<Out = ()> {
    let picked = ask_where("our-rules.toml".into()).await;
    report(picked.map(|path| replace_file(&path, text.as_bytes()).map(|()| path)))
}

pub(super) async fn ask_where(name: String) -> Option<PathBuf> {
    AsyncFileDialog::new().set_file_name(name).save_file().await.map(|file| file.path().to_owned())
}

/// None when the dialog was cancelled.
pub(super) fn report(saved: Option<Result<PathBuf, Fault>>) -> impl Command<Out = ()> {
    move |world: &mut World| match saved {
        Some(Ok(path)) => world.resource_mut::<Notice>().tell(format!("Saved {}", path.display())),
        Some(Err(fault)) => world.resource_mut::<Notice>().warn(fault),
        None => {}
    }
}

/// Only the words of the scene's name are used, so it can never be a path.
pub(super) fn file_name(opening: &Opening, suffix: &str, extension: &str) -> String {
    let words =
        opening.name.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty());
    let name: String = itertools::join(words, " ").chars().take(48).collect();
    format!("{}{suffix}.{extension}", if name.is_empty() { "Fight" } else { &name })
}
