//! Adds lines to the end of a file without changing how its existing lines are read.

use crate::error::{Error, Result};
use crate::formats::table::{LastRow, Rereading, TableEnds, TextEnds};
use crate::formats::{Batch, Input, disk};
use crate::text;
use crate::text::numbers::{self, DecimalMark};
use std::path::Path;

const REWRITE: &str = "`open` it, add the rows, and `write` it all as a new file";

/// A file that lines are about to be added to. Its first and last lines are UTF-8.
pub struct Existing<'a> {
    path: &'a Path,
    ends: TextEnds,
}

impl<'a> Existing<'a> {
    /// Reads the two ends of a file. A missing file, a device and a pipe all count as empty.
    pub fn of(path: &'a Path) -> Result<Self> {
        // A write-only file, such as a shared log, cannot be checked, so it counts as empty.
        let input = path.is_file().then(|| Input::open(path).ok()).flatten();
        let ends = TextEnds::of(input.unwrap_or(Vec::new().into()));
        Ok(Self { path, ends: ends.map_err(|error| error.help(REWRITE))? })
    }

    /// The file as a table, or `None` if the file has no rows and so needs a header.
    pub fn table(&self, separator: u8) -> Option<TableEnds<'_>> {
        Some(TableEnds::new(&self.ends, separator)).filter(|it| it.first_rows().next().is_some())
    }

    /// Fails unless the file's first row has these `names`, and more rows may follow its last row.
    pub fn check_table(&self, table: &TableEnds, names: &[impl AsRef<str>]) -> Result<()> {
        let names = || names.iter().map(|name| name.as_ref().trim());
        let header = table.first_rows().position(|row| row.texts().eq(names()));
        if header == Some(0) {
            return check_last_row(table.last_row());
        } else if header.is_some() || table.names().is_ok_and(|own| own.iter().eq(names())) {
            let problem =
                "the file has a title or another separator, so these rows would not match its own";
            return Err(Error::new(problem).help(REWRITE));
        }
        let line = text::quoted(self.ends.start.trim_start().lines().next().unwrap_or_default());
        Err(Error::new(format!("the file has other columns: {line}")).help(
            "give the rows those columns with `select`, or `open` the file, add the rows and write it all",
        ))
    }

    /// The line end that the file uses.
    pub fn line_end(&self) -> &'static str {
        match self.ends.start.split_once('\n') {
            Some((first, _)) if first.ends_with('\r') => "\r\n",
            None if self.ends.start.contains('\r') => "\r",
            _ => "\n",
        }
    }

    /// Adds `lines` to the file. If the file's last line has no line end, a line end is added
    /// first.
    pub fn append(&self, lines: &str) -> Result<()> {
        const PART: usize = 1 << 20;
        let TextEnds { input, end, .. } = &self.ends;
        // The middle of the file may be in another encoding. Only ASCII is safe to add without
        // checking that the whole file is UTF-8.
        if !lines.is_ascii() {
            for offset in (0..input.len()).step_by(PART) {
                input.read_utf8(offset, PART + 4).map_err(|it| it.help(REWRITE))?;
            }
        }
        let is_open = !end.is_empty() && !lines.is_empty() && !end.ends_with(['\r', '\n']);
        disk::append(
            self.path,
            [if is_open { self.line_end() } else { "" }, lines].concat().as_bytes(),
        )
    }
}

fn check_last_row(last: LastRow) -> Result<()> {
    const MEND: &str = "mend the file first; `open` tells where";
    let (problem, cure) = match last {
        LastRow::Data => return Ok(()),
        LastRow::Broken => {
            ("the file's last row is unfinished, or one of its quotes is unclosed", MEND)
        }
        LastRow::Summary => {
            ("the file ends in a total or a footer, so these rows would not join its own", REWRITE)
        }
        LastRow::Unreadable => {
            ("the file has another table, a total that does not add up, or a stray quote", MEND)
        }
    };
    Err(Error::new(problem).help(cure))
}

/// Fails if the new `lines` would be misread in this file, or would change how the file's existing
/// cells are read.
pub fn check_cells(table: &TableEnds, lines: &str) -> Result<()> {
    let new = table.split(lines);
    check_spelling(table, &new)?;
    let Some(Rereading { cell, is_date }) = table.rereading(&new) else { return Ok(()) };
    let options =
        if is_date { "--dates dmy or --dates mdy" } else { "--decimal point or --decimal comma" };
    let cell = text::quoted(&cell);
    Err(Error::new(format!("these rows would change how the file's {cell} is read"))
        .help(format!("`open` it with {options}, add the rows, and `write` it all as a new file")))
}

/// Refuses plain numbers in a column where the file's numbers have a decimal comma or a unit.
fn check_spelling(table: &TableEnds, new: &Batch) -> Result<()> {
    for (column, cell) in table.first_rows().skip(1).flat_map(|row| row.filled()) {
        let Some(own) = numbers::read(cell).filter(|it| {
            let is_unsettled = it.is_ambiguous() && !it.unit.is_empty();
            it.is_quantity()
                && (it.shows() == Some(DecimalMark::Comma) || is_unsettled || !it.is_money())
        }) else {
            continue;
        };
        let clashes =
            |cell: &str| numbers::plain(cell).is_some() && (cell.contains('.') || !own.is_money());
        if new.rows().any(|row| clashes(row.get(column))) {
            let cell = text::quoted(cell);
            let problem =
                format!("the file writes its numbers like {cell}, and these rows would not");
            return Err(Error::new(problem).help(REWRITE));
        }
    }
    Ok(())
}
