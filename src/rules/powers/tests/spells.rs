use crate::trial::Trial;

fn caster(spells: &str) -> String {
    format!(
        "hp = 30; spell_dc = 14; abilities = {{ wis = 16 }}; slots = [2, 2, 2, 1, 1]; spells = [{spells}]"
    )
}

fn duel(spells: &str) -> Trial {
    Trial::new("").hero("Ana A5", &caster(spells)).foe("Orc E5", "hp = 60; holding = ['mace']")
}

#[test]
fn a_higher_slot_adds_dice_and_is_the_one_spent() {
    duel("'fireball'").logs(
        "start; dice Ana damage 1 1 1 1 1 1 1 1 1 1; dice Orc save 2; cast Ana fireball H5 --slot 5
         expect Orc hp 50; expect Ana slots 2 2 2 1 0; until round 2
         refuse cast Ana fireball H5 --slot 5; refuse cast Ana fireball H5 --slot 2; refuse cast Ana wish",
        &["Ana casts fireball at H5: Level 5", "In the 20 ft sphere: Orc", "10d6"],
    );
}

#[test]
fn a_cantrip_grows_with_level_and_takes_no_slot() {
    Trial::new("").hero("Ana A1", "level = 11; spells = ['fire bolt']").foe("Orc A9", "hp = 40").run(
        "dice Ana attack 8; dice Ana damage 1 2 3; cast Ana 'fire bolt' Orc; expect Orc hp 34; refuse cast Ana 'fire bolt' Orc --slot 1",
    );
}

#[test]
fn a_cone_and_a_line_start_at_the_caster_and_a_wall_stops_them() {
    let trial = Trial::new("")
        .rows("......#.. ......#.. ......#..")
        .hero("Ana A2", &caster("'burning hands', 'lightning bolt'"));
    trial.foe("Near C1", "hp = 50").foe("Far F2", "hp = 50").foe("Safe H2", "hp = 50").run(
        "dice Ana damage 2 2 2; dice Near save 1; cast Ana 'burning hands' D2; expect Near hp 44; expect Far hp 50; expect Ana hp 30
         dice Ana damage 1 1 1 1 1 1 1 1; dice Far save 14; cast Ana 'lightning bolt' Far; expect Far hp 46; expect Near hp 44; expect Safe hp 50
         refuse cast Ana 'burning hands' A2",
    );
}

#[test]
fn darts_go_round_the_targets_named() {
    duel("'magic missile'").foe("Imp E6", "hp = 20").run(
        "dice Ana damage 1 2 3; cast Ana 'magic missile' Orc Imp; expect Orc hp 54; expect Imp hp 17
         refuse cast Ana 'magic missile' Orc Imp Orc Imp",
    );
}

#[test]
fn shield_is_offered_only_when_it_would_turn_the_blow_and_lasts_until_the_next_turn() {
    let trial =
        Trial::new("").foe("Orc B1", "attacks = 4; holding = ['mace']").hero("Ana A1", &caster("'shield'"));
    trial.logs(
        "start; dice Orc attack 13 12 12; dice Orc damage 1; attack Orc Ana; expect Ana hp 29
         choose Ana shield yes; attack Orc Ana; attack Orc Ana; expect Ana hp 29; expect Ana ac 15; expect Ana reaction no
         expect Ana slots 1 2 2 1 1; end; expect Ana ac 10",
        &["14 misses AC 15"],
    );
    trial.run("start; dice Orc attack 10; dice Orc damage 2; attack Orc Ana; expect Ana hp 28; expect Ana reaction yes");
}

#[test]
fn shield_stops_magic_missile() {
    duel("'shield'")
        .foe("Mage A9", &caster("'magic missile'"))
        .run("choose Ana shield yes; cast Mage 'magic missile' Ana; expect Ana hp 30");
}

