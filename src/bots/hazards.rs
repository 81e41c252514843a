//! Ground that a creature should keep off: harmful zones, and the reach of other artifacts if it carries one.

use super::looks::is_hidden_from;
use crate::{
    battle::{Creature, Item, Lookup, Space},
    grid::{Footprint, MapId, Template, Walker},
    rules::{self, LINK_RANGE},
};

pub struct Hazards<'w> {
    who: Creature<'w>,
    artifacts: Vec<Space>,
    zones: Vec<(MapId, Template)>,
}

impl<'w> Hazards<'w> {
    pub fn to(who: Creature<'w>) -> Self {
        let (field, mut artifacts) = (who.field(), Vec::new());
        let holds_one = |body: Creature| body.items().any(Item::is_active);
        if field.census().artifacts
            && field.rules().artifacts
            && (holds_one(who) || who.rider().is_some_and(holds_one))
        {
            let is_apart = |owner| !who.is_with(owner) && !is_hidden_from(who, field.creature(owner));
            let others = field
                .items()
                .filter(|item| item.is_active() && item.whereabouts().owner().is_none_or(is_apart));
            artifacts.extend(others.filter_map(Item::space));
        }
        Self { who, artifacts, zones: rules::zones_harmful_to(who).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.artifacts.is_empty() && self.zones.is_empty()
    }

    pub fn has_zones(&self) -> bool {
        !self.zones.is_empty()
    }

    /// A zone is worth crossing when there is no other way, but a discharge never is.
    pub fn without_zones(self) -> Self {
        Self { zones: Vec::new(), ..self }
    }

    #[inline]
    pub fn cover(&self, body: Footprint) -> bool {
        !self.is_empty() && (self.would_discharge(body) || self.would_harm(body))
    }

    fn would_discharge(&self, body: Footprint) -> bool {
        let space = self.who.space().at(body.origin);
        self.artifacts.iter().any(|&artifact| self.who.field().within(LINK_RANGE, space, artifact))
    }

    fn would_harm(&self, body: Footprint) -> bool {
        self.zones
            .iter()
            .any(|&zone| rules::takes_in(self.who.field(), zone, self.who.space().at(body.origin)))
    }

    /// One who is already in one kind of hazard may go through that kind, so as to get out.
    pub fn avoided_by<'a>(
        &self,
        Walker { board, diagonals, body, stride, toll }: Walker<'a, impl Fn(Footprint) -> Option<u32>>,
    ) -> Walker<'a, impl Fn(Footprint) -> Option<u32>> {
        let minds_artifacts = !self.artifacts.is_empty() && !self.would_discharge(body);
        let minds_zones = self.has_zones() && !self.would_harm(body);
        let is_barred =
            move |body| minds_artifacts && self.would_discharge(body) || minds_zones && self.would_harm(body);
        let toll = move |body| toll(body).filter(|_| !is_barred(body));
        Walker { board, diagonals, body, stride, toll }
    }
}
