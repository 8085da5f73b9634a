//! What the editor asks for as a line is typed: completions, a hint and colours.

use crate::ide::Suggestion;
use crate::lang::syntax::Class;
use crate::session::Session;
use crate::text;
use anstyle::{AnsiColor, Style};
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::{Context, validate::Validator};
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
    /// The earlier lines of an unfinished statement.
    pub before: String,
}

impl rustyline::Helper for Helper {}

impl Validator for Helper {}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = self.before.clone() + &line[..cursor];
        let (replaced, suggestions) = self.oddlot.borrow().draft(&typed).complete(typed.len());
        let pair = |Suggestion { label, replacement, .. }| Pair { display: label, replacement };
        Ok((cursor.saturating_sub(replaced), suggestions.into_iter().map(pair).collect()))
    }
}

/// Names of arguments, which the right arrow must not take for text to insert.
pub struct Usage(String);

impl Hint for Usage {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Helper {
    type Hint = Usage;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Usage> {
        let oddlot = self.oddlot.borrow();
        let screen = oddlot.console.screen();
        // Without colour, a hint would pass for typing.
        if !screen.color || cursor < line.len() {
            return None;
        }
        let room = screen.width?.checked_sub(line.width() + "oddlot> …".width() + 1)?;
        let usage = oddlot.draft(&(self.before.clone() + line)).hint()?;
        Some(Usage(text::shortened(&usage, room).into()))
    }
}

impl Highlighter for Helper {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let oddlot = self.oddlot.borrow();
        let screen = oddlot.console.screen();
        let text = self.before.clone() + line;
        let mut painted = String::new();
        let mut done = self.before.len();
        for (range, class) in oddlot.draft(&text).colours() {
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
