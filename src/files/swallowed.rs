//! Rows that two stray quotes have made into part of one cell.

use super::Row;
use super::delimited::unclosed_quote;
use crate::error::Result;
use crate::text;

impl<'a> Row<'a> {
    /// Refuses a row in which two stray quotes have made a cell of the rows between them. If a
    /// line in a cell only may be a row, that line is returned.
    #[inline]
    pub fn check_for_swallowed_rows(&self) -> Result<Option<&'a str>> {
        let has_lines = |text: &str| memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some();
        match self.delimited() {
            Some((record, separator)) if record.len() >= 3 && has_lines(record.as_slice()) => {
                check_lines(self, separator.into())
            }
            _ => Ok(None),
        }
    }
}

fn check_lines<'a>(row: &Row<'a>, separator: char) -> Result<Option<&'a str>> {
    let mut doubt = None;
    for (column, cell) in row.cells().enumerate() {
        let mut lines = cell.split(['\r', '\n']).skip(1).filter(|line| !line.is_empty()).peekable();
        while let Some(line) = lines.next() {
            let width = line.split(separator).count();
            let is_as_wide = width == row.width();
            // The rest of the last such row lies after the closing quote.
            let is_last_part = lines.peek().is_none() && width == column + 1 && width >= 3;
            if (is_as_wide || is_last_part) && resembles(line.split(separator), row, column) {
                let help = format!("as it is, one cell holds the row {}", text::quoted(line));
                return Err(unclosed_quote(row.line).more_help(&help));
            }
            if is_as_wide {
                doubt.get_or_insert(line);
            }
        }
    }
    Ok(doubt)
}

/// Whether `line` has figures where the row has them, as prose with some commas does not.
fn resembles<'a>(line: impl Iterator<Item = &'a str>, row: &Row, quoted_column: usize) -> bool {
    let has_digit = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
    let mut shared_figures = 0;
    let mut differences = 0;
    for (column, (inner, own)) in line.zip(row.cells()).enumerate() {
        if column != quoted_column && !inner.is_empty() && !own.is_empty() {
            let is_prose = inner.starts_with(' ');
            shared_figures += usize::from(has_digit(inner) && has_digit(own));
            differences += usize::from(is_prose || has_digit(inner) != has_digit(own));
        }
    }
    shared_figures > 2 * differences
}
