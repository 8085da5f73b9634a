//! Compiles assignments, in place where that is safe.
//!
//! Some assignments apply steps to the target's own value, as in `$a = ($a | append 1 | f)`. The
//! value is then taken out of the target, so that the steps can change it without a copy. The
//! steps' other operands must not read the target while it is empty. So they are all evaluated
//! first, if that order cannot be observed. Otherwise each operand is evaluated just before its own
//! step, and the value is copied if any of those operands may read the target.

use super::expression::Operands;
use super::{Compiler, add};
use crate::lang::code::{self, Home, Place};
use crate::lang::instruction::{Guard, InPlaceChange, Instruction, Outlet};
use crate::lang::operand::{Operand, Slot};
use crate::lang::syntax::ast::{
    Binding, CallExpr, Chain, Expr, ExprKind, Literal, Name, Stage, Variable,
};
use crate::lang::value::ops::Op;
use crate::text::source::Span;
use std::slice;

/// One step that is applied to the target's value, with the step's other operands.
struct Update<'e, 'a> {
    action: UpdateKind<'e, 'a>,
    operands: &'e [Expr<'a>],
    span: Span,
}

#[derive(Clone, Copy)]
enum UpdateKind<'e, 'a> {
    Add,
    Concat,
    Call(&'e CallExpr<'a>),
}

