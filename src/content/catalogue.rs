//! The creatures, spells, traits and items that are built in.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock, OnceLock},
};

use serde::de::DeserializeOwned;

use super::{ItemKind, Power, StatBlock, Trait};

/// The entries of built-in files. Each is read when first asked for, so that a small scene does
/// not wait for hundreds of monsters.
pub struct Catalogue<T>(Vec<Entry<T>>);

pub struct Entry<T> {
    pub name: &'static str,
    text: &'static str,
    value: OnceLock<Arc<T>>,
}

impl<T: DeserializeOwned> Entry<T> {
    pub fn get(&self) -> &Arc<T> {
        self.value.get_or_init(|| read(self.text))
    }
}

impl<T> Catalogue<T> {
    /// Each entry begins with `heading`, and then its name.
    fn of(heading: &'static str, files: &[&'static str]) -> Self {
        let entries = files.iter().flat_map(|file| file.split(heading).skip(1));
        let entry = |text: &'static str| Entry {
            name: text.split('"').nth(1).unwrap_or_default(),
            text,
            value: OnceLock::new(),
        };
        Self(entries.map(entry).collect())
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry<T>> + Clone {
        self.0.iter()
    }
}

/// The SRD's monsters, and then the ready-made heroes.
pub fn bestiary() -> &'static Catalogue<StatBlock> {
    static BESTIARY: LazyLock<Catalogue<StatBlock>> = LazyLock::new(|| {
        Catalogue::of(
            "[[monster]]",
            &[include_str!("../../assets/bestiary.toml"), include_str!("../../assets/heroes.toml")],
        )
    });
    &BESTIARY
}

pub fn spells() -> &'static Catalogue<Power> {
    static SPELLS: LazyLock<Catalogue<Power>> =
        LazyLock::new(|| Catalogue::of("[[spell]]", &[include_str!("../../assets/spells.toml")]));
    &SPELLS
}

pub fn old_school_monsters() -> &'static Catalogue<StatBlock> {
    static MONSTERS: LazyLock<Catalogue<StatBlock>> = LazyLock::new(|| {
        Catalogue::of("[[monster]]", &[include_str!("../../assets/old-school/monsters.toml")])
    });
    &MONSTERS
}

pub fn old_school_spells() -> &'static Catalogue<Power> {
    static SPELLS: LazyLock<Catalogue<Power>> =
        LazyLock::new(|| Catalogue::of("[[spell]]", &[include_str!("../../assets/old-school/spells.toml")]));
    &SPELLS
}

pub fn traits() -> &'static Catalogue<Trait> {
    static TRAITS: LazyLock<Catalogue<Trait>> =
        LazyLock::new(|| Catalogue::of("[[trait]]", &[include_str!("../../assets/traits.toml")]));
    &TRAITS
}

pub fn equipment() -> &'static BTreeMap<String, ItemKind> {
    static EQUIPMENT: LazyLock<BTreeMap<String, ItemKind>> =
        LazyLock::new(|| read(include_str!("../../assets/equipment.toml")));
    &EQUIPMENT
}

pub(super) fn read<T: DeserializeOwned>(asset: &str) -> T {
    toml::from_str(asset).expect("the tests read every built-in asset")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{Ability, Library, Size};

    /// Figures from the SRD 5.1.
    #[test]
    fn the_bestiary_has_the_srd_figures() {
        for (name, size, ac, hp, speed, strength, to_hit, damage) in [
            ("goblin", Size::Small, 15, 7, 30, 8, "4", "1d6+2 slashing"),
            ("skeleton", Size::Medium, 13, 13, 30, 10, "4", "1d6+2 piercing"),
            ("ogre", Size::Large, 11, 59, 40, 19, "6", "2d8+4 bludgeoning"),
            ("adult red dragon", Size::Huge, 19, 256, 40, 27, "14", "2d10+8 piercing"),
            ("mage", Size::Medium, 12, 40, 30, 9, "5", "1d4+2 piercing"),
        ] {
            let block = Library::default().monster(name).unwrap();
            assert_eq!(
                (block.size, block.ac, block.hp.get(), block.speed.0),
                (size, ac, hp, speed),
                "{name}"
            );
            assert_eq!(block.abilities[Ability::Str], strength, "{name}");
            let attack = &block.actions[0];
            assert_eq!(
                (attack.to_hit.as_ref().unwrap().to_string(), attack.damage[0].to_string()),
                (to_hit.into(), damage.into()),
                "{name}"
            );
        }
    }

    #[test]
    fn every_built_in_entry_is_whole() {
        for entry in bestiary().entries() {
            let mut stats = (**entry.get()).clone();
            assert_eq!(stats.name.as_ref().unwrap().as_str(), entry.name);
            assert_eq!(
                Library::default().complete(&mut stats).and(stats.check_multiattack()),
                Ok(()),
                "{}",
                entry.name
            );
            assert!(stats.traits.iter().all(|each| {
                each.note.as_deref().is_none_or(|note| note.is_empty() || each.name.folded() == "swarm")
            }));
        }
        let actions = traits()
            .entries()
            .flat_map(|entry| &entry.get().actions)
            .chain(equipment().values().flat_map(|item| &item.actions));
        for power in spells().entries().map(Entry::get).chain(actions) {
            assert_eq!(power.check(), Ok(()));
        }
    }

    #[test]
    fn the_srd_is_all_there() {
        let (monsters, heroes): (Vec<_>, Vec<_>) =
            bestiary().entries().partition(|entry| entry.get().cr.is_some());
        assert_eq!((monsters.len(), heroes.len()), (334, 21));
        assert_eq!(spells().entries().filter(|spell| spell.name != "beast sense").count(), 319);
        assert!(spells().entries().filter(|spell| spell.get().note.is_none()).count() >= 100);
    }

    #[test]
    fn the_equipment_has_the_srd_weapons_and_the_artifacts() {
        assert_eq!(equipment()["greatsword"].damage.as_ref().unwrap().to_string(), "2d6 slashing");
        assert_eq!(equipment()["light crossbow"].range.unwrap().long.0, 320);
        assert_eq!(equipment().values().filter(|item| item.artifact).count(), 3);
    }
}