#[test]
fn counterspell_is_sure_up_to_its_slot_and_takes_a_check_above_it() {
    let trial = Trial::new("")
        .foe("Mage A9", &caster("'fireball', 'counterspell'"))
        .hero("Ana A1", &caster("'counterspell'"));
    trial.logs(
        "start; choose Ana counterspell yes; cast Mage fireball A1; expect Ana hp 30; expect Mage slots 2 2 1 1 1; expect Ana slots 2 2 1 1 1
         until round 2; choose Ana counterspell 3; dice Ana check 11; dice Ana save 20; dice Mage damage 1 1 1 1 1 1 1 1 1 1
         cast Mage fireball A1 --slot 5; expect Ana hp 25",
        &["Mage's fireball is countered", "WIS DC 15"],
    );
    trial.run(
        "start; choose Ana counterspell yes; choose Mage counterspell yes; dice Ana save 20; dice Mage damage 1 1 1 1 1 1 1 1
         cast Mage fireball A1; expect Ana hp 26",
    );
}

#[test]
fn a_bonus_action_spell_leaves_room_for_a_cantrip_alone() {
    duel("'misty step', 'fireball', 'fire bolt'").run(
        "start; cast Ana 'misty step' A1; expect Ana at A1; refuse cast Ana fireball H5; cast Ana 'fire bolt' Orc
         until round 2; cast Ana fireball T20; refuse cast Ana 'misty step' A2",
    );
}

#[test]
fn hold_person_ends_on_a_save_at_the_end_of_a_turn_and_concentration_with_it() {
    duel("'hold person'").foe("Wolf A7", "base = 'wolf'").run(
        "start; refuse cast Ana 'hold person' Wolf; dice Orc save 13 13 14; cast Ana 'hold person' Orc; expect Orc paralyzed
         until round 2; expect Orc paralyzed; expect Ana concentrating yes; until round 3; expect Orc not paralyzed; expect Ana concentrating no",
    );
}

#[test]
fn bless_adds_a_die_until_concentration_is_lost_even_through_temporary_hit_points() {
    duel("'bless'").hero("Ben D5", "holding = ['mace']").logs(
        "cast Ana bless Ben; dice Ben attack 5; dice Ben bonus 3; dice Ben damage 4; attack Ben Orc; expect Orc hp 56
         temp Ana 10; dice Ana save 9; damage Ana 4; expect Ana hp 30; expect Ben not has bless",
        &["bless's 1d4 +3", "Bless ends for Ben (concentration ends)"],
    );
}

#[test]
fn a_second_concentration_spell_ends_the_first() {
    duel("'shield of faith', 'fog cloud'").run("cast Ana 'shield of faith'; expect Ana ac 12; cast Ana 'fog cloud' T20; expect Ana ac 10; dismiss Ana; expect Ana concentrating no");
}

#[test]
fn a_duration_hangs_on_the_casters_turn_and_afterwards_on_the_clock() {
    let trial = Trial::new("").foe("Orc E5", "").hero("Ana A5", &caster("'blur'")).foe("Imp T20", "");
    trial.run("start; end; cast Ana blur; until round 11; expect Ana has blur; end; expect Ana not has blur; expect Ana concentrating no");
    trial.run(
        "start; end; cast Ana blur; stop; wait 48s; expect Ana has blur; wait 6s; expect Ana not has blur",
    );
}

#[test]
fn a_duration_does_not_end_on_the_turn_of_a_creature_with_the_same_count() {
    let tied = "initiative = 12 # rolls";
    Trial::new("").foe("Orc E5", &format!("abilities.dex = 18; {tied}")).hero("Ana A5", &format!("{}; {tied}", caster("'blur'"))).run(
        "start; end; cast Ana blur; until round 11; expect turn Orc; expect Ana has blur; end; expect Ana not has blur",
    );
}

#[test]
fn sleep_takes_the_weakest_first_and_pain_wakes_them() {
    duel("'sleep'").foe("A H5", "hp = 7").foe("B H6", "hp = 5").foe("C H7", "hp = 4").foe("Bones H4", "base = 'skeleton'; hp = 1").run(
        "dice Ana damage 2 2 2 2 2; cast Ana sleep J5; expect C unconscious; expect B unconscious; expect A not unconscious
         expect Bones not unconscious; damage C 1; expect C not unconscious; wake A B; expect B not unconscious",
    );
}

