//! Paints a drawn map as a place: flagstones, grass, water, and walls that cast shadows.

use bevy::{
    math::{FloatExt, IVec2, Vec2, Vec3, Vec3Swizzles, ivec2, vec2, vec3},
    tasks::TaskPool,
};
use image::RgbaImage;

use crate::grid::{Map, Square, Terrain};

pub fn paint_ground(map: &Map, pixels_per_square: u32) -> RgbaImage {
    let size = ivec2(map.width, map.height).as_uvec2() * pixels_per_square;
    let paint_row = |y: usize, row: &mut [[u8; 4]]| {
        for (x, pixel) in row.iter_mut().enumerate() {
            let at = (vec2(x as f32, y as f32) + 0.5) / pixels_per_square as f32;
            let Vec3 { x: r, y: g, z: b } = Land(map).colour(at) * (0.86 + 0.26 * noise(at * 0.23));
            *pixel = [r as u8, g as u8, b as u8, u8::MAX];
        }
    };
    let mut picture = RgbaImage::new(size.x, size.y);
    let rows = picture.as_chunks_mut().0.chunks_mut(size.x as usize).enumerate();
    // A pool of its own, since the window would wait behind this in a shared one.
    TaskPool::new().scope(|scope| {
        rows.for_each(|(y, row)| scope.spawn(async move { paint_row(y, row) }));
    });
    picture
}

/// Positions are in squares, and colours run from 0 to 255.
#[derive(Clone, Copy)]
struct Land<'a>(&'a Map);

/// Where shadows fall.
const SUN: Vec2 = vec2(0.1, 0.14);

impl Land<'_> {
    fn terrain(self, at: Vec2) -> Terrain {
        let Square { x, y } = self.0.last_square();
        let square = at.floor().as_ivec2().clamp(IVec2::ZERO, ivec2(x, y));
        self.0.terrain_at(Square::new(square.x, square.y)).unwrap_or(Terrain::Floor)
    }

    /// How much of the box round a point is of some terrain, from 0 to 1.
    fn cover(self, at: Vec2, radius: f32, is_it: impl Fn(Terrain) -> bool) -> f32 {
        let (low, high) = (at - radius, at + radius);
        let past_the_line = ((high - high.floor()) / (2.0 * radius)).min(Vec2::ONE);
        let sample = |x, y| f32::from(is_it(self.terrain(vec2(x, y))));
        let row = |y| sample(low.x, y).lerp(sample(high.x, y), past_the_line.x);
        row(low.y).lerp(row(high.y), past_the_line.y)
    }

    fn colour(self, at: Vec2) -> Vec3 {
        let is_wall = |terrain| terrain == Terrain::Wall;
        let ground = match self.terrain(at) {
            Terrain::Wall => {
                let edge = 1.0 - self.cover(at, 0.09, is_wall);
                let lit =
                    self.cover(at + SUN * 0.4, 0.05, is_wall) - self.cover(at - SUN * 0.4, 0.05, is_wall);
                return masonry(at) * (1.0 + 0.5 * edge + 0.55 * lit);
            }
            Terrain::Floor => flagstones(at),
            Terrain::Planks => planks(at),
            Terrain::Rubble => rubble(at),
            Terrain::Grass | Terrain::Road | Terrain::Water | Terrain::Tree => self.outdoors(at),
        };
        let shade = 0.5 * self.cover(at - SUN, 0.16, is_wall) + 0.3 * self.cover(at, 0.45, is_wall);
        let ground = ground * (1.0 - shade);
        if self.terrain(at) == Terrain::Tree { tree(at, ground) } else { ground }
    }

    /// Grass, road and water meet along ragged edges.
    fn outdoors(self, at: Vec2) -> Vec3 {
        let ragged = (noise(at * 3.1) - 0.5) * 0.34 + (noise(at * 11.0) - 0.5) * 0.12;
        let wet = self.cover(at, 0.3, |terrain| matches!(terrain, Terrain::Water | Terrain::Planks));
        let wet = wet + ragged * (wet * (1.0 - wet) * 4.0);
        if wet > 0.5 {
            return water(at).lerp(vec3(112.0, 160.0, 176.0), 0.55 * (1.0 - ramp(0.5, 0.85, wet)));
        }
        let trodden = self
            .cover(at, 0.3, |terrain| matches!(terrain, Terrain::Road | Terrain::Floor | Terrain::Rubble));
        let land = grass(at).lerp(road(at), ramp(0.38, 0.56, trodden + ragged));
        land.lerp(vec3(78.0, 68.0, 50.0), ramp(0.2, 0.45, wet))
    }
}

fn grass(at: Vec2) -> Vec3 {
    let turf =
        vec3(56.0, 92.0, 54.0).lerp(vec3(84.0, 118.0, 62.0), noise(at * 0.9) * 0.7 + noise(at * 4.3) * 0.3);
    let blades = noise(vec2(at.x * 38.0 + at.y * 9.0, at.y * 11.0));
    turf * (0.94 + 0.1 * blades + 0.22 * ramp(0.78, 0.92, blades) * noise(at * 2.2))
}

fn road(at: Vec2) -> Vec3 {
    let pebbles = ramp(0.82, 0.9, noise(at * 19.0));
    vec3(122.0, 98.0, 68.0)
        * (0.88 + 0.16 * noise(at * vec2(1.5, 5.0)) + 0.06 * noise(at * 27.0) + 0.16 * pebbles)
}

