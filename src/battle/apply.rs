//! The only code that changes a battle. It holds no rule: each event says what is now so.

use bevy_ecs::{component::Mutable, prelude::*};

use super::{event::Event, lookup::everyone, snapshot::set, *};
use crate::{command::CreatureId, content::Condition};

impl Battle {
    pub fn apply(&mut self, event: &Event) {
        match *event {
            Event::FightBegan { ref order } => {
                self.refresh_budgets();
                for entry in order {
                    self.creature(entry.who).insert(Initiative(entry.count));
                }
                let order = order.iter().map(|entry| entry.who).collect();
                *self.fight() = Fight { progress: Progress::On, order, ..Fight::default() };
            }
            Event::InitiativeSet { ref entry, place } => {
                self.creature(entry.who).insert(Initiative(entry.count));
                let order = &mut self.fight().order;
                order.retain(|&other| other != entry.who);
                order.insert(place.min(order.len()), entry.who);
            }
            Event::RoundBegan { round } => self.fight().round = round,
            Event::TurnBegan { who } => {
                self.fight().acting = Some(who);
                *self.part(who) = Budget::default();
            }
            Event::FightEnded { winner } => {
                self.refresh_budgets();
                self.fight().progress = Progress::Over { winner };
                self.fight().acting = None;
            }

            Event::Spent { who, cost } => self.part::<Budget>(who).spent |= cost,
            Event::MovementSpent { who, moved, stride } => {
                let mut budget = self.part::<Budget>(who);
                (budget.moved, budget.stride) = (moved, stride);
            }
            Event::AttacksLeft { who, left } => self.part::<Budget>(who).attacks_left = left,
            Event::StanceTaken { who, stance } => self.part::<Budget>(who).stances |= stance,

            Event::Stepped { who, to, .. } | Event::Displaced { who, to, .. } => *self.part(who) = to,
            Event::StoodUp { who, .. } => self.part::<Conditions>(who).0 -= Condition::Prone,

            Event::Damaged { who, hp, .. } | Event::HitPointsSet { who, hp, .. } => {
                self.part::<Health>(who).hp = hp
            }
            Event::LifeChanged { who, life, .. } => {
                let mut health = self.part::<Health>(who);
                (health.life, health.death_saves) = (life, DeathSaves::default());
            }
            Event::DeathSavesChanged { who, tally, .. } => self.part::<Health>(who).death_saves = tally,
            Event::ConditionGained { who, condition } => self.part::<Conditions>(who).0 |= condition,
            Event::ConditionLost { who, condition } => self.part::<Conditions>(who).0 -= condition,
            Event::ExhaustionChanged { who, level, .. } => *self.part(who) = Exhaustion(level),
            Event::FlanksChanged { who, ref flanks } => {
                set(&mut self.creature(who), (!flanks.is_empty()).then(|| Flanked(flanks.clone())));
            }

            Event::DoorMoved { map, door, open, .. } => {
                self.world.resource_mut::<Boards>().0[map.index()].set_open(door, open)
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

            Event::Removed { who } => set(&mut self.creature(who), Some(Removed {})),

            Event::Attacked(_)
            | Event::DamageRolled { .. }
            | Event::Saved { .. }
            | Event::Interacted { .. }
            | Event::Edited { .. }
            | Event::Noted { .. } => {}
        }
    }

    fn refresh_budgets(&mut self) {
        for who in everyone(&self.world).map(|creature| creature.id).collect::<Vec<_>>() {
            *self.part(who) = Budget::default();
        }
    }

    fn fight(&mut self) -> Mut<'_, Fight> {
        self.world.resource_mut()
    }

    fn creature(&mut self, who: CreatureId) -> EntityWorldMut<'_> {
        self.world.entity_mut(self.world.resource::<Roster>().creatures[who.index()])
    }

    fn item(&mut self, item: ItemId) -> EntityWorldMut<'_> {
        self.world.entity_mut(self.world.resource::<Roster>().items[item.index()])
    }

    fn part<C: Component<Mutability = Mutable>>(&mut self, who: CreatureId) -> Mut<'_, C> {
        self.creature(who).into_mut().expect("a snapshot gives every creature its required components")
    }
}
