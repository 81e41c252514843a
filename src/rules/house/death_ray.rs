//! `death = "death-ray"`: one save, and then 2d10 rounds in which to be bound or healed.

use crate::{
    battle::{Battlefield, Care, Countdown, Creature, Event, Life, Lookup},
    command::{CreatureId, Purpose},
    content::{Death, RuleSet, Seconds},
    dice::Dice,
    grid::Feet,
    rules::{
        Ctx, Flow, Verdict,
        base::{budget, countdown, dying, dying::Fall},
        hooks::{Rank, Rulebook},
        policies::DyingPolicy,
        require, then,
    },
};

const FIRST_POINT: Seconds = Seconds(7 * Seconds::DAY.0);

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.death == Death::DeathRay {
        book.hooks.dying = DyingPolicy { fall, bind, ..DyingPolicy::default() };
        book.hooks.deadlines.push(|field| field.living().filter_map(|who| who.care().recovers).collect());
        book.stand(Rank::Mending, convalescent, convalesce);
    }
}

fn fall(ctx: &mut Ctx, who: CreatureId, _: Fall) -> Flow {
    if !dying::saves_against_death(ctx, who)? {
        return Ok(());
    }
    if ctx.creature(who).health().life != Life::Dying {
        ctx.emit(Event::LifeChanged { who, life: Life::Dying, cause: "0 HP".into() });
    }
    if ctx.creature(who).get::<Countdown>().is_none_or(|count| count.rallies) {
        let dice = Dice::new(2, 10);
        let faces = ctx.roll(who, Purpose::Duration, dice)?;
        let rounds = dice.total(&faces) as u64;
        ctx.note(format!(
            "Death Ray: out for {dice} {faces} = {rounds} rounds, and dead then unless bound or healed"
        ));
        countdown::begin(ctx, who, countdown::of_later_rounds(ctx.field(), rounds));
    }
    Ok(())
}

fn bind(who: Creature, patient: CreatureId) -> Verdict {
    require(
        who.budget().moved == Feet::ZERO || who.is_forced,
        who,
        "has moved, and binding takes a full round",
    )?;
    let (who, whole_move) = (who.id, budget::top_speed(who));
    then(move |ctx| {
        ctx.spend_movement(who, whole_move);
        ctx.emit(Event::LifeChanged {
            who: patient,
            life: Life::Stable,
            cause: "bound, in a full round".into(),
        });
        Ok(())
    })
}

/// The week runs for as long as it is stable.
fn convalescent(field: Battlefield) -> Option<CreatureId> {
    let is_due = |who: &Creature| {
        let is_stable = who.health().life == Life::Stable;
        who.care().recovers.map_or(is_stable, |at| at <= field.now() || !is_stable)
    };
    field.living().find(is_due).map(|who| who.id)
}

fn convalesce(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let (care, is_stable) = (ctx.creature(who).care(), ctx.creature(who).health().life == Life::Stable);
    let recovers = care.recovers.is_none().then(|| ctx.field().now() + FIRST_POINT);
    ctx.emit(Event::CareChanged { who, care: Care { recovers, ..care } });
    if is_stable && recovers.is_none() {
        dying::heal(ctx, who, 1, "a week's recovery");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    const FALL: &str = "dice Ana save 12; dice Ana duration 1 1; damage Ana 10";

    fn trial() -> Trial {
        Trial::new("extends = 'roll-under'").hero("Ben B1", "").hero("Ana A1", "").foe("Orc T20", "")
    }

    #[test]
    fn magic_saves_her_but_does_not_wake_her_early() {
        trial().run(&format!(
            "start; {FALL}; heal Ana 4; expect Ana hp 4; refuse wake Ben Ana; until round 3; expect Ana unconscious
             until round 4; expect Ana not unconscious"
        ));
    }

    #[test]
    fn more_damage_means_a_new_save_and_the_same_count() {
        trial().run(&format!("{FALL}; dice Ana save 12; damage Ana 1; wait 20s; expect Ana life dying; wait 10s; expect Ana life dead"));
        trial().run(&format!("{FALL}; bind Ben Ana; dice Ana save 11; damage Ana 1; expect Ana life dead"));
    }

    #[test]
    fn binding_takes_the_whole_round() {
        trial().run(&format!(
            "start; {FALL}; move Ben B2; refuse bind Ben Ana; until round 2; bind Ben Ana; refuse move Ben B1"
        ));
    }

    #[test]
    fn the_bound_crawl_for_a_week_and_then_heal_as_usual() {
        trial().run(&format!(
            "{FALL}; bind Ben Ana; wait 1m; refuse stand Ana; refuse attack Ana Ben; move Ana A2
             wait 6d; expect Ana hp 0; wait 1d; expect Ana hp 1; stand Ana; wait 1d; expect Ana hp 2"
        ));
    }

    #[test]
    fn the_gm_can_wake_her_and_monsters_simply_die() {
        trial().run(&format!(
            "{FALL}; revive Ana; expect Ana not unconscious; wait 1h; damage Orc 10; expect Orc life dead"
        ));
    }
}
