//! A fight as one audience follows it. Whatever players are shown comes from here, and from nowhere
//! else: a battle with only what they can see, the events that they witness, and a log of those.

mod chart;
mod hearsay;
mod likeness;
mod lookout;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy_ecs::world::World;
use chart::Chart;
pub use chart::Fog;
use enumset::{EnumSet, EnumSetType};
use hearsay::Hearsay;
use lookout::Lookout;

use crate::{
    battle::{Event, Life, Lookup, Outcome, Snapshot},
    command::SideId,
    grid::{MapId, Square},
    log::{Card, Log},
    record::{Deed, Timeline},
    rules::Referee,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Gm,
    Side(SideId),
}

/// What there is to be shown.
#[derive(Clone)]
pub struct Reel {
    pub timeline: Timeline,
    /// How many of its deeds.
    pub length: usize,
    /// What a command after those has done so far.
    pub unfinished: Vec<Event>,
}

/// One finished command, as it was followed.
pub struct Chapter {
    deed: Arc<Deed>,
    /// How long the log was at its end.
    pub cards: usize,
    pub round: u32,
    pub marks: EnumSet<Mark>,
    charts: Vec<Arc<Chart>>,
}

/// What makes a moment worth finding again.
#[derive(Debug, EnumSetType)]
pub enum Mark {
    Round,
    Critical,
    Blast,
    Death,
}

pub struct View {
    truth: Referee,
    players: Option<Players>,
    log: Log,
    /// They are kept past the present moment, so that going there again costs nothing.
    chapters: Vec<Chapter>,
    /// The deed in hand, and how many of its events have been shown.
    deed: usize,
    event: usize,
    marks: EnumSet<Mark>,
}

/// What a side's view has besides.
struct Players {
    lookout: Lookout,
    hearsay: Hearsay,
    likeness: Referee,
}

impl Audience {
    /// The first hero's side.
    pub fn party(world: &World) -> Self {
        Self::Side(
            world.creatures().find(|who| who.identity().hero).map(|hero| hero.side()).unwrap_or_default(),
        )
    }
}

impl Reel {
    pub fn whole(timeline: &Timeline) -> Self {
        Self { length: timeline.deeds().len(), timeline: timeline.clone(), unfinished: Vec::new() }
    }

    fn events_of(&self, deed: usize) -> &[Event] {
        self.timeline.deeds()[..self.length].get(deed).map_or(&self.unfinished, |deed| &deed.events)
    }
}

impl View {
    /// At the end of the reel.
    pub fn new(audience: Audience, reel: &Reel) -> Self {
        let truth = Referee::new(&reel.timeline.opening.state);
        let players = match audience {
            Audience::Gm => None,
            Audience::Side(side) => {
                let lookout = Lookout::new(side, truth.world());
                let likeness = Referee::new(&likeness::of(&truth, &lookout));
                Some(Players { lookout, hearsay: Hearsay::default(), likeness })
            }
        };
        let mut view = Self {
            truth,
            players,
            log: Log::default(),
            chapters: Vec::new(),
            deed: 0,
            event: 0,
            marks: EnumSet::new(),
        };
        view.jump(reel);
        view
    }

    pub fn audience(&self) -> Audience {
        self.players.as_ref().map_or(Audience::Gm, |players| Audience::Side(players.lookout.side))
    }

    fn shown(&self) -> &Referee {
        self.players.as_ref().map_or(&self.truth, |players| &players.likeness)
    }

    /// As it was when last [presented](Self::present).
    pub fn world(&self) -> &World {
        self.shown().world()
    }

    pub fn snapshot(&self) -> Snapshot {
        self.shown().snapshot()
    }

    pub fn fog(&self, map: MapId, square: Square) -> Fog {
        self.players
            .as_ref()
            .map_or(Fog::InSight, |players| players.lookout.fog(self.truth.world(), map, square))
    }

    pub fn has_been_to(&self, map: MapId) -> bool {
        self.players.as_ref().is_none_or(|players| !players.lookout.charts[map.index()].is_blank())
    }

    /// False for words that name someone whom the audience cannot see.
    pub fn may_hear(&self, words: &str) -> bool {
        self.players.as_ref().is_none_or(|players| players.lookout.may_hear(self.truth.world(), words))
    }

    /// The log up to now.
    pub fn cards(&self) -> &[Card] {
        let begun = self.deed + usize::from(self.event > 0);
        match self.chapters.get(..begun) {
            Some(told) => &self.log.cards[..told.last().map_or(0, |chapter| chapter.cards)],
            None => &self.log.cards,
        }
    }

