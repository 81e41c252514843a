//! Choosing where to stand, among the squares that a creature can reach without provoking a blow.

use itertools::Itertools;

use super::{
    approach::{may_stop, move_along},
    arms::{self, LONGEST_REACH},
    fighter, foes,
    hazards::Hazards,
    is_allowed, is_free_to_walk, preferred_range,
};
use crate::{
    battle::{Cost, Creature, Lookup, Space, Stance},
    command::Act,
    content::{Base, Flanking, Knack},
    grid::{Cover, Feet, Pace},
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
}

/// Before it strikes: a better square to do it from, for the target or for the flank.
pub fn take_post(who: Creature, foes: &[Creature], range: Feet) -> Option<Act> {
    const FLANK: f32 = 0.2;
    const EACH_FOE_BESIDE: f32 = 0.03;
    (range <= LONGEST_REACH).then_some(())?;
    let (world, here) = (who.world, who.space());
    let reach = rules::movement_left(who) + range;
    let near = foes.iter().filter(|foe| world.within(reach, here, foe.space()));
    let targets = near.map(|&foe| (foe.space(), foes::urgency(foe), flanking_posts(who, foe))).collect_vec();
    let has_a_choice = targets.len() > 1 || targets.iter().any(|(_, _, flanks)| !flanks.is_empty());
    // A charge is worth more than a choice of square.
    let may_charge = || {
        world.rules().base == Base::OldSchool && foes.iter().any(|foe| is_allowed(who, &Act::Charge(foe.id)))
    };
    (has_a_choice && !may_charge()).then_some(())?;
    let worth = |post| {
        let in_reach = targets.iter().filter(|(target, ..)| world.reaches(range, post, *target));
        let worths = in_reach.map(|(target, urgency, flanks)| {
            let flanks = post.adjoins(*target) && flanks.contains(&bearing(*target, post));
            urgency * if flanks { 1.0 + FLANK } else { 1.0 }
        });
        let beside = targets.iter().filter(|(target, ..)| target.adjoins(post)).count();
        Some(worths.reduce(f32::max)? * (1.0 - EACH_FOE_BESIDE * beside as f32))
    };
    best_move(who, foes, Search { within: rules::movement_left(who), will_disengage: false }, worth, |_| true)
}

