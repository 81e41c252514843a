//! `spell-budget`: 8 spell levels in a creature's round, and 2 more as a reaction. With `overload`
//! it may go over, at a risk.

use crate::{
    battle::{Budget, Creature, Event, Lookup},
    command::CreatureId,
    content::{Ability, RuleSet, Takes},
    rules::{
        Ctx, Flow, Refusal,
        base::{conditions, rolls},
        hooks::Rulebook,
    },
};

pub const LEVELS: u8 = 8;
const FOR_A_REACTION: u8 = 2;

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.spell_budget {
        book.hooks.casting.limit = if rules.overload { |_, _, _| Ok(()) } else { within_budget };
        book.hooks.casting_began.push(account);
    }
}

fn left(who: Creature, takes: Takes) -> u8 {
    (LEVELS + if takes == Takes::Reaction { FOR_A_REACTION } else { 0 })
        .saturating_sub(who.budget().spell_levels)
}

/// A 9th-level spell takes the whole budget, and no more.
fn within_budget(who: Creature, level: u8, takes: Takes) -> Result<(), Refusal> {
    let left = left(who, takes);
    Refusal::unless(level.min(LEVELS) <= left, || Refusal::OverBudget {
        who: who.name().clone(),
        level,
        left,
    })
}

fn account(ctx: &mut Ctx, (who, level, takes): (CreatureId, u8, Takes)) -> Flow {
    let caster = ctx.creature(who);
    if level == 0 || !ctx.field().fight().is_on() {
        return Ok(());
    }
    let (left, fits, before) =
        (left(caster, takes), within_budget(caster, level, takes).is_ok(), caster.budget());
    let spell_levels = before.spell_levels.saturating_add(level.min(LEVELS));
    ctx.emit(Event::BudgetSet { who, budget: Budget { spell_levels, ..before } });
    if fits {
        ctx.note(format!("Spell budget: level {level}, of the {left} that were left"));
        return Ok(());
    }
    ctx.note(format!("Overload: level {level}, with only {left} left in the budget"));
    if !rolls::save(ctx, who, Ability::Con, 10 + i32::from(level), "overload")? {
        conditions::exhaust(ctx, who, "overload");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial(switches: &str) -> Trial {
        let caster = "spells = ['fireball', 'misty step', 'shield', 'counterspell', 'fire bolt']; slots = [4, 3, 3, 3, 3, 1, 1, 1, 1]";
        Trial::new(switches)
            .hero("Ana B2", &format!("{caster}; carrying = ['wand']"))
            .foe("Orc T20", "")
            .item("wand", "spells = ['cone of cold']")
    }

    #[test]
    fn a_reaction_may_use_what_is_unspent_and_two_more() {
        trial("spell-budget = true").logs(
            "start; cast Ana fireball L10 --slot 8; refuse cast Ana 'misty step' B3; end; refuse cast Ana shield --slot 3; cast Ana shield --slot 2
             until round 2; cast Ana fireball L10 --slot 7; end; cast Ana shield --slot 3",
            &["Spell budget: level 8, of the 8 that were left"],
        );
    }

    #[test]
    fn a_ninth_level_spell_takes_the_whole_budget_and_needs_all_of_it() {
        trial("spell-budget = true").run(
            "start; cast Ana 'misty step' B3; refuse cast Ana fireball L10 --slot 9; until round 2
             cast Ana fireball L10 --slot 9; refuse cast Ana 'misty step' B2; cast Ana shield --slot 2",
        );
    }

    #[test]
    fn spells_from_items_count_and_no_action_is_added() {
        trial("spell-budget = true").run("start; use Ana wand A1; refuse cast Ana 'fire bolt' Orc; refuse cast Ana 'misty step' B3 --slot 4; cast Ana 'misty step' B3 --slot 3");
    }

    #[test]
    fn overload_allows_it_for_a_save() {
        let over = "start; cast Ana fireball L10 --slot 7; dice Ana save";
        trial("spell-budget = true, overload = true")
            .run(&format!("{over} 12; cast Ana 'misty step' B3; expect Ana exhaustion 0"));
        trial("spell-budget = true, overload = true")
            .run(&format!("{over} 11; cast Ana 'misty step' B3; expect Ana exhaustion 1; expect Ana at B3"));
    }
}
