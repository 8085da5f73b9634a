//! Compiles a pipeline that starts with `open` as a loop over the batches of its file.
//!
//! ```text
//!        OpenStream
//! next:  NextBatch      goes on, or jumps to a later label
//!        the stages that can take batches
//!        Deliver        jumps to `next` until the rows are whole
//! end:   the body of any `for`, and then a jump to `next`
//! exit:  Leave
//! ```

use super::expression::Operands;
use super::{Compiler, add};
use crate::lang::instruction::{Guard, Instruction, Outlet};
use crate::lang::operand::{Operand, Slot};
use crate::lang::stream::{InStream, Needs, Reach, StreamPlan};
use crate::lang::syntax::ast::{
    Binding, CallExpr, Expr, ExprKind, Literal, Name, Stage, Statement, StatementKind, Variable,
};
use crate::lang::{Effects, Expecting, Signature};
use crate::text::source::Span;
use std::rc::Rc;

/// A stream whose instructions have been emitted up to the label `end`.
pub(super) struct OpenStream {
    /// How many of the pipeline's stages are part of the stream.
    pub stages: usize,
    /// The register that holds the rows. It is the last register in use.
    pub rows: Slot,
    /// The first register that the stream uses.
    first: Slot,
    index: u32,
    plan: StreamPlan,
}

/// The `for` that goes through the rows of a stream.
pub(super) struct Looping<'e, 'a> {
    pub variable: &'e Name<'a>,
    pub body: &'e [Statement<'a>],
}

