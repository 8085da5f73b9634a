//! The values that expressions and commands produce, with their operators and the tables that hold
//! them by column.
//!
//! These invariants must hold:
//!
//! - A shared value never changes. A change first copies any list or record that has another
//!   holder.
//! - Every list and record carries its `Size`, and each change updates it, so checking the limits
//!   needs no walk.
//! - Equality is defined once, in `equality`, and `order` builds on the same keys. Grouping,
//!   joining and searching must agree with them.
//! - A list held by column has the same rows as it would have if held item by item.
//! - A fast path, such as the arithmetic in `small`, gives exactly the result of the general path
//!   or declines.
//! - A date prints in the ISO spelling that it was read in.
//! - A column's type is judged once, by `Evidence`. Stages consult its `Doubt` and do not judge it
//!   again.

pub mod calendar;
mod cells;
mod column;
mod columns;
pub mod comparison;
pub mod cores;
pub mod date;
mod doubt;
pub mod equality;
mod evidence;
mod groups;
pub mod inference;
mod join;
mod list;
pub mod number;
mod operator;
pub mod ops;
pub mod order;
pub mod path;
pub mod pattern;
pub mod power;
mod reader;
mod record;
mod search;
mod size;
mod small;
mod table;

pub use cells::{CellRef, Cells};
pub use column::{Column, ColumnView, NO_ROW};
pub use columns::{Columns, Hint};
pub use date::{Date, Grain};
pub use doubt::Doubt;
pub use evidence::Evidence;
pub use groups::{Grouper, Groups};
pub use join::{Join, Joiner};
pub use list::List;
pub use reader::{ColumnReader, with_column};
pub use record::Record;
pub use search::Searches;
pub use size::{check_length, check_text};
pub use small::{Scaled, Small};
pub use table::{Table, TableBuilder, TableJoiner};

use crate::error::{Error, Result};
use crate::text;
use ecow::EcoString;
use jiff::civil::Time;
use rust_decimal::Decimal;
use size::Size;
use std::fmt::{self, Write};
use std::rc::Rc;

/// Values never change once shared, so a clone is cheap.
#[derive(Clone, Debug, Default)]
// A tag as wide as a word lines up every variant's data, which makes copies much faster.
#[repr(u64)]
pub enum Value {
    #[default]
    Nothing,
    Bool(bool),
    Int(i64),
    Decimal(Scaled),
    Date(Date),
    /// A time of day.
    Time(Time),
    Text(EcoString),
    /// A table is a list of records.
    List(Rc<List>),
    Record(Rc<Record>),
}

impl Value {
    /// Converts a command-line argument or an environment variable. The text becomes a number or a
    /// boolean only if that value prints exactly as `typed`.
    pub fn from_typed(typed: &str) -> Self {
        let value = typed.parse().ok().map(Self::Bool).or_else(|| number::parse(typed));
        value.filter(|value| value.to_string() == typed).unwrap_or_else(|| typed.into())
    }

    /// The date or the time of day that prints as `text`, if there is one.
    #[inline]
    pub fn from_iso(text: &str) -> Option<Self> {
        let time = || date::time_from_iso(text).filter(|time| time.to_string() == text);
        Date::from_iso(text).map(Self::Date).or_else(|| time().map(Self::Time))
    }

    /// A decimal that keeps its number of places, even if it is whole.
    pub fn decimal(decimal: Decimal) -> Self {
        Self::Decimal(Scaled::new(decimal))
    }

    /// Makes a text value. Fails if it is longer than the limit on text.
    pub fn text(text: impl AsRef<str>) -> Result<Self> {
        check_text(text.as_ref().len())?;
        Ok(text.as_ref().into())
    }

    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Result<Self> {
        List::new(items.into_iter().map(Into::into)).map(Into::into)
    }

    /// A table with the same columns whether or not it has rows.
    pub fn table(
        columns: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = Vec<Value>>,
    ) -> Result<Self> {
        let mut table =
            TableBuilder::new(columns.iter().map(|name| name.as_ref().into()).collect());
        for row in rows {
            table.push(row)?;
        }
        table.finish()
    }

    pub fn record<K: Into<EcoString>>(
        fields: impl IntoIterator<Item = (K, Value)>,
    ) -> Result<Self> {
        let (names, values): (Vec<_>, _) = fields.into_iter().map(|(k, v)| (k.into(), v)).unzip();
        Record::new(names.into(), values).map(Into::into)
    }

    /// Whether the value owns no heap memory, so that copying and dropping it cost nothing.
    pub fn is_plain(&self) -> bool {
        !matches!(self, Self::Text(_) | Self::List(_) | Self::Record(_))
    }

