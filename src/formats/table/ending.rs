//! Finds the end of a table's body, by recognising footers and any second table.

use super::decision::Decision;
use super::labels::RowLabel;
use super::layout::when;
use super::shape::{CellShape, Cost, Profile, Sketch};
use crate::error::Error;
use crate::formats::batch::Batch;
use crate::formats::options::LineRange;

/// How many rows from the end may be footers.
const MOST_FOOTERS: usize = 60;
/// How many rows below an empty line are examined to decide whether they are another table.
const ENOUGH: usize = 8;

impl Decision {
    /// How many rows at the end of the last batch are footers, because they cost less as footers
    /// than as data.
    pub fn footers(&self, batch: &Batch) -> usize {
        let (mut saving, mut best, mut count) = (0.0, 0.0, 0);
        let mut rows = batch.rows().rev().take(MOST_FOOTERS + 1).map(Sketch::of).peekable();
        let mut taken = 0;
        // Each row may be a footer only if there is a row above it.
        while let (Some(sketch), Some(above)) = (rows.next(), rows.peek()) {
            taken += 1;
            let is_short = sketch.row.width() < *self.widths.start();
            saving += self.profile.surprise(&sketch)
                + when(is_short, 1.0)
                + when(sketch.spaced > 0 && !self.is_spaced, 1.5)
                - self.as_footer(&sketch, is_short);
            // The first footer costs more than the others, unless something sets it apart.
            let is_apart = (sketch.row.entry.follows_gap && self.first_part.is_some())
                || above.label().is_some_and(RowLabel::is_bare_total);
            let net = saving - if is_apart { 0.25 } else { 1.5 };
            // Extend the footers upwards only if that saves something, so that they never take in a
            // row that looks like data.
            if net > best + 0.01 {
                (best, count) = (net, taken);
            } else if saving < best - 6.0 {
                break;
            }
        }
        count
    }

