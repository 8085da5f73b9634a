//! Helps the line editor as the user types: supplies completions, hints and colours, and tells
//! whether a statement is finished.

use crate::ide::Suggestion;
use crate::lang::syntax::{Arena, Class, Parser};
use crate::render::align_left;
use crate::session::Session;
use crate::text;
use anstyle::{AnsiColor, Style};
use rustyline::Context;
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter, HistoryHinter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use std::{borrow::Cow, cell::RefCell, rc::Rc};
use unicode_width::UnicodeWidthStr;

const FAINT: Style = AnsiColor::BrightBlack.on_default();

fn style(class: Class) -> Style {
    match class {
        Class::Comment => FAINT,
        Class::Quoted => AnsiColor::Green.on_default(),
        Class::Keyword => AnsiColor::Magenta.on_default(),
        Class::Command => AnsiColor::Cyan.on_default().bold(),
        Class::Number => AnsiColor::Cyan.on_default(),
        Class::Variable => AnsiColor::Yellow.on_default(),
        Class::Flag => AnsiColor::Blue.on_default(),
    }
}

pub struct Helper {
    pub oddlot: Rc<RefCell<Session>>,
    /// The earlier lines that ran without an error. The grey suggestion offers only these lines.
    pub successes: Rc<RefCell<FileHistory>>,
}

impl rustyline::Helper for Helper {}

impl Validator for Helper {
    /// Asks for another line if the statement is unfinished. Its earlier lines can still be edited.
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let arena = Arena::new();
        let mut parser = Parser::new(&arena, context.input(), 0);
        while parser.next_statement().is_some() {}
        let goes_on = parser.is_unfinished && !parser.has_given_up;
        Ok(if goes_on { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let oddlot = self.oddlot.borrow();
        let (replaced, suggestions) = oddlot.draft(&line[..cursor]).complete(cursor);
        let width = oddlot.console.screen().width.unwrap_or(80);
        let height = oddlot.console.height().unwrap_or(24);
        Ok((cursor.saturating_sub(replaced), listing(suggestions, width, height)))
    }
}

/// The list that Tab shows, with a summary beside each name. If the list needs several columns to
/// fit the screen, the summaries are shortened to fit a column. If too little room is left, they
/// are omitted.
fn listing(suggestions: Vec<Suggestion>, width: usize, height: usize) -> Vec<Pair> {
    const GAP: usize = 2;
    const SHORTEST_SUMMARY: usize = 12;
    let columns = suggestions.len().div_ceil(height.saturating_sub(2).max(1)).max(1);
    let name_width = suggestions.iter().map(|it| it.label.width()).max().unwrap_or(0) + GAP;
    let room = (width / columns).saturating_sub(name_width + GAP);
    let pair = |Suggestion { label, replacement, summary, .. }| {
        let display = match room >= SHORTEST_SUMMARY && !summary.is_empty() {
            true if summary.width() <= room => align_left(&label, name_width) + &summary,
            true => align_left(&label, name_width) + &text::shortened(&summary, room - 1),
            false => label,
        };
        Pair { display, replacement }
    };
    suggestions.into_iter().map(pair).collect()
}

pub struct Suggested {
    shown: String,
    /// The rest of an earlier line, which the right arrow inserts. `None` if the hint only names
    /// the expected arguments.
    rest: Option<String>,
}

impl Hint for Suggested {
    fn display(&self) -> &str {
        &self.shown
    }

    fn completion(&self) -> Option<&str> {
        self.rest.as_deref()
    }
}

impl Hinter for Helper {
    type Hint = Suggested;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Suggested> {
        let oddlot = self.oddlot.borrow();
        let screen = oddlot.console.screen();
        // Without colour, a hint would look like typed text.
        if !screen.color || cursor < line.len() {
            return None;
        }
        let last_line = line.rsplit('\n').next().unwrap_or(line);
        let room = screen.width?.checked_sub(last_line.width() + "oddlot> …".width() + 1)?;
        let rest =
            HistoryHinter::new().hint(line, cursor, &Context::new(&*self.successes.borrow()));
        let usage =
            || oddlot.draft(line).hint().or_else(|| line.ends_with('\n').then(|| "...".into()));
        let shown = rest.clone().or_else(usage)?;
        Some(Suggested { shown: text::shortened(&text::visible(&shown), room).into(), rest })
    }
}

impl Highlighter for Helper {
    fn highlight<'l>(&self, text: &'l str, _: usize) -> Cow<'l, str> {
        let oddlot = self.oddlot.borrow();
        let screen = oddlot.console.screen();
        let mut painted = String::new();
        let mut done = 0;
        for (range, class) in oddlot.draft(text).colours() {
            if range.start < done {
                continue;
            }
            painted += &text[done..range.start];
            done = range.end;
            painted += &screen.styled(style(class), &text[range]);
        }
        (painted + &text[done..]).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        self.oddlot.borrow().console.screen().styled(FAINT, hint).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}
