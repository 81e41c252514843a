//! Initiative, the order of turns, and the end of the fight.

use std::cmp::Reverse;

use bevy_ecs::world::World;
use itertools::Itertools;

use super::{dying, rolls};
use crate::{
    battle::{Creature, Event, Initiative, InitiativeRoll, Life, Lookup},
    command::{CreatureId, Moment, Purpose},
    content::{Ability, Condition},
    rules::{Ctx, Flow, Hooks, Refusal, Verdict, then},
};

/// The most rounds that one `until` may skip.
const LONGEST_SKIP: u32 = 1000;

pub fn start(world: &World) -> Verdict {
    Refusal::unless(!world.fight().is_on(), || Refusal::AlreadyFighting)?;
    let everyone = world.living().map(|creature| creature.id).collect_vec();
    Refusal::unless(!everyone.is_empty(), || Refusal::NobodyToFight)?;
    then(move |ctx| {
        let mut order: Vec<_> = everyone.into_iter().map(|who| roll_initiative(ctx, who)).try_collect()?;
        // Ties go to the higher DEX, and then by the order in the scene.
        order.sort_by_key(|entry| {
            Reverse((entry.count, ctx.creature(entry.who).stats().abilities[Ability::Dex]))
        });
        ctx.emit(Event::FightBegan { order });
        begin_round(ctx)
    })
}

pub fn end(world: &World) -> Verdict {
    Refusal::unless(world.fight().is_on(), || Refusal::NoFight)?;
    then(end_turn)
}

pub fn until(world: &World, moment: Moment) -> Verdict {
    let fight = world.fight();
    Refusal::unless(fight.is_on(), || Refusal::NoFight)?;
    match moment {
        Moment::Turn(who) => {
            let who = world.creature(who);
            Refusal::unless(who.is_alive() && fight.order.contains(&who.id), || {
                Refusal::NotInOrder(who.name().clone())
            })?;
        }
        Moment::Round(round) => {
            Refusal::unless(round >= fight.round, || Refusal::RoundPast(round))?;
            Refusal::unless(round - fight.round <= LONGEST_SKIP, || Refusal::TooFarAhead(LONGEST_SKIP))?;
        }
    }
    let still_to_come = move |world: &World| match moment {
        Moment::Turn(who) => world.fight().acting != Some(who) && world.creature(who).is_alive(),
        Moment::Round(round) => world.fight().round < round,
    };
    then(move |ctx| {
        while ctx.world().fight().is_on() && still_to_come(ctx.world()) {
            end_turn(ctx)?;
            pass_over_the_dead(ctx)?;
        }
        Ok(())
    })
}

/// Gives a turn to someone who was dead when the fight began.
pub fn join(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let fight = ctx.world().fight();
    if fight.is_on() && !fight.order.contains(&who) {
        let entry = roll_initiative(ctx, who)?;
        let goes_first = |&other: &CreatureId| {
            ctx.creature(other).get::<Initiative>().is_some_and(|count| count.0 >= entry.count)
        };
        let place = ctx.world().fight().order.partition_point(goes_first);
        ctx.emit(Event::InitiativeSet { entry, place });
    }
    Ok(())
}

/// Ends the turn of a creature that has died or been removed during it.
pub fn pass_over_the_dead(ctx: &mut Ctx) -> Flow {
    while ctx.world().acting().is_some_and(|acting| !acting.is_alive()) {
        end_turn(ctx)?;
    }
    Ok(())
}

fn roll_initiative(ctx: &mut Ctx, who: CreatureId) -> Flow<InitiativeRoll> {
    if let Some(count) = ctx.creature(who).stats().initiative {
        return Ok(InitiativeRoll { who, count: count.into(), roll: None });
    }
    let roll = ctx.roll_d20(who, Purpose::Initiative, rolls::check(ctx.creature(who), Ability::Dex))?;
    Ok(InitiativeRoll { who, count: roll.total(), roll: Some(roll) })
}

