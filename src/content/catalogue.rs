//! The creatures and items that are built in.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::de::DeserializeOwned;

use super::{ItemKind, StatBlock};

pub fn bestiary() -> &'static BTreeMap<String, StatBlock> {
    static BESTIARY: LazyLock<BTreeMap<String, StatBlock>> =
        LazyLock::new(|| read(include_str!("../../assets/bestiary.toml")));
    &BESTIARY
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
    use crate::content::{Ability, Size};

    /// Figures from the SRD 5.1.
    #[test]
    fn the_bestiary_has_the_srd_figures() {
        for (name, size, ac, hp, speed, strength, to_hit, damage) in [
            ("goblin", Size::Small, 15, 7, 30, 8, 4, "1d6+2 slashing"),
            ("skeleton", Size::Medium, 13, 13, 30, 10, 4, "1d6+2 piercing"),
            ("orc", Size::Medium, 13, 15, 30, 16, 5, "1d12+3 slashing"),
            ("wolf", Size::Medium, 13, 11, 40, 12, 4, "2d4+2 piercing"),
            ("ogre", Size::Large, 11, 59, 40, 19, 6, "2d8+4 bludgeoning"),
            ("warhorse", Size::Large, 11, 19, 60, 18, 6, "2d6+4 bludgeoning"),
        ] {
            let block = &bestiary()[name];
            assert_eq!(
                (block.size, block.ac, block.hp.get(), block.speed.0),
                (size, ac, hp, speed),
                "{name}"
            );
            assert_eq!(block.abilities[Ability::Str], strength, "{name}");
            let attack = &block.actions[0];
            assert_eq!((attack.to_hit, attack.damage[0].to_string()), (to_hit, damage.into()), "{name}");
        }
    }

    #[test]
    fn the_equipment_has_the_srd_weapons_and_the_artifacts() {
        assert_eq!(equipment()["greatsword"].damage.unwrap().to_string(), "2d6 slashing");
        assert_eq!(equipment()["light crossbow"].range.unwrap().long.0, 320);
        assert_eq!(equipment().values().filter(|item| item.artifact).count(), 3);
    }
}
