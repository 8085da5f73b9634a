//! Fills in a template, which is either built in or supplied by the dealer.

use super::PageSubject;
use crate::error::{Error, Result};
use crate::limits::{self, TEMPLATE_TOKENS};
use crate::text::source::{Source, Span};
use minijinja::machinery::{Token, tokenize};
use minijinja::{AutoEscape, Environment, ErrorKind, HtmlEscape, UndefinedBehavior};
use std::sync::Arc;
use std::{panic, thread};

pub const BUILT_IN: &str = include_str!("page.html");

/// Enough stack for MiniJinja to recurse once for each token, even in an unoptimised build. Only
/// the part that is used takes memory.
const STACK: usize = TEMPLATE_TOKENS * (8 << 10);

pub fn built_in() -> Source {
    Source::new("the built-in template", BUILT_IN)
}

pub fn fill(template: Source, subject: &PageSubject) -> Result<String> {
    if let Some(at) = token_past_the_limit(&template.text) {
        let name = &template.name;
        let error = Error::new(format!(
            "cannot use {name}: its tags go past the limit of {TEMPLATE_TOKENS} words and signs"
        ));
        let error = error.help("shorten them; text outside the tags does not count");
        return Err(error.at(Span::new(at, at)).within(&Arc::new(template)));
    }
    let name: &str = &template.name;
    let text: &str = &template.text;
    let page = thread::scope(|scope| {
        let render = || environment().render_named_str(name, text, subject.context());
        let rendering = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, render);
        rendering.map(|thread| thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })?;
    page.map_err(|error| explain(&error, template))
}

/// The offset of the first token beyond `TEMPLATE_TOKENS`, if any. The limit is needed because
/// MiniJinja recurses without bound, once for each token of a chain such as `1 + 1 + …`.
fn token_past_the_limit(template: &str) -> Option<usize> {
    use Token::{BlockEnd, BlockStart, TemplateData, VariableEnd, VariableStart};
    let tokens = tokenize(template, false, Default::default()).map_while(Result::ok);
    let mut within_tags = tokens.filter(|(token, _)| {
        !matches!(token, TemplateData(_) | BlockStart | BlockEnd | VariableStart | VariableEnd)
    });
    within_tags.nth(TEMPLATE_TOKENS).map(|(_, span)| span.start_offset as usize)
}

fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_fuel(Some(limits::TEMPLATE_STEPS));
    environment.set_recursion_limit(limits::NESTING);
    // With `namespace`, a loop could nest a list deeply enough to overflow the stack.
    environment.remove_global("namespace");
    environment.set_debug(true);
    // Escaping is always on. The file's name, `safe` and `autoescape` blocks cannot turn it off.
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.remove_filter("safe");
    environment.set_formatter(|page, _, value| {
        if value.is_safe() {
            write!(page, "{value}")?;
        } else if !value.is_none() {
            write!(page, "{}", HtmlEscape(&value.to_string()))?;
        }
        Ok(())
    });
    environment
}

fn explain(error: &minijinja::Error, template: Source) -> Error {
    let kind = error.kind();
    let (message, help) = match kind {
        ErrorKind::OutOfFuel => {
            let steps = limits::TEMPLATE_STEPS;
            (format!("it goes past the limit of {steps} steps"), "look for a runaway loop")
        }
        ErrorKind::UndefinedError => (
            "there is no such variable on this page".into(),
            "docs/printing.md lists the variables; costs and profit are never among them",
        ),
        _ => (
            error.detail().map_or(kind.to_string(), |detail| format!("{kind}: {detail}")),
            "`car template` shows the built-in template, to compare with",
        ),
    };
    let explained = Error::new(format!("cannot use {}: {message}", template.name)).help(help);
    match error.range().or_else(|| line_range(&template.text, error.line()?)) {
        Some(range) => explained.at(Span::new(range.start, range.end)).within(&Arc::new(template)),
        None => explained,
    }
}

/// The byte range of a line in `text`. Lines are counted from 1.
fn line_range(text: &str, line: usize) -> Option<std::ops::Range<usize>> {
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line.checked_sub(1)?).map(str::len).sum();
    Some(start..start + lines.next()?.trim_end().len())
}
