//! `help`: advantage on an ally's next attack or check. The switch adds a choice of half the
//! helper's bonus instead.

use bevy_ecs::prelude::*;

use crate::{
    battle::{Battlefield, Census, Cost, Creature, Deadline, Event, Help, Helped, Identity, Lookup},
    command::{Act, Aid, CreatureId},
    content::{Aptitude, RuleSet},
    dice::D20Test,
    grid::Feet,
    rules::{
        Blow, Ctx, Flow, Form, Offer, Refusal, Verdict,
        base::{
            budget,
            rolls::{self, Tested},
        },
        hooks::{Rank, Rulebook},
        require, then,
    },
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if !rules.has_action(rules.help) {
        return;
    }
    let hooks = &mut book.hooks;
    hooks.acts.push(|who, act| {
        if let Act::Help { ally, aid } = *act {
            Some(help(who, who.field().creature(ally), aid))
        } else {
            None
        }
    });
    hooks.offers.push(|who, offers| offers.push(Offer::form(who, "Help", Form::Help)));
    hooks.aiming.push(aid_attack);
    hooks.testing.push(aid_check);
    hooks.struck.push(|ctx, strike| {
        forget(ctx, strike.blow.who, |help| help.aid == Aid::Against(strike.blow.target))
    });
    hooks.checked.push(|ctx, (who, tested)| forget(ctx, who, |help| bears_on(help, tested)));
    book.stand(Rank::Expiry, expired, |ctx, (who, lapsed)| forget(ctx, who, |help| *help == lapsed))
        .only_if(Census::has::<Helped>);
}

fn help_for(who: Creature<'_>) -> impl Iterator<Item = &Help> {
    who.get::<Helped>().into_iter().flat_map(|helped| helped.iter())
}

fn help(who: Creature, ally: Creature, aid: Aid) -> Verdict {
    let field = who.field();
    Refusal::unless(who.id != ally.id, || Refusal::SelfTarget(who.name().clone()))?;
    budget::must_be_alive(ally)?;
    let effect = match aid {
        Aid::Against(target) => {
            require(target != ally.id, ally, "cannot be helped against itself")?;
            budget::must_reach(who, field.creature(target), Feet::SQUARE)?;
            format!("advantage on the next attack on {}", field.creature(target).name())
        }
        Aid::Check { half: true, .. } if !field.rules().help => return Err(Refusal::SwitchedOff("help")),
        Aid::Check { aptitude, half } => format!(
            "{} on the next {} check",
            if half { "half the helper's bonus" } else { "advantage" },
            aptitude.label()
        ),
    };
    let cost = budget::afford(who, Cost::Action)?;
    let new = Help { by: who.id, aid, until: Deadline::after(field, field.rules().round()) };
    let (help, ally) =
        (help_for(ally).copied().filter(|old| old.by != who.id).chain([new]).collect(), ally.id);
    then(move |ctx| {
        ctx.spend(new.by, cost);
        ctx.begin(new.by, format!("helps {}", ctx.name(ally)));
        ctx.note(format!("Help: {effect}, before {}'s next turn", ctx.name(new.by)));
        ctx.emit(Event::HelpChanged { who: ally, help });
        Ok(())
    })
}

/// Help with an ability covers its skills too.
fn bears_on(help: &Help, tested: Tested) -> bool {
    let (Aid::Check { aptitude: helped, .. }, Tested::Check(aptitude)) = (help.aid, tested) else {
        return false;
    };
    helped == aptitude || helped == Aptitude::Ability(aptitude.ability())
}

fn aid_attack(field: Battlefield, blow: &mut Blow) {
    let helpers = help_for(field.creature(blow.who)).filter(|help| help.aid == Aid::Against(blow.target));
    blow.test
        .advantage
        .extend(helpers.map(|help| format!("help from {}", field.creature(help.by).name()).into()));
}

fn aid_check(who: Creature, tested: Tested, test: &mut D20Test) {
    for help in help_for(who).filter(|help| bears_on(help, tested)) {
        let helper = who.field().creature(help.by);
        let source = format!("help from {}", helper.name());
        match help.aid {
            Aid::Check { half: true, .. } => {
                test.modifiers.add(source, rolls::bonus(helper, tested).total().max(0) / 2)
            }
            _ => test.advantage.push(source.into()),
        }
    }
}

fn expired(field: Battlefield, helped: Query<(&Identity, &Helped)>) -> Option<(CreatureId, Help)> {
    let lapsed = helped.iter().filter_map(|(identity, helped)| {
        Some((identity.id, *helped.iter().find(|help| help.until.has_come(field))?))
    });
    lapsed.min_by_key(|&(who, _)| who)
}

fn forget(ctx: &mut Ctx, who: CreatureId, is_over: impl Fn(&Help) -> bool) -> Flow {
    if help_for(ctx.creature(who)).any(&is_over) {
        let help = help_for(ctx.creature(who)).copied().filter(|help| !is_over(help)).collect();
        ctx.emit(Event::HelpChanged { who, help });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn party(switches: &str) -> Trial {
        Trial::new(switches)
            .hero("Ana A1", "skills = ['athletics']; abilities.str = 16")
            .hero("Ben C1", "attacks = 2")
            .foe("Orc B1", "hp = 50")
    }

    #[test]
    fn the_first_attack_has_advantage() {
        party("help = true").foe("Far T20", "").logs(
            "start; refuse help Ana Ben --against Far; help Ana Ben --against Orc; expect Ana action no; end
         dice Ben attack 1 15 1; attack Ben Orc; attack Ben Orc; expect Orc hp 49",
            &["Advantage: help from Ana"],
        );
    }

    #[test]
    fn it_lapses_when_the_helper_next_starts_a_turn() {
        party("").run("start; help Ana Ben --check str; until round 2; dice Ben check 1 20; check Ben str --dc 10; expect last success no; check Ben str");
    }

    #[test]
    fn half_the_bonus_is_the_house_rule_and_covers_skills() {
        party("help = true").run(
        "help Ana Ben --check str --half; dice Ben check 8 8 8; check Ben dex --dc 9; expect last success no
         check Ben athletics --dc 10; expect last success yes; expect last dc 10; check Ben athletics --dc 10; expect last success no",
    );
        party("").run("refuse help Ana Ben --check str --half");
    }
}
