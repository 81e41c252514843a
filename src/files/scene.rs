//! A scene file: a map, who is on it, the rules, and perhaps a script.

use std::{ops::Range, path::Path, sync::Arc};

use toml::Spanned;

use super::{
    Atlas, Fault, Source,
    allowance::Allowance,
    cast::Casting,
    library::{Entries, include},
    map,
    rule_set::scene_rules,
    section::Section,
    uvtt::{self, Export},
};
use crate::{
    battle::{Boards, Purse, Rules, Sides, Snapshot, WorldState},
    content::{Library, RuleSet},
};

const MOST_MAPS: usize = 16;
const MOST_SCRIPT_LINES: usize = 10_000;

#[derive(Clone, Debug)]
pub struct Scene {
    pub source: Source,
    pub name: String,
    /// A few words for the start screen and the top of the log.
    pub about: Option<String>,
    pub seed: Option<u64>,
    pub script: Vec<ScriptLine>,
    pub opening: Snapshot,
    /// Pictures that it names and had to do without.
    pub missing: Vec<Fault>,
}

#[derive(Clone, Debug)]
pub struct ScriptLine {
    pub text: String,
    /// Its place in the scene's file.
    pub span: Range<usize>,
}

impl Scene {
    pub fn load(path: &Path) -> Result<Self, Fault> {
        Self::read(Source::read(path)?)
    }

    /// Reads a scene, or a Universal VTT map as a scene with nobody in it.
    pub fn read(source: Source) -> Result<Self, Fault> {
        Self::read_under(source, None)
    }

    /// The same with other rules than its own, which may change what its monsters' names mean.
    pub fn read_under(source: Source, other_rules: Option<RuleSet>) -> Result<Self, Fault> {
        Self::read_with(source, other_rules, &mut Atlas::default())
    }

    pub fn read_with(source: Source, other_rules: Option<RuleSet>, atlas: &mut Atlas) -> Result<Self, Fault> {
        atlas.begin_a_scene();
        let file_name = source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if source.is_json() {
            let Export { map, damage } = uvtt::read(&source)?;
            let boards = Boards(vec![map::first(map)]);
            let world = WorldState::new(
                Rules(Arc::new(other_rules.map_or_else(|| scene_rules(&source, None), Ok)?)),
                Sides(Vec::new()),
                boards,
            );
            let opening = Snapshot { creatures: Vec::new(), items: Vec::new(), world };
            return Ok(Self {
                source,
                name: file_name,
                about: None,
                seed: None,
                script: Vec::new(),
                opening,
                missing: damage.into_iter().collect(),
            });
        }

        let mut top = Section::parse(&source)?;
        top.check_format()?;
        let name = top.take::<String>("name")?.filter(|name| !name.trim().is_empty()).unwrap_or(file_name);
        let (about, seed, gold) = (top.take("about")?, top.take("seed")?, top.take("gold")?);
        let script: Option<Spanned<String>> = top.take("script")?;
        let (rules, map) = (top.take_raw("rules"), top.take_raw("map"));
        let (included, entries) = (top.take("include")?.unwrap_or_default(), Entries::take(&mut top)?);
        let (heroes, creatures) = (top.sections("hero")?, top.sections("creature")?);
        let further = top.named_sections("maps")?;
        top.finish()?;

        let rules = other_rules.unwrap_or(scene_rules(&source, rules)?);
        let map = map.ok_or_else(|| top.fault("a scene needs a [map]"))?;
        let mut regions = vec![map::read_first(Section::of(&source, map)?, atlas)?];
        for (name, section) in further {
            if regions.len() == MOST_MAPS || name == regions[0].name {
                return Err(section.fault(format!(
                    "a scene has at most {MOST_MAPS} maps, and only the first is called \"map\""
                )));
            }
            regions.push(map::read_further(name, section, atlas)?);
        }
        let (mut library, mut allowance) = (Library::on(rules.base), Allowance::default());
        include(&source, included, &mut library, &mut allowance)?;
        entries.define(&mut library, &mut allowance)?;
        let mut casting = Casting::new(regions, library, allowance);
        heroes.into_iter().try_for_each(|hero| casting.add_creature(hero, true, atlas))?;
        creatures.into_iter().try_for_each(|creature| casting.add_creature(creature, false, atlas))?;

        let mut lines = script.iter().flat_map(|script| source.lines_of(script));
        let script = (lines.by_ref().take(MOST_SCRIPT_LINES))
            .map(|line| ScriptLine { span: line.span(), text: line.into_inner().to_owned() })
            .collect();
        if let Some(extra) = lines.next() {
            return Err(source.fault(extra.span(), format!("a script has at most {MOST_SCRIPT_LINES} lines")));
        }
        Ok(Self {
            name,
            about,
            seed,
            script,
            opening: casting.finish(rules, Purse(gold)),
            missing: atlas.missing.clone(),
            source: source.clone(),
        })
    }
}
