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
    attack::{Blow, aim, intended_blow, may_wield},
    budget::{movement_left, speed},
    conditions::{is_incapacitated, maximum_hp},
    movement::{Crowd, walker, way_back},
    opportunity::parting_blow,
    traits::is_automated,
    weapons::{Weapon, weapons},
};
use bevy_ecs::world::World;
pub use ctx::{Answers, Pending};
use ctx::{Ctx, Flow};
use hooks::Hooks;
pub use house::artifacts::{BRIGHT_LIGHT, DIM_LIGHT, LINK_RANGE};
pub use offers::{Choice, Offer, offers};
pub use referee::{Referee, Stop};
pub use refusal::Refusal;
pub use rehearsal::Rehearsal;

use crate::{
    battle::{Lookup, Stance},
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

fn judge(world: &World, command: &Command) -> Verdict {
    use base::*;

    let (who, act) = match command {
        Command::Start => return turns::start(world),
        Command::End => return turns::end(world),
        Command::Until(moment) => return turns::until(world, *moment),
        Command::Edit(who, edit) => return gm::edit(world.creature(*who), edit),
        Command::Act(who, act) => (world.creature(*who), act),
    };
    budget::may_act(who)?;
    if let Some(verdict) = Hooks::of(world).acts.iter().find_map(|judge| judge(who, act)) {
        return verdict;
    }
    match act {
        Act::Move(through) => movement::walk(who, through),
        Act::Stand => movement::stand(who),
        Act::Attack { target, weapon } => attack::attack(who, world.creature(*target), weapon.as_ref()),
        Act::Dash(to) => stances::dash(who, *to),
        Act::Disengage => stances::take(who, Stance::Disengaging),
        Act::Dodge => stances::take(who, Stance::Dodging),
        Act::Interact(Thing::Door(square)) => objects::work_door(who, *square),
        Act::Interact(Thing::Other(thing)) => objects::interact(who, thing),
        Act::Swap { held, stowed } => hands::swap(who, held, stowed),
        Act::Drop(item) => hands::drop(who, item),
        Act::Take(item) => hands::take(who, item),
        Act::Activate(_) | Act::Deactivate(_) => Err(Refusal::SwitchedOff("artifacts")),
    }
}
