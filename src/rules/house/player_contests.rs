//! `player-contests`: both players agree, both roll, and nothing is applied.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::{
    battle::{Battlefield, Lookup},
    command::{Activity, Cast, CreatureId, Topic},
    content::{Aptitude, RuleSet},
    rules::{
        Refusal, Verdict,
        base::{budget, rolls},
        hooks::Rulebook,
        then,
    },
};
pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.player_contests {
        book.hooks.activities.push(|field, activity| {
            if let Activity::Contest(pair) = *activity { Some(contest(field, pair)) } else { None }
        });
    }
}

fn contest(field: Battlefield, pair @ [(first, _), (second, _)]: [(CreatureId, Aptitude); 2]) -> Verdict {
    Refusal::unless(first != second, || Refusal::SelfTarget(field.world.name_of(first).clone()))?;
    pair.iter().try_for_each(|&(who, _)| budget::must_be_alive(field.creature(who)))?;
    then(move |ctx| {
        ctx.begin(first, format!("proposes a contest with {}", ctx.name(second)));
        ctx.note(pair.iter().map(|(_, aptitude)| aptitude.label()).join(" against "));
        for who in [first, second] {
            if !ctx.agrees(who, Topic::Contest)? {
                ctx.note(format!("{} declines, so nothing is rolled", ctx.name(who)));
                return Ok(());
            }
        }
        let mut merits = Vec::new();
        for (who, aptitude) in pair {
            merits.push(rolls::check(ctx, who, aptitude, None)?.merit());
        }
        let result = match merits[0].cmp(&merits[1]) {
            Ordering::Equal => "They tie".into(),
            order => format!("{} does better", ctx.name(if order.is_gt() { first } else { second })),
        };
        ctx.note(format!("{result}. The players decide what that means"));
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn it_is_rolled_only_if_both_agree() {
        let trial = Trial::new("player-contests = true").hero("Ana A1", "").hero("Ben B1", "");
        trial.logs(
            "dice Ana check 4; dice Ben check 9; contest Ana deception Ben insight",
            &["Ben does better"],
        );
        assert!(!trial.run("choose Ben contest no; contest Ana str Ben str").contains("d20"));
    }
}
