//! Legendary actions: one in each other creature's turn, up to so many in a round. They are
//! offered as that turn ends, and may be taken by command at any time in it.

use itertools::Itertools;

use super::{known::Known, tally, targets};
use crate::{
    battle::{Budget, Creature, Event, Lookup, Stance},
    command::{Act, Answer, Call, Command, CreatureId, Topic},
    content::{Aimed, Condition, Deed, Takes},
    names::Name,
    rules::{
        Ctx, Flow, Refusal,
        base::{budget, turns},
        check, judge, require,
    },
};

const IN_THE_ROUND: &str = "legendary actions";
const IN_THE_TURN: &str = "legendary action";
const USUAL: u8 = 3;
/// How many of the nearest foes are offered as targets.
const NEAREST: usize = 8;

fn actions(who: Creature<'_>) -> impl Iterator<Item = (u8, Known<'_>)> {
    let all =
        (0..).zip(&who.stats().actions).filter(|(_, action)| matches!(action.takes(), Takes::Legendary(_)));
    all.map(move |(place, action)| (place, Known::innate(who, action)))
}

/// How many it has left of how many, if it has any.
pub fn actions_left(who: Creature) -> Option<(u32, u32)> {
    let all = u32::from(who.stats().legendary.unwrap_or(USUAL));
    actions(who).next().map(|_| (all.saturating_sub(tally::spent(who, IN_THE_ROUND)), all))
}

pub fn afford(who: Creature, count: u8) -> Result<(), Refusal> {
    budget::bar(who, None).map_or(Ok(()), Err)?;
    Refusal::unless(!who.is(Condition::Surprised), || Refusal::Is(who.name().clone(), Condition::Surprised))?;
    require(!turns::has_the_turn(who), who, "takes legendary actions only in other creatures' turns")?;
    require(tally::spent(who, IN_THE_TURN) == 0, who, "has taken a legendary action in this turn")?;
    require(
        actions_left(who).is_none_or(|(left, _)| left >= count.into()),
        who,
        "has too few legendary actions left",
    )
}

pub fn spend(ctx: &mut Ctx, who: CreatureId, count: u8) {
    tally::spend(ctx, who, Name::new(IN_THE_ROUND), count.into(), tally::this_round(ctx.creature(who)));
    tally::spend(ctx, who, Name::new(IN_THE_TURN), 1, tally::this_turn(ctx.field()));
}

/// The command that an answer stands for.
pub fn command(who: Creature, answer: Answer) -> Option<Command> {
    let Answer::Action { place, target } = answer else { return None };
    let name = who.stats().actions.get(usize::from(place))?.name.clone();
    Some(Command::Act(
        who.id,
        Act::Use(Call { name, targets: target.into_iter().map(Into::into).collect(), slot: None }),
    ))
}

fn options(who: Creature) -> Vec<Answer> {
    let distance = |foe: &Creature| {
        (who.field().distance(who.space(), foe.space()).map_or(u32::MAX, |feet| feet.0), foe.id)
    };
    let foes = who.foes().k_smallest_by_key(NEAREST, distance).map(|foe| Some(foe.id)).collect_vec();
    let aimed = actions(who).filter(|&(_, known)| has_a_point(known)).flat_map(|(place, known)| {
        let targets = if known.power.aimed() != Aimed::Nowhere && known.power.is_harmful() {
            foes.clone()
        } else {
            vec![None]
        };
        targets.into_iter().map(move |target| Answer::Action { place, target })
    });
    aimed
        .filter(|&answer| command(who, answer).is_some_and(|command| check(who.field(), &command).is_ok()))
        .collect()
}

/// Looking for nobody, or beating its wings at nobody, is not worth holding up the table for.
fn has_a_point(known: Known) -> bool {
    let (who, power) = (known.owner, known.power);
    match power.aimed() {
        _ if power.does(Deed::Search) => who.foes().any(|foe| foe.is(Condition::Hidden)),
        Aimed::Nowhere if power.area.is_some() => {
            targets::aim(who, &known.begin(None), &[]).is_ok_and(|caught| !caught.creatures.is_empty())
        }
        _ => {
            power.is_harmful()
                || power.effects.iter().any(|effect| effect.is_lasting() || effect.heal.is_some())
        }
    }
}

/// As a turn ends. Whatever movement was granted in it is over too.
pub fn offer(ctx: &mut Ctx) -> Flow {
    if !ctx.field().repertoire().legendary || ctx.field().fight().closing {
        return Ok(());
    }
    for who in
        ctx.field().living().filter(|&who| actions(who).next().is_some()).map(|who| who.id).collect_vec()
    {
        let able = ctx.creature(who);
        let mut options = if afford(able, 1).is_ok() && turns::result(ctx.field()).is_none() {
            options(able)
        } else {
            Vec::new()
        };
        if !options.is_empty() {
            options.push(Answer::No);
            let answer = ctx.ask(who, Topic::Legendary, options)?;
            if let Some(Ok(resolve)) =
                command(ctx.creature(who), answer).map(|command| judge(ctx.field(), &command))
            {
                resolve(ctx)?;
            }
        }
        let budget = ctx.creature(who).budget();
        if budget.stances.contains(Stance::Roaming) {
            ctx.emit(Event::BudgetSet {
                who,
                budget: Budget { stances: budget.stances & Stance::Dodging, ..budget },
            });
        }
    }
    Ok(())
}
