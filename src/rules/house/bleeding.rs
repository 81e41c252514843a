//! `death = "bleeding"`: one save, and then three rounds in which to be treated.

use crate::{
    battle::{Countdown, Creature, Event, Life, Lookup},
    command::CreatureId,
    content::{Death, RuleSet, Seconds},
    dice::Label,
    rules::{
        Ctx, Flow, Verdict,
        base::{countdown, dying, dying::Fall},
        hooks::Rulebook,
        policies::DyingPolicy,
        then,
    },
};

const ROUNDS: u64 = 3;

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.death == Death::Bleeding {
        book.hooks.dying = DyingPolicy { fall, bind, magic };
    }
}

fn fall(ctx: &mut Ctx, who: CreatureId, _: Fall) -> Flow {
    if ctx.creature(who).health().life == Life::Dying {
        dying::die(ctx, who, "hurt again while bleeding");
    } else if dying::saves_against_death(ctx, who)? {
        ctx.emit(Event::LifeChanged { who, life: Life::Dying, cause: "0 HP".into() });
        ctx.note(format!("Bleeding: dead in {ROUNDS} rounds, or at any further damage, unless treated"));
        countdown::begin(ctx, who, countdown::of_later_rounds(ctx.field(), ROUNDS));
    }
    Ok(())
}

fn bind(_: Creature, patient: CreatureId) -> Verdict {
    then(move |ctx| {
        dying::heal(ctx, patient, 1, "treated");
        ctx.note("Bleeding: it stays unconscious until healed by magic, or rested for a day");
        countdown::begin(ctx, patient, Countdown { ends: ctx.field().now() + Seconds::DAY, rallies: false });
        Ok(())
    })
}

fn magic(ctx: &mut Ctx, who: CreatureId, points: u32, cause: Label) {
    let is_down = ctx.creature(who).health().hp == 0;
    if is_down {
        ctx.note("Bleeding: at 0 HP, magic gives exactly 1");
    }
    dying::heal(ctx, who, if is_down { 1 } else { points }, cause);
    countdown::cut_short(ctx, who);
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    const BOUND: &str = "dice Ana save 14; damage Ana 10; bind Ben Ana";

    fn trial() -> Trial {
        Trial::new("extends = 'phased'").hero("Ben B1", "").hero("Ana A1", "carrying = ['rations']")
    }

    #[test]
    fn the_treated_sleep_a_whole_day_whatever_else_mends_them() {
        trial().run(&format!(
            "{BOUND}; refuse wake Ben Ana; rest long; expect Ana hp 2; wait 15h; expect Ana unconscious
             wait 1h; expect Ana not unconscious"
        ));
    }

    #[test]
    fn above_zero_magic_heals_in_full_and_wakes() {
        trial().run(&format!("{BOUND}; heal Ana 5; expect Ana hp 6; expect Ana not unconscious"));
    }

    #[test]
    fn a_failed_save_kills_and_the_treated_save_afresh() {
        trial().run(&format!("{BOUND}; dice Ana save 14; damage Ana 1; wait 3m; expect Ana life dying; wait 1m; expect Ana life dead"));
        trial().run("dice Ana save 13; damage Ana 10; expect Ana life dead");
    }

    #[test]
    fn on_the_fifth_edition_base_the_save_is_constitution() {
        Trial::new("death = 'bleeding'")
            .hero("Ana A1", "")
            .logs("dice Ana save 10; damage Ana 10; expect Ana life dying", &["(CON DC 10)"]);
    }
}
