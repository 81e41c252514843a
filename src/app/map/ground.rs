//! The picture under everything: the map's own, or one painted from its terrain.

use std::sync::Arc;

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    prelude::*,
    render::{
        render_resource::{Extent3d, TextureDimension, TextureFormat},
        renderer::RenderDevice,
    },
};
use bevy_egui::{
    EguiPrimaryContextPass, EguiTextureHandle, EguiUserTextures,
    egui::{self, TextureId},
};
use image::RgbaImage;

use super::{
    canvas::{Easel, bounds},
    terrain::paint_ground,
};
use crate::{
    app::{Layer, Step, jobs::Jobs, notice::Notice, stage::Stage, theme::*, widgets::pill},
    battle::Boards,
    grid::Map,
};

pub(super) fn picture(app: &mut App) {
    app.init_resource::<Grounds>().add_systems(EguiPrimaryContextPass, draw.in_set(Layer::Ground));
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, unroll.in_set(Step::Animate));
}

/// One for each map that has been in view on any screen.
#[derive(Resource, Clone, Default)]
pub(in crate::app) struct Grounds(Vec<(Arc<Map>, Ground)>);

#[derive(Clone, Copy, PartialEq)]
enum Ground {
    Wanted,
    Unrolling,
    Ready {
        texture: TextureId,
        /// What keeps the texture, if Bevy does.
        asset: Option<AssetId<Image>>,
    },
}

impl Grounds {
    fn place_of(&self, map: &Arc<Map>) -> Option<usize> {
        self.0.iter().position(|(other, _)| look_alike(other, map))
    }

    pub fn has(&self, map: &Arc<Map>) -> bool {
        self.place_of(map).is_some()
    }

    pub fn want(&mut self, map: &Arc<Map>) {
        self.0.extend((!self.has(map)).then(|| (map.clone(), Ground::Wanted)));
    }

    pub fn lay(&mut self, map: &Arc<Map>, asset: Option<AssetId<Image>>, texture: TextureId) {
        self.0.retain(|(other, _)| !look_alike(other, map));
        self.0.push((map.clone(), Ground::Ready { texture, asset }));
    }
}

/// Whether one texture does for both, as it does after most changes in the editor.
fn look_alike(one: &Arc<Map>, other: &Arc<Map>) -> bool {
    Arc::ptr_eq(one, other)
        || match (&one.picture, &other.picture) {
            (Some(one), Some(other)) => one.file.identity() == other.file.identity(),
            (None, None) => one.width == other.width && one.terrain == other.terrain,
            _ => false,
        }
}

fn is_in_the_scene(map: &Arc<Map>, stage: &Stage) -> bool {
    stage.world().resource::<Boards>().iter().any(|region| look_alike(region.board.map(), map))
}

/// The most pixels in a painted map, and the most to a square.
const PAINTED_PIXELS: f32 = 6e6;
const FINEST: u32 = 96;

fn unroll(
    stage: Res<Stage>,
    mut grounds: ResMut<Grounds>,
    mut textures: ResMut<EguiUserTextures>,
    device: Res<RenderDevice>,
    jobs: Jobs,
) {
    grounds.want(stage.board().map());
    let is_settled = grounds.0.iter().all(|(_, ground)| matches!(ground, Ground::Ready { .. }));
    for (_, gone) in grounds.0.extract_if(.., |(map, _)| is_settled && !is_in_the_scene(map, &stage)) {
        if let Ground::Ready { asset: Some(asset), .. } = gone {
            textures.remove_image(asset);
        }
    }
    for (map, ground) in grounds.0.iter_mut().filter(|(_, ground)| *ground == Ground::Wanted) {
        *ground = Ground::Unrolling;
        let (map, largest) = (map.clone(), device.limits().max_texture_dimension_2d);
        jobs.spawn(async move {
            let (picture, problem) = picture_of(&map);
            let image = with_mipmaps(picture, largest);
            move |world: &mut World| {
                let image = world.resource_mut::<Assets<Image>>().add(image);
                let texture = world
                    .resource_mut::<EguiUserTextures>()
                    .add_image(EguiTextureHandle::Strong(image.clone()));
                world.resource_mut::<Grounds>().lay(&map, Some(image.id()), texture);
                if let Some(problem) = problem {
                    world.resource_mut::<Notice>().warn(format!(
                        "The map's picture cannot be shown, so a plain floor stands in: {problem}"
                    ));
                }
            }
        });
    }
}

/// The pixels, and why they are not the map's own if they should be.
pub(in crate::app) fn picture_of(map: &Map) -> (RgbaImage, Option<image::ImageError>) {
    match map.picture.as_ref().map(|own| image::load_from_memory(own.file.bytes())) {
        Some(Ok(picture)) => (picture.into_rgba8(), None),
        missing => {
            let detail = ((PAINTED_PIXELS / (map.width * map.height) as f32).sqrt() as u32).min(FINEST);
            (paint_ground(map, detail), missing.and_then(Result::err))
        }
    }
}

/// Without smaller copies, a large picture shimmers when zoomed out. Levels too large for the
/// graphics card are left off.
fn with_mipmaps(picture: RgbaImage, largest: u32) -> Image {
    let halved = |level: &RgbaImage| (level.width().max(level.height()) > 1).then(|| halve(level));
    let levels = std::iter::successors(Some(picture), halved)
        .skip_while(|level| level.width().max(level.height()) > largest);
    let (mut size, mut count, mut data) = (Extent3d::default(), 0, Vec::new());
    for level in levels {
        if count == 0 {
            (size.width, size.height) = level.dimensions();
        }
        count += 1;
        data.extend_from_slice(&level);
    }
    let mut image = Image::new_uninit(
        size,
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    (image.data, image.texture_descriptor.mip_level_count, image.sampler) =
        (Some(data), count, ImageSampler::linear());
    image
}

fn halve(level: &RgbaImage) -> RgbaImage {
    image::imageops::thumbnail(level, (level.width() / 2).max(1), (level.height() / 2).max(1))
}

fn draw(easel: Easel, stage: Res<Stage>, grounds: Res<Grounds>) {
    let (mut canvas, map) = (easel.canvas(), stage.board().map());
    let texture = |(_, ground): &(Arc<Map>, Ground)| match *ground {
        Ground::Ready { texture, .. } => Some(texture),
        Ground::Wanted | Ground::Unrolling => None,
    };
    // While a floor that was drawn on is painted afresh, the last one stays.
    let is_forerunner = |(old, _): &&(Arc<Map>, Ground)| {
        old.picture.is_none()
            && old.last_square() == map.last_square()
            && stage.is_for_the_gm()
            && !is_in_the_scene(old, &stage)
    };
    let own = grounds.place_of(map).and_then(|place| texture(&grounds.0[place]));
    if let Some(texture) = own.or_else(|| grounds.0.iter().rev().filter(is_forerunner).find_map(texture)) {
        let area = map
            .picture
            .as_ref()
            .map_or(bounds(map), |own| egui::Rect::from_min_size(own.at.into(), own.squares.into()));
        canvas.painter.shrink_clip_rect(canvas.area(bounds(map)));
        canvas.image(texture, area, egui::Color32::WHITE);
    } else {
        pill(
            &canvas.painter,
            canvas.view.frame.center_top() + [0.0, 40.0].into(),
            "Unrolling the map…",
            15.0,
            CARD,
        );
    }
}
