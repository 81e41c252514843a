//! An attack worked out up to its dice. Rolls, previews and bots all start from this.

use smallvec::SmallVec;

use super::{
    attack, budget, conditions, cover,
    rolls::{self, Tested},
    sight,
    weapons::Weapon,
};
use crate::{
    battle::{Armor, Battlefield, Creature, DamagePart, ItemId, Lookup, Outcome, Space},
    command::CreatureId,
    content::{Ability, Cue, Knack, Mark, Property, Rating, Size, Stat},
    dice::{D20Test, Edge, Face},
    grid::Feet,
    names::Name,
    rules::{
        Hooks, Refusal,
        policies::CriticalPolicy,
        powers::{
            effects,
            facts::Facts,
            influence::{self, Vessel},
            known::{Known, Working},
            price, targets, triggers,
        },
    },
};

/// An attack with everything known but the dice.
#[derive(Clone, Debug, PartialEq)]
pub struct Blow {
    pub who: CreatureId,
    pub target: CreatureId,
    pub weapon: Name,
    pub item: Option<ItemId>,
    pub ranged: bool,
    pub distance: Feet,
    /// What the attacker adds, before any circumstance.
    pub attack_bonus: i32,
    pub test: D20Test,
    pub armor: Armor,
    pub damage: SmallVec<DamagePart, 1>,
    /// The lowest face that is a critical hit.
    pub critical_from: Face,
    pub any_hit_is_critical: bool,
    pub cannot_miss: bool,
    /// The rule that doubles its damage.
    pub doubled_by: Option<&'static str>,
    /// For previews: what a hit does, when that is not damage.
    pub instead_of_damage: Option<&'static str>,
    pub facts: Facts,
    /// The action or spell that it is.
    pub working: Option<Working>,
    /// Of the attacker's, the weapons other than this.
    pub(in crate::rules) other_weapons: SmallVec<ItemId, 2>,
}

impl Blow {
    pub fn outcome(&self, kept: Face, total: i32) -> Outcome {
        match kept {
            _ if kept >= self.critical_from => Outcome::Critical,
            _ if (kept == 1 || total < self.armor.class()) && kept < 20 && !self.cannot_miss => Outcome::Miss,
            _ if self.any_hit_is_critical => Outcome::Critical,
            _ => Outcome::Hit,
        }
    }

    pub fn chance_to_hit(&self) -> f32 {
        self.test.chance(|kept, total| self.outcome(kept, total) != Outcome::Miss)
    }

    /// As it seems to one who cannot know the target's AC.
    pub fn at_middling_armor(self) -> Self {
        const MIDDLING_AC: i32 = 14;
        Self { armor: Armor { base: MIDDLING_AC, modifiers: Default::default() }, ..self }
    }

    /// What a weapon adds to a hit, it adds only to its own.
    pub(super) fn carries(&self, vessel: Vessel) -> bool {
        !matches!(vessel, Vessel::Item(item) if self.other_weapons.contains(&item))
    }

    /// With all that a hit would add unasked, such as a Sneak Attack.
    pub fn full_damage<'w>(&self, field: impl Lookup<'w>) -> SmallVec<DamagePart, 1> {
        let field = field.field();
        let who = field.creature(self.who);
        let riders = triggers::waiting(who, Cue::Hit, Some(who.other(self.target)), &self.facts);
        let mut damage = self.damage.clone();
        for rider in riders.filter(|known| known.power.is_automatic() && self.carries(known.vessel)) {
            damage.extend(
                price::afford(rider, None).iter().flat_map(|working| attack::added_damage(working, self)),
            );
        }
        damage
    }

    pub fn critical_damage<'w>(&self, field: impl Lookup<'w>) -> SmallVec<DamagePart, 1> {
        let field = field.field();
        let mut damage = self.full_damage(field);
        self.worsen(field, &mut damage);
        damage
    }

    /// Makes damage critical.
    pub(super) fn worsen(&self, field: Battlefield, damage: &mut [DamagePart]) {
        let once_more = u16::from(self.working.as_ref().is_some_and(|working| working.power.triple_critical));
        for part in damage {
            let usual = part.dice.count;
            (Hooks::of(field).critical.worsen)(part);
            part.dice.count += once_more * usual;
        }
    }
}

