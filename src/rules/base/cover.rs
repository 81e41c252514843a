//! Cover, from walls and from whoever stands in the way. Only the best counts.

use crate::{
    battle::{Battlefield, Creature, Lookup, Space},
    content::Condition,
    grid::{Cover, Feet, Square},
};

pub fn of_walls(field: Battlefield, from: Space, target: Space) -> Cover {
    match from.shares_map(target) && !from.overlaps(target) {
        true => field.board(from.position.map).cover(from.footprint(), target.footprint()),
        false => Cover::None,
    }
}

/// What `target` has against `who`.
pub fn between(who: Creature, target: Creature) -> Cover {
    match of_walls(who.field(), who.space(), target.space()) {
        Cover::None if is_screened(who, target) => Cover::Half,
        cover => cover,
    }
}

/// Whether every line between them passes through a standing creature, of either side, that is at
/// most one size smaller than the target.
fn is_screened(who: Creature, target: Creature) -> bool {
    let (from, to) = (who.space(), target.space());
    if from.footprint().steps_to(to.footprint()) < 2
        || !from.shares_map(to)
        || from.position.height.max(to.position.height) > Feet::ZERO
    {
        return false;
    }
    let screens = |other: Creature, a: Square, b: Square| {
        let space = other.space();
        space.footprint().screens(a, b)
            && space.shares_map(from)
            && space.position.height == Feet::ZERO
            && !who.is_with(other.id)
            && !target.is_with(other.id)
            && target.stats().size.above(other.stats().size) <= 1
            && !other.is(Condition::Prone)
    };
    let is_blocked = |a, b| who.living().any(|other| screens(other, a, b));
    from.footprint().squares().all(|a| to.footprint().squares().all(|b| is_blocked(a, b)))
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    const ARCHER: &str = "holding = ['shortbow']; spells = ['fireball', 'acid splash']; slots = [0, 0, 1]";

    #[test]
    fn a_creature_in_the_way_is_half_cover_unless_it_lies_flat_or_is_far_smaller() {
        let trial = Trial::new("").hero("Ana A1", ARCHER).hero("Ben D1", "").foe("Orc G1", "hp = 50");
        trial.logs(
            "dice Ana attack 9; attack Ana Orc; expect Orc hp 50; cast Ana 'acid splash' Orc",
            &["AC 10, half cover +2", "(half cover +2)"],
        );
        assert!(!trial.run("give Ben prone; attack Ana Orc").contains("cover"));
        assert!(!trial.run("place Ben D2; attack Ana Orc").contains("cover"));
        assert!(
            !Trial::new("")
                .hero("Ana A1", ARCHER)
                .hero("Cat D1", "size = 'tiny'")
                .foe("Orc G1", "")
                .run("attack Ana Orc")
                .contains("cover")
        );
    }

    #[test]
    fn walls_give_more_the_more_they_hide() {
        let trial = Trial::new("")
            .rows("........ ........ .....#.. ........ ........")
            .hero("Ana A1", ARCHER)
            .foe("Orc G3", "hp = 99");
        trial.logs("attack Ana Orc", &["three-quarters cover +5"]);
        trial.logs("place Ana E1; attack Ana Orc", &["half cover +2"]);
        trial.run("place Ana A3; refuse attack Ana Orc");
        assert!(!trial.run("place Ana G1; attack Ana Orc").contains("cover"));
    }

    #[test]
    fn a_straight_corridor_gives_none() {
        assert!(
            !Trial::new("")
                .rows("###### ...... ######")
                .hero("Ana A2", ARCHER)
                .foe("Orc F2", "")
                .run("attack Ana Orc")
                .contains("cover")
        );
    }
}
