//! Where typing has got to, for completion and hints.

use super::outline::{Outline, PLACEHOLDER};
use crate::source::Span;

/// Where the end of a half-typed text stands.
#[derive(Debug)]
pub struct Cursor<'a> {
    /// What has been typed of the word at the cursor.
    pub partial: &'a str,
    /// The finished words of the call that it is in, if it is in one.
    pub call: Option<Vec<&'a str>>,
    /// In a stage of a pipeline, the words that the pipeline starts with.
    pub head: Option<Vec<&'a str>>,
    pub is_in_where: bool,
}

impl<'a> Cursor<'a> {
    /// There is none in a comment, or after a mistake on the same line.
    pub fn at_end_of(typed: &'a str) -> Option<Self> {
        let outline = Outline::of(&[typed, PLACEHOLDER].concat());
        let start = outline.last_word?;
        let words = |spans: Vec<Span>| {
            let finished = spans.into_iter().filter(|span| span.range().end <= start);
            finished.map(|span| &typed[span.range()]).collect()
        };
        Some(Self {
            partial: &typed[start..],
            call: outline.last_call.map(words),
            head: outline.head.map(words),
            is_in_where: outline.is_in_where,
        })
    }
}
