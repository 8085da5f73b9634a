//! Calls of commands and procedures, and pipelines of them.

use super::{Compiler, add};
use crate::error::{Error, Result};
use crate::language::code::Invocation;
use crate::language::instruction::Instruction;
use crate::language::operand::{Operand, Slot};
use crate::language::syntax::ast::{Expr, ExprKind, Led, Stage};
use crate::language::syntax::{Arena, Unread};
use crate::language::value::Value;
use crate::language::{Binder, Body, Expecting, Presence, Shortcut, Signature};
use crate::source::Span;
use smallvec::SmallVec;
use std::rc::Rc;

/// Where a call's result goes.
#[derive(Clone, Copy)]
enum Outlet {
    /// With the place that it is then stored in, if that may hold the first argument.
    Register(Slot, Option<u32>),
    /// It ends a statement in a block.
    Shown,
}

impl<'a> Compiler<'a> {
    /// The command that `words` start with, and its arguments.
    #[inline]
    pub(super) fn command<'w, 'e>(
        &self,
        words: &'w [Expr<'e>],
    ) -> Option<(&'a Rc<Signature>, &'w [Expr<'e>])> {
        let first = words.first()?.word()?;
        // A `def` wins, so that no later built-in command can break a script.
        if self.definitions.procedures.is_declared(first) {
            return None;
        }
        let command = self.vocabulary.find(first, words.get(1).and_then(Expr::word))?;
        Some((command, &words[1 + usize::from(command.name.len() > first.len())..]))
    }

    /// Whether working out `expr` may run statements, which could assign to any global.
    pub(super) fn runs_code(&self, expr: &Expr) -> bool {
        let any = |exprs: &[Expr]| exprs.iter().any(|expr| self.runs_code(expr));
        let call = |words: &[Expr]| match self.command(words) {
            Some((command, arguments)) => matches!(command.body, Body::Hosted) || any(arguments),
            None => true,
        };
        match expr.node {
            ExprKind::Literal(_) | ExprKind::Word(_) | ExprKind::Flag(_) => false,
            ExprKind::Variable(variable) => any(variable.path),
            ExprKind::Interpolation(parts) | ExprKind::List(parts) => any(parts),
            ExprKind::Record(fields) => fields.iter().any(|(_, value)| self.runs_code(value)),
            ExprKind::Member(Led { first, steps }) => self.runs_code(first) || any(steps),
            ExprKind::Not(operand) | ExprKind::Negate(operand) => self.runs_code(operand),
            ExprKind::Chain(Led { first, steps }) => {
                self.runs_code(first) || steps.iter().any(|(_, operand)| self.runs_code(operand))
            }
            ExprKind::Call(words) => call(words),
            ExprKind::Pipeline(Led { first, steps }) => {
                let stage = |stage: &Stage| match stage {
                    Stage::Call(words) => call(words),
                    Stage::Where(test) => self.runs_code(test),
                    Stage::With(with) => self.is_own("with") || any(&[with.name, with.value]),
                };
                self.runs_code(first) || steps.iter().any(stage)
            }
        }
    }

    /// A top-level statement's result is shown only once its changes are stored.
    #[inline]
    pub(super) fn result_of_statement(&mut self, expr: &Expr) -> Slot {
        let to = self.scope.temporary();
        self.code.last_command = self.calls(expr, Outlet::Register(to, None));
        to
    }

    pub(super) fn show(&mut self, expr: &Expr) {
        self.calls(expr, Outlet::Shown);
    }

    pub(super) fn calls_into(&mut self, expr: &Expr, to: Slot, place: Option<u32>) {
        self.calls(expr, Outlet::Register(to, place));
    }

    /// Gives the id of the command that makes the result, if one does.
    #[inline]
    fn calls(&mut self, expr: &Expr, outlet: Outlet) -> Option<usize> {
        match (expr.node, outlet) {
            (ExprKind::Call(words), _) => return self.call(None, words, outlet),
            (ExprKind::Pipeline(pipeline), _) => return self.pipeline(pipeline, expr.span, outlet),
            (_, Outlet::Register(to, _)) => self.value_into(expr, to),
            (_, Outlet::Shown) => {
                let value = self.operand(expr);
                self.deliver(value, outlet, expr.span);
            }
        }
        None
    }

    fn deliver(&mut self, value: Slot, outlet: Outlet, span: Span) {
        match outlet {
            Outlet::Register(to, _) => self.copy(to, value, span),
            Outlet::Shown => _ = self.emit(Instruction::Show { value }, span),
        }
    }

    fn scratch(&mut self, outlet: Outlet) -> Slot {
        match outlet {
            Outlet::Register(to, _) => self.scope.scratch_for(to),
            Outlet::Shown => self.scope.temporary(),
        }
    }

    fn pipeline(
        &mut self,
        Led { first, steps }: &Led<Stage>,
        span: Span,
        last: Outlet,
    ) -> Option<usize> {
        let flow = self.scratch(last);
        let mark = self.scope.mark();
        let mut command = self.calls(first, Outlet::Register(flow, None));
        self.scope.free(mark);
        for (index, stage) in steps.iter().enumerate() {
            let outlet = if index + 1 == steps.len() { last } else { Outlet::Register(flow, None) };
            command = match stage {
                Stage::Call(words) => self.call(Some(flow), words, outlet),
                Stage::Where(test) => {
                    self.filter(flow, test, command, span);
                    self.deliver(flow, outlet, span);
                    None
                }
                Stage::With(with) if self.is_own("with") => {
                    self.call_own(Some(flow), with.spelling, span, outlet);
                    None
                }
                Stage::With(with) => {
                    self.derive(flow, with, command, span);
                    self.deliver(flow, outlet, span);
                    None
                }
            };
            self.scope.free(mark);
        }
        command
    }

    /// Whether the script has a procedure of this name, which then means nothing else.
    pub(super) fn is_own(&self, word: &str) -> bool {
        self.definitions.procedures.is_declared(word)
    }

    pub(super) fn show_own(&mut self, spelling: Unread, span: Span) {
        self.call_own(None, spelling, span, Outlet::Shown);
    }

    fn call_own(&mut self, piped: Option<Slot>, spelling: Unread, span: Span, outlet: Outlet) {
        match spelling.words(&Arena::new()) {
            Ok(words) => _ = self.call(piped, words, outlet),
            Err(error) => self.fail(error, span),
        }
    }

    /// `piped` is the last register in use, and becomes the first argument.
    fn call(&mut self, piped: Option<Slot>, words: &[Expr], outlet: Outlet) -> Option<usize> {
        let name = words[0].span;
        let span = name.to(words[words.len() - 1].span);
        let Some((command, arguments)) = self.command(words) else {
            self.call_procedure(piped, words, span, outlet);
            return None;
        };
        let mut given = SmallVec::<[Operand; 8]>::new();
        let start = self.here();
        if let Err(error) =
            self.bind(command, piped.map(|slot| (slot, name)), arguments, &mut given)
        {
            // No argument of a miswritten call is worked out.
            self.code.instructions.truncate(start as usize);
            self.code.spans.truncate(start as usize);
            self.warn_of_words(arguments);
            self.fail(error.help(format!("usage: {}", command.usage())), span);
            return None;
        }
        let arguments = self.add_operands(&given);
        let place = if let Outlet::Register(_, place) = outlet { place } else { None };
        let call =
            add(&mut self.code.calls, Invocation { command: command.clone(), arguments, place });
        let Outlet::Register(to, _) = outlet else {
            self.emit(Instruction::Perform { call }, span);
            return Some(command.id);
        };
        let skips = self.skips_if_unknown(command, &given);
        if let (Some(Shortcut::Length), [list]) = (command.shortcut, &given[..]) {
            self.emit(Instruction::Length { to, list: list.slot }, span);
        }
        self.emit(Instruction::Invoke { to, call }, span);
        if !skips.is_empty() {
            let done = self.emit(Instruction::Jump { target: 0 }, span);
            self.land(skips);
            let unknown = self.constant(Value::Nothing);
            self.copy(to, unknown, span);
            self.land([done]);
        }
        Some(command.id)
    }

    /// The words that a failed binding never reached may be the reason for it.
    #[cold]
    fn warn_of_words(&mut self, words: &[Expr]) {
        for given in words {
            if let Some(word) = given.word() {
                self.findings.word(word, given.span, self.source);
            }
        }
    }

    #[inline]
    fn bind(
        &mut self,
        command: &Signature,
        piped: Option<(Slot, Span)>,
        words: &[Expr],
        given: &mut SmallVec<[Operand; 8]>,
    ) -> Result<()> {
        let mut binder = Binder::new(command);
        if let Some((slot, span)) = piped {
            given.push(Operand { slot, param: binder.pipe()? as u32, span });
        }
        let mut last_effect = None;
        for (index, word) in words.iter().enumerate() {
            let span = word.span;
            if let ExprKind::Flag(flag) = word.node
                && binder.takes_flags()
            {
                let param = binder.flag(flag).map_err(|error| error.at(span))?;
                let next = words.get(index + 1).map(|next| next.node);
                if command.params[param].presence == Presence::Switch {
                    given.push(Operand {
                        slot: self.constant(true.into()),
                        param: param as u32,
                        span,
                    });
                } else if matches!(next, None | Some(ExprKind::Flag(_))) {
                    return Err(Error::new(format!("`--{flag}` needs a value")).at(span));
                }
                continue;
            }
            let param = binder.value().map_err(|error| error.at(span))?;
            let expecting = command.params[param].expecting;
            if expecting == Expecting::Rows && word.word().is_some() {
                let name = command.name;
                return Err(Error::new(format!("`{name}` needs a list or table piped into it")));
            }
            let mut slot = self.argument(word, expecting);
            let find_last = || words.iter().rposition(|word| self.runs_code(word)).unwrap_or(0);
            if self.is_borrowed(slot) && index < *last_effect.get_or_insert_with(find_last) {
                slot = self.copied(slot, span);
            }
            given.push(Operand { slot, param: param as u32, span });
        }
        binder.finish()?;
        if self.findings.is_checking {
            self.check_arguments(command, given, words);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn argument(&mut self, given: &Expr, expecting: Expecting) -> Slot {
        let Some(word) = given.word() else { return self.operand(given) };
        let constant = self.word(word, given.span, |word| expecting.read(word));
        if self.row.is_some() { self.cell_or(word, constant, given.span) } else { constant }
    }

    #[inline(never)]
    fn call_procedure(&mut self, piped: Option<Slot>, words: &[Expr], span: Span, outlet: Outlet) {
        let procedure = self.definitions.procedures.slot(words[0].word().unwrap_or_default());
        let second = words.get(1).and_then(Expr::word).unwrap_or_default();
        if !self.definitions.procedures.is_defined(procedure) && self.procedure != Some(procedure) {
            let second = self.constant(second.into());
            self.emit(Instruction::Require { procedure, second }, span);
        }
        let first = piped.unwrap_or_else(|| self.scratch(outlet));
        let mut count = u32::from(piped.is_some());
        for word in &words[1..] {
            let to = if count == 0 { first } else { self.scope.temporary() };
            match word.node {
                ExprKind::Word(_) => {
                    let from = self.argument(word, Expecting::Value);
                    self.copy(to, from, word.span);
                    self.scope.free(to.index() + 1);
                }
                _ => self.value_into(word, to),
            }
            count += 1;
        }
        self.findings.call(procedure, second, count as usize, span, self.source);
        self.emit(Instruction::Call { procedure, first, count }, span);
        self.deliver(first, outlet, span);
    }
}
