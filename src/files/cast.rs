//! A scene's `[[hero]]` and `[[creature]]` entries, turned into an opening state.

use std::sync::Arc;

use enumset::EnumSet;
use toml::Spanned;

use super::{Atlas, Fault, allowance::Allowance, library, map, section::Section};
use crate::{
    battle::*,
    command::{CreatureId, SideId, read_place},
    content::{Condition, Library, Property, RuleSet, StatBlock},
    grid::{Feet, MapId},
    names::Name,
    rules::CEILING,
};

pub(super) struct Casting {
    regions: Vec<Region>,
    sides: Vec<Name>,
    library: Library,
    allowance: Allowance,
    creatures: Vec<CreatureState>,
    items: Vec<ItemState>,
}

impl Casting {
    pub fn new(regions: Vec<Region>, library: Library, allowance: Allowance) -> Self {
        Self { regions, sides: Vec::new(), library, allowance, creatures: Vec::new(), items: Vec::new() }
    }

    pub fn finish(mut self, rules: RuleSet, purse: Purse) -> Snapshot {
        let has_stone = self.items.iter().any(|item| item.make.kind.has(Property::OpensPortals));
        if has_stone && self.regions.iter().all(|region| region.name.folded() != Region::CAVERN) {
            self.regions.push(map::built_in_cavern());
        }
        let world = WorldState::new(Rules(Arc::new(rules)), Sides(self.sides), Boards(self.regions));
        Snapshot {
            creatures: self.creatures,
            items: self.items,
            world: WorldState { purse, wares: Wares(self.library.items), ..world },
        }
    }

    pub fn add_creature(&mut self, mut entry: Section, hero: bool, atlas: &mut Atlas) -> Result<(), Fault> {
        let source = entry.source;
        if self.creatures.len() == Snapshot::MOST_CREATURES {
            return Err(entry.fault(format!("a scene has at most {} creatures", Snapshot::MOST_CREATURES)));
        }
        let name: Spanned<Name> = entry.require("name")?;
        if self.creatures.iter().any(|other| other.identity.name == *name.get_ref()) {
            return Err(source.fault(name.span(), format!("two creatures are named \"{}\"", name.get_ref())));
        }
        let at: Spanned<String> = entry.require("at")?;
        let maps = self.regions.iter().map(|region| &region.name).zip((0..).map(MapId::new));
        let position =
            Position::from(read_place(at.get_ref(), maps).map_err(|error| source.fault(at.span(), error))?);
        let side = entry.take("side")?.unwrap_or_else(|| Name::new(if hero { "party" } else { "foes" }));
        let base = entry.take::<Spanned<String>>("base")?;
        let base = base.map(|base| {
            self.library.monster(base.get_ref()).map_err(|unknown| source.fault(base.span(), unknown))
        });
        let base = base.transpose()?.map(Arc::unwrap_or_clone).unwrap_or_default();
        let (conditions, height) = (
            entry.take::<EnumSet<Condition>>("conditions")?.unwrap_or_default(),
            entry.take::<Spanned<Feet>>("height")?,
        );
        if let Some(height) = height
            .as_ref()
            .filter(|height| *height.get_ref() > CEILING || !height.get_ref().0.is_multiple_of(5))
        {
            return Err(
                source.fault(height.span(), format!("a height is a multiple of 5 ft, up to {CEILING}"))
            );
        }
        let position = Position { height: height.map(Spanned::into_inner).unwrap_or_default(), ..position };

        let portrait = entry
            .take("picture")?
            .map(|file| atlas.picture(source, &file))
            .transpose()?
            .flatten()
            .map(Portrait);
        let id = CreatureId::new(self.creatures.len());
        self.equip(id, &mut entry, &base)?;
        let stats = library::stat_block(
            entry,
            StatBlock { holding: Vec::new(), carrying: Vec::new(), ..base },
            &self.library,
        )?;
        self.allowance.spend_on(&stats).map_err(|cause| source.fault(name.span(), cause))?;
        self.find_room(name.get_ref(), Space { position, side: stats.size.squares() })
            .map_err(|cause| source.fault(at.span(), cause))?;
        let identity = Identity { id, name: name.into_inner(), side: self.side(side), hero };
        let mut state =
            CreatureState { portrait, ..CreatureState::fresh(identity, Arc::new(stats), position) };
        let conditions = if conditions.contains(Condition::Unconscious) {
            conditions | Condition::Prone
        } else {
            conditions
        };
        state.conditions.0.extend(conditions.iter().map(|condition| (condition, Until::Cleared)));
        self.creatures.push(state);
        Ok(())
    }

