//! Words that people type: matched whatever their case or spacing, and corrected when mistyped.

use std::{cmp::Ordering, fmt, str::FromStr, sync::Arc};

use itertools::Itertools;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use unicode_normalization::UnicodeNormalization;

/// A name as it was written, equal to any other spelling that differs only in case or spacing.
#[derive(Clone, Debug, SerializeDisplay, DeserializeFromStr)]
pub struct Name(Arc<Spelling>);

#[derive(Debug)]
struct Spelling {
    written: String,
    folded: String,
}

impl Name {
    pub fn new(text: &str) -> Self {
        Self(Arc::new(Spelling { written: text.split_whitespace().join(" "), folded: fold(text) }))
    }

    pub fn as_str(&self) -> &str {
        &self.0.written
    }

    /// "longsword", for "Longsword (two hands)".
    pub fn family(&self) -> &str {
        self.folded().split(" (").next().unwrap_or_default()
    }

    /// Lower case, with single spaces between words.
    pub fn folded(&self) -> &str {
        &self.0.folded
    }

    /// The name with its first letter raised, to head a line or a button.
    pub fn title(&self) -> String {
        capitalize(self.as_str())
    }
}

/// Nameless, for what takes its name from whatever holds it.
impl Default for Name {
    fn default() -> Self {
        Self::new("")
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.folded() == other.folded()
    }
}

impl Eq for Name {}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.folded().cmp(other.folded())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Name {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = Self::new(text);
        if name.folded().is_empty() {
            Err("a name cannot be empty")
        } else if name.as_str().chars().count() > 80 {
            Err("a name is at most 80 characters long")
        } else if name.as_str().contains(char::is_control) {
            Err("a name cannot hold control characters")
        } else {
            Ok(name)
        }
    }
}

pub fn fold(text: &str) -> String {
    // An accent may be typed as a letter of its own, and an apostrophe curled by a word processor.
    let lower = match text.is_ascii() {
        true => text.to_lowercase(),
        false => text.replace('’', "'").nfkc().collect::<String>().to_lowercase(),
    };
    lower.split(|c: char| c.is_whitespace() || c == '-' || c == '_').filter(|word| !word.is_empty()).join(" ")
}

pub fn capitalize(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// A word that names nothing, with the valid name that is most like it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {what} \"{word}\"{}", .nearest.iter().map(|name| format!("; did you mean \"{name}\"?")).join(""))]
pub struct UnknownName {
    pub what: &'static str,
    pub word: String,
    pub nearest: Option<String>,
}

/// Finds what `word` names among `known`. `what` is the kind of thing, for the error.
pub fn look_up<N: fmt::Display, T>(
    what: &'static str,
    word: &str,
    known: impl IntoIterator<Item = (N, T)>,
) -> Result<T, UnknownName> {
    let squeeze = |text: &str| fold(text).replace(' ', "");
    let wanted = fold(word);
    let mut others = Vec::new();
    for (name, value) in known {
        let name = name.to_string();
        if fold(&name) == wanted {
            return Ok(value);
        }
        others.push((name, value));
    }
    // "northeast" is "north-east", unless something is called exactly that.
    let wanted = squeeze(word);
    if let Some(at) = others.iter().position(|(name, _)| squeeze(name) == wanted) {
        return Ok(others.swap_remove(at).1);
    }
    let word: String = word.chars().take(80).collect();
    let nearest = (others.into_iter().rev())
        .map(|(name, _)| (likeness(&word, &name), name))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name);
    Err(UnknownName { what, word, nearest })
}

/// From 0 for nothing in common to 1 for the same word.
pub fn likeness(a: &str, b: &str) -> f64 {
    let (a, b) = (fold(a), fold(b));
    0.7 * strsim::normalized_damerau_levenshtein(&a, &b) + 0.3 * strsim::jaro_winkler(&a, &b)
}

/// Declares an enum whose variants people type, in files and commands alike, as kebab-case words.
macro_rules! keywords {
    ($(#[$meta:meta])* $vis:vis enum $name:ident as $what:literal { $($variants:tt)* }) => {
        $(#[$meta])*
        #[derive(
            Debug, PartialOrd, Ord, enumset::EnumSetType,
            strum::Display, strum::IntoStaticStr, strum::VariantArray,
            serde_with::SerializeDisplay, serde_with::DeserializeFromStr,
        )]
        #[strum(serialize_all = "kebab-case")]
        #[enumset(serialize_repr = "list")]
        $vis enum $name { $($variants)* }

        impl $name {
            pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
        }

        impl std::str::FromStr for $name {
            type Err = $crate::names::UnknownName;

            fn from_str(word: &str) -> Result<Self, Self::Err> {
                $crate::names::look_up($what, word, Self::ALL.iter().map(|&each| (each, each)))
            }
        }
    };
}
pub(crate) use keywords;

/// Declares an index that is stable across snapshots. It is stored as `{"kind": index}`, so that
/// the reader of a record can check every reference without knowing what holds it.
macro_rules! id {
    ($(#[$meta:meta])* $name:ident as $kind:literal) => {
        $(#[$meta])*
        #[derive(
            Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash,
            serde::Serialize, serde::Deserialize,
        )]
        pub struct $name {
            #[serde(rename = $kind)]
            index: u16,
        }

        impl $name {
            pub const KIND: &str = $kind;

            pub const fn new(index: usize) -> Self {
                Self { index: index as u16 }
            }

            pub const fn index(self) -> usize {
                self.index as usize
            }
        }
    };
}
pub(crate) use id;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_ignore_case_and_spacing() {
        assert_eq!(Name::new("Dire  Wolf "), Name::new("dire-wolf"));
        assert_eq!(Name::new("ÉOWYN"), Name::new("éowyn"));
        assert_eq!(Name::new("E\u{301}owyn’s ΟΔΟΣ"), Name::new("éowyn's οδος"));
        assert_eq!(Name::new("Ｏｒｃ\u{3000}２"), Name::new("orc 2"));
        assert_ne!(Name::new("wolf"), Name::new("worg"));
    }

    #[test]
    fn a_mistyped_word_gets_the_nearest_name() {
        let known = [("hobgoblin", 1), ("goblin", 2), ("gnoll", 3)];
        assert_eq!(look_up("monster", " GOBLIN", known), Ok(2));
        assert_eq!(
            look_up("monster", "gobiln", known).unwrap_err().to_string(),
            r#"unknown monster "gobiln"; did you mean "goblin"?"#
        );
    }
}
