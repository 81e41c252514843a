//! Fog of war: black over what was never seen, and dim over what is only remembered.

use bevy::prelude::{App, IntoScheduleConfigs, Local, Res};
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{Color32, ColorImage, Context, TextureHandle, TextureOptions},
};
use itertools::iproduct;

use super::canvas::{Canvas, Easel, bounds};
use crate::{
    app::{
        Layer,
        stage::{Revision, Stage},
        theme::BACKDROP,
    },
    battle::Lookup,
    grid::{Map, MapId, Square},
    view::{Fog, View},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw.in_set(Layer::Fog));
}

/// The fog over one map, as a texture that is painted again only when it changes.
#[derive(Default)]
pub(super) struct Veil {
    of: Option<(Revision, MapId)>,
    squares: Vec<Fog>,
    texture: Option<TextureHandle>,
}

impl Veil {
    /// True if it must be woven again, which it then counts on.
    pub fn is_stale(&mut self, stage: &Stage) -> bool {
        self.of.replace((stage.revision, stage.map())) != self.of
    }

    pub fn weave(&mut self, ctx: &Context, view: &View, id: MapId) {
        let map = view.world().board(id).map();
        let squares: Vec<_> = map.squares().map(|square| view.fog(id, square)).collect();
        if squares != self.squares || self.texture.as_ref().is_none_or(|texture| texture.size() != size(map))
        {
            self.texture = Some(ctx.load_texture("fog", paint(map, &squares), TextureOptions::LINEAR));
            self.squares = squares;
        }
    }

    pub fn draw(&self, canvas: &Canvas, map: &Map, opacity: f32) {
        if let Some(texture) = &self.texture {
            // A little over, so that no rim of the ground shows.
            canvas.image(texture.id(), bounds(map).expand(0.02), Color32::WHITE.gamma_multiply(opacity));
        }
    }
}

fn texels_to_a_square(map: &Map) -> i32 {
    (640 / map.width.max(map.height)).clamp(3, 6)
}

fn size(map: &Map) -> [usize; 2] {
    [map.width, map.height].map(|squares| (squares * texels_to_a_square(map)) as usize)
}

/// Each edge takes the thicker fog of its two sides, so the blur never uncovers an unknown square.
fn paint(map: &Map, squares: &[Fog]) -> ColorImage {
    let (fine, [width, height]) = (texels_to_a_square(map), size(map));
    let texels = iproduct!(0..height as i32, 0..width as i32).map(|(y, x)| {
        let around = iproduct!([x - 1, x + 1], [y - 1, y + 1])
            .filter_map(|(x, y)| map.index(Square::new(x / fine, y / fine)));
        match around.map(|index| squares[index]).min() {
            Some(Fog::InSight) => Color32::TRANSPARENT,
            Some(Fog::Remembered) => {
                Color32::from_rgba_unmultiplied(BACKDROP.r(), BACKDROP.g(), BACKDROP.b(), 150)
            }
            Some(Fog::Unknown) | None => BACKDROP,
        }
    });
    ColorImage::new([width, height], texels.collect())
}

pub(super) fn draw(easel: Easel, stage: Res<Stage>, mut veil: Local<Veil>) {
    if !stage.is_for_the_gm() {
        let canvas = easel.canvas();
        if veil.is_stale(&stage) {
            veil.weave(canvas.painter.ctx(), &stage, stage.map());
        }
        veil.draw(&canvas, stage.board().map(), 1.0);
    }
}
