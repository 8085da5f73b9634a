//! Telling the header from the titles above it and the rows below.

use crate::error::{Error, Result};
use crate::formats::source::Origin;
use crate::formats::{CellKind, Source, SourceRow, grid};
use crate::lang::value::inference;
use crate::limits;
use crate::text::dates;
use std::ops::RangeInclusive;

/// How many rows from the top are looked at.
const TOP: usize = 50;
/// How many may be titles, unless the header has names that are known.
const TITLES: usize = 10;

pub struct Header {
    pub names: Vec<String>,
    pub named: usize,
    pub number: Option<usize>,
    /// The number of the first row below it.
    pub first_row: usize,
    /// How many cells a row may have.
    pub widths: RangeInclusive<usize>,
    pub noun: &'static str,
    pub notes: Vec<String>,
    /// Its cells in the file, if it has several.
    written: Vec<String>,
}

struct TopRow {
    number: usize,
    cells: Vec<String>,
    filled: usize,
    /// The cells that are numbers or dates.
    figures: usize,
    /// The cells that are names which the caller expects.
    known: usize,
    is_verbatim: bool,
}

impl Header {
    pub fn find(
        source: &Source,
        given: Option<&[String]>,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let top = Top::read(source, is_known)?;
        let (titles, has_header) = top.titles(source, given)?;
        let own = top.rows.get(titles).filter(|_| has_header);
        let body = &top.rows[titles + usize::from(own.is_some())..];
        let written = own.map(|row| row.cells.clone()).unwrap_or_default();
        let mut names = given.map_or(written.clone(), Vec::from);
        let named = names.len();
        let widths = if let Some(width) = source.width() {
            names.resize(named.max(width), String::new());
            0..=usize::MAX
        } else if given.is_some() && usual_width(body) > named {
            names.resize(usual_width(body), String::new());
            names.len()..=names.len()
        } else {
            // Some programs end every row with a separator, or every row but the header.
            let last = names.iter().rposition(|name| !name.is_empty());
            let is_trailing =
                |row: &&TopRow| row.cells.len() > named && row.cells[named].is_empty();
            let has_more = body.iter().filter(is_trailing).count() * 2 > body.len();
            last.map_or(0, |last| last + 1)..=if has_more { usual_width(body) } else { named }
        };
        let skipped = |row: &TopRow| {
            format!("{}: skipped, as it stands above the table", source.place(row.number))
        };
        Ok(Self {
            names,
            named,
            number: own.map(|row| row.number),
            first_row: body.first().map_or(usize::MAX, |row| row.number),
            widths,
            noun: source.place(0).noun,
            notes: top.rows[..titles].iter().map(skipped).collect(),
            written: if own.is_some_and(|row| row.filled > 1 && row.figures == 0) {
                written
            } else {
                Vec::new()
            },
        })
    }

    /// As where two files were joined.
    pub fn is_repeated_in(&self, row: &SourceRow) -> bool {
        let is_same = |(column, name): (usize, &String)| {
            let cell = row.cell(column);
            cell.value.trim_start_matches('\u{feff}') == name && cell.kind != CellKind::Verbatim
        };
        !self.written.is_empty() && self.written.iter().enumerate().all(is_same)
    }
}

struct Top {
    rows: Vec<TopRow>,
    /// How many cells most rows have, if they are counted off by separators.
    width: Option<usize>,
    /// The most cells that a well-formed row has filled.
    fullest: usize,
}

impl Top {
    fn read(source: &Source, is_known: &dyn Fn(&str) -> bool) -> Result<Self> {
        let mut cursor = source.rows();
        let mut rows = Vec::new();
        while rows.len() < TOP
            && let Some(row) = cursor.next()
        {
            if row.width() > limits::COLUMNS + limits::ADDED_COLUMNS {
                return Err(grid::too_wide(source.place(row.number)));
            }
            let is_figure =
                |cell: &&str| inference::numeral(cell).is_some() || dates::read(cell).is_some();
            rows.push(TopRow {
                number: row.number,
                cells: row.texts().map(String::from).collect(),
                filled: row.filled().count(),
                figures: row.filled().filter(is_figure).count(),
                known: row.filled().filter(|cell| is_known(cell)).count(),
                is_verbatim: row.cell(0).kind == CellKind::Verbatim,
            });
        }
        let width = source.delimited().map(|_| usual_width(&rows));
        let valid =
            rows.iter().filter(|row| width.is_none_or(|width| row.cells.len() <= width + 1));
        Ok(Self { fullest: valid.map(|row| row.filled).max().unwrap_or(0), rows, width })
    }

