//! A mistake that is found before the run, by the parser, the resolver or the linter.

use crate::error::Error;
use crate::text::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    Syntax,
    UnknownVariable,
    UnknownCommand,
    UnknownColumn,
    /// A script that cannot be read.
    UnknownScript,
    /// The words of a call do not fit the command's parameters.
    Usage,
    /// A value that its parameter refuses, or too many or too few for a procedure.
    Argument,
    /// A stage or a path cannot work on what it is given.
    Type,
    NoResult,
    /// A word that would be taken for text, and was not meant so.
    BareWord,
    /// A condition that always has the same result.
    ConstantCondition,
    NoEffect,
}

impl Problem {
    /// Whether the statement would run without noticing this problem. The compiler must then emit
    /// an instruction that raises it.
    pub(super) fn is_silent(self) -> bool {
        matches!(self, Self::Usage | Self::BareWord | Self::ConstantCondition | Self::NoEffect)
    }
}

/// When a mistake is raised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timing {
    #[default]
    BeforeTheRun,
    WhereItStands,
    /// Raised where it stands, inside `expect-error`. `check` does not report it.
    Expected,
}

pub struct Diagnostic {
    pub problem: Problem,
    pub error: Error,
    pub timing: Timing,
    /// The innermost statement that contains the mistake.
    pub(super) statement: Span,
}
