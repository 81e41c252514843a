//! The JSON of 5etools, Open5e (both versions) and Improved Initiative, each told by its keys.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::{Captures, Regex};
use serde_json::Value;

use super::{
    prose::regex,
    sheet::{Entry, Heading, Sheet},
};
use crate::{content::Size, names::capitalize};
const ABILITIES: [&str; 6] = ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];

/// None for any other format.
pub fn sheet(block: &Value) -> Option<Sheet> {
    match () {
        _ if block.get("Abilities").is_some() => Some(improved_initiative(block)),
        _ if block.get("ability_scores").is_some() => Some(open5e_v2(block)),
        _ if block["armor_class"].is_number() => Some(open5e_v1(block)),
        _ if block.get("str").is_some() || block.get("_copy").is_some() => Some(five_e_tools(block)),
        _ => None,
    }
}

/// A list is joined with commas.
fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(list) => list.iter().map(text).join(", "),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::Null | Value::Bool(_) | Value::Object(_) => String::new(),
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn pairs(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null())
}

fn score(value: &Value) -> Option<u8> {
    text(value).parse().ok()
}

fn bonus(name: &str, value: &Value) -> String {
    format!("{name} {:+}", text(value).parse::<i32>().unwrap_or_default())
}

/// From such as `{"walk": 30, "fly": {"number": 60}, "hover": true}`.
fn speeds(speed: &Value) -> String {
    let one = |(way, feet): (&String, &Value)| match feet {
        Value::Bool(true) if way.to_lowercase().contains("hover") => "hover".into(),
        _ => format!("{way} {}", text(feet.get("number").unwrap_or(feet))),
    };
    pairs(speed).map(one).chain([text(speed)]).join(", ")
}

fn entries(block: &Value, keys: [&str; 5], read: impl Fn(&Value) -> (String, String)) -> Vec<Entry> {
    let headings = [
        Heading::Traits,
        Heading::Actions,
        Heading::BonusActions,
        Heading::Reactions,
        Heading::LegendaryActions,
    ];
    let all = headings
        .into_iter()
        .zip(keys)
        .flat_map(|(heading, key)| list(&block[key]).map(move |entry| (heading, entry)));
    all.map(|(heading, entry)| (heading, read(entry)))
        .map(|(heading, (name, text))| Entry { heading, name, text })
        .collect()
}

fn improved_initiative(block: &Value) -> Sheet {
    let groups = |key: &str| list(&block[key]).map(text).join("; ");
    Sheet {
        name: text(&block["Name"]),
        kind: text(&block["Type"]),
        ac: text(&block["AC"]["Value"]),
        hp: text(&block["HP"]["Value"]),
        speed: text(&block["Speed"]),
        abilities: ["Str", "Dex", "Con", "Int", "Wis", "Cha"].map(|key| score(&block["Abilities"][key])),
        bonuses: list(&block["Saves"])
            .chain(list(&block["Skills"]))
            .map(|each| bonus(&text(&each["Name"]), &each["Modifier"]))
            .join(", "),
        vulnerabilities: groups("DamageVulnerabilities"),
        resistances: groups("DamageResistances"),
        immunities: ["DamageImmunities", "ConditionImmunities"].map(groups).join("; "),
        senses: text(&block["Senses"]),
        languages: text(&block["Languages"]),
        challenge: text(&block["Challenge"]),
        entries: entries(
            block,
            ["Traits", "Actions", "BonusActions", "Reactions", "LegendaryActions"],
            |entry| {
                let usage = Some(text(&entry["Usage"]))
                    .filter(|usage| !usage.is_empty())
                    .map(|usage| format!(" ({usage})"));
                (text(&entry["Name"]) + &usage.unwrap_or_default(), text(&entry["Content"]))
            },
        ),
    }
}