#[test]
fn spirit_guardians_follow_the_caster_slow_foes_and_hurt_once_a_turn() {
    duel("'spirit guardians'").hero("Ben A6", "").run(
        "start; cast Ana 'spirit guardians'; end; dice Orc save 1; dice Ana damage 2 2 2; move Orc D5; expect Orc hp 54; expect Orc speed 15
         move Orc C5; expect Orc hp 54; until round 2; expect Ben hp 10; end; expect Orc not hp 54",
    );
}

#[test]
fn web_is_difficult_and_holds_until_an_escape() {
    duel("'web'").run(
        "start; cast Ana web E5; dice Orc save 3; end; expect Orc restrained; refuse move Orc F5
         dice Orc check 14; escape Orc; expect Orc not restrained; move Orc F5; expect Orc movement 20",
    );
}

#[test]
fn spike_growth_hurts_at_every_step_pushed_or_not() {
    duel("'spike growth', 'thunderwave'")
        .run("cast Ana 'spike growth' J5; dice Ana damage 1 1 1 1; push Orc east 10; expect Orc hp 56");
}

#[test]
fn thunderwave_pushes_those_who_fail() {
    duel("'thunderwave'").run("place Orc C5; dice Orc save 2; dice Ana damage 1 1; cast Ana thunderwave Orc; expect Orc at E5; expect Orc hp 58");
}

#[test]
fn spiritual_weapon_strikes_again_from_where_it_is() {
    duel("'spiritual weapon'").foe("Far O5", "").run(
        "start; dice Ana attack 2 10; cast Ana 'spiritual weapon' Orc; until round 2; refuse use Ana 'spiritual weapon strike' Far
         dice Ana damage 4; use Ana 'spiritual weapon strike' Orc; expect Orc hp 53; expect Ana action yes",
    );
}

#[test]
fn haste_gives_one_more_attack_and_a_lost_turn_when_it_ends() {
    duel("'haste'").hero("Ben D5", "holding = ['mace']").run(
        "start; cast Ana haste Ben; until turn Ben; expect Ben speed 60; attack Ben Orc; refuse attack Ben Orc
         use Ben 'hasted attack'; attack Ben Orc; refuse use Ben 'hasted dash'
         until round 2; dismiss Ana; until turn Ben; refuse attack Ben Orc; refuse move Ben D6; until round 3; expect Ben speed 30",
    );
}

#[test]
fn invisibility_serves_for_the_attack_that_ends_it() {
    duel("'invisibility', 'fire bolt'").logs(
        "cast Ana invisibility; expect Orc not sees Ana; dice Ana attack 1 2; cast Ana 'fire bolt' Orc; expect Ana not invisible",
        &["unseen by it (invisible)"],
    );
}

#[test]
fn healing_reaches_the_dying_and_revivify_only_the_newly_dead() {
    let trial = duel("'healing word', 'revivify', 'aid'").hero("Ben A6", "");
    trial.run("damage Ben 10; dice Ana healing 2; cast Ana 'healing word' Ben; expect Ben hp 5; expect Ben not unconscious");
    trial.run("damage Ben 20; wait 60s; cast Ana revivify Ben; expect Ben hp 1; damage Ben 20; wait 66s; refuse cast Ana revivify Ben");
    trial.run("cast Ana aid Ben --slot 3; expect Ben max-hp 20; expect Ben hp 20; wait 8h; expect Ben hp 10");
}

#[test]
fn mirror_image_loses_a_double_to_each_attack_that_finds_one() {
    duel("'mirror image'").logs(
        "cast Ana 'mirror image'; place Orc B5; dice Orc attack 15 15 15 15; dice Ana bonus 6 7 8 11; attack Orc Ana; expect Ana hp 30
         dice Orc damage 1; attack Orc Ana; attack Orc Ana; attack Orc Ana; expect Ana hp 29; expect Ana not has mirror image",
        &["destroys a double, leaving 2", "finds the real one"],
    );
}

