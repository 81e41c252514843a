//! What a click would do, found by rehearsing it on a spare copy of the battle.

use bevy::prelude::{Resource, World};
use itertools::Itertools;

use super::{Aim, wish::Wish};
use crate::{
    app::stage::{Revision, Stage},
    battle::{Creature, Event, Lookup, Snapshot, Space, Stance},
    command::{Act, Command, CreatureId, Purpose, Thing},
    content::{Aimed, Deed},
    grid::{Feet, Footprint, MapId, Place, Point, Square},
    rules::{self, Blow, Crowd, Forecast, Referee, Refusal, Weapon},
};

#[derive(Debug, Default)]
pub(in crate::app) struct Plan {
    pub commands: Vec<Command>,
    /// The squares walked, the start left out.
    pub path: Vec<Place>,
    /// A square that it is aimed at.
    pub mark: Option<Place>,
    pub cost: Feet,
    pub dashes: bool,
    pub provokes: Vec<(CreatureId, Square)>,
    pub sets_off_artifacts: bool,
    pub blow: Option<Blow>,
    pub forecast: Option<Forecast>,
    pub squeezes: bool,
    /// Whose path it is, in a march.
    pub leader: Option<CreatureId>,
    /// A march stops short, at the sight of a foe.
    pub halts: bool,
    /// The path ends at a roll, which will decide whether it goes on.
    pub is_cut_short: bool,
}

#[derive(Resource, Default)]
pub(in crate::app) struct Planner {
    basis: Option<Basis>,
    pub(super) wish: Option<Wish>,
    pub plan: Option<Result<Plan, Refusal>>,
}

/// What stays the same while the pointer moves.
struct Basis {
    revision: Revision,
    actor: CreatureId,
    mover: CreatureId,
    map: MapId,
    snapshot: Snapshot,
    spare: Referee,
    /// Something has been rehearsed on it.
    is_used: bool,
    /// The free squares that the actor can walk to, cheapest first.
    reachable: Vec<Square>,
}

/// Out of combat movement has no limit, so this is as far as it looks for a place to stand.
const STROLL: Feet = Feet(150);

