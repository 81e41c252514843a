//! Nothing reaches the players but what they can see.

use itertools::Itertools;

use super::*;
use crate::{
    battle::{Creature, Flanked},
    command::{Cast, Command},
    grid::DoorId,
    table::Table,
    trial::Trial,
};

fn party_view(table: &Table) -> View {
    View::new(Audience::party(table.world()), &Reel::whole(table.record().timeline()))
}

/// All that the party is ever given: each event, the battle after it, and the log.
fn everything(table: &Table) -> String {
    let whole = Reel::whole(table.record().timeline());
    let mut view = View::new(Audience::party(table.world()), &Reel { length: 0, ..whole.clone() });
    let mut given = vec![format!("{:?}", view.snapshot())];
    while !view.has_caught_up(&whole) {
        given.extend(view.step(&whole).map(|event| format!("{event:?}")));
        view.present();
        given.push(format!("{:?}", view.snapshot()));
    }
    given.push(format!("{:?}", view.cards()));
    given.into_iter().dedup().join("\n")
}

fn log(table: &Table) -> String {
    let view = party_view(table);
    view.cards()
        .iter()
        .map(|card| format!("{}: {} / {}", card.title, card.verdict, card.lines.join(" / ")))
        .join("\n")
}

fn in_view(table: &Table) -> String {
    party_view(table).world().creatures().map(Creature::name).join(" ")
}

fn fog(table: &Table, square: &str) -> Fog {
    party_view(table).fog(MapId::default(), square.parse().unwrap())
}

fn two_rooms(switches: &str) -> Trial {
    Trial::new(switches).rows("....#.... ....+.... ....#....")
}

#[test]
fn what_is_out_of_sight_makes_no_difference_to_anything_that_they_are_given() {
    let given = |keys: &str, doings: &str| {
        let trial = two_rooms("")
            .hero("Ana A2", "")
            .foe("Orc D1", "")
            .foe(&format!("Lurker {}", &keys[..2]), &keys[3..]);
        everything(&trial.table(&format!("start; move Ana B2; end; end; {doings}; end; dodge Ana")))
    };
    let behind_the_wall = given("G1 hp = 30", "move Lurker I3; dodge Lurker");
    assert!(behind_the_wall.contains("Orc") && !behind_the_wall.contains("Lurker"));
    assert_eq!(
        behind_the_wall,
        given("H3 base = 'wolf'", "damage Lurker 3; check Lurker dex; give Lurker prone")
    );
    assert_eq!(behind_the_wall, given("C3 conditions = ['hidden']", "move Lurker A3"));
    assert_eq!(behind_the_wall, given("D3 conditions = ['invisible']", "move Lurker D2; heal Lurker 1"));
}

#[test]
fn a_monsters_figures_and_dice_make_no_difference_beyond_how_things_turn_out() {
    let given = |keys: &str, face: u8| {
        let trial = Trial::new("")
            .hero("Ana A1", "holding = ['mace']; hp = 50")
            .foe("Orc B1", &format!("holding = ['club']; {keys}"));
        everything(&trial.table(&format!(
            "start; dice Ana attack 19; dice Ana damage 4; attack Ana Orc; heal Orc 1; temp Orc {face}; dice Orc save {face}; save Orc wis 2
             check Orc int --task plotting; end; dice Orc attack {face}; dice Orc damage 2; attack Orc Ana"
        )))
    };
    assert_eq!(
        given("hp = 77; ac = 17; speed = 25; abilities.wis = 18", 18),
        given("hp = 31; ac = 8; resist = ['fire']; proficiency = 4", 12)
    );
}

#[test]
fn their_own_rolls_are_explained_but_not_the_numbers_to_beat() {
    let trial = Trial::new("").hero("Ana A1", "holding = ['mace']").foe("Orc B1", "hp = 77; ac = 17");
    let log = log(&trial.table(
        "dice Ana attack 16; dice Ana damage 4; attack Ana Orc; dice Ana check 9; check Ana wis --dc 23",
    ));
    assert!(
        log.contains("Ana attacks Orc: Hit, 4")
            && log.contains("d20 [16] + 2 = 18")
            && log.contains("1d6 [4]"),
        "{log}"
    );
    assert!(
        log.contains("d20 [9]") && ["17", "73", "23"].iter().all(|secret| !log.contains(secret)),
        "{log}"
    );
}

