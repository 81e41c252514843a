//! A charge, and a spear set against one.

use itertools::Itertools;

use crate::{
    battle::{Battlefield, Budget, Cost, Creature, Event, Lookup, Stance},
    command::{Act, CreatureId},
    content::Condition,
    grid::{Feet, Footprint, Point, Square},
    rules::{
        Aiming, Blow, Choice, Ctx, Flow, Offer, Refusal, Verdict,
        base::{
            attack, blow, budget, conditions, movement, opportunity, routes, routes::Leg, stances, weapons,
            weapons::Weapon,
        },
        hooks::Rulebook,
        require, then,
    },
};

const SHORTEST: usize = 2;
const WORTH: i32 = 2;
const SPEARS: [&str; 6] = ["spear", "pike", "lance", "trident", "halberd", "glaive"];

pub(super) fn install(book: &mut Rulebook) {
    let hooks = &mut book.hooks;
    hooks.acts.push(|who, act| match *act {
        Act::Charge(target) => Some(charge(who, who.field().creature(target))),
        Act::Brace => Some(brace(who)),
        _ => None,
    });
    hooks.offers.push(|who, offers| {
        let possible = budget::bar(who, Some(&Act::Charge(who.id))).map_or_else(|| may_charge(who), Err);
        offers.push(Offer::open(who, "Charge", Choice::Aim(Aiming::Charge), possible));
        offers.extend(spear(who).map(|_| Offer::act(who, "Set spear", Act::Brace)));
    });
    hooks.aiming.push(affect);
    hooks.round_ended.push(lose_momentum);
}

/// A charge lasts for its round, where other stances last until the next turn.
fn lose_momentum(ctx: &mut Ctx, (): ()) -> Flow {
    let chargers = ctx.field().living().filter(|&who| is(who, Stance::Charging));
    for (who, budget) in chargers.map(|who| (who.id, who.budget())).collect_vec() {
        let budget = Budget { stances: budget.stances - Stance::Charging, ..budget };
        ctx.emit(Event::BudgetSet { who, budget });
    }
    Ok(())
}

fn is(who: Creature, stance: Stance) -> bool {
    who.budget().stances.contains(stance)
}

/// Where rounds have phases, the blows wait for the melee.
fn strikes_at_once(field: Battlefield) -> bool {
    field.fight().part.is_none()
}

fn may_charge(who: Creature) -> Result<(), Refusal> {
    Refusal::unless(who.field().fight().is_on(), || Refusal::NoFight)?;
    require(!is_engaged(who), who, "is engaged, and cannot charge")?;
    require(!is(who, Stance::Disengaging), who, "is withdrawing")?;
    require(!who.is(Condition::Prone) && who.position().is_on_map(), who, "is not on its feet here")?;
    if strikes_at_once(who.field()) { budget::afford(who, Cost::Action).map(drop) } else { Ok(()) }
}

/// Within the melee reach of a foe who can fight.
pub fn is_engaged(who: Creature) -> bool {
    who.foes().any(|foe| {
        foe.is_within(weapons::bound_on_reach(foe), who.space())
            && who.field().reaches(weapons::longest(foe), foe.space(), who.space())
            && !foe.is(Condition::Fleeing)
            && !conditions::is_incapacitated(foe)
            && foe.health().hp > 0
    })
}

fn charge(who: Creature, target: Creature) -> Verdict {
    may_charge(who)?;
    budget::must_be_alive(target)?;
    conditions::may_harm(who, target)?;
    let legs = who.controlled_steed().unwrap_or(who);
    let line = run_up(legs, target, weapons::longest(who))
        .ok_or(Refusal::Rule("a charge needs a clear, straight run of 10 ft or more"))?;
    budget::bar(legs, Some(&Act::Move(Vec::new()))).map_or(Ok(()), Err)?;
    let (run, who, target) = (movement::travel(legs, line, budget::movement_left(legs))?, who.id, target.id);
    then(move |ctx| {
        stances::adopt(ctx, who, Stance::Charging);
        run(ctx)?;
        if strikes_at_once(ctx.field()) { clash(ctx, who, target) } else { Ok(()) }
    })
}

/// The shortest straight run to where it can strike: at the target's centre if that is as good as any.
fn run_up(who: Creature, target: Creature, reach: Feet) -> Option<Vec<Leg>> {
    let (space, crowd, goal) = (who.space(), routes::Crowd::around(who), target.space());
    space.shares_map(goal).then_some(())?;
    let (walker, from) = (routes::walker(who, &crowd), space.position.square);
    let can_strike = |at: Square| who.field().reaches(reach, space.at(at), goal);
    let run_at = |mark: Footprint| {
        let (Point(x, y), Point(to_x, to_y)) = (Point::centre_of(space.footprint()), Point::centre_of(mark));
        let (dx, dy) = (i64::from(to_x - x), i64::from(to_y - y));
        let longer = dx.abs().max(dy.abs()).max(1);
        let along = |steps: i64, side: i64| {
            (side.signum() * ((2 * steps * side.abs() + longer) / (2 * longer))) as i32
        };
        let (mut legs, mut at, mut stride) = (Vec::new(), from, who.budget().stride);
        while !can_strike(at) {
            let steps = legs.len() as i64 + 1;
            let next = Square::new(from.x + along(steps, dx), from.y + along(steps, dy));
            let pace = walker
                .pace(at, stride, at.direction_to(next)?)
                .filter(|_| crowd.leaves_free(space.footprint().at(next)))?;
            (at, stride) = (next, pace.stride);
            legs.push(Leg { to: space.position.at(at), cost: pace.cost, stride });
        }
        Some(legs)
    };
    let posts = goal.footprint().grown(reach.squares() + space.side).squares().filter(|&at| can_strike(at));
    let marks = [goal.footprint()].into_iter().chain(posts.map(|at| space.footprint().at(at)));
    let shortest = marks.filter_map(run_at).min_by_key(|legs| legs.iter().map(|leg| leg.cost).sum::<Feet>());
    shortest.filter(|legs| legs.len() >= SHORTEST)
}

