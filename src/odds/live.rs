//! The odds of a position that keeps changing, worked out in the background.

use std::{
    ops::ControlFlow,
    sync::{Arc, Mutex, Weak},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use super::{Series, Tally};
use crate::battle::Snapshot;

/// One position is worked on at a time. Dropping this stops the work.
#[derive(Default)]
pub struct LiveOdds {
    latest: Arc<Mutex<Option<Estimate>>>,
    worker: Option<JoinHandle<()>>,
}

#[derive(Clone, Debug, Default)]
pub struct Estimate {
    pub tally: Tally,
    /// No better one will follow.
    pub is_final: bool,
}

impl LiveOdds {
    /// The same each time, so that a change in the odds comes from the position.
    pub const SEED: u64 = 1;
    /// The work ends when every result is known this closely, or has taken this long.
    pub const MARGIN: f64 = 0.01;
    const PATIENCE: Duration = Duration::from_secs(20);
    /// Between one call of `announce` and the next.
    const PAUSE: Duration = Duration::from_millis(250);

    /// Leaves the last position for this one. `announce` is called, on another thread, when there is news.
    pub fn turn_to(&mut self, position: Snapshot, announce: impl Fn() + Send + 'static) {
        self.stop();
        let (reader, earlier) = (Arc::downgrade(&self.latest), self.worker.take());
        self.worker = Some(thread::spawn(move || {
            // A large fight takes seconds to finish, and many quick changes must not pile such fights up.
            _ = earlier.map(JoinHandle::join);
            if reader.strong_count() > 0 {
                reckon(position, &reader, announce);
            }
        }));
    }

    pub fn stop(&mut self) {
        self.latest = Arc::default();
    }

    /// The best estimate for the present position, if it has not been taken yet.
    pub fn take_news(&self) -> Option<Estimate> {
        self.latest.lock().ok()?.take()
    }
}

fn reckon(position: Snapshot, reader: &Weak<Mutex<Option<Estimate>>>, announce: impl Fn()) {
    let tell = |tally: &Tally, is_final| {
        if let Some(Ok(mut latest)) = reader.upgrade().as_deref().map(Mutex::lock) {
            *latest = Some(Estimate { tally: tally.clone(), is_final });
        }
        announce();
    };
    let (began, mut next_news) = (Instant::now(), Duration::ZERO);
    let tallies = Series::on_all_cores(LiveOdds::SEED, Series::MOST_FIGHTS).play(&[position], |tallies| {
        let (tally, spent) = (&tallies[0], began.elapsed());
        if reader.strong_count() == 0 || tally.margin() <= LiveOdds::MARGIN || spent > LiveOdds::PATIENCE {
            return ControlFlow::Break(());
        }
        if spent >= next_news {
            next_news = spent + LiveOdds::PAUSE;
            tell(tally, false);
        }
        ControlFlow::Continue(())
    });
    tell(&tallies[0], true);
}
