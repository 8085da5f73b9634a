//! Rows as CSV or TSV.

use super::{FileKind, json};
use crate::formats::{guard, table};
use crate::lang::value::Value;
use crate::text;
use ecow::EcoString;
use std::borrow::Cow;
use std::fmt::Write;

#[derive(Clone, Copy)]
pub struct Delimiting {
    pub separator: u8,
    /// Whether cells go without their guards against formulas.
    pub is_raw: bool,
    pub heading: Heading,
    pub line_end: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Heading {
    Plain,
    /// Names that would be read back as data, such as `10` above numbers, get quotes.
    Marked,
    /// The file has its header already.
    Left,
}

impl Delimiting {
    pub fn new(kind: FileKind, is_raw: bool) -> Self {
        let separator = if kind == FileKind::Tsv { b'\t' } else { b',' };
        Self { separator, is_raw, heading: Heading::Plain, line_end: "\n" }
    }

    /// The line of the header, to stand above text that starts with `rows`.
    pub fn header(self, names: &[EcoString], rows: &str) -> String {
        let line = |is_quoted| {
            let (mut line, names) =
                (String::new(), Vec::from_iter(names.iter().cloned().map(Value::Text)));
            self.push_row(&mut line, &names, true, is_quoted, &mut String::new());
            line
        };
        let may_mislead = |name: &EcoString| {
            !name.chars().all(|c| c.is_alphabetic() || c == '_')
                || name == "true"
                || name == "false"
        };
        let is_misread = || {
            let start = &rows[..rows.floor_char_boundary(1 << 14)];
            names.iter().any(may_mislead)
                && !table::shows_header(&(line(false) + start), self.separator)
        };
        match self.heading {
            _ if names.is_empty() => String::new(),
            Heading::Left => String::new(),
            heading => line(heading == Heading::Marked && is_misread()),
        }
    }

    pub fn push_row(
        self,
        csv: &mut String,
        cells: &[Value],
        shows_separator: bool,
        is_quoted: bool,
        scratch: &mut String,
    ) {
        for (column, cell) in cells.iter().enumerate() {
            csv.extend((column > 0).then_some(char::from(self.separator)));
            let cell = csv_cell(cell, self.is_raw, scratch);
            // Without quotes, a lone blank would be an empty line.
            push_cell(
                csv,
                &cell,
                self.separator,
                shows_separator,
                is_quoted || (cells.len() == 1 && cell.is_empty()),
            );
        }
        csv.push_str(self.line_end);
    }
}

fn csv_cell<'a>(value: &'a Value, is_raw: bool, scratch: &'a mut String) -> Cow<'a, str> {
    scratch.clear();
    // Writing to a string cannot fail.
    let _ = match value {
        Value::Text(text) => return if is_raw { text.as_str().into() } else { guard::guard(text) },
        Value::List(_) | Value::Record(_) => return json(value).into(),
        // `1.200` would be read back as text, since it may be 1200.
        Value::Decimal(exact)
            if let exact = exact.get()
                && exact.scale() == 3
                && (1..1000).contains(&(exact.mantissa().abs() / 1000)) =>
        {
            write!(scratch, "{}", exact.normalize())
        }
        other => write!(scratch, "{other}"),
    };
    scratch.as_str().into()
}

/// Where `shows_separator`, a reader finds the separator by this record, so the other separators need quotes too.
pub fn push_cell(
    csv: &mut String,
    cell: &str,
    separator: u8,
    shows_separator: bool,
    is_quoted: bool,
) {
    let is_special = |byte| match byte {
        b'"' | b'\r' | b'\n' => true,
        b',' | b';' | b'|' | b'\t' => {
            shows_separator || byte == separator || guard::hides_formula(cell)
        }
        _ => false,
    };
    let is_padded = text::trim(cell).len() < cell.len();
    // Bare, such a cell could be taken for one in single quotes.
    let is_wrapped = cell.starts_with('\'') && cell.ends_with('\'');
    if is_quoted || is_padded || is_wrapped || cell.bytes().any(is_special) {
        csv.extend(["\"", &cell.replace('"', "\"\""), "\""]);
    } else {
        csv.push_str(cell);
    }
}
