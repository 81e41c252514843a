//! `marching-orders`: named formations, and moving in one.
//!
//! Each rank keeps its distance along the leader's trail, so the column bends round corners. Where
//! there is no room abreast, a rank falls into file.

use std::collections::HashMap;

use itertools::Itertools;

use crate::{
    battle::{Battlefield, Creature, Event, Formations, Lookup},
    command::{Command, CreatureId, Formation, Marcher},
    content::RuleSet,
    grid::{Direction, Feet, Place, Square, Step},
    names::{Name, look_up},
    rules::{
        Ctx, Flow, Refusal, Verdict,
        base::{gm, marching, routes},
        hooks::Rulebook,
    },
};

/// The table's three, each as how far everyone is behind the one before, and whether the first two swap.
const USUAL: [(&str, [u8; 7], bool); 3] = [
    ("side by side", [1, 0, 2, 0, 1, 0, 2], false),
    ("single file", [1, 2, 3, 1, 1, 1, 2], false),
    ("sneaking", [1, 2, 2, 1, 1, 1, 2], true),
];
const MOST: usize = 32;

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.marching_orders {
        book.hooks.commands.push(|field, command| match command {
            Command::Formation(formation) => Some(keep(field, formation.clone())),
            Command::March(who, through, Some(name)) => Some(march(field.creature(*who), through, name)),
            _ => None,
        });
    }
}

/// Those that the party keeps, and the usual ones for this creature's side in the scene's order.
pub fn formations(who: Creature) -> Vec<Formation> {
    let kept = who.world.resource::<Formations>();
    let usual = USUAL.iter().map(|&(name, spacing, swaps)| {
        let side = who.field().living().filter(|other| other.side() == who.side() && other.steed().is_none());
        let mut order = side.map(|other| other.id).collect_vec();
        if swaps && order.len() > 1 {
            order.swap(0, 1);
        }
        let spacing = spacing.into_iter().chain(std::iter::repeat(1));
        Formation {
            name: Name::new(name),
            marchers: order.into_iter().zip(spacing).map(|(who, behind)| Marcher { who, behind }).collect(),
        }
    });
    kept.iter().cloned().chain(usual).unique_by(|formation| formation.name.folded().to_owned()).collect()
}

/// One with nobody in it is forgotten.
fn keep(field: Battlefield, formation: Formation) -> Verdict {
    let (mut all, line) = (
        field.world.resource::<Formations>().0.clone(),
        Command::Formation(formation.clone()).print(field.world),
    );
    all.retain(|other| other.name != formation.name);
    Refusal::unless(all.len() < MOST, || Refusal::Rule("a party keeps at most 32 formations"))?;
    let is_one_side = formation.marchers.iter().map(|marcher| field.creature(marcher.who).side()).all_equal();
    Refusal::unless(is_one_side, || Refusal::Rule("a formation's members are all on one side"))?;
    all.extend((!formation.marchers.is_empty()).then_some(formation));
    gm::decree(line, Event::FormationsSet(all))
}

fn march(who: Creature, through: &[Place], name: &Name) -> Verdict {
    let (field, all) = (who.field(), formations(who));
    let formation = look_up("formation", name.as_str(), all.iter().map(|each| (&each.name, each)))
        .map_err(Refusal::NoSuch)?;
    let able = formation.marchers.iter().filter_map(|&Marcher { who: member, behind }| {
        let member = field.creature(member);
        let legs = member.controlled_steed().unwrap_or(member);
        (marching::is_with_the_group(who, legs)).then_some(Marcher { who: legs.id, behind })
    });
    let marchers = able.unique_by(|marcher| marcher.who).collect_vec();
    let leader =
        field.creature(marchers.first().ok_or(Refusal::Rule("nobody in that formation can march"))?.who);
    let tail = tail(leader, through, &marchers);
    let note = format!("Marching order: {}", formation.name);
    marching::lead(leader, through, Some(note), move |ctx, walked| {
        let trail = walked.iter().rev().chain(&tail).copied().collect_vec();
        form_up(ctx, &marchers, &trail)
    })
}

/// A way back from the leader: by its rearmost follower, and on as far as can be from where it is going.
fn tail(leader: Creature, through: &[Place], marchers: &[Marcher]) -> Vec<Place> {
    let (field, here) = (leader.field(), leader.position().place());
    let length = Feet::SQUARE * marchers.iter().map(|marcher| u32::from(marcher.behind.max(1))).sum::<u32>();
    let walker = |from: Square| routes::through_anyone(field, leader.space().at(from));
    let walks = |from: Square| -> HashMap<Square, Feet> {
        walker(from).reachable().take_while(|&(_, cost)| cost <= length + marching::STRAGGLE).collect()
    };
    let way = routes::route(leader, through).unwrap_or_default();
    let ahead =
        way.iter().take(3).rfind(|leg| leg.to.map == here.map).map_or(here.square, |leg| leg.to.square);
    let behind = Square::new(
        here.square.x + (here.square.x - ahead.x) * 99,
        here.square.y + (here.square.y - ahead.y) * 99,
    );
    let from_ahead = walks(ahead);
    let party = marchers.iter().map(|marcher| field.creature(marcher.who).position().square);
    let from_the_rear = walks(party.max_by_key(|square| from_ahead.get(square)).unwrap_or(here.square));
    let walker = walker(here.square);
    let near = walker.reachable().take_while(|&(_, cost)| cost <= length);
    let end = near.min_by_key(|&(square, cost)| {
        // It is least for the squares that lie beyond the rear.
        let detour =
            from_the_rear.get(&square).map_or(i64::MAX, |rest| i64::from(rest.0) - i64::from(cost.0));
        (detour, i64::from(square.x - behind.x).pow(2) + i64::from(square.y - behind.y).pow(2))
    });
    let paces = end.and_then(|(end, _)| walker.path_to(end)).unwrap_or_default();
    [here].into_iter().chain(paces.into_iter().map(|pace| here.at(pace.to))).collect()
}

