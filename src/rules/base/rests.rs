//! Short and long rests, which everyone in the scene takes together.

use itertools::Itertools;

use crate::{
    battle::{Battlefield, Event, Lookup, Regained, Slots},
    command::{CreatureId, Rest},
    rules::{
        Ctx, Refusal, Verdict,
        base::{conditions, time},
        powers::tally,
        then,
    },
};

pub fn rest(field: Battlefield, rest: Rest) -> Verdict {
    Refusal::unless(!field.fight().is_on(), || Refusal::Rule("nobody rests in a fight"))?;
    then(move |ctx| {
        ctx.emit(Event::Rested { rest });
        time::let_pass(ctx, rest.length())?;
        for who in ctx.field().living().filter(|who| who.health().hp > 0).map(|who| who.id).collect_vec() {
            recover(ctx, who, rest);
            ctx.notify(|hooks| &hooks.rested, (who, rest))?;
        }
        ctx.notify(|hooks| &hooks.lull, ())
    })
}

fn recover(ctx: &mut Ctx, who: CreatureId, rest: Rest) {
    tally::regain(ctx, who, |outlay| match outlay.back {
        Regained::OnRest => true,
        Regained::At(_) => rest == Rest::Long,
        _ => false,
    });
    let slots = Slots(ctx.creature(who).stats().slots.clone());
    if rest == Rest::Long {
        if ctx.creature(who).get::<Slots>().is_some_and(|left| *left != slots) {
            ctx.note(format!("{} has its spell slots back", ctx.name(who)));
            ctx.emit(Event::SlotsSet { who, slots });
        }
        conditions::refresh(ctx, who, "a long rest");
    }
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn only_a_long_rest_brings_back_slots_and_eases_exhaustion() {
        Trial::new("").hero("Ana A1", "base = 'wizard 1'").foe("Orc C1", "hp = 99").run(
            "cast Ana 'magic missile' Orc; give Ana exhaustion; rest short; expect Ana slots 1
             rest long; expect Ana slots 2; expect Ana exhaustion 0; start; refuse rest short",
        );
    }
}
