//! What compiling turns up: warnings always, and when checking, mistakes.

use super::Compiler;
use crate::error::{Error, Kind};
use crate::language::code::Code;
use crate::language::definitions::FOLDER;
use crate::language::operand::Operand;
use crate::language::syntax::ast::{Expr, ExprKind, Literal, Variable};
use crate::language::{Definitions, Expecting, Signature, Vocabulary};
use crate::source::{Source, Span};
use std::rc::Rc;

/// A generated script may have the same fault on every line.
const WARNINGS: usize = 20;
/// Past this many mistakes no more names are judged, since each guess goes through all the others.
const MISTAKES: usize = 100;

#[derive(Default)]
pub struct Findings {
    /// About what runs, but probably not as it was meant.
    pub warnings: Vec<Error>,
    /// How many there have been, including those taken away.
    pub warned: usize,
    /// Whether the latest word with a curly quote had no other to close it.
    is_in_quotes: bool,
    /// Whether all that follows is wanted.
    pub(super) is_checking: bool,
    pub errors: Vec<Error>,
    /// The scripts that were named to be run; `None` where the name is computed.
    pub scripts: Vec<(Option<String>, Span)>,
    /// Whether a script that could not be followed may define anything.
    pub is_open_ended: bool,
    /// Those of the latest statement, outside any `def`.
    pub uses: Uses,
    /// A procedure runs later, so its uses are judged at the end, when all definitions are known.
    late_uses: Uses,
    definitions: foldhash::HashMap<u32, Vec<Rc<Code>>>,
}

/// Names that must be defined by the time that they are reached.
#[derive(Default)]
pub struct Uses {
    variables: Vec<(u32, Span, Rc<Source>)>,
    calls: Vec<ProcedureUse>,
}

/// A call of something that is not a command.
struct ProcedureUse {
    procedure: u32,
    second: String,
    arguments: usize,
    span: Span,
    source: Rc<Source>,
}

impl Findings {
    pub fn for_checking() -> Self {
        Self { is_checking: true, ..Self::default() }
    }

    /// Notes a mistake for each use of what has not been defined so far.
    pub fn judge(&mut self, uses: Uses, definitions: &Definitions, vocabulary: &dyn Vocabulary) {
        for (global, span, source) in uses.variables {
            if self.errors.len() >= MISTAKES {
                return;
            }
            let globals = &definitions.globals;
            if !self.is_open_ended && !globals.is_declared(globals.name(global)) {
                self.errors.push(definitions.unknown_variable(global).at(span).within(&source));
            }
        }
        for ProcedureUse { procedure, second, arguments, span, source } in uses.calls {
            if self.errors.len() >= MISTAKES {
                return;
            }
            let compiled = self.definitions.get(&procedure).into_iter().flatten();
            let earlier = &definitions.procedures.values[procedure as usize];
            let mut known = compiled.chain(earlier).filter_map(|code| code.procedure.as_ref());
            let error = match known.clone().next() {
                None if self.is_open_ended => continue,
                None => definitions.unknown_command(procedure, &second, vocabulary),
                Some(_) if known.any(|known| known.parameters.len() == arguments) => continue,
                Some(first) => first.wrong_count(arguments),
            };
            self.errors.push(error.at(span).within(&source));
        }
    }

    pub fn judge_at_end(&mut self, uses: Uses) {
        self.late_uses.variables.extend(uses.variables);
        self.late_uses.calls.extend(uses.calls);
    }

    /// All mistakes and warnings, in the order of their places.
    pub fn conclude(
        mut self,
        definitions: &Definitions,
        vocabulary: &dyn Vocabulary,
    ) -> Vec<Error> {
        let uses = std::mem::take(&mut self.late_uses);
        self.judge(uses, definitions, vocabulary);
        let mut all = self.errors;
        all.extend(self.warnings);
        all.sort_by_cached_key(|error| {
            let name = error.source.as_ref().map(|source| source.name.clone());
            (name, error.span.map(|span| span.range().start))
        });
        all
    }

