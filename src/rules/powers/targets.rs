//! Whom a power reaches, given what it was aimed at. Commands, previews and bots all ask this.

use itertools::Itertools;

use super::{
    areas::{in_area, lay},
    facts::{Facts, Situation},
    known::Working,
    zones,
};
use crate::{
    battle::{Creature, Lookup, Position, Space},
    command::{CreatureId, Target},
    content::{Aimed, Deed, Knack},
    grid::{Feet, MapId, Place, Template},
    names::Name,
    rules::{
        Blow, Refusal, Weapon,
        base::{blow, budget, conditions, routes, sight},
    },
};

/// The most darts or rays, however an amount is written.
const MOST_TARGETS: i32 = 100;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Targets {
    /// One that is picked twice is listed twice.
    pub creatures: Vec<CreatureId>,
    pub area: Option<(MapId, Template)>,
    pub point: Option<Position>,
}

impl Working {
    /// How many creatures may be picked, or affected in an area.
    pub fn most_targets(&self) -> Option<usize> {
        self.power
            .targets
            .as_ref()
            .map(|count| count.count(self.origin.figures).clamp(1, MOST_TARGETS) as usize)
    }

    /// How many creatures are named for it at most.
    pub fn most_picked(&self) -> usize {
        self.most_targets().filter(|_| self.power.aimed() == Aimed::AtCreatures).unwrap_or(1)
    }

    /// Nothing is automated, so the GM may aim it at anything in range.
    pub fn is_free_form(&self) -> bool {
        self.power.effects.is_empty() && self.power.to_hit.is_none() && self.power.zone.is_none()
    }

    /// Though meant for a creature, it has a use on an empty square.
    pub fn may_aim_at_nobody(&self) -> bool {
        self.is_free_form()
            || self.power.zone.is_some()
            || self.power.from_zone
            || self.power.does(Deed::Dispel)
    }

    /// As its user sees it.
    pub(super) fn situation<'a>(&'a self, target: Creature<'a>, facts: &'a Facts) -> Situation<'a> {
        Situation {
            me: target.field().creature(self.user),
            other: Some(target),
            facts,
            origin: Some(&self.origin),
        }
    }

    pub fn can_affect(&self, target: Creature) -> bool {
        self.situation(target, &Facts::of(&self.origin)).allows(&self.power.only)
    }

    pub fn spares(&self, target: Creature) -> bool {
        let mut inured = target.statuses().iter().filter(|status| status.gives.has(Knack::Inured));
        inured.any(|status| (status.origin.by, &status.origin.name) == (self.origin.by, &self.origin.name))
    }

    /// The attack that it makes. One from a zone is made from beside its target.
    pub fn blow(&self, target: Creature) -> Result<Blow, Refusal> {
        let who = target.field().creature(self.user).forced_if(self.is_forced);
        let from =
            if self.power.from_zone || self.power.zone.is_some() { target.space() } else { who.space() };
        blow::aim_from(who, from, target, Weapon::Action(&self.power), Some(self.clone()))
    }

    pub fn has_advantage_on(&self, target: Creature) -> bool {
        self.situation(target, &Facts::of(&self.origin)).calls_for(&self.power.advantage)
    }
}

pub fn aim(who: Creature, working: &Working, named: &[Target]) -> Result<Targets, Refusal> {
    let name = || working.origin.name.clone();
    match (working.power.aimed(), named) {
        (Aimed::Nowhere, _) if working.power.area.is_some() => Ok(lay(who, working, who.space())),
        (Aimed::Nowhere, _)
            if working.is_free_form() || named.iter().all(|&target| target == who.id.into()) =>
        {
            Ok(Targets { creatures: vec![who.id], ..Targets::default() })
        }
        (Aimed::Nowhere, _) => Err(Refusal::Aim(name(), "works only on its user")),
        (_, []) if working.is_free_form() || working.power.does(Deed::Counter) => Ok(Targets::default()),
        (Aimed::AtCreatures, []) if !working.power.is_harmful() => pick(who, working, vec![who]),
        (Aimed::AtCreatures, []) => Err(Refusal::Aim(name(), "needs a target")),
        (Aimed::AtCreatures, &[square @ Target::Square(place)])
            if working.is_free_form() || working.may_aim_at_nobody() && standing_at(who, place).is_none() =>
        {
            at_square(who, working, square)
        }
        (Aimed::AtCreatures, _) => {
            let creatures = named.iter().map(|&target| match target {
                Target::Creature(id) => Some(who.field().creature(id)),
                Target::Square(place) => standing_at(who, place),
            });
            pick(
                who,
                working,
                creatures.collect::<Option<_>>().ok_or(Refusal::Aim(name(), "is aimed at a creature"))?,
            )
        }
        (Aimed::AtSquare, &[target]) => at_square(who, working, target),
        (Aimed::AtSquare, &[first, ..]) if let Some(most) = working.most_targets() => {
            Refusal::unless(named.len() <= most, || Refusal::TooManyTargets(name(), most))?;
            let mut targets = at_square(who, working, first)?;
            targets.creatures = in_area(who, working, targets.area)
                .map(|other| other.id)
                .filter(|&id| named.contains(&id.into()))
                .collect();
            let has_all = targets.creatures.len() == named.len();
            has_all
                .then_some(targets)
                .ok_or(Refusal::Aim(name(), "takes only those that it can affect round the first named"))
        }
        (Aimed::AtSquare, _) => Err(Refusal::Aim(name(), "is aimed at one square or creature")),
    }
}