impl Compiler<'_> {
    pub(super) fn assignment<'a>(
        &mut self,
        target: &Variable<'a>,
        op: Option<Op>,
        value: &Expr<'a>,
        span: Span,
    ) {
        if let (ExprKind::If(branches), None, []) = (&value.node, op, &*target.path) {
            return self.choice(branches, |this, value| this.assignment(target, None, value, span));
        }
        let mark = self.scope.mark();
        let mut steps = Vec::new();
        let start = match op {
            _ if self.mode.is_plain => None,
            None => Some(self.unfold(value, &mut steps)).filter(|start| reads(start, &target.name)),
            Some(Op::Add) if !is_number(value) => {
                steps.push(Update {
                    action: UpdateKind::Add,
                    operands: slice::from_ref(value),
                    span,
                });
                None
            }
            Some(_) => None,
        };
        let needs_target = |operand: &Expr| {
            let calls_back = |call: &CallExpr| matches!(call.name.binding, Binding::Command(id) if self.vocabulary.signature(id).calls_back);
            operand.any(&mut |part| reads(part, &target.name)) || operand.calls(&calls_back)
        };
        let start = start.filter(|_| {
            self.can_start_with_operands(&steps)
                || !steps[1..].iter().flat_map(|step| step.operands).any(needs_target)
        });
        if op.is_none() && start.is_none() {
            steps.clear();
        }
        let home = self.home(&target.name);
        // In plain mode every assignment is a `Store`.
        let is_journalled = self.scope.guards.contains(&Guard::Transaction) || self.mode.is_plain;
        if let (Home::Register(own), [], false) = (home, &*target.path, is_journalled) {
            let is_whole = start.is_none_or(|start| {
                matches!(start.node, ExprKind::Variable(Variable { path: [], .. }))
            });
            match (&steps[..], op) {
                ([], None) => return self.value_into(value, own),
                ([], Some(op)) => {
                    self.operation(op, own, value, span, own);
                    return self.scope.free(mark);
                }
                ([step], _)
                    if is_whole
                        && self.change(&steps) != InPlaceChange::Calls
                        && !(self.is_borrowed(own) && self.runs_code(value)) =>
                {
                    self.apply(&steps, own, None, step.span);
                    return self.scope.free(mark);
                }
                _ => {}
            }
        }
        let is_watched = is_journalled || !steps.is_empty();
        let home = match target.name.binding {
            Binding::Global { slot, .. } if is_watched => Home::Global(slot),
            _ => home,
        };
        let place = self.place(home, target.name.span, target.path, Some(value));
        let whole =
            target.path.last().map_or(target.name.span, |last| target.name.span.to(last.span));
        let result = match (start, op) {
            (_, None) if steps.is_empty() => self.operand(value),
            (Some(start), _) if matches!(steps[0].action, UpdateKind::Concat) => {
                let slot = self.part_of_text(start);
                if slot.is_temporary() { slot } else { self.copied(slot, start.span) }
            }
            (start, _) => {
                let result = self.scope.temporary();
                match start {
                    Some(start) => self.value_into(start, result),
                    None => self.load(place, result, whole),
                }
                result
            }
        };
        match op {
            _ if !steps.is_empty() => self.apply(&steps, result, Some(place), whole),
            Some(op) => self.operation(op, result, value, span, result),
            None => {}
        }
        self.store(place, result, is_watched, whole);
        self.scope.free(mark);
    }

    /// Compiles the value of a `return`. This is the last use of any local variable, so the value
    /// may be built in place in one.
    pub(super) fn last_value(&mut self, value: &Expr) -> Slot {
        let mut steps = Vec::new();
        let start = self.unfold(value, &mut steps);
        if let ExprKind::Variable(
            own @ Variable { name: Name { binding: Binding::Local(place), .. }, path: [] },
        ) = &start.node
            && !steps.is_empty()
            && !self.mode.is_plain
            && self.scope.guards.is_empty()
            && (self.change(&steps) != InPlaceChange::Calls || steps.len() == 1)
        {
            self.assignment(own, None, value, value.span);
            return self.scope.locals[*place as usize];
        }
        self.operand(value)
    }

    /// Adds to `steps`, in order, the steps of `value` that could work in place. Returns the
    /// expression that they start from.
    fn unfold<'e, 'a>(&self, value: &'e Expr<'a>, steps: &mut Vec<Update<'e, 'a>>) -> &'e Expr<'a> {
        let may_change = |call: &CallExpr| {
            matches!(call.name.binding, Binding::Procedure(_))
                || self.works_in_place(call).is_some()
        };
        let step = |action, operands, span| Update { action, operands, span };
        let (first, more): (_, Vec<_>) = match &value.node {
            ExprKind::Binary(Chain { first, steps })
                if steps.iter().all(|(op, more)| *op == Op::Add && !is_number(more)) =>
            {
                (
                    first,
                    steps
                        .iter()
                        .map(|(_, more)| {
                            step(UpdateKind::Add, slice::from_ref(more), first.span.to(more.span))
                        })
                        .collect(),
                )
            }
            ExprKind::Text([first, rest @ ..]) => {
                (first, vec![step(UpdateKind::Concat, rest, value.span)])
            }
            ExprKind::Call(
                call @ CallExpr { arguments: [first, rest @ ..], parameters: [] | [0, ..], .. },
            ) if may_change(call) => (first, vec![step(UpdateKind::Call(call), rest, value.span)]),
            ExprKind::Pipeline(Chain { first, steps: stages }) => {
                let as_step = |stage: &'e Stage<'a>| match stage {
                    Stage::Call(call) if may_change(call.node) => {
                        Some(step(UpdateKind::Call(call.node), call.node.arguments, call.span))
                    }
                    _ => None,
                };
                let Some(more) = stages.iter().map(as_step).collect() else { return value };
                (first, more)
            }
            _ => return value,
        };
        let start = self.unfold(first, steps);
        steps.extend(more);
        start
    }

    /// Whether all the steps' operands can be evaluated before the first step. That is so if no
    /// step can change the value of a later operand, or fail before a later operand has its
    /// effects. A step that only appends is ignored, since it fails only for a wrong type or a
    /// limit.
    fn can_start_with_operands(&self, steps: &[Update]) -> bool {
        let is_fixed = |operand: &Expr| {
            !operand.any(&mut |part| match &part.node {
                ExprKind::Variable(Variable { name, path }) => {
                    !(path.is_empty() && matches!(name.binding, Binding::Local(_)))
                }
                other => !matches!(
                    other,
                    ExprKind::Literal(_)
                        | ExprKind::List(_)
                        | ExprKind::Record(_)
                        | ExprKind::Text(_)
                ),
            })
        };
        let has_effects = |call: &CallExpr| !matches!(call.name.binding, Binding::Command(id) if !self.vocabulary.signature(id).has_effects());
        let (mut has_called, mut has_shrunk) = (false, false);
        steps.iter().all(|step| {
            let is_safe = |operand: &Expr| {
                if has_called {
                    is_fixed(operand)
                } else {
                    !(has_shrunk && operand.calls(&has_effects))
                }
            };
            let is_safe = step.operands.iter().all(is_safe);
            if let UpdateKind::Call(call) = step.action {
                has_called |= self.works_in_place(call).is_none();
                has_shrunk |= self.works_in_place(call) == Some(false);
            }
            is_safe
        })
    }

    fn change(&self, steps: &[Update]) -> InPlaceChange {
        if !self.can_start_with_operands(steps) {
            return InPlaceChange::Calls;
        }
        let mut change = InPlaceChange::Grows;
        for step in steps {
            change = match (step.action, change) {
                (UpdateKind::Call(call), _) => match self.works_in_place(call) {
                    None => return InPlaceChange::Calls,
                    Some(true) => change,
                    Some(false) if steps.len() == 1 => InPlaceChange::Shrinks,
                    Some(false) => InPlaceChange::Other,
                },
                (UpdateKind::Concat, InPlaceChange::Grows) => InPlaceChange::GrowsText,
                _ => change,
            };
        }
        change
    }

    /// Applies `steps` to the register `value`. The register was loaded from `place`, or is the
    /// target itself if `place` is None.
    fn apply(&mut self, steps: &[Update], value: Slot, place: Option<u32>, span: Span) {
        let early = if self.can_start_with_operands(steps) { steps.len() } else { 1 };
        let operands = |this: &mut Self, index: usize| {
            this.step_operands(&steps[index], value, place, index + 1 < steps.len())
        };
        let mut given = Vec::from_iter((0..early).map(|index| operands(self, index))).into_iter();
        if let Some(place) = place {
            self.emit(Instruction::Take { change: self.change(steps), place, value }, span);
        }
        for (index, step) in steps.iter().enumerate() {
            let operands = given.next().unwrap_or_else(|| operands(self, index));
            self.apply_step(step, operands, value);
        }
    }

    /// Compiles the operands of `step`: `value` first, then the step's own. A variable that may
    /// change before the step runs is copied.
    fn step_operands(
        &mut self,
        step: &Update,
        value: Slot,
        place: Option<u32>,
        has_later: bool,
    ) -> Operands {
        let mut operands = Operands::from_slice(&[Operand::new(value, 0, step.span)]);
        let operand = if matches!(step.action, UpdateKind::Concat) {
            Self::part_of_text
        } else {
            Self::operand
        };
        self.operands(step.operands.iter(), operand, &mut operands);
        let target = place.map_or(Home::Register(value), |place| {
            self.code.tables.places[place as usize].variable
        });
        for operand in &mut operands[1..] {
            let is_exposed = self.is_borrowed(operand.slot) && (has_later || place.is_some());
            if is_exposed || target == Home::Register(operand.slot) {
                operand.slot = self.copied(operand.slot, operand.span());
            }
        }
        operands
    }

    fn apply_step(
        &mut self,
        &Update { action, span, .. }: &Update,
        mut operands: Operands,
        value: Slot,
    ) {
        let mark = self.scope.mark();
        match action {
            UpdateKind::Add => self.operate(Op::Add, value, operands[1].slot, span, value),
            UpdateKind::Concat => {
                let parts = self.add_operands(&operands);
                self.emit(Instruction::Concat { to: value, parts }, span);
            }
            UpdateKind::Call(call) if self.works_in_place(call).is_some() => {
                self.invoke(call, &mut operands, Outlet::Register, value, span)
            }
            UpdateKind::Call(call) => {
                operands.iter().for_each(|operand| _ = self.copied(operand.slot, span));
                self.call_procedure(
                    call,
                    Slot::temporary(mark),
                    operands.len(),
                    Outlet::Register,
                    span,
                );
                self.copy(value, Slot::temporary(mark), span);
            }
        }
        self.scope.free(mark);
    }

    /// Compiles the keys of `path`, and returns the index of the new `Place`. A key is copied if
    /// evaluating a later key or `value` could change it.
    pub(super) fn place<'a>(
        &mut self,
        variable: Home,
        name: Span,
        path: &[Expr<'a>],
        value: Option<&Expr<'a>>,
    ) -> u32 {
        let mut steps = Vec::new();
        for (index, step) in path.iter().enumerate() {
            let kind = if let ExprKind::Literal(Literal::Text(name)) = step.node {
                code::PathStep::Field(self.field(name))
            } else {
                let key = self.operand(step);
                let later = path[index + 1..].iter().chain(value);
                code::PathStep::Key(
                    later.fold(key, |key, later| self.held_across(key, later)).kept(),
                )
            };
            steps.push(kind);
        }
        let spans = path.iter().map(|step| step.span).collect();
        add(&mut self.code.tables.places, Place { variable, name, steps, spans })
    }

    pub(super) fn load(&mut self, place: u32, to: Slot, span: Span) {
        let Place { variable, steps, spans, .. } = &self.code.tables.places[place as usize];
        let (instruction, span) = match (*variable, &steps[..]) {
            (Home::Register(whole), &[code::PathStep::Key(key)]) => {
                (Instruction::GetIndex { to, whole, key }, spans[0])
            }
            (Home::Register(whole), &[code::PathStep::Field(field)]) => {
                (Instruction::GetField { to, whole, field }, spans[0])
            }
            _ => (Instruction::Load { to, place }, span),
        };
        self.emit(instruction, span);
    }

    /// Emits the assignment to `place`. `is_watched` forces a `Store`, the only instruction that
    /// records a change for a transaction or ends a `Take`.
    fn store(&mut self, place: u32, value: Slot, is_watched: bool, span: Span) {
        let Place { variable, steps, .. } = &self.code.tables.places[place as usize];
        let instruction = match (*variable, &steps[..]) {
            _ if is_watched => Instruction::Store { place, value },
            (Home::Register(whole), &[code::PathStep::Key(key)]) => {
                Instruction::SetIndex { whole, key, value }
            }
            (Home::Register(whole), &[code::PathStep::Field(field)]) => {
                Instruction::SetField { whole, field, value }
            }
            _ => Instruction::Store { place, value },
        };
        self.emit(instruction, span);
    }
}

/// Whether `start` reads the same variable as `target`, by any path. That is enough, because `Take`
/// checks at run time that the target holds the very value that was read.
fn reads(start: &Expr, target: &Name) -> bool {
    matches!(&start.node, ExprKind::Variable(read) if read.name.binding == target.binding)
}

/// Whether `expr` is certainly a number, so that adding it cannot grow text or a list.
fn is_number(expr: &Expr) -> bool {
    match &expr.node {
        ExprKind::Literal(Literal::Int(_) | Literal::Decimal(_)) | ExprKind::Negate(_) => true,
        ExprKind::Binary(chain) => {
            chain.steps.iter().any(|(op, _)| op.is_arithmetic() && *op != Op::Add)
        }
        _ => false,
    }
}
