use std::{collections::BTreeMap, path::Path};

use super::*;
use crate::{
    battle::Life,
    command::{CreatureId, SideId},
    files::Scene,
    grid::{MapId, Square},
    trial::{Trial, saved_and_read},
};

const FIRST: SideId = SideId::new(0);
const SECOND: SideId = SideId::new(1);

fn bench(name: &str) -> Snapshot {
    Table::set(&Scene::load(Path::new(&format!("benches/{name}.toml"))).unwrap(), None).snapshot()
}

fn series(fights: u64, threads: usize) -> Series {
    Series { seed: 1, fights, threads: threads.try_into().unwrap() }
}

fn tally(opening: &Snapshot, series: Series) -> Tally {
    series.play(std::slice::from_ref(opening), |_| ControlFlow::Continue(())).remove(0)
}

#[test]
fn the_duel_gives_its_exact_answer() {
    let tally = tally(&bench("duel"), series(2000, 2));
    let [low, high] = tally.wins(FIRST).interval();
    assert!((low..high).contains(&0.37232), "{}", tally.wins(FIRST));
    assert_eq!(tally.wins(FIRST).times + tally.wins(SECOND).times, 2000);
    assert_eq!(tally.dies(CreatureId::new(0)), tally.wins(SECOND));
    let falls = [(1, FIRST, SECOND), (2, SECOND, FIRST)]
        .map(|(x, loser, winner)| ((MapId::new(0), Square::new(x, 1), loser), tally.wins(winner).times));
    assert_eq!(tally.falls, BTreeMap::from(falls));
}

#[test]
fn results_depend_on_the_seed_and_not_on_the_threads() {
    let skirmish = bench("skirmish");
    let alone = tally(&skirmish, series(60, 1));
    assert_eq!(tally(&skirmish, series(60, 5)), alone);
    assert_ne!(tally(&skirmish, Series { seed: 2, ..series(60, 1) }).falls, alone.falls);
}

#[test]
fn a_stopped_series_is_a_shorter_one_under_every_opening() {
    let openings = [bench("duel"), bench("skirmish")];
    let stopped = series(Series::MOST_FIGHTS, 3).play(&openings, |_| ControlFlow::Break(()));
    assert_eq!(stopped, openings.map(|opening| tally(&opening, series(stopped[0].fights, 1))));
}

#[test]
fn a_stalemate_is_a_draw_at_the_round_limit() {
    let walled = Trial::new("").rows(".#.").hero("Ana A1", "").foe("Orc C1", "").table("");
    let tally = tally(&walled.snapshot(), series(2, 1));
    assert_eq!((tally.draws().times, tally.mean_rounds(), tally.refused), (2, 200.0, None));
}

#[test]
fn it_counts_slots_and_limited_uses() {
    let trial = Trial::new("")
        .hero("Isa A1", "hp = 900; spells = 'magic missile'; slots = [2]")
        .foe("It D1", "base = 'hell hound'");
    let tally = tally(&trial.table("").snapshot(), series(10, 1));
    let spent = |who| tally.mean_spent(CreatureId::new(who)).map(|(what, mean)| (what.to_string(), mean));
    assert_eq!(spent(0).collect::<Vec<_>>(), [("level 1 slots".into(), 2.0)]);
    assert!(spent(1).any(|(what, mean)| what.eq_ignore_ascii_case("fire breath") && mean >= 1.0));
}

#[test]
fn examples_from_the_middle_of_a_fight_are_records_that_verify() {
    let trial =
        Trial::new("").hero("Ana A1", "hp = 20; holding = ['mace']").foe("Orc C1", "base = 'orc'; hp = 4");
    let opening = trial.table("start; damage Ana 5; end").snapshot();
    let tally = tally(&opening, series(200, 2));
    let [worst, typical, best] = [Example::Worst, Example::Typical, Example::Best].map(|example| {
        let saved = saved_and_read(&record("It".into(), &opening, tally.seed_of(example).unwrap()).unwrap());
        saved.verify().unwrap();
        saved.timeline().play_back().snapshot()
    });
    assert_eq!((best.world.fight.winner(), best.creatures[0].health.hp), (Some(FIRST), 15));
    assert_eq!((worst.world.fight.winner(), worst.creatures[0].health.life), (Some(SECOND), Life::Dead));
    assert!(tally.wins(typical.world.fight.winner().unwrap()).share() >= 0.5);
}

#[test]
fn live_odds_are_of_the_latest_position_and_end_when_they_are_close_enough() {
    let (mut live, (sender, news)) = (LiveOdds::default(), mpsc::channel());
    let walkover = Trial::new("").hero("Ana A1", "hp = 500").foe("Rat B1", "hp = 1").table("").snapshot();
    live.turn_to(bench("skirmish"), || {});
    live.turn_to(walkover.clone(), move || sender.send(()).unwrap());
    let estimates = news.iter().filter_map(|()| live.take_news()).collect::<Vec<_>>();
    let [earlier @ .., Estimate { tally: last, is_final: true }] = &estimates[..] else { panic!("no end") };
    assert!(earlier.iter().all(|estimate| !estimate.is_final));
    assert!(last.margin() <= LiveOdds::MARGIN, "{last:?}");
    assert_eq!(*last, tally(&walkover, Series { seed: LiveOdds::SEED, ..series(last.fights, 1) }));
}

#[test]
fn live_odds_say_nothing_of_a_position_that_was_left() {
    let (mut live, (sender, news)) = (LiveOdds::default(), mpsc::channel());
    live.turn_to(bench("skirmish"), move || sender.send(()).unwrap());
    news.recv().unwrap();
    live.stop();
    assert!(news.iter().all(|()| live.take_news().is_none()));
    assert!(live.take_news().is_none());
}