impl Default for CriticalPolicy {
    fn default() -> Self {
        Self {
            worsen: |part| part.dice.count *= 2,
            explanation: "Critical hit: the dice are rolled twice".into(),
        }
    }
}

/// Its AC as it stands, against nothing in particular.
pub fn armor(who: Creature) -> Armor {
    armor_against(who, None, &Facts::default())
}

pub(super) fn armor_against(who: Creature, attacker: Option<Creature>, facts: &Facts) -> Armor {
    let [worn, least] =
        [Rating::Armor, Rating::LeastAc].map(|rating| influence::rating(who, rating).0 as i32);
    let base = i32::from(who.stats().ac).max(least).max(if worn > 0 {
        worn + who.modifier(Ability::Dex)
    } else {
        0
    });
    Armor { base, modifiers: influence::additions(who, Stat::Ac, attacker, facts) }
}

/// Works out an attack from where both stand, leaving aside whose turn it is.
pub fn aim(who: Creature, target: Creature, weapon: Weapon) -> Result<Blow, Refusal> {
    let blow = aim_from(who, who.space(), target, weapon, working_of(who, weapon))?;
    may_strike(who, blow.ranged).map(|()| blow)
}

/// Refuses just what [`aim`] does, with none of its arithmetic. Returns whether the attack is a ranged one.
pub fn line_up(who: Creature, target: Creature, weapon: Weapon) -> Result<bool, Refusal> {
    let (_, ranged) = reach(who, who.space(), target, weapon, working_of(who, weapon).as_ref())?;
    may_strike(who, ranged).map(|()| ranged)
}

fn working_of(who: Creature, weapon: Weapon) -> Option<Working> {
    match weapon {
        Weapon::Action(action) if !action.is_plain_attack() => Some(Known::innate(who, action).begin(None)),
        _ => None,
    }
}

/// Whether this is a moment for a ranged attack, or a melee one.
pub fn may_strike(who: Creature, ranged: bool) -> Result<(), Refusal> {
    Hooks::of(who.field())
        .strikes
        .iter()
        .filter(|_| !who.is_forced)
        .find_map(|bar| bar(who, ranged))
        .map_or(Ok(()), Err)
}

pub fn aim_from(
    who: Creature,
    from: Space,
    target: Creature,
    weapon: Weapon,
    working: Option<Working>,
) -> Result<Blow, Refusal> {
    let (field, (distance, ranged)) = (who.field(), reach(who, from, target, weapon, working.as_ref())?);
    let mut test = D20Test { modifiers: weapon.to_hit(who, ranged), ..D20Test::default() };
    let mut damage = weapon.damage(who, ranged);
    if let Some(Working { origin, power, .. }) = &working {
        test.modifiers = Default::default();
        test.modifiers.add("attack bonus", origin.to_hit);
        damage = effects::parts(&power.damage, origin.figures).collect();
    }
    let (attack_bonus, facts) = (test.modifiers.total(), describe(who, weapon, ranged, working.as_ref()));
    rolls::adjust(who, Tested::Attack(weapon.ability(who)), &mut test);
    influence::affect(who, Stat::Attacks, Some(target), &facts, &mut test);
    influence::affect(target, Stat::Attackers, Some(who), &facts, &mut test);
    test.advantage.extend(
        working
            .iter()
            .filter(|working| working.has_advantage_on(target))
            .map(|working| working.origin.name.to_string().into()),
    );
    test.disadvantage_if(ranged && distance > weapon.comfortable_range(), "long range");
    test.disadvantage_if(ranged && is_crowded(who), "a foe is within 5 ft");
    test.disadvantage_if(weapon.has(Property::Heavy) && who.stats().size <= Size::Small, "heavy weapon");
    test.disadvantage_if(
        weapon.has(Property::Unwieldy) && distance <= Feet::SQUARE,
        "too close for the weapon",
    );
    test.disadvantage
        .extend(sight::unseen_because(who, target).map(|why| format!("cannot see it ({why})").into()));
    let unseen = sight::unseen_because(target, who).filter(|&why| why != sight::UNAWARE);
    test.advantage.extend(unseen.map(|why| format!("unseen by it ({why})").into()));

    let mut armor = armor_against(target, Some(who), &facts);
    if from == who.space() {
        let cover = cover::between(who, target);
        armor.modifiers.add(cover.label(), cover.bonus());
    }
    let item = weapon.item().map(|item| item.id);
    let mut blow = Blow {
        who: who.id,
        target: target.id,
        weapon: working.as_ref().map_or(weapon.name(), |working| &working.origin.name).clone(),
        item,
        ranged,
        distance,
        attack_bonus,
        test,
        armor,
        damage,
        critical_from: 20
            - Face::from(facts.marks.contains(Mark::Weapon) && influence::has(who, Knack::KeenEdge)),
        any_hit_is_critical: influence::has_against(who, Knack::Deadly, target, &facts),
        cannot_miss: influence::has_against(who, Knack::SureHit, target, &facts),
        doubled_by: None,
        instead_of_damage: None,
        facts,
        working,
        other_weapons: who
            .items()
            .filter(|other| other.kind().is_weapon() && Some(other.id) != item)
            .map(|other| other.id)
            .collect(),
    };
    for hook in &Hooks::of(field).aiming {
        hook(field, &mut blow);
    }
    blow.facts.mark(Mark::Advantage, blow.test.edge() == Edge::Advantage);
    blow.facts.mark(Mark::Disadvantage, blow.test.edge() == Edge::Disadvantage);
    blow.test = rolls::weigh(field, blow.test);
    Ok(blow)
}

