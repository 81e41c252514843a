//! What a creature's weapons are good for.

use smallvec::SmallVec;

use super::{looks, powers};
use crate::{
    battle::{Cost, Creature, DamagePart},
    command::Act,
    content::Property,
    grid::Feet,
    rules::{self, Weapon},
};

/// Whoever likes a longer range than this is a shooter.
pub const LONGEST_REACH: Feet = Feet(10);

pub fn has_attacks(who: Creature) -> bool {
    let budget = who.budget();
    !budget.spent.contains(Cost::Action) || budget.attacks_left + budget.extra_attacks > 0
}

/// Its best attack on the first of these foes that it can attack now.
pub fn best_attack(who: Creature, foes: &[Creature]) -> Option<Act> {
    let (foe, weapons) = first_target(who, foes)?;
    let weapon = match weapons[..] {
        [only] => only,
        _ => {
            weapons
                .into_iter()
                .map(|each| (worth(who, foe, each), each))
                .min_by(|a, b| b.0.total_cmp(&a.0))?
                .1
        }
    };
    Some(Act::Attack { target: foe.id, weapon: Some(weapon.name().clone()) })
}

fn worth(who: Creature, foe: Creature, weapon: Weapon) -> f32 {
    rules::aim(who, foe, weapon)
        .map_or(0.0, |blow| powers::worth_of_blow(who, foe, &blow.at_middling_armor()))
}

/// With the weapons that would do.
fn first_target<'w>(
    who: Creature<'w>,
    foes: &[Creature<'w>],
) -> Option<(Creature<'w>, SmallVec<Weapon<'w>, 4>)> {
    (has_attacks(who) && rules::bar(who, None).is_none()).then_some(())?;
    let budget = who.budget();
    let must_spread = budget.attacks_left > 0 && who.stats().multiattack.iter().any(|routine| routine.spread);
    foes.iter().filter(|foe| !must_spread || budget.last_target != Some(foe.id)).find_map(|&foe| {
        let will_do = |&weapon: &Weapon| {
            foe.is_within(weapon.longest_range(), who.space())
                && !is_variant(weapon)
                && rules::may_wield(who, weapon).is_ok()
                && rules::line_up(who, foe, weapon).is_ok_and(|ranged| !(ranged && disarms(who, weapon)))
        };
        let weapons: SmallVec<_, _> = rules::weapons(who).filter(will_do).collect();
        (!weapons.is_empty()).then_some((foe, weapons))
    })
}

/// The damage of its Attack action, if every blow lands.
pub fn full_damage(who: Creature) -> f32 {
    attacks(who) * hardest_blow(who)
}

pub fn hardest_blow(who: Creature) -> f32 {
    rules::weapons(who).map(|weapon| average(&weapon.damage(who, false))).fold(0.0, f32::max)
}

fn attacks(who: Creature) -> f32 {
    who.stats().multiattack.iter().map(|routine| routine.length()).fold(rules::attacks(who), usize::max)
        as f32
}

/// What its Attack action is worth, for comparing with anything else. If nobody is in reach, it
/// may be about to walk up to someone.
pub fn usual_damage(who: Creature, foes: &[Creature]) -> f32 {
    const USUAL_CHANCE: f32 = 0.5;
    let toughest = || foes.iter().map(|&foe| looks::hit_points(who, foe)).fold(0.0, f32::max);
    match first_target(who, foes) {
        Some((foe, weapons)) => {
            attacks(who) * weapons.iter().map(|&each| worth(who, foe, each)).fold(0.0, f32::max)
        }
        None => USUAL_CHANCE * full_damage(who).min(toughest()),
    }
}

/// The distance at which its hardest-hitting weapon works. A tie goes to the longer.
pub fn favourite_range(who: Creature) -> Feet {
    let usable = rules::weapons(who).filter(|weapon| {
        let is_restricted = matches!(weapon, Weapon::Action(action) if action.uses.is_some());
        weapon.has_the_hands(who)
            && !is_restricted
            && (!weapon.is_stowed() || rules::may_wield(who, *weapon).is_ok())
    });
    let rated = usable.map(|weapon| {
        (average(&weapon.damage(who, false)), weapon.reach().unwrap_or(weapon.comfortable_range()))
    });
    rated.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map_or(Feet::SQUARE, |(_, range)| range)
}

/// Whether a ranged attack would throw away its last weapon, or one that it needs for a foe at hand.
fn disarms(who: Creature, weapon: Weapon) -> bool {
    let is_its_last = || rules::weapons(who).filter(|other| !matches!(other, Weapon::Unarmed)).count() == 1;
    weapon.has(Property::Thrown) && is_its_last() || weapon.reach().is_some() && rules::is_engaged(who)
}

/// Such as "spear (two hands)", which may not go with its shield or its shape.
fn is_variant(weapon: Weapon) -> bool {
    matches!(weapon, Weapon::Action(action) if action.family() != action.name.folded())
}

fn average(damage: &[DamagePart]) -> f32 {
    damage.iter().map(|part| part.dice.average() + part.modifiers.total() as f32).sum()
}
