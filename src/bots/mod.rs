//! The computer's player. It closes in, shoots or casts, whichever hurts more, and never draws on the dice.

mod approach;
mod powers;
mod rescue;

use bevy_ecs::world::World;
use itertools::Itertools;

use crate::{
    battle::{Cost, Creature, DamagePart, Incantation, Lookup, Squeezed, Stance},
    command::{Act, Answer, Command, Question, Topic},
    content::{Base, Condition, Knack, Property},
    grid::Feet,
    rules::{self, Blow, Weapon},
};

/// How many of the nearest foes are considered.
const ATTENTION: usize = 8;

/// The next command of a fight in which the computer plays everyone.
pub fn next_command(world: &World) -> Option<Command> {
    world
        .fight()
        .is_on()
        .then(|| rules::movers(world).find_map(command_for).unwrap_or_else(|| rules::passing(world)))
}

/// A command that the rules allow a creature that has the turn, or one that shares it. None when it is done.
pub fn command_for(who: Creature) -> Option<Command> {
    // A mount moves before its rider strikes.
    let mut bodies = rules::followers(who).chain([who]);
    bodies.find_map(|body| Some(Command::Act(body.id, next_act(body)?)))
}

/// It takes every chance that it is offered, but gives up a shield or a hireling only to stay standing.
pub fn answer(world: &World, question: &Question) -> Answer {
    match question.topic {
        Topic::Legendary => powers::best_legendary(world.creature(question.who), &question.options),
        Topic::Splinter | Topic::LookOut if question.at_stake < world.creature(question.who).health().hp => {
            Answer::No
        }
        _ => question.options[0],
    }
}

fn next_act(who: Creature) -> Option<Act> {
    if !who.is_alive() || rules::is_incapacitated(who) || rules::is_out_of_action(who) {
        return None;
    }
    if who.is(Condition::Prone) && is_allowed(who, &Act::Stand) {
        return Some(Act::Stand);
    }
    let foes = nearest_foes(who);
    if who.is(Condition::Fleeing) || who.health().hp == 0 {
        return approach::flee(who, &foes);
    }
    if let Some(act) = rescue::rescue(who) {
        return act;
    }
    let foes = approach::obstacle(who, &foes, || favourite_range(who)).map_or(foes, |fallen| vec![fallen]);
    let can_fight = rules::bar(who, None).is_none();
    let armed = || {
        rules::weapons(who)
            .filter(|&weapon| can_fight && !is_variant(weapon) && rules::may_wield(who, weapon).is_ok())
    };
    let budget = who.budget();
    let best_attack = || {
        let must_spread =
            budget.attacks_left > 0 && who.stats().multiattack.iter().any(|routine| routine.spread);
        foes.iter().filter(|foe| !must_spread || budget.last_target != Some(foe.id)).find_map(|&foe| {
            let blows = armed().filter_map(|weapon| {
                rules::aim(who, foe, weapon).ok().filter(|blow| !disarms(who, weapon, blow))
            });
            blows.map(|blow| (powers::worth_of_blow(foe, &blow), blow)).min_by(|a, b| b.0.total_cmp(&a.0))
        })
    };
    if let Some(act) =
        powers::best(who, &foes, || usual_damage(who, &foes, best_attack().map(|(worth, _)| worth)))
    {
        return Some(act);
    }
    let has_attacks = !budget.spent.contains(Cost::Action) || budget.attacks_left + budget.extra_attacks > 0;
    if !has_attacks && !budget.stances.contains(Stance::Dashing) {
        let beside = foes.iter().filter(|_| budget.led_light).find(|foe| foe.space().adjoins(who.space()));
        return beside.map(|foe| Act::Offhand(foe.id)).filter(|act| is_allowed(who, act));
    }

    // A controlled mount takes its rider to where the rider wants to be.
    let range = powers::favourite_range(who)
        .unwrap_or_else(|| favourite_range(who.rider().filter(|_| !can_fight).unwrap_or(who)));
    let in_position = foes.iter().any(|foe| who.world.reaches(range, who.space(), foe.space()));
    // A spell that it has begun was aimed from here.
    let can_walk = rules::can_walk(who)
        && who.get::<Incantation>().is_none()
        && rules::speed(who) > Feet::ZERO
        && who.position().inside.is_none();
    let charges = foes.iter().filter(|_| {
        !in_position && can_walk && range <= Feet::SQUARE * 2 && who.world.rules().base == Base::OldSchool
    });
    let charges = charges.filter(|foe| !rules::is_in_harms_way(who, foe.space()));
    if let Some(charge) = charges.map(|foe| Act::Charge(foe.id)).find(|charge| is_allowed(who, charge)) {
        return Some(charge);
    }
    let advance = if in_position || !can_walk { None } else { approach::advance(who, &foes, range) };
    if let Some(approach::Advance::Now(act)) = advance.clone()
        && (!who.is(Condition::Frightened) || is_allowed(who, &act))
    {
        return Some(act);
    }
    let attack =
        best_attack().map(|(_, blow)| Act::Attack { target: blow.target, weapon: Some(blow.weapon) });
    attack.or_else(|| {
        let is_stuck = advance.is_none() && !in_position && can_walk;
        let level_with_them = foes
            .first()
            .map(|foe| foe.position().height)
            .filter(|_| is_stuck)
            .map(|height| approach::towards_height(who, height));
        let squeeze = (is_stuck
            && who.stats().size.squares() > 1
            && who.get::<Squeezed>().is_none()
            && !foes.is_empty())
        .then_some(Act::Squeeze);
        let others = advance
            .filter(|_| !who.is(Condition::Frightened))
            .map(|_| Act::Dash(None))
            .into_iter()
            .chain(level_with_them)
            .chain(squeeze)
            .chain([Act::Escape]);
        others.into_iter().find(|act| is_allowed(who, act))
    })
}