fn end_turn(ctx: &mut Ctx) -> Flow {
    let world = ctx.world();
    let sides = world.living().filter(|&creature| can_fight(creature)).map(Creature::side);
    let last_side = sides.dedup().at_most_one().ok();
    if let Some(winner) = last_side {
        ctx.emit(Event::FightEnded { winner });
        return Ok(());
    }
    let fight = world.fight();
    let later = fight.order.iter().skip_while(|&&who| Some(who) != fight.acting).skip(1);
    match first_alive(world, later) {
        Some(next) => begin_turn(ctx, next),
        None => begin_round(ctx),
    }
}

fn begin_round(ctx: &mut Ctx) -> Flow {
    ctx.emit(Event::RoundBegan { round: ctx.world().fight().round + 1 });
    for hook in Hooks::of(ctx.world()).round_began.clone() {
        hook(ctx)?;
    }
    ctx.settle()?;
    match first_alive(ctx.world(), &ctx.world().fight().order) {
        Some(first) => begin_turn(ctx, first),
        None => {
            ctx.emit(Event::FightEnded { winner: None });
            Ok(())
        }
    }
}

fn begin_turn(ctx: &mut Ctx, who: CreatureId) -> Flow {
    ctx.emit(Event::TurnBegan { who });
    dying::death_save(ctx, who)?;
    ctx.settle()
}

fn first_alive<'a>(world: &World, order: impl IntoIterator<Item = &'a CreatureId>) -> Option<CreatureId> {
    order.into_iter().copied().find(|&who| world.creature(who).is_alive())
}

fn can_fight(who: Creature) -> bool {
    who.health().life == Life::Up && !who.is(Condition::Unconscious)
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn initiative_is_a_dex_check_and_ties_go_to_the_nimbler() {
        let trial = Trial::new("")
            .hero("Ana A1", "# rolls")
            .hero("Ben A3", "# rolls")
            .foe("Imp E5", "abilities.dex = 14 # rolls");
        trial.logs(
        "give Ben exhaustion; dice Ana initiative 12; dice Ben initiative 19 3; dice foes initiative 10; start
         expect turn Imp; end; expect turn Ana; expect Ana initiative 12; expect Ben initiative 3",
        &["Imp: d20 [10] + 2 = 12", "Disadvantage: exhaustion"],
    );
    }

    #[test]
    fn only_the_acting_creature_acts() {
        Trial::new("")
            .hero("Ana A1", "")
            .foe("Orc E5", "")
            .run("refuse end; start; refuse start; refuse dodge Orc; refuse move Orc E6");
    }

    #[test]
    fn the_fight_ends_with_the_turn_that_leaves_one_side() {
        Trial::new("").hero("Ana A1", "").foe("Orc E5", "").run(
        "start; damage Orc 10; expect turn Ana; expect winner none; end; expect turn none; expect winner party; refuse end",
    );
    }

    #[test]
    fn the_dying_do_not_hold_the_field() {
        Trial::new("")
            .hero("Ana A1", "")
            .foe("Orc E5", "")
            .run("start; damage Ana 10; end; expect winner foes");
    }

    #[test]
    fn the_dead_and_the_removed_lose_their_turns_and_nobody_else_does() {
        Trial::new("").hero("Ana A1", "").foe("Orc E5", "").foe("Imp E7", "").foe("Rat E9", "").run(
        "start; end; damage Orc 10; expect turn Imp; until turn Rat; remove Rat; expect turn Ana; expect round 2
         end; expect turn Imp; refuse until turn Orc; refuse until round 1; until round 2; expect turn Imp",
    );
    }

    #[test]
    fn someone_revived_after_the_start_joins_the_order() {
        Trial::new("")
            .hero("Ana A1", "")
            .hero("Ben A3", "")
            .foe("Orc E5", "")
            .run("damage Ben 99; start; revive Ben; end; expect turn Ben");
    }
}
