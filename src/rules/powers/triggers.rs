//! Powers that something else sets off: reactions, auras, regeneration and the like.

use itertools::Itertools;

use super::{
    expiry,
    facts::{Facts, Situation},
    influence::Vessel,
    known::{Known, Working, known},
    perform, price,
    targets::{self, Targets},
};
use crate::{
    battle::{Creature, Life, Lookup},
    command::{Answer, CreatureId, Topic},
    content::{Aimed, Cue},
    rules::{Ctx, Flow, base::damage::Wound, hooks::Rulebook},
};

/// How deep triggers may set each other off, and how many may follow from one.
const DEEPEST: u32 = 32;
const MOST_IN_A_CHAIN: u32 = 1000;

/// The chain of triggers now under way.
#[derive(Default)]
pub struct Chain {
    depth: u32,
    length: u32,
}

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.turn_began.push(turn_began);
    book.hooks.turn_ended.push(|ctx, who| fire_from(ctx, who, Cue::TurnEnd, |_| true));
    book.hooks.wounded.push(wounded);
}

fn turn_began(ctx: &mut Ctx, who: CreatureId) -> Flow {
    expiry::sweep(ctx, who)?;
    fire_from(ctx, who, Cue::TurnStart, |_| true)?;
    if ctx.field().repertoire().cues.contains(Cue::SourceTurnStart) {
        let theirs = ctx.field().living().flat_map(|bearer| {
            bearer
                .statuses()
                .iter()
                .filter(|status| status.origin.by == who)
                .map(move |status| (bearer.id, Vessel::Status(status.id)))
        });
        for (bearer, status) in theirs.collect_vec() {
            fire_from(ctx, bearer, Cue::SourceTurnStart, |vessel| vessel == status)?;
        }
    }
    witness(ctx, who, Cue::NearTurnStart, &Facts::default(), |onlooker| onlooker.id != who).map(drop)
}

fn wounded(ctx: &mut Ctx, wound: Wound) -> Flow {
    let cue = if ctx.creature(wound.who).health().life == Life::Dead { Cue::Death } else { Cue::Hurt };
    let facts =
        Facts { kinds: wound.kinds, taken: [(None, wound.taken)].into_iter().collect(), ..Facts::default() };
    fire(ctx, wound.who, cue, wound.by.filter(|&by| by != wound.who), &facts).map(drop)
}

/// Whether what set them off is prevented.
pub fn fire(
    ctx: &mut Ctx,
    who: CreatureId,
    cue: Cue,
    other: Option<CreatureId>,
    facts: &Facts,
) -> Flow<bool> {
    let armed = gather(ctx, who, cue, other, facts, |_| true)?;
    release(ctx, armed, facts)
}

pub fn fire_from(ctx: &mut Ctx, who: CreatureId, cue: Cue, is_from: impl Fn(Vessel) -> bool) -> Flow {
    let facts = Facts::default();
    let armed = gather(ctx, who, cue, None, &facts, is_from)?;
    release(ctx, armed, &facts).map(drop)
}

/// Offers something that a creature does to everyone who may respond, until one prevents it.
pub fn witness(
    ctx: &mut Ctx,
    subject: CreatureId,
    cue: Cue,
    facts: &Facts,
    notices: impl Fn(Creature) -> bool,
) -> Flow<bool> {
    if !ctx.field().repertoire().cues.contains(cue) {
        return Ok(false);
    }
    let responders = ctx
        .field()
        .living()
        .filter(|&who| known(who).any(|known| known.power.on.contains(&cue)) && notices(who));
    for who in responders.map(|who| who.id).collect_vec() {
        if fire(ctx, who, cue, Some(subject), facts)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A power that has been set off and paid for.
pub struct Armed {
    pub working: Working,
    pub targets: Targets,
}

/// Those whose cue this is and whose `when` holds, cost aside.
pub fn waiting<'w>(
    who: Creature<'w>,
    cue: Cue,
    other: Option<Creature<'w>>,
    facts: &'w Facts,
) -> impl Iterator<Item = Known<'w>> {
    let any = who.repertoire().cues.contains(cue) && (who.is_alive() || cue == Cue::Death);
    any.then(|| known(who)).into_iter().flatten().filter(move |known| {
        known.power.on.contains(&cue)
            && Situation { me: who, other, facts, origin: known.inherited }.allows(&known.power.when)
    })
}

