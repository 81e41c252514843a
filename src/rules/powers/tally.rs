//! Limited uses: spending them, and how they come back.

use itertools::Itertools;

use super::known::{Known, Working};
use crate::{
    battle::{Battlefield, Creature, Event, Lookup, Origin, Outlay, Regained, Tally},
    command::{CreatureId, Purpose},
    content::{Period, Power, Seconds, Uses},
    dice::Dice,
    names::Name,
    rules::{Ctx, Flow, hooks::Rulebook},
};

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.turn_began.push(recharge);
    book.hooks.lull.push(catch_breath);
}

/// Those that have not come back.
fn outlays(who: Creature<'_>) -> impl Iterator<Item = &Outlay> {
    who.get::<Tally>().into_iter().flat_map(|tally| tally.iter()).filter(move |outlay| match outlay.back {
        Regained::AfterTurn { .. } => this_turn(who.field()) == Some(outlay.back),
        Regained::AfterRound { lap } => who.budget().lap == lap,
        Regained::At(time) => who.field().now() < time,
        Regained::With(casting) => who.statuses().iter().any(|status| status.origin.casting == casting),
        Regained::OnRoll(_) | Regained::OnRest => true,
    })
}

pub fn spent(who: Creature, of: &str) -> u32 {
    outlays(who)
        .filter(|outlay| outlay.of.folded() == of)
        .fold(0, |sum, outlay| sum.saturating_add(outlay.count))
}

fn pool<'a>(power: &'a Power, name: &'a Name) -> &'a Name {
    power.pool.as_ref().unwrap_or(name)
}

/// None for a power with no limit.
pub fn uses_left(known: Known) -> Option<u32> {
    let most = match *known.power.uses.as_deref()? {
        Uses::Per(count, _) => count.into(),
        Uses::Recharge(_) => 1_u32,
        Uses::AtWill => return None,
    };
    Some(most.saturating_sub(spent(known.owner, pool(known.power, known.name).folded())))
}

/// Out of combat there are no turns, so what comes back with them is never spent.
pub fn this_turn(field: Battlefield) -> Option<Regained> {
    let fight = field.fight();
    // Where rounds have phases, all turns begin and end together.
    fight
        .acting
        .or(fight.part.map(|_| CreatureId::default()))
        .map(|of| Regained::AfterTurn { lap: fight.lap, of })
}

pub fn this_round(who: Creature) -> Option<Regained> {
    who.field().fight().is_on().then(|| Regained::AfterRound { lap: who.budget().lap })
}

pub fn spend_use(ctx: &mut Ctx, Working { user, power, origin: Origin { name, casting, .. }, .. }: &Working) {
    let (field, Some(&uses)) = (ctx.field(), power.uses.as_deref()) else { return };
    let back = match uses {
        Uses::Per(_, Period::Turn) => this_turn(field),
        Uses::Per(_, Period::Round) => this_round(field.creature(*user)),
        Uses::Per(_, Period::Rest) => Some(Regained::OnRest),
        Uses::Per(_, Period::Day) => Some(Regained::At(field.now() + Seconds::DAY)),
        Uses::Per(_, Period::Casting) => Some(Regained::With(*casting)),
        Uses::Recharge(least) => Some(Regained::OnRoll(least)),
        Uses::AtWill => None,
    };
    spend(ctx, *user, pool(power, name).clone(), 1, back);
}

pub fn spend(ctx: &mut Ctx, who: CreatureId, of: Name, count: u32, back: Option<Regained>) {
    if let Some(back) = back {
        let tally = outlays(ctx.creature(who)).cloned().chain([Outlay { of, count, back }]).collect();
        ctx.emit(Event::TallySet { who, tally });
    }
}

pub fn regain(ctx: &mut Ctx, who: CreatureId, is_back: impl Fn(&Outlay) -> bool) {
    if ctx.creature(who).get::<Tally>().is_some() {
        let tally = outlays(ctx.creature(who)).filter(|outlay| !is_back(outlay)).cloned().collect();
        ctx.emit(Event::TallySet { who, tally });
    }
}

fn recharge(ctx: &mut Ctx, who: CreatureId) -> Flow {
    for outlay in outlays(ctx.creature(who)).cloned().collect_vec() {
        let Regained::OnRoll(least) = outlay.back else { continue };
        let die = ctx.roll(who, Purpose::Recharge, Dice::new(1, 6))?;
        let is_back = die[0] >= least.into();
        ctx.begin(
            who,
            format!("{} its {}", if is_back { "regains" } else { "has yet to regain" }, outlay.of),
        );
        ctx.note(format!("Recharge: d6 {die}, needing {least}"));
        if is_back {
            regain(ctx, who, |other| *other == outlay);
        }
    }
    Ok(())
}

/// Between fights, whatever comes back by the turn has time to.
fn catch_breath(ctx: &mut Ctx, (): ()) -> Flow {
    for who in ctx.field().creatures().map(|who| who.id).collect_vec() {
        regain(ctx, who, |outlay| {
            matches!(
                outlay.back,
                Regained::AfterTurn { .. } | Regained::AfterRound { .. } | Regained::OnRoll(_)
            )
        });
    }
    Ok(())
}
