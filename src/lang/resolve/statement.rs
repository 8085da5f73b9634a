//! Resolving statements and blocks.

use super::Problem;
use super::types::Type;
use super::{Procedure, Timing, Walker};
use crate::error::Error;
use crate::lang::syntax::ast::{
    Binding, Definition, Expr, ExprKind, Loop, Name, Statement, StatementKind, Variable,
};
use crate::lang::{Expecting, ProcedureHeader, Returns};
use std::mem;

impl<'a> Walker<'_, '_, 'a> {
    pub(super) fn statement(&mut self, statement: &mut Statement<'a>) {
        let outer = mem::replace(&mut self.statement, statement.span);
        match &mut statement.node {
            StatementKind::Show(Expr { node: ExprKind::Call(call), span })
                if self.is_top_level() =>
            {
                self.call(call, *span, None, false);
            }
            other => self.other_statement(other),
        }
        self.statement = outer;
    }

    fn other_statement(&mut self, statement: &mut StatementKind<'a>) {
        match statement {
            StatementKind::Error
            | StatementKind::Break
            | StatementKind::Continue
            | StatementKind::Return(None) => {}
            StatementKind::Show(value) => self.show(value),
            StatementKind::Let(name, value) => {
                let kind = self.operand(value);
                if self.is_top_level() && self.script.runs.is_empty() {
                    self.script.settle(self.definitions, self.vocabulary);
                }
                self.declare(name, kind);
            }
            StatementKind::Assign(target, _, value) => self.assignment_to(target, value),
            StatementKind::If(branches) => {
                for branch in branches.iter_mut() {
                    branch.test.iter_mut().for_each(|test| drop(self.operand(test)));
                    self.block(branch.body);
                }
            }
            StatementKind::Loop(repeated) => self.repeat(repeated),
            StatementKind::Def(definition) => self.definition(definition),
            StatementKind::Return(Some(value)) => drop(self.operand(value)),
            StatementKind::Assert(condition, message) => {
                self.operand(condition);
                message.iter_mut().for_each(|message| drop(self.expression(message)));
            }
            StatementKind::Try(attempt) => {
                self.guarded(Timing::WhereItStands, attempt.body);
                self.block_with(
                    attempt.error.as_mut().map(|name| (name, Type::Any)),
                    attempt.handler,
                );
            }
            StatementKind::ExpectError(text, body) => {
                text.iter_mut().for_each(|text| drop(self.argument(text, Expecting::Text)));
                self.guarded(Timing::Expected, body);
            }
            StatementKind::Transaction(body) => self.block(body),
            StatementKind::Case(name, body) | StatementKind::ExpectExit(name, body) => {
                self.argument(name, Expecting::Text);
                self.block(body);
            }
        }
    }

    fn show(&mut self, value: &mut Expr<'a>) {
        match &mut value.node {
            ExprKind::Call(call) => drop(self.call(call, value.span, None, false)),
            ExprKind::Pipeline(pipeline) => drop(self.pipeline(pipeline, false)),
            _ => drop(self.expression(value)),
        }
    }

    fn assignment_to(&mut self, target: &mut Variable<'a>, value: &mut Expr<'a>) {
        self.bind(&mut target.name);
        target.path.iter_mut().for_each(|step| drop(self.expression(step)));
        self.operand(value);
        self.assign(&target.name);
    }

    fn block(&mut self, block: &mut [Statement<'a>]) {
        self.block_with(None, block);
    }

    fn block_with(&mut self, variable: Option<(&mut Name<'a>, Type)>, block: &mut [Statement<'a>]) {
        self.open_block();
        if let Some((name, kind)) = variable {
            self.declare(name, kind);
        }
        block.iter_mut().for_each(|statement| self.statement(statement));
        self.close_block();
    }

    fn guarded(&mut self, timing: Timing, block: &mut [Statement<'a>]) {
        let outer = self.timing;
        self.timing = outer.max(timing);
        self.block(block);
        self.timing = outer;
    }

    fn repeat(&mut self, Loop { variable, subject, body, invariants }: &mut Loop<'a>) {
        let items = variable.is_some().then(|| self.operand(subject).item());
        self.open_loop(subject, body);
        if items.is_none() {
            self.operand(subject);
        }
        self.block_with(variable.as_mut().zip(items), body);
        *invariants = self.close_repetition();
    }

    /// Reports a `def` that hides a command which an earlier procedure already calls. In a pipe or
    /// at the prompt, that procedure was compiled before this `def` could be seen.
    fn check_not_called_as_command(&mut self, name: &str, span: crate::text::source::Span) {
        let Some(command) = self.vocabulary.find(name, None) else { return };
        let is_caller = |code: &&std::rc::Rc<crate::lang::code::Code>| {
            code.source.as_ref().is_some_and(|source| source.name == self.script.file.source.name)
                && code.command_ids().any(|id| id == command.id)
        };
        let caller = self
            .definitions
            .procedures
            .values()
            .flatten()
            .find(is_caller)
            .and_then(|code| code.header.as_ref());
        if let Some(caller) = caller.map(|header| header.name.clone()) {
            let problem =
                format!("`{caller}` already calls the built-in `{name}`, and would go on doing so");
            let help = format!("define `{name}` before `{caller}`, or give it another name");
            self.report(Problem::Usage, Error::new(problem).help(help), span);
        }
    }

    fn definition(&mut self, definition: &mut Definition<'a>) {
        let header = ProcedureHeader::of(definition);
        let Definition { name, parameters, body } = definition;
        self.check_not_called_as_command(name.text, name.span);
        let slot = self.definitions.procedure(name.text);
        name.binding = Binding::Procedure(slot);
        let symbol = self.symbol(name, true, Some(&header));
        let all = self.script.procedures.entry(slot).or_default();
        let place = all.len();
        all.push(Procedure { header, lacks_result: false, symbol });

        let outer = mem::take(&mut self.scope);
        self.scope.is_in_def = true;
        self.open_block();
        for (name, default) in parameters.iter_mut() {
            default.iter_mut().for_each(|default| drop(self.operand(default)));
            self.declare(name, Type::Any);
        }
        self.block(body);
        self.close_block();
        self.scope = outer;

        // A procedure whose last call may always fail can be used where a value is wanted. That is
        // a command that never returns, or any other procedure.
        let may_give = |statement: &Statement| match &statement.node {
            StatementKind::Show(Expr { node: ExprKind::Call(call), .. }) => match call.name.binding
            {
                Binding::Command(id) => {
                    matches!(self.vocabulary.signature(id).returns, Returns::Never)
                }
                _ => true,
            },
            _ => false,
        };
        let mut has_result = body.last().is_some_and(may_give);
        for statement in body.iter() {
            statement.walk(&mut |inner| {
                has_result |= matches!(inner.node, StatementKind::Return(Some(_)))
            });
        }
        self.script.procedures.entry(slot).or_default()[place].lacks_result = !has_result;
    }
}

impl ProcedureHeader {
    pub(in crate::lang) fn of(Definition { name, parameters, .. }: &Definition) -> Self {
        Self {
            name: name.text.into(),
            parameters: parameters.iter().map(|(name, _)| name.text.into()).collect(),
            required: parameters.iter().filter(|(_, default)| default.is_none()).count(),
        }
    }
}
