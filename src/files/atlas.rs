//! The maps and pictures that scenes name, each read once however often a scene is.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
};

use toml::Spanned;

use super::{
    Fault, Source,
    fault::{check_size, ordinary, read_bytes},
    uvtt::{self, Export},
};
use crate::grid::{Map, PictureFile};

/// A record holds a picture once for each use, and must stay small enough to be read back.
const PICTURE_MEGABYTES: usize = 160;

#[derive(Clone, Debug, Default)]
pub struct Atlas {
    maps: HashMap<PathBuf, Export>,
    pictures: HashMap<PathBuf, PictureFile>,
    /// Pictures that are not where a scene says, or are damaged. It opens without them.
    pub(super) missing: Vec<Fault>,
    picture_bytes: usize,
}

impl Atlas {
    pub(super) fn begin_a_scene(&mut self) {
        (self.missing, self.picture_bytes) = (Vec::new(), 0);
    }

    pub(super) fn map(&mut self, source: &Source, file: &Spanned<String>) -> Result<Map, Fault> {
        let Export { map, damage } = match self.maps.entry(source.sibling(file.get_ref())) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let text = ordinary(new.key()).and_then(Source::read);
                let export = uvtt::read(&text.map_err(|fault| source.fault(file.span(), fault))?)?;
                new.insert(export).clone()
            }
        };
        self.missing.extend(damage);
        map.picture.iter().try_for_each(|picture| self.count(&picture.file, source, file))?;
        Ok(map)
    }

    pub(super) fn picture(
        &mut self,
        source: &Source,
        file: &Spanned<String>,
    ) -> Result<Option<PictureFile>, Fault> {
        let picture = match self.pictures.entry(source.sibling(file.get_ref())) {
            Entry::Occupied(known) => Ok(known.get().clone()),
            Entry::Vacant(new) if !new.key().exists() => {
                Err(format!("the picture {} is missing", new.key().display()))
            }
            Entry::Vacant(new) => read_picture(new.key())
                .map(|read| new.insert(read).clone())
                .map_err(|fault| fault.to_string()),
        };
        let picture = picture.map_err(|cause| self.missing.push(source.fault(file.span(), cause))).ok();
        picture.iter().try_for_each(|picture| self.count(picture, source, file))?;
        Ok(picture)
    }

    fn count(&mut self, picture: &PictureFile, source: &Source, file: &Spanned<String>) -> Result<(), Fault> {
        self.picture_bytes += picture.bytes().len();
        check_size(
            "a scene's art, with a picture counted for each use,",
            self.picture_bytes,
            PICTURE_MEGABYTES,
        )
        .map_err(|cause| source.fault(file.span(), cause))
    }
}

pub fn read_picture(path: &Path) -> Result<PictureFile, Fault> {
    PictureFile::new(read_bytes(ordinary(path)?)?).map_err(|cause| Fault::new(path, cause))
}
