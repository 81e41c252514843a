//! Converting a monster in the 5e-bits shape. Its fields give the plain figures; for anything that it does, its
//! text is trusted over them.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use super::{
    Imported, Kind, Manual, Prose,
    multiattack::Routines,
    phrases::{self, Reading},
    prose::Speaker,
    schema::{Armor, Feature, Monster, Proficiency, Spell, Spellcasting},
};
use crate::{
    content::{Ability, Aptitude, DamageType, Library, Power, Quality, Skill, StatBlock, Trait},
    names::{Name, fold},
};

/// The mounts that the SRD sells, which it takes to be trained.
const DOMESTICATED: [&str; 8] =
    ["camel", "draft horse", "elephant", "mastiff", "mule", "pony", "riding horse", "warhorse"];

pub fn convert(monsters: &[Monster], prose: Prose) -> Result<Imported, String> {
    if let Some(twice) = monsters.iter().duplicates_by(|monster| monster.name.folded()).next() {
        return Err(format!("two monsters are named \"{}\"", twice.name));
    }
    // "Werewolf, Wolf Form" speaks of the attacks of "Werewolf, Human Form".
    let kin = |monster: &Monster| monster.name.folded().split(',').next().map(str::to_owned);
    let forms = monsters
        .iter()
        .flat_map(|monster| {
            monster.lists.actions.iter().map(move |action| (kin(monster), action.name.folded().to_owned()))
        })
        .into_group_map();
    let mut imported = Imported::default();
    for monster in monsters {
        let mut conversion = Conversion {
            monster,
            prose,
            speaker: Speaker::new(monster.name.as_str(), &monster.kind),
            actions: Vec::new(),
            traits: Vec::new(),
            manual: Vec::new(),
        };
        let stats = conversion.convert(forms.get(&kin(monster)).map_or(&[], Vec::as_slice));
        imported.monsters.push(stats.map_err(|cause| format!("{}: {cause}", monster.name))?);
        imported.actions += monster.lists.actions.len();
        imported.manual.append(&mut conversion.manual);
    }
    Ok(imported)
}

struct Conversion<'a> {
    monster: &'a Monster,
    prose: Prose,
    speaker: Speaker,
    actions: Vec<Power>,
    traits: Vec<Trait>,
    manual: Vec<Manual>,
}

type Converted<T = ()> = Result<T, Box<dyn std::error::Error>>;

