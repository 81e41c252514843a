//! Reading an action or trait phrase by phrase. `assets/phrases.toml` says what each phrase adds.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::prose::{Speaker, meant, regex, sentences};
use crate::content::{Power, Trait};

#[derive(Deserialize)]
struct Book {
    /// What `{NAME}` stands for in a pattern.
    words: std::collections::BTreeMap<String, String>,
    phrases: Vec<Phrase>,
}

/// The keys are applied in this order. In their text, `$1` is the pattern's first group.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Phrase {
    says: String,
    /// It begins as a copy of the action of this name, or of either of two.
    like: Option<Value>,
    power: Option<Value>,
    /// Starts another effect.
    begin: Option<Value>,
    /// Adds to the latest effect.
    effect: Option<Value>,
    /// Adds to the latest effect's latest sequel.
    sequel: Option<Value>,
    /// Another form of the action: these keys changed, the first `damage` only.
    variant: Option<Value>,
    /// Adds to a trait of the same name.
    also: Option<Value>,
}

static PHRASES: LazyLock<Vec<(Regex, Phrase)>> = LazyLock::new(|| {
    let Book { words, phrases } = toml::from_str(include_str!("../../../assets/phrases.toml"))
        .expect("the tests read every built-in asset");
    let spell_out = |says: &str| {
        words
            .iter()
            .fold(says.to_owned(), |says, (name, pattern)| says.replace(&format!("{{{name}}}"), pattern))
    };
    phrases
        .into_iter()
        .map(|phrase| (regex(&format!("^(?:{})(?:[ ,;]+|$)", spell_out(&phrase.says))), phrase))
        .collect()
});

/// What a text came to.
#[derive(Debug, Default)]
pub struct Reading {
    /// The action, and any other forms of it.
    pub powers: Vec<Power>,
    pub also: Trait,
    /// From the first sentence that was not understood, since the rest may hang on it.
    pub unread: String,
}

#[derive(Clone, Default)]
struct Draft {
    power: Map<String, Value>,
    /// The other action that it may be a copy of.
    or_like: Option<Value>,
    variants: Vec<Value>,
    also: Map<String, Value>,
}

/// `known` are the creature's actions so far.
pub fn read(text: &str, speaker: &Speaker, known: &[Power]) -> Reading {
    let (all, mut draft, mut reading) = (sentences(text), Draft::default(), Reading::default());
    for (index, sentence) in all.iter().enumerate() {
        let further = draft.clone().read(&speaker.plain(sentence), known);
        let Some((next, finished)) = further.and_then(|next| Some((next.clone(), next.finish()?))) else {
            let partly = draft.clone().read_hit(&speaker.plain(sentence), known).and_then(Draft::finish);
            return Reading { unread: all[index..].join(" "), ..partly.unwrap_or(reading) };
        };
        (draft, reading) = (next, finished);
    }
    reading
}

impl Draft {
    /// A whole sentence, or nothing.
    fn read(mut self, mut rest: &str, known: &[Power]) -> Option<Self> {
        while !rest.is_empty() {
            let (found, phrase) =
                PHRASES.iter().find_map(|(pattern, phrase)| Some((pattern.captures(rest)?, phrase)))?;
            self.apply(phrase, &found, known)?;
            rest = &rest[found[0].len().max(1)..];
        }
        Some(self)
    }

    /// The damage that begins an attack's sentence stands, whatever is made of its end.
    fn read_hit(self, sentence: &str, known: &[Power]) -> Option<Self> {
        let ends = sentence.rmatch_indices(" damage").map(|(at, word)| at + word.len());
        let mut heads = ends
            .filter(|_| sentence.starts_with("hit:"))
            .filter_map(|end| self.clone().read(&sentence[..end], known));
        heads.find(|head| !head.power.contains_key("effects"))
    }

