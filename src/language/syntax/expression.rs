//! Operators and their operands.

use super::ast::{Expr, ExprKind, Led, Literal, Spanned, Variable};
use super::characters::*;
use super::context::Context;
use super::outline::Class;
use super::parser::*;
use crate::language::value::{number, ops::Op};
use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_while_m_n, take_while1};
use nom::character::complete::{char, satisfy};
use nom::combinator::{not, opt, recognize, value};
use nom::multi::{many0_count, many1_count};
use smallvec::SmallVec;

/// How tightly each operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Or,
    And,
    Comparison,
    Range,
    Sum,
    Product,
    Operand,
}

/// The level of an operator, and of what stands on its right.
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

pub(super) fn operator(input: &str) -> Option<(&str, Op)> {
    use Op::*;
    if !input.starts_with(|c| "=!<>.+-*/%oain".contains(c)) {
        return None;
    }
    let sign = |op: Op| value(op, tag(op.symbol()));
    let signs: Parsed<Op> = alt((
        alt([Equal, NotEqual, LessOrEqual, GreaterOrEqual, Less, Greater].map(sign)),
        alt([Range, Add, Subtract, Multiply, Divide, Remainder].map(sign)),
    ))
    .parse(input);
    let word = |op: Op| Some((after_keyword(input, op.symbol())?, op));
    signs.ok().or_else(|| [Or, And, In, NotIn].into_iter().find_map(word))
}

/// What follows `12`, `1.5`, `$8,990.50` or a date such as `2026-01-15`.
fn after_number(input: &str) -> Option<&str> {
    let digit = |c: char| c.is_ascii_digit();
    let digits = |count| take_while_m_n(count, count, digit);
    let fraction = || opt((char('.'), take_while1(digit)));
    let thousands = many0_count((char(','), digits(3), not(satisfy(digit))));
    let number: Parsed<()> = alt((
        value((), (digits(4), char('-'), digits(2), char('-'), digits(2), not(satisfy(digit)))),
        value((), (opt(char('-')), char('$'), take_while1(digit), thousands, fraction())),
        value((), (opt(char('-')), take_while1(digit), fraction())),
    ))
    .parse(input);
    number.ok().map(|(rest, ())| rest).filter(|rest| !rest.starts_with(is_name_char))
}

fn hyphenated_number(input: &str) -> Parsed<'_, &str> {
    let digits = || take_while1(|c: char| c.is_ascii_digit());
    let whole = not(satisfy(|c| is_name_char(c) || c == '.'));
    recognize((digits(), many1_count((char('-'), digits())), whole)).parse(input)
}

impl<'a> Parser<'a> {
    pub(super) fn expression(&self, input: &'a str) -> Parsed<'a, Expr<'a>> {
        self.binding(input, Precedence::Or)
    }

    /// An expression whose operators all bind at least as tightly as `loosest`.
    fn binding(&self, input: &'a str, loosest: Precedence) -> Parsed<'a, Expr<'a>> {
        let (mut rest, mut left) = self.prefixed(input, loosest)?;
        while let Some((_, op)) = self.next_operator(rest).filter(|o| precedences(o.1).0 >= loosest)
        {
            let (level, tighter) = precedences(op);
            let mut links = SmallVec::<[_; 2]>::new();
            while let Some((after, op)) =
                self.next_operator(rest).filter(|o| precedences(o.1).0 == level)
            {
                if matches!(level, Precedence::Comparison | Precedence::Range) && !links.is_empty()
                {
                    let error = self.error(self.space(rest), "comparisons and ranges do not chain");
                    return Err(error.help("join them with `and`: `1 < $n and $n < 5`").into());
                }
                let operand = self.blank_lines(after);
                if operand.is_empty() {
                    let message = format!("a value must follow this `{}`", op.symbol());
                    return Err(self.unfinished(self.space(rest), &message).into());
                }
                let (after, right) = self.binding(operand, tighter)?;
                links.push((op, right));
                rest = after;
            }
            let chain = self.keep(Led { first: left, steps: self.keep_all(&links) });
            (rest, left) = self.spanned(input, rest, ExprKind::Chain(chain))?;
        }
        Ok((rest, left))
    }

    fn next_operator(&self, input: &'a str) -> Option<(&'a str, Op)> {
        let start = self.space(input);
        let (rest, op) = operator(start)?;
        if matches!(op, Op::Add | Op::Subtract) && rest.starts_with('=') {
            return None;
        }
        if matches!(op, Op::Or | Op::And | Op::In | Op::NotIn) {
            self.note_class(start, rest, Class::Keyword);
        }
        // `[1 -2]` has two items.
        let is_sign =
            op == Op::Subtract && start.len() < input.len() && !rest.starts_with(is_space);
        (!(self.context.in_list && is_sign)).then_some((rest, op))
    }

