//! Choosing where to stand, among the squares that a creature can reach without provoking a blow.

use std::{cell::LazyCell, iter};

use itertools::Itertools;

use super::{
    approach::{may_stop, walk},
    arms::{self, LONGEST_REACH},
    fighter, foes,
    hazards::Hazards,
    is_allowed, is_free_to_walk, looks, preferred_range,
};
use crate::{
    battle::{Battlefield, Cost, Creature, Lookup, Space, Stance},
    command::Act,
    content::{Base, Flanking, Knack},
    grid::{Cover, Feet, Footprint, Pace, Square},
    rules::{self, Crowd},
};

/// How many of the best squares it looks for a safe way to.
const TRIED: usize = 6;
/// How far it goes for a better place when nobody is about to set on it.
const STEP_TO_COVER: Feet = Feet(10);

#[derive(Clone, Copy)]
struct Search {
    within: Feet,
    will_disengage: bool,
    /// No square is worth more, so one that is worth this ends the search.
    ceiling: f32,
}

/// Before it strikes: a better square to do it from, for the target or for the flank.
pub fn take_post(who: Creature, foes: &[Creature], range: Feet) -> Option<Act> {
    const FLANK: f32 = 0.5;
    const EACH_FOE_BESIDE: f32 = 0.03;
    let (field, here, left) = (who.field(), who.space(), rules::movement_left(who));
    (range <= LONGEST_REACH && left >= Feet::SQUARE).then_some(())?;
    let reach = left + range;
    let near = foes.iter().filter(|foe| field.within(reach, here, foe.space()));
    let targets =
        near.map(|&foe| (foe.space(), foes::urgency(who, foe), flanking_posts(who, foe))).collect_vec();
    (targets.len() > 1 || targets.iter().any(|(_, _, flanks)| !flanks.is_empty())).then_some(())?;
    let worth = |post| {
        let in_reach = targets.iter().filter(|(target, ..)| field.reaches(range, *target, post));
        let worths = in_reach.map(|(target, urgency, flanks)| {
            let flanks = post.adjoins(*target) && flanks.contains(&bearing(*target, post));
            urgency * if flanks { 1.0 + FLANK } else { 1.0 }
        });
        let beside = targets.iter().filter(|(target, ..)| target.adjoins(post)).count();
        Some(worths.reduce(f32::max)? * (1.0 - EACH_FOE_BESIDE * beside as f32))
    };
    // Most often no square round any target beats its own, and then there is no way to look for.
    let around = |&(target, ..): &(Space, _, _)| {
        let ring = target.footprint().grown(range.squares());
        let Square { x, y } = ring.origin;
        Footprint::new(Square::new(x - here.side + 1, y - here.side + 1), ring.side + here.side - 1).squares()
    };
    let (crowd, board) = (looks::crowd(who), who.board());
    let posts = targets.iter().flat_map(around).map(|square| here.at(square)).filter(|post| {
        Footprint::from(here.position.square).steps_to(post.position.square.into()) <= left.squares()
            && crowd.leaves_free(post.footprint())
            && board.fits(post.footprint())
    });
    let ceiling = posts.filter_map(worth).reduce(f32::max).filter(|&best| Some(best) > worth(here))?;
    // A charge is worth more than a choice of square.
    charges(who, foes).next().is_none().then_some(())?;
    best_move(who, foes, &crowd, Search { within: left, will_disengage: false, ceiling }, worth, |_| true)
}

/// The charges that it could make now.
pub fn charges<'a>(who: Creature<'a>, foes: &'a [Creature]) -> impl Iterator<Item = Act> {
    let run = (who.field().rules().base == Base::OldSchool)
        .then(|| rules::movement_left(who.steed().unwrap_or(who)) + rules::longest_reach(who));
    let near = foes.iter().filter(move |foe| {
        run.is_some_and(|run| foe.is_within(run, who.space())) && !rules::is_in_harms_way(who, foe.space())
    });
    near.map(|foe| Act::Charge(foe.id)).filter(move |charge| is_allowed(who, charge))
}

