//! A TOML table read key by key, so that every complaint has a line and a suggestion.

use std::{fmt::Display, ops::Range};

use itertools::Itertools;
use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IntoDeserializer},
};
use serde_aux::serde_introspection::serde_introspect;
use serde_json::Value;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{Fault, Source, check_size, fault::line_at, format};
use crate::names::{Name, fold, likeness, look_up};

/// Parsed, TOML takes many times its own size.
const MOST_MEGABYTES: usize = 8;

type Entry<'s> = (Spanned<String>, Spanned<DeValue<'s>>);

pub(super) struct Section<'s> {
    pub source: &'s Source,
    pub span: Range<usize>,
    /// In the order of the file.
    unread: Vec<Entry<'s>>,
    known: Vec<String>,
}

impl<'s> Section<'s> {
    pub fn parse(source: &'s Source) -> Result<Self, Fault> {
        check_size("a TOML file", source.text.len(), MOST_MEGABYTES)
            .map_err(|cause| Fault::new(&source.path, cause))?;
        let table = DeTable::parse(&source.text).map_err(|error| syntax_fault(source, &error))?;
        Self::of(source, Spanned::new(0..0, DeValue::Table(table.into_inner())))
    }

    pub fn of(source: &'s Source, value: Spanned<DeValue<'s>>) -> Result<Self, Fault> {
        let span = value.span();
        let DeValue::Table(table) = value.into_inner() else {
            return Err(source.fault(span, "a table of keys should be here"));
        };
        let entries = table
            .into_iter()
            .map(|(key, value)| (Spanned::new(key.span(), key.get_ref().to_string()), value));
        let unread = entries.sorted_by_key(|(key, _)| key.span().start).collect_vec();
        if let Some((key, _)) = unread.iter().duplicates_by(|(key, _)| fold(key.get_ref())).next() {
            return Err(source.fault(key.span(), format!("\"{}\" is given twice", key.get_ref())));
        }
        Ok(Self { source, span, unread, known: Vec::new() })
    }

    pub fn fault(&self, cause: impl Display) -> Fault {
        self.source.fault(self.span.clone(), cause)
    }

    pub fn keys(&self) -> impl Iterator<Item = String> {
        self.unread.iter().map(|(key, _)| fold(key.get_ref()))
    }

    pub fn take_raw(&mut self, key: &str) -> Option<Spanned<DeValue<'s>>> {
        self.known.push(key.to_owned());
        let wanted = fold(key);
        let index = self.keys().position(|each| each == wanted)?;
        Some(self.unread.remove(index).1)
    }

    pub fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, Fault> {
        self.take_raw(key).map(|value| self.read(key, value)).transpose()
    }

    pub fn require<T: DeserializeOwned>(&mut self, key: &str) -> Result<T, Fault> {
        self.take(key)?.ok_or_else(|| {
            match self.unread.iter().find(|(other, _)| likeness(other.get_ref(), key) > 0.6) {
                Some((typo, _)) => self.source.fault(
                    typo.span(),
                    format!("unknown key \"{}\"; did you mean \"{key}\"?", typo.get_ref()),
                ),
                None => self.fault(format!("\"{key}\" is missing")),
            }
        })
    }

    /// An array of tables.
    pub fn sections(&mut self, key: &str) -> Result<Vec<Self>, Fault> {
        let Some(value) = self.take_raw(key) else { return Ok(Vec::new()) };
        let span = value.span();
        match value.into_inner() {
            DeValue::Array(tables) => tables.into_iter().map(|table| Self::of(self.source, table)).collect(),
            _ => Err(self.source.fault(span, format!("write each {key} under [[{key}]], with two brackets"))),
        }
    }

    /// A table of tables, each under its name.
    pub fn named_sections(&mut self, key: &str) -> Result<Vec<(Name, Self)>, Fault> {
        let Some(value) = self.take_raw(key) else { return Ok(Vec::new()) };
        let named = |(name, table): Entry<'s>| {
            Ok((
                name.get_ref().parse().map_err(|cause| self.source.fault(name.span(), cause))?,
                Self::of(self.source, table)?,
            ))
        };
        Self::of(self.source, value)?.unread.into_iter().map(named).collect()
    }

    /// Checks the optional `format` key.
    pub fn check_format(&mut self) -> Result<(), Fault> {
        let Some(found) = self.take::<Spanned<u32>>("format")? else { return Ok(()) };
        format::check(*found.get_ref(), format::TYPED).map_err(|cause| self.source.fault(found.span(), cause))
    }

    /// Lays the keys that are left over `base`, whose fields they must name.
    pub fn over<T: Serialize + DeserializeOwned + Clone>(
        mut self,
        base: &T,
        check: impl Fn(&T) -> Result<(), String>,
    ) -> Result<T, Fault> {
        let mut result = base.clone();
        let mut merged = serde_json::to_value(base).expect("content is plain data");
        self.known.extend(serde_introspect::<T>().iter().map(|&field| field.to_owned()));
        for (key, value) in std::mem::take(&mut self.unread) {
            let (field, span) = (self.recognise(&key)?, value.span());
            merge(&mut merged[field], tidy(self.read(field, value)?));
            result = T::deserialize(&merged)
                .map_err(|error| self.source.fault(span.clone(), complaint(field, error)))?;
            check(&result).map_err(|cause| self.source.fault(span, cause))?;
        }
        Ok(result)
    }

    /// Complains of any key that nobody asked for.
    pub fn finish(&self) -> Result<(), Fault> {
        self.unread.iter().try_for_each(|(key, _)| self.recognise(key).map(drop))
    }

    fn recognise(&self, key: &Spanned<String>) -> Result<&str, Fault> {
        let known = self.known.iter().map(|known| (known, known.as_str()));
        look_up("key", key.get_ref(), known).map_err(|unknown| match fold(key.get_ref()).as_str() {
            // In TOML, whatever follows a table's heading belongs to that table.
            top @ ("script" | "rules" | "seed" | "about" | "include") if self.span.start > 0 => {
                self.source.fault(
                    key.span(),
                    format!("unknown key \"{top}\" here; the scene's own keys go above the first [table]"),
                )
            }
            _ => self.source.fault(key.span(), unknown),
        })
    }

    fn read<T: Deserialize<'s>>(&self, key: &str, value: Spanned<DeValue<'s>>) -> Result<T, Fault> {
        let span = value.span();
        T::deserialize(value.into_deserializer())
            .map_err(|error| self.source.fault(error.span().unwrap_or(span), complaint(key, error.message())))
    }
}

