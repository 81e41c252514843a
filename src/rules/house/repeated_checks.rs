//! `repeated-checks`: the body may try a task again after a pause, and the mind never.

use itertools::Itertools;

use crate::{
    battle::{Creature, Event, Failures, LastCheck, Lookup},
    command::{Check, Command},
    content::{Ability, RuleSet},
    names::Name,
    rules::{Ctx, Flow, Refusal, Verdict, base::rolls, hooks::Rulebook, then},
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.repeated_checks {
        book.hooks.commands.push(|field, command| match command {
            Command::Check(who, check @ Check { task: Some(task), .. }) => {
                Some(attempt(field.creature(*who), check, task.clone()))
            }
            _ => None,
        });
        book.hooks.lull.push(forget_the_bodys);
    }
}

fn failures(who: Creature<'_>) -> &[(Name, Ability)] {
    who.get::<Failures>().map_or(&[], |failures| failures)
}

fn attempt(who: Creature, check: &Check, task: Name) -> Verdict {
    if let Some((_, ability)) = failures(who).iter().find(|(failed, _)| *failed == task) {
        let why = if ability.is_physical() {
            "has failed at that, and must wait or rest first"
        } else {
            "has failed at that, and cannot try again"
        };
        return Err(Refusal::Because(who.name().clone(), why));
    }
    let (roll, who, ability) = (rolls::called_check(who, check)?, who.id, check.aptitude.ability());
    then(move |ctx| {
        roll(ctx)?;
        if ctx.field().world.resource::<LastCheck>().success == Some(false) {
            ctx.note(format!(
                "Repeated checks: it {}",
                if ability.is_physical() { "may try again after a wait" } else { "may not try again" }
            ));
            let failures = failures(ctx.creature(who)).iter().cloned().chain([(task, ability)]).collect();
            ctx.emit(Event::FailuresSet { who, failures });
        }
        Ok(())
    })
}

fn forget_the_bodys(ctx: &mut Ctx, (): ()) -> Flow {
    let rested =
        ctx.field().living().filter(|&who| failures(who).iter().any(|(_, ability)| ability.is_physical()));
    for who in rested.map(|who| who.id).collect_vec() {
        let failures = failures(ctx.creature(who))
            .iter()
            .filter(|(_, ability)| !ability.is_physical())
            .cloned()
            .collect();
        ctx.emit(Event::FailuresSet { who, failures });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn a_failure_is_remembered_for_each_character_and_task() {
        let script = "check Ana str --dc 30 --task gate; check Ben str --dc 30 --task gate; check Ana str --dc 30 --task wall";
        let trial = |switch| Trial::new(switch).hero("Ana A1", "").hero("Ben B1", "");
        trial("repeated-checks = true").run(&format!(
            "{script}; refuse check Ana athletics --task Gate; wait 1m; check Ana str --task gate"
        ));
        trial("").run(&format!("{script}; check Ana str --task gate"));
    }
}
