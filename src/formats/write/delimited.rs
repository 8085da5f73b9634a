//! Writes rows as CSV or TSV.

use super::{FileKind, Piece};
use crate::formats::{guard, table};
use crate::lang::value::CellRef;
use crate::text;
use ecow::EcoString;

#[derive(Clone, Copy)]
pub struct Delimiting {
    pub separator: u8,
    /// Whether to omit the guards that stop a spreadsheet from running a cell as a formula.
    pub is_raw: bool,
    pub heading: HeaderStyle,
    pub line_end: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum HeaderStyle {
    Plain,
    /// The header is quoted if it would otherwise be read back as data, like `10` above numbers.
    Marked,
    /// The header is left out, for example because the file already has one.
    Left,
}

impl Delimiting {
    pub fn new(kind: FileKind, is_raw: bool) -> Self {
        let separator = if kind == FileKind::Tsv { b'\t' } else { b',' };
        Self { separator, is_raw, heading: HeaderStyle::Plain, line_end: "\n" }
    }

    /// The header line for a file whose body starts with the text `rows`.
    pub fn header(self, names: &[EcoString], rows: &str) -> String {
        let line = |is_quoted| {
            let mut line = String::new();
            self.push_row(
                &mut line,
                names.iter().map(|name| Piece::Plain(CellRef::Text(name))),
                true,
                is_quoted,
            );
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
            HeaderStyle::Left => String::new(),
            heading => line(heading == HeaderStyle::Marked && is_misread()),
        }
    }

    #[inline]
    pub(super) fn push_row<'a>(
        self,
        csv: &mut String,
        cells: impl ExactSizeIterator<Item = Piece<'a>>,
        is_header: bool,
        is_quoted: bool,
    ) {
        let (start, width) = (csv.len(), cells.len());
        let is_alone = width == 1;
        for (column, cell) in cells.enumerate() {
            if column > 0 {
                csv.push(char::from(self.separator));
            }
            let mut push =
                |text: &str| push_cell(csv, text, self.separator, is_header || is_alone, is_quoted);
            match cell {
                Piece::Json(json) => push(&json),
                Piece::Plain(CellRef::Text(text)) if self.is_raw => push(text),
                Piece::Plain(CellRef::Text(text)) => push(&guard::guard(text)),
                Piece::Plain(CellRef::Nothing) => push(""),
                // `1.200` could mean 1200 and would be read back as text, so write it as `1.2`.
                Piece::Plain(CellRef::Decimal(exact))
                    if exact.scale() == 3
                        && (1..1000).contains(&(exact.mantissa().abs() / 1000)) =>
                {
                    CellRef::Decimal(exact.normalize()).write_to(csv)
                }
                Piece::Plain(other) => other.write_to(csv),
            }
        }
        // A reader skips a line of separators alone, so quotes mark the line as a row.
        if csv.len() - start + 1 == width {
            csv.insert_str(start, "\"\"");
        }
        csv.push_str(self.line_end);
    }
}

/// Appends one cell, with quotes if it needs them or if `is_quoted` is set.
///
/// `shows_separator` means that a reader will detect the separator from this row. A cell then needs
/// quotes if it contains any possible separator.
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
    // Without double quotes, a reader could take the cell's apostrophes for single quotes.
    let is_wrapped = cell.starts_with('\'') && cell.ends_with('\'');
    // `fold` has no early exit, which lets the processor test many bytes at once.
    let has_sign = cell.bytes().fold(false, |has, byte| {
        has | matches!(byte, b'"' | b'\r' | b'\n' | b',' | b';' | b'|' | b'\t')
    });
    if is_quoted || is_padded || is_wrapped || (has_sign && cell.bytes().any(is_special)) {
        csv.extend(["\"", &cell.replace('"', "\"\""), "\""]);
    } else {
        csv.push_str(cell);
    }
}
