//! The events that begin a card of their own.

use bevy_ecs::world::World;
use itertools::Itertools;

use super::{
    Card, Tone,
    arithmetic::{self, rolled},
};
use crate::{
    battle::{AttackRoll, Discharge, Event, InitiativeRoll, Lookup, Outcome, SideRoll, Stance, Whereabouts},
    command::Cast,
    content::Base,
    grid::Feet,
    names::{Name, capitalize},
};

pub fn card(world: &World, event: &Event) -> Option<Card> {
    let name = |who| world.name_of(who);
    Some(match *event {
        Event::InitiativeRolled(ref order) => {
            Card::new(Tone::Gm, "Initiative").lines(order.iter().map(|entry| initiative(world, entry)))
        }
        Event::SidesRolled(ref rolls) => {
            let line = |roll: &SideRoll| {
                format!("{}: d6 {}", world.side_name(roll.side).title(), roll.dice.iter().join(", then "))
            };
            let first = rolls.iter().take(1).map(|roll| world.side_name(roll.side).title()).join("");
            Card::new(Tone::Gm, "Initiative")
                .verdict(first)
                .lines(rolls.iter().filter(|roll| !roll.dice.is_empty()).map(line))
        }
        Event::PartBegan(part) => {
            Card::new(Tone::Phase, format!("{}: {}", part.phase.label(), world.side_name(part.side)))
        }
        Event::Rested { rest } => {
            Card::new(Tone::Gm, format!("A {rest} rest")).verdict(rest.length().roughly())
        }
        Event::Consulted(ref roll) => {
            Card::new(Tone::Gm, &*roll.table).verdict(&roll.result).lines(roll.workings.clone())
        }
        Event::Reckoned(ref reckoning) => Card::new(Tone::Gm, &reckoning.title)
            .verdict(&reckoning.verdict)
            .lines(reckoning.workings.clone()),
        Event::Combined { ability, ref scores, result } => {
            let sum = scores.iter().map(|&(who, score)| format!("{} {score}", name(who))).join(" + ");
            let total: u32 = scores.iter().map(|&(_, score)| u32::from(score)).sum();
            let (tone, verdict) =
                if result.success == Some(true) { (Tone::Good, "Success") } else { (Tone::Harm, "Failure") };
            Card::new(tone, format!("Combined {}", ability.label()))
                .verdict(verdict)
                .lines([format!("{sum} = {total}, needing {}", result.dc.unwrap_or_default())])
        }
        Event::RoundBegan { round: 0, .. } => Card::new(Tone::Heading, "Opening turns"),
        Event::RoundBegan { round, .. } => Card::new(Tone::Heading, format!("Round {round}")),
        Event::ClosingBegan { .. } => Card::new(Tone::Heading, "Closing turns"),
        Event::Waited { time } => Card::new(Tone::Gm, "Time passes").verdict(time),
        Event::Began { who, ref deed } => Card::new(Tone::Plain, format!("{} {deed}", name(who))),
        Event::CheckCalled { who, task: None } => {
            Card::new(Tone::Plain, format!("{} makes a check", name(who)))
        }
        Event::CheckCalled { who, task: Some(ref task) } => {
            Card::new(Tone::Plain, format!("{} tries: {task}", name(who)))
        }
        Event::Linked { who, link } => {
            Card::new(Tone::Magic, format!("{} wargs into {}", name(who), name(link.beast))).verdict("Linked")
        }
        Event::TurnBegan { who } => Card::new(Tone::Turn, format!("{}'s turn", name(who))),
        Event::FightEnded { winner: Some(side) } => {
            Card::new(Tone::Heading, format!("Victory: {}", world.side_name(side)))
        }
        Event::FightEnded { winner: None } => Card::new(Tone::Heading, "The fight is over"),

        Event::StanceTaken { who, stance } => {
            let (verb, effect) = match stance {
                Stance::Dashing => ("dashes", "Dash: its Speed again this turn"),
                Stance::Disengaging if world.rules().base == Base::OldSchool => {
                    ("withdraws", "Withdraw: it goes at half its Speed, and provokes nothing")
                }
                Stance::Disengaging => ("disengages", "Disengage: moving provokes nothing this turn"),
                Stance::Charging => ("charges", "Charge: +2 to hit, and −2 AC for this round"),
                Stance::Braced => {
                    ("sets a spear", "Set spear: it stays put, and deals double damage to whoever charges")
                }
                Stance::Roaming => return None,
                Stance::Dodging => ("dodges", "Dodge: attackers have disadvantage until its next turn"),
            };
            Card::new(Tone::Plain, format!("{} {verb}", name(who))).lines([effect.into()])
        }
        Event::Stepped { who, to, .. } => match to.away {
            Some(feet) => Card::new(Tone::Plain, format!("{} heads back, still {feet} away", name(who))),
            None if to.height > Feet::ZERO => Card::new(
                Tone::Plain,
                format!("{} flies to {}, {} up", name(who), world.place_name(to.place()), to.height),
            ),
            None => {
                Card::new(Tone::Plain, format!("{} moves to {}", name(who), world.place_name(to.place())))
            }
        },
        Event::StoodUp { who, cost } => {
            Card::new(Tone::Plain, format!("{} stands up", name(who))).verdict(cost)
        }

        Event::Used(ref usage) if !usage.aside => super::powers::card(world, usage),
        Event::SqueezeSet { who, squeezed: true, .. } => {
            Card::new(Tone::Plain, format!("{} squeezes", name(who)))
                .lines(["Squeezing: tight squares cost double, and it fights at a disadvantage".into()])
        }
        Event::Attacked(ref attack) => attack_card(world, attack),
        Event::DeathSavesChanged { who, roll: Some(ref roll), tally } => {
            let (tone, verdict) =
                if roll.total() >= 10 { (Tone::Good, "Success") } else { (Tone::Harm, "Failure") };
            Card::new(tone, format!("{}'s death save", name(who)))
                .verdict(verdict)
                .lines([format!("{} against DC 10", arithmetic::d20(roll))])
                .lines(arithmetic::reasons(&roll.test))
                .lines([format!("{} made, {} failed", tally.successes, tally.failures)])
        }

        Event::DoorMoved { who: Some(who), open, .. } => {
            Card::new(Tone::Plain, format!("{} {} a door", name(who), if open { "opens" } else { "closes" }))
        }
        Event::ItemMoved {
            item,
            from,
            to: to @ (Whereabouts::Held { by, .. } | Whereabouts::Stowed { by }),
        } => {
            let verb = match (from.owner() == Some(by), to.is_held()) {
                (true, true) => "draws",
                (true, false) => "stows",
                (false, _) => "takes",
            };
            Card::new(Tone::Plain, format!("{} {verb} the {}", name(by), world.item(item).name()))
        }

        Event::ArtifactSwitched { who, item, active } | Event::StoneSwitched { who, item, active } => {
            let (verb, verdict) = if active { ("activates", "Active") } else { ("deactivates", "Inactive") };
            Card::new(Tone::Magic, format!("{} {verb} the {}", name(who), world.item(item).name()))
                .verdict(verdict)
        }
        Event::Discharged(ref discharge) => discharge_card(world, discharge),
        Event::Marched { who } => Card::new(Tone::Plain, format!("{} leads the way", name(who))),
        Event::Hushed {} => {
            Card::new(Tone::Gm, "In secret").lines(["The players are not told of what follows".into()])
        }
        Event::Edited { ref line } => Card::new(Tone::Gm, format!("GM: {line}")),
        _ => return None,
    })
}

