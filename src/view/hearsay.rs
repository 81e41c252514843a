//! What a side learns of each event. Its own dice are open; everyone else's are secret, as are
//! their hit points and the numbers to beat.

use bevy_ecs::world::World;

use super::lookout::{Lookout, named_in};
use crate::{
    battle::*,
    command::{Cast, CreatureId},
    dice::D20Roll,
    log::{self, Card, Log},
    rules::Referee,
};

/// What is kept in mind during one command.
#[derive(Default)]
pub(super) struct Hearsay {
    /// What is now going on is the side's own doing, so its explanations are theirs to read.
    is_our_doing: bool,
    is_hushed: bool,
}

enum Telling {
    /// In the log's usual words.
    Plain(Event),
    /// In other words, since the event has had its figures taken out.
    Card(Option<Event>, Card),
    Line(Option<Event>, String),
}

impl Hearsay {
    /// Applies an event, logs what the side learns, and returns what it watches happen.
    pub fn witness(
        &mut self,
        truth: &mut Referee,
        lookout: &mut Lookout,
        event: &Event,
        log: &mut Log,
    ) -> Option<Event> {
        // What goes away can only be seen beforehand.
        let early =
            matches!(event, Event::ZoneEnded { .. }).then(|| self.tell(truth.world(), lookout, event));
        truth.catch_up([event]);
        let world = truth.world();
        lookout.notice(world, event);
        self.follow(world, lookout, event);
        // Names can also get into an event as part of a reason.
        let may_hear = |words: &String| lookout.may_hear(world, words);
        match early.unwrap_or_else(|| self.tell(world, lookout, event)).filter(|_| !self.is_hushed) {
            Some(Telling::Plain(event)) if log::wording(world, &event).iter().all(may_hear) => {
                log.add(world, &event);
                Some(event)
            }
            Some(Telling::Card(event, mut card)) => {
                card.lines.retain(may_hear);
                log.push(card);
                event
            }
            Some(Telling::Line(event, line)) if may_hear(&line) => {
                log.add_consequence(world, event.as_ref(), vec![line]);
                event
            }
            _ => {
                log.pass_over(world, event);
                None
            }
        }
    }

    fn follow(&mut self, world: &World, lookout: &Lookout, event: &Event) {
        let doer = match *event {
            Event::Attacked(ref attack) => Some(attack.who),
            Event::Used(ref usage) => Some(usage.origin.by),
            Event::TurnBegan { who }
            | Event::Began { who, .. }
            | Event::CheckCalled { who, .. }
            | Event::Stepped { who, .. }
            | Event::StanceTaken { who, .. }
            | Event::Linked { who, .. }
            | Event::ArtifactSwitched { who, .. } => Some(who),
            Event::DoorMoved { who, .. } => who,
            Event::Rested { .. } => return self.is_our_doing = true,
            Event::Edited { .. } | Event::PartBegan(_) | Event::RoundBegan { .. } | Event::Discharged(_) => {
                None
            }
            _ => return self.is_hushed |= matches!(event, Event::Hushed {}),
        };
        self.is_our_doing = doer.is_some_and(|who| lookout.is_ours(world.creature(who)));
    }

