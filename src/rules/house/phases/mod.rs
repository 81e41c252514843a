//! `initiative = "phased"`: the sides roll, and then each in turn plays each of seven phases.
//!
//! A creature's turn begins with the round and ends with it, so it has one move and one action for
//! all of the phases.

use itertools::Itertools;

use crate::{
    battle::{Battlefield, Creature, Event, Lookup, SideRoll},
    command::{CreatureId, Part, Phase, Purpose},
    content::{RuleSet, TurnOrder},
    dice::Dice,
    rules::{Ctx, Flow, base::turns, hooks::Rulebook, policies::TurnPolicy},
};

mod limits;
pub mod spells;
#[cfg(test)]
mod tests;

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.initiative == TurnOrder::Phased {
        book.hooks.turns = TurnPolicy {
            open_fight: |_| Ok(()),
            open_round,
            end: end_part,
            has_a_choice: limits::has_a_choice,
        };
        limits::install(book);
        spells::install(book);
    }
}

fn everyone(ctx: &Ctx) -> Vec<CreatureId> {
    ctx.field().living().map(|who| who.id).collect()
}

fn open_round(ctx: &mut Ctx) -> Flow {
    let sides = ctx.field().living().map(Creature::side).sorted().dedup();
    let mut rolls = sides.map(|side| SideRoll { side, dice: Vec::new() }).collect_vec();
    // Sides that are level roll again, among themselves.
    let mut level = (0..rolls.len()).collect_vec();
    while !level.is_empty() {
        for index in level {
            let die = ctx.roll(rolls[index].side, Purpose::Initiative, Dice::new(1, 6))?;
            rolls[index].dice.push(die);
        }
        let is_level =
            |&index: &usize| rolls.iter().filter(|other| other.faces().eq(rolls[index].faces())).count() > 1;
        level = (0..rolls.len()).filter(is_level).collect();
        if !level.is_empty() {
            ctx.emit(Event::SidesTied {});
        }
    }
    rolls.sort_by(|a, b| b.faces().cmp(a.faces()));
    let first = rolls.first().map(|roll| roll.side).unwrap_or_default();
    ctx.emit(Event::SidesRolled(rolls));
    everyone(ctx).into_iter().try_for_each(|who| turns::refresh(ctx, who))?;
    begin_part(ctx, Part { phase: Phase::Missiles, side: first })
}

fn begin_part(ctx: &mut Ctx, part: Part) -> Flow {
    ctx.emit(Event::PartBegan(part));
    limits::renew_actions(ctx, part);
    ctx.settle()
}

/// A side that has arrived in this round goes last.
fn after(field: Battlefield, Part { phase, side }: Part) -> Option<Part> {
    let rolled = &field.fight().sides;
    let mut sides = rolled
        .iter()
        .copied()
        .unique()
        .chain(field.living().map(Creature::side).filter(|side| !rolled.contains(side)).sorted().dedup());
    match sides.find(|&other| other == side).and_then(|_| sides.next()) {
        Some(side) => Some(Part { phase, side }),
        None => Some(Part { phase: *Phase::ALL.get(phase as usize + 1)?, side: *rolled.first()? }),
    }
}

fn end_part(ctx: &mut Ctx) -> Flow {
    let (result, next) =
        (turns::result(ctx.field()), ctx.field().fight().part.and_then(|part| after(ctx.field(), part)));
    if let (None, Some(part)) = (result, next) {
        return begin_part(ctx, part);
    }
    everyone(ctx).into_iter().try_for_each(|who| ctx.notify(|hooks| &hooks.turn_ended, who))?;
    match result {
        Some(winner) => turns::end_fight(ctx, winner),
        None => turns::next_round(ctx),
    }
}
