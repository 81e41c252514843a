//! Weighing spells and special actions against a plain attack, all in hit points.

use itertools::Itertools;

use super::{
    arms, is_allowed,
    looks::{self, is_hidden_from},
};
use crate::{
    battle::{Concentrating, Creature, Life, Lookup},
    command::{Act, Answer, Call, Command, Target},
    content::{Aimed, Condition, Deed, Effect, Power, Takes},
    grid::Feet,
    rules::{self, Blow, Forecast, Known, Prospect, Working},
};

/// How many of the nearest foes, and of the worst-off allies, each power is tried on.
const TRIED: usize = 4;
/// Less than this is not worth a slot or a bonus action.
const WORTHWHILE: f32 = 1.0;
/// Hurting an ally counts this many times over.
const CARE: f32 = 2.0;

pub fn worth_of_blow(who: Creature, target: Creature, blow: &Blow) -> f32 {
    const OUTRIGHT_KILL: f32 = 1000.0;
    let damage = || rules::average_taken(target, &blow.full_damage(target.field()), &blow.facts);
    let riders = blow.working.iter().flat_map(|working| &working.power.effects).map(|effect| {
        effect.damage.iter().map(|damage| damage.amount.dice(Default::default()).average()).sum::<f32>()
            + hindrance(who, effect, target)
    });
    blow.chance_to_hit()
        * blow.instead_of_damage.map_or_else(|| damage() + riders.sum::<f32>() / 2.0, |_| OUTRIGHT_KILL)
}

/// The best thing to use now, if any beats `attacking`, which is what its Attack action is worth.
pub fn best(who: Creature, foes: &[Creature], attacking: impl Fn() -> f32) -> Option<Act> {
    let is_for_now = |known: &Known| {
        known.power.on.is_empty()
            && !known.power.is_weapon()
            && matches!(known.power.takes(), Takes::Action | Takes::Bonus | Takes::Free)
    };
    let mut affordable = rules::callable(who)
        .filter(is_for_now)
        .filter_map(|known| Some((known, rules::afford(known, None).ok()?)))
        .peekable();
    affordable.peek()?;
    let (attacking, is_busy) = (attacking(), who.get::<Concentrating>().is_some());
    let would_undo_itself = |known: &Known| {
        known.power.concentration && is_busy
            || known.power.sole && rules::made_by(who).any(|origin| origin.name == *known.name)
    };
    let rated = affordable
        .filter(|(known, _)| !would_undo_itself(known) && is_limited(known.power))
        .flat_map(|(known, working)| {
            // What is part of its routine costs it no attack.
            let is_extra = who
                .stats()
                .multiattack
                .iter()
                .flat_map(|routine| &routine.parts)
                .any(|(_, names)| names == std::slice::from_ref(known.name));
            let cost = if known.power.takes() == Takes::Action && !is_extra { attacking } else { 0.0 };
            aims(who, &working, foes).into_iter().filter_map(move |targets| {
                let gain = worth(who, &working.guess(who, &targets).ok()?, foes, attacking) - cost;
                let call = Call { name: known.name.clone(), targets, slot: None };
                (gain >= if known.least_slot().is_some() { WORTHWHILE } else { f32::EPSILON })
                    .then(|| (gain, call.into_act(known.power.level.is_some())))
            })
        });
    rated.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, act)| act).find(|act| is_allowed(who, act))
}

pub fn can_heal_another(who: Creature) -> bool {
    let heals =
        |known: &Known| known.power.effects.iter().any(|effect| effect.heal.is_some() && !effect.on_self);
    rules::callable(who)
        .filter(heals)
        .any(|known| known.power.furthest().is_some() && rules::afford(known, None).is_ok())
}

/// What is free and endless could be used for ever, unless having it already makes it worthless.
fn is_limited(power: &Power) -> bool {
    power.takes() != Takes::Free
        || power.uses.is_some()
        || power.effects.iter().all(|effect| effect.is_lasting() && effect.damage.is_empty())
}

pub fn best_legendary(who: Creature, options: &[Answer]) -> Answer {
    let worth = |&answer: &Answer| match rules::legendary_command(who, answer) {
        Some(Command::Act(_, Act::Use(call))) => rules::working(who, &call, false)
            .and_then(|working| working.guess(who, &call.targets))
            .map_or(0.0, |forecast| worth(who, &forecast, &[], 0.0)),
        _ => f32::EPSILON,
    };
    options
        .iter()
        .map(|answer| (worth(answer), *answer))
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map_or(Answer::No, |(_, answer)| answer)
}

/// A caster with a cantrip that beats its weapons keeps at that cantrip's range.
pub fn favourite_range(who: Creature) -> Option<Feet> {
    let cantrips = who
        .stats()
        .spells
        .iter()
        .filter(|spell| spell.level == Some(0) && spell.is_harmful() && spell.note.is_none());
    let range = cantrips.filter_map(|spell| spell.furthest()).max()?;
    (arms::hardest_blow(who) < 6.0).then_some(range)
}

