//! Pictures and films, drawn by the window's own systems on no window.

use std::time::Duration;

use bevy::ecs::resource::Resource;
use bevy_egui::egui::{self, ColorImage, Context, Pos2, Rect, TextureHandle, TextureOptions};
use image::{Rgb, RgbImage};

use super::{
    Progress,
    film::{FRAME, Film},
    raster::Raster,
};
use crate::{
    app::{
        layout::{DESIGNED_FOR_WATCHING, Layout},
        map::{Grounds, picture_of},
        panels::charts::charts,
        projector::Projector,
        stage::{Pace, Stage},
        theme::{self, BACKDROP},
    },
    record::Timeline,
    summary::Summary,
    view::{Audience, Reel},
};

const STILL_WIDTH: u32 = 1920;
const FILM_WIDTH: u32 = 960;
/// A fight that would take longer to watch is filmed faster.
const LONGEST_FILM: Duration = Duration::from_secs(60);

struct Studio {
    ctx: Context,
    raster: Raster,
    width: u32,
    clock: Duration,
}

impl Studio {
    fn new(width: u32) -> Self {
        let ctx = Context::default();
        theme::dress(&ctx);
        Self { ctx, raster: Raster::default(), width, clock: Duration::ZERO }
    }

    fn scale(&self) -> f32 {
        self.width as f32 / DESIGNED_FOR_WATCHING.x
    }

    fn lay_out(&mut self, mut draw: impl FnMut(&Context)) -> Vec<egui::epaint::ClippedShape> {
        self.clock += FRAME;
        let mut input = egui::RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, DESIGNED_FOR_WATCHING)),
            max_texture_side: Some(1 << 14),
            time: Some(self.clock.as_secs_f64()),
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(self.scale());
        let mut output = self.ctx.run_ui(input, |ui| draw(ui.ctx()));
        self.raster.update_textures(&mut output.textures_delta);
        output.shapes
    }

    /// Panels find their size, and the log its end, in the passes before the one that is kept.
    fn shoot(&mut self, passes: usize, mut draw: impl FnMut(&Context)) -> RgbImage {
        let shapes = (0..passes).map(|_| self.lay_out(&mut draw)).last().unwrap_or_default();
        let mut picture = RgbImage::from_pixel(
            self.width,
            self.width * 9 / 16,
            Rgb([BACKDROP.r(), BACKDROP.g(), BACKDROP.b()]),
        );
        self.raster.paint(&mut picture, &self.ctx.tessellate(shapes, self.scale()), self.scale());
        picture
    }

    fn shoot_stage(&mut self, projector: &mut Projector, passes: usize) -> RgbImage {
        let map = projector.stage().board().map().clone();
        if !projector.resource::<Grounds>().has(&map) {
            let (picture, _) = picture_of(&map);
            // With no mipmaps, it must not be much finer than it is shown.
            let squares = map.picture.as_ref().map_or(map.width as f32, |own| own.squares[0]);
            let shrink = (self.width as f32 * 0.8 / squares).max(34.0 * self.scale()) * squares
                / picture.width() as f32;
            let [width, height] = [picture.width(), picture.height()]
                .map(|side| ((side as f32 * shrink.min(1.0)) as u32).clamp(1, 1 << 14));
            let picture = image::imageops::thumbnail(&picture, width, height);
            let picture = ColorImage::from_rgba_unmultiplied([width as usize, height as usize], &picture);
            let texture = self.ctx.load_texture("ground", picture, TextureOptions::LINEAR);
            projector.resource_mut::<Grounds>().lay(&map, None, texture.id());
            projector.get_resource_or_init::<Textures>().0.push(texture);
        }
        self.shoot(passes, |ctx| projector.draw(ctx, layout()))
    }
}

/// They last as long as their handles.
#[derive(Resource, Default)]
struct Textures(Vec<TextureHandle>);

fn layout() -> Layout {
    Layout::for_watching(DESIGNED_FOR_WATCHING, true)
}

fn projector(audience: Audience, reel: Reel) -> Projector {
    let mut projector = Projector::new(Stage::new(audience, reel));
    projector.insert_resource(layout());
    projector.advance(Duration::ZERO);
    projector
}

pub(super) fn still(reel: &Reel, audience: Audience) -> RgbImage {
    Studio::new(STILL_WIDTH).shoot_stage(&mut projector(audience, reel.clone()), 4)
}

pub(super) fn summary(timeline: &Timeline) -> RgbImage {
    let summary = Summary::of(timeline);
    Studio::new(STILL_WIDTH).shoot(4, |ctx| charts(ctx, layout().screen, &timeline.opening.name, &summary))
}

/// An animated GIF of the reel from its start. None if it is called off.
pub(super) fn film(reel: &Reel, audience: Audience, progress: Progress) -> Option<Vec<u8>> {
    let (mut studio, mut projector) = (
        Studio::new(FILM_WIDTH),
        projector(audience, Reel { length: 0, unfinished: Vec::new(), ..reel.clone() }),
    );
    let mut pace = Pace::default();
    let seconds: f32 = reel.timeline.deeds()[..reel.length]
        .iter()
        .flat_map(|deed| &deed.events)
        .map(|event| pace.time(event).1)
        .sum();
    projector.stage().speed = (seconds / LONGEST_FILM.as_secs_f32()).max(1.0);

    let mut film = Film::starting_with(studio.shoot_stage(&mut projector, 4));
    projector.stage().play(reel.clone());
    while projector.advance(FRAME) {
        film.add(studio.shoot_stage(&mut projector, 2));
        progress(projector.stage().moment(), reel.length).then_some(())?;
    }
    Some(film.finish())
}
