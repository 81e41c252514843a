//! `morale`: at a side's first death, and with half of it down, the faint-hearted flee.

use itertools::Itertools;

use crate::{
    battle::{Battlefield, Consultation, Creature, Event, Life, Lookup, Spirit, Until},
    command::{Cast, Command, Part, Phase, Purpose, SideId},
    content::{Condition, RuleSet, StatBlock},
    dice::Dice,
    rules::{
        Ctx, Flow, Refusal,
        base::conditions,
        hooks::{Rank, Rulebook},
        then,
    },
};

/// Whoever has stood through this many fights to the end.
const MOST_CHECKS: u8 = 2;

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.morale {
        book.stand(Rank::Morale, shaken, resolve);
        book.hooks.commands.push(|field, command| {
            let &Command::Morale(side) = command else { return None };
            let verdict = Refusal::unless(wavering(field, side).next().is_some(), || {
                Refusal::Rule("nobody on that side checks morale")
            });
            Some(verdict.and_then(|()| then(move |ctx| check(ctx, side, "the GM's call", |_| true))))
        });
    }
}

pub(super) fn is_hireling(who: Creature) -> bool {
    who.stats().has_trait(StatBlock::HIRELING)
}

/// Those who could yet break.
fn wavering(field: Battlefield<'_>, side: SideId) -> impl Iterator<Item = Creature<'_>> {
    field.living().filter(move |&who| {
        who.stats().morale.is_some()
            && who.side() == side
            && (!who.identity().hero || is_hireling(who))
            && who.conditions().is_disjoint(conditions::UNAWARE | Condition::Fleeing)
    })
}

/// Of those who began the fight alive: how many there are, are down, and are dead.
fn losses(field: Battlefield, side: SideId) -> [usize; 3] {
    let began = field.fight().began;
    let healths = field.creatures().filter(|who| who.side() == side).map(Creature::health);
    healths.filter(|health| health.died.is_none_or(|died| died >= began)).fold(
        [0; 3],
        |[all, down, dead], health| {
            [all + 1, down + usize::from(health.hp == 0), dead + usize::from(health.life == Life::Dead)]
        },
    )
}

fn spirit(field: Battlefield, side: SideId) -> Spirit {
    field.fight().spirits.get(side.index()).copied().unwrap_or_default()
}

/// Where rounds have phases, it waits for the side's part of the last.
fn shaken(field: Battlefield) -> Option<(SideId, &'static str)> {
    let fight = field.fight();
    let is_time =
        |side| fight.is_on() && fight.part.is_none_or(|part| part == Part { phase: Phase::Morale, side });
    field.world.side_names().map(|(_, side)| side).filter(|&side| is_time(side)).find_map(|side| {
        wavering(field, side).next()?;
        let ([all, down, dead], spirit) = (losses(field, side), spirit(field, side));
        let cause = match () {
            _ if spirit.checks >= MOST_CHECKS => return None,
            _ if 2 * down >= all && down > spirit.down => "half of them are down",
            _ if dead > 0 && !spirit.has_seen_death => "their first death",
            _ => return None,
        };
        Some((side, cause))
    })
}

fn resolve(ctx: &mut Ctx, (side, cause): (SideId, &'static str)) -> Flow {
    let last = spirit(ctx.field(), side);
    if last.checks > 0 && last.round == ctx.field().fight().round {
        take_note(ctx, side, 0);
        return Ok(());
    }
    check(ctx, side, cause, |_| true)
}

fn take_note(ctx: &mut Ctx, side: SideId, checks: u8) {
    let (field, [_, down, dead]) = (ctx.field(), losses(ctx.field(), side));
    let checks = spirit(field, side).checks.saturating_add(checks);
    ctx.account(Event::SpiritChanged {
        side,
        spirit: Spirit { checks, round: field.fight().round, down, has_seen_death: dead > 0 },
    });
}

/// One roll serves for all of the side whom it concerns, if there are any.
pub(super) fn check(
    ctx: &mut Ctx,
    side: SideId,
    cause: &'static str,
    concerns: fn(Creature) -> bool,
) -> Flow {
    let tested = wavering(ctx.field(), side)
        .filter(|&who| concerns(who))
        .map(|who| (who.id, who.stats().morale))
        .collect_vec();
    if tested.is_empty() {
        return Ok(());
    }
    let dice = Dice::new(2, 6);
    let faces = ctx.roll(side, Purpose::Morale, dice)?;
    let total = dice.total(&faces);
    let broken = tested
        .iter()
        .filter(|(_, morale)| morale.map(i32::from) < Some(total))
        .map(|&(who, _)| who)
        .collect_vec();
    let figures = tested.iter().filter_map(|&(_, morale)| morale).sorted().dedup().join(", ");
    let workings = vec![
        format!("For the {}, since {cause}", ctx.field().side_name(side)),
        format!("{dice} {faces} = {total}, against morale {figures}"),
    ];
    let result = if broken.is_empty() {
        "They stand".into()
    } else {
        format!("{} of {} flee", broken.len(), tested.len())
    };
    ctx.emit(Event::Consulted(Box::new(Consultation {
        table: "Morale".into(),
        side: Some(side),
        result,
        workings,
        feet: None,
    })));
    take_note(ctx, side, 1);
    broken.into_iter().for_each(|who| conditions::give(ctx, who, Condition::Fleeing, Until::Cleared));
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial(preset: &str) -> Trial {
        let trial =
            Trial::new(&format!("extends = '{preset}'")).hero("Ana A1", "morale = 2").hero("Ben A2", "");
        (1..=6).fold(trial, |trial, n| {
            trial.foe(&format!("Orc{n} T{n}"), if n == 6 { "morale = 7" } else { "morale = 8" })
        })
    }

    fn checks(log: &str) -> usize {
        log.matches("against morale").count()
    }

    #[test]
    fn at_the_first_death_those_under_the_roll_flee() {
        trial("roll-under")
            .run("start; dice foes morale 4 4; damage Orc1 10; expect Orc6 fleeing; expect Orc5 not fleeing");
    }

    #[test]
    fn the_second_check_comes_at_half_and_two_passes_end_them() {
        let log = trial("roll-under").run(
            "start; dice foes morale 1 1; damage Orc1 10; until round 2; damage Orc2 10; until round 3
             dice foes morale 1 1; damage Orc3 10; until round 4; damage Orc4 10; until round 5",
        );
        assert_eq!(checks(&log), 2);
    }

    #[test]
    fn there_is_one_roll_a_round_and_none_for_heroes() {
        let log = trial("roll-under").run(
            "start; dice foes morale 1 1; damage Orc1 10; damage Orc2 10; damage Orc3 10; dice Ben save 1; damage Ben 10; until round 3",
        );
        assert_eq!(checks(&log), 1);
    }

    #[test]
    fn under_phases_it_waits_for_the_last_and_a_rout_ends_the_fight() {
        trial("phased").run(
            "start; damage Orc1 10; until phase melee foes; expect Orc2 not fleeing; dice foes morale 6 6
             until round 2; expect winner party",
        );
    }

    #[test]
    fn the_gm_may_call_for_one() {
        trial("phased").run(
            "dice foes morale 6 6; morale foes; expect Orc1 fleeing; refuse morale foes; refuse morale party",
        );
    }
}