/// What its Attack action is worth, for comparing with anything else. If nobody is in reach, it
/// may be about to walk up to someone.
fn usual_damage(who: Creature, foes: &[Creature], of_one_attack: Option<f32>) -> f32 {
    const USUAL_CHANCE: f32 = 0.5;
    let stats = who.stats();
    let attacks =
        stats.multiattack.iter().map(|routine| routine.length()).fold(rules::attacks(who), usize::max);
    let hardest =
        || rules::weapons(who).map(|weapon| average(&weapon.damage(who, false))).fold(0.0, f32::max);
    let toughest = || foes.iter().map(|foe| foe.health().hp).max().unwrap_or_default() as f32;
    of_one_attack.map_or_else(
        || USUAL_CHANCE * (attacks as f32 * hardest()).min(toughest()),
        |one| attacks as f32 * one,
    )
}

fn is_allowed(who: Creature, act: &Act) -> bool {
    rules::check(who.world, &Command::Act(who.id, act.clone())).is_ok()
}

fn is_in_the_fight(who: Creature) -> bool {
    who.conditions().is_disjoint(Condition::Unconscious | Condition::Petrified | Condition::Fleeing)
        || rules::has_knack(who, Knack::DiesHard)
}

/// Those still in the fight: the nearest first, and among equals the weakest.
fn nearest_foes(who: Creature<'_>) -> Vec<Creature<'_>> {
    let space = who.space();
    let standing = who.foes().filter(|&foe| {
        is_in_the_fight(foe) && foe.position().map == space.position.map && foe.position().inside.is_none()
    });
    let ranked = standing
        .filter_map(|foe| Some(((who.world.distance(space, foe.space())?, foe.health().hp, foe.id), foe)));
    ranked.k_smallest_by_key(ATTENTION, |&(rank, _)| rank).map(|(_, foe)| foe).collect()
}

/// The distance at which its hardest-hitting weapon works. A tie goes to the longer.
fn favourite_range(who: Creature) -> Feet {
    let usable = rules::weapons(who).filter(|weapon| {
        let is_restricted = matches!(weapon, Weapon::Action(action) if action.uses.is_some());
        weapon.has_the_hands(who)
            && !is_restricted
            && (!weapon.is_stowed() || rules::may_wield(who, *weapon).is_ok())
    });
    let rated = usable.map(|weapon| {
        (average(&weapon.damage(who, false)), weapon.reach().unwrap_or(weapon.comfortable_range()))
    });
    rated.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map_or(Feet::SQUARE, |(_, range)| range)
}

/// Whether this would throw away its last weapon, or one that it needs for a foe at hand.
fn disarms(who: Creature, weapon: Weapon, blow: &Blow) -> bool {
    let is_its_last = || rules::weapons(who).filter(|other| !matches!(other, Weapon::Unarmed)).count() == 1;
    blow.ranged
        && (weapon.has(Property::Thrown) && is_its_last()
            || weapon.reach().is_some() && rules::is_engaged(who))
}

/// Such as "spear (two hands)", which may not go with its shield or its shape.
fn is_variant(weapon: Weapon) -> bool {
    matches!(weapon, Weapon::Action(action) if action.family() != action.name.folded())
}

fn average(damage: &[DamagePart]) -> f32 {
    damage.iter().map(|part| part.dice.average() + part.modifiers.total() as f32).sum()
}

#[cfg(test)]
mod tests {
    use crate::{
        battle::Lookup,
        seats::Seat,
        trial::{Trial, log_of},
    };

    const PARTY_FIRST: &str = "dice party initiative 6; dice foes initiative 1";

    /// The log, with bots playing everyone until a round is over.
    fn rounds(trial: &Trial, script: &str, last: u32) -> String {
        let mut table = trial.table(script);
        table.seat_everyone(Seat::Bot);
        while let Some(command) = table.automatic_command().filter(|_| table.world().fight().round <= last) {
            table.submit(command).unwrap();
        }
        log_of(&table)
    }

    /// The commands of the first creature's first turn.
    fn first_turn(trial: &Trial, script: &str) -> Vec<String> {
        let mut table = trial.table(script);
        table.seat_everyone(Seat::Bot);
        let lines = std::iter::from_fn(|| {
            let command = table.automatic_command()?;
            let line = command.print(table.world());
            table.submit(command).unwrap();
            Some(line)
        });
        lines.take_while(|line| line != "end").collect()
    }

    #[test]
    fn it_shoots_or_closes_in_by_which_hurts_more() {
        let facing = |base: &str, ana: &str| {
            Trial::new("").foe("It A1", &format!("base = '{base}'")).hero(&format!("Ana {ana}"), "")
        };
        assert_eq!(first_turn(&facing("goblin", "F1"), "start"), ["attack It Ana shortbow"]);
        assert_eq!(first_turn(&facing("goblin", "B1"), "start"), ["attack It Ana scimitar"]);
        assert_eq!(first_turn(&facing("orc", "F1"), "start"), ["move It E1", "attack It Ana greataxe"]);
        assert_eq!(first_turn(&facing("orc", "L1"), "start"), ["move It G1", "attack It Ana javelin"]);
        assert_eq!(first_turn(&facing("wolf", "T1"), "start"), ["move It I1", "dash It", "move It Q1"]);
    }

    #[test]
    fn it_spends_a_cantrip_on_a_foe_that_is_nearly_dead() {
        let trial = Trial::new("")
            .foe("It A1", "spells = 'fire bolt'; holding = ['quarterstaff']")
            .hero("Ana P1", "hp = 1");
        assert_eq!(first_turn(&trial, "start"), ["cast It 'fire bolt' Ana"]);
    }

    #[test]
    fn it_stands_up_and_opens_doors() {
        let trial = Trial::new("").rows("..+..").foe("It A1", "base = 'wolf'").hero("Ana E1", "");
        assert_eq!(
            first_turn(&trial, "give It prone; start"),
            ["stand It", "move It B1", "interact It C1", "move It D1", "attack It Ana bite"]
        );
    }

    #[test]
    fn it_opens_a_door_that_a_foe_stands_behind() {
        let trial = Trial::new("").rows("...+.").foe("It A1", "base = 'wolf'").hero("Ana E1", "");
        assert_eq!(
            first_turn(&trial, "start"),
            ["move It C1", "interact It D1", "move It D1", "attack It Ana bite"]
        );
    }

    #[test]
    fn it_comes_back_from_beyond_the_edge() {
        let trial = Trial::new("").foe("It A1", "").hero("Ana T1", "");
        assert_eq!(
            first_turn(&trial, "push It west 50; start"),
            ["move It A1", "dash It", "move It A1", "move It C1"]
        );
    }

    #[test]
    fn it_attacks_the_fallen_only_when_they_bar_every_way() {
        for rules in ["srd5", "roll-under", "phased"] {
            for (rows, is_barred) in [("..#.. ..... ..#..", true), ("..#.. ..... ..#.. .....", false)] {
                let trial = Trial::new(&format!("extends = '{rules}'"))
                    .rows(rows)
                    .foe("Wolf A2", "base = 'wolf'")
                    .hero("Isa C2", "conditions = ['unconscious']")
                    .hero("Ana E1", "speed = 0");
                let log = rounds(&trial, "start", 1);
                assert_eq!(log.contains("Wolf attacks Isa"), is_barred, "{log}");
            }
        }
    }

    #[test]
    fn it_does_not_put_itself_or_a_friend_to_sleep_with_the_orcs() {
        let cast = |isa: &str, ben: &str| {
            let trial =
                Trial::new("extends = 'roll-under'").hero(isa, "spells = 'sleep'; slots = [1]; hp = 9");
            let trial = (1..=3).fold(trial, |trial, n| trial.foe(&format!("Orc{n} J{n}"), "hp = 5"));
            first_turn(&trial.hero(ben, "hp = 9"), "start").iter().any(|line| line.contains("sleep"))
        };
        assert_eq!(
            [cast("Isa A1", "Ben A2"), cast("Isa I2", "Ben A2"), cast("Isa A1", "Ben I2")],
            [true, false, false]
        );
    }

    #[test]
    fn a_slow_fireball_finds_no_friend_whoever_moves_first() {
        for initiative in [PARTY_FIRST, "dice party initiative 1; dice foes initiative 6"] {
            let trial = Trial::new("extends = 'phased'")
                .hero("Isa A5", "spells = 'fireball'; slots = [0, 0, 1]; level = 5")
                .hero("Tom F5", "holding = ['mace']")
                .foe("Ogre L5", "hp = 50; holding = ['club']");
            let log = rounds(&trial, &format!("{initiative}; start"), 1);
            assert!(log.contains("sphere: Ogre\n"), "{log}");
        }
    }

    #[test]
    fn the_nearest_who_is_free_goes_to_the_dying() {
        for rules in ["roll-under", "phased"] {
            let trial = Trial::new(&format!("extends = '{rules}'"))
                .hero("Cyd D1", "spells = 'bless'; slots = [0, 1]")
                .hero("Ana A1", "")
                .hero("Ben J1", "")
                .foe("Orc J5", "hp = 90; speed = 0");
            let log = rounds(&trial, "dice Ana save 20; damage Ana 10; start", 2);
            assert!(log.contains("Cyd binds Ana") && log.contains("Ben attacks Orc"), "{log}");
        }
    }

    #[test]
    fn it_keeps_its_spear_for_the_foe_at_hand() {
        let trial = Trial::new("extends = 'phased'")
            .hero("Ana A1", "hp = 50; holding = ['spear']; carrying = ['dagger']")
            .foe("Ogre B1", "hp = 50")
            .foe("Bandit A5", "speed = 0");
        let log = rounds(&trial, &format!("{PARTY_FIRST}; start"), 1);
        assert!(log.contains("Ana attacks Ogre") && !log.contains("Ana attacks Bandit"), "{log}");
    }
}
