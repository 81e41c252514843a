//! Bot fights on one thread, small and large: `cargo bench --no-default-features`.

use std::{path::Path, time::Instant};

use bevy_ecs::world::World;
use itertools::{Itertools, iproduct};
use wargrid::{
    battle::Lookup,
    bots,
    command::{Answer, Command, Question, Roll},
    dice::{Faces, Generator},
    files::{Fault, Scene, Source},
    grid::Square,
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
    measure(&Scene::read(Source::new("horde.toml", &horde()))?, 1);
    Ok(())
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
    let (mut referee, mut events, mut commands) = (Referee::new(&scene.opening), Vec::new(), 0);
    let began = Instant::now();
    let wins = (0..fights).counts_by(|seed| {
        referee.restore(&scene.opening);
        let (mut answers, mut next) = (Bots(Generator::new(seed)), Some(Command::Start(Default::default())));
        while let Some(command) = next.filter(|_| referee.world().fight().round <= Table::ROUND_LIMIT) {
            events.clear();
            referee.play(&command, &mut answers, &mut events).expect("bots play by the rules");
            commands += 1;
            next = bots::next_command(referee.world());
        }
        referee.world().fight().winner()
    });
    let time = began.elapsed();
    println!(
        "{}: {:.1} fights a second, {:.1?} a command",
        scene.name,
        fights as f64 / time.as_secs_f64(),
        time / commands
    );
    for (side, count) in wins.into_iter().sorted() {
        let name = side.map_or("nobody", |side| referee.world().side_name(side).as_str());
        println!("  {name}: {:.2}%", 100.0 * count as f64 / fights as f64);
    }
}
