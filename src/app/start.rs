//! The start screen: the bundled scenes, recent fights, and a way to open a file.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Color32, ColorImage, TextureHandle, Ui, pos2, vec2},
};
use itertools::Itertools;

use super::{
    Layer, Screen,
    autosave::recent_records,
    campaigns::{self, ChosenParty, Link},
    editor::scenes_folder,
    file_requests::FileRequest,
    icons,
    layout::Layout,
    map::paint_ground,
    redraw::Awake,
    settings::latest_files,
    theme::*,
    widgets::{icon_button, *},
};
use crate::{
    app::layout::Surface,
    campaign::Campaign,
    files::{Scene, bundled_scenes},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Shelf>();
    app.add_systems(
        Update,
        stock_shelf
            .run_if(in_state(Screen::Start))
            .run_if(state_changed::<Screen>.or_eager(resource_changed::<ChosenParty>)),
    );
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
    own_scenes: Vec<PathBuf>,
    parties: Vec<(PathBuf, Campaign)>,
}

const CARD_SIZE: egui::Vec2 = vec2(316.0, 300.0);
const THUMBNAIL_HEIGHT: f32 = 168.0;
const COLUMNS: usize = 3;
const GAP: f32 = 16.0;
const RECENT_WIDTH: f32 = 300.0;
const MOST_RECENT: usize = 7;

fn stock_shelf(mut shelf: ResMut<Shelf>, chosen: Res<ChosenParty>, mut awake: ResMut<Awake>) -> Result {
    if shelf.scenes.is_empty() {
        shelf.scenes = bundled_scenes()
            .map(|source| Scene::read(source).map(|scene| (scene, None)))
            .collect::<Result<_, _>>()?;
    }
    shelf.recent = recent_records();
    shelf.own_scenes = latest_files(&scenes_folder(), "toml");
    shelf.parties = campaigns::known(&chosen)
        .filter_map(|path| Some((path.clone(), Link::open(&path).ok()?.entered)))
        .collect();
    awake.stay();
    Ok(())
}

fn show(
    surface: Res<Surface>,
    layout: Res<Layout>,
    mut shelf: ResMut<Shelf>,
    mut chosen: ResMut<ChosenParty>,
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
                                    files.write(FileRequest::Play(Box::new(scene.clone())));
                                }
                            }
                            ui.end_row();
                        }
                    });
                });
                let scrolling = egui::ScrollArea::vertical().id_salt("yours").auto_shrink(false);
                files.write_batch(
                    ui.vertical(|ui| scrolling.show(ui, |ui| your_files(ui, &shelf, &mut chosen)).inner)
                        .inner,
                );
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
        painter.circle(
            centre,
            half * square * 0.85,
            side_colour(&scene.opening.world.sides, creature.identity.side),
            (1.0, TEXT),
        );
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

fn your_files(ui: &mut Ui, shelf: &Shelf, chosen: &mut ResMut<ChosenParty>) -> Vec<FileRequest> {
    ui.set_width(RECENT_WIDTH);
    ui.spacing_mut().item_spacing = vec2(8.0, 8.0);
    let mut requests = Vec::new();
    ui.horizontal(|ui| {
        if let Some(latest) = shelf.recent.first()
            && main_button(ui, "Continue", 36.0)
                .on_hover_text("Play on from where the last fight stopped")
                .clicked()
        {
            requests.push(FileRequest::Continue(latest.clone()));
        }
        requests.extend(button(ui, "New scene", false).clicked().then_some(FileRequest::EditScene(None)));
        requests.extend(button(ui, "Open…", false).clicked().then_some(FileRequest::Browse));
    });
    ui.label(muted("Or drop a scene, map, picture, stat block or record on this window."));
    heading(ui, "Your parties", &shelf.parties);
    for (path, campaign) in &shelf.parties {
        let is_chosen = chosen.0.as_ref() == Some(path);
        let members = campaign.party.creatures.iter().map(|each| &each.identity.name).join(", ");
        let detail = if is_chosen { "Enters whichever scene you pick" } else { &members };
        ui.horizontal(|ui| {
            if entry(ui, icons::USERS, &campaign.name, detail, is_chosen)
                .on_hover_text(format!("Bring them along: {members}"))
                .clicked()
            {
                chosen.0 = (!is_chosen).then(|| path.clone());
            }
            if icon_button(ui, icons::CAMPFIRE, true, "Make camp: rest, travel, train").clicked() {
                chosen.0 = Some(path.clone());
                requests.push(FileRequest::Camp);
            }
        });
    }
    heading(ui, "Your scenes", &shelf.own_scenes);
    for path in &shelf.own_scenes {
        ui.horizontal(|ui| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            requests.extend(
                entry(ui, icons::MAP_TRIFOLD, &name, "Play it", false)
                    .clicked()
                    .then(|| FileRequest::Open(path.clone())),
            );
            requests.extend(
                icon_button(ui, icons::PENCIL_SIMPLE, true, "Edit it")
                    .clicked()
                    .then(|| FileRequest::Edit(path.clone())),
            );
        });
    }
    heading(ui, "Recent fights", &shelf.recent);
    for path in shelf.recent.iter().take(MOST_RECENT) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let (name, when) = stem.rsplit_once(" - ").unwrap_or((&stem, ""));
        ui.horizontal(|ui| {
            let watch = entry(ui, icons::PLAY_CIRCLE, name, &when.replace('.', ":"), false)
                .on_hover_text("Watch the replay");
            requests.extend(watch.clicked().then(|| FileRequest::Open(path.clone())));
            requests.extend(
                icon_button(ui, icons::SWORD, true, "Play on from its end")
                    .clicked()
                    .then(|| FileRequest::Continue(path.clone())),
            );
        });
    }
    requests
}

/// An empty list has none.
fn heading<T>(ui: &mut Ui, title: &str, list: &[T]) {
    if !list.is_empty() {
        ui.add_space(6.0);
        ui.label(strong(title, 15.0));
    }
}

fn entry(ui: &mut Ui, icon: &str, name: &str, detail: &str, is_chosen: bool) -> egui::Response {
    let response = tile(ui, vec2(RECENT_WIDTH - 48.0, 52.0), true, is_chosen);
    let (painter, left, room) = (ui.painter(), response.rect.left_center(), response.rect.width() - 56.0);
    painter.text(left + vec2(24.0, 0.0), Align2::CENTER_CENTER, icon, outline_icon(24.0), GOLD);
    fitted(painter, left + vec2(48.0, 0.0), Align2::LEFT_BOTTOM, name, bold(13.5), TEXT, room);
    fitted(painter, left + vec2(48.0, 2.0), Align2::LEFT_TOP, detail, regular(12.0), MUTED, room);
    response
}
