use crate::{battle::Lookup, trial::Trial};

const START: &str = "dice party initiative 5; dice foes initiative 2; start";

fn trial(hero: &str) -> Trial {
    Trial::new("extends = 'phased'").hero("Ana A1", hero).foe("Orc J1", "hp = 200; holding = ['shortbow']")
}

fn archer() -> Trial {
    trial("hp = 50; holding = ['shortbow']")
}

fn mage() -> Trial {
    trial("base = 'magic-user 13'")
}

#[test]
fn each_side_plays_each_phase_and_the_round_is_a_minute() {
    let phases = ["missiles", "movement", "spells", "charges", "slow-spells", "melee", "morale"];
    let round: String = phases
        .map(|phase| format!("expect phase {phase} party; end; expect phase {phase} foes; end;"))
        .concat();
    archer().run(&format!(
        "{START}; give Ana poisoned --for 1m; {round} expect round 2; expect Ana not poisoned"
    ));
}

#[test]
fn three_sides_settle_ties_among_themselves() {
    archer().foe("Wolf T9", "side = 'wild'").logs(
        "dice party initiative 4 1; dice foes initiative 4 2; dice wild initiative 3; start
         expect phase missiles foes; end; expect phase missiles party; end; expect phase missiles wild",
        &["Foes: d6 [4], then [2]"],
    );
}

#[test]
fn a_second_shot_is_only_for_those_who_stood_still() {
    let shoot = format!(
        "{START}; attack Ana Orc; refuse attack Ana Orc; until phase movement party; refuse attack Ana Orc"
    );
    archer().run(&format!("{shoot}; until phase slow-spells party; attack Ana Orc; refuse attack Ana Orc"));
    archer().run(&format!("{shoot}; move Ana B1; until phase slow-spells party; refuse attack Ana Orc"));
    archer().run(&format!(
        "{START}; until phase movement party; move Ana B1; until phase slow-spells party; attack Ana Orc"
    ));
}

#[test]
fn the_engaged_neither_run_on_nor_shoot_but_fight_once() {
    archer().run(&format!(
        "{START}; attack Ana Orc; place Orc B1; until phase charges party; refuse move Ana A3
         until phase slow-spells party; refuse attack Ana Orc shortbow; until phase melee party
         refuse attack Ana Orc shortbow; attack Ana Orc unarmed; refuse attack Ana Orc unarmed"
    ));
}

#[test]
fn an_unused_half_move_is_kept_for_the_charges() {
    archer().run(&format!(
        "{START}; until phase charges party; refuse dash Ana; refuse move Ana H1; move Ana G1"
    ));
}

#[test]
fn a_withdrawal_gives_up_the_attack_and_the_rest_of_the_move() {
    archer().run(&format!(
        "{START}; place Orc B1; until phase movement party; withdraw Ana; move Ana A4; expect Orc reaction yes
         until phase charges party; refuse move Ana A5; until phase slow-spells party; refuse attack Ana Orc"
    ));
}

#[test]
fn a_spell_finishes_in_the_phase_for_its_level() {
    mage().run(&format!("{START}; cast Ana 'magic missile' Orc; expect Orc not hp 200; until phase slow-spells party; refuse cast Ana shield"));
    mage().run(&format!(
        "{START}; cast Ana fireball J1; expect Ana slots 4 4 3 3 2 2 1; until phase movement foes; expect Orc hp 200; end; expect Orc not hp 200"
    ));
    mage().run(&format!(
        "{START}; hp Orc 50; cast Ana 'power word stun' Orc; until phase charges foes; expect Orc not stunned; end; expect Orc stunned"
    ));
    mage()
        .run(&format!("{START}; until phase slow-spells party; cast Ana fireball J1; expect Orc not hp 200"));
}

#[test]
fn a_hurt_or_hindered_caster_loses_the_spell_and_its_slot() {
    for (mishap, cause) in
        [("end; dice Orc attack 19; attack Orc Ana", "it is hurt"), ("give Ana stunned", "Ana is stunned")]
    {
        mage().logs(
            &format!("{START}; cast Ana fireball J1; {mishap}; until round 2; expect Orc hp 200; expect Ana slots 4 4 3 3 2 2 1"),
            &[&format!("Ana's fireball is lost, since {cause}")],
        );
    }
}

#[test]
fn an_area_falls_where_it_was_aimed_whoever_has_left() {
    mage().run(&format!("{START}; cast Ana fireball J1; place Orc T1; until round 2; expect Orc hp 200"));
}

#[test]
fn next_passes_over_the_parts_in_which_nobody_can_act() {
    let log = trial("holding = ['mace']").run(&format!(
        "{START}; next; expect phase missiles foes; next; next; next; expect phase charges party; next; next; expect phase slow-spells foes
         give Ana stunned; give Orc stunned; next; expect round 2"
    ));
    assert!(!log.contains("Spells: party"), "{log}");
}

#[test]
fn newcomers_act_in_the_round_in_which_they_arrive() {
    archer().run(&format!("{START}; add wolf T9 --side wild; until phase movement wild; expect round 1; move Wolf R9; until turn Ana"));
}

#[test]
fn the_fight_ends_with_a_sides_part() {
    archer().run(&format!("{START}; damage Orc 200; expect winner none; end; expect winner party; refuse until phase melee party"));
}

#[test]
fn riders_flankers_and_artifacts_mix_in() {
    Trial::new("extends = 'phased', mounts = true, flanking = 'ac', artifacts = true")
        .hero("Ana A1", "hp = 300; carrying = ['tear of life']; active = ['tear of life']")
        .hero("Ben J2", "")
        .foe("Horse B1", "base = 'warhorse'; side = 'party'")
        .foe("Orc I2", "hp = 300; carrying = ['root of knowledge']")
        .logs(
            &format!(
                "mount Ana Horse; {START}; until phase charges party; charge Ana Orc; expect Horse at G1; expect Orc flanked 2
                 end; activate Orc 'root of knowledge'"
            ),
            &["2 artifacts discharge"],
        );
}

#[test]
fn a_ready_made_caster_knows_a_spell_for_each_level_of_slot() {
    for class in ["cleric", "magic-user"] {
        let table =
            Trial::new("extends = 'phased'").hero("Ana A1", &format!("base = '{class} 36'")).table("");
        let stats = table.world().living().next().unwrap().stats();
        for level in 1..=stats.slots.len() as u8 {
            assert!(stats.spells.iter().any(|spell| spell.level == Some(level)), "{class} {level}");
        }
    }
}
