//! The table, as people and scripts use it.

use super::*;
use crate::{
    command::{CreatureId, Purpose, SideId, Topic},
    names::Name,
    seats::Habit,
    trial::{Trial, assert_survives_saving, log_of, saved_and_read},
};

#[test]
fn undo_gives_the_same_dice_again_unless_new_ones_are_queued() {
    let trial = Trial::new("").hero("Ana A1", "holding = ['mace']").foe("Orc B1", "hp = 50");
    trial.run(
        "refuse undo; dice Ana attack 15; dice Ana damage 4; attack Ana Orc; undo; attack Ana Orc; expect Orc hp 46; refuse redo
         undo; dice Ana damage 1; attack Ana Orc; expect Orc hp 49",
    );
    let mut table = trial.table("attack Ana Orc; attack Ana Orc");
    let first = table.record().deeds().last().cloned();
    table.undo().unwrap();
    table.submit(Command::parse("attack Ana Orc", table.world()).unwrap()).unwrap();
    assert_eq!(table.record().deeds().last().cloned(), first);
}

#[test]
fn an_open_question_takes_only_an_answer_or_a_cancel() {
    let mut table = Trial::new("").hero("Ana C1", "").foe("Orc D1", "").table("start");
    table.seat_everyone(Seat::Gm);
    let (before, retreat) = (table.snapshot(), Command::parse("move Ana C2 A2", table.world()).unwrap());
    table.submit(retreat.clone()).unwrap();
    assert_eq!(table.submit(Command::End), Err(TableError::QuestionOpen));
    assert_eq!(table.undo(), Err(TableError::QuestionOpen));
    assert_eq!(table.answer(Answer::Creature(CreatureId::new(1))), Err(TableError::NotAnOption));
    table.cancel();
    assert_eq!(table.snapshot(), before);

    let so_far = table.submit(retreat).unwrap().len();
    let rest = table.answer(Answer::No).unwrap().len();
    assert_eq!(table.record().deeds().last().unwrap().events.len(), so_far + rest);
}

#[test]
fn real_dice_are_asked_for_once_a_roll_and_marked_in_the_log() {
    let trial = Trial::new("").hero("Ana A1", "holding = ['mace']").foe("Orc B1", "hp = 50");
    let mut table = trial.table("give Orc prone");
    table = with_real_dice(table);
    table.submit(Command::parse("attack Ana Orc", table.world()).unwrap()).unwrap();
    assert_eq!(table.dice_wanted()[0].dice.to_string(), "2d20");
    assert!(matches!(table.enter_dice(&["3 21"]), Err(TableError::Impossible(_))));
    table.enter_dice(&["3 15"]).unwrap();
    assert_eq!(table.dice_wanted()[0].purpose, Purpose::Damage);
    table.enter_dice(&[""]).unwrap();

    let log = log_of(&table);
    assert!(log.contains("d20 [typed 3, 15]") && log.matches("typed").count() == 1, "{log}");
    assert_survives_saving(&table);

    table.change_seats(|seats| seats.manner_mut(CreatureId::new(0)).real_dice = Some(false)).unwrap();
    table.submit(Command::parse("attack Ana Orc", table.world()).unwrap()).unwrap();
    assert!(!table.is_waiting());
}

#[test]
fn a_habit_answers_for_a_person() {
    for (habit, is_asked, reacts) in
        [(Habit::Ask, true, false), (Habit::Always, false, true), (Habit::Never, false, false)]
    {
        let mut table = Trial::new("").hero("Ana C1", "").foe("Orc D1", "").table("start");
        table.seat_everyone(Seat::Gm);
        table
            .change_seats(|seats| {
                seats.manner_mut(CreatureId::new(1)).set_habit(Topic::OpportunityAttack, habit)
            })
            .unwrap();
        let events = table.submit(Command::parse("move Ana A1", table.world()).unwrap()).unwrap();
        assert_eq!(events.iter().any(|event| matches!(event, Event::Attacked(_))), reacts, "{habit}");
        assert_eq!(table.question().is_some(), is_asked, "{habit}");
    }
}

fn submit(table: &mut Table, line: &str) {
    table.submit(Command::parse(line, table.world()).unwrap()).unwrap();
}

fn with_real_dice(mut table: Table) -> Table {
    table.seat_everyone(Seat::Gm);
    table.change_seats(|seats| seats.manner_mut(SideId::new(0)).real_dice = Some(true)).unwrap();
    table
}

#[test]
fn a_saved_fight_goes_on_from_the_middle_of_a_command_with_the_same_seats_and_dice() {
    let trial = Trial::new("").hero("Ana A1", "holding = ['mace']").foe("Orc B1", "hp = 50");
    let mut table = with_real_dice(trial.table("attack Orc Ana"));
    table
        .change_seats(|seats| {
            seats.manner_mut(CreatureId::new(0)).seat = Some(Seat::Player(Name::new("Zoë")))
        })
        .unwrap();
    submit(&mut table, "attack Ana Orc");
    table.enter_dice(&["19"]).unwrap();

    let mut resumed = Table::resume(saved_and_read(table.record()));
    assert_eq!((resumed.seats(), resumed.snapshot()), (table.seats(), table.snapshot()));
    assert_eq!(resumed.dice_wanted()[0].purpose, Purpose::Damage);
    assert_eq!(resumed.enter_dice(&[""]), table.enter_dice(&[""]));
    assert_eq!(resumed.record(), table.record());
}

