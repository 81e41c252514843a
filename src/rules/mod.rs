//! The rules. Each command is checked against the world, which yields a refusal or a resolution;
//! a resolution rolls, asks and emits events through a [`Ctx`].
//!
//! `base` is the game itself, and `old_school` the other base as changes to it. Each file in `house` is one switch, which adds itself to the hooks.

mod base;
mod ctx;
mod forecast;
mod hooks;
mod house;
mod offers;
mod old_school;
mod policies;
mod powers;
mod referee;
mod refusal;
mod rehearsal;

pub use base::{
    arrivals::{MOST_AT_ONCE, free_posts, posts_for},
    attack::may_wield,
    blow::{Blow, aim, armor, line_up},
    budget::{bar, can_react, can_walk, is_out_of_action, movement_left, speed, top_speed},
    conditions::{is_incapacitated, maximum_hp},
    cover::{between as cover, of_walls as cover_of_walls},
    damage::defend,
    downtime::party,
    flying::{CEILING, can_fly},
    hiding::passive,
    light::{lamps, light_on},
    multiattack::attacks,
    opportunity::{melee_blow, parting_blow},
    rolls::{Tested, test},
    routes::{Crowd, gates, walker, way_back},
    sight::{Eyes, sees, unseen_because},
    turns::{followers, has_a_choice, has_the_turn, leader, movers, passing, result},
    weapons::{Weapon, bound_on_reach, longest as longest_reach, weapons},
};
pub use ctx::{Answers, Pending};
use ctx::{Ctx, Flow};
pub use forecast::{Forecast, Prospect, average_taken, forecast, working};
use hooks::Hooks;
pub use house::{
    artifacts::{BRIGHT_LIGHT, DIM_LIGHT, LINK_RANGE},
    attunement::{attuned, limit as attunement_limit},
    encumbrance::{Burden, burden, load},
    healing::hit_dice_left,
    marching_orders::formations,
    phases::spells::is_in_harms_way,
    spell_budget::LEVELS as SPELL_BUDGET,
};
pub use offers::{Aiming, Choice, Form, Offer, offer_power, offers, topics};
pub use old_school::{attacks::attack_bonus, charging::is_engaged, saves::number as save_number};
pub use powers::{
    areas::template as lay_template,
    influence::{Vessel, has as has_knack, influences, rating},
    known::{Known, Working, callable, known},
    legendary::{actions_left as legendary_actions_left, command as legendary_command},
    price::{afford, slots_for},
    tally::uses_left,
    upkeep::{made_by, remains},
    zones::{harmful_to as zones_harmful_to, takes_in, with as zones_with},
};
pub use referee::{Referee, Stop};
pub use refusal::Refusal;
use refusal::require;
pub use rehearsal::Rehearsal;

use crate::{
    battle::{Battlefield, Creature, Event, Lookup, Purse, Stance},
    command::{Act, Activity, Command, Thing},
};

/// What is left to do once a command has been allowed.
type Resolution = Box<dyn FnOnce(&mut Ctx) -> Flow>;
type Verdict = Result<Resolution, Refusal>;

fn then(resolve: impl FnOnce(&mut Ctx) -> Flow + 'static) -> Verdict {
    Ok(Box::new(resolve))
}

/// Whether the rules allow a command now. Nothing is rolled or changed.
pub fn check<'w>(field: impl Lookup<'w>, command: &Command) -> Result<(), Refusal> {
    let field = field.field();
    judge(field, command).map(drop)
}

/// The attack that a command would roll, if it is one.
pub fn intended_blow<'w>(field: impl Lookup<'w>, command: &Command) -> Option<Blow> {
    let field = field.field();
    let Command::Act(who, act) = command else { return None };
    let who = field.creature(*who);
    match act {
        Act::Attack { target, weapon } => {
            base::attack::aim_action(who, field.creature(*target), weapon.as_ref()).ok()
        }
        Act::Offhand(target) => house::two_weapon_fighting::aim(who, field.creature(*target)).ok(),
        Act::Grapple(target) => house::grappling::aim(who, field.creature(*target)),
        _ => None,
    }
}

