//! Checks that refuse a comparison with a column when it would silently miss the intended rows.
//!
//! `==` and `in` can compare any text with any number. But if a whole column has one type, a value
//! of another type is probably a mistake, such as `paid == ""` to find an unknown amount.

use super::operator::Op;
use super::{CellRef, ColumnReader, List, Searches, Value, doubt, order};
use crate::error::{Error, Result};
use crate::text::{self, dates};
use std::mem::discriminant;
use std::rc::Rc;

/// How many items of a list are examined to tell its type.
const SOME: usize = 16;

/// `COLUMN op OTHER` in a `where` or a `with`, where OTHER is the same for every row.
pub struct Comparison<'a> {
    pub rows: &'a List,
    pub column: &'a ColumnReader,
    pub op: Op,
    pub other: &'a Value,
    /// Whether OTHER is a literal, and the stage does not also compare this column with `nothing`.
    /// Some checks apply only to literals, since a variable may rightly hold a word that is in no
    /// row.
    pub is_literal: bool,
}

impl Comparison<'_> {
    pub fn check(&self) -> Result<()> {
        // The first cell nearly always has the other side's type. Returning early halves the time
        // on a short table.
        let first = self.rows.ready(0).map(|row| self.column.of(row));
        let is_alike = first.is_some_and(|first| discriminant(first) == discriminant(self.other));
        if (is_alike && !self.rows.has_doubts() && !matches!(self.op, Op::In | Op::NotIn))
            || self.other.is_nothing()
        {
            return Ok(());
        }
        let others = match (self.op, self.other) {
            (Op::In | Op::NotIn, Value::List(list)) => &list.items()[..list.len().min(SOME)],
            (Op::Equal | Op::NotEqual, other) => std::slice::from_ref(other),
            _ => return Ok(()),
        };
        others.iter().try_for_each(|other| self.check_type(other))?;
        let own = Comparand::Column(self.rows, self.column);
        match (self.op, self.other) {
            (Op::In | Op::NotIn, Value::List(list)) => {
                check_sides(&own, &Comparand::Column(list, &ColumnReader::named("it")))
            }
            (_, other) => check_sides(&own, &Comparand::One(other)),
        }
    }

    fn check_type(&self, other: &Value) -> Result<()> {
        let is_word =
            |text: &str| self.is_literal && !text.bytes().all(|byte| byte.is_ascii_digit());
        let is_blank = |text: &str| self.is_literal && text.is_empty();
        let mut known = self.column.cells(self.rows).filter(|cell| !cell.is_nothing());
        let Some(first) = known.next() else { return Ok(()) };
        let (kind, help) = match (&first, CellRef::of(other).map(CellRef::meant)) {
            (_, Some(CellRef::Text(text))) if first.is_plain() && is_blank(text) => {
                ("", "an unknown cell is `nothing`")
            }
            (Value::Int(_) | Value::Decimal(_), Some(CellRef::Text(text)))
                if is_word(text) && order::starts_with_figure(text) =>
            {
                ("numbers", "write a number without quotes")
            }
            (Value::Int(_) | Value::Decimal(_), Some(CellRef::Text(text))) if is_word(text) => {
                ("numbers", "an unknown cell is `nothing`")
            }
            (Value::Date(_), Some(CellRef::Text(text))) if order::spells_date(text) => {
                ("dates", "write a date like 2026-01-15, or read text as one with `date parse`")
            }
            (Value::Date(_), Some(CellRef::Text(text))) if is_word(text) => (
                "dates",
                "write a day like 2026-01-15 or a month like 2026-01; an unknown cell is `nothing`",
            ),
            (Value::Time(_), Some(CellRef::Int(_))) if self.is_literal => {
                ("times", "write a time of day like 09:00")
            }
            (Value::Date(_), Some(CellRef::Int(_))) => {
                ("dates", "for a year such as 2026, write `>= 2026-01` and `<= 2026-12`")
            }
            (Value::Date(_), Some(CellRef::Time(_))) if self.is_literal => {
                ("dates", "for the time of day, compare `(date format COLUMN %H:%M)`")
            }
            (Value::Int(_) | Value::Decimal(_), Some(CellRef::Date(_))) if self.is_literal => {
                ("numbers", "read seconds since 1970 as dates with `date parse COLUMN %s`")
            }
            (Value::Time(_), Some(CellRef::Text(text))) if dates::time_of_day(text).is_some() => {
                ("times", "write a time of day like 09:05 or 17:30")
            }
            _ => return Ok(()),
        };
        if known.any(|cell| cell.type_name() != first.type_name()) {
            return Ok(());
        }
        let name = self.column.name();
        let kind = if kind.is_empty() { format!("{}s", first.type_name()) } else { kind.into() };
        let error = Error::new(format!(
            "cannot compare column {}, which holds {kind}, with {}",
            text::quoted(name),
            other.describe()
        ));
        let sign = if matches!(self.op, Op::Equal | Op::In) { "==" } else { "!=" };
        Err(error.help(match help.ends_with("`nothing`") {
            true => format!("{help}, so write `{} {sign} nothing`", text::quote_column(name)),
            false => help.replace("COLUMN", &text::quote_column(name)),
        }))
    }
}

