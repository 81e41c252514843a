use crate::{
    battle::Lookup,
    command::{Command, CreatureId},
    grid::Cover,
    rules,
    seats::Seat,
    table::Table,
    trial::{Trial, log_of},
};

const PARTY_FIRST: &str = "dice party initiative 6; dice foes initiative 1";

/// The log, with bots playing everyone until a round is over.
fn rounds(trial: &Trial, script: &str, last: u32) -> String {
    let mut table = trial.table(script);
    table.seat_everyone(Seat::Bot);
    while let Some(command) = table.automatic_command().filter(|_| table.world().fight().round <= last) {
        table.submit(command).unwrap();
    }
    log_of(&table)
}

/// The commands of the first creature's first turn.
fn first_turn(trial: &Trial, script: &str) -> Vec<String> {
    let mut table = trial.table(script);
    table.seat_everyone(Seat::Bot);
    let lines = std::iter::from_fn(|| {
        let command = table.automatic_command()?;
        let line = command.print(table.world());
        table.submit(command).unwrap();
        Some(line)
    });
    lines.take_while(|line| line != "end").collect()
}

#[test]
fn it_shoots_or_closes_in_by_which_hurts_more() {
    let facing = |base: &str, ana: &str| {
        Trial::new("").foe("It A1", &format!("base = '{base}'")).hero(&format!("Ana {ana}"), "")
    };
    assert_eq!(first_turn(&facing("goblin", "F1"), "start"), ["attack It Ana shortbow", "move It G7"]);
    assert_eq!(first_turn(&facing("goblin", "B1"), "start")[0], "attack It Ana scimitar");
    assert_eq!(first_turn(&facing("orc", "F1"), "start"), ["move It E1", "attack It Ana greataxe"]);
    assert_eq!(
        first_turn(&facing("orc", "L1"), "start; until round 3"),
        ["move It G1", "attack It Ana javelin"]
    );
    assert_eq!(first_turn(&facing("wolf", "T1"), "start"), ["move It I1", "dash It", "move It Q1"]);
}

#[test]
fn it_spends_a_cantrip_on_a_foe_that_is_nearly_dead() {
    let trial = Trial::new("")
        .foe("It A1", "spells = 'fire bolt'; holding = ['quarterstaff']")
        .hero("Ana P1", "hp = 1");
    assert_eq!(first_turn(&trial, "start"), ["cast It 'fire bolt' Ana"]);
}

#[test]
fn it_stands_up_and_opens_doors() {
    let trial = Trial::new("").rows("..+..").foe("It A1", "base = 'wolf'").hero("Ana E1", "");
    assert_eq!(
        first_turn(&trial, "give It prone; start"),
        ["stand It", "move It B1", "interact It C1", "move It D1", "attack It Ana bite"]
    );
}

#[test]
fn it_opens_a_door_that_a_foe_stands_behind() {
    let trial = Trial::new("").rows("...+.").foe("It A1", "base = 'wolf'").hero("Ana E1", "");
    assert_eq!(
        first_turn(&trial, "start"),
        ["move It C1", "interact It D1", "move It D1", "attack It Ana bite"]
    );
}

#[test]
fn it_comes_back_from_beyond_the_edge() {
    let trial = Trial::new("").foe("It A1", "").hero("Ana T1", "");
    assert_eq!(
        first_turn(&trial, "push It west 50; start"),
        ["move It A1", "dash It", "move It A1", "move It C1"]
    );
}

#[test]
fn it_attacks_the_fallen_only_when_they_bar_every_way() {
    for rules in ["srd5", "roll-under", "phased"] {
        for (rows, is_barred) in [("..#.. ..... ..#..", true), ("..#.. ..... ..#.. .....", false)] {
            let trial = Trial::new(&format!("extends = '{rules}'"))
                .rows(rows)
                .foe("Wolf A2", "base = 'wolf'")
                .hero("Isa C2", "conditions = ['unconscious']")
                .hero("Ana E1", "speed = 0");
            let log = rounds(&trial, "start", 1);
            assert_eq!(log.contains("Wolf attacks Isa"), is_barred, "{log}");
        }
    }
}

#[test]
fn it_does_not_put_itself_or_a_friend_to_sleep_with_the_orcs() {
    let cast = |isa: &str, ben: &str| {
        let trial = Trial::new("extends = 'roll-under'").hero(isa, "spells = 'sleep'; slots = [1]; hp = 9");
        let trial = (1..=3).fold(trial, |trial, n| trial.foe(&format!("Orc{n} J{n}"), "hp = 5"));
        first_turn(&trial.hero(ben, "hp = 9"), "start").iter().any(|line| line.contains("sleep"))
    };
    assert_eq!(
        [cast("Isa A1", "Ben A2"), cast("Isa I2", "Ben A2"), cast("Isa A1", "Ben I2")],
        [true, false, false]
    );
}

