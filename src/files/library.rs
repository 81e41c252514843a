//! `[[spell]]`, `[[trait]]`, `[[item]]` and `[[monster]]`: in a scene, or in a file that it includes.

use std::sync::Arc;

use serde::{Serialize, de::DeserializeOwned};
use toml::Spanned;

use super::{Fault, Source, allowance::Allowance, fault::ordinary, section::Section};
use crate::{
    content::{ItemKind, Library, Power, StatBlock, Trait},
    names::{Name, UnknownName, likeness, look_up},
};

const KINDS: [&str; 4] = ["spell", "trait", "item", "monster"];
const MOST_INCLUDED: usize = 64;
pub(super) const MOST_ENTRIES: usize = 5000;

/// Tells such a file from a scene, by its having entries and no map.
pub fn is_library(source: &Source) -> bool {
    Section::parse(source).is_ok_and(|top| {
        top.keys().any(|key| KINDS.contains(&&*key))
            && top.keys().all(|key| key == "format" || KINDS.contains(&&*key))
    })
}

pub fn read_library(source: &Source, library: &mut Library) -> Result<(), Fault> {
    read_within(source, library, &mut Allowance::default())
}

fn read_within(source: &Source, library: &mut Library, allowance: &mut Allowance) -> Result<(), Fault> {
    let mut top = Section::parse(source)?;
    top.check_format()?;
    let entries = Entries::take(&mut top)?;
    top.finish()?;
    entries.define(library, allowance)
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

    pub fn define(self, library: &mut Library, allowance: &mut Allowance) -> Result<(), Fault> {
        let [spells, traits, items, monsters] = self.0;
        for mut entry in spells {
            let (heading, base) = Heading::read(&mut entry, &library.spells, |base| library.spell(base))?;
            let base = base.unwrap_or(Power { level: Some(0), ..Power::default() });
            let spell = whole(entry, Power { name: heading.name(), ..base }, Power::check)?;
            library.spells.push(heading.over(spell, allowance)?);
        }
        for mut entry in traits {
            let (heading, base) = Heading::read(&mut entry, &library.traits, |base| library.feature(base))?;
            let base = Trait { name: heading.name(), ..base.unwrap_or_default() };
            let feature =
                whole(entry, base, |feature| feature.actions.iter().try_for_each(|action| action.check()))?;
            library.traits.push(heading.over(feature, allowance)?);
        }
        for mut entry in items {
            let (heading, base) = Heading::read(&mut entry, &library.items, |base| {
                library.item(base).map(|(_, kind)| Arc::new(kind))
            })?;
            let mut kind =
                entry.over(&base.unwrap_or_default(), |kind| complete_item(library, &mut kind.clone()))?;
            complete_item(library, &mut kind).expect("each key has been checked");
            library.items.push(heading.over(kind, allowance)?);
        }
        for mut entry in monsters {
            let (heading, base) = Heading::read(&mut entry, &library.monsters, |base| library.monster(base))?;
            let base = StatBlock { name: Some(heading.name()), ..base.unwrap_or_default() };
            let stats = stat_block(entry, base, library)?;
            library.monsters.push(heading.over(stats, allowance)?);
        }
        Ok(())
    }
}

/// Reads the files that a scene's `include` names.
pub(super) fn include(
    source: &Source,
    files: Vec<Spanned<String>>,
    library: &mut Library,
    allowance: &mut Allowance,
) -> Result<(), Fault> {
    if let Some(extra) = files.get(MOST_INCLUDED) {
        return Err(source.fault(extra.span(), format!("a scene includes at most {MOST_INCLUDED} files")));
    }
    files.iter().try_for_each(|file| {
        let included = ordinary(&source.sibling(file.get_ref())).and_then(Source::read);
        read_within(&included.map_err(|fault| source.fault(file.span(), fault))?, library, allowance)
    })
}

/// An entry's name, and where it stands.
struct Heading<'s>(Spanned<Name>, &'s Source);

impl<'s> Heading<'s> {
    /// With what its `base` names. The name must be new.
    fn read<T: Clone>(
        entry: &mut Section<'s>,
        defined: &[(Name, Arc<T>)],
        find: impl Fn(&str) -> Result<Arc<T>, UnknownName>,
    ) -> Result<(Self, Option<T>), Fault> {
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
        Ok((Self(name, source), base.map(Arc::unwrap_or_clone)))
    }

    fn name(&self) -> Name {
        self.0.get_ref().clone()
    }

    /// The finished entry, if the scene has room for it.
    fn over<T: Serialize>(self, content: T, allowance: &mut Allowance) -> Result<(Name, Arc<T>), Fault> {
        let Self(name, source) = self;
        allowance.spend_on(&content).map_err(|cause| source.fault(name.span(), cause))?;
        Ok((name.into_inner(), Arc::new(content)))
    }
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
