//! What is left of a casting, on creatures and on the map: finding it, and ending it all together.

use itertools::Itertools;

use super::{
    known::Working,
    statuses::{deadline, end_where, plain},
    targets::Targets,
    zones,
};
use crate::{
    battle::{Battlefield, Concentrating, Cost, Creature, Event, Focus, Lookup, Origin, Serial, Status},
    content::{Knack, Trait},
    names::Name,
    rules::{
        Ctx, Flow, Refusal, Verdict,
        base::{budget, concentration},
        require, then,
    },
};

/// Keeps the time of a spell that the GM resolves, if nothing else does.
pub fn mark_time(ctx: &mut Ctx, working: &Working, targets: &Targets) {
    let Working { user, power, origin, .. } = working;
    let (Some(lasts), Some(_)) = (&power.lasts, &power.note) else { return };
    if is_kept(ctx.field(), origin.casting) || !power.effects.is_empty() {
        return;
    }
    for &who in if targets.creatures.is_empty() { std::slice::from_ref(user) } else { &targets.creatures } {
        let gives = Trait { name: origin.name.clone(), note: power.note.clone(), ..Trait::default() };
        let status =
            Status { until: deadline(ctx.field(), **lasts, *user, who), ..plain(ctx.field(), origin, gives) };
        ctx.emit(Event::StatusSet { who, status: Box::new(status) });
    }
}

/// Whatever is left of one casting.
pub fn remains<'w>(field: impl Lookup<'w>, casting: Serial) -> impl Iterator<Item = &'w Origin> {
    let field = field.field();
    let statuses = field.creatures().flat_map(Creature::statuses).map(|status| &status.origin);
    statuses
        .chain(field.zones().iter().map(|zone| &zone.origin))
        .filter(move |origin| origin.casting == casting)
}

fn is_kept(field: Battlefield, casting: Serial) -> bool {
    remains(field, casting).any(|origin| origin.concentration || origin.slot.is_some())
}

/// Nobody goes on concentrating on a spell of which nothing is left.
pub fn let_go_if_spent(ctx: &mut Ctx, origin: &Origin) {
    if origin.concentration && !is_kept(ctx.field(), origin.casting) {
        concentration::finish(ctx, origin.by, Focus::Casting(origin.casting));
    }
}

pub fn is_abandoned(field: Battlefield, origin: &Origin) -> bool {
    origin.concentration
        && field.creature(origin.by).get() != Some(&Concentrating(Focus::Casting(origin.casting)))
}

/// Ends everything of some castings, on whoever bears it and on the map.
pub fn end_castings(ctx: &mut Ctx, castings: Vec<Serial>, cause: &'static str) -> Flow {
    for who in ctx.field().creatures().map(|who| who.id).collect_vec() {
        end_where(ctx, who, cause, |status| castings.contains(&status.origin.casting))?;
    }
    castings.into_iter().for_each(|casting| zones::end(ctx, casting, cause));
    Ok(())
}

/// Each casting of its own of which something is left.
pub fn made_by(who: Creature<'_>) -> impl Iterator<Item = &Origin> {
    let statuses = who
        .field()
        .creatures()
        .flat_map(Creature::statuses)
        .filter(|status| !status.gives.has(Knack::Inured));
    let origins =
        statuses.map(|status| &status.origin).chain(who.field().zones().iter().map(|zone| &zone.origin));
    origins.filter(move |origin| origin.by == who.id).unique_by(|origin| origin.casting.0)
}

/// Ending concentration is free at any time. Any other spell of its own takes an action.
pub fn dismiss(who: Creature, name: Option<&Name>) -> Verdict {
    let id = who.id;
    let Some(name) = name else {
        let is_a_spell = matches!(who.get(), Some(Concentrating(Focus::Casting(_) | Focus::Unfinished)));
        require(is_a_spell, who, "is not concentrating on a spell")?;
        return then(move |ctx| {
            ctx.begin(id, "stops concentrating");
            ctx.emit(Event::ConcentrationChanged { who: id, on: None });
            Ok(())
        });
    };
    let found = made_by(who).filter(|origin| origin.name == *name).collect_vec();
    let first = found.first().ok_or_else(|| Refusal::Lacks(who.name().clone(), name.clone()))?;
    let cost = if first.concentration { None } else { Some(budget::afford(who, Cost::Action)?) };
    let (deed, castings) =
        (format!("ends {}", first.name), found.iter().map(|origin| origin.casting).collect());
    then(move |ctx| {
        cost.into_iter().for_each(|cost| ctx.spend(id, cost));
        ctx.begin(id, deed);
        end_castings(ctx, castings, "dismissed")
    })
}
