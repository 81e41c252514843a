//! Dash, Disengage and Dodge.

use super::{budget, conditions, movement, sight};
use crate::{
    battle::{Battlefield, Cost, Creature, Event, Lookup, Stance},
    command::CreatureId,
    content::Knack,
    grid::{Feet, Place},
    rules::{Blow, Ctx, Refusal, Verdict, hooks::Rulebook, powers::influence, then},
};

pub const DODGING: &str = "dodging";
pub const TARGET_DODGING: &str = "target dodging";

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.aiming.push(dodge);
}

/// The bonus action if a knack allows that and it is there to spend, or else the action.
pub fn cost(who: Creature, quick: Knack) -> Result<Cost, Refusal> {
    let quickly = influence::has(who, quick).then(|| budget::afford(who, Cost::Bonus).ok()).flatten();
    quickly.map_or_else(|| budget::afford(who, Cost::Action), Ok)
}

pub fn pay(ctx: &mut Ctx, who: CreatureId, cost: Cost, quick: Knack) {
    if let Some(cause) = influence::source_of(ctx.creature(who), quick).filter(|_| cost == Cost::Bonus) {
        ctx.note(format!("{}: it takes the bonus action", cause.title()));
    }
    ctx.spend(who, cost);
}

pub fn adopt(ctx: &mut Ctx, who: CreatureId, stance: Stance) {
    ctx.emit(Event::StanceTaken { who, stance });
}

pub fn take(who: Creature, stance: Stance) -> Verdict {
    let quick = if stance == Stance::Dashing { Knack::QuickDash } else { Knack::QuickDisengage };
    let cost = if stance == Stance::Dodging { budget::afford(who, Cost::Action) } else { cost(who, quick) }?;
    let who = who.id;
    then(move |ctx| {
        adopt(ctx, who, stance);
        pay(ctx, who, cost, quick);
        Ok(())
    })
}

pub fn dash(who: Creature, to: Option<Place>) -> Verdict {
    let dash = take(who, Stance::Dashing)?;
    let Some(to) = to else { return Ok(dash) };
    let walk = movement::walk_within(who, &[to], budget::movement_left(who) + budget::top_speed(who))?;
    then(move |ctx| {
        dash(ctx)?;
        walk(ctx)
    })
}

pub fn is_dodging(who: Creature) -> bool {
    who.budget().stances.contains(Stance::Dodging)
        && !conditions::is_incapacitated(who)
        && budget::speed(who) > Feet::ZERO
}

fn dodge(field: Battlefield, blow: &mut Blow) {
    let target = field.creature(blow.target);
    blow.test
        .disadvantage_if(is_dodging(target) && sight::sees(target, target.other(blow.who)), TARGET_DODGING);
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn a_dash_doubles_movement_for_the_action() {
        Trial::new("").hero("Ana A1", "").foe("Orc T20", "").run(
        "start; refuse dash Ana N1; expect Ana action yes; dash Ana K1; expect Ana movement 10; refuse dash Ana",
    );
    }

    #[test]
    fn a_dodge_lasts_until_the_next_turn() {
        Trial::new("").hero("Ana A1", "").foe("Orc B1", "").run(
            "start; dodge Ana; end; dice Orc attack 19 2; attack Orc Ana; expect Ana hp 10
         end; end; dice Orc attack 19; attack Orc Ana; expect Ana hp 9",
        );
    }
}