/// Text from a web page or a word processor has characters that only look like TOML's own.
fn syntax_fault(source: &Source, error: &toml::de::Error) -> Fault {
    let span = error.span().unwrap_or(0..0);
    let line = source.text.lines().nth(line_at(source.text.as_bytes(), span.start) - 1).unwrap_or_default();
    let hint = match () {
        _ if line.contains('\u{a0}') => "; this line has a no-break space, and TOML's are plain",
        _ if line.contains(['“', '”', '‘', '’']) => {
            "; this line has curly quotes, and TOML's are straight"
        }
        _ => "",
    };
    source.fault(span, format!("{}{hint}", error.message()))
}

/// Keys at every depth, spelled as fields are.
fn tidy(value: Value) -> Value {
    match value {
        Value::Object(table) => {
            table.into_iter().map(|(key, value)| (fold(&key).replace(' ', "_"), tidy(value))).collect()
        }
        Value::Array(list) => list.into_iter().map(tidy).collect(),
        other => other,
    }
}

/// Tables merge, so that `abilities = { str = 18 }` keeps the other five. Anything else replaces.
fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        // A switch with several forms is turned off like any other, and the other way round.
        (Value::String(form), Value::Bool(false)) => *form = "off".into(),
        (Value::Bool(on), Value::String(word)) if ["on", "off"].contains(&fold(&word).as_str()) => {
            *on = fold(&word) == "on"
        }
        (base, over) => *base = over,
    }
}

/// Serde's message, with Rust's names for numbers put into plain words.
fn complaint(key: &str, error: impl Display) -> String {
    let plain = [
        ("a nonzero u32", "a whole number above 0"),
        ("a nonzero u8", "a whole number from 1 to 255"),
        ("u8", "a whole number from 0 to 255"),
        ("i8", "a whole number from -128 to 127"),
        ("u32", "a whole number, 0 or more"),
        ("u64", "a whole number, 0 or more"),
        ("i16", "a whole number"),
        ("i32", "a whole number"),
        ("f32", "a number"),
        ("a sequence", "a list in [brackets]"),
    ];
    let reword =
        |text: String, (rust, words)| text.replace(&format!("expected {rust}"), &format!("expected {words}"));
    format!("{key}: {}", plain.into_iter().fold(error.to_string(), reword))
}
