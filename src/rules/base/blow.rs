//! An attack worked out up to its dice. Rolls, previews and bots all start from this.

use bevy_ecs::world::World;
use smallvec::SmallVec;

use super::{
    budget, conditions,
    rolls::{self, Tested},
    weapons::Weapon,
};
use crate::{
    battle::{Armor, Creature, DamagePart, ItemId, Lookup, Outcome},
    command::CreatureId,
    content::{Condition, OnHit, Property, Size},
    dice::{D20Test, Face},
    grid::Feet,
    names::Name,
    rules::{Hooks, Refusal, hooks::CriticalPolicy},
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
    pub damage: SmallVec<[DamagePart; 1]>,
    pub any_hit_is_critical: bool,
    pub on_hit: Option<OnHit>,
    /// For previews: what a hit does, when that is not damage.
    pub instead_of_damage: Option<&'static str>,
}

impl Blow {
    pub fn outcome(&self, kept: Face) -> Outcome {
        match kept {
            20 => Outcome::Critical,
            1 => Outcome::Miss,
            _ if self.test.total(kept) < self.armor.class() => Outcome::Miss,
            _ if self.any_hit_is_critical => Outcome::Critical,
            _ => Outcome::Hit,
        }
    }

    pub fn chance_to_hit(&self) -> f32 {
        self.test.chance(|kept| self.outcome(kept) != Outcome::Miss)
    }

    pub fn critical_damage(&self, world: &World) -> SmallVec<[DamagePart; 1]> {
        let mut damage = self.damage.clone();
        damage.iter_mut().for_each(Hooks::of(world).critical.worsen);
        damage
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

/// Works out an attack from where both stand, leaving aside whose turn it is.
pub fn aim(who: Creature, target: Creature, weapon: Weapon) -> Result<Blow, Refusal> {
    Refusal::unless(who.id != target.id, || Refusal::SelfTarget(who.name().clone()))?;
    budget::must_be_alive(target)?;
    let world = who.world;
    let out_of_reach =
        || Refusal::OutOfReach { target: target.name().clone(), weapon: weapon.name().clone() };
    let distance = world.distance(who.space(), target.space()).ok_or_else(out_of_reach)?;
    let ranged = weapon.reach().is_none_or(|reach| distance > reach);
    Refusal::unless(!ranged || weapon.range().is_some_and(|range| distance <= range.long), out_of_reach)?;
    Refusal::unless(world.in_sight(who.space(), target.space()), || {
        Refusal::TotalCover(target.name().clone())
    })?;

    let mut test = D20Test { modifiers: weapon.to_hit(who), ..D20Test::default() };
    let attack_bonus = test.modifiers.total();
    rolls::adjust(who, Tested::Attack(weapon.ability(who)), &mut test);
    test.disadvantage_if(ranged && distance > weapon.comfortable_range(), "long range");
    test.disadvantage_if(ranged && is_crowded(who), "a foe is within 5 ft");
    test.disadvantage_if(weapon.has(Property::Heavy) && who.stats().size <= Size::Small, "heavy weapon");
    test.disadvantage_if(
        weapon.has(Property::Unwieldy) && distance <= Feet::SQUARE,
        "too close for the weapon",
    );
    let mut blow = Blow {
        who: who.id,
        target: target.id,
        weapon: weapon.name().clone(),
        item: weapon.item().map(|item| item.id),
        ranged,
        distance,
        attack_bonus,
        test,
        armor: Armor { base: target.stats().ac.into(), modifiers: Default::default() },
        damage: weapon.damage(who, ranged),
        any_hit_is_critical: false,
        instead_of_damage: None,
        on_hit: if let Weapon::Action(action) = weapon { action.on_hit } else { None },
    };
    for hook in &Hooks::of(world).aiming {
        hook(world, &mut blow);
    }
    Ok(blow)
}

fn is_crowded(who: Creature) -> bool {
    let (world, space) = (who.world, who.space());
    who.foes().any(|foe| {
        world.reaches(Feet::SQUARE, foe.space(), space)
            && !conditions::is_incapacitated(foe)
            && !foe.is(Condition::Blinded)
    })
}
