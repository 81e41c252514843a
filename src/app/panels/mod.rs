//! Everything round the map.

mod action_bar;
mod log;
mod questions;
mod sheet;
mod sidebar;
mod top_bar;
mod transport;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        action_bar::plugin,
        questions::plugin,
        sidebar::plugin,
        top_bar::plugin,
        transport::plugin,
    ));
}
