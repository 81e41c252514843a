//! Bot fights a second, on one thread: `cargo bench --no-default-features`.

use std::{path::Path, time::Instant};

use bevy_ecs::world::World;
use itertools::Itertools;
use wargrid::{
    battle::Lookup,
    bots,
    command::{Answer, Command, Question, Roll},
    dice::{Faces, Generator},
    files::{Fault, Scene},
    rules::{Answers, Referee},
    table::Table,
};

const FIGHTS: u64 = 20_000;

struct Bots(Generator);

impl Answers for Bots {
    fn roll(&mut self, _: &World, roll: Roll) -> Option<Faces> {
        Some((0..roll.dice.count).map(|_| self.0.roll(roll.dice.sides)).collect())
    }

    fn choose(&mut self, _: &World, question: &Question) -> Option<Answer> {
        Some(bots::answer(question))
    }
}

fn main() -> Result<(), Fault> {
    for file in ["benches/skirmish.toml", "benches/duel.toml"] {
        let scene = Scene::load(Path::new(file))?;
        let (mut referee, mut events, began) = (Referee::new(&scene.opening), Vec::new(), Instant::now());
        let wins = (0..FIGHTS).counts_by(|seed| {
            referee.restore(&scene.opening, []);
            let (mut answers, mut next) = (Bots(Generator::new(seed)), Some(Command::Start(vec![])));
            while let Some(command) = next.filter(|_| referee.world().fight().round <= Table::ROUND_LIMIT) {
                events.clear();
                referee.play(&command, &mut answers, &mut events).expect("bots play by the rules");
                next = referee.world().acting().map(bots::next_command);
            }
            referee.world().fight().winner()
        });
        println!("{}: {:.0} fights a second", scene.name, FIGHTS as f64 / began.elapsed().as_secs_f64());
        for (side, count) in wins.into_iter().sorted() {
            let name = side.map_or("nobody", |side| referee.world().side_name(side).as_str());
            println!("  {name}: {:.2}%", 100.0 * count as f64 / FIGHTS as f64);
        }
    }
    Ok(())
}
