//! Preparing a scene. Panels and the map write [`Request`]s, and the stage shows the draft that results.

use std::path::{Path, PathBuf};

use bevy::{
    prelude::*,
    window::{PrimaryWindow, WindowCloseRequested},
};
use itertools::Itertools;

use super::{
    Screen, Step,
    file_requests::{FileRequest, ask_where, then_send},
    jobs::Jobs,
    notice::Notice,
    redraw::Awake,
    session::Session,
    settings,
    stage::Stage,
};
use crate::{
    command::Cast,
    draft::{Change, Draft, Line, Recruits, Stroke},
    files::{Scene, file_stem},
    names::Name,
    table::Table,
    view::{Audience, Reel},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Request>();
    app.add_systems(Update, (close_windows, serve.run_if(in_state(Screen::Edit))).in_set(Step::Resolve));
    app.add_systems(OnExit(Screen::Edit), |mut commands: Commands| commands.remove_resource::<Editor>());
}

#[derive(Resource)]
pub(super) struct Editor {
    pub draft: Draft,
    pub tool: Tool,
    /// A drag fills a rectangle, and not the squares that it crosses.
    pub rectangles: bool,
    /// The squares between the two corners that line a picture up.
    pub apart: u16,
    pub selected: Option<Name>,
    /// What would drop unsaved work, held until the user has chosen.
    pub leaving: Option<Departure>,
}

type Departure = Box<dyn FnOnce(&mut World) + Send + Sync>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Select,
    Paint(char),
    Line(Line),
    Lamp,
    Opening,
    Erase,
    Align,
    /// Their place is yet to be chosen.
    Place(Box<Recruits>),
}

#[derive(Message, derive_more::From)]
pub(super) enum Request {
    Change(Change),
    Undo,
    Redo,
    Save,
    SaveAs,
    #[from(skip)]
    SaveTo(PathBuf),
    Play,
    Close,
    /// Go on with what was held, having saved or not.
    #[from(skip)]
    Leave {
        saving: bool,
    },
}

pub(super) fn scenes_folder() -> PathBuf {
    settings::data_folder().join("scenes")
}

impl Editor {
    pub fn begin(draft: Draft, tool: Tool, world: &mut World) {
        world.insert_resource(Stage::new(Audience::Gm, reel(draft.scene())));
        world.insert_resource(Self {
            draft,
            tool,
            rectangles: false,
            apart: 5,
            selected: None,
            leaving: None,
        });
        world.remove_resource::<Session>();
        Screen::Edit.enter(world);
    }
}

fn reel(scene: &Scene) -> Reel {
    Reel::whole(Table::set(scene, Some(0)).record().timeline())
}

/// Does something that closes the editor: at once, or when the user has said what becomes of their work.
pub(super) fn once_safe(depart: impl FnOnce(&mut World) + Send + Sync + 'static) -> impl Command<Out = ()> {
    move |world: &mut World| {
        world.resource_mut::<Awake>().stay();
        match world.get_resource_mut::<Editor>().filter(|editor| editor.draft.is_unsaved()) {
            Some(mut editor) => editor.leaving = Some(Box::new(depart)),
            None => depart(world),
        }
    }
}

fn close_windows(
    mut requests: MessageReader<WindowCloseRequested>,
    main: Query<(), With<PrimaryWindow>>,
    mut commands: Commands,
    mut awake: ResMut<Awake>,
) {
    for &WindowCloseRequested { window } in requests.read() {
        awake.stay();
        if main.contains(window) {
            commands.queue(once_safe(|world| _ = world.write_message(AppExit::Success)));
        } else {
            commands.entity(window).try_despawn();
        }
    }
}

fn serve(
    mut requests: ResMut<Messages<Request>>,
    editor: ResMut<Editor>,
    mut stage: ResMut<Stage>,
    (mut notice, mut awake): (ResMut<Notice>, ResMut<Awake>),
    jobs: Jobs,
    mut commands: Commands,
) {
    let Editor { draft, leaving, tool, .. } = editor.into_inner();
    for request in requests.drain() {
        awake.stay();
        let shown = draft.scene().source.text.clone();
        let adds_a_map = matches!(request, Request::Change(Change::AddMap));
        let mut tell =
            |draft: &Draft| notice.tell(format!("Saved {}", draft.file().unwrap_or(Path::new("")).display()));
        let outcome = match request {
            Request::Change(change) => {
                let wants_aligning = matches!(change, Change::Draw(_, Stroke::Picture(_)));
                draft
                    .change(change)
                    .map(|()| {
                        if wants_aligning {
                            *tool = Tool::Align
                        }
                    })
                    .map_err(|fault| fault.cause)
            }
            Request::Undo => draft.undo().map_err(|fault| fault.cause),
            Request::Redo => draft.redo().map_err(|fault| fault.cause),
            Request::Save => draft.save().map(|()| tell(draft)).map_err(|fault| fault.to_string()),
            Request::SaveTo(path) => {
                draft.save_as(&path).map(|()| tell(draft)).map_err(|fault| fault.to_string())
            }
            Request::SaveAs => {
                let name = format!("{}.toml", file_stem(&draft.scene().name));
                jobs.spawn(async { then_send(ask_where(name).await.map(Request::SaveTo)) });
                Ok(())
            }
            Request::Play => {
                let saved = if draft.is_unsaved() || draft.file().is_none() { draft.save() } else { Ok(()) };
                saved
                    .map(|()| _ = commands.write_message(FileRequest::Play(Box::new(draft.scene().clone()))))
                    .map_err(|fault| fault.to_string())
            }
            Request::Close => {
                commands.queue(once_safe(|world| Screen::Start.enter(world)));
                Ok(())
            }
            Request::Leave { saving } => {
                let (depart, saved) = (leaving.take(), if saving { draft.save() } else { Ok(()) });
                saved
                    .map(|()| depart.into_iter().for_each(|depart| commands.queue(depart)))
                    .map_err(|fault| fault.to_string())
            }
        };
        outcome.unwrap_or_else(|reason| notice.refuse(reason));
        if shown != draft.scene().source.text {
            let known = stage.world().map_names().map(|(name, _)| name.clone()).collect_vec();
            stage.reset(reel(draft.scene()));
            let added = stage.world().map_names().find(|(name, _)| adds_a_map && !known.contains(name));
            added.map(|(_, map)| map).into_iter().for_each(|map| stage.look_at(map));
        }
    }
}
