//! `fishing`: Survival hooks a fish, and Strength lands it.

use crate::{
    battle::{Battlefield, LastCheck, Lookup},
    command::{Activity, Angling, Purpose, Roller},
    content::{Ability, ItemKind, RuleSet, Seconds, Skill, fish},
    dice::Dice,
    names::{Name, look_up},
    rules::{
        Ctx, Flow, Refusal, Verdict,
        base::{downtime, rolls},
        hooks::Rulebook,
        require, then,
    },
};

const POUNDS_TO_A_POINT: i32 = 10;

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.fishing {
        book.hooks.activities.push(|field, activity| {
            if let Activity::Fish(angling) = activity { Some(go(field, angling.clone())) } else { None }
        });
    }
}

fn go(field: Battlefield, angling: Angling) -> Verdict {
    [angling.who]
        .into_iter()
        .chain(angling.helper)
        .try_for_each(|who| downtime::must_be_able(field.creature(who)))?;
    require(angling.helper != Some(angling.who), field.creature(angling.who), "cannot be its own helper")?;
    let kind = look_up("fish", angling.kind.as_str(), fish()).map_err(Refusal::NoSuch)?;
    then(move |ctx| {
        let Angling { who, kind: ref name, dc, pounds, .. } = angling;
        ctx.begin(who, format!("fishes for {name}"));
        let is_hooked = rolls::check(ctx, who, Skill::Survival.into(), Some(dc.into()))?.meets(dc.into());
        let is_landed = is_hooked && land(ctx, &angling)?;
        let kept = if is_landed { u32::from(pounds) * kind.percent / 100 } else { 0 };
        let (verdict, working) = match (is_hooked, is_landed) {
            (_, true) => (
                format!("{kept} lb"),
                format!("{pounds} lb ({}) × {}% = {kept} lb of {}", kind.weighed, kind.percent, kind.cut),
            ),
            (true, false) => ("Nothing".into(), "It gets away".into()),
            (false, _) => ("Nothing".into(), "Nothing bites".into()),
        };
        let result = LastCheck {
            dc: Some(dc.into()),
            success: Some(is_landed),
            pounds: Some(kept),
            ..LastCheck::default()
        };
        downtime::reckon(ctx, "An hour's catch", verdict, vec![working], result);
        if kept > 0 {
            let catch = ItemKind { weight: kept as f32, consumable: true, ..ItemKind::default() };
            downtime::produce(ctx, who, Name::new(&format!("{name} {}", kind.cut)), catch.into());
        }
        downtime::spend_time(ctx, Seconds::HOUR)
    })
}

/// The fish rolls once, and wins ties.
fn land(ctx: &mut Ctx, &Angling { who, pounds, helper, .. }: &Angling) -> Flow<bool> {
    let (die, heft) =
        (ctx.roll(Roller::Gm, Purpose::Check, Dice::new(1, 20))?, i32::from(pounds) / POUNDS_TO_A_POINT);
    let dc = i32::from(die[0]) + heft + 1;
    ctx.note(format!("The fish: d20 {die} + {heft} for its {pounds} lb = {}", dc - 1));
    for angler in [who].into_iter().chain(helper) {
        if rolls::check(ctx, angler, Ability::Str.into(), Some(dc))?.meets(dc) {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn fish(dice: &str, outcome: &str) {
        Trial::new("fishing = true").hero("Ana A1", "").hero("Ben B1", "").run(&format!(
            "{dice}; fish Ana 'wild striped bass' --dc 10 --pounds 29 --helper Ben; {outcome}"
        ));
    }

    #[test]
    fn a_catch_is_weighed_rounded_down_and_kept() {
        fish(
            "dice Ana check 10 13; dice gm check 10",
            "expect last pounds 9; drop Ana wild striped bass skin-on fillet",
        );
    }

    #[test]
    fn the_fish_wins_ties_with_both_and_may_never_bite() {
        fish(
            "dice Ana check 10 12; dice gm check 10; dice Ben check 12",
            "expect last success no; expect last pounds 0",
        );
        fish("dice Ana check 9", "expect last success no");
    }
}
