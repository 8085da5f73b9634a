//! Classifies cells by their shape, and measures how well a row fits the columns of other rows.

use super::labels::{self, RowLabel};
use crate::formats::{BatchRow, CellKind, RawCell, plain_header};
use crate::lang::value::inference;
use crate::limits;
use crate::text::{dates, numbers};

/// How strongly the evidence speaks against a reading. Costs add up, and the cheapest reading wins.
pub type Cost = f32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellShape {
    Blank,
    /// A placeholder for a missing value, such as `n/a`.
    Unknown,
    Year,
    Whole,
    /// A number with a fraction, a currency or a percent sign.
    Amount,
    /// A number with a unit, such as `25 gp`.
    Measure,
    /// A day, a month or a time.
    Date,
    Truth,
    /// Text that nobody would use as a column's name, such as a VIN or an e-mail address.
    Id,
    Words,
    /// Text that reads like a title or a footnote.
    Remark,
}

const SHAPES: usize = CellShape::Remark as usize + 1;
const NUMBERS: &[CellShape] = &[CellShape::Year, CellShape::Whole, CellShape::Amount];
const TEXTS: &[CellShape] = &[CellShape::Id, CellShape::Words, CellShape::Remark];

impl CellShape {
    pub fn of(cell: RawCell) -> Self {
        let text = cell.value;
        let digits = text.bytes().filter(u8::is_ascii_digit).count();
        match cell.kind {
            _ if cell.stored.is_empty() && text.is_empty() => return Self::Blank,
            CellKind::Blank | CellKind::Failure => return Self::Unknown,
            CellKind::Date => return Self::Date,
            CellKind::Verbatim => return Self::Words,
            _ if inference::is_unknown(text) => return Self::Unknown,
            _ => {}
        }
        if digits == text.len() {
            let is_year = digits == 4 && matches!(&text[..2], "19" | "20");
            return if is_year { Self::Year } else { Self::Whole };
        } else if digits > 0 {
            if let Some(numeral) = numbers::plain(text).or_else(|| inference::quantity(text)) {
                return if numeral.is_number() { Self::Amount } else { Self::Measure };
            } else if inference::is_moment(text) {
                return Self::Date;
            }
        }
        let is_one_word = !text.contains(' ');
        if inference::boolean(text).is_some() {
            Self::Truth
        } else if is_one_word
            && (digits >= 5 || text.contains("://") || (text.contains('@') && text.contains('.')))
        {
            Self::Id
        } else if is_remark(text) {
            Self::Remark
        } else if !text.contains(char::is_alphanumeric) {
            Self::Unknown
        } else {
            Self::Words
        }
    }

    pub fn is_known(self) -> bool {
        !matches!(self, Self::Blank | Self::Unknown)
    }

    pub fn is_text(self) -> bool {
        TEXTS.contains(&self)
    }

    pub fn is_figure(self) -> bool {
        self.is_known() && !self.is_text()
    }

    /// The shapes that give a column the same type as this shape does.
    fn kin(&self) -> &[Self] {
        [NUMBERS, TEXTS]
            .into_iter()
            .find(|kin| kin.contains(self))
            .unwrap_or(std::slice::from_ref(self))
    }
}

fn is_remark(text: &str) -> bool {
    const FIRST_WORDS: &str = "printed generated exported created updated prepared report page source \
                               sources note notes end copyright confidential quelle stand seite erstellt";
    if !text.contains([' ', ':']) {
        return false;
    }
    let words = text.split_whitespace().count();
    let first = plain_header(text.split([' ', ':']).next().unwrap_or_default());
    // `End Table` and `Report Card` are only names. A remark has more words, a colon or a digit.
    let goes_on = words > 2 || text.contains(|c: char| c == ':' || c.is_ascii_digit());
    text.ends_with(':')
        || text.starts_with(['©', '*', '#', '†'])
        || (words >= 3 && text.ends_with('.'))
        || (text.starts_with('(') && text.trim_end_matches(['s', ')']).ends_with(" row"))
        || (goes_on && FIRST_WORDS.split(' ').any(|word| word == first))
}

