//! The only code that changes a battle. It holds no rule: each event says what is now so.

use bevy_ecs::{component::Mutable, prelude::*};

use super::{event::Event, snapshot::set, *};
use crate::{command::CreatureId, content::Condition, grid::MapId};

impl Battle {
    pub fn apply(&mut self, event: &Event) {
        match *event {
            Event::FightBegan { grouped } => {
                self.refresh_budgets();
                let began = self.world.now();
                self.fight(|fight| {
                    *fight = Fight { progress: Progress::On, grouped, began, ..Fight::default() }
                });
            }
            Event::InitiativeRolled(ref order) => {
                for entry in order {
                    self.set(entry.who, Some(Initiative(entry.count)));
                }
                let order: Vec<_> = order.iter().map(|entry| entry.who).collect();
                self.fight(|fight| (fight.waiting, fight.order) = (order.clone(), order.clone()));
            }
            Event::SidesRolled(ref rolls) => {
                self.fight(|fight| fight.sides = rolls.iter().map(|roll| roll.side).collect())
            }
            Event::PartBegan(part) => self.fight(|fight| fight.part = Some(part)),
            Event::SpiritChanged { side, spirit } => self.fight(|Fight { spirits, .. }| {
                spirits.resize(spirits.len().max(side.index() + 1), Spirit::default());
                spirits[side.index()] = spirit;
            }),
            Event::FormationsSet(ref formations) => {
                self.world.resource_mut::<Formations>().0.clone_from(formations)
            }
            Event::Reckoned(ref reckoning) => *self.world.resource_mut() = reckoning.result,
            Event::PurseSet(purse) => *self.world.resource_mut() = purse,
            Event::FailuresSet { who, ref failures } => self.set(who, unless_empty(failures).map(Failures)),
            Event::ItemRemade(ref make) => self.item(make.id, |item| item.make = (**make).clone()),
            Event::Identified { item, ref name, .. } => {
                self.item(item, |item| (item.unidentified, item.make.name) = (None, name.clone()))
            }
            Event::AttunementSet { item, to } => {
                self.item(item, |item| item.attuned = to.map(|to| Attuned { to }))
            }
            Event::CountdownSet { who, countdown } => self.set(who, countdown),
            Event::CareChanged { who, care } => self.set(who, Some(care)),
            Event::IncantationSet { who, ref incantation } => self.set(who, incantation.as_deref().cloned()),
            Event::OrderChanged { ref entry, ref order, ref waiting } => {
                self.set(entry.who, Some(Initiative(entry.count)));
                self.fight(|fight| (fight.order, fight.waiting) = (order.clone(), waiting.clone()));
            }
            Event::RoundBegan { round, ref waiting } => {
                self.begin_lap(waiting, false);
                self.fight(|fight| fight.round = round);
            }
            Event::ClosingBegan { ref waiting } => self.begin_lap(waiting, true),
            Event::TurnBegan { who } => self.fight(|fight| {
                let passed =
                    fight.waiting.iter().position(|&other| other == who).map_or(0, |place| place + 1);
                fight.waiting.drain(..passed);
                fight.acting = Some(who);
            }),
            Event::FightEnded { winner } => {
                self.refresh_budgets();
                self.begin_lap(&[], false);
                self.fight(|fight| fight.progress = Progress::Over { winner });
            }
            Event::ClockMoved { to } => self.mirrored(|roster| &mut roster.clock, |clock| clock.0 = to),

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

            Event::Stepped { who, to, .. } | Event::Displaced { who, to, .. } => self.set(who, Some(to)),
            Event::StoodUp { who, .. } => self.lose(who, Condition::Prone, None),

            Event::Damaged { who, hp, temp_hp, .. } => {
                self.change(who, |health: &mut Health| (health.hp, health.temp_hp) = (hp, temp_hp))
            }
            Event::HitPointsSet { who, hp, .. } => self.change(who, |health: &mut Health| health.hp = hp),
            Event::TempHpSet { who, temp_hp } => {
                self.change(who, |health: &mut Health| health.temp_hp = temp_hp)
            }
            Event::LifeChanged { who, life, .. } => {
                let died = (life == Life::Dead).then(|| self.world.now());
                self.change(who, |health: &mut Health| {
                    (health.life, health.death_saves, health.died) = (life, DeathSaves::default(), died)
                });
            }
            Event::DeathSavesChanged { who, tally, .. } => {
                self.change(who, |health: &mut Health| health.death_saves = tally)
            }
            Event::Checked { result, .. } | Event::Combined { result, .. } => {
                *self.world.resource_mut() = result
            }
            Event::ConditionGained { who, condition, until } => {
                self.change(who, |Conditions(causes)| causes.push((condition, until)))
            }
            Event::ConditionLost { who, condition, until } => self.lose(who, condition, until),
            Event::ExhaustionChanged { who, level, .. } => self.set(who, Some(Exhaustion(level))),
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
                self.set::<Mount>(who, None);
                self.set(who, Some(to));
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
                let older =
                    self.world.creature(who).get::<Injuries>().into_iter().flat_map(|injuries| &injuries.0);
                let all = older.chain([&**injury]).cloned().collect();
                self.set(who, Some(Injuries(all)));
            }
            Event::InjuriesSet { who, ref injuries } => self.set(who, unless_empty(injuries).map(Injuries)),
            Event::StoneSwitched { item, active, .. } => {
                self.item(item, |item| item.orbiting = active.then_some(Orbiting {}))
            }
            Event::PortalChanged { who, ref portal } => self.set(who, portal.as_deref().copied()),

            Event::Used(ref usage) => self.issue(usage.origin.casting),
            Event::StatusSet { who, ref status } => {
                self.issue(status.id);
                self.roster().teach(who, Repertoire::of_trait(&status.gives));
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
                self.zones(|zones| {
                    zones.retain(|other| other.origin.casting != zone.origin.casting);
                    zones.push((**zone).clone());
                });
                self.roster().learn_the_zones();
            }
            Event::ZoneEnded { casting, .. } => {
                self.zones(|zones| zones.retain(|zone| zone.origin.casting != casting))
            }
            Event::TallySet { who, ref tally } => self.set(who, unless_empty(tally).map(Tally)),
            Event::ChantingSet { who, ref chanting } => self.set(who, chanting.as_deref().cloned()),
            Event::StealthSet { who, total } => self.set(who, total.map(Stealth)),
            Event::SqueezeSet { who, squeezed, to } => {
                self.set(who, squeezed.then_some(Squeezed {}));
                self.set(who, Some(to));
            }
            Event::LightSet { map, light } => self.region(map, |region| region.light = light),
            Event::DoorMoved { map, door, open, .. } => {
                self.region(map, |region| region.board.set_open(door, open))
            }
            Event::ItemMoved { item, to, .. } => self.item(item, |item| item.whereabouts = to),

            Event::ArtifactSwitched { item, active, .. } => {
                self.item(item, |item| item.artifact = Some(Artifact { active }))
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
        self.fight(|fight| {
            waiting.clone_into(&mut fight.waiting);
            (fight.lap, fight.closing, fight.acting, fight.part) =
                (fight.lap.wrapping_add(1), closing, None, None);
        });
    }

    fn issue(&mut self, serial: Serial) {
        let mut latest = self.world.resource_mut::<Serial>();
        *latest = serial.max(*latest);
    }

    fn lose(&mut self, who: CreatureId, condition: Condition, until: Option<Until>) {
        self.change(who, |Conditions(causes)| {
            causes.retain(|&(other, cause)| other != condition || until.is_some_and(|until| until != cause))
        });
    }

    fn refresh_budgets(&mut self) {
        for who in (0..self.roster().creatures.len()).map(CreatureId::new) {
            self.set(who, Some(Budget::default()));
        }
    }

    fn rebudget(&mut self, who: CreatureId, change: impl FnOnce(Budget) -> Budget) {
        self.change(who, |budget: &mut Budget| *budget = change(*budget));
    }

    fn fight(&mut self, change: impl Fn(&mut Fight)) {
        self.mirrored(|roster| &mut roster.fight, change);
    }

    fn zones(&mut self, change: impl Fn(&mut Vec<Zone>)) {
        self.mirrored(|roster| &mut roster.zones, |zones| change(&mut zones.0));
    }

    fn region(&mut self, map: MapId, change: impl Fn(&mut Region)) {
        self.mirrored(|roster| &mut roster.boards, |boards| change(&mut boards.0[map.index()]));
    }

    /// Changes a resource, and the roster's copy of it.
    fn mirrored<R: Resource<Mutability = Mutable>>(
        &mut self,
        copy: fn(&mut Roster) -> &mut R,
        change: impl Fn(&mut R),
    ) {
        change(copy(self.roster()));
        change(&mut self.world.resource_mut());
    }

    /// Gives a creature a component, or takes it away.
    fn set<C: Facet>(&mut self, who: CreatureId, facet: Option<C>) {
        let roster = self.roster();
        roster.note(who, facet.as_ref());
        let entity = roster.creatures[who.index()].entity;
        set(&mut self.world.entity_mut(entity), facet);
    }

    /// For a component that every creature has.
    fn change<C: Facet + Clone>(&mut self, who: CreatureId, change: impl FnOnce(&mut C)) {
        let entity = self.field().creature(who).profile.entity;
        let mut facet =
            self.world.get_mut::<C>(entity).expect("a snapshot gives every creature its required components");
        change(&mut facet);
        let changed = facet.clone();
        self.roster().note(who, Some(&changed));
    }

    fn item(&mut self, item: ItemId, change: impl FnOnce(&mut ItemState)) {
        let ItemProfile { entity, facets, .. } = *self.field().item(item).profile;
        let mut state = ItemState::capture(self.world.entity(entity), facets);
        change(&mut state);
        state.restore(&mut self.world.entity_mut(entity), facets);
        let roster = self.roster();
        roster.unfile(item);
        roster.items[item.index()] = ItemProfile::of(entity, &state);
        roster.file(item);
    }
}

fn unless_empty<T: Clone>(list: &[T]) -> Option<Vec<T>> {
    (!list.is_empty()).then(|| list.to_vec())
}
