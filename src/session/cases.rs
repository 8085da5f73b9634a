//! Running `test` blocks, which are called cases. Each case runs like a script on scratch state.

use super::Session;
use crate::error::Error;
use crate::text::source::{Source, Span};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How a `test` block ended.
pub struct CaseResult {
    pub name: String,
    pub time: Duration,
    pub error: Option<Error>,
}

/// The cases that have not begun. The key is the address of a case's source and its offset there.
pub type Unreached = indexmap::IndexMap<(*const Source, usize), (Arc<Source>, Span)>;

impl Session {
    pub(super) fn expect_cases(&mut self, source: &Arc<Source>, names: &[Span]) {
        if self.cases.is_some() {
            self.unreached.extend(
                names.iter().map(|&name| {
                    ((Arc::as_ptr(source), name.range().start), (source.clone(), name))
                }),
            );
        }
    }

    /// Reports a failure for each case that the run never reached.
    pub fn fail_unreached_cases(&mut self) {
        let Some(tell) = &mut self.cases else { return };
        self.unreached.sort_by(|_, (_, a), _, (_, b)| a.range().start.cmp(&b.range().start));
        for (_, (source, span)) in self.unreached.drain(..) {
            let help = "the script ended before it, or it stands in a block that did not run";
            let error =
                Error::new("this case was never reached").help(help).at(span).within(&source);
            let name = source.text[span.range()].trim_matches(['"', '\'']).into();
            tell(CaseResult { name, time: Duration::ZERO, error: Some(error) });
        }
    }

    pub(super) fn open_case(&mut self, source: &Arc<Source>, name: Span) -> bool {
        if self.cases.is_none() {
            return false;
        }
        self.unreached.swap_remove(&(Arc::as_ptr(source), name.range().start));
        self.enter_script(None);
        self.enter_scratch();
        self.case_starts.push(Instant::now());
        true
    }

    pub(super) fn close_case(&mut self, name: String, error: Option<Error>) {
        let time = self.case_starts.pop().map_or(Duration::ZERO, |start| start.elapsed());
        self.leave_script();
        let error = error.map(|error| self.conceal_error(error));
        if let Some(tell) = &mut self.cases {
            tell(CaseResult { name, time, error });
        }
    }
}