impl Compiler<'_> {
    fn command_of(&self, call: &CallExpr) -> Option<&Signature> {
        if let Binding::Command(id) = call.name.binding {
            Some(self.vocabulary.signature(id))
        } else {
            None
        }
    }

    /// Compiles `first` and as many of the `stages` as can take batches. Returns None if `first`
    /// does not open a stream, or if there is a `for` loop and some stage cannot pass batches on.
    pub(super) fn open_stream(
        &mut self,
        first: &Expr,
        stages: &[Stage],
        looping: Option<Looping>,
        span: Span,
    ) -> Option<OpenStream> {
        let ExprKind::Call(open) = &first.node else { return None };
        let is_possible =
            !(self.mode.is_plain || self.mode.is_traced) && self.scope.stages.is_empty();
        self.command_of(open)
            .filter(|command| is_possible && command.in_stream == InStream::Opens)?;
        let (count, mut plan) = self.plan(stages, looping.as_ref());
        if looping.is_some() && (count < stages.len() || plan.ends_in_fold) {
            return None;
        }
        let stages = &stages[..count];
        // Values that are evaluated once must last between batches, so their registers come below
        // the rows.
        let first_register = Slot::variable(self.scope.mark());
        let lasting = |stage: &Stage| match stage {
            Stage::Rows(stage) => stage.invariants as usize,
            Stage::Call(call) => {
                call.node.arguments.iter().filter(|given| given.literal().is_none()).count()
            }
        };
        for _ in 0..stages.iter().map(lasting).sum() {
            let register = self.scope.temporary();
            self.set(register, Literal::Nothing, span);
        }
        let rows = self.scope.temporary();
        self.scope.variables = self.scope.variables.max(self.scope.mark());
        let mut given = Operands::new();
        self.operands(open.arguments.iter(), Self::operand, &mut given);
        given.iter_mut().zip(open.parameters).for_each(|(operand, &param)| operand.param = param);
        let (command, arguments) = (self.command_index(open)?, self.add_operands(&given));
        let index = add(&mut self.code.tables.streams, Rc::default());
        self.emit(Instruction::OpenStream { command, plan: index, arguments }, first.span);
        self.scope.free(rows.index() + 1);
        self.scope.guards.push(Guard::Stream);
        (plan.register, plan.next) = (rows.index(), self.here());
        self.emit(Instruction::NextBatch { to: rows, plan: index }, first.span);
        let mut kept = first_register;
        for (step, stage) in (0..).zip(stages) {
            plan.last_stage = self.here();
            match stage {
                Stage::Rows(stage) => self.row_stage(stage, rows, Some(kept), span),
                Stage::Call(call) => self.stream_call(call.node, step, rows, kept, call.span),
            }
            kept = kept.after(lasting(stage) as u32);
            self.scope.free(rows.index() + 1);
        }
        self.emit(Instruction::Deliver { rows, plan: index }, span);
        plan.end = self.here();
        Some(OpenStream { stages: count, rows, first: first_register, index, plan })
    }

    /// Emits the jump back for the next rows of a `for` loop.
    pub(super) fn continue_stream(&mut self, stream: &OpenStream, span: Span) {
        self.emit(Instruction::Loop { target: stream.plan.next }, span);
    }

    /// Ends the stream, leaves its result in `to`, and frees its registers.
    pub(super) fn close_stream(
        &mut self,
        OpenStream { rows, first, index, mut plan, .. }: OpenStream,
        to: Option<Slot>,
        span: Span,
    ) {
        plan.exit = self.here();
        self.code.tables.streams[index as usize] = plan.into();
        self.scope.guards.pop();
        self.emit(Instruction::Leave, span);
        to.into_iter().for_each(|to| self.copy(to, rows, span));
        self.emit(
            Instruction::Clear { first, count: (rows.index() + 1 - first.index()) as u32 },
            span,
        );
        self.scope.free(first.index());
    }

    /// Compiles a stage that is a call. Each argument that is not a literal is evaluated for the
    /// first batch only, and is kept in the registers starting at `kept`.
    fn stream_call(&mut self, call: &CallExpr, step: u32, rows: Slot, mut kept: Slot, span: Span) {
        let mut given = Operands::from_slice(&[Operand::new(rows, 0, call.name.span)]);
        for argument in call.arguments.iter() {
            let slot = match argument.literal() {
                Some(literal) => self.constant(literal),
                None => {
                    self.once(argument, kept);
                    let next = kept.after(1);
                    std::mem::replace(&mut kept, next)
                }
            };
            given.push(Operand::new(slot, 0, argument.span));
        }
        if self.command_of(call).is_some_and(|command| command.in_stream != InStream::Repeats) {
            self.emit(Instruction::TakeBatch { step }, span);
        }
        self.invoke(call, &mut given, Outlet::Register, rows, span);
    }

    /// Returns how many of the first stages can take batches, and the plan that describes them to
    /// the host.
    fn plan(&self, stages: &[Stage], looping: Option<&Looping>) -> (usize, StreamPlan) {
        let mut plan = StreamPlan {
            keeps_all_rows: true,
            is_looped: looping.is_some(),
            ..StreamPlan::default()
        };
        let mut count = 0;
        while let Some(stage) = stages
            .get(count)
            .filter(|stage| !plan.ends_in_fold && self.can_repeat(stage, &mut plan.procedures))
        {
            match stage {
                Stage::Rows(stage) => plan.keeps_all_rows &= stage.name.is_some(),
                Stage::Call(call) => match self
                    .command_of(call.node)
                    .map_or(InStream::Collects, |command| command.in_stream)
                {
                    InStream::Collects | InStream::Opens => break,
                    // A number may be a row's position, which would mean a different row in each
                    // batch. A computed name may turn out to be such a number.
                    InStream::Repeats if self.names(call.node).contains(&None) => break,
                    InStream::Repeats => {}
                    InStream::Filters => plan.keeps_all_rows = false,
                    InStream::Folds | InStream::TakesFirst => plan.ends_in_fold = true,
                    InStream::Sorts => {
                        plan.rows_taken =
                            stages.get(count + 1).and_then(|next| self.rows_taken(next));
                        plan.ends_in_fold = plan.rows_taken.is_some();
                        if !plan.ends_in_fold {
                            break;
                        }
                    }
                },
            }
            count += 1;
        }
        plan.has_one_stage = count == 1;
        plan.can_repeat = plan.procedures.is_empty()
            && looping.is_some_and(|looping| !self.disturbs(looping.body, stages));
        let last = looping.map(needs_of_loop).unwrap_or_default();
        plan.fields = last.words.clone().unwrap_or_default();
        plan.needs = stages.iter().rfold(last, |later, stage| self.needs(stage, later));
        (count, plan)
    }

    /// Whether `stage` can run once for each batch, and again after a wrong guess by the reader,
    /// with no visible effect. The procedures that it calls are added to `procedures`, and are
    /// checked at run time, when their definitions are known.
    fn can_repeat(&self, stage: &Stage, procedures: &mut Vec<u32>) -> bool {
        let most = |expr: &Expr, effects: Effects| {
            !expr.calls(&|call| {
                self.command_of(call).is_some_and(|command| command.effects() > effects)
            })
        };
        let parts = match stage {
            Stage::Rows(stage)
                if stage.name.as_ref().is_some_and(|name| name.literal().is_none()) =>
            {
                return false;
            }
            Stage::Rows(stage) => std::slice::from_ref(&stage.value),
            Stage::Call(call) => call.node.arguments,
        };
        let found = std::cell::RefCell::new(procedures);
        for part in parts {
            part.calls(&|call| {
                if let Binding::Procedure(procedure) = call.name.binding {
                    found.borrow_mut().push(procedure);
                }
                false
            });
        }
        // Only a part that is evaluated once may read a file or the state.
        fn reads_for_each_row(expr: &Expr, reads: &dyn Fn(&CallExpr) -> bool) -> bool {
            let is_own = match &expr.node {
                ExprKind::Invariant(..) => return false,
                ExprKind::Call(call) => reads(call),
                ExprKind::Pipeline(chain) => {
                    chain.steps.iter().any(|it| matches!(it, Stage::Call(call) if reads(call.node)))
                }
                _ => false,
            };
            is_own || expr.any_part(&mut |part| reads_for_each_row(part, reads))
        }
        let reads = |call: &CallExpr| self.command_of(call).is_some_and(Signature::has_effects);
        parts.iter().all(|part| most(part, Effects::Reads))
            && (matches!(stage, Stage::Call(_)) || !reads_for_each_row(&parts[0], &reads))
    }

    /// How many rows `stage` takes, if it is `first` with a literal count or with no count.
    fn rows_taken(&self, stage: &Stage) -> Option<usize> {
        let Stage::Call(call) = stage else { return None };
        self.command_of(call.node).filter(|command| command.in_stream == InStream::TakesFirst)?;
        match call.node.arguments.first().map(Expr::literal) {
            None => Some(1),
            Some(Some(Literal::Int(count))) => count.try_into().ok(),
            Some(_) => None,
        }
    }

    /// Whether the body of a loop may change a variable that the stages read.
    fn disturbs(&self, body: &[Statement], stages: &[Stage]) -> bool {
        let mut read = Vec::new();
        for stage in stages {
            let Stage::Rows(stage) = stage else { continue };
            stage.value.any(&mut |part| {
                if let ExprKind::Variable(variable) = &part.node {
                    read.push(variable.name.text);
                }
                false
            });
        }
        let mut disturbs = false;
        for statement in body.iter().filter(|_| !read.is_empty()) {
            statement.walk(&mut |inner| {
                disturbs |= inner.has(&|expr| self.runs_code(expr))
                    || matches!(&inner.node, StatementKind::Assign(target, ..) if read.contains(&target.name.text));
            });
        }
        disturbs
    }

    /// The columns that `stage` needs of its input, given that later stages need `later` of its
    /// result.
    fn needs(&self, stage: &Stage, mut later: Needs) -> Needs {
        let call = match stage {
            Stage::Call(call) => &*call.node,
            Stage::Rows(stage) => {
                stage.value.any(&mut |part| {
                    match part.node {
                        ExprKind::Column(word) | ExprKind::Outer(_, word) => later.add(word),
                        ExprKind::ColumnOrWord(word) => {
                            later.add(word);
                            later.is_strict = true;
                        }
                        ExprKind::Word(word)
                        | ExprKind::NoColumn(word)
                        | ExprKind::Choice(word) => {
                            later.words.iter_mut().for_each(|words| words.push(word.into()));
                        }
                        _ => {}
                    }
                    false
                });
                return later;
            }
        };
        let Some(command) = self.command_of(call) else { return Needs::default() };
        let names = self.names(call);
        match command.reach {
            Reach::All => return Needs::default(),
            Reach::PassesIfNamed if names.is_empty() => return Needs::default(),
            Reach::Named => later = Needs { words: Some(Vec::new()), is_strict: false },
            Reach::Passes | Reach::PassesIfNamed => {
                later.is_strict |= command.in_stream == InStream::Repeats
                    || command.params.iter().any(|it| it.name == "TABLE")
            }
        }
        for name in names {
            let Some(name) = name else { return Needs::default() };
            later.add(name);
        }
        later
    }

    /// The columns that a stage's arguments name. An entry is None for a number, and for a computed
    /// value that could be any name.
    fn names<'a>(&self, call: &CallExpr<'a>) -> Vec<Option<&'a str>> {
        let is_name = |(param, _): &(&u8, &Expr)| {
            self.command_of(call)
                .is_some_and(|it| it.params[usize::from(**param)].expecting == Expecting::Column)
        };
        let name = |(_, given): (_, &Expr<'a>)| match given.literal() {
            Some(Literal::Text(word))
                if word.split('.').next().is_some_and(|first| first.parse::<i64>().is_err()) =>
            {
                Some(word)
            }
            _ => None,
        };
        call.parameters
            .iter()
            .skip(1)
            .zip(call.arguments.iter())
            .filter(is_name)
            .map(name)
            .collect()
    }
}

/// The fields of the loop's variable that the body reads. Every field is needed if the body uses
/// the whole row or assigns to it.
fn needs_of_loop(Looping { variable, body }: &Looping) -> Needs {
    let needs = std::cell::RefCell::new(Needs { words: Some(Vec::new()), is_strict: true });
    let note = |Variable { name, path }: &Variable| match path.first().and_then(Expr::literal) {
        _ if name.text != variable.text => {}
        Some(Literal::Text(field)) => {
            needs.borrow_mut().words.iter_mut().for_each(|words| words.push(field.into()))
        }
        _ => needs.borrow_mut().words = None,
    };
    for statement in *body {
        statement.walk(&mut |inner| {
            if matches!(&inner.node, StatementKind::Assign(target, ..) if target.name.text == variable.text) {
                needs.borrow_mut().words = None;
            }
            inner.has(&|expr| {
                expr.any(&mut |part| {
                    if let ExprKind::Variable(used) = &part.node {
                        note(used);
                    }
                    false
                })
            });
        });
    }
    needs.into_inner()
}
