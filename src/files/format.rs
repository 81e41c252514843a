//! The versions of the stored formats, and the stamp on the files that Wargrid writes for itself.

use std::{cmp::Ordering, fs, path::Path};

use serde::{Deserialize, Serialize};

use super::{Fault, Source};

/// Of scenes, rule sets and libraries.
pub(super) const TYPED: u32 = 1;

pub(super) fn check(found: u32, own: u32) -> Result<(), String> {
    match found.cmp(&own) {
        Ordering::Equal => Ok(()),
        Ordering::Less => Err(format!("there is no format {found}; this Wargrid reads format {own}")),
        Ordering::Greater => {
            Err(format!("format {found} needs a newer Wargrid; this one reads format {own}"))
        }
    }
}

/// What a JSON file's `wargrid` key says that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Stamp {
    Record,
    Campaign,
}

impl Stamp {
    pub const fn format(self) -> u32 {
        match self {
            Self::Record | Self::Campaign => 1,
        }
    }

    /// Nothing is parsed, so a damaged file is still known for what it is.
    pub fn is_on(self, source: &Source) -> bool {
        let value = source.text.split_once("\"wargrid\"").and_then(|(_, rest)| rest.split('"').nth(1));
        source.is_json() && value == Some(&self.to_string())
    }

    /// Only the version is read, since a newer file may have changed all else.
    pub fn check_format(self, source: &Source) -> Result<(), Fault> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        // With none that can be read, the file's own reader names the damage.
        let version = Version::deserialize(&mut serde_json::Deserializer::from_str(&source.text));
        version.map_or(Ok(()), |Version { format }| {
            check(format, self.format()).map_err(|cause| Fault::new(&source.path, format!("{self} {cause}")))
        })
    }

    /// Only a file of this kind, and of a version that can be read, may be written over.
    pub fn may_replace(self, path: &Path) -> Result<(), Fault> {
        if !fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0) {
            return Ok(());
        }
        let source = Source::read(path).ok().filter(|source| self.is_on(source)).ok_or_else(|| {
            Fault::new(
                path,
                format!("this file is not a {self}, so it is left as it is; choose another name"),
            )
        })?;
        self.check_format(&source)
    }
}