fn aims(who: Creature, working: &Working, foes: &[Creature]) -> Vec<Vec<Target>> {
    let allies = who.field().living().filter(|ally| ally.side() == who.side());
    let picked = match (working.power.aimed(), working.power.is_harmful()) {
        (Aimed::Nowhere, _) => return vec![Vec::new()],
        (_, true) => foes.iter().take(TRIED).copied().collect_vec(),
        (_, false) if working.power.does(Deed::Teleport) => Vec::new(),
        (_, false) if working.power.effects.iter().any(|effect| effect.on_self) => {
            foes.iter().take(1).copied().collect()
        }
        (_, false) => allies.k_smallest_by_key(TRIED, |ally| (ally.health().hp, ally.id)).collect(),
    };
    let most = working
        .most_targets()
        .filter(|&most| most > 1 && !working.power.repeats && working.power.area.is_none());
    let together = most.map(|most| picked.iter().take(most).map(|each| each.id.into()).collect());
    // Under phases a foe may move before an area falls, and would bring it along.
    let is_at_the_ground = who.field().fight().part.is_some()
        && working.power.aimed() == Aimed::AtSquare
        && working.power.area.is_some();
    let mark = |each: &Creature| {
        if is_at_the_ground { Target::Square(each.position().place()) } else { each.id.into() }
    };
    picked.iter().map(|each| vec![mark(each)]).chain(together).collect()
}

fn worth(who: Creature, forecast: &Forecast, foes: &[Creature], attacking: f32) -> f32 {
    let Working { power, origin, .. } = &forecast.working;
    let is_engaged = || foes.iter().any(|foe| who.field().within(Feet(30), who.space(), foe.space()));
    // A pool of hit points takes the weakest first. It counts on an average roll, and fears the highest.
    let outlasts_the_pool = |target: Creature| {
        power.hp_pool.as_ref().is_some_and(|pool| {
            let dice = pool.dice(origin.figures);
            let highest = (dice.highest_faces() + i32::from(dice.bonus)) as f32;
            let all = forecast.prospects.iter().map(|prospect| who.field().creature(prospect.who));
            let hit_points = |each| looks::hit_points(who, each);
            let weakest = all
                .sorted_by(|&a, &b| hit_points(a).total_cmp(&hit_points(b)))
                .take_while_inclusive(|each| each.id != target.id);
            let needed: f32 = weakest.map(hit_points).sum();
            needed > if target.side() == who.side() { highest } else { dice.average() }
        })
    };
    let of_one = |prospect: &Prospect| {
        let target = who.field().creature(prospect.who);
        let (hp, is_friend) = (looks::hit_points(who, target), target.side() == who.side());
        if power.is_harmful() {
            let takes_hold =
                if prospect.is_immune || outlasts_the_pool(target) { 0.0 } else { prospect.chance };
            let harm = prospect.damage.min(hp.max(1.0))
                + takes_hold
                    * power.effects.iter().map(|effect| hindrance(who, effect, target)).fold(0.0, f32::max);
            return match is_friend {
                true if target.id == who.id && harm > 0.0 => f32::NEG_INFINITY,
                true => -CARE * harm,
                false => harm,
            };
        }
        let is_new =
            |bearer: Creature| bearer.statuses().iter().all(|status| status.origin.name != origin.name);
        let help = power.effects.iter().map(|effect| {
            let bearer = if effect.on_self { who } else { target };
            let missing = rules::maximum_hp(bearer).saturating_sub(bearer.health().hp) as f32;
            match effect.heal.as_ref().map(|amount| amount.dice(origin.figures).average()) {
                _ if bearer.side() != who.side() => 0.0,
                Some(healed) if bearer.health().life != Life::Up => healed + 20.0,
                Some(healed) if missing >= bearer.health().hp as f32 => healed.min(missing),
                None if effect.is_lasting() && is_new(bearer) && is_engaged() && helps_in_a_fight(effect) => {
                    2.5
                }
                None if effect
                    .does
                    .iter()
                    .any(|deed| matches!(deed, Deed::ExtraAction | Deed::ExtraAttack))
                    && foes.iter().any(|foe| foe.space().adjoins(who.space())) =>
                {
                    attacking.max(WORTHWHILE)
                }
                _ => 0.0,
            }
        });
        help.sum()
    };
    let is_known = |prospect: &&Prospect| !is_hidden_from(who, who.field().creature(prospect.who));
    forecast.prospects.iter().filter(is_known).map(of_one).sum()
}

fn helps_in_a_fight(effect: &Effect) -> bool {
    use crate::content::{Change, Stat};
    let is_useful = |change| {
        matches!(
            change,
            Change::Add(1, _, Stat::Attacks | Stat::Ac)
                | Change::Advantage(Stat::Attacks)
                | Change::Disadvantage(Stat::Attackers)
        )
    };
    effect.give.iter().any(|quality| is_useful(quality.change))
        || effect.actions.iter().any(|action| !action.damage.is_empty())
}

/// What the conditions that it would newly bring are worth against a target.
fn hindrance(who: Creature, effect: &Effect, target: Creature) -> f32 {
    let share = |condition| match condition {
        Condition::Paralyzed
        | Condition::Petrified
        | Condition::Stunned
        | Condition::Unconscious
        | Condition::Incapacitated => 0.6,
        Condition::Blinded | Condition::Restrained | Condition::Frightened => 0.25,
        _ => 0.05,
    };
    let fresh =
        effect.conditions().filter(|&condition| !target.is(condition) && !rules::is_incapacitated(target));
    fresh.map(share).fold(0.0, f32::max) * looks::hit_points(who, target).min(60.0)
}