    /// As far as it has ever been followed.
    pub fn story(&self) -> (&[Chapter], &[Card]) {
        (&self.chapters, &self.log.cards)
    }

    /// How many commands have been shown whole.
    pub fn moment(&self) -> usize {
        self.deed
    }

    pub fn has_caught_up(&self, reel: &Reel) -> bool {
        self.deed >= reel.length && self.event >= reel.unfinished.len()
    }

    /// Goes to the end of a reel of the same battle, wherever that is.
    pub fn jump(&mut self, reel: &Reel) {
        let pairs = self.chapters.iter().zip(reel.timeline.deeds());
        let known = pairs.take_while(|(chapter, deed)| Arc::ptr_eq(&chapter.deed, deed)).count();
        self.forget_from(known);
        (self.deed, self.event) = (known.min(reel.length), 0);
        self.truth.go_to(reel.timeline.after(self.deed));
        if let Some(Players { lookout, .. }) = &mut self.players {
            lookout.recall(
                self.truth.world(),
                self.chapters[..self.deed].last().map(|chapter| &chapter.charts[..]),
            );
        }
        while !self.has_caught_up(reel) {
            self.step(reel);
        }
        self.present();
    }

    /// Takes one step along a reel that has only grown, and returns what the audience witnesses.
    pub fn step(&mut self, reel: &Reel) -> Option<Event> {
        let Some(event) = reel.events_of(self.deed).get(self.event) else {
            reel.timeline.deeds()[..reel.length].get(self.deed).into_iter().for_each(|deed| self.close(deed));
            return None;
        };
        if self.event == 0 {
            self.open(reel);
        }
        self.event += 1;
        let mut retold = Log::default();
        let log = if self.deed < self.chapters.len() { &mut retold } else { &mut self.log };
        let witnessed = match &mut self.players {
            Some(Players { lookout, hearsay, .. }) => hearsay.witness(&mut self.truth, lookout, event, log),
            None => {
                self.truth.catch_up([event]);
                log.add(self.truth.world(), event);
                Some(event.clone())
            }
        };
        self.marks.extend(witnessed.as_ref().and_then(mark));
        witnessed
    }

    /// Brings [`Self::world`] up to date, which is too slow to do at every step.
    pub fn present(&mut self) {
        if let Some(Players { lookout, likeness, .. }) = &mut self.players {
            likeness.restore(&likeness::of(&self.truth, lookout));
        }
    }

    fn open(&mut self, reel: &Reel) {
        let coming = reel.timeline.deeds()[..reel.length].get(self.deed);
        if self
            .chapters
            .get(self.deed)
            .zip(coming)
            .is_none_or(|(chapter, deed)| !Arc::ptr_eq(&chapter.deed, deed))
        {
            self.forget_from(self.deed);
        }
        self.marks.clear();
        self.players.iter_mut().for_each(|players| players.hearsay = Hearsay::default());
    }

    fn close(&mut self, deed: &Arc<Deed>) {
        if self.chapters.get(self.deed).is_none_or(|chapter| !Arc::ptr_eq(&chapter.deed, deed)) {
            if self.event == 0 {
                self.forget_from(self.deed);
            }
            self.log.seal();
            self.chapters.push(Chapter {
                deed: deed.clone(),
                cards: self.log.cards.len(),
                round: self.truth.world().fight().round,
                marks: self.marks,
                charts: self.players.iter().flat_map(|players| &players.lookout.charts).cloned().collect(),
            });
        }
        (self.deed, self.event, self.marks) = (self.deed + 1, 0, EnumSet::new());
    }

    fn forget_from(&mut self, deed: usize) {
        self.chapters.truncate(deed);
        self.log.truncate(self.chapters.last().map_or(0, |chapter| chapter.cards));
    }
}

fn mark(event: &Event) -> Option<Mark> {
    match event {
        Event::RoundBegan { .. } => Some(Mark::Round),
        Event::Attacked(attack) if attack.outcome == Outcome::Critical => Some(Mark::Critical),
        Event::Used(usage) if usage.area.is_some() && usage.element.is_some() => Some(Mark::Blast),
        Event::Discharged(_) | Event::Shattered { .. } => Some(Mark::Blast),
        Event::LifeChanged { life: Life::Dead, .. } => Some(Mark::Death),
        _ => None,
    }
}
