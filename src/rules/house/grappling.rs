//! `grappling`: taking hold by the SRD's contest, or by an unarmed hit; dragging; and escape.

use bevy_ecs::prelude::*;

use crate::{
    battle::{Cost, Creature, Displacement, Event, Grappled, Identity, Lookup, Position, Space, Until},
    command::{Act, CreatureId},
    content::{Ability, Aptitude, Condition, Grappling, RuleSet, Skill},
    grid::{Feet, Point},
    rules::{
        Aiming, Blow, Choice, Ctx, Flow, Offer, Refusal, Verdict, Weapon,
        base::{
            attack::{self, Strike},
            blow, budget, conditions, forced, hands, rolls,
        },
        hooks::{Rank, Rulebook},
        require, then,
    },
};

const ATHLETICS: Aptitude = Aptitude::Skill(Skill::Athletics);

pub(super) fn install(book: &mut Rulebook, _: &RuleSet) {
    book.hooks.acts.push(judge);
    book.hooks.offers.push(offer);
    book.hooks
        .burdens
        .push(|who| who.captives().any(|held| who.stats().size.above(held.stats().size) < 2).into());
    book.hooks.stepped.push(drag);
    book.hooks.walked.push(set_down);
    book.hooks.uprooted.push(tear_loose);
    book.stand(Rank::Grapples, broken_hold, |ctx, (held, cause)| release(ctx, held, cause));
}

fn judge(who: Creature, act: &Act) -> Option<Verdict> {
    match *act {
        Act::Grapple(target) => Some(grapple(who, who.world.creature(target))),
        Act::Release(held) => Some(let_go(who, who.world.creature(held))),
        Act::Escape => Some(escape(who)),
        _ => None,
    }
}

fn offer(who: Creature, offers: &mut Vec<Offer>) {
    if who.get::<Grappled>().is_some() {
        offers.insert(0, Offer::act(who, "Escape", Act::Escape));
    }
    offers.extend(
        who.captives().map(|held| Offer::act(who, format!("Release {}", held.name()), Act::Release(held.id))),
    );
    offers.push(Offer::open(who, "Grapple", Choice::Aim(Aiming::Grapple), may_grapple(who)));
}

fn may_grapple(who: Creature) -> Result<(), Refusal> {
    attack::may_wield(who, Weapon::Unarmed)?;
    hands::free_hand(who).map(drop)
}

/// The unarmed strike that would take hold, under the rule that has one.
pub fn aim(who: Creature, target: Creature) -> Option<Blow> {
    let blow = blow::aim(who, target, Weapon::Unarmed)
        .ok()
        .filter(|_| who.world.rules().grappling == Grappling::UnarmedHit)?;
    Some(Blow { instead_of_damage: Some("A hit grapples, and does no damage"), ..blow })
}

fn grapple(who: Creature, target: Creature) -> Verdict {
    may_grapple(who)?;
    budget::must_reach(who, target, Feet::SQUARE)?;
    require(target.stats().size.above(who.stats().size) <= 1, target, "is too large to grapple")?;
    require(!target.stats().shrugs_off(Condition::Grappled.into()), target, "cannot be grappled")?;
    require(target.get::<Grappled>().is_none(), target, "is already held")?;
    let (blow, budget, helpless) = (
        aim(who, target),
        attack::after_attacking(who, Weapon::Unarmed),
        conditions::is_incapacitated(target),
    );
    let (who, defender) = (who.id, wriggling(target));
    then(move |ctx| {
        ctx.account(Event::BudgetSet { who, budget });
        if let Some(blow) = blow {
            return attack::strike_with(ctx, blow, Some("to grapple"), hold_by_the_hit);
        }
        ctx.begin(who, format!("grabs at {}", ctx.name(defender.0)));
        if helpless || rolls::contest(ctx, (who, ATHLETICS), defender)? {
            take_hold(ctx, defender.0, Grappled { by: who, escape_dc: None });
        }
        Ok(())
    })
}

