//! The only code that changes a battle. It holds no rule: each event says what is now so.

use bevy_ecs::{component::Mutable, prelude::*};

use super::{event::Event, lookup::everyone, snapshot::set, *};
use crate::{command::CreatureId, content::Condition};

impl Battle {
    pub fn apply(&mut self, event: &Event) {
        self.write(event);
        for who in self.touched.drain(..) {
            let profile = Profile::of(self.world.entity(self.world.creature(who).profile.entity));
            self.world.resource_mut::<Roster>().update(who, profile);
        }
    }

    fn write(&mut self, event: &Event) {
        match *event {
            Event::FightBegan { grouped } => {
                self.refresh_budgets();
                *self.fight() =
                    Fight { progress: Progress::On, grouped, began: self.world.now(), ..Fight::default() };
            }
            Event::InitiativeRolled(ref order) => {
                for entry in order {
                    self.creature(entry.who).insert(Initiative(entry.count));
                }
                let (order, mut fight) =
                    (order.iter().map(|entry| entry.who).collect::<Vec<_>>(), self.fight());
                (fight.waiting, fight.order) = (order.clone(), order);
            }
            Event::SidesRolled(ref rolls) => {
                self.fight().sides = rolls.iter().map(|roll| roll.side).collect()
            }
            Event::PartBegan(part) => self.fight().part = Some(part),
            Event::SpiritChanged { side, spirit } => {
                let spirits = &mut self.fight().spirits;
                spirits.resize(spirits.len().max(side.index() + 1), Spirit::default());
                spirits[side.index()] = spirit;
            }
            Event::FormationsSet(ref formations) => {
                self.world.resource_mut::<Formations>().0.clone_from(formations)
            }
            Event::Reckoned(ref reckoning) => *self.world.resource_mut() = reckoning.result,
            Event::PurseSet(purse) => *self.world.resource_mut() = purse,
            Event::FailuresSet { who, ref failures } => self.set(who, unless_empty(failures).map(Failures)),
            Event::ItemRemade(ref make) => {
                self.world.resource_mut::<Roster>().repertoire.learn(&make.kind.give, []);
                self.item(make.id).insert((**make).clone());
            }
            Event::Identified { item, ref name, .. } => {
                let mut item = self.item(item);
                item.remove::<Unidentified>()
                    .get_mut::<Make>()
                    .into_iter()
                    .for_each(|mut make| make.name = name.clone());
            }
            Event::AttunementSet { item, to } => set(&mut self.item(item), to.map(|to| Attuned { to })),
            Event::CountdownSet { who, countdown } => self.set(who, countdown),
            Event::CareChanged { who, care } => *self.part(who) = care,
            Event::IncantationSet { who, ref incantation } => self.set(who, incantation.as_deref().cloned()),
            Event::OrderChanged { ref entry, ref order, ref waiting } => {
                self.creature(entry.who).insert(Initiative(entry.count));
                let mut fight = self.fight();
                (fight.order, fight.waiting) = (order.clone(), waiting.clone());
            }
            Event::RoundBegan { round, ref waiting } => {
                self.begin_lap(waiting, false);
                self.fight().round = round;
            }
            Event::ClosingBegan { ref waiting } => self.begin_lap(waiting, true),
            Event::TurnBegan { who } => {
                let mut fight = self.fight();
                let passed =
                    fight.waiting.iter().position(|&other| other == who).map_or(0, |place| place + 1);
                fight.waiting.drain(..passed);
                fight.acting = Some(who);
            }
            Event::FightEnded { winner } => {
                self.refresh_budgets();
                self.begin_lap(&[], false);
                self.fight().progress = Progress::Over { winner };
            }
            Event::ClockMoved { to } => self.world.resource_mut::<Clock>().0 = to,

            Event::SideJoined { ref name } => self.world.resource_mut::<Sides>().0.push(name.clone()),
            Event::Arrived { ref state, ref items } => self.admit(std::slice::from_ref(state), items),
            Event::ItemMade(ref item) => self.admit(&[], std::slice::from_ref(item)),

            Event::BudgetSet { who, budget } => self.rebudget(who, |_| budget),
            Event::Spent { who, cost } => self.rebudget(who, |budget| budget.after(cost)),
            Event::MovementSpent { who, moved, stride, run_from } => {
                self.rebudget(who, |budget| Budget { moved, stride, run_from, ..budget })
            }
            Event::SlotsSet { who, ref slots } => self.set(who, Some(slots.clone())),
            Event::StanceTaken { who, stance } => self.rebudget(who, |budget| Budget {
                stances: budget.stances | stance,
                dashes: budget.dashes.saturating_add((stance == Stance::Dashing).into()),
                ..budget
            }),

            Event::Stepped { who, to, .. } | Event::Displaced { who, to, .. } => *self.part(who) = to,
            Event::StoodUp { who, .. } => self.lose(who, Condition::Prone, None),

            Event::Damaged { who, hp, temp_hp, .. } => {
                let mut health = self.part::<Health>(who);
                (health.hp, health.temp_hp) = (hp, temp_hp);
            }
            Event::HitPointsSet { who, hp, .. } => self.part::<Health>(who).hp = hp,
            Event::TempHpSet { who, temp_hp } => self.part::<Health>(who).temp_hp = temp_hp,
            Event::LifeChanged { who, life, .. } => {
                let died = (life == Life::Dead).then(|| self.world.now());
                let mut health = self.part::<Health>(who);
                (health.life, health.death_saves, health.died) = (life, DeathSaves::default(), died);
            }
            Event::DeathSavesChanged { who, tally, .. } => self.part::<Health>(who).death_saves = tally,
            Event::Checked { result, .. } | Event::Combined { result, .. } => {
                *self.world.resource_mut() = result
            }
            Event::ConditionGained { who, condition, until } => {
                self.part::<Conditions>(who).0.push((condition, until))
            }
            Event::ConditionLost { who, condition, until } => self.lose(who, condition, until),
            Event::ExhaustionChanged { who, level, .. } => *self.part(who) = Exhaustion(level),
            Event::ConcentrationChanged { who, on } => self.set(who, on.map(Concentrating)),

            Event::FlanksChanged { who, ref flanks } => self.set(who, unless_empty(flanks).map(Flanked)),
            Event::HelpChanged { who, ref help } => self.set(who, unless_empty(help).map(Helped)),
            Event::ReadiedChanged { who, ref readied } => self.set(who, readied.as_deref().cloned()),
            Event::GrappleChanged { who, hold } => self.set(who, hold),
            Event::Mounted { who, mount } => {
                self.set(who, Some(mount));
                self.set(mount.steed, Some(Ridden { by: who }));
            }
            Event::Dismounted { who, from, to } => {
                self.creature(who).remove::<Mount>().insert(to);
                self.set::<Ridden>(from, None);
            }
            Event::NerveChanged { who, nerve } => self.set(who, Some(nerve)),
            Event::Linked { who, link } => {
                self.set(who, Some(link));
                self.set(link.beast, Some(Warged { by: who }));
            }
            Event::Unlinked { who, beast, .. } => {
                self.set::<WargLink>(who, None);
                self.set::<Warged>(beast, None);
            }
            Event::InjuryGained { who, ref injury, .. } => {
                self.creature(who)
                    .entry()
                    .or_insert(Injuries(Vec::new()))
                    .get_mut()
                    .0
                    .push((**injury).clone());
            }
            Event::InjuriesSet { who, ref injuries } => self.set(who, unless_empty(injuries).map(Injuries)),
            Event::StoneSwitched { item, active, .. } => {
                set(&mut self.item(item), active.then_some(Orbiting {}))
            }
            Event::PortalChanged { who, ref portal } => self.set(who, portal.as_deref().copied()),

            Event::Used(ref usage) => self.issue(usage.origin.casting),
            Event::StatusSet { who, ref status } => {
                self.issue(status.id);
                self.world.resource_mut::<Roster>().repertoire.learn_trait(&status.gives);
                let others = self.world.creature(who).statuses().iter().filter(|other| other.id != status.id);
                let all = others.chain([&**status]).cloned().collect();
                self.set(who, Some(Statuses(all)));
            }
            Event::StatusEnded { who, id, .. } => {
                let rest: Vec<_> = self
                    .world
                    .creature(who)
                    .statuses()
                    .iter()
                    .filter(|other| other.id != id)
                    .cloned()
                    .collect();
                self.set(who, unless_empty(&rest).map(Statuses));
            }
            Event::ZoneSet(ref zone) => {
                self.issue(zone.origin.casting);
                self.world.resource_mut::<Roster>().repertoire.learn_trait(&zone.gives);
                let zones = &mut self.world.resource_mut::<Zones>().0;
                zones.retain(|other| other.origin.casting != zone.origin.casting);
                zones.push((**zone).clone());
            }
            Event::ZoneEnded { casting, .. } => {
                self.world.resource_mut::<Zones>().0.retain(|zone| zone.origin.casting != casting)
            }
            Event::TallySet { who, ref tally } => self.set(who, unless_empty(tally).map(Tally)),
            Event::ChantingSet { who, ref chanting } => self.set(who, chanting.as_deref().cloned()),
            Event::StealthSet { who, total } => self.set(who, total.map(Stealth)),
            Event::SqueezeSet { who, squeezed, to } => {
                self.set(who, squeezed.then_some(Squeezed {}));
                *self.part(who) = to;
            }
            Event::LightSet { map, light } => {
                self.world.resource_mut::<Boards>().0[map.index()].light = light
            }
            Event::DoorMoved { map, door, open, .. } => {
                self.world.resource_mut::<Boards>().0[map.index()].board.set_open(door, open)
            }
            Event::ItemMoved { item, from, to } => {
                self.item(item).insert(to);
                let belongings = &mut self.world.resource_mut::<Roster>().belongings;
                if let Some(owner) = from.owner() {
                    belongings[owner.index()].remove(&item);
                }
                if let Some(owner) = to.owner() {
                    belongings[owner.index()].insert(item);
                }
            }

            Event::ArtifactSwitched { item, active, .. } => {
                set(&mut self.item(item), Some(Artifact { active }))
            }
            Event::Discharged(ref discharge) => {
                self.world.resource_mut::<SpentLinks>().0.extend(&discharge.links)
            }
            Event::LinksRearmed { ref links } => {
                let mut spent = self.world.resource_mut::<SpentLinks>();
                for link in links {
                    spent.0.remove(link);
                }
            }

            Event::Removed { who } => self.set(who, Some(Removed {})),

            Event::Attacked(_)
            | Event::LeftToTheGm(_)
            | Event::Deflected { .. }
            | Event::DamageRolled { .. }
            | Event::Saved { .. }
            | Event::Waited { .. }
            | Event::Rested { .. }
            | Event::Consulted(_)
            | Event::Averted { .. }
            | Event::Spoiled { .. }
            | Event::SetOff { .. }
            | Event::Marched { .. }
            | Event::CheckCalled { .. }
            | Event::Halted { .. }
            | Event::SidesTied {}
            | Event::Hushed {}
            | Event::Brushed(_)
            | Event::Shattered { .. }
            | Event::Began { .. }
            | Event::Edited { .. }
            | Event::Noted { .. } => {}
        }
    }

