//! Resolving pipelines, and calls of commands and procedures.

use super::binder::Binder;
use super::misplaced::Positionals;
use super::rows::InPipeline;
use super::types::Type;
use super::{Awaited, CallSite, Problem, Run, Target, UseKind, Walker};
use crate::error::{Error, Result};
use crate::lang::definitions::FOLDER;
use crate::lang::operand::{Operand, Slot};
use crate::lang::syntax::ast::{
    Binding, CallExpr, Chain, Expr, ExprKind, Literal, Stage, Variable,
};
use crate::lang::value::{Value, ops::Op};
use crate::lang::{
    Arguments, Body, Effects, Expecting, Param, Presence, ProcedureHeader, Returns, Signature,
};
use crate::text::source::Span;
use smallvec::SmallVec;
use std::mem;

impl<'r, 'a> Walker<'_, 'r, 'a> {
    pub(super) fn pipeline(
        &mut self,
        Chain { first, steps }: &mut Chain<'a, Stage<'a>>,
        is_used: bool,
    ) -> Type {
        let mut kind = self.in_pipeline(InPipeline::WithoutRows, |this| this.operand(first));
        let count = steps.len();
        for (number, stage) in (1..).zip(steps.iter_mut()) {
            kind = match stage {
                Stage::Call(call) => {
                    let has_rows = |command: &Signature| {
                        command.takes_rows()
                            || command.params.iter().any(|it| it.expecting == Expecting::Column)
                    };
                    let place = if self.command(call.node).is_some_and(has_rows) {
                        InPipeline::WithRows
                    } else {
                        InPipeline::WithoutRows
                    };
                    self.in_pipeline(place, |this| {
                        this.call(call.node, call.span, Some(kind), is_used || number < count)
                    })
                }
                Stage::Rows(stage) => self.row_stage(stage, kind),
            };
        }
        kind
    }

    /// The command that an unresolved call names. None if there is none, or if a `def` hides it.
    pub(super) fn command(&self, call: &CallExpr<'a>) -> Option<&'r Signature> {
        let command =
            self.vocabulary.find(call.name.text, call.arguments.first().and_then(Expr::word))?;
        // A procedure's body runs later, so inside it even a `def` further down the file hides the
        // command.
        let is_hidden = self.script.procedure(self.definitions, call.name.text).is_some()
            || (self.scope.is_in_def && self.script.will_define(call.name.text));
        (!is_hidden).then_some(command)
    }

    pub(super) fn call(
        &mut self,
        call: &mut CallExpr<'a>,
        span: Span,
        piped: Option<Type>,
        is_used: bool,
    ) -> Type {
        let is_piped = piped.is_some();
        self.focus(call.name.span, |_| Awaited::Command { group: "".into(), is_piped });
        let command = self.command(call);
        let kind = match command {
            Some(command) => self.command_call(command, call, span, piped, is_used),
            None => self.procedure_call(call, span, is_piped, is_used),
        };
        let effects = command.map_or(Effects::Any, Signature::effects);
        self.scope.repetitions.iter_mut().for_each(|repetition| repetition.call(effects));
        kind
    }

    /// The header of the procedure's latest definition.
    fn header(&self, procedure: u32) -> Option<&ProcedureHeader> {
        let own = self.script.procedures.get(&procedure).and_then(|all| Some(&all.last()?.header));
        own.or_else(|| self.definitions.procedures[procedure as usize].as_ref()?.header.as_ref())
    }

    #[inline(never)]
    fn procedure_call(
        &mut self,
        call: &mut CallExpr<'a>,
        span: Span,
        is_piped: bool,
        is_used: bool,
    ) -> Type {
        let is_known = self.script.procedure(self.definitions, call.name.text).is_some();
        let slot = self.definitions.procedure(call.name.text);
        call.name.binding = Binding::Procedure(slot);
        let latest = self.script.procedures.get(&slot).and_then(|all| all.last());
        self.refer(
            call.name.span,
            latest
                .and_then(|it| it.symbol)
                .map(Target::Symbol)
                .or(is_known.then_some(Target::Earlier)),
        );
        let second = call.arguments.first().and_then(Expr::word).unwrap_or_default();
        let count = call.arguments.len() + usize::from(is_piped);
        if !matches!(self.script.check_call(self.definitions, slot, count, is_used), Some(Ok(()))) {
            self.require(
                UseKind::Call { slot, name: call.name.span, second: second.into(), count, is_used },
                span,
            );
        }
        for (place, argument) in (usize::from(is_piped)..).zip(call.arguments.iter_mut()) {
            if !is_known && place == usize::from(is_piped) {
                self.focus(argument.span, |_| Awaited::Command {
                    group: call.name.text.into(),
                    is_piped,
                });
            }
            let named = argument.word().and_then(|word| word.split_once('='));
            if named.is_some_and(|(name, _)| {
                self.header(slot).is_some_and(|it| it.parameters.iter().any(|own| own == name))
            }) {
                self.bare_word(argument, "the values alone, in the order of the parameters");
            }
            self.argument(argument, Expecting::Value);
            if self.has_cursor(argument.span) {
                let header = self.header(slot);
                let remaining =
                    header.and_then(|it| it.parameters.get(place..)).unwrap_or_default();
                self.focus_in(argument.span, CallSite::Procedure(remaining.into()));
            }
        }
        Type::Any
    }

    fn command_call(
        &mut self,
        command: &'r Signature,
        call: &mut CallExpr<'a>,
        span: Span,
        piped: Option<Type>,
        is_used: bool,
    ) -> Type {
        let mut words = mem::take(&mut call.arguments);
        if command.name.len() > call.name.text.len() {
            call.name.span = call.name.span.to(words[0].span);
            words = &mut words[1..];
        }
        self.refer(call.name.span, Some(Target::Command(command.id)));
        // A script that gives a default for a record's field may go on to read that field, so the
        // record's type is no longer certain.
        if let [
            Expr { node: ExprKind::Variable(record), .. },
            ..,
            Expr { node: ExprKind::Flag("default"), .. },
            _,
        ] = words
        {
            self.forget_type(record.name.text);
        }
        self.definitions.is_any_shared |= command.calls_back && self.scope.is_in_def;
        let is_typed = matches!(command.returns, Returns::Derived | Returns::Checked(_))
            || is_used
            || self.script.index.is_some();
        let mut binder = Binder::new(command);
        // `parameters` has the index of each argument's parameter. `kinds` has each argument's
        // type, but only if the type of the result is needed.
        let (mut parameters, mut kinds) = (SmallVec::<[u8; 8]>::new(), Vec::new());
        let (mut mistake, is_piped) = (None, piped.is_some());
        if let Some(kind) = piped {
            match binder.pipe() {
                Ok(param) => parameters.push(param as u8),
                Err(error) => mistake = Some(error),
            }
            kinds.extend(is_typed.then_some((kind, call.name.span)));
        }
        let (mut previous, earlier) = (None, self.script.diagnostics.len());
        let (mut index, mut kept) = (0, 0);
        while let [word, later @ ..] = &mut words[index..] {
            let (span, text) = (word.span, word.word());
            let site = self.has_cursor(span).then(|| CallSite::Command {
                id: command.id,
                open_flag: binder.open_flag(),
                remaining: binder.remaining().collect(),
                previous: previous.map(Into::into),
                columns: kinds.first().map(|(kind, _)| kind.columns()).unwrap_or_default(),
            });
            match parameter(&mut binder, command, word, later.first()) {
                Ok(Some(param)) => {
                    let count = if command.params[param].takes_columns() {
                        self.split_names(&mut words, index)
                    } else {
                        1
                    };
                    for _ in 0..count {
                        let kind = self.bind_argument(
                            command,
                            param,
                            &mut words[index],
                            Before { has_values: !parameters.is_empty(), is_piped },
                            is_typed,
                        );
                        kinds.extend(kind.map(|kind| (kind, words[index].span)));
                        parameters.push(param as u8);
                        if kept < index {
                            words.swap(kept, index);
                        }
                        (index, kept) = (index + 1, kept + 1);
                    }
                }
                Ok(None) => index += 1,
                Err(error) => {
                    self.argument(word, Expecting::Choice);
                    mistake.get_or_insert(error);
                    index += 1;
                }
            }
            if let Some(site) = site {
                self.focus_in(span, site);
            }
            previous = text;
        }
        let lacks_arguments = mistake.is_none();
        if let Some(error) = mistake.or_else(|| binder.finish().err()) {
            // Drop the errors about this call's values. The words may have reached the wrong
            // parameters, and would then not fit them.
            let mut own = self.script.diagnostics.split_off(earlier);
            own.retain(|found| found.problem != Problem::Argument);
            self.script.diagnostics.append(&mut own);
            let given = Positionals::of(command, &parameters, &words[..kept]);
            let error = match given.reading(&self.script.file.source.text) {
                Some(reading) if lacks_arguments => error.noting(reading),
                _ => error,
            };
            return self.report(Problem::Usage, error.help(command.usage_help()), span);
        }
        if let Some(found) = self.script.diagnostics[earlier..].first_mut()
            && found.problem == Problem::Argument
        {
            let given = Positionals::of(command, &parameters, &words[..kept]);
            if let Some(call) = given.in_another_order(span, &self.script.file.source.text) {
                found.error = found.error.clone().instead_help(format!("did you mean `{call}`?"));
            }
        }
        call.name.binding = Binding::Command(command.id);
        call.parameters = self.arena.alloc_slice_fill_iter(parameters.iter().copied());
        call.arguments = &mut words[..kept];
        if is_piped && self.row().is_some() {
            self.guard_default(command, call);
        }
        if is_typed { self.result(command, call, &kinds, span) } else { Type::Any }
    }

    /// Makes it an error for a call with `--default` to name a column of the current row as a bare
    /// word.
    ///
    /// In `with price ($prices | get item --default 0)`, `item` is a field of `$prices`. If the row
    /// has a column `item`, the user more likely meant its cell, and the default would hide the
    /// mistake.
    fn guard_default(
        &self,
        command: &Signature,
        CallExpr { parameters, arguments, .. }: &mut CallExpr<'a>,
    ) {
        let params = || parameters[1..].iter().map(|&index| &command.params[usize::from(index)]);
        if params().any(|param| param.name == "--default") {
            for (given, _) in arguments
                .iter_mut()
                .zip(params())
                .filter(|(_, it)| it.expecting == Expecting::Column)
            {
                if let Some(Literal::Text(name)) = given.literal()
                    && !self.script.file.source.text[given.span.range()].starts_with(['"', '\''])
                {
                    given.node = ExprKind::NoColumn(name);
                }
            }
        }
    }

    /// Splits a bare word such as `a,b` at `index` into one word for each name. Returns the number
    /// of words that it became.
    fn split_names(&self, words: &mut &'a mut [Expr<'a>], index: usize) -> usize {
        let Some(names) =
            words[index].word().filter(|it| it.contains(',') && it.contains(|c| c != ','))
        else {
            return 1;
        };
        let start = words[index].span.range().start;
        let parts = names.split(',').filter(|name| !name.is_empty()).map(|name| {
            let start = start + (name.as_ptr().addr() - names.as_ptr().addr());
            Expr { node: ExprKind::Word(name), span: Span::new(start, start + name.len()) }
        });
        let mut all: Vec<_> = words.iter_mut().map(mem::take).collect();
        all.splice(index..=index, parts);
        let count = all.len() + 1 - words.len();
        *words = self.arena.alloc_slice_fill_iter(all);
        count
    }

    /// Resolves and checks one argument. Returns the argument's type if `is_typed` is set.
    #[inline(always)]
    fn bind_argument(
        &mut self,
        command: &Signature,
        index: usize,
        given: &mut Expr<'a>,
        before: Before,
        is_typed: bool,
    ) -> Option<Type> {
        let param = &command.params[index];
        let is_plain = param.expecting == Expecting::Text
            && matches!(command.body, Body::Hosted)
            && !param.takes_many();
        let kind = match given.node {
            ExprKind::Word(word) if is_plain && self.row().is_none() => {
                given.node = ExprKind::Literal(Expecting::Text.read(word));
                None
            }
            ExprKind::Literal(_) if is_plain && !is_typed => None,
            _ => Some(self.any_argument(command, index, given, before)),
        };
        let takes_anything = matches!(param.expecting, Expecting::Shown);
        if !takes_anything
            && let Some(Err(error)) = given.literal().map(|literal| (param.check)(&literal.value()))
        {
            self.report(Problem::Argument, error, given.span);
        }
        let spelt = || given.literal().filter(|_| param.expecting != Expecting::Value);
        is_typed.then(|| {
            spelt().map_or(kind.unwrap_or_default(), |literal| Type::Like(literal.value()))
        })
    }

    #[inline(never)]
    fn any_argument(
        &mut self,
        command: &Signature,
        index: usize,
        given: &mut Expr<'a>,
        before: Before,
    ) -> Type {
        let param = &command.params[index];
        let is_subject = index == 0 && !matches!(command.body, Body::Hosted) && !param.takes_many();
        if param.expecting == Expecting::Column
            && let Some(kind) = self.own_column(command, given, before.is_piped)
        {
            return kind;
        }
        self.read_range(given, param.expecting);
        let kind = match (param.expecting, &given.node) {
            (_, &ExprKind::Word(word))
                if self.row().is_none() && is_subject && self.is_variable(word) =>
            {
                self.bare_word(given, &format!("`${word}` for the variable"))
            }
            (Expecting::Rows, ExprKind::Word(_)) if self.row().is_none() => {
                let error =
                    Error::new(format!("`{}` needs a list or table piped into it", command.name));
                given.node = ExprKind::Error;
                self.report(
                    Problem::Usage,
                    error.help(format!(
                        "usage: {}, as in `[1, 2] | {}`",
                        command.usage(),
                        command.name
                    )),
                    given.span,
                )
            }
            (_, &ExprKind::Word(word))
                if param.takes_many()
                    && let Some(cure) = shell_cure(word) =>
            {
                self.bare_word(given, cure)
            }
            (expecting, _) => self.argument(given, expecting),
        };
        match param.expecting {
            Expecting::Shown if before.has_values => self.must_be_set(given, &kind),
            Expecting::Path | Expecting::Script => self.note_file(param, given),
            _ => {}
        }
        kind
    }

    /// Turns a bare `1..6` or `1..$n` into a range, as in an expression, if the parameter takes
    /// rows or any value.
    fn read_range(&self, given: &mut Expr<'a>, expecting: Expecting) {
        let span = given.span;
        let end = |text: &'a str| {
            let literal =
                Some(Literal::number_or_text(text)).filter(|it| matches!(it, Literal::Int(_)))?;
            Some(Expr { node: ExprKind::Literal(literal), span })
        };
        let dots = |part: &Expr<'a>| {
            if let Some(Literal::Text(text)) = part.literal() {
                text.split_once("..")
            } else {
                None
            }
        };
        let is_bare =
            || !self.script.file.source.text[span.range()].starts_with(['"', '“', '”', '(']);
        let ends = match &mut given.node {
            _ if !matches!(expecting, Expecting::Value | Expecting::Rows) => None,
            ExprKind::Word(word) => {
                word.split_once("..").and_then(|(first, last)| end(first).zip(end(last)))
            }
            ExprKind::Text(parts) if is_bare() => match &mut parts[..] {
                [text, last] if let Some((first, "")) = dots(text) => {
                    end(first).map(|first| (first, mem::take(last)))
                }
                [first, text] if let Some(("", last)) = dots(text) => {
                    end(last).map(|last| (mem::take(first), last))
                }
                [first, text, last] if dots(text) == Some(("", "")) => {
                    Some((mem::take(first), mem::take(last)))
                }
                _ => None,
            },
            _ => None,
        };
        if let Some((first, last)) = ends {
            let steps = self.arena.alloc_slice_fill_iter([(Op::Range, last)]);
            given.node = ExprKind::Binary(self.arena.alloc(Chain { first, steps }));
        }
    }

    pub(super) fn argument(&mut self, given: &mut Expr<'a>, expecting: Expecting) -> Type {
        self.read_range(given, expecting);
        let Some(word) = given.word() else { return self.expression(given) };
        if self.row().is_some()
            && let Some(kind) = self.argument_in_rows(given, word, expecting)
        {
            return kind;
        }
        let literal = expecting.read(word);
        given.node = ExprKind::Literal(literal);
        if expecting == Expecting::Value { Type::of_literal(literal) } else { Type::Any }
    }

    fn note_file(&mut self, param: &Param, given: &Expr<'a>) {
        let spelt = |part: &Expr| part.literal().map(|literal| literal.value().to_string());
        let (path, ending) = match &given.node {
            // A relative path already starts from the script's own folder, so `.` can stand for the
            // folder variable.
            ExprKind::Text(
                [Expr { node: ExprKind::Variable(Variable { name, path: [] }), .. }, rest],
            ) if name.text == FOLDER
                && !self.scope.is_in_def
                && matches!(name.binding, Binding::Global { .. }) =>
            {
                (spelt(rest).map(|rest| format!(".{rest}")), spelt(rest))
            }
            ExprKind::Text([.., last]) => {
                (None, spelt(last).filter(|last| last.contains(['/', '\\'])))
            }
            _ => (spelt(given), spelt(given)),
        };
        let name =
            ending.as_deref().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
        if param.expecting == Expecting::Path {
            self.script.files.insert(name.into());
        } else {
            // A relative path starts from the running script. For a `def` in a library, that is
            // another script, so the path is not known here.
            let is_lent = self.scope.is_in_def && self.script.file.run.is_some();
            let path = path.filter(|_| !self.script.files.contains(name) && !is_lent);
            let may_be_written = self.script.files.contains("");
            self.script.runs.push(Run {
                path,
                argument: given.span,
                timing: self.timing,
                may_be_written,
            });
            self.script.era += 1;
        }
    }

    /// The type of a command's result.
    fn result(
        &mut self,
        command: &Signature,
        CallExpr { parameters, arguments, .. }: &CallExpr<'a>,
        kinds: &[(Type, Span)],
        span: Span,
    ) -> Type {
        let param = |index: &u8| &command.params[usize::from(*index)];
        let mut constants: Vec<_> = kinds.iter().map(|(kind, _)| kind.guess().clone()).collect();
        let places = parameters.iter().zip(kinds).enumerate();
        let given: Vec<_> = places
            .map(|(index, (&param, (_, span)))| Operand::new(Slot::constant(index), param, *span))
            .collect();
        let mut is_sure = kinds.iter().all(|(kind, _)| !kind.sample().is_nothing());
        let outcome = match (&command.returns, &command.body) {
            (Returns::Like(sample), _) => {
                is_sure = parameters.iter().all(|index| param(index).presence != Presence::Switch);
                sample(&Arguments {
                    given: &given,
                    constants: &constants,
                    values: &[],
                    is_gathered: false,
                })
                .or(Ok(Value::Nothing))
            }
            (Returns::Guessed(sample), _)
                if self.script.index.as_ref().is_some_and(|it| it.cursor.is_some()) =>
            {
                let arguments = Arguments {
                    given: &given,
                    constants: &constants,
                    values: &[],
                    is_gathered: false,
                };
                return sample(&arguments).map_or(Type::Any, Type::Roughly);
            }
            (Returns::Derived | Returns::Checked(_), body)
                if constants.first().is_some_and(|subject| !subject.is_nothing()) =>
            {
                // A sample list has only its first item, and a computed name could be any name. So
                // the type is unknown unless every column is named by literal text.
                let is_name = |given: &Expr| matches!(given.literal(), Some(Literal::Text(name)) if name.parse::<i64>().is_err());
                let mut named = parameters.iter().rev().zip(arguments.iter().rev());
                if named.any(|(index, given)| {
                    param(index).expecting == Expecting::Column && !is_name(given)
                }) {
                    return Type::Any;
                }
                let mut subject = constants[0].clone();
                constants
                    .iter_mut()
                    .filter(|it| it.is_nothing())
                    .for_each(|unknown| *unknown = Value::Int(1));
                let arguments = Arguments {
                    given: &given,
                    constants: &constants,
                    values: &[],
                    is_gathered: false,
                };
                match body {
                    _ if let Returns::Checked(sample) = &command.returns => sample(&arguments),
                    Body::Pure(function) => function(&arguments),
                    Body::InPlace { change, .. } => {
                        change(&mut subject, &arguments).map(|()| subject)
                    }
                    Body::Hosted => return Type::Any,
                }
            }
            _ => return Type::Any,
        };
        // An unknown argument for a text parameter, such as a count of rows, does not affect the
        // result's columns.
        let is_count = |(index, (kind, _)): (&u8, &(Type, Span))| {
            !kind.sample().is_nothing() || param(index).expecting == Expecting::Text
        };
        match outcome {
            Ok(Value::List(list)) if list.items().iter().all(Value::is_nothing) => Type::Any,
            Ok(sample)
                if is_sure
                    || (matches!(command.returns, Returns::Derived)
                        && parameters.iter().zip(kinds).all(is_count)) =>
            {
                Type::Like(sample)
            }
            Ok(sample) => Type::Roughly(sample),
            Err(error) if is_sure => self.report(Problem::Type, error, span),
            Err(_) => Type::Any,
        }
    }
}