/// How far off the target is, and whether that makes it a ranged attack.
fn reach(
    who: Creature,
    from: Space,
    target: Creature,
    weapon: Weapon,
    working: Option<&Working>,
) -> Result<(Feet, bool), Refusal> {
    Refusal::unless(who.id != target.id, || Refusal::SelfTarget(who.name().clone()))?;
    budget::must_be_alive(target)?;
    let out_of_reach =
        || Refusal::OutOfReach { target: target.name().clone(), weapon: weapon.name().clone() };
    let distance = target.distance_to(from).ok_or_else(out_of_reach)?;
    let is_stretched = who.is_forced && weapon.range().is_none();
    let ranged = weapon.reach().is_none_or(|reach| distance > reach && !is_stretched);
    Refusal::unless(
        !ranged || who.is_forced || weapon.range().is_some_and(|range| distance <= range.long),
        out_of_reach,
    )?;
    let has_a_line = from.position.inside == Some(target.id) || who.field().in_sight(from, target.space());
    Refusal::unless(has_a_line, || Refusal::TotalCover(target.name().clone()))?;
    conditions::may_harm(who, target)?;
    working.into_iter().try_for_each(|working| targets::must_be_fit(working, target))?;
    Ok((distance, ranged))
}

fn describe(who: Creature, weapon: Weapon, ranged: bool, working: Option<&Working>) -> Facts {
    let mut facts = working.map_or_else(
        || Facts { by: Some(who.id), with: Some(weapon.name().clone()), ..Facts::default() },
        |working| Facts::of(&working.origin),
    );
    let is_weapon = !facts.marks.contains(Mark::Magic);
    facts.aptitude = is_weapon.then(|| weapon.ability(who).into());
    facts.mark(if ranged { Mark::Ranged } else { Mark::Melee }, true);
    facts.mark(Mark::Weapon, is_weapon);
    facts.mark(Mark::TwoHanded, weapon.is_in_both_hands(who, ranged));
    facts.mark(
        Mark::Magic,
        weapon.item().is_some_and(|item| item.kind().is_magical())
            || influence::has(who, Knack::MagicWeapons),
    );
    for (mark, property) in [
        (Mark::Finesse, Property::Finesse),
        (Mark::Silvered, Property::Silvered),
        (Mark::Adamantine, Property::Adamantine),
    ] {
        facts.mark(mark, weapon.has(property));
    }
    facts
}

fn is_crowded(who: Creature) -> bool {
    let space = who.space();
    who.foes().any(|foe| {
        foe.is_within(Feet::SQUARE, space) && !conditions::is_incapacitated(foe) && sight::sees(foe, who)
    })
}
