//! Running a stream: a pipeline that starts with `open`, and takes the file's rows in batches.
//!
//! The outcome must be the same as if the whole file had been read first. So no stage has an effect
//! until the reader has seen the end of the file. The reader has to guess how to read the columns,
//! and a pass that relied on a wrong guess is thrown away.
//!
//! If a stage fails, the file is read whole and the stages run again, so that the user gets the
//! usual error. A small file is read whole from the start.

use super::{Progress, Session};
use crate::error::{Error, FailureKind, Result};
use crate::formats::document::Opened;
use crate::formats::table::Next;
use crate::lang::Arguments;
use crate::lang::stream::{StreamEvent, StreamPlan};
use crate::lang::value::{List, Table, TableJoiner, Value};
use crate::limits;
use crate::text::source::Span;
use std::rc::Rc;
use std::sync::atomic::Ordering;

/// The rows for a `for` loop are kept from the first pass if their weight is at most this.
/// Otherwise the file is read again, if the stages can be repeated.
const MOST_KEPT: usize = if cfg!(test) { 1 << 11 } else { 24 << 20 };

/// A stage that has started, and keeps some state between batches.
pub trait Running {
    /// Takes one batch. Returns the rows for the next stage, or `Nothing` if this stage folds.
    fn take(&mut self, rows: Rc<List>) -> Result<Value>;

    /// The result of a fold.
    fn finish(self: Box<Self>, _session: &mut Session) -> Result<Value> {
        Ok(Value::Nothing)
    }

    /// Whether further rows would make no difference.
    fn is_full(&self) -> bool {
        false
    }
}

/// A batch's rows as a table. The stages of a stream always keep their rows in a table.
pub fn batch_of(rows: &List) -> Result<std::borrow::Cow<'_, Table>> {
    rows.to_table()?.ok_or_else(|| Error::new("a batch of rows has lost its columns"))
}

/// A file that `open` has started to read.
pub struct OpenFile {
    /// The file's name for messages.
    pub name: String,
    pub contents: Opened,
    /// The span of the file's name in the source.
    pub span: Option<Span>,
    /// Help to add to any error in reading the file.
    pub help: Option<String>,
}

pub(super) struct FileStream {
    file: OpenFile,
    plan: Rc<StreamPlan>,
    phase: StreamPhase,
    /// The running stages, indexed by step. An entry is None until its stage starts, and
    /// `Some(None)` for a fold that turned out to be unable to take batches.
    running: Vec<Option<Option<Box<dyn Running>>>>,
    /// The rows that have come through the stages. This becomes None when they are too many to keep
    /// for a loop.
    collected: Option<TableJoiner>,
    progress: Option<Progress>,
    /// Notes from the stages, which must wait until the file's own notes have been shown. This is
    /// None after that.
    held_notes: Option<Vec<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum StreamPhase {
    /// The rows go through the stages, though the reader's guesses may still prove wrong.
    Flowing,
    /// The rows are known to be right, and go through the stages again on their way to a loop.
    Repeating,
    /// The file is still to be read whole.
    Unread,
    /// The stages run on all the rows at once.
    Whole,
    Done,
}

impl OpenFile {
    pub fn blame(&self, error: Error) -> Error {
        let error =
            error.context(format!("cannot read {}", self.name)).maybe_help(self.help.clone());
        if let Some(span) = self.span { error.at(span) } else { error }
    }

    /// Reads the whole file as one value.
    pub fn read(mut self, session: &mut Session) -> Result<Value> {
        let value = session
            .with_progress("Reading", |_, tick| self.contents.whole(tick))
            .map_err(|error| self.blame(error))?;
        self.tell(session);
        Ok(value)
    }

    fn tell(&self, session: &mut Session) {
        for note in self.contents.notes() {
            session.warn(format!("{}: {note}", self.name));
        }
    }
}

impl FileStream {
    fn start_again(&mut self) {
        self.running.clear();
        self.collected = Some(TableJoiner::default());
    }

    fn next(&mut self, session: &Session) -> Result<Next<Table>> {
        let tick = |done, total| {
            self.progress.iter().for_each(|progress| progress(done, total));
            if session.cancel.load(Ordering::Relaxed) { Err(Error::interrupted()) } else { Ok(()) }
        };
        let next = self.file.contents.next(&tick).map_err(|error| self.file.blame(error));
        next.inspect_err(|_| self.phase = StreamPhase::Done)
    }