#[test]
fn the_banished_are_out_of_reach_until_they_come_back() {
    duel("'banishment', 'fire bolt'").run(
        "dice Orc save 1; cast Ana banishment Orc; refuse cast Ana 'fire bolt' Orc; move Ana E5; dismiss Ana; expect Orc not incapacitated; expect Orc not at E5",
    );
}

#[test]
fn dispel_magic_ends_the_spells_on_a_creature() {
    duel("'dispel magic'")
        .foe("Mage A9", &caster("'mage armor'"))
        .run("cast Mage 'mage armor'; expect Mage ac 13; cast Ana 'dispel magic' Mage; expect Mage ac 10");
}

#[test]
fn silence_stops_spells_that_need_words() {
    duel("'silence', 'fire bolt', 'true strike'")
        .run("cast Ana silence A5; refuse cast Ana 'fire bolt' Orc; cast Ana 'true strike' Orc");
}

#[test]
fn a_long_casting_takes_each_turns_action_and_costs_nothing_if_it_is_broken() {
    let trial = duel("'identify'");
    trial.run("start; cast Ana identify; until round 10; expect Ana action no; expect Ana slots 2 2 2 1 1; until round 11; expect Ana slots 1 2 2 1 1");
    trial.run(
        "start; cast Ana identify; dice Ana save 1; damage Ana 1; until round 12; expect Ana slots 2 2 2 1 1",
    );
}

#[test]
fn what_is_not_automated_says_so_and_is_still_timed() {
    duel("'polymorph'").logs("cast Ana polymorph Orc; expect Orc has polymorph; expect Ana concentrating yes; wait 1h; expect Orc not has polymorph", &["GM resolves: WIS save"]);
}

#[test]
fn a_readied_spell_is_paid_for_at_once_and_held_with_concentration() {
    let (trial, ready) = (
        duel("'magic missile'"),
        r#"start; ready Ana --when "near Orc" --do "cast Ana 'magic missile' Orc"; expect Ana slots 1 2 2 1 1"#,
    );
    trial.run(&format!("{ready}; end; dice Ana damage 1 1 1; move Orc B5; expect Orc hp 54; expect Ana slots 1 2 2 1 1; expect Ana concentrating no"));
    trial.logs(
        &format!("{ready}; end; dice Ana save 1; damage Ana 1; move Orc B5; expect Orc hp 60"),
        &["is lost, and its slot with it"],
    );
    trial.run(&format!("{ready}; until round 2; expect Ana concentrating no; expect Ana slots 1 2 2 1 1"));
}

#[test]
fn a_user_can_write_a_spell_with_no_code() {
    let spell = "[[spell]]; name = 'Frost Nova'; level = 2; area = 'sphere 10'; lasts = 'my-turn-end'
        effects = { save = 'con', half = true, damage = '2d6 + 1d6/slot cold', give = 'half speed' }";
    duel("'frost nova'").table_of_keys(spell).run("place Orc C5; dice Orc save 1; dice Ana damage 1 2 3; cast Ana 'frost nova' --slot 3; expect Orc hp 54; expect Orc speed 15; expect Ana hp 30");
}

#[test]
fn using_a_running_spell_uses_what_it_grants_and_no_slot() {
    duel("'spiritual weapon'").run(
        "start; cast Ana 'spiritual weapon' C7; expect Orc hp 60; until round 2; dice Ana attack 15; dice Ana damage 2
         use Ana 'spiritual weapon' Orc; expect Orc hp 55; expect Ana slots 2 1 2 1 1",
    );
}

#[test]
fn only_a_spell_that_says_so_needs_sight_of_its_target() {
    duel("'bless', 'healing word'")
        .hero("Ben A7", "conditions = ['invisible']")
        .run("refuse cast Ana 'healing word' Ben; cast Ana bless Ben; expect Ben has bless");
}

