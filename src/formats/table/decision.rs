//! Decides a file's dialect, its header, and where its body starts.
//!
//! The decision is made from the first rows. `sift` then checks every row against it, and finds
//! where the body ends.

use super::dialect;
use super::layout::{self, Expectation, Layout, SampledRows};
use super::shape::{CellShape, Cost, Profile, Sketch};
use super::skip::{Skip, SkipReason};
use crate::error::{Error, Result};
use crate::formats::batch::Batch;
use crate::formats::delimited::{self, Dialect, Quoting};
use crate::formats::options::{LineRange, ReadOptions};
use crate::formats::source::{SourceContents, SourceKind, TableSource};
use crate::formats::{BatchRow, grid};
use crate::limits;
use crate::text::{self, numbers};
use std::ops::RangeInclusive;

/// Two layouts whose costs differ by less than this cannot be told apart.
const CLOSE: Cost = 0.6;

#[derive(Clone)]
pub struct Decision {
    pub dialect: Dialect,
    /// The numbers of the header's lines.
    pub header: Vec<usize>,
    /// The names of the columns as they are written, so some may be empty or repeated.
    pub names: Vec<String>,
    /// How many of the names the header or `--columns` gave.
    pub named: usize,
    pub body: LineRange,
    /// A row with this many cells fits the columns, provided that any extra cells are empty. A
    /// shorter row must also look like data.
    pub widths: RangeInclusive<usize>,
    pub titles: Vec<Skip>,
    pub notes: Vec<String>,
    /// The first rows of the body.
    pub sample: Vec<Batch>,
    /// The cells of each row of the header, for recognising a header that is repeated further down.
    pub header_rows: Vec<Vec<String>>,
    /// The shapes of the cells in each column of the sample.
    pub profile: Profile,
    /// The same for just the rows above the first empty line. This is `None` if empty lines are too
    /// common to set anything apart.
    pub first_part: Option<Profile>,
    /// Whether a space usually follows the separator.
    pub is_spaced: bool,
    /// How many cells a row usually fills.
    pub filled: usize,
}

/// Decides only the dialect, which is all that a plain list needs.
pub fn dialect_of(
    source: &TableSource,
    options: &ReadOptions,
    expectation: Expectation,
) -> Result<Dialect> {
    match &source.contents {
        SourceContents::Text(text) => dialect::choose(text, options, expectation),
        SourceContents::Grid(_) => Ok(Dialect { separator: None, quoting: Quoting::None }),
    }
}

impl Decision {
    pub fn make(
        source: &TableSource,
        options: &ReadOptions,
        expectation: Expectation,
    ) -> Result<Self> {
        let dialect = dialect_of(source, options, expectation)?;
        let judge = Judge { source, options, expectation, dialect };
        let wanted = options.rows.unwrap_or(LineRange::ALL);
        // In a JSON list of lists, the first entry may be a header or data, just like the first row
        // of a sheet.
        let has_no_names = source.origin == SourceKind::Json
            && source.grid().is_some_and(|grid| grid.names.is_none());
        let origin = if has_no_names { SourceKind::Sheet } else { source.origin };
        let (header, start, titles) = match (origin, options.header) {
            (SourceKind::Sheet, Some(Some(lines))) => {
                (Some(lines), lines.last.saturating_add(1), Vec::new())
            }
            (SourceKind::Sheet, Some(None)) if options.rows.is_some() => (None, 1, Vec::new()),
            (SourceKind::Sheet, _) => judge.find_top()?,
            (_, header) => {
                // A list of lists has its names in its first entry.
                let is_unnamed = source.grid().is_some_and(|grid| grid.names.is_none())
                    && options.columns.is_none();
                let header =
                    header.unwrap_or(is_unnamed.then_some(LineRange { first: 1, last: 1 }));
                (header, header.map_or(1, |lines| lines.last.saturating_add(1)), Vec::new())
            }
        };
        if let (Some(header), Some(rows)) = (header, options.rows)
            && rows.first <= header.last
        {
            return Err(Error::new(format!(
                "--rows {rows} does not start below --header {header}"
            ))
            .help("give --rows only the lines of the body"));
        }
        let body =
            LineRange { first: options.rows.map_or(start, |rows| rows.first), last: wanted.last };
        let mut decision = judge.describe(header, body)?;
        if header.is_none()
            && options.header.is_none()
            && options.columns.is_none()
            && origin == SourceKind::Sheet
            && let Some(row) = decision.sample.first().and_then(|batch| batch.rows().next())
        {
            let line = row.number();
            decision.notes.push(format!(
                "line {line} is like the rows below it, so it was read as data; name the columns with --columns, \
                 or if it is the header, add --header {line}"
            ));
        }
        decision.titles = titles.into_iter().filter(|skip| skip.line < body.first).collect();
        Ok(decision)
    }
}

