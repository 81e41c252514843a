//! A scene's `[[item]]`, `[[hero]]` and `[[creature]]` entries, turned into an opening state.

use std::sync::Arc;

use toml::Spanned;

use super::{Fault, Source, map, section::Section};
use crate::{
    battle::*,
    command::{CreatureId, SideId, read_place},
    content::{ItemKind, Property, RuleSet, StatBlock, bestiary, equipment},
    grid::MapId,
    names::{Name, likeness, look_up},
    rules::AUTOMATED_TRAITS,
};

const MOST_CREATURES: usize = 2000;
const MOST_ITEMS: usize = 20_000;

pub(super) struct Casting {
    regions: Vec<Region>,
    sides: Vec<Name>,
    /// The scene's own kinds of item, which hide built-in ones of the same name.
    kinds: Vec<(Name, ItemKind)>,
    creatures: Vec<CreatureState>,
    items: Vec<ItemState>,
}

impl Casting {
    pub fn new(regions: Vec<Region>) -> Self {
        Self { regions, sides: Vec::new(), kinds: Vec::new(), creatures: Vec::new(), items: Vec::new() }
    }

    pub fn finish(mut self, rules: RuleSet) -> Snapshot {
        let has_stone = self.items.iter().any(|item| item.make.kind.has(Property::OpensPortals));
        if has_stone && self.regions.iter().all(|region| region.name.folded() != Region::CAVERN) {
            self.regions.push(map::built_in_cavern());
        }
        let world = WorldState::new(Rules(Arc::new(rules)), Sides(self.sides), Boards(self.regions));
        Snapshot { creatures: self.creatures, items: self.items, world }
    }

    pub fn define_item(&mut self, mut entry: Section) -> Result<(), Fault> {
        let source = entry.source;
        let name: Spanned<Name> = entry.require("name")?;
        if self.kinds.iter().any(|(other, _)| other == name.get_ref()) {
            return Err(source.fault(name.span(), format!("two items are named \"{}\"", name.get_ref())));
        }
        let base = entry.take("base")?.map(|base| self.kind(source, &base)).transpose()?;
        let kind = entry.over(&base.map(|(_, kind)| kind).unwrap_or_default(), |kind| {
            if kind.weight >= 0.0 { Ok(()) } else { Err("a weight cannot be negative".into()) }
        })?;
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
        let at: Spanned<String> = entry.require("at")?;
        let maps = self.regions.iter().map(|region| &region.name).zip((0..).map(MapId::new));
        let position =
            Position::from(read_place(at.get_ref(), maps).map_err(|error| source.fault(at.span(), error))?);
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
        let stats = entry.over(base.unwrap_or(&StatBlock::default()), check_for_slips)?;

        self.find_room(name.get_ref(), Space { position, side: stats.size.squares() })
            .map_err(|cause| source.fault(at.span(), cause))?;
        let identity = Identity { id, name: name.into_inner(), side: self.side(side), hero };
        let health = Health { hp: stats.hp.get(), life: Life::Up, death_saves: DeathSaves::default() };
        let points = stats.training.or(stats.has_trait(StatBlock::TRAINED_MOUNT).then_some(0));
        let nerve = points.map(|points| Nerve { points, ..Nerve::default() });
        let slots = (!stats.slots.is_empty()).then(|| Slots(stats.slots.clone()));
        self.creatures.push(CreatureState {
            nerve,
            slots,
            ..CreatureState::new(identity, Stats(Arc::new(stats)), position, health)
        });
        Ok(())
    }

    fn equip(&mut self, by: CreatureId, entry: &mut Section) -> Result<(), Fault> {
        let source = entry.source;
        let mut list = |key| entry.take::<Vec<Spanned<Name>>>(key).map(Option::unwrap_or_default);
        let (holding, carrying, active, attuned) =
            (list("holding")?, list("carrying")?, list("active")?, list("attuned")?);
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
        active.iter().try_for_each(|name| mark(name, "made active", &activate))
    }

    /// A kind of item, under its own spelling of its name.
    fn kind(&self, source: &Source, name: &Spanned<Name>) -> Result<(Name, ItemKind), Fault> {
        let own = self.kinds.iter().map(|(name, kind)| (name.as_str(), kind));
        let all = own.chain(equipment().iter().map(|(name, kind)| (name.as_str(), kind)));
        let (written, named) = (name.get_ref().as_str(), all.map(|entry| (entry.0, entry)));
        let found =
            look_up("item", written, named.clone()).or_else(|_| look_up("item", &as_spoken(written), named));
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

/// The SRD lists "Rope, hempen (50 feet)" where people say "hempen rope".
fn as_spoken(listed: &str) -> String {
    let name = listed.split('(').next().unwrap_or(listed);
    name.split_once([',', ':'])
        .map_or_else(|| name.to_owned(), |(noun, adjective)| format!("{adjective} {noun}"))
}

/// Types and traits are free text, so only one that is very like a name with a rule is refused.
fn check_for_slips(stats: &StatBlock) -> Result<(), String> {
    let traits = stats.traits.iter().map(|name| ("trait", name, &AUTOMATED_TRAITS[..]));
    for (what, name, known) in traits.chain([("type", &stats.kind, &["beast"][..])]) {
        if known.iter().any(|known| likeness(known, name.as_str()) > 0.8) {
            look_up(what, name.as_str(), known.iter().map(|known| (known, ())))
                .map_err(|unknown| unknown.to_string())?;
        }
    }
    if stats.load >= 0.0 { Ok(()) } else { Err("a load cannot be negative".into()) }
}