pub fn initiative(world: &World, entry: &InitiativeRoll) -> String {
    let name = world.name_of(entry.who);
    entry
        .roll
        .as_ref()
        .map_or_else(|| format!("{name}: {}", entry.count), |roll| rolled(name.to_string(), roll))
}

/// Its heading, with no name for whoever is unseen.
fn attack_heading(world: &World, attack: &AttackRoll, [attacker, target]: [Option<&Name>; 2]) -> Card {
    let (tone, verdict) = match attack.outcome {
        Outcome::Miss => (Tone::Plain, "Miss"),
        Outcome::Hit if world.creature(attack.target).identity().hero => (Tone::Harm, "Hit"),
        Outcome::Hit => (Tone::Good, "Hit"),
        Outcome::Critical => (Tone::Critical, "Critical"),
    };
    let (attacker, target) =
        (attacker.map_or("Something unseen", Name::as_str), target.map_or("something unseen", Name::as_str));
    Card::new(tone, format!("{attacker} attacks {target}")).verdict(verdict)
}

/// As onlookers would tell it: with no AC, and with the roll only if it was theirs.
pub fn witnessed_attack(
    world: &World,
    attack: &AttackRoll,
    names: [Option<&Name>; 2],
    shows_roll: bool,
) -> Card {
    let roll = [arithmetic::d20(&attack.roll)].into_iter().chain(arithmetic::reasons(&attack.roll.test));
    attack_heading(world, attack, names)
        .lines(names[0].map(|_| attack.weapon.title()))
        .lines(roll.filter(|_| shows_roll))
}

fn attack_card(world: &World, attack: &AttackRoll) -> Card {
    let AttackRoll { weapon, roll, armor, .. } = attack;
    let mut reasons = arithmetic::reasons(&roll.test).into_iter();
    let bonuses = if roll.test.modifiers.is_empty() { None } else { reasons.next() }
        .iter()
        .map(|bonuses| format!(": {bonuses}"))
        .join("");
    let how = attack.occasion.iter().map(|occasion| format!(", {occasion}")).join("");
    let natural = match (roll.kept(), attack.outcome) {
        _ if roll.test.doomed.is_some() => None,
        (..20, Outcome::Hit) if roll.kept() == 1 || roll.total() < armor.class() => {
            Some("This attack cannot miss")
        }
        (1, _) => Some("A natural 1 always misses"),
        (20, _) => Some("A natural 20 always hits"),
        (19, Outcome::Critical) => Some("This 19 is a critical hit"),
        (_, Outcome::Critical) => Some("Any hit on a target so helpless is critical"),
        _ => None,
    };
    attack_heading(world, attack, [attack.who, attack.target].map(|who| Some(world.name_of(who))))
        .lines([
            format!("{}{how}{bonuses}", capitalize(weapon.as_str())),
            format!("{} against AC {}", arithmetic::d20(roll), armor.class()),
        ])
        .lines(reasons)
        .lines((!armor.modifiers.is_empty()).then(|| arithmetic::armor_class(armor)))
        .lines(natural.map(str::to_owned))
}

fn discharge_card(world: &World, discharge: &Discharge) -> Card {
    let Discharge { artifacts, radius, damage, distance, .. } = discharge;
    let names = artifacts.iter().map(|roll| {
        let holder = roll.holder.map_or("dropped", |who| world.name_of(who).as_str());
        format!("{} ({holder})", world.item(roll.artifact).name())
    });
    Card::new(Tone::Magic, format!("{} artifacts discharge", artifacts.len()))
        .verdict(format!("{damage} force"))
        .lines([
            format!("Artifacts: {} are too close", itertools::join(names, ", ")),
            format!(
                "{} force within {radius}",
                arithmetic::product("d12", artifacts.iter().map(|roll| &roll.blast), "", *damage)
            ),
            format!(
                "{} ft thrown",
                arithmetic::product("d4", artifacts.iter().map(|roll| &roll.throw), " × 5", distance.0)
            ),
        ])
}