fn open5e_v1(block: &Value) -> Sheet {
    let field = |key: &str| text(&block[key]);
    let saves = ABILITIES.iter().filter_map(|ability| {
        Some(bonus(ability, block.get(format!("{ability}_save")).filter(|save| !save.is_null())?))
    });
    let subtype =
        Some(field("subtype")).filter(|subtype| !subtype.is_empty()).map(|subtype| format!(" ({subtype})"));
    Sheet {
        name: field("name"),
        kind: format!("{} {}{}", field("size"), field("type"), subtype.unwrap_or_default()),
        ac: field("armor_class"),
        hp: field("hit_points"),
        speed: speeds(&block["speed"]),
        abilities: ABILITIES.map(|key| score(&block[key])),
        bonuses: saves.chain(pairs(&block["skills"]).map(|(skill, value)| bonus(skill, value))).join(", "),
        vulnerabilities: field("damage_vulnerabilities"),
        resistances: field("damage_resistances"),
        immunities: ["damage_immunities", "condition_immunities"].map(field).join("; "),
        senses: field("senses"),
        languages: field("languages"),
        challenge: field("challenge_rating"),
        entries: entries(
            block,
            ["special_abilities", "actions", "bonus_actions", "reactions", "legendary_actions"],
            |entry| (text(&entry["name"]), text(&entry["desc"])),
        ),
    }
}

/// Its structured attacks are often wrong, so only their text is read.
fn open5e_v2(block: &Value) -> Sheet {
    let named = |key: &str| text(block[key].get("name").unwrap_or(&block[key]));
    let defence = |key: &str| text(&block["resistances_and_immunities"][format!("{key}_display")]);
    let senses = ["darkvision", "blindsight", "tremorsense", "truesight"];
    let actions =
        list(&block["actions"]).sorted_by_key(|action| action["order_in_statblock"].as_u64()).map(|action| {
            let heading = match action["action_type"].as_str() {
                Some("BONUS_ACTION") => Heading::BonusActions,
                Some("REACTION") => Heading::Reactions,
                Some("LEGENDARY_ACTION") => Heading::LegendaryActions,
                _ => Heading::Actions,
            };
            let (limit, cost) =
                (text(&action["usage_limits"]["param"]), text(&action["legendary_action_cost"]));
            let remark = match action["usage_limits"]["type"].as_str() {
                Some("PER_DAY") => format!(" ({limit}/Day)"),
                Some(_) => format!(" (Recharge {limit})"),
                None if heading == Heading::LegendaryActions && !cost.is_empty() => {
                    format!(" (Costs {cost} Actions)")
                }
                None => String::new(),
            };
            Entry { heading, name: text(&action["name"]) + &remark, text: text(&action["desc"]) }
        });
    let traits = list(&block["traits"]).map(|each| Entry {
        heading: Heading::Traits,
        name: text(&each["name"]),
        text: text(&each["desc"]),
    });
    Sheet {
        name: named("name"),
        kind: format!("{} {}", named("size"), named("type")),
        ac: named("armor_class"),
        hp: named("hit_points"),
        speed: speeds(&block["speed"]),
        abilities: ABILITIES.map(|key| score(&block["ability_scores"][key])),
        bonuses: pairs(&block["saving_throws"])
            .chain(pairs(&block["skill_bonuses"]))
            .map(|(name, value)| bonus(name, value))
            .join(", "),
        vulnerabilities: defence("damage_vulnerabilities"),
        resistances: defence("damage_resistances"),
        immunities: ["damage_immunities", "condition_immunities"].map(defence).join("; "),
        senses: senses.map(|sense| format!("{sense} {}", named(&format!("{sense}_range")))).join(", "),
        languages: text(&block["languages"]["as_string"]),
        challenge: text(
            block.get("challenge_rating").or(block.get("challenge_rating_text")).unwrap_or(&Value::Null),
        ),
        entries: traits.chain(actions).collect(),
    }
}

