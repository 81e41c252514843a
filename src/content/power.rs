//! Anything that a creature can do by its own figures: an attack, a spell, a feature or a reaction.

use std::{num::NonZeroU8, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    Amount, Change, Damage, DamageType, Deed, Effect, Lasts, Proviso, Range, Seconds, Trait, Written,
    is_default,
    written::{Misread, number, one_or_more},
};
use crate::{
    grid::{Area, Feet, Shape},
    names::{Name, keywords, look_up},
};

#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Power {
    pub name: Name,
    /// It is a spell of this level.
    pub level: Option<u8>,
    #[serde(deserialize_with = "one_or_more")]
    pub classes: Vec<Name>,
    /// A spell with no verbal component.
    pub silent: bool,
    /// It counts as magic, though it is no spell.
    pub magic: bool,

    /// An action, unless it has a trigger.
    pub takes: Option<Written<Takes>>,
    /// What sets it off. If it has a `takes` or needs a slot, its owner is asked first.
    #[serde(deserialize_with = "one_or_more")]
    pub on: Vec<Cue>,
    pub when: Option<Written<Proviso>>,
    pub uses: Option<Written<Uses>>,
    /// Actions that name one pool share their uses.
    pub pool: Option<Name>,
    /// It spends a spell slot, though it is no spell.
    pub slot: bool,

    /// A number, "spell" or "level".
    pub to_hit: Option<Written<ToHit>>,
    /// When the attack has advantage.
    pub advantage: Option<Written<Proviso>>,
    /// An attack with neither reach nor range reaches 5 ft. Anything else with neither is on its user.
    pub reach: Option<Feet>,
    pub range: Option<Range>,
    /// Range is measured from the zone of the same casting, which moves to where this is aimed.
    pub from_zone: bool,
    /// With no range, it starts at the user.
    pub area: Option<Written<Area>>,
    pub around_corners: bool,
    /// How many may be picked. In an area, the most that are affected.
    pub targets: Option<Written<Amount>>,
    /// Each must be this near to the first.
    pub together: Option<Feet>,
    /// Its targets need not be seen.
    pub unseen: bool,
    /// A target may be picked more than once.
    pub repeats: bool,
    /// Whom it can affect.
    pub only: Option<Written<Proviso>>,
    /// It affects the weakest first, until this many hit points are used up.
    pub hp_pool: Option<Written<Amount>>,

    /// What a hit deals. With `on = "hit"`, what it adds to one.
    #[serde(deserialize_with = "one_or_more")]
    pub damage: Vec<Written<Damage>>,
    /// For an attack, these follow a hit.
    #[serde(deserialize_with = "one_or_more")]
    pub effects: Vec<Effect>,
    pub half_on_miss: bool,
    /// A critical hit rolls its dice once more than usual.
    pub triple_critical: bool,
    /// Actions that its user has for as long as it lasts, hit or miss.
    #[serde(deserialize_with = "one_or_more")]
    pub grants: Vec<Arc<Power>>,
    /// What those in its area have, for as long as it lasts.
    pub zone: Option<Arc<Trait>>,
    /// A zone round its user is left where it was made, and does not follow.
    pub stays: bool,
    pub concentration: bool,
    pub lasts: Option<Written<Lasts>>,
    /// Using it again ends the last one.
    pub sole: bool,
    /// Whoever saves against it is safe from it for a day; so is whoever outlasts what a save could end.
    pub inures: bool,
    /// What is left for the GM to resolve.
    pub note: Option<String>,
}

/// What must be named for a power to be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aimed {
    Nowhere,
    AtCreatures,
    /// Or at a creature, for the square that it is on.
    AtSquare,
}

impl Power {
    pub const HIGHEST_LEVEL: u8 = 9;

    pub fn takes(&self) -> Takes {
        self.takes.as_deref().copied().unwrap_or(if self.on.is_empty() { Takes::Action } else { Takes::Free })
    }

    /// Whether it is used through the Attack action.
    pub fn is_weapon(&self) -> bool {
        self.to_hit.is_some() && self.level.is_none() && self.takes() == Takes::Action
    }