/// A row with the shapes of its cells.
pub struct Sketch<'a> {
    pub row: BatchRow<'a>,
    shapes: Vec<CellShape>,
    /// How many cells are not blank.
    pub filled: usize,
    /// How many cells start with a space, as if a sentence had been split at its commas.
    pub spaced: usize,
}

impl<'a> Sketch<'a> {
    pub fn of(row: BatchRow<'a>) -> Self {
        let shapes: Vec<_> =
            row.cells().take(limits::COLUMNS + limits::ADDED_COLUMNS).map(CellShape::of).collect();
        let is_spaced = |&column: &usize| {
            shapes[column] != CellShape::Blank
                && !row.is_quoted(column)
                && row.raw(column).1.starts_with(b" ")
        };
        let spaced = (1..shapes.len()).filter(is_spaced).count();
        Self {
            row,
            filled: shapes.iter().filter(|&&shape| shape != CellShape::Blank).count(),
            shapes,
            spaced,
        }
    }

    pub fn shape(&self, column: usize) -> CellShape {
        self.shapes.get(column).copied().unwrap_or(CellShape::Blank)
    }

    /// The shapes that are not blank, with their columns.
    pub fn cells(&self) -> impl Iterator<Item = (usize, CellShape)> {
        self.shapes.iter().copied().enumerate().filter(|(_, shape)| *shape != CellShape::Blank)
    }

    pub fn figures(&self) -> usize {
        self.cells().filter(|(_, shape)| shape.is_figure()).count()
    }

    /// The first cell that is not blank: its column, shape and text.
    pub fn lead(&self) -> (usize, CellShape, &'a str) {
        let (column, shape) = self.cells().next().unwrap_or((0, CellShape::Blank));
        (column, shape, self.row.get(column))
    }

    pub fn label(&self) -> Option<RowLabel> {
        labels::of_row(self.row)
    }

    /// Whether the row is a horizontal line, such as `---,---` or `----+----`.
    pub fn is_rule(&self) -> bool {
        let is_line = |text: &str| text.len() >= 3 && text.chars().all(|c| "-=_+:~`* ".contains(c));
        self.row.filled().all(|(_, text)| is_line(text))
    }

    /// Whether every filled cell is a unit, such as `$` or `(km)`.
    pub fn has_only_units(&self) -> bool {
        const UNITS: &str = "- $ € £ % # usd eur gbp km mi miles kg pcs days";
        let is_unit = |text: &str| {
            let is_bracketed = text.starts_with(['(', '[']) && text.ends_with([')', ']']);
            (is_bracketed || UNITS.split(' ').any(|unit| unit.eq_ignore_ascii_case(text)))
                && !text.contains(|c: char| c.is_ascii_digit())
        };
        self.row
            .filled()
            .all(|(column, text)| is_unit(text) && self.row.cell(column).kind == CellKind::Text)
    }
}

/// A count of the cell shapes in each column of some rows.
#[derive(Clone, Default)]
pub struct Profile {
    columns: Vec<ColumnProfile>,
    pub rows: u16,
}

#[derive(Clone, Default)]
struct ColumnProfile {
    /// How many cells have each shape.
    counts: [u16; SHAPES],
    most_words: usize,
}

