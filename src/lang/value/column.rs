//! One column of a table: packed cells, and a map from each row to its cell.
//!
//! Filtering, sorting and joining make only a new map, and share the cells. A value that a file
//! repeats is stored once, so work on that value can be done once.

use super::cells::{CellRef, Cells};
use super::equality::{self, Variety};
use super::{Doubt, Size, Value};
use crate::error::Result;
use std::rc::Rc;

/// The index of a missing row or cell. Reading at this index gives `Nothing`.
pub const NO_ROW: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Column {
    cells: Rc<Cells>,
    /// For each row, the index of its cell. None means that row N has cell N.
    pub(super) rows: Option<Rc<Vec<u32>>>,
    nested: Option<Rc<Vec<Value>>>,
    /// The number of rows, if the reader skipped this column because the pipeline never uses it.
    /// Every cell of such a column reads as `Nothing`.
    unread: Option<usize>,
    /// Why the reader left the column as text, if its cells resemble numbers or dates.
    pub doubt: Option<Rc<Doubt>>,
}

/// A borrowed column that other threads can read. It has no access to nested values.
#[derive(Clone, Copy)]
pub struct ColumnView<'a> {
    cells: &'a Cells,
    rows: Option<&'a [u32]>,
}

/// A partition of a column's rows into kinds, where the rows of one kind have the same value.
pub struct Repeats {
    /// The first row of each kind, in ascending order.
    pub firsts: Vec<u32>,
    /// For each row, the number of its kind, which is an index into `firsts`.
    pub kinds: Vec<u32>,
}

impl<'a> ColumnView<'a> {
    pub fn len(self) -> usize {
        self.rows.map_or(self.cells.len(), <[_]>::len)
    }

    /// Loads the cells of a few hundred rows into the processor's cache. Does nothing if the column
    /// has no row map, since its cells are then in order.
    pub fn prefetch(self, rows: std::ops::Range<usize>) {
        self.rows.and_then(|places| places.get(rows)).inspect(|places| self.cells.prefetch(places));
    }

    fn place(self, row: usize) -> usize {
        self.rows.map_or(row, |rows| rows.get(row).copied().unwrap_or(NO_ROW) as usize)
    }

    pub fn get(self, row: usize) -> CellRef<'a> {
        self.cells.get(self.place(row))
    }

    /// The same as `get(row).value()`.
    #[inline(always)]
    pub fn value(self, row: usize) -> Value {
        self.cells.value(self.place(row))
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = CellRef<'a>> + Clone {
        (0..self.len()).map(move |row| self.get(row))
    }

    pub fn spelling(self, row: usize) -> Option<&'a str> {
        self.cells.spelling(self.place(row))
    }

    /// Groups the rows that share a cell. Returns None unless there are at least two rows for each
    /// cell on average, since grouping would then save little work.
    pub fn repeats(self) -> Option<Repeats> {
        let count = self.cells.len();
        let rows = self.rows.filter(|rows| count <= rows.len() / 2)?;
        let mut kind_of = vec![NO_ROW; count + 1];
        let mut firsts = Vec::new();
        let kinds = (0..).zip(rows).map(|(row, &place)| {
            let kind = &mut kind_of[count.min(place as usize)];
            if *kind == NO_ROW {
                *kind = firsts.len() as u32;
                firsts.push(row);
            }
            *kind
        });
        Some(Repeats { kinds: kinds.collect(), firsts })
    }
}

impl Column {
    /// `rows` gives the index of each row's cell. None means that row N has cell N.
    pub fn new(cells: Cells, rows: Option<Vec<u32>>) -> Self {
        Self {
            cells: cells.into(),
            rows: rows.map(Rc::new),
            nested: None,
            unread: None,
            doubt: None,
        }
    }

    pub fn unread(length: usize) -> Self {
        Self { unread: Some(length), ..Self::new(Cells::default(), None) }
    }

    /// Each `CellRef::Nested` among the `cells` is an index into `nested`.
    pub fn with_nested(cells: Cells, nested: Vec<Value>) -> Self {
        ColumnBuilder { cells, nested }.finish()
    }