/// Fails if `other` is text that spells the decimal `typed`, or if `typed` is a date and `other`
/// spells a date in a form other than ISO. `==` would call such cells different only because the
/// text was never converted.
#[inline]
pub fn check_cells(typed: &Value, other: &Value) -> Result<()> {
    let help = match (typed, other) {
        (Value::Decimal(_), Value::Text(_))
            if doubt::hidden_in(other, None).is_some_and(|hidden| hidden == *typed)
                && typed != other =>
        {
            "read text as a number with `number`"
        }
        (Value::Date(_), Value::Text(text))
            if Value::from_iso(text).is_none() && order::spells_date(text) =>
        {
            "write a date like 2026-01-15, or read text as one with `date parse`"
        }
        _ => return Ok(()),
    };
    Err(Error::new(format!("cannot compare {} with {}", typed.describe(), other.describe()))
        .help(help))
}

/// One side of a comparison or a join: a single value, or a column of a list.
pub enum Comparand<'a> {
    One(&'a Value),
    Column(&'a List, &'a ColumnReader),
}

impl Comparand<'_> {
    fn known(&self) -> impl Iterator<Item = Value> {
        let (one, cells) = match *self {
            Self::One(value) => (Some(value.clone()), None),
            Self::Column(rows, column) => (None, Some(column.cells(rows))),
        };
        one.into_iter().chain(cells.into_iter().flatten()).filter(|cell| !cell.is_nothing())
    }
}

/// Fails if text on one side would have matched a value on the other side, had the text been read
/// as a number or a date.
pub fn check_sides(one: &Comparand, other: &Comparand) -> Result<()> {
    check_text_side(one, other).and_then(|()| check_text_side(other, one))
}

/// Fails if `spelt` is a column of text such as `1/31/2026` or `9:05`, as JSON may have, and
/// `typed` has dates or times.
fn check_not_spelt(spelt: &Comparand, typed: &Comparand, name: &str) -> Result<()> {
    let Some(Value::Text(first)) = spelt.known().next() else { return Ok(()) };
    let Some(other) = typed.known().next() else { return Ok(()) };
    let is_hidden = |cell: CellRef| match (cell.meant(), CellRef::of(&other).map(CellRef::meant)) {
        (CellRef::Text(text), Some(CellRef::Date(_))) => order::spells_date(text),
        (CellRef::Text(text), Some(CellRef::Time(_))) => {
            dates::time_of_day(text).is_some() && matches!(other, Value::Time(_))
        }
        _ => false,
    };
    if !spelt.known().all(|cell| CellRef::of(&cell).is_some_and(is_hidden)) {
        return Ok(());
    }
    let name = text::quote_column(name);
    Err(Error::new(format!(
        "cannot compare {} with {}",
        Value::Text(first).describe(),
        other.describe()
    ))
    .help(format!("read the text as dates with `with {name} (date parse {name})`")))
}

