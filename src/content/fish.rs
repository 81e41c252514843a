//! The artifacts table's fish.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;

use super::catalogue::read;
#[derive(Debug, Deserialize)]
pub struct Fish {
    /// The state that it is weighed in.
    pub weighed: String,
    pub percent: u32,
    pub cut: String,
}

pub fn fish() -> &'static BTreeMap<String, Fish> {
    static FISH: LazyLock<BTreeMap<String, Fish>> =
        LazyLock::new(|| read(include_str!("../../assets/fish.toml")));
    &FISH
}