impl Profile {
    pub fn of<'a, 'r: 'a>(rows: impl IntoIterator<Item = &'a Sketch<'r>>) -> Self {
        let mut profile = Self::default();
        rows.into_iter().for_each(|row| profile.add(row));
        profile
    }

    pub fn add(&mut self, sketch: &Sketch) {
        self.rows += 1;
        self.columns.resize(self.columns.len().max(sketch.shapes.len()), ColumnProfile::default());
        for (column, shape) in sketch.cells() {
            let own = &mut self.columns[column];
            own.counts[shape as usize] += 1;
            if shape.is_text() {
                own.most_words = own.most_words.max(words(sketch.row.get(column)));
            }
        }
    }

    fn count(&self, column: usize, shapes: &[CellShape]) -> u16 {
        self.columns
            .get(column)
            .map_or(0, |own| shapes.iter().map(|&shape| own.counts[shape as usize]).sum())
    }

    fn filled(&self, column: usize) -> u16 {
        self.columns.get(column).map_or(0, |own| own.counts.iter().sum())
    }

    fn known(&self, column: usize) -> u16 {
        self.filled(column) - self.count(column, &[CellShape::Unknown])
    }

    pub fn is_used(&self, column: usize) -> bool {
        self.filled(column) > 0
    }

    pub fn is_always_filled(&self, column: usize) -> bool {
        self.rows > 0 && self.filled(column) == self.rows
    }

    pub fn has_figures(&self, column: usize) -> bool {
        2 * self.count(column, TEXTS) < self.known(column)
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// Whether more than a third of the column's known cells are like `shape`.
    pub fn is_usual(&self, column: usize, shape: CellShape) -> bool {
        let alike =
            if matches!(shape, CellShape::Year | CellShape::Id) { &[shape] } else { shape.kin() };
        3 * self.count(column, alike) > self.known(column)
    }

    /// The cost of a cell whose type is rare or absent in the column. In a column of figures, the
    /// cost grows with the number of cells that have shown the column's type.
    pub fn foreignness(&self, column: usize, shape: CellShape) -> Cost {
        let (known, kin) = (self.known(column), self.count(column, shape.kin()));
        let full =
            if self.has_figures(column) { (2.0 + Cost::from(known).ln()).min(5.0) } else { 2.0 };
        match kin {
            _ if known == 0 || !shape.is_known() => 0.0,
            0 => full,
            _ if 7 * kin < known => full / 2.0,
            _ => 0.0,
        }
    }

    pub fn has_only(&self, column: usize, shape: CellShape) -> bool {
        self.count(column, &[shape]) == self.known(column)
    }

    /// Whether `sketch` leaves blank a column that all other rows fill. The profile may include
    /// `sketch` itself, so one blank is allowed for.
    pub fn lacks_cells(&self, sketch: &Sketch) -> bool {
        (0..self.width())
            .filter(|&column| sketch.shape(column) == CellShape::Blank)
            .any(|column| self.is_used(column) && self.filled(column) + 1 >= self.rows)
    }

    /// The cost of taking a row for data.
    pub fn surprise(&self, sketch: &Sketch) -> Cost {
        const MOST_FOR_BLANKS: Cost = 2.5;
        let is_missing = |&column: &usize| {
            self.is_always_filled(column) && sketch.shape(column) == CellShape::Blank
        };
        let blanks = ((0..self.width()).filter(is_missing).count() as Cost).min(MOST_FOR_BLANKS);
        // A stray word such as `missing` is counted once, however many cells contain it.
        let (mut foreign, mut strays) = (0.0, Vec::new());
        for (column, shape) in sketch.cells() {
            let cost = self.foreignness(column, shape);
            if cost > 0.0 && !strays.contains(&sketch.row.get(column)) && strays.len() < 16 {
                strays.push(sketch.row.get(column));
                foreign += cost;
            }
        }
        // Long or unusual wording counts against a row only if most of the row is missing too.
        let (column, shape, text) = sketch.lead();
        let wording = match self.columns.get(column) {
            _ if (blanks == 0.0 && sketch.spaced == 0)
                || sketch.filled - sketch.spaced > 2
                || !shape.is_text() =>
            {
                0.0
            }
            Some(own)
                if shape == CellShape::Remark && own.counts[CellShape::Remark as usize] == 0 =>
            {
                3.0
            }
            Some(own) if words(text) >= own.most_words + 2 => 1.5,
            _ => 0.0,
        };
        blanks + foreign + wording
    }
}

fn words(text: &str) -> usize {
    1 + memchr::memchr_iter(b' ', text.as_bytes()).count()
}

/// Whether `cell` continues a series from `before`, as years or months do. Whole numbers must
/// differ by 1, and any two different months count.
pub fn follows(cell: &str, before: &str) -> bool {
    let step = cell
        .parse()
        .ok()
        .zip(before.parse().ok())
        .map(|(cell, before): (i64, i64)| cell.abs_diff(before));
    step == Some(1)
        || (dates::month(cell).is_some() && dates::month(before).is_some() && cell != before)
}
