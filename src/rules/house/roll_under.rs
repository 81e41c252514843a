//! `checks = "roll-under"`: a d20 at or under the score, and feats that add scores up.

use itertools::Itertools;

use crate::{
    battle::{Battlefield, Creature, Event, LastCheck, Lookup},
    command::{Command, CreatureId},
    content::{Ability, Aptitude, Checks, RuleSet},
    dice::D20Test,
    rules::{Verdict, base::budget, hooks::Rulebook, policies::CheckingPolicy, then},
};

const HELP: i32 = 2;

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.checks == Checks::RollUnder {
        book.hooks.checking = CheckingPolicy { frame, help: |test, source| test.modifiers.add(source, HELP) };
        book.hooks.commands.push(|field, command| match command {
            Command::Combine(ability, needed, team) => Some(combine(field, *ability, *needed, team)),
            _ => None,
        });
    }
}

/// The score takes the place of its modifier, and whatever helps comes off the roll.
fn frame(who: Creature, aptitude: Aptitude, test: &mut D20Test) {
    let ability = aptitude.ability();
    for modifier in std::mem::take(&mut test.modifiers).iter().filter(|each| each.source != ability.label()) {
        test.modifiers.add(modifier.source.clone(), -modifier.value);
    }
    test.extra.iter_mut().for_each(|extra| extra.sign = -extra.sign);
    test.under = Some(who.score(ability));
}

fn combine(field: Battlefield, ability: Ability, needed: u16, team: &[CreatureId]) -> Verdict {
    let team = team.iter().unique().map(|&who| field.creature(who)).collect_vec();
    team.iter().try_for_each(|&who| budget::bar(who, None).map_or(Ok(()), Err))?;
    let scores = team.iter().map(|who| (who.id, who.score(ability))).collect_vec();
    let total: u32 = scores.iter().map(|&(_, score)| u32::from(score)).sum();
    let result =
        LastCheck { dc: Some(needed.into()), success: Some(total >= needed.into()), ..LastCheck::default() };
    then(move |ctx| {
        ctx.emit(Event::Combined { ability, scores, result });
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial() -> Trial {
        Trial::new("extends = 'roll-under'")
            .hero("Ana A1", "abilities.str = 16")
            .hero("Ben B1", "")
            .foe("Orc A2", "")
    }

    #[test]
    fn the_score_stands_alone_and_what_hinders_adds_to_the_roll() {
        trial().logs(
            "dice Ana check 16 17 15 18; check Ana str; expect last success yes; check Ana str; expect last success no
             give Ana poisoned; check Ana str; expect last success no; clear Ana poisoned; check Ana str --helper Ben",
            &["Ana, STR, 16 or under: d20 [18] − 2 = 16 (help from Ben −2)"],
        );
    }

    #[test]
    fn a_dc_over_ten_is_a_margin_and_disadvantage_keeps_the_high_die() {
        trial().run(
            "dice Ana check 12 2 17; check Ana str --dc 15; expect last success no
             check Ana str --disadvantage; expect last success no",
        );
    }

    #[test]
    fn a_wrestling_hold_goes_to_whoever_is_further_under() {
        trial().run("dice Ana check 9 8; dice Orc check 3 3; grapple Ana Orc; expect Orc not grappled; grapple Ana Orc; expect Orc grappled");
    }

    #[test]
    fn nobody_lends_strength_twice_or_asleep() {
        trial().logs(
            "combine str 30 Ana Ana; expect last success no; combine str 26 Ana Ben; give Ben stunned; refuse combine str 9 Ben",
            &["Ana 16 + Ben 10 = 26, needing 26"],
        );
    }
}
