//! Rule sets: the presets, files, and tables written into a scene.

use std::path::Path;

use include_dir::{Dir, include_dir};
use toml::{Spanned, de::DeValue};

use super::{Fault, Source, fault::ordinary, section::Section};
use crate::{
    content::RuleSet,
    names::{fold, look_up},
};

static PRESETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/rules");

const DEFAULT: &str = "house";
/// The longest chain of `extends`.
const DEEPEST: usize = 16;

/// The name of each built-in rule set.
pub fn presets() -> impl Iterator<Item = &'static str> {
    ["srd5"].into_iter().chain(PRESETS.files().filter_map(|file| file.path().file_stem()?.to_str()))
}

/// A preset, or a file.
pub fn named_rule_set(name: &str) -> Result<RuleSet, Fault> {
    named(name, Path::new(name), 0, |cause| Fault::new(Path::new(name), cause))
}

pub fn read_rule_set(source: &Source) -> Result<RuleSet, Fault> {
    read_file(source, 0)
}

/// Tells a rule set from a scene, by whether it has a rule set's keys and no map.
pub fn is_rule_set(source: &Source) -> bool {
    let switches = RuleSet::default().switches();
    let is_switch = |key: String| key == "extends" || switches.iter().any(|switch| fold(&switch.key) == key);
    Section::parse(source).is_ok_and(|top| top.keys().all(|key| key != "map") && top.keys().any(is_switch))
}

/// A scene's `rules`.
pub(super) fn scene_rules<'s>(
    source: &'s Source,
    value: Option<Spanned<DeValue<'s>>>,
) -> Result<RuleSet, Fault> {
    let Some(value) = value else { return named_rule_set(DEFAULT) };
    match value.get_ref() {
        DeValue::String(name) => {
            named(name, &source.sibling(name), 0, |cause| source.fault(value.span(), cause))
        }
        _ => layer(Section::of(source, value)?, None, 0),
    }
}

fn named(name: &str, path: &Path, depth: usize, blame: impl Fn(String) -> Fault) -> Result<RuleSet, Fault> {
    if depth > DEEPEST {
        return Err(blame(format!("rule sets extend each other in a circle, or more than {DEEPEST} deep")));
    }
    match look_up("rule set", name, presets().map(|preset| (preset, preset))) {
        Ok(preset) => {
            match PRESETS.get_file(format!("{preset}.toml")).and_then(|file| file.contents_utf8()) {
                Some(text) => read_file(&Source::new(preset, text), 0),
                None => Ok(RuleSet::default()),
            }
        }
        Err(unknown) if !path.exists() && path.extension().is_none() => Err(blame(unknown.to_string())),
        Err(_) => read_file(
            &ordinary(path).and_then(Source::read).map_err(|fault| blame(fault.to_string()))?,
            depth,
        ),
    }
}

fn read_file(source: &Source, depth: usize) -> Result<RuleSet, Fault> {
    let mut top = Section::parse(source)?;
    top.check_format()?;
    layer(top, source.path.file_stem().and_then(|stem| stem.to_str()), depth)
}

fn layer(mut section: Section, name: Option<&str>, depth: usize) -> Result<RuleSet, Fault> {
    let source = section.source;
    let mut base = match section.take::<Spanned<String>>("extends")? {
        Some(parent) => named(parent.get_ref(), &source.sibling(parent.get_ref()), depth + 1, |cause| {
            source.fault(parent.span(), cause)
        })?,
        None => named_rule_set(DEFAULT)?,
    };
    base.name = name.map_or_else(|| format!("amended {}", base.name), str::to_owned);
    let span = section.span.clone();
    let rules = section.over(&base, |_| Ok(()))?;
    rules.check().map(|()| rules).map_err(|why| source.fault(span, why))
}

/// A rule set as a file, each switch under its explanation. With a `base` it extends that preset
/// and holds only what differs; with none it spells out everything.
pub fn write_rule_set(rules: &RuleSet, base: Option<&RuleSet>) -> String {
    let inherited = base.map(RuleSet::switches).unwrap_or_default();
    let mut text = format!("extends = {}\n", toml::Value::from(base.map_or("srd5", |base| &base.name)));
    for switch in rules.switches().iter().filter(|switch| !inherited.contains(switch)) {
        text += &format!("\n# {}\n", switch.explanation);
        if switch.value.is_str() {
            text += &format!("# One of: {}\n", itertools::join(&switch.options, ", "));
        }
        text += &format!("{} = {}\n", switch.key, switch.value);
    }
    if base.map_or(rules.lingering_injuries, |base| base.injuries != rules.injuries) {
        let rows = rules.injuries.rows().iter().filter_map(|row| toml::Value::try_from(row).ok());
        text += "\n# The d20 table of lingering injuries.\ninjuries = [\n";
        text.extend(rows.map(|row| format!("  {row},\n")));
        text += "]\n";
    }
    text
}