    /// Shows the file's notes, and then the stages' notes that were waiting for them.
    fn tell(&mut self, session: &mut Session) {
        self.progress = None;
        if let Some(held) = self.held_notes.take() {
            self.file.tell(session);
            held.iter().for_each(|line| session.note(line));
        }
    }

    fn fold(&mut self) -> Option<&mut Option<Box<dyn Running>>> {
        self.running.last_mut().filter(|_| self.plan.ends_in_fold)?.as_mut()
    }

    fn turn(&mut self, session: &mut Session) -> Result<StreamEvent> {
        loop {
            match self.phase {
                StreamPhase::Flowing if !self.file.contents.can_flow() => {
                    self.phase = StreamPhase::Unread
                }
                StreamPhase::Flowing | StreamPhase::Repeating => {
                    let is_full = self.plan.has_one_stage
                        && self
                            .fold()
                            .is_some_and(|fold| fold.as_ref().is_some_and(|it| it.is_full()));
                    if is_full {
                        self.file.contents.skim();
                    }
                    match (self.next(session)?, self.phase) {
                        (Next::Batch(_), _) if is_full => {}
                        (Next::Batch(rows), _) => return rows.value().map(StreamEvent::Batch),
                        (Next::Again, StreamPhase::Flowing) => self.start_again(),
                        (Next::End, StreamPhase::Flowing) => {
                            if let Some(turn) = self.conclude(session)? {
                                return Ok(turn);
                            }
                        }
                        (Next::Again, _) => {
                            return Err(self
                                .file
                                .blame(Error::new("it changed while it was read")));
                        }
                        (Next::End, _) => self.phase = StreamPhase::Done,
                    }
                }
                StreamPhase::Unread => {
                    self.phase = StreamPhase::Whole;
                    self.running.clear();
                    self.collected = None;
                    let whole =
                        session.with_progress("Reading", |_, tick| self.file.contents.whole(tick));
                    let whole = whole.map_err(|error| self.file.blame(error))?;
                    self.tell(session);
                    return Ok(StreamEvent::Batch(whole));
                }
                StreamPhase::Whole | StreamPhase::Done => return Ok(StreamEvent::Exit),
            }
        }
    }

    /// Ends a pass in which all the reader's guesses were right. Returns None if a loop needs
    /// another pass.
    fn conclude(&mut self, session: &mut Session) -> Result<Option<StreamEvent>> {
        self.tell(session);
        let fold = self.fold().map(Option::take);
        let turn = match (fold, self.collected.take()) {
            (Some(Some(fold)), _) => StreamEvent::Result(fold.finish(session)?),
            (Some(None), Some(rows)) => {
                self.phase = StreamPhase::Whole;
                return Ok(Some(StreamEvent::Collected(rows.finish().value()?)));
            }
            (_, Some(rows)) => StreamEvent::Result(self.for_loop(rows.finish().value()?)?),
            (_, None) => {
                self.running.clear();
                self.phase = StreamPhase::Repeating;
                return Ok(None);
            }
        };
        self.phase = StreamPhase::Done;
        Ok(Some(turn))
    }

    /// Drops the columns that a `for` loop never reads, which makes its records quicker to build.
    /// If the loop names a missing column, every column is kept, so that the error can list them.
    fn for_loop(&self, rows: Value) -> Result<Value> {
        let Value::List(list) = &rows else { return Ok(rows) };
        let has_all = |table: &&Table| {
            self.plan.is_looped
                && self.plan.fields.iter().all(|field| table.column(field).is_some())
        };
        let Some(table) = list.table().filter(has_all) else { return Ok(rows) };
        Table::new(table.len(), table.columns().filter(|(_, column)| !column.is_unread())).value()
    }

    fn deliver(&mut self, rows: Value) -> Result<Option<Value>> {
        if self.phase != StreamPhase::Flowing {
            if self.phase == StreamPhase::Whole {
                self.phase = StreamPhase::Done;
            }
            return self.for_loop(rows).map(Some);
        }
        let is_folded = self.fold().is_some_and(|fold| fold.is_some());
        let (Some(collected), false) = (&mut self.collected, is_folded) else { return Ok(None) };
        let table = batch_of(rows.as_list()?)?;
        let is_hopeless =
            self.plan.keeps_all_rows && self.plan.needs.words.is_none() && !self.plan.can_repeat;
        let added = if is_hopeless { self.file.contents.check_size() } else { Ok(()) }
            .and_then(|()| collected.add(table.into_owned()));
        if self.plan.can_repeat && collected.weight() > MOST_KEPT {
            self.collected = None;
        }
        added.map(|()| None).map_err(|error| {
            self.phase = StreamPhase::Done;
            self.file.blame(error.instead_help("its rows are too many to hold at once; keep fewer with `where`, `select`, `group` or `first`".into()))
        })
    }