/// What comes before an argument in its call.
#[derive(Clone, Copy)]
struct Before {
    has_values: bool,
    is_piped: bool,
}

/// The index of the parameter that `word` gives a value for. Returns `None` if `word` is a flag
/// whose value is `next`.
fn parameter(
    binder: &mut Binder,
    command: &Signature,
    word: &mut Expr,
    next: Option<&Expr>,
) -> Result<Option<usize>> {
    let span = word.span;
    let ExprKind::Flag(flag) = word.node else {
        let param = binder.value().map_err(|error| match word.word().and_then(shell_cure) {
            Some(cure) => error.instead_help(format!("write {cure}")).at(span),
            None => error.at(span),
        })?;
        return Ok(Some(param));
    };
    if !binder.takes_flags() {
        return binder.value().map(Some).map_err(|error| error.at(span));
    }
    let param = binder.flag(flag).map_err(|error| error.at(span))?;
    if command.params[param].presence == Presence::Switch {
        word.node = ExprKind::Literal(Literal::Bool(true));
        Ok(Some(param))
    } else if next.is_none_or(|next| matches!(next.node, ExprKind::Flag(_))) {
        Err(Error::new(format!("`--{flag}` needs a value")).at(span))
    } else {
        Ok(None)
    }
}

/// If `word` has a special meaning in a shell, returns what to write in oddlot instead.
pub(super) fn shell_cure(word: &str) -> Option<&'static str> {
    match word.as_bytes() {
        b">&2" | b"1>&2" => Some("`warn …` for standard error"),
        b"$@" | b"$*" | b"$#" => Some("`$args` for a script's arguments"),
        b"$?" => Some("`try { … } catch { … }` to see whether a command fails"),
        b"&&" => Some("`;`, since a script stops at its first failure"),
        [b'2', b'>', ..] => Some("`try { … }` to go on after a failure"),
        b">" | b">>" | [b'>', b'/' | b'a'..=b'z', ..] | [b'>', b'>', b'/' | b'a'..=b'z', ..] => {
            Some("`| write FILE` for a file")
        }
        _ => None,
    }
}
