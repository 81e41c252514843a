use serde_json::{Value, json};

use super::{Imported, Kind, Prose};
use crate::{
    files::{Fault, Source},
    trial::Trial,
};

const PECK: &str =
    "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage";

fn gloomwing(actions: &[(&str, &str)]) -> Value {
    let actions: Vec<_> = actions.iter().map(|(name, text)| json!({ "name": name, "desc": text })).collect();
    json!({
        "name": "Gloomwing", "size": "Medium", "type": "monstrosity", "challenge_rating": 0.5,
        "armor_class": [{ "type": "natural", "value": 13 }], "hit_points": 22, "speed": { "walk": "20 ft.", "fly": "40 ft." },
        "strength": 14, "dexterity": 12, "constitution": 10, "intelligence": 3, "wisdom": 10, "charisma": 5,
        "actions": actions,
    })
}

fn read(text: &str, prose: Prose) -> Result<Imported, Fault> {
    Imported::read(&Source::new("monsters.json", text), prose)
}

fn import(actions: &[(&str, &str)]) -> Imported {
    read(&gloomwing(actions).to_string(), Prose::Kept).unwrap()
}

/// With the monster's turn first, as a scene would have it from the written file.
fn against_ana(imported: &Imported) -> Trial {
    let trial = Trial::new("").foe("Wing B2", "base = 'gloomwing'").hero("Ana C2", "hp = 50");
    trial.table_of_keys(&imported.to_toml())
}

#[test]
fn a_save_that_rides_on_a_hit_is_read_from_the_text() {
    let sting = format!(
        "{PECK}, and the target must make a DC 12 Constitution saving throw, taking 7 (2d6) poison damage on a \
         failed save, or half as much damage on a successful one."
    );
    let imported = import(&[("Sting", &sting)]);
    assert_eq!((imported.actions, imported.automated()), (1, 1));
    for (save, left) in [(11, 37), (12, 41)] {
        against_ana(&imported).run(&format!(
            "start; dice Wing attack 15; dice Wing damage 3 4 4; dice Ana save {save}; attack Wing Ana; expect Ana hp {left}"
        ));
    }
}

#[test]
fn the_text_is_trusted_over_the_fields() {
    let mut monster = gloomwing(&[(
        "Cold Breath",
        "The gloomwing exhales sleet in a 15-foot cone. Each creature in that area must make a DC 11 Dexterity saving \
         throw, taking 7 (2d6) cold damage on a failed save, or half as much damage on a successful one.",
    )]);
    monster["actions"][0]["dc"] = json!({ "dc_value": 19, "success_type": "none" });
    monster["actions"][0]["usage"] = json!({ "type": "recharge on roll", "min_value": 5 });
    against_ana(&read(&monster.to_string(), Prose::Kept).unwrap()).run(
        "start; dice Wing damage 5 5; dice Ana save 11; use Wing 'cold breath' Ana; expect Ana hp 45
         dice Wing recharge 4; until round 2; refuse use Wing 'cold breath' Ana",
    );
}

#[test]
fn an_action_that_is_only_partly_understood_is_listed_and_keeps_its_text() {
    let odd = "The target forgets the name of its mother.";
    let peck = format!("{PECK}. {odd}");
    let actions = [("Multiattack", "The gloomwing makes two peck attacks."), ("Peck", &*peck)];
    let imported = import(&actions);
    assert_eq!((imported.actions, imported.automated()), (2, 0));
    let listed = &imported.manual[0];
    assert_eq!((&*listed.name, listed.kind, &*listed.text), ("Peck", Kind::Action, odd));
    against_ana(&imported)
        .logs("start; dice Wing attack 15; dice Wing damage 3; attack Wing Ana; expect Ana hp 45", &[odd]);

    let figures = read(&gloomwing(&actions).to_string(), Prose::Dropped).unwrap();
    assert_eq!(figures.automated(), 0);
    assert!(!figures.to_toml().contains("mother"));
}