fn wriggling(who: Creature) -> (CreatureId, Aptitude) {
    (who.id, rolls::better_of(who, Skill::Athletics, Skill::Acrobatics))
}

fn hold_by_the_hit(ctx: &mut Ctx, Strike { blow, .. }: &Strike) -> Flow {
    let grappler = ctx.creature(blow.who);
    let (strength, proficiency) = (grappler.modifier(Ability::Str), i32::from(grappler.mind().proficiency));
    let dc = 8 + strength + proficiency;
    ctx.note(format!("Grappling: escape DC {dc}, from 8, STR {strength:+} and proficiency {proficiency:+}"));
    take_hold(ctx, blow.target, Grappled { by: blow.who, escape_dc: Some(dc) });
    Ok(())
}

fn take_hold(ctx: &mut Ctx, who: CreatureId, hold: Grappled) {
    ctx.emit(Event::GrappleChanged { who, hold: Some(hold) });
    conditions::give(ctx, who, Condition::Grappled, Until::Lifted);
}

fn end_hold(ctx: &mut Ctx, who: CreatureId, cause: &'static str) {
    ctx.note(format!("Grappling: the hold on {} ends, {cause}", ctx.name(who)));
    ctx.emit(Event::GrappleChanged { who, hold: None });
    conditions::lift(ctx, who, Condition::Grappled);
}

/// It may have been let go while being dragged over someone.
fn release(ctx: &mut Ctx, who: CreatureId, cause: &'static str) -> Flow {
    end_hold(ctx, who, cause);
    forced::make_room(ctx, who);
    Ok(())
}

fn let_go(who: Creature, held: Creature) -> Verdict {
    require(who.captives().any(|captive| captive.id == held.id), held, "is not in its grasp")?;
    let (who, held) = (who.id, held.id);
    then(move |ctx| {
        ctx.begin(who, format!("lets go of {}", ctx.name(held)));
        release(ctx, held, "freely")
    })
}

fn escape(who: Creature) -> Verdict {
    let &hold =
        who.get::<Grappled>().ok_or_else(|| Refusal::Because(who.name().clone(), "is not held by anyone"))?;
    let (cost, (who, skill)) = (budget::afford(who, Cost::Action)?, wriggling(who));
    then(move |ctx| {
        ctx.spend(who, cost);
        ctx.begin(who, format!("struggles against {}", ctx.name(hold.by)));
        let free = match hold.escape_dc {
            Some(dc) => rolls::check(ctx, who, skill, Some(dc), Vec::new())?.meets(dc),
            None => rolls::contest(ctx, (who, skill), (hold.by, ATHLETICS))?,
        };
        if free { release(ctx, who, "broken") } else { Ok(()) }
    })
}

fn broken_hold(holds: Query<(&Identity, &Grappled)>, world: &World) -> Option<(CreatureId, &'static str)> {
    let broken = holds.iter().filter_map(|(identity, hold)| {
        let (held, grappler) = (world.creature(identity.id), world.creature(hold.by));
        let cause = if !grappler.is_alive() || conditions::is_incapacitated(grappler) {
            "with the grappler out of action"
        } else if !held.is(Condition::Grappled) || !held.is_alive() {
            "with nothing left to hold"
        } else {
            budget::must_reach(grappler, held, Feet::SQUARE).err().map(|_| "out of reach")?
        };
        Some((held.id, cause))
    });
    broken.min()
}

fn captives_of(ctx: &Ctx, who: CreatureId) -> Vec<CreatureId> {
    ctx.creature(who).captives().map(|held| held.id).collect()
}

/// Whoever is held follows into the space that the grappler left, as part of the same step.
fn drag(ctx: &mut Ctx, (who, left_behind): (CreatureId, Space)) -> Flow {
    for held in captives_of(ctx, who) {
        if let Some(to) = trailing_place(ctx.creature(held), ctx.creature(who).space(), left_behind) {
            ctx.notify(|hooks| &hooks.uprooted, (held, Displacement::Dragged))?;
            ctx.emit(Event::Displaced { who: held, to, how: Displacement::Dragged });
        }
    }
    Ok(())
}

