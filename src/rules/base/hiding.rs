//! Hide and Search, and being found. A creature is hidden from all of its foes or from none, since
//! they tell each other what they notice.

use bevy_ecs::prelude::*;
use itertools::Itertools;

use super::{
    budget, conditions, cover,
    rolls::{self, Tested},
    sight, stances,
};
use crate::{
    battle::{Battlefield, Census, Conditions, Cost, Creature, Event, Identity, Lookup, Stealth, Until},
    command::CreatureId,
    content::{Aptitude, Condition, Knack, Skill},
    dice::Edge,
    grid::{Cover, Light},
    rules::{
        Ctx, Flow, Refusal, Verdict,
        hooks::{Rank, Rulebook},
        then,
    },
};

const STEALTH: Aptitude = Aptitude::Skill(Skill::Stealth);
const PERCEPTION: Aptitude = Aptitude::Skill(Skill::Perception);

pub(super) fn install(book: &mut Rulebook) {
    book.stand(Rank::Hiding, exposed, |ctx, (who, foe)| {
        ctx.note(format!("{} has a clear view of {}", ctx.name(foe), ctx.name(who)));
        reveal(ctx, who, "");
        Ok(())
    })
    .only_if(Census::has::<Stealth>);
}

/// 10 and its modifiers, with 5 more or less for advantage or disadvantage.
pub fn passive(who: Creature, aptitude: Aptitude) -> i32 {
    let test = rolls::test(who, Tested::Check(aptitude));
    10 + test.modifiers.total()
        + match test.edge() {
            Edge::Advantage => 5,
            Edge::Even => 0,
            Edge::Disadvantage => -5,
        }
}

fn stealth(who: Creature) -> i32 {
    who.get::<Stealth>().map_or_else(|| passive(who, STEALTH), |stealth| stealth.0)
}

/// A foe that can see it, with less than this much cover from walls.
fn watcher(who: Creature<'_>, enough: Cover) -> Option<Creature<'_>> {
    who.foes().find(|&foe| {
        sight::view(foe, who).is_ok() && cover::of_walls(who.field(), foe.space(), who.space()) < enough
    })
}

fn must_be_out_of_view(who: Creature) -> Result<(), Refusal> {
    watcher(who, Cover::ThreeQuarters)
        .map_or(Ok(()), |foe| Err(Refusal::InPlainView(who.name().clone(), foe.name().clone())))
}

pub fn hide(who: Creature) -> Verdict {
    let cost = stances::cost(who, Knack::QuickHide)?;
    must_be_out_of_view(who)?;
    let who = who.id;
    then(move |ctx| {
        ctx.begin(who, "hides");
        stances::pay(ctx, who, cost, Knack::QuickHide);
        try_to_hide(ctx, who)
    })
}

/// It must beat the passive Perception of every foe that is awake and on its map.
pub fn try_to_hide(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let hider = ctx.creature(who);
    if let Err(refusal) = must_be_out_of_view(hider) {
        ctx.note(refusal.to_string());
        return Ok(());
    }
    let alert = hider.foes().filter(|foe| {
        foe.conditions().is_disjoint(conditions::UNAWARE) && foe.space().shares_map(hider.space())
    });
    let keenest = alert.map(|foe| (passive(foe, PERCEPTION), foe.id)).max();
    let dc = keenest.map(|(score, _)| score + 1);
    keenest.into_iter().for_each(|(score, foe)| {
        ctx.note(format!("It must beat {}'s passive Perception of {score}", ctx.name(foe)))
    });
    let roll = rolls::check(ctx, who, STEALTH, dc)?;
    if dc.is_none_or(|dc| roll.meets(dc)) {
        ctx.emit(Event::StealthSet { who, total: Some(roll.merit()) });
        conditions::give(ctx, who, Condition::Hidden, Until::Cleared);
    } else {
        reveal(ctx, who, "it is heard");
    }
    Ok(())
}

pub fn search(who: Creature) -> Verdict {
    let (cost, who) = (budget::afford(who, Cost::Action)?, who.id);
    then(move |ctx| {
        ctx.spend(who, cost);
        ctx.begin(who, "searches");
        look_about(ctx, who)
    })
}

pub fn look_about(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let seeker = ctx.creature(who);
    let hidden = seeker
        .foes()
        .filter(|foe| foe.is(Condition::Hidden) && foe.space().shares_map(seeker.space()))
        .collect_vec();
    let mut test = rolls::test(seeker, Tested::Check(PERCEPTION));
    test.disadvantage_if(
        !hidden.is_empty() && hidden.iter().all(|&foe| sight::view(seeker, foe) == Ok(Light::Dim)),
        "dim light",
    );
    let hidden = hidden.into_iter().map(|foe| (foe.id, stealth(foe))).collect_vec();
    let roll = rolls::roll_check(ctx, who, PERCEPTION, None, test)?;
    for (foe, stealth) in hidden.into_iter().filter(|&(_, stealth)| roll.meets(stealth)) {
        ctx.note(format!("{} finds {}, whose Stealth was {stealth}", ctx.name(who), ctx.name(foe)));
        reveal(ctx, foe, "");
    }
    Ok(())
}

pub fn reveal(ctx: &mut Ctx, who: CreatureId, cause: &str) {
    if ctx.creature(who).is(Condition::Hidden) {
        if !cause.is_empty() {
            ctx.note(format!("{} is noticed: {cause}", ctx.name(who)));
        }
        conditions::clear(ctx, who, Condition::Hidden);
    }
}

/// Once hidden, any cover at all will keep it so. Out of combat nobody is on the watch.
fn exposed(
    field: Battlefield,
    creatures: Query<(&Identity, &Conditions)>,
) -> Option<(CreatureId, CreatureId)> {
    let hidden = creatures
        .iter()
        .filter(|(_, conditions)| conditions.iter().any(|cause| cause.0 == Condition::Hidden));
    let stirring = hidden
        .map(|(identity, _)| field.creature(identity.id))
        .filter(|who| field.fight().is_on() && who.is_alive() && who.get::<Stealth>().is_some());
    stirring.filter_map(|who| Some((who.id, watcher(who, Cover::Half)?.id))).min()
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial() -> Trial {
        let rogue = "holding = ['shortbow']; skills = ['stealth']";
        Trial::new("")
            .rows("........ ........ .....#.. ........ ........")
            .hero("Ana G3", rogue)
            .foe("Orc A1", "hp = 50; abilities = { wis = 14 }")
    }

    #[test]
    fn hiding_needs_good_cover_and_must_beat_passive_perception() {
        trial().run("start; dice Ana check 10 11; hide Ana; expect Ana not hidden; until round 2; hide Ana; expect Ana hidden; expect Orc not sees Ana");
        trial().run("place Ana G1; refuse hide Ana");
    }

    #[test]
    fn an_attack_from_hiding_has_advantage_and_gives_it_away() {
        trial().logs(
            "dice Ana check 20; hide Ana; dice Ana attack 1 1; attack Ana Orc; expect Ana not hidden",
            &["unseen by it (hidden)"],
        );
    }

    #[test]
    fn it_is_found_by_a_search_or_a_clear_view() {
        let hide = "start; dice Ana check 15; hide Ana; end";
        trial().run(&format!("{hide}; dice Orc check 14 15; search Orc; expect Ana hidden; until round 2; end; search Orc; expect Ana not hidden"));
        trial()
            .logs(&format!("{hide}; move Orc G1; expect Ana not hidden"), &["Orc has a clear view of Ana"]);
    }
}
