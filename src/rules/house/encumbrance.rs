//! `encumbrance`: what a load of more than 10, or 15, times STR does.

use crate::{
    battle::{Creature, Lookup},
    command::CreatureId,
    content::{Ability, RuleSet, Size},
    dice::D20Test,
    grid::Feet,
    rules::{Ctx, Flow, base::rolls::Tested, hooks::Rulebook},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Burden {
    Encumbered,
    Overloaded,
}

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.encumbrance {
        book.hooks.slowing.push(slow);
        book.hooks.testing.push(hinder);
        book.hooks.walked.push(explain);
    }
}

/// In pounds.
pub fn load(who: Creature) -> f32 {
    who.stats().load.unwrap_or_default() + who.items().map(|item| item.kind().weight).sum::<f32>()
}

/// None when the load is light, or the rule is off.
pub fn burden(who: Creature) -> Option<Burden> {
    let size = who.stats().size;
    let scale = if size == Size::Tiny { 0.5 } else { 2f32.powi(size.above(Size::Medium).max(0)) };
    let (strength, load) = (f32::from(who.score(Ability::Str)) * scale, load(who));
    let thresholds = [(15.0, Burden::Overloaded), (10.0, Burden::Encumbered)];
    thresholds
        .into_iter()
        .find(|&(times, _)| who.field().rules().encumbrance && load > times * strength)
        .map(|(_, burden)| burden)
}

fn slow(who: Creature) -> Feet {
    match burden(who) {
        None => Feet::ZERO,
        Some(Burden::Encumbered) => Feet(20),
        Some(Burden::Overloaded) => Feet(u32::MAX),
    }
}

fn explain(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let bearer = ctx.creature(who);
    if burden(bearer).is_some() {
        ctx.note(format!(
            "Encumbrance: carrying {} lb takes {} off Speed",
            load(bearer),
            slow(bearer).min(bearer.stats().speed)
        ));
    }
    Ok(())
}

fn hinder(who: Creature, tested: Tested, test: &mut D20Test) {
    match burden(who).filter(|_| tested.ability().is_some_and(Ability::is_physical)) {
        None => {}
        // Initiative has no way to fail, so the worst it suffers is disadvantage.
        Some(Burden::Overloaded) if tested != Tested::Initiative => test.doomed = Some("encumbrance".into()),
        Some(_) => test.disadvantage.push("encumbrance".into()),
    }
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn laden(keys: &str) -> Trial {
        Trial::new("encumbrance = true").hero("Ana A1", keys).foe("Orc C1", "")
    }

    #[test]
    fn items_count_and_size_scales_the_limits() {
        laden("load = 40; carrying = ['plate armor']")
            .run("expect Ana speed 10; drop Ana plate armor; expect Ana speed 30");
        laden("load = 200; size = 'large'").run("expect Ana speed 30");
        laden("load = 76; size = 'tiny'").run("expect Ana speed 0; refuse move Ana A2");
    }

    #[test]
    fn only_bodily_rolls_suffer() {
        laden("load = 101; holding = ['sling']").logs(
        "dice Ana check 19 2 19; check Ana con --dc 10; expect last success no; check Ana wis --dc 10; expect last success yes
         dice Ana attack 19 2; attack Ana Orc; expect Orc hp 10",
        &["Disadvantage: encumbrance"],
    );
        laden("load = 151; holding = ['sling']; proficiency = 30").logs(
            "check Ana athletics --dc -5; expect last success no; attack Ana Orc; expect Orc hp 10",
            &["fails outright (encumbrance)"],
        );
    }
}
