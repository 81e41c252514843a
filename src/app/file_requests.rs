//! What the interface asks of files, and the dialogs for picking them.

use std::path::PathBuf;

use bevy::prelude::*;
use rfd::AsyncFileDialog;

use super::{
    campaigns,
    documents::{Document, MAPS, PICTURES, STAT_BLOCKS, is_among},
    editor,
};
use crate::{
    app::{
        Screen, Step,
        autosave::Autosave,
        campaigns::{ChosenParty, Link},
        jobs::Jobs,
        notice::Notice,
        playback::Playback,
        session::Session,
        stage::Stage,
    },
    campaign::Campaign,
    draft::{Amendment, Change, Stroke},
    files::{Fault, Scene, file_stem, replace_file},
    names::Name,
    record::{Journal, Opening, Record},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<FileRequest>();
    app.add_systems(Update, (open_dropped_files, serve_requests).chain().in_set(Step::Resolve));
}

#[derive(Message)]
pub(super) enum FileRequest {
    /// Ask which file to open.
    Browse,
    Open(PathBuf),
    /// With the chosen party, if there is one.
    Play(Box<Scene>),
    /// The chosen party, with no scene.
    Camp,
    Edit(PathBuf),
    /// The scene that is being played, or with none, a new one.
    EditScene(Option<Box<Scene>>),
    BrowseForMap,
    BrowseForPortrait(Name),
    /// Play on from the end of a record.
    Continue(PathBuf),
    /// Ask where to save a copy of the fight's record.
    SaveCopy,
    /// Ask where to save this text, as a rule set.
    SaveRules(String),
}

fn open_or_warn(loaded: Result<Document, Fault>) -> impl Command<Out = ()> {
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
    stage: Option<Res<Stage>>,
    party: Res<ChosenParty>,
    mut edits: MessageWriter<editor::Request>,
) {
    let record = match screen.get() {
        Screen::Start | Screen::Edit => None,
        Screen::Play => session.as_deref().map(|session| session.table.record()),
        Screen::Replay => playback.as_deref().map(|playback| &playback.record),
    };
    let edited_map = stage.filter(|_| *screen == Screen::Edit).map(|stage| stage.map());
    for request in requests.drain() {
        let party = party.clone();
        match request {
            FileRequest::Open(path) => match edited_map {
                Some(map) if is_among(&path, &MAPS) => {
                    _ = edits.write(Change::Draw(map, Stroke::Import(path)).into())
                }
                Some(map) if is_among(&path, &PICTURES) => {
                    _ = edits.write(Change::Draw(map, Stroke::Picture(path)).into())
                }
                Some(_) if is_among(&path, &["toml"]) => open_later(&jobs, move || Document::to_edit(&path)),
                _ => open_later(&jobs, move || Document::load_for(&path, &party)),
            },
            FileRequest::Play(scene) => open_later(&jobs, move || Document::of_scene(*scene, party.link()?)),
            FileRequest::Camp => {
                if let Some(path) = party.0 {
                    open_later(&jobs, move || {
                        Link::open(&path)
                            .and_then(|link| Document::of_scene(campaigns::camp(&link.entered)?, Some(link)))
                    });
                }
            }
            FileRequest::Edit(path) => open_later(&jobs, move || Document::to_edit(&path)),
            FileRequest::EditScene(Some(scene)) => open_later(&jobs, move || Document::revising(&scene)),
            FileRequest::EditScene(None) => open_later(&jobs, || Ok(Document::blank())),
            FileRequest::Continue(path) => open_later(&jobs, move || Document::continuing(&path, &party)),
            FileRequest::Browse => {
                let kinds =
                    [&["toml", Record::EXTENSION, Campaign::EXTENSION][..], &MAPS, &PICTURES, &STAT_BLOCKS]
                        .concat();
                jobs.spawn(browse("Scenes, maps, records and stat blocks", kinds, FileRequest::Open));
            }
            FileRequest::BrowseForMap => {
                jobs.spawn(browse("Maps and pictures", [&MAPS[..], &PICTURES].concat(), FileRequest::Open))
            }
            FileRequest::BrowseForPortrait(name) => {
                jobs.spawn(browse("Pictures", PICTURES.to_vec(), |path| {
                    editor::Request::Change(Change::Amend(name, Amendment::Picture(path)))
                }));
            }
            FileRequest::SaveCopy => {
                record.into_iter().for_each(|record| jobs.spawn(save_copy(record.clone())))
            }
            FileRequest::SaveRules(text) => jobs.spawn(save_rules(text)),
        }
    }
}

pub(super) fn open_later(jobs: &Jobs, load: impl FnOnce() -> Result<Document, Fault> + Send + 'static) {
    jobs.spawn(async { open_or_warn(load()) });
}

async fn browse<M: Message, F: FnOnce(PathBuf) -> M>(
    title: &'static str,
    kinds: Vec<&'static str>,
    message: F,
) -> impl Command<Out = ()> {
    let picked = AsyncFileDialog::new().add_filter(title, &kinds).pick_file().await;
    then_send(picked.map(|file| message(file.path().to_owned())))
}

pub(super) fn then_send<M: Message>(message: Option<M>) -> impl Command<Out = ()> {
    move |world: &mut World| _ = world.write_message_batch(message)
}

/// If the usual place has failed, the fight is recorded in the copy from then on.
async fn save_copy(record: Record) -> impl Command<Out = ()> {
    let picked = ask_where(file_name(record.opening(), Record::EXTENSION)).await;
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

pub(super) fn file_name(opening: &Opening, extension: &str) -> String {
    format!("{}.{extension}", file_stem(&opening.name))
}