    /// Whether it is a roll to hit and damage, and nothing else.
    pub fn is_plain_attack(&self) -> bool {
        self.effects.is_empty()
            && self.advantage.is_none()
            && self.only.is_none()
            && self.uses.is_none()
            && self.note.is_none()
            && !self.is_magic()
            && !self.half_on_miss
            && !self.triple_critical
    }

    pub fn is_magic(&self) -> bool {
        self.magic || self.level.is_some() || self.to_hit.as_deref() == Some(&ToHit::Spell)
    }

    /// The lowest slot that pays for it, if it needs one.
    pub fn least_slot(&self) -> Option<u8> {
        self.level.or(self.slot.then_some(1)).filter(|&level| level > 0 && self.uses.is_none())
    }

    /// Whether its trigger sets it off with nobody asked.
    pub fn is_automatic(&self) -> bool {
        self.takes.is_none() && self.level.is_none() && !self.slot
    }

    /// As far as it can be aimed.
    pub fn furthest(&self) -> Option<Feet> {
        let stated = self.reach.max(self.range.map(|range| range.long));
        stated.or(self.to_hit.as_ref().map(|_| Feet::SQUARE))
    }

    pub fn aimed(&self) -> Aimed {
        match (self.area.as_deref(), self.furthest()) {
            (None | Some(Area { shape: Shape::Sphere | Shape::Cylinder | Shape::Within, .. }), None) => {
                Aimed::Nowhere
            }
            (None, _) if !self.does(Deed::Teleport) && self.zone.is_none() && !self.from_zone => {
                Aimed::AtCreatures
            }
            _ if self.to_hit.is_some() => Aimed::AtCreatures,
            _ => Aimed::AtSquare,
        }
    }

    pub fn all_effects(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().flat_map(Effect::and_sequels)
    }

    pub fn does(&self, deed: Deed) -> bool {
        self.all_effects().any(|effect| effect.does.contains(&deed))
    }

    /// Whether its targets would rather it were not used on them.
    pub fn is_harmful(&self) -> bool {
        let harms = |effect: &Effect| !effect.on_self && (effect.save.is_some() || !effect.damage.is_empty());
        let in_the_zone = self.zone.iter().flat_map(|zone| &zone.actions).any(|action| action.is_harmful());
        self.to_hit.is_some()
            || self.hp_pool.is_some()
            || self.does(Deed::Kill)
            || in_the_zone
            || self.all_effects().any(harms)
    }

    /// The type of the first damage that it deals, for the look of it.
    pub fn element(&self) -> Option<DamageType> {
        let later = || self.granted().find_map(|action| action.element());
        self.damage
            .iter()
            .chain(self.all_effects().flat_map(|effect| &effect.damage))
            .find_map(|damage| damage.kind)
            .or_else(later)
    }

    /// Whether a higher slot makes any difference.
    pub fn grows_with_slot(&self) -> bool {
        let of_effects = self.all_effects().flat_map(|effect| {
            let qualities = effect.give.iter().filter_map(|quality| {
                if let Change::Add(_, amount, _) = quality.change { Some(amount) } else { None }
            });
            effect
                .damage
                .iter()
                .map(|damage| damage.amount)
                .chain(effect.heal.iter().chain(&effect.temp_hp).map(|amount| **amount))
                .chain(qualities)
        });
        let own = self
            .damage
            .iter()
            .map(|damage| damage.amount)
            .chain(self.targets.iter().chain(&self.hp_pool).map(|amount| **amount));
        own.chain(of_effects).any(Amount::grows_with_slot)
            || self.does(Deed::Counter)
            || self.does(Deed::Dispel)
            || self.granted().any(|action| action.grows_with_slot())
    }

    /// The actions that its effects and its zone give.
    pub fn granted(&self) -> impl Iterator<Item = &Arc<Self>> {
        self.all_effects()
            .flat_map(|effect| &effect.actions)
            .chain(self.zone.iter().flat_map(|zone| &zone.actions))
            .chain(&self.grants)
    }

