use crate::trial::Trial;

fn hero(base: &str) -> Trial {
    Trial::new("").hero("Ana A2", base).foe("Orc B2", "hp = 99; holding = ['mace']")
}

#[test]
fn sneak_attack_needs_an_opening_and_comes_once_a_turn() {
    let trial = hero("base = 'rogue 5'");
    trial.run("dice Ana attack 10; dice Ana damage 1; attack Ana Orc; expect Orc hp 94");
    trial.hero("Ben B3", "").logs(
        "start; dice Ana attack 20 10 10; dice Ana damage 1 1 1 1 1 1 1 1; attack Ana Orc; expect Orc hp 87
         dice Ana damage 1; offhand Ana Orc; expect Orc hp 86
         end; dice Ana damage 1 1 1 1; choose Ben opportunity-attack no; move Orc D1; expect Orc hp 78",
        &["6d6 [1, 1, 1, 1, 1, 1] = 6 piercing (sneak attack)"],
    );
}

#[test]
fn cunning_action_dashes_twice() {
    hero("base = 'rogue 3'")
        .run("start; dash Ana; expect Ana action yes; dash Ana; expect Ana movement 90; refuse dash Ana");
}

#[test]
fn action_surge_gives_a_second_attack_action_before_or_after_the_first() {
    let four = "attack Ana Orc; attack Ana Orc; attack Ana Orc; attack Ana Orc; refuse attack Ana Orc";
    hero("base = 'fighter 5'")
        .run(&format!("start; use Ana 'action surge'; {four}; until round 2; refuse use Ana 'action surge'"));
    hero("base = 'fighter 5'").run("start; attack Ana Orc; attack Ana Orc; refuse attack Ana Orc; use Ana 'action surge'; attack Ana Orc");
}

#[test]
fn second_wind_heals_by_level() {
    hero("base = 'fighter 3'").run("start; damage Ana 20; dice Ana healing 4; use Ana 'second wind'; expect Ana hp 15; expect Ana bonus no");
}

#[test]
fn a_champion_is_critical_on_a_19() {
    hero("base = 'fighter 3'")
        .run("dice Ana attack 19; dice Ana damage 1 1; attack Ana Orc; expect Orc hp 92");
}

#[test]
fn rage_halves_weapons_and_adds_damage_for_a_minute() {
    hero("base = 'barbarian 1'").run(
        "use Ana rage; damage Ana 9 slashing; expect Ana hp 10; dice Ana attack 10; dice Ana damage 1; attack Ana Orc; expect Orc hp 93
         wait 1m; damage Ana 2 slashing; expect Ana hp 8; use Ana rage; refuse use Ana rage",
    );
}

#[test]
fn divine_smite_is_asked_after_the_hit_and_doubles_on_a_critical() {
    hero("base = 'paladin 5'").foe("Bones A3", "hp = 99; type = 'undead'").run(
        "dice Ana attack 10 20 10; dice Ana damage 1; attack Ana Orc; expect Orc hp 94; expect Ana slots 4 2
         choose Ana 'divine smite' 2; dice Ana damage 1 1 1 1 1 1 1 1; attack Ana Orc; expect Orc hp 82; expect Ana slots 4 1
         choose Ana 'divine smite' yes; dice Ana damage 1 1 1 1; attack Ana Bones; expect Bones hp 91; expect Ana slots 3 1",
    );
}

#[test]
fn evasion_takes_nothing_or_half_and_uncanny_dodge_does_not_help() {
    let trial = hero("hp = 30; traits = ['evasion', 'uncanny dodge']")
        .foe("Mage A20", "spells = ['fireball']; slots = [0, 0, 2]");
    trial.run(
        "remove Orc; dice Ana save 20 1; cast Mage fireball A2; expect Ana hp 30
         dice Mage damage 1 1 1 1 1 1 1 2; cast Mage fireball A2; expect Ana hp 26",
    );
}

#[test]
fn hunters_mark_follows_its_quarry_alone() {
    hero("base = 'ranger 3'; holding = ['mace']").foe("Imp A3", "hp = 99").run(
        "cast Ana \"hunter's mark\" Orc; dice Ana attack 15 15; dice Ana damage 1 1 1; attack Ana Orc; attack Ana Imp; expect Orc hp 96; expect Imp hp 97
         refuse use Ana \"move hunter's mark\" Imp; damage Orc 99; use Ana \"move hunter's mark\" Imp",
    );
}

#[test]
fn a_potion_is_used_up() {
    hero("base = 'fighter 3'").run("damage Ana 20; dice Ana healing 1 1; use Ana 'potion of healing'; expect Ana hp 12; refuse use Ana 'potion of healing'");
}

#[test]
fn a_net_restrains_and_no_other_weapon_does_for_it() {
    hero("holding = ['mace', 'net']").run(
        "dice Ana attack 15 15 15; attack Ana Orc mace; expect Orc not restrained; attack Ana Orc net; expect Orc restrained
         dice Orc check 10; escape Orc; expect Orc not restrained",
    );
}

#[test]
fn an_item_works_once_it_is_attuned() {
    let ring = |trial: Trial| trial.item("ring", "attunement = true; give = ['+1 to ac', '+1 to saves']");
    ring(hero("carrying = ['ring']")).run("expect Ana ac 10");
    ring(hero("carrying = ['ring']; attuned = ['ring']"))
        .logs("expect Ana ac 11; save Ana dex 10", &["ring +1"]);
}

#[test]
fn a_feature_keeps_to_its_conditions() {
    let with = |keys: &str| Trial::new("").hero("Ana A1", keys).foe("Orc B1", "hp = 60");
    with("traits = ['rage']; spells = 'bless'; slots = [1]")
        .run("cast Ana bless; use Ana rage; expect Ana not has bless");
    with("traits = ['dueling']; holding = ['greatsword']")
        .run("dice Ana attack 15; dice Ana damage 1 1; attack Ana Orc; expect Orc hp 58");
    with("base = 'barbarian 5'").run("start; attack Ana Orc; refuse use Ana 'reckless attack'");
}