/// Asks about each that is not automatic, and pays for those that go ahead.
pub fn gather(
    ctx: &mut Ctx,
    who: CreatureId,
    cue: Cue,
    other: Option<CreatureId>,
    facts: &Facts,
    is_from: impl Fn(Vessel) -> bool,
) -> Flow<Vec<Armed>> {
    let (mut armed, mut offered) = (Vec::new(), Vec::new());
    if !ctx.field().repertoire().cues.contains(cue) {
        return Ok(armed);
    }
    while ctx.chain.depth < DEEPEST && ctx.chain.length < MOST_IN_A_CHAIN {
        // Paying for one may rule out the next, so each is looked for afresh.
        let (owner, other) = (ctx.creature(who), other.map(|other| ctx.creature(other)));
        let identity = |known: &Known| (known.vessel, std::sync::Arc::as_ptr(known.power));
        let next = waiting(owner, cue, other, facts)
            .find(|known| is_from(known.vessel) && !offered.contains(&identity(known)));
        let Some(known) = next else { break };
        offered.push(identity(&known));
        let choices = choices(known, cue, other);
        let Some((_, first)) = choices.first() else { continue };
        let answer = match known.power.is_automatic() {
            true => choices[0].0,
            false => {
                let options = choices.iter().map(|choice| choice.0).chain([Answer::No]).collect();
                ctx.ask(who, Topic::Use(first.working.origin.name.clone()), options)?
            }
        };
        if let Some((_, chosen)) = choices.into_iter().find(|choice| choice.0 == answer) {
            let power = &chosen.working.power;
            if !(cue == Cue::Hit && power.is_automatic() && power.effects.is_empty()) {
                perform::announce(ctx, &chosen.working, &chosen.targets, !cue.stands_alone());
            }
            price::pay(ctx, &chosen.working)?;
            armed.push(chosen);
        }
    }
    Ok(armed)
}

/// The ways in which it can be paid for and aimed: one for each slot that would make a difference.
fn choices(known: Known, cue: Cue, other: Option<Creature>) -> Vec<(Answer, Armed)> {
    let (owner, power) = (known.owner, known.power);
    let arm = |slot| {
        let working = price::afford(known, slot).ok()?;
        let named = if cue.concerns_another() || power.aimed() != Aimed::Nowhere { other? } else { owner };
        let targets = match power.aimed() {
            Aimed::Nowhere if power.area.is_none() => {
                Targets { creatures: vec![named.id], ..Targets::default() }
            }
            _ => targets::aim(owner, &working, &[named.id.into()]).ok()?,
        };
        let is_pointless = power.area.is_none() && (working.spares(named) || !working.can_affect(named));
        (!is_pointless).then_some(Armed { working, targets })
    };
    match known.least_slot().filter(|_| power.grows_with_slot()) {
        Some(_) => {
            price::slots_for(known).filter_map(|slot| Some((Answer::Slot(slot), arm(Some(slot))?))).collect()
        }
        None => Vec::from_iter(arm(None).map(|armed| (Answer::Yes, armed))),
    }
}

pub fn release(ctx: &mut Ctx, armed: Vec<Armed>, facts: &Facts) -> Flow<bool> {
    armed.into_iter().try_fold(false, |prevented, Armed { working, targets }| {
        ctx.chain = Chain { depth: ctx.chain.depth + 1, length: ctx.chain.length + 1 };
        let outcome = perform::perform(ctx, working, targets, facts);
        ctx.chain.depth -= 1;
        if ctx.chain.depth == 0 {
            ctx.chain.length = 0;
        }
        Ok(outcome? || prevented)
    })
}
