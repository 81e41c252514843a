//! Turns egui's triangles into pixels with no graphics card, so that exports need no window.

use std::collections::HashMap;

use bevy::math::Vec4;
use bevy_egui::egui::{
    self, Color32, ColorImage, ImageData, Pos2, Rect, TextureId,
    epaint::{ClippedPrimitive, Primitive, Vertex, textures::TexturesDelta},
};
use image::{Rgb, RgbImage};

#[derive(Default)]
pub(super) struct Raster {
    textures: HashMap<TextureId, ColorImage>,
}

impl Raster {
    pub fn update_textures(&mut self, delta: &mut TexturesDelta) {
        for (id, change) in
            delta.set.drain().flat_map(|(id, changes)| changes.into_iter().map(move |change| (id, change)))
        {
            let ImageData::Color(patch) = change.image;
            match (change.pos, self.textures.get_mut(&id)) {
                (Some([x, y]), Some(whole)) => {
                    for (row, pixels) in (y..).zip(patch.pixels.chunks(patch.width())) {
                        let start = row * whole.width() + x;
                        whole.pixels[start..start + pixels.len()].copy_from_slice(pixels);
                    }
                }
                _ => _ = self.textures.insert(id, std::sync::Arc::unwrap_or_clone(patch)),
            }
        }
        delta.free.drain().for_each(|id| _ = self.textures.remove(&id));
    }

    pub fn paint(&self, canvas: &mut RgbImage, primitives: &[ClippedPrimitive], pixels_per_point: f32) {
        let whole =
            Rect::from_min_size(Pos2::ZERO, egui::vec2(canvas.width() as f32, canvas.height() as f32));
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let Some(texture) = self.textures.get(&mesh.texture_id) else { continue };
            for corners in mesh.triangles() {
                let corners = corners
                    .map(|index| mesh.vertices[index as usize])
                    .map(|corner| Vertex { pos: corner.pos * pixels_per_point, ..corner });
                fill(canvas, (*clip_rect * pixels_per_point).intersect(whole), corners, texture);
            }
        }
    }
}

/// A pixel whose centre is on an edge goes to one triangle only, so seams are never blended twice.
fn fill(canvas: &mut RgbImage, clip: Rect, mut corners: [Vertex; 3], texture: &ColorImage) {
    corners.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
    let [top, middle, bottom] = corners;
    let centres = |from: f32, to: f32, range: egui::Rangef| {
        (from.max(range.min) - 0.5).ceil() as u32..(to.min(range.max) - 0.5).ceil() as u32
    };
    let flat = (top.uv == middle.uv && top.uv == bottom.uv).then(|| sample(texture, top.uv));
    for y in centres(top.pos.y, bottom.pos.y, clip.y_range()) {
        let across = |from: Vertex, to: Vertex| {
            let along = (y as f32 + 0.5 - from.pos.y) / (to.pos.y - from.pos.y);
            (
                egui::lerp(from.pos.x..=to.pos.x, along),
                from.uv.lerp(to.uv, along),
                vector(from.color).lerp(vector(to.color), along),
            )
        };
        let mut ends = [
            across(top, bottom),
            if y as f32 + 0.5 < middle.pos.y { across(top, middle) } else { across(middle, bottom) },
        ];
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [left, right] = ends;
        for x in centres(left.0, right.0, clip.x_range()) {
            let along = (x as f32 + 0.5 - left.0) / (right.0 - left.0);
            let paint = left.2.lerp(right.2, along)
                * flat.unwrap_or_else(|| sample(texture, left.1.lerp(right.1, along)))
                / 255.0;
            let Rgb([red, green, blue]) = canvas[(x, y)];
            let blend =
                paint + Vec4::new(red.into(), green.into(), blue.into(), 0.0) * (1.0 - paint.w / 255.0) + 0.5;
            canvas[(x, y)] = Rgb([blend.x as u8, blend.y as u8, blend.z as u8]);
        }
    }
}

fn vector(colour: Color32) -> Vec4 {
    Vec4::from_array(colour.to_array().map(f32::from))
}

fn sample(texture: &ColorImage, at: Pos2) -> Vec4 {
    let split = |at: f32, size: usize| {
        let at = (at * size as f32 - 0.5).clamp(0.0, (size - 1) as f32);
        (at as usize, (at as usize + 1).min(size - 1), at - (at as usize) as f32)
    };
    let ((left, right, across), (top, bottom, down)) =
        (split(at.x, texture.width()), split(at.y, texture.height()));
    let row = |y| vector(texture[(left, y)]).lerp(vector(texture[(right, y)]), across);
    row(top).lerp(row(bottom), down)
}
