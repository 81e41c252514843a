//! `rukh`: casting gathers a visible glow, which shows even round a caster who is unseen. Subtle
//! casting hides it from all but Detect Magic and truesight.

use crate::{
    battle::{Creature, Lookup},
    command::CreatureId,
    content::{Condition, Knack, Rating, RuleSet, Takes},
    grid::Feet,
    rules::{
        Ctx, Flow,
        base::{conditions, sight},
        hooks::Rulebook,
        powers::influence,
    },
};

const DETECT_MAGIC: Feet = Feet(30);

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.rukh {
        book.hooks.casting.notices = sees_the_rukh;
        book.hooks.casting.betrays = |caster, _| caster.foes().any(|foe| sees_the_rukh(foe, caster));
        book.hooks.casting_began.push(explain);
    }
}

fn sees_the_rukh(onlooker: Creature, caster: Creature) -> bool {
    let (field, from, to) = (onlooker.field(), onlooker.space(), caster.space());
    let pierces = || {
        sight::senses(onlooker, Rating::Truesight, caster.space())
            || influence::has(onlooker, Knack::DetectMagic) && field.within(DETECT_MAGIC, from, to)
    };
    onlooker.conditions().is_disjoint(conditions::UNAWARE | Condition::Blinded)
        && field.in_sight(from, to)
        && (!influence::has(caster, Knack::Subtle) || pierces())
}

/// Only when it makes a difference.
fn explain(ctx: &mut Ctx, (who, ..): (CreatureId, u8, Takes)) -> Flow {
    let caster = ctx.creature(who);
    let witness = caster.foes().find(|&foe| sees_the_rukh(foe, caster));
    let is_unseen = !caster.conditions().is_disjoint(Condition::Hidden | Condition::Invisible);
    match (witness, influence::has(caster, Knack::Subtle)) {
        (Some(foe), true) => {
            ctx.note(format!("Rukh: the casting is subtle, but {} sees it gather", foe.name()))
        }
        (Some(foe), false) if is_unseen => {
            ctx.note(format!("Rukh: {} sees it gather round the caster", foe.name()))
        }
        (None, true) => ctx.note("Rukh: the casting is subtle, and no foe sees it gather"),
        _ => {}
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial(switch: &str, onlooker: &str) -> Trial {
        let caster = "spells = ['mage armor', 'true strike']; slots = [4]; traits = ['subtle spell']";
        Trial::new(switch).hero("Ana A1", caster).foe(
            "Mage A5",
            &format!("spells = ['counterspell', 'detect magic']; slots = [1, 0, 2]; {onlooker}"),
        )
    }

    #[test]
    fn it_lets_an_unseen_caster_be_countered() {
        let cast = "give Ana invisible; cast Ana 'mage armor'";
        trial("rukh = true", "").logs(
            &format!("choose Mage counterspell yes; {cast}; expect Ana ac 10"),
            &["Rukh: Mage sees it gather round the caster"],
        );
        assert!(trial("", "").table(cast).record().deeds().iter().all(|deed| deed.tape.is_empty()));
    }

    #[test]
    fn it_reveals_even_a_silent_caster() {
        let cast = "give Ana hidden; cast Ana 'true strike' Mage";
        trial("rukh = true", "").run(&format!("{cast}; expect Ana not hidden"));
        trial("", "").run(&format!("{cast}; expect Ana hidden"));
    }

    #[test]
    fn subtle_casting_hides_it_from_all_but_truesight_and_detect_magic() {
        let subtly = "give Ana hidden; use Ana 'subtle spell'; cast Ana 'mage armor'";
        trial("rukh = true", "")
            .run(&format!("{subtly}; expect Ana hidden; cast Ana 'mage armor'; expect Ana not hidden"));
        trial("rukh = true", "truesight = 60")
            .run(&format!("choose Mage counterspell yes; {subtly}; expect Ana not hidden; expect Ana ac 10"));
        trial("rukh = true", "").run(&format!("cast Mage 'detect magic'; {subtly}; expect Ana not hidden"));
    }
}
