//! The start screen: the bundled scenes, recent fights, and a way to open a file.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Color32, ColorImage, TextureHandle, Ui, pos2, vec2},
};

use super::{
    Layer, Screen,
    autosave::recent_records,
    documents::{Document, FileRequest, open_or_warn},
    icons,
    jobs::Jobs,
    layout::Layout,
    map::paint_ground,
    redraw::Awake,
    theme::*,
    widgets::*,
};
use crate::{
    app::layout::Surface,
    files::{Scene, bundled_scenes},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Shelf>();
    app.add_systems(OnEnter(Screen::Start), stock_shelf);
    app.add_systems(
        EguiPrimaryContextPass,
        show.after(Layer::Frame).before(Layer::Dialogs).run_if(in_state(Screen::Start)),
    );
}

#[derive(Resource, Default)]
struct Shelf {
    /// Each with its thumbnail, once that has been painted.
    scenes: Vec<(Scene, Option<TextureHandle>)>,
    recent: Vec<PathBuf>,
}

const CARD_SIZE: egui::Vec2 = vec2(316.0, 300.0);
const THUMBNAIL_HEIGHT: f32 = 168.0;
const COLUMNS: usize = 3;
const GAP: f32 = 16.0;
const RECENT_WIDTH: f32 = 300.0;
const MOST_RECENT: usize = 7;

fn stock_shelf(mut shelf: ResMut<Shelf>, mut awake: ResMut<Awake>) -> Result {
    if shelf.scenes.is_empty() {
        shelf.scenes = bundled_scenes()
            .map(|source| Scene::read(source).map(|scene| (scene, None)))
            .collect::<Result<_, _>>()?;
    }
    shelf.recent = recent_records();
    awake.stay();
    Ok(())
}

fn show(
    surface: Res<Surface>,
    layout: Res<Layout>,
    mut shelf: ResMut<Shelf>,
    jobs: Jobs,
    mut files: MessageWriter<FileRequest>,
) {
    let ctx = surface.ctx();
    ctx.layer_painter(egui::LayerId::background()).rect_filled(layout.screen, 0, BACKDROP);
    let gallery_width = (CARD_SIZE.x + GAP) * COLUMNS as f32;
    let left = layout.screen.center().x - (gallery_width + RECENT_WIDTH + GAP) / 2.0;
    egui::Area::new("start".into()).fixed_pos(pos2(left, 36.0)).constrain(false).fade_in(false).show(
        ctx,
        |ui| {
            ui.set_max_size(vec2(gallery_width + RECENT_WIDTH + GAP, layout.screen.height() - 52.0));
            ui.horizontal(|ui| {
                ui.label(egui::RichText::new(icons::SWORD).font(solid_icon(42.0)).color(GOLD));
                ui.label(strong("Wargrid", 40.0));
            });
            ui.label(muted("A battle map that knows your table's house rules. Pick a fight.").size(16.0));
            ui.add_space(22.0);
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                egui::ScrollArea::vertical().max_width(gallery_width).auto_shrink(false).show(ui, |ui| {
                    egui::Grid::new("scenes").spacing([GAP, GAP]).show(ui, |ui| {
                        for row in shelf.scenes.chunks_mut(COLUMNS) {
                            for (scene, thumbnail) in row {
                                let thumbnail = thumbnail.get_or_insert_with(|| paint_thumbnail(ctx, scene));
                                if scene_card(ui, scene, thumbnail) {
                                    let scene = scene.clone();
                                    jobs.spawn(async move { open_or_warn(Document::of_scene(&scene)) });
                                }
                            }
                            ui.end_row();
                        }
                    });
                });
                files.write_batch(ui.vertical(|ui| your_files(ui, &shelf.recent)).inner);
            });
        },
    );
}

fn paint_thumbnail(ctx: &egui::Context, scene: &Scene) -> TextureHandle {
    let picture = paint_ground(scene.opening.world.boards[0].board.map(), 24);
    let size = [picture.width() as usize, picture.height() as usize];
    ctx.load_texture(&scene.name, ColorImage::from_rgba_unmultiplied(size, &picture), default())
}

