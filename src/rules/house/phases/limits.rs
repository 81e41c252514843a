//! What each phase allows.

use itertools::Itertools;

use crate::{
    battle::{Budget, Cost, Creature, Event, Life, Lookup, Made},
    command::{Act, Command, Part, Phase},
    grid::Feet,
    rules::{
        Ctx, Refusal,
        base::{attack, blow, budget, turns, weapons},
        check,
        hooks::Rulebook,
        offers::offer_power,
        old_school::charging,
        powers::known,
    },
};
pub(super) fn install(book: &mut Rulebook) {
    let hooks = &mut book.hooks;
    hooks.bars.push(|who, act| refusal(who, phase_of(who)?, act?));
    hooks.strikes.push(|who, ranged| strike_refusal(who, phase_of(who)?, ranged));
    hooks.leashes.push(|who, speed| match who.field().fight().part?.phase {
        Phase::Movement => Some(speed / 2),
        Phase::Charges if !charging::is_engaged(who) => None,
        _ => Some(Feet::ZERO),
    });
    hooks.struck.push(|ctx, strike| {
        let (who, budget) = (strike.blow.who, ctx.creature(strike.blow.who).budget());
        if strike.blow.ranged && strike.blow.facts.slot.is_none() && !budget.has_shot {
            ctx.account(Event::BudgetSet { who, budget: Budget { has_shot: true, ..budget } });
        }
        Ok(())
    });
}

/// None in another side's part, where all that it can do is react.
fn phase_of(who: Creature) -> Option<Phase> {
    who.field().fight().part.filter(|_| turns::has_the_turn(who)).map(|part| part.phase)
}

fn engaged(who: Creature) -> Option<Refusal> {
    charging::is_engaged(who)
        .then(|| Refusal::Because(who.name().clone(), "is engaged, and waits for the melee"))
}

fn refusal(who: Creature, phase: Phase, act: &Act) -> Option<Refusal> {
    use Phase::*;
    match (act, phase) {
        (Act::Dash(_), _) => Some(Refusal::Rule("a round of phases holds one move, and no more")),
        (Act::Charge(_), Charges) => None,
        (Act::Charge(_), _) => Some(Refusal::Rule("charging waits for the charges phase")),
        (Act::Move(_) | Act::Fly(_) | Act::Stand | Act::Disengage | Act::Mount(_) | Act::Dismount(_), _) => {
            match phase {
                Movement => None,
                Charges => engaged(who),
                _ => Some(Refusal::Rule("moving waits for the movement and charges phases")),
            }
        }
        (Act::Cast(_) | Act::Use(_), Missiles) | (Act::Use(_) | Act::Escape, Melee) => None,
        (Act::Cast(_) | Act::Use(_), SlowSpells) => engaged(who),
        (Act::Cast(_) | Act::Use(_), _) => {
            Some(Refusal::Rule("that waits for the missiles and slow spells phases"))
        }
        (Act::Grapple(_) | Act::Shove(..) | Act::Escape, _) => strike_refusal(who, phase, false),
        _ => None,
    }
}

fn strike_refusal(who: Creature, phase: Phase, ranged: bool) -> Option<Refusal> {
    match (ranged, phase) {
        (true, Phase::Missiles) | (false, Phase::Melee) => None,
        (true, Phase::SlowSpells) => engaged(who),
        (true, _) => Some(Refusal::Rule("shooting waits for the missiles and slow spells phases")),
        (false, _) => Some(Refusal::Rule("melee attacks wait for the melee phase")),
    }
}

/// A shot leaves time for a second, if the archer has not moved, or for a blow in the melee.
pub(super) fn renew_actions(ctx: &mut Ctx, Part { phase, .. }: Part) {
    for (who, budget) in turns::movers(ctx.field()).map(|who| (who.id, who.budget())).collect_vec() {
        if budget.has_shot
            && (phase == Phase::Melee || phase == Phase::SlowSpells && budget.moved == Feet::ZERO)
        {
            let budget = Budget {
                has_shot: false,
                spent: budget.spent - Cost::Action,
                attacks_left: 0,
                made: Made::default(),
                ..budget
            };
            ctx.emit(Event::BudgetSet { who, budget });
        }
    }
}

/// Whether the phase is of any use to it. Doors and packs can wait for one that is.
pub(super) fn has_a_choice(who: Creature) -> bool {
    let (Some(phase), false) = (phase_of(who), budget::is_out_of_action(who)) else { return false };
    let is_allowed = |act| check(who.field(), &Command::Act(who.id, act)).is_ok();
    let can_strike = || {
        let mut armed = weapons::weapons(who).filter(|&weapon| attack::may_wield(who, weapon).is_ok());
        armed.any(|weapon| who.foes().any(|foe| blow::aim(who, foe, weapon).is_ok()))
    };
    let has_a_power = || {
        let mut powers =
            known::callable(who).filter(|known| known.power.on.is_empty() && !known.power.is_weapon());
        powers.any(|known| offer_power(known, None).refusal.is_none())
    };
    let can_bind = || {
        who.field()
            .living()
            .any(|other| other.health().life == Life::Dying && is_allowed(Act::Bind(other.id)))
    };
    match phase {
        Phase::Movement | Phase::Charges => {
            budget::can_walk(who) && budget::movement_left(who) >= Feet::SQUARE
        }
        Phase::Spells | Phase::Morale => false,
        _ if budget::bar(who, None).is_some() => false,
        Phase::Missiles | Phase::SlowSpells => can_strike() || has_a_power() || can_bind(),
        Phase::Melee => can_strike() || is_allowed(Act::Escape) || can_bind(),
    }
}
