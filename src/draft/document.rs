//! Changing TOML in place, whichever way its keys are spelled and its tables laid out.

use itertools::Itertools;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

use crate::{
    files::{Fault, Source},
    names::{Name, fold},
};

pub(super) fn parse(source: &Source) -> Result<DocumentMut, Fault> {
    source.text.parse().map_err(|error: toml_edit::TomlError| {
        source.fault(error.span().unwrap_or_default(), error.message())
    })
}

pub(super) fn get<'t>(table: &'t dyn TableLike, key: &str) -> Option<&'t Item> {
    table.get(&spelling(table, key)?)
}

/// Empty if the key is not there.
pub(super) fn slot<'t>(table: &'t mut dyn TableLike, key: &str) -> &'t mut Item {
    let spelled = spelling(table, key).unwrap_or(key.into());
    table.entry(&spelled).or_insert(Item::None)
}

/// The comment beside a value stays.
pub(super) fn put(slot: &mut Item, mut value: Value) {
    if let Some(old) = slot.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *slot = Item::Value(value);
}

pub(super) fn set(table: &mut dyn TableLike, key: &str, value: Option<toml::Value>) {
    match value {
        Some(value) => put(slot(table, key), laid_out(&value)),
        None => drop(spelling(table, key).and_then(|key| table.remove(&key))),
    }
}

fn spelling(table: &dyn TableLike, key: &str) -> Option<String> {
    table.iter().map(|(own, _)| own.to_owned()).find(|own| fold(own) == fold(key))
}

/// A list of tables has one to a line.
fn laid_out(value: &toml::Value) -> Value {
    let text = match value.as_array().filter(|list| list.iter().any(|each| each.is_table())) {
        Some(list) => format!("[\n{}]", list.iter().map(|each| format!("  {each},\n")).join("")),
        None => value.to_string(),
    };
    text.parse().expect("it was just written as TOML")
}

/// Its keys and values, with the keys spelled as fields are.
pub(super) fn plain(table: &dyn TableLike) -> toml::Table {
    let read = |(key, item): (&str, &Item)| {
        let mut value = item.clone().into_value().ok()?;
        value.decor_mut().clear();
        Some((fold(key).replace(' ', "_"), value.to_string().parse().ok()?))
    };
    table.iter().filter_map(read).collect()
}

/// Makes a table say what `wanted` does, and leaves alone what already does.
pub(super) fn overwrite(table: &mut dyn TableLike, wanted: &toml::Table) {
    let old = plain(table);
    for key in old.keys().chain(wanted.keys()).unique().filter(|&key| old.get(key) != wanted.get(key)) {
        set(table, key, wanted.get(key).cloned());
    }
}

pub(super) fn tables(list: &mut Item) -> Vec<&mut dyn TableLike> {
    match list {
        Item::ArrayOfTables(list) => list.iter_mut().map(|table| table as &mut dyn TableLike).collect(),
        Item::Value(Value::Array(list)) => list
            .iter_mut()
            .filter_map(Value::as_inline_table_mut)
            .map(|table| table as &mut dyn TableLike)
            .collect(),
        _ => Vec::new(),
    }
}

pub(super) fn is_named(table: &toml::Table, name: &Name) -> bool {
    table.get("name").and_then(toml::Value::as_str).is_some_and(|own| Name::new(own) == *name)
}

pub(super) fn named<'d>(
    document: &'d mut DocumentMut,
    list: &str,
    name: &Name,
) -> Option<&'d mut dyn TableLike> {
    tables(slot(document.as_table_mut(), list)).into_iter().find(|table| is_named(&plain(&**table), name))
}

/// Under `[[list]]`, unless the list is written in brackets.
pub(super) fn append(document: &mut DocumentMut, list: &str, entry: &toml::Table) {
    let mut table = Table::new();
    overwrite(&mut table, entry);
    match slot(document.as_table_mut(), list).or_insert(ArrayOfTables::new().into()) {
        Item::ArrayOfTables(list) => list.push(table),
        other => {
            other.as_array_mut().into_iter().for_each(|list| list.push(table.clone().into_inline_table()))
        }
    }
}

/// Takes out of a list of tables those that are `unwanted`.
pub(super) fn remove(list: &mut Item, unwanted: impl Fn(&toml::Table) -> bool) {
    match list {
        Item::ArrayOfTables(list) => list.retain(|table| !unwanted(&plain(table))),
        Item::Value(Value::Array(list)) => {
            list.retain(|value| !value.as_inline_table().is_some_and(|table| unwanted(&plain(table))))
        }
        _ => {}
    }
}
