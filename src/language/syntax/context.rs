//! What the parser must know, besides the text, to read from some place in it.

/// Where the parser is, besides its place in the text. Nested parts get a changed copy.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context {
    /// Of the whole text.
    pub length: u32,
    pub depth: u8,
    /// Inside `( )`, where a line end is only a space.
    pub in_parentheses: bool,
    /// Inside `[ ]`, where a space may separate items.
    pub in_list: bool,
    /// Inside `where` and `with`, where bare words are columns.
    pub in_where: bool,
    /// Inside `" "`, where a `(` after a variable is only text.
    pub in_quotes: bool,
    /// Among the arguments of a procedure called `with`.
    pub with_is_call: bool,
    pub in_loop: bool,
    pub in_def: bool,
    /// Among the lines that are skipped after a mistake.
    pub is_skimming: bool,
}

impl Context {
    pub fn new(text: &str) -> Self {
        Self { length: text.len() as u32, ..Self::default() }
    }
}

/// The text from some place on, kept to be read later.
#[derive(Clone, Copy, Debug)]
pub struct Unread<'t> {
    pub(super) input: &'t str,
    pub(super) context: Context,
}