    fn prefixed(&self, input: &'a str, loosest: Precedence) -> Parsed<'a, Expr<'a>> {
        let deeper = |nested: Self| Context { depth: nested.context.depth, ..self.context };
        let inner = || self.nested(input).map(|nested| self.with(deeper(nested)));
        if let Some(rest) = self.keyword(input, "not") {
            let level =
                if loosest > Precedence::Comparison { loosest } else { Precedence::Comparison };
            let (rest, operand) = inner()?.binding(self.space(rest), level)?;
            return self.spanned(input, rest, ExprKind::Not(self.keep(operand)));
        }
        if input.starts_with('-') && after_number(input).is_none() {
            let (rest, operand) =
                inner()?.prefixed(self.space(&input[1..]), Precedence::Operand)?;
            return self.spanned(input, rest, ExprKind::Negate(self.keep(operand)));
        }
        self.operand(input)
    }

    pub(super) fn operand(&self, input: &'a str) -> Parsed<'a, Expr<'a>> {
        let (rest, whole) = match input.as_bytes() {
            [b'"' | b'\'', ..] => return self.string(input),
            [b'(', ..] => self.parenthesised(input)?,
            [b'[', ..] => self.list(input)?,
            [b'{', ..] => self.record(input)?,
            [b'$', b'(', ..] => self.parenthesised(&input[1..])?,
            [b'$', ..] if input[1..].starts_with(starts_name) => return self.variable(input),
            _ => return self.scalar(input),
        };
        match self.path(rest)? {
            (_, []) => self.spanned(input, rest, whole.node),
            (rest, steps) => {
                self.spanned(input, rest, ExprKind::Member(self.keep(Led { first: whole, steps })))
            }
        }
    }

    /// A number, a constant or a bare word.
    fn scalar(&self, input: &'a str) -> Parsed<'a, Expr<'a>> {
        // Among items and cells, `9-3` is far more likely a model than a subtraction.
        if (self.context.in_list || self.context.in_where)
            && let Ok((rest, code)) = hyphenated_number(input)
        {
            return self.spanned(input, rest, ExprKind::Literal(Literal::Text(code)));
        }
        if let Some(rest) = after_number(input) {
            let spelling = &input[..input.len() - rest.len()];
            let is_date = spelling.matches('-').count() == 2;
            if !is_date && number::parse(spelling).is_none() {
                let error = self.error(input, "this number is too large or has too many digits");
                return Err(error.help("numbers have 64 bits; for text, use quotes").into());
            }
            self.note_class(input, rest, Class::Number);
            return self.spanned(input, rest, ExprKind::Literal(Literal::number_or_text(spelling)));
        }
        let starts_word = |c: char| is_name_char(c) || !(c.is_ascii() || is_space(c));
        if !input.starts_with(starts_word) {
            let help = match input.as_bytes() {
                [b'!', ..] => Some("write `not`".into()),
                [b'=', ..] => Some("to change a variable, write `$n = $n + 1`".into()),
                [b'$', ..] => Some("a variable is `$name`, and money is `$12.50`".into()),
                [b'/', b'/', ..] => Some("a comment starts with `#`".into()),
                _ => None,
            };
            return Err(self.expected(input, "a value").maybe_help(help).into());
        }
        let ends = |c| {
            let in_column = self.context.in_where && "-+*/%.".contains(c);
            ends_word(c) || in_column || ",]=<>!".contains(c)
        };
        let (rest, word) = take_till1(ends).parse(input)?;
        self.note_word(input, rest);
        let constant = match word {
            "true" => Literal::Bool(true),
            "false" => Literal::Bool(false),
            "nothing" => Literal::Nothing,
            _ => return self.spanned(input, rest, ExprKind::Word(word)),
        };
        self.note_class(input, rest, Class::Keyword);
        self.spanned(input, rest, ExprKind::Literal(constant))
    }

    /// `$name`, with any path.
    pub(super) fn variable(&self, input: &'a str) -> Parsed<'a, Expr<'a>> {
        let (rest, name) = identifier(&input[1..])?;
        let (rest, name) = self.spanned(input, rest, name)?;
        self.note_variable(&name);
        let (rest, path) = self.path(rest)?;
        self.note_class(input, rest, Class::Variable);
        self.note_word(input, rest);
        self.spanned(input, rest, ExprKind::Variable(self.keep(Variable { name, path })))
    }

