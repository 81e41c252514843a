//! `advantage`: a second d20 at the GM's word. The fifth edition always has it.

use crate::{
    battle::{Creature, Lookup},
    command::{Command, Edit, Sway},
    content::{Ending, RuleSet, Trait},
    names::Name,
    rules::{
        Verdict,
        base::{budget, gm, rolls},
        hooks::Rulebook,
        powers::statuses,
    },
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.has_action(rules.advantage) {
        book.hooks.commands.push(|field, command| match *command {
            Command::Edit(who, Edit::Sway(sway)) => Some(give(field.creature(who), sway)),
            _ => None,
        });
    }
}

/// For its next attack, save or check.
fn give(who: Creature, sway: Sway) -> Verdict {
    budget::must_be_alive(who)?;
    let (id, name) = (who.id, Name::new(rolls::GMS_WORD));
    let give = ["attacks", "saves", "checks"]
        .iter()
        .flat_map(|rolls| format!("{sway} on {rolls}").parse())
        .collect();
    gm::logged(who, &Edit::Sway(sway), move |ctx| {
        statuses::end_where(ctx, id, "the GM thinks again", |status| status.gives.name == name)?;
        statuses::decree(
            ctx,
            id,
            Trait { name, give, ..Trait::default() },
            Ending::Attacks | Ending::Saves | Ending::Checks,
        );
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn the_gms_word_gives_a_second_die_to_the_next_roll_alone() {
        let trial =
            |preset| Trial::new(&format!("extends = '{preset}'")).hero("Ana A1", "").foe("Orc B1", "hp = 99");
        for preset in ["roll-under", "srd5"] {
            trial(preset).logs(
                "give Ana advantage; dice Ana attack 2 15 4; attack Ana Orc; attack Ana Orc
                 give Ana disadvantage; dice Ana save 19 3; save Ana con 10",
                &["d20 [2, 15]", "d20 [4]", "Ana fails to save"],
            );
        }
        trial("phased").run("refuse give Ana advantage; refuse check Ana str --advantage");
    }
}
