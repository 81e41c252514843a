//! `attunement`: by a short rest, up to three or to the proficiency bonus; or by an action. Also
//! the levels that Valyrian steel gains while attuned.

use crate::{
    battle::{Cost, Creature, Event, Item, Lookup, Make},
    command::{Act, Command, Edit, Rest},
    content::{Attunement, Identification, Rating, RuleSet, Seconds},
    names::Name,
    rules::{
        Offer, Refusal, Verdict,
        base::{budget, downtime, gm, hands},
        hooks::Rulebook,
        house::identification,
        powers::influence,
        require, then,
    },
};

const USUAL_LIMIT: u32 = 3;
const TO_BREAK: Seconds = Seconds(600);

pub(super) fn install(book: &mut Rulebook, _: &RuleSet) {
    book.hooks.acts.push(|who, act| match act {
        Act::Attune(item) => Some(attune(who, item)),
        Act::Unattune(item) => Some(unattune(who, item)),
        _ => None,
    });
    book.hooks.commands.push(|field, command| match command {
        Command::Edit(who, edit @ Edit::Level(item)) => Some(level(field.creature(*who), item, edit)),
        _ => None,
    });
    book.hooks.offers.push(|who, offers| {
        let is_timely = who.field().fight().is_on() && who.field().rules().attunement == Attunement::Action;
        let waiting =
            who.items().filter(|item| is_timely && item.kind().attunement && !item.is_attuned_to(who.id));
        offers.extend(waiting.map(|item| {
            Offer::act(who, format!("Attune {}", item.name()), Act::Attune(item.name().clone()))
        }));
    });
}

/// Wherever they now are.
pub fn attuned(who: Creature<'_>) -> impl Iterator<Item = Item<'_>> {
    who.field().items().filter(move |item| item.is_attuned_to(who.id) && item.space().is_some())
}

pub fn limit(who: Creature) -> u32 {
    match who.field().rules().attunement {
        Attunement::ShortRest => who.stats().proficiency.into(),
        Attunement::Srd | Attunement::Action => {
            influence::rating(who, Rating::Attunements).0.max(USUAL_LIMIT)
        }
    }
}

fn attune(who: Creature, name: &Name) -> Verdict {
    let (item, rules) = (hands::find(who, name)?, who.field().rules());
    Refusal::unless(item.kind().attunement, || Refusal::Because(item.name().clone(), "needs no attunement"))?;
    require(
        attuned(who).all(|other| other.true_name() != item.true_name()),
        who,
        "is attuned to one already",
    )?;
    let (count, limit) = (attuned(who).count() as u32, limit(who));
    require(count < limit || who.is_forced, who, "is attuned to as many items as it can be")?;
    let cost = match rules.attunement {
        Attunement::Action => Some(budget::afford(who, Cost::Action)?),
        Attunement::Srd | Attunement::ShortRest => downtime::must_be_a_lull(who.field()).map(|()| None)?,
    };
    let (who, item, reveals) = (who.id, item.id, rules.identification == Identification::TasteOrAttune);
    then(move |ctx| {
        ctx.begin(who, format!("attunes to the {}", ctx.field().item(item).name()));
        ctx.note(format!(
            "Attunement: {}, and {} of {limit}",
            if cost.is_some() { "an action" } else { "a short rest" },
            count + 1
        ));
        ctx.emit(Event::AttunementSet { item, to: Some(who) });
        if reveals {
            identification::reveal(ctx, who, item);
        }
        cost.into_iter().for_each(|cost| ctx.spend(who, cost));
        if cost.is_some() { Ok(()) } else { downtime::spend_time(ctx, Rest::Short.length()) }
    })
}

fn attuned_to<'w>(who: Creature<'w>, name: &Name) -> Result<Item<'w>, Refusal> {
    attuned(who)
        .find(|item| item.answers_to(name))
        .ok_or_else(|| Refusal::Because(who.name().clone(), "is not attuned to that"))
}

fn unattune(who: Creature, name: &Name) -> Verdict {
    downtime::must_be_a_lull(who.field())?;
    let time =
        if who.field().rules().attunement == Attunement::Action { TO_BREAK } else { Rest::Short.length() };
    let (item, who) = (attuned_to(who, name)?.id, who.id);
    then(move |ctx| {
        ctx.begin(who, format!("ends its attunement to the {}", ctx.field().item(item).name()));
        ctx.note(format!("Attunement: that takes {}", time.roughly()));
        ctx.emit(Event::AttunementSet { item, to: None });
        downtime::spend_time(ctx, time)
    })
}

fn level(who: Creature, name: &Name, edit: &Edit) -> Verdict {
    let item = attuned_to(who, name)?;
    let kind = item
        .kind()
        .levelled()
        .ok_or_else(|| Refusal::Because(item.name().clone(), "has no level left to gain"))?;
    let (make, note) = (
        Make { id: item.id, name: item.name().clone(), kind: kind.into() },
        format!("The {} gains a level", item.name()),
    );
    gm::logged(who, edit, |ctx| {
        ctx.note(note);
        ctx.emit(Event::ItemRemade(Box::new(make)));
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial(preset: &str, keys: &str) -> Trial {
        let rings = ["a", "b", "c", "d"].into_iter();
        rings
            .fold(Trial::new(&format!("extends = '{preset}'")), |trial, ring| {
                trial.item(ring, "attunement = true; give = '+1 to ac'")
            })
            .hero("Ana A1", &format!("carrying = ['a', 'a', 'b', 'c', 'd', 'valyrian steel sword']; {keys}"))
            .hero("Ben B1", "")
            .foe("Orc A2", "hp = 99")
    }

    #[test]
    fn by_a_short_rest_it_takes_an_hour_and_one_copy_and_one_bearer() {
        trial("artifacts", "").run(
            "give Ana poisoned --for 1h; attune Ana a; expect Ana ac 11; expect Ana not poisoned; refuse attune Ana a
             attune Ana b; drop Ana b; take Ben b; attune Ben b; expect Ana not attuned b; start; refuse attune Ana c",
        );
    }

    #[test]
    fn by_an_action_it_holds_three_unless_a_feature_says_more_and_breaking_it_takes_ten_minutes() {
        let three = "attune Ana a; attune Ana b; start; attune Ana c; expect Ana action no; refuse unattune Ana a; stop";
        trial("rukh", "").logs(
            &format!("{three}; refuse attune Ana d; unattune Ana a; attune Ana d"),
            &["that takes 10 min"],
        );
        trial("rukh", "traits = [{ name = 'adept', give = 'attunements 4' }]")
            .run(&format!("{three}; attune Ana d"));
    }

    #[test]
    fn valyrian_steel_is_magic_regardless_and_levels_only_while_attuned() {
        trial("artifacts", "").foe("Ghost B2", "traits = [{ name = 'x', give = 'immune slashing if not magic' }]").logs(
            "dice Ana attack 19; attack Ana Ghost; expect Ghost not hp 10; refuse level Ana valyrian steel sword
             attune Ana valyrian steel sword; level Ana valyrian steel sword; level Ana valyrian steel sword; attack Ana Orc",
            &["magic +2"],
        );
    }

    #[test]
    fn a_bonded_ring_works_only_for_its_own() {
        Trial::new("")
            .item("ring", "base = 'ring of universatility'; bonded_to = 'Ana'; give = '+2 to ac'")
            .hero("Ana A1", "carrying = ['ring']")
            .hero("Ben B1", "carrying = ['ring']")
            .run("expect Ana ac 12; expect Ben ac 10; refuse attune Ana ring");
    }
}
