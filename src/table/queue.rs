//! Faces and answers that a script gives before they are asked for.

use crate::{
    command::{Answer, CreatureId, Purpose, Roller, Topic},
    dice::Face,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cue {
    Face { roller: Roller, purpose: Purpose, face: Face },
    Answer { who: CreatureId, topic: Topic, answer: Answer },
}

#[derive(Default)]
pub struct Queue {
    /// Not yet used, oldest first.
    waiting: Vec<Queued>,
    /// Used, in order, each with the record entry that used it.
    used: Vec<(usize, Queued)>,
}

struct Queued {
    cue: Cue,
    /// The script line that queued it.
    origin: usize,
    /// The entry that used it and was then undone.
    returned_by: Option<usize>,
}

impl Cue {
    fn is_for_the_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Face { roller, purpose, .. }, Self::Face { roller: r, purpose: p, .. }) => {
                (roller, purpose) == (r, p)
            }
            (Self::Answer { who, topic, .. }, Self::Answer { who: w, topic: t, .. }) => {
                (who, topic) == (w, t)
            }
            _ => false,
        }
    }
}

impl Queue {
    /// A new cue takes the place of any that an undo gave back for the same roll or question.
    pub fn push(&mut self, cue: Cue, origin: usize) {
        self.waiting.retain(|other| other.returned_by.is_none() || !other.cue.is_for_the_same_as(&cue));
        self.waiting.push(Queued { cue, origin, returned_by: None });
    }

    /// The first cue that nothing has ever asked for, and its origin.
    pub fn never_used(&self) -> Option<(&Cue, usize)> {
        self.waiting
            .iter()
            .find(|queued| queued.returned_by.is_none())
            .map(|queued| (&queued.cue, queued.origin))
    }

    pub(super) fn take<T>(&mut self, entry: usize, pick: impl Fn(&Cue) -> Option<T>) -> Option<T> {
        let (index, picked) =
            self.waiting.iter().enumerate().find_map(|(index, queued)| Some((index, pick(&queued.cue)?)))?;
        self.used.push((entry, self.waiting.remove(index)));
        Some(picked)
    }

    /// Forgets the cue just taken, which did not fit.
    pub(super) fn discard_last_taken(&mut self) {
        self.used.pop();
    }

    pub(super) fn give_back(&mut self, entry: usize) {
        let returned = self.used.extract_if(.., |(user, _)| *user == entry);
        self.waiting.splice(..0, returned.map(|(_, queued)| Queued { returned_by: Some(entry), ..queued }));
    }

    pub(super) fn use_again(&mut self, entry: usize) {
        let returned = self.waiting.extract_if(.., |queued| queued.returned_by == Some(entry));
        self.used.extend(returned.map(|queued| (entry, queued)));
    }
}
