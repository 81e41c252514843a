//! The computer's player. It has no memory and never draws on the dice, so a position decides its command.

mod approach;
mod arms;
mod foes;
mod footwork;
mod hazards;
mod looks;
mod powers;
mod rescue;
#[cfg(test)]
mod tests;

use approach::Advance;
use arms::LONGEST_REACH;
use bevy_ecs::world::World;

use crate::{
    battle::{Creature, Incantation, Lookup, Stance},
    command::{Act, Answer, Command, Question, Topic},
    content::{Condition, StatBlock},
    grid::Feet,
    rules,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// What a bot's seat plays.
    Shrewd,
    /// It closes in on the nearest foe and hits it: the baseline that the other is measured against.
    Plain,
}

/// The next command of a fight in which the computer plays everyone.
pub fn next_command(world: &World) -> Option<Command> {
    next_command_by(world, |_| Style::Shrewd)
}

pub fn next_command_by(world: &World, style_of: impl Fn(Creature) -> Style) -> Option<Command> {
    let field = world.field();
    let command = || rules::movers(field).find_map(|who| command_in(style_of(who), who));
    field.fight().is_on().then(|| command().unwrap_or_else(|| rules::passing(field)))
}

/// A command that the rules allow a creature that has the turn, or one that shares it. None when it is done.
pub fn command_for(who: Creature) -> Option<Command> {
    command_in(Style::Shrewd, who)
}

fn command_in(style: Style, who: Creature) -> Option<Command> {
    // A mount moves before its rider strikes.
    let mut bodies = rules::followers(who).chain([who]);
    bodies.find_map(|body| Some(Command::Act(body.id, next_act(style, body)?)))
}

/// It takes every chance that it is offered, but gives up a shield or a hireling only to stay standing.
pub fn answer(world: &World, question: &Question) -> Answer {
    let field = world.field();
    match question.topic {
        Topic::Legendary => powers::best_legendary(field.creature(question.who), &question.options),
        Topic::Splinter | Topic::LookOut if question.at_stake < field.creature(question.who).health().hp => {
            Answer::No
        }
        _ => question.options[0],
    }
}

fn next_act(style: Style, who: Creature) -> Option<Act> {
    if !who.is_alive() || rules::is_incapacitated(who) || rules::is_out_of_action(who) {
        return None;
    }
    if who.is(Condition::Prone) && is_allowed(who, &Act::Stand) {
        return Some(Act::Stand);
    }
    let foes = foes::nearest(who);
    if who.is(Condition::Fleeing) || who.health().hp == 0 {
        return approach::flee(who, &foes);
    }
    match style {
        Style::Shrewd => fight_shrewdly(who, foes),
        Style::Plain if is_spent(who) => offhand(who, &foes),
        Style::Plain => close_in_and_hit(who, &foes, arms::favourite_range(fighter(who))),
    }
}

fn fight_shrewdly(who: Creature, mut foes: Vec<Creature>) -> Option<Act> {
    if let Some(act) = rescue::rescue(who) {
        return act;
    }
    let range = std::cell::LazyCell::new(|| preferred_range(fighter(who)));
    let may_attack = arms::has_attacks(fighter(who));
    if may_attack {
        foes::put_the_best_target_first(who, &mut foes, *range);
    }
    let opening = powers::best(who, &foes, || arms::usual_damage(who, &foes))
        .or_else(|| rescue::bring_healing(who))
        .or_else(|| mount(who));
    if opening.is_some() {
        return opening;
    }
    if !may_attack && !who.budget().stances.contains(Stance::Dashing) {
        return offhand(who, &foes).or_else(|| footwork::fall_back(who, &foes, || *range));
    }
    if may_attack && let Some(act) = footwork::take_post(who, &foes, *range) {
        return Some(act);
    }
    let dodge = || Some(Act::Dodge).filter(|dodge| is_allowed(who, dodge));
    if may_attack
        && footwork::should_hold_its_ground(who, &foes, *range)
        && let Some(act) = arms::best_attack(who, &foes).or_else(dodge)
    {
        return Some(act);
    }
    match close_in_and_hit(who, &foes, *range) {
        Some(Act::Dash(None)) if footwork::should_let_them_come(who, &foes, *range) => dodge(),
        act => act,
    }
}

