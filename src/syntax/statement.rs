//! Statements and blocks.

use super::ast::{Block, Expr, ExprKind, Name, Statement, StatementKind as Kind};
use super::{parser::*, plain::Line};
use crate::error::{Error, Result};
use crate::{limits, source::Span};

/// Whether `word` belongs to the grammar, and so cannot name a procedure.
#[inline(always)]
#[rustfmt::skip]
pub fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "let" | "if" | "else" | "for" | "in" | "while" | "break" | "continue" | "def" | "return"
            | "assert" | "try" | "catch" | "expect-error" | "transaction" | "where" | "and" | "or"
            | "not" | "true" | "false" | "nothing"
    )
}

/// A top-level statement.
pub enum Piece<'a> {
    Plain(Line<'a>),
    /// Boxed, so that a plain line is cheap to hand on.
    Parsed(Box<Statement<'a>>),
}

impl<'a> Piece<'a> {
    pub fn span(&self) -> Span {
        match self {
            Self::Plain(line) => line.span(),
            Self::Parsed(statement) => statement.span,
        }
    }

    pub fn into_statement(self) -> Statement<'a> {
        match self {
            Self::Plain(line) => line.statement(),
            Self::Parsed(statement) => *statement,
        }
    }
}

/// The statements of `text`, one at a time, ending with the first error.
pub fn statements(text: &str) -> impl Iterator<Item = Result<Piece<'_>>> {
    let mut remaining = text;
    std::iter::from_fn(move || {
        let input = between_statements(std::mem::take(&mut remaining));
        if let Some((rest, line)) = Line::take(input, text.len() - input.len()) {
            remaining = rest;
            return Some(Ok(Piece::Plain(line)));
        }
        (!input.is_empty()).then(|| {
            let statement;
            (remaining, statement) = Parser::new(text).top_level(input)?;
            Ok(Piece::Parsed(statement.into()))
        })
    })
}

/// The first error in `text`. Trees are dropped as they are made, so this takes little memory.
pub fn check(text: &str) -> Result<()> {
    let mut input = between_statements(text);
    while !input.is_empty() {
        input = between_statements(match Line::take(input, 0) {
            Some((rest, _)) => rest,
            None => Parser::new(text).top_level(input)?.0,
        });
    }
    Ok(())
}

#[inline]
fn between_statements(mut input: &str) -> &str {
    loop {
        input = match input.as_bytes() {
            [b'\n' | b';', ..] => &input[1..],
            [b'a'..=b'z', ..] => return input,
            _ => match blank_lines(input) {
                rest if rest.len() == input.len() => return input,
                rest => rest,
            },
        };
    }
}

impl Parser {
    fn top_level(self, input: &str) -> Result<(&str, Statement<'_>)> {
        self.statement(input).map_err(|fault| match fault {
            nom::Err::Failure(Fault(Some(error))) => error,
            _ => self.expected(input, "a statement"),
        })
    }

