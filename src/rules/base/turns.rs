//! Initiative, the order of turns, and the end of the fight.

use std::cmp::Reverse;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{
    conditions, dying,
    rolls::{self, Tested},
    time,
};
use crate::{
    battle::{
        Battlefield, Budget, Census, Creature, Event, Fight, Initiative, InitiativeRoll, Life, Lookup,
        Ridden, Warged,
    },
    command::{Command, CreatureId, Moment, Phase, Purpose, SideId},
    content::{Ability, Condition, Knack},
    rules::{
        Ctx, Flow, Hooks, Refusal, Verdict,
        base::budget,
        hooks::{Rank, Rulebook},
        policies::TurnPolicy,
        powers::{influence, legendary},
        then,
    },
};

/// The most rounds that one `until` may skip.
const LONGEST_SKIP: u32 = 1000;
const MOST_TURNS_SKIPPED: u32 = 20_000;

pub(super) fn install(book: &mut Rulebook) {
    if !book.hooks.leaders.is_empty() {
        book.stand(Rank::SharedTurns, stale_follower, refresh).only_if(has_followers);
    }
}

impl Default for TurnPolicy {
    fn default() -> Self {
        Self {
            open_fight: roll_initiative,
            open_round: begin_turn,
            end: end_turn,
            has_a_choice: |who| !budget::is_out_of_action(who) || followers(who).next().is_some(),
        }
    }
}

/// Those who have the turn: the acting creature, or all of the side whose part of a phase it is.
pub fn movers<'w>(field: impl Lookup<'w>) -> impl Iterator<Item = Creature<'w>> {
    let field = field.field();
    let Fight { acting, part, .. } = *field.fight();
    let side = part.map(|_| field.living().filter(|&who| has_the_turn(who)));
    acting.map(|who| field.creature(who)).into_iter().chain(side.into_iter().flatten())
}

/// Whether one who has the turn has anything to decide.
pub fn has_a_choice(who: Creature) -> bool {
    (Hooks::of(who.field()).turns.has_a_choice)(who)
}

/// The command that moves on from those who have the turn.
pub fn passing<'w>(field: impl Lookup<'w>) -> Command {
    let field = field.field();
    if field.fight().part.is_some() { Command::Next } else { Command::End }
}

