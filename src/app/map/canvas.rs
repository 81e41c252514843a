//! Drawing on the map, in squares instead of points.

use std::{collections::BTreeSet, f32::consts::TAU};

use bevy::{ecs::system::SystemParam, prelude::Res};
use bevy_egui::egui::{
    Align2, Color32, LayerId, Mesh, Painter, Pos2, Rect, Shape, Stroke, TextureId, Vec2, pos2, vec2,
};
use itertools::iproduct;

use super::viewport::Viewport;
use crate::{
    app::{layout::Surface, theme::*, widgets::pill},
    grid::{Direction, Footprint, Map, Point, Square},
};

#[derive(SystemParam)]
pub(super) struct Easel<'w> {
    surface: Res<'w, Surface>,
    view: Res<'w, Viewport>,
}

impl Easel<'_> {
    pub fn canvas(&self) -> Canvas {
        let painter = self.surface.ctx().layer_painter(LayerId::background()).with_clip_rect(self.view.frame);
        Canvas { painter, view: *self.view }
    }
}

pub(super) struct Canvas {
    pub painter: Painter,
    pub view: Viewport,
}

pub(super) fn block(footprint: impl Into<Footprint>) -> Rect {
    let Footprint { origin, side } = footprint.into();
    Rect::from_min_size(pos2(origin.x as f32, origin.y as f32), vec2(side as f32, side as f32))
}

pub(super) fn bounds(map: &Map) -> Rect {
    block(Square::default()).union(block(map.last_square()))
}

pub(super) fn spot(point: Point) -> Pos2 {
    point.in_squares().into()
}

/// The sides of squares that border a region.
pub(super) fn outline(region: &BTreeSet<Square>) -> impl Iterator<Item = [Pos2; 2]> {
    let sides = Direction::ALL.iter().copied().filter(|side| !side.is_diagonal());
    iproduct!(region, sides).filter(|&(&square, side)| !region.contains(&(square + side))).map(
        |(&square, side)| {
            let outward = vec2(side.offset().0 as f32, side.offset().1 as f32) / 2.0;
            let middle = block(square).center() + outward;
            [middle - outward.rot90(), middle + outward.rot90()]
        },
    )
}

impl Canvas {
    pub fn at(&self, spot: Pos2) -> Pos2 {
        self.view.to_screen() * spot
    }

    pub fn area(&self, area: Rect) -> Rect {
        self.view.to_screen() * area
    }

    pub fn length(&self, squares: f32) -> f32 {
        squares * self.view.scale
    }

    /// Labels grow with the zoom, but stay legible and modest.
    pub fn text_size(&self) -> f32 {
        self.length(0.23).clamp(10.0, 16.0).round()
    }

    /// In squares, while no panel is under it. It is there even in a drag that began on a panel.
    pub fn pointer(&self) -> Option<Pos2> {
        let ctx = self.painter.ctx();
        let is_uncovered =
            |at| ctx.layer_id_at(at).is_none_or(|layer| layer.order == bevy_egui::egui::Order::Background);
        ctx.pointer_latest_pos()
            .filter(|&at| self.view.frame.contains(at) && is_uncovered(at))
            .map(|at| self.view.to_screen().inverse() * at)
    }

    pub fn shows(&self, area: Rect) -> bool {
        self.view.visible().intersects(area)
    }

    pub fn image(&self, texture: TextureId, area: Rect, tint: Color32) {
        self.painter.image(texture, self.area(area), Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), tint);
    }

    pub fn label(&self, spot: Pos2, text: &str, fill: Color32) {
        pill(&self.painter, self.at(spot), text, self.text_size(), fill);
    }

    /// A small round sign, `radius` squares across.
    pub fn badge(&self, spot: Pos2, radius: f32, icon: &str, fill: Color32) {
        let (centre, radius) = (self.at(spot), self.length(radius).clamp(2.0, 17.0));
        self.painter.circle(centre, radius, fill, Stroke::new(radius * 0.16, BACKDROP));
        self.painter.text(centre, Align2::CENTER_CENTER, icon, solid_icon((radius * 1.25).round()), BACKDROP);
    }

    /// With a dark edge, so that it shows on any ground.
    pub fn line(&self, ends: [Pos2; 2], width: f32, colour: Color32) {
        let ends = ends.map(|end| self.at(end));
        self.painter.line_segment(ends, Stroke::new(width + 2.0, BACKDROP.gamma_multiply(0.6)));
        self.painter.line_segment(ends, Stroke::new(width, colour));
    }

    pub fn arrowhead(&self, spot: Pos2, direction: Vec2, colour: Color32) {
        let (centre, ahead) = (self.at(spot), direction.normalized() * self.length(0.13));
        let corners = vec![centre + ahead, centre - ahead - ahead.rot90(), centre - ahead + ahead.rot90()];
        self.painter.add(Shape::convex_polygon(corners, colour, Stroke::new(1.0, BACKDROP)));
    }

    /// A disc that blends through coloured rings, cut short in each direction at `reach`.
    pub fn glow(&self, centre: Pos2, rings: &[(f32, Color32)], reach: impl Fn(Vec2) -> f32) -> Mesh {
        const RAYS: u32 = 240;
        let mut mesh = Mesh::default();
        for ray in 0..RAYS {
            let direction = Vec2::angled(TAU * ray as f32 / RAYS as f32);
            let reach = reach(direction);
            for &(radius, colour) in rings {
                mesh.colored_vertex(self.at(centre + direction * radius.min(reach)), colour);
            }
            let [this, next] = [ray, (ray + 1) % RAYS].map(|ray| ray * rings.len() as u32);
            for ring in 0..rings.len() as u32 - 1 {
                mesh.add_triangle(this + ring, this + ring + 1, next + ring + 1);
                mesh.add_triangle(this + ring, next + ring + 1, next + ring);
            }
        }
        mesh
    }

    pub fn dotted(&self, path: &[Pos2], colour: Color32) {
        let path: Vec<_> = path.iter().map(|&spot| self.at(spot)).collect();
        let radius = self.length(0.05).clamp(1.5, 4.0);
        self.painter.extend(Shape::dotted_line(
            &path,
            BACKDROP.gamma_multiply(0.5),
            radius * 3.6,
            radius + 1.0,
        ));
        self.painter.extend(Shape::dotted_line(&path, colour, radius * 3.6, radius));
    }

    pub fn dashed(&self, ends: [Pos2; 2], colour: Color32) {
        let unit = self.length(0.125).max(3.0);
        self.painter.extend(Shape::dashed_line(
            &ends.map(|end| self.at(end)),
            Stroke::new(1.8, colour),
            unit * 1.2,
            unit * 0.8,
        ));
    }
}
