//! A replay as a film, a picture or a report.

mod film;
mod raster;
mod studio;

use std::{
    io::Cursor,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, vec2},
};

use super::{
    Layer, Screen, Step,
    file_requests::{ask_where, file_name, report},
    jobs::Jobs,
    layout::{Layout, Surface},
    stage::Stage,
    theme::*,
    widgets::*,
};
use crate::{
    files::{Fault, export_file},
    summary,
    view::{Audience, Reel},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Export>();
    app.add_systems(Update, begin.in_set(Step::Resolve).run_if(in_state(Screen::Replay)));
    app.add_systems(EguiPrimaryContextPass, show_progress.in_set(Layer::Dialogs));
}

#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    Film,
    Still,
    Charts,
    Report,
}

/// Told how many commands of how many are done. It answers whether to go on.
pub type Progress<'a> = &'a dyn Fn(usize, usize) -> bool;

impl Export {
    pub(super) fn all(audience: Audience) -> impl Iterator<Item = Self> {
        [Self::Film, Self::Still, Self::Charts, Self::Report]
            .into_iter()
            .filter(move |&export| export != Self::Charts || audience == Audience::Gm)
    }

    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Film => "The fight, as an animated GIF",
            Self::Still => "This moment, as a PNG",
            Self::Charts => "The summary, as a PNG",
            Self::Report => "A report, in Markdown",
        }
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Film => "gif",
            Self::Still | Self::Charts => "png",
            Self::Report => "md",
        }
    }

    /// False if it was called off, which leaves no file.
    pub fn write(
        self,
        path: &Path,
        reel: &Reel,
        audience: Audience,
        progress: Progress,
    ) -> Result<bool, Fault> {
        let png = |picture: image::RgbImage| {
            let mut bytes = Cursor::new(Vec::new());
            picture.write_to(&mut bytes, image::ImageFormat::Png).expect("it is written to memory");
            bytes.into_inner()
        };
        export_file(path, self.extension(), || match self {
            Self::Film => studio::film(reel, audience, progress),
            Self::Still => Some(png(studio::still(reel, audience))),
            Self::Charts => Some(png(studio::summary(&reel.timeline))),
            Self::Report => Some(summary::report(&reel.timeline, audience).into_bytes()),
        })
    }
}

/// An export under way.
#[derive(Component, Clone, Default)]
struct Task(Arc<Status>);

#[derive(Default)]
struct Status {
    has_begun: AtomicBool,
    percent: AtomicUsize,
    is_cancelled: AtomicBool,
}

fn begin(mut requests: MessageReader<Export>, stage: Res<Stage>, jobs: Jobs, mut commands: Commands) {
    for &export in requests.read() {
        let reel =
            if export == Export::Still { stage.reel().clone() } else { Reel::whole(&stage.reel().timeline) };
        let (task, audience, wake) = (Task::default(), stage.audience(), jobs.waker());
        let (entity, name) =
            (commands.spawn(task.clone()).id(), file_name(stage.opening(), export.extension()));
        jobs.spawn(async move {
            let Task(status) = task;
            let path = ask_where(name).await;
            let progress = |done: usize, all: usize| {
                status.has_begun.store(true, Relaxed);
                if status.percent.swap(100 * done / all.max(1), Relaxed) != status.percent.load(Relaxed)
                    || done == 0
                {
                    wake();
                }
                !status.is_cancelled.load(Relaxed)
            };
            let saved = path.filter(|_| progress(0, 1)).and_then(|path| {
                export
                    .write(&path, &reel, audience, &progress)
                    .map(|is_done| is_done.then_some(path))
                    .transpose()
            });
            move |world: &mut World| {
                world.despawn(entity);
                report(saved).apply(world);
            }
        });
    }
}

fn show_progress(surface: Res<Surface>, layout: Res<Layout>, tasks: Query<&Task>) {
    let Some(Task(status)) = tasks.iter().find(|task| task.0.has_begun.load(Relaxed)) else { return };
    dialog(
        surface.ctx(),
        "export",
        Align2::RIGHT_BOTTOM,
        layout.map.right_bottom() - vec2(10.0, 10.0),
        BLUE,
        |ui| {
            let percent = status.percent.load(Relaxed);
            ui.set_width(260.0);
            row(ui, strong("Exporting", 15.0), muted(format!("{percent}%")));
            let (bar, _) = ui.allocate_exact_size(vec2(260.0, 8.0), egui::Sense::hover());
            meter(ui.painter(), bar, percent as f32 / 100.0, BLUE);
            status.is_cancelled.fetch_or(way_out(ui, "Cancel"), Relaxed);
        },
    );
}
