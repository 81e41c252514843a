//! Opportunity attacks: a question that interrupts a move just before it leaves a foe's reach.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{attack, blow, budget, sight, weapons};
use crate::{
    battle::{Cost, Creature, Grappled, Life, Lookup, Position, Stance},
    command::{Answer, CreatureId, Topic},
    content::Knack,
    rules::{Blow, Ctx, Flow, Hooks, powers::influence},
};

/// Offers an attack to each foe whose reach the mover is about to leave, in turn order.
pub fn provoke(ctx: &mut Ctx, mover: CreatureId, to: Position) -> Flow {
    let (leaving, fight) = (ctx.creature(mover), ctx.field().fight());
    if !fight.is_on()
        || leaving.budget().stances.contains(Stance::Disengaging)
        || influence::has(leaving, Knack::Flyby)
    {
        return Ok(());
    }
    let from = leaving.position();
    let foes = leaving.foes().filter(|&foe| leaves_reach(foe, leaving, to)).map(|foe| foe.id);
    for foe in foes.sorted_by_key(|foe| fight.order.iter().position(|other| other == foe)) {
        // An earlier foe's blow may have changed everything.
        let (attacker, leaving) = (ctx.creature(foe), ctx.creature(mover));
        if leaving.health().life != Life::Up || leaving.position() != from {
            break;
        }
        let blows = exposed(leaving).filter_map(|target| parting_blow(attacker, target)).collect_vec();
        if blows.is_empty() || !leaves_reach(attacker, leaving, to) {
            continue;
        }
        let options = blows.iter().map(|blow| Answer::Creature(blow.target)).chain([Answer::No]).collect();
        let answer = ctx.ask(foe, Topic::OpportunityAttack, options)?;
        if let Some(blow) = blows.into_iter().find(|blow| Answer::Creature(blow.target) == answer) {
            ctx.spend(foe, Cost::Reaction);
            attack::strike(ctx, blow, Some("opportunity attack"))?;
        }
    }
    Ok(())
}

/// The mover, and whoever is on its back.
fn exposed(mover: Creature<'_>) -> impl Iterator<Item = Creature<'_>> {
    [mover].into_iter().chain(mover.rider())
}

/// The attack that an opportunity would give.
pub fn parting_blow(foe: Creature, target: Creature) -> Option<Blow> {
    let mut blow = melee_blow(foe, target)?;
    Hooks::of(foe.field()).parting.iter().for_each(|hook| hook(&mut blow));
    Some(blow)
}

/// With the longest weapon that it has ready.
pub fn melee_blow(foe: Creature, target: Creature) -> Option<Blow> {
    let distance = foe.distance_to(target.space())?;
    let reaching = weapons::melee(foe).filter(|&(reach, _)| reach >= distance);
    reaching
        .sorted_by_key(|&(reach, _)| Reverse(reach))
        .find_map(|(_, weapon)| blow::aim(foe, target, weapon).ok())
}

fn leaves_reach(foe: Creature, mover: Creature, to: Position) -> bool {
    let is_dragged_along = || {
        foe.steed()
            .into_iter()
            .chain([foe])
            .any(|body| body.get::<Grappled>().is_some_and(|hold| hold.by == mover.id))
    };
    if foe.side() == mover.side() || !foe.is_within(weapons::bound_on_reach(foe), mover.space()) {
        return false;
    }
    let reach = weapons::longest(foe);
    let in_reach = |space| foe.is_within(reach, space);
    in_reach(mover.space())
        && !in_reach(mover.space().moved_to(to))
        && !is_dragged_along()
        && budget::can_react(foe)
        && sight::sees(foe, mover)
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn duel(orc: &str) -> Trial {
        Trial::new("").hero("Ana D5", "").foe("Orc E5", orc).hero("Ben A20", "")
    }

    #[test]
    fn it_can_be_declined_and_comes_once_a_round() {
        duel("").logs(
        "start; choose Orc opportunity-attack no; move Ana C5; expect Orc reaction yes
         dice Orc attack 1; move Ana D5 C5 D5 C5; expect Orc reaction no; until turn Orc; expect Orc reaction yes",
        &["Unarmed strike, opportunity attack"],
    );
    }

    #[test]
    fn disengaging_being_pushed_and_a_stunned_foe_provoke_nothing() {
        for script in ["disengage Ana; move Ana A5", "push Ana west 15", "give Orc stunned; move Ana A5"] {
            duel("").run(&format!("start; {script}; expect Ana at A5; expect Orc reaction yes"));
        }
    }

    #[test]
    fn a_reach_weapon_strikes_only_at_the_edge_of_its_reach() {
        duel("holding = ['glaive']").run("start; move Ana C5; expect Orc reaction yes; dice Orc attack 1; move Ana B5; expect Orc reaction no");
    }

    #[test]
    fn a_mover_who_is_felled_stays_on_that_square() {
        duel("holding = ['greataxe']").run(
        "start; dice Orc attack 15; dice Orc damage 10; move Ana D4 A4; expect Ana at D4; expect Ana life dying; end; expect turn Orc",
    );
    }

    #[test]
    fn a_mover_who_is_tripped_on_an_ally_is_moved_off() {
        let trial =
            Trial::new("").hero("Ana C1", "hp = 30").hero("Ben B1", "").foe("Wolf C2", "base = 'wolf'");
        trial.run("start; dice Wolf attack 15; dice Ana save 1; move Ana B1 A1; expect Ana prone; expect Ana not at B1; expect Ben at B1");
    }
}
