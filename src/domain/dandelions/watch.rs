//! Following, cancelling and limiting a long search.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How the caller follows a long job, and stops it.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    /// The caller sets this flag to stop the job.
    pub cancel: &'a AtomicBool,
    /// Called with the number of steps done and the total, at most 200 times a second.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
}

/// The job stopped because its cancel flag was set.
#[derive(Debug)]
pub struct Cancelled;

impl Watch<'_> {
    pub(super) fn check(self) -> Result<(), Cancelled> {
        if self.cancel.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// A copy that reports no progress. It is for a part of a job, whose own steps would confuse
    /// the count of the whole.
    pub(super) fn quiet(self) -> Self {
        Self { progress: &|_, _| (), ..self }
    }
}

/// Adds up the steps that all the threads finish, and reports the sum at most once in each `PAUSE`.
pub(super) struct Meter<'a> {
    watch: Watch<'a>,
    total: u64,
    /// The steps done, and when they were last reported.
    state: Mutex<(u64, Instant)>,
}

impl<'a> Meter<'a> {
    const PAUSE: Duration = Duration::from_millis(5);

    pub fn new(watch: Watch<'a>, total: u64) -> Self {
        Self { watch, total, state: Mutex::new((0, Instant::now())) }
    }

    pub fn advance(&self, steps: u64) {
        // Reporting under the lock keeps the counts in order.
        let (done, reported) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        *done += steps;
        if reported.elapsed() >= Self::PAUSE {
            *reported = Instant::now();
            (self.watch.progress)(*done, self.total);
        }
    }
}

/// The point at which a search gives up.
#[derive(Clone, Copy)]
pub enum Limit {
    Never,
    At(Instant),
    /// Stops after this many evaluations of a bound, which is the same point on every machine.
    Steps(u64),
}

impl Limit {
    pub fn after(time: Option<Duration>) -> Self {
        time.and_then(|time| Instant::now().checked_add(time)).map_or(Self::Never, Self::At)
    }

    /// The limit for each of `count` searches that share this limit. Steps are divided among the
    /// searches, and a deadline stays the same.
    pub(super) fn shared_by(self, count: usize) -> Self {
        if let Self::Steps(most) = self { Self::Steps(most / count.max(1) as u64) } else { self }
    }

    pub(super) fn stops(self, steps: u64, watch: Watch) -> bool {
        watch.check().is_err()
            || match self {
                Self::Never => false,
                Self::At(deadline) => Instant::now() >= deadline,
                Self::Steps(most) => steps >= most,
            }
    }
}

/// The search met its limit, or was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// A search without a limit can only have stopped because it was cancelled.
impl From<Stopped> for Cancelled {
    fn from(_: Stopped) -> Self {
        Self
    }
}