    fn equip(&mut self, by: CreatureId, entry: &mut Section, base: &StatBlock) -> Result<(), Fault> {
        let (source, span) = (entry.source, entry.span.clone());
        let mut list = |key, usual: &[Name]| {
            let usual = || usual.iter().map(|name| Spanned::new(span.clone(), name.clone())).collect();
            entry.take::<Vec<Spanned<Name>>>(key).map(|listed| listed.unwrap_or_else(usual))
        };
        let (holding, carrying, active, attuned) = (
            list("holding", &base.holding)?,
            list("carrying", &base.carrying)?,
            list("active", &[])?,
            list("attuned", &[])?,
        );
        let unidentified = list("unidentified", &[])?;
        if let Some(third) = holding.get(Hand::ALL.len()) {
            return Err(
                source.fault(third.span(), "there are only two hands; the rest belongs in \"carrying\"")
            );
        }
        let first = self.items.len();
        let held = holding.iter().zip(Hand::ALL).map(|(name, &hand)| (name, Whereabouts::Held { by, hand }));
        for (name, whereabouts) in held.chain(carrying.iter().map(|name| (name, Whereabouts::Stowed { by })))
        {
            if self.items.len() == Snapshot::MOST_ITEMS {
                return Err(
                    source.fault(name.span(), format!("a scene has at most {} items", Snapshot::MOST_ITEMS))
                );
            }
            let span = name.span();
            let (name, kind) = self
                .library
                .item(name.get_ref().as_str())
                .map_err(|unknown| source.fault(span.clone(), unknown))?;
            self.allowance.spend_on(&kind).map_err(|cause| source.fault(span, cause))?;
            let make = Make { id: ItemId::new(self.items.len()), name, kind: Arc::new(kind) };
            self.items.push(ItemState::fresh(make, whereabouts));
        }
        let mut mark = |name: &Spanned<Name>, what: &str, set: &dyn Fn(&mut ItemState) -> bool| {
            let marked =
                self.items[first..].iter_mut().filter(|item| item.make.name == *name.get_ref()).any(set);
            marked.then_some(()).ok_or_else(|| {
                source.fault(
                    name.span(),
                    format!("it holds or carries no \"{}\" that can be {what}", name.get_ref()),
                )
            })
        };
        attuned.iter().try_for_each(|name| {
            mark(name, "attuned", &|item| item.attuned.replace(Attuned { to: by }).is_none())
        })?;
        active.iter().try_for_each(|name| mark(name, "made active", &activate))?;
        unidentified.iter().try_for_each(|name| {
            mark(name, "unidentified", &|item| {
                let guise = item.make.kind.guise(&item.make.name);
                item.unidentified
                    .replace(Unidentified(std::mem::replace(&mut item.make.name, guise)))
                    .is_none()
            })
        })
    }

    fn side(&mut self, name: Name) -> SideId {
        let index = self.sides.iter().position(|side| *side == name).unwrap_or_else(|| {
            self.sides.push(name);
            self.sides.len() - 1
        });
        SideId::new(index)
    }

    fn find_room(&self, name: &Name, space: Space) -> Result<(), String> {
        let board = &self.regions[space.position.map.index()].board;
        let (map, at) = (board.map(), space.position.square);
        let occupant = |space: Space| {
            self.creatures.iter().find(|other| {
                space.overlaps(Space { position: other.position, side: other.stats.size.squares() })
            })
        };
        let problem = if !space.footprint().squares().all(|square| map.contains(square)) {
            format!("{name} at {at} is off the map, which ends at {}", map.last_square())
        } else if !board.fits(space.footprint()) {
            format!("{name} at {at} is in a wall")
        } else if let Some(other) = occupant(space) {
            format!("{name} at {at} is on the same square as {}", other.identity.name)
        } else {
            return Ok(());
        };
        let mut near = space.footprint().grown(5).squares().collect::<Vec<_>>();
        near.sort_by_key(|square| (square.x - at.x).pow(2) + (square.y - at.y).pow(2));
        let free = near
            .into_iter()
            .find(|&square| board.fits(space.at(square).footprint()) && occupant(space.at(square)).is_none());
        Err(problem
            + &free.map_or_else(String::new, |square| format!("; the nearest free square is {square}")))
    }
}

/// False if it is not something that can be active, or already is.
fn activate(item: &mut ItemState) -> bool {
    match &mut item.artifact {
        Some(artifact) => !std::mem::replace(&mut artifact.active, true),
        None => item.make.kind.has(Property::OpensPortals) && item.orbiting.replace(Orbiting {}).is_none(),
    }
}
