//! What the parser notes for an editor. It serves for text that is half typed or wrong, since
//! the notes stand however the parse ends.

use crate::error::Error;
use crate::source::Span;

/// Stands for what is about to be typed, so that there is always a word at the cursor.
pub(super) const PLACEHOLDER: &str = "_";

/// What a stretch of text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Comment,
    Keyword,
    /// The name of a command or procedure. The parser knows none, so it never notes this.
    Command,
    Flag,
    Number,
    Quoted,
    Variable,
}

#[derive(Debug, Default)]
pub struct Outline {
    /// One for each byte.
    pub classes: Vec<Option<Class>>,
    /// The first word of each call, and the second if that is bare.
    pub calls: Vec<(Span, Option<Span>)>,
    /// Each `$name`, without any path.
    pub variables: Vec<Span>,
    /// In the order in which their reach starts.
    pub declarations: Vec<Declaration>,
    /// Where the word that reaches the end of the text starts.
    pub(super) last_word: Option<usize>,
    /// The words of the innermost call that it is in.
    pub(super) last_call: Option<Vec<Span>>,
    /// The words that start the pipeline of which that call, or `where`, is a stage.
    pub(super) head: Option<Vec<Span>>,
    pub(super) is_in_where: bool,
    pub(super) errors: Vec<Error>,
}

/// A name that `let`, `def`, `for` or `catch` brings in.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub name: Span,
    /// Where a variable can be used; a procedure's body. It has no end if its block has none.
    pub reach: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Global,
    Local,
    /// With its parameters.
    Procedure(Vec<Span>),
}
