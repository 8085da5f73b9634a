//! Compiles `where` and `with`, and the invariants that a stage or a loop evaluates only once.

use super::{Compiler, add};
use crate::lang::Effects;
use crate::lang::code::{BareWord, Compared, Other, StageWords, WordRole};
use crate::lang::instruction::Instruction;
use crate::lang::operand::Slot;
use crate::lang::syntax::ast::{Binding, CallExpr, Chain, Expr, ExprKind, Literal, RowStage};
use crate::lang::value::{ColumnReader, ops::Op};
use crate::text::source::Span;

impl Compiler<'_> {
    /// Compiles a `where` or a `with`. `state` holds the rows, receives the result, and must be the
    /// last register in use. In a stream, `lasting` is the first register of the stage's
    /// invariants, which keep their values between batches.
    pub(super) fn row_stage(
        &mut self,
        RowStage { name, value, invariants }: &RowStage,
        state: Slot,
        lasting: Option<Slot>,
        span: Span,
    ) {
        let [_index, _row, _collected, _whole] = [(); 4].map(|()| self.scope.temporary());
        let has_effects = |call: &CallExpr| !matches!(call.name.binding, Binding::Command(id) if self.vocabulary.signature(id).effects() != Effects::Any);
        let is_pure = !value.calls(&has_effects);
        let stage = StageWords {
            rows: state.index(),
            is_filter: name.is_none(),
            is_nested: !self.scope.stages.is_empty(),
            is_pure,
            unmarked: self.unmarked_columns(value),
            ..StageWords::default()
        };
        let stage = add(&mut self.code.tables.stages, stage);
        self.scope.stages.push(stage);
        let mut start = 0;
        self.with_invariants(if lasting.is_some() { 0 } else { *invariants }, span, |this| {
            if let (Some(first), Some(own)) = (lasting, this.scope.invariants.last_mut()) {
                *own = first;
            }
            let by_row = this.emit(Instruction::RowsStart { state, stage, target: 0 }, span);
            start = by_row as usize;
            let done = (!this.mode.is_plain && this.is_formula(value))
                .then(|| this.by_column(value, state, stage));
            this.land([by_row]);
            let first_turn = this.emit(Instruction::ListStart { state, target: 0 }, span);
            let (skips, instruction) = match name {
                Some(_) => (
                    Default::default(),
                    Instruction::Append { list: state.after(3), item: this.operand(value) },
                ),
                None => (this.jumps_if(value, false), Instruction::Keep { state }),
            };
            let last = this.emit(instruction, span) as usize;
            this.code.tables.stages[stage as usize].each_row = first_turn as usize + 1..last;
            this.land(skips.into_iter().chain([first_turn]));
            this.emit(Instruction::ListNext { state, target: first_turn + 1 }, span);
            this.land(done);
            this.check_comparisons(value, stage);
        });
        self.scope.stages.pop();
        self.code.tables.stages[stage as usize].extent = start..self.here() as usize;
        match name {
            Some(name) => {
                let instruction = Instruction::WithEnd { state, stage, name: self.operand(name) };
                self.emit(instruction, name.span)
            }
            None => self.emit(Instruction::WhereEnd { state, stage }, span),
        };
    }

    /// The columns that `value` gives to a command that takes `--decimal`, without that flag.
    fn unmarked_columns(&self, value: &Expr) -> Vec<(ColumnReader, Span)> {
        let mut found = Vec::new();
        value.any(&mut |expr| {
            if let ExprKind::Call(call) = &expr.node
                && let Binding::Command(id) = call.name.binding
                && let [first, ..] = &*call.arguments
                && let ExprKind::Column(name) = first.node
                && let signature = self.vocabulary.signature(id)
                && signature.effects() == Effects::None
                && let Some(flag) = signature.params.iter().position(|it| it.name == "--decimal")
                && !call.parameters.iter().any(|&given| usize::from(given) == flag)
            {
                found.push((ColumnReader::named(name), first.span));
            }
            false
        });
        found
    }

    /// Emits a check of each column that `value` compares. The check comes after the loop, when the
    /// invariants have been evaluated.
    fn check_comparisons(&mut self, value: &Expr, stage: u32) {
        let mut found = Vec::new();
        comparisons(value, &mut found);
        let knows_of_nothing = |name: &str| {
            found.iter().any(|&(column, _, other, _)| {
                column == name && other.literal() == Some(Literal::Nothing)
            })
        };
        for &(name, op, other, span) in &found {
            let other = match other.node {
                ExprKind::Column(name) => Other::Column(ColumnReader::named(name)),
                ExprKind::Literal(literal) => Other::Value {
                    slot: self.constant(literal),
                    is_literal: !knows_of_nothing(name),
                },
                ExprKind::Invariant(number, _) => {
                    Other::Value { slot: self.invariant_register(number), is_literal: false }
                }
                _ => continue,
            };
            let compared = Compared { column: ColumnReader::named(name), op, other, span };
            self.code.tables.stages[stage as usize].comparisons.push(compared);
        }
        if !self.code.tables.stages[stage as usize].comparisons.is_empty() {
            self.emit(Instruction::CheckComparisons { stage }, value.span);
        }
    }

    /// Emits a read of the bare word `name` for the row of the stage that is `levels` stages out.
    /// Level 0 is the innermost stage.
    pub(super) fn cell(&mut self, levels: u32, name: &str, role: WordRole, span: Span, to: Slot) {
        let Some(&stage) = self.scope.stages.iter().nth_back(levels as usize) else { return };
        let words = &mut self.code.tables.stages[stage as usize].words;
        let word = add(words, BareWord { column: ColumnReader::named(name), span, role });
        self.emit(Instruction::GetCell { to, word, stage }, span);
    }

    /// Runs `compile` for a loop or a stage, with `count` registers for its invariants. The
    /// registers start as `Nothing`, and are cleared afterwards.
    pub(super) fn with_invariants(
        &mut self,
        count: u32,
        span: Span,
        compile: impl FnOnce(&mut Self),
    ) {
        let first = Slot::variable(self.scope.mark());
        for _ in 0..count {
            let register = self.scope.temporary();
            self.set(register, Literal::Nothing, span);
        }
        self.scope.invariants.push(first);
        self.scope.has_loop = true;
        self.scope.variables = self.scope.variables.max(self.scope.mark());
        compile(self);
        self.scope.invariants.pop();
        if count > 0 {
            self.emit(Instruction::Clear { first, count }, span);
        }
    }

    fn invariant_register(&self, number: u32) -> Slot {
        self.scope.invariants[self.scope.invariants.len() - 1].after(number)
    }

    /// Compiles an invariant, and returns its register. It is evaluated when it is first reached,
    /// and not before the loop, because evaluating it may fail.
    pub(super) fn invariant(&mut self, number: u32, value: &Expr) -> Slot {
        let register = self.invariant_register(number);
        if self.mode.is_plain {
            self.value_into(value, register)
        } else {
            self.once(value, register)
        }
        register
    }

    /// Emits code that evaluates `value` into `register`, only if the register still holds
    /// `Nothing`.
    pub(super) fn once(&mut self, value: &Expr, register: Slot) {
        let nothing = self.constant(Literal::Nothing);
        let is_known = self.emit(
            Instruction::Compare {
                op: Op::NotEqual,
                when: true,
                a: register,
                b: nothing,
                target: 0,
            },
            value.span,
        );
        self.value_into(value, register);
        self.land([is_known]);
    }
}

