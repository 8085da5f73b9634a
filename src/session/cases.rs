//! `test` blocks, each of which runs as a script on scratch state would.

use super::Session;
use crate::error::Error;
use std::time::{Duration, Instant};

/// How a `test` block ended.
pub struct CaseResult {
    pub name: String,
    pub time: Duration,
    pub error: Option<Error>,
}

impl Session {
    pub(super) fn open_case(&mut self) -> bool {
        if self.cases.is_none() {
            return false;
        }
        self.enter_script(None);
        self.enter_scratch();
        self.case_starts.push(Instant::now());
        true
    }

    pub(super) fn close_case(&mut self, name: String, error: Option<Error>) {
        let time = self.case_starts.pop().map_or(Duration::ZERO, |start| start.elapsed());
        self.leave_script();
        if let Some(tell) = &mut self.cases {
            tell(CaseResult { name, time, error });
        }
    }
}