    /// A column without cells, whose row map only carries these row numbers.
    pub fn of_places(places: Vec<u32>) -> Self {
        Self::new(Cells::default(), Some(places))
    }

    pub fn places(&self) -> Vec<u32> {
        self.rows.as_deref().cloned().unwrap_or_default()
    }

    pub fn is_unread(&self) -> bool {
        self.unread.is_some()
    }

    pub fn of(values: impl IntoIterator<Item = Value>) -> Result<Self> {
        let mut values = values.into_iter();
        let mut column = ColumnBuilder::with_capacity(values.size_hint().0);
        values.try_for_each(|value| column.push(&value))?;
        Ok(column.finish())
    }

    pub fn view(&self) -> ColumnView<'_> {
        ColumnView { cells: &self.cells, rows: self.rows.as_deref().map(Vec::as_slice) }
    }

    pub fn len(&self) -> usize {
        self.unread.unwrap_or_else(|| self.view().len())
    }

    pub fn get(&self, row: usize) -> Value {
        if let Some(nested) = &self.nested
            && let CellRef::Nested(place) = self.view().get(row)
        {
            return nested[place].clone();
        }
        self.view().value(row)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value> {
        (0..self.len()).map(|row| self.get(row))
    }

    /// Applies `change` to every row. Where many rows share cells, it is called once for each cell.
    pub fn map(&self, change: impl Fn(Value) -> Value) -> Result<Self> {
        match self.view().repeats() {
            Some(Repeats { firsts, kinds }) => {
                let changed = Self::of(firsts.iter().map(|&row| change(self.get(row as usize))))?;
                Ok(changed.take(&kinds.into()))
            }
            None => Self::of(self.iter().map(change)),
        }
    }

    /// Whether every known cell is a number. It looks at all the stored cells, so it may return
    /// false because of a cell whose rows have been filtered out.
    pub fn has_only_numbers(&self) -> bool {
        self.cells.are_all_numbers()
    }

    pub(super) fn has_spellings(&self) -> bool {
        self.cells.has_spellings()
    }

    /// The first list or record in the column, if any.
    pub fn first_nested(&self) -> Option<Value> {
        self.nested.as_ref()?;
        Some(self.get(self.view().iter().position(|cell| matches!(cell, CellRef::Nested(_)))?))
    }

    /// Notes in `variety` the kinds of value that these rows have.
    pub fn add_to_variety(&self, variety: &mut Variety, rows: impl IntoIterator<Item = u32>) {
        let view = self.view();
        rows.into_iter()
            .for_each(|row| variety.add(view.get(row as usize), || self.get(row as usize)));
    }

    /// A copy of the column in which each list or record is replaced by a text key. Two cells get
    /// the same key only if their values are the same.
    pub fn as_keys(&self) -> Result<Self> {
        let key = |value: Value| match CellRef::of(&value) {
            Some(_) => value,
            None => {
                let mut key = String::from("\0");
                equality::write_key(&value, &mut key);
                key.into()
            }
        };
        if self.nested.is_some() { Self::of(self.iter().map(key)) } else { Ok(self.clone()) }
    }

    /// A column of the rows `picks`, in that order.
    pub fn take(&self, picks: &Rc<Vec<u32>>) -> Self {
        if self.is_unread() {
            return Self::unread(picks.len());
        }
        let view = self.view();
        // Copy a small selection, so that a few rows do not keep a large table in memory.
        if picks.len() < self.cells.len() / 16
            && let Ok(copy) = self.copy(picks)
        {
            return copy;
        }
        let rows = match self.rows {
            Some(_) => {
                crate::lang::value::cores::map(picks, |&row| view.place(row as usize) as u32).into()
            }
            None => picks.clone(),
        };
        Self { rows: Some(rows), ..self.clone() }
    }

    fn copy(&self, picks: &[u32]) -> Result<Self> {
        let mut copy = ColumnBuilder::with_capacity(picks.len());
        for &row in picks {
            copy.push(&self.get(row as usize))?;
            copy.spell(self.view().spelling(row as usize));
        }
        Ok(Self { doubt: self.doubt.clone(), ..copy.finish() })
    }

    /// The column's size for the limits. Each row counts 4 bytes, plus the mean length of text in a
    /// cell.
    pub(super) fn size(&self) -> Size {
        let each =
            4 * usize::from(!self.is_unread()) + self.cells.text_bytes() / self.cells.len().max(1);
        // One long cell that few rows use would inflate the mean, so count row by row.
        let bytes = match each > 256 && self.rows.is_some() {
            true => self.view().iter().fold(0usize, |bytes, cell| {
                bytes
                    .saturating_add(4 + if let CellRef::Text(text) = cell { text.len() } else { 0 })
            }),
            false => each.saturating_mul(self.len()),
        };
        let own = Size::EMPTY.plus_bytes(bytes);
        let Some(nested) = &self.nested else { return own };
        self.view().iter().fold(own, |size, cell| match cell {
            CellRef::Nested(place) => size.holding(Size::of(&nested[place]), 1),
            _ => size,
        })
    }
}