fn standing_at(who: Creature<'_>, place: Place) -> Option<Creature<'_>> {
    who.field().living().find(|other| other.space().overlaps(place.into()))
}

fn pick(who: Creature, working: &Working, picked: Vec<Creature>) -> Result<Targets, Refusal> {
    let (power, name) = (&working.power, || working.origin.name.clone());
    let most = working.most_targets().unwrap_or(if working.is_free_form() { picked.len() } else { 1 });
    Refusal::unless(picked.len() <= most, || Refusal::TooManyTargets(name(), most))?;
    Refusal::unless(
        power.repeats || picked.len() < 2 || picked.iter().map(|target| target.id).all_unique(),
        || Refusal::Aim(name(), "takes each target once"),
    )?;
    for &target in &picked {
        if power.does(Deed::Revive) || working.is_free_form() {
            budget::must_be_present(target)
        } else {
            budget::must_be_alive(target)
        }?;
        must_be_in_range(who, working, target.space(), || target.name().clone())?;
        if let Some(near) =
            power.together.filter(|&near| !who.field().within(near, picked[0].space(), target.space()))
        {
            return Err(Refusal::Apart(name(), near));
        }
        if power.to_hit.is_some() {
            working.blow(target)?;
            continue;
        }
        let is_touch = power.furthest() <= Some(Feet::SQUARE) || target.id == who.id;
        Refusal::unless(
            is_touch || working.is_free_form() || power.unseen || who.is_forced || sight::sees(who, target),
            || Refusal::Unseen(who.name().clone(), target.name().clone()),
        )?;
        must_be_fit(working, target)?;
        if power.is_harmful() {
            conditions::may_harm(who, target)?;
        }
    }
    // Darts that are not given a target of their own go round those named.
    let creatures = picked
        .iter()
        .map(|target| target.id)
        .cycle()
        .take(if power.repeats { most } else { picked.len() })
        .collect();
    let first = picked.first().map(|target| target.space());
    let area = first.filter(|_| power.zone.is_some()).and_then(|space| lay(who, working, space).area);
    Ok(Targets { creatures, area, point: first.map(|space| space.position) })
}

pub fn must_be_fit(working: &Working, target: Creature) -> Result<(), Refusal> {
    match &working.power.only {
        Some(only) if !working.can_affect(target) => Err(Refusal::Unfit {
            power: working.origin.name.clone(),
            target: target.name().clone(),
            needs: only.to_string(),
        }),
        _ => Ok(()),
    }
}

fn must_be_in_range(
    who: Creature,
    working: &Working,
    space: Space,
    name: impl Fn() -> Name,
) -> Result<(), Refusal> {
    let zone = zones::of(who.field(), working.origin.casting).filter(|_| working.power.from_zone);
    let from =
        zone.map_or(who.space(), |zone| Place { map: zone.map, square: zone.template.origin.square }.into());
    let range = working.power.furthest().unwrap_or_default();
    Refusal::unless(who.is_forced || who.field().within(range, from, space), || {
        Refusal::Beyond(name(), range)
    })?;
    let is_blind_leap = working.power.around_corners && working.power.does(Deed::Teleport);
    let is_the_gullet = working.power.to_hit.is_some() && who.position().inside.is_some();
    Refusal::unless(is_blind_leap || is_the_gullet || who.field().in_sight(from, space), || {
        Refusal::TotalCover(name())
    })
}

fn at_square(who: Creature, working: &Working, target: Target) -> Result<Targets, Refusal> {
    let (power, field) = (&working.power, who.field());
    let space = match target {
        Target::Creature(id) => {
            budget::must_be_present(field.creature(id)).map(|()| field.creature(id).space())?
        }
        Target::Square(place) => place.into(),
    };
    let square = space.position.square;
    Refusal::unless(field.board(space.position.map).map().contains(square), || Refusal::OffTheMap(square))?;
    if power.furthest().is_some() {
        must_be_in_range(who, working, space, || Name::new(&square.to_string()))?;
    } else {
        let has_a_heading = space.shares_map(who.space()) && !space.overlaps(who.space());
        Refusal::unless(has_a_heading, || {
            Refusal::Aim(working.origin.name.clone(), "points away from its user")
        })?;
    }
    if power.does(Deed::Teleport) {
        routes::must_have_room(who, who.on_foot().moved_to(space.position))?;
        Refusal::unless(power.around_corners || sight::sees_into(who, space), || {
            Refusal::Unseen(who.name().clone(), Name::new(&square.to_string()))
        })?;
    }
    Ok(match power.area {
        Some(_) => lay(who, working, space),
        None if power.does(Deed::Teleport) => {
            Targets { creatures: vec![who.id], area: None, point: Some(space.position) }
        }
        None => {
            let there =
                field.living().filter(|other| other.space().overlaps(space) && working.can_affect(*other));
            Targets {
                creatures: there.map(|other| other.id).collect(),
                area: None,
                point: Some(space.position),
            }
        }
    })
}
