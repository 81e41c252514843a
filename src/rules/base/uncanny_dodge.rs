//! Uncanny Dodge: a reaction halves an attack's damage. Only what rolls to hit is an attack, so it
//! does nothing against a blast or shards.

use super::{
    budget,
    damage::{self, Dealt},
    sight,
};
use crate::{
    battle::Cost,
    command::Topic,
    content::Knack,
    rules::{Blow, Ctx, Flow, hooks::Rulebook, powers::influence},
};

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.softening.push(halve);
}

fn halve(ctx: &mut Ctx, &Blow { who, target, .. }: &Blow, dealt: &mut [Dealt]) -> Flow {
    let dodger = ctx.creature(target);
    let able = influence::has(dodger, Knack::UncannyDodge)
        && budget::can_react(dodger)
        && sight::sees(dodger, ctx.creature(who));
    if !(able && dealt.iter().any(|&(_, amount)| amount > 0) && ctx.agrees(target, Topic::UncannyDodge)?) {
        return Ok(());
    }
    dealt.copy_from_slice(&damage::halved(dealt));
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