    pub fn family(&self) -> &str {
        self.name.family()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Action,
    Bonus,
    Reaction,
    Free,
    /// Written `legendary 2`.
    Legendary(u8),
    Time(Seconds),
}

impl FromStr for Takes {
    type Err = Misread;

    fn from_str(text: &str) -> Result<Self, Misread> {
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            return Ok(Self::Time(text.parse()?));
        }
        if let Some(count) = text.strip_prefix("legendary ") {
            return Ok(Self::Legendary(number::<NonZeroU8>(count)?.get()));
        }
        let words = [
            ("action", Self::Action),
            ("bonus", Self::Bonus),
            ("bonus action", Self::Bonus),
            ("reaction", Self::Reaction),
            ("free", Self::Free),
            ("legendary", Self::Legendary(1)),
        ];
        Ok(look_up("cost", text, words)?)
    }
}

/// Written `3/day`, `recharge 5` or `at will`. A spell that has one needs no slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uses {
    Per(u8, Period),
    /// Once, and again when a d6 at the start of its turn shows at least this.
    Recharge(u8),
    AtWill,
}

keywords! {
    pub enum Period as "period" {
        /// Anyone's.
        Turn,
        /// From the start of its own turn.
        Round,
        Rest, Day,
        /// Of the lasting effect that gives the action.
        Casting,
    }
}

impl FromStr for Uses {
    type Err = Misread;

    fn from_str(text: &str) -> Result<Self, Misread> {
        match (text.split_once('/'), text.strip_prefix("recharge ")) {
            (Some((count, period)), _) => Ok(Self::Per(number(count)?, period.parse()?)),
            (_, Some(faces)) => match number(faces.split(['-', '–']).next().unwrap_or(faces))? {
                least @ 1..=6 => Ok(Self::Recharge(least)),
                _ => Err("a recharge is rolled on a d6".into()),
            },
            _ if text == "at will" => Ok(Self::AtWill),
            _ => Err("uses are written \"3/day\", \"recharge 5\" or \"at will\"".into()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToHit {
    Bonus(i8),
    Spell,
    /// One for each level or hit die.
    Level,
}

impl FromStr for ToHit {
    type Err = Misread;

    fn from_str(text: &str) -> Result<Self, Misread> {
        match text {
            "spell" => Ok(Self::Spell),
            "level" => Ok(Self::Level),
            _ => number(text).map(Self::Bonus),
        }
    }
}

keywords! {
    /// What can set off an action. Its target is the other creature concerned, or else its owner.
    pub enum Cue as "trigger" {
        TurnStart, TurnEnd,
        /// Of whoever gave the lasting effect.
        SourceTurnStart,
        /// The lasting effect that gives it has ended, or has run another day.
        Ended, Daily,
        /// In a zone: coming into it, and each step that ends in it.
        Enter, Step,
        /// Its own attack hits, or brings its target to 0 HP.
        Hit, Kill,
        /// Before an attack or a harmful spell is rolled against it.
        Targeted,
        /// An attack has been rolled and would hit it, or a spell is about to take it.
        Threatened,
        /// After an attack has hit it.
        Struck,
        Hurt, FailedSave,
        /// Damage is about to leave it at 0 HP.
        Dropping,
        /// Something is about to kill it outright.
        Slain,
        Death,
        /// Anyone within range begins a turn, casts a spell, or falls.
        NearTurnStart, NearCasting, NearFall,
    }
}

impl Cue {
    /// Whether what it sets off is aimed at the other creature even when it has no range.
    pub fn concerns_another(self) -> bool {
        matches!(
            self,
            Self::Hit
                | Self::Kill
                | Self::Struck
                | Self::Targeted
                | Self::NearTurnStart
                | Self::NearCasting
                | Self::NearFall
        )
    }

    /// Whether it comes by itself, and not in the middle of something else.
    pub fn stands_alone(self) -> bool {
        matches!(
            self,
            Self::TurnStart
                | Self::TurnEnd
                | Self::SourceTurnStart
                | Self::NearTurnStart
                | Self::Daily
                | Self::Death
                | Self::Enter
        )
    }
}