impl Conversion<'_> {
    fn convert(&mut self, other_forms: &[String]) -> Converted<StatBlock> {
        let lists = &self.monster.lists;
        let mut stats = self.figures()?;
        self.proficiencies(&mut stats)?;
        self.defences(&mut stats)?;
        let (multiattacks, actions): (Vec<_>, Vec<_>) =
            lists.actions.iter().partition(|action| action.name.folded() == "multiattack");
        actions.into_iter().try_for_each(|action| self.action(action, Kind::Action))?;
        for multiattack in multiattacks {
            let routines = Routines::read(&multiattack.desc, &self.speaker, &self.actions, other_forms);
            stats.multiattack = routines.written().unique().map(|routine| routine.parse()).try_collect()?;
            let manual_part = self
                .actions
                .iter()
                .find(|action| action.note.is_some() && routines.names().any(|name| name == action.family()));
            match manual_part
                .map(|action| format!("It includes {}.", action.name))
                .filter(|_| routines.unread.is_empty())
            {
                Some(text) => drop(self.leave(multiattack, Kind::Action, text)),
                None if routines.unread.is_empty() => {}
                None => {
                    let note = self.leave(multiattack, Kind::Action, routines.unread);
                    self.traits.push(Trait { name: Name::new("multiattack"), note, ..Trait::default() });
                }
            }
        }
        lists.bonus_actions.iter().try_for_each(|action| self.action(action, Kind::Bonus))?;
        lists.reactions.iter().try_for_each(|action| self.action(action, Kind::Reaction))?;
        lists.legendary_actions.iter().try_for_each(|action| self.action(action, Kind::Legendary))?;
        for feature in &lists.special_abilities {
            match &feature.spellcasting {
                Some(casting) => spellcasting(casting, &mut stats)?,
                None => self.feature(feature)?,
            }
        }
        if DOMESTICATED.contains(&self.monster.name.folded()) {
            self.traits.push(Trait { name: Name::new(StatBlock::TRAINED_MOUNT), ..Trait::default() });
        }
        stats.actions = self.actions.drain(..).map(Arc::new).collect();
        stats.traits = self.traits.drain(..).map(Arc::new).collect();
        Library::default().complete(&mut stats.clone())?;
        stats.check_multiattack()?;
        Ok(stats)
    }

    fn figures(&mut self) -> Converted<StatBlock> {
        let monster = self.monster;
        let (kind, mut tags) = match monster.kind.starts_with("swarm") {
            true => ("beast", vec!["swarm"]),
            false => (
                monster.kind.as_str(),
                monster
                    .subtype
                    .iter()
                    .flat_map(|tags| tags.split(", "))
                    .filter(|&tag| tag != "any race")
                    .collect(),
            ),
        };
        tags.extend(monster.armor_class.iter().flat_map(Armor::tags).unique());
        // An AC that rests on a spell or a condition is not the one that it starts with.
        let usual =
            monster.armor_class.iter().filter(|armor| !matches!(armor.kind.as_str(), "spell" | "condition"));
        let mut stats = json!({
            "name": monster.name.as_str().to_lowercase(), "size": monster.size, "type": kind, "tags": tags,
            "cr": match monster.challenge_rating {
                fraction @ 0.1..0.9 => format!("1/{}", (1.0 / fraction).round()),
                whole => whole.to_string(),
            },
            "hp": monster.hit_points, "ac": usual.map(|armor| armor.value).max().ok_or("it has no armor class")?, "speed": 0,
            "abilities": { "str": monster.strength, "dex": monster.dexterity, "con": monster.constitution, "int": monster.intelligence, "wis": monster.wisdom, "cha": monster.charisma },
            "proficiency": monster.proficiency_bonus.unwrap_or(2),
            "condition_immune": monster.lists.condition_immunities.iter().map(|each| fold(&each.name)).collect_vec(),
            "languages": languages(&monster.lists.languages),
        });
        for (key, value) in monster.speed.iter().chain(&monster.senses) {
            let text = value.as_str().unwrap_or_default();
            if let Some(feet) = text.split(' ').next().and_then(|feet| feet.parse::<u32>().ok()) {
                stats[if key == "walk" { "speed" } else { key }] = feet.into();
            }
            if key == "hover" || text.contains("blind beyond") {
                self.give(
                    if key == "hover" { "hover" } else { "eyeless" },
                    if key == "hover" { "hover" } else { "eyeless" },
                )?;
            }
        }
        Ok(serde_json::from_value(stats)?)
    }

    fn give(&mut self, name: &str, quality: &str) -> Converted {
        if self.traits.iter().all(|each| each.name.folded() != name) {
            self.traits.push(Trait { name: Name::new(name), ..Trait::default() });
        }
        let quality = quality.parse()?;
        self.traits
            .iter_mut()
            .find(|each| each.name.folded() == name)
            .into_iter()
            .for_each(|each| each.give.push(Clone::clone(&quality)));
        Ok(())
    }

    /// A bonus that neither proficiency nor expertise explains is kept as a trait.
    fn proficiencies(&mut self, stats: &mut StatBlock) -> Converted {
        for Proficiency { value, proficiency } in &self.monster.lists.proficiencies {
            let aptitude: Aptitude = proficiency.name.rsplit(": ").next().unwrap_or_default().parse()?;
            let (bonus, proficiency) = (
                i32::from(*value) - (i32::from(stats.abilities[aptitude.ability()] / 2) - 5),
                i32::from(stats.proficiency),
            );
            let (explained, rolls) = match aptitude {
                Aptitude::Ability(ability) => {
                    (add::<Ability>(&mut stats.saves, ability, proficiency), "saves")
                }
                Aptitude::Skill(skill) if bonus >= 2 * proficiency => (
                    add(&mut stats.skills, skill, proficiency)
                        + add::<Skill>(&mut stats.expertise, skill, proficiency),
                    "checks",
                ),
                Aptitude::Skill(skill) => (add(&mut stats.skills, skill, proficiency), "checks"),
            };
            if bonus != explained {
                self.give("listed bonus", &format!("{:+} to {rolls} if {aptitude}", bonus - explained))?;
            }
        }
        Ok(())
    }

    fn defences(&mut self, stats: &mut StatBlock) -> Converted {
        let lists = &self.monster.lists;
        let all = [
            ("resist", &lists.damage_resistances, &mut stats.resist),
            ("immune", &lists.damage_immunities, &mut stats.immune),
            ("vulnerable", &lists.damage_vulnerabilities, &mut stats.vulnerable),
        ];
        for (defence, entries, plain) in all {
            for entry in entries {
                let (kinds, from) = entry.split_once(" from ").unwrap_or((entry, ""));
                let proviso = match from.replace("attacks", "weapons").as_str() {
                    "" if let Ok(kind) = kinds.parse::<DamageType>() => {
                        plain.insert(kind);
                        continue;
                    }
                    "spells" => "spell".into(),
                    "nonmagical weapons" => "weapon, not magic".into(),
                    other if let Some(metal) = other.strip_prefix("nonmagical weapons that aren't ") => {
                        format!("weapon, not magic, not {metal}")
                    }
                    _ => String::new(),
                };
                let quality =
                    format!("{defence} {} if {proviso}", if kinds == "damage" { "all" } else { kinds });
                if quality.parse::<Quality>().is_ok() {
                    self.give("defences", &quality)?;
                } else {
                    let feature = Feature {
                        name: Name::new(&format!("{defence} at times")),
                        desc: entry.clone(),
                        usage: None,
                        spellcasting: None,
                    };
                    let note = self.leave(&feature, Kind::Trait, entry.clone());
                    self.traits.push(Trait { name: feature.name, note, ..Trait::default() });
                }
            }
        }
        Ok(())
    }

    /// Lists something as the GM's, and returns its note.
    fn leave(&mut self, feature: &Feature, kind: Kind, text: String) -> Option<String> {
        let note = if self.prose == Prose::Kept { text.clone() } else { String::new() };
        self.manual.push(Manual {
            creature: self.monster.name.to_string(),
            name: feature.name.to_string(),
            kind,
            text,
        });
        Some(note)
    }

    fn action(&mut self, feature: &Feature, kind: Kind) -> Converted {
        let (name, remark) = bare_name(feature);
        // The 2024 layout lists as bonus actions some that are traits with a rule.
        if kind == Kind::Bonus && Library::default().feature(&name).is_ok() {
            return self.feature(feature);
        }
        // A choice of breaths is an action for each, with one recharge between them.
        let options = feature
            .desc
            .lines()
            .skip(1)
            .filter(|_| feature.desc.contains("one of the following"))
            .filter_map(|line| line.split_once(". "));
        let options =
            options.map(|(option, text)| (option.to_lowercase(), text, Some(Name::new(&name)))).collect_vec();
        let mut unread = Vec::new();
        for (name, text, pool) in
            if options.is_empty() { vec![(name, feature.desc.as_str(), None)] } else { options }
        {
            let Reading { mut powers, also, unread: rest } =
                phrases::read(text, &self.speaker, &self.actions);
            let rest = if text.contains(char::is_alphanumeric) { rest } else { "It has no text.".into() };
            powers.resize_with(powers.len().max(1), Power::default);
            let inherited = powers
                .iter()
                .find(|power| power.note.is_some())
                .map(|power| format!("It includes {}.", power.name));
            let is_a_choice = powers.iter().filter(|power| !power.name.folded().is_empty()).count() > 1;
            for mut power in powers {
                let own = match power.name.as_str() {
                    suffix if suffix.starts_with('(') => format!("{name} {suffix}"),
                    copied if is_a_choice => copied.to_owned(),
                    _ => name.clone(),
                };
                let is_taken =
                    kind == Kind::Legendary && self.actions.iter().any(|action| action.family() == own);
                power.name = Name::new(&if is_taken { format!("legendary {own}") } else { own });
                power.pool = pool.clone();
                power.uses =
                    feature.usage.as_ref().map(|usage| usage.written().parse()).transpose()?.or(power.uses);
                power.takes = match kind {
                    Kind::Legendary => {
                        Some(format!("legendary {}", remark.split(' ').nth(1).unwrap_or("1")).parse()?)
                    }
                    Kind::Bonus => Some("bonus".parse()?),
                    Kind::Reaction => Some("reaction".parse()?),
                    Kind::Action | Kind::Trait => power.takes,
                };
                if !rest.is_empty() {
                    power.note = Some(if self.prose == Prose::Kept { rest.clone() } else { String::new() });
                }
                self.actions.push(power);
            }
            self.traits.extend((!also.is_bare()).then(|| Trait { name: Name::new(&name), ..also }));
            unread.extend(Some(rest).filter(|rest| !rest.is_empty()).or(inherited));
        }
        if !unread.is_empty() {
            self.leave(feature, kind, unread.join(" "));
        }
        Ok(())
    }

    /// By its own words if they can be read, or else by its name.
    fn feature(&mut self, feature: &Feature) -> Converted {
        let name = Name::new(&bare_name(feature).0);
        let Reading { powers, mut also, unread } = phrases::read(&feature.desc, &self.speaker, &self.actions);
        if let Ok(known) = Library::default().feature(name.as_str())
            && !unread.is_empty()
        {
            self.manual.extend(known.note.iter().map(|note| Manual {
                creature: self.monster.name.to_string(),
                name: feature.name.to_string(),
                kind: Kind::Trait,
                text: note.clone(),
            }));
            self.traits.push(Trait { name, ..Trait::default() });
            return Ok(());
        }
        for mut power in powers {
            power.uses =
                feature.usage.as_ref().map(|usage| usage.written().parse()).transpose()?.or(power.uses);
            also.actions.push(Arc::new(power));
        }
        let note = if unread.is_empty() { None } else { self.leave(feature, Kind::Trait, unread) };
        // One that its attacks already count needs no entry.
        self.traits.extend(Some(Trait { name, note, ..also }).filter(|read| !read.is_bare()));
        Ok(())
    }
}

