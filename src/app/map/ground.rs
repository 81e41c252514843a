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
    sprite::Anchor,
};
use bevy_egui::EguiPrimaryContextPass;
use image::{DynamicImage, RgbaImage};

use super::{canvas::Easel, terrain::paint_ground};
use crate::{
    app::{
        AtTheMap, Layer, Step, jobs::Jobs, layout::Layout, notice::Notice, stage::Stage, theme::*,
        widgets::pill,
    },
    battle::Boards,
    grid::Map,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, lay_ground.in_set(Step::Animate).run_if(in_state(AtTheMap)));
    app.add_systems(EguiPrimaryContextPass, (show_progress, mask_margins).in_set(Layer::Floor));
}

/// One for each map that has been in view. It gains its `Sprite` when the picture is ready.
#[derive(Component)]
#[require(Visibility)]
struct Ground(Arc<Map>);

/// The most pixels in a painted map, and the most to a square.
const PAINTED_PIXELS: f32 = 6e6;
const FINEST: u32 = 96;

fn lay_ground(
    stage: Res<Stage>,
    mut laid: Query<(Entity, &Ground, &mut Visibility)>,
    device: Res<RenderDevice>,
    jobs: Jobs,
    mut commands: Commands,
) {
    let map = stage.board().map().clone();
    for (entity, Ground(other), mut visibility) in &mut laid {
        visibility.set_if_neq(if Arc::ptr_eq(other, &map) {
            Visibility::Visible
        } else {
            Visibility::Hidden
        });
        if !stage.world().resource::<Boards>().iter().any(|region| Arc::ptr_eq(region.board.map(), other)) {
            commands.entity(entity).despawn();
        }
    }
    if laid.iter().any(|(_, Ground(other), _)| Arc::ptr_eq(other, &map)) {
        return;
    }
    let ground = commands.spawn((Ground(map.clone()), DespawnOnExit(AtTheMap))).id();
    let largest = device.limits().max_texture_dimension_2d;
    jobs.spawn(async move {
        let (picture, size, problem) = picture_of(&map);
        let image = with_mipmaps(picture, largest);
        move |world: &mut World| {
            let image = world.resource_mut::<Assets<Image>>().add(image);
            if let Ok(mut ground) = world.get_entity_mut(ground) {
                ground.insert((Sprite { image, custom_size: Some(size), ..default() }, Anchor::TOP_LEFT));
            }
            if let Some(problem) = problem {
                world.resource_mut::<Notice>().warn(format!(
                    "The map's picture cannot be shown, so a plain floor stands in: {problem}"
                ));
            }
        }
    });
}

/// The pixels, the squares that they cover, and why they are not the map's own if they should be.
fn picture_of(map: &Map) -> (RgbaImage, Vec2, Option<image::ImageError>) {
    let own = map.picture.as_ref().map(|own| {
        image::load_from_memory(&own.bytes).map(|image| (DynamicImage::into_rgba8(image), own.squares))
    });
    match own {
        Some(Ok((picture, squares))) => (picture, squares.into(), None),
        missing => {
            let detail = ((PAINTED_PIXELS / (map.width * map.height) as f32).sqrt() as u32).min(FINEST);
            (paint_ground(map, detail), ivec2(map.width, map.height).as_vec2(), missing.and_then(Result::err))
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

fn show_progress(mut easel: Easel, waiting: Query<(), (With<Ground>, Without<Sprite>)>) -> Result {
    let canvas = easel.canvas()?;
    if !waiting.is_empty() {
        pill(
            &canvas.painter,
            canvas.view.frame.center_top() + [0.0, 40.0].into(),
            "Unrolling the map…",
            15.0,
            CARD,
        );
    }
    Ok(())
}

/// The camera fills the window, so the ground would show in the gaps between panels.
fn mask_margins(mut easel: Easel, layout: Res<Layout>) -> Result {
    let mut painter = easel.canvas()?.painter;
    painter.set_clip_rect(layout.screen);
    let (screen, map) = (layout.screen, layout.map);
    let margins = [
        screen.with_max_x(map.left()),
        screen.with_min_x(map.right()),
        screen.with_max_y(map.top()),
        screen.with_min_y(map.bottom()),
    ];
    for margin in margins {
        painter.rect_filled(margin, 0, BACKDROP);
    }
    Ok(())
}