    fn begin_lap(&mut self, waiting: &[CreatureId], closing: bool) {
        let mut fight = self.fight();
        waiting.clone_into(&mut fight.waiting);
        (fight.lap, fight.closing, fight.acting, fight.part) =
            (fight.lap.wrapping_add(1), closing, None, None);
    }

    fn issue(&mut self, serial: Serial) {
        let mut latest = self.world.resource_mut::<Serial>();
        *latest = serial.max(*latest);
    }

    fn lose(&mut self, who: CreatureId, condition: Condition, until: Option<Until>) {
        self.part::<Conditions>(who)
            .0
            .retain(|&(other, cause)| other != condition || until.is_some_and(|until| until != cause));
    }

    fn set<C: Component>(&mut self, who: CreatureId, component: Option<C>) {
        set(&mut self.creature(who), component);
    }

    fn refresh_budgets(&mut self) {
        for who in everyone(&self.world).map(|creature| creature.id).collect::<Vec<_>>() {
            self.rebudget(who, |_| Budget::default());
        }
    }

    fn fight(&mut self) -> Mut<'_, Fight> {
        self.world.resource_mut()
    }

    fn creature(&mut self, who: CreatureId) -> EntityWorldMut<'_> {
        self.touched.push(who);
        self.world.entity_mut(self.world.creature(who).profile.entity)
    }

    /// A budget changes too often for the whole profile to be taken again.
    fn rebudget(&mut self, who: CreatureId, change: impl FnOnce(Budget) -> Budget) {
        let profile = &mut self.world.resource_mut::<Roster>().into_inner().creatures[who.index()];
        profile.budget = change(profile.budget);
        let Profile { entity, budget, .. } = *profile;
        *self.world.get_mut(entity).expect("a snapshot gives every creature its required components") =
            budget;
    }

    fn item(&mut self, item: ItemId) -> EntityWorldMut<'_> {
        self.world.entity_mut(self.world.resource::<Roster>().items[item.index()])
    }

    fn part<C: Component<Mutability = Mutable>>(&mut self, who: CreatureId) -> Mut<'_, C> {
        self.creature(who).into_mut().expect("a snapshot gives every creature its required components")
    }
}

fn unless_empty<T: Clone>(list: &[T]) -> Option<Vec<T>> {
    (!list.is_empty()).then(|| list.to_vec())
}