    pub(super) fn statement(self, input: &str) -> Parsed<'_, Statement<'_>> {
        let (after_word, word) = command_name(input)?;
        let rest = self.space(after_word);
        let refuse = |message: &str| self.error(input, message);
        let (rest, kind) = match word {
            "let" => self.let_statement(rest)?,
            "if" => self.if_statement(rest)?,
            "for" => self.for_statement(rest)?,
            "while" => self.while_statement(rest)?,
            "def" => self.def_statement(rest)?,
            "try" => self.try_statement(rest)?,
            "assert" => self.assert_statement(rest)?,
            "expect-error" => self.expect_error_statement(rest)?,
            "transaction" => {
                self.block(rest).map(|(rest, body)| (rest, Kind::Transaction(body)))?
            }
            "break" | "continue" if !self.in_loop => {
                return Err(refuse(&format!("`{word}` only works inside `for` or `while`")).into());
            }
            "break" => (after_word, Kind::Break),
            "continue" => (after_word, Kind::Continue),
            "return" if !self.in_def => {
                let error = refuse("`return` only works inside a `def`");
                return Err(error
                    .help("`exit` ends the whole program; to skip the rest of a script, use `if`")
                    .into());
            }
            "return" if at_end(rest) => (after_word, Kind::Return(None)),
            "return" => self.value(rest).map(|(rest, value)| (rest, Kind::Return(Some(value))))?,
            "else" | "catch" => {
                let error = refuse(&format!("this `{word}` has no block before it"));
                let help = format!("put it on the line of the closing brace: `}} {word} …`");
                return Err(error.help(help).into());
            }
            _ if input.starts_with('}') => return Err(refuse("this `}` closes nothing").into()),
            _ => self.plain_statement(input)?,
        };
        let next = self.space(rest);
        if !matches!(next.as_bytes(), [] | [b'\n' | b';' | b'}', ..]) {
            return Err(self.stray(next, "the end of the statement").into());
        }
        if input.len() - rest.len() > limits::STATEMENT {
            let limit = limits::size(limits::STATEMENT);
            return Err(refuse(&format!("this statement is longer than {limit}")).into());
        }
        self.spanned(input, rest, kind)
    }

