use crate::trial::Trial;

const AMULET: &str = "hp = 5000; holding = ['amulet of lightbringer']; active = ['amulet of lightbringer']";
const TEAR: &str = "hp = 5000; carrying = ['tear of life']; active = ['tear of life']";
const ROOT: &str = "hp = 5000; holding = ['root of knowledge']; active = ['root of knowledge']";
/// 26 damage and 30 ft.
const ONES: &str = "dice party blast 1 1; dice party throw 1 1";

fn table() -> Trial {
    Trial::new("artifacts = true")
}

#[test]
fn switching_takes_an_action_and_the_rule() {
    let holder =
        |trial: Trial| trial.hero("Ana A1", "carrying = ['tear of life', 'mace']").foe("Orc T20", "");
    holder(table()).run(
        "start; refuse activate Ana mace; refuse deactivate Ana tear of life; activate Ana tear of life
         refuse deactivate Ana tear of life; until round 2; refuse activate Ana tear of life; deactivate Ana tear of life",
    );
    holder(Trial::new("")).run("refuse activate Ana tear of life");
}

#[test]
fn the_step_that_comes_too_close_ends_the_move() {
    table().hero("Ana H5", AMULET).hero("Ben M5", TEAR).logs(
        &format!("{ONES}; move Ana L5; expect Ana at E5; expect Ben at S5; expect Ana hp 4974"),
        &[
            "Ana moves to K5",
            "d12 [1 × 1] + 5² = 26 force within 10 ft",
            "d4 [1 × 1] × 5 + 5² = 30 ft thrown",
        ],
    );
}

#[test]
fn a_wall_does_not_keep_artifacts_apart_but_shelters_bystanders() {
    let trial =
        table().rows("....#..#... ....#..#... ....#..#...").hero("Ana A2", AMULET).hero("Ben F2", TEAR);
    trial.foe("Near G1", "hp = 50").foe("Sheltered I2", "").run(&format!(
        "place Ben G2; place Ben F2; {ONES}; move Ana D2; expect Ben at G2; expect Near hp 24; expect Ana away 15"
    ));
    let trial =
        table().rows("....#.. ....#..").hero("Ana A1", AMULET).hero("Ben D1", TEAR).foe("Sheltered F1", "");
    trial.run(&format!("{ONES}; move Ana B1; expect Sheltered hp 10"));
}

#[test]
fn a_flight_passes_over_creatures_and_lands_short_of_one() {
    table()
        .hero("Ana H5", AMULET)
        .hero("Ben M5", TEAR)
        .foe("Over P5", "")
        .foe("Under S5", "")
        .run(&format!("start; {ONES}; move Ana K5; expect Ben at R5; expect Over reaction yes"));
}

#[test]
fn holders_fly_straight_from_the_centre_at_any_angle() {
    table()
        .hero("Ana H9", AMULET)
        .hero("Ben M10", TEAR)
        .run(&format!("{ONES}; place Ana K9; expect Ana at E6; expect Ben at S13"));
}

#[test]
fn the_dead_fly_too_and_the_dying_drop_theirs_on_landing() {
    let frail = |keys: &str| keys.replace("5000", "20");
    table().hero("Ana H5", &frail(AMULET)).foe("Orc M5", &frail(TEAR)).logs(
        "dice Ana blast 1; dice Orc blast 1; dice Ana throw 1; dice Orc throw 1; move Ana K5; expect Orc life dead; expect Orc at S5",
        &["The Amulet of Lightbringer falls at E5"],
    );
}

#[test]
fn the_gm_rolls_for_a_dropped_artifact_which_stays_put() {
    table().hero("Ana K5", AMULET).hero("Ben P5", TEAR).logs(
        "drop Ana amulet of lightbringer; move Ana A20; dice gm blast 2; dice gm throw 1; dice Ben blast 3; dice Ben throw 1
         move Ben M5; expect Ben hp 4969; expect Ben at S5; expect Ana hp 5000",
        &["Amulet of Lightbringer (dropped)"],
    );
}

#[test]
fn two_on_one_holder_discharge_once_and_again_each_round() {
    let keys = "hp = 5000; holding = ['tear of life', 'root of knowledge']; active = ['tear of life']";
    table().hero("Ana J10", keys).foe("Orc A1", "").run(&format!(
        "start; {ONES}; choose Ana direction south; activate Ana root of knowledge; expect Ana at J16; expect Ana hp 4974
         move Ana J15; end; expect Ana hp 4974; {ONES}; end; expect Ana hp 4948; expect Ana at J9"
    ));
}

#[test]
fn a_landing_sets_off_a_new_chain() {
    table().rows(&".".repeat(40)).hero("Ana H1", AMULET).hero("Ben M1", TEAR).hero("Cyd U1", ROOT).run(&format!(
        "{ONES}; {ONES}; move Ana K1; expect Ben hp 4948; expect Ben at M1; expect Cyd at AA1; expect Ana hp 4974"
    ));
}

#[test]
fn a_pair_discharges_once_in_a_chain_reaction_and_again_only_after_parting() {
    let corridor = table().rows("#.......#").hero("Ana B1", AMULET).hero("Ben E1", TEAR).hero("Cyd H1", ROOT);
    corridor.run(&format!(
        "{ONES}; {ONES}; move Ben D1; expect Ben at C1; expect Ana hp 4974; expect Cyd hp 4974; expect Ben hp 4948
         move Ben D1; expect Ben hp 4948; move Ben E1; {ONES}; move Ben D1; expect Ben not hp 4948"
    ));
}

#[test]
fn impact_damage_is_a_switch() {
    let script = |hp| format!("{ONES}; move Ana C1; expect Ana hp {hp}");
    let walled = |switches| {
        Trial::new(switches).rows("#...................").hero("Ana B1", AMULET).hero("Ben E1", TEAR)
    };
    walled("artifacts = true").run(&script(4974));
    walled("artifacts = true, impact-damage = true").run(&format!("dice gm damage 3 4; {}", script(4967)));
}

#[test]
fn thirty_at_once_do_not_overflow() {
    let crowd = (0..30)
        .fold(table(), |trial, n| trial.hero(&format!("H{n} {}{}", ["C", "D", "E"][n % 3], 1 + n / 3), TEAR));
    crowd.logs(
        "start; expect H0 life dead; expect H29 life dead; expect H0 not away 0",
        &["30 artifacts discharge", "5³⁰ is capped at"],
    );
}
