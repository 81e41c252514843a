use crate::trial::Trial;

const HORSE: &str = "base = 'warhorse'; side = 'party'; hp = 60";

fn stable(horse: &str) -> Trial {
    Trial::new("mounts = true").hero("Ana D5", "hp = 30").foe("Orc P5", "").foe("Horse E5", horse)
}

#[test]
fn mounting_needs_a_larger_willing_mount_within_reach_and_half_the_speed() {
    stable(HORSE).run("start; move Ana D9; refuse mount Ana Horse; move Ana D7; refuse mount Ana Horse");
    stable("side = 'party'").run("refuse mount Ana Horse");
    stable("size = 'large'").run("refuse mount Ana Horse");
    Trial::new("").hero("Ana D5", "").foe("Horse E5", HORSE).run("refuse mount Ana Horse");
}

#[test]
fn an_untrained_mount_is_uncontrolled_unless_something_grants_control() {
    stable("side = 'party'; size = 'large'")
        .run("mount Ana Horse; expect Horse control off; refuse control Ana on");
    (stable("side = 'party'; size = 'large'; carrying = ['bridle']")
        .item("bridle", "properties = ['grants-control']"))
    .run("mount Ana Horse; expect Horse control on");
}

#[test]
fn a_mount_has_one_turn_a_round_however_control_changes() {
    stable(HORSE).run(
        "start; mount Ana Horse; expect Horse initiative 90; refuse move Ana A1; move Horse E13; dodge Horse; control Ana off
         expect Horse initiative 88; refuse move Horse E14; until turn Horse; expect Horse movement 20; expect Horse action no
         until round 2; control Ana on; expect Horse movement 60; expect Horse action yes; end; end; expect round 3",
    );
}

#[test]
fn a_mount_that_has_had_its_turn_gets_no_other() {
    let trial = Trial::new("mounts = true").foe("Horse E5", HORSE).hero("Ana D5", "").foe("Orc P5", "");
    trial.run("start; move Horse E9 E5; end; mount Ana Horse; expect Horse movement 20");
}

#[test]
fn the_attacker_picks_mount_or_rider() {
    let ride = "start; mount Ana Horse; move Horse N5; dice Orc attack 19";
    stable(HORSE).run(&format!(
        "{ride}; choose Orc opportunity-attack Ana; move Horse M5; expect Ana hp 29; expect Ana at M5"
    ));
    stable(HORSE).run(&format!("{ride}; move Horse M5; expect Horse hp 59"));
}

#[test]
fn a_rider_reaches_and_is_reached_from_any_of_the_squares_but_a_controlled_mount_never_strikes() {
    stable(HORSE).run("mount Ana Horse; place Orc G7; start; end; attack Orc Ana; dice Ana attack 1; move Orc H8; expect Horse reaction yes");
}

#[test]
fn dismounting_is_to_a_free_square_alongside() {
    stable(HORSE).run(
        "start; mount Ana Horse; refuse dismount Ana F6; refuse dismount Ana H5; dismount Ana G7; expect Ana movement 0
         expect Ana at G7; refuse move Horse A1; until turn Horse",
    );
}

#[test]
fn a_rider_knocked_prone_saves_or_falls() {
    stable(HORSE).run(
        "mount Ana Horse; dice Ana save 10 9; give Ana prone; expect Ana mount Horse; expect Ana not prone
         give Ana prone; expect Ana mount none; expect Ana prone; expect Ana not at E5",
    );
    stable(HORSE).run("mount Ana Horse; damage Ana 30; expect Ana mount none");
}

#[test]
fn a_falling_mount_floors_a_rider_with_no_reaction_to_spend() {
    stable(HORSE).run("start; mount Ana Horse; choose Ana land-on-feet no; give Horse prone; expect Ana prone; expect Ana reaction yes");
    stable(HORSE).run(
        "start; mount Ana Horse; give Ana stunned; damage Horse 60; expect Ana mount none; expect Ana prone",
    );
}

#[test]
fn the_mount_owns_the_path() {
    let trial =
        Trial::new("mounts = true").rows("...#... ....... ...#...").hero("Ana A1", "").foe("Horse B1", HORSE);
    trial.run("mount Ana Horse; refuse move Horse E1; place Horse E1; expect Ana at E1; place Ana A1; expect Ana mount none");
}
