//! Points and line segments, exact in 256ths of a square.

use serde::{Deserialize, Serialize};

use super::{Footprint, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Point(pub i32, pub i32);

impl Point {
    /// Units along the side of one square.
    pub const SQUARE: i32 = 256;

    pub fn centre_of(block: impl Into<Footprint>) -> Self {
        let Footprint { origin, side } = block.into();
        let half = side * Self::SQUARE / 2;
        Self(origin.x * Self::SQUARE + half, origin.y * Self::SQUARE + half)
    }

    pub fn from_squares(x: f64, y: f64) -> Self {
        let units = |squares: f64| (squares * f64::from(Self::SQUARE)).round() as i32;
        Self(units(x), units(y))
    }

    pub fn in_squares(self) -> [f32; 2] {
        [self.0, self.1].map(|units| units as f32 / Self::SQUARE as f32)
    }

    pub fn square(self) -> Square {
        Square::new(self.0.div_euclid(Self::SQUARE), self.1.div_euclid(Self::SQUARE))
    }

    pub const fn shifted(self, dx: i32, dy: i32) -> Self {
        Self(self.0 + dx, self.1 + dy)
    }

    pub fn distance_squared(self, other: Self) -> i64 {
        let (dx, dy) = self.vector_to(other);
        dx * dx + dy * dy
    }

    /// The corners of the box that reaches `radius` from here, clockwise from the top left.
    pub fn corners(self, radius: i32) -> [Self; 4] {
        [(-1, -1), (1, -1), (1, 1), (-1, 1)].map(|(x, y)| self.shifted(x * radius, y * radius))
    }

    fn vector_to(self, other: Self) -> (i64, i64) {
        (i64::from(other.0 - self.0), i64::from(other.1 - self.1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Segment(pub Point, pub Point);

impl Segment {
    pub fn between(from: Square, to: Square) -> Self {
        Self(Point::centre_of(from), Point::centre_of(to))
    }

    pub fn midpoint(self) -> Point {
        Point(self.0.0.midpoint(self.1.0), self.0.1.midpoint(self.1.1))
    }

    /// Which side of this line a point is on: -1, 1, or 0 on the line itself.
    pub fn side_of(self, point: Point) -> i64 {
        let ((ax, ay), (bx, by)) = (self.0.vector_to(self.1), self.0.vector_to(point));
        (ax * by - ay * bx).signum()
    }

    /// Whether the two share any point, ends included.
    #[inline]
    pub fn touches(self, other: Self) -> bool {
        self.bounds_meet(other)
            && self.side_of(other.0) * self.side_of(other.1) <= 0
            && other.side_of(self.0) * other.side_of(self.1) <= 0
    }

    /// Whether it shares any point with the box that reaches `radius` from `centre`.
    pub fn touches_box(self, centre: Point, radius: i32) -> bool {
        let corners = centre.corners(radius);
        let sides = || corners.iter().map(|&corner| self.side_of(corner)).sum::<i64>();
        self.bounds_meet(Self(corners[0], corners[2])) && sides().abs() < 4
    }

    pub fn nearest_point(self, to: Point) -> Point {
        let ((dx, dy), (px, py)) = (self.0.vector_to(self.1), self.0.vector_to(to));
        let length = (dx * dx + dy * dy).max(1);
        let along = (dx * px + dy * py).clamp(0, length);
        self.0.shifted((dx * along / length) as i32, (dy * along / length) as i32)
    }

    /// Every square that it touches, and perhaps a few that it barely misses.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        let (left, right) = (self.0.min(self.1), self.0.max(self.1));
        let (dx, dy) = left.vector_to(right);
        let cell = |units: i32| units.div_euclid(Point::SQUARE);
        (cell(left.0 - 1)..=cell(right.0)).flat_map(move |column| {
            let height = |x: i32| left.1 + (dy * i64::from(x.clamp(left.0, right.0) - left.0) / dx) as i32;
            let (a, b) = match dx {
                0 => (left.1, right.1),
                _ => (height(column * Point::SQUARE), height((column + 1) * Point::SQUARE)),
            };
            (cell(a.min(b) - 1)..=cell(a.max(b) + 1)).map(move |row| Square::new(column, row))
        })
    }

    fn bounds_meet(self, other: Self) -> bool {
        let meet = |a: i32, b: i32, c: i32, d: i32| a.min(b) <= c.max(d) && c.min(d) <= a.max(b);
        meet(self.0.0, self.1.0, other.0.0, other.1.0) && meet(self.0.1, self.1.1, other.0.1, other.1.1)
    }
}
