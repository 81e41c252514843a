//! Closes the hairline gaps that map editors leave between walls.

use itertools::Itertools;

use super::{Footprint, Point, Segment};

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
