//! A scene's `[[item]]`, `[[hero]]` and `[[creature]]` entries, turned into an opening state.

use std::sync::Arc;

use toml::Spanned;

use super::{Fault, Source, section::Section};
use crate::{
    battle::*,
    command::{CreatureId, SideId},
    content::{ItemKind, RuleSet, StatBlock, bestiary, equipment},
    grid::{Board, Square},
    names::{Name, look_up},
};

const MOST_CREATURES: usize = 2000;
const MOST_ITEMS: usize = 20_000;

pub(super) struct Casting {
    board: Board,
    sides: Vec<Name>,
    /// The scene's own kinds of item, which hide built-in ones of the same name.
    kinds: Vec<(Name, ItemKind)>,
    creatures: Vec<CreatureState>,
    items: Vec<ItemState>,
}

impl Casting {
    pub fn new(board: Board) -> Self {
        Self { board, sides: Vec::new(), kinds: Vec::new(), creatures: Vec::new(), items: Vec::new() }
    }

    pub fn finish(self, rules: RuleSet) -> Snapshot {
        let world = WorldState::new(Rules(Arc::new(rules)), Sides(self.sides), Boards(vec![self.board]));
        Snapshot { creatures: self.creatures, items: self.items, world }
    }

    pub fn define_item(&mut self, mut entry: Section) -> Result<(), Fault> {
        let source = entry.source;
        let name: Spanned<Name> = entry.require("name")?;
        if self.kinds.iter().any(|(other, _)| other == name.get_ref()) {
            return Err(source.fault(name.span(), format!("two items are named \"{}\"", name.get_ref())));
        }
        let base = entry.take("base")?.map(|base| self.kind(source, &base)).transpose()?;
        let kind = entry.over(&base.map(|(_, kind)| kind).unwrap_or_default())?;
        self.kinds.push((name.into_inner(), kind));
        Ok(())
    }

    pub fn add_creature(&mut self, mut entry: Section, hero: bool) -> Result<(), Fault> {
        let source = entry.source;
        if self.creatures.len() == MOST_CREATURES {
            return Err(entry.fault(format!("a scene has at most {MOST_CREATURES} creatures")));
        }
        let name: Spanned<Name> = entry.require("name")?;
        if self.creatures.iter().any(|other| other.identity.name == *name.get_ref()) {
            return Err(source.fault(name.span(), format!("two creatures are named \"{}\"", name.get_ref())));
        }
        let at: Spanned<Square> = entry.require("at")?;
        let side = entry.take("side")?.unwrap_or_else(|| Name::new(if hero { "party" } else { "foes" }));
        let base = entry.take::<Spanned<String>>("base")?;
        let base = base
            .map(|base| {
                look_up("monster", base.get_ref(), bestiary())
                    .map_err(|unknown| source.fault(base.span(), unknown))
            })
            .transpose()?;
        let id = CreatureId::new(self.creatures.len());
        self.equip(id, &mut entry)?;
        let stats = entry.over(base.unwrap_or(&StatBlock::default()))?;

        let position = Position { map: MapId::default(), square: *at.get_ref(), away: None };
        self.find_room(name.get_ref(), Space { position, side: stats.size.squares() })
            .map_err(|cause| source.fault(at.span(), cause))?;
        let identity = Identity { id, name: name.into_inner(), side: self.side(side), hero };
        let health = Health { hp: stats.hp.get(), life: Life::Up, death_saves: DeathSaves::default() };
        self.creatures.push(CreatureState::new(identity, Stats(Arc::new(stats)), position, health));
        Ok(())
    }

    fn equip(&mut self, by: CreatureId, entry: &mut Section) -> Result<(), Fault> {
        let source = entry.source;
        let mut list = |key| entry.take::<Vec<Spanned<Name>>>(key).map(Option::unwrap_or_default);
        let (holding, carrying, active) = (list("holding")?, list("carrying")?, list("active")?);
        if let Some(third) = holding.get(Hand::ALL.len()) {
            return Err(
                source.fault(third.span(), "there are only two hands; the rest belongs in \"carrying\"")
            );
        }
        let first = self.items.len();
        let held = holding.iter().zip(Hand::ALL).map(|(name, &hand)| (name, Whereabouts::Held { by, hand }));
        for (name, whereabouts) in held.chain(carrying.iter().map(|name| (name, Whereabouts::Stowed { by })))
        {
            if self.items.len() == MOST_ITEMS {
                return Err(source.fault(name.span(), format!("a scene has at most {MOST_ITEMS} items")));
            }
            let (name, kind) = self.kind(source, name)?;
            let artifact = kind.artifact.then_some(Artifact { active: false });
            let make = Make { id: ItemId::new(self.items.len()), name, kind: Arc::new(kind) };
            self.items.push(ItemState { artifact, ..ItemState::new(make, whereabouts) });
        }
        for name in active {
            let named = self.items[first..].iter_mut().filter(|item| item.make.name == *name.get_ref());
            let artifact = named.filter_map(|item| item.artifact.as_mut()).find(|artifact| !artifact.active);
            let lacking = || {
                source.fault(
                    name.span(),
                    format!("\"{}\" is not an artifact that it holds or carries", name.get_ref()),
                )
            };
            artifact.ok_or_else(lacking)?.active = true;
        }
        Ok(())
    }

    /// A kind of item, under its own spelling of its name.
    fn kind(&self, source: &Source, name: &Spanned<Name>) -> Result<(Name, ItemKind), Fault> {
        let own = self.kinds.iter().map(|(name, kind)| (name.as_str(), kind));
        let all = own.chain(equipment().iter().map(|(name, kind)| (name.as_str(), kind)));
        let found = look_up("item", name.get_ref().as_str(), all.map(|entry| (entry.0, entry)));
        found
            .map(|(name, kind)| (Name::new(name), kind.clone()))
            .map_err(|unknown| source.fault(name.span(), unknown))
    }

    fn side(&mut self, name: Name) -> SideId {
        let index = self.sides.iter().position(|side| *side == name).unwrap_or_else(|| {
            self.sides.push(name);
            self.sides.len() - 1
        });
        SideId::new(index)
    }

    fn find_room(&self, name: &Name, space: Space) -> Result<(), String> {
        let (map, at) = (self.board.map(), space.position.square);
        let occupant = |space: Space| {
            self.creatures.iter().find(|other| {
                space.overlaps(Space { position: other.position, side: other.stats.size.squares() })
            })
        };
        let problem = if !space.footprint().squares().all(|square| map.contains(square)) {
            format!("{name} at {at} is off the map, which ends at {}", map.last_square())
        } else if !self.board.fits(space.footprint()) {
            format!("{name} at {at} is in a wall")
        } else if let Some(other) = occupant(space) {
            format!("{name} at {at} is on the same square as {}", other.identity.name)
        } else {
            return Ok(());
        };
        let mut near = space.footprint().grown(5).squares().collect::<Vec<_>>();
        near.sort_by_key(|square| (square.x - at.x).pow(2) + (square.y - at.y).pow(2));
        let free = near.into_iter().find(|&square| {
            self.board.fits(space.at(square).footprint()) && occupant(space.at(square)).is_none()
        });
        Err(problem
            + &free.map_or_else(String::new, |square| format!("; the nearest free square is {square}")))
    }
}