impl Planner {
    /// Whose legs it uses: its own, or those of a mount that it controls.
    pub fn mover(actor: Creature<'_>) -> Creature<'_> {
        actor.controlled_steed().unwrap_or(actor)
    }

    /// Plans again, if anything has changed.
    pub(super) fn update(&mut self, actor: Creature, stage: &Stage, wish: Option<Wish>) {
        let revision = stage.revision;
        if self.basis.as_ref().is_none_or(|basis| (basis.revision, basis.actor) != (revision, actor.id)) {
            let snapshot = stage.snapshot();
            let basis = Basis {
                revision,
                actor: actor.id,
                map: actor.position().map,
                mover: Self::mover(actor).id,
                spare: Referee::new(&snapshot),
                is_used: false,
                snapshot,
                reachable: reachable(Self::mover(actor)),
            };
            *self = Self { basis: Some(basis), ..Self::default() };
        }
        if let Some(basis) = self.basis.as_mut().filter(|_| wish != self.wish) {
            self.plan = wish.as_ref().map(|wish| basis.plan(actor, wish));
            self.wish = wish;
        }
    }

    /// With no pointer, it only finds where the acting creature can go.
    pub fn follow_the_turn(&mut self, stage: &Stage, is_awaited: bool) {
        match Aim::default()
            .actor(stage.world())
            .filter(|actor| is_awaited && stage.is_still() && !actor.is_a_stranger())
        {
            Some(actor) => self.update(actor, stage, None),
            None => *self = Self::default(),
        }
    }

    /// Who is being planned for, while a person can act.
    pub fn actor(&self) -> Option<CreatureId> {
        self.basis.as_ref().map(|basis| basis.actor)
    }

    pub(super) fn reachable(&self) -> &[Square] {
        self.basis.as_ref().map_or(&[], |basis| &basis.reachable)
    }

    /// The battle as the plan would leave it, up to its first roll.
    pub(super) fn foreseen(&self) -> Option<&World> {
        self.plan.as_ref()?.as_ref().ok()?;
        self.basis.as_ref().map(|basis| basis.spare.world())
    }
}

fn reachable(who: Creature) -> Vec<Square> {
    let allowance = if who.world.fight().is_on() { rules::movement_left(who) } else { STROLL };
    let left = allowance - rules::way_back(who).unwrap_or_default();
    let may_move = !who.world.fight().is_on()
        || rules::has_the_turn(who)
        || who.budget().stances.contains(Stance::Roaming);
    if !may_move || !rules::can_walk(who) || rules::way_back(who) > Some(allowance) {
        return Vec::new();
    }
    let crowd = Crowd::around(who);
    let walker = rules::walker(who, &crowd);
    let free = walker
        .reachable()
        .take_while(|&(_, cost)| cost <= left)
        .filter(|&(square, _)| crowd.leaves_free(walker.body.at(square)));
    let as_the_crow_flies =
        |square| Point::centre_of(square).distance_squared(Point::centre_of(walker.body.origin));
    free.sorted_by_key(|&(square, cost)| (cost, as_the_crow_flies(square)))
        .map(|(square, _)| square)
        .collect()
}

impl Basis {
    fn plan(&mut self, actor: Creature, wish: &Wish) -> Result<Plan, Refusal> {
        let (here, body) = (actor.position().place(), actor.space().footprint());
        match *wish {
            Wish::Go { ref through } => {
                self.rehearse([Act::Move(through.clone())]).or_else(|refusal| match refusal {
                    Refusal::TooFar { .. } if let Some(plan) = self.shaking_off_a_zone(actor, through) => {
                        Ok(plan)
                    }
                    Refusal::TooFar { .. } => {
                        let dash = match through[..] {
                            [to] => self.rehearse([Act::Dash(Some(to))]),
                            _ => self.rehearse([Act::Dash(None), Act::Move(through.clone())]),
                        };
                        dash.map(|plan| Plan { dashes: true, ..plan }).map_err(|_| refusal)
                    }
                    Refusal::NoWay(_) | Refusal::DoesNotFit(..) => {
                        let squeezed = self.rehearse([Act::Squeeze, Act::Move(through.clone())]);
                        squeezed
                            .map(|plan| Plan { squeezes: true, ..plan })
                            .map_err(|why| if matches!(why, Refusal::TooFar { .. }) { why } else { refusal })
                    }
                    _ => Err(refusal),
                })
            }
            Wish::Lead { ref through, ref order } => {
                (self.rehearse_commands(vec![Command::March(self.mover, through.clone(), order.clone())]))
                    .or_else(|_| self.plan(actor, &Wish::Go { through: through.clone() }))
            }
            Wish::Work(door) => {
                let square =
                    actor.board().square_of(door).ok_or(Refusal::DoorOutOfReach(actor.name().clone()))?;
                let beside =
                    self.reachable.iter().copied().find(|&at| actor.board().reaches_door(body.at(at), door));
                self.here_or_from(beside, Act::Interact(Thing::Door(here.at(square))))
            }
            Wish::Beside(other, ref act) => {
                let (world, other) = (actor.world, actor.world.creature(other).space());
                let touches = |&at: &Square| {
                    actor.space().at(at).adjoins(other) && world.in_sight(actor.space().at(at), other)
                };
                self.here_or_from(self.reachable.iter().copied().find(touches), act.clone())
            }
            Wish::At(place, ref act) => {
                self.rehearse([act.clone()]).map(|plan| Plan { mark: Some(place), ..plan })
            }
            Wish::Power(ref act, target) => {
                let Some((call, is_spell)) = act.as_call() else { return self.rehearse([act.clone()]) };
                let power = rules::working(actor, call, is_spell)?.power;
                let range = power.furthest().filter(|_| !power.from_zone && !power.does(Deed::Teleport));
                let in_range = |&at: &Square| {
                    range.is_some_and(|range| actor.world.reaches(range, actor.space().at(at), target))
                };
                let plan = self.here_or_from(self.reachable.iter().copied().find(in_range), act.clone())?;
                Ok(Plan {
                    mark: power
                        .area
                        .is_none()
                        .then(|| target.position.place())
                        .filter(|_| power.aimed() == Aimed::AtSquare),
                    ..plan
                })
            }
            Wish::Cross(exit) => {
                let landings = Footprint::from(exit.square).grown(1).squares();
                let plans = landings
                    .filter_map(|square| self.plan(actor, &Wish::Go { through: vec![exit.at(square)] }).ok());
                // Stepping clear of the exit leaves it free for whoever follows.
                let best = plans.min_by_key(|plan| (plan.dashes, plan.path.last() == Some(&exit), plan.cost));
                let landing = best.and_then(|plan| plan.path.last().copied()).unwrap_or(exit);
                self.plan(actor, &Wish::Go { through: vec![landing] })
            }
            Wish::Strike { target, ref weapon, from } => {
                let candidates = rules::weapons(actor)
                    .filter(|each| weapon.as_ref().is_none_or(|name| each.answers_to(name)));
                let plans =
                    candidates.map(|weapon| self.strike(actor, actor.world.creature(target), weapon, from));
                let plan = plans
                    .find_or_first(Result::is_ok)
                    .unwrap_or_else(|| Err(Refusal::NotAWeapon(actor.name().clone())));
                plan.or_else(|refusal| self.close_in(actor, actor.world.creature(target)).ok_or(refusal))
            }
        }
    }

