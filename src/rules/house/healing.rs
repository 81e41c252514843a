//! `healing`: what rest and time mend by themselves.

use crate::{
    battle::{Battlefield, Care, Creature, Event, Lookup, Whereabouts},
    command::{Act, CreatureId, Purpose, Rest},
    content::{Ability, Healing, RuleSet, Seconds},
    dice::Dice,
    names::Name,
    rules::{
        Ctx, Flow, Verdict,
        base::{dying, hands},
        hooks::{Rank, Rulebook},
        require, then,
    },
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    match rules.healing {
        Healing::Rests => {
            book.hooks.rested.push(whole_again);
            book.hooks.acts.push(|who, act| (*act == Act::HitDie).then(|| spend_hit_die(who)));
        }
        Healing::HitDice => book.hooks.rested.push(a_point_a_level),
        Healing::Daily => {
            book.hooks.rested.push(explain_the_wait);
            book.hooks.deadlines.push(|field| field.living().filter_map(|who| who.care().mends).collect());
            book.stand(Rank::Mending, next_to_mend, mend_for_the_day);
        }
    }
}

/// Whether this rest mends it. If it is too soon, the log says so.
fn sleeps_well(ctx: &mut Ctx, who: CreatureId, rest: Rest) -> bool {
    let sleeper = ctx.creature(who);
    let would_mend = rest == Rest::Long && dying::is_wounded(sleeper);
    let is_new_day = sleeper.care().slept.is_none_or(|then| ctx.field().now() >= then + Seconds::DAY);
    if would_mend && !is_new_day {
        ctx.note(format!("Healing: {} mends by resting only once a day", ctx.name(who)));
    }
    would_mend && is_new_day
}

fn explain_the_wait(ctx: &mut Ctx, (who, rest): (CreatureId, Rest)) -> Flow {
    if let Some(next) = ctx.creature(who).care().mends.filter(|_| rest == Rest::Long) {
        let wait = (next - ctx.field().now()).roughly();
        ctx.note(format!("Healing: {} mends 1 HP a day, rest or no rest; the next in {wait}", ctx.name(who)));
    }
    Ok(())
}

fn sleep(ctx: &mut Ctx, who: CreatureId, points: u32, cause: String) -> Flow {
    ctx.emit(Event::CareChanged {
        who,
        care: Care { slept: Some(ctx.field().now()), ..ctx.creature(who).care() },
    });
    dying::mend(ctx, who, points, cause);
    Ok(())
}

pub fn hit_dice_left(who: Creature) -> u8 {
    who.stats().level().saturating_sub(who.care().hit_dice_spent)
}

fn spend_hit_die(who: Creature) -> Verdict {
    let care = who.care();
    require(
        care.paused == Some(who.field().now()) && !who.field().fight().is_on(),
        who,
        "spends hit dice only at the end of a short rest",
    )?;
    require(hit_dice_left(who) > 0, who, "has no hit dice left")?;
    require(dying::is_wounded(who), who, "is unhurt")?;
    let sides = match who.stats().class.as_ref().map(Name::folded) {
        Some("barbarian") => 12,
        Some("fighter" | "paladin" | "ranger") => 10,
        Some("sorcerer" | "wizard") => 6,
        _ => 8,
    };
    let (dice, who) = (Dice { bonus: who.modifier(Ability::Con) as i16, ..Dice::new(1, sides) }, who.id);
    then(move |ctx| {
        ctx.begin(who, "spends a hit die");
        let die = ctx.roll(who, Purpose::Healing, dice)?;
        ctx.emit(Event::CareChanged { who, care: Care { hit_dice_spent: care.hit_dice_spent + 1, ..care } });
        dying::mend(ctx, who, dice.total(&die).max(0) as u32, format!("{dice} {die}, with CON"));
        Ok(())
    })
}