fn close_in_and_hit(who: Creature, foes: &[Creature], range: Feet) -> Option<Act> {
    let in_position = foes.iter().any(|foe| who.field().reaches(range, who.space(), foe.space()));
    let must_walk = !in_position && is_free_to_walk(who);
    if must_walk
        && range <= LONGEST_REACH
        && let Some(charge) = footwork::charges(who, foes).next()
    {
        return Some(charge);
    }
    let advance = if must_walk { approach::advance(who, foes, range) } else { None };
    if let Some(Advance::Now(act)) = advance {
        return Some(act);
    }
    if let Some(attack) = arms::best_attack(who, foes) {
        return Some(attack);
    }
    let is_stuck = !in_position && advance.is_none() && foes.iter().all(|&foe| foes::is_in_the_fight(foe));
    if is_stuck && let Some(fallen) = approach::obstacle(who, foes, range) {
        return close_in_and_hit(who, &[fallen], range);
    }
    let stuck_short_of = foes.first().filter(|_| must_walk && advance.is_none());
    let is_bulky = who.stats().size.squares() > 1 && !who.is_squeezed();
    let last_resorts = [
        foes.is_empty().then_some(Act::Search).filter(|_| foes::are_hiding(who)),
        advance.filter(|_| !who.is(Condition::Frightened)).map(|_| Act::Dash(None)),
        stuck_short_of.map(|foe| approach::towards_height(who, foe.position().height)),
        stuck_short_of.filter(|_| is_bulky).map(|_| Act::Squeeze),
        (!who.conditions().is_empty()).then_some(Act::Escape),
    ];
    last_resorts.into_iter().flatten().find(|act| is_allowed(who, act))
}

fn offhand(who: Creature, foes: &[Creature]) -> Option<Act> {
    let beside = foes.iter().filter(|_| who.budget().led_light).find(|foe| foe.space().adjoins(who.space()));
    beside.map(|foe| Act::Offhand(foe.id)).filter(|act| is_allowed(who, act))
}

/// It climbs on to a trained mount that stands beside it, unless it has a fight on its hands.
fn mount(who: Creature) -> Option<Act> {
    (who.field().rules().mounts && who.steed().is_none()).then_some(())?;
    let steeds = who.field().living().filter(|steed| {
        steed.stats().size > who.stats().size
            && steed.space().adjoins(who.space())
            && steed.stats().has_trait(StatBlock::TRAINED_MOUNT)
    });
    let is_a_rider = || who.items().next().is_some() && !rules::is_engaged(who);
    steeds.map(|steed| Act::Mount(steed.id)).find(|act| is_allowed(who, act) && is_a_rider())
}

/// Whose attacks it moves for: a controlled mount takes its rider to where the rider wants to be.
fn fighter(who: Creature) -> Creature {
    who.rider().filter(|rider| rider.controlled_steed().is_some()).unwrap_or(who)
}

fn preferred_range(who: Creature) -> Feet {
    powers::favourite_range(who).unwrap_or_else(|| arms::favourite_range(who))
}

fn is_spent(who: Creature) -> bool {
    !arms::has_attacks(who) && !who.budget().stances.contains(Stance::Dashing)
}

/// A spell that it has begun was aimed from where it stands.
fn is_free_to_walk(who: Creature) -> bool {
    rules::can_walk(who)
        && who.get::<Incantation>().is_none()
        && rules::speed(who) > Feet::ZERO
        && who.position().inside.is_none()
}

fn is_allowed(who: Creature, act: &Act) -> bool {
    rules::check(who.field(), &Command::Act(who.id, act.clone())).is_ok()
}
