//! A pipeline that starts with `open`, while its rows flow through it in batches.
//!
//! The outcome must be the same as if the whole file had been read first. So no stage of a stream has an
//! effect until the reader has seen the end of the file, and a pass that rested on a wrong guess is thrown
//! away. If a stage fails, the file is read whole and the stages run again on that, to meet the usual error.
//! A small file is read whole from the start.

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

/// A loop's rows are kept from the first pass if they weigh no more than this. Otherwise they are read again.
const MOST_KEPT: usize = if cfg!(test) { 1 << 11 } else { 24 << 20 };

/// A stage in the middle of its rows.
pub trait Running {
    /// Gives the rows for the next stage, or nothing if this stage folds.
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

/// The rows of a batch, which the stages of a stream always keep as a table.
pub fn batch_of(rows: &List) -> Result<std::borrow::Cow<'_, Table>> {
    rows.to_table()?.ok_or_else(|| Error::new("a batch of rows has lost its columns"))
}

/// A file that `open` has started on.
pub struct OpenFile {
    /// As messages call it.
    pub name: String,
    pub contents: Opened,
    /// Where its name is in the source.
    pub span: Option<Span>,
    /// What to add to an error in reading it.
    pub help: Option<String>,
}

pub(super) struct FileStream {
    file: OpenFile,
    plan: Rc<StreamPlan>,
    phase: StreamPhase,
    /// By step. A fold that cannot take batches after all is `Some(None)`.
    running: Vec<Option<Option<Box<dyn Running>>>>,
    /// The rows that have come through the stages. It is None once they are too many to keep for a loop.
    collected: Option<TableJoiner>,
    progress: Option<Progress>,
    /// The notes that the stages have given, which must wait for the file's own. None once those are told.
    held_notes: Option<Vec<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum StreamPhase {
    /// The rows go through the stages on a guess.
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

    /// All of it as one value.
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

    /// Gives the file's notes, and then those that have waited for them.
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

    /// Ends a pass whose guesses were all right. Gives None if a loop needs another pass.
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

    /// A loop's records are quicker to make without the columns that it never reads. If it names a column that
    /// is not there, they all stay, so that the error lists them.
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

    /// Makes the stream go on after a stage has failed, or gives the error that the pipeline ends in.
    fn recover(&mut self, error: Error, session: &mut Session) -> Result<()> {
        let error = if self.phase == StreamPhase::Whole { error } else { error.without_rows() };
        if self.phase != StreamPhase::Flowing || error.kind != FailureKind::Failure {
            return Err(error);
        }
        self.start_again();
        // The failure may be due to a wrong guess, and a fault of the file comes before any of a stage.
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

    /// Runs `work` on the innermost stream, which is off the stack meanwhile.
    fn on_stream<T>(&mut self, work: impl FnOnce(&mut FileStream, &mut Self) -> T) -> T {
        let Some(mut stream) = self.streams.pop() else {
            unreachable!("`OpenStream` comes before a stream's other instructions")
        };
        let result = work(&mut stream, self);
        self.streams.push(stream);
        result
    }

    /// Where a note must wait, if a stream has yet to give its own.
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

    /// Gives a batch to the stage at `step`, which is started if this is its first.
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