    /// The error for something left over after an expression, with the likeliest reason.
    pub(super) fn stray(self, input: &str, wanted: &str) -> Error {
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

    fn block(self, input: &str) -> Parsed<'_, Block<'_>> {
        let Some(mut rest) = input.strip_prefix('{') else {
            let error = self.stray(input, "`{`");
            return Err(error.help("a block opens on the same line, as in `if $n > 0 {`").into());
        };
        let inner = self.nested(input)?;
        let mut block = Vec::new();
        loop {
            rest = between_statements(rest);
            if rest.is_empty() || rest.starts_with('}') {
                return Ok((self.close(input, rest, '}')?.0, block));
            }
            let (after, statement) = inner.statement(rest)?;
            block.push(statement);
            rest = after;
        }
    }

    fn loop_body(self, input: &str) -> Parsed<'_, Block<'_>> {
        Self { in_loop: true, ..self }.block(self.space(input))
    }

    /// A command, an expression, or an assignment.
    fn plain_statement(self, input: &str) -> Parsed<'_, Kind<'_>> {
        let (rest, shown) = self.pipeline(input)?;
        match (self.space(rest).as_bytes(), shown.node) {
            ([b'=', ..], ExprKind::Variable(target)) => {
                let (rest, value) = self.value(self.space(&self.space(rest)[1..]))?;
                Ok((rest, Kind::Assign(Box::new(target), Box::new(value))))
            }
            (_, node) => Ok((rest, Kind::Show(Expr { node, span: shown.span }))),
        }
    }

    fn variable_name(self, input: &str) -> Parsed<'_, Name<'_>> {
        if input.starts_with('$') {
            let error = self.error(input, "a variable is declared without `$`");
            return Err(error.help("write `let n = 1`, and then use it as `$n`").into());
        }
        self.name(input, "a variable name")
    }

    fn let_statement(self, input: &str) -> Parsed<'_, Kind<'_>> {
        let (rest, name) = self.variable_name(input)?;
        let equals = self.space(rest);
        let rest = equals.strip_prefix('=').ok_or_else(|| {
            self.expected(equals, "`=`")
                .help("write `let NAME = VALUE`; a name has letters, digits and `_`")
        })?;
        let (rest, value) = self.value(self.space(rest))?;
        Ok((rest, Kind::Let(name, Box::new(value))))
    }

    fn if_statement(self, mut input: &str) -> Parsed<'_, Kind<'_>> {
        let mut branches = Vec::new();
        loop {
            let (rest, condition) = self.expression(input)?;
            let (rest, body) = self.block(self.space(rest))?;
            branches.push((condition, body));
            let Some(after_else) = keyword(self.space(rest), "else").map(|rest| self.space(rest))
            else {
                return Ok((rest, Kind::If { branches, otherwise: Vec::new() }));
            };
            let Some(after_if) = keyword(after_else, "if") else {
                let (rest, otherwise) = self.block(after_else)?;
                return Ok((rest, Kind::If { branches, otherwise }));
            };
            input = self.space(after_if);
        }
    }

    fn while_statement(self, input: &str) -> Parsed<'_, Kind<'_>> {
        let (rest, condition) = self.expression(input)?;
        let (rest, body) = self.loop_body(rest)?;
        Ok((rest, Kind::While(Box::new(condition), body)))
    }

    fn for_statement(self, input: &str) -> Parsed<'_, Kind<'_>> {
        let (rest, name) = self.variable_name(input)?;
        let rest = self.space(rest);
        let rest = keyword(rest, "in").ok_or_else(|| self.expected(rest, "`in`"))?;
        let (rest, items) = self.value(self.space(rest))?;
        let (rest, body) = self.loop_body(rest)?;
        Ok((rest, Kind::For(name, Box::new(items), body)))
    }

    fn def_statement(self, input: &str) -> Parsed<'_, Kind<'_>> {
        let (rest, word) = command_name(input)?;
        if !word.starts_with(starts_name) || is_keyword(word) {
            return Err(self.expected(input, "a name for the procedure").into());
        }
        let (rest, name) = self.spanned(input, rest, word)?;
        let opener = self.space(rest);
        let mut rest = opener.strip_prefix('(').map(blank_lines).ok_or_else(|| {
            self.expected(opener, "`(`").help(format!("write `def {word}(a, b) {{ … }}`"))
        })?;
        let mut parameters: Vec<Name> = Vec::new();
        while !at_end(rest) {
            let (after, parameter) = self.variable_name(rest)?;
            if parameters.iter().any(|other| other.node == parameter.node) {
                return Err(self.error(rest, "two parameters have this name").into());
            }
            parameters.push(parameter);
            rest = separator(after);
        }
        let (rest, ()) = self.close(opener, rest, ')')?;
        let (rest, body) = Self { in_def: true, in_loop: false, ..self }.block(self.space(rest))?;
        Ok((rest, Kind::Def(name, parameters, body)))
    }

    fn try_statement(self, input: &str) -> Parsed<'_, Kind<'_>> {
        let (rest, body) = self.block(input)?;
        let Some(rest) = keyword(self.space(rest), "catch").map(|rest| self.space(rest)) else {
            return Ok((rest, Kind::Try { body, error: None, handler: Vec::new() }));
        };
        let (rest, error) = self.unless_block(rest, |rest| self.variable_name(rest))?;
        let (rest, handler) = self.block(self.space(rest))?;
        Ok((rest, Kind::Try { body, error, handler }))
    }

    fn expect_error_statement(self, input: &str) -> Parsed<'_, Kind<'_>> {
        let (rest, text) = self.unless_block(input, |rest| self.argument(rest))?;
        let (rest, body) = self.block(self.space(rest))?;
        Ok((rest, Kind::ExpectError(text.map(Box::new), body)))
    }

    /// Parses the optional part that may stand before a block.
    fn unless_block<'a, T>(
        self,
        input: &'a str,
        part: impl FnOnce(&'a str) -> Parsed<'a, T>,
    ) -> Parsed<'a, Option<T>> {
        if input.starts_with('{') || at_end(input) {
            return Ok((input, None));
        }
        part(input).map(|(rest, part)| (rest, Some(part)))
    }

    fn assert_statement(self, input: &str) -> Parsed<'_, Kind<'_>> {
        let (rest, condition) = self.expression(input)?;
        let (rest, message) = match self.space(rest) {
            quote if quote.starts_with(['"', '\'']) => {
                self.string(quote).map(|(rest, message)| (rest, Some(Box::new(message))))?
            }
            _ => (rest, None),
        };
        Ok((rest, Kind::Assert { condition: Box::new(condition), message }))
    }
}
