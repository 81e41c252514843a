//! `closing-turns`: when the fighting is over, everyone still alive gets one last turn.

use crate::{
    battle::{Battlefield, Lookup},
    command::CreatureId,
    content::RuleSet,
    rules::hooks::Rulebook,
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.closing_turns {
        book.hooks.last_turns = Some(from_whoever_was_next);
    }
}

fn from_whoever_was_next(field: Battlefield) -> Vec<CreatureId> {
    let fight = field.fight();
    let next = fight.waiting.first().and_then(|next| fight.order.iter().position(|who| who == next));
    let mut order = fight.order.clone();
    order.rotate_left(next.unwrap_or(0));
    order
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn party() -> Trial {
        Trial::new("closing-turns = true").hero("Ana A1", "").hero("Ben A3", "").foe("Orc J9", "")
    }

    #[test]
    fn the_dying_take_theirs_and_everyone_starts_afresh() {
        party().logs(
        "start; dodge Ana; damage Ben 10; damage Orc 10; dice Ben save 5; end; expect turn Ben; expect winner none
         end; expect turn Ana; expect Ana action yes; end; expect winner party; expect round 1",
        &["Closing turns", "Ben's death save"],
    );
    }

    #[test]
    fn the_fight_goes_on_if_a_side_rallies() {
        party().run(
        "start; until turn Orc; damage Ana 10; damage Ben 10; dice Ana save 20; end; expect turn Ana; expect Ana life up
         end; end; expect turn Orc; end; expect round 2; expect winner none",
    );
    }
}