/// Without the remark in brackets that may follow it, and that remark.
fn bare_name(feature: &Feature) -> (String, String) {
    let name = feature.name.as_str().to_lowercase();
    name.split_once(" (").map_or((name.clone(), String::new()), |(name, remark)| {
        (name.into(), Some(remark).filter(|remark| remark.starts_with("costs")).unwrap_or_default().into())
    })
}

fn add<T: enumset::EnumSetType>(set: &mut enumset::EnumSet<T>, member: T, worth: i32) -> i32 {
    set.insert(member);
    worth
}

fn spellcasting(casting: &Spellcasting, stats: &mut StatBlock) -> Converted {
    stats.spell_ability = Some(casting.ability.name.parse()?);
    (stats.spell_dc, stats.spell_attack, stats.level) =
        (casting.dc, casting.modifier, casting.level.or(stats.level));
    let slots = (1..=Power::HIGHEST_LEVEL)
        .map(|level| casting.slots.get(&level.to_string()).copied().unwrap_or(0))
        .collect_vec();
    if let Some(highest) = slots.iter().rposition(|&count| count > 0) {
        stats.slots = slots[..=highest].to_vec();
    }
    for Spell { name, level, usage } in &casting.spells {
        let uses = usage
            .as_ref()
            .filter(|usage| *level > 0 || usage.times.is_some())
            .map(|usage| usage.written().parse())
            .transpose()?;
        let known = Library::default().spell(name).is_ok();
        let unknown = Power { level: Some(*level), note: Some(String::new()), ..Power::default() };
        stats.spells.push(Arc::new(Power {
            name: name.to_lowercase().parse()?,
            uses,
            ..if known { Power::default() } else { unknown }
        }));
    }
    Ok(())
}

/// What it speaks or only understands. Any that are left to the GM to choose come out as "any".
fn languages(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace(" and ", ", ").replace("understands ", "");
    let listed = text.split(',').map(|entry| entry.split(" but ").next().unwrap_or(entry).trim());
    let named =
        listed.filter(|entry| !entry.is_empty() && !entry.starts_with("telepathy")).map(|entry| match entry
            .split(' ')
            .count()
        {
            _ if entry.contains("common") => "common",
            1 | 2 => entry,
            _ => "any",
        });
    named.unique().map(str::to_owned).collect()
}