#[test]
fn a_secret_roll_is_not_told_at_all() {
    let table = Trial::new("")
        .hero("Ana A1", "")
        .hero("Ben A2", "")
        .table("secret check Ana insight --dc 12 & save Ben wis 9");
    assert_eq!(log(&table), "");
    assert_eq!(View::new(Audience::Gm, &Reel::whole(table.record().timeline())).cards().len(), 3);
}

#[test]
fn a_blow_from_the_unseen_is_felt_with_no_name_or_place() {
    let trial = Trial::new("flanking = 'ac'")
        .hero("Ana B2", "hp = 50")
        .foe("Orc A2", "")
        .foe("Wisp C2", "conditions = ['invisible']");
    let table = trial.table("dice Wisp attack 19 19; attack Wisp Ana");
    assert!(log(&table).contains("Something unseen attacks Ana: Hit, 1"), "{}", log(&table));
    assert!(!everything(&table).contains("Wisp"));
    let is_flanked = |world: &World| world.creatures().any(|who| who.get::<Flanked>().is_some());
    assert!(is_flanked(table.world()) && !is_flanked(party_view(&table).world()));
}

#[test]
fn hiding_and_blasts_do_not_give_away_who_is_there() {
    let mage = "spells = ['fireball']; slots = [0, 0, 1]";
    let trial = Trial::new("")
        .hero("Ana A1", mage)
        .foe("Orc J9", "hp = 99")
        .foe("Orc2 J10", "hp = 99; conditions = ['hidden']");
    let table = trial.table("cast Ana fireball J9; give Orc blinded; give Ana invisible; hide Ana");
    assert!(
        log(&table).contains("In the 20 ft sphere: Orc /") && !everything(&table).contains("Orc2"),
        "{}",
        log(&table)
    );
    let view = party_view(&table);
    assert!(view.may_hear("Orc is in the way") && !view.may_hear("Orc2 is in the way"));
}

#[test]
fn a_wargs_beast_sees_for_the_party() {
    let trial = two_rooms("warging = true")
        .hero("Ana A2", "traits = ['warg']; slots = [1, 1]")
        .foe("Wolf B2", "base = 'wolf'; side = 'party'")
        .foe("Orc I3", "");

    let table = trial.table("warg Ana Wolf; place Wolf G2");
    assert_eq!((in_view(&table), fog(&table, "I1")), ("Ana Wolf Orc".into(), Fog::InSight));
    assert_eq!(fog(&table, "A1"), Fog::Remembered, "the warger's own eyes are shut");
    assert_eq!(fog(&trial.table("warg Ana Wolf; place Wolf G2; unwarg Ana"), "A1"), Fog::InSight);
}

#[test]
fn the_map_is_remembered_as_it_was_last_seen_and_undo_forgets_it() {
    let trial = two_rooms("").hero("Ana D2", "").foe("Orc I1", "");
    assert_eq!(
        ["A1", "E1", "E2", "G2"].map(|square| fog(&trial.table(""), square)),
        [Fog::InSight, Fog::InSight, Fog::InSight, Fog::Unknown]
    );
    let table = trial.table("interact Ana E2; interact Ana E2");
    assert_eq!((fog(&table, "G2"), in_view(&table)), (Fog::Remembered, "Ana".into()));
    assert_eq!(fog(&trial.table("interact Ana E2; undo"), "G2"), Fog::Unknown);

    let table = trial.table("give Ana blinded; door E2");
    assert!(!party_view(&table).world().board(MapId::default()).is_open(DoorId::new(0)));
}

#[test]
fn what_is_glimpsed_in_passing_is_remembered() {
    let table = Trial::new("")
        .rows("......... ####.#### ####.#### ####.####")
        .hero("Ana A1", "")
        .table("move Ana I1");
    assert_eq!(fog(&table, "E4"), Fog::Remembered);
}

