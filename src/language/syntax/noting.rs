//! How the parser fills in an outline. Without one, each of these costs a single test.

use super::ast::{Expr, ExprKind, Name};
use super::outline::{Class, Declaration, DeclarationKind, Outline, PLACEHOLDER};
use super::parser::Parser;
use crate::language::value::number;
use crate::source::Span;

const ENDLESS: Span = Span::new(0, u32::MAX as usize);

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
                if word.word().and_then(number::parse).is_some() {
                    outline.classes[word.span.range()].fill(Some(Class::Number));
                }
            }
            if outline.last_word.is_some() && outline.last_call.is_none() && !outline.is_in_where {
                outline.last_call = Some(words.iter().map(|word| word.span).collect());
                outline.head = head.map(words_of);
            }
        });
    }

    #[inline]
    pub(super) fn note_variable(&self, name: &Name) {
        self.note(|outline| outline.variables.push(name.span));
    }

    /// Its reach starts at `from`. A `let` outside any block makes a global.
    pub(super) fn note_let(&self, name: &Name, from: &str) {
        let is_global = self.context.depth == 0;
        let kind = if is_global { DeclarationKind::Global } else { DeclarationKind::Local };
        self.note_declaration(|| kind, name, from);
    }

    /// A variable of the block that `body` starts with.
    pub(super) fn note_local(&self, name: &Name, body: &str) {
        self.note_declaration(|| DeclarationKind::Local, name, body);
    }

    pub(super) fn note_def(&self, name: &Name, parameters: &[Name], body: &str) {
        let kind = || DeclarationKind::Procedure(parameters.iter().map(|name| name.span).collect());
        self.note_declaration(kind, name, body);
        for parameter in parameters {
            self.note_local(parameter, body);
        }
    }

    fn note_declaration(&self, kind: impl FnOnce() -> DeclarationKind, name: &Name, from: &str) {
        self.note(|outline| {
            let reach = self.span(from, from).to(ENDLESS);
            outline.declarations.push(Declaration { kind: kind(), name: name.span, reach });
        });
    }

    /// Ends the reach of what was declared for the block between two remainders.
    pub(super) fn note_block(&self, from: &str, to: &str) {
        self.note(|outline| {
            let block = self.span(from, to);
            for declaration in outline.declarations.iter_mut().rev() {
                let reach = declaration.reach.range();
                if reach.start < block.range().start {
                    break;
                } else if reach.end > block.range().end {
                    declaration.reach = declaration.reach.to(block);
                }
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
