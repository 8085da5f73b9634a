//! Statements and blocks.

use super::ast::{Block, Definition, Expr, ExprKind, Name, Statement, StatementKind};
use super::characters::{COMMAND, starts_name};
use super::context::{Context, Unread};
use super::outline::Class;
use super::parser::*;
use crate::error::{Error, Result};
use crate::language::value::ops::Op;
use crate::limits;

/// How many bytes at the start of a block are kept as a tree.
const KEPT: usize = 1 << 16;

/// Whether `word` belongs to the grammar, and so cannot name a procedure.
#[inline]
#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    // Bytes are told apart by their first, where strings would each be compared in turn.
    matches!(
        word.as_bytes(),
        b"let" | b"if" | b"else" | b"for" | b"in" | b"while" | b"break" | b"continue" | b"def"
            | b"return" | b"assert" | b"try" | b"catch" | b"expect-error" | b"transaction"
            | b"where" | b"and" | b"or" | b"not" | b"true" | b"false" | b"nothing"
    )
}

impl<'a> Parser<'a> {
    /// Its result is large, and is copied once more by each call that it is returned through.
    #[inline(always)]
    pub(super) fn whole_statement(&self, input: &'a str) -> Result<(&'a str, Statement<'a>)> {
        self.statement(input).map_err(|fault| match fault {
            nom::Err::Failure(Mismatch(Some(error))) => error,
            _ => self.expected(input, "a statement"),
        })
    }

    #[inline(always)]
    fn statement(&self, input: &'a str) -> Parsed<'a, Statement<'a>> {
        let (after_word, word) = COMMAND.take(input);
        let (rest, kind) = if is_keyword(word) {
            self.keyword_statement(input, word, after_word)?
        } else if word == "test" {
            self.test_statement(input, after_word)?
        } else {
            self.plain_statement(input, word, after_word)?
        };
        if !self.ends_statement(rest) {
            return Err(self.stray(self.space(rest), "the end of the statement").into());
        }
        if input.len() - rest.len() > limits::STATEMENT {
            let message =
                format!("this statement is longer than {}", limits::size(limits::STATEMENT));
            return Err(self.error(input, message).into());
        }
        self.spanned(input, rest, kind)
    }

    #[inline(always)]
    pub(super) fn ends_statement(&self, input: &'a str) -> bool {
        matches!(self.space(input).as_bytes(), [] | [b'\n' | b'\r' | b';' | b'}', ..])
    }

    #[inline(never)]
    fn keyword_statement(
        &self,
        input: &'a str,
        word: &str,
        after_word: &'a str,
    ) -> Parsed<'a, StatementKind<'a>> {
        self.note_class(input, after_word, Class::Keyword);
        let rest = self.space(after_word);
        let refuse = |message: &str| self.error(input, message);
        Ok(match word {
            "let" => self.let_statement(rest)?,
            "if" => self.if_statement(rest)?,
            "for" => self.for_statement(rest)?,
            "while" => self.while_statement(rest)?,
            "def" => self.def_statement(rest)?,
            "try" => self.try_statement(rest)?,
            "assert" => self.assert_statement(rest)?,
            "expect-error" => self.expect_error_statement(rest)?,
            "transaction" => self
                .block(rest)
                .map(|(rest, body)| (rest, StatementKind::Transaction(self.keep(body))))?,
            "break" | "continue" if !self.context.in_loop => {
                return Err(refuse(&format!("`{word}` only works inside `for` or `while`")).into());
            }
            "break" => (after_word, StatementKind::Break),
            "continue" => (after_word, StatementKind::Continue),
            "return" if !self.context.in_def => {
                let error = refuse("`return` only works inside a `def`");
                return Err(error
                    .help("`exit` ends the whole program; to skip the rest of a script, use `if`")
                    .into());
            }
            "return" if at_end(rest) => (after_word, StatementKind::Return(None)),
            "return" => self
                .value(rest)
                .map(|(rest, value)| (rest, StatementKind::Return(Some(self.keep(value)))))?,
            "else" | "catch" => {
                let error = refuse(&format!("this `{word}` has no block before it"));
                let help = format!("put it on the line of the closing brace: `}} {word} …`");
                return Err(error.help(help).into());
            }
            _ => self.plain_statement(input, word, after_word)?,
        })
    }