/// A set spear strikes first.
fn clash(ctx: &mut Ctx, who: CreatureId, target: CreatureId) -> Flow {
    let (charger, defender) = (ctx.creature(who), ctx.creature(target));
    let set = spear(defender).filter(|_| is(defender, Stance::Braced) && budget::can_react(defender));
    if let Some(blow) =
        set.and_then(|spear| blow::aim(defender, charger, spear).ok()).filter(|blow| !blow.ranged)
    {
        ctx.spend(target, Cost::Reaction);
        attack::strike(ctx, blow, Some("set against the charge"))?;
    }
    let (charger, defender) = (ctx.creature(who), ctx.creature(target));
    let blow = opportunity::melee_blow(charger, defender).filter(|_| budget::bar(charger, None).is_none());
    match blow.and_then(|blow| attack::attack(charger, defender, Some(&blow.weapon)).ok()) {
        Some(resolve) => resolve(ctx),
        None => Ok(()),
    }
}

fn spear(who: Creature<'_>) -> Option<Weapon<'_>> {
    weapons::melee(who)
        .map(|(_, weapon)| weapon)
        .find(|weapon| SPEARS.iter().any(|kind| weapon.name().folded().contains(kind)))
}

fn brace(who: Creature) -> Verdict {
    require(spear(who).is_some(), who, "has no spear in hand")?;
    require(!is(who, Stance::Braced), who, "has set its spear already")?;
    require(!is_engaged(who), who, "is engaged, and has no room to set a spear")?;
    let cost = strikes_at_once(who.field()).then(|| budget::afford(who, Cost::Action)).transpose()?;
    let (who, rest_of_its_move) = (who.id, budget::top_speed(who) - who.budget().moved);
    then(move |ctx| {
        stances::adopt(ctx, who, Stance::Braced);
        ctx.spend_movement(who, rest_of_its_move);
        cost.into_iter().for_each(|cost| ctx.spend(who, cost));
        Ok(())
    })
}

fn affect(field: Battlefield, blow: &mut Blow) {
    let (who, target) = (field.creature(blow.who), field.creature(blow.target));
    if is(who, Stance::Charging) && !blow.ranged {
        blow.test.modifiers.add("charge", WORTH);
    }
    if is(target, Stance::Charging) {
        blow.armor.modifiers.add("charging", -WORTH);
        let is_set = is(who, Stance::Braced)
            && !blow.ranged
            && spear(who).is_some_and(|spear| spear.answers_to(&blow.weapon));
        blow.doubled_by = is_set.then_some("Set spear");
    }
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial(preset: &str) -> Trial {
        Trial::new(&format!("extends = '{preset}'"))
            .rows("........ ........ ..#..... ........ ........")
            .hero("Ana A1", "hp = 30; holding = ['mace']")
            .hero("Ben A3", "")
            .foe("Orc F1", "hp = 30; holding = ['spear', 'club']")
            .foe("Imp E3", "")
            .foe("Rat C4", "")
    }

    #[test]
    fn a_charge_gains_two_to_hit_and_costs_two_armour_for_the_round() {
        trial("roll-under").logs(
            "start; dice Ana attack 7; charge Ana Orc; expect Ana at E1; expect Ana action no
             until turn Orc; dice Orc attack 7; attack Orc Ana club; until round 2; attack Ana Orc",
            &["attack bonus +1, charge +2", "d20 [7] + 1 = 8 against AC 8", "Mace: attack bonus +1\n"],
        );
    }

    #[test]
    fn it_needs_ten_clear_feet_and_no_foe_at_hand() {
        trial("roll-under").run(
            "start; until turn Ben; refuse charge Ben Imp; refuse charge Ben Rat; move Ben B4; refuse charge Ben Orc",
        );
    }

    #[test]
    fn a_set_spear_strikes_first_for_double() {
        trial("roll-under").run(
            "start; until turn Orc; brace Orc; expect Orc movement 0; until round 2
             dice Orc attack 15; dice Orc damage 4; charge Ana Orc; expect Ana hp 22",
        );
    }

    #[test]
    fn under_phases_both_blows_wait_for_the_melee() {
        trial("phased").run(
            "dice party initiative 1; dice foes initiative 6; start; brace Orc; until phase movement party
             refuse charge Ana Orc; until phase charges party; charge Ana Orc; expect Ana at E1; expect Orc hp 30
             until phase melee foes; dice Orc attack 7; dice Orc damage 4; attack Orc Ana; expect Ana hp 22
             end; dice Ana attack 7; dice Ana damage 1; attack Ana Orc; expect Orc hp 29",
        );
    }

    #[test]
    fn any_straight_run_that_ends_in_reach_will_do() {
        Trial::new("extends = 'roll-under'")
            .rows(".. .. #. .. ..")
            .hero("Ana B1", "")
            .foe("Orc A5", "hp = 30")
            .run("start; charge Ana Orc; expect Ana at B4");
    }

    #[test]
    fn it_is_over_with_the_round_though_the_charger_has_yet_to_act_again() {
        let trial = Trial::new("extends = 'roll-under'").foe("Orc E1", "hp = 30").hero("Ana A1", "hp = 30");
        let log = trial.run("start; end; charge Ana Orc; end; attack Orc Ana; move Orc H1");
        let (_, later) = log.split_once("Round 2").unwrap();
        assert!(later.contains("parting shot") && !later.contains("charg"), "{later}");
    }
}
