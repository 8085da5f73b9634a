//! Expressions that are worked out for each row of a table, and their parts that need not be.

use super::{Compiler, add};
use crate::lang::Effects;
use crate::lang::code::{Compared, Other, Role, Stage, Word};
use crate::lang::formula::{Formula, Source};
use crate::lang::instruction::{Guard, Instruction};
use crate::lang::operand::Slot;
use crate::lang::syntax::ast::{
    self, Binding, Branch, Call, Chain, Expr, ExprKind, Literal, RowStage,
};
use crate::lang::value::{ColumnReader, ops::Op};
use crate::text::source::Span;

impl Compiler<'_> {
    /// The rows are in `state`, which gets the result, with no register in use above it.
    pub(super) fn row_stage(
        &mut self,
        RowStage { name, value, invariants }: &RowStage,
        state: Slot,
        span: Span,
    ) {
        let [_index, _row, _collected, _whole] = [(); 4].map(|()| self.scope.temporary());
        let has_effects = |call: &Call| !matches!(call.name.binding, Binding::Command(id) if self.vocabulary.signature(id).effects() != Effects::Any);
        let is_pure = !value.calls(&has_effects);
        let stage =
            Stage { rows: state.index(), is_filter: name.is_none(), is_pure, ..Stage::default() };
        let stage = add(&mut self.code.tables.stages, stage);
        self.scope.stages.push(stage);
        let mut start = 0;
        self.with_invariants(*invariants, span, |this| {
            let by_row = this.emit(Instruction::RowsStart { state, stage, target: 0 }, span);
            start = by_row as usize;
            let done = (is_pure && !this.mode.is_plain && is_formula(value))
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
            this.emit(instruction, span);
            this.land(skips.into_iter().chain([first_turn]));
            this.emit(Instruction::ListNext { state, target: first_turn + 1 }, span);
            this.land(done);
            this.check_comparisons(value, state, stage);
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

    /// Has the stage check each column that `value` compares, once its invariants have been worked out.
    fn check_comparisons(&mut self, value: &Expr, state: Slot, stage: u32) {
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
            self.emit(Instruction::CheckComparisons { state, stage }, value.span);
        }
    }

    /// Gives the jump past the loop. What is the same in every row is worked out first. That may fail
    /// where no row would have come to it, so a failure only leaves the work to the loop.
    fn by_column(&mut self, value: &Expr, state: Slot, stage: u32) -> u32 {
        let (mark, span) = (self.scope.mark(), value.span);
        let register = self.scope.temporary();
        let failure =
            self.emit(Instruction::Enter { guard: Guard::Try, register, target: 0 }, span);
        self.code.tables.stages[stage as usize].formula = Some(self.formula(value));
        self.emit(Instruction::Leave, span);
        let done = self.emit(Instruction::ByColumn { state, stage, target: 0 }, span);
        self.land([failure]);
        self.scope.free(mark);
        done
    }

    fn formula(&mut self, expr: &Expr) -> Formula {
        use Formula::{If, Truth};
        let truth = |test| If([test, Truth(true), Truth(false)].into());
        match &expr.node {
            ExprKind::Column(name) => Formula::Input(Source::Column((*name).into())),
            ExprKind::Not(test) => If([self.formula(test), Truth(false), Truth(true)].into()),
            ExprKind::Negate(operand) => {
                let zero = Formula::Input(Source::Register(self.constant(Literal::Int(0))));
                Formula::Binary(Op::Subtract, [zero, self.formula(operand)].into())
            }
            ExprKind::Binary(Chain { first, steps }) => {
                let first = self.formula(first);
                steps.iter().fold(first, |left, (op, right)| match (op, self.formula(right)) {
                    (Op::And, right) => If([left, truth(right), Truth(false)].into()),
                    (Op::Or, right) => If([left, Truth(true), truth(right)].into()),
                    (op, right) => Formula::Binary(*op, [left, right].into()),
                })
            }
            ExprKind::If(branches) => {
                branches.iter().rfold(Truth(false), |otherwise, Branch { test, body }| match test {
                    Some(test) => If([self.formula(test), self.formula(body), otherwise].into()),
                    None => self.formula(body),
                })
            }
            _ => Formula::Input(Source::Register(self.operand(expr))),
        }
    }

    /// `levels` is as for `ExprKind::Outer`.
    pub(super) fn cell(&mut self, levels: u32, name: &str, role: Role, span: Span, to: Slot) {
        let Some(&stage) = self.scope.stages.iter().nth_back(levels as usize) else { return };
        let words = &mut self.code.tables.stages[stage as usize].words;
        let word = add(words, Word { column: ColumnReader::named(name), span, role });
        self.emit(Instruction::GetCell { to, word, stage }, span);
    }

    /// Gives a loop or a stage the registers for its invariants, which start as nothing.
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

    /// It is worked out when it is first reached, since that may fail.
    pub(super) fn invariant(&mut self, number: u32, value: &Expr) -> Slot {
        let register = self.invariant_register(number);
        if self.mode.is_plain {
            self.value_into(value, register);
            return register;
        }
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
        register
    }
}

/// Lists each column that `expr` compares, with the operator, the other side and the place of both. The
/// comparisons in a pipeline are its own stages' business.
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

/// Whether it has only operators, columns, and values that are the same in every row.
fn is_formula(expr: &Expr) -> bool {
    /// A formula is worked out by recursion.
    const MOST_PARTS: usize = 100;
    let is_cell = |expr: &Expr| {
        matches!(expr.node, ExprKind::Column(_) | ExprKind::ColumnOrWord(_) | ExprKind::Word(_))
    };
    let is_stage = |stage: &ast::Stage| matches!(stage, ast::Stage::Rows(_));
    let mut waiting = vec![expr];
    for _ in 0..MOST_PARTS {
        let Some(part) = waiting.pop() else { return true };
        match &part.node {
            ExprKind::Column(_) => {}
            ExprKind::Not(inner) | ExprKind::Negate(inner) => waiting.push(inner),
            ExprKind::Binary(Chain { first, steps }) => {
                if steps.iter().any(|(op, _)| matches!(op, Op::In | Op::NotIn | Op::Range)) {
                    return false;
                }
                waiting.extend(steps.iter().map(|(_, operand)| operand).chain([first]));
            }
            ExprKind::If(branches @ [.., Branch { test: None, .. }]) => {
                waiting.extend(branches.iter().flat_map(|it| it.test.iter().chain([&it.body])));
            }
            // Each such part is compiled twice, which stages in stages would multiply.
            _ if part.any(&mut |it| {
                is_cell(it)
                    || matches!(&it.node, ExprKind::Pipeline(it) if it.steps.iter().any(is_stage))
            }) =>
            {
                return false;
            }
            ExprKind::If(_) => return false,
            _ => {}
        }
    }
    false
}
