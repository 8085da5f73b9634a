//! Parses statements and blocks.

use super::ast::{
    Block, Branch, Definition, Expr, ExprKind, Loop, Name, Statement, StatementKind, Try,
};
use super::parser::{Class, Context, Parser};
use super::tokens::{self, at_end};
use crate::error::{Error, FailureKind};
use crate::lang::value::ops::Op;
use crate::limits;
use crate::text::source::Span;

/// Whether `word` belongs to the grammar, and so cannot name a procedure.
#[rustfmt::skip]
pub(super) fn is_keyword(word: &str) -> bool {
    // A match on bytes branches on the first byte. A match on strings would compare each in turn.
    matches!(
        word.as_bytes(),
        b"let" | b"if" | b"else" | b"for" | b"in" | b"while" | b"break" | b"continue" | b"def"
            | b"return" | b"assert" | b"try" | b"catch" | b"expect-error" | b"expect-exit"
            | b"transaction" | b"test" | b"where" | b"with" | b"and" | b"or" | b"not" | b"true" | b"false" | b"nothing"
    )
}

impl<'a> Parser<'a, '_> {
    /// Parses the next top-level statement, or returns None at the end of the text. It never asks a
    /// pipe for a line in order to start a statement.
    pub fn next_statement(&mut self) -> Option<Statement<'a>> {
        while !self
            .rest
            .as_bytes()
            .first()
            .is_some_and(|byte| matches!(byte, b'$'..=b':' | b'<'..=b'~'))
        {
            if !matches!(self.rest.as_bytes(), [] | [b'\n', ..]) {
                self.skip_blanks();
            }
            match self.rest.as_bytes().first()? {
                b'\n' | b'\r' | b';' => self.rest = &self.rest[1..],
                _ => break,
            }
        }
        Some(self.statement())
    }

    fn statement(&mut self) -> Statement<'a> {
        let start = self.offset();
        let was_failing = std::mem::take(&mut self.is_failing);
        let kind = match tokens::command_name(self.rest) {
            Ok((_, word)) if is_keyword(word) => self.keyword_statement(word),
            Ok(_) => StatementKind::Show(self.command_pipeline()),
            Err(_) => self.plain_statement(),
        };
        let statement = self.spanned(start, kind);
        self.skip_space();
        if !matches!(self.rest.as_bytes(), [] | [b'\n' | b'\r' | b';' | b'}', ..]) {
            self.stray("the end of the statement");
        }
        if self.is_failing {
            self.skip_rest_of_line("");
        }
        self.is_failing = was_failing;
        self.check_length(start);
        statement
    }

    pub(super) fn check_length(&mut self, start: usize) {
        if self.offset() - start > limits::STATEMENT {
            let message =
                format!("this statement is longer than {}", limits::size(limits::STATEMENT));
            let error = Error::of_kind(FailureKind::Syntax, message);
            self.give_up(error.at(Span::new(start, start + 1)));
        }
    }

    #[inline(never)]
    fn keyword_statement(&mut self, word: &'a str) -> StatementKind<'a> {
        if matches!(word, "not" | "true" | "false" | "nothing") {
            return self.plain_statement();
        }
        let start = self.offset();
        self.take(tokens::command_name);
        self.classify(start, Class::Keyword);
        let span = self.span_from(start);
        self.skip_space();
        let (problem, help) = match word {
            "let" => return self.let_statement(),
            "if" => return StatementKind::If(self.branches(Self::block)),
            "for" => return self.for_statement(),
            "while" => {
                let condition = self.expression();
                return self.loop_body(None, condition);
            }
            "def" => return self.def_statement(),
            "try" => return self.try_statement(),
            "assert" => return self.assert_statement(),
            "expect-error" => {
                let text = self.unless_block(|this| this.arena.alloc(this.argument()));
                return StatementKind::ExpectError(text, self.block());
            }
            "expect-exit" if !at_end(self.rest) && !self.rest.starts_with('{') => {
                return StatementKind::ExpectExit(self.arena.alloc(self.argument()), self.block());
            }
            "transaction" => return StatementKind::Transaction(self.block()),
            "test" if !at_end(self.rest) && !self.rest.starts_with('{') => {
                let name = self.arena.alloc(self.argument());
                let context = Context { in_def: false, in_loop: false, ..self.context };
                return StatementKind::Case(name, self.within(context, Self::block));
            }
            "break" if self.context.in_loop => return StatementKind::Break,
            "continue" if self.context.in_loop => return StatementKind::Continue,
            "return" if self.context.in_def || self.context.is_skipping => {
                return StatementKind::Return(
                    (!at_end(self.rest)).then(|| self.arena.alloc(self.value())),
                );
            }
            "expect-exit" => ("needs a status", "write `expect-exit 3 { … }`"),
            "test" => ("needs a name", "write `test \"NAME\" { … }`"),
            "break" | "continue" => {
                ("only works inside `for` or `while`", "take it out, or put it in a loop")
            }
            "return" => (
                "only works inside a `def`",
                "`exit` ends the whole program; to skip the rest of a script, use `if`",
            ),
            "else" | "catch" => {
                ("has no block before it", "put it on the line of the closing brace")
            }
            "where" | "with" => {
                ("needs rows piped into it", "write `car list | where price < 5000`")
            }
            _ => ("needs a value before it", "put it at the end of the line above"),
        };
        self.fail_at::<()>(span, format!("`{word}` {problem}"), help);
        StatementKind::Error
    }

    /// Parses an expression or an assignment.
    fn plain_statement(&mut self) -> StatementKind<'a> {
        if self.rest.starts_with(['}', '|']) {
            let error = match self.rest.starts_with('}') {
                true => self.error("this `}` closes nothing"),
                false => self
                    .error("this `|` has nothing before it")
                    .help("put it at the end of the line above"),
            };
            self.fail::<()>(error);
            self.sign("}");
            return StatementKind::Error;
        }
        let shown = self.piped_expression();
        let signs = [
            ("=", None),
            ("+=", Some(Op::Add)),
            ("-=", Some(Op::Subtract)),
            ("*=", Some(Op::Multiply)),
            ("/=", Some(Op::Divide)),
        ];
        let sign = signs.into_iter().find(|(sign, _)| self.rest.starts_with(sign));
        match (shown, sign) {
            (Expr { node: ExprKind::Variable(target), .. }, Some((sign, op))) => {
                self.sign(sign);
                self.skip_space();
                StatementKind::Assign(target, op, self.arena.alloc(self.value()))
            }
            (shown, _) => StatementKind::Show(shown),
        }
    }

    pub(super) fn block(&mut self) -> Block<'a> {
        self.skip_space();
        if !self.rest.starts_with('{') {
            self.stray("`{`");
            self.skip_rest_of_line("{");
            if !self.rest.starts_with('{') {
                return &mut [];
            }
        }
        let start = self.offset();
        self.bracketed("}", |this| {
            let mut statements = Vec::new();
            while !this.rest.is_empty() && !this.rest.starts_with('}') {
                if !this.sign(";") {
                    statements.push(this.statement());
                }
                this.check_length(start);
                this.skip_lines();
            }
            this.keep(statements)
        })
    }

    fn variable_name(&mut self) -> Name<'a> {
        if self.rest.starts_with('$') {
            let error = self.error("a variable is declared without `$`");
            self.fail::<()>(error.help("write `let n = 1`, and then use it as `$n`"));
            self.sign("$");
        }
        let start = self.offset();
        let name = self
            .take(tokens::identifier)
            .unwrap_or_else(|| self.fail(self.expected("a variable name")));
        let name = self.name_from(start, name);
        self.skip_space();
        name
    }

    fn let_statement(&mut self) -> StatementKind<'a> {
        let name = self.arena.alloc(self.variable_name());
        if !self.sign("=") {
            let help = "write `let NAME = VALUE`; a name has letters, digits and `_`";
            self.fail::<()>(self.expected("`=`").help(help));
        }
        self.skip_space();
        StatementKind::Let(name, self.arena.alloc(self.value()))
    }

    /// Parses the branches after the keyword `if`, using `body` for each branch's body.
    pub(super) fn branches<Body>(
        &mut self,
        body: fn(&mut Self) -> Body,
    ) -> &'a mut [Branch<'a, Body>] {
        let mut branches = Vec::new();
        let mut has_test = true;
        loop {
            self.skip_space();
            let test = has_test.then(|| self.expression());
            branches.push(Branch { test, body: body(self) });
            if !has_test || !self.follows("else") {
                return self.keep(branches);
            }
            has_test = self.keyword("if");
        }
    }

    /// Consumes the keyword `word` if it comes next, even on a line below the closing brace.
    fn follows(&mut self, word: &'static str) -> bool {
        let is_there =
            self.reach(|next| nom::Parser::parse(&mut tokens::keyword(word), next).is_ok());
        let is_taken = is_there && self.keyword(word);
        self.skip_space();
        is_taken
    }

    fn for_statement(&mut self) -> StatementKind<'a> {
        let name = self.variable_name();
        if !self.keyword("in") {
            let help = "write `for NAME in LIST`; for a record, each has a `key` and a `value`";
            self.fail::<()>(self.expected("`in`").help(help));
        }
        self.skip_space();
        let items = self.piped_expression();
        self.loop_body(Some(name), items)
    }

    fn loop_body(&mut self, variable: Option<Name<'a>>, subject: Expr<'a>) -> StatementKind<'a> {
        let body = self.within(Context { in_loop: true, ..self.context }, Self::block);
        StatementKind::Loop(self.arena.alloc(Loop { variable, subject, body, invariants: 0 }))
    }

    fn def_statement(&mut self) -> StatementKind<'a> {
        let start = self.offset();
        let word = self
            .take(tokens::command_name)
            .unwrap_or_else(|| self.fail(self.expected("a name for the procedure")));
        let name = self.name_from(start, word);
        if is_keyword(word) {
            self.fail_at::<()>(name.span, format!("`{word}` is a keyword"), "choose another name");
        }
        self.skip_space();
        let context = Context { in_def: true, in_loop: false, ..self.context };
        let parameters = match self.rest.starts_with('(') {
            true => self.bracketed(")", Self::parameters),
            false => {
                self.fail(self.expected("`(`").help(format!("write `def {word}(a, b) {{ … }}`")))
            }
        };
        let body = self.within(context, Self::block);
        StatementKind::Def(self.arena.alloc(Definition { name, parameters, body }))
    }

    fn parameters(&mut self) -> &'a mut [(Name<'a>, Option<Expr<'a>>)] {
        let mut parameters: Vec<(Name, Option<Expr>)> = Vec::new();
        let mut names = foldhash::HashSet::default();
        while !at_end(self.rest) && !self.is_failing {
            let name = self.variable_name();
            let default = self.sign("=").then(|| {
                self.skip_space();
                self.expression()
            });
            if !names.insert(name.text) {
                self.fail_at::<()>(name.span, "two parameters have this name", "rename one");
            } else if default.is_none() && parameters.last().is_some_and(|(_, it)| it.is_some()) {
                self.fail_at::<()>(
                    name.span,
                    "this parameter needs a default too",
                    "put those with defaults last",
                );
            }
            parameters.push((name, default));
            self.separator();
        }
        self.keep(parameters)
    }

    fn try_statement(&mut self) -> StatementKind<'a> {
        let mut attempt = Try { body: self.block(), error: None, handler: &mut [] };
        if self.follows("catch") {
            attempt.error = self.unless_block(Self::variable_name);
            attempt.handler = self.block();
        }
        StatementKind::Try(self.arena.alloc(attempt))
    }

    /// Reads the optional part that may stand before a block.
    fn unless_block<T>(&mut self, part: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (!self.rest.starts_with('{') && !at_end(self.rest)).then(|| part(self))
    }

    fn assert_statement(&mut self) -> StatementKind<'a> {
        let condition = self.arena.alloc(self.expression());
        let message =
            self.rest.starts_with(tokens::opens_text).then(|| self.arena.alloc(self.string()));
        StatementKind::Assert(condition, message)
    }
}
