//! Live play on a large scene: `cargo bench --no-default-features --bench large`.

use std::time::{Duration, Instant};

use itertools::{Itertools, iproduct};
use wargrid::{
    battle::{Creature, Lookup, Snapshot},
    command::{Act, Call, Command, Target},
    dice::Generator,
    files::{Fault, Scene, Source},
    grid::{Board, Door, Feet, Lamp, Map, Point, Segment, Square},
    names::Name,
    rules::{self, Crowd, Referee},
    seats::Seat,
    table::Table,
    view::{Audience, Reel, View},
};

const SIDE: i32 = 200;
const WALLS: usize = 5000;
const LAMPS: usize = 50;
const COMMANDS: usize = 3000;

fn main() -> Result<(), Fault> {
    for (light, party) in iproduct!(["bright", "dark"], [6, 250]) {
        println!("{light}, with {party} of the 500 on the players' side");
        let mut scene = Scene::read(Source::new("large.toml", &cast(light, party)))?;
        build_walls(&mut scene.opening);
        measure(&scene);
    }
    Ok(())
}

/// The party stands in the middle, or is every other creature. Each of it knows Fireball.
fn cast(light: &str, party: usize) -> String {
    let posts = iproduct!((4..SIDE).step_by(8), (4..SIDE).step_by(10)).map(|(x, y)| Square::new(x, y));
    let mut creatures = posts.enumerate().map(|(n, at)| {
        let is_ours = if party < 250 { (247..247 + party).contains(&n) } else { n % 2 == 0 };
        let base = ["orc", "goblin", "wolf", "skeleton", "gnoll"][n % 5];
        let keys =
            if is_ours { "side = 'party', spells = 'fireball', slots = [0, 0, 9]" } else { "side = 'foes'" };
        format!("{{ name = 'M{n}', base = '{base}', at = '{at}', {keys} }}")
    });
    format!("map.size = [{SIDE}, {SIDE}]\nmap.light = '{light}'\ncreature = [{}]", creatures.join(", "))
}

/// Walls of one to three squares along the grid lines, with one in fifty a door besides.
fn build_walls(opening: &mut Snapshot) {
    let board = &mut opening.world.boards.0[0].board;
    let (mut map, mut dice) = (Map::clone(board.map()), Generator::new(1));
    let mut roll = |sides: i32| i32::from(dice.roll(sides as _)) - 1;
    for n in 0..WALLS + WALLS / 50 {
        let from = Point(roll(SIDE - 3) * Point::SQUARE, roll(SIDE - 3) * Point::SQUARE);
        let length = Point::SQUARE * if n < WALLS { 1 + roll(3) } else { 1 };
        let leaf = Segment(from, if n % 2 == 0 { from.shifted(length, 0) } else { from.shifted(0, length) });
        if n < WALLS { map.walls.push(leaf) } else { map.doors.push(Door { leaf, fills: None, open: false }) }
    }
    let posts = (0..LAMPS).map(|_| Point::centre_of(Square::new(roll(SIDE), roll(SIDE))));
    map.lamps = posts.map(|at| Lamp { at, bright: Feet(20), dim: Feet(40), colour: Lamp::FLAME }).collect();
    *board = Board::new(map);
}

fn measure(scene: &Scene) {
    let mut table = Table::set(scene, Some(1));
    table.seat_everyone(Seat::Bot);
    table.submit(Command::Start(Default::default())).expect("there is a fight to start");
    let party = table.world().creatures().find(|who| !who.stats().spells.is_empty()).map(Creature::side);
    let players = Audience::Side(party.expect("the party has spells"));
    let mut views =
        [Audience::Gm, players].map(|audience| View::new(audience, &Reel::whole(table.record().timeline())));
    let mut spare = Referee::new(&scene.opening);
    let [mut commands, mut routes, mut areas] = [(); 3].map(|()| Vec::new());
    while let Some(command) = table.automatic_command().filter(|_| commands.len() < COMMANDS) {
        if let Command::Act(who, ref act @ Act::Move(ref through)) = command {
            let (who, now) = (table.world().creature(who), table.snapshot());
            routes.push(timed(|| preview_a_move(who, act, &mut spare, &now)));
            let call = Call {
                name: Name::new("fireball"),
                targets: through.last().map(|&at| Target::Square(at)).into_iter().collect(),
                slot: None,
            };
            areas.extend((Some(who.side()) == party).then(|| timed(|| rules::forecast(who, &call, true))));
        }
        commands.push(timed(|| {
            table.submit(command).expect("bots play by the rules");
            let reel = Reel::whole(table.record().timeline());
            for view in &mut views {
                while !view.has_caught_up(&reel) {
                    view.step(&reel);
                }
                view.present();
            }
        }));
    }
    report("A command, with both views", commands);
    report("Previewing a move", routes);
    report("Previewing a Fireball", areas);
}

/// As the window does: the squares in reach, and a rehearsal on a spare battle.
fn preview_a_move(who: Creature, act: &Act, spare: &mut Referee, now: &Snapshot) -> usize {
    spare.restore(now);
    spare.rehearse(&Command::Act(who.id, act.clone())).expect("bots play by the rules");
    let (crowd, left) = (Crowd::around(who), rules::movement_left(who));
    rules::walker(who, &crowd).reachable().take_while(|&(_, cost)| cost <= left).count()
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let began = Instant::now();
    std::hint::black_box(work());
    began.elapsed()
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, p99] =
        [50, 99].map(|percent| times.get(times.len() * percent / 100).copied().unwrap_or_default());
    println!("  {what:28}median {median:8.2?}, 99th percentile {p99:8.2?}, of {}", times.len());
}