/// The bearings from a foe that are opposite an ally.
fn flanking_posts(who: Creature, foe: Creature) -> Vec<(i32, i32)> {
    if who.field().rules().flanking == Flanking::Off {
        return Vec::new();
    }
    let allies = who.field().living().filter(|&ally| {
        ally.side() == who.side()
            && !who.is_with(ally.id)
            && ally.space().adjoins(foe.space())
            && rules::bar(ally, None).is_none()
    });
    allies.map(|ally| bearing(ally.space(), foe.space())).collect()
}

fn bearing(from: Space, to: Space) -> (i32, i32) {
    from.footprint().offset_to(to.footprint())
}

/// After it has struck: a shooter, or one who can Disengage for nothing, gets out of reach and into cover.
pub fn fall_back(who: Creature, foes: &[Creature], range: impl Fn() -> Feet) -> Option<Act> {
    let (field, here) = (who.field(), who.space());
    let could_reach = |foe: &Creature| field.within(foe.stats().speed + LONGEST_REACH, foe.space(), here);
    // Where rounds have phases, moving would cost it its second shot.
    (field.fight().part.is_none() && (who.board().has_walls() || foes.iter().any(could_reach)))
        .then_some(())?;
    let budget = who.budget();
    let is_nimble = fighter(who).id != who.id
        || rules::has_knack(who, Knack::QuickDisengage) && !budget.spent.contains(Cost::Bonus);
    let is_disengaging = budget.stances.contains(Stance::Disengaging);
    let left = Some(rules::movement_left(who)).filter(|&left| left >= Feet::SQUARE)?;
    let range = Some(range()).filter(|&range| range > LONGEST_REACH || is_nimble || is_disengaging)?;

    let board = who.board();
    let threats = foes.iter().map(|&foe| Threat::of(foe)).collect_vec();
    let danger = |post: Space| {
        // It counts only on cover that it stands beside, as a foe who moves gets round any other.
        let is_by_a_wall = LazyCell::new(|| board.has_walls() && !board.fits(post.footprint().grown(1)));
        threats.iter().map(|threat| threat.to(field, post, || *is_by_a_wall)).sum::<f32>()
    };
    (danger(here) > 0.0).then_some(())?;
    // It must be able to strike again next turn.
    let next_reach = if range > LONGEST_REACH { range } else { range + rules::speed(who) };
    let keeps_a_target = |post| foes.iter().any(|foe| field.reaches(next_reach, post, foe.space()));
    let is_chased =
        threats.iter().any(|threat| !threat.is_a_shooter && field.within(threat.reach, threat.from, here));
    let search = Search {
        within: if is_chased { left } else { left.min(STEP_TO_COVER) },
        will_disengage: is_nimble
            && !is_disengaging
            && rules::is_engaged(who)
            && is_allowed(who, &Act::Disengage),
        ceiling: 0.0,
    };
    let walk = best_move(who, foes, &looks::crowd(who), search, |post| Some(-danger(post)), keeps_a_target)?;
    Some(if search.will_disengage { Act::Disengage } else { walk })
}

/// What a foe could do on its next turn.
struct Threat {
    from: Space,
    damage: f32,
    is_a_shooter: bool,
    /// With its move.
    reach: Feet,
}

impl Threat {
    fn of(foe: Creature) -> Self {
        let range = preferred_range(foe);
        let reach = range + rules::speed(foe.steed().unwrap_or(foe));
        Self { from: foe.space(), damage: arms::full_damage(foe), is_a_shooter: range > LONGEST_REACH, reach }
    }

    fn to(&self, field: Battlefield, post: Space, is_by_a_wall: impl Fn() -> bool) -> f32 {
        let Some(distance) = field.distance(self.from, post) else { return 0.0 };
        let share = match () {
            // Further off, it must spend its action to get there, or cannot at all.
            _ if distance > self.reach * 2 => 0.0,
            _ if distance > self.reach => 0.2,
            // The further it has to come, the likelier it is to settle for someone else.
            _ if !self.is_a_shooter => 1.0 - 0.3 * distance.0 as f32 / self.reach.0 as f32,
            _ if !is_by_a_wall() || rules::cover_of_walls(field, self.from, post) == Cover::None => 1.0,
            _ => 0.75,
        };
        share * self.damage
    }
}

