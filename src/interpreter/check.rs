//! Finding mistakes in a script without running it.

use super::code::{Call, Expr, ExprKind, Procedure, Target};
use super::compile::Compiler;
use super::{Interpreter, script};
use crate::error::Error;
use crate::files::disk;
use crate::source::{Source, Span};
use crate::{syntax, value::Value};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// What compiling turned up. Uses of names are judged at the end, when all definitions are known.
#[derive(Default)]
pub struct Findings {
    pub errors: Vec<Error>,
    pub variables: Vec<(usize, Span, Rc<Source>)>,
    pub calls: Vec<Use>,
    pub definitions: Vec<Rc<Procedure>>,
    /// The scripts that the latest statement runs; `None` where the name is computed.
    scripts: Vec<(Option<PathBuf>, Span)>,
    /// Whether a script that could not be followed may define anything.
    is_open_ended: bool,
}

/// A call of something that is not a built-in command.
pub struct Use {
    pub slot: usize,
    pub second: String,
    pub args: usize,
    pub span: Span,
    pub source: Rc<Source>,
}

impl Compiler<'_> {
    /// Tries the arguments that are spelt out.
    pub fn check_call(&mut self, call: &Call) {
        let Target::Command(command) = &call.target else { return };
        let constant = |arg: &super::code::Arg| match &arg.value.as_ref()?.kind {
            ExprKind::Constant(value) => Some(value.clone()),
            _ => None,
        };
        for arg in &call.args {
            if let Some(Err(error)) =
                constant(arg).map(|value| (command.params[arg.param].check)(&value))
            {
                self.mistake(error.at(arg.span));
            }
        }
        if let (Some(findings), "run", Some(file)) =
            (&mut self.findings, command.name, call.args.first())
        {
            // Paths start from the script's folder anyway.
            let path = match file.value.as_ref().map(|path| &path.kind) {
                Some(ExprKind::Text(parts)) => match &parts[..] {
                    [
                        ..,
                        Expr { kind: ExprKind::Global(slot), .. },
                        Expr { kind: ExprKind::Constant(rest), .. },
                    ] if self.oddlot.globals.name(*slot) == script::FOLDER
                        && parts[..parts.len() - 2].iter().all(is_empty_text) =>
                    {
                        Some(format!(".{rest}"))
                    }
                    _ => None,
                },
                _ => constant(file).map(|path| path.to_string()),
            };
            findings.scripts.push((path.map(Into::into), file.span));
        }
    }
}

fn is_empty_text(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Constant(Value::Text(text)) if text.is_empty())
}

impl Interpreter {
    /// Every mistake that can be found in a script and those that it runs.
    pub fn check(&mut self, path: &Path) -> Vec<Error> {
        let mut findings = Findings::default();
        if let Err(error) = self.check_file(path, &mut findings, &mut Vec::new()) {
            findings.errors.push(error);
        }
        let Findings { mut errors, variables, calls, definitions, is_open_ended, .. } = findings;
        for (slot, span, source) in variables {
            if !is_open_ended && !self.globals.is_declared(self.globals.name(slot)) {
                errors.push(self.unknown_variable(slot, span).within(&source));
            }
        }
        let mut by_name = foldhash::HashMap::<&str, Vec<_>>::default();
        definitions
            .iter()
            .for_each(|procedure| by_name.entry(&procedure.name).or_default().push(procedure));
        for Use { slot, second, args, span, source } in calls {
            let error = match by_name.get(self.procedures.name(slot)) {
                None => (!is_open_ended).then(|| self.unknown_command(slot, &second)),
                Some(all)
                    if all.iter().any(|procedure| procedure.check_arguments(args).is_ok()) =>
                {
                    None
                }
                Some(all) => all[0].check_arguments(args).err(),
            };
            errors.extend(error.map(|error| error.at(span).within(&source)));
        }
        errors.sort_by_cached_key(|error| {
            (error.source.as_ref().map(|s| s.name.clone()), error.span.map(|s| s.range().start))
        });
        errors
    }

    fn check_file(
        &mut self,
        path: &Path,
        findings: &mut Findings,
        visited: &mut Vec<PathBuf>,
    ) -> Result<(), Error> {
        let identity = script::identity(path);
        if visited.contains(&identity) {
            return Ok(());
        }
        visited.push(identity);
        let source = script::load(path)?;
        // After a syntax error, what the rest of the file defines is unknown.
        script::check_syntax(&source).inspect_err(|_| findings.is_open_ended = true)?;
        for statement in syntax::statements(&source.text).flatten() {
            Compiler::new(self, &source, Some(findings)).top_level(statement.into_statement());
            for (file, span) in std::mem::take(&mut findings.scripts) {
                let file = file
                    .map(|file| disk::folder_of(path).join(file))
                    .filter(|_| visited.len() < script::DEPTH);
                findings.is_open_ended |= file.is_none();
                if let Some(Err(error)) = file.map(|file| self.check_file(&file, findings, visited))
                {
                    findings.errors.push(error.at(span).within(&source));
                }
            }
        }
        Ok(())
    }
}
