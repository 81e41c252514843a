//! `[[spell]]`, `[[trait]]`, `[[item]]` and `[[monster]]`: in a scene, or in a file that it includes.

use std::sync::Arc;

use serde::{Serialize, de::DeserializeOwned};
use toml::Spanned;

use super::{Fault, Source, section::Section};
use crate::{
    content::{ItemKind, Library, Power, StatBlock, Trait},
    names::{Name, UnknownName, likeness, look_up},
};

const KINDS: [&str; 4] = ["spell", "trait", "item", "monster"];
const MOST_INCLUDED: usize = 64;
const MOST_ENTRIES: usize = 5000;

/// Tells such a file from a scene, by its having entries and no map.
pub fn is_library(source: &Source) -> bool {
    Section::parse(source).is_ok_and(|top| {
        top.keys().any(|key| KINDS.contains(&&*key))
            && top.keys().all(|key| key == "format" || KINDS.contains(&&*key))
    })
}

pub fn read_library(source: &Source, library: &mut Library) -> Result<(), Fault> {
    let mut top = Section::parse(source)?;
    top.check_format()?;
    let entries = Entries::take(&mut top)?;
    top.finish()?;
    entries.define(library)
}

/// The entries of one file, yet to be read.
pub(super) struct Entries<'s>([Vec<Section<'s>>; 4]);

impl<'s> Entries<'s> {
    pub fn take(top: &mut Section<'s>) -> Result<Self, Fault> {
        Ok(Self([
            top.sections(KINDS[0])?,
            top.sections(KINDS[1])?,
            top.sections(KINDS[2])?,
            top.sections(KINDS[3])?,
        ]))
    }

    pub fn define(self, library: &mut Library) -> Result<(), Fault> {
        let [spells, traits, items, monsters] = self.0;
        for mut entry in spells {
            let (name, base) = heading(&mut entry, &library.spells, |base| library.spell(base))?;
            let unnamed = Power { name: name.clone(), level: Some(0), ..Power::default() };
            let spell = whole(
                entry,
                base.map_or(unnamed, |base| Power { name: name.clone(), ..base }),
                Power::check,
            )?;
            library.spells.push((name, Arc::new(spell)));
        }
        for mut entry in traits {
            let (name, base) = heading(&mut entry, &library.traits, |base| library.feature(base))?;
            let base = Trait { name: name.clone(), ..base.unwrap_or_default() };
            let feature =
                whole(entry, base, |feature| feature.actions.iter().try_for_each(|action| action.check()))?;
            library.traits.push((name, Arc::new(feature)));
        }
        for mut entry in items {
            let (name, base) = heading(&mut entry, &library.items, |base| {
                library.item(base).map(|(_, kind)| Arc::new(kind))
            })?;
            let mut kind =
                entry.over(&base.unwrap_or_default(), |kind| complete_item(library, &mut kind.clone()))?;
            complete_item(library, &mut kind).expect("each key has been checked");
            library.items.push((name, Arc::new(kind)));
        }
        for mut entry in monsters {
            let (name, base) = heading(&mut entry, &library.monsters, |base| library.monster(base))?;
            let stats = stat_block(
                entry,
                StatBlock { name: Some(name.clone()), ..base.unwrap_or_default() },
                library,
            )?;
            library.monsters.push((name, Arc::new(stats)));
        }
        Ok(())
    }
}

/// Reads the files that a scene's `include` names.
pub(super) fn include(
    source: &Source,
    files: Vec<Spanned<String>>,
    library: &mut Library,
) -> Result<(), Fault> {
    if let Some(extra) = files.get(MOST_INCLUDED) {
        return Err(source.fault(extra.span(), format!("a scene includes at most {MOST_INCLUDED} files")));
    }
    files.iter().try_for_each(|file| {
        read_library(
            &Source::read(&source.sibling(file.get_ref()))
                .map_err(|fault| source.fault(file.span(), fault))?,
            library,
        )
    })
}

/// An entry's name, which must be new, and what its `base` names.
fn heading<T: Clone>(
    entry: &mut Section,
    defined: &[(Name, Arc<T>)],
    find: impl Fn(&str) -> Result<Arc<T>, UnknownName>,
) -> Result<(Name, Option<T>), Fault> {
    let (source, name) = (entry.source, entry.require::<Spanned<Name>>("name")?);
    if defined.len() == MOST_ENTRIES {
        return Err(entry.fault(format!("a scene defines at most {MOST_ENTRIES} of each kind of thing")));
    }
    if defined.iter().any(|(other, _)| other == name.get_ref()) {
        return Err(source.fault(name.span(), format!("two of these are named \"{}\"", name.get_ref())));
    }
    let base = entry.take::<Spanned<String>>("base")?;
    let base = base
        .map(|base| find(base.get_ref()).map_err(|unknown| source.fault(base.span(), unknown)))
        .transpose()?;
    Ok((name.into_inner(), base.map(Arc::unwrap_or_clone)))
}

/// Lays an entry over its base, and checks it as a whole, since its keys depend on each other.
fn whole<T: Serialize + DeserializeOwned + Clone>(
    entry: Section,
    base: T,
    check: impl Fn(&T) -> Result<(), String>,
) -> Result<T, Fault> {
    let (source, span) = (entry.source, entry.span.clone());
    let value = entry.over(&base, |_| Ok(()))?;
    check(&value).map(|()| value).map_err(|cause| source.fault(span, cause))
}

fn complete_item(library: &Library, kind: &mut ItemKind) -> Result<(), String> {
    library.complete_spells(&mut kind.spells)?;
    kind.actions.iter().try_for_each(|action| action.check())?;
    match &kind.damage {
        Some(damage) if damage.kind.is_none() => {
            Err(format!("\"{damage}\" needs both dice and a type, such as \"1d6 fire\""))
        }
        _ if kind.weight >= 0.0 => Ok(()),
        _ => Err("a weight cannot be negative".into()),
    }
}

/// The rest of an entry's keys laid over a stat block, with its spells and traits looked up.
pub(super) fn stat_block(entry: Section, mut base: StatBlock, library: &Library) -> Result<StatBlock, Fault> {
    let (source, span) = (entry.source, entry.span.clone());
    if entry.keys().any(|key| key == "actions" || key == "attacks") {
        base.multiattack.clear();
    }
    let mut stats = entry
        .over(&base, |stats| library.complete(&mut stats.clone()).and_then(|()| check_for_slips(stats)))?;
    library
        .complete(&mut stats)
        .and_then(|()| stats.check_multiattack())
        .map_err(|cause| source.fault(span, cause))?;
    Ok(stats)
}

/// A type is free text, so only one that is very like a name with a rule is refused.
fn check_for_slips(stats: &StatBlock) -> Result<(), String> {
    let (kind, with_rules) = (stats.kind.as_str(), ["beast", "humanoid", "undead", "construct", "fiend"]);
    if with_rules.iter().any(|known| likeness(known, kind) > 0.8) {
        look_up("type", kind, with_rules.map(|known| (known, ()))).map_err(|unknown| unknown.to_string())?;
    }
    if stats.load.is_none_or(|load| load >= 0.0) { Ok(()) } else { Err("a load cannot be negative".into()) }
}
