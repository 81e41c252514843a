//! What a spell or action is likely to do, before any die is rolled. Previews and bots read this.

use itertools::Itertools;

use super::{
    Blow, Refusal,
    base::{conditions, damage},
    powers::{
        effects,
        facts::Facts,
        known::Working,
        perform,
        targets::{self, Targets},
    },
};
use crate::{
    battle::{Creature, DamagePart},
    command::{Call, CreatureId, Target},
    content::Effect,
    dice::Label,
    grid::{MapId, Template},
};

/// How often a middling creature fails a save.
const MIDDLING_FAILURE: f32 = 0.55;

#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    pub working: Working,
    pub area: Option<(MapId, Template)>,
    pub prospects: Vec<Prospect>,
}

/// How it stands to go for one target.
#[derive(Clone, Debug, PartialEq)]
pub struct Prospect {
    pub who: CreatureId,
    /// How many times it is picked.
    pub times: usize,
    pub blow: Option<Blow>,
    /// The first save that it would make, and what that needs.
    pub save: Option<Label>,
    /// That it is hit, or fails its save.
    pub chance: f32,
    /// On average, with its chance and its defences counted.
    pub damage: f32,
    /// It is immune to the condition that this would bring.
    pub is_immune: bool,
}

/// The power that a call means, with the figures that it would have.
pub fn working(who: Creature, call: &Call, as_spell: bool) -> Result<Working, Refusal> {
    perform::prepare(who, call, as_spell).map(|(working, _)| working)
}

/// Leaves aside whose turn it is.
pub fn forecast(who: Creature, call: &Call, as_spell: bool) -> Result<Forecast, Refusal> {
    working(who, call, as_spell)?.forecast(who, &call.targets)
}

impl Working {
    pub fn forecast(&self, who: Creature, named: &[Target]) -> Result<Forecast, Refusal> {
        self.foresee(who, named, |_| true)
    }

    /// The same for one who does not know its foes' armour or saves, and takes them to be middling.
    pub fn guess(&self, who: Creature, named: &[Target]) -> Result<Forecast, Refusal> {
        self.foresee(who, named, |target| target.side() == who.side())
    }

    fn foresee(
        &self,
        who: Creature,
        named: &[Target],
        knows: impl Fn(Creature) -> bool,
    ) -> Result<Forecast, Refusal> {
        let Targets { creatures, area, point } = targets::aim(who, self, named)?;
        let working = Self { point, ..self.clone() };
        let firsts = creatures.iter().enumerate().filter(|&(index, id)| !creatures[..index].contains(id));
        let prospects = firsts.map(|(_, &id)| {
            let (target, times) = (who.other(id), creatures.iter().filter(|&&other| other == id).count());
            working.prospect(target, times, knows(target))
        });
        let prospects = prospects.collect();
        Ok(Forecast { working, area, prospects })
    }

    fn prospect(&self, target: Creature, times: usize, is_known: bool) -> Prospect {
        let facts = Facts::of(&self.origin);
        let blow = self.power.to_hit.as_ref().and_then(|_| self.blow(target).ok());
        let blow = if is_known { blow } else { blow.map(Blow::at_middling_armor) };
        let hit = blow.as_ref().map_or(1.0, Blow::chance_to_hit);
        let mut prospect = Prospect {
            who: target.id,
            times,
            blow: None,
            save: None,
            chance: hit,
            damage: 0.0,
            is_immune: false,
        };
        prospect.damage = blow
            .as_ref()
            .map_or(0.0, |blow| hit * average_taken(target, &blow.full_damage(target.field()), &blow.facts));
        // What a zone does comes on the target's turn, but is as good as done.
        let in_the_zone = self
            .power
            .zone
            .iter()
            .flat_map(|zone| &zone.actions)
            .filter(|action| !action.on.is_empty())
            .flat_map(|action| &action.effects);
        let concerned = |effect: &&Effect| !effect.on_self && effects::concerns(self, effect, target, &facts);
        for effect in self
            .power
            .effects
            .iter()
            .chain(in_the_zone.take(usize::from(self.power.effects.is_empty())))
            .filter(concerned)
        {
            let throw = effects::saving_throw(self, effect, target, &facts);
            let fails = throw.as_ref().map_or(1.0, |throw| match is_known {
                true => 1.0 - throw.test.chance(|_, total| total >= throw.need.number),
                false => MIDDLING_FAILURE,
            });
            let share = |saved| effects::halves(effect, target, saved) as f32 / 2.0;
            let whole = average_taken(
                target,
                &effects::parts(&effect.damage, self.origin.figures).collect_vec(),
                &facts,
            );
            prospect.damage += hit * whole * (fails * share(false) + (1.0 - fails) * share(true));
            prospect.is_immune |= effect
                .conditions()
                .next()
                .is_some_and(|condition| conditions::shrugs_off(target, condition, &facts));
            if let Some(throw) = throw.filter(|_| prospect.save.is_none()) {
                prospect.save = Some(throw.need.label);
                prospect.chance = if blow.is_some() { hit } else { fails };
            }
        }
        Prospect { blow, damage: prospect.damage * times as f32, ..prospect }
    }
}

/// With the target's resistances and the like.
pub fn average_taken(target: Creature, parts: &[DamagePart], cause: &Facts) -> f32 {
    const SAMPLE: u32 = 2;
    let taken = |part: &DamagePart| {
        let share = damage::defend(target, (part.kind, SAMPLE), cause).taken as f32 / SAMPLE as f32;
        share * (part.dice.average() + part.modifiers.total() as f32).max(0.0)
    };
    parts.iter().map(taken).sum()
}
