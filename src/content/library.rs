//! What names stand for: a scene's own monsters, spells, traits and items, and then the built-in ones.

use std::sync::Arc;

use itertools::{Either, Itertools};

use super::{
    Base, Class, ItemKind, Power, Property, Rarity, StatBlock, Trait, Uses, bestiary,
    catalogue::{Catalogue, Entry},
    classes, equipment, old_school_monsters, old_school_spells, spells, traits,
};
use crate::names::{Name, UnknownName, fold, likeness, look_up};

const NAMELESS: &str = "each action, spell and trait needs a name";

#[derive(Clone, Debug, Default)]
pub struct Library {
    /// Where both games have a name, it means this one's.
    base: Base,
    pub monsters: Vec<(Name, Arc<StatBlock>)>,
    pub spells: Vec<(Name, Arc<Power>)>,
    pub traits: Vec<(Name, Arc<Trait>)>,
    pub items: Vec<(Name, Arc<ItemKind>)>,
}

impl Library {
    pub fn on(base: Base) -> Self {
        Self { base, ..Self::default() }
    }

    /// The built-in monsters and heroes that belong to its game.
    pub fn bestiary(&self) -> Vec<Arc<StatBlock>> {
        let own =
            self.in_order(bestiary(), old_school_monsters())[0].entries().map(|entry| entry.get().clone());
        let classes = classes().iter().filter(|_| self.base == Base::OldSchool);
        classes.map(|class| Arc::new(class.at_level(1))).chain(own).collect()
    }

    fn in_order<T>(&self, fifth: T, old: T) -> [T; 2] {
        if self.base == Base::OldSchool { [old, fifth] } else { [fifth, old] }
    }

    pub fn monster(&self, name: &str) -> Result<Arc<StatBlock>, UnknownName> {
        let written = self.as_written(name);
        let is_own = self.monsters.iter().any(|(own, _)| *own == Name::new(name));
        let comes_first = self.base == Base::OldSchool && !is_own || written.is_err();
        let stats =
            comes_first.then(|| Class::hero(name)).flatten().map_or(written, |hero| Ok(hero.into()))?;
        Ok((self.base == Base::OldSchool).then(|| stats.converted()).flatten().map_or(stats, Arc::new))
    }

    fn as_written(&self, name: &str) -> Result<Arc<StatBlock>, UnknownName> {
        let named = |name: &str| {
            find("monster", name, &self.monsters, &self.in_order(bestiary(), old_school_monsters()))
        };
        // A shapechanger's plain name means the form that it fights in.
        named(name).or_else(|unknown| {
            let name = fold(name);
            let forms = ["hybrid", &name].map(|form| format!("{name}, {form} form"));
            let form = bestiary().entries().find(|entry| forms.iter().any(|form| form == entry.name));
            form.map(|entry| entry.get().clone()).ok_or(unknown)
        })
    }

    pub fn spell(&self, name: &str) -> Result<Arc<Power>, UnknownName> {
        find("spell", name, &self.spells, &self.in_order(spells(), old_school_spells()))
    }

    pub fn feature(&self, name: &str) -> Result<Arc<Trait>, UnknownName> {
        find("trait", name, &self.traits, &[traits()])
    }

    /// A kind of item, under its own spelling of its name. Every spell has a "scroll of" it.
    pub fn item(&self, written: &str) -> Result<(Name, ItemKind), UnknownName> {
        let own = self.items.iter().map(|(name, kind)| (name.as_str(), &**kind));
        let named = own
            .chain(equipment().iter().map(|(name, kind)| (name.as_str(), kind)))
            .map(|entry| (entry.0, entry));
        let found =
            look_up("item", written, named.clone()).or_else(|_| look_up("item", &as_spoken(written), named));
        match (found, Name::new(written).folded().strip_prefix("scroll of ")) {
            (Err(_), Some(spell)) => self.spell(spell).map(scroll),
            (found, _) => found.map(|(name, kind)| (Name::new(name), kind.clone())),
        }
    }

    /// Puts the spell or trait itself wherever a stat block has only its name, and checks that what
    /// it says hangs together.
    pub fn complete(&self, stats: &mut StatBlock) -> Result<(), String> {
        if stats.spells.len().max(stats.traits.len()) > StatBlock::MOST_ENTRIES
            || stats.actions.len() > StatBlock::MOST_ACTIONS
        {
            return Err(format!(
                "a creature has at most {} spells or traits, and {} actions",
                StatBlock::MOST_ENTRIES,
                StatBlock::MOST_ACTIONS
            ));
        }
        self.complete_spells(&mut stats.spells)?;
        for listed in stats.traits.iter_mut().filter(|listed| listed.is_bare()) {
            *listed =
                self.feature(listed.name.as_str()).or_else(|unknown| not_a_slip(&listed.name, unknown))?;
        }
        stats.check_names()?;
        stats
            .actions
            .iter()
            .chain(stats.traits.iter().flat_map(|each| &each.actions))
            .try_for_each(|action| action.check())
    }