#[test]
fn death_ward_turns_one_instant_death() {
    let trial =
        duel("'death ward'").foe("Lich A9", "spells = { name = 'power word kill', uses = 'at will' }");
    trial.run("cast Ana 'death ward'; cast Lich 'power word kill' Ana; expect Ana hp 30; cast Lich 'power word kill' Ana; expect Ana life dead");
}

#[test]
fn sleep_passes_over_those_whom_it_cannot_take() {
    duel("'sleep'").foe("Drow K5", "base = 'drow'; hp = 3").foe("Guard K6", "hp = 9").run(
        "dice Ana damage 2 2 2 2 2; cast Ana sleep K5; expect Guard unconscious; expect Drow not unconscious",
    );
}

#[test]
fn dispel_magic_ends_a_zone_at_an_empty_square() {
    duel("'dispel magic'").foe("Mage T5", &caster("'darkness'"))
        .run("cast Mage darkness M5; expect Mage concentrating yes; cast Ana 'dispel magic' K5; expect Mage concentrating no");
}

#[test]
fn several_targets_keep_together_where_the_spell_asks_it() {
    let trial = duel("'acid splash', 'slow'").foe("Near E6", "").foe("Far E9", "");
    trial.run("refuse cast Ana 'acid splash' Orc Far; cast Ana 'acid splash' Orc Near");
    trial.run("dice Orc save 1; dice Far save 1; cast Ana slow Orc Far; expect Far has slow; expect Near not has slow; refuse cast Ana slow Orc Ana");
}

#[test]
fn a_spell_can_give_its_own_rolls_an_edge() {
    let trial = duel("'shatter', 'shocking grasp', 'hideous laughter'");
    let armor = trial.clone().foe("Suit B5", "base = 'animated armor'");
    armor.logs("dice Suit save 20 1; cast Ana shatter B6", &["Suit fails"]);
    trial
        .clone()
        .foe("Knight B5", "base = 'knight'")
        .logs("cast Ana 'shocking grasp' Knight", &["Advantage: shocking grasp"]);
    trial.foe("Wolf B5", "base = 'wolf'").run(
        "refuse cast Ana 'hideous laughter' Wolf; dice Orc save 1 1 20; cast Ana 'hideous laughter' Orc
         expect Orc incapacitated; damage Orc 1; expect Orc not incapacitated",
    );
}

#[test]
fn what_a_spell_gave_goes_with_it() {
    duel("'false life'").run(
        "dice Ana healing 1; cast Ana 'false life'; expect Ana temp-hp 5; wait 1h; expect Ana temp-hp 0",
    );
    duel("'light'")
        .hero("Ben A6", "")
        .run("cast Ana light; cast Ana light Ben; expect Ben has light; expect Ana not has light");
}

#[test]
fn true_strike_helps_only_in_the_next_turn() {
    let trial = Trial::new("")
        .hero("Ana A1", "spells = 'true strike'; traits = ['action surge']")
        .foe("Orc B1", "hp = 60");
    trial.logs(
        "start; cast Ana 'true strike' Orc; use Ana 'action surge'; dice Ana attack 2; attack Ana Orc; expect Orc hp 60
         until round 2; dice Ana attack 2 19; attack Ana Orc; expect Orc hp 59",
        &["Advantage: true aim"],
    );
}

#[test]
fn every_dart_is_rolled_though_the_first_kills() {
    duel("'magic missile'")
        .foe("Rat A9", "hp = 1")
        .logs("dice Ana damage 1 2 3; cast Ana 'magic missile' Rat", &["1d4 [3]"]);
}

#[test]
fn misty_step_needs_sight_of_where_it_lands() {
    duel("'misty step', 'dimension door'").run(
        "give Ana blinded; refuse cast Ana 'misty step' A9; cast Ana 'dimension door' A9; expect Ana at A9",
    );
}
