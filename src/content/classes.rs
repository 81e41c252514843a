//! The old-school classes: their tables, and a ready-made hero of any level.

use std::{
    num::NonZeroU32,
    sync::{Arc, LazyLock},
};

use serde::Deserialize;

use super::{Ability, Base, Library, Power, StatBlock, catalogue::read};
use crate::names::{Name, fold, keywords};
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Class {
    pub name: Name,
    /// The fifth-edition classes that count as this one.
    also: Vec<Name>,
    hit_die: u8,
    attack_levels: Vec<u8>,
    saves: [u8; 5],
    save: u8,
    #[serde(default)]
    slots: Vec<Vec<u8>>,
    kit: StatBlock,
}

keywords! {
    /// What an old-school saving throw is made against.
    pub enum Peril as "kind of save" { DeathRay, Wands, Paralysis, Breath, Spells }
}

impl Peril {
    /// Content names an ability for each save. This one stands for the peril when nothing else is known.
    pub fn ability(self) -> Ability {
        [Ability::Con, Ability::Int, Ability::Str, Ability::Dex, Ability::Wis][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Death Ray", "Wands", "Paralysis", "Breath", "Spells"][self as usize]
    }
}

pub fn classes() -> &'static [Class] {
    #[derive(Deserialize)]
    struct File {
        class: Vec<Class>,
    }
    static FILE: LazyLock<File> =
        LazyLock::new(|| read(include_str!("../../assets/old-school/classes.toml")));
    &FILE.class
}

impl Class {
    pub const HIGHEST_LEVEL: u8 = 36;
    /// After this level, each adds one hit point and no die.
    const LAST_HIT_DIE: u8 = 9;
    const BEST_SAVE: u8 = 4;

    fn named(name: &str) -> Option<&'static Self> {
        classes()
            .iter()
            .find(|class| class.also.iter().chain([&class.name]).any(|each| each.folded() == name))
    }

    /// Whoever has no class, or an unknown one, counts as a fighter.
    pub fn of(stats: &StatBlock) -> &'static Self {
        stats.class.as_ref().and_then(|name| Self::named(name.folded())).unwrap_or(&classes()[0])
    }

    pub fn attack_bonus(&self, level: u8) -> u8 {
        self.attack_levels.partition_point(|&from| from <= level) as u8
    }

    /// One of the five numbers, which improve every second level; or the single one, which does every level.
    pub fn save(&self, peril: Option<Peril>, level: u8) -> u8 {
        let gained = level.saturating_sub(1);
        let (first, better) =
            peril.map_or((self.save, gained), |peril| (self.saves[peril as usize], gained / 2));
        first.saturating_sub(better).max(Self::BEST_SAVE)
    }

    /// What a name such as "thief 7" stands for.
    pub(super) fn hero(name: &str) -> Option<StatBlock> {
        let name = fold(name);
        let (class, level) =
            name.rsplit_once(' ').and_then(|(class, level)| Some((class, level.parse().ok()?)))?;
        Self::named(class)
            .filter(|_| (1..=Self::HIGHEST_LEVEL).contains(&level))
            .map(|class| class.at_level(level))
    }

    /// Its first hit die is at its best, and the rest are average.
    pub fn at_level(&self, level: u8) -> StatBlock {
        let (dice, die) = (i32::from(level.min(Self::LAST_HIT_DIE)), i32::from(self.hit_die));
        let hardiness = Base::OldSchool.modifier(self.kit.abilities[Ability::Con]);
        let hp = die + (dice - 1) * (die + 1) / 2 + dice * hardiness + i32::from(level) - dice;
        let slots = self.slots.iter().take(level.into()).next_back().cloned().unwrap_or_default();
        let can_cast = |spell: &&Arc<Power>| {
            let spell = Library::on(Base::OldSchool).spell(spell.name.as_str());
            spell.is_ok_and(|spell| usize::from(spell.level.unwrap_or_default()) <= slots.len())
        };
        StatBlock {
            name: Some(Name::new(&format!("{} {level}", self.name))),
            class: Some(self.name.clone()),
            level: Some(level),
            hp: NonZeroU32::new(hp as u32).unwrap_or(NonZeroU32::MIN),
            spells: self.kit.spells.iter().filter(can_cast).cloned().collect(),
            slots,
            ..self.kit.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_grow_with_level() {
        let [fighter, cleric, magic_user, _] = classes() else { panic!("there are four classes") };
        assert_eq!([1, 3, 4, 10, 36].map(|level| fighter.attack_bonus(level)), [1, 2, 3, 6, 10]);
        assert_eq!([1, 3, 4, 19].map(|level| magic_user.attack_bonus(level)), [1, 1, 2, 7]);
        assert_eq!([1, 2, 3, 36].map(|level| cleric.save(Some(Peril::Breath), level)), [16, 16, 15, 4]);
        assert_eq!([1, 2].map(|level| fighter.save(None, level)), [14, 13]);
    }

    #[test]
    fn a_hero_of_any_level_knows_the_spells_that_it_has_slots_for() {
        let knows =
            |name, spell| Class::hero(name).unwrap().spells.iter().any(|each| each.name.as_str() == spell);
        assert!(knows("Magic-User 5", "fireball") && !knows("wizard 4", "fireball"));
        assert_eq!(
            ["fighter 1", "fighter 4", "fighter 11"].map(|name| Class::hero(name).unwrap().hp.get()),
            [9, 25, 55]
        );
        assert!(Class::hero("fighter 0").is_none() && Class::hero("fighter 37").is_none());
    }
}