/// The creature on whose turn this one acts, if not its own.
pub fn leader(who: Creature<'_>) -> Option<Creature<'_>> {
    (who.has::<Ridden>() || who.has::<Warged>()).then_some(())?;
    let leaders = &Hooks::of(who.field()).leaders;
    let direct = |who: Creature| leaders.iter().find_map(|leader| leader(who));
    let mut seen = SmallVec::<_, 4>::new();
    let mut top = who;
    // A leader may have a leader of its own. Two that lead each other keep their own turns.
    while let Some(next) = direct(top) {
        if next == who.id || seen.contains(&next) {
            return None;
        }
        seen.push(next);
        top = who.field().creature(next);
    }
    (top.id != who.id).then_some(top)
}

/// Those who act on this creature's turn.
pub fn followers(who: Creature<'_>) -> impl Iterator<Item = Creature<'_>> {
    let possible = if has_followers(&who.field().census()) { usize::MAX } else { 0 };
    who.living().take(possible).filter(move |&other| leader(other).is_some_and(|leader| leader.id == who.id))
}

fn has_followers(census: &Census) -> bool {
    census.has::<Ridden>() || census.has::<Warged>()
}

fn stale_follower(field: Battlefield) -> Option<CreatureId> {
    followers(field.acting()?)
        .find(|follower| follower.budget().lap != field.fight().lap)
        .map(|follower| follower.id)
}

pub fn start(field: Battlefield, grouped: bool) -> Verdict {
    may_start(field)?;
    then(move |ctx| {
        let order = begin_fight(ctx, grouped)?;
        begin_round(ctx, 1, order)
    })
}

pub fn may_start(field: Battlefield) -> Result<(), Refusal> {
    Refusal::unless(!field.fight().is_on(), || Refusal::AlreadyFighting)?;
    Refusal::unless(field.living().next().is_some(), || Refusal::NobodyToFight)
}

/// Returns the order of turns.
pub fn begin_fight(ctx: &mut Ctx, grouped: bool) -> Flow<Vec<CreatureId>> {
    ctx.emit(Event::FightBegan { grouped });
    (Hooks::of(ctx.field()).turns.open_fight)(ctx)?;
    ctx.notify(|hooks| &hooks.fight_began, ())?;
    Ok(ctx.field().fight().order.clone())
}

pub fn roll_initiative(ctx: &mut Ctx) -> Flow {
    let grouped = ctx.field().fight().grouped;
    let everyone = ctx.field().living().map(|creature| creature.id).collect_vec();
    let mut order = Vec::<InitiativeRoll>::with_capacity(everyone.len());
    for who in everyone {
        let shared =
            order.iter().find(|other| grouped && are_alike(ctx.creature(who), ctx.creature(other.who)));
        order.push(initiative(ctx, who, shared.map(|other| other.count))?);
    }
    // Ties go to the higher DEX, and then by the order in the scene.
    order.sort_by_key(|entry| Reverse((entry.count, ctx.creature(entry.who).score(Ability::Dex))));
    ctx.emit(Event::InitiativeRolled(order));
    Ok(())
}

pub fn end(field: Battlefield) -> Verdict {
    Refusal::unless(field.fight().is_on(), || Refusal::NoFight)?;
    then(move_on)
}

fn move_on(ctx: &mut Ctx) -> Flow {
    (Hooks::of(ctx.field()).turns.end)(ctx)?;
    pass_empty_turns(ctx)
}

/// It never passes over more than the rest of this round and the next.
pub fn next(field: Battlefield) -> Verdict {
    Refusal::unless(field.fight().is_on(), || Refusal::NoFight)?;
    let last_round = field.fight().round.saturating_add(1);
    let is_idle = move |field: Battlefield| {
        let is_last = field.fight().round >= last_round
            && field.fight().part.is_none_or(|part| part.phase == Phase::Morale);
        field.fight().is_on() && !is_last && !movers(field).any(has_a_choice)
    };
    then(move |ctx| {
        move_on(ctx)?;
        while is_idle(ctx.field()) {
            move_on(ctx)?;
        }
        Ok(())
    })
}

pub fn stop(field: Battlefield) -> Verdict {
    Refusal::unless(field.fight().is_on(), || Refusal::NoFight)?;
    let winner = result(field).flatten();
    then(move |ctx| end_fight(ctx, winner))
}

pub fn until(field: Battlefield, moment: Moment) -> Verdict {
    let fight = field.fight();
    Refusal::unless(fight.is_on(), || Refusal::NoFight)?;
    match moment {
        Moment::Turn(who) => {
            let who = field.creature(who);
            Refusal::unless(
                who.is_alive() && (fight.order.contains(&who.id) || fight.part.is_some()),
                || Refusal::NotInOrder(who.name().clone()),
            )?;
        }
        Moment::Part(part) => {
            Refusal::unless(fight.part.is_some(), || Refusal::SwitchedOff("initiative = \"phased\""))?;
            Refusal::unless(is_manned(field, part.side), || Refusal::Rule("that side has nobody left"))?;
        }
        Moment::Round(round) => {
            Refusal::unless(round >= fight.round, || Refusal::RoundPast(round))?;
            let most = LONGEST_SKIP.min(MOST_TURNS_SKIPPED / field.living().count().max(1) as u32);
            Refusal::unless(round - fight.round <= most, || Refusal::TooFarAhead(most))?;
        }
    }
    let still_to_come = move |field: Battlefield| match moment {
        Moment::Turn(who) => field.creature(who).is_alive() && !has_the_turn(field.creature(who)),
        Moment::Round(round) => field.fight().round < round,
        Moment::Part(part) => field.fight().part != Some(part) && is_manned(field, part.side),
    };
    then(move |ctx| {
        while ctx.field().fight().is_on() && still_to_come(ctx.field()) {
            move_on(ctx)?;
        }
        Ok(())
    })
}

fn is_manned(field: Battlefield, side: SideId) -> bool {
    field.living().any(|who| who.side() == side)
}

pub fn has_the_turn(who: Creature) -> bool {
    let Fight { acting, part, .. } = *who.field().fight();
    match part {
        Some(part) => leader(who).unwrap_or(who).side() == part.side,
        None => acting == Some(who.id) || leader(who).is_some_and(|leader| acting == Some(leader.id)),
    }
}

/// Gives a turn to someone who was dead when the fight began.
pub fn join(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let fight = ctx.field().fight();
    if fight.is_on() && fight.part.is_none() && !fight.order.contains(&who) {
        let mut others = fight.order.iter().map(|&other| ctx.creature(other));
        let kin =
            others.find(|&other| fight.grouped && other.is_alive() && are_alike(ctx.creature(who), other));
        let entry = initiative(ctx, who, kin.and_then(Creature::get::<Initiative>).map(|count| count.0))?;
        reorder(ctx, entry);
    }
    Ok(())
}

/// Puts a creature in the order after all of equal count. It waits for a turn in this lap if its
/// place has not been passed.
pub fn reorder(ctx: &mut Ctx, entry: InitiativeRoll) {
    let fight = ctx.field().fight();
    let yet_to_come =
        !fight.closing && fight.acting.is_some_and(|acting| goes_first(ctx.creature(acting), &entry));
    seat(ctx, entry, yet_to_come);
}

/// The GM's change, by which nobody gains or loses a turn in this lap.
pub fn set_initiative(ctx: &mut Ctx, who: CreatureId, count: i32) {
    seat(ctx, InitiativeRoll { who, count, roll: None }, ctx.field().fight().waiting.contains(&who));
}

fn goes_first(other: Creature, entry: &InitiativeRoll) -> bool {
    other.get::<Initiative>().is_some_and(|count| count.0 >= entry.count)
}

fn seat(ctx: &mut Ctx, entry: InitiativeRoll, waits: bool) {
    let inserted = |list: &[CreatureId]| {
        let mut list = list.iter().copied().filter(|&other| other != entry.who).collect_vec();
        list.insert(list.partition_point(|&other| goes_first(ctx.creature(other), &entry)), entry.who);
        list
    };
    let fight = ctx.field().fight();
    let (order, waiting) =
        (inserted(&fight.order), if waits { inserted(&fight.waiting) } else { fight.waiting.clone() });
    ctx.emit(Event::OrderChanged { entry: Box::new(entry), order, waiting });
}

/// Moves on when nobody is left in the turn. One who dies in it keeps it until it is ended, so that
/// how many turns a script must end never depends on the dice.
pub fn pass_empty_turns(ctx: &mut Ctx) -> Flow {
    let is_empty = |field: Battlefield| {
        let fight = field.fight();
        fight.is_on()
            && fight.part.is_none()
            && fight.acting.is_none_or(|who| !field.creature(who).is_present())
    };
    let mut first_lap = None;
    while is_empty(ctx.field()) {
        let lap = ctx.field().fight().lap;
        // Only an altered record has an order with nobody in it.
        if lap.wrapping_sub(*first_lap.get_or_insert(lap)) > 2 {
            return end_fight(ctx, None);
        }
        (Hooks::of(ctx.field()).turns.end)(ctx)?;
    }
    Ok(())
}

/// Monsters of one side with the same figures.
fn are_alike(a: Creature, b: Creature) -> bool {
    !a.identity().hero && !b.identity().hero && a.side() == b.side() && a.stats() == b.stats()
}

/// It is rolled, unless it is fixed or shared.
fn initiative(ctx: &mut Ctx, who: CreatureId, shared: Option<i32>) -> Flow<InitiativeRoll> {
    if let Some(count) = shared.or(ctx.creature(who).stats().initiative.map(i32::from)) {
        return Ok(InitiativeRoll { who, count, roll: None });
    }
    let roll = ctx.roll_d20(who, Purpose::Initiative, rolls::test(ctx.creature(who), Tested::Initiative))?;
    Ok(InitiativeRoll { who, count: roll.total(), roll: Some(roll) })
}

/// `Some` once at most one side is able to fight, with that side.
pub fn result<'w>(field: impl Lookup<'w>) -> Option<Option<SideId>> {
    let field = field.field();
    let able = |who: &Creature| match who.health().life {
        Life::Up => who.conditions().is_disjoint(conditions::UNAWARE | Condition::Fleeing),
        _ => influence::has(*who, Knack::DiesHard),
    };
    field.living().filter(able).map(Creature::side).dedup().at_most_one().ok()
}

fn end_turn(ctx: &mut Ctx) -> Flow {
    if let Some(acting) = ctx.field().acting().filter(|acting| acting.is_present()) {
        for who in [acting].into_iter().chain(followers(acting)).map(|who| who.id).collect::<SmallVec<_, 2>>()
        {
            ctx.notify(|hooks| &hooks.turn_ended, who)?;
        }
        legendary::offer(ctx)?;
    }
    let field = ctx.field();
    let (fight, has_next) = (field.fight(), next_up(field).is_some());
    match (result(field), Hooks::of(field).last_turns) {
        (Some(_), Some(last_turns)) if !fight.closing => {
            let waiting = last_turns(field);
            ctx.emit(Event::ClosingBegan { waiting });
            time::pass(ctx, ctx.field().rules().round())?;
            begin_turn(ctx)
        }
        (Some(winner), _) if !(fight.closing && has_next) => end_fight(ctx, winner),
        _ if has_next => begin_turn(ctx),
        _ => next_round(ctx),
    }
}

pub fn next_round(ctx: &mut Ctx) -> Flow {
    ctx.notify(|hooks| &hooks.round_ended, ())?;
    let fight = ctx.field().fight();
    begin_round(ctx, fight.round + 1, fight.order.clone())
}

pub fn end_fight(ctx: &mut Ctx, winner: Option<SideId>) -> Flow {
    ctx.emit(Event::FightEnded { winner });
    ctx.notify(|hooks| &hooks.lull, ())?;
    time::pass(ctx, ctx.field().rules().round())
}

pub fn begin_round(ctx: &mut Ctx, round: u32, waiting: Vec<CreatureId>) -> Flow {
    let is_first = ctx.field().fight().lap == 0;
    ctx.emit(Event::RoundBegan { round, waiting });
    ctx.notify(|hooks| &hooks.round_began, ())?;
    if is_first { ctx.settle() } else { time::pass(ctx, ctx.field().rules().round()) }?;
    (Hooks::of(ctx.field()).turns.open_round)(ctx)
}

/// Begins the turn of whoever is next in this lap, if anyone is.
pub fn begin_turn(ctx: &mut Ctx) -> Flow {
    let Some(who) = next_up(ctx.field()) else { return Ok(()) };
    ctx.emit(Event::TurnBegan { who });
    if ctx.creature(who).budget().lap != ctx.field().fight().lap {
        refresh(ctx, who)?;
    }
    ctx.settle()
}

/// The start of a creature's turn, which comes once a lap however its turn is shared or delayed.
pub fn refresh(ctx: &mut Ctx, who: CreatureId) -> Flow {
    ctx.emit(Event::BudgetSet { who, budget: Budget { lap: ctx.field().fight().lap, ..Budget::default() } });
    dying::death_save(ctx, who)?;
    ctx.notify(|hooks| &hooks.turn_began, who)
}

fn next_up(field: Battlefield) -> Option<CreatureId> {
    let waiting = field.fight().waiting.iter().map(|&who| field.creature(who));
    waiting.filter(|&who| who.is_alive() && leader(who).is_none()).map(|who| who.id).next()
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
    fn like_monsters_share_a_roll_when_grouped_and_so_do_those_who_join_them() {
        let goblin = "base = 'goblin' # rolls";
        let trial = Trial::new("").hero("Ana A1", "# rolls").hero("Ben A2", "# rolls").foe("Nib E5", goblin);
        trial.foe("Orc E7", "base = 'orc' # rolls").foe("Snag E6", goblin).run(
            "dice party initiative 1 2; dice foes initiative 10 5; start --grouped; expect Snag initiative 12
             expect Orc initiative 6; expect Ben initiative 2; end; expect turn Snag; copy Nib J9; expect 'Nib 2' initiative 12",
        );
    }

    #[test]
    fn the_gm_moves_anyone_in_the_order_and_nobody_gains_or_loses_a_turn() {
        Trial::new("").hero("Ana A1", "").foe("Orc E5", "").foe("Imp E7", "").foe("Rat E9", "").run(
            "refuse initiative Ana 1; start; end; initiative Ana 2; initiative Orc 1; initiative Rat 99; expect turn Orc
             end; expect turn Rat; end; expect turn Imp; end; expect round 2; expect turn Rat; end; end; expect turn Ana",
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
        "start; end; damage Orc 10; expect turn Orc; end; expect turn Imp; until turn Rat; remove Rat; expect turn Ana; expect round 2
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
