//! Time passing: by the round in a fight, and from deadline to deadline outside one.

use itertools::Itertools;

use super::dying;
use crate::{
    battle::{Battlefield, Event, Lookup},
    content::Seconds,
    rules::{Ctx, Flow, Hooks, Refusal, Verdict, base::downtime, then},
};

pub fn wait(field: Battlefield, time: Seconds) -> Verdict {
    Refusal::unless(!field.fight().is_on(), || Refusal::Rule("in a fight, time passes by the round"))?;
    then(move |ctx| {
        ctx.emit(Event::Waited { time });
        downtime::spend_time(ctx, time)
    })
}

/// Out of combat, stopping wherever something is due.
pub fn let_pass(ctx: &mut Ctx, time: Seconds) -> Flow {
    let end = ctx.field().now() + time;
    while ctx.field().now() < end {
        let (field, now) = (ctx.field(), ctx.field().now());
        let dying =
            field.living().filter(|who| dying::makes_death_saves(*who)).map(|who| who.id).collect_vec();
        let round = field.rules().round();
        let next_round = Seconds(now.0 - now.0 % round.0) + round;
        let deadlines = Hooks::of(field).deadlines.iter().flat_map(|deadlines| deadlines(field));
        let stop = deadlines
            .chain((!dying.is_empty()).then_some(next_round))
            .filter(|&at| at > now)
            .fold(end, Seconds::min);
        pass(ctx, stop - now)?;
        if stop == next_round {
            dying.into_iter().try_for_each(|who| dying::death_save(ctx, who))?;
        }
    }
    Ok(())
}

pub fn pass(ctx: &mut Ctx, time: Seconds) -> Flow {
    ctx.emit(Event::ClockMoved { to: ctx.field().now() + time });
    ctx.settle()
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn the_dying_go_on_saving_while_others_wait() {
        Trial::new("").hero("Ana A1", "").foe("Orc E5", "").run(
        "damage Ana 10; dice Ana save 2 2 2; wait 17s; expect Ana life dying; wait 7d; expect Ana life dead; start; refuse wait 6s",
    );
    }
}
