//! `identification`: which ways reveal which items.

use itertools::Itertools;

use crate::{
    battle::{Creature, Event, Item, ItemId, Lookup, Unidentified},
    command::{Act, CreatureId, Rest, Study},
    content::{Identification, ItemKind, RuleSet, Seconds, Skill},
    names::{Name, fold},
    rules::{
        Ctx, Refusal, Verdict,
        base::{downtime, rolls},
        hooks::Rulebook,
        then,
    },
};

const FEE: u32 = 50;
const ARCANA_DC: i32 = 15;
/// Identify, cast as a ritual.
const RITUAL: Seconds = Seconds(660);

pub(super) fn install(book: &mut Rulebook, _: &RuleSet) {
    book.hooks.acts.push(|who, act| {
        if let Act::Identify(item, study) = act { Some(identify(who, item, *study)) } else { None }
    });
}

pub(super) fn reveal(ctx: &mut Ctx, who: CreatureId, item: ItemId) {
    let thing = ctx.field().item(item);
    if thing.get::<Unidentified>().is_some() {
        ctx.emit(Event::Identified { who, item, name: thing.true_name().clone() });
    }
}

/// Why this way does not work on this item, if it does not.
fn objection(form: Identification, item: Item, study: Study) -> Option<&'static str> {
    let (kind, is_potion) = (item.kind(), item.true_name().folded().contains("potion"));
    match (study, form) {
        (Study::Rest, Identification::RestOrFee) if kind.consumable => {
            Some("a consumable must be identified for a fee")
        }
        (Study::Rest, Identification::TasteOrAttune) if is_potion => Some("a potion is known by a taste"),
        (Study::Rest, Identification::TasteOrAttune) if kind.attunement => {
            Some("this item is known by attuning to it")
        }
        (Study::Taste, Identification::Srd | Identification::TasteOrAttune) => {
            (!is_potion).then_some("only a potion is known by a taste")
        }
        (Study::Rest | Study::Spell, _)
        | (Study::Fee, Identification::RestOrFee)
        | (Study::Arcana, Identification::TasteOrAttune) => None,
        (Study::Taste | Study::Fee | Study::Arcana, _) => Some("these rules do not identify things that way"),
    }
}

fn identify(who: Creature, name: &Name, study: Study) -> Verdict {
    let mut unknown = who.items().filter(|item| item.get::<Unidentified>().is_some());
    let item = unknown
        .find(|item| item.answers_to(name))
        .ok_or_else(|| Refusal::Because(who.name().clone(), "has no unidentified item of that name"))?;
    objection(who.field().rules().identification, item, study)
        .map_or(Ok(()), |why| Err(Refusal::Rule(why)))?;
    let (time, how) = match study {
        Study::Rest => (Rest::Short.length(), "over a short rest"),
        Study::Spell => (RITUAL, "with Identify"),
        Study::Fee => (Seconds(0), "for 50 gp"),
        Study::Taste => (Seconds(0), "by a taste"),
        Study::Arcana => (Seconds(0), "with Arcana"),
    };
    if study != Study::Taste {
        downtime::must_be_a_lull(who.field())?;
    }
    let knows_it = |caster: Creature| {
        caster.side() == who.side()
            && caster.stats().spells.iter().any(|spell| spell.name.folded() == "identify")
    };
    Refusal::unless(study != Study::Spell || who.field().living().any(knows_it), || {
        Refusal::Rule("nobody on its side knows Identify")
    })?;
    let fee = if study == Study::Fee { FEE } else { 0 };
    downtime::must_afford(who.field(), fee)?;

    let (deed, basics, who, item) =
        (format!("studies the {} {how}", item.name()), basics(item.kind()), who.id, item.id);
    then(move |ctx| {
        ctx.begin(who, deed);
        if study != Study::Arcana {
            reveal(ctx, who, item);
        } else if rolls::check(ctx, who, Skill::Arcana.into(), Some(ARCANA_DC))?.meets(ARCANA_DC) {
            ctx.note(basics);
        }
        if fee > 0 {
            downtime::pay(ctx, fee);
        }
        if time.0 > 0 { downtime::spend_time(ctx, time) } else { Ok(()) }
    })
}

fn basics(kind: &ItemKind) -> String {
    let powers = kind.actions.iter().chain(&kind.spells).filter_map(|power| power.element());
    let element = kind.extra_damage.as_ref().and_then(|damage| damage.kind).into_iter().chain(powers).next();
    let facts = [
        Some(
            kind.rarity
                .map_or(if kind.is_magical() { "is magical" } else { "is not magical" }.into(), |rarity| {
                    format!("is {}", fold(rarity.into()))
                }),
        ),
        element.map(|element| format!("deals in {element}")),
        kind.attunement.then(|| "asks for attunement".into()),
    ];
    format!("It {}", facts.into_iter().flatten().join(", and "))
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial(preset: &str, keys: &str) -> Trial {
        let items = "['potion of healing', 'flame brand', 'lucky ring']";
        Trial::new(&format!("extends = '{preset}'"))
            .item("flame brand", "base = 'longsword'; extra_damage = '1d6 fire'")
            .item("lucky ring", "attunement = true")
            .hero("Ana A1", &format!("carrying = {items}; unidentified = {items}; {keys}"))
    }

    #[test]
    fn a_rest_tells_all_but_consumables_which_cost_a_fee() {
        trial("artifacts", "").logs(
            "gold 60; refuse identify Ana 'unidentified potion' rest; refuse identify Ana 'unidentified potion' taste
             identify Ana 'unidentified potion' fee; expect gold 10; refuse identify Ana 'lucky ring' fee
             identify Ana 'lucky ring' rest; refuse identify Ana 'lucky ring' rest",
            &["It is a potion of healing"],
        );
    }

    #[test]
    fn a_potion_is_tasted_an_attunement_item_attuned_and_arcana_gives_a_hint() {
        let log = trial("rukh", "").run(
            "refuse identify Ana 'potion of healing' rest; identify Ana 'potion of healing' taste
             refuse identify Ana 'lucky ring' rest; attune Ana 'unidentified ring'
             dice Ana check 15; identify Ana 'unidentified weapon' arcana; refuse identify Ana 'flame brand' spell",
        );
        assert!(
            log.contains("It is a lucky ring")
                && log.contains("deals in fire")
                && !log.contains("flame brand"),
            "{log}"
        );
    }

    #[test]
    fn the_spell_reveals_anything() {
        trial("rukh", "spells = ['identify']")
            .logs("identify Ana 'lucky ring' spell", &["It is a lucky ring"]);
    }
}
