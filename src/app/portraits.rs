//! A creature's own picture, cut to a disc.

use std::{collections::HashMap, f32::consts::TAU};

use bevy_egui::egui::{
    self, Color32, ColorImage, Context, Mesh, Painter, Pos2, TextureHandle, TextureId, Vec2, epaint::Vertex,
};

use crate::grid::PictureFile;

const PIXELS: u32 = 160;
const SIDES: u32 = 48;

/// Each file is held, so that no other can come to have its identity.
#[derive(Clone, Default)]
struct Decoded(HashMap<usize, (PictureFile, Option<TextureHandle>)>);

/// False if the file turns out to be damaged.
pub(super) fn draw(painter: &Painter, centre: Pos2, radius: f32, file: &PictureFile, tint: Color32) -> bool {
    let Some(texture) = texture(painter.ctx(), file) else { return false };
    let mut mesh = Mesh::with_texture(texture);
    for side in 0..SIDES {
        let outward = Vec2::angled(TAU * side as f32 / SIDES as f32);
        mesh.vertices.push(Vertex {
            pos: centre + outward * radius,
            uv: Pos2::new(0.5, 0.5) + outward / 2.0,
            color: tint,
        });
        mesh.add_triangle(0, side, (side + 1) % SIDES);
    }
    painter.add(mesh);
    true
}

fn texture(ctx: &Context, file: &PictureFile) -> Option<TextureId> {
    let id = egui::Id::new("portraits");
    let known = ctx.data_mut(|data| {
        let decoded = data.get_temp_mut_or_default::<Decoded>(id).0.get(&file.identity());
        decoded.map(|(_, texture)| texture.as_ref().map(TextureHandle::id))
    });
    known.unwrap_or_else(|| {
        let picture = image::load_from_memory(file.bytes()).ok().map(|picture| {
            let square =
                picture.resize_to_fill(PIXELS, PIXELS, image::imageops::FilterType::Triangle).into_rgba8();
            ctx.load_texture(
                "portrait",
                ColorImage::from_rgba_unmultiplied([PIXELS as usize; 2], &square),
                egui::TextureOptions::LINEAR,
            )
        });
        let texture = picture.as_ref().map(TextureHandle::id);
        ctx.data_mut(|data| {
            _ = data.get_temp_mut_or_default::<Decoded>(id).0.insert(file.identity(), (file.clone(), picture))
        });
        texture
    })
}
