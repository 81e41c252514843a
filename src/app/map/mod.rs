//! The battle map. The ground is a sprite under the camera; all that stands on it is drawn as
//! vectors, so that it is sharp at any zoom.

mod aim;
mod artifacts;
mod badges;
mod bonds;
mod canvas;
mod effects;
mod fixtures;
mod flanks;
mod forecast;
mod ground;
mod placing;
mod plan;
mod pointer;
mod portals;
mod preview;
mod scenery;
mod terrain;
mod token_menu;
mod tokens;
mod view;
mod wish;

pub(super) use aim::Aim;
use bevy::prelude::*;
pub(super) use forecast::list_prospects;
pub(super) use plan::Planner;
pub(super) use preview::blow_details;
pub(super) use terrain::paint_ground;
pub(super) use view::View;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((aim::plugin, placing::plugin, pointer::plugin, token_menu::plugin));
    app.add_plugins((
        artifacts::plugin,
        bonds::plugin,
        portals::plugin,
        effects::plugin,
        fixtures::plugin,
        flanks::plugin,
        forecast::plugin,
        scenery::plugin,
        ground::plugin,
        preview::plugin,
        tokens::plugin,
        view::plugin,
    ));
}
