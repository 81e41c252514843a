use crate::trial::Trial;

fn against(monster: &str) -> Trial {
    Trial::new("").foe("It B2", &format!("base = '{monster}'")).hero("Ana A2", "hp = 300; holding = ['mace']")
}

#[test]
fn pack_tactics_needs_an_able_ally_beside_the_target() {
    against("giant rat").foe("Mate A1", "").logs(
        "dice It attack 2 3; attack It Ana; give Mate stunned; dice It attack 2; attack It Ana; expect Ana hp 300",
        &["Advantage: pack tactics"],
    );
}

#[test]
fn a_multiattack_holds_its_own_attacks_in_any_order_and_no_others() {
    against("adult red dragon").run(
        "start; attack It Ana claw; use It 'frightful presence'; attack It Ana bite; refuse attack It Ana bite; refuse attack It Ana tail
         refuse use It 'fire breath' Ana; attack It Ana; refuse attack It Ana claw
         until round 2; attack It Ana tail; refuse attack It Ana claw",
    );
}

#[test]
fn a_breath_is_halved_by_a_save_and_comes_back_on_a_roll() {
    against("red dragon wyrmling").logs(
        "start; dice Ana save 13; dice It damage 1 1 1 1 1 1 1; use It 'fire breath' Ana; expect Ana hp 297
         dice It recharge 4 5; until round 2; refuse use It 'fire breath' Ana; until round 3; use It 'fire breath' Ana",
        &["Recharge: d6 [4], needing 5"],
    );
}

#[test]
fn a_choice_of_breaths_shares_one_recharge() {
    against("brass dragon wyrmling").run(
        "dice Ana save 1; use It 'sleep breath' Ana; expect Ana unconscious; refuse use It 'fire breath' Ana",
    );
}

#[test]
fn frightful_presence_keeps_its_victim_off_and_works_once() {
    against("adult red dragon").run(
        "start; place Ana H2; dice Ana save 1 19; use It 'frightful presence'; end; expect Ana frightened; refuse move Ana G2; move Ana I2
         until round 2; expect Ana not frightened; use It 'frightful presence'; expect Ana not frightened",
    );
}

#[test]
fn legendary_actions_come_one_to_a_turn_and_three_to_a_round() {
    against("adult red dragon").hero("Ben A3", "hp = 300").hero("Cyd A4", "hp = 300").run(
        "start; refuse use It 'tail attack' Ana; end; use It 'tail attack' Ana; refuse use It detect; refuse attack It Ana; end
         dice Ana save 1; use It 'wing attack'; expect Ana prone; refuse move It N2; move It J2; end; refuse use It detect; refuse move It K2
         until round 2; end; place It B2; dice It attack 1; choose It legendary Ana; end",
    );
}

#[test]
fn legendary_resistance_is_asked_for_three_times_a_day() {
    let script = "dice It save 1; choose It 'legendary resistance' yes; cast Mage 'hold monster' It; expect It not paralyzed; ".repeat(3);
    let mage = "spells = ['hold monster']; slots = [0, 0, 0, 0, 4]; spell_dc = 20";
    against("adult red dragon")
        .hero("Mage A9", mage)
        .run(&format!("{script} dice It save 1; cast Mage 'hold monster' It; expect It paralyzed"));
}

#[test]
fn magic_resistance_is_advantage_against_spells_alone() {
    against("satyr").hero("Mage A9", "spells = ['sacred flame']").run(
        "dice It save 1 20; cast Mage 'sacred flame' It; expect It hp 31; dice It save 1; save It dex 10",
    );
}

#[test]
fn a_poisoned_bite_rolls_its_own_save_and_damage() {
    against("giant spider")
        .run("dice It attack 10; dice It damage 1 4 4; dice Ana save 11; attack It Ana; expect Ana hp 292");
    against("giant spider").run(
        "damage Ana 294; dice It attack 10; dice It damage 1 4 4; dice Ana save 1; attack It Ana; expect Ana life stable; expect Ana paralyzed",
    );
}

