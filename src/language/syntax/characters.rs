//! Which characters make up, and which end, each kind of token.

pub const fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}

/// A byte order mark counts, since joining files puts one in the middle.
pub const fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

/// Whether `c` ends a bare word among a command's arguments.
#[inline]
pub const fn ends_word(c: char) -> bool {
    matches!(c, ';' | '|' | '(' | ')' | '{' | '}') || is_space(c)
}

/// A set of characters to skip over. Reading is mostly that, so ASCII is looked up in a table.
pub struct CharSet {
    ascii: [bool; 256],
    other: fn(char) -> bool,
}

macro_rules! set {
    (|$c:ident| $ascii:expr, $other:expr) => {{
        let mut ascii = [false; 256];
        let mut byte = 0_u8;
        while byte.is_ascii() {
            let $c = byte as char;
            ascii[byte as usize] = $ascii;
            byte += 1;
        }
        CharSet { ascii, other: $other }
    }};
}

pub static BLANKS: CharSet = set!(|c| is_space(c) && !is_line_end(c), is_space);
pub static NAME: CharSet = set!(|c| c.is_ascii_alphanumeric() || c == '_', is_name_char);
/// The name of a command or procedure, which may have hyphens.
pub static COMMAND: CharSet =
    set!(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-', is_name_char);
pub static WORD: CharSet = set!(|c| !ends_word(c), |c| !is_space(c));
/// A bare word, as far as any variable in it.
pub static PLAIN_WORD: CharSet = set!(|c| !ends_word(c) && c != '$', |c| !is_space(c));
/// What means nothing special between double quotes.
pub static PLAIN_TEXT: CharSet = set!(|c| !matches!(c, '"' | '\\' | '$' | '\n'), |_| true);
/// The same between single quotes.
pub static RAW_TEXT: CharSet = set!(|c| !matches!(c, '\'' | '\n'), |_| true);

impl CharSet {
    /// As nom has it: what is left of `input`, and then the run that it starts with.
    #[inline(always)]
    pub fn take<'a>(&self, input: &'a str) -> (&'a str, &'a str) {
        let bytes = input.as_bytes();
        let end = match bytes.iter().position(|&byte| !self.ascii[usize::from(byte)]) {
            Some(end) if bytes[end].is_ascii() => end,
            Some(end) => self.end_from(input, end),
            None => bytes.len(),
        };
        let (run, rest) = input.split_at(end);
        (rest, run)
    }

    #[cold]
    fn end_from(&self, input: &str, start: usize) -> usize {
        let belongs = |c: char| if c.is_ascii() { self.ascii[c as usize] } else { (self.other)(c) };
        input.len() - input[start..].trim_start_matches(belongs).len()
    }
}
