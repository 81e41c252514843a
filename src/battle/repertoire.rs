//! An index of the triggers and qualities that a creature or a whole battle has, so that rules need not
//! search for those that are not there.

use std::{ops::BitOrAssign, sync::Arc};

use enumset::EnumSet;

use crate::content::{Change, Cue, Knack, Power, Quality, Rating, Stat, Takes, Trait, Written};

/// It only grows, so it may list what has since gone.
#[derive(Clone, Copy, Default)]
pub struct Repertoire {
    pub cues: EnumSet<Cue>,
    pub knacks: EnumSet<Knack>,
    pub ratings: EnumSet<Rating>,
    pub stats: EnumSet<Stat>,
    pub defences: bool,
    pub legendary: bool,
}

impl Repertoire {
    pub(super) fn of<'a>(
        qualities: &[Written<Quality>],
        powers: impl IntoIterator<Item = &'a Arc<Power>>,
    ) -> Self {
        let mut all = Self::default();
        for quality in qualities {
            match quality.change {
                Change::Condition(_) => {}
                Change::Knack(knack) => all.knacks |= knack,
                Change::Advantage(stat) | Change::Disadvantage(stat) | Change::Add(.., stat) => {
                    all.stats |= stat
                }
                Change::Defend(..) | Change::Never(_) => all.defences = true,
                Change::Rate(rating, _) => all.ratings |= rating,
            }
        }
        for power in powers {
            all.cues.extend(power.on.iter().copied());
            all.legendary |= matches!(power.takes(), Takes::Legendary(_));
        }
        all
    }

    pub(super) fn of_trait(learned: &Trait) -> Self {
        Self::of(&learned.give, &learned.actions)
    }
}

impl BitOrAssign for Repertoire {
    fn bitor_assign(&mut self, other: Self) {
        self.cues |= other.cues;
        self.knacks |= other.knacks;
        self.ratings |= other.ratings;
        self.stats |= other.stats;
        self.defences |= other.defences;
        self.legendary |= other.legendary;
    }
}

impl FromIterator<Self> for Repertoire {
    fn from_iter<Parts: IntoIterator<Item = Self>>(parts: Parts) -> Self {
        let mut all = Self::default();
        parts.into_iter().for_each(|part| all |= part);
        all
    }
}
