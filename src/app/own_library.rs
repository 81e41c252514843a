//! The user's library of heroes, monsters and items, read afresh whenever the editor opens.

use bevy::prelude::*;

use super::{Screen, notice::Notice, settings};
use crate::{
    draft::{Collection, Entry},
    files::Fault,
    names::Name,
};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(OwnLibrary::load()).add_systems(OnEnter(Screen::Edit), reload);
}

/// While its file cannot be read, nothing is written to it.
#[derive(Resource, Deref)]
pub(super) struct OwnLibrary(pub Result<Collection, Fault>);

impl OwnLibrary {
    fn load() -> Self {
        Self(Collection::load(&settings::data_folder().join("library.toml")))
    }

    pub fn needed_by(&self, keys: &toml::Table) -> Vec<Entry> {
        self.iter().flat_map(|own| own.needed_by(keys)).collect()
    }

    pub fn keep(&mut self, entries: &[(Name, Entry)]) -> Result<(), Fault> {
        self.0.as_mut().map_err(|fault| fault.clone())?.keep(entries)
    }
}

fn reload(mut own: ResMut<OwnLibrary>, mut notice: ResMut<Notice>) {
    *own = OwnLibrary::load();
    if let Err(fault) = &own.0 {
        notice.warn(format!("Your library is left as it is, and cannot be used: {fault}"));
    }
}
