//! Spells that are begun in one phase and finish in a later, unless the caster is hurt first.

use bevy_ecs::prelude::*;

use crate::{
    battle::{Battlefield, Census, Creature, Event, Identity, Incantation, Lookup, Origin, Serial, Space},
    command::{Call, CreatureId, Phase},
    content::{Knack, Takes},
    names::fold,
    rules::{
        Ctx, Flow, Verdict,
        base::{budget, turns},
        hooks::{Rank, Rulebook},
        powers::{
            facts::Facts, influence, influence::Vessel, known::Working, perform, price, targets, zones,
        },
        then,
    },
};

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.acts.push(|who, act| begin(who, act.as_call()?));
    book.hooks.wounded.push(|ctx, wound| {
        spoil(ctx, wound.who, "it is hurt");
        Ok(())
    });
    book.stand(Rank::Chanting, due, finish).only_if(Census::has::<Incantation>);
}

fn finishes_in(level: u8) -> Phase {
    match level {
        0..3 => Phase::Missiles,
        3..7 => Phase::Spells,
        _ => Phase::SlowSpells,
    }
}

/// None for whatever takes effect at once.
fn begin(who: Creature, (call, as_spell): (&Call, bool)) -> Option<Verdict> {
    let now = who.field().fight().part.filter(|_| turns::has_the_turn(who) && !who.is_forced)?.phase;
    let (working, _) = perform::prepare(who, call, as_spell).ok()?;
    let phase = finishes_in(working.power.level.filter(|_| working.power.takes() == Takes::Action)?);
    (phase > now).then(|| {
        targets::aim(who, &working, &call.targets)?;
        let Working { power, origin, .. } = working.clone();
        let (who, incantation) =
            (who.id, Incantation { power, origin, targets: call.targets.clone(), phase });
        then(move |ctx| {
            ctx.begin(who, format!("begins {}", incantation.origin.name));
            ctx.note(format!(
                "Phases: it takes effect in {}, and is lost if the caster is hurt first",
                fold(phase.into())
            ));
            ctx.emit(Event::IncantationSet { who, incantation: Some(Box::new(incantation)) });
            price::pay(ctx, &working)
        })
    })
}

fn spoil(ctx: &mut Ctx, who: CreatureId, cause: &str) {
    if let Some(name) = ctx.creature(who).get::<Incantation>().map(|spell| spell.origin.name.clone()) {
        ctx.emit(Event::IncantationSet { who, incantation: None });
        ctx.emit(Event::Spoiled {
            who,
            why: format!("{}'s {name} is lost, since {cause}", ctx.name(who)).into(),
        });
    }
}

fn hindrance(who: Creature) -> Option<String> {
    let is_silenced = influence::has(who, Knack::Silence) || influence::has(who, Knack::NoSpells);
    let refusal = budget::bar(who, None).map(|refusal| refusal.to_string());
    refusal
        .or(is_silenced.then(|| "it cannot speak the words".into()))
        .or((!who.field().fight().is_on()).then(|| "the fight is over".into()))
}

fn due(field: Battlefield, casters: Query<(&Identity, &Incantation)>) -> Option<CreatureId> {
    let is_due = |(identity, spell): &(&Identity, &Incantation)| {
        let (who, phase) = (field.creature(identity.id), field.fight().part.map(|part| part.phase));
        hindrance(who).is_some() || phase == Some(spell.phase) && turns::has_the_turn(who)
    };
    casters.iter().filter(is_due).map(|(identity, _)| identity.id).min()
}

fn working(caster: Creature, spell: &Incantation) -> Working {
    let origin = Origin { casting: Serial::next(caster.world), ..spell.origin.clone() };
    let power = spell.power.clone();
    Working { user: caster.id, power, vessel: Vessel::Innate, origin, point: None, is_forced: false }
}

/// Whether a harmful spell that its own side has begun will fall on a space.
pub fn is_in_harms_way(who: Creature, space: Space) -> bool {
    let area = |caster: Creature| {
        let spell = caster.get::<Incantation>().filter(|spell| spell.power.is_harmful())?;
        targets::aim(caster, &working(caster, spell), &spell.targets).ok()?.area
    };
    let allies = who.field().living().filter(|ally| ally.side() == who.side());
    who.field().census().has::<Incantation>()
        && who.field().fight().part.is_some()
        && allies.filter_map(area).any(|area| zones::takes_in(who.field(), area, space))
}

fn finish(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let caster = ctx.creature(who);
    let Some(spell) = caster.get::<Incantation>() else { return Ok(()) };
    let working = working(caster, spell);
    match hindrance(caster).map_or_else(
        || targets::aim(caster, &working, &spell.targets).map_err(|refusal| refusal.to_string()),
        Err,
    ) {
        Ok(targets) => {
            ctx.emit(Event::IncantationSet { who, incantation: None });
            perform::announce(ctx, &working, &targets, false);
            perform::perform(ctx, working, targets, &Facts::default()).map(drop)
        }
        Err(cause) => {
            spoil(ctx, who, &cause);
            Ok(())
        }
    }
}
