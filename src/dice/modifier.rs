//! Numbers that remember where they came from.

use std::{borrow::Cow, fmt};

use derive_more::Deref;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// The name of a rule or circumstance, as the log shows it.
pub type Label = Cow<'static, str>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Modifier {
    pub source: Label,
    pub value: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deref, Serialize, Deserialize)]
pub struct Modifiers(SmallVec<Modifier, 2>);

impl Modifiers {
    /// Adds a modifier, unless it changes nothing.
    pub fn add(&mut self, source: impl Into<Label>, value: impl Into<i32>) {
        let value = value.into();
        if value != 0 {
            self.0.push(Modifier { source: source.into(), value });
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&Modifier) -> bool) {
        self.0.retain(|each| keep(each));
    }

    pub fn total(&self) -> i32 {
        self.iter().fold(0, |sum, each| sum.saturating_add(each.value))
    }
}

/// "STR +3, proficiency +2"
impl fmt::Display for Modifiers {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = self.iter().map(|each| format!("{} {}", each.source, signed(each.value)));
        f.write_str(&itertools::join(parts, ", "))
    }
}

/// "+3" or "−2", with a true minus sign.
pub fn signed(value: i32) -> String {
    format!("{value:+}").replace('-', "−")
}