    pub(super) fn mistake(&mut self, error: &Error, source: &Rc<Source>) {
        if self.is_checking {
            self.errors.push(error.clone().within(source));
        }
    }

    pub(super) fn variable(&mut self, global: u32, span: Span, source: &Rc<Source>) {
        if self.is_checking {
            self.uses.variables.push((global, span, source.clone()));
        }
    }

    pub(super) fn call(
        &mut self,
        procedure: u32,
        second: &str,
        arguments: usize,
        span: Span,
        source: &Rc<Source>,
    ) {
        if self.is_checking {
            let second = second.into();
            self.uses.calls.push(ProcedureUse {
                procedure,
                second,
                arguments,
                span,
                source: source.clone(),
            });
        }
    }

    pub(super) fn definition(&mut self, procedure: u32, code: &Rc<Code>) {
        if self.is_checking {
            self.definitions.entry(procedure).or_default().push(code.clone());
        }
    }

    /// Warns of the quotes that word processors put in, which are letters like any other here.
    #[inline]
    pub(super) fn word(&mut self, word: &str, span: Span, source: &Rc<Source>) {
        if !word.is_ascii() {
            self.curly_quotes(word, span, source);
        }
    }

    #[cold]
    fn curly_quotes(&mut self, word: &str, span: Span, source: &Rc<Source>) {
        // A lone `’` is an apostrophe.
        let count = word.matches(['“', '”', '„', '‘']).count();
        if count == 0 {
            return;
        }
        // One warning serves for both ends of `“gold coin”`.
        let is_closing = self.is_in_quotes && !word.starts_with(['“', '„', '‘']);
        let is_repeat = self.warnings.iter().any(|warning| {
            warning.span == Some(span)
                && warning.source.as_ref().is_some_and(|own| Rc::ptr_eq(own, source))
        });
        self.is_in_quotes = count == 1 && !is_closing;
        if is_closing || is_repeat {
            return;
        }
        let message = "these curly quotes are taken as part of the word";
        let help =
            "to quote text, use straight quotes: \"…\"; to keep these, put those around them";
        self.warn(Error::of_kind(Kind::Warning, message).help(help).at(span).within(source));
    }

    pub fn warn(&mut self, warning: Error) {
        self.warned += 1;
        match self.warned.cmp(&WARNINGS) {
            std::cmp::Ordering::Less => self.warnings.push(warning),
            std::cmp::Ordering::Equal => {
                self.warnings.push(warning.more_help("no more warnings are shown"))
            }
            std::cmp::Ordering::Greater => {}
        }
    }
}

impl Compiler<'_> {
    /// Tries the arguments that are spelt out, and notes any script that is to be run.
    pub(super) fn check_arguments(
        &mut self,
        command: &Signature,
        given: &[Operand],
        words: &[Expr],
    ) {
        for Operand { slot, param, span } in given {
            let param = &command.params[*param as usize];
            let constant = slot.is_constant().then(|| &self.code.constants[slot.index()]);
            if let Some(Err(error)) = constant.map(param.check) {
                self.findings.mistake(&error.at(*span), self.source);
            }
            if param.expecting == Expecting::Script {
                let word = words.iter().find(|word| word.span == *span);
                let path = constant.map(ToString::to_string).or_else(|| self.beside_script(word?));
                self.findings.scripts.push((path, *span));
            }
        }
    }

    /// `$script_dir/…` as a relative path, since those start from the script's folder anyway.
    fn beside_script(&self, path: &Expr) -> Option<String> {
        let ExprKind::Interpolation([folder, rest]) = path.node else { return None };
        match (folder.node, rest.node) {
            (
                ExprKind::Variable(Variable { name, path: [] }),
                ExprKind::Literal(Literal::Text(rest)),
            ) if name.node == FOLDER && self.scope.find(FOLDER).is_none() => {
                Some(format!(".{rest}"))
            }
            _ => None,
        }
    }
}