/// A long rest also gives back half of its hit dice.
fn whole_again(ctx: &mut Ctx, (who, rest): (CreatureId, Rest)) -> Flow {
    let (before, half) = (ctx.creature(who).care(), (ctx.creature(who).stats().level() / 2).max(1));
    let care = match rest {
        Rest::Short => Care { paused: Some(ctx.field().now()), ..before },
        Rest::Long => Care { hit_dice_spent: before.hit_dice_spent.saturating_sub(half), ..before },
    };
    ctx.emit(Event::CareChanged { who, care });
    if sleeps_well(ctx, who, rest) { sleep(ctx, who, u32::MAX, "a long rest".into()) } else { Ok(()) }
}

fn a_point_a_level(ctx: &mut Ctx, (who, rest): (CreatureId, Rest)) -> Flow {
    if !sleeps_well(ctx, who, rest) {
        return Ok(());
    }
    let sleeper = ctx.creature(who);
    let Ok((ration, level)) =
        hands::find(sleeper, &Name::new("rations")).map(|item| (item.id, sleeper.stats().level()))
    else {
        ctx.note(format!("Healing: {} has no rations, and does not mend", ctx.name(who)));
        return Ok(());
    };
    hands::put(ctx, ration, Whereabouts::Used);
    sleep(ctx, who, level.into(), format!("sleep and a ration: 1 for each of {level} hit dice"))
}

/// Its day begins when it is wounded, and stops when it is whole.
fn next_to_mend(field: Battlefield) -> Option<CreatureId> {
    let is_due = |&who: &Creature| {
        who.care().mends.map_or(is_mending(who), |at| at <= field.now() || !is_mending(who))
    };
    field.living().find(is_due).map(|who| who.id)
}

fn is_mending(who: Creature) -> bool {
    who.health().hp > 0 && dying::is_wounded(who)
}

fn mend_for_the_day(ctx: &mut Ctx, who: CreatureId) -> Flow {
    if is_mending(ctx.creature(who)) && ctx.creature(who).care().mends.is_some() {
        dying::mend(ctx, who, 1, "a day's healing");
    }
    let patient = ctx.creature(who);
    let mends = is_mending(patient).then(|| ctx.field().now() + Seconds::DAY);
    ctx.emit(Event::CareChanged { who, care: Care { mends, ..patient.care() } });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn each_day_since_the_wound_heals_a_point() {
        Trial::new("extends = 'roll-under'").hero("Ana A1", "").logs(
            "wait 20h; damage Ana 4; rest long; expect Ana hp 6; wait 16h; expect Ana hp 7; wait 90d; expect Ana hp 10",
&["Ana mends 1 HP a day, rest or no rest; the next in 16 h"],
        );
    }

    #[test]
    fn sleep_and_a_ration_heal_by_level_once_a_day() {
        Trial::new("extends = 'phased'").hero("Ana A1", "hp = 20; level = 4; carrying = ['rations', 'rations']").logs(
            "damage Ana 15; wait 2d; rest short; expect Ana hp 5; rest long; expect Ana hp 9; rest long; expect Ana hp 9
             wait 8h; rest long; expect Ana hp 13; wait 1d; rest long; expect Ana hp 13",
            &["Ana mends by resting only once a day", "Ana has no rations"],
        );
    }

    #[test]
    fn in_the_fifth_edition_a_long_rest_heals_everything_once_a_day() {
        Trial::new("")
            .hero("Ana A1", "")
            .run("damage Ana 9; rest long; expect Ana hp 10; damage Ana 1; rest long; expect Ana hp 9");
    }

    #[test]
    fn hit_dice_are_spent_after_a_short_rest_and_half_come_back_with_a_long_one() {
        Trial::new("").hero("Ana A1", "hp = 60; class = 'fighter'; level = 2; abilities.con = 14").run(
"damage Ana 50; refuse hit-die Ana; rest short; dice Ana healing 10 1; hit-die Ana; hit-die Ana; expect Ana hp 25
             refuse hit-die Ana; rest long; damage Ana 50; rest short; hit-die Ana; refuse hit-die Ana",
);
    }
}
