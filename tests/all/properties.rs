//! What must hold in any fight, tried on random maps with random commands among the bots' own.

use std::{
    any::TypeId,
    collections::BTreeSet,
    iter,
    panic::catch_unwind,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
};

use bevy_ecs::world::World;
use itertools::Itertools;
use proptest::prelude::*;
use rand::{
    RngExt, SeedableRng,
    seq::{IndexedRandom, IteratorRandom, SliceRandom},
};
use rand_pcg::Pcg32;
use wargrid::{
    battle::{Battle, Creature, Lookup, Warged},
    bots,
    command::{Cast, Command, SideId},
    content::{RuleSet, bestiary, spells},
    files::{Scene, Source, named_rule_set, presets},
    grid::{Direction, MapId, Square},
    record::{Opening, Record},
    rules::{self, Choice, Referee},
    seats::Seat,
    table::Table,
    view::{Audience, Fog, Reel, View},
};

const SIDE: i32 = 12;
const COMMANDS: usize = 250;

fn pick<'a>(rng: &mut Pcg32, among: &[&'a str]) -> &'a str {
    among.choose(rng).unwrap()
}

/// Creatures start in plots of 3 by 3 squares, cleared for them, and the rest is scattered with obstacles.
fn random_scene(rng: &mut Pcg32) -> Scene {
    let mut plots = itertools::iproduct!(0..SIDE / 3, 0..SIDE / 3).collect_vec();
    plots.shuffle(rng);
    plots.truncate(rng.random_range(3..9));
    let mut symbol = |x, y| {
        if plots.contains(&(x / 3, y / 3)) {
            "."
        } else {
            pick(rng, &[".", ".", ".", ".", "~", "#", "#", "+"])
        }
    };
    let rows = (0..SIDE).map(|y| (0..SIDE).map(|x| symbol(x, y)).join("")).join("\n");
    let mut text = format!("map.rows = '''\n{rows}'''\n");
    text += &format!("map.light = '{}'\n", pick(rng, &["bright", "bright", "dim", "dark"]));
    for (n, (x, y)) in plots.into_iter().enumerate() {
        let (kind, keys) = *KINDS.choose(rng).unwrap();
        let (side, at) = (["red", "blue", "green"][n % rng.random_range(2..4)], Square::new(3 * x, 3 * y));
        let fitting = bestiary().entries().filter(|entry| entry.get().size.squares() <= 3);
        let (monsters, heroes): (Vec<_>, Vec<_>) = fitting.partition(|entry| entry.get().cr.is_some());
        let automated = spells()
            .entries()
            .filter(|spell| spell.get().note.as_deref() != Some("") || rng.random_bool(0.1));
        let book = automated.map(|spell| spell.name).collect_vec().sample(rng, 12).copied().collect_vec();
        let keys = (keys.replace("'MONSTER'", &format!("{:?}", monsters.choose(rng).unwrap().name)))
            .replace("HERO", heroes.choose(rng).unwrap().name)
            .replace("SPELLS", &format!("{book:?}"));
        text += &format!(
            "[[{kind}]]\nname = 'C{n}'\nside = '{side}'\nat = '{at}'\n{}\n",
            keys.replace(';', "\n")
        );
    }
    Scene::read_under(Source::new("random.toml", &text), Some(random_rules(rng))).unwrap()
}

/// A preset with none, a few or many of its switches set at random, so far as they work together.
fn random_rules(rng: &mut Pcg32) -> RuleSet {
    let mut rules = named_rule_set(pick(rng, &presets().chain(["house"; 2]).collect_vec())).unwrap();
    let share = *[0.0, 0.1, 0.5].choose(rng).unwrap();
    for switch in rules.switches() {
        let mut mixed = rules.clone();
        mixed.flip(&switch.key, switch.options.choose(rng).unwrap().clone());
        if rng.random_bool(share) && mixed.check().is_ok() {
            rules = mixed;
        }
    }
    rules
}

