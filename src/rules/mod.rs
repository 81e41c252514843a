//! The rules. Each command is checked against the world, which yields a refusal or a resolution;
//! a resolution rolls, asks and emits events through a [`Ctx`].
//!
//! `base` is the game itself. Each file in `house` is one switch, which adds itself to the hooks.

mod base;
mod ctx;
mod hooks;
mod house;
mod offers;
mod referee;
mod refusal;
mod rehearsal;

pub use base::{
    attack::may_wield,
    blow::{Blow, aim},
    budget::{bar, can_walk, movement_left, speed},
    conditions::{is_incapacitated, maximum_hp},
    opportunity::parting_blow,
    routes::{Crowd, gates, walker, way_back},
    turns::{followers, has_the_turn, leader},
    weapons::{Weapon, weapons},
};
use bevy_ecs::world::World;
pub use ctx::{Answers, Pending};
use ctx::{Ctx, Flow};
use hooks::Hooks;
pub use house::{
    AUTOMATED_TRAITS,
    artifacts::{BRIGHT_LIGHT, DIM_LIGHT, LINK_RANGE},
    encumbrance::{Burden, burden, load},
};
pub use offers::{Aiming, Choice, Form, Offer, offers};
pub use referee::{Referee, Stop};
pub use refusal::Refusal;
use refusal::require;
pub use rehearsal::Rehearsal;

use crate::{
    battle::{Creature, Lookup, Stance},
    command::{Act, Command, Thing},
};

/// What is left to do once a command has been allowed.
type Resolution = Box<dyn FnOnce(&mut Ctx) -> Flow>;
type Verdict = Result<Resolution, Refusal>;

fn then(resolve: impl FnOnce(&mut Ctx) -> Flow + 'static) -> Verdict {
    Ok(Box::new(resolve))
}

/// Whether the rules allow a command now. Nothing is rolled or changed.
pub fn check(world: &World, command: &Command) -> Result<(), Refusal> {
    judge(world, command).map(drop)
}

/// The attack that a command would roll, if it is one.
pub fn intended_blow(world: &World, command: &Command) -> Option<Blow> {
    let Command::Act(who, act) = command else { return None };
    let who = world.creature(*who);
    match act {
        Act::Attack { target, weapon } => {
            base::attack::aim_action(who, world.creature(*target), weapon.as_ref()).ok()
        }
        Act::Offhand(target) => house::two_weapon_fighting::aim(who, world.creature(*target)).ok(),
        Act::Grapple(target) => house::grappling::aim(who, world.creature(*target)),
        _ => None,
    }
}

fn judge(world: &World, command: &Command) -> Verdict {
    use base::*;

    if let Some(verdict) = Hooks::of(world).commands.iter().find_map(|judge| judge(world, command)) {
        return verdict;
    }
    match command {
        Command::Start(openers) if openers.is_empty() => turns::start(world),
        Command::Start(_) => Err(Refusal::SwitchedOff("opening-turns")),
        Command::End => turns::end(world),
        Command::Stop => turns::stop(world),
        Command::Until(moment) => turns::until(world, *moment),
        Command::Wait(time) => time::wait(world, *time),
        Command::Check(who, check) => rolls::called_check(world.creature(*who), check),
        Command::Edit(who, edit) => gm::edit(world.creature(*who), edit),
        Command::Act(who, act) => {
            budget::must_have_the_turn(world.creature(*who))?;
            judge_act(world.creature(*who), act)
        }
    }
}

/// Leaves aside whose turn it is.
fn judge_act(who: Creature, act: &Act) -> Verdict {
    use base::*;

    let world = who.world;
    bar(who, Some(act)).map_or(Ok(()), Err)?;
    if let Some(verdict) = Hooks::of(world).acts.iter().find_map(|judge| judge(who, act)) {
        return verdict;
    }
    let switched_off = |switch| Err(Refusal::SwitchedOff(switch));
    match act {
        Act::Move(through) => movement::walk(who, through),
        Act::Stand => movement::stand(who),
        Act::Attack { target, weapon } => attack::attack(who, world.creature(*target), weapon.as_ref()),
        Act::Dash(to) => stances::dash(who, *to),
        Act::Disengage => stances::take(who, Stance::Disengaging),
        Act::Dodge => stances::take(who, Stance::Dodging),
        Act::Bind(patient) => dying::bind(who, world.creature(*patient)),
        Act::Wake(sleeper) => conditions::shake(who, world.creature(*sleeper)),
        Act::Interact(Thing::Door(place)) => objects::work_door(who, *place),
        Act::Interact(Thing::Other(thing)) => objects::interact(who, thing),
        Act::Swap { held, stowed } => hands::swap(who, held, stowed),
        Act::Drop(item) => hands::drop(who, item),
        Act::Take(item) => hands::take(who, item),
        Act::Activate(item) | Act::Deactivate(item) => {
            Err(Refusal::Inert(hands::find(who, item)?.name().clone()))
        }
        Act::Mount(_) | Act::Dismount(_) | Act::Control(_) => switched_off("mounts"),
        Act::Warg(_) | Act::Unwarg => switched_off("warging"),
        Act::Portal(_) | Act::ClosePortal => switched_off("ioun-portals"),
        Act::Delay(_) => switched_off("delay"),
        Act::Offhand(_)
        | Act::Grapple(_)
        | Act::Release(_)
        | Act::Escape
        | Act::Help { .. }
        | Act::Ready { .. } => {
            unreachable!("every rule set has some form of this")
        }
    }
}