#[test]
fn a_multiattack_is_read_in_its_several_wordings() {
    let attack = format!("{PECK}.");
    for (text, routines) in [
        ("The gloomwing makes two talon attacks.", vec!["2 talon"]),
        (
            "The gloomwing makes three attacks: one with its beak and two with its talons.",
            vec!["beak + 2 talon"],
        ),
        ("The gloomwing makes two beak attacks or three talon attacks.", vec!["2 beak", "3 talon"]),
    ] {
        let imported = import(&[("Multiattack", text), ("Beak", &attack), ("Talon", &attack)]);
        let read: Vec<_> = imported.monsters[0].multiattack.iter().map(ToString::to_string).collect();
        assert_eq!(read, routines, "{text}");
        assert_eq!(imported.automated(), 3, "{text}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_place_and_cause() {
    let with = |key: &str, value: Value| {
        let mut monster = gloomwing(&[]);
        monster[key] = value;
        monster.to_string()
    };
    for (text, message) in [
        (
            "[\n{\n\"name\": \"Gloomwing\" }]".into(),
            "monsters.json: entry 1 is no stat block of 5etools, Open5e, Improved Initiative or 5e-bits",
        ),
        (with("size", json!("Vast")), "Gloomwing: "),
        (with("hit_points", json!(-3)), "5e-bits: invalid value"),
        (json!([gloomwing(&[]), gloomwing(&[])]).to_string(), "two monsters are named \"Gloomwing\""),
    ] {
        let fault = read(&text, Prose::Kept).unwrap_err().to_string();
        assert!(fault.contains(message), "{fault}");
    }
}

#[test]
fn an_action_with_no_text_is_not_counted_as_automated() {
    assert_eq!([" ", "."].map(|text| import(&[("Peck", text)]).automated()), [0, 0]);
}

const IN_2014: &str = include_str!("../../../tests/samples/drake-2014.txt");
const IN_2024: &str = include_str!("../../../tests/samples/drake-2024.txt");

fn import_text(text: &str) -> Result<Imported, Fault> {
    Imported::read(&Source::new("drake", text), Prose::Kept)
}

#[test]
fn every_format_gives_the_same_monster_and_lists_what_is_left_to_the_gm() {
    let breath = "The drake exhales acid in a 15-foot cone. Each creature in that area must make a DC 12 Dexterity saving throw, \
                  taking 14 (4d6) acid damage on a failed save, or half as much damage on a successful one.";
    let bite = "Melee Weapon Attack: +6 to hit, reach 10 ft., one target. Hit: 11 (2d6 + 4) piercing damage.";
    let (twice, sense) = ("The drake makes two bite attacks.", "It knows every path through the marsh.");
    let five_e_tools = serde_json::json!({ "monster": [{
        "name": "Marsh Drake", "size": ["L"], "type": { "type": "dragon", "tags": ["drake"] }, "ac": [{ "ac": 15 }], "hp": { "average": 60 },
        "speed": { "walk": 30, "fly": { "number": 60 } }, "str": 18, "dex": 12, "con": 15, "int": 6, "wis": 11, "cha": 7, "cr": "3",
        "save": { "con": "+4" }, "skill": { "stealth": "+5" }, "immune": ["acid"], "conditionImmune": ["poisoned"],
        "senses": ["darkvision 60 ft."], "languages": ["Draconic"], "trait": [{ "name": "Reed Sense", "entries": [sense] }],
        "action": [
            { "name": "Multiattack", "entries": [twice] },
            { "name": "Bite", "entries": ["{@atk mw} {@hit 6} to hit, reach 10 ft., one target. {@h}11 ({@damage 2d6 + 4}) piercing damage."] },
            { "name": "Acid Breath {@recharge 5}", "entries": [breath.replace("DC 12", "{@dc 12}")] },
        ],
    }] });
    let improved_initiative = serde_json::json!({
        "Name": "Marsh Drake", "Type": "Large dragon (drake), unaligned", "AC": { "Value": 15 }, "HP": { "Value": 60 }, "Challenge": "3",
        "Speed": ["30 ft.", "fly 60 ft."], "Abilities": { "Str": 18, "Dex": 12, "Con": 15, "Int": 6, "Wis": 11, "Cha": 7 },
        "Saves": [{ "Name": "Con", "Modifier": 4 }], "Skills": [{ "Name": "Stealth", "Modifier": 5 }], "DamageImmunities": ["acid"],
        "ConditionImmunities": ["poisoned"], "Senses": ["darkvision 60 ft."], "Languages": ["Draconic"],
        "Traits": [{ "Name": "Reed Sense", "Content": sense }],
        "Actions": [{ "Name": "Multiattack", "Content": twice }, { "Name": "Bite", "Content": bite },
            { "Name": "Acid Breath", "Usage": "Recharge 5-6", "Content": breath }],
    });
    let open5e_v1 = serde_json::json!({ "results": [{
        "name": "Marsh Drake", "size": "Large", "type": "Dragon", "subtype": "drake", "armor_class": 15, "hit_points": 60, "challenge_rating": "3",
        "speed": { "walk": 30, "fly": 60 }, "strength": 18, "dexterity": 12, "constitution": 15, "intelligence": 6, "wisdom": 11, "charisma": 7,
        "constitution_save": 4, "wisdom_save": null, "skills": { "stealth": 5 }, "damage_immunities": "acid", "condition_immunities": "poisoned",
        "senses": "darkvision 60 ft., passive Perception 10", "languages": "Draconic", "special_abilities": [{ "name": "Reed Sense", "desc": sense }],
        "actions": [{ "name": "Multiattack", "desc": twice }, { "name": "Bite", "desc": bite }, { "name": "Acid Breath (Recharge 5-6)", "desc": breath }],
    }] });
    let open5e_v2 = serde_json::json!({
        "name": "Marsh Drake", "size": { "name": "Large" }, "type": { "name": "Dragon (drake)" }, "armor_class": 15, "hit_points": 60,
        "challenge_rating": 3.0, "speed": { "walk": 30, "fly": 60, "unit": "feet" }, "darkvision_range": 60.0, "truesight_range": null,
        "ability_scores": { "strength": 18, "dexterity": 12, "constitution": 15, "intelligence": 6, "wisdom": 11, "charisma": 7 },
        "saving_throws": { "constitution": 4 }, "skill_bonuses": { "stealth": 5 }, "languages": { "as_string": "Draconic" },
        "resistances_and_immunities": { "damage_immunities_display": "acid", "condition_immunities_display": "poisoned" },
        "traits": [{ "name": "Reed Sense", "desc": sense }],
        "actions": [
            { "name": "Acid Breath", "desc": breath, "order_in_statblock": 2, "usage_limits": { "type": "RECHARGE_ON_ROLL", "param": 5 } },
            { "name": "Bite", "desc": bite, "order_in_statblock": 1, "attacks": [{ "damage_type": "thunder" }] },
            { "name": "Multiattack", "desc": twice, "order_in_statblock": 0 },
        ],
    });

    let first = import_text(IN_2014).unwrap();
    let drake = &first.monsters[0];
    assert_eq!(
        (drake.hp.get(), drake.ac, drake.fly.unwrap().0, drake.saves.len(), drake.expertise.len()),
        (60, 15, 60, 1, 1)
    );
    assert_eq!(drake.actions[1].uses.as_ref().unwrap().to_string(), "recharge 5");
    assert_eq!((first.automated(), first.manual.len(), first.manual[0].name.as_str()), (3, 1, "Reed Sense"));
    let others = [five_e_tools, improved_initiative, open5e_v1, open5e_v2].map(|block| block.to_string());
    for other in others.iter().map(String::as_str).chain([IN_2024]) {
        assert_eq!(import_text(other).unwrap().to_toml(), first.to_toml(), "{other}");
    }
}

#[test]
fn an_attack_whose_rider_is_not_understood_keeps_its_text_and_is_listed() {
    let rider = "The target must succeed on a DC 12 Wisdom saving throw or forget its own name.";
    let imported =
        import_text(&IN_2014.replace("piercing damage.", &format!("piercing damage. {rider}"))).unwrap();
    let bite = &imported.monsters[0].actions[0];
    assert_eq!((bite.damage.len(), bite.note.as_deref()), (1, Some(rider)));
    assert!(imported.manual.iter().any(|manual| manual.name == "Bite" && manual.text == rider));
}

#[test]
fn pasted_spell_lists_become_slots_and_uses() {
    let casting = "Spellcasting. It is a 3rd-level spellcaster, using Wisdom (spell save DC 11).\nCantrips (at will): light\n\
                   1st level (4 slots): bless, cure wounds\n1/day each: fog cloud\nActions";
    let imported = import_text(&IN_2014.replace("Actions", casting)).unwrap();
    let drake = &imported.monsters[0];
    assert_eq!((&drake.slots[..], drake.spell_dc, drake.spells.len()), (&[4][..], Some(11), 4));
    assert_eq!(drake.spells[3].uses.as_ref().unwrap().to_string(), "1/day");
}

#[test]
fn a_paste_that_lacks_a_figure_says_which() {
    assert_eq!(
        import_text(&IN_2014.replace("Hit Points", "Health")).unwrap_err().cause,
        "Marsh Drake has no hit points that can be read"
    );
    assert!(import_text("a shopping list").unwrap_err().cause.contains("neither JSON nor a stat block"));
}

#[test]
fn a_paste_reads_the_same_however_it_was_saved() {
    for clean in [IN_2014, IN_2024] {
        for untidy in [
            clean.replace('\n', "\r"),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', " \n\n\t"),
            clean.replace(' ', "\u{a0}"),
            format!("\u{feff}\n{clean}"),
            clean.replace("Immunities acid", "Immunities acid.").replace("Acid; Poisoned", "ACID; Poisoned."),
            format!("```text\n{clean}```"),
            clean.replace("Acid Breath", "Acid breath").replace("\nReed", "\nProficiency Bonus +2\nReed"),
        ] {
            assert_eq!(
                import_text(&untidy).unwrap().to_toml(),
                import_text(clean).unwrap().to_toml(),
                "{untidy:?}"
            );
        }
    }
}

#[test]
fn a_paste_may_have_names_in_any_script_and_loses_no_text_that_has_none() {
    let renamed = IN_2014
        .replace("Reed Sense", "Чутьё")
        .replace("Bite.", "Épée à dents.")
        .replace("Acid Breath", "酸の息");
    let drake = &import_text(&renamed).unwrap().monsters[0];
    let names = drake.actions.iter().map(|action| action.name.as_str()).collect::<Vec<_>>();
    assert_eq!(names, ["épée à dents", "酸の息"]);
    assert!(drake.has_trait("чутьё"));

    let nameless = import_text(&IN_2014.replace("Reed Sense. ", "")).unwrap();
    assert_eq!(nameless.manual[0].text, "It knows every path through the marsh.");
}

#[test]
fn no_break_spaces_in_json_are_spaces() {
    assert_eq!(import(&[("Peck", &PECK.replace(' ', "\u{a0}"))]).automated(), 1);
}
