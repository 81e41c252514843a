//! The battle map. All that stands on the ground is drawn as vectors, so that it is sharp at any zoom.

mod aim;
mod artifacts;
mod badges;
mod bonds;
mod brush;
mod canvas;
mod drafting;
mod effects;
mod falls;
mod fixtures;
mod flanks;
mod fog;
mod forecast;
mod ground;
mod hand;
mod incantations;
mod placing;
mod plan;
mod pointer;
mod portals;
mod preview;
mod scenery;
mod sketches;
mod terrain;
mod token_menu;
mod tokens;
mod toolbox;
mod viewport;
mod wish;

pub(super) use aim::Aim;
use bevy::prelude::*;
pub(super) use effects::Ping;
pub(super) use forecast::list_prospects;
pub(super) use ground::{Grounds, picture_of};
pub(super) use plan::Planner;
pub(super) use preview::blow_details;
pub(super) use sketches::Sketches;
pub(super) use terrain::paint_ground;
pub(super) use viewport::Viewport;
pub(super) use wish::may_lead;

/// What any screen draws.
pub(super) fn picture(app: &mut App) {
    app.init_resource::<Aim>().init_resource::<Planner>();
    app.add_plugins((
        ground::picture,
        fixtures::plugin,
        artifacts::plugin,
        bonds::plugin,
        incantations::plugin,
        portals::plugin,
        effects::plugin,
        flanks::plugin,
        fog::plugin,
        scenery::plugin,
        preview::picture,
        sketches::picture,
        tokens::plugin,
        viewport::plugin,
    ));
}

/// What only the main window has.
pub(super) fn controls(app: &mut App) {
    app.add_plugins((
        aim::plugin,
        brush::plugin,
        drafting::plugin,
        falls::plugin,
        forecast::plugin,
        ground::plugin,
        hand::plugin,
        placing::plugin,
        pointer::plugin,
        preview::plugin,
        sketches::plugin,
        token_menu::plugin,
        toolbox::plugin,
    ));
}
