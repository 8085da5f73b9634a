//! Packed storage for a column's values: nine bytes a cell, with all the text in one string. Unlike
//! a `Value`, packed cells can be shared between threads.

use super::{Date, Small, Value};
use jiff::SignedDuration;
use jiff::civil::Time;
use rust_decimal::Decimal;

/// A value that is borrowed from `Cells`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CellRef<'a> {
    Nothing,
    Bool(bool),
    Int(i64),
    Decimal(Decimal),
    Date(Date),
    Time(Time),
    Text(&'a str),
    /// A list or a record, as an index into the column's separate vector of nested values.
    Nested(usize),
}

impl<'a> CellRef<'a> {
    /// Borrows `value` as a cell. Returns None for a list or a record.
    pub fn of(value: &'a Value) -> Option<Self> {
        Some(match value {
            Value::Nothing => Self::Nothing,
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Int(int) => Self::Int(*int),
            Value::Decimal(decimal) => Self::Decimal(decimal.get()),
            Value::Date(date) => Self::Date(*date),
            Value::Time(time) => Self::Time(*time),
            Value::Text(text) => Self::Text(text),
            Value::List(_) | Value::Record(_) => return None,
        })
    }

    /// Appends the cell to `text`, exactly as its value prints.
    #[inline]
    pub fn write_to(self, text: &mut String) {
        match self {
            Self::Text(own) => *text += own,
            Self::Int(int) => *text += itoa::Buffer::new().format(int),
            Self::Date(date) => date.spelt(|spelling| *text += spelling),
            // Formatting with `Decimal`'s own `Display` takes four times as long.
            Self::Decimal(decimal)
                if let Ok(size @ 1..) = u64::try_from(decimal.mantissa().unsigned_abs())
                    && decimal.scale() > 0 =>
            {
                let (mut buffer, places) = (itoa::Buffer::new(), decimal.scale() as usize);
                let digits = buffer.format(size);
                let (whole, fraction) = digits.split_at(digits.len().saturating_sub(places));
                text.extend([
                    if decimal.is_sign_negative() { "-" } else { "" },
                    if whole.is_empty() { "0" } else { whole },
                    ".",
                ]);
                text.extend(std::iter::repeat_n('0', places - fraction.len()));
                *text += fraction;
            }
            other => *text += &other.value().to_string(),
        }
    }

    /// Converts the cell to a value. A `Nested` cell becomes an empty list, because only its column
    /// holds the real value.
    pub fn value(self) -> Value {
        match self {
            Self::Nothing => Value::Nothing,
            Self::Bool(truth) => Value::Bool(truth),
            Self::Int(int) => Value::Int(int),
            Self::Decimal(decimal) => Value::decimal(decimal),
            Self::Date(date) => Value::Date(date),
            Self::Time(time) => Value::Time(time),
            Self::Text(text) => text.into(),
            Self::Nested(_) => Value::List(Default::default()),
        }
    }
}

/// The first of the named tags. A tag below `INT` marks a decimal whose digits fit in the cell's
/// word, and is that decimal's number of places.
const INT: u8 = Decimal::MAX_SCALE as u8 + 1;
const NOTHING: u8 = INT + 1;
const BOOL: u8 = INT + 2;
const TEXT: u8 = INT + 3;
const WIDE: u8 = INT + 4;
const NESTED: u8 = INT + 5;
const DATE: u8 = INT + 6;
const TIME: u8 = INT + 7;

#[derive(Debug, Default)]
pub struct Cells {
    tags: Vec<u8>,
    /// For each cell, according to its tag: the value itself, an index into `wide` or into the
    /// nested values, or the start (high half) and length (low half) of its text.
    words: Vec<u64>,
    text: String,
    /// The decimals and dates that do not fit in a word.
    wide: Vec<CellRef<'static>>,
    /// The file's spelling of each cell that prints differently, such as `$900`. An entry is the
    /// cell's index and a word that locates the spelling in `text`. Entries are sorted by index.
    spellings: Vec<(u32, u64)>,
}

impl Cells {
    pub fn with_capacity(count: usize) -> Self {
        Self {
            tags: Vec::with_capacity(count),
            words: Vec::with_capacity(count),
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.tags.len()
    }

    pub(super) fn text_bytes(&self) -> usize {
        self.text.len()
    }

    /// The cell at `index`, or `Nothing` if `index` is past the end.
    pub fn get(&self, index: usize) -> CellRef<'_> {
        let (Some(&tag), Some(&word)) = (self.tags.get(index), self.words.get(index)) else {
            return CellRef::Nothing;
        };
        match tag {
            INT => CellRef::Int(word as i64),
            NOTHING => CellRef::Nothing,
            BOOL => CellRef::Bool(word == 1),
            TEXT => CellRef::Text(self.text_at(word)),
            WIDE => self.wide[word as usize],
            DATE => CellRef::Date(Date::unpacked(word)),
            TIME => CellRef::Time(Time::midnight() + SignedDuration::from_nanos(word as i64)),
            NESTED => CellRef::Nested(word as usize),
            places => CellRef::Decimal(Decimal::new(word as i64, places.into())),
        }
    }