const KINDS: &[(&str, &str)] = &[
    ("hero", "hp = 300; holding = ['mace', 'tear of life']; active = ['tear of life']"),
    (
        "hero",
        "hp = 90; attacks = 2; holding = ['glaive']; carrying = ['root of knowledge', 'amulet of lightbringer']",
    ),
    ("hero", "hp = 25; size = 'small'; holding = ['dagger', 'handaxe']; carrying = ['shortbow']"),
    (
        "creature",
        "base = 'ogre'; hp = 200; carrying = ['amulet of lightbringer']; active = ['amulet of lightbringer']",
    ),
    ("creature", "base = 'wolf'"),
    ("creature", "base = 'warhorse'; hp = 150; training = 20"),
    ("creature", "base = 'dire wolf'; hp = 90; traits = ['dragonglass-vulnerable']"),
    (
        "hero",
        "hp = 80; attacks = 2; traits = ['warg']; slots = [4, 4]; holding = ['dragonglass dagger', 'shortsword']",
    ),
    (
        "hero",
        "hp = 200; load = 90; carrying = ['upgraded ioun stone']; attuned = ['upgraded ioun stone']; active = ['upgraded ioun stone']",
    ),
    ("creature", "base = 'goblin'"),
    ("creature", "base = 'man-at-arms'"),
    ("hero", "base = 'magic-user 13'"),
    ("creature", "base = 'hill giant'"),
    ("creature", "base = 'MONSTER'"),
    ("creature", "base = 'MONSTER'"),
    ("creature", "base = 'MONSTER'"),
    ("creature", "base = 'MONSTER'; hp = 150"),
    ("creature", "base = 'giant toad'; hp = 120"),
    ("hero", "base = 'HERO'"),
    ("hero", "base = 'HERO'; hp = 120"),
    ("hero", "base = 'wizard 5'; hp = 150; slots = [4, 4, 4, 4, 3, 3, 2, 2, 1]; spells = SPELLS"),
    ("hero", "base = 'cleric 5'; hp = 150; slots = [4, 4, 4, 4, 3, 3, 2, 2, 1]; spells = SPELLS"),
];

/// A command that may or may not be allowed.
fn random_command(rng: &mut Pcg32, world: &World) -> Option<Command> {
    let everyone = world.creatures().collect_vec();
    let (anyone, other) = (*everyone.choose(rng)?, *everyone.choose(rng)?);
    let who = rules::movers(world).choose(rng).filter(|_| rng.random_bool(0.8)).unwrap_or(anyone);
    let near = who.position().square + *Direction::ALL.choose(rng)? + *Direction::ALL.choose(rng)?;
    if rng.random_bool(0.4) {
        // Whatever is on offer, aimed at anything that the rules will accept.
        let spells = rules::callable(who).map(|known| rules::offer_power(known, None));
        let acts =
            match rules::offers(who).into_iter().chain(spells).collect_vec().choose(rng)?.choice.clone() {
                Choice::Act(act) => vec![act],
                Choice::Aim(aiming) => (everyone.iter().filter_map(|target| aiming.at_creature(target.id)))
                    .chain(aiming.at_place(who.position().place().at(near)))
                    .collect(),
                Choice::Form(_) => vec![],
            };
        let is_forced = rng.random_bool(0.15);
        return acts
            .into_iter()
            .map(|act| if is_forced { Command::Force(who.id, act) } else { Command::Act(who.id, act) })
            .find_or_first(|command| rules::check(world, command).is_ok());
    }
    if rng.random_bool(0.15) {
        return Command::parse(
            &format!("place {} {}", other.name(), world.place_name(who.position().place().at(near))),
            world,
        )
        .ok();
    }
    let line = (pick(rng, LINES).replace("WHO", who.name().as_str()).replace("ANY", other.name().as_str()))
        .replace("NEAR", &near.to_string())
        .replace("SQUARE", &Square::new(rng.random_range(0..SIDE), rng.random_range(0..SIDE)).to_string())
        .replace("WAY", Direction::ALL.choose(rng)?.into());
    Command::parse(&line, world).ok()
}