    /// Steps such as `.0`, `.vin`, `.$i` and `.($i + 1)`.
    fn path(&self, mut input: &'a str) -> Parsed<'a, &'a [Expr<'a>]> {
        let mut path = SmallVec::<[Expr; 4]>::new();
        while let Some(step) = input.strip_prefix('.') {
            let name: Parsed<_> = take_while1(is_name_char).parse(step);
            let (rest, key) = if let Ok((rest, key)) = name {
                (rest, ExprKind::Literal(Literal::number_or_text(key)))
            } else if let Some(Ok((rest, name))) = step.strip_prefix('$').map(identifier) {
                let name = self.spanned(step, rest, name)?.1;
                self.note_variable(&name);
                (rest, ExprKind::Variable(self.keep(Variable { name, path: &[] })))
            } else if step.starts_with('(') && !self.context.in_quotes {
                self.parenthesised(step).map(|(rest, key)| (rest, key.node))?
            } else {
                break;
            };
            if path.len() >= crate::limits::NESTING {
                return Err(self.error(step, "this path is longer than any value is deep").into());
            }
            path.push(self.spanned(step, rest, key)?.1);
            input = rest;
        }
        Ok((input, self.keep_all(&path)))
    }

    pub(super) fn parenthesised(&self, input: &'a str) -> Parsed<'a, Expr<'a>> {
        let inner = self.with(Context { in_parentheses: true, ..self.nested(input)?.context });
        let start = inner.space(&input[1..]);
        if start.is_empty() {
            self.close(input, start, ')')?;
        }
        let (rest, value) = inner.pipeline(start)?;
        let end = inner.space(rest);
        if !at_end(end) {
            return Err(self.stray(end, "`)`").into());
        }
        Ok((self.close(input, end, ')')?.0, value))
    }

    fn list(&self, input: &'a str) -> Parsed<'a, Expr<'a>> {
        let inner =
            self.with(Context { in_list: true, in_where: false, ..self.nested(input)?.context });
        let mut rest = self.blank_lines(&input[1..]);
        let mut items = SmallVec::<[Expr; 4]>::new();
        let mut has_comma = false;
        let mut spaced = None;
        while !at_end(rest) && !rest.starts_with(']') {
            let (after, item) = inner.expression(rest)?;
            items.push(item);
            rest = self.separator(after);
            let gap = &after[..after.len() - rest.len()];
            if !gap.contains(is_line_end) && !at_end(rest) && !rest.starts_with(']') {
                if gap.contains(',') { has_comma = true } else { spaced = spaced.or(Some(rest)) }
            }
        }
        if let Some(item) = spaced.filter(|_| has_comma) {
            let error = self.error(item, "this list has commas, but none before this item");
            return Err(error.help("add one, or put text with spaces in quotes").into());
        }
        self.spanned(input, self.close(input, rest, ']')?.0, ExprKind::List(self.keep_all(&items)))
    }

    fn record(&self, input: &'a str) -> Parsed<'a, Expr<'a>> {
        let inner = self.nested(input)?;
        let mut rest = self.blank_lines(&input[1..]);
        let mut fields = Vec::new();
        let mut names = foldhash::HashSet::default();
        while !at_end(rest) {
            let not_a_field = |at: &str, what| {
                self.expected(at, what).help("a record is written `{name: \"rope\", count: 2}`")
            };
            let (after, name) = match (identifier(rest), rest.starts_with(['"', '\''])) {
                (Ok((after, name)), _) => (after, name),
                (_, true) => match self.string(rest)? {
                    (after, Spanned { node: ExprKind::Literal(Literal::Text(name)), .. }) => {
                        (after, name)
                    }
                    _ => return Err(not_a_field(rest, "a fixed name").into()),
                },
                _ => return Err(not_a_field(rest, "the name of a field").into()),
            };
            if !names.insert(name) {
                return Err(self.error(rest, "the record has this field twice").into());
            }
            let name = self.spanned(rest, after, name)?.1;
            let colon = self.space(after);
            let after = colon.strip_prefix(':').ok_or_else(|| not_a_field(colon, "`:`"))?;
            let (after, value) = inner.expression(self.space(after))?;
            fields.push((name, value));
            rest = self.separator(after);
        }
        self.spanned(
            input,
            self.close(input, rest, '}')?.0,
            ExprKind::Record(self.keep_all(&fields)),
        )
    }
}
