//! A fifth-edition monster, brought down to the old-school scale.

use std::{num::NonZeroU32, sync::Arc};

use super::{Damage, Figures, Power, StatBlock, Takes, Written};
use crate::dice::Dice;

impl StatBlock {
    /// None unless it has a challenge rating. `docs/old-school.md` states the rule.
    pub(super) fn converted(&self) -> Option<Self> {
        let hit_dice = (self.cr.as_ref()?.0 / 8 + 1).min(u8::MAX.into()) as u8;
        let is_mindless = matches!(self.kind.folded(), "undead" | "construct" | "ooze");
        let actions = self.actions.iter().filter(|action| !matches!(action.takes(), Takes::Legendary(_)));
        Some(Self {
            cr: None,
            level: Some(hit_dice),
            hp: NonZeroU32::new(u32::from(hit_dice) * 9 / 2)?,
            morale: self.morale.or((!is_mindless).then_some(7 + (hit_dice / 3).min(4))),
            actions: actions.map(|action| Arc::new(converted(action))).collect(),
            ..self.clone()
        })
    }
}

fn converted(action: &Power) -> Power {
    let dice_alone = |damage: &Written<Damage>| {
        let dice = damage.amount.dice(Figures::default());
        let kind = damage.kind.map_or("", <&str>::from);
        let plain = (dice.count > 0).then(|| format!("{} {kind}", Dice { bonus: 0, ..dice }).parse().ok());
        plain.flatten().unwrap_or_else(|| damage.clone())
    };
    Power {
        to_hit: action.to_hit.as_ref().and_then(|_| "level".parse().ok()),
        damage: action.damage.iter().map(dice_alone).collect(),
        ..action.clone()
    }
}

#[cfg(test)]
mod tests {
    use crate::content::{Base, Library};

    #[test]
    fn hit_dice_come_from_the_challenge_rating_and_damage_loses_its_bonus() {
        let ettin = Library::on(Base::OldSchool).monster("ettin").unwrap();
        assert_eq!((ettin.level, ettin.hp.get(), ettin.ac, ettin.morale), (Some(5), 22, 12, Some(8)));
        assert_eq!(ettin.actions[0].damage[0].to_string(), "2d8 slashing");
        assert_eq!(Library::on(Base::OldSchool).monster("wraith").unwrap().morale, None);
        assert_eq!(Library::default().monster("ettin").unwrap().hp.get(), 85);
    }
}