/// The bearings from a foe that are opposite an ally.
fn flanking_posts(who: Creature, foe: Creature) -> Vec<(i32, i32)> {
    if who.world.rules().flanking == Flanking::Off {
        return Vec::new();
    }
    let allies = who.world.living().filter(|&ally| {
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
    let (world, here) = (who.world, who.space());
    let could_reach = |foe: &Creature| world.within(foe.stats().speed + LONGEST_REACH, foe.space(), here);
    // Where rounds have phases, moving would cost it its second shot.
    (world.fight().part.is_none() && (who.board().has_walls() || foes.iter().any(could_reach)))
        .then_some(())?;
    let budget = who.budget();
    let is_nimble = fighter(who).id != who.id
        || rules::has_knack(who, Knack::QuickDisengage) && !budget.spent.contains(Cost::Bonus);
    let is_disengaging = budget.stances.contains(Stance::Disengaging);
    let (range, left) = (range(), rules::movement_left(who));
    (left >= Feet::SQUARE && (range > LONGEST_REACH || is_nimble || is_disengaging)).then_some(())?;

    let threats = foes.iter().map(|&foe| Threat::of(foe)).collect_vec();
    let danger = |post| threats.iter().map(|threat| threat.to(who, post)).sum::<f32>();
    (danger(here) > 0.0).then_some(())?;
    // It must be able to strike again next turn.
    let next_reach = if range > LONGEST_REACH { range } else { range + rules::speed(who) };
    let keeps_a_target = |post| foes.iter().any(|foe| world.reaches(next_reach, post, foe.space()));
    let is_chased =
        threats.iter().any(|threat| !threat.is_a_shooter && world.within(threat.reach, threat.from, here));
    let search = Search {
        within: if is_chased { left } else { left.min(STEP_TO_COVER) },
        will_disengage: is_nimble
            && !is_disengaging
            && rules::is_engaged(who)
            && is_allowed(who, &Act::Disengage),
    };
    let walk = best_move(who, foes, search, |post| Some(-danger(post)), keeps_a_target)?;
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

    fn to(&self, who: Creature, post: Space) -> f32 {
        let Some(distance) = who.world.distance(self.from, post) else { return 0.0 };
        let share = match () {
            // Further off, it must spend its action to get there, or cannot at all.
            _ if distance > self.reach * 2 => 0.0,
            _ if distance > self.reach => 0.2,
            // The further it has to come, the likelier it is to settle for someone else.
            _ if !self.is_a_shooter => 1.0 - 0.3 * distance.0 as f32 / self.reach.0 as f32,
            // Lines of sight are dear, so it counts only on cover that it stands beside.
            _ if who.board().fits(post.footprint().grown(1)) => 1.0,
            _ if rules::cover_of_walls(who.world, self.from, post) == Cover::None => 1.0,
            _ => 0.75,
        };
        share * self.damage
    }
}

/// Dashing up to a foe who is coming anyway would only give it the first blow.
pub fn should_let_them_come(who: Creature, foes: &[Creature], range: Feet) -> bool {
    foes.first().is_some_and(|&foe| {
        fighter(who).id == who.id
            && who.world.reaches(rules::speed(who) + range, who.space(), foe.space())
            && preferred_range(foe) <= LONGEST_REACH
    })
}

/// A move to the square of the greatest worth, if that beats staying. `will_do` is asked of the best only.
fn best_move(
    who: Creature,
    foes: &[Creature],
    Search { within, will_disengage }: Search,
    worth: impl Fn(Space) -> Option<f32>,
    will_do: impl Fn(Space) -> bool,
) -> Option<Act> {
    let here = who.space();
    (within >= Feet::SQUARE && here.position.is_on_map() && is_free_to_walk(who)).then_some(())?;
    let (crowd, hazards) = (Crowd::around(who), Hazards::to(who));
    let walker = hazards.avoided_by(rules::walker(who, &crowd));
    let is_safe = will_disengage || who.budget().stances.contains(Stance::Disengaging);
    let guards = foes.iter().filter(|&&foe| !is_safe && rules::can_react(foe));
    let guards = guards.map(|&foe| (foe.space(), rules::longest_reach(foe))).collect_vec();
    let provokes = |from, to| {
        guards.iter().any(|&(guard, reach)| {
            who.world.within(reach, guard, here.at(from)) && !who.world.within(reach, guard, here.at(to))
        })
    };
    let start = here.position.square;
    let worth = |square| worth(here.at(square)).filter(|_| !hazards.cover(here.at(square).footprint()));
    let staying = worth(start);
    let posts = walker.reachable().take_while(|&(_, cost)| cost <= within).map(|(square, _)| square);
    let better = posts
        .filter(|&square| !provokes(start, square) && crowd.leaves_free(here.at(square).footprint()))
        .filter_map(|square| Some((worth(square)?, square)))
        .filter(|&(worth, square)| Some(worth) > staying && may_stop(who, &crowd, square));
    let is_quiet = |path: &Vec<Pace>| {
        let squares = [start].into_iter().chain(path.iter().map(|pace| pace.to));
        !squares.tuple_windows().any(|(from, to)| provokes(from, to))
    };
    let best = better.sorted_by(|a, b| b.0.total_cmp(&a.0));
    let best = best.filter(|&(_, square)| will_do(here.at(square))).take(TRIED);
    let paths = best.filter_map(|(_, square)| walker.path_to(square)).filter(is_quiet);
    let direct =
        |path: Vec<Pace>| move_along(who, &path[if hazards.is_empty() { path.len() - 1 } else { 0 }..]);
    paths.map(direct).find(|walk| is_allowed(who, walk))
}
