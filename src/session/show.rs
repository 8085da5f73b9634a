//! Printing results.

use super::{Session, View, output_error};
use crate::error::{Error, Result};
use crate::formats::json_values;
use crate::formats::write::{self, FileKind, Style};
use crate::lang::value::{Value, path};
use crate::render::{self, Format, Print, Screen, outline};
use std::sync::atomic::Ordering;
use textwrap::core::display_width;

/// The name of the variable that holds the latest result at the prompt.
const LAST: &str = "last";

impl Session {
    /// Prints a statement's result.
    pub(super) fn render(&mut self, value: &Value, view: View) -> Result<()> {
        let screen = self.console.screen();
        // A command with its own view may print more rows before they are cut to an outline,
        // because the user asked for exactly that list, such as the whole stock.
        let longest = outline::LONGEST * if matches!(view, View::Plain) { 1 } else { 10 };
        let is_at_prompt = self.settings.interactive && screen.width.is_some();
        let text = match (self.settings.format, view, value) {
            (Format::Text, _, Value::List(list)) if is_at_prompt && list.len() > longest => {
                outline::outline(value, screen) + "; `$last | page` shows them all"
            }
            (Format::Text, View::Custom(view) | View::Commentary(view), _) => {
                view(value, self.workspace.ledger.state(), screen)
            }
            (Format::Text, View::Prose(view), _) => {
                screen.wrapped(view(value, self.workspace.ledger.state(), screen))
            }
            (Format::Text, View::Captioned, _) if let Some(caption) = self.caption.take() => {
                screen.wrapped(caption)
            }
            (Format::Text, View::Article, _) if is_at_prompt => {
                let article = screen.wrapped(screen.safe(value.to_string()));
                return self.in_pages(|print| article.split('\n').try_for_each(print));
            }
            (Format::Text | Format::Csv, View::Article, _) => {
                screen.wrapped(screen.safe(value.to_string()))
            }
            (Format::Text, View::Long(view), _) => {
                return view(value, screen, &mut |line| self.print(line));
            }
            (Format::Json, ..) => screen.safe(json_values::json(value)),
            (Format::Csv, view, _) if !matches!(view, View::Formatted) => {
                let style = Style { is_raw: self.settings.is_raw, ..Style::default() };
                screen.safe(write::text(value, FileKind::Csv, style)?)
            }
            _ => return print_whole(value, screen, &mut |line| self.print(line)),
        };
        self.print_lines(&text, screen)
    }

    /// Prints text. On a terminal it goes line by line, so that Ctrl-C can stop it between lines.
    fn print_lines(&mut self, text: &str, screen: Screen) -> Result<()> {
        if screen.width.is_some() {
            text.split('\n').try_for_each(|line| self.print(line))
        } else {
            self.print(text)
        }
    }

    pub fn print(&mut self, line: &str) -> Result<()> {
        if self.settings.interactive
            && self.stack_start.is_some()
            && self.cancel.load(Ordering::Relaxed)
        {
            return Err(Error::interrupted());
        }
        self.console.print(line).map_err(output_error)
    }

    /// Shows all of a value. If there is a user to ask, the value is shown one screen at a time.
    pub fn page(&mut self, value: &Value) -> Result<()> {
        let screen = self.console.screen();
        self.in_pages(|print| print_whole(value, screen, print))
    }

    /// Prints the lines that `show` gives, and waits for the reader whenever the screen is full.
    fn in_pages(&mut self, show: impl FnOnce(Print) -> Result<()>) -> Result<()> {
        let height = self.console.height().map_or(usize::MAX, |height| height.max(3) - 1);
        let width = self.console.screen().width;
        let (mut shown, mut has_stopped) = (0, false);
        let outcome = show(&mut |line| {
            let rows = width.map_or(1, |width| display_width(line).div_ceil(width.max(1)).max(1));
            if shown > 0 && shown + rows > height {
                shown = 0;
                has_stopped = !self.console.wants_more();
            }
            shown += rows;
            if has_stopped { Err(Error::interrupted()) } else { self.print(line) }
        });
        if has_stopped { Ok(()) } else { outcome }
    }

    /// Sets `$last`, unless the user has a variable of that name.
    pub(super) fn remember_result(&mut self, value: &Value) {
        let former = self.machine.replace_variable(LAST, value.clone());
        if path::is_same(&former, &self.latest_result) || former == self.latest_result {
            self.latest_result = value.clone();
        } else {
            self.machine.replace_variable(LAST, former);
        }
    }
}

/// Prints all of a value. A list is printed line by line, so that its text is never all in memory.
fn print_whole(value: &Value, screen: Screen, print: Print) -> Result<()> {
    let text = match value {
        Value::List(list) if list.columns().is_some() => {
            return render::table::print_bordered(write::Sheet::of(value), &[], screen, print);
        }
        Value::List(list) => {
            return list.iter().try_for_each(|item| match (&item, screen.width) {
                (Value::List(_) | Value::Record(_), Some(_)) => {
                    outline::outline(&Value::list([item])?, screen)
                        .split('\n')
                        .try_for_each(&mut *print)
                }
                _ => print(&crate::text::visible(&item.to_string())),
            });
        }
        _ if screen.width.is_some() => outline::outline(value, screen),
        _ => return print(&render::plain(value, screen)),
    };
    text.split('\n').try_for_each(print)
}