const LINES: &[&str] = &[
    "start",
    "end",
    "until turn ANY",
    "move WHO NEAR",
    "move WHO NEAR SQUARE",
    "dash WHO SQUARE",
    "attack WHO ANY",
    "interact WHO NEAR",
    "damage ANY 9 fire",
    "heal ANY 9",
    "revive ANY",
    "give ANY prone",
    "give ANY paralyzed --for 12s",
    "give ANY invisible",
    "give ANY surprised",
    "temp ANY 7",
    "lift ANY 20",
    "fly WHO 15",
    "fly WHO 0",
    "refresh ANY",
    "light dark",
    "force attack ANY WHO",
    "force move ANY SQUARE",
    "force cast ANY fireball NEAR",
    "force grapple ANY WHO",
    "force mount ANY WHO",
    "force delay ANY 3",
    "force stand ANY",
    "copy ANY NEAR --count 2",
    "add ogre SQUARE --side giants",
    "ready WHO --when \"near ANY\" --do \"cast WHO fireball NEAR\"",
    "give ANY stunned",
    "give ANY unconscious",
    "give ANY exhaustion",
    "clear ANY stunned",
    "clear ANY unconscious",
    "place ANY SQUARE",
    "place ANY NEAR",
    "push ANY WAY 20",
    "send ANY 15",
    "remove ANY",
    "start WHO ANY",
    "stop",
    "wait 30s",
    "wait 3h",
    "until round 7",
    "check ANY athletics --dc 12",
    "mount WHO ANY",
    "dismount WHO NEAR",
    "offhand WHO ANY",
    "grapple WHO ANY",
    "help WHO ANY --check str --half",
    "help WHO ANY --against WHO",
    "ready WHO --when 'near ANY' --do 'attack WHO ANY'",
    "ready WHO --when 'near ANY' --do 'dash WHO NEAR'",
    "ready WHO --when noise --do 'grapple WHO ANY'",
    "trigger ANY",
    "delay WHO 3",
    "warg WHO ANY",
    "portal WHO NEAR",
    "move WHO cavern:D4",
    "move WHO SQUARE",
    "give ANY injury",
    "clear ANY grappled",
    "start --grouped",
    "initiative ANY 11",
    "hp ANY 3",
    "grant ANY torch",
    "strip ANY mace",
    "door NEAR",
    "march ANY SQUARE",
    "conceal NEAR..SQUARE",
    "reveal all",
    "give ANY hidden",
    "next",
    "until phase melee red",
    "until phase charges blue",
    "charge WHO ANY",
    "bind WHO ANY",
    "treat WHO ANY",
    "rest long",
    "roll surprise",
    "morale red",
    "give ANY advantage",
    "save ANY breath",
    "combine str 20 WHO ANY",
    "march ANY SQUARE --order 'side by side'",
    "formation sneaking WHO + ANY",
    "wait 8d",
    "travel 3",
    "train WHO ANY",
    "rest short",
    "hit-die WHO",
    "contest WHO str ANY dex",
    "fish WHO cod --dc 5 --pounds 30",
    "attune WHO upgraded ioun stone",
    "unattune WHO upgraded ioun stone",
    "check WHO int --dc 15 --task runes",
    "secret save ANY dex 12 & damage WHO 30",
];

/// Random commands seldom get as far as a rider or an open portal, so each fight first tries for them.
fn prelude(rng: &mut Pcg32, world: &World) -> Vec<Command> {
    let mut lines = Vec::new();
    let everyone = world.creatures().collect_vec();
    for (a, b) in itertools::iproduct!(&everyone, &everyone) {
        let (who, other, beside) = (a.name(), b.name(), b.position().square + Direction::West);
        if a.side() == b.side() && a.identity().hero && !b.identity().hero {
            lines.push(format!("place {who} {beside}"));
            lines.push(format!("{} {who} {other}", pick(rng, &["mount", "mount", "warg"])));
        }
    }
    lines.extend(world.creatures().map(|who| format!("portal {} {}", who.name(), who.position().square)));
    lines.extend([pick(rng, &["wait 12s", "wait 30s"]), "start"].map(str::to_owned));
    lines.iter().rev().filter_map(|line| Command::parse(line, world).ok()).collect()
}

fn component_types(world: &World) -> BTreeSet<TypeId> {
    let inhabited = world.archetypes().iter().filter(|archetype| !archetype.is_empty());
    inhabited
        .flat_map(|archetype| archetype.components())
        .filter_map(|&id| world.components().get_info(id)?.type_id())
        .collect()
}

fn assert_everyone_has_room(world: &World, command: &str) {
    for who in world.living() {
        assert!(
            who.board().fits(who.space().footprint()) || !who.position().is_on_map(),
            "{} is in a wall after {command}",
            who.name()
        );
    }
    for [a, b] in world.living().collect_vec().into_iter().array_combinations() {
        assert!(
            a.is_with(b.id) || !a.space().overlaps(b.space()),
            "{} and {} share a square after {command}",
            a.name(),
            b.name()
        );
    }
}

/// The side is shown nobody whom none of it can see, and of the rest only their looks.
fn assert_keeps_its_secrets(view: &mut View, side: SideId, table: &Table, command: &str) {
    let (reel, truth) = (Reel::whole(table.record().timeline()), table.world());
    while !view.has_caught_up(&reel) {
        view.step(&reel);
    }
    view.present();
    let is_ours = |who: Creature| {
        who.side() == side
            || who.get::<Warged>().is_some_and(|warged| truth.creature(warged.by).side() == side)
    };
    for real in truth.creatures() {
        let shown = view.world().creature(real.id);
        let is_seen =
            truth.creatures().any(|eye| is_ours(eye) && (eye.is_with(real.id) || rules::sees(eye, real)));
        assert!(is_seen || !shown.is_present(), "{} is shown after {command}", real.name());
        match is_ours(real) {
            true => assert_eq!(
                (shown.health(), shown.position().place()),
                (real.health(), real.position().place())
            ),
            false => assert_eq!((shown.health().hp, shown.stats().ac), (10, 10)),
        }
    }
    // What it has kept from earlier must be what it would see if it came upon the position now.
    let opening = Opening { state: table.snapshot(), ..Opening::clone(table.record().opening()) };
    let fresh = View::new(view.audience(), &Reel::whole(Record::new(opening.into()).timeline()));
    let in_sight = |view: &View| {
        let squares = truth.board(MapId::default()).map().squares();
        squares.filter(|&square| view.fog(MapId::default(), square) == Fog::InSight).collect_vec()
    };
    let is_brushed = table.record().deeds().iter().any(|deed| deed.command.starts_with("conceal"));
    if !is_brushed {
        assert_eq!(in_sight(view), in_sight(&fresh), "the fog is stale after {command}");
    }
    // The window asks the rules about what it is shown, too.
    view.world().living().filter(|who| who.side() == side).for_each(|who| drop(rules::offers(who)));
    Referee::new(&view.snapshot()).rehearse(&Command::End).ok();
}

