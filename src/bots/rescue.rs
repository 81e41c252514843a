//! Saving a dying ally.

use super::{
    approach::{self, Advance},
    is_allowed, powers,
};
use crate::{
    battle::{Countdown, Creature, Incantation, Life, Lookup},
    command::Act,
    content::Condition,
    grid::Feet,
    rules,
};

/// What it does for the dying, if that falls to it. With no act, it keeps its action until it can help.
pub fn rescue(who: Creature) -> Option<Option<Act>> {
    let allies = || who.field().living().filter(|ally| ally.side() == who.side());
    let dying =
        || allies().filter(|ally| ally.health().life == Life::Dying && ally.get::<Countdown>().is_some());
    if let Some(bind) = dying().map(|ally| Act::Bind(ally.id)).find(|bind| is_allowed(who, bind)) {
        return Some(Some(bind));
    }
    let nearest_to = |patient: Creature| {
        let free = allies().filter(|&ally| is_free(ally) && ally.space().shares_map(patient.space()));
        free.min_by_key(|ally| who.field().distance(ally.space(), patient.space())).map(|ally| ally.id)
    };
    let patient = dying().find(|&patient| nearest_to(patient) == Some(who.id))?;
    if who.field().reaches(Feet::SQUARE, who.space(), patient.space()) {
        return Some(powers::best(who, &[], || 0.0));
    }
    let act = match approach::advance(who, &[patient], Feet::SQUARE)? {
        Advance::Now(act) => act,
        Advance::OutOfBreath => Act::Dash(None),
    };
    Some(is_allowed(who, &act).then_some(act))
}

/// A healer steps up to a dying ally whom it can reach this turn.
pub fn bring_healing(who: Creature) -> Option<Act> {
    let is_dying = |ally: &Creature| ally.health().life == Life::Dying && ally.side() == who.side();
    let reach = || rules::movement_left(who) + Feet::SQUARE;
    let patient = who
        .field()
        .living()
        .filter(is_dying)
        .find(|ally| who.field().within(reach(), who.space(), ally.space()))?;
    let must_go = !patient.space().adjoins(who.space()) && is_free(who) && powers::can_heal_another(who);
    match must_go.then(|| approach::advance(who, &[patient], Feet::SQUARE))?? {
        Advance::Now(act) => is_allowed(who, &act).then_some(act),
        Advance::OutOfBreath => None,
    }
}

fn is_free(who: Creature) -> bool {
    rules::bar(who, None).is_none()
        && rules::speed(who) > Feet::ZERO
        && who.conditions().is_disjoint(Condition::Fleeing | Condition::Frightened)
        && who.steed().is_none()
        && who.get::<Incantation>().is_none()
        && !rules::is_engaged(who)
}
