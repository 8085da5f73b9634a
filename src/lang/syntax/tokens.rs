//! The token parsers, for words, numbers and signs.

use crate::lang::value::ops::Op;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_till1, take_while, take_while_m_n, take_while1};
use nom::character::complete::{char, one_of, satisfy};
use nom::combinator::{eof, map_opt, not, opt, peek, recognize, value, verify};
use nom::multi::{many0_count, many1_count};
use nom::sequence::{delimited, preceded, terminated};

pub type Token<'a, T = &'a str> = nom::IResult<&'a str, T, ()>;

pub fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}

/// A byte order mark counts as a space, because concatenating files puts one in the middle.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

/// Whether `c` ends a bare word among a command's arguments.
pub fn ends_word(c: char) -> bool {
    matches!(c, ';' | '|' | '(' | ')' | '{' | '}') || is_space(c)
}

/// Whether `c` is an opening quote, including the curly quotes that word processors insert.
pub fn opens_text(c: char) -> bool {
    matches!(c, '"' | '\'' | '“' | '”' | '„' | '‘')
}

/// Whether the statement or pipeline stage is over.
pub fn at_end(input: &str) -> bool {
    matches!(input.as_bytes(), [] | [b'\n' | b'\r' | b';' | b'|' | b')' | b'}', ..])
}

/// Whether `input` starts with `$name`, `${name}` or `$(`. Any other `$` is plain, as in `$5`.
pub fn starts_substitution(input: &str) -> bool {
    let rest = input.strip_prefix('$').unwrap_or_default();
    rest.starts_with('(') || rest.strip_prefix('{').unwrap_or(rest).starts_with(starts_name)
}

pub fn blanks(input: &str) -> Token<'_> {
    take_while(|c| is_space(c) && !is_line_end(c)).parse(input)
}

pub fn comment(input: &str) -> Token<'_> {
    recognize((char('#'), take_till(is_line_end))).parse(input)
}

/// Spaces, comments and line ends.
pub fn blank_lines(input: &str) -> Token<'_, usize> {
    many0_count(alt((take_while1(is_space), comment))).parse(input)
}

/// Parses a name of letters, digits, `_` and, with `has_hyphens`, `-`. Its ASCII prefix is skipped
/// without decoding, which saves about 150 instructions on a line of `inv add`.
#[inline(always)]
fn name(input: &str, has_hyphens: bool) -> Token<'_> {
    let is_plain =
        |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || has_hyphens && *byte == b'-';
    let plain = input.bytes().take_while(is_plain).count();
    let mut rest = &input[plain..];
    if rest.as_bytes().first().is_some_and(|byte| !byte.is_ascii()) {
        (rest, _) =
            take_while::<_, _, ()>(|c| is_name_char(c) || has_hyphens && c == '-').parse(rest)?;
    }
    if input.starts_with(starts_name) {
        Ok((rest, &input[..input.len() - rest.len()]))
    } else {
        Err(nom::Err::Error(()))
    }
}

pub fn identifier(input: &str) -> Token<'_> {
    name(input, false)
}

pub fn is_variable_name(name: &str) -> bool {
    matches!(identifier(name), Ok(("", _)))
}

/// The name of a command or procedure, which may have hyphens.
#[inline]
pub fn command_name(input: &str) -> Token<'_> {
    name(input, true)
}

pub fn keyword<'a>(word: &'static str) -> impl Parser<&'a str, Output = &'a str, Error = ()> {
    terminated(tag(word), not(satisfy(|c| is_name_char(c) || c == '-')))
}

/// For each byte, whether a character that starts with it needs a closer look in a bare word.
const SPECIAL: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], b'!');
    while byte < 0x7f {
        table[byte as usize] = matches!(byte, b';' | b'|' | b'(' | b')' | b'{' | b'}' | b'$');
        byte += 1;
    }
    table
};

/// Parses a word up to a character that `ends` it. Most of a script is such words, so the fast path
/// avoids decoding their bytes.
#[inline(always)]
fn word_until(input: &str, ends: impl Fn(char) -> bool) -> Token<'_> {
    let plain = input.bytes().position(|byte| SPECIAL[usize::from(byte)]).unwrap_or(input.len());
    if plain > 0 && matches!(input.as_bytes().get(plain), Some(b' ' | b'\n')) {
        let (word, rest) = input.split_at(plain);
        return Ok((rest, word));
    }
    let (rest, _) = take_till::<_, _, ()>(ends).parse(&input[plain..])?;
    if rest.len() == input.len() {
        Err(nom::Err::Error(()))
    } else {
        Ok((rest, &input[..input.len() - rest.len()]))
    }
}

#[inline(always)]
pub fn word(input: &str) -> Token<'_> {
    word_until(input, ends_word)
}