fn water(at: Vec2) -> Vec3 {
    let swell = noise(at * vec2(2.2, 5.5) + noise(at * 2.0));
    let glint = ramp(0.035, 0.0, (swell - 0.62).abs()) * noise(at * 3.7);
    vec3(36.0, 80.0, 120.0) * (0.88 + 0.24 * swell) + 58.0 * glint
}

fn flagstones(at: Vec2) -> Vec3 {
    // Some squares are one slab, and some are two or four.
    let cut = hash(at.floor().as_ivec2());
    let slabs = vec2(if cut > 0.55 { 2.0 } else { 1.0 }, if (0.35..0.8).contains(&cut) { 2.0 } else { 1.0 });
    let crack = ramp(0.012, 0.0, (noise(at * 1.7) + 0.1 * noise(at * 9.0) - 0.55).abs())
        * ramp(0.6, 0.8, noise(at * 0.8 + 9.0));
    let stone = vec3(112.0, 108.0, 112.0).lerp(
        vec3(96.0, 112.0, 88.0),
        0.7 * ramp(0.66, 0.8, 0.75 * noise(at * 0.9) + 0.25 * noise(at * 13.0)),
    );
    let joints = blocks(at * slabs, slabs, 0.014).lerp(blocks(at, Vec2::ONE, 0.03), 0.62);
    stone * joints * (0.93 + 0.08 * noise(at * 6.0) + 0.05 * noise(at * 31.0) - 0.25 * crack)
}

fn masonry(at: Vec2) -> Vec3 {
    let bricks = vec2(2.0, 3.0);
    let stagger = vec2((at.y * bricks.y).floor() * 0.5, 0.0);
    vec3(56.0, 54.0, 68.0) * blocks(at * bricks + stagger, bricks, 0.03) * (0.92 + 0.14 * noise(at * 14.0))
}

fn planks(at: Vec2) -> Vec3 {
    let boards = vec2(4.0, 0.5);
    let stagger = vec2(0.0, hash(ivec2((at.x * boards.x) as i32, 0)));
    vec3(138.0, 96.0, 56.0)
        * blocks(at * boards + stagger, boards, 0.022)
        * (0.88 + 0.2 * noise(at * vec2(44.0, 2.5)))
}

/// The brightness of a wall or pavement: each block its own, with dark joints `joint` squares wide.
fn blocks(at: Vec2, per_square: Vec2, joint: f32) -> f32 {
    let to_joint = ((0.5 - (at - at.floor() - 0.5).abs()) / per_square).min_element();
    (0.9 + 0.2 * hash(at.floor().as_ivec2() + 77)) * (0.62 + 0.38 * ramp(joint * 0.3, joint * 1.3, to_joint))
}

fn rubble(at: Vec2) -> Vec3 {
    [3.0, 4.0, 7.0].into_iter().fold(flagstones(at) * 0.8, |under, per_square| {
        let cell = (at * per_square).floor().as_ivec2() + per_square as i32 * 100;
        let jitter = vec3(hash(cell), hash(cell + 31), hash(cell + 57));
        let from_centre = (at * per_square).fract() - 0.38 - jitter.xy() * 0.24;
        let radius = (0.12 + 0.24 * jitter.z) * (0.8 + 0.4 * noise(at * 15.0));
        let stone = vec3(138.0, 132.0, 128.0) * (0.85 + 0.25 * jitter.x - 0.7 * from_centre.element_sum());
        let shadowed =
            under * (0.55 + 0.45 * ramp(radius * 0.8, radius * 1.3, (from_centre - 0.06).length()));
        if jitter.z < 0.35 {
            under
        } else {
            stone.lerp(shadowed, ramp(radius - 0.03, radius + 0.03, from_centre.length()))
        }
    })
}

fn tree(at: Vec2, ground: Vec3) -> Vec3 {
    let from_trunk = at.fract() - 0.47;
    let leaves = noise(at * 9.0) * 0.65 + noise(at * 23.0) * 0.35;
    let crown = vec3(38.0, 84.0, 48.0) * (0.62 + 0.75 * leaves - 0.75 * from_trunk.element_sum());
    let shadowed = ground * (0.45 + 0.55 * ramp(0.36, 0.5, (from_trunk - 0.04).length()));
    crown.lerp(shadowed, ramp(0.43, 0.45, from_trunk.length() + 0.14 * (0.6 - leaves)))
}

/// From 0 at `from` to 1 at `to`.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    f32::inverse_lerp(from, to, value).clamp(0.0, 1.0)
}

/// Smooth, from 0 to 1, with bumps about one unit across.
fn noise(at: Vec2) -> f32 {
    let (cell, within) = (at.floor().as_ivec2(), at - at.floor());
    let eased = within * within * (3.0 - 2.0 * within);
    let row = |y| hash(cell + ivec2(0, y)).lerp(hash(cell + ivec2(1, y)), eased.x);
    row(0).lerp(row(1), eased.y)
}

fn hash(cell: IVec2) -> f32 {
    let mixed = (cell.x as u32).wrapping_mul(0x9E37_79B1) ^ (cell.y as u32).wrapping_mul(0x85EB_CA77);
    ((mixed ^ (mixed >> 15)).wrapping_mul(0xC2B2_AE3D) >> 8) as f32 / (1 << 24) as f32
}
