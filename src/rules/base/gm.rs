//! What the GM can do to a creature at any time.

use itertools::Itertools;

use super::{budget, conditions, damage, dying, forced, hands, routes};
use crate::{
    battle::{Creature, Displacement, Event, Life, Until, Whereabouts},
    command::{Ailment, Command, CreatureId, Edit},
    content::Condition,
    rules::{Ctx, Flow, Refusal, Verdict, then},
};

pub fn edit(who: Creature, edit: &Edit) -> Verdict {
    check(who, edit)?;
    let (id, change) = (who.id, edit.clone());
    logged(who, edit, move |ctx| resolve(ctx, id, change))
}

/// Makes a change under a heading that says the GM made it.
pub fn logged(who: Creature, edit: &Edit, change: impl FnOnce(&mut Ctx) -> Flow + 'static) -> Verdict {
    let line = Command::Edit(who.id, edit.clone()).print(who.world);
    then(move |ctx| {
        ctx.emit(Event::Edited { line });
        change(ctx)
    })
}

fn check(who: Creature, edit: &Edit) -> Result<(), Refusal> {
    budget::must_be_present(who)?;
    let (name, life) = (who.name().clone(), who.health().life);
    match *edit {
        Edit::Revive => Refusal::unless(life != Life::Up, || Refusal::NotDead(name)),
        Edit::Place(place) => routes::must_have_room(who, who.on_foot().moved_to(place)),
        Edit::Give(Ailment::Injury) | Edit::Clear(Ailment::Injury) => {
            Err(Refusal::SwitchedOff("lingering-injuries"))
        }
        Edit::Trigger => Err(Refusal::Because(name, "has nothing readied")),
        Edit::Push(..) | Edit::Send(_) | Edit::Remove => Ok(()),
        Edit::Clear(Ailment::Condition(Condition::Unconscious)) => {
            Refusal::unless(life == Life::Up, || Refusal::NoHitPoints(name))
        }
        Edit::Clear(Ailment::Condition(Condition::Prone)) if who.is(Condition::Unconscious) => {
            Err(Refusal::Is(name, Condition::Unconscious))
        }
        Edit::Damage(..) | Edit::Heal(_) | Edit::Give(_) | Edit::Clear(_) => budget::must_be_alive(who),
    }
}

fn resolve(ctx: &mut Ctx, who: CreatureId, edit: Edit) -> Flow {
    const CAUSE: &str = "by the GM";
    let position = ctx.creature(who).position();
    match edit {
        Edit::Damage(points, kind) => damage::hurt(ctx, who, &[(kind, points)], false)?,
        Edit::Heal(points) => dying::heal(ctx, who, points, "healed"),
        Edit::Revive => dying::revive(ctx, who)?,
        Edit::Give(Ailment::Condition(condition)) => conditions::give(ctx, who, condition, Until::Cleared),
        Edit::Give(Ailment::Exhaustion) => conditions::exhaust(ctx, who, CAUSE),
        Edit::Clear(Ailment::Condition(condition)) => conditions::clear(ctx, who, condition),
        Edit::Clear(Ailment::Exhaustion) => conditions::refresh(ctx, who, CAUSE),
        Edit::Place(place) => forced::place(ctx, who, place.into())?,
        Edit::Push(direction, feet) => forced::push(ctx, who, direction.into(), feet)?,
        Edit::Send(feet) => forced::place(ctx, who, position.away_by(feet))?,
        Edit::Give(Ailment::Injury) | Edit::Clear(Ailment::Injury) | Edit::Trigger => {}
        Edit::Remove => {
            for item in ctx.creature(who).items().map(|item| item.id).collect_vec() {
                hands::put(ctx, item, Whereabouts::Gone);
            }
            ctx.notify(|hooks| &hooks.uprooted, (who, Displacement::Placed))?;
            ctx.emit(Event::Removed { who });
        }
    }
    Ok(())
}