#[test]
fn a_ghouls_claws_spare_elves() {
    against("ghoul").hero("Elf A3", "hp = 30; tags = ['elf']").run(
        "dice It attack 10 10; attack It Elf claws; expect Elf not paralyzed; dice Ana save 9; attack It Ana claws; expect Ana paralyzed",
    );
}

#[test]
fn a_grapple_on_a_hit_restrains_until_the_hold_is_broken() {
    against("crocodile").hero("Ben A3", "").run(
        "dice It attack 10; attack It Ana; expect Ana grappled; expect Ana restrained; refuse attack It Ben
         dice Ana check 11 12; escape Ana; expect Ana restrained; escape Ana; expect Ana not restrained",
    );
}

#[test]
fn the_swallowed_ride_along_burn_and_come_out_of_the_corpse() {
    against("giant toad").hero("Ben J9", "holding = ['shortbow']").run(
        "start; dice It attack 10 10 10; attack It Ana; until round 2; use It swallow Ana; expect Ana blinded; expect Ana not grappled
         move It E2; expect Ana at E2; end; refuse move Ana A1; attack Ana It; end; refuse attack Ben Ana
         heal Ana 300; dice It damage 1 1 1; end; expect Ana hp 297; damage It 99; expect Ana not blinded; expect Ana prone",
    );
}

#[test]
fn enough_damage_from_within_makes_it_save_or_bring_them_up() {
    let trial = Trial::new("")
        .foe("It B2", "base = 'purple worm'")
        .hero("Ana A2", "hp = 300; holding = ['maul']; abilities = { str = 60 }");
    trial.run("start; dice It attack 10; dice Ana save 1; attack It Ana bite; end; dice Ana attack 10; dice Ana damage 3 2; attack Ana It; dice It save 1; end; expect Ana not restrained");
}

#[test]
fn a_cockatrice_petrifies_on_the_second_failure() {
    against("cockatrice").hero("Ben A9", "").run("start; dice It attack 10; dice Ana save 1 1; attack It Ana; expect Ana restrained; until round 2; expect Ana petrified; expect Ana not restrained");
}

#[test]
fn life_drain_lowers_the_maximum_by_the_damage_taken() {
    against("specter").run("dice It attack 10; dice It damage 2 2 2; dice Ana save 1; attack It Ana; expect Ana max-hp 294; heal Ana 9; expect Ana hp 294");
}

#[test]
fn mummy_rot_drains_each_day() {
    against("mummy").run("dice It attack 10; dice It damage 1 1 1 1 1; dice Ana save 1; attack It Ana; dice It damage 6 6 6 6 6 6; wait 2d; expect Ana max-hp 264");
}

#[test]
fn a_charge_needs_a_straight_run() {
    let trial = Trial::new("").foe("It F2", "base = 'boar'").hero("Ana A2", "hp = 30");
    trial.logs("start; move It B2; dice It attack 10; dice It damage 1 2; dice Ana save 1; attack It Ana; expect Ana hp 26; expect Ana prone", &["(charge)"]);
    trial.run("start; place It E2; move It B2; dice It attack 10; dice It damage 1; attack It Ana; expect Ana hp 28; expect Ana not prone");
}

#[test]
fn a_pounce_that_fells_gives_a_bite_for_the_bonus_action() {
    Trial::new("").foe("It F2", "base = 'panther'").hero("Ana A2", "hp = 30").run(
        "start; move It B2; dice It attack 10; dice Ana save 1; attack It Ana claw; attack It Ana bite; expect It bonus no; refuse attack It Ana bite; until round 2; refuse use It 'bite (follow-up)' Ana",
    );
}

#[test]
fn undead_fortitude_fails_against_radiance() {
    against("zombie").run("dice It save 20; damage It 21; damage It 5; expect It hp 1; damage It 5 radiant; expect It life dead");
    against("zombie").run("damage It 21; dice It save 6; damage It 5; expect It life dead");
}

#[test]
fn a_troll_gets_up_again_unless_it_is_burned() {
    against("troll").run(
        "start; end; damage It 200; end; expect winner none; expect It hp 10; end
         damage It 4 fire; until round 3; expect It hp 6; until round 4; expect It hp 16; end
         damage It 30 acid; end; expect It life dead",
    );
}