    /// The error for something left over after an expression, with the likeliest reason.
    pub(super) fn stray(&self, input: &'a str, wanted: &str) -> Error {
        self.expected(input, wanted).maybe_help(
            match input.as_bytes() {
                [b'=', ..] => Some("to compare, write `==`"),
                [b'&', b'&', ..] => Some("write `and`"),
                [b'|', b'|', ..] => Some("write `or`"),
                [b')' | b']', ..] => Some("this bracket closes nothing"),
                [b',', ..] => Some("arguments are separated by spaces, without commas"),
                _ if input.starts_with("elif") || input.starts_with("elsif") => {
                    Some("write `else if`")
                }
                _ if at_end(input) => None,
                _ => Some("put a command in ( ) to use its result, and text with spaces in quotes"),
            }
            .map(String::from),
        )
    }

    pub(super) fn block(&self, input: &'a str) -> Parsed<'a, Block<'a>> {
        let Some(rest) = input.strip_prefix('{') else {
            let error = self.stray(input, "`{`");
            return Err(error.help("a block opens on the same line, as in `if $n > 0 {`").into());
        };
        let inner = self.nested(input)?;
        let mut rest = self.between_statements(rest);
        let mut start = Vec::new();
        let mut unread = None;
        while !rest.is_empty() && !rest.starts_with('}') {
            if input.len() - rest.len() > KEPT && self.outline.is_none() {
                let remainder = self.keep(Unread { input: rest, context: inner.context });
                unread = Some(remainder);
                rest = remainder.skip()?;
                break;
            }
            let after = match inner.whole_statement(rest) {
                Ok((after, statement)) => {
                    start.push(statement);
                    after
                }
                Err(error) => inner.recover(rest, error)?,
            };
            rest = self.between_statements(after);
        }
        let (after, ()) = self.close(input, rest, '}')?;
        self.note_block(input, rest);
        Ok((after, Block { start: self.keep_all(&start), rest: unread }))
    }

    fn loop_body(&self, input: &'a str) -> Parsed<'a, Block<'a>> {
        self.with(Context { in_loop: true, ..self.context }).block(self.space(input))
    }

    /// A command, an expression, or an assignment.
    #[inline(always)]
    fn plain_statement(
        &self,
        input: &'a str,
        word: &str,
        after_word: &'a str,
    ) -> Parsed<'a, StatementKind<'a>> {
        if input.starts_with('}') {
            return Err(self.error(input, "this `}` closes nothing").into());
        }
        let (rest, shown): (_, Expr) = self.pipeline_led_by(input, word, after_word)?;
        let ExprKind::Variable(target) = shown.node else {
            return Ok((rest, StatementKind::Show(shown)));
        };
        let sign = self.space(rest);
        let (op, value) = match sign.as_bytes() {
            [b'=', ..] => (None, &sign[1..]),
            [b'+', b'=', ..] => (Some(Op::Add), &sign[2..]),
            [b'-', b'=', ..] => (Some(Op::Subtract), &sign[2..]),
            _ => return Ok((rest, StatementKind::Show(shown))),
        };
        let (rest, value) = self.value(self.space(value))?;
        let value = self.keep(value);
        Ok((
            rest,
            op.map_or(StatementKind::Assign(target, value), |op| {
                StatementKind::Update(target, op, value)
            }),
        ))
    }

    fn variable_name(&self, input: &'a str) -> Parsed<'a, Name<'a>> {
        if input.starts_with('$') {
            let error = self.error(input, "a variable is declared without `$`");
            return Err(error.help("write `let n = 1`, and then use it as `$n`").into());
        }
        self.name(input, "a variable name")
    }

    fn let_statement(&self, input: &'a str) -> Parsed<'a, StatementKind<'a>> {
        let (rest, name) = self.variable_name(input)?;
        let equals = self.space(rest);
        let rest = equals.strip_prefix('=').ok_or_else(|| {
            self.expected(equals, "`=`")
                .help("write `let NAME = VALUE`; a name has letters, digits and `_`")
        })?;
        let value = self.value(self.space(rest));
        // A name counts even while its value is half typed.
        self.note_let(&name, value.as_ref().map_or(rest, |(after, _)| after));
        let (rest, value) = value?;
        Ok((rest, StatementKind::Let(name, self.keep(value))))
    }

    fn if_statement(&self, mut input: &'a str) -> Parsed<'a, StatementKind<'a>> {
        let mut branches = Vec::new();
        loop {
            let (rest, condition) = self.expression(input)?;
            let (rest, body) = self.block(self.space(rest))?;
            branches.push((condition, body));
            let Some(after_else) =
                self.keyword(self.space(rest), "else").map(|rest| self.space(rest))
            else {
                return Ok((
                    rest,
                    StatementKind::If { branches: self.keep_all(&branches), otherwise: None },
                ));
            };
            let Some(after_if) = self.keyword(after_else, "if") else {
                let (rest, otherwise) = self.block(after_else)?;
                let otherwise = Some(self.keep(otherwise));
                return Ok((
                    rest,
                    StatementKind::If { branches: self.keep_all(&branches), otherwise },
                ));
            };
            input = self.space(after_if);
        }
    }

