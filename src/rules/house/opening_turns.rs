//! `opening-turns`: those who start the fight take a turn in round 0.

use crate::{
    battle::{Battlefield, Lookup},
    command::{Command, Start},
    content::RuleSet,
    rules::{
        Verdict,
        base::{budget, turns},
        hooks::Rulebook,
        then,
    },
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.opening_turns {
        book.hooks.commands.push(|field, command| match command {
            Command::Start(terms) if !terms.openers.is_empty() => Some(start(field, terms.clone())),
            _ => None,
        });
    }
}

fn start(field: Battlefield, Start { openers, grouped }: Start) -> Verdict {
    turns::may_start(field)?;
    openers.iter().try_for_each(|&who| budget::must_be_alive(field.creature(who)))?;
    let openers: Vec<_> = openers
        .into_iter()
        .map(|who| turns::leader(field.creature(who)).map_or(who, |leader| leader.id))
        .collect();
    then(move |ctx| {
        let mut order = turns::begin_fight(ctx, grouped)?;
        order.retain(|who| openers.contains(who));
        turns::begin_round(ctx, 0, order)
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn openers_get_a_whole_turn_and_another_in_round_one() {
        let trial = |switches| Trial::new(switches).hero("Ana A1", "").hero("Ben A3", "").foe("Orc J9", "");
        trial("opening-turns = true").logs(
        "start Ben; expect round 0; dash Ben; end; expect round 1; expect turn Ana; end; expect Ben action yes",
        &["Opening turns"],
    );
        trial("").run("refuse start Ben");
    }
}