/// Joins the same column of many batches end to end.
#[derive(Default)]
pub(super) struct ColumnJoiner {
    own: ColumnBuilder,
    /// The index of each row's cell. It stays None until a batch adds rows that share cells.
    rows: Option<Vec<u32>>,
    length: usize,
    is_unread: bool,
    doubt: Option<Rc<Doubt>>,
}

impl ColumnJoiner {
    pub fn add(&mut self, part: &Column) -> Result<()> {
        let (first, view) = (self.own.cells.len() as u32, part.view());
        (self.is_unread, self.doubt) = (part.is_unread(), part.doubt.clone());
        self.length += part.len();
        match view.rows {
            _ if part.is_unread() => return Ok(()),
            Some(places) if part.cells.len() > places.len() / 2 => {
                for row in 0..places.len() {
                    match view.get(row) {
                        CellRef::Nested(_) => self.own.push(&part.get(row))?,
                        cell => self.own.cells.push(cell),
                    }
                    self.own.spell(view.spelling(row));
                }
            }
            places => {
                self.own.cells.append(&part.cells, self.own.nested.len());
                self.own
                    .nested
                    .extend(part.nested.iter().flat_map(|nested| nested.iter().cloned()));
                if let Some(places) = places {
                    let moved = places.iter().map(|&place| {
                        if place as usize >= part.cells.len() { NO_ROW } else { first + place }
                    });
                    self.rows.get_or_insert_with(|| (0..first).collect()).extend(moved);
                    return Size::PLAIN.plus_bytes(self.own.cells.text_bytes()).checked().map(drop);
                }
            }
        }
        self.rows.iter_mut().for_each(|rows| rows.extend(first..self.own.cells.len() as u32));
        Size::PLAIN.plus_bytes(self.own.cells.text_bytes()).checked().map(drop)
    }

    pub fn finish(self) -> Column {
        let unread = self.is_unread.then_some(self.length);
        Column { rows: self.rows.map(Rc::new), unread, doubt: self.doubt, ..self.own.finish() }
    }
}

#[derive(Default)]
pub struct ColumnBuilder {
    cells: Cells,
    nested: Vec<Value>,
}

impl ColumnBuilder {
    pub fn with_capacity(count: usize) -> Self {
        Self { cells: Cells::with_capacity(count), nested: Vec::new() }
    }

    pub fn push(&mut self, value: &Value) -> Result<()> {
        if self.cells.push_plain(value).is_none() {
            self.cells.push(CellRef::Nested(self.nested.len()));
            self.nested.push(value.clone());
        }
        Size::PLAIN.plus_bytes(self.cells.text_bytes()).checked().map(drop)
    }

    /// Records the file's spelling, if there is one, of the value that was pushed last.
    pub fn spell(&mut self, spelling: Option<&str>) {
        spelling.inspect(|spelling| self.cells.spell(spelling));
    }

    pub fn finish(self) -> Column {
        let nested = (!self.nested.is_empty()).then(|| self.nested.into());
        Column { nested, ..Column::new(self.cells, None) }
    }
}
