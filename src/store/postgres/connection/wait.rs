//! Waits for the server, always with a time limit and always watching for Ctrl-C.

use super::Fault;
use std::cell::Cell;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use tokio::runtime::{Builder, Runtime};

/// A counter that goes up whenever the connection sends or receives.
pub type Traffic = std::rc::Rc<Cell<u64>>;

/// How often a wait looks at the clock and for Ctrl-C.
const TICK: Duration = Duration::from_millis(25);

/// Ctrl-C does not interrupt a request younger than this, so that a healthy server can still finish
/// a save or report whether it took effect.
const GRACE: Duration = Duration::from_millis(500);

pub struct Waiter {
    /// Always `Some`, except during `drop`.
    runtime: Option<Runtime>,
    cancel: Arc<AtomicBool>,
    request_began: Cell<Instant>,
}

impl Waiter {
    pub fn new(cancel: Arc<AtomicBool>) -> std::io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        Ok(Self { runtime: Some(runtime), cancel, request_began: Instant::now().into() })
    }

    pub fn begin_request(&self) {
        self.request_began.set(Instant::now());
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// Runs `work` until it ends, or until `limit` has passed. Any `traffic` restarts the timer.
    pub fn wait<T>(
        &self,
        limit: Duration,
        traffic: Option<&Traffic>,
        work: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, Fault> {
        let progress = || traffic.map(|count| count.get());
        let runtime = self.runtime.as_ref().expect("only `drop` takes the runtime");
        runtime.block_on(async {
            let mut work = pin!(work);
            let mut seen = progress();
            let mut silence = Duration::ZERO;
            loop {
                if self.is_cancelled() && self.request_began.get().elapsed() > GRACE {
                    return Err(Fault::Interrupted);
                }
                let tick_began = Instant::now();
                if let Ok(outcome) = tokio::time::timeout(TICK, &mut work).await {
                    return outcome;
                }
                // Cap each tick, so that time when this program was suspended does not count
                // against the server.
                silence += tick_began.elapsed().min(10 * TICK);
                if progress() != seen {
                    seen = progress();
                    silence = Duration::ZERO;
                } else if silence >= limit {
                    return Err(Fault::Silent(limit));
                }
            }
        })
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        // A plain drop would wait for any DNS look-up that has been abandoned.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
