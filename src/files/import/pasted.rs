//! A stat block pasted as plain text, in the 2014 or the 2024 layout.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::{
    prose::regex,
    sheet::{Entry, Heading, Sheet},
};
use crate::{content::Ability, names::fold};

type Field = fn(&mut Sheet) -> &mut String;

/// For text that comes before any name.
const UNNAMED: &str = "Unnamed";

/// Where one label begins another, the longer comes first.
const LABELS: [(&str, Field); 18] = [
    ("armor class", |sheet| &mut sheet.ac),
    ("ac", |sheet| &mut sheet.ac),
    ("hit points", |sheet| &mut sheet.hp),
    ("hp", |sheet| &mut sheet.hp),
    ("speed", |sheet| &mut sheet.speed),
    ("saving throws", |sheet| &mut sheet.bonuses),
    ("skills", |sheet| &mut sheet.bonuses),
    ("damage vulnerabilities", |sheet| &mut sheet.vulnerabilities),
    ("vulnerabilities", |sheet| &mut sheet.vulnerabilities),
    ("damage resistances", |sheet| &mut sheet.resistances),
    ("resistances", |sheet| &mut sheet.resistances),
    ("damage immunities", |sheet| &mut sheet.immunities),
    ("condition immunities", |sheet| &mut sheet.immunities),
    ("immunities", |sheet| &mut sheet.immunities),
    ("senses", |sheet| &mut sheet.senses),
    ("languages", |sheet| &mut sheet.languages),
    ("challenge", |sheet| &mut sheet.challenge),
    ("cr", |sheet| &mut sheet.challenge),
];

pub fn sheet(text: &str) -> Result<Sheet, String> {
    let text = text.replace(['*', '_', '#', '|'], " ").replace(['−', '–'], "-");
    let lines = text
        .lines()
        .map(|line| line.trim_start_matches('>').split_whitespace().join(" "))
        .filter(|line| line.contains(char::is_alphanumeric) && !line.starts_with("```"));
    let mut lines = lines.peekable();
    let mut sheet = Sheet {
        name: lines.next().unwrap_or_default(),
        kind: lines.next().unwrap_or_default(),
        ..Sheet::default()
    };

    // The figures end with the challenge rating. A line with no label goes on from the last, or is of the abilities' table.
    let (mut last, mut table) = (None::<Field>, String::new());
    while let Some(line) = lines.next_if(|line| sheet.challenge.is_empty() && heading(line).is_none()) {
        let labelled = LABELS.iter().find_map(|&(label, field)| Some((field, after(&line, label)?)));
        let is_of_the_table = ["str", "mod", "ability"].iter().any(|word| after(&line, word).is_some());
        last = labelled
            .map(|(field, _)| field)
            .or(last.filter(|_| !is_of_the_table && after(&line, "gear").is_none()));
        match (labelled, last) {
            (Some((field, rest)), _) => {
                let field = field(&mut sheet);
                *field += &format!("{}{rest}", if field.is_empty() { "" } else { "; " });
            }
            (None, Some(field)) => *field(&mut sheet) += &format!(" {line}"),
            (None, None) => table += &format!(" {line}"),
        }
    }
    if sheet.ac.is_empty() && sheet.hp.is_empty() {
        return Err("this is neither JSON nor a stat block: no line begins with AC or hit points".into());
    }
    read_abilities(&table, &mut sheet);

    let mut under = Heading::Traits;
    for line in lines {
        let is_between = sheet.entries.last().is_none_or(|last| {
            last.heading != under
                || last.name == UNNAMED
                || last.text.ends_with(['.', ')'])
                || last.name.contains("pellcasting")
        });
        let is_an_option = sheet
            .entries
            .last()
            .is_some_and(|last| last.heading == under && last.text.contains("one of the following"));
        match (heading(&line), entry(&line).filter(|_| is_between && !is_an_option), sheet.entries.last_mut())
        {
            (Some(heading), ..) => under = heading,
            (None, Some((name, text)), _) => {
                sheet.entries.push(Entry { heading: under, name: name.into(), text: text.into() })
            }
            (None, None, Some(last)) if last.heading == under => {
                last.text += &format!(
                    "{}{line}",
                    if is_an_option && is_between && entry(&line).is_some() { "\n" } else { " " }
                )
            }
            // The words that introduce legendary actions, and a figure that follows from the challenge.
            (None, None, _)
                if under == Heading::LegendaryActions || after(&line, "proficiency bonus").is_some() => {}
            (None, None, _) => sheet.entries.push(Entry { heading: under, name: UNNAMED.into(), text: line }),
        }
    }
    Ok(sheet)
}

/// What follows a label that begins the line.
fn after<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let (head, rest) = line.split_at_checked(label.len())?;
    (head.eq_ignore_ascii_case(label) && !rest.starts_with(char::is_alphabetic))
        .then(|| rest.trim_start_matches([':', ' ']))
}

fn heading(line: &str) -> Option<Heading> {
    Some(match fold(line).trim_end_matches(':') {
        "traits" => Heading::Traits,
        "actions" => Heading::Actions,
        "bonus actions" => Heading::BonusActions,
        "reactions" => Heading::Reactions,
        "legendary actions" => Heading::LegendaryActions,
        _ => return None,
    })
}

/// A name is a few words, perhaps with a remark in brackets, and a full stop. It is told from a sentence by
/// its capitals, in a script that has any, or else by what follows.
fn entry(line: &str) -> Option<(&str, &str)> {
    const SMALL: [&str; 8] = ["of", "the", "and", "in", "to", "from", "with", "or"];
    static NAMED: LazyLock<Regex> =
        LazyLock::new(|| regex(r"^(([^ .,:;()]+(?: [^ .,:;()]+){0,4})(?: \([^)]*\))?) ?\.(?: (.*))?$"));
    static TELLING: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i)^[^.]*(?:\(recharge|/day\)|\. (?:melee|ranged) )"));
    let found = NAMED.captures(line)?;
    let is_raised =
        |word: &str| word.starts_with(|first: char| first.is_alphabetic() && !first.is_lowercase());
    let is_a_title =
        is_raised(line) && found[2].split(' ').all(|word| is_raised(word) || SMALL.contains(&word));
    (is_a_title || TELLING.is_match(line))
        .then_some((found.get(1)?.as_str(), found.get(3).map_or("", |text| text.as_str())))
}

/// Scores are the numbers with no sign. In 2024 each is followed by its modifier and its save.
fn read_abilities(table: &str, sheet: &mut Sheet) {
    static ROW: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:^|[ )a-zA-Z])(\d+)(?: ?\(?([+-]\d+)\)?)?(?: ([+-]\d+))?"));
    for ((found, score), ability) in ROW.captures_iter(table).zip(&mut sheet.abilities).zip(Ability::ALL) {
        *score = found[1].parse().ok();
        if let Some(save) =
            found.get(3).filter(|save| Some(save.as_str()) != found.get(2).map(|modifier| modifier.as_str()))
        {
            sheet.bonuses += &format!(", {ability} {}", save.as_str());
        }
    }
}