    /// Every kind of event is listed, so that a new one must be thought about.
    fn tell(&self, world: &World, lookout: &Lookout, event: &Event) -> Option<Telling> {
        let (is_ours, is_seen) =
            (|who| lookout.is_ours(world.creature(who)), |who| lookout.sees(world.creature(who)));
        let in_view = |all: &[CreatureId]| all.iter().copied().filter(|&who| is_seen(who)).collect();
        let whole_if = |is_known: bool| is_known.then(|| Telling::Plain(event.clone()));
        let plain = |event| Some(Telling::Plain(event));
        match *event {
            Event::InitiativeRolled(ref order) => {
                let seen = order.iter().filter(|entry| is_seen(entry.who)).cloned();
                let order = seen.map(|entry| InitiativeRoll { roll: entry.roll.filter(|_| is_ours(entry.who)), ..entry });
                plain(Event::InitiativeRolled(order.collect()))
            }
            Event::SidesRolled(ref rolls) => {
                let mut rolls = rolls.clone();
                rolls.retain(|roll| lookout.knows_of(world, roll.side));
                rolls.iter_mut().filter(|roll| roll.side != lookout.side).for_each(|roll| roll.dice.clear());
                plain(Event::SidesRolled(rolls))
            }
            Event::Consulted(ref roll) => whole_if(roll.side == Some(lookout.side)),
            Event::PartBegan(part) => whole_if(lookout.knows_of(world, part.side)),
            Event::Combined { ref scores, .. } => whole_if(scores.iter().all(|&(who, _)| is_ours(who))),
            Event::OrderChanged { ref entry, ref order, ref waiting } if is_ours(entry.who) => {
                plain(Event::OrderChanged { entry: entry.clone(), order: in_view(order), waiting: in_view(waiting) })
            }
            Event::RoundBegan { round, ref waiting } => plain(Event::RoundBegan { round, waiting: in_view(waiting) }),
            Event::ClosingBegan { ref waiting } => plain(Event::ClosingBegan { waiting: in_view(waiting) }),
            Event::FightBegan { .. } | Event::FightEnded { .. } | Event::Waited { .. } | Event::Rested { .. } => whole_if(true),
            Event::Reckoned(_) | Event::PurseSet(_) => whole_if(lookout.is_the_party(world)),

            Event::Attacked(ref attack) if is_ours(attack.who) && is_ours(attack.target) => whole_if(true),
            Event::Attacked(ref attack) => blow(world, lookout, attack),
            Event::Damaged { who, ref harm, hp, temp_hp, .. } if is_ours(who) => {
                plain(Event::Damaged { who, by: None, harm: harm.clone(), hp, temp_hp })
            }
            Event::Damaged { who, ref harm, .. } if is_seen(who) => {
                let taken = Harm::total(harm);
                let harm = vec![Harm { kind: None, dealt: taken, taken, defence: None }];
                let event = Event::Damaged { who, by: None, harm, hp: 0, temp_hp: 0 };
                Some(Telling::Line(Some(event), format!("{} takes {taken}", world.name_of(who))))
            }
            Event::Saved { who, .. } if is_ours(who) => whole_if(true),
            Event::Saved { who, ref against, success, .. } if is_seen(who) => {
                let line = format!("{} {} against {against}", world.name_of(who), log::save_verdict(success));
                let event = Event::Saved { who, against: against.clone(), needs: "".into(), roll: Box::default(), success };
                Some(Telling::Line(Some(event), line))
            }
            Event::Checked { who, aptitude, ref roll, result } if is_ours(who) => {
                plain(Event::Checked { who, aptitude, roll: roll.clone(), result: LastCheck { dc: None, ..result } })
            }
            Event::Deflected { who, .. } if !is_ours(who) && is_seen(who) => {
                plain(Event::Deflected { who, why: "It comes to nothing".into() })
            }
            Event::Used(ref usage) if is_ours(usage.origin.by) && is_seen(usage.who) => {
                plain(Event::Used(Box::new(Usage { targets: in_view(&usage.targets), ..*usage.clone() })))
            }
            Event::Used(ref usage) if is_seen(usage.who) && (usage.is_spell || !usage.aside) => {
                let origin = Origin { dc: 0, to_hit: 0, figures: Default::default(), slot: None, ..usage.origin.clone() };
                plain(Event::Used(Box::new(Usage { origin, targets: in_view(&usage.targets), ..*usage.clone() })))
            }
            Event::LeftToTheGm(ref left) if self.is_our_doing => {
                plain(Event::LeftToTheGm(Box::new(Unresolved { targets: in_view(&left.targets), ..*left.clone() })))
            }
            Event::DamageRolled { .. } => whole_if(self.is_our_doing),
            Event::Noted { ref text } => whole_if(self.is_our_doing && named_in(world, text).all(|who| lookout.is_ours(who))),

            Event::Arrived { ref state, .. } if is_seen(state.identity.id) => {
                Some(Telling::Line(None, format!("{} appears", state.identity.name)))
            }
            Event::DoorMoved { who, map, door, open } if lookout.sees_door(world, map, door) => {
                plain(Event::DoorMoved { who: who.filter(|&who| is_seen(who)), map, door, open })
            }
            Event::ItemMade(ref item) => whole_if(item.whereabouts.owner().is_some_and(is_ours)),
            Event::ItemMoved { to: Whereabouts::Dropped { at }, from, .. } => {
                whole_if(from.owner().is_some_and(is_seen) && lookout.sees_into(world, Space { position: at, side: 1 }))
            }
            Event::ItemMoved { from, to, .. } => whole_if(to.owner().or(from.owner()).is_some_and(is_seen)),
            Event::StatusSet { who, ref status } => whole_if(is_ours(who) || is_seen(who) && is_ours(status.origin.by)),
            Event::ZoneEnded { casting, .. } => {
                whole_if(world.zones().iter().any(|zone| zone.origin.casting == casting && lookout.sees_zone(world, zone)))
            }
            Event::FlanksChanged { who, ref flanks } if is_seen(who) => {
                let flanks = flanks.iter().filter(|flank| flank.by.into_iter().all(is_seen)).copied().collect();
                plain(Event::FlanksChanged { who, flanks })
            }
            Event::GrappleChanged { who, hold } => whole_if(is_seen(who) && hold.is_none_or(|hold| is_ours(hold.by))),
            Event::Discharged(ref discharge) => {
                let mut spaces = discharge.artifacts.iter().filter_map(|roll| world.item(roll.artifact).space());
                whole_if(spaces.all(|space| lookout.sees_into(world, space)))
            }

            Event::TurnBegan { who }
            | Event::StanceTaken { who, .. }
            | Event::SetOff { who }
            | Event::Marched { who }
            | Event::Stepped { who, .. }
            | Event::StoodUp { who, .. }
            | Event::Displaced { who, .. }
            | Event::LifeChanged { who, .. }
            | Event::ConditionGained { who, .. }
            | Event::ConditionLost { who, .. }
            | Event::SqueezeSet { who, .. }
            | Event::Mounted { who, .. }
            | Event::Dismounted { who, .. }
            | Event::Shattered { who, .. }
            | Event::Averted { who, .. }
            | Event::Spoiled { who, .. }
            | Event::ArtifactSwitched { who, .. }
            | Event::StoneSwitched { who, .. }
            | Event::Began { who, .. } => whole_if(is_seen(who)),

            Event::Halted { who, .. }
            | Event::CheckCalled { who, .. }
            | Event::Deflected { who, .. }
            | Event::TempHpSet { who, .. }
            | Event::HitPointsSet { who, .. }
            | Event::DeathSavesChanged { who, .. }
            | Event::ExhaustionChanged { who, .. }
            | Event::ConcentrationChanged { who, .. }
            | Event::StatusEnded { who, .. }
            | Event::Identified { who, .. }
            | Event::Linked { who, .. }
            | Event::Unlinked { who, .. }
            | Event::InjuryGained { who, .. } => whole_if(is_ours(who)),

            // The rest of those above.
            Event::OrderChanged { .. }
            | Event::Damaged { .. }
            | Event::Saved { .. }
            | Event::Checked { .. }
            | Event::Used(_)
            | Event::LeftToTheGm(_)
            | Event::Arrived { .. }
            | Event::DoorMoved { .. }
            | Event::FlanksChanged { .. }
            // The GM's own business.
            | Event::Edited { .. }
            | Event::Hushed {}
            | Event::Brushed(_)
            | Event::SideJoined { .. }
            | Event::Removed { .. }
            // Bookkeeping, which shows in the likeness if at all.
            | Event::SidesTied {}
            | Event::ClockMoved { .. }
            | Event::SpiritChanged { .. }
            | Event::FormationsSet(_)
            | Event::CountdownSet { .. }
            | Event::CareChanged { .. }
            | Event::FailuresSet { .. }
            | Event::ItemRemade(_)
            | Event::AttunementSet { .. }
            | Event::IncantationSet { .. }
            | Event::BudgetSet { .. }
            | Event::Spent { .. }
            | Event::MovementSpent { .. }
            | Event::SlotsSet { .. }
            | Event::ZoneSet(_)
            | Event::TallySet { .. }
            | Event::ChantingSet { .. }
            | Event::StealthSet { .. }
            | Event::LightSet { .. }
            | Event::HelpChanged { .. }
            | Event::ReadiedChanged { .. }
            | Event::NerveChanged { .. }
            | Event::InjuriesSet { .. }
            | Event::LinksRearmed { .. }
            | Event::PortalChanged { .. } => None,
        }
    }
}

/// An attack that a stranger makes or takes.
fn blow(world: &World, lookout: &Lookout, attack: &AttackRoll) -> Option<Telling> {
    let [attacker, target] =
        [attack.who, attack.target].map(|who| Some(world.creature(who)).filter(|&who| lookout.sees(who)));
    attacker.or(target)?;
    let own_roll = attacker.filter(|&who| lookout.is_ours(who)).map(|_| attack.roll.clone());
    let card = log::witnessed_attack(
        world,
        attack,
        [attacker, target].map(|who| who.map(Creature::name)),
        own_roll.is_some(),
    );
    let armor = Armor { base: 0, modifiers: Default::default() };
    let blanked = AttackRoll { roll: own_roll.unwrap_or_else(D20Roll::default), armor, ..attack.clone() };
    Some(Telling::Card(attacker.and(target).map(|_| Event::Attacked(Box::new(blanked))), card))
}
