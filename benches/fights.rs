//! Bot fights, small and large: `cargo bench --no-default-features --bench fights`.
//! With a Universal VTT map after `--`, 40 also fight 40 on that.

use std::{
    env,
    num::NonZeroUsize,
    ops::ControlFlow,
    path::Path,
    slice,
    time::{Duration, Instant},
};

use itertools::{Itertools, iproduct};
use wargrid::{
    dice::Generator,
    files::{Fault, Scene, Source, bundled_scenes},
    grid::{Diagonals, Square, Stride, Walker},
    odds::{Arena, Series, Tally},
    rules::Referee,
};

/// Each scene is played for this long, from a board that remembers nothing.
const SPELL: Duration = Duration::from_secs(2);

fn main() -> Result<(), Fault> {
    let skirmish = Scene::load(Path::new("benches/skirmish.toml"))?;
    measure(&skirmish);
    measure(&Scene::load(Path::new("benches/duel.toml"))?);
    for source in bundled_scenes() {
        measure(&Scene::read(source)?);
    }
    if let Some(map) = env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        measure(&Scene::read(Source::new("armies.toml", &armies(&map)?))?);
    }
    measure(&Scene::read(Source::new("horde.toml", &horde()))?);
    compare_threads(&skirmish, 40_000);
    bundled_scenes()
        .take(1)
        .try_for_each(|source| Scene::read(source).map(|scene| compare_threads(&scene, 5000)))
}

/// 40 goblins at the west end of what can be reached from a map's middle, and 40 skeletons at its east end.
fn armies(map: &str) -> Result<String, Fault> {
    let scene = Scene::load(Path::new(map))?;
    let board = scene.opening.world.boards[0].board.unlocked();
    let (diagonals, stride, toll) = (Diagonals::Equal, Stride::Short, |_| Some(1));
    let middle = Square::new(board.map().width / 2, board.map().height / 2);
    let walker = Walker { board, diagonals, body: middle.into(), stride, toll };
    let floor = walker.reachable().map(|(square, _)| square).sorted().collect_vec();
    let goblins = floor.iter().take(40).map(|at| ("goblin", at));
    let skeletons = floor.iter().rev().take(40).map(|at| ("skeleton", at));
    let mut creatures = goblins.chain(skeletons).map(|(base, at)| {
        format!("{{ name = '{base} {at}', base = '{base}', side = '{base}s', at = '{at}' }}")
    });
    Ok(format!("rules = 'srd5'\nmap.file = '{map}'\ncreature = [{}]", creatures.join(", ")))
}

/// 500 creatures on 200 by 200 squares, of which one in eight is a wall or a door.
fn horde() -> String {
    let mut dice = Generator::new(1);
    let posts =
        iproduct!((4..200).step_by(8), (4..200).step_by(10)).map(|(x, y)| Square::new(x, y)).collect_vec();
    let mut symbol = |square| match dice.roll(400) {
        1..50 if !posts.contains(&square) => '#',
        50 if !posts.contains(&square) => '+',
        _ => '.',
    };
    let rows = (0..200).map(|y| (0..200).map(|x| symbol(Square::new(x, y))).join("")).join("\n");
    let mut creatures = posts.iter().enumerate().map(|(n, at)| {
        let base = ["orc", "goblin", "wolf", "skeleton", "gnoll"][n % 5];
        format!("{{ name = 'M{n}', base = '{base}', side = 'S{}', at = '{at}' }}", n % 2)
    });
    format!("map.rows = \'\'\'\n{rows}\'\'\'\ncreature = [{}]", creatures.join(", "))
}

fn measure(scene: &Scene) {
    let opening = Referee::settled(&scene.opening);
    let (began, mut arena, mut tally) = (Instant::now(), Arena::new(&opening), Tally::default());
    while began.elapsed() < SPELL {
        arena.fight(tally.fights, &mut tally);
    }
    let time = began.elapsed();
    assert_eq!(tally.refused, None, "bots play by the rules");
    // Where rounds have phases, nobody has a turn.
    let turn = (arena.turns() > 0).then(|| format!(", {:.1?} a turn", time.div_f64(arena.turns() as f64)));
    let speed = tally.fights as f64 / time.as_secs_f64();
    println!("{:26}{speed:9.1} fights a second{}", scene.name, turn.unwrap_or_default());
}

fn compare_threads(scene: &Scene, fights: u64) {
    let opening = Referee::settled(&scene.opening);
    let time = |threads| {
        let (began, threads) = (Instant::now(), NonZeroUsize::new(threads).expect("there is a thread"));
        Series { seed: 1, fights, threads }.play(slice::from_ref(&opening), |_| ControlFlow::Continue(()));
        began.elapsed()
    };
    // The first run fills the board's memory for the other two.
    let [_, one, two] = [2, 1, 2].map(time);
    println!("{:26}two threads give {:.2} times one", scene.name, one.div_duration_f64(two));
}
