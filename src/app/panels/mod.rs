//! Everything round the map.

mod action_bar;
mod bestiary;
mod forms;
mod log;
mod questions;
mod real_dice;
mod repertoire;
mod rule_editor;
mod sheet;
mod sidebar;
mod slots;
mod spellbook;
mod switchers;
mod top_bar;
mod transport;
mod unresolved;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        action_bar::plugin,
        forms::plugin,
        switchers::plugin,
        questions::plugin,
        real_dice::plugin,
        rule_editor::plugin,
        sidebar::plugin,
        top_bar::plugin,
        transport::plugin,
        unresolved::plugin,
    ));
}