#[test]
fn in_the_dark_they_see_as_far_as_their_light_or_their_eyes() {
    let mut trial = Trial::new("").hero("Ana A1", "carrying = ['torch']").foe("Orc H1", "").foe("Imp T1", "");
    trial.map += "\nmap.light = 'dark'";
    assert_eq!((in_view(&trial.table("")), fog(&trial.table(""), "C1")), ("Ana".into(), Fog::Unknown));
    let table = trial.table("take Ana torch");
    assert_eq!(
        (in_view(&table), fog(&table, "I1"), fog(&table, "J1")),
        ("Ana Orc".into(), Fog::InSight, Fog::Unknown)
    );
}

#[test]
fn the_brush_hides_even_what_is_in_plain_sight_and_reveals_the_map_alone() {
    let trial = two_rooms("").hero("Ana A2", "").foe("Orc D1", "").foe("Imp I1", "");
    let table = trial.table("conceal C1..D3; reveal I3..G1");
    assert_eq!(
        (in_view(&table), ["D1", "H2", "F2"].map(|square| fog(&table, square))),
        ("Ana".into(), [Fog::Unknown, Fog::Remembered, Fog::Unknown])
    );
    assert_eq!(in_view(&trial.table("conceal all; reveal D1")), "Ana Orc");
    trial.run("refuse reveal A1..Z9; reveal all; conceal B1 B2..C3");
}

#[test]
fn stepping_along_and_jumping_about_come_to_the_same() {
    let mut table = two_rooms("")
        .hero("Ana D2", "")
        .foe("Orc I1", "")
        .table("start; interact Ana E2; move Ana G2; end; move Orc H2; attack Orc Ana");
    let state = |view: &View| {
        (view.snapshot(), view.cards().to_vec(), view.fog(MapId::default(), "I3".parse().unwrap()))
    };
    for audience in [Audience::Gm, Audience::party(table.world())] {
        let mut view = View::new(audience, &Reel::whole(table.record().timeline()));
        for length in [1, 4, 0, 6, 2] {
            let reel = Reel { length, ..Reel::whole(table.record().timeline()) };
            view.jump(&reel);
            assert_eq!(state(&view), state(&View::new(audience, &reel)), "at {length}");
        }
        let mut branch = Table::resume(table.record().branch(2));
        for line in ["until turn Ana", "dodge Ana"] {
            branch.submit(Command::parse(line, branch.world()).unwrap()).unwrap();
        }
        let reel = Reel::whole(branch.record().timeline());
        while !view.has_caught_up(&reel) {
            view.step(&reel);
        }
        view.present();
        assert_eq!(state(&view), state(&View::new(audience, &reel)));
    }
    table.undo().unwrap();
    assert_eq!(party_view(&table).world().names().count(), 2);
}

#[test]
fn a_side_sees_the_dice_that_it_rolls_as_one_and_not_those_of_its_foes() {
    let trial = Trial::new("extends = 'phased'")
        .hero("Ana A1", "")
        .foe("Tom A2", "side = 'party'; morale = 7")
        .foe("Orc E1", "morale = 7");
    let log = log(&trial.table(
        "dice party check 3; dice foes check 4; roll surprise; dice party initiative 2; dice foes initiative 5
         start; dice party morale 1 1; morale party; dice foes morale 1 4; morale foes",
    ));
    for known in ["Surprise: d6 [3]", "Initiative: Foes / Party: d6 [2]", "Morale: They stand", "[1, 1] = 2"]
    {
        assert!(log.contains(known), "no {known} in {log}");
    }
    assert!(["[4]", "[5]", "[1, 4]"].iter().all(|secret| !log.contains(secret)), "{log}");
}

#[test]
fn a_phase_in_which_nothing_happens_has_no_heading() {
    let table = Trial::new("extends = 'phased'").hero("Ana A1", "").foe("Orc T1", "").table(
        "dice party initiative 6; dice foes initiative 1; start; end; end; move Ana B1; end; end; end; end",
    );
    let view = party_view(&table);
    let headings = crate::log::worth_telling(view.cards()).filter(|card| card.is_marker());
    assert_eq!(headings.map(|card| &card.title).join(", "), "Round 1, Movement: party, Charges: party");
}
