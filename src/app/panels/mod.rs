//! Everything round the map.

mod action_bar;
mod bestiary;
mod between_fights;
pub(super) mod charts;
mod command_bar;
pub(super) mod editor;
mod formations;
mod forms;
mod log;
pub(super) mod marquee;
mod menus;
mod odds;
mod phase_track;
mod questions;
mod real_dice;
mod repertoire;
mod rule_editor;
pub(super) mod seats;
mod sheet;
mod sidebar;
mod slots;
mod spellbook;
mod switchers;
mod top_bar;
mod transport;
mod turn_order;
mod unresolved;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        action_bar::plugin,
        between_fights::plugin,
        charts::plugin,
        editor::plugin,
        formations::plugin,
        forms::plugin,
        seats::plugin,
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
