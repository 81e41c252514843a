//! `initiative = "each-round"`: everyone rolls again as each round begins.

use crate::{
    battle::Lookup,
    content::{RuleSet, TurnOrder},
    rules::{base::turns, hooks::Rulebook},
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.initiative == TurnOrder::EachRound {
        book.hooks.turns.open_round = |ctx| {
            if ctx.field().fight().lap > 1 {
                turns::roll_initiative(ctx)?;
            }
            turns::begin_turn(ctx)
        };
    }
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn the_order_changes_from_round_to_round_on_a_d6() {
        Trial::new("extends = 'roll-under'").hero("Ana A1", "abilities.dex = 16 # rolls").foe("Orc T1", "# rolls").logs(
            "dice Ana initiative 3 1; dice Orc initiative 4 4; start; expect turn Ana; until round 2; expect turn Orc
             end; expect turn Ana; expect round 2",
            &["Ana: d6 [3] + 2 = 5 (DEX +2)"],
        );
    }
}
