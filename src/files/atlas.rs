//! The maps and pictures that scenes name, each read once however often a scene is.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
};

use toml::Spanned;

use super::{Fault, Source, fault::read_bytes, uvtt};
use crate::grid::{Map, PictureFile};
#[derive(Clone, Debug, Default)]
pub struct Atlas {
    maps: HashMap<PathBuf, Map>,
    pictures: HashMap<PathBuf, PictureFile>,
    /// Pictures that are not where a scene says. It opens without them.
    pub(super) missing: Vec<Fault>,
}

impl Atlas {
    pub(super) fn map(&mut self, source: &Source, file: &Spanned<String>) -> Result<Map, Fault> {
        Ok(match self.maps.entry(source.sibling(file.get_ref())) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let map =
                    uvtt::read(&Source::read(new.key()).map_err(|fault| source.fault(file.span(), fault))?)?;
                new.insert(map).clone()
            }
        })
    }

    pub(super) fn picture(
        &mut self,
        source: &Source,
        file: &Spanned<String>,
    ) -> Result<Option<PictureFile>, Fault> {
        let path = source.sibling(file.get_ref());
        if !path.exists() {
            self.missing
                .push(source.fault(file.span(), format!("the picture {} is missing", path.display())));
            return Ok(None);
        }
        Ok(Some(match self.pictures.entry(path) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let picture = read_picture(new.key()).map_err(|fault| source.fault(file.span(), fault))?;
                new.insert(picture).clone()
            }
        }))
    }
}

pub fn read_picture(path: &Path) -> Result<PictureFile, Fault> {
    PictureFile::new(read_bytes(path)?).map_err(|cause| Fault::new(path, cause))
}