/// Where each follower belongs, on a trail that runs back from the leader.
fn posts(field: Battlefield, marchers: &[Marcher], trail: &[Place]) -> Vec<Option<Place>> {
    let (mut rank, mut taken) = (0, vec![Some(trail[0])]);
    for marcher in &marchers[1..] {
        let beside = (marcher.behind == 0).then(|| abreast(field, trail, rank, &taken)).flatten();
        rank += if beside.is_some() { 0 } else { usize::from(marcher.behind.max(1)) };
        taken.push(beside.or(trail.get(rank).copied()));
    }
    taken.split_off(1)
}

/// The nearest place across the trail that is not on it, to the right for choice.
fn abreast(field: Battlefield, trail: &[Place], rank: usize, taken: &[Option<Place>]) -> Option<Place> {
    let at = *trail.get(rank)?;
    let (&front, &back) = trail.iter().tuple_windows().take(rank + 1).last()?;
    let (dx, dy) = back.square.direction_to(front.square)?.offset();
    let right = if dx == 0 { (-dy, 0) } else { (0, dx) };
    let near = &trail[rank.saturating_sub(2)..trail.len().min(rank + 3)];
    let line = |sign: i32| {
        let way = Direction::of(right.0 * sign, right.1 * sign);
        let next = move |&from: &Square| {
            way.filter(|&way| field.board(at.map).step(from.into(), way) == Step::Clear).map(|way| from + way)
        };
        std::iter::successors(Some(at.square), next)
            .skip(1)
            .take(taken.len())
            .map(|square| at.at(square))
            .take_while(|place| !near.contains(place))
    };

    line(1).interleave(line(-1)).find(|&place| !taken.contains(&Some(place)))
}

/// From the front. Whoever is in the way of a companion steps aside.
fn form_up(ctx: &mut Ctx, marchers: &[Marcher], trail: &[Place]) -> Flow {
    let posts = posts(ctx.field(), marchers, trail);
    for (place, (pair, post)) in marchers.windows(2).zip(posts).enumerate() {
        let (ahead, who) = (pair[0].who, pair[1].who);
        let is_there = match post {
            Some(post) if ctx.creature(who).position().place() == post => true,
            Some(post) => {
                let mover = ctx.creature(who);
                let occupant = routes::occupant(mover, mover.space().moved_to(post)).map(|other| other.id);
                if let Some(other) =
                    occupant.filter(|&other| marchers[place + 2..].iter().any(|later| later.who == other))
                {
                    step_aside(ctx, other)?;
                }
                marching::walk(ctx, who, &[post])?
            }
            None => false,
        };
        if !is_there {
            marching::close_up(ctx, who, ahead)?;
        }
    }
    Ok(())
}

fn step_aside(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let (mover, crowd) = (ctx.creature(who), routes::Crowd::around(ctx.creature(who)));
    let is_free = |&square: &Square| crowd.leaves_free(mover.space().footprint().at(square));
    let free = routes::walker(mover, &crowd).reachable().skip(1).map(|(square, _)| square).find(is_free);
    let free = free.map(|square| mover.position().place().at(square));
    free.map_or(Ok(false), |place| marching::walk(ctx, who, &[place])).map(drop)
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn party(trial: Trial, squares: &str) -> Trial {
        squares.split(' ').zip('A'..).fold(trial, |trial, (at, name)| trial.hero(&format!("{name} {at}"), ""))
    }

    fn expect(squares: &str) -> String {
        squares.split(' ').zip('A'..).map(|(at, name)| format!("expect {name} at {at};")).collect()
    }

    #[test]
    fn the_tables_three_have_their_gaps() {
        let seven = party(Trial::new("marching-orders = true"), "C5 B5 C6 B6 A5 A6 A7");
        for (order, squares) in [
            ("'side by side'", "P5 P6 N5 N6 M5 M6 K5"),
            ("'single file'", "P5 N5 K5 J5 I5 H5 F5"),
            ("sneaking", "N5 P5 L5 K5 J5 I5 G5"),
        ] {
            seven.run(&format!("march A P5 --order {order}; {}", expect(squares)));
        }
    }

    #[test]
    fn pairs_fall_into_file_round_a_corner_and_open_out_again() {
        let rows = "....#### ......## ....#.## #####.## #####.## ####.... ####.... ####.... ####....";
        let four = party(Trial::new("marching-orders = true").rows(rows), "C2 C3 B2 B3");
        four.run(&format!(
            "formation pairs A + B C + D; march A F4 --order pairs; {} march A F9 --order pairs; {} start; expect D at E8",
            expect("F4 F3 F2 E2"),
            expect("F9 E9 F8 E8")
        ));
    }

    #[test]
    fn a_formation_is_edited_forgotten_and_closes_up_over_the_absent() {
        party(Trial::new("marching-orders = true"), "A1 B1 C1").run(&format!(
            "formation line C gap B A; march A J1 --order line; {} give B stunned; march A M1 --order line; expect A at L1
             formation line; refuse march A A1 --order line",
            expect("G1 H1 J1")
        ));
        party(Trial::new(""), "A1 B1").run("refuse formation line A B; refuse march A J1 --order sneaking");
    }

    #[test]
    fn at_a_junction_the_rear_keeps_to_the_way_that_it_came() {
        let rows = "#####.### #####.### #####.### #####.### #####.#.. ......... ####..#..";
        let three = party(Trial::new("marching-orders = true").rows(rows), "F6 F5 F4");
        three.run(&format!("formation file A B gap C; march A G6 --order file; {}", expect("G6 F6 F4")));
    }
}
