//! `surprise`, `encounter-distance` and `reaction-roll`: what the GM rolls as a meeting begins.

use itertools::Itertools;

use crate::{
    battle::{Consultation, Creature, Event, Lookup, Until},
    command::{Command, Encounter, Purpose, Roller},
    content::{Condition, RuleSet},
    dice::{Dice, Face},
    grid::Feet,
    rules::{Ctx, Flow, Refusal, base::conditions, hooks::Rulebook, then},
};

const SURPRISED_UP_TO: Face = 2;
/// Each from this total up.
const REACTIONS: [(i32, &str); 5] =
    [(2, "Attacks"), (3, "Hostile"), (6, "Uncertain"), (9, "Indifferent"), (12, "Friendly")];

pub(super) fn install(book: &mut Rulebook, _: &RuleSet) {
    book.hooks.commands.push(|field, command| {
        let (Command::Roll(roll), rules) = (command, field.rules()) else { return None };
        let (switch, is_on, resolve): (_, _, fn(&mut Ctx) -> Flow) = match roll {
            Encounter::Surprise => ("surprise", rules.surprise, surprise),
            Encounter::Indoors => {
                ("encounter-distance", rules.encounter_distance, |ctx| distance(ctx, Dice::new(2, 6), 10))
            }
            Encounter::Outdoors => ("encounter-distance", rules.encounter_distance, outdoors),
            Encounter::Reaction => ("reaction-roll", rules.reaction_roll, reaction),
        };
        Some(match () {
            _ if !is_on => Err(Refusal::SwitchedOff(switch)),
            _ if *roll == Encounter::Surprise && field.fight().is_on() => Err(Refusal::AlreadyFighting),
            _ => then(resolve),
        })
    });
}

fn consult(
    ctx: &mut Ctx,
    table: &'static str,
    result: String,
    workings: Vec<String>,
    feet: Option<Feet>,
) -> Flow {
    ctx.emit(Event::Consulted(Box::new(Consultation {
        table: table.into(),
        side: None,
        result,
        workings,
        feet,
    })));
    Ok(())
}

fn surprise(ctx: &mut Ctx) -> Flow {
    let sides = ctx.field().living().map(Creature::side).sorted().dedup().collect_vec();
    let dice: Vec<_> =
        sides.iter().map(|&side| ctx.roll(side, Purpose::Check, Dice::new(1, 6))).try_collect()?;
    let mut caught = Vec::new();
    // A card for each, since a side knows only its own die.
    for (side, die) in sides.into_iter().zip(dice) {
        let is_caught = die[0] <= SURPRISED_UP_TO;
        caught.extend(is_caught.then_some(side));
        ctx.emit(Event::Consulted(Box::new(Consultation {
            table: ctx.field().side_name(side).title().into(),
            side: Some(side),
            result: if is_caught { "Surprised" } else { "Not surprised" }.into(),
            workings: vec![format!("Surprise: d6 {die}, surprised on 1 or 2")],
            feet: None,
        })));
    }
    for (who, side) in ctx.field().living().map(|who| (who.id, who.side())).collect_vec() {
        match caught.contains(&side) {
            true => conditions::give(ctx, who, Condition::Surprised, Until::Cleared),
            false => conditions::clear(ctx, who, Condition::Surprised),
        }
    }
    Ok(())
}

fn outdoors(ctx: &mut Ctx) -> Flow {
    let is_sudden = ctx.field().living().any(|who| who.is(Condition::Surprised));
    distance(ctx, if is_sudden { Dice::new(1, 4) } else { Dice::new(4, 6) }, 30)
}

fn distance(ctx: &mut Ctx, dice: Dice, scale: u32) -> Flow {
    let faces = ctx.roll(Roller::Gm, Purpose::Check, dice)?;
    let feet = Feet(dice.total(&faces) as u32 * scale);
    consult(
        ctx,
        "Encounter distance",
        feet.to_string(),
        vec![format!("{dice} {faces} × {scale} ft")],
        Some(feet),
    )
}

fn reaction(ctx: &mut Ctx) -> Flow {
    let dice = Dice::new(2, 6);
    let faces = ctx.roll(Roller::Gm, Purpose::Check, dice)?;
    let total = dice.total(&faces);
    let mood = REACTIONS.iter().rfind(|&&(least, _)| total >= least).unwrap_or(&REACTIONS[0]).1;
    consult(ctx, "Reaction roll", mood.into(), vec![format!("{dice} {faces} = {total}")], None)
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial(preset: &str) -> Trial {
        Trial::new(&format!("extends = '{preset}'")).hero("Ana A1", "").foe("Orc B1", "")
    }

    #[test]
    fn a_surprised_side_loses_its_first_round() {
        let surprise =
            "dice party check 2; dice foes check 3; roll surprise; expect Orc not surprised; start";
        trial("roll-under").run(&format!("{surprise}; refuse attack Ana Orc; until round 2; attack Ana Orc"));
        trial("phased").run(&format!(
            "{surprise}; until phase melee party; refuse attack Ana Orc; until round 2; until phase melee party; attack Ana Orc"
        ));
    }

    #[test]
    fn distance_depends_on_the_roof_and_on_surprise() {
        trial("phased").logs(
            "dice gm check 3 4 1 2 3 4 4; roll indoors; roll outdoors; give Orc surprised; roll outdoors",
            &["Encounter distance: 70 ft", "Encounter distance: 300 ft", "1d4 [4] × 30 ft"],
        );
        trial("roll-under").run("refuse roll indoors");
    }

    #[test]
    fn each_total_has_its_reaction() {
        for (faces, mood) in [
            ("1 1", "Attacks"),
            ("1 4", "Hostile"),
            ("3 3", "Uncertain"),
            ("5 6", "Indifferent"),
            ("6 6", "Friendly"),
        ] {
            trial("phased")
                .logs(&format!("dice gm check {faces}; roll reaction"), &[&format!("Reaction roll: {mood}")]);
        }
    }
}
