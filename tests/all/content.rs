//! Every built-in monster and spell, put to work.

use wargrid::{
    battle::{Concentrating, Lookup, Slots},
    command::{Act, Call, Command, CreatureId, Target},
    content::{Aimed, Deed, bestiary, old_school_monsters, old_school_spells, spells},
    files::{Scene, Source},
    grid::Place,
    rules,
    seats::Seat,
    table::Table,
};

fn set(scene: &str) -> Table {
    Table::set(&Scene::read(Source::new("content.toml", scene)).unwrap(), Some(1))
}

#[test]
fn every_monster_fights_a_party_to_the_end() {
    bestiary().entries().for_each(|monster| fight_to_the_end(monster.name, "house"));
}

#[test]
fn so_do_the_old_school_ones_and_some_that_are_converted() {
    let monsters = old_school_monsters().entries().chain(bestiary().entries().step_by(7));
    for (monster, rules) in itertools::iproduct!(monsters, ["roll-under", "phased"]) {
        fight_to_the_end(monster.name, rules);
    }
}

fn fight_to_the_end(name: &str, rules: &str) {
    let mut table = set(&format!(
        r#"rules = "{rules}"
            map.size = [16, 12]
            creature = [{{ name = "It", base = "{name}", at = "K3" }}]
            hero = [
              {{ name = "Fighter", base = "fighter 5", at = "C3", holding = ["magic sword"] }},
              {{ name = "Cleric", base = "cleric 5", at = "B5" }},
              {{ name = "Rogue", base = "rogue 5", at = "C7" }},
              {{ name = "Wizard", base = "wizard 5", at = "A4" }},
            ]
            item = [{{ name = "magic sword", base = "longsword", bonus = 1 }}]"#
    ));
    table.seat_everyone(Seat::Bot);
    table.submit(Command::Start(Default::default())).unwrap();
    while let Some(command) = table.automatic_command() {
        let line = command.print(table.world());
        table.submit(command).unwrap_or_else(|error| panic!("{name}: {line}: {error}"));
        assert!(table.record().entries().len() < 3000, "{name} is still going, with {line}");
    }
    assert!(table.world().fight().winner().is_some(), "{name} fought to a draw under {rules}");
}

#[test]
fn every_spell_can_be_cast_and_is_kept_track_of() {
    let old = old_school_spells().entries().map(|spell| (spell, "roll-under"));
    for (spell, rules) in spells().entries().map(|spell| (spell, "srd5")).chain(old) {
        let (name, power) = (spell.name, spell.get());
        let side = if power.is_harmful() { "foes" } else { "party" };
        let wits = if name == "animal friendship" { 3 } else { 10 };
        let hp = if power.only.as_ref().is_some_and(|only| only.to_string().contains("hp up to")) {
            15
        } else {
            900
        };
        let row = 2 + power.furthest().map_or(1, |range| range.squares().min(30));
        let mut table = set(&format!(
            r#"rules = "{rules}"
            map.size = [12, 32]
            hero = [{{ name = "Ana", at = "B2", hp = 900, slots = [1, 1, 1, 1, 1, 1, 1, 1, 1], spells = ["{name}"], spell_dc = 30, spell_attack = 30 }},
                    {{ name = "Ben", at = "B{row}", hp = {hp}, save = 99, tags = ["beast"], abilities.int = {wits}, side = "{side}" }}]"#
        ));
        let (ana, ben) = (CreatureId::new(0), CreatureId::new(1));
        let square = Place { map: Default::default(), square: "C2".parse().unwrap() };
        let mut play =
            |line: &str| table.submit(Command::parse(line, table.world()).unwrap()).map(drop).unwrap();
        if power.does(Deed::Revive) || power.does(Deed::Stabilise) {
            play(if power.does(Deed::Revive) { "damage Ben 1800" } else { "damage Ben 900" });
        }
        let targets = match power.aimed() {
            Aimed::Nowhere => vec![],
            Aimed::AtSquare if power.does(Deed::Teleport) => vec![Target::Square(square)],
            _ => vec![Target::Creature(ben)],
        };
        let call = Call { name: power.name.clone(), targets, slot: None };
        table.submit(Command::Act(ana, Act::Cast(call))).unwrap_or_else(|error| panic!("{name}: {error}"));

        let caster = table.world().creature(ana);
        let spent =
            caster.get::<Slots>().unwrap().iter().position(|&left| left == 0).map_or(0, |index| index + 1);
        assert_eq!(Some(spent as u8), power.level, "{name}");
        assert_eq!(caster.get::<Concentrating>().is_some(), power.concentration, "{name}");
        if power.note.is_some() && power.effects.is_empty() {
            assert_eq!(rules::made_by(caster).count(), usize::from(power.lasts.is_some()), "{name}");
        }
        table.submit(Command::Wait("40d".parse().unwrap())).unwrap();
        let lasts_for_good = power.lasts.as_ref().is_some_and(|lasts| lasts.to_string() == "dispelled");
        let left = rules::made_by(table.world().creature(ana)).count();
        assert!(left == 0 || lasts_for_good || power.lasts.is_none(), "{name} has outlived its duration");
    }
}
