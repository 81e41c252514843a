//! Shoving a creature over, or 5 ft away, in place of one attack.

use super::{budget, conditions, forced, multiattack, rolls, weapons::Weapon};
use crate::{
    battle::{Creature, Event, Until},
    command::Shove,
    content::{Condition, Skill},
    grid::Feet,
    rules::{Verdict, require, then},
};

pub fn shove(who: Creature, target: Creature, how: Shove) -> Verdict {
    let budget = multiattack::after_attack(who, Weapon::Unarmed, Some(target.id))?;
    budget::must_reach(who, target, Feet::SQUARE)?;
    conditions::may_harm(who, target)?;
    require(target.stats().size.above(who.stats().size) <= 1, target, "is too large to shove")?;
    let (is_helpless, defence) =
        (conditions::is_incapacitated(target), rolls::better_of(target, Skill::Athletics, Skill::Acrobatics));
    let (heading, who, target) = (forced::away_from(who.space().footprint(), target), who.id, target.id);
    then(move |ctx| {
        ctx.account(Event::BudgetSet { who, budget });
        ctx.begin(who, format!("shoves {}", ctx.name(target)));
        match (
            is_helpless || rolls::contest(ctx, (who, Skill::Athletics.into()), (target, defence))?,
            how,
            heading,
        ) {
            (true, Shove::Prone, _) => conditions::give(ctx, target, Condition::Prone, Until::Cleared),
            (true, Shove::Away, Some(heading)) => forced::push(ctx, target, heading, Feet::SQUARE)?,
            _ => ctx.note(format!("{} stands firm", ctx.name(target))),
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn a_shove_is_a_contest_in_place_of_one_attack() {
        Trial::new("").hero("Ana A1", "attacks = 3").foe("Orc B1", "").foe("Giant A2", "size = 'huge'").run(
            "start; refuse shove Ana Giant; dice Ana check 10 11 11; dice Orc check 10 10 10; shove Ana Orc; expect Orc not prone
             shove Ana Orc; expect Orc prone; shove Ana Orc away; expect Orc at C1; refuse attack Ana Giant",
        );
    }
}
