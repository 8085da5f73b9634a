//! Parses operators and their operands.

use super::ast::{Chain, Expr, ExprKind, Literal, Variable};
use super::parser::{Class, Context, Parser};
use super::tokens::{self, at_end, is_name_char, is_space, opens_text, starts_substitution};
use crate::lang::value::{Date, number, ops::Op};
use crate::limits;
use crate::text::dates;
use crate::text::source::Span;
use nom::bytes::complete::take_while1;
use smallvec::SmallVec;

/// How tightly each operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Or,
    And,
    Comparison,
    Range,
    Sum,
    Product,
    Operand,
}

/// The precedence of `op`, and the loosest precedence allowed in its right operand.
fn precedences(op: Op) -> (Precedence, Precedence) {
    match op {
        Op::Or => (Precedence::Or, Precedence::And),
        Op::And => (Precedence::And, Precedence::Comparison),
        Op::Range => (Precedence::Range, Precedence::Sum),
        Op::Add | Op::Subtract => (Precedence::Sum, Precedence::Product),
        Op::Multiply | Op::Divide | Op::Remainder => (Precedence::Product, Precedence::Operand),
        _ => (Precedence::Comparison, Precedence::Range),
    }
}

impl<'a> Parser<'a, '_> {
    /// Parses an expression, and skips the space after it.
    pub(super) fn expression(&mut self) -> Expr<'a> {
        self.binary(Precedence::Or)
    }

    /// Parses an expression whose operators all bind at least as tightly as `loosest`.
    fn binary(&mut self, loosest: Precedence) -> Expr<'a> {
        let start = self.offset();
        let mut first = self.unary(loosest);
        while let Some((level, tighter)) =
            self.next_operator().map(precedences).filter(|it| it.0 >= loosest)
        {
            let mut steps = SmallVec::<[_; 2]>::new();
            while let Some(op) = self.next_operator().filter(|&op| precedences(op).0 == level) {
                if matches!(level, Precedence::Comparison | Precedence::Range) && !steps.is_empty()
                {
                    let error = self.error("comparisons and ranges do not chain");
                    self.fail::<()>(error.help("join them with `and`: `1 < $n and $n < 5`"));
                }
                let sign = self.offset();
                self.take(tokens::operator);
                if op.symbol().starts_with(char::is_alphabetic) {
                    self.classify(sign, Class::Keyword);
                }
                let sign = self.span_from(sign);
                self.latest_star = (op == Op::Multiply).then_some(self.offset());
                self.skip_lines();
                if self.rest.is_empty() {
                    self.unfinished(
                        sign,
                        format!("a value must follow this `{}`", op.symbol()),
                        None,
                    );
                }
                steps.push((op, self.binary(tighter)));
            }
            first = self.spanned(
                start,
                ExprKind::Binary(self.arena.alloc(Chain { first, steps: self.keep(steps) })),
            );
        }
        first
    }

    fn next_operator(&mut self) -> Option<Op> {
        self.skip_space();
        let (after, op) = tokens::operator(self.rest).ok().filter(|_| !self.is_failing)?;
        // `[1 -2]` has two items.
        let is_sign = op == Op::Subtract && self.is_spaced() && !after.starts_with(is_space);
        (!(self.context.in_list && is_sign)).then_some(op)
    }

    fn unary(&mut self, loosest: Precedence) -> Expr<'a> {
        let start = self.offset();
        let is_not = self.rest.starts_with('n') && self.keyword("not");
        let is_negated = !is_not
            && self.rest.starts_with('-')
            && tokens::number(self.rest).is_err()
            && self.sign("-");
        if !is_not && !is_negated {
            return self.operand();
        }
        self.skip_space();
        let context = self.deeper();
        let node = self.within(context, |this| match is_not {
            true => {
                ExprKind::Not(this.arena.alloc(this.binary(loosest.max(Precedence::Comparison))))
            }
            false => ExprKind::Negate(this.arena.alloc(this.unary(Precedence::Operand))),
        });
        self.spanned(start, node)
    }

    pub(super) fn operand(&mut self) -> Expr<'a> {
        let start = self.offset();
        let mut inner = None;
        let node = match self.rest.as_bytes() {
            [b'(', ..] => {
                std::mem::take(&mut inner.insert(self.bracketed(")", Self::pipeline)).node)
            }
            [b'[', ..] => self.bracketed("]", Self::list),
            [b'{', ..] => self.bracketed("}", Self::record),
            [b'`', ..] => self.column(),
            [b'$', ..] if starts_substitution(self.rest) => self.substitution().node,
            _ if self.rest.starts_with(opens_text) => return self.string(),
            _ => self.scalar(),
        };
        let first = Expr { node, span: inner.map_or(self.span_from(start), |inner| inner.span) };
        match self.path() {
            [] => first,
            steps => {
                self.spanned(start, ExprKind::Member(self.arena.alloc(Chain { first, steps })))
            }
        }
    }

    fn column(&mut self) -> ExprKind<'a> {
        let start = self.offset();
        let name = self.take(tokens::column_in_backticks).unwrap_or_else(|| {
            self.fail::<()>(
                self.error("unclosed backtick").help("a column is written `Unit Price`"),
            );
            self.take(nom::bytes::complete::take_till(tokens::is_line_end))
                .map_or("", |it| &it[1..])
        });
        self.classify(start, Class::Variable);
        ExprKind::Column(self.arena.alloc_str(&name.replace("``", "`")))
    }

    /// Parses a number, a date, a time, a constant such as `true`, or a bare word.
    fn scalar(&mut self) -> ExprKind<'a> {
        let start = self.offset();
        if let Ok((_, spelling)) = tokens::moment(self.rest)
            && let Some(literal) = Date::from_iso(spelling)
                .map(Literal::Date)
                .or_else(|| dates::time_of_day(spelling).map(Literal::Time))
        {
            self.take(tokens::moment);
            self.classify(start, Class::Number);
            return ExprKind::Literal(literal);
        }
        if let Ok((_, digits)) = tokens::joined_digits(self.rest)
            && (!digits.contains('/') || dates::read(digits).is_some())
        {
            self.take(tokens::joined_digits);
            return self.joined_digits(self.span_from(start), digits);
        }
        if let Some(spelling) = self.take(tokens::number) {
            self.classify(start, Class::Number);
            if number::parse(spelling).is_none() {
                let problem = "this number is too large or has too many digits";
                return self.fail_at(
                    self.span_from(start),
                    problem,
                    "numbers have 64 bits; for text, use quotes",
                );
            }
            return ExprKind::Literal(Literal::number_or_text(spelling));
        }
        if self.rest.is_empty() && self.context.in_parentheses {
            return ExprKind::Error;
        }
        let starts_word = |c: char| is_name_char(c) || !(c.is_ascii() || is_space(c));
        let word = if self.context.in_rows { tokens::column_word } else { tokens::value_word };
        let Some(word) = self.rest.starts_with(starts_word).then(|| self.take(word)).flatten()
        else {
            let help = match self.rest.as_bytes() {
                [b'!', ..] => Some("write `not`"),
                [b'=', ..] => Some("to change a variable, write `$n = $n + 1`"),
                [b'+', ..] => Some("to add one, write `$n += 1`"),
                [b'*', b'.' | b'/' | b'*', ..] if !self.follows_star() => {
                    Some("for the files that fit a pattern, write `(files '*.csv' | get path)`")
                }
                [b'*', ..] if self.follows_star() => Some("for a power, write `(pow $x 2)`"),
                [b'*', ..] => {
                    Some("for every file, write `(files '*' | get path)`; for the text, use quotes")
                }
                [b'$', ..] => Some("a variable is `$name`, and money is `$12.50`"),
                [b'/', b'/', ..] => Some("a comment starts with `#`"),
                [b'/', ..] => Some(
                    "put a path in quotes; to divide into a whole number, write `(floor ($a / $b))`",
                ),
                _ => None,
            };
            return self.fail(self.expected("a value").maybe_help(help.map(String::from)));
        };
        if !matches!(word, "true" | "false" | "nothing") {
            return ExprKind::Word(word);
        }
        self.classify(start, Class::Keyword);
        ExprKind::Literal(Literal::of_word(word))
    }

    /// Whether the latest token is a `*` with no space after it.
    fn follows_star(&self) -> bool {
        self.latest_star == Some(self.offset())
    }

    /// Interprets digits that are joined by hyphens or slashes. Hyphens here never mean
    /// subtraction. A spelling like a date, such as `2026-02-30`, is text anywhere. A code such as
    /// `9-3` is text in a list, `where` or `with`, and an error elsewhere.
    fn joined_digits(&mut self, span: Span, digits: &'a str) -> ExprKind<'a> {
        let month = digits.get(5..7).and_then(|month| month.parse::<u8>().ok());
        let is_date = dates::sorts_as_date(digits)
            && matches!((digits.len(), month), (7, Some(1..=12)) | (10, _));
        if digits.contains('/') {
            self.fail_at(
                span,
                "a date is not written with slashes here",
                "write it like 2026-01-20; to divide, put spaces around `/`",
            )
        } else if is_date || self.context.in_list || self.context.in_rows {
            self.classify(span.range().start, Class::Number);
            ExprKind::Literal(Literal::Text(digits))
        } else {
            let help = format!(
                "write `{}` to subtract, or \"{digits}\" for the text",
                digits.replace('-', " - ")
            );
            self.fail_at(span, format!("`{digits}` may be a subtraction or text"), &help)
        }
    }

    /// Parses a variable's name and path. The `$` at offset `start` has already been read.
    pub(super) fn variable(&mut self, start: usize) -> Expr<'a> {
        let name = self.take(tokens::identifier).unwrap_or_default();
        let name = self.name_from(start, name);
        let path = self.path();
        self.classify(start, Class::Variable);
        self.spanned(start, ExprKind::Variable(self.arena.alloc(Variable { name, path })))
    }

    /// Parses any steps such as `.0`, `.vin`, `.$i` and `.($i + 1)`.
    fn path(&mut self) -> &'a mut [Expr<'a>] {
        let mut path = SmallVec::<[Expr; 4]>::new();
        while let Some(step) = self.rest.strip_prefix('.') {
            let is_variable =
                step.strip_prefix('$').is_some_and(|it| it.starts_with(tokens::starts_name));
            let is_bracketed = step.starts_with(['(', '`']) && !self.context.in_quotes;
            if !(is_variable || is_bracketed || step.starts_with(is_name_char)) || self.is_failing {
                break;
            }
            self.sign(".");
            if path.len() >= limits::NESTING {
                return self.fail(self.error("this path is longer than any value is deep"));
            }
            let start = self.offset();
            let key = if self.sign("$") {
                let name = self.take(tokens::identifier).unwrap_or_default();
                ExprKind::Variable(
                    self.arena.alloc(Variable { name: self.name_from(start, name), path: &mut [] }),
                )
            } else if let Some(key) = self.take(take_while1(is_name_char)) {
                ExprKind::Literal(Literal::number_or_text(key))
            } else if step.starts_with('(') {
                self.bracketed(")", Self::pipeline).node
            } else if let ExprKind::Column(name) = self.column() {
                ExprKind::Literal(Literal::Text(name))
            } else {
                ExprKind::Error
            };
            path.push(self.spanned(start, key));
        }
        self.keep(path)
    }

    /// Skips an optional comma and any blank lines. Returns None if the separator included a line
    /// end, and otherwise whether it had a comma.
    pub(super) fn separator(&mut self) -> Option<bool> {
        let mut is_on_line = !self.rest.starts_with(tokens::is_line_end);
        self.skip_lines();
        let has_comma = self.sign(",");
        self.skip_blanks();
        is_on_line &= !self.rest.starts_with(tokens::is_line_end);
        self.skip_lines();
        is_on_line.then_some(has_comma)
    }

    fn list(&mut self) -> ExprKind<'a> {
        let start = self.offset();
        let mut items = SmallVec::<[Expr; 4]>::new();
        let mut has_comma = false;
        let mut spaced = None;
        let is_over =
            |this: &Self| at_end(this.rest) || this.rest.starts_with(']') || this.is_failing;
        while !is_over(self) {
            items.push(self.within(Context { in_rows: false, ..self.context }, Self::expression));
            match self.separator().filter(|_| !is_over(self)) {
                Some(true) => has_comma = true,
                Some(false) if spaced.is_none() => {
                    spaced = Some(self.error("this list has commas, but none before this item"))
                }
                _ => {}
            }
            self.check_length(start);
        }
        if let Some(error) = spaced.filter(|_| has_comma) {
            self.fail::<()>(error.help("add one, or put text with spaces in quotes"));
        }
        ExprKind::List(self.keep(items))
    }

    fn record(&mut self) -> ExprKind<'a> {
        const HELP: &str = "a record is written `{name: \"rope\", count: 2}`";
        let mut fields = Vec::new();
        let mut names = foldhash::HashSet::default();
        while !at_end(self.rest) && !self.is_failing {
            let start = self.offset();
            let name = match self.take(tokens::identifier) {
                Some(name) => name,
                None if !self.rest.starts_with(|c| c == '`' || opens_text(c)) => {
                    self.fail(self.expected("the name of a field").help(HELP))
                }
                None => match self.operand().node {
                    ExprKind::Literal(Literal::Text(name)) | ExprKind::Column(name) => name,
                    _ => self.fail_at(
                        self.span_from(start),
                        "the name of a field must be fixed",
                        "add it afterwards, as in `$r.$name = 1`",
                    ),
                },
            };
            if !names.insert(name) {
                self.fail_at::<()>(
                    self.span_from(start),
                    "the record has this field twice",
                    "take one out",
                );
            }
            self.skip_space();
            if !self.sign(":") {
                self.fail::<()>(self.expected("`:`").help(HELP));
            }
            self.skip_space();
            fields.push((name, self.expression()));
            self.separator();
        }
        ExprKind::Record(self.keep(fields))
    }
}
