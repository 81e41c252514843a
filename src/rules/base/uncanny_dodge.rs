//! Uncanny Dodge: a reaction halves an attack's damage. Only what rolls to hit is an attack, so it
//! does nothing against a blast or shards.

use super::{budget, damage::Dealt};
use crate::{
    battle::Cost,
    command::Topic,
    content::Condition,
    rules::{Blow, Ctx, Flow, hooks::Rulebook},
};

pub const UNCANNY_DODGE: &str = "uncanny dodge";

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.softening.push(halve);
}

fn halve(ctx: &mut Ctx, &Blow { target, .. }: &Blow, dealt: &mut [Dealt]) -> Flow {
    let dodger = ctx.creature(target);
    let able = dodger.stats().has_trait(UNCANNY_DODGE)
        && budget::can_react(dodger)
        && !dodger.is(Condition::Blinded);
    if !(able && dealt.iter().any(|&(_, amount)| amount > 0) && ctx.agrees(target, Topic::UncannyDodge)?) {
        return Ok(());
    }
    // An odd point is carried from type to type, so that the total is rounded only once.
    let mut carried = 0;
    for (_, amount) in dealt {
        (*amount, carried) = ((*amount + carried) / 2, (*amount + carried) % 2);
    }
    ctx.spend(target, Cost::Reaction);
    ctx.note(format!("Uncanny Dodge: {} halves the damage", ctx.name(target)));
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn it_halves_one_attack_a_round_and_nothing_else() {
        let trial = Trial::new("").item("brand", "base = 'club'; extra_damage = '1d4 fire'");
        trial.foe("Orc B1", "attacks = 3; holding = ['brand']").hero("Ana A1", "hp = 50; traits = ['uncanny dodge']").run(
        "start; damage Ana 4; expect Ana reaction yes; dice Orc attack 15 15 15; dice Orc damage 1 1 3 3 1 1
         choose Ana uncanny-dodge no; attack Orc Ana; expect Ana hp 44; attack Orc Ana; expect Ana hp 41; attack Orc Ana; expect Ana hp 39",
    );
    }
}
