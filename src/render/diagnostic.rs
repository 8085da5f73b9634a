//! An error with its place, the source underlined, and the calls that led there.

use super::Screen;
use crate::error::Error;
use crate::text;
use crate::text::source::{Source, Span};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// How many bytes of a long line are shown on each side of the fault.
const MARGIN: usize = 120;

/// How many calls are shown at each end of a long chain.
const ENDS: usize = 4;

/// The columns that `error: ` and `  = help: ` take up, without the line's number.
const TITLE_INDENT: usize = 7;
const NOTE_INDENT: usize = 9;

pub fn render(error: &Error, screen: Screen) -> String {
    let safe = |words: &str| text::visible_lines(&text::hide_passwords(words)).into_owned();
    let line = error.source.as_deref().zip(error.span).map_or(1, |(text, at)| text.locate(at).0);
    let prose = |words: &str, indent: usize| {
        let width = screen.width.map(|width| width.saturating_sub(indent).max(20));
        Screen { width, ..screen }.wrapped(safe(words))
    };
    let remark = |words: &str| prose(words, NOTE_INDENT + line.to_string().len());
    let title = Level::ERROR.primary_title(prose(&error.message, TITLE_INDENT));
    let mut group = Group::with_title(title);
    if let Some((source, span)) = error.source.as_deref().zip(error.span) {
        let (line, column, _) = source.locate(span);
        let (excerpt, marked, is_whole) =
            excerpt(source, span, screen.width.map_or(MARGIN, |width| MARGIN.min(width / 2)));
        let snippet = Snippet::source(excerpt)
            .line_start(line)
            .annotation(AnnotationKind::Primary.span(marked));
        // The crate counts the column itself, which is only right if the line has not been changed.
        group = if is_whole {
            group.element(snippet.path(safe(&source.name)))
        } else {
            group
                .element(Origin::path(safe(&source.name)).line(line).char_column(column))
                .element(snippet)
        };
    }
    let rows = error.rows.iter().take(ENDS);
    let rows = rows.map(|row| format!("in row {} of the input of `{}`", row.number, row.stage));
    let notes = error.note.iter().cloned().chain(calls(error)).chain(rows);
    group = group.elements(notes.map(|note| Level::NOTE.message(remark(&note))));
    group = group.elements(error.help.as_deref().map(|help| Level::HELP.message(remark(help))));
    let renderer = if screen.color { Renderer::styled() } else { Renderer::plain() };
    screen.width.map_or(renderer.clone(), |width| renderer.term_width(width)).render(&[group])
}

/// Returns the fault's line made safe to show, the span within that text, and whether the text
/// before the span is unchanged. At most `widest` bytes are marked, because the crate shortens a
/// line to the screen only outside the mark.
fn excerpt(source: &Source, span: Span, widest: usize) -> (String, std::ops::Range<usize>, bool) {
    let (.., line) = source.locate(span);
    let text = text::hide_passwords(&source.text[line.clone()]);
    let within = |at: usize| text.floor_char_boundary(at.saturating_sub(line.start));
    let start = within(span.range().start);
    let end = within(span.range().end.min(span.range().start + widest)).max(start);
    let from = text.floor_char_boundary(start.saturating_sub(MARGIN));
    let to = text.floor_char_boundary(end + MARGIN);
    let ellipsis = |is_cut| if is_cut { "..." } else { "" };
    let before = ellipsis(from > 0).to_owned() + &text::visible_lines(&text[from..start]);
    let marked = text::visible_lines(&text[start..end]);
    let after = text::visible_lines(&text[end..to]);
    let excerpt = format!("{before}{marked}{after}{}", ellipsis(to < text.len()));
    (excerpt, before.len()..before.len() + marked.len(), before == text[..start])
}

/// Describes the calls that led to the error. A long chain is shown by its two ends.
fn calls(error: &Error) -> Vec<String> {
    let describe = |call: &crate::error::Caller| match &call.source {
        Some(source) => {
            let (line, column, _) = source.locate(call.span);
            format!("in `{}`, called at {}:{line}:{column}", call.callee, source.name)
        }
        None => format!("in `{}`", call.callee),
    };
    let hidden = error.calls.len().saturating_sub(2 * ENDS + 1);
    let mut shown: Vec<_> = error.calls.iter().take(ENDS).map(describe).collect();
    if hidden > 0 {
        shown.push(format!("… {} …", text::counted(hidden, "more call")));
    }
    shown.extend(error.calls.iter().skip(ENDS + hidden).map(describe));
    shown
}
