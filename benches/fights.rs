//! Bot fights on one thread, small and large: `cargo bench --no-default-features --bench fights`.
//! With a Universal VTT map after `--`, 40 also fight 40 on that.

use std::{env, path::Path, time::Instant};

use bevy_ecs::world::World;
use itertools::{Itertools, iproduct};
use wargrid::{
    battle::{Event, Lookup},
    bots,
    command::{Answer, Command, Question, Roll},
    dice::{Faces, Generator},
    files::{Fault, Scene, Source},
    grid::{Diagonals, Square, Stride, Walker},
    rules::{Answers, Referee},
    table::Table,
};

struct Bots(Generator);

impl Answers for Bots {
    fn roll(&mut self, _: &World, roll: Roll) -> Option<Faces> {
        Some((0..roll.dice.count).map(|_| self.0.roll(roll.dice.sides)).collect())
    }

    fn choose(&mut self, world: &World, question: &Question) -> Option<Answer> {
        Some(bots::answer(world, question))
    }
}

fn main() -> Result<(), Fault> {
    measure(&Scene::load(Path::new("benches/skirmish.toml"))?, 20_000);
    measure(&Scene::load(Path::new("benches/duel.toml"))?, 20_000);
    if let Some(map) = env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        measure(&Scene::read(Source::new("armies.toml", &armies(&map)?))?, 20);
    }
    measure(&Scene::read(Source::new("horde.toml", &horde()))?, 1);
    Ok(())
}

/// 40 goblins at the west end of what can be reached from a map's middle, and 40 skeletons at its east end.
fn armies(map: &str) -> Result<String, Fault> {
    let board = &Scene::load(Path::new(map))?.opening.world.boards[0].board.unlocked();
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

fn measure(scene: &Scene, fights: u64) {
    let (mut referee, mut events, mut turns) = (Referee::new(&scene.opening), Vec::new(), 0);
    let began = Instant::now();
    let wins = (0..fights).counts_by(|seed| {
        referee.restore(&scene.opening);
        let (mut answers, mut next) = (Bots(Generator::new(seed)), Some(Command::Start(Default::default())));
        while let Some(command) = next.filter(|_| referee.world().fight().round <= Table::ROUND_LIMIT) {
            events.clear();
            referee.play(&command, &mut answers, &mut events).expect("bots play by the rules");
            turns += events.iter().filter(|event| matches!(event, Event::TurnBegan { .. })).count();
            next = bots::next_command(referee.world());
        }
        referee.world().fight().winner()
    });
    let time = began.elapsed();
    println!(
        "{}: {:.1} fights a second, {:.1?} a turn",
        scene.name,
        fights as f64 / time.as_secs_f64(),
        time.div_f64(turns as f64)
    );
    for (side, count) in wins.into_iter().sorted() {
        let name = side.map_or("nobody", |side| referee.world().side_name(side).as_str());
        println!("  {name}: {:.2}%", 100.0 * count as f64 / fights as f64);
    }
}
