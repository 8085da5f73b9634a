//! What the parser notes for an editor. It serves for text that is half typed or wrong, since
//! the notes stand however the parse ends.

use super::ast::{Expr, ExprKind};
use super::characters::is_line_end;
use super::parser::{Context, Parser};
use super::reader::Arena;
use crate::source::Span;
use std::cell::RefCell;

/// Stands for what is about to be typed, so that there is always a word at the cursor.
const PLACEHOLDER: &str = "_";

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
    /// Where the word that reaches the end of the text starts.
    last_word: Option<usize>,
    /// The words of the innermost call that it is in.
    last_call: Option<Vec<Span>>,
    /// The words that start the pipeline of which that call, or `where`, is a stage.
    head: Option<Vec<Span>>,
    is_in_where: bool,
    /// Present if the parser is to go on after a mistake.
    pub(super) errors: Option<Vec<crate::error::Error>>,
}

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

impl Outline {
    pub(super) fn collecting_errors(text: &str) -> Self {
        Self { classes: vec![None; text.len()], errors: Some(Vec::new()), ..Self::default() }
    }

    /// After an error, reading goes on at the next line.
    pub fn of(text: &str) -> Self {
        let outline = RefCell::new(Self { classes: vec![None; text.len()], ..Self::default() });
        let arena = Arena::new();
        let parser = Parser { outline: Some(&outline), ..Parser::new(&arena, Context::new(text)) };
        let mut input = parser.between_statements(text);
        while !input.is_empty() {
            let rest = match parser.whole_statement(input) {
                Ok((rest, _)) => rest,
                Err(error) if error.kind == crate::error::Kind::Unfinished => break,
                Err(error) => {
                    let fault = error.span.map_or(text.len(), |span| span.range().start);
                    text[fault..].split_once(is_line_end).map_or("", |(_, rest)| rest)
                }
            };
            input = parser.between_statements(rest);
        }
        outline.into_inner()
    }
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

impl Parser<'_> {
    #[inline]
    fn note(&self, note: impl FnOnce(&mut Outline)) {
        if let Some(outline) = self.outline {
            std::hint::cold_path();
            note(&mut outline.borrow_mut());
        }
    }

    /// Gives a class to the text between two remainders, except to parts that have their own.
    #[inline]
    pub(super) fn note_class(&self, from: &str, to: &str, class: Class) {
        self.note(|outline| {
            for byte in &mut outline.classes[self.span(from, to).range()] {
                byte.get_or_insert(class);
            }
        });
    }

    #[inline]
    pub(super) fn note_word(&self, from: &str, to: &str) {
        self.note(|outline| {
            if to.is_empty() {
                outline.last_word.get_or_insert(self.span(from, to).range().start);
            }
        });
    }

    /// `to` follows the closing quote, or is the end of the line if there is none.
    #[inline]
    pub(super) fn note_quoted(&self, from: &str, to: &str) {
        self.note_class(from, to, Class::Quoted);
        self.note(|outline| {
            if to.is_empty() || to == PLACEHOLDER {
                outline.last_word.get_or_insert(self.span(from, to).range().start);
            }
        });
    }

    /// `head` is what its pipeline starts with, if it is a stage.
    #[inline]
    pub(super) fn note_call(&self, words: &[Expr], head: Option<&Expr>) {
        self.note(|outline| {
            let second = words.get(1).filter(|second| second.word().is_some());
            outline.calls.extend(words.first().map(|first| (first.span, second.map(|s| s.span))));
            for word in words {
                if word.word().and_then(crate::language::value::number::parse).is_some() {
                    outline.classes[word.span.range()].fill(Some(Class::Number));
                }
            }
            if outline.last_word.is_some() && outline.last_call.is_none() && !outline.is_in_where {
                outline.last_call = Some(words.iter().map(|word| word.span).collect());
                outline.head = head.map(words_of);
            }
        });
    }

    pub(super) fn note_where(&self, head: &Expr) {
        self.note(|outline| {
            if outline.last_word.is_some() && outline.head.is_none() {
                outline.is_in_where = true;
                outline.head = Some(words_of(head));
            }
        });
    }
}

fn words_of(head: &Expr) -> Vec<Span> {
    match head.node {
        ExprKind::Call(words) => words.iter().map(|word| word.span).collect(),
        _ => vec![head.span],
    }
}
