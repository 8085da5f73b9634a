//! Runs jobs ahead on other cores, and returns their results in the order they were started.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver};

pub struct Ahead<T> {
    results: VecDeque<Receiver<std::thread::Result<T>>>,
}

impl<T> Default for Ahead<T> {
    fn default() -> Self {
        Self { results: VecDeque::new() }
    }
}

impl<T: Send + 'static> Ahead<T> {
    /// Whether another job should be started. Only a few jobs run ahead, so that memory use stays
    /// small.
    pub fn has_room(&self) -> bool {
        self.results.is_empty() || self.results.len() < 2 * rayon::current_num_threads().min(16)
    }

    /// Starts a job. Set `is_alone` if it is the only job, as for a small file. It then runs at
    /// once on this thread, so that no other thread has to be started.
    pub fn start(&mut self, is_alone: bool, job: impl FnOnce() -> T + Send + 'static) {
        let (sender, receiver) = mpsc::sync_channel(1);
        // The send fails if the caller has stopped reading, and that is harmless.
        let run = move || drop(sender.send(panic::catch_unwind(AssertUnwindSafe(job))));
        if is_alone {
            run()
        } else {
            rayon::spawn_fifo(run)
        }
        self.results.push_back(receiver);
    }

    /// Waits for the oldest job and returns its result. If the job panicked, so does this call.
    pub fn next(&mut self) -> Option<T> {
        let result = self.results.pop_front()?.recv().ok()?;
        Some(result.unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }

    pub fn clear(&mut self) {
        self.results.clear();
    }
}
