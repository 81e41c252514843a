//! `flanking`: two foes on opposite sides are worth 2, and at opposite corners 1.

use itertools::{Itertools, iproduct};
use smallvec::SmallVec;

use crate::{
    battle::{Battlefield, Creature, Event, Flank, Flanked, Lookup, Space},
    command::{CreatureId, SideId},
    content::{Flanking, RuleSet},
    grid::Square,
    rules::{
        Blow, Ctx, Flow, bar,
        hooks::{Rank, Rulebook},
    },
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    book.hooks.aiming.push(match rules.flanking {
        Flanking::Off => return,
        Flanking::Ac => lower_armor,
        Flanking::ToHit => aid_flankers,
    });
    book.stand(Rank::Flanking, changed_flanks, record_flanks);
}

/// A living creature, and where it stands.
#[derive(Clone, Copy)]
struct Post {
    who: CreatureId,
    side: SideId,
    space: Space,
}

type Change = (CreatureId, Vec<Flank>);

fn changed_flanks(field: Battlefield) -> Option<Vec<Change>> {
    let contacts = contacts(field);
    let beset = contacts.chunk_by(|a, b| a.0 == b.0).filter(|foes| foes.len() > 1);
    let mut flanks = beset.map(|foes| (foes[0].0, flanks_on(field.creature(foes[0].0), foes))).collect_vec();
    let freed = field
        .everyone()
        .filter(|who| who.has::<Flanked>() && flanks.iter().all(|(other, _)| *other != who.id));
    flanks.append(&mut freed.map(|who| (who.id, Vec::new())).collect());
    flanks.retain(|(who, flanks)| {
        flanks != field.creature(*who).get::<Flanked>().map_or(&[][..], |known| known)
    });
    flanks.sort_by_key(|&(who, _)| who);
    (!flanks.is_empty()).then_some(flanks)
}

/// Each creature with each foe that is beside it, in order.
fn contacts(field: Battlefield) -> SmallVec<(CreatureId, CreatureId), 32> {
    let all = field.living().map(|who| Post { who: who.id, side: who.side(), space: who.space() });
    let (mut all, mut contacts) = (all.collect::<SmallVec<_, 16>>(), SmallVec::new());
    all.sort_unstable_by_key(|each| each.space.position.square.x);
    for (index, a) in all.iter().enumerate() {
        let beyond = a.space.position.square.x + a.space.side;
        let near = all[index + 1..].iter().take_while(|b| b.space.position.square.x <= beyond);
        for b in near.filter(|b| a.side != b.side && a.space.adjoins(b.space)) {
            contacts.extend([(a.who, b.who), (b.who, a.who)]);
        }
    }
    contacts.sort_unstable();
    contacts
}

fn record_flanks(ctx: &mut Ctx, changes: Vec<Change>) -> Flow {
    for (who, flanks) in changes {
        ctx.emit(Event::FlanksChanged { who, flanks });
    }
    Ok(())
}

fn flanks_on(target: Creature, contacts: &[(CreatureId, CreatureId)]) -> Vec<Flank> {
    let beside = contacts.iter().map(|&(_, foe)| target.other(foe));
    let allied_pairs = beside.array_combinations().filter(|[a, b]| a.side() == b.side());
    let are_able = |flank: &Flank| flank.by.iter().all(|&foe| bar(target.other(foe), None).is_none());
    allied_pairs.filter_map(|[a, b]| best_line(target, a, b)).filter(are_able).collect()
}

/// From adjacent squares, a line crosses opposite sides exactly when the two lie on opposite
/// sides: one from a corner to a side always leaves by a neighbouring side.
fn best_line(target: Creature, a: Creature, b: Creature) -> Option<Flank> {
    let body = target.space().footprint();
    let posts = |foe: Creature| {
        foe.space().footprint().squares().filter(move |&square| body.steps_to(square.into()) == 1)
    };
    let bearing = |square: Square| body.offset_to(square.into());
    let lines = iproduct!(posts(a), posts(b)).filter_map(|(from, to)| {
        let ((dx, dy), line) = (bearing(from), [from, to]);
        let worth = if dx == 0 || dy == 0 { 2 } else { 1 };
        let is_open = || line.iter().all(|&post| target.board().in_sight(post.into(), body));
        (bearing(to) == (-dx, -dy) && is_open()).then_some(Flank { by: [a.id, b.id], line, worth })
    });
    lines.max_by_key(|flank| flank.worth)
}