fn judge(field: Battlefield, command: &Command) -> Verdict {
    use base::*;

    if let Some(verdict) = Hooks::of(field).commands.iter().find_map(|judge| judge(field, command)) {
        return verdict;
    }
    match command {
        Command::Start(start) if start.openers.is_empty() => turns::start(field, start.grouped),
        Command::Start(_) => Err(Refusal::SwitchedOff("opening-turns")),
        Command::End => turns::end(field),
        Command::Activity(activity) => judge_activity(field, activity),
        Command::Next => turns::next(field),
        Command::Rest(rest) => rests::rest(field, *rest),
        Command::Roll(_) => unreachable!("every rule set hears this"),
        Command::Morale(_) => Err(Refusal::SwitchedOff("morale")),
        Command::Combine(..) => Err(Refusal::SwitchedOff("checks = \"roll-under\"")),
        Command::Formation(_) | Command::March(.., Some(_)) => Err(Refusal::SwitchedOff("marching-orders")),
        Command::Stop => turns::stop(field),
        Command::Until(moment) => turns::until(field, *moment),
        Command::Wait(time) => time::wait(field, *time),
        Command::Light(map, light) => gm::set_light(field, *map, *light),
        Command::Door(place) => gm::work_door(field, *place),
        Command::Brush(brush) => gm::brush(field, brush),
        Command::Secret(command) => gm::in_secret(field, command),
        Command::Together(commands) => gm::together(field, commands),
        Command::March(leader, through, None) => marching::march(field.creature(*leader), through),
        Command::Add(arrival) => arrivals::add(field, arrival),
        Command::Check(who, check) => rolls::called_check(field.creature(*who), check),
        Command::Force(who, act) => {
            let (line, resolve) =
                (command.print(field.world), judge_act(field.creature(*who).forced_if(true), act)?);
            then(|ctx| {
                ctx.emit(Event::Edited { line });
                resolve(ctx)
            })
        }
        Command::Edit(who, edit) => gm::edit(field.creature(*who), edit),
        Command::Act(who, act) => {
            let who = field.creature(*who);
            let roams = || {
                matches!(act, Act::Move(_) | Act::Fly(_)) && who.budget().stances.contains(Stance::Roaming)
            };
            budget::must_have_the_turn(who).or_else(|refusal| {
                Refusal::unless(roams() || powers::perform::is_out_of_turn(who, act), || refusal)
            })?;
            judge_act(who, act)
        }
    }
}

fn judge_activity(field: Battlefield, activity: &Activity) -> Verdict {
    if let Some(verdict) = Hooks::of(field).activities.iter().find_map(|judge| judge(field, activity)) {
        return verdict;
    }
    Err(Refusal::SwitchedOff(match *activity {
        Activity::Gold(gold) => {
            return base::gm::decree(
                Command::Activity(activity.clone()).print(field.world),
                Event::PurseSet(Purse(gold)),
            );
        }
        Activity::Travel(_) => "travel",
        Activity::Train { .. } => "animal-training",
        Activity::Craft { .. } => "crafting",
        Activity::Fish(_) => "fishing",
        Activity::Contest(_) => "player-contests",
    }))
}

/// Leaves aside whose turn it is.
fn judge_act(who: Creature, act: &Act) -> Verdict {
    use base::*;

    let field = who.field();
    bar(who, Some(act)).map_or(Ok(()), Err)?;
    if let Some(verdict) = Hooks::of(field).acts.iter().find_map(|judge| judge(who, act)) {
        return verdict;
    }
    let switched_off = |switch| Err(Refusal::SwitchedOff(switch));
    match act {
        Act::Move(through) => movement::walk(who, through),
        Act::Fly(height) => flying::fly(who, *height),
        Act::Squeeze => squeezing::toggle(who),
        Act::Shove(target, how) => shoving::shove(who, field.creature(*target), *how),
        Act::Release(held) => holds::let_go(who, field.creature(*held)),
        Act::Escape => holds::escape(who),
        Act::Free(victim) => powers::recovery::free(who, field.creature(*victim)),
        Act::Use(call) => powers::perform::call(who, call, false),
        Act::Cast(call) => powers::perform::call(who, call, true),
        Act::Dismiss(spell) => powers::upkeep::dismiss(who, spell.as_ref()),
        Act::Hide => hiding::hide(who),
        Act::Search => hiding::search(who),
        Act::Stand => movement::stand(who),
        Act::Attack { target, weapon } => {
            powers::perform::attack_or_follow_up(who, field.creature(*target), weapon.as_ref())
        }
        Act::Dash(to) => stances::dash(who, *to),
        Act::Disengage => stances::take(who, Stance::Disengaging),
        Act::Dodge if !field.rules().has_action(field.rules().dodge) => switched_off("dodge"),
        Act::Dodge => stances::take(who, Stance::Dodging),
        Act::Bind(patient) => dying::bind(who, field.creature(*patient)),
        Act::Wake(sleeper) => conditions::shake(who, field.creature(*sleeper)),
        Act::Interact(Thing::Door(place)) => objects::work_door(who, *place),
        Act::Interact(Thing::Other(thing)) => objects::interact(who, thing),
        Act::Swap { held, stowed } => hands::swap(who, held, stowed),
        Act::Stow(item) => hands::stow(who, item),
        Act::Drop(item) => hands::drop(who, item),
        Act::Take(item) => hands::take(who, item),
        Act::Activate(item) | Act::Deactivate(item) => {
            Err(Refusal::Inert(hands::find(who, item)?.name().clone()))
        }
        Act::Mount(_) | Act::Dismount(_) | Act::Control(_) => switched_off("mounts"),
        Act::Warg(_) | Act::Unwarg => switched_off("warging"),
        Act::Portal(_) | Act::ClosePortal => switched_off("ioun-portals"),
        Act::Delay(_) => switched_off("delay"),
        Act::Treat(_) => switched_off("battlefield-medicine"),
        Act::Charge(_) | Act::Brace => switched_off("base = \"old-school\""),
        Act::Offhand(_) => switched_off("two-weapon-fighting"),
        Act::Help { .. } => switched_off("help"),
        Act::Ready { .. } => switched_off("ready"),
        Act::HitDie => switched_off("healing = \"rests\""),
        Act::Grapple(_) | Act::Attune(_) | Act::Unattune(_) | Act::Identify(..) => {
            unreachable!("every rule set has some form of this")
        }
    }
}
