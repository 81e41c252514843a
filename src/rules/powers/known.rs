//! The powers that a creature has, from whatever source, and one of them about to be used.

use std::sync::Arc;

use super::influence::{self, Vessel, influences};
use crate::{
    battle::{Creature, Lookup, Origin, Position, Serial},
    command::CreatureId,
    content::{Figures, Power, Property, ToHit},
    names::{Name, look_up},
    rules::Refusal,
};

#[derive(Clone, Copy)]
pub struct Known<'w> {
    pub owner: Creature<'w>,
    pub power: &'w Arc<Power>,
    /// Its own, or that of whatever gives it.
    pub name: &'w Name,
    pub vessel: Vessel,
    /// Of the casting that gives it, whose figures it uses.
    pub inherited: Option<&'w Origin>,
}

/// A power in use. It borrows nothing, so it can be carried through a resolution.
#[derive(Clone, Debug, PartialEq)]
pub struct Working {
    pub user: CreatureId,
    pub power: Arc<Power>,
    pub vessel: Vessel,
    pub origin: Origin,
    /// The square that it is aimed at.
    pub point: Option<Position>,
    pub is_forced: bool,
}

/// Its stat block's actions first, in their order.
pub fn known(owner: Creature<'_>) -> impl Iterator<Item = Known<'_>> {
    let stats = owner.stats();
    let own = stats.actions.iter().chain(&stats.spells).map(move |power| Known::innate(owner, power));
    let given = influences(owner).flat_map(move |influence| {
        influence.actions.iter().map(move |power| Known {
            owner,
            power,
            name: if power.name.folded().is_empty() { influence.name } else { &power.name },
            vessel: influence.vessel,
            inherited: influence.origin,
        })
    });
    let stored = owner.items().filter(move |&item| influence::works_for(item, owner)).flat_map(move |item| {
        item.kind()
            .spells
            .iter()
            .map(move |power| Known { vessel: Vessel::Item(item.id), ..Known::innate(owner, power) })
    });
    own.chain(given).chain(stored)
}

/// Those that a command can name. One that only a trigger sets off is among them if it is a spell.
pub fn callable(owner: Creature<'_>) -> impl Iterator<Item = Known<'_>> {
    known(owner).filter(|known| known.power.on.is_empty() || known.power.level.is_some())
}

/// All that answer to a name. `cast` prefers a spell to an action of that name, and `use` the action.
pub fn named<'w>(owner: Creature<'w>, name: &Name, as_spell: bool) -> Result<Vec<Known<'w>>, Refusal> {
    let mut found: Vec<_> =
        callable(owner).filter(|known| known.name == name || known.item_name() == Some(name)).collect();
    if !as_spell && found.iter().all(|known| known.power.level.is_some()) {
        // To `use` a spell that is running is to use what it grants.
        found.extend(
            callable(owner).filter(|known| known.inherited.is_some_and(|origin| origin.name == *name)),
        );
    }
    if found.iter().any(|known| known.power.level.is_some() == as_spell) {
        found.retain(|known| known.power.level.is_some() == as_spell);
    }
    // A scroll is not burned for want of a slot.
    if found.iter().any(|known| known.vessel == Vessel::Innate) {
        found.retain(|known| !known.is_scroll());
    }
    if !found.is_empty() {
        return Ok(found);
    }
    match look_up(
        if as_spell { "spell" } else { "action" },
        name.as_str(),
        callable(owner).map(|known| (known.name, known)),
    ) {
        Ok(known) => Ok(vec![known]),
        Err(unknown) => Err(Refusal::Unknown(owner.name().clone(), unknown)),
    }
}

impl<'w> Known<'w> {
    pub fn innate(owner: Creature<'w>, power: &'w Arc<Power>) -> Self {
        Self { owner, power, name: &power.name, vessel: Vessel::Innate, inherited: None }
    }

    pub fn item_name(self) -> Option<&'w Name> {
        if let Vessel::Item(item) = self.vessel { Some(self.owner.field().item(item).name()) } else { None }
    }

    pub fn is_scroll(self) -> bool {
        matches!(self.vessel, Vessel::Item(item) if self.owner.field().item(item).kind().has(Property::Scroll))
    }

    /// The lowest slot that pays for it, if it needs one.
    pub fn least_slot(self) -> Option<u8> {
        self.power.least_slot().filter(|_| self.item_name().is_none())
    }

    /// `slot` is the level that pays for it.
    pub fn begin(self, slot: Option<u8>) -> Working {
        let origin = self
            .inherited
            .map_or_else(|| self.origin(slot), |origin| Origin { name: self.name.clone(), ..origin.clone() });
        Working {
            user: self.owner.id,
            power: self.power.clone(),
            vessel: self.vessel,
            origin,
            point: None,
            is_forced: self.owner.is_forced,
        }
    }

    fn origin(self, slot: Option<u8>) -> Origin {
        let (power, stats, own) = (self.power, self.owner.stats(), influence::figures(self.owner));
        let (dc, spell_attack) = match power.level.filter(|_| self.is_scroll()) {
            Some(level) => scroll_figures(level),
            None => {
                let dc = stats
                    .spell_dc
                    .map_or(8 + i32::from(stats.proficiency) + i32::from(own.modifier), i32::from);
                (dc, stats.spell_attack.map_or(dc - 8, i32::from))
            }
        };
        Origin {
            by: self.owner.id,
            name: self.name.clone(),
            casting: Serial::next(self.owner.world),
            dc,
            to_hit: match power.to_hit.as_deref() {
                Some(&ToHit::Bonus(bonus)) => bonus.into(),
                Some(ToHit::Level) => stats.level().into(),
                Some(ToHit::Spell) | None => spell_attack,
            },
            figures: Figures {
                slots_above: slot
                    .zip(self.least_slot())
                    .map_or(0, |(slot, least)| slot.saturating_sub(least)),
                ..own
            },
            slot: power.level.map(|level| slot.unwrap_or(level)),
            magic: power.is_magic(),
            concentration: power.concentration,
        }
    }
}

/// A scroll's save DC and attack bonus, from the SRD.
fn scroll_figures(level: u8) -> (i32, i32) {
    match level {
        0..3 => (13, 5),
        3..5 => (15, 7),
        5..7 => (17, 9),
        7..9 => (18, 10),
        _ => (19, 11),
    }
}
