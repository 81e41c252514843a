//! `item-interactions`: one is free, another is the bonus action, and so is a swap.

use crate::{
    battle::Cost,
    content::RuleSet,
    rules::{hooks::Rulebook, policies::HandlingPolicy},
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.item_interactions {
        book.hooks.handling = HandlingPolicy {
            name: "Item interactions",
            interaction: &[Cost::Interaction, Cost::Bonus, Cost::Action],
            swap: &[Cost::Bonus],
            empty_hands_draw_freely: true,
        };
    }
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn armed(holding: &str) -> Trial {
        let keys = format!("holding = [{holding}]; carrying = ['dagger']");
        Trial::new("item-interactions = true").hero("Ana A1", &keys).foe("Orc B1", "hp = 50")
    }

    #[test]
    fn a_swap_is_the_bonus_action() {
        armed("'mace'").run("start; swap Ana mace dagger; expect Ana bonus no; expect Ana action yes; refuse swap Ana dagger mace; interact Ana rope; expect Ana action yes");
    }

    #[test]
    fn only_empty_hands_draw_for_nothing() {
        armed("").run("start; attack Ana Orc dagger; interact Ana rope; expect Ana bonus yes");
        armed("'shield'").run("start; interact Ana rope; attack Ana Orc dagger; expect Ana bonus no");
    }
}