    /// Handles the failure of a stage. Returns Ok if the stream is to start again, and otherwise
    /// the error that ends the pipeline.
    fn recover(&mut self, error: Error, session: &mut Session) -> Result<()> {
        let error = if self.phase == StreamPhase::Whole { error } else { error.without_rows() };
        if self.phase != StreamPhase::Flowing || error.kind != FailureKind::Failure {
            return Err(error);
        }
        self.start_again();
        // Check the rest of the file first. The failure may be due to a wrong guess, and an error
        // in the file takes priority over an error in a stage.
        loop {
            self.file.contents.skim();
            match self.next(session)? {
                Next::Batch(_) => {}
                Next::Again => return Ok(()),
                Next::End => break,
            }
        }
        if self.file.contents.size() > limits::FILE as u64 {
            self.tell(session);
            return Err(error);
        }
        self.phase = StreamPhase::Unread;
        Ok(())
    }
}

impl Session {
    pub(super) fn begin_stream(
        &mut self,
        command: u32,
        arguments: &Arguments,
        plan: &Rc<StreamPlan>,
        may_flow: bool,
    ) -> Result<()> {
        let Some(open) = self.commands.get(command).opens.clone() else {
            unreachable!("only such a command starts a stream")
        };
        let mut file = open(self, arguments)?;
        file.contents.want(&plan.needs);
        let flows = may_flow && file.contents.can_flow();
        self.streams.push(FileStream {
            file,
            plan: plan.clone(),
            phase: if flows { StreamPhase::Flowing } else { StreamPhase::Unread },
            running: Vec::new(),
            collected: Some(TableJoiner::default()),
            progress: flows.then(|| self.console.progress("Reading")),
            held_notes: Some(Vec::new()),
        });
        Ok(())
    }

    /// Runs `work` on the innermost stream. The stream is taken out of `streams` meanwhile.
    fn on_stream<T>(&mut self, work: impl FnOnce(&mut FileStream, &mut Self) -> T) -> T {
        let Some(mut stream) = self.streams.pop() else {
            unreachable!("`OpenStream` comes before a stream's other instructions")
        };
        let result = work(&mut stream, self);
        self.streams.push(stream);
        result
    }

    /// The list in which new notes must wait, if a stream has not yet shown its file's notes.
    pub(super) fn held_notes(&mut self) -> Option<&mut Vec<String>> {
        self.streams.iter_mut().rev().find_map(|stream| stream.held_notes.as_mut())
    }

    pub(super) fn next_turn(&mut self) -> Result<StreamEvent> {
        self.on_stream(FileStream::turn)
    }

    pub(super) fn has_batches(&self) -> bool {
        self.streams.last().is_some_and(|stream| {
            matches!(stream.phase, StreamPhase::Flowing | StreamPhase::Repeating)
        })
    }

    /// Gives a batch to the stage at `step`. The first batch starts the stage.
    pub(super) fn give_batch(
        &mut self,
        step: usize,
        command: u32,
        arguments: &Arguments,
    ) -> Result<Value> {
        let start = self.commands.get(command).in_batches.clone();
        self.on_stream(|stream, session| {
            stream.running.resize_with(stream.running.len().max(step + 1), || None);
            let rows = arguments.of(0).next().map_or(Value::Nothing, |(rows, _)| rows.clone());
            let running = match (&mut stream.running[step], start) {
                (Some(running), _) => running,
                (none, Some(start)) => {
                    none.insert(start(session, arguments, stream.plan.rows_taken)?)
                }
                (none, None) => none.insert(None),
            };
            running
                .as_mut()
                .map_or(Ok(rows.clone()), |running| running.take(rows.as_list()?.clone()))
        })
    }

    pub(super) fn deliver_rows(&mut self, rows: Value) -> Result<Option<Value>> {
        self.on_stream(|stream, _| stream.deliver(rows))
    }

    pub(super) fn recover_stream(&mut self, error: Error) -> Result<()> {
        self.on_stream(|stream, session| stream.recover(error, session))
    }
}
