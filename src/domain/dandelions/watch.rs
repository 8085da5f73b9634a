use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How the caller follows a long job, and stops it.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    /// Set it to stop the job.
    pub cancel: &'a AtomicBool,
    /// Told how many steps are done, and of how many, at most 200 times a second.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
}

/// The job stopped because its cancel flag was set.
#[derive(Debug)]
pub struct Cancelled;

impl Watch<'_> {
    pub(super) fn check(self) -> Result<(), Cancelled> {
        if self.cancel.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// For a part of a job, whose own steps would confuse the count of the whole.
    pub(super) fn quiet(self) -> Self {
        Self { progress: &|_, _| (), ..self }
    }
}

/// Adds up the steps that any thread finishes, and reports them at a bearable rate.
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

/// When a search gives up.
#[derive(Clone, Copy)]
pub enum Limit {
    Never,
    At(Instant),
    /// After this many uses of a bound, which is the same point on every machine.
    Steps(u64),
}

impl Limit {
    pub fn after(time: Option<Duration>) -> Self {
        time.and_then(|time| Instant::now().checked_add(time)).map_or(Self::Never, Self::At)
    }

    /// For each of so many searches.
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

/// For a search without a limit.
impl From<Stopped> for Cancelled {
    fn from(_: Stopped) -> Self {
        Self
    }
}