#[test]
fn an_unfinished_command_that_no_longer_fits_the_rules_is_dropped() {
    let mut table =
        with_real_dice(Trial::new("").hero("Ana A1", "holding = ['mace']").foe("Orc B1", "").table(""));
    submit(&mut table, "attack Ana Orc");
    table.enter_dice(&["19"]).unwrap();
    for line in ["check Ana str", "attack Ana Nobody", "end"] {
        let mut record = table.record().clone();
        record.unfinished.as_mut().unwrap().command = line.into();
        let resumed = Table::resume(record);
        assert!(!resumed.is_waiting() && resumed.snapshot() == table.record().opening().state, "{line}");
    }
}

#[test]
fn one_creature_can_have_a_seat_of_its_own_and_handing_it_over_answers_its_question() {
    let mut table =
        Trial::new("").hero("Ana C1", "hp = 50").foe("Orc D1", "").foe("Imp J9", "").table("start");
    table.seat_everyone(Seat::Gm);
    submit(&mut table, "move Ana A1");
    assert_eq!(table.deciding(), Some(CreatureId::new(1)));
    table.change_seats(|seats| seats.manner_mut(CreatureId::new(1)).seat = Some(Seat::Bot)).unwrap();
    assert!(!table.is_waiting() && log_of(&table).contains("opportunity attack"));
    submit(&mut table, "end");
    assert!(table.automatic_command().is_some());
    submit(&mut table, "end");
    assert_eq!(table.automatic_command(), None);
}

#[test]
fn the_saves_against_one_spell_are_asked_for_together() {
    let trial = Trial::new("").hero("Ana A1", "hp = 90").hero("Ben A2", "hp = 90").hero("Cyd A3", "hp = 90");
    let trial = trial
        .foe("Orc B2", "hp = 90")
        .foe("Mage T1", "spells = ['fireball']; slots = [0, 0, 1]; spell_dc = 15");
    let mut table = with_real_dice(trial.table("give Cyd restrained"));
    submit(&mut table, "cast Mage fireball A2");
    assert_eq!(table.dice_wanted().iter().map(|roll| roll.dice.count).collect::<Vec<_>>(), [1, 1, 2]);
    assert!(matches!(table.enter_dice(&["20", "", "21 3"]), Err(TableError::Impossible(_))));
    table.enter_dice(&["20", "", "18 3"]).unwrap();

    let log = log_of(&table);
    assert!(
        log.contains("Ana saves") && log.contains("[typed 18, 3]") && log.matches("typed").count() == 2,
        "{log}"
    );
    assert_survives_saving(&table);

    submit(&mut table, "save Ana wis 10 & save Ben wis 10");
    assert_eq!(table.dice_wanted().len(), 2);
}

#[test]
fn a_branch_plays_on_by_itself_and_leaves_the_original_whole() {
    let table = Trial::new("")
        .hero("Ana A1", "")
        .foe("Orc B1", "hp = 50")
        .table("damage Orc 1; damage Orc 9; undo; damage Orc 2; damage Orc 4");
    let mut branch = Table::resume(table.record().branch(2));
    submit(&mut branch, "damage Orc 20");
    assert_eq!(
        [&branch, &table].map(|table| table.world().creature(CreatureId::new(1)).health().hp),
        [27, 43]
    );
    assert_survives_saving(&branch);
}

#[test]
fn a_face_that_the_die_lacks_is_an_error_and_changes_nothing() {
    let mut table = Trial::new("").hero("Ana A1", "holding = ['mace']").foe("Orc B1", "").table("start");
    let (before, attack) = (table.snapshot(), Command::parse("attack Ana Orc", table.world()).unwrap());
    table.queue.push(Cue::Face { roller: CreatureId::new(0).into(), purpose: Purpose::Attack, face: 21 }, 0);
    assert!(matches!(table.submit(attack.clone()), Err(TableError::BadCue(_))));
    assert_eq!(table.snapshot(), before);
    assert!(table.submit(attack).is_ok());
}

#[test]
fn real_dice_that_break_a_tie_say_so() {
    let mut table = Trial::new("extends = 'phased'").hero("Ana A1", "").foe("Orc T1", "").table("");
    table = with_real_dice(table);
    table.change_seats(|seats| seats.manner_mut(SideId::new(1)).real_dice = Some(true)).unwrap();
    let purpose = |table: &Table| table.purpose_of(&table.dice_wanted()[0]);
    table.submit(Command::Start(Default::default())).unwrap();
    assert_eq!(purpose(&table), "initiative");
    table.enter_dice(&["3", "3"]).unwrap();
    assert_eq!(purpose(&table), "initiative again, after a tie");
}