#[test]
fn a_slow_fireball_finds_no_friend_whoever_moves_first() {
    for initiative in [PARTY_FIRST, "dice party initiative 1; dice foes initiative 6"] {
        let trial = Trial::new("extends = 'phased'")
            .hero("Isa A5", "spells = 'fireball'; slots = [0, 0, 1]; level = 5")
            .hero("Tom F5", "holding = ['mace']")
            .foe("Ogre L5", "hp = 50; holding = ['club']");
        let log = rounds(&trial, &format!("{initiative}; start"), 1);
        assert!(log.contains("sphere: Ogre\n"), "{log}");
    }
}

#[test]
fn the_nearest_who_is_free_goes_to_the_dying() {
    for rules in ["roll-under", "phased"] {
        let trial = Trial::new(&format!("extends = '{rules}'"))
            .hero("Cyd D1", "spells = 'bless'; slots = [0, 1]")
            .hero("Ana A1", "")
            .hero("Ben J1", "")
            .foe("Orc J5", "hp = 90; speed = 0");
        let log = rounds(&trial, "dice Ana save 20; damage Ana 10; start", 2);
        assert!(log.contains("Cyd binds Ana") && log.contains("Ben attacks Orc"), "{log}");
    }
}

#[test]
fn it_keeps_its_spear_for_the_foe_at_hand() {
    let trial = Trial::new("extends = 'phased'")
        .hero("Ana A1", "hp = 50; holding = ['spear']; carrying = ['dagger']")
        .foe("Ogre B1", "hp = 50")
        .foe("Bandit A5", "speed = 0");
    let log = rounds(&trial, &format!("{PARTY_FIRST}; start"), 1);
    assert!(log.contains("Ana attacks Ogre") && !log.contains("Ana attacks Bandit"), "{log}");
}

#[test]
fn it_shoots_the_foe_that_is_nearest_to_falling() {
    let trial = Trial::new("").foe("It A1", "base = 'skeleton'").hero("Ana L1", "").hero("Ben P5", "");
    assert_eq!(first_turn(&trial, "start"), ["attack It Ana shortbow"]);
    assert_eq!(first_turn(&trial, "damage Ben 4; start"), ["attack It Ben shortbow"]);
}

#[test]
fn it_flanks_where_the_rules_reward_it() {
    let ends_at = |rules| {
        let trial =
            Trial::new(rules).foe("It C1", "base = 'orc'").foe("Pal D4", "").hero("Ana C4", "hp = 90");
        first_turn(&trial, "start")[0].rsplit(' ').next().unwrap().to_owned()
    };
    assert_eq!(ends_at("flanking = 'ac'"), "B4");
    assert!(ends_at("").ends_with('3'));
}

#[test]
fn it_does_not_turn_its_back_on_one_foe_to_reach_a_weaker() {
    let trial =
        Trial::new("").foe("It C1", "base = 'orc'").hero("Ana B1", "hp = 90").hero("Ben G1", "hp = 1");
    assert_eq!(first_turn(&trial, "start"), ["attack It Ana greataxe"]);
}

#[test]
fn a_goblin_strikes_and_slips_away() {
    let trial = Trial::new("").foe("It C1", "base = 'goblin'").hero("Ana B1", "hp = 90; speed = 25");
    let turn = first_turn(&trial, "start");
    assert_eq!(turn[..2], ["attack It Ana scimitar", "disengage It"]);
    assert!(turn[2].starts_with("move It"), "{turn:?}");
}

#[test]
fn it_searches_for_the_hidden_and_goes_the_same_way_wherever_they_are() {
    let turn = |ana| {
        first_turn(
            &Trial::new("").foe("It A1", "base = 'orc'").foe("Pal A2", "").hero(ana, ""),
            "start; give Ana hidden",
        )
    };
    assert_eq!(turn("Ana T1")[..2], turn("Ana A20")[..2]);
    assert_eq!(turn("Ana T1")[1], "search It");
}

#[test]
fn it_carries_an_artifact_round_another() {
    let holding = |artifact| format!("carrying = ['{artifact}']; active = ['{artifact}']");
    let trial = Trial::new("artifacts = true")
        .hero("Ana A5", &holding("tear of life"))
        .hero("Ben E5", &format!("speed = 0; {}", holding("root of knowledge")))
        .foe("Orc K5", "hp = 90; speed = 0");
    let log = rounds(&trial, "start", 2);
    assert!(log.contains("Ana attacks Orc") && !log.to_lowercase().contains("discharge"), "{log}");
}

#[test]
fn a_healer_walks_up_to_the_dying() {
    let trial = Trial::new("")
        .hero("Cyd A1", "spells = 'cure wounds'; slots = [1]")
        .hero("Ana E1", "")
        .foe("Orc A20", "");
    assert_eq!(
        first_turn(&trial, "damage Ana 10; start")[..2],
        ["move Cyd D1", "cast Cyd 'cure wounds' Ana"]
    );
}

