//! A fight in figures: who hurt whom, hit points over time, and how the dice fell.

mod report;

use bevy_ecs::world::World;
use itertools::Itertools;
pub use report::report;

use crate::{
    battle::{Battle, Event, Harm, Life, Lookup, Outcome},
    command::{Cast, CreatureId, Roller, SideId},
    dice::Face,
    record::{Given, Timeline},
};

pub struct Summary {
    /// As the fight leaves it.
    pub battle: Battle,
    /// By id.
    pub creatures: Vec<Score>,
    pub sides: Vec<Fortunes>,
    /// Each round, and the command in which it began.
    pub rounds: Vec<(u32, usize)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub dealt: u64,
    pub taken: u64,
    pub attacks: u32,
    pub hits: u32,
    pub criticals: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Fortunes {
    /// The side's hit points after each command that changed them, and at both ends.
    pub hit_points: Vec<(usize, u64)>,
    pub luck: Luck,
}

#[derive(Clone, Debug, Default)]
pub struct Luck {
    /// How often a d20 showed each face, from 1 up. Both dice of advantage count.
    pub d20s: [u32; 20],
    /// Over every die: how many there were, and the sum of their standard scores.
    dice: u32,
    excess: f64,
}

impl Summary {
    pub fn of(timeline: &Timeline) -> Self {
        let mut summary = Self {
            battle: Battle::new(&timeline.opening.state),
            creatures: Vec::new(),
            sides: Vec::new(),
            rounds: Vec::new(),
        };
        summary.take_stock(0, true);
        for (number, deed) in (1..).zip(timeline.deeds()) {
            for event in &deed.events {
                summary.battle.apply(event);
                summary.count(number, event);
            }
            summary.take_stock(number, number == timeline.deeds().len());
            deed.tape.iter().for_each(|given| summary.count_dice(given));
        }
        summary
    }

    pub fn world(&self) -> &World {
        self.battle.world()
    }

    /// Those who dealt or took any damage, by side and then the most dealt first.
    pub fn ranking(&self) -> impl Iterator<Item = (CreatureId, Score)> {
        let all = (0..).map(CreatureId::new).zip(self.creatures.iter().copied());
        all.filter(|(_, score)| *score != Score::default()).sorted_by_key(|&(who, score)| {
            (self.world().creature(who).side(), std::cmp::Reverse(score.dealt))
        })
    }

    pub fn by_side(&self) -> impl Iterator<Item = (SideId, &Fortunes)> {
        (0..).map(SideId::new).zip(&self.sides)
    }

    fn count(&mut self, number: usize, event: &Event) {
        match *event {
            Event::RoundBegan { round, .. } => self.rounds.push((round, number)),
            Event::Arrived { .. } => self.creatures.push(Score::default()),
            Event::Damaged { who, by, ref harm, .. } => {
                let points = u64::from(Harm::total(harm));
                self.creatures[who.index()].taken += points;
                by.into_iter().for_each(|by| self.creatures[by.index()].dealt += points);
            }
            Event::Attacked(ref attack) => {
                let score = &mut self.creatures[attack.who.index()];
                score.attacks += 1;
                score.hits += u32::from(attack.outcome != Outcome::Miss);
                score.criticals += u32::from(attack.outcome == Outcome::Critical);
            }
            _ => {}
        }
    }

    fn take_stock(&mut self, number: usize, always: bool) {
        let world = self.battle.world();
        self.creatures.resize(world.names().count(), Score::default());
        self.sides.resize(world.side_names().count(), Fortunes::default());
        let mut totals = vec![0; self.sides.len()];
        for who in world.living().filter(|who| who.health().life == Life::Up) {
            totals[who.side().index()] += u64::from(who.health().hp);
        }
        for (Fortunes { hit_points, .. }, total) in self.sides.iter_mut().zip(totals) {
            if always || hit_points.last().is_none_or(|&(_, last)| last != total) {
                hit_points.push((number, total));
            }
        }
    }

    fn count_dice(&mut self, given: &Given) {
        let Given::Dice { roll, faces } = given else { return };
        let side = match roll.roller {
            Roller::Creature(who) => self.world().creature(who).side(),
            Roller::Side(side) => side,
            Roller::Gm => return,
        };
        faces.iter().for_each(|&face| self.sides[side.index()].luck.add(face, roll.dice.sides));
    }
}

impl Luck {
    fn add(&mut self, face: Face, sides: Face) {
        if let (20, 1..=20) = (sides, face) {
            self.d20s[usize::from(face) - 1] += 1;
        }
        if sides > 1 {
            let (face, sides) = (f64::from(face), f64::from(sides));
            self.excess += (face - (sides + 1.0) / 2.0) / ((sides * sides - 1.0) / 12.0).sqrt();
            self.dice += 1;
        }
    }

    pub fn average_d20(&self) -> Option<f64> {
        let (count, sum) = (
            self.d20s.iter().sum::<u32>(),
            (1..).zip(self.d20s).map(|(face, count)| face * count).sum::<u32>(),
        );
        (count > 0).then(|| f64::from(sum) / f64::from(count))
    }

    /// The share of fair runs of the same dice that would have come out lower, by the logistic
    /// approximation to the normal curve. It is good to about one part in a hundred.
    pub fn percentile(&self) -> Option<f64> {
        (self.dice > 0).then(|| 100.0 / (1.0 + (-1.702 * self.excess / f64::from(self.dice).sqrt()).exp()))
    }

    /// "d20 average 11.2 over 34 · luckier than 76% of fair dice"
    pub fn in_words(&self) -> String {
        let d20s = self
            .average_d20()
            .map(|average| format!("d20 average {average:.1} over {}", self.d20s.iter().sum::<u32>()));
        let all = self.percentile().map_or("no dice".into(), |share| {
            format!("luckier than {:.0}% of fair dice", share.clamp(1.0, 99.0))
        });
        d20s.into_iter().chain([all]).join(" · ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trial::Trial;

    #[test]
    fn damage_goes_to_whoever_dealt_it_and_what_was_undone_does_not_count() {
        let trial = Trial::new("")
            .hero("Ana A1", "holding = ['mace']; hp = 20")
            .foe("Orc B1", "hp = 50; holding = ['club']");
        let table = trial.table(
            "start; dice Ana attack 20; dice Ana damage 5 6; attack Ana Orc; damage Orc 30; undo; damage Orc 4; end
             dice Orc attack 2; attack Orc Ana; add rat C1 --side vermin; dice Rat attack 19; force attack Rat Orc",
        );
        let summary = Summary::of(table.record().timeline());
        let score = |dealt, taken, attacks, hits, criticals| Score { dealt, taken, attacks, hits, criticals };
        assert_eq!(summary.creatures, [score(11, 0, 1, 1, 1), score(0, 16, 1, 0, 0), score(1, 0, 1, 1, 0)]);
        assert_eq!(summary.sides[1].hit_points, [(0, 50), (2, 39), (3, 35), (7, 34)]);
        assert_eq!(summary.rounds, [(1, 1)]);
        assert_eq!(summary.sides[1].luck.average_d20(), Some(2.0));
        assert!(
            summary.sides[0].luck.percentile() > Some(95.0)
                && summary.sides[1].luck.percentile() < Some(10.0)
        );
    }

    #[test]
    fn luck_follows_the_normal_curve() {
        let mut luck = Luck::default();
        // One standard deviation up: 100 coins with 55 heads.
        (0..100).for_each(|toss| luck.add(if toss < 55 { 2 } else { 1 }, 2));
        assert!((luck.percentile().unwrap() - 84.1).abs() < 1.0);
    }
}
