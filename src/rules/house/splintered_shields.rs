//! `splintered-shields`: a shield is destroyed, and the hit does nothing.

use bevy_ecs::prelude::*;
use enumset::EnumSet;

use crate::{
    battle::{Battlefield, Census, Creature, Event, Identity, Item, Lookup, Statuses, Whereabouts},
    command::{Answer, CreatureId, Topic},
    content::{Base, Property, RuleSet, Trait},
    names::Name,
    rules::{
        Blow, Ctx, Flow,
        base::{conditions, hands},
        hooks::{Rank, Rulebook},
        powers::statuses,
    },
};

const BEREFT: &str = "no shield";

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.splintered_shields {
        book.hooks.averting.push(splinter);
        book.hooks.topics.push(|who| shield(who).map(|_| Topic::Splinter));
        book.stand(Rank::Grip, rearmed, |ctx, who| {
            statuses::end_where(ctx, who, "it has another", |status| status.gives.name.folded() == BEREFT)
        })
        .only_if(Census::has::<Statuses>);
    }
}

fn shield(who: Creature<'_>) -> Option<Item<'_>> {
    who.hands().into_iter().flatten().find(|item| item.kind().has(Property::Strapped))
}

fn splinter(ctx: &mut Ctx, blow: &Blow, points: u32) -> Flow<bool> {
    let (who, bearer) = (blow.target, ctx.creature(blow.target));
    let Some(shield) = shield(bearer).filter(|_| !conditions::is_incapacitated(bearer)).map(|item| item.id)
    else {
        return Ok(false);
    };
    if ctx.ask_about(who, Topic::Splinter, points, vec![Answer::Yes, Answer::No])? == Answer::No {
        return Ok(false);
    }
    ctx.emit(Event::Averted {
        who,
        why: format!("Splintered shields: {}'s shield takes the blow", ctx.name(who)).into(),
    });
    hands::put(ctx, shield, Whereabouts::Gone);
    // Its AC was given with the shield counted.
    let worth = if ctx.field().rules().base == Base::OldSchool { 1 } else { 2 };
    let give = format!("-{worth} to ac").parse().into_iter().collect();
    statuses::decree(ctx, who, Trait { name: Name::new(BEREFT), give, ..Trait::default() }, EnumSet::new());
    Ok(true)
}

fn rearmed(field: Battlefield, bearers: Query<(&Identity, &Statuses)>) -> Option<CreatureId> {
    let bereft = bearers
        .iter()
        .filter(|(_, statuses)| statuses.iter().any(|status| status.gives.name.folded() == BEREFT));
    bereft.map(|(identity, _)| identity.id).filter(|&who| shield(field.creature(who)).is_some()).min()
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn the_shield_may_be_kept_or_spent_with_its_armour_and_stops_what_the_hit_would_bring() {
        Trial::new("extends = 'phased'").hero("Ana A1", "ac = 15; holding = ['mace', 'shield']; carrying = ['shield']").foe("Orc B1", "").foe("Ghoul A2", "base = 'ghoul'").logs(
            "dice Orc attack 19; dice Orc damage 2; choose Ana splinter no; attack Orc Ana; expect Ana hp 8
             dice Ghoul attack 19; attack Ghoul Ana; expect Ana hp 8; expect Ana not paralyzed; expect Ana ac 14
             take Ana shield; expect Ana ac 15",
            &["Ghoul attacks Ana: Averted", "no shield (-1 to AC)"],
        );
    }
}