fn five_e_tools(block: &Value) -> Sheet {
    // Many fields are a value, or a table that holds it under the same key, or a list of either.
    let inner = |key: &str| {
        let first = block[key].get(0).unwrap_or(&block[key]);
        text(first.get(key).unwrap_or(first))
    };
    let defences = |key: &str| {
        let one = |each: &Value| {
            each.get(key)
                .map_or_else(|| text(each), |kinds| format!("{} {}", text(kinds), text(&each["note"])))
        };
        list(&block[key]).map(one).join("; ")
    };
    let size = Size::ALL
        .iter()
        .map(|size| size.to_string())
        .find(|size| size[..1].eq_ignore_ascii_case(&inner("size")));
    let tags =
        Some(text(&block["type"]["tags"])).filter(|tags| !tags.is_empty()).map(|tags| format!(" ({tags})"));
    let mut entries = entries(block, ["trait", "action", "bonus", "reaction", "legendary"], |entry| {
        (untagged(&entry["name"]), untagged(&entry["entries"]))
    });
    entries.extend(list(&block["spellcasting"]).map(|casting| Entry {
        heading: Heading::Traits,
        name: "Spellcasting".into(),
        text: spell_lists(casting),
    }));
    Sheet {
        name: inner("name"),
        kind: format!("{} {}{}", size.unwrap_or_default(), inner("type"), tags.unwrap_or_default()),
        ac: inner("ac"),
        hp: text(&block["hp"]["average"]),
        speed: speeds(&block["speed"]),
        abilities: ABILITIES.map(|key| score(&block[&key[..3]])),
        bonuses: pairs(&block["save"])
            .chain(pairs(&block["skill"]))
            .map(|(name, value)| bonus(name, value))
            .join(", "),
        vulnerabilities: defences("vulnerable"),
        resistances: defences("resist"),
        immunities: ["immune", "conditionImmune"].map(defences).join("; "),
        senses: untagged(&text(&block["senses"]).into()),
        languages: text(&block["languages"]),
        challenge: inner("cr"),
        entries,
    }
}

fn spell_lists(casting: &Value) -> String {
    let names = |spells: &Value| list(spells).map(untagged).join(", ");
    let by_level = pairs(&casting["spells"]).map(|(level, group)| match level.as_str() {
        "0" => format!("Cantrips (at will): {}", names(&group["spells"])),
        _ => format!(
            "{level}th level ({} slots): {}",
            group["slots"].as_u64().unwrap_or(0),
            names(&group["spells"])
        ),
    });
    let daily = pairs(&casting["daily"])
        .map(|(count, spells)| format!("{}/day: {}", count.trim_end_matches('e'), names(spells)));
    let at_will = casting.get("will").map(|spells| format!("At will: {}", names(spells)));
    [untagged(&casting["headerEntries"])].into_iter().chain(by_level).chain(at_will).chain(daily).join("\n")
}

/// Its nested entries as lines, with each `{@tag …}` as it would be printed.
fn untagged(entries: &Value) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| regex(r"\{@(\w+) ?([^{}|]*)[^{}]*\}"));
    let print = |found: &Captures| {
        let (body, ways) = (&found[2], [("m", "Melee"), ("r", "Ranged")]);
        let way = || {
            ways.iter()
                .filter(|(letter, _)| body.split(',').any(|each| each.starts_with(letter)))
                .map(|way| way.1)
                .join(" or ")
        };
        match &found[1] {
            "atk" => format!("{} {} Attack:", way(), if body.ends_with('s') { "Spell" } else { "Weapon" }),
            "atkr" => format!("{} Attack Roll:", way()),
            "hit" => format!("{:+}", body.parse::<i32>().unwrap_or_default()),
            "h" => "Hit: ".into(),
            "dc" => format!("DC {body}"),
            "recharge" => format!("(Recharge {})", if body.is_empty() { "6" } else { body }),
            "actSave" => format!("{} Saving Throw:", capitalize(body)),
            "actSaveFail" => "Failure:".into(),
            "actSaveSuccess" => "Success:".into(),
            _ => body.replace(" [Area of Effect]", ""),
        }
    };
    match entries {
        Value::Array(list) => list.iter().map(untagged).join("\n"),
        Value::Object(table) => {
            let name = table.get("name").map(|name| format!("{}. ", untagged(name).trim_end_matches('.')));
            name.unwrap_or_default()
                + &["entry", "entries", "items"]
                    .iter()
                    .filter_map(|key| table.get(*key))
                    .map(untagged)
                    .join("\n")
        }
        _ => TAG.replace_all(&text(entries), print).into_owned(),
    }
}