    /// In a phase for moving, a click on a foe charges it, or else goes as near as it can.
    fn close_in(&mut self, actor: Creature, target: Creature) -> Option<Plan> {
        actor.world.fight().part?;
        let gap = |&square: &Square| actor.world.distance(actor.space().at(square), target.space());
        let nearest = self.reachable.iter().copied().min_by_key(gap)?;
        self.rehearse([Act::Charge(target.id)]).or_else(|_| self.rehearse([self.walk_to(nearest)])).ok()
    }

    /// Two moves go further than one when the first leaves a zone that slows it.
    fn shaking_off_a_zone(&mut self, actor: Creature, through: &[Place]) -> Option<Plan> {
        let (&[to], false) = (through, actor.world.zones().is_empty()) else { return None };
        let path = self.rehearse([Act::Dash(Some(to))]).ok()?.path;
        let &halt = path.iter().rfind(|step| self.reachable.contains(&step.square))?;
        self.rehearse([Act::Move(vec![halt]), Act::Move(vec![to])]).ok()
    }

    fn strike(
        &mut self,
        actor: Creature,
        target: Creature,
        weapon: Weapon,
        from: Option<Square>,
    ) -> Result<Plan, Refusal> {
        rules::bar(actor, None).map_or(Ok(()), Err)?;
        rules::may_wield(actor, weapon)?;
        let (world, here, foe) = (actor.world, actor.space(), target.space());
        let range = weapon.reach().unwrap_or(weapon.comfortable_range());
        let in_range = |from: Space| world.reaches(range, from, foe);
        let posts = self.reachable.iter().copied().filter(|&square| in_range(here.at(square)));
        let from = from.filter(|_| weapon.reach().is_some());
        let post = posts.min_by_key(|&square| {
            from.map(|from| here.at(square).footprint().offset_to(from.into()))
                .map(|(dx, dy)| dx.abs() + dy.abs())
        });
        let attack = Act::Attack { target: target.id, weapon: Some(weapon.name().clone()) };
        match post {
            // Walking up is better than throwing the weapon.
            Some(post) if weapon.reach().is_some() && !in_range(here) => {
                self.rehearse([self.walk_to(post), attack])
            }
            _ => self.here_or_from(post, attack),
        }
    }

    fn walk_to(&self, square: Square) -> Act {
        Act::Move(vec![Place { map: self.map, square }])
    }

    /// Does it on the spot, or failing that after walking to `post`.
    fn here_or_from(&mut self, post: Option<Square>, act: Act) -> Result<Plan, Refusal> {
        self.rehearse([act.clone()]).or_else(|refusal| match post {
            Some(post) => self.rehearse([self.walk_to(post), act]).map_err(|_| refusal),
            None => Err(refusal),
        })
    }

    fn rehearse(&mut self, acts: impl IntoIterator<Item = Act>) -> Result<Plan, Refusal> {
        let doer = |act: &Act| {
            if matches!(act, Act::Move(_) | Act::Dash(_) | Act::Squeeze) { self.mover } else { self.actor }
        };
        self.rehearse_commands(acts.into_iter().map(|act| Command::Act(doer(&act), act)).collect())
    }

    fn rehearse_commands(&mut self, commands: Vec<Command>) -> Result<Plan, Refusal> {
        if std::mem::take(&mut self.is_used) {
            self.spare.restore(&self.snapshot);
        }
        let mut plan = Plan { commands, ..Plan::default() };
        for command in &plan.commands {
            plan.blow = rules::intended_blow(self.spare.world(), command);
            if let Command::Act(who, act) = command
                && let Some((call, is_spell)) = act.as_call()
            {
                plan.forecast = rules::forecast(self.spare.world().creature(*who), call, is_spell).ok();
                plan.blow = plan
                    .forecast
                    .iter()
                    .flat_map(|forecast| &forecast.prospects)
                    .exactly_one()
                    .ok()
                    .and_then(|only| only.blow.clone());
            }
            let rehearsal = self.spare.rehearse(command)?;
            self.is_used = true;
            for event in rehearsal.events {
                match event {
                    Event::Stepped { who, to, cost } if plan.leader.is_none_or(|leader| who == leader) => {
                        plan.path.push(to.place());
                        plan.cost = plan.cost + cost;
                    }
                    Event::Marched { who } => plan.leader = Some(who),
                    Event::Halted { .. } => plan.halts = true,
                    _ => {}
                }
            }
            plan.provokes.extend(rehearsal.provokes);
            if let Command::Act(who, Act::Charge(target)) = *command {
                plan.blow =
                    rules::melee_blow(self.spare.world().creature(who), self.spare.world().creature(target));
            }
            if rehearsal.halted_at.is_some() {
                if let Command::Act(_, Act::Move(through)) = command
                    && through.last() != plan.path.last()
                {
                    (plan.is_cut_short, plan.mark) = (true, through.last().copied());
                }
                plan.sets_off_artifacts = rehearsal.halted_at == Some(Purpose::Blast);
                break;
            }
        }
        Ok(plan)
    }
}
