//! An index of the triggers and qualities that anything in the battle has, so that rules need not
//! search every creature for those that nothing has.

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
    pub(super) fn learn<'a>(
        &mut self,
        qualities: &[Written<Quality>],
        powers: impl IntoIterator<Item = &'a std::sync::Arc<Power>>,
    ) {
        for quality in qualities {
            match quality.change {
                Change::Condition(_) => {}
                Change::Knack(knack) => self.knacks |= knack,
                Change::Advantage(stat) | Change::Disadvantage(stat) | Change::Add(.., stat) => {
                    self.stats |= stat
                }
                Change::Defend(..) | Change::Never(_) => self.defences = true,
                Change::Rate(rating, _) => self.ratings |= rating,
            }
        }
        for power in powers {
            self.cues.extend(power.on.iter().copied());
            self.legendary |= matches!(power.takes(), Takes::Legendary(_));
        }
    }

    pub(super) fn learn_trait(&mut self, learned: &Trait) {
        self.learn(&learned.give, &learned.actions);
    }
}
