//! The types that describe a stream, which is a pipeline that starts with `open`.
//!
//! Such a pipeline is compiled as a loop, whose stages take a large file a batch at a time. A
//! stream is not a `Value`. A value can be read twice and in any order, so it would have to be
//! collected at once, and its errors would surface wherever it was first used. Here the loop ends
//! before the pipeline gives its value.
//!
//! The host owns the stream (`session/stream.rs`), and tells the machine where to continue.

use super::value::Value;
use ecow::EcoString;

/// How a command takes part in a stream.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum InStream {
    /// The command needs all of its rows at once.
    #[default]
    Collects,
    /// The command starts a stream.
    Opens,
    /// The command can run on each batch independently.
    Repeats,
    /// The command passes batches on, and keeps some state about the earlier batches.
    Filters,
    /// The command consumes batches, and gives one value at the end.
    Folds,
    /// Like `Folds`, for a command that gives only the first rows.
    TakesFirst,
    /// The command folds if the next stage takes only its first rows, and otherwise collects.
    Sorts,
}

/// Which columns of its input a stage needs the values of.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Reach {
    #[default]
    All,
    /// The stage needs the columns that its arguments name, and its result has no others.
    Named,
    /// The stage needs the columns that its arguments name, and passes the others on.
    Passes,
    /// Like `Passes`, but the stage needs every column if its arguments name none.
    PassesIfNamed,
}

/// The columns whose values a pipeline needs.
#[derive(Clone, Default)]
pub struct Needs {
    /// The words that name the needed columns, or None if every column is needed.
    pub words: Option<Vec<EcoString>>,
    /// Whether it matters which fields each row has, even fields whose values are not needed.
    pub is_strict: bool,
}

impl Needs {
    /// Whether `column` is needed. A word also counts if it is a path into the column, such as
    /// `car.make`, or the `ours=theirs` of a lookup.
    pub fn has(&self, column: &str) -> bool {
        let names_it = |word: &EcoString| {
            word.strip_prefix(column)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '=']))
        };
        self.words.as_ref().is_none_or(|words| words.iter().any(names_it))
    }

    pub(super) fn add(&mut self, word: &str) {
        match &mut self.words {
            Some(_) if word == "it" || word.starts_with("it.") || word.starts_with("it=") => {
                self.words = None
            }
            Some(words) => words.push(word.into()),
            None => {}
        }
    }
}

#[derive(Default)]
pub struct StreamPlan {
    pub needs: Needs,
    /// Whether no stage of the stream can leave rows out.
    pub keeps_all_rows: bool,
    /// Whether the stream's last stage folds.
    pub ends_in_fold: bool,
    /// Whether the stream has exactly one stage. If that stage is a fold that is full, nothing
    /// needs the remaining rows.
    pub has_one_stage: bool,
    /// If the stream ends in a sort, how many rows the following stage takes.
    pub rows_taken: Option<usize>,
    /// Whether a `for` loop goes through the rows.
    pub is_looped: bool,
    /// The fields that the `for` loop reads by name.
    pub fields: Vec<EcoString>,
    /// Whether the stages would give the same rows if they ran again during the `for` loop.
    pub can_repeat: bool,
    /// The procedures that the stages call. The rows come in batches only if none of these has
    /// effects.
    pub(super) procedures: Vec<u32>,
    /// The first register that a failed batch leaves in an unknown state.
    pub(super) register: usize,
    /// Four instruction indexes, in order: the `NextBatch`, the start of the last stage, the first
    /// instruction after the stages, and the first after any `for` loop.
    pub(super) next: u32,
    pub(super) last_stage: u32,
    pub(super) end: u32,
    pub(super) exit: u32,
}

/// What a stream gives the machine next.
pub enum StreamEvent {
    /// Rows for the first stage.
    Batch(Value),
    /// All the rows for the last stage, which turned out to be unable to take them in batches.
    Collected(Value),
    /// The result of all the stages.
    Result(Value),
    /// The `for` loop has had all the rows.
    Exit,
}