    fn apply(&mut self, phrase: &Phrase, found: &Captures, known: &[Power]) -> Option<()> {
        let filled =
            |template: &Option<Value>| template.as_ref().map(|template| fill(template, found, known));
        if let Some(names) = filled(&phrase.like) {
            self.power = copy_of(names.get(0)?, known)?;
            self.or_like = names.get(1).and_then(|name| copy_of(name, known)).map(Value::from);
        }
        merge(&mut self.power, filled(&phrase.power));
        // "If the target is ..." has begun an effect that is still waiting for its verb.
        if phrase.begin.is_some() && last(&mut self.power, "effects")?.keys().any(|key| key != "when") {
            merge(&mut self.power, Some(json!({ "effects": [{}] })));
        }
        for addition in [&phrase.begin, &phrase.effect].into_iter().filter_map(filled) {
            merge(last(&mut self.power, "effects")?, Some(addition));
        }
        if let Some(addition) = filled(&phrase.sequel) {
            merge(last(last(&mut self.power, "effects")?, "then")?, Some(addition));
        }
        self.variants.extend(filled(&phrase.variant));
        merge(&mut self.also, filled(&phrase.also));
        Some(())
    }

    fn finish(self) -> Option<Reading> {
        let variants = self.variants.iter().map(|changes| {
            let mut variant = Value::Object(self.power.clone());
            for (key, value) in changes.as_object().into_iter().flatten() {
                match (variant[key].get_mut(0), value) {
                    (Some(first), Value::String(_)) if key == "damage" => *first = value.clone(),
                    (_, Value::Bool(false)) => variant[key] = Value::Null,
                    _ => variant[key] = value.clone(),
                }
            }
            variant
        });
        let all = (!self.power.is_empty())
            .then(|| Value::Object(self.power.clone()))
            .into_iter()
            .chain(variants)
            .chain(self.or_like.clone());
        Some(Reading {
            powers: all.map(|power| serde_json::from_value(power).ok()).collect::<Option<_>>()?,
            also: serde_json::from_value(self.also.into()).ok()?,
            unread: String::new(),
        })
    }
}

fn copy_of(name: &Value, known: &[Power]) -> Option<Map<String, Value>> {
    let family = meant(name.as_str()?, known.iter().map(Power::family))?;
    serde_json::from_value(serde_json::to_value(known.iter().find(|power| power.family() == family)?).ok()?)
        .ok()
}

/// Text that comes out as a number becomes one, and a table with a `like` begins as that action.
fn fill(template: &Value, found: &Captures, known: &[Power]) -> Value {
    match template {
        Value::String(text) => {
            let mut filled = String::new();
            found.expand(text, &mut filled);
            filled.parse::<i32>().map_or_else(|_| filled.trim().into(), Value::from)
        }
        Value::Array(list) => {
            list.iter().map(|each| fill(each, found, known)).filter(|each| each != "").collect()
        }
        Value::Object(table) => {
            let mut filled: Map<_, _> = table
                .iter()
                .map(|(key, value)| (key.clone(), fill(value, found, known)))
                .filter(|(_, value)| value != "")
                .collect();
            let Some(mut copy) = filled.get("like").and_then(|name| copy_of(name, known)) else {
                return filled.into();
            };
            filled.remove("like");
            copy.append(&mut filled);
            copy.into()
        }
        other => other.clone(),
    }
}

/// Lists grow, provisos are joined, and anything else is replaced.
fn merge(table: &mut Map<String, Value>, additions: Option<Value>) {
    let Some(Value::Object(additions)) = additions else { return };
    for (key, addition) in additions {
        let is_proviso = key == "when" || key == "only";
        match (table.entry(key).or_insert(Value::Null), addition) {
            (Value::Array(list), Value::Array(more)) => list.extend(more),
            (Value::String(proviso), Value::String(more)) if is_proviso => *proviso += &format!(", {more}"),
            (entry, addition) => *entry = addition,
        }
    }
}

/// The last table of a list, which is made if there is none.
fn last<'a>(table: &'a mut Map<String, Value>, key: &str) -> Option<&'a mut Map<String, Value>> {
    table.entry(key).or_insert_with(|| json!([{}])).as_array_mut()?.last_mut()?.as_object_mut()
}
