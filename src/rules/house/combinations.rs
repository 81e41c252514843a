//! House rules meeting each other.

use crate::trial::Trial;

const AMULET: &str = "hp = 500; carrying = ['amulet of lightbringer']; active = ['amulet of lightbringer']";
const TEAR: &str = "hp = 500; carrying = ['tear of life']";
const HORSE: &str = "base = 'warhorse'; side = 'party'; hp = 500; training = 500";
/// Ben sets off 26 damage and 30 ft.
const BLAST: &str = "dice party blast 1 1; dice party throw 1 1; activate Ben tear of life";

fn house() -> Trial {
    Trial::new("extends = 'house'")
}

#[test]
fn a_mounted_grappled_holder_is_thrown_clear_of_both() {
    house().hero("Ana J4", AMULET).foe("Horse J5", HORSE).foe("Orc J7", "hp = 500").hero("Ben M5", TEAR).run(
        &format!(
            "mount Ana Horse; dice Orc attack 19; grapple Orc Ana; expect Ana grappled; {BLAST}
         expect Ana mount none; expect Ana not grappled; expect Ana prone; expect Ana at D6
         expect Horse at J5; expect Horse hp 474; expect Horse not prone; expect Orc at J7"
        ),
    );
}

#[test]
fn a_mount_that_holds_the_artifact_takes_its_rider_along() {
    let horse =
        format!("{HORSE}; carrying = ['amulet of lightbringer']; active = ['amulet of lightbringer']");
    house().hero("Ana J4", "hp = 50").foe("Horse J5", &horse).hero("Ben M5", TEAR).logs(
        &format!("mount Ana Horse; dice Ana save 10; {BLAST}; expect Horse prone; expect Ana mount none; expect Ana not prone; expect Ana hp 24"),
        &["Ana comes off Horse at D5"],
    );
}

#[test]
fn a_mount_stops_where_its_rider_is_blasted_off() {
    house().hero("Ana C4", AMULET).foe("Horse C5", HORSE).hero("Ben M5", TEAR).run(
        "mount Ana Horse; activate Ben tear of life; dice party blast 1 1; dice party throw 1 1; move Horse K5 K15; expect Horse at J5",
    );
}

#[test]
fn dragging_a_mount_takes_the_rider_along_without_provoking() {
    house().foe("Orc H5", "").hero("Ana E5", "").foe("Horse F5", HORSE).run(
        "mount Ana Horse; start; dice Orc attack 19; grapple Orc Horse; dice Ana save 10; move Orc I5; expect Ana at G5; expect Ana reaction yes",
    );
}

#[test]
fn a_thrown_grappler_lets_go() {
    house().rows("#.......").hero("Ana B1", AMULET).foe("Orc C1", "hp = 500").hero("Ben D1", TEAR).run(
        &format!("dice Ana attack 19; grapple Ana Orc; {BLAST}; expect Ana at B1; expect Orc not grappled"),
    );
}

#[test]
fn one_blast_on_warger_and_beast_brings_the_backlash_whichever_comes_first() {
    let (warg, wolf) = ("hp = 100; traits = ['warg']; slots = [1, 1]", "base = 'wolf'; side = 'party'");
    let holders = |trial: Trial| trial.hero("Ana J5", AMULET).hero("Ben L5", TEAR);
    for trial in
        [house().hero("Eli K4", warg).foe("Wolf K6", wolf), house().foe("Wolf K6", wolf).hero("Eli K4", warg)]
    {
        holders(trial).run(&format!(
            "warg Eli Wolf; dice Eli save 1; {BLAST}; expect Wolf life dead; expect Eli hp 48; expect Eli unconscious; expect Eli warg none"
        ));
    }
}

#[test]
fn a_caster_thrown_away_from_a_half_open_portal_loses_it() {
    let caster = "hp = 500; carrying = ['amulet of lightbringer', 'upgraded ioun stone']; attuned = ['upgraded ioun stone']
                  active = ['amulet of lightbringer', 'upgraded ioun stone']";
    house().hero("Ana J5", caster).hero("Ben L5", TEAR).logs(
        &format!("portal Ana K7; wait 12s; dice Ana save 20; {BLAST}; expect Ana at D5; expect Ana portal none; wait 1m; expect Ana portal none"),
        &["the point is over 30 ft away"],
    );
}

#[test]
fn dragging_a_holder_sets_off_the_artifacts() {
    let active = format!("{TEAR}; active = ['tear of life']");
    house().hero("Ana G5", AMULET).foe("Orc H5", "hp = 500").hero("Ben M5", &active).run(
        "dice Orc attack 19; grapple Orc Ana; dice party blast 1 1; dice party throw 1 1; move Orc L5
         expect Orc at L5; expect Orc hp 474; expect Ana at E5; expect Ana not grappled",
    );
}

#[test]
fn a_rider_and_mount_are_one_flanker() {
    house()
        .hero("Ana A4", "")
        .foe("Horse A5", HORSE)
        .foe("Orc C5", "")
        .hero("Ben T20", "")
        .run("mount Ana Horse; expect Orc flanked 0; place Ben D5; expect Orc flanked 2");
}

#[test]
fn a_warged_mount_follows_the_warg_and_not_the_rider() {
    house().hero("Ana A4", "").hero("Eli H9", "traits = ['warg']; slots = [1, 1]").foe("Horse A5", HORSE).foe("Orc C5", "hp = 500").run(
        "start; mount Ana Horse; end; warg Eli Horse; expect Horse control off; attack Horse Orc; end; expect turn Orc",
    );
}

#[test]
fn a_portal_carries_a_rider_and_a_captive_but_breaks_a_warg_link() {
    let stone = "carrying = ['upgraded ioun stone']; attuned = ['upgraded ioun stone']; active = ['upgraded ioun stone']";
    let party = house()
        .hero("Ana D5", stone)
        .hero("Eli A1", "traits = ['warg']; slots = [1, 1]")
        .foe("Horse D6", HORSE)
        .foe("Orc C5", "");
    party.run("portal Ana F5; wait 30s; dice Ana attack 19; grapple Ana Orc; move Ana cavern:E3; expect Orc at cavern:D3; expect Orc grappled");
    party.run("portal Ana F5; wait 30s; mount Ana Horse; warg Eli Horse; move Horse cavern:B2; expect Ana at cavern:B2; expect Eli warg none; expect Eli hp 10");
}
