//! A stat block as it is printed, line by line. Every format but the 5e-bits one is read into this.

use std::{collections::BTreeMap, str::FromStr, sync::LazyLock};

use itertools::Itertools;
use regex_lite::Regex;
use serde_json::Value;

use super::{prose::regex, schema::*};
use crate::{
    content::{Aptitude, Challenge, Condition, Library, Size},
    names::fold,
};
#[derive(Debug, Default)]
pub struct Sheet {
    pub name: String,
    /// Such as "Small humanoid (goblinoid), neutral evil".
    pub kind: String,
    pub ac: String,
    pub hp: String,
    pub speed: String,
    pub abilities: [Option<u8>; 6],
    /// Such as "Dex +4, Stealth +6".
    pub bonuses: String,
    pub vulnerabilities: String,
    pub resistances: String,
    /// Damage types and conditions, in any order.
    pub immunities: String,
    pub senses: String,
    pub languages: String,
    pub challenge: String,
    pub entries: Vec<Entry>,
}

#[derive(Debug)]
pub struct Entry {
    pub heading: Heading,
    /// With any "(Recharge 5–6)".
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Traits,
    Actions,
    BonusActions,
    Reactions,
    LegendaryActions,
}

fn first_number<T: FromStr>(text: &str) -> Option<T> {
    text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

impl Sheet {
    pub fn into_monster(self) -> Result<Monster, String> {
        let lacks = |what: &str| {
            format!(
                "{} has no {what} that can be read",
                if self.name.is_empty() { "the stat block" } else { &self.name }
            )
        };
        let kind = self.kind.to_lowercase();
        let (head, subtype) = kind
            .split(',')
            .next()
            .unwrap_or_default()
            .split_once('(')
            .map_or((kind.split(',').next().unwrap_or_default(), None), |(head, _)| {
                (head, kind.split(['(', ')']).nth(1))
            });
        let mut words = head.split_whitespace().peekable();
        let size = words.next().filter(|size| size.parse::<Size>().is_ok()).ok_or_else(|| lacks("size"))?;
        let creature_type = words.skip_while(|word| *word == "or" || word.parse::<Size>().is_ok()).join(" ");
        let abilities = self
            .abilities
            .into_iter()
            .flatten()
            .collect_array()
            .ok_or_else(|| lacks("six ability scores"))?;
        let [strength, dexterity, constitution, intelligence, wisdom, charisma] = abilities;
        let challenge = self
            .challenge
            .split([' ', '('])
            .next()
            .and_then(|cr| cr.parse::<Challenge>().ok())
            .ok_or_else(|| lacks("challenge rating"))?;
        let immunities = defences(&self.immunities);
        let is_a_condition = |word: &String| word.parse::<Condition>().is_ok() || word == "exhaustion";

        let mut lists = Lists {
            proficiencies: proficiencies(&self.bonuses),
            damage_vulnerabilities: defences(&self.vulnerabilities),
            damage_resistances: defences(&self.resistances),
            damage_immunities: immunities.iter().filter(|each| !is_a_condition(each)).cloned().collect(),
            condition_immunities: immunities
                .into_iter()
                .filter(is_a_condition)
                .map(|name| Named { name })
                .collect(),
            languages: Some(self.languages.as_str())
                .filter(|text| text.contains(char::is_alphabetic) && fold(text) != "none")
                .unwrap_or_default()
                .into(),
            ..Lists::default()
        };
        for Entry { heading, name, text } in &self.entries {
            let feature = Feature {
                name: name.parse().map_err(|cause| format!("{}: {cause}", self.name))?,
                usage: usage(name),
                spellcasting: name
                    .to_lowercase()
                    .contains("spellcasting")
                    .then(|| spellcasting(text))
                    .flatten(),
                desc: as_in_2014(text, &self.name),
            };
            match heading {
                _ if feature.spellcasting.is_some() => &mut lists.special_abilities,
                Heading::Traits => &mut lists.special_abilities,
                Heading::Actions => &mut lists.actions,
                Heading::BonusActions => &mut lists.bonus_actions,
                Heading::Reactions => &mut lists.reactions,
                Heading::LegendaryActions => &mut lists.legendary_actions,
            }
            .push(feature);
        }
        Ok(Monster {
            name: self.name.parse().map_err(|_| lacks("name"))?,
            size: size.into(),
            kind: creature_type,
            subtype: subtype.map(str::to_owned),
            armor_class: vec![Armor {
                kind: String::new(),
                value: first_number(&self.ac).ok_or_else(|| lacks("armor class"))?,
                armor: Vec::new(),
            }],
            hit_points: first_number(&self.hp).ok_or_else(|| lacks("hit points"))?,
            speed: distances(&self.speed),
            senses: distances(&self.senses).into_iter().filter(|(sense, _)| sense != "walk").collect(),
            strength,
            dexterity,
            constitution,
            intelligence,
            wisdom,
            charisma,
            challenge_rating: f32::from(challenge.0) / 8.0,
            proficiency_bonus: Some(2 + ((challenge.0 / 8).max(1) - 1) as u8 / 4),
            lists,
        })
    }
}

/// "30 ft., fly 60 ft. (hover)", or the same for senses.
fn distances(line: &str) -> BTreeMap<String, Value> {
    const WAYS: [&str; 9] =
        ["walk", "fly", "swim", "climb", "burrow", "darkvision", "blindsight", "tremorsense", "truesight"];
    let line = line.to_lowercase();
    let read = |part: &str| {
        let (way, rest) = part.trim().split_at(part.trim().find(|c: char| c.is_ascii_digit())?);
        let way =
            if way.is_empty() { "walk" } else { WAYS.into_iter().find(|known| *known == way.trim())? };
        Some((way.to_owned(), Value::from(format!("{} {rest}", first_number::<u32>(rest)?))))
    };
    line.split([',', ';'])
        .filter_map(read)
        .chain(line.contains("hover").then(|| ("hover".into(), true.into())))
        .collect()
}

fn proficiencies(line: &str) -> Vec<Proficiency> {
    let read = |part: &str| {
        let part = part.replace(['−', '–'], "-");
        let (name, bonus) = part.split_at(part.rfind(['+', '-'])?);
        let name = name
            .parse::<Aptitude>()
            .or_else(|_| name.trim().chars().take(3).collect::<String>().parse())
            .ok()?;
        Some(Proficiency {
            value: bonus.replace(' ', "").parse().ok()?,
            proficiency: Named { name: name.to_string() },
        })
    };
    line.split([',', ';']).filter_map(read).collect()
}

/// Each type by itself, except those that share a proviso such as "from nonmagical attacks".
fn defences(line: &str) -> Vec<String> {
    let groups = line.split(';').map(|group| group.trim().trim_end_matches('.').to_lowercase());
    let split = |group: String| match group.contains(" from ") {
        true => vec![group.replace("attacks not made with silvered weapons", "attacks that aren't silvered")],
        false => group.replace(" and ", ",").split(',').map(|each| each.trim().to_owned()).collect(),
    };
    groups.flat_map(split).filter(|each| each.contains(char::is_alphabetic)).collect()
}

fn usage(name: &str) -> Option<Usage> {
    let remark = name.split_once('(')?.1.to_lowercase();
    let (times, min_value) = match () {
        _ if remark.contains("/day") => (first_number(&remark), None),
        _ if remark.starts_with("recharge") => (None, first_number(&remark)),
        _ => return None,
    };
    Some(Usage { kind: String::new(), times, min_value })
}

/// The lists under "Spellcasting", one to a line: "1st level (3 slots): …", "At will: …", "2/day each: …".
fn spellcasting(text: &str) -> Option<Spellcasting> {
    let text = text.to_lowercase().replace(['*', '_', '•'], "");
    let figure = |pattern: &str| regex(pattern).captures(&text).map(|found| found[1].to_owned());
    let ability = figure(r"\b(int|wis|cha)(?:elligence|dom|risma)")?;
    let (mut slots, mut spells) = (BTreeMap::new(), Vec::new());
    let heading =
        regex(r"(cantrips \(at will\)|(\d)\w\w level \((\d+) slots?\)|at will|(\d)/day(?: each)?):");
    let found = heading.captures_iter(&text).collect_vec();
    for (found, list) in found.iter().zip(heading.split(&text).skip(1)) {
        let number = |group: usize| found.get(group).and_then(|digits| digits.as_str().parse::<u8>().ok());
        slots.extend(number(2).map(|level| level.to_string()).zip(number(3)));
        let is_innate = number(2).is_none() && !found[1].starts_with("cantrips");
        let list =
            regex(r"\(.*?\)").replace_all(list.trim().lines().next().unwrap_or_default(), "").into_owned();
        for name in
            list.split(',').map(|name| name.trim_matches([' ', '.', '-'])).filter(|name| !name.is_empty())
        {
            let known = Library::default().spell(name).ok().and_then(|spell| spell.level);
            let usage =
                is_innate.then(|| Usage { kind: "at will".into(), times: number(4), min_value: None });
            spells.push(Spell {
                name: name.into(),
                level: known.or(number(2)).unwrap_or(is_innate.into()),
                usage,
            });
        }
    }
    (!spells.is_empty()).then(|| Spellcasting {
        level: figure(r"(\d+)\w\w-level spellcaster").and_then(|level| level.parse().ok()),
        ability: Named { name: ability },
        dc: figure(r"save dc (\d+)").and_then(|dc| dc.parse().ok()),
        modifier: figure(r"\+(\d+) to hit").and_then(|bonus| bonus.parse().ok()),
        slots,
        spells,
    })
}

/// The 2024 layout's set phrases, put back into those that the one reader of action text knows.
fn as_in_2014(text: &str, name: &str) -> String {
    static REWORDINGS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let table = [
            (r"[*_]", ""),
            (
                r"Attack Roll: (\S+?)(?: to hit)?(?: \(.*?\))?, ((?:reach|range) .*? (?:ft\.|feet)(?: or range .*? (?:ft\.|feet))?)\.? Hit:",
                "Weapon Attack: $1 to hit, $2, one target. Hit:",
            ),
            (
                r"(\w+) Saving Throw: DC (\d+), each creature in an? (\d+-foot) Cone\.",
                "NAME exhales in a $3 cone. Each creature in that area must make a DC $2 $1 saving throw.",
            ),
            (
                r"(\w+) Saving Throw: DC (\d+), each creature in an? (\d+)-foot-long, (\d+)-foot-wide Line\.",
                "NAME exhales in a $3-foot line that is $4 feet wide. Each creature in that line must make a DC $2 $1 saving throw.",
            ),
            (
                r"(\w+) Saving Throw: DC (\d+), each creature in an? (\d+)-foot Emanation originating from [^.]*\.",
                "Each creature within $3 feet of NAME must make a DC $2 $1 saving throw.",
            ),
            (
                r"(\w+) Saving Throw: DC (\d+), one creature [^.]*? can see within (\d+) feet\.",
                "NAME targets one creature it can see within $3 feet of it. The target must make a DC $2 $1 saving throw.",
            ),
            (
                r"saving throw\. Failure: ([^.]*? damage)\. Success: Half damage\.",
                "saving throw, taking $1 on a failed save, or half as much damage on a successful one.",
            ),
            (r"make a (DC \d+ \w+ saving throw)\. Failure: ([^.]*? damage)\.", "succeed on a $1 or take $2."),
            (r"has the Prone condition", "is knocked prone"),
            (r"has the (\w+) condition", "is $1"),
        ];
        table.into_iter().map(|(pattern, wording)| (regex(pattern), wording)).collect()
    });
    let reworded = REWORDINGS
        .iter()
        .fold(text.to_owned(), |text, (pattern, wording)| pattern.replace_all(&text, *wording).into_owned());
    reworded.replace("NAME", &format!("The {name}"))
}
