//! Opening scenes, maps and records, and saving copies.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use rfd::AsyncFileDialog;

use super::{
    Screen, Step,
    autosave::Autosave,
    campaigns::{self, ChosenParty, Link},
    editor::{self, Editor},
    jobs::Jobs,
    notice::Notice,
    panels::editor::Importer,
    playback::Playback,
    session::Session,
    stage::Stage,
};
use crate::{
    campaign::Campaign,
    draft::{Amendment, Change, Draft, Stroke},
    files::{
        Fault, Scene, Source, file_stem,
        import::{Imported, Prose},
        replace_file,
    },
    names::Name,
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
    /// Something that is wrong with it, but not enough to keep it shut.
    warning: Option<String>,
}

enum Contents {
    Fight(Box<Session>, Box<Stage>),
    Replay(Box<Playback>, Box<Stage>),
    Draft(Box<Draft>),
    Party(PathBuf),
    StatBlocks(Imported),
}

const MAPS: [&str; 3] = ["dd2vtt", "uvtt", "df2vtt"];
const PICTURES: [&str; 4] = ["png", "jpg", "jpeg", "webp"];
const STAT_BLOCKS: [&str; 3] = ["json", "txt", "md"];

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

impl From<Contents> for Document {
    fn from(contents: Contents) -> Self {
        Self { contents, warning: None }
    }
}

fn is_among(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|each| own.eq_ignore_ascii_case(each)))
}

impl Document {
    pub fn load(path: &Path) -> Result<Self, Fault> {
        Self::load_for(path, &default())
    }

    fn load_for(path: &Path, party: &ChosenParty) -> Result<Self, Fault> {
        if is_among(path, &PICTURES) {
            let mut draft = Draft::blank(&editor::scenes_folder());
            draft
                .change(Change::Draw(default(), Stroke::Picture(path.to_owned())))
                .map_err(|fault| Fault::new(path, fault.cause))?;
            return Ok(Self::of_draft(draft));
        }
        let source = Source::read(path)?;
        if is_record(&source) {
            let (record, warning) = Record::read(&source)?;
            let stage = Box::new(Stage::new(Audience::Gm, Reel::whole(record.timeline())));
            let playback = Playback { record, path: Some(path.to_owned()), playing: false };
            Ok(Self {
                contents: Contents::Replay(Box::new(playback), stage),
                warning: warning.map(|fault| fault.to_string()),
            })
        } else if Campaign::is_one(&source) {
            Campaign::read(&source).map(|_| Contents::Party(path.to_owned()).into())
        } else if is_among(path, &STAT_BLOCKS) && !source.is_a_map() {
            Ok(Contents::StatBlocks(Imported::read(&source, Prose::Kept)?).into())
        } else {
            Self::of_scene(Scene::read(source)?, party.link()?)
        }
    }

    /// A scene's script is played first, and people take over from there.
    pub(super) fn of_scene(mut scene: Scene, campaign: Option<Link>) -> Result<Self, Fault> {
        campaign.iter().try_for_each(|link| link.entered.enter(&mut scene))?;
        let mut table = Table::set(&scene, None);
        let warning =
            Script::parse(&scene, table.world())?.run(&mut table).err().or(scene.missing.first().cloned());
        let autosave = Autosave::once_played(table.record());
        Ok(Self::fight(
            Session::new(table, Some(scene), autosave),
            campaign,
            warning.map(|fault| fault.to_string()),
        ))
    }

    fn of_draft(draft: Draft) -> Self {
        Self {
            warning: draft.scene().missing.first().map(Fault::to_string),
            contents: Contents::Draft(Box::new(draft)),
        }
    }

    /// A record that is damaged or cannot be written is left alone, and play goes on in a new one.
    fn continuing(path: &Path, party: &ChosenParty) -> Result<Self, Fault> {
        let (record, damage) = Record::read(&Source::read(path)?)?;
        let (autosave, warning) = match damage.map_or_else(|| Journal::reopen(path, &record), Err) {
            Ok(journal) => (Autosave::to(journal), None),
            Err(fault) => {
                let warning = format!("{fault}. That file is left as it is, and play goes on in a new one.");
                (Autosave::once_played(&record), Some(warning))
            }
        };
        Ok(Self::fight(
            Session::new(Table::resume(record), None, autosave),
            Link::of_record(path, party),
            warning,
        ))
    }

    fn fight(mut session: Session, campaign: Option<Link>, warning: Option<String>) -> Self {
        session.campaign = campaign;
        let stage = Box::new(Stage::new(Audience::Gm, session.reel()));
        Self { contents: Contents::Fight(Box::new(session), stage), warning }
    }

    fn open(self, world: &mut World) {
        world.remove_resource::<Session>();
        match self.contents {
            Contents::Fight(session, stage) => {
                session
                    .campaign
                    .iter()
                    .for_each(|link| world.insert_resource(ChosenParty(Some(link.path().to_owned()))));
                session.begin(*stage, world);
            }
            Contents::Replay(playback, stage) => playback.begin(*stage, world),
            Contents::Draft(draft) => Editor::begin(*draft, world),
            Contents::Party(path) => {
                world.insert_resource(ChosenParty(Some(path)));
                Screen::Start.enter(world);
            }
            Contents::StatBlocks(_) => {}
        }
        if let Some(warning) = self.warning {
            world.resource_mut::<Notice>().warn(warning);
        }
    }
}

impl Command for Document {
    type Out = ();

    fn apply(self, world: &mut World) {
        match self.contents {
            // They are shown over whatever is open.
            Contents::StatBlocks(imported) => world.insert_resource(Importer::from(imported)),
            _ => editor::once_safe(|world| self.open(world)).apply(world),
        }
    }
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
                Some(_) if is_among(&path, &["toml"]) => open_later(&jobs, move || edit(&path)),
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
            FileRequest::Edit(path) => open_later(&jobs, move || edit(&path)),
            FileRequest::EditScene(scene) => open_later(&jobs, move || match scene {
                Some(scene) if scene.source.path.is_file() => edit(&scene.source.path),
                Some(scene) => {
                    Draft::copy_of(&scene.source.text, &editor::scenes_folder()).map(Document::of_draft)
                }
                None => Ok(Document::of_draft(Draft::blank(&editor::scenes_folder()))),
            }),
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

fn edit(path: &Path) -> Result<Document, Fault> {
    Draft::open(Source::read(path)?).map(Document::of_draft)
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