fn trailing_place(held: Creature, grappler: Space, left_behind: Space) -> Option<Position> {
    let (world, body) = (held.world, held.on_foot());
    if !grappler.shares_map(left_behind) {
        // Through a portal or over the edge it goes on the grappler's heels, to be set down later.
        let fits = world.board(grappler.position.map).fits(body.footprint().at(grappler.position.square));
        return fits.then_some(grappler.position);
    }
    let near =
        left_behind.footprint().grown(body.side - 1).squares().map(|square| left_behind.at(square).position);
    let trailing = near.map(|position| body.moved_to(position)).filter(|space| {
        space.overlaps(left_behind)
            && space.adjoins(grappler)
            && world.board(space.position.map).fits(space.footprint())
    });
    trailing
        .min_by_key(|space| {
            Point::centre_of(space.footprint()).distance_squared(Point::centre_of(body.footprint()))
        })
        .map(|space| space.position)
}

fn set_down(ctx: &mut Ctx, who: CreatureId) -> Flow {
    for held in captives_of(ctx, who) {
        forced::make_room(ctx, held);
        ctx.notify(|hooks| &hooks.jolted, held)?;
    }
    Ok(())
}

/// Being thrown ends a hold at either end, wherever the flight stops.
fn tear_loose(ctx: &mut Ctx, (who, how): (CreatureId, Displacement)) -> Flow {
    if !matches!(how, Displacement::Thrown { .. }) {
        return Ok(());
    }
    if ctx.creature(who).get::<Grappled>().is_some() {
        end_hold(ctx, who, "torn loose");
    }
    captives_of(ctx, who).into_iter().try_for_each(|held| release(ctx, held, "torn loose"))
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    const HOLD: &str = "start; dice Ana attack 15; grapple Ana Orc";

    fn wrestle(orc: &str) -> Trial {
        Trial::new("grappling = 'unarmed-hit'")
            .hero("Ana D5", "attacks = 2; holding = ['quarterstaff']")
            .foe("Orc E5", orc)
    }

    #[test]
    fn the_held_follow_into_the_square_left_at_twice_the_cost() {
        wrestle("").run(&format!("{HOLD}; move Ana B5; expect Orc at C5; expect Ana movement 10; expect Orc reaction yes; expect Orc grappled"));
        wrestle("size = 'tiny'")
            .run(&format!("{HOLD}; move Ana B5; expect Orc at C5; expect Ana movement 20"));
        wrestle("size = 'large'").run(&format!("{HOLD}; move Ana B5; expect Orc at C5; expect Orc grappled"));
    }

    #[test]
    fn the_hand_stays_occupied() {
        wrestle("hp = 50")
            .foe("Imp D6", "")
            .logs(&format!("{HOLD}; refuse grapple Ana Imp; dice Ana attack 15; attack Ana Orc"), &["1d6 ["]);
    }

    #[test]
    fn distance_incapacity_or_letting_go_ends_the_hold() {
        for ending in
            ["push Orc east 5", "place Ana A1", "give Ana stunned", "release Ana Orc", "clear Orc grappled"]
        {
            wrestle("").run(&format!(
                "{HOLD}; expect Orc speed 0; {ending}; expect Orc not grappled; end; refuse escape Orc"
            ));
        }
    }

    #[test]
    fn escape_uses_the_better_skill() {
        wrestle("skills = ['acrobatics']").logs(
        &format!("{HOLD}; end; refuse move Orc F5; dice Orc check 8; escape Orc; expect Orc not grappled; expect Orc action no"),
        &["Acrobatics DC 10"],
    );
    }

    #[test]
    fn the_srd_settles_it_by_contest_and_a_tie_changes_nothing() {
        Trial::new("").hero("Ana D5", "").foe("Orc E5", "").run(
        "dice Ana check 10 11 10 10; dice Orc check 10 10 10 11; grapple Ana Orc; expect Orc not grappled; grapple Ana Orc
         escape Orc; expect Orc grappled; escape Orc; expect Orc not grappled",
    );
    }
}
