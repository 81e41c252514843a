//! Mends what map editors leave: hairline gaps between walls, and doors that nobody could pass.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Footprint, Map, Point, Segment, Square};

/// The widest gap that is taken for a slip of the mouse.
const HAIRLINE: i64 = Point::SQUARE as i64 / 10;

/// Short walls from each loose end to whatever it nearly touches.
pub fn bridge_gaps(segments: &[Segment]) -> Vec<Segment> {
    let by_square =
        segments.iter().flat_map(|each| each.squares().map(move |square| (square, each))).into_group_map();
    let ends = || segments.iter().flat_map(|each| [each.0, each.1]);
    let uses = ends().counts();
    let mut bridges = Vec::new();
    for end in ends().filter(|end| uses[end] == 1) {
        let around = Footprint::from(end.square()).grown(1).squares();
        let gaps = (around.filter_map(|square| by_square.get(&square)).flatten())
            .filter(|other| !other.touches(Segment(end, end)))
            .map(|other| other.nearest_point(end))
            .filter(|near| near.distance_squared(end) <= HAIRLINE * HAIRLINE);
        // The nearest point is rounded, so a bridge runs a little past it.
        let past = |near: Point| near.shifted(2 * (near.0 - end.0).signum(), 2 * (near.1 - end.1).signum());
        bridges.extend(gaps.unique().flat_map(|near| [Segment(end, near), Segment(near, past(near))]));
    }
    bridges.retain(|bridge| bridge.0 != bridge.1);
    bridges
}

/// Nobody can stand where a wall runs through a square's centre, so a door between two such squares
/// would lead nowhere. Its whole line is moved a hair aside.
pub fn ease_doors(map: &mut Map) {
    let centre = Point::centre_of(Square::default());
    // Lines down, across and on each diagonal, with the way that each is moved.
    for ((a, b), (dx, dy)) in [((1, 0), (1, 0)), ((0, 1), (0, 1)), ((1, 1), (1, 0)), ((1, -1), (1, 0))] {
        let line = |point: Point| a * point.0 + b * point.1;
        let is_stuck = |leaf: &Segment| {
            let Segment(from, to) = *leaf;
            let holds =
                |middle: Point| middle != from && middle != to && leaf.touches(Segment(middle, middle));
            line(from) == line(to)
                && (line(from) - line(centre)) % Point::SQUARE == 0
                && !leaf.squares().map(Point::centre_of).any(holds)
        };
        let stuck: HashSet<_> =
            map.doors.iter().map(|door| door.leaf).filter(is_stuck).map(|leaf| line(leaf.0)).collect();
        let segments = map.walls.iter_mut().chain(map.doors.iter_mut().map(|door| &mut door.leaf));
        for end in
            segments.flat_map(|Segment(from, to)| [from, to]).filter(|end| stuck.contains(&line(**end)))
        {
            *end = end.shifted(dx, dy);
        }
    }
}
