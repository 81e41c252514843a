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
            "monsters.json:3: not a 5e-bits stat block: missing field `size`",
        ),
        (with("size", json!("Vast")), "Gloomwing: "),
        (with("hit_points", json!(-3)), "monsters.json:1: not a 5e-bits stat block: invalid value"),
        (json!([gloomwing(&[]), gloomwing(&[])]).to_string(), "two monsters are named \"Gloomwing\""),
    ] {
        let fault = read(&text, Prose::Kept).unwrap_err().to_string();
        assert!(fault.contains(message), "{fault}");
    }
}

#[test]
fn an_action_with_no_text_is_not_counted_as_automated() {
    assert_eq!(import(&[("Peck", " ")]).automated(), 0);
}
