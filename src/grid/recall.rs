//! Remembering what lines of sight came to, since walls never move and the same questions keep coming.

use std::{
    cell::RefCell,
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use smallvec::SmallVec;

use super::{DoorId, Footprint, Map};

/// Multiplying by it spreads near keys over the high bits.
pub(super) const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
const MOST_SLOTS: usize = 1 << 18;
/// An answer that rests on more doors than this is worked out each time.
const MOST_DOORS: usize = 4;
/// A slot's low bits hold an answer, or from `FIRST_DOOR` up, the door that the answer rests on.
const VALUE_BITS: u32 = 17;
const FIRST_DOOR: u64 = 4;

/// A table of fixed size that threads share with no lock, and that serves whichever doors are open. Each slot
/// holds its whole key, so one that is overwritten costs time and never gives a wrong answer.
#[derive(derive_more::Debug)]
pub(super) struct Recall {
    #[debug(skip)]
    slots: OnceLock<Box<[AtomicU64]>>,
    size: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Matter {
    Sight,
    Cover,
    CentreLine,
}

#[derive(Clone, Copy)]
pub(super) struct Key {
    /// All that sets it apart but the target's square.
    asker: u64,
    target: u64,
    /// After a leading 1, whether each door that it has come to is open.
    doors: u64,
}

impl Key {
    /// None for what is off the map, or larger than any creature.
    #[inline]
    pub fn new(map: &Map, matter: Matter, from: Footprint, to: Footprint) -> Option<Self> {
        let size = |body: Footprint| u64::try_from(body.side - 1).ok().filter(|&size| size < 4);
        let asker = (map.index(from.origin)? as u64) << 6 | size(from)? << 4 | size(to)? << 2 | matter as u64;
        Some(Self { asker, target: map.index(to.origin)? as u64, doors: 1 })
    }

    fn past_a_door(self, is_open: bool) -> Self {
        Self { doors: self.doors << 1 | u64::from(is_open), ..self }
    }

    fn bits(self) -> u64 {
        const { assert!(Map::MAX_SIDE * Map::MAX_SIDE < 1 << 18) };
        const { assert!(Map::MAX_WALLS as u64 + FIRST_DOOR < 1 << VALUE_BITS) };
        (self.asker << 18 | self.target) << (MOST_DOORS + 1) | self.doors
    }
}

impl Recall {
    pub fn new(map: &Map) -> Self {
        let squares = map.terrain.len();
        Self {
            slots: OnceLock::new(),
            size: squares.saturating_mul(4 * squares).min(MOST_SLOTS).next_power_of_two(),
        }
    }

    #[inline]
    pub fn find(&self, mut key: Key, is_open: impl Fn(DoorId) -> bool) -> Option<u8> {
        loop {
            let entry = self.slot(key).load(Relaxed);
            let value = (entry >> VALUE_BITS == key.bits()).then_some(entry % (1 << VALUE_BITS))?;
            let Some(door) = value.checked_sub(FIRST_DOOR) else { return Some(value as u8) };
            key = key.past_a_door(is_open(DoorId::new(door as usize)));
        }
    }

    /// Works out an answer below 4, noting which doors it asks about.
    #[cold]
    pub fn learn(
        &self,
        mut key: Key,
        is_open: impl Fn(DoorId) -> bool,
        work_out: impl FnOnce(&dyn Fn(DoorId) -> bool) -> u8,
    ) -> u8 {
        let asked = RefCell::new(SmallVec::<DoorId, MOST_DOORS>::new());
        let answer = work_out(&|door| {
            let mut asked = asked.borrow_mut();
            if !asked.contains(&door) {
                asked.push(door);
            }
            is_open(door)
        });
        let keep = |key: Key, value: u64| self.slot(key).store(key.bits() << VALUE_BITS | value, Relaxed);
        if asked.borrow().len() <= MOST_DOORS {
            for door in asked.take() {
                keep(key, FIRST_DOOR + door.index() as u64);
                key = key.past_a_door(is_open(door));
            }
            keep(key, answer.into());
        }
        answer
    }

    /// Neighbouring targets get neighbouring slots, as they are asked about together.
    #[inline]
    fn slot(&self, key: Key) -> &AtomicU64 {
        let slots = self.slots.get_or_init(|| (0..self.size).map(|_| AtomicU64::new(0)).collect());
        let row = (key.asker << (MOST_DOORS + 1) | key.doors).wrapping_mul(SCATTER) >> 40;
        &slots[(row + key.target) as usize & (self.size - 1)]
    }
}