#[test]
fn it_mounts_a_horse_that_stands_beside_it() {
    let trial = Trial::new("mounts = true")
        .hero("Ana A1", "holding = ['lance']")
        .foe("Horse B1", "base = 'warhorse'; side = 'party'")
        .foe("Orc T20", "");
    assert_eq!(first_turn(&trial, "start")[0], "mount Ana Horse");
}

#[test]
fn it_dodges_rather_than_dash_up_to_a_brawler() {
    let trial = Trial::new("").foe("It A1", "base = 'wolf'").hero("Ana P1", "");
    assert_eq!(first_turn(&trial, "start; until round 3"), ["move It I1", "dodge It"]);
}

#[test]
fn it_puts_out_its_artifact_rather_than_walk_it_up_to_another() {
    let holding = |artifact| format!("hp = 90; carrying = ['{artifact}']; active = ['{artifact}']");
    let trial = Trial::new("artifacts = true")
        .hero("Ana A5", &format!("holding = ['mace']; {}", holding("tear of life")))
        .foe("Priest H5", &format!("speed = 0; {}", holding("root of knowledge")));
    assert_eq!(first_turn(&trial, "start")[0], "deactivate Ana 'Tear of Life'");
    let log = rounds(&trial, "start", 2);
    assert!(log.contains("Ana attacks Priest") && !log.contains("discharge"), "{log}");
}

#[test]
fn it_cannot_tell_hit_points_or_armour_by_looking() {
    for attacker in ["base = 'skeleton'", "base = 'orc'", "base = 'mage'"] {
        let opening = |ana, ben| {
            let trial = Trial::new("").foe("It E1", attacker).hero("Ana C5", ana).hero("Ben G5", ben);
            first_turn(&trial, "start").swap_remove(0)
        };
        let (frail, tough) =
            ("hp = 1; ac = 5; abilities = { dex = 3 }", "hp = 200; ac = 25; abilities = { dex = 20 }");
        assert_eq!(opening(frail, tough), opening(tough, frail));
    }
}

#[test]
fn it_walks_into_a_hidden_foe_before_it_goes_round() {
    let turn = |ben| {
        let trial = Trial::new("").foe("It A3", "base = 'wolf'").hero("Ana G3", "hp = 90").hero(ben, "");
        first_turn(&trial, "start; give Ben hidden")
    };
    assert_eq!(turn("Ben T20")[0], "move It B3 C3 D3 E3 F3");
    let hindered = turn("Ben D3");
    assert_eq!(hindered[0], "move It B3 C3");
    assert_eq!(hindered[2], "attack It Ana bite");
}

#[test]
fn a_shooter_steps_behind_cover_from_another() {
    let trial = Trial::new("")
        .rows("............ ............ ..#......... ............ ............")
        .foe("It B1", "base = 'skeleton'")
        .hero("Ana L1", "hp = 90; holding = ['longbow']");
    let mut table = trial.table("start");
    table.seat_everyone(Seat::Bot);
    let cover = |table: &Table| {
        let [it, ana] = [0, 1].map(|index| table.world().creature(CreatureId::new(index)));
        let (it, ana) = if it.identity().hero { (ana, it) } else { (it, ana) };
        rules::cover(ana, it)
    };
    assert_eq!(cover(&table), Cover::None);
    while let Some(command) = table.automatic_command().filter(|command| *command != Command::End) {
        table.submit(command).unwrap();
    }
    assert!(matches!(cover(&table), Cover::Half | Cover::ThreeQuarters), "{}", log_of(&table));
}

#[test]
fn it_goes_round_a_harmful_zone_unless_that_is_the_only_way() {
    let open = ["..........."; 7].join(" ");
    let corridor = "########### ########### ########### ........... ########### ########### ###########";
    for (rows, is_burned) in [(&open[..], false), (corridor, true)] {
        let trial = Trial::new("")
            .rows(rows)
            .hero("Isa K4", "hp = 90; speed = 0; spells = 'moonbeam'; slots = [0, 1]")
            .foe("It A4", "base = 'wolf'; hp = 90; speed = 60");
        let log = rounds(&trial, "start; cast Isa moonbeam F4; end", 1);
        assert!(log.contains("It attacks Isa"), "{log}");
        assert_eq!(log.contains("It takes"), is_burned, "{log}");
    }
}

#[test]
fn it_waits_for_a_brawler_to_come_but_not_for_ever() {
    let trial = Trial::new("").foe("It A1", "base = 'wolf'").hero("Ana M1", "");
    assert_eq!(first_turn(&trial, "start"), ["dodge It"]);
    assert!(first_turn(&trial, "start; until round 3")[0].starts_with("move It"));
}

#[test]
fn a_shooter_picks_the_foe_that_an_ally_is_fighting() {
    for (at, target) in [("C9", "Ana"), ("K9", "Ben")] {
        let trial = Trial::new("").foe("It G1", "base = 'skeleton'").hero("Ana C8", "").hero("Ben K8", "");
        let turn = first_turn(&trial.foe(&format!("Pal {at}"), ""), "start");
        assert_eq!(turn[0], format!("attack It {target} shortbow"));
    }
}
