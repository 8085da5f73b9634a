use std::time::{Duration, Instant};

/// When a search gives up.
#[derive(Clone, Copy)]
pub enum Limit {
    Never,
    At(Instant),
    /// After this many uses of the bound, which is the same point on every machine.
    Steps(u64),
}

impl Limit {
    pub(super) fn after(time: Option<Duration>) -> Self {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        deadline.map_or(Self::Never, Self::At)
    }

    pub(super) fn is_reached(self, steps: u64) -> bool {
        match self {
            Self::Never => false,
            Self::At(deadline) => Instant::now() >= deadline,
            Self::Steps(most) => steps >= most,
        }
    }
}

/// The search met its limit, or was cancelled.
#[derive(Debug)]
pub struct Stopped;