fn fight(seed: u64) {
    let rng = &mut Pcg32::seed_from_u64(seed);
    let scene = random_scene(rng);
    let (mut at_once, mut pausing) = (Table::set(&scene, Some(seed)), Table::set(&scene, Some(seed)));
    pausing.seat_everyone(Seat::Gm);
    let side = SideId::new(rng.random_range(0..2));
    let mut view = View::new(Audience::Side(side), &Reel::whole(at_once.record().timeline()));
    let mut prelude = prelude(rng, at_once.world());
    for _ in 0..COMMANDS {
        let by_bot = (prelude.is_empty() && rng.random_bool(0.5))
            .then(|| bots::next_command(at_once.world()))
            .flatten();
        let Some(command) = prelude.pop().or(by_bot.clone()).or_else(|| random_command(rng, at_once.world()))
        else {
            continue;
        };
        let (before, line) = (at_once.snapshot(), command.print(at_once.world()));
        if let Err(refusal) = at_once.submit(command.clone()) {
            assert!(by_bot.is_none(), "a bot's `{line}` was refused: {refusal}");
            assert!(at_once.snapshot() == before, "the refused `{line}` changed something");
            continue;
        }
        let after = at_once.snapshot();
        assert_everyone_has_room(at_once.world(), &line);

        if seed.is_multiple_of(4) {
            assert_keeps_its_secrets(&mut view, side, &at_once, &line);
        }

        pausing.submit(command).unwrap();
        while let Some(question) = pausing.question() {
            let answer = question.default_answer();
            pausing.answer(answer).unwrap();
        }
        assert!(pausing.snapshot() == after, "pausing changed the outcome of `{line}`");

        if rng.random_bool(0.2) {
            at_once.undo().unwrap();
            assert!(at_once.snapshot() == before, "undoing `{line}` left a trace");
            at_once.redo().unwrap();
            assert!(at_once.snapshot() == after, "redoing `{line}` differs");
            let played_back = at_once.record().timeline().play_back();
            let rebuilt = Battle::new(&after);
            assert_eq!(
                component_types(played_back.world()),
                component_types(rebuilt.world()),
                "snapshots miss a type"
            );
        }
    }
    assert!(at_once.record().deeds() == pausing.record().deeds());
    assert!(at_once.record().timeline().play_back().snapshot() == at_once.snapshot());
    at_once.record().verify().unwrap();
    assert_bots_get_on(&mut at_once);
}

/// A stall would be a bot that gives commands for ever within one round.
fn assert_bots_get_on(table: &mut Table) {
    table.seat_everyone(Seat::Bot);
    let (round, enough) = (table.world().fight().round, 100 * (1 + table.world().creatures().count()));
    for _ in 0..enough {
        match table.automatic_command().filter(|_| table.world().fight().round < round + 2) {
            Some(command) => drop(table.submit(command).unwrap()),
            None => return,
        }
    }
    panic!("the bots stall in round {}", table.world().fight().round);
}

/// `WARGRID_FIGHTS=100000 cargo test --no-default-features --test all soak -- --ignored`. `WARGRID_SEED` is the
/// first fight's seed, so that one that fails can be played alone.
#[test]
#[ignore = "it takes as long as it is told to"]
fn soak() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |number| number.parse::<u64>().unwrap());
    let (first, fights) = (setting("WARGRID_SEED", 0), setting("WARGRID_FIGHTS", 1000));
    let next = AtomicU64::new(first);
    let work = || {
        let seeds =
            iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&seed| seed < first + fights);
        seeds.filter(|&seed| catch_unwind(|| fight(seed)).is_err()).collect_vec()
    };
    let failed = thread::scope(|scope| {
        let cores =
            (0..thread::available_parallelism().unwrap().get()).map(|_| scope.spawn(work)).collect_vec();
        cores.into_iter().flat_map(|core| core.join().unwrap()).sorted().collect_vec()
    });
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn random_fights_keep_every_promise(seed: u64) {
        fight(seed);
    }
}
