//! Bringing creatures into a draft, and changing them there.

use std::path::PathBuf;

use itertools::Itertools;
use toml::toml;
use toml_edit::DocumentMut;

use super::{
    Draft, Entry, collection,
    document::{self, is_named, plain, slot},
    paths,
};
use crate::{
    battle::{Battle, Space},
    content::StatBlock,
    grid::{MapId, Place},
    names::Name,
    rules,
};

const LISTS: [&str; 2] = ["hero", "creature"];

#[derive(Clone, Debug, PartialEq)]
pub struct Recruits {
    pub stats: StatBlock,
    /// They stand as near to this as they can.
    pub at: Place,
    pub count: u8,
    pub side: Option<Name>,
    /// What the scene must copy from the user's library to know them.
    pub needs: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub enum Amendment {
    Move(Place),
    Picture(PathBuf),
    /// All of its keys, as [`Draft::keys_of`] gives them.
    Keys(toml::Table, Vec<Entry>),
    /// Heroes roll death saves, and make up the party.
    Hero(bool),
    Remove,
}

impl Draft {
    /// What the scene says of a creature.
    pub fn keys_of(&self, name: &Name) -> Option<toml::Table> {
        let mut document = self.document.clone();
        LISTS
            .into_iter()
            .find_map(|list| document::named(&mut document, list, name).map(|entry| plain(entry)))
    }

    fn written(&self, place: Place) -> String {
        match self.scene.opening.world.boards.get(place.map.index()).filter(|_| place.map != MapId::default())
        {
            Some(region) => format!("{}:{}", region.name, place.square),
            None => place.square.to_string(),
        }
    }

    pub(super) fn recruit(&self, document: &mut DocumentMut, recruits: Recruits) -> Result<(), String> {
        let (Recruits { stats, at, count, side, needs }, opening) = (recruits, &self.scene.opening);
        let taken = opening
            .creatures
            .iter()
            .map(|each| Space { position: each.position, side: each.stats.size.squares() })
            .collect_vec();
        let posts =
            rules::free_posts(Battle::new(opening).world(), &taken, at, stats.size.squares(), count.into())
                .map_err(|refusal| refusal.to_string())?;
        let base = stats.name.clone().unwrap_or_default();
        let is_free =
            |name: &String| opening.creatures.iter().all(|each| each.identity.name != Name::new(name));
        let has_kin = opening.creatures.iter().any(|each| each.stats.name == stats.name);
        let stem = base
            .title()
            .trim_end_matches(|c: char| c.is_ascii_digit() && stats.is_a_hero())
            .trim()
            .to_owned();
        let numbered = (if is_free(&stem) { 1 } else { 2 }..).map(|number| format!("{stem} {number}"));
        let names =
            (count == 1 && !has_kin).then(|| stem.clone()).into_iter().chain(numbered).filter(is_free);
        collection::copy_in(document, &needs);
        for (name, post) in names.zip(posts) {
            let (base, at) = (base.to_string(), self.written(post.position.place()));
            let mut entry = toml! { name = name base = base at = at };
            entry.extend(side.iter().map(|side| ("side".into(), side.to_string().into())));
            document::append(document, LISTS[usize::from(!stats.is_a_hero())], &entry);
        }
        Ok(())
    }

    pub(super) fn amend(
        &self,
        document: &mut DocumentMut,
        name: &Name,
        amendment: Amendment,
    ) -> Result<(), String> {
        let mut keys = self.keys_of(name).ok_or_else(|| format!("nobody here is named {name}"))?;
        let take_out = |document: &mut DocumentMut| {
            LISTS.into_iter().for_each(|list| {
                document::remove(slot(document.as_table_mut(), list), |entry| is_named(entry, name))
            });
        };
        match amendment {
            Amendment::Move(to) => drop(keys.insert("at".into(), self.written(to).into())),
            Amendment::Picture(file) => {
                crate::files::read_picture(&file).map_err(|fault| fault.to_string())?;
                drop(keys.insert("picture".into(), paths::as_named_by(&self.scene.source.path, &file).into()))
            }
            Amendment::Keys(new, needs) => {
                collection::copy_in(document, &needs);
                keys = new;
            }
            Amendment::Hero(is_one) => {
                take_out(document);
                document::append(document, LISTS[usize::from(!is_one)], &keys);
            }
            Amendment::Remove => take_out(document),
        }
        for list in LISTS {
            document::named(document, list, name)
                .into_iter()
                .for_each(|entry| document::overwrite(entry, &keys));
        }
        Ok(())
    }
}