struct Judge<'a> {
    source: &'a TableSource,
    options: &'a ReadOptions,
    expectation: Expectation<'a>,
    dialect: Dialect,
}

impl Judge<'_> {
    fn sample(&self, lines: LineRange) -> Result<Vec<Batch>> {
        let mut batches = self.source.sample(lines.first, self.dialect)?;
        batches
            .iter_mut()
            .for_each(|batch| batch.entries.retain(|row| lines.contains(row.number as usize)));
        let is_too_wide = |row: &BatchRow| row.width() > limits::COLUMNS + limits::ADDED_COLUMNS;
        if let Some(row) = batches.iter().flat_map(Batch::rows).find(is_too_wide) {
            return Err(grid::too_wide(row.place()));
        }
        Ok(batches)
    }

    fn top<'b>(&self, batches: &'b [Batch]) -> SampledRows<'b> {
        SampledRows::new(
            batches.iter().flat_map(Batch::rows).map(Sketch::of).collect(),
            self.source.grid().is_none(),
        )
    }

    /// Returns the lines of the header, the first line of the body, and the skipped rows above the
    /// body.
    fn find_top(&self) -> Result<(Option<LineRange>, usize, Vec<Skip>)> {
        let wanted = self.options.rows.unwrap_or(LineRange::ALL);
        if wanted.first > 2 && self.options.columns.is_none() && self.heads_own_table(wanted)? {
            return Ok((
                Some(LineRange { first: wanted.first - 1, last: wanted.first - 1 }),
                wanted.first,
                Vec::new(),
            ));
        }
        let batches = self.sample(LineRange { first: 1, ..wanted })?;
        let top = self.top(&batches);
        let line =
            |place: usize| top.rows.get(place).map_or(usize::MAX, |sketch| sketch.row.number());
        let lines = |layout: &Layout| {
            (!layout.header.is_empty()).then(|| LineRange {
                first: line(layout.header.start),
                last: line(layout.header.end - 1),
            })
        };
        let mut layouts = top.layouts(self.expectation);
        layouts.retain(|layout| self.allows(&top, layout));
        let Some(best) = layouts.first() else { return Ok((None, 1, Vec::new())) };
        // Only a layout with another header is a rival. Two layouts without a header differ only in
        // whether a line is skipped as a title, and a note reports that.
        let rival = layouts.iter().find(|other| lines(other) != lines(best));
        if let Some(rival) = rival.filter(|rival| rival.cost - best.cost < CLOSE) {
            let [one, other] = [best, rival].map(|layout| match lines(layout) {
                Some(lines) if lines.first == lines.last => {
                    (format!("line {lines} may be the header"), format!("--header {lines}"))
                }
                Some(lines) => {
                    (format!("lines {lines} may be one header"), format!("--header {lines}"))
                }
                None => ("there may be no header".into(), "--no-header".into()),
            });
            return Err(Error::new(format!("{}, or {}", one.0, other.0))
                .help(format!("say which, with {} or {}", one.1, other.1)));
        }
        if self.options.rows.is_none() {
            check_titles(&top, best, lines(best))?;
        }
        let titles = (0..best.header.start)
            .map(|place| Skip { line: line(place), reason: SkipReason::Title });
        let units = (best.header.end..best.body).map(|place| Skip {
            line: line(place),
            reason: if top.rows[place].is_rule() { SkipReason::Rule } else { SkipReason::Units },
        });
        let start = match best.body {
            0 => 1,
            body => line(body - 1) + 1,
        };
        Ok((lines(best), start, titles.chain(units).collect()))
    }

    /// Whether a layout agrees with the options.
    fn allows(&self, top: &SampledRows, layout: &Layout) -> bool {
        let (titles, header) = (&top.rows[..layout.header.start], &top.rows[layout.header.clone()]);
        let is_known = |name: &str| {
            (self.expectation.is_known)(name)
                || self.options.columns.iter().flatten().any(|given| text::same_name(given, name))
        };
        let first = self.options.rows.map_or(usize::MAX, |rows| rows.first);
        match header {
            _ if header.iter().any(|sketch| sketch.row.number() >= first) => false,
            _ if self.options.header.is_none() && self.options.columns.is_none() => true,
            [] => !titles.iter().any(|title| top.is_full(title)),
            // With --columns, a row is a header only if it has at least two known names.
            [only] => {
                self.options.header.is_none()
                    && only.row.filled().filter(|(_, name)| is_known(name)).count() >= 2
            }
            _ => false,
        }
    }

    /// Whether the line just above `--rows` is a header for those rows, as at the start of a second
    /// table.
    fn heads_own_table(&self, rows: LineRange) -> Result<bool> {
        let batches = self.sample(LineRange { first: rows.first - 1, ..rows })?;
        let top = self.top(&batches);
        let Some((first, below)) = top.rows.split_first() else { return Ok(false) };
        let is_header =
            top.layouts(self.expectation).first().is_some_and(|layout| layout.header == (0..1));
        Ok(is_header
            && first.row.number() < rows.first
            && first.figures() == 0
            && Profile::of(below).surprise(first) >= 2.0)
    }

    fn describe(&self, header: Option<LineRange>, body: LineRange) -> Result<Decision> {
        let header_batches = header.map_or(Ok(Vec::new()), |lines| self.sample(lines))?;
        let header_rows = self.top(&header_batches).rows;
        if let Some(lines) = self.options.header.flatten().filter(|_| header_rows.is_empty()) {
            return Err(Error::new(format!(
                "it has nothing at line {lines}, where --header says that the header is"
            ))
            .help("count the lines from 1, with the empty ones"));
        } else if let Some(sketch) = header_rows.iter().find(|it| it.row.has_unclosed_quote()) {
            return Err(delimited::unclosed_quote(sketch.row.number()));
        }
        let sample = if body.first == usize::MAX { Vec::new() } else { self.sample(body)? };
        let top = self.top(&sample);
        let written = self.source.grid().and_then(|grid| grid.names.clone());
        let mut names = self
            .options
            .columns
            .clone()
            .or(written)
            .unwrap_or_else(|| layout::joined_names(&header_rows));
        let (named, mut notes) = (names.len(), Vec::new());
        let widths = match (self.source.grid(), top.width.unwrap_or(0)) {
            (Some(grid), _) => {
                names.resize(named.max(grid.width), String::new());
                0..=usize::MAX
            }
            (_, usual) if usual > named && (header.is_none() || self.options.columns.is_some()) => {
                names.resize(usual, String::new());
                usual..=usual
            }
            (_, usual) if usual == named + 1 && lacks_one_name(&top, named) => {
                // R numbers its rows in a first column, in quotes and without a name.
                let is_numbered = (1..).zip(&top.rows).all(|(number, it): (usize, _)| {
                    it.row.is_quoted(0) && it.row.get(0).parse() == Ok(number)
                });
                names.insert(if is_numbered { 0 } else { named }, String::new());
                let which = if is_numbered { "first" } else { "last" };
                notes.push(format!(
                    "each row has one cell more than the header, so the {which} column has no name"
                ));
                usual..=usual
            }
            (_, usual) => {
                // Some programs end every row with a separator, or every row but the header.
                let is_trailing = |it: &&Sketch| {
                    it.row.width() > named && it.cells().all(|(column, _)| column < named)
                };
                let has_more = top.rows.iter().filter(is_trailing).count() * 2 > top.rows.len();
                let least =
                    names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
                least..=if has_more { usual.max(named) } else { named }
            }
        };
        let regular = || top.rows.iter().filter(|it| top.is_regular(it) && it.label().is_none());
        let whole = Profile::of(regular().filter(|it| widths.contains(&it.row.width())));
        let first_part =
            (2..=top.rows.len()).find(|&place| place == top.rows.len() || top.follows_gap(place));
        let can_recur = |sketch: &&Sketch| {
            sketch.filled > 1 && sketch.cells().any(|(_, shape)| shape.is_text())
        };
        Ok(Decision {
            dialect: self.dialect,
            header: header_rows.iter().map(|sketch| sketch.row.number()).collect(),
            header_rows: header_rows
                .iter()
                .filter(can_recur)
                .map(|it| it.row.texts().map(String::from).collect())
                .collect(),
            profile: if whole.rows > 0 { whole } else { Profile::of(regular()) },
            first_part: first_part
                .filter(|_| !top.is_gappy)
                .map(|end| Profile::of(top.rows[..end].iter().filter(|it| top.is_regular(it)))),
            filled: top.filled.max(names.iter().filter(|name| !name.is_empty()).count().min(2)),
            names,
            named,
            body,
            widths,
            is_spaced: top.is_spaced,
            titles: Vec::new(),
            notes,
            sample: sample.clone(),
        })
    }
}