    /// An entry that has no level names a spell, and may say how often it is cast.
    pub fn complete_spells(&self, listed: &mut [Arc<Power>]) -> Result<(), String> {
        for entry in listed {
            if entry.name == Name::default() {
                return Err(NAMELESS.into());
            } else if entry.level.is_none() {
                if **entry
                    != (Power { name: entry.name.clone(), uses: entry.uses.clone(), ..Power::default() })
                {
                    return Err(format!("\"{}\" needs a level, to be a spell of its own", entry.name));
                }
                let spell = self.spell(entry.name.as_str()).map_err(|unknown| unknown.to_string())?;
                *entry = match &entry.uses {
                    Some(uses) => Arc::new(Power { uses: Some(uses.clone()), ..(*spell).clone() }),
                    None => spell,
                };
            }
            entry.check()?;
        }
        Ok(())
    }
}

impl StatBlock {
    /// A record could not hold what was done by something nameless.
    pub fn check_names(&self) -> Result<(), &'static str> {
        let powers = self.actions.iter().chain(&self.spells).map(|power| &power.name);
        match powers.chain(self.traits.iter().map(|each| &each.name)).contains(&Name::default()) {
            true => Err(NAMELESS),
            false => Ok(()),
        }
    }

    pub fn check_multiattack(&self) -> Result<(), String> {
        let actions = self.actions.iter().map(|action| (action.family(), ()));
        let mut named =
            self.multiattack.iter().flat_map(|routine| &routine.parts).flat_map(|(_, names)| names);
        named
            .try_for_each(|name| look_up("action in the multiattack", name.as_str(), actions.clone()))
            .map_err(|unknown| unknown.to_string())
    }
}

impl Power {
    /// Refuses what would silently do nothing.
    pub fn check(&self) -> Result<(), String> {
        let lacks = |what: &str| Err(format!("\"{}\" {what}", self.name));
        self.granted().try_for_each(|action| action.check())?;
        if self.level > Some(Self::HIGHEST_LEVEL) {
            lacks("has a level above 9")
        } else if !self.damage.is_empty() && self.to_hit.is_none() && !self.on.contains(&super::Cue::Hit) {
            lacks("has `damage` but no `to_hit`; damage that needs no attack roll goes in `effects`")
        } else if self.all_effects().any(|effect| effect.half && effect.save.is_none()) {
            lacks("has `half` but no `save`")
        } else if self
            .all_effects()
            .any(|effect| effect.ends.contains(&super::Ending::Save) && effect.save.is_none())
        {
            lacks("ends on a save, but names no `save`")
        } else if self.zone.is_some() && self.area.is_none() {
            lacks("has a `zone` but no `area`")
        } else if self.zone.is_some() && self.only.as_ref().is_some_and(|only| !only.is_plain()) {
            lacks("has a zone, whose `only` can ask about sides, types, sizes and conditions alone")
        } else if matches!(self.uses.as_deref(), Some(Uses::Per(0, _))) {
            lacks("has no uses")
        } else {
            Ok(())
        }
    }
}

fn find<T: serde::de::DeserializeOwned>(
    what: &'static str,
    name: &str,
    own: &[(Name, Arc<T>)],
    built_in: &[&Catalogue<T>],
) -> Result<Arc<T>, UnknownName> {
    let (wanted, entries) = (Name::new(name), built_in.iter().flat_map(|catalogue| catalogue.entries()));
    let exact = own.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value);
    if let Some(found) =
        exact.or_else(|| entries.clone().find(|entry| entry.name == wanted.folded()).map(Entry::get))
    {
        return Ok(found.clone());
    }
    let own = own.iter().map(|(name, value)| (name.as_str(), Either::Left(value)));
    let found = look_up(what, name, own.chain(entries.map(|entry| (entry.name, Either::Right(entry)))))?;
    Ok(found.either(Arc::clone, |entry| entry.get().clone()))
}

/// Traits are free text, so only one that is very like a name with a rule is refused.
fn not_a_slip(name: &Name, unknown: UnknownName) -> Result<Arc<Trait>, String> {
    match &unknown.nearest {
        Some(nearest) if likeness(nearest, name.as_str()) > 0.8 => Err(unknown.to_string()),
        _ => Ok(Arc::new(Trait { name: name.clone(), note: Some(String::new()), ..Trait::default() })),
    }
}

/// The SRD lists "Rope, hempen (50 feet)" where people say "hempen rope".
fn as_spoken(listed: &str) -> String {
    let name = listed.split('(').next().unwrap_or(listed);
    name.split_once([',', ':'])
        .map_or_else(|| name.to_owned(), |(noun, adjective)| format!("{adjective} {noun}"))
}

fn scroll(spell: Arc<Power>) -> (Name, ItemKind) {
    let rarity = match spell.level.unwrap_or_default() {
        0..2 => Rarity::Common,
        2..4 => Rarity::Uncommon,
        4..6 => Rarity::Rare,
        6..9 => Rarity::VeryRare,
        _ => Rarity::Legendary,
    };
    let name = Name::new(&format!("scroll of {}", spell.name));
    (
        name,
        ItemKind {
            properties: Property::Scroll.into(),
            rarity: Some(rarity),
            consumable: true,
            spells: vec![spell],
            ..ItemKind::default()
        },
    )
}
