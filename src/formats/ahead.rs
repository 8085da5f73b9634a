//! Work that the other cores do ahead of the thread that takes its results in order.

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
    /// Whether another job should be started. So few are under way at once that memory stays small.
    pub fn has_room(&self) -> bool {
        self.results.is_empty() || self.results.len() < 2 * rayon::current_num_threads().min(16)
    }

    /// The only job of a small file `is_alone`, and is done at once without starting a thread.
    pub fn start(&mut self, is_alone: bool, job: impl FnOnce() -> T + Send + 'static) {
        let (sender, receiver) = mpsc::sync_channel(1);
        // The receiver is gone if the reading has been given up.
        let run = move || drop(sender.send(panic::catch_unwind(AssertUnwindSafe(job))));
        if is_alone {
            run()
        } else {
            rayon::spawn_fifo(run)
        }
        self.results.push_back(receiver);
    }

    /// Waits for the oldest job.
    pub fn next(&mut self) -> Option<T> {
        let result = self.results.pop_front()?.recv().ok()?;
        Some(result.unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }

    pub fn clear(&mut self) {
        self.results.clear();
    }
}
