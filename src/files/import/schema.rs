//! A monster as the 5e-bits database stores it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::names::{Name, fold};

#[derive(Deserialize)]
pub struct Monster {
    pub name: Name,
    pub size: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub subtype: Option<String>,
    pub armor_class: Vec<Armor>,
    pub hit_points: u32,
    #[serde(default)]
    pub speed: BTreeMap<String, Value>,
    #[serde(default)]
    pub senses: BTreeMap<String, Value>,
    pub strength: u8,
    pub dexterity: u8,
    pub constitution: u8,
    pub intelligence: u8,
    pub wisdom: u8,
    pub charisma: u8,
    pub challenge_rating: f32,
    pub proficiency_bonus: Option<u8>,
    #[serde(flatten)]
    pub lists: Lists,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lists {
    pub proficiencies: Vec<Proficiency>,
    pub damage_vulnerabilities: Vec<String>,
    pub damage_resistances: Vec<String>,
    pub damage_immunities: Vec<String>,
    pub condition_immunities: Vec<Named>,
    pub languages: String,
    pub special_abilities: Vec<Feature>,
    pub actions: Vec<Feature>,
    pub bonus_actions: Vec<Feature>,
    pub legendary_actions: Vec<Feature>,
    pub reactions: Vec<Feature>,
}

#[derive(Deserialize)]
pub struct Named {
    pub name: String,
}

#[derive(Deserialize)]
pub struct Armor {
    #[serde(rename = "type")]
    pub kind: String,
    pub value: u8,
    #[serde(default)]
    pub armor: Vec<Named>,
}

impl Armor {
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        const METAL: [&str; 4] = ["mail", "chain", "plate", "splint"];
        let is_metal =
            self.armor.iter().any(|piece| METAL.iter().any(|word| fold(&piece.name).contains(word)));
        (self.kind == "armor").then_some("armored").into_iter().chain(is_metal.then_some("metal armored"))
    }
}

#[derive(Deserialize)]
pub struct Proficiency {
    pub value: i8,
    pub proficiency: Named,
}

#[derive(Deserialize)]
pub struct Feature {
    pub name: Name,
    pub desc: String,
    pub usage: Option<Usage>,
    pub spellcasting: Option<Spellcasting>,
}

#[derive(Deserialize)]
pub struct Usage {
    #[serde(rename = "type")]
    pub kind: String,
    pub times: Option<u8>,
    pub min_value: Option<u8>,
}

#[derive(Deserialize)]
pub struct Spellcasting {
    pub level: Option<u8>,
    pub ability: Named,
    pub dc: Option<u8>,
    pub modifier: Option<i8>,
    #[serde(default)]
    pub slots: BTreeMap<String, u8>,
    pub spells: Vec<Spell>,
}

#[derive(Deserialize)]
pub struct Spell {
    pub name: String,
    pub level: u8,
    pub usage: Option<Usage>,
}

impl Usage {
    pub fn written(&self) -> String {
        match (self.times, self.min_value) {
            (Some(times), _) => format!("{times}/day"),
            (_, Some(least)) => format!("recharge {least}"),
            _ if self.kind == "at will" => self.kind.clone(),
            _ => "1/rest".into(),
        }
    }
}
