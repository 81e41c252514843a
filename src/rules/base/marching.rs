//! Out of combat, a side follows its leader in file, until it sights a foe.

use itertools::Itertools;

use super::{budget, movement, routes, sight};
use crate::{
    battle::{Creature, Event, Lookup},
    command::{Act, CreatureId},
    grid::{Feet, Place},
    rules::{Ctx, Flow, Refusal, Verdict, judge_act, then},
};

/// Whoever has further than this to walk to the group has been left behind.
pub const STRAGGLE: Feet = Feet(60);

pub fn march(leader: Creature, through: &[Place]) -> Verdict {
    let (file, first) = (file_behind(leader), leader.id);
    lead(leader, through, None, move |ctx, _| {
        file.iter()
            .try_fold(first, |ahead, &who| Ok(if close_up(ctx, who, ahead)? { who } else { ahead }))
            .map(drop)
    })
}

/// After each of the leader's steps, `follow` is told where it has been, and brings the rest along.
pub fn lead(
    leader: Creature,
    through: &[Place],
    note: Option<String>,
    follow: impl Fn(&mut Ctx, &[Place]) -> Flow + 'static,
) -> Verdict {
    Refusal::unless(!leader.field().fight().is_on(), || Refusal::AlreadyFighting)?;
    drop(judge_act(leader, &Act::Move(through.to_vec()))?);
    let way = routes::route(leader, through)?.iter().map(|leg| leg.to.place()).collect_vec();
    let (known, leader) = (foes_in_view(leader), leader.id);
    then(move |ctx| {
        ctx.emit(Event::Marched { who: leader });
        note.into_iter().for_each(|note| ctx.note(note));
        let mut walked = 0;
        for goal in 1..=way.len() {
            // It passes through its companions without stopping.
            if walk(ctx, leader, &way[walked..goal])? {
                walked = goal;
                follow(ctx, &way[..goal])?;
            }
            let sighted = foes_in_view(ctx.creature(leader)).into_iter().find(|foe| !known.contains(foe));
            if let Some(foe) = sighted {
                ctx.emit(Event::Halted { who: leader, foe });
                break;
            }
            if walked == goal && ctx.creature(leader).position().place() != way[goal - 1] {
                break;
            }
        }
        Ok(())
    })
}

/// On its side, near enough, and able to walk.
pub fn is_with_the_group(who: Creature, other: Creature) -> bool {
    other.side() == who.side()
        && who.space().shares_map(other.space())
        && who.field().within(STRAGGLE, who.space(), other.space())
        && budget::can_walk(other)
}

/// Those who will follow, each the nearest to the one before.
fn file_behind(leader: Creature) -> Vec<CreatureId> {
    let is_company = |&other: &Creature| !leader.is_with(other.id) && is_with_the_group(leader, other);
    let mut rest = leader.field().living().filter(is_company).collect_vec();
    let file = std::iter::successors(Some(leader), |last| {
        let place =
            rest.iter().position_min_by_key(|other| last.field().distance(last.space(), other.space()))?;
        Some(rest.remove(place))
    });
    file.skip(1).map(|who| who.id).collect()
}

fn foes_in_view(leader: Creature) -> Vec<CreatureId> {
    let side = || leader.field().living().filter(|who| who.side() == leader.side());
    leader.foes().filter(|&foe| side().any(|who| sight::sees(who, foe))).map(|foe| foe.id).collect()
}

/// To the nearest free square beside the one ahead, by way of a portal if that has gone through one.
/// False if there is none.
pub fn close_up(ctx: &mut Ctx, who: CreatureId, ahead: CreatureId) -> Flow<bool> {
    let (follower, field) = (ctx.creature(who), ctx.field());
    let goal = field.creature(ahead).space();
    let is_beside = |place: Place| {
        let space = follower.space().moved_to(follower.position().over(place));
        space.shares_map(goal)
            && space.footprint().steps_to(goal.footprint()) == 1
            && field.in_sight(space, goal)
            && routes::must_have_room(follower, space).is_ok()
    };
    let (here, there) = (follower.position().place(), goal.position.place());
    let post = if here.map == there.map {
        let crowd = routes::Crowd::around(follower);
        let walker = routes::walker(follower, &crowd);
        let near = walker.reachable().take_while(|&(_, cost)| cost <= STRAGGLE * 2);
        near.map(|(square, _)| here.at(square)).find(|&place| is_beside(place))
    } else {
        goal.footprint()
            .grown(follower.space().side)
            .squares()
            .map(|square| there.at(square))
            .find(|&place| is_beside(place))
    };
    post.map_or(Ok(false), |post| Ok(post == here || walk(ctx, who, &[post])?))
}

/// Whether the rules let it.
pub fn walk(ctx: &mut Ctx, who: CreatureId, through: &[Place]) -> Flow<bool> {
    let walker = ctx.creature(who);
    match movement::walk(walker, through).ok().filter(|_| budget::can_walk(walker)) {
        Some(resolve) => resolve(ctx).map(|()| true),
        None => Ok(false),
    }
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn party() -> Trial {
        Trial::new("")
            .rows("...####### .......... ...######. #########. #########. ...#####.. ..........")
            .hero("Ana A2", "")
            .hero("Ben B2", "")
            .hero("Cyd A1", "")
    }

    #[test]
    fn the_party_goes_in_file_round_a_corner_as_one_command() {
        party().logs(
            "march Ana J4; expect Ana at J4; expect Ben at J3; expect Cyd at I2; undo; expect Cyd at A1; redo",
            &["Ana leads the way to J4"],
        );
    }

    #[test]
    fn it_halts_at_the_sight_of_a_foe_and_the_fight_begins_from_there() {
        let trial = party().foe("Orc A7", "");
        trial.logs(
            "march Ana E7; expect Ana not at E7; expect Ana sees Orc; start; refuse march Ana E7",
            &["Orc comes into view"],
        );
        trial.run("march Ana E7; march Ana E7; expect Ana at E7");
        trial.run("give Orc hidden; march Ana E7; expect Ana at E7");
    }

    #[test]
    fn those_who_cannot_walk_or_are_shut_out_stay_and_the_rest_go_on() {
        party().run("give Ben unconscious; march Ana H2; expect Ben at B2; expect Cyd at G2");
        Trial::new("")
            .rows(".+.....")
            .hero("Ana C1", "")
            .hero("Ben A1", "")
            .run("march Ana G1; expect Ben at A1");
    }

    #[test]
    fn a_mount_carries_its_rider_along() {
        let trial = Trial::new("mounts = true").hero("Ana A1", "").hero("Ben A3", "");
        trial
            .hero("Horse B3", "base = 'warhorse'")
            .run("mount Ben Horse; march Ana T1; expect Ben mount Horse; expect Horse not at B3");
    }
}
