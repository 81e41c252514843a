//! Values that people write as short phrases, and lists that may be written as their one entry.

use std::{fmt, marker::PhantomData, ops::Deref, str::FromStr, sync::Arc};

use itertools::Itertools;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, IntoDeserializer, MapAccess, SeqAccess, Visitor, value},
};

/// A phrase together with what it means. It is stored and shown as it was written.
#[derive(Clone, Debug)]
pub struct Written<T> {
    text: Arc<str>,
    meaning: T,
}

/// Why a phrase means nothing.
pub type Misread = Box<dyn std::error::Error>;

const LONGEST: usize = 400;

impl<T> Deref for Written<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.meaning
    }
}

impl<T> PartialEq for Written<T> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl<T> fmt::Display for Written<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl<T: FromStr<Err: fmt::Display>> FromStr for Written<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.len() > LONGEST {
            return Err(format!("a phrase is at most {LONGEST} characters long"));
        }
        let text = text.to_lowercase().replace('−', "-").split_whitespace().join(" ");
        let meaning = text.parse().map_err(|cause| format!("in \"{text}\", {cause}"))?;
        Ok(Self { text: text.into(), meaning })
    }
}

impl<T> Serialize for Written<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.text.parse() {
            Ok(number) => to.serialize_u32(number),
            Err(_) => to.serialize_str(&self.text),
        }
    }
}

impl<'de, T: FromStr<Err: fmt::Display>> Deserialize<'de> for Written<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = match serde_json::Value::deserialize(from)? {
            serde_json::Value::String(text) => text,
            other => other.to_string(),
        };
        text.parse().map_err(de::Error::custom)
    }
}

/// For `deserialize_with`: a list, or one entry without its brackets.
pub(super) fn one_or_more<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    struct List<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a list in [brackets], or one entry")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
            T::deserialize(text.into_deserializer()).map(|entry| vec![entry])
        }

        fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Vec<T>, A::Error> {
            T::deserialize(value::MapAccessDeserializer::new(table)).map(|entry| vec![entry])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Vec<T>, A::Error> {
            Vec::deserialize(value::SeqAccessDeserializer::new(list))
        }
    }

    from.deserialize_any(List(PhantomData))
}

/// For `deserialize_with`: a list of tables, any of which may be written as its name alone.
pub(super) fn names_or_tables<'de, D: Deserializer<'de>, T: de::DeserializeOwned>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    let entries = one_or_more::<D, serde_json::Value>(from)?.into_iter();
    let tables =
        entries.map(|entry| if entry.is_string() { serde_json::json!({ "name": entry }) } else { entry });
    tables.map(|table| T::deserialize(table).map_err(de::Error::custom)).collect()
}

/// A whole number in a phrase.
pub(super) fn number<T: FromStr>(word: &str) -> Result<T, Misread> {
    word.trim()
        .parse()
        .map_err(|_| format!("\"{}\" should be a whole number of a usual size", word.trim()).into())
}
