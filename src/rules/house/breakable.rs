//! `breakable`: a brittle weapon that hits must roll at least half the attack roll to survive.

use crate::{
    battle::{Lookup, Outcome, Whereabouts},
    command::Purpose,
    content::{Property, RuleSet},
    dice::Dice,
    rules::{
        Ctx, Flow,
        base::{attack::Strike, hands},
        hooks::Rulebook,
    },
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.breakable {
        book.hooks.struck.push(test_the_blade);
    }
}

fn test_the_blade(ctx: &mut Ctx, Strike { blow, total, outcome }: &Strike) -> Flow {
    let brittle = blow
        .item
        .filter(|&item| *outcome != Outcome::Miss && ctx.field().item(item).kind().has(Property::Breakable));
    let Some(item) = brittle else { return Ok(()) };
    let (die, needed) = (ctx.roll(blow.who, Purpose::Breakage, Dice::new(1, 20))?, total / 2);
    let survives = i32::from(die[0]) >= needed;
    let fate = if survives { "holds" } else { "breaks" };
    ctx.note(format!("Breakable: d20 {die} against {needed}, half of {total}. The {} {fate}", blow.weapon));
    if !survives {
        hands::put(ctx, item, Whereabouts::Gone);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn knife(switches: &str, orc_at: &str) -> Trial {
        Trial::new(switches)
            .hero("Ana A1", "holding = ['dragonglass dagger']")
            .foe(&format!("Orc {orc_at}"), "hp = 50")
    }

    #[test]
    fn half_rounds_down_and_a_miss_risks_nothing() {
        knife("breakable = true", "B1").logs(
        "dice Ana attack 2 13 13; dice Ana breakage 7 6; attack Ana Orc; attack Ana Orc; expect Ana holding dragonglass dagger
         attack Ana Orc; expect Ana not holding dragonglass dagger",
        &["Breakable: d20 [6] against 7, half of 15"],
    );
        assert!(!knife("", "B1").run("dice Ana attack 19; attack Ana Orc").contains("Breakable"));
    }

    #[test]
    fn a_thrown_blade_that_breaks_is_not_left_to_pick_up() {
        knife("breakable = true", "C1").run(
            "dice Ana attack 19; dice Ana breakage 1; attack Ana Orc; refuse take Orc dragonglass dagger",
        );
    }
}
