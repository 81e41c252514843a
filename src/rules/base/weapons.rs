//! One face for the three things that a creature can attack with.

use std::sync::{Arc, LazyLock};

use smallvec::SmallVec;

use crate::{
    battle::{Creature, DamagePart, Item},
    content::{Ability, DamageType, Figures, Power, Property, Range, ToHit},
    dice::{Dice, Modifiers},
    grid::Feet,
    names::Name,
    rules::{
        Hooks,
        policies::ArmsPolicy,
        powers::{effects, influence, known::Known},
    },
};

#[derive(Clone, Copy)]
pub enum Weapon<'w> {
    Item(Item<'w>),
    /// From a stat block, with its own figures.
    Action(&'w Arc<Power>),
    Unarmed,
}

/// In order of preference: in hand, from the stat block, stowed, and last an unarmed strike.
pub fn weapons(who: Creature<'_>) -> impl Iterator<Item = Weapon<'_>> {
    let held = who.hands().into_iter().flatten().filter_map(Weapon::of);
    let stowed = who.items().filter_map(Weapon::of).filter(|weapon| weapon.is_stowed());
    held.chain(who.stats().actions.iter().filter(|action| action.is_weapon()).map(Weapon::Action))
        .chain(stowed)
        .chain([Weapon::Unarmed])
}

/// Those that need no drawing.
pub fn ready_weapons(who: Creature<'_>) -> impl Iterator<Item = Weapon<'_>> {
    weapons(who).filter(|weapon| !weapon.is_stowed())
}

impl<'w> Weapon<'w> {
    pub fn of(item: Item<'w>) -> Option<Self> {
        item.kind().is_weapon().then_some(Self::Item(item))
    }

    pub fn name(self) -> &'w Name {
        static UNARMED: LazyLock<Name> = LazyLock::new(|| Name::new("unarmed strike"));
        match self {
            Self::Item(item) => item.name(),
            Self::Action(action) => &action.name,
            Self::Unarmed => &UNARMED,
        }
    }

    pub fn answers_to(self, name: &Name) -> bool {
        self.name() == name || matches!(self, Self::Unarmed) && name.folded() == "unarmed"
    }

    pub fn item(self) -> Option<Item<'w>> {
        match self {
            Self::Item(item) => Some(item),
            Self::Action(_) | Self::Unarmed => None,
        }
    }

    pub fn has(self, property: Property) -> bool {
        self.item().is_some_and(|item| item.kind().has(property))
    }

    pub fn is_stowed(self) -> bool {
        self.item().is_some_and(|item| !item.whereabouts().is_held())
    }

    /// None for a weapon that makes no melee attack.
    pub fn reach(self) -> Option<Feet> {
        match self {
            Self::Action(action) => action.reach.or(action.range.is_none().then_some(Feet::SQUARE)),
            _ if self.has(Property::Ranged) => None,
            _ if self.has(Property::Reach) => Some(Feet::SQUARE * 2),
            _ => Some(Feet::SQUARE),
        }
    }

    pub fn range(self) -> Option<Range> {
        match self {
            Self::Item(item) => item.kind().range,
            Self::Action(action) => action.range,
            Self::Unarmed => None,
        }
    }

    /// As far as it strikes with no penalty for distance.
    pub fn comfortable_range(self) -> Feet {
        self.reach().max(self.range().map(|range| range.normal)).unwrap_or_default()
    }

    pub fn longest_range(self) -> Feet {
        self.reach().max(self.range().map(|range| range.long)).unwrap_or_default()
    }

    pub fn has_the_hands(self, who: Creature) -> bool {
        let needs_both =
            self.has(Property::TwoHanded) || self.has(Property::Unwieldy) && who.steed().is_none();
        !needs_both || self.other_hand_is_free(who)
    }

    pub(super) fn is_in_both_hands(self, who: Creature, ranged: bool) -> bool {
        let is_versatile = self.item().is_some_and(|item| item.kind().versatile.is_some());
        self.has(Property::TwoHanded) || is_versatile && !ranged && self.other_hand_is_free(who)
    }

    fn other_hand_is_free(self, who: Creature) -> bool {
        let only_this =
            who.hands().into_iter().flatten().all(|held| self.item().is_some_and(|item| item.id == held.id));
        only_this && who.captives().next().is_none()
    }

    pub fn to_hit(self, who: Creature, ranged: bool) -> Modifiers {
        let Self::Action(action) = self else {
            return self.enchanted((Hooks::of(who.field()).arms.to_hit)(who, self, ranged));
        };
        let mut modifiers = Modifiers::default();
        match action.to_hit.as_deref() {
            Some(&ToHit::Bonus(bonus)) => modifiers.add("attack bonus", bonus),
            Some(ToHit::Level) => modifiers.add("hit dice", who.stats().level()),
            Some(ToHit::Spell) | None => {
                modifiers.add("attack bonus", Known::innate(who, action).begin(None).origin.to_hit)
            }
        }
        modifiers
    }

    /// In the order in which it is rolled.
    pub fn damage(self, who: Creature, ranged: bool) -> SmallVec<DamagePart, 1> {
        let arms = || &Hooks::of(who.field()).arms;
        let main = |dice, kind| DamagePart {
            modifiers: self.enchanted((arms().to_damage)(who, self, ranged)),
            ..DamagePart::plain(dice, kind)
        };
        match self {
            Self::Action(action) => effects::parts(&action.damage, influence::figures(who)).collect(),
            Self::Unarmed => [main(arms().unarmed, Some(DamageType::Bludgeoning))].into(),
            Self::Item(item) => {
                let kind = item.kind();
                let two_handed = kind.versatile.filter(|_| self.is_in_both_hands(who, ranged));
                let own = kind.damage.as_ref().map(|damage| {
                    main(two_handed.unwrap_or(damage.amount.dice(Figures::default())), damage.kind)
                });
                own.into_iter()
                    .chain(effects::parts(kind.extra_damage.as_slice(), Figures::default()))
                    .collect()
            }
        }
    }

    pub fn ability(self, who: Creature) -> Ability {
        let nimble = match self.has(Property::Finesse) {
            true => who.score(Ability::Dex) > who.score(Ability::Str),
            false => self.reach().is_none(),
        };
        if nimble { Ability::Dex } else { Ability::Str }
    }

    fn enchanted(self, mut modifiers: Modifiers) -> Modifiers {
        modifiers.add("magic", self.item().map_or(0, |item| item.kind().bonus));
        modifiers
    }
}

impl Default for ArmsPolicy {
    fn default() -> Self {
        fn to_damage(who: Creature, weapon: Weapon, _: bool) -> Modifiers {
            let (mut modifiers, ability) = (Modifiers::default(), weapon.ability(who));
            modifiers.add(ability.label(), who.modifier(ability));
            modifiers
        }
        fn to_hit(who: Creature, weapon: Weapon, ranged: bool) -> Modifiers {
            let mut modifiers = to_damage(who, weapon, ranged);
            modifiers.add("proficiency", who.mind().proficiency);
            modifiers
        }
        Self { to_hit, to_damage, unarmed: Dice::flat(1) }
    }
}

/// What it could strike with at a moment's notice, and how far each reaches.
pub fn melee(who: Creature<'_>) -> impl Iterator<Item = (Feet, Weapon<'_>)> {
    let is_unlimited = |weapon: Weapon| !matches!(weapon, Weapon::Action(action) if action.uses.is_some());
    let usable = ready_weapons(who).filter(move |&weapon| weapon.has_the_hands(who) && is_unlimited(weapon));
    usable.filter_map(|weapon| Some((weapon.reach()?, weapon)))
}

/// No less than [`longest`], and much quicker to find.
pub fn bound_on_reach(who: Creature) -> Feet {
    who.stats().actions.iter().filter_map(|action| action.reach).fold(Feet::SQUARE * 2, Feet::max)
}

pub fn longest(who: Creature) -> Feet {
    melee(who).map(|(reach, _)| reach).max().unwrap_or(Feet::SQUARE)
}