/// Adds to `found` each column that `expr` compares, with the operator, the other side and the
/// comparison's span. Nested pipelines are skipped, since their stages check their own.
fn comparisons<'e, 'a>(expr: &'e Expr<'a>, found: &mut Vec<(&'a str, Op, &'e Expr<'a>, Span)>) {
    match &expr.node {
        ExprKind::Binary(Chain { first, steps: [(op, second)] }) if op.is_comparison() => {
            match (&first.node, op, &second.node) {
                (ExprKind::Column(name), Op::Equal | Op::NotEqual | Op::In | Op::NotIn, _) => {
                    found.push((name, *op, second, expr.span))
                }
                (_, Op::Equal | Op::NotEqual, ExprKind::Column(name)) => {
                    found.push((name, *op, first, expr.span))
                }
                _ => {}
            }
        }
        ExprKind::Binary(Chain { first, steps }) => [first]
            .into_iter()
            .chain(steps.iter().map(|(_, operand)| operand))
            .for_each(|part| comparisons(part, found)),
        ExprKind::Not(inner) => comparisons(inner, found),
        ExprKind::If(branches) => branches
            .iter()
            .flat_map(|it| it.test.iter().chain([&it.body]))
            .for_each(|part| comparisons(part, found)),
        _ => {}
    }
}