#[test]
fn only_silver_or_magic_hurts_a_werewolf() {
    let trial = against("werewolf, hybrid form")
        .item("silver mace", "base = 'mace'; properties = ['silvered']")
        .hero("Ben A3", "holding = ['silver mace']");
    trial.run("dice Ana attack 19; attack Ana It; expect It hp 58; dice Ben attack 19; dice Ben damage 3; attack Ben It; expect It hp 55");
}

#[test]
fn nimble_escape_leaves_the_action_free() {
    against("goblin")
        .run("start; disengage It; expect It bonus no; expect It action yes; dash It; expect It action no");
}

#[test]
fn parry_turns_a_near_hit() {
    against("knight").run("dice Ana attack 17 18; choose It parry yes; attack Ana It; expect It hp 52; dice Ana damage 1; attack Ana It; expect It hp 51");
}

#[test]
fn auras_thorns_and_death_bursts_reach_those_nearby() {
    against("azer").run("dice Ana attack 19; dice It damage 7; attack Ana It; expect Ana hp 293");
    against("ghast").run(
        "start; dice Ana save 1 10; end; expect Ana poisoned; until round 2; end; expect Ana not poisoned",
    );
    against("magma mephit").run("dice Ana save 1; dice It damage 1 1; damage It 50; expect Ana hp 298");
}

#[test]
fn a_swarm_bites_less_hard_at_half_strength() {
    against("swarm of rats").run("dice It attack 15 15; dice It damage 1 1 1; attack It Ana; damage It 12; attack It Ana; expect Ana hp 297");
}

#[test]
fn innate_spells_are_counted_by_the_day() {
    against("drow").run("cast It darkness A2; refuse cast It darkness A2; wait 24h; cast It darkness A2");
}

#[test]
fn two_thorny_things_that_hurt_each_other_come_to_a_stop() {
    let thorns = "hp = 4000000; actions = { name = 'spite', on = 'hurt', area = 'sphere 10', effects = { damage = '1' } }";
    Trial::new("")
        .foe("A A1", thorns)
        .foe("B A2", thorns)
        .foe("C B1", thorns)
        .table("damage A 1; expect B not hp 4000000");
}

#[test]
fn within_so_many_feet_is_counted_on_the_grid() {
    let trial = Trial::new("").hero("Ana C3", "hp = 99").foe("It E5", "base = 'adult red dragon'");
    trial.run("start; dice Ana save 1; use It 'wing attack'; expect Ana prone");
}

#[test]
fn a_gaze_at_the_start_of_a_turn_is_saved_against_again_in_the_next() {
    against("basilisk")
        .run("start; dice Ana save 1; until round 2; expect Ana restrained; expect Ana not petrified");
    let log = against("medusa").run("start; dice Ana save 1; until round 3; expect Ana petrified");
    assert!(!log.contains("shake off"), "{log}");
}

#[test]
fn a_surprise_attack_holds_for_the_whole_first_round() {
    let trial =
        Trial::new("").hero("Ana A2", "hp = 99; conditions = ['surprised']").foe("It B2", "base = 'bugbear'");
    trial.run(
        "start; until turn It; dice It attack 15 15; dice It damage 1 1 6 6 1 1; attack It Ana; expect Ana hp 83
         until round 2; until turn It; attack It Ana; expect Ana hp 79",
    );
}

#[test]
fn a_shapechanger_answers_to_its_plain_name() {
    against("werewolf").run("expect It hp 58");
    against("Vampire").run("expect It hp 144");
}

#[test]
fn the_swallowed_cannot_reach_a_door() {
    let trial = Trial::new("")
        .rows("....+ ..... .....")
        .foe("It C1", "base = 'giant toad'")
        .hero("Ana B1", "hp = 300");
    trial.run("dice It attack 15 15 15; attack It Ana bite; use It swallow Ana; expect Ana blinded; refuse interact Ana E1");
}