/// Whether every row has one more cell than the header has names, and an unquoted comma in a number
/// or a sentence does not explain the extra cell.
fn lacks_one_name(top: &SampledRows, named: usize) -> bool {
    let rows = || top.rows.iter().filter(|sketch| top.is_regular(sketch));
    let splits_number = |sketch: &Sketch| {
        (1..=named).any(|column| {
            let (before, after) = (sketch.row.get(column - 1), sketch.row.get(column));
            let figures = after.bytes().take_while(u8::is_ascii_digit).count();
            (figures == 3 || (figures == 2 && !before.contains('.')))
                && numbers::read(&format!("{before},{after}")).is_some()
        })
    };
    let splits_sentence = |sketch: &Sketch| (1..named).contains(&sketch.spaced);
    named > 1
        && rows().count() > 1
        && rows().all(|sketch| sketch.row.width() == named + 1)
        && rows().any(|sketch| sketch.shape(named) != CellShape::Blank)
        && (named > 5 || !(rows().all(splits_number) || rows().all(splits_sentence)))
}

/// Fails if the rows that would be skipped as titles look like data, either of this table or of
/// another table.
fn check_titles(top: &SampledRows, layout: &Layout, header: Option<LineRange>) -> Result<()> {
    let titles = &top.rows[..layout.header.start];
    let has_data = |sketch: &Sketch| {
        sketch.filled - sketch.spaced.min(sketch.filled) >= 3
            && sketch.lead().1 != CellShape::Remark
    };
    let is_pair = |pair: &&[Sketch]| {
        pair.iter().all(has_data) && pair[1].figures() > 0 && !pair[1].row.entry.follows_gap
    };
    let below = Profile::of(&top.rows[layout.body..]);
    let fits = |sketch: &&Sketch| {
        sketch.filled > 3
            && top.is_full(sketch)
            && below.surprise(sketch) < 2.0
            && sketch.figures() > 0
    };
    let (problem, row) = match (titles.windows(2).find(is_pair), titles.iter().find(fits)) {
        (_, Some(sketch)) => {
            ("looks like a row of the table, but stands above the header", sketch.row)
        }
        (Some(pair), _) => ("starts another table, above the main one", pair[0].row),
        _ => return Ok(()),
    };
    let first = top.rows.get(layout.body).map_or(1, |sketch| sketch.row.number());
    let main =
        header.map_or(format!("--no-header --rows {first}.."), |lines| format!("--header {lines}"));
    Err(Error::new(format!("{} {problem}", row.place())).help(format!(
        "to read only the table below it, add {main}; to read the upper rows, give their lines with --header and --rows"
    )))
}
