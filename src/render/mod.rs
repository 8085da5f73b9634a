//! Turns values, records and errors into text for people, and into rows for export.
//!
//! These must stay true:
//!
//! - Nothing here changes the state.
//! - A view returns its text without a final line end.
//! - Control characters in a user's text are escaped before they reach a terminal.
//! - Only a terminal has a width to fit. A pipe gets its text uncut.

pub mod diagnostic;
pub mod export;
pub mod game;
pub mod inventory;
pub mod lessons;
pub mod lot;
pub mod outline;
pub mod pages;
pub mod table;

use crate::error::Result;
use crate::formats::write::Sheet;
use crate::lang::value::Value;
use crate::state::{RecordDifference, UndoDirection};
use crate::text;
use anstyle::Style;
use unicode_width::UnicodeWidthStr;

/// Where results are going. The default is a pipe.
#[derive(Clone, Copy, Debug, Default)]
pub struct Screen {
    /// The terminal's width in columns. `None` if the output is not a terminal.
    pub width: Option<usize>,
    pub color: bool,
    /// Whether the user is in the menu, and so cannot type a command.
    pub is_menu: bool,
}

impl Screen {
    /// Applies `style` to `text` if the screen uses colour.
    pub fn styled(self, style: Style, text: &str) -> String {
        if self.color { format!("{style}{text}{style:#}") } else { text.into() }
    }

    /// Breaks prose between words to fit a terminal. A pipe gets the prose unchanged.
    pub fn wrapped(self, prose: String) -> String {
        match self.width {
            Some(width) => text::wrapped(&prose, width),
            None => prose,
        }
    }

    /// Escapes the control characters in free text, so that the text cannot control a terminal. A
    /// pipe gets the text unchanged.
    pub fn safe(self, text: String) -> String {
        if self.width.is_some() { text::visible_lines(&text).into_owned() } else { text }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

/// A callback that receives a view's lines one at a time.
pub type Print<'a> = &'a mut dyn FnMut(&str) -> Result<()>;

/// Collects a view's lines into one string. The view must fail only when its `Print` fails.
fn collected(view: impl FnOnce(Print) -> Result<()>) -> String {
    let mut text = String::new();
    let _ = view(&mut |line| {
        text.extend([line, "\n"]);
        Ok(())
    });
    text.pop();
    text
}

/// Shows a value whose command has no view of its own. Like all views, it omits the last line end.
pub fn plain(value: &Value, screen: Screen) -> String {
    match value {
        Value::List(list) if list.columns().is_some() => {
            table::bordered(Sheet::of(value), &[], screen)
        }
        Value::List(list) => {
            lines(list.items().iter().map(|item| text::visible(&item.to_string()).into_owned()))
        }
        Value::Record(record) => {
            fields(record.fields().map(|(name, value)| (name.as_str(), value)))
        }
        other => screen.safe(other.to_string()),
    }
}

/// A `name: value` line for each field.
pub fn fields<'a>(fields: impl Iterator<Item = (&'a str, &'a Value)>) -> String {
    lines(
        fields
            .map(|(name, value)| text::visible(format!("{name}: {value}").trim_end()).into_owned()),
    )
}

/// Like `fields`, for a record. Fields without a value are left out.
pub fn known_fields(record: &Value) -> String {
    let Value::Record(record) = record else { return String::new() };
    let known = record.fields().filter(|(_, value)| !value.is_nothing());
    fields(known.map(|(name, value)| (name.as_str(), value)))
}

/// Describes the changes that `undo` or `redo` made.
pub fn stepped(direction: UndoDirection, changes: &[RecordDifference]) -> String {
    let changes = Vec::from_iter(RecordDifference::worth_showing(changes));
    let lines: Vec<_> = changes.iter().take(3).map(|change| change.details()).collect();
    let more = (changes.len() > 3).then(|| format!("; and {} more", changes.len() - 3));
    let label = if direction == UndoDirection::Undo { "Undone" } else { "Redone" };
    format!("{label} ({}{}).", lines.join("; "), more.unwrap_or_default())
}

pub fn lines(lines: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    for line in lines {
        text += &line;
        text.push('\n');
    }
    text.pop();
    text
}

/// Pads `text` on the left until it fills `width` columns on screen.
pub fn align_right(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width())) + text
}

pub fn align_left(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

pub fn capitalised(text: &str) -> String {
    let (initial, rest) = text.split_at(text.ceil_char_boundary(1));
    initial.to_uppercase() + rest
}

/// Puts commas between the thousands of an unsigned number.
pub fn with_commas(number: &str) -> String {
    let mut grouped = String::with_capacity(2 * number.len());
    grouped += number;
    let mut end = number.find('.').unwrap_or(number.len());
    while end > 3 {
        end -= 3;
        grouped.insert(end, ',');
    }
    grouped
}

/// Shows a record with the fields `store`, `autosave` and `unsaved`.
pub fn status(status: &Value) -> String {
    let store = match status.field("store") {
        Value::Nothing => "none (scratch state)".into(),
        name => name.to_string(),
    };
    let autosave = if *status.field("autosave") == true.into() { "on" } else { "off" };
    let changes: Vec<_> = status.field("unsaved").items().iter().map(Value::to_string).collect();
    let unsaved = if changes.is_empty() { "Nothing is unsaved.".into() } else { unsaved(&changes) };
    format!("Store: {store}\nAutosave: {autosave}\n{unsaved}")
}

pub fn unsaved(changes: &[String]) -> String {
    format!(
        "{}:\n  {}",
        text::counted(changes.len(), "unsaved change"),
        text::some_of(changes, 20, "\n  ")
    )
}
