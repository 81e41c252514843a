//! The default bots against plain ones, with equal forces: `cargo bench --no-default-features --bench bots`.

use itertools::Itertools;
use wargrid::{
    battle::{Creature, Lookup, Snapshot},
    bots::{self, Style},
    command::{Arrival, Cast, Command, Edit, Mould, SideId},
    files::{Fault, Scene, bundled_scenes},
    odds::{Arena, Tally},
    table::Table,
};

/// For each force, from each end of the map.
const FIGHTS: u64 = 100;
const SIDES: [SideId; 2] = [SideId::new(0), SideId::new(1)];

fn main() -> Result<(), Fault> {
    let mut shares = Vec::new();
    for source in bundled_scenes() {
        let scene = Scene::read(source)?;
        let by_force = SIDES.map(|force| wins_and_draws(&mirrored(&scene, force)));
        let figures = by_force.iter().map(|[wins, draws]| format!("{wins:5.1}% ({draws:4.1}% drawn)"));
        println!("{:26}{}", scene.name, figures.format("   "));
        shares.extend(by_force.map(|[wins, _]| wins));
    }
    println!("The default bots win {:.1}%", shares.iter().sum::<f64>() / shares.len() as f64);
    Ok(())
}

/// The scene with the other side replaced by a copy of this one, standing where the others stood.
fn mirrored(scene: &Scene, force: SideId) -> Snapshot {
    let mut table = Table::set(scene, Some(1));
    let world = table.world();
    let (kept, replaced): (Vec<_>, Vec<_>) = world.creatures().partition(|who| who.side() == force);
    let side = world.side_names().find(|&(_, side)| side != force).map(|(name, _)| name.clone());
    let removals = replaced.iter().map(|who| Command::Edit(who.id, Edit::Remove));
    let arrivals = kept.iter().zip(replaced.iter().cycle()).map(|(who, post)| {
        let at = post.position().place();
        Command::Add(Arrival { base: Mould::Copy(who.id), at, count: 1, side: side.clone() })
    });
    for command in removals.chain(arrivals).collect_vec() {
        table.submit(command).expect("there is room for the copies");
    }
    table.snapshot()
}

/// In percent, with the default bots playing each side in turn on the same seeds.
fn wins_and_draws(opening: &Snapshot) -> [f64; 2] {
    let (mut arena, mut wins, mut draws) = (Arena::new(opening), 0, 0);
    for shrewd in SIDES {
        let style = |who: Creature| if who.side() == shrewd { Style::Shrewd } else { Style::Plain };
        let mut tally = Tally::default();
        (0..FIGHTS)
            .for_each(|seed| arena.fight_with(|world| bots::next_command_by(world, style), seed, &mut tally));
        assert_eq!(tally.refused, None, "bots play by the rules");
        (wins, draws) = (wins + tally.wins(shrewd).times, draws + tally.draws().times);
    }
    [wins, draws].map(|count| 100.0 * count as f64 / (2 * FIGHTS) as f64)
}