/// One direction of `check_sides`, with the text in `spelt`. Unless the reader recorded a doubt
/// about that column, hidden numbers are looked for only if `spelt` is all text and `typed` is all
/// numbers. It also refuses a column of whole numbers beside dates, and a column of text or whole
/// numbers beside booleans.
fn check_text_side(spelt: &Comparand, typed: &Comparand) -> Result<()> {
    let is_number = |cell: &Value| matches!(cell, Value::Int(_) | Value::Decimal(_));
    let is_text = |cell: &Value| matches!(cell, Value::Text(_));
    let (name, doubt) = match spelt {
        Comparand::Column(rows, column) => (column.name().as_str(), rows.doubt(column.name())),
        Comparand::One(_) => ("", None),
    };
    let is_date =
        |cell: &Value| matches!(CellRef::of(cell).map(CellRef::meant), Some(CellRef::Date(_)));
    let is_typed = |cell: &Value| is_number(cell) || is_date(cell);
    if doubt.is_none() && !matches!(name, "" | "it") {
        check_not_spelt(spelt, typed, name)?;
        let first = |side: &Comparand| side.known().next().unwrap_or_default();
        if let (Value::Text(_) | Value::Int(_), Value::Bool(_)) = (first(spelt), first(typed))
            && typed.known().all(|cell| matches!(cell, Value::Bool(_)))
            && spelt.known().all(|cell| !matches!(cell, Value::Bool(_)))
        {
            return Op::Equal.apply_to_cells(&first(spelt), &first(typed)).map(drop);
        }
        let is_whole =
            |cell: Value| matches!(CellRef::of(&cell).map(CellRef::meant), Some(CellRef::Int(_)));
        let begins_so = spelt.known().take(1).any(is_whole)
            && typed.known().take(1).any(|cell| matches!(cell, Value::Date(_)));
        if begins_so && spelt.known().all(is_whole) && typed.known().all(|cell| is_date(&cell)) {
            let name = text::quote_column(name);
            return Err(Error::new(format!("cannot compare column {name}, which holds numbers, with dates"))
                .help(format!("read them as dates with `with {name} (date parse {name} %s)`, or with the pattern %Y%m%d\nif they are years, take the year of each date with `date format` and %Y")));
        }
    }
    let is_possible = match doubt {
        Some(_) => typed.known().any(|cell| is_typed(&cell)),
        None => {
            let begins_so = spelt.known().take(1).any(|it| is_text(&it))
                && typed.known().take(1).any(|it| is_number(&it));
            begins_so
                && typed.known().all(|it| is_number(&it))
                && spelt.known().all(|it| is_text(&it))
        }
    };
    if !is_possible {
        return Ok(());
    }
    let (mut values, mut searches) = (None, Searches::default());
    for cell in spelt.known() {
        let Some(hidden) = doubt::hidden_in(&cell, doubt.as_deref()) else { continue };
        let values = match &mut values {
            Some(values) => values,
            none => none.insert(Rc::new(List::new(typed.known())?)),
        };
        let is_unsettled = doubt.as_ref().is_some_and(|doubt| doubt.is_unsettled());
        if is_unsettled || searches.contains(values, &hidden)? {
            let other = if is_unsettled {
                typed.known().find(is_typed).unwrap_or_default()
            } else {
                hidden
            };
            let error =
                Error::new(format!("cannot compare {} with {}", cell.describe(), other.describe()));
            return Err(match (&doubt, name) {
                (Some(doubt), _) => doubt.explain(error, name),
                (None, "" | "it") => error.help("read text as a number with `number`"),
                (None, _) => error.help(format!(
                    "read text as numbers with `with {0} (number {0})`",
                    text::quote_column(name)
                )),
            });
        }
    }
    Ok(())
}