/// Early in a fight, a brawler does not walk into the reach of another that it cannot strike first. Later it
/// must, or two patient sides would never meet.
pub fn should_hold_its_ground(who: Creature, foes: &[Creature], range: Feet) -> bool {
    const ROUNDS_OF_PATIENCE: u32 = 2;
    let (field, here) = (who.field(), who.space());
    let is_early = field.fight().round <= ROUNDS_OF_PATIENCE && field.fight().part.is_none();
    if !is_early || range > LONGEST_REACH || fighter(who).id != who.id {
        return false;
    }
    let left = rules::movement_left(who);
    let brawlers = || foes.iter().map(|&foe| Threat::of(foe)).filter(|threat| !threat.is_a_shooter);
    foes.iter().all(|foe| !foe.is_within(left + range, here))
        && brawlers().any(|threat| field.reaches(threat.reach + left, threat.from, here))
        && brawlers().all(|threat| !field.within(threat.reach, threat.from, here))
}

/// Dashing up to a foe who is coming anyway would only give it the first blow.
pub fn should_let_them_come(who: Creature, foes: &[Creature], range: Feet) -> bool {
    foes.first().is_some_and(|&foe| {
        fighter(who).id == who.id
            && who.field().reaches(rules::speed(who) + range, who.space(), foe.space())
            && preferred_range(foe) <= LONGEST_REACH
    })
}

/// A move to the square of the greatest worth, if that beats staying. `will_do` is asked of the best only.
fn best_move(
    who: Creature,
    foes: &[Creature],
    crowd: &Crowd,
    Search { within, will_disengage, ceiling }: Search,
    worth: impl Fn(Space) -> Option<f32>,
    will_do: impl Fn(Space) -> bool,
) -> Option<Act> {
    let here = who.space();
    (within >= Feet::SQUARE && here.position.is_on_map() && is_free_to_walk(who)).then_some(())?;
    let hazards = Hazards::to(who);
    let walker = hazards.avoided_by(rules::walker(who, crowd));
    let is_safe = will_disengage || who.budget().stances.contains(Stance::Disengaging);
    let guards = foes.iter().filter(|&&foe| {
        !is_safe && foe.is_within(within + rules::bound_on_reach(foe), here) && rules::can_react(foe)
    });
    let guards = guards.map(|&foe| (foe.space(), rules::longest_reach(foe))).collect_vec();
    let provokes = |from, to| {
        guards.iter().any(|&(guard, reach)| {
            who.field().within(reach, guard, here.at(from)) && !who.field().within(reach, guard, here.at(to))
        })
    };
    let start = here.position.square;
    let worth = |square| worth(here.at(square)).filter(|_| !hazards.cover(here.at(square).footprint()));
    let staying = worth(start);
    let holding =
        guards.iter().filter(|&&(guard, reach)| who.field().within(reach, guard, here)).collect_vec();
    let posts = walker.reachable().take_while(|&(_, cost)| cost <= within).map(|(square, _)| square).fuse();
    let mut better = posts
        .filter(|&square| {
            holding.iter().all(|&&(guard, reach)| who.field().within(reach, guard, here.at(square)))
        })
        .filter(|&square| crowd.leaves_free(here.at(square).footprint()))
        .filter_map(|square| Some((worth(square)?, square)))
        .filter(|&(worth, _)| Some(worth) > staying);
    let is_quiet = |path: &Vec<Pace>| {
        let squares = [start].into_iter().chain(path.iter().map(|pace| pace.to));
        !squares.tuple_windows().any(|(from, to)| provokes(from, to))
    };
    let mut put_by = Vec::new();
    let best_first = iter::from_fn(|| {
        for (worth, square) in &mut better {
            if worth >= ceiling {
                return Some(square);
            }
            put_by.push((worth, square));
        }
        let best = put_by.iter().position_min_by(|a, b| b.0.total_cmp(&a.0))?;
        Some(put_by.remove(best).1)
    });
    let best =
        best_first.filter(|&square| may_stop(who, crowd, square) && will_do(here.at(square))).take(TRIED);
    best.filter_map(|square| walker.path_to(square)).filter(is_quiet).find_map(|path| walk(who, crowd, &path))
}
