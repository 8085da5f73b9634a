//! Compiles the expression of a `where` or `with` to a `Formula`.

use super::Compiler;
use crate::lang::Effects;
use crate::lang::formula::{self, Formula, FormulaInput, Operation};
use crate::lang::instruction::{Guard, Instruction};
use crate::lang::operand::Slot;
use crate::lang::syntax::ast::{Binding, Branch, CallExpr, Chain, Expr, ExprKind, Literal, Stage};
use crate::lang::value::ops::Op;
use std::iter;

/// The limit on the parts of a formula, which is evaluated by recursion.
const MOST_PARTS: usize = 100;

impl Compiler<'_> {
    /// Whether `expr` can be a formula. It may have only operators, built-in functions, columns,
    /// and values that are the same in every row.
    pub(super) fn is_formula(&self, expr: &Expr) -> bool {
        let is_function = |call: &CallExpr| matches!(call.name.binding, Binding::Command(id) if self.vocabulary.signature(id).on_cells.is_some());
        let has_effects = |call: &CallExpr| !matches!(call.name.binding, Binding::Command(id) if self.vocabulary.signature(id).effects() != Effects::Any);
        let mut waiting = vec![expr];
        for _ in 0..MOST_PARTS {
            let Some(part) = waiting.pop() else { return !expr.calls(&has_effects) };
            match &part.node {
                ExprKind::Column(_) | ExprKind::ColumnOrWord(_) => {}
                // A constant part is compiled twice, for the formula and for the loop. With nested
                // stages, the code would double at each level.
                _ if !varies(part) && part.any(&mut |it| matches!(&it.node, ExprKind::Pipeline(it) if it.steps.iter().any(|it| matches!(it, Stage::Rows(_))))) => return false,
                _ if !varies(part) => {}
                ExprKind::Not(inner) | ExprKind::Negate(inner) => waiting.push(inner),
                ExprKind::Binary(Chain { first, steps }) if steps.iter().all(|(op, _)| *op != Op::Range) => {
                    waiting.extend(steps.iter().map(|(_, operand)| operand).chain([first]));
                }
                ExprKind::If(branches @ [.., Branch { test: None, .. }]) => {
                    waiting.extend(branches.iter().flat_map(|it| it.test.iter().chain([&it.body])));
                }
                // In text, a path after a plain value is joined on, as in `"$name.csv"`.
                ExprKind::Text(parts) if parts.iter().all(|it| !matches!(&it.node, ExprKind::Variable(it) if !it.path.is_empty())) => waiting.extend(parts.iter()),
                ExprKind::Member(Chain { first, steps }) => waiting.extend(steps.iter().chain([first])),
                ExprKind::Call(call) if is_function(call) => waiting.extend(call.arguments.iter()),
                ExprKind::Pipeline(Chain { first, steps }) => {
                    waiting.push(first);
                    for stage in steps.iter() {
                        match stage {
                            Stage::Call(call) if is_function(call.node) => waiting.extend(call.node.arguments.iter()),
                            _ => return false,
                        }
                    }
                }
                _ => return false,
            }
        }
        false
    }

    /// Emits the attempt to run the stage as a formula, and returns the jump past the row loop.
    ///
    /// The parts that are the same in every row are evaluated first. One of them may fail though no
    /// row would have reached it, so a failure only falls back to the loop.
    pub(super) fn by_column(&mut self, value: &Expr, state: Slot, stage: u32) -> u32 {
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
            ExprKind::Column(name) => Formula::Input(FormulaInput::Column((*name).into())),
            ExprKind::ColumnOrWord(name) => Formula::Input(FormulaInput::Either((*name).into())),
            _ if !varies(expr) => Formula::Input(FormulaInput::Register(self.operand(expr))),
            ExprKind::Not(test) => If([self.formula(test), Truth(false), Truth(true)].into()),
            ExprKind::Negate(operand) => {
                let zero = Formula::Input(FormulaInput::Register(self.constant(Literal::Int(0))));
                Formula::Step(Operation::Operator(Op::Subtract), vec![zero, self.formula(operand)])
            }
            ExprKind::Binary(Chain { first, steps }) => {
                let first = self.formula(first);
                steps.iter().fold(first, |left, (op, right)| match (op, self.formula(right)) {
                    (Op::And, right) => If([left, truth(right), Truth(false)].into()),
                    (Op::Or, right) => If([left, Truth(true), truth(right)].into()),
                    (op, right) => Formula::Step(Operation::Operator(*op), vec![left, right]),
                })
            }
            ExprKind::If(branches) => {
                branches.iter().rfold(Truth(false), |otherwise, Branch { test, body }| match test {
                    Some(test) => If([self.formula(test), self.formula(body), otherwise].into()),
                    None => self.formula(body),
                })
            }
            ExprKind::Text(parts) => Formula::Step(
                Operation::Concat,
                parts.iter().map(|part| self.formula(part)).collect(),
            ),
            ExprKind::Member(Chain { first, steps }) => {
                let whole = self.formula(first);
                steps.iter().fold(whole, |whole, key| {
                    Formula::Step(Operation::Member, vec![whole, self.formula(key)])
                })
            }
            ExprKind::Call(call) => self.function(None, call),
            ExprKind::Pipeline(Chain { first, steps }) => {
                let first = self.formula(first);
                steps.iter().fold(first, |piped, stage| match stage {
                    Stage::Call(call) => self.function(Some(piped), call.node),
                    Stage::Rows(_) => unreachable!("`is_formula` refuses a stage inside a stage"),
                })
            }
            _ => unreachable!("`is_formula` refuses every other part that varies"),
        }
    }

    fn function(&mut self, piped: Option<Formula>, call: &CallExpr) -> Formula {
        let places = iter::repeat_n((call.name.span, false), piped.iter().len())
            .chain(call.arguments.iter().map(|given| (given.span, given.literal().is_some())));
        let places = call
            .parameters
            .iter()
            .zip(places)
            .map(|(&param, (span, is_constant))| (param, span, is_constant));
        let function = if let Binding::Command(id) = call.name.binding {
            formula::CellCall::new(self.vocabulary.signature(id), places)
        } else {
            None
        };
        let Some(function) = function else {
            unreachable!("`is_formula` takes only built-in functions")
        };
        let parts = piped
            .into_iter()
            .chain(call.arguments.iter().map(|given| self.formula(given)))
            .collect();
        Formula::Step(Operation::Call(function.into()), parts)
    }
}

/// Whether `expr` reads a cell of the current row. An `Invariant` does not, since it reads only the
/// cells of the stages inside it.
fn varies(expr: &Expr) -> bool {
    match expr.node {
        ExprKind::Column(_) | ExprKind::ColumnOrWord(_) => true,
        ExprKind::Invariant(..) => false,
        // An `outer` inside a nested pipeline may refer to this stage's row.
        ExprKind::Pipeline(_) if expr.any(&mut |part| matches!(part.node, ExprKind::Outer(..))) => {
            true
        }
        _ => expr.any_part(&mut varies),
    }
}
