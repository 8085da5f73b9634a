//! What the language knows of a pipeline that starts with `open`.
//!
//! Such a pipeline is compiled as a loop, whose stages take a large file a batch at a time. A stream is not
//! a `Value`: a value can be read twice and in any order, so it would have to be collected at once, and its
//! errors would surface wherever it was first used. Here the loop ends before the pipeline gives its value.
//!
//! The host owns the stream (`session/stream.rs`), and tells the machine where to go on.

use super::value::Value;
use ecow::EcoString;

/// How a command takes part in a stream.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum InStream {
    /// It needs all of its rows at once.
    #[default]
    Collects,
    /// It starts one.
    Opens,
    /// It can be run on each batch by itself.
    Repeats,
    /// It passes batches on, and remembers something of those that have gone by.
    Filters,
    /// It takes batches, and gives one value in the end.
    Folds,
    /// It folds, and gives only the first rows.
    TakesFirst,
    /// It folds if only its first rows are taken.
    Sorts,
}

/// Which of its columns a stage needs the values of.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Reach {
    #[default]
    All,
    /// Those that its arguments name. Its result has no others.
    Named,
    /// Those that its arguments name, and it passes the others on.
    Passes,
    /// The same, but with no column named it needs them all.
    PassesIfNamed,
}

/// The columns whose values a pipeline needs.
#[derive(Clone, Default)]
pub struct Needs {
    /// None if it needs them all.
    pub words: Option<Vec<EcoString>>,
    /// Whether it matters which fields each row has, even among those that are not needed.
    pub is_strict: bool,
}

impl Needs {
    /// A word may be a path such as `car.make`, or the `ours=theirs` of a lookup.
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
    /// Whether the last stage of the stream folds.
    pub ends_in_fold: bool,
    /// Whether that fold is the only stage, so that nothing needs the rows which it does not.
    pub has_one_stage: bool,
    /// How many rows the stage after a sort takes.
    pub rows_taken: Option<usize>,
    /// Whether a `for` goes through the rows.
    pub is_looped: bool,
    /// The fields that the loop reads by name.
    pub fields: Vec<EcoString>,
    /// Whether the stages would give the same rows again while that loop is running.
    pub can_repeat: bool,
    /// The procedures that the stages call. The rows flow only if none of them has effects.
    pub(super) procedures: Vec<u32>,
    /// The first register that a failed turn leaves in an unknown state.
    pub(super) register: usize,
    /// The instructions that take the next batch, that start the last stage, that follow the stages, and
    /// that follow any loop.
    pub(super) next: u32,
    pub(super) last_stage: u32,
    pub(super) end: u32,
    pub(super) exit: u32,
}

/// What a stream has for the machine.
pub enum StreamEvent {
    /// Rows for the first stage.
    Batch(Value),
    /// All the rows for the last stage, which could not take them in batches after all.
    Collected(Value),
    /// What the stages have come to.
    Result(Value),
    /// A loop has had all the rows.
    Exit,
}