    /// Loads the cells at `places` into the processor's cache. Reading scattered cells in a tight
    /// loop lets their cache misses overlap.
    pub(super) fn prefetch(&self, places: &[u32]) {
        let cell = |&place: &u32| {
            Some((*self.tags.get(place as usize)?, *self.words.get(place as usize)?))
        };
        let cells = || places.iter().filter_map(cell);
        std::hint::black_box(cells().fold(0, |seen, (tag, word)| seen ^ word ^ u64::from(tag)));
        if !self.text.is_empty() {
            let firsts =
                cells().filter_map(|(_, word)| self.text.as_bytes().get((word >> 32) as usize));
            std::hint::black_box(firsts.fold(0, |seen, byte| seen ^ byte));
        }
    }

    /// The same as `get(index).value()`, but a number does not become a `Decimal` on the way.
    #[inline(always)]
    pub fn value(&self, index: usize) -> Value {
        match (self.tags.get(index), self.words.get(index)) {
            (Some(&INT), Some(&word)) => Value::Int(word as i64),
            (Some(&places @ 1..=9), Some(&word)) if word != 0 && word != 1 << 63 => {
                Small { digits: word as i64, places: places.into() }.value()
            }
            _ => self.get(index).value(),
        }
    }

    /// Appends `value`. Returns None, and appends nothing, for a list or a record.
    #[inline(always)]
    pub fn push_plain(&mut self, value: &Value) -> Option<()> {
        match Small::of(value) {
            Some(Small { digits, places }) if places > 0 || matches!(value, Value::Int(_)) => {
                self.push_digits(digits, places as u8)
            }
            _ => self.push(CellRef::of(value)?),
        }
        Some(())
    }

    fn text_at(&self, word: u64) -> &str {
        &self.text[(word >> 32) as usize..][..word as u32 as usize]
    }

    fn keep_text(&mut self, text: &str) -> u64 {
        let word = (self.text.len() as u64) << 32 | text.len() as u64;
        self.text.push_str(text);
        word
    }

    fn keep_wide(&mut self, cell: CellRef<'static>) -> (u8, u64) {
        self.wide.push(cell);
        (WIDE, self.wide.len() as u64 - 1)
    }

    /// Appends `cell`. The caller must keep the total text under 4 GiB, since offsets have 32 bits.
    #[inline(always)]
    pub fn push(&mut self, cell: CellRef) {
        let (tag, word) = match cell {
            CellRef::Nothing => (NOTHING, 0),
            CellRef::Bool(truth) => (BOOL, truth.into()),
            CellRef::Int(int) => (INT, int as u64),
            CellRef::Text(text) => (TEXT, self.keep_text(text)),
            CellRef::Nested(place) => (NESTED, place as u64),
            CellRef::Decimal(decimal) => match i64::try_from(decimal.mantissa()) {
                Ok(digits) => (decimal.scale() as u8, digits as u64),
                Err(_) => self.keep_wide(CellRef::Decimal(decimal)),
            },
            CellRef::Date(date) => date
                .packed()
                .map_or_else(|| self.keep_wide(CellRef::Date(date)), |word| (DATE, word)),
            CellRef::Time(time) => (TIME, Time::midnight().duration_until(time).as_nanos() as u64),
        };
        self.tags.push(tag);
        self.words.push(word);
    }

    /// Appends the number `digits / 10^places`.
    #[inline(always)]
    pub fn push_digits(&mut self, digits: i64, places: u8) {
        self.tags.push(if places == 0 { INT } else { places });
        self.words.push(digits as u64);
    }

    /// Records how the file spelt the cell that was pushed last.
    pub fn spell(&mut self, spelling: &str) {
        let word = self.keep_text(spelling);
        self.spellings.push((self.len() as u32 - 1, word));
    }

    /// Whether every cell is a number that fits in a word, or nothing.
    pub(super) fn are_all_numbers(&self) -> bool {
        self.tags.iter().all(|&tag| tag <= NOTHING)
    }

    pub(super) fn has_spellings(&self) -> bool {
        !self.spellings.is_empty()
    }

    pub fn spelling(&self, index: usize) -> Option<&str> {
        let found = self.spellings.binary_search_by_key(&index, |&(at, _)| at as usize).ok()?;
        Some(self.text_at(self.spellings[found].1))
    }

    /// Joins `parts` end to end. No part may have `Nested` cells, since their indexes are not
    /// adjusted.
    pub fn concat(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 {
            return parts.swap_remove(0);
        }
        let mut all = Self::with_capacity(parts.iter().map(Self::len).sum());
        all.text.reserve_exact(parts.iter().map(Self::text_bytes).sum());
        parts.iter().for_each(|part| all.append(part, 0));
        all
    }

    /// Appends all the cells of `part`. The index in each of its `Nested` cells is raised by
    /// `nested`, the number of nested values that come before those of `part`.
    pub(super) fn append(&mut self, part: &Self, nested: usize) {
        let (count, text, wide) =
            (self.len() as u32, (self.text.len() as u64) << 32, self.wide.len());
        self.words.extend(part.tags.iter().zip(&part.words).map(|(&tag, &word)| match tag {
            TEXT => word + text,
            WIDE => word + wide as u64,
            NESTED => word + nested as u64,
            _ => word,
        }));
        self.spellings.extend(part.spellings.iter().map(|&(at, word)| (at + count, word + text)));
        self.tags.extend(&part.tags);
        self.text.push_str(&part.text);
        self.wide.extend(&part.wide);
    }
}
