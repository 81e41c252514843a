//! The panels of the editor.

mod bars;
mod fields;
mod form;
mod importer;
mod inspector;
mod sidebar;

use bevy::prelude::*;
pub(in crate::app) use importer::Importer;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((bars::plugin, form::plugin, importer::plugin, inspector::plugin, sidebar::plugin));
}