    /// How many rows are titles, and whether the next is a header.
    fn titles(&self, source: &Source, given: Option<&[String]>) -> Result<(usize, bool)> {
        let rows = &self.rows;
        if source.origin() != Origin::Sheet {
            return Ok((0, rows.first().is_some_and(|row| row.number == 0) || given.is_none()));
        }
        let named = (0..rows.len()).rev().filter(|&at| rows[at].known >= 2);
        if let Some(at) = named.max_by_key(|&at| rows[at].known) {
            let is_data =
                |row: &&TopRow| row.filled > 3 && row.filled * 2 > rows[at].filled && row.known < 2;
            return match rows[..at].iter().find(is_data).map(|row| source.place(row.number)) {
                Some(place) => Err(Error::new(format!(
                    "{place} looks like a row of the table, but stands above the header"
                ))
                .help("move the header to the top, or delete that line")),
                None => Ok((at, true)),
            };
        }
        let most = TITLES.min(rows.len().saturating_sub(1));
        let mut titles = (0..most).take_while(|&at| self.is_title(at, given.is_some())).count();
        if given.is_some() {
            return Ok((titles, false));
        }
        while titles > 0 && !self.may_be_header(titles) {
            titles -= 1;
        }
        Ok((titles, true))
    }

    /// Whether an empty line, or having fewer cells than the rest, sets a row apart.
    fn is_apart(&self, at: usize) -> bool {
        let (row, next) = (&self.rows[at], &self.rows[at + 1]);
        let lines: usize = row.cells.iter().map(|cell| cell.matches('\n').count()).sum();
        next.number > row.number + lines + 1
            || self.width.is_some_and(|width| row.cells.len() < width)
    }

    fn is_title(&self, at: usize, is_headless: bool) -> bool {
        let row = &self.rows[at];
        let first = row.cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str);
        if is_headless {
            let is_phrase = first.contains(' ') && !first.starts_with(|c: char| c.is_ascii_digit());
            return row.filled == 1
                && self.fullest > 1
                && (self.is_apart(at) || (is_phrase && self.fullest > 2));
        }
        let below = &self.rows[at + 1..];
        let is_emptier =
            below.iter().filter(|other| other.filled > row.filled).count() * 2 >= below.len();
        let is_sparse = row.filled * 2 <= self.fullest && (row.filled == 1 || is_emptier);
        let is_labelled = row.filled <= 2 && first.ends_with(':');
        !row.is_verbatim
            && self.fullest > 1
            && (is_sparse
                || is_labelled
                || (row.filled < self.fullest && is_emptier && self.is_apart(at)))
    }

    /// For a row below a title. If it may not, the title is a header that lacks some names.
    fn may_be_header(&self, at: usize) -> bool {
        let (title, row) = (&self.rows[at - 1], &self.rows[at]);
        let is_year =
            |cell: &&String| cell.parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
        let years = row.cells.iter().filter(is_year).count();
        let is_plainly_title = title.filled == 1
            && (self.is_apart(at - 1) || (self.fullest > 2 && !title.cells[0].is_empty()));
        let is_index = title.cells[0].is_empty()
            && self.fullest == 2
            && !self.is_apart(at - 1)
            && self.width.is_some();
        !is_index
            && row.filled > 1
            && (row.figures == 0
                || (years > 1 && years == row.figures)
                || (is_plainly_title && row.figures < row.filled && self.fullest > 2))
    }
}

/// Of the rows with several cells. The wider wins a tie.
fn usual_width(rows: &[TopRow]) -> usize {
    let alike =
        |&width: &usize| (rows.iter().filter(|row| row.cells.len() == width).count(), width);
    rows.iter().map(|row| row.cells.len()).filter(|&width| width > 1).max_by_key(alike).unwrap_or(1)
}