    /// Appends the value to `text` as it displays. Fails if `text` would exceed the limit on text.
    pub fn write_to(&self, text: &mut String) -> Result<()> {
        match self {
            Self::Text(more) => {
                check_text(text.len() + more.len())?;
                text.push_str(more);
                return Ok(());
            }
            Self::Int(int) => text.push_str(itoa::Buffer::new().format(*int)),
            other => write!(text, "{other}")?,
        }
        check_text(text.len())
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Self::Nothing)
    }

    pub fn as_decimal(&self) -> Option<Decimal> {
        match *self {
            Self::Int(int) => Some(int.into()),
            Self::Decimal(scaled) => Some(scaled.get()),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Result<&Rc<List>> {
        match self {
            Self::List(list) => Ok(list),
            other => {
                Err(Error::new(format!("expected a list or table, found {}", other.describe())))
            }
        }
    }

    /// The value as the rows for a stage. A record that was the only line of its input becomes a
    /// table of one row.
    pub fn to_rows(&self) -> Result<Rc<List>> {
        match self {
            Self::Record(record) if record.columns().is_of_line() => {
                Ok(Rc::new(List::new([self.clone()])?))
            }
            other => other.as_list().cloned(),
        }
    }

    /// The name that the `type` command gives for this value.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::Bool(_) => "boolean",
            Self::Int(_) | Self::Decimal(_) => "number",
            Self::Date(_) => "date",
            Self::Time(_) => "time",
            Self::Text(_) => "text",
            Self::List(list) if list.columns().is_some() => "table",
            Self::List(_) => "list",
            Self::Record(_) => "record",
        }
    }

    /// The field `name` of a record. Returns `Nothing` if the field is missing or this is not a
    /// record.
    pub fn field(&self, name: &str) -> &Value {
        match self {
            Self::Record(record) => record.get(name),
            _ => None,
        }
        .unwrap_or(&Self::Nothing)
    }

    pub fn has_column(&self, name: &str) -> bool {
        matches!(self, Self::List(list) if list.columns().is_some_and(|it| it.slot(name).is_some()))
    }

    /// The number of items in a list, or 0 for any other value.
    pub fn count(&self) -> usize {
        if let Self::List(list) = self { list.len() } else { 0 }
    }

    /// The items of a list, or an empty slice for any other value. See `List::items` for the cost.
    pub fn items(&self) -> &[Value] {
        if let Self::List(list) = self { list.items() } else { &[] }
    }

    /// The value as a message names it: "the number 3", "a list".
    pub fn describe(&self) -> String {
        match self {
            Self::Nothing => "nothing".into(),
            Self::Bool(truth) => format!("`{truth}`"),
            Self::Int(_) | Self::Decimal(_) | Self::Date(_) | Self::Time(_) => {
                format!("the {} {self}", self.type_name())
            }
            Self::Text(words) => format!("the text {}", text::quoted(words)),
            Self::List(list) if list.columns().is_some() => "a table".into(),
            Self::List(_) => "a list".into(),
            Self::Record(_) => "a record".into(),
        }
    }

    /// The value as it would be written in a script, with text in quotes.
    pub fn literal(&self) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Self::Nothing => f.write_str("nothing"),
            Self::Text(words) => {
                write!(
                    f,
                    "\"{}\"",
                    text::visible(&words.replace("\\", "\\\\").replace("\"", "\\\""))
                )
            }
            // A date or a time is quoted like text, since a date may contain a space.
            Self::Date(_) | Self::Time(_) => write!(f, "\"{self}\""),
            other => write!(f, "{other}"),
        })
    }
}

/// The value as `echo` and interpolation show it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match self {
            Self::Nothing => Ok(()),
            Self::Bool(truth) => truth.fmt(f),
            Self::Int(int) => int.fmt(f),
            Self::Decimal(scaled) => scaled.get().fmt(f),
            Self::Date(date) => date.fmt(f),
            Self::Time(time) => write!(f, "{time}"),
            Self::Text(text) => f.write_str(text),
            Self::List(list) => {
                f.write_str("[")?;
                for (index, item) in list.iter().enumerate() {
                    write!(f, "{}{}", comma(index), item.literal())?;
                }
                f.write_str("]")
            }
            Self::Record(record) => {
                f.write_str("{")?;
                for (index, (name, value)) in record.fields().enumerate() {
                    write!(f, "{}{}: {}", comma(index), text::visible(name), value.literal())?;
                }
                f.write_str("}")
            }
        }
    }
}

macro_rules! values_from {
    ($($type:ty => $make:expr),* $(,)?) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                $make(value)
            }
        }
    )*};
}

values_from! {
    () => |()| Self::Nothing,
    bool => Self::Bool,
    i64 => Self::Int,
    usize => |count| Self::Int(count as i64),
    Decimal => number::tidy,
    Date => Self::Date,
    Time => Self::Time,
    EcoString => Self::Text,
    &str => |text: &str| Self::Text(text.into()),
    String => |text: String| Self::Text(text.into()),
    List => |list| Self::List(Rc::new(list)),
    Record => |record| Self::Record(Rc::new(record)),
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nothing, Into::into)
    }
}

const _: () = assert!(size_of::<Value>() <= 24);