fn lower_armor(field: Battlefield, blow: &mut Blow) {
    if let Some(flank) = field.creature(blow.target).get::<Flanked>().and_then(Flanked::best) {
        blow.armor.modifiers.add("flanked", -i32::from(flank.worth));
    }
}

fn aid_flankers(field: Battlefield, blow: &mut Blow) {
    let flanks = field.creature(blow.target).get::<Flanked>().into_iter().flat_map(|flanked| flanked.iter());
    let best = flanks.filter(|flank| flank.by.contains(&blow.who)).map(|flank| flank.worth).max();
    blow.test.modifiers.add("flanking", best.unwrap_or(0));
}

#[cfg(test)]
mod tests {
    use crate::{
        grid::{Footprint, Point, Segment, Square},
        trial::Trial,
    };

    fn pincer(form: &str) -> Trial {
        Trial::new(&format!("flanking = '{form}'"))
            .hero("Ana D5", "")
            .hero("Ben F5", "")
            .hero("Cyd E4", "")
            .foe("Orc E5", "ac = 14")
    }

    #[test]
    fn a_lower_ac_helps_everyone() {
        pincer("ac").logs(
            "move Ben G5 F5; start; until turn Cyd; dice Cyd attack 10; attack Cyd Orc; expect Orc hp 9",
            &["AC 14, flanked −2", "flanked by Ana and Ben"],
        );
    }

    #[test]
    fn a_bonus_to_hit_helps_only_the_flankers() {
        pincer("to-hit").logs(
        "dice Cyd attack 10; attack Cyd Orc; expect Orc hp 10; dice Ana attack 10; attack Ana Orc; expect Orc hp 9",
        &["flanking +2"],
    );
    }

    #[test]
    fn a_scene_can_open_with_someone_flanked() {
        pincer("ac").run("expect Orc flanked 2");
        pincer("off").run("expect Orc flanked 0");
    }

    #[test]
    fn flankers_must_be_allies_with_no_wall_between() {
        let trial = Trial::new("flanking = 'ac'").foe("Orc B2", "").hero("Ana A1", "");
        trial.clone().hero("Ben C3", "side = 'rivals'").run("expect Orc flanked 0");
        trial.clone().hero("Ben C3", "").rows("... ..# .#.").run("expect Orc flanked 0");
        trial.hero("Ben C3", "").run("expect Orc flanked 1");
    }

    #[test]
    fn a_big_flanker_uses_its_best_square() {
        let trial = Trial::new("flanking = 'ac'")
            .foe("Orc E5", "")
            .hero("Ogre C4", "size = 'large'")
            .hero("Ben F5", "");
        trial.run(
            "expect Orc flanked 2; place Ben F6; expect Orc flanked 1; place Ben F4; expect Orc flanked 0",
        );
    }

    /// Every pair of squares round every size, against the rule as it is written: by the line itself.
    #[test]
    fn every_placing_agrees_with_the_line_between_centres() {
        for (side, size) in (1..).zip(["medium", "large", "huge", "gargantuan"]) {
            let body = Footprint::new(Square::new(4, 4), side);
            let [a, b, c, d] = Point::centre_of(body).corners(side * Point::SQUARE / 2);
            let ring: Vec<_> = body.grown(1).squares().filter(|&square| !body.overlaps(square)).collect();
            let mut script = String::new();
            for (&from, &to) in itertools::iproduct!(&ring, &ring).filter(|(from, to)| from != to) {
                let both =
                    |one, other| [one, other].iter().all(|&edge| Segment::between(from, to).touches(edge));
                let corners = both(Segment(a, a), Segment(c, c)) || both(Segment(b, b), Segment(d, d));
                let sides = both(Segment(a, b), Segment(c, d)) || both(Segment(b, c), Segment(d, a));
                let worth = if corners {
                    1
                } else if sides {
                    2
                } else {
                    0
                };
                script +=
                    &format!("place Ben A2; place Ana {from}; place Ben {to}; expect Foe flanked {worth}\n");
            }
            Trial::new("flanking = 'ac'")
                .hero("Ana A1", "")
                .hero("Ben A2", "")
                .foe("Foe E5", &format!("size = '{size}'"))
                .table(&script);
        }
    }
}
