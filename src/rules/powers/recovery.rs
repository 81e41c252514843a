//! Getting rid of a lasting effect: by saving again, or with an action.

use std::sync::Arc;

use super::{
    effects::{self, Subject},
    facts::Facts,
    influence::Vessel,
    known::Working,
    statuses::{end, end_where, ended_by},
};
use crate::{
    battle::{Cost, Creature, Event, Status, Until},
    command::CreatureId,
    content::{Effect, Ending},
    grid::Feet,
    rules::{
        Ctx, Flow, Refusal, Verdict,
        base::{budget, rolls},
        then,
    },
};

pub(super) fn save_again(ctx: &mut Ctx, who: CreatureId, occasion: Ending) -> Flow {
    for id in ended_by(ctx.creature(who), occasion) {
        let bearer = ctx.creature(who);
        let Some(status) = bearer.statuses().iter().find(|status| status.id == id && bearer.is_alive())
        else {
            continue;
        };
        if status.is_new {
            ctx.account(Event::StatusSet {
                who,
                status: Box::new(Status { is_new: false, ..status.clone() }),
            });
            continue;
        }
        let can_get_no_worse =
            status.worsens.iter().flat_map(Effect::conditions).any(|worse| bearer.is(worse));
        let Some(ability) = status.save.filter(|_| !can_get_no_worse) else { continue };
        let against = bearer
            .causes()
            .iter()
            .filter(|cause| cause.1 == Until::Status(id))
            .map(|cause| cause.0)
            .collect();
        let threat = Facts { against, ..Facts::of(&status.origin) };
        let throw = rolls::saving_throw(bearer, ability, status.origin.dc, &threat, |_| {});
        let (name, worse, origin) =
            (status.gives.name.to_string(), status.worsens.clone(), status.origin.clone());
        if occasion == Ending::Save {
            ctx.begin(who, format!("tries to shake off {name}"));
        }
        if rolls::roll_save(ctx, who, name, throw)?.0 {
            end(ctx, who, id, "it saved")?;
        } else if !worse.is_empty() {
            let subject = Subject { who, facts: Facts::of(&origin), rests_on: None };
            let working = Working {
                user: origin.by,
                power: Arc::default(),
                vessel: Vessel::Status(id),
                origin,
                point: None,
                is_forced: false,
            };
            effects::apply_all(ctx, &working, &worse, &[subject])?;
            end(ctx, who, id, "it grows worse")?;
        }
    }
    Ok(())
}

/// The first of its statuses that an action can end.
pub fn snare(who: Creature<'_>) -> Option<&Status> {
    who.statuses().iter().find(|status| status.escape.is_some() || status.ends.contains(Ending::Action))
}

/// An action to get oneself, or a neighbour, out of something.
pub fn free(who: Creature, victim: Creature) -> Verdict {
    if who.id != victim.id {
        budget::must_reach(who, victim, Feet::SQUARE)?;
    }
    let status = snare(victim)
        .ok_or_else(|| Refusal::Because(victim.name().clone(), "has nothing to be freed from"))?;
    let (cost, snare, escape, dc) =
        (budget::afford(who, Cost::Action)?, status.gives.clone(), status.escape, status.origin.dc);
    let deed = if who.id == victim.id {
        format!("struggles against {}", status.gives.name)
    } else {
        format!("frees {} from {}", victim.name(), status.gives.name)
    };
    let (who, victim) = (who.id, victim.id);
    then(move |ctx| {
        ctx.spend(who, cost);
        ctx.begin(who, deed);
        let roll = escape.map(|aptitude| rolls::check(ctx, who, aptitude, Some(dc))).transpose()?;
        // Wounds that have stacked up are closed together.
        let is_freed = roll.is_none_or(|roll| roll.meets(dc));
        end_where(ctx, victim, "freed", |status| is_freed && status.gives == snare)
    })
}
