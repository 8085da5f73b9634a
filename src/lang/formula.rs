//! The expression of a `where` or `with`, as it is worked out a column at a time on every core.
//!
//! It has no meaning of its own: each step is the operator that a row would be given. If any fails, the
//! stage goes row by row, and so meets the first failure in the usual order.

use super::operand::Slot;
use super::value::{Cell, Cells, Column, ColumnView, Table, Value, ops::Op};
use crate::lang::value::cores;
use ecow::EcoString;

pub(super) enum Formula<Input = Source> {
    Input(Input),
    Truth(bool),
    Binary(Op, Box<[Self; 2]>),
    /// A test, and the two results. `and`, `or` and `not` are made of it.
    If(Box<[Self; 3]>),
}

pub(super) enum Source {
    Column(EcoString),
    /// A value that is the same in every row.
    Register(Slot),
}

pub(super) enum Bound<'a> {
    Column(ColumnView<'a>),
    Constant(Cell<'a>),
}

impl Formula {
    /// None unless every input is made of plain values.
    pub fn bind<'a>(
        &self,
        table: &'a Table,
        register: &dyn Fn(Slot) -> &'a Value,
    ) -> Option<Formula<Bound<'a>>> {
        let bind = |part: &Self| part.bind(table, register);
        Some(match self {
            Self::Input(Source::Column(name)) => {
                let column = table.column(name).filter(|column| column.first_nested().is_none())?;
                Formula::Input(Bound::Column(column.view()))
            }
            Self::Input(Source::Register(slot)) => {
                Formula::Input(Bound::Constant(Cell::of(register(*slot))?))
            }
            Self::Truth(truth) => Formula::Truth(*truth),
            Self::Binary(op, parts) => {
                Formula::Binary(*op, [bind(&parts[0])?, bind(&parts[1])?].into())
            }
            Self::If(parts) => {
                Formula::If([bind(&parts[0])?, bind(&parts[1])?, bind(&parts[2])?].into())
            }
        })
    }
}

impl Formula<Bound<'_>> {
    /// The rows for which it is true.
    pub fn filter(&self, length: usize) -> Option<Vec<u32>> {
        let blocks = cores::blocks(length, |rows| {
            let rows: Vec<_> = (rows.start as u32..rows.end as u32).collect();
            let truths = self.truths(&rows)?;
            Some(Self::those(&rows, &truths, true))
        });
        Some(blocks.into_iter().collect::<Option<Vec<_>>>()?.concat())
    }

    pub fn column(&self, length: usize) -> Option<Column> {
        // Longer text is left to the rows, which keep within the limit on size as they go.
        let most = crate::limits::WEIGHT / length.max(1);
        let blocks = cores::blocks(length, |rows| {
            let mut cells = Cells::with_capacity(rows.len());
            for value in self.values(&Vec::from_iter(rows.start as u32..rows.end as u32))? {
                cells.push(
                    Cell::of(&value)
                        .filter(|it| !matches!(it, Cell::Text(text) if text.len() > most))?,
                );
            }
            Some(cells)
        });
        Some(Column::new(Cells::concat(blocks.into_iter().collect::<Option<_>>()?), None))
    }

    fn those(rows: &[u32], truths: &[bool], wanted: bool) -> Vec<u32> {
        rows.iter()
            .zip(truths)
            .filter(|(_, truth)| **truth == wanted)
            .map(|(row, _)| *row)
            .collect()
    }

    fn truths(&self, rows: &[u32]) -> Option<Vec<bool>> {
        let truth =
            |value: &Value| if let Value::Bool(truth) = value { Some(*truth) } else { None };
        self.values(rows)?.iter().map(truth).collect()
    }

    fn values(&self, rows: &[u32]) -> Option<Vec<Value>> {
        Some(match self {
            Self::Input(Bound::Column(column)) => {
                rows.iter().map(|&row| column.get(row as usize).value()).collect()
            }
            Self::Input(Bound::Constant(cell)) => vec![cell.value(); rows.len()],
            Self::Truth(truth) => vec![Value::Bool(*truth); rows.len()],
            Self::Binary(op, parts) => {
                let mut values = parts[0].values(rows)?;
                for (left, right) in values.iter_mut().zip(&parts[1].values(rows)?) {
                    *left = op.apply_to_cells(left, right).ok()?;
                }
                values
            }
            Self::If(parts) => {
                let truths = parts[0].truths(rows)?;
                let mut yes = parts[1].values(&Self::those(rows, &truths, true))?.into_iter();
                let mut no = parts[2].values(&Self::those(rows, &truths, false))?.into_iter();
                truths
                    .iter()
                    .map(|&truth| if truth { yes.next() } else { no.next() })
                    .collect::<Option<_>>()?
            }
        })
    }
}
