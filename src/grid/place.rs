//! A square on one of a scene's maps.

use serde::{Deserialize, Serialize};

use super::Square;
use crate::names::id;

id! {
    /// A map's place in its scene. The default is the first.
    MapId as "map"
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub map: MapId,
    pub square: Square,
}

impl Place {
    /// Another square of the same map.
    pub fn at(self, square: Square) -> Self {
        Self { square, ..self }
    }
}
