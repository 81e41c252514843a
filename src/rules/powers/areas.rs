//! Laying an area on the map, and whom it catches.

use itertools::Itertools;

use super::{known::Working, targets::Targets, zones};
use crate::{
    battle::{Creature, Lookup, Space},
    grid::{Area, Cell, MapId, Point, Shape, Template},
};

pub(super) fn lay(who: Creature, working: &Working, at: Space) -> Targets {
    let Some(&area) = working.power.area.as_deref() else { return Targets::default() };
    let (power, field, map) = (&working.power, who.field(), at.position.map);
    let template = Template {
        around_corners: power.around_corners,
        diagonals: field.rules().diagonals,
        ..template(area, who.space(), at, power.furthest().is_some())
    };
    let mut creatures = in_area(who, working, Some((map, template))).collect_vec();
    if let Some(most) = working.most_targets() {
        creatures.sort_by_key(|other| field.distance(at, other.space()));
        creatures.truncate(most);
    }
    Targets {
        creatures: creatures.iter().map(|other| other.id).collect(),
        area: Some((map, template)),
        point: Some(at.position),
    }
}

pub(super) fn in_area<'w>(
    who: Creature<'w>,
    working: &Working,
    area: Option<(MapId, Template)>,
) -> impl Iterator<Item = Creature<'w>> {
    who.field().living().filter(move |&other| {
        let Some((map, template)) = area else { return false };
        let spares_the_user =
            working.power.furthest().is_none() && (working.power.is_harmful() || template.towards.is_some());
        let is_inside = match who.position().inside {
            Some(host) => other.id == host && host != who.id,
            None => zones::takes_in(who.field(), (map, template), other.space()),
        };
        is_inside
            && !(spares_the_user && other.id == who.id)
            && working.can_affect(other)
            && !working.spares(other)
    })
}

/// From a user towards a mark, or with `is_thrown`, on the mark.
pub fn template(area: Area, user: Space, at: Space, is_thrown: bool) -> Template {
    let nearest = |of: Space, to: Space| {
        let goal = Point::centre_of(to.footprint());
        let square =
            of.footprint().squares().min_by_key(|&square| Point::centre_of(square).distance_squared(goal));
        Cell {
            square: square.unwrap_or(of.position.square),
            level: to.levels().start.clamp(of.levels().start, of.levels().end - 1),
        }
    };
    let (mouth, mark) = (nearest(user, at), nearest(at, user));
    let placed = Template {
        area,
        origin: mark,
        core: 1,
        towards: None,
        centred: false,
        around_corners: false,
        diagonals: Default::default(),
    };
    match (area.shape, is_thrown) {
        (Shape::Sphere | Shape::Cylinder | Shape::Within, false) => {
            Template { origin: user.position.cell(), core: user.side, ..placed }
        }
        (Shape::Cylinder, true) => Template { origin: Cell { level: 0, ..mark }, ..placed },
        // A wall stands across the caster's line to it.
        (Shape::Line, true) => {
            Template { towards: (mouth.square != mark.square).then_some(mouth), centred: true, ..placed }
        }
        (Shape::Sphere | Shape::Cube | Shape::Within, true) => placed,
        (Shape::Cone | Shape::Line | Shape::Cube, _) => {
            Template { origin: mouth, towards: Some(mark), ..placed }
        }
    }
}