    fn while_statement(&self, input: &'a str) -> Parsed<'a, StatementKind<'a>> {
        let (rest, condition) = self.expression(input)?;
        let (rest, body) = self.loop_body(rest)?;
        Ok((rest, StatementKind::While(self.keep(condition), self.keep(body))))
    }

    fn for_statement(&self, input: &'a str) -> Parsed<'a, StatementKind<'a>> {
        let (rest, name) = self.variable_name(input)?;
        let rest = self.space(rest);
        let rest = self.keyword(rest, "in").ok_or_else(|| self.expected(rest, "`in`"))?;
        let (rest, items) = self.value(self.space(rest))?;
        self.note_local(&name, self.space(rest));
        let (rest, body) = self.loop_body(rest)?;
        Ok((rest, StatementKind::For(self.keep(name), self.keep(items), self.keep(body))))
    }

    fn def_statement(&self, input: &'a str) -> Parsed<'a, StatementKind<'a>> {
        let (rest, word) = COMMAND.take(input);
        if !word.starts_with(starts_name) || is_keyword(word) {
            return Err(self.expected(input, "a name for the procedure").into());
        }
        let (rest, name) = self.spanned(input, rest, word)?;
        let opener = self.space(rest);
        let mut rest =
            opener.strip_prefix('(').map(|rest| self.blank_lines(rest)).ok_or_else(|| {
                self.expected(opener, "`(`").help(format!("write `def {word}(a, b) {{ … }}`"))
            })?;
        let mut parameters: Vec<Name> = Vec::new();
        while !at_end(rest) {
            let (after, parameter) = self.variable_name(rest)?;
            if parameters.iter().any(|other| other.node == parameter.node) {
                return Err(self.error(rest, "two parameters have this name").into());
            }
            parameters.push(parameter);
            rest = self.separator(after);
        }
        let (rest, ()) = self.close(opener, rest, ')')?;
        self.note_def(&name, &parameters, self.space(rest));
        let inner = self.with(Context { in_def: true, in_loop: false, ..self.context });
        let (rest, body) = inner.block(self.space(rest))?;
        let parameters = self.keep_all(&parameters);
        Ok((rest, StatementKind::Def(self.keep(Definition { name, parameters, body }))))
    }

    fn try_statement(&self, input: &'a str) -> Parsed<'a, StatementKind<'a>> {
        let (rest, body) = self.block(input)?;
        let body = self.keep(body);
        let Some(rest) = self.keyword(self.space(rest), "catch").map(|rest| self.space(rest))
        else {
            return Ok((
                rest,
                StatementKind::Try { body, error: None, handler: self.keep(Block::default()) },
            ));
        };
        let (rest, error) = self.unless_block(rest, |rest| self.variable_name(rest))?;
        if let Some(name) = error {
            self.note_local(name, self.space(rest));
        }
        let (rest, handler) = self.block(self.space(rest))?;
        Ok((rest, StatementKind::Try { body, error, handler: self.keep(handler) }))
    }

    fn expect_error_statement(&self, input: &'a str) -> Parsed<'a, StatementKind<'a>> {
        let (rest, text) = self.unless_block(input, |rest| self.argument(rest))?;
        let (rest, body) = self.block(self.space(rest))?;
        Ok((rest, StatementKind::ExpectError(text, self.keep(body))))
    }

    /// Parses the optional part that may stand before a block.
    fn unless_block<T: Copy>(
        &self,
        input: &'a str,
        part: impl FnOnce(&'a str) -> Parsed<'a, T>,
    ) -> Parsed<'a, Option<&'a T>> {
        if input.starts_with('{') || at_end(input) {
            return Ok((input, None));
        }
        part(input).map(|(rest, part)| (rest, Some(self.keep(part))))
    }

    fn assert_statement(&self, input: &'a str) -> Parsed<'a, StatementKind<'a>> {
        let (rest, condition) = self.expression(input)?;
        let (rest, message) = match self.space(rest) {
            quote if quote.starts_with(['"', '\'']) => {
                self.string(quote).map(|(rest, message)| (rest, Some(self.keep(message))))?
            }
            _ => (rest, None),
        };
        Ok((rest, StatementKind::Assert { condition: self.keep(condition), message }))
    }
}
