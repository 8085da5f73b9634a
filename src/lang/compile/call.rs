//! Compiles calls of commands and procedures, and pipelines of them.

use super::expression::Operands;
use super::{Compiler, add};
use crate::lang::Body;
use crate::lang::instruction::{Instruction, Outlet};
use crate::lang::operand::{Operand, Slot};
use crate::lang::syntax::ast::{Binding, CallExpr, Expr, ExprKind, Stage};
use crate::text::source::Span;

impl Compiler<'_> {
    /// Compiles a statement that is only a value. Returns the value's slot, or None if a command
    /// sends its result straight to `outlet`.
    pub(super) fn result_of(&mut self, expr: &Expr, outlet: Outlet) -> Option<Slot> {
        if !matches!(expr.node, ExprKind::Call(_) | ExprKind::Pipeline(_)) {
            return Some(self.operand(expr));
        }
        let to = self.scope.temporary();
        (!self.calls(expr, outlet, to)).then_some(to)
    }

    /// Compiles a call or a pipeline. Returns true if a command produces the result and sends it to
    /// `outlet`. Otherwise the result is left in `to`.
    pub(super) fn calls(&mut self, expr: &Expr, outlet: Outlet, to: Slot) -> bool {
        let pipeline = match &expr.node {
            ExprKind::Pipeline(pipeline) => pipeline,
            ExprKind::Call(call) => return self.call(None, call, expr.span, outlet, to),
            _ => return false,
        };
        let flow = self.scope.scratch_for(to);
        let streamed = match self.open_stream(&pipeline.first, pipeline.steps, None, expr.span) {
            Some(stream) => {
                let count = stream.stages;
                self.close_stream(stream, Some(flow), expr.span);
                count
            }
            None => {
                self.value_into(&pipeline.first, flow);
                0
            }
        };
        if streamed == pipeline.steps.len() {
            self.copy(to, flow, expr.span);
        }
        let mut is_command = false;
        for (number, stage) in (1..).zip(pipeline.steps.iter()).skip(streamed) {
            let (outlet, to) = if number == pipeline.steps.len() {
                (outlet, to)
            } else {
                (Outlet::Register, flow)
            };
            is_command = match stage {
                Stage::Call(call) => self.call(Some(flow), call.node, call.span, outlet, to),
                Stage::Rows(stage) => {
                    self.row_stage(stage, flow, None, expr.span);
                    self.copy(to, flow, expr.span);
                    false
                }
            };
            self.scope.free(flow.index() + 1);
        }
        is_command
    }

    pub(super) fn works_in_place(&self, call: &CallExpr) -> Option<bool> {
        let Binding::Command(id) = call.name.binding else { return None };
        if let Body::InPlace { grows, .. } = self.vocabulary.signature(id).body {
            Some(grows)
        } else {
            None
        }
    }

    /// Compiles one call, and returns whether it calls a command. Any `piped` value becomes the
    /// first argument, and must be in the last register in use.
    fn call(
        &mut self,
        mut piped: Option<Slot>,
        call: &CallExpr,
        span: Span,
        outlet: Outlet,
        to: Slot,
    ) -> bool {
        let mut arguments = &*call.arguments;
        let mut subject_span = call.name.span;
        let is_command = matches!(call.name.binding, Binding::Command(_));
        let has_own_register = !is_command || self.works_in_place(call).is_some();
        let own =
            if has_own_register { piped.unwrap_or_else(|| self.scope.scratch_for(to)) } else { to };
        if let (None, [first, rest @ ..], true) = (
            piped,
            arguments,
            has_own_register && call.parameters.first().is_none_or(|&param| param == 0),
        ) {
            self.value_into(first, own);
            (piped, arguments, subject_span) = (Some(own), rest, first.span);
        }
        if is_command {
            let mut given = Operands::new();
            if let Some(slot) = piped {
                given.push(Operand::new(slot, 0, subject_span));
            }
            self.operands(arguments.iter(), Self::operand, &mut given);
            self.invoke(call, &mut given, outlet, own, span);
        } else {
            for argument in arguments {
                let to = self.scope.temporary();
                self.value_into(argument, to);
            }
            self.call_procedure(
                call,
                own,
                arguments.len() + usize::from(piped.is_some()),
                outlet,
                span,
            );
        }
        if !is_command || outlet == Outlet::Register {
            self.copy(to, own, span);
        }
        is_command
    }

    /// Emits the call of a command. `given` has an operand for each of `call.parameters`.
    pub(super) fn invoke(
        &mut self,
        call: &CallExpr,
        given: &mut [Operand],
        mut outlet: Outlet,
        to: Slot,
        span: Span,
    ) {
        let Binding::Command(id) = call.name.binding else { return };
        given.iter_mut().zip(call.parameters).for_each(|(operand, &param)| operand.param = param);
        let is_in_register = outlet == Outlet::Register && self.scope.stages.is_empty();
        if let (Some(true), [_, item]) = (self.works_in_place(call), &*given)
            && is_in_register
            && !(self.mode.is_plain || self.mode.is_traced)
        {
            self.emit(Instruction::Append { list: to, item: item.slot }, span);
            return;
        }
        let arguments = self.add_operands(given);
        let Some(command) = self.command_index(call) else { return };
        if !self.scope.stages.is_empty() {
            outlet = Outlet::Cell;
        }
        // In `where` and `with`, a command without effects is just part of an expression, so it is
        // not traced.
        if self.mode.is_traced
            && (outlet != Outlet::Cell || self.vocabulary.signature(id).has_effects())
        {
            self.emit(Instruction::Trace, span);
        }
        self.emit(Instruction::Invoke { outlet, command, to, arguments }, span);
    }

    /// The index of the call's command in `Code::commands`, where it is added if necessary.
    pub(super) fn command_index(&mut self, call: &CallExpr) -> Option<u16> {
        let Binding::Command(id) = call.name.binding else { return None };
        let commands = &mut self.code.commands;
        let known = commands.iter().position(|command| command.id == id);
        Some(known.unwrap_or_else(|| add(commands, self.vocabulary.signature(id).clone()) as usize)
            as u16)
    }

    pub(super) fn call_procedure(
        &mut self,
        call: &CallExpr,
        first: Slot,
        count: usize,
        outlet: Outlet,
        span: Span,
    ) {
        if let Binding::Procedure(procedure) = call.name.binding {
            if self.mode.is_traced {
                self.emit(Instruction::Trace, span);
            }
            self.emit(
                Instruction::Call {
                    is_used: outlet == Outlet::Register,
                    procedure,
                    first,
                    count: count as u32,
                },
                span,
            );
        }
    }
}
