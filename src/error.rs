//! The error type that users see. It says what went wrong, where, and what to do about it.

use crate::text::source::{Source, Span};
use std::{fmt, sync::Arc};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The details are boxed, so that the evaluator's results stay small.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub kind: FailureKind,
    pub message: String,
    pub help: Option<String>,
    /// Whether the error is a mistake in the script's text: an unknown name, or arguments that fit
    /// no parameter.
    pub is_typo: bool,
    /// Where the error happened, once that is known.
    pub span: Option<Span>,
    /// The source that `span` points into. It is set as the error leaves the script or procedure.
    pub source: Option<Arc<Source>>,
    /// The calls that led to the error, innermost first.
    pub calls: Vec<Caller>,
    /// The row that each `where` or `with` was working on, innermost first.
    pub rows: Vec<FailedRow>,
    /// A fact that helps to understand the message, such as how the arguments were read.
    pub note: Option<String>,
    /// The typed error that this error was made from, for code that tells errors apart.
    cause: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// A command or assertion failed.
    Failure,
    /// The text cannot be parsed, or the command line is wrong. A script with such an error never
    /// starts, so `try` can catch the error only if it comes from another script that the block
    /// runs.
    Syntax,
    /// A script is ending, and it is unknown whether its last save took effect.
    Doubt,
    Interrupted,
    /// Standard output was closed by its reader, when no work remained except printing.
    OutputClosed,
    /// Standard output was closed by its reader while work remained, perhaps a `save` or an
    /// `assert`.
    CutShort,
    Exit(u8),
}

/// One step in a chain of calls.
#[derive(Clone, Debug)]
pub struct Caller {
    pub callee: String,
    pub span: Span,
    pub source: Option<Arc<Source>>,
}

/// The row of a pipeline on which an error happened.
#[derive(Clone, Copy, Debug)]
pub struct FailedRow {
    /// `where` or `with`.
    pub stage: &'static str,
    /// The row's number among the rows that the stage was given, counting from 1.
    pub number: usize,
}

impl Error {
    #[cold]
    pub fn new(message: impl fmt::Display) -> Self {
        Self::of_kind(FailureKind::Failure, message)
    }

    #[cold]
    pub fn of_kind(kind: FailureKind, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details {
            kind,
            message,
            help: None,
            is_typo: false,
            span: None,
            source: None,
            calls: vec![],
            rows: vec![],
            note: None,
            cause: None,
        }))
    }

    /// The error that this error was made from, if it has type `E`.
    pub fn cause<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.0.cause.as_deref()?.downcast_ref()
    }

    pub fn with_kind(mut self, kind: FailureKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Marks the error as a mistake in the script's text. See `Details::is_typo`.
    #[cold]
    pub fn typo(mut self) -> Self {
        self.0.is_typo = true;
        self
    }

    pub fn interrupted() -> Self {
        Self::of_kind(FailureKind::Interrupted, "interrupted")
    }

    /// Adds advice on what to do, unless the error already has advice.
    pub fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    pub fn maybe_help(mut self, help: Option<String>) -> Self {
        self.0.help = self.0.help.take().or(help);
        self
    }

    pub fn instead_help(mut self, help: String) -> Self {
        self.0.help = Some(help);
        self
    }

    pub fn more_help(mut self, line: &str) -> Self {
        self.0.help =
            Some(self.0.help.take().map_or(line.into(), |help| format!("{help}\n{line}")));
        self
    }

    pub fn noting(mut self, note: String) -> Self {
        self.0.note = Some(note);
        self
    }

    pub fn in_row(mut self, row: FailedRow) -> Self {
        self.0.rows.push(row);
        self
    }

    /// Drops the row numbers. This is for an error in a batch, where rows are not counted from the
    /// start of the table.
    pub fn without_rows(mut self) -> Self {
        self.0.rows.clear();
        self
    }

    /// Passes the message and the help through `change`.
    pub fn reworded(mut self, change: impl Fn(&str) -> String) -> Self {
        self.0.message = change(&self.message);
        self.0.help = self.help.as_deref().map(change);
        self
    }

    /// Puts `attempt`, which describes the work that failed, in front of an ordinary failure's
    /// message.
    pub fn context(mut self, attempt: impl fmt::Display) -> Self {
        let attempt = format!("{attempt}: ");
        // Add each prefix only once, or recursion would repeat it at every level.
        if self.kind == FailureKind::Failure && !self.message.contains(&attempt) {
            self.0.message.insert_str(0, &attempt);
        }
        self
    }

    /// Sets the error's span, unless it already has one. The earlier span is the more exact.
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// Sets the source of the error's span and of its latest call, wherever the source is not yet
    /// known.
    pub fn within(mut self, source: &Arc<Source>) -> Self {
        if self.span.is_some() {
            self.0.source.get_or_insert_with(|| source.clone());
        }
        if let Some(caller) = self.0.calls.last_mut() {
            caller.source.get_or_insert_with(|| source.clone());
        }
        self
    }

    /// Records that the error is leaving the call of `callee` at `span`. If the error already has a
    /// source, the call is added to the chain of calls. If it has no span yet, the call becomes its
    /// span.
    pub fn leaving(mut self, callee: &str, span: Span) -> Self {
        if self.source.is_some() {
            self.0.calls.push(Caller { callee: callee.into(), span, source: None });
        }
        self.at(span)
    }

    /// Marks the work as finished, so that a closed output no longer counts as a failure.
    pub fn after_the_work(mut self) -> Self {
        if self.kind == FailureKind::CutShort {
            self.0.kind = FailureKind::OutputClosed;
        }
        self
    }

    /// Reverses `after_the_work`, for when the closed output keeps later statements from running.
    pub fn skipping_statements(mut self) -> Self {
        if self.kind == FailureKind::OutputClosed {
            self.0.kind = FailureKind::CutShort;
        }
        self
    }

    /// The exit status that this error ends the program with.
    pub fn status(&self) -> u8 {
        match self.kind {
            FailureKind::Failure => 1,
            FailureKind::Syntax => 2,
            FailureKind::Doubt => 3,
            FailureKind::Interrupted => 130,
            FailureKind::OutputClosed => 0,
            // A shell reports this status for SIGPIPE.
            FailureKind::CutShort => 141,
            FailureKind::Exit(status) => status,
        }
    }

    /// Whether a script chose to end with `exit`, in which case its changes are kept.
    pub fn is_exit(&self) -> bool {
        matches!(self.kind, FailureKind::Exit(_))
    }

    /// Whether the error just ends the run, with no message to report.
    pub fn is_quiet(&self) -> bool {
        matches!(
            self.kind,
            FailureKind::Exit(_) | FailureKind::OutputClosed | FailureKind::CutShort
        )
    }
}

impl std::ops::Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

/// This conversion is meant for the domains' errors, whose messages are whole sentences. A
/// library's error also needs words that say what was being attempted, such as `disk::cannot` adds.
impl<E: std::error::Error + Send + Sync + 'static> From<E> for Error {
    #[cold]
    fn from(cause: E) -> Self {
        let mut error = Self::new(&cause);
        error.0.cause = Some(Arc::new(cause));
        error
    }
}
