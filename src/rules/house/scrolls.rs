//! `scrolls`: anyone who reads a scroll's language can use it, whatever its class or level.

use crate::{
    battle::Lookup,
    content::RuleSet,
    rules::{
        Refusal,
        hooks::Rulebook,
        powers::{influence::Vessel, known::Known},
    },
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.scrolls {
        book.hooks.casting.may_read = reads_the_language;
        book.hooks.casting.reading_tests_skill = false;
    }
}

/// A scroll that names no language is in one that everybody reads.
fn reads_the_language(Known { owner, vessel, .. }: Known) -> Result<(), Refusal> {
    let Vessel::Item(scroll) = vessel else { return Ok(()) };
    match &owner.field().item(scroll).kind().language {
        Some(language)
            if !owner.stats().languages.iter().any(|known| known == language || known.folded() == "all") =>
        {
            Err(Refusal::CannotRead(owner.name().clone(), language.clone()))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial(switch: &str, reader: &str) -> Trial {
        let elvish = "base = 'scroll of mage armor'; language = 'elvish'";
        Trial::new(switch)
            .hero("Ana A1", &format!("carrying = ['scroll of fireball', 'old scroll']; {reader}"))
            .foe("Orc J1", "hp = 99")
            .item("old scroll", elvish)
    }

    #[test]
    fn anyone_who_reads_its_language_uses_it_once() {
        trial("scrolls = true", "").logs(
            "cast Ana fireball J1; refuse cast Ana fireball J1; refuse use Ana 'old scroll'",
            &["(DEX DC 15)", "is used up"],
        );
        trial("scrolls = true", "languages = ['Elvish']").run("use Ana 'old scroll'; expect Ana ac 13");
    }

    #[test]
    fn in_the_srd_it_takes_the_right_class_and_a_check_above_its_slots() {
        trial("", "class = 'fighter'").run("refuse cast Ana fireball J1");
        trial("", "class = 'wizard'; slots = [2]")
            .run("dice Ana check 12; cast Ana fireball J1; expect Orc hp 99; refuse cast Ana fireball J1");
    }

    #[test]
    fn a_known_spell_never_burns_a_scroll_unasked() {
        trial("scrolls = true", "spells = ['fireball']")
            .run("refuse cast Ana fireball J1; use Ana 'scroll of fireball' J1");
    }
}
