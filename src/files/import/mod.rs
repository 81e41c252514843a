//! Turning other people's stat blocks into Wargrid's own.

mod formats;
mod multiattack;
mod pasted;
mod phrases;
mod prose;
mod schema;
mod sheet;
mod srd;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use toml::Value;

use super::{Fault, Source, check_size, library::MOST_ENTRIES};
use crate::content::StatBlock;

const MOST_MEGABYTES: usize = 32;

#[derive(Debug, Default)]
pub struct Imported {
    pub monsters: Vec<StatBlock>,
    /// Multiattack counts as one, and so does a choice of breaths.
    pub actions: usize,
    /// Whatever is left, wholly or partly, to the GM.
    pub manual: Vec<Manual>,
}

#[derive(Debug, PartialEq, Eq, serde::Serialize)]
pub struct Manual {
    pub creature: String,
    pub name: String,
    pub kind: Kind,
    /// The part that was not understood.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, serde::Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Action,
    Bonus,
    Legendary,
    Reaction,
    Trait,
}

/// What becomes of the sentences that are not automated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prose {
    /// They are the note that the GM is shown.
    Kept,
    Dropped,
}

impl Imported {
    /// Reads one monster or a list of them, as JSON in any of the known formats, or one as plain text.
    pub fn read(source: &Source, prose: Prose) -> Result<Self, Fault> {
        let fault = |cause| Fault::new(&source.path, cause);
        check_size("a file of stat blocks", source.text.len(), MOST_MEGABYTES).map_err(fault)?;
        let monsters = if source.text.trim_start().starts_with(['{', '[']) {
            let file: serde_json::Value = serde_json::from_str(&source.text).map_err(|error| {
                Fault::on_line(&source.path, error.line(), format!("this is not JSON: {error}"))
            })?;
            let blocks = file.get("monster").or(file.get("results")).unwrap_or(&file);
            let blocks = blocks.as_array().map_or(std::slice::from_ref(blocks), Vec::as_slice);
            if blocks.len() > MOST_ENTRIES {
                return Err(fault(format!("a file holds at most {MOST_ENTRIES} stat blocks")));
            }
            blocks.iter().enumerate().map(monster).try_collect().map_err(fault)?
        } else {
            check_length(&source.text).map_err(fault)?;
            vec![pasted::sheet(&source.text).and_then(sheet::Sheet::into_monster).map_err(fault)?]
        };
        srd::convert(&monsters, prose).map_err(fault)
    }

    /// The actions of which every effect resolves by itself.
    pub fn automated(&self) -> usize {
        self.actions - self.manual.iter().filter(|manual| manual.kind == Kind::Action).count()
    }

    /// As a file that a scene can include.
    pub fn to_toml(&self) -> String {
        let usual = table_of(&StatBlock::default());
        let entries = self.monsters.iter().map(|monster| {
            let keys = table_of(monster)
                .into_iter()
                .filter(|(key, value)| usual.get(key) != Some(value) || key == "type");
            format!(
                "[[monster]]\n{}",
                keys.map(|(key, value)| format!("{key} = {}\n", laid_out(value))).join("")
            )
        });
        entries.format("\n").to_string()
    }
}

fn monster((index, block): (usize, &serde_json::Value)) -> Result<schema::Monster, String> {
    // Text that was copied from a web page has spaces of several kinds.
    let text = block.to_string().replace(char::is_whitespace, " ");
    check_length(&text).map_err(|cause| format!("entry {}: {cause}", index + 1))?;
    let block = &text.parse::<serde_json::Value>().map_err(|error| error.to_string())?;
    let unknown = |error| {
        format!(
            "entry {} is no stat block of 5etools, Open5e, Improved Initiative or 5e-bits: {error}",
            index + 1
        )
    };
    formats::sheet(block)
        .map_or_else(|| serde::Deserialize::deserialize(block).map_err(unknown), sheet::Sheet::into_monster)
}

/// Reading prose takes more than linear time.
fn check_length(block: &str) -> Result<(), String> {
    const KILOBYTES: usize = 64;
    if block.len() > KILOBYTES << 10 {
        Err(format!("a stat block is at most {KILOBYTES} KB"))
    } else {
        Ok(())
    }
}

fn table_of(stats: &StatBlock) -> toml::Table {
    toml::Table::try_from(stats).expect("a stat block is plain data")
}

/// A table that holds only a name is that name, and a list of tables has one to a line.
fn laid_out(value: Value) -> String {
    let Value::Array(entries) = value else { return value.to_string() };
    let entries = entries.into_iter().map(|entry| match entry.get("name") {
        Some(name) if entry.as_table().is_some_and(|table| table.len() == 1) => name.clone(),
        _ => entry,
    });
    match entries.collect_vec() {
        entries if entries.iter().any(Value::is_table) => {
            format!("[\n{}]", entries.iter().map(|entry| format!("  {entry},\n")).join(""))
        }
        entries => Value::Array(entries).to_string(),
    }
}