/// A bare word, up to the first `$` in it.
#[inline(always)]
pub fn plain_word(input: &str) -> Token<'_> {
    word_until(input, |c| ends_word(c) || c == '$')
}

/// The name in `--name`, before a space or `=`.
pub fn flag(input: &str) -> Token<'_> {
    let end = alt((eof, recognize(satisfy(|c| c == '=' || ends_word(c)))));
    delimited(tag("--"), command_name, peek(end)).parse(input)
}

pub fn operator(input: &str) -> Token<'_, Op> {
    use Op::*;
    // The first byte leaves at most two operators to try.
    let candidates: &[Op] = match input.as_bytes().first() {
        Some(b'=') => &[Equal, Matches],
        Some(b'!') => &[NotEqual],
        Some(b'<') => &[LessOrEqual, Less],
        Some(b'>') => &[GreaterOrEqual, Greater],
        Some(b'.') => &[Range],
        Some(b'+') => &[Add],
        Some(b'-') => &[Subtract],
        Some(b'*') => &[Multiply],
        Some(b'/') => &[Divide],
        Some(b'%') => &[Remainder],
        Some(b'o') => &[Or],
        Some(b'a') => &[And],
        Some(b'i') => &[In],
        Some(b'n') => &[NotIn],
        _ => &[],
    };
    let take = |&op: &Op| match op {
        Or | And | In | NotIn => value(op, keyword(op.symbol())).parse(input).ok(),
        Add | Subtract | Multiply | Divide => {
            value(op, terminated(tag::<_, _, ()>(op.symbol()), not(char('=')))).parse(input).ok()
        }
        _ => Some((input.strip_prefix(op.symbol())?, op)),
    };
    candidates.iter().find_map(take).ok_or(nom::Err::Error(()))
}

fn digits(input: &str) -> Token<'_> {
    take_while1(|c: char| c.is_ascii_digit()).parse(input)
}

/// `12`, `-1.5` or `$8,990.50`.
pub fn number(input: &str) -> Token<'_> {
    let thousands = many0_count((char(','), verify(digits, |group: &str| group.len() == 3)));
    let whole = alt((recognize((char('$'), digits, thousands)), digits));
    let number = recognize((opt(char('-')), whole, opt((char('.'), digits))));
    terminated(number, not(satisfy(is_name_char))).parse(input)
}

/// `2026-10`, `555-1234` or `1/20/2026`.
pub fn joined_digits(input: &str) -> Token<'_> {
    let joined =
        alt((many1_count((char('-'), digits)), value(2, (char('/'), digits, char('/'), digits))));
    let fraction = (char('.'), digits);
    terminated(recognize((digits, joined)), (not(satisfy(is_name_char)), not(fraction)))
        .parse(input)
}

/// Text that may be a date or a time of day, such as `2026-01-31T08:00:00-05:00` or `9:05`.
pub fn moment(input: &str) -> Token<'_> {
    let rest = take_while1(|c: char| c.is_ascii_digit() || "-+:.TZ".contains(c));
    terminated(recognize((digits, one_of("-:"), rest)), not(satisfy(is_name_char))).parse(input)
}

/// A bare word in `where` or `with`, where it names a column. An arithmetic sign ends the word, and
/// so does a computed step such as `.$i`.
pub fn column_word(input: &str) -> Token<'_> {
    let part = || take_till1(|c| ends_word(c) || ",]=<>!-+*/%.$`".contains(c));
    recognize((part(), many0_count((char('.'), part())))).parse(input)
}

/// `[0]`, `[$key]` or `()`, which other languages put after a variable.
pub fn subscript(input: &str) -> Token<'_> {
    alt((
        recognize((char('['), opt(one_of("$-")), take_while1(is_name_char), char(']'))),
        tag("()"),
    ))
    .parse(input)
}

pub fn value_word(input: &str) -> Token<'_> {
    take_till1(|c| ends_word(c) || ",]=<>!".contains(c)).parse(input)
}

pub fn column_in_backticks(input: &str) -> Token<'_> {
    let inside = many1_count(alt((take_till1(|c| c == '`' || is_line_end(c)), tag("``"))));
    delimited(char('`'), recognize(inside), char('`')).parse(input)
}

pub fn escape(input: &str) -> Token<'_, char> {
    let hex =
        delimited(tag("u{"), take_while_m_n(1, 6, |c: char| c.is_ascii_hexdigit()), char('}'));
    let escaped = alt((
        value('\t', char('t')),
        value('\n', char('n')),
        value('\r', char('r')),
        one_of("\"\\$"),
        map_opt(hex, |digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)),
    ));
    preceded(char('\\'), escaped).parse(input)
}
