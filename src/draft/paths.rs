//! The files that a scene names, which must still be found when it is saved somewhere else.

use std::path::{Path, PathBuf};

use toml_edit::{Item, TableLike, Value};

use super::document::{self, slot};
use crate::{
    files::{Fault, Source, presets},
    names::fold,
};

pub(super) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// From the scene's folder if it is in there, so that the folder can be moved whole.
pub(super) fn as_named_by(scene: &Path, file: &Path) -> String {
    let file = absolute(file);
    let within = scene.parent().and_then(|folder| file.strip_prefix(folder).ok());
    within.unwrap_or(&file).to_string_lossy().into_owned()
}

pub(super) fn moved(source: &Source, to: &Path) -> Result<Source, Fault> {
    if source.path.parent() == to.parent() {
        return Ok(Source::new(to, &source.text));
    }
    let mut document = document::parse(source)?;
    reroot(document.as_table_mut(), &|name| as_named_by(to, &source.sibling(name)));
    Ok(Source::new(to, &document.to_string()))
}

fn reroot(table: &mut dyn TableLike, new: &impl Fn(&str) -> String) {
    let rename = |value: &mut Value| {
        if let Some(name) = value.as_str().filter(|name| !presets().any(|preset| fold(preset) == fold(name)))
        {
            let decor = value.decor().clone();
            *value = new(name).into();
            *value.decor_mut() = decor;
        }
    };
    for key in table.iter().map(|(key, _)| fold(key)).collect::<Vec<_>>() {
        match (key.as_str(), slot(table, &key)) {
            ("include" | "extends", Item::Value(Value::Array(names))) => names.iter_mut().for_each(rename),
            ("file" | "picture" | "rules" | "extends", Item::Value(name @ Value::String(_))) => rename(name),
            (_, other) if other.is_table_like() => {
                other.as_table_like_mut().into_iter().for_each(|inner| reroot(inner, new))
            }
            (_, other) => document::tables(other).into_iter().for_each(|inner| reroot(inner, new)),
        }
    }
}