    fn as_footer(&self, sketch: &Sketch, is_short: bool) -> Cost {
        const NEVER: Cost = 100.0;
        let (column, shape, text) = sketch.lead();
        let label = sketch.label();
        let is_total = label.is_some_and(RowLabel::is_bare_total);
        // A row of unknown cells is data. A lone `""` below wider rows is not.
        if sketch.filled == 0 && !is_short {
            return NEVER;
        } else if sketch.is_rule() && self.filled > 1 {
            return -1.0;
        }
        // A row that lacks its separators or was cut off is bad data, and not a footer.
        let is_damaged =
            self.has_whole_row(text) || (sketch.filled == 1 && !text.contains(char::is_alphabetic));
        if self.filled < 2 || is_damaged || (is_total && sketch.figures() > 0 && !is_short) {
            return NEVER;
        }
        // A row with words in the column of dates, such as `Closing balance,,1368.35`, is a summary
        // and not an event.
        let is_summary = shape.is_text()
            && self.profile.is_usual(column, CellShape::Date)
            && self.profile.has_figures(column)
            && sketch.figures() > 0
            && (sketch.row.entry.follows_gap || self.profile.lacks_cells(sketch));
        let is_balance = matches!(label, Some(RowLabel::ClosingBalance | RowLabel::NewBalance))
            && self.profile.lacks_cells(sketch);
        if is_balance || (is_summary && matches!(label, None | Some(RowLabel::Outcome))) {
            return -2.0;
        }
        let is_remark = shape == CellShape::Remark || is_total;
        // A figure that suits its column, such as a year among years, shows that the row is data.
        let belongs = |&(column, shape): &(usize, CellShape)| {
            shape.is_figure() && self.profile.is_usual(column, shape)
        };
        let starts_with_figure = text
            .split(' ')
            .next()
            .is_some_and(|word| word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_digit()));
        if !is_remark
            && label.is_none()
            && (starts_with_figure
                || (sketch.spaced == 0 || self.is_spaced)
                    && sketch.cells().any(|cell| belongs(&cell)))
        {
            return NEVER;
        }
        // A sentence that was split at its commas counts as one cell.
        let cells = sketch.filled
            - if is_short || !self.is_spaced { sketch.spaced.min(sketch.filled - 1) } else { 0 };
        let is_full = 5 * cells >= 4 * self.filled && !(is_remark && text.ends_with(':'));
        2.0 + 2.5 * (cells - 1) as Cost
            + when(is_full, 4.0)
            + when(!is_remark && !text.contains(' '), 2.5)
            - when(is_remark, 2.5 + when(text.ends_with(':') || is_total, 1.0))
            - when(is_short, 0.25)
    }

    /// Whether one cell holds a whole row, with another separator or inside quotes.
    pub fn has_whole_row(&self, text: &str) -> bool {
        let has_cells = |sign| {
            text.matches(sign).count() + 1 >= self.names.len().max(3) && !text.contains(", ")
        };
        [',', ';', '\t', '|'].into_iter().any(has_cells)
    }

    /// Fails if the rows from `start` on, which follow an empty line, are a table of their own.
    pub fn check_same_table(
        &self,
        batch: &Batch,
        start: usize,
        last_line: usize,
    ) -> Result<(), Error> {
        let Some(profile) = self.first_part.as_ref().filter(|profile| profile.width() > 1) else {
            return Ok(());
        };
        let rows = batch
            .rows()
            .skip(start)
            .take(ENOUGH)
            .map(Sketch::of)
            .skip_while(|sketch| sketch.filled == 1);
        let mut rows = (0..)
            .zip(rows)
            .take_while(|(place, sketch)| *place == 0 || !sketch.row.entry.follows_gap)
            .map(|(_, sketch)| sketch);
        let is_cells = |sketch: &Sketch| {
            sketch.filled - sketch.spaced.min(sketch.filled) > 1
                && sketch.lead().1 != CellShape::Remark
        };
        let Some(first) = rows.next().filter(is_cells) else { return Ok(()) };
        let is_alien = self.is_alien(&first, profile);
        if !is_alien && first.figures() > 0 {
            return Ok(());
        }
        let rest: Vec<_> = rows.filter(is_cells).collect();
        let has_header = first.figures() == 0
            && first.label().is_none()
            && (self.lacks_figures(&first, profile)
                || !self.widths.contains(&first.row.width())
                || self.has_column_names(&first)
                || self.is_lettered_as_header(&first, &rest));
        if rest.is_empty()
            || self.repeats_header(first.row)
            || !(has_header || (is_alien && rest.iter().all(|row| self.is_alien(row, profile))))
        {
            return Ok(());
        }
        let (line, above) =
            (first.row.number(), LineRange { first: self.first_line(), last: last_line });
        let own = if has_header {
            format!("--header {line}")
        } else {
            format!("--no-header --rows {line}..")
        };
        Err(Error::new(format!("a second table starts at line {line}")).help(format!(
            "to read the first, add --rows {above}; to read the second, add {own}; if they are one table, add --rows {}..",
            above.first
        )))
    }

    /// Whether a row of words shares a name with the header, or most of its cells end in a word
    /// that usually names a column.
    fn has_column_names(&self, sketch: &Sketch) -> bool {
        const USUAL: &str = "name id code type kind category group class status description title \
                             item product part model make brand colour color size city town country \
                             state region location address email phone department team role owner \
                             manager contact customer supplier vendor company author key value \
                             note notes comment comments";
        let is_usual = |cell: &str| {
            let last = cell.rsplit([' ', '_']).next().unwrap_or_default();
            USUAL.split_whitespace().any(|word| word.eq_ignore_ascii_case(last))
        };
        let is_shared = |cell: &str| self.names.iter().any(|name| name.eq_ignore_ascii_case(cell));
        let cells = || sketch.row.filled().map(|(_, cell)| cell);
        cells().any(is_shared) || 2 * cells().filter(|cell| is_usual(cell)).count() > sketch.filled
    }

    /// Whether a row of words has the letter case of the header throughout, although in some column
    /// no row above it or `below` it has that case.
    fn is_lettered_as_header(&self, sketch: &Sketch, below: &[Sketch]) -> bool {
        let case = |cell: &str| {
            let starts_small = cell.starts_with(char::is_lowercase);
            (starts_small, cell.contains(char::is_lowercase), cell.contains(char::is_uppercase))
        };
        let own = case(sketch.lead().2);
        let names = self.names.iter().map(String::as_str).filter(|name| !name.is_empty());
        let stands_out = |(column, _)| {
            let above = self.sample.iter().flat_map(Batch::rows);
            let above = above.take_while(|row| row.number() < sketch.row.number());
            let mut others = above.chain(below.iter().map(|it| it.row)).map(|row| row.get(column));
            others.all(|cell| !cell.is_empty() && case(cell) != own)
        };
        !self.header.is_empty()
            && names.chain(sketch.row.filled().map(|(_, cell)| cell)).all(|cell| case(cell) == own)
            && sketch.cells().any(stands_out)
    }

    /// Whether a row has no figures at all, and has words in at least one column of figures.
    fn lacks_figures(&self, sketch: &Sketch, profile: &Profile) -> bool {
        sketch.cells().any(|(column, shape)| profile.has_figures(column) && shape.is_text())
            && sketch.figures() == 0
    }

    /// Whether a row is too unlike the rows above it to belong to the same table.
    fn is_alien(&self, sketch: &Sketch, profile: &Profile) -> bool {
        let foreign = sketch
            .cells()
            .filter(|&(column, shape)| profile.foreignness(column, shape) >= 2.0)
            .count();
        let key = (0..profile.width()).find(|&column| profile.is_used(column));
        let lacks_key = key.is_some_and(|key| {
            profile.is_always_filled(key) && sketch.shape(key) == CellShape::Blank
        });
        sketch.label().is_none()
            && (foreign > 1
                || self.lacks_figures(sketch, profile)
                || (lacks_key && 2 * sketch.filled <= self.filled)
                || (!self.widths.contains(&sketch.row.width())
                    && (sketch.figures() == 0 || foreign > 0)))
    }

    pub fn first_line(&self) -> usize {
        self.sample.iter().flat_map(Batch::rows).next().map_or(self.body.first, |row| row.number())
    }
}