/// Whether it was clicked.
fn scene_card(ui: &mut Ui, scene: &Scene, thumbnail: &TextureHandle) -> bool {
    let response = tile(ui, CARD_SIZE, true, false);
    let (frame, words) =
        response.rect.shrink(8.0).split_top_bottom_at_y(response.rect.top() + THUMBNAIL_HEIGHT);
    let picture = egui::Rect::from_center_size(
        frame.center(),
        thumbnail.size_vec2() * (frame.size() / thumbnail.size_vec2()).max_elem(),
    );
    let painter = ui.painter_at(frame);
    painter.image(
        thumbnail.id(),
        picture,
        egui::Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
        Color32::WHITE,
    );
    let square = picture.width() / scene.opening.world.boards[0].board.map().width as f32;
    for creature in scene.opening.creatures.iter().filter(|creature| creature.position.map.index() == 0) {
        let (at, half) = (creature.position.square, creature.stats.size.squares() as f32 / 2.0);
        let centre = picture.min + vec2(at.x as f32 + half, at.y as f32 + half) * square;
        painter.circle(centre, half * square * 0.85, side_colour(creature.identity.side), (1.0, TEXT));
    }

    let (painter, words) = (ui.painter(), words.shrink2(vec2(6.0, 10.0)));
    let rules = fitted(
        painter,
        words.right_top() + vec2(0.0, 3.0),
        Align2::RIGHT_TOP,
        &scene.opening.world.rules.name,
        bold(12.0),
        GOLD,
        90.0,
    );
    fitted(
        painter,
        words.min,
        Align2::LEFT_TOP,
        &scene.name,
        bold(16.5),
        TEXT,
        words.width() - rules.width() - 8.0,
    );
    let mut about = egui::text::LayoutJob::simple(
        scene.about.clone().unwrap_or_default(),
        regular(12.5),
        MUTED,
        words.width(),
    );
    about.wrap.max_rows = 5;
    painter.galley(words.min + vec2(0.0, 28.0), painter.layout_job(about), MUTED);
    response.clicked()
}

fn your_files(ui: &mut Ui, recent: &[PathBuf]) -> Option<FileRequest> {
    ui.set_width(RECENT_WIDTH);
    ui.spacing_mut().item_spacing = vec2(8.0, 8.0);
    let mut request = None;
    ui.horizontal(|ui| {
        if let Some(latest) = recent.first()
            && main_button(ui, "Continue", 36.0)
                .on_hover_text("Play on from where the last fight stopped")
                .clicked()
        {
            request = Some(FileRequest::Continue(latest.clone()));
        }
        if button(ui, "Open a file…", false).clicked() {
            request = Some(FileRequest::Browse);
        }
    });
    ui.label(muted("Or drop a scene, a Universal VTT map or a record on this window."));
    ui.add_space(10.0);
    ui.label(strong("Recent fights", 15.0));
    if recent.is_empty() {
        ui.label(muted("Every fight is recorded as it goes, and will be listed here."));
    }
    for path in recent.iter().take(MOST_RECENT) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let (name, when) = stem.rsplit_once(" - ").unwrap_or((&stem, ""));
        let response = tile(ui, vec2(RECENT_WIDTH, 52.0), true, false);
        let (painter, left) = (ui.painter(), response.rect.left_center());
        painter.text(
            left + vec2(26.0, 0.0),
            Align2::CENTER_CENTER,
            icons::PLAY_CIRCLE,
            outline_icon(24.0),
            GOLD,
        );
        fitted(
            painter,
            left + vec2(50.0, 0.0),
            Align2::LEFT_BOTTOM,
            name,
            bold(13.5),
            TEXT,
            RECENT_WIDTH - 60.0,
        );
        painter.text(left + vec2(50.0, 2.0), Align2::LEFT_TOP, when.replace('.', ":"), regular(12.0), MUTED);
        if response.on_hover_text("Watch the replay").clicked() {
            request = Some(FileRequest::Open(path.clone()));
        }
    }
    request
}
