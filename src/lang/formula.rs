//! Evaluates the expression of a `where` or `with` on blocks of rows, on every core.
//!
//! A formula has no semantics of its own: each step calls the operator or built-in function that
//! the row-by-row code would call. If any step fails, the stage runs again row by row, and so
//! reports the first failure in the usual order. An expression that calls a `def` has no formula,
//! because a procedure's effects must happen in the order of the rows.

use super::operand::{Operand, Slot};
use super::signature::{Arguments, CellFunction, Signature};
use super::value::ops::{self, Op};
use super::value::{CellRef, Cells, Column, ColumnView, Searches, Table, Value, cores, path};
use ecow::EcoString;
use std::sync::Arc;

/// The longest constant list that a formula takes. Each block makes its own copy of the list, so a
/// stage with a longer list runs row by row.
const MOST_ITEMS: usize = 256;

pub(super) enum Formula<Input = FormulaInput> {
    Input(Input),
    Truth(bool),
    /// A test, the result if it is true, and the result if it is false. `and`, `or` and `not` are
    /// built from this.
    If(Box<[Self; 3]>),
    Step(Operation, Vec<Self>),
}

/// What a step does to the values of its parts in each row.
#[derive(Clone)]
pub(super) enum Operation {
    Operator(Op),
    /// Joins the parts as text.
    Concat,
    /// Takes a field or an item of the first part.
    Member,
    Call(Arc<CellCall>),
}

pub(super) struct CellCall {
    function: CellFunction,
    /// One operand for each argument.
    operands: Vec<Operand>,
    /// For each argument, whether the function refuses an unknown value there. An unknown value
    /// then makes the result unknown.
    refuses_unknown: Vec<bool>,
}

impl CellCall {
    /// Returns None if `command` cannot run on cells. For each argument, `parts` has the index of
    /// its parameter, its span, and whether it is a constant.
    pub fn new(
        command: &Signature,
        parts: impl Iterator<Item = (u8, crate::text::source::Span, bool)>,
    ) -> Option<Self> {
        let mut call = Self {
            function: command.on_cells.clone()?,
            operands: Vec::new(),
            refuses_unknown: Vec::new(),
        };
        for (place, (param, span, is_constant)) in parts.enumerate() {
            call.operands.push(Operand::new(Slot::variable(place), param, span));
            call.refuses_unknown
                .push(!is_constant && command.params[usize::from(param)].refuses_unknown());
        }
        Some(call)
    }
}

pub(super) enum FormulaInput {
    Column(EcoString),
    /// A bare word that means the column of that name if there is one, and is otherwise text.
    Either(EcoString),
    /// A value that is the same in every row.
    Register(Slot),
}

pub(super) enum BoundNode<'a> {
    Column(ColumnView<'a>),
    Constant(CellRef<'a>),
    List(Vec<CellRef<'a>>),
}

/// The values of one node of the formula for some rows.
enum NodeValues {
    Same(Value),
    Each(Vec<Value>),
}

impl NodeValues {
    #[inline(always)]
    fn get(&self, place: usize) -> &Value {
        match self {
            Self::Same(value) => value,
            Self::Each(values) => &values[place],
        }
    }

    #[inline(always)]
    fn take(&mut self, place: usize) -> Value {
        match self {
            Self::Same(value) => value.clone(),
            Self::Each(values) => std::mem::take(&mut values[place]),
        }
    }
}

impl Formula {
    /// Replaces each input with its column or its constant value. Returns None if an input is
    /// missing or cannot be shared between threads, as a record or a nested list cannot.
    pub fn bind<'a>(
        &'a self,
        table: &'a Table,
        register: &dyn Fn(Slot) -> &'a Value,
    ) -> Option<Formula<BoundNode<'a>>> {
        let bind = |part: &'a Self| part.bind(table, register);
        Some(match self {
            Self::Input(FormulaInput::Either(word)) if table.column(word).is_none() => {
                let is_path =
                    word.split_once('.').is_some_and(|(first, _)| table.column(first).is_some())
                        || word.starts_with("it");
                Formula::Input(BoundNode::Constant(Some(CellRef::Text(word)).filter(|_| !is_path)?))
            }
            Self::Input(FormulaInput::Column(name) | FormulaInput::Either(name)) => {
                let column = table.column(name).filter(|column| column.first_nested().is_none())?;
                Formula::Input(BoundNode::Column(column.view()))
            }
            Self::Input(FormulaInput::Register(slot)) => Formula::Input(match register(*slot) {
                Value::List(list) if list.len() <= MOST_ITEMS && list.table().is_none() => {
                    BoundNode::List(list.items().iter().map(CellRef::of).collect::<Option<_>>()?)
                }
                other => BoundNode::Constant(CellRef::of(other)?),
            }),
            Self::Truth(truth) => Formula::Truth(*truth),
            Self::If(parts) => {
                Formula::If([bind(&parts[0])?, bind(&parts[1])?, bind(&parts[2])?].into())
            }
            Self::Step(step, parts) => {
                Formula::Step(step.clone(), parts.iter().map(bind).collect::<Option<_>>()?)
            }
        })
    }
}

impl Formula<BoundNode<'_>> {
    /// The rows for which the formula is true. Returns None if the stage must run row by row.
    pub fn filter(&self, length: usize) -> Option<Vec<u32>> {
        let blocks = cores::blocks(length, |rows| {
            let rows: Vec<_> = (rows.start as u32..rows.end as u32).collect();
            Some(Self::those(&rows, &self.truths(&rows)?, true))
        });
        Some(blocks.into_iter().collect::<Option<Vec<_>>>()?.concat())
    }

    pub fn column(&self, length: usize) -> Option<Column> {
        // Give up on any value above a row's share of the limit on size. The row-by-row code checks
        // that limit as it goes.
        let most = crate::limits::WEIGHT / length.max(1);
        let blocks = cores::blocks(length, |rows| {
            let mut cells = Cells::with_capacity(rows.len());
            let values = self.values(&Vec::from_iter(rows.start as u32..rows.end as u32), most)?;
            (0..rows.len()).try_for_each(|place| cells.push_plain(values.get(place)))?;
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
        let values = self.values(rows, crate::limits::WEIGHT / rows.len().max(1))?;
        (0..rows.len())
            .map(
                |place| {
                    if let Value::Bool(truth) = values.get(place) { Some(*truth) } else { None }
                },
            )
            .collect()
    }

    /// Evaluates the formula for `rows`. Returns None if a step fails, or makes a value of more
    /// than `most` bytes.
    fn values(&self, rows: &[u32], most: usize) -> Option<NodeValues> {
        Some(match self {
            Self::Input(BoundNode::Column(column)) => {
                NodeValues::Each(rows.iter().map(|&row| column.value(row as usize)).collect())
            }
            Self::Input(BoundNode::Constant(CellRef::Text(text))) if text.len() > most => {
                return None;
            }
            Self::Input(BoundNode::Constant(cell)) => NodeValues::Same(cell.value()),
            Self::Input(BoundNode::List(items)) => {
                NodeValues::Same(Value::list(items.iter().map(|item| item.value())).ok()?)
            }
            Self::Truth(truth) => NodeValues::Same(Value::Bool(*truth)),
            Self::If(parts) => {
                let truths = parts[0].truths(rows)?;
                let mut sides = [
                    parts[2].values(&Self::those(rows, &truths, false), most)?,
                    parts[1].values(&Self::those(rows, &truths, true), most)?,
                ];
                let mut places = [0, 0];
                let take = |side: usize| {
                    places[side] += 1;
                    sides[side].take(places[side] - 1)
                };
                NodeValues::Each(truths.into_iter().map(usize::from).map(take).collect())
            }
            Self::Step(step, parts) => {
                let parts =
                    parts.iter().map(|part| part.values(rows, most)).collect::<Option<Vec<_>>>()?;
                NodeValues::Each(step.apply(parts, rows.len(), most)?)
            }
        })
    }
}

impl Operation {
    fn apply(&self, mut parts: Vec<NodeValues>, count: usize, most: usize) -> Option<Vec<Value>> {
        let mut results = Vec::with_capacity(count);
        let mut each = |work: &mut dyn FnMut(usize) -> Option<Value>| {
            (0..count).try_for_each(|place| {
                results.push(work(place).filter(|value| value.weight() <= most)?);
                Some(())
            })
        };
        match (self, &parts[..]) {
            (Self::Operator(op @ (Op::In | Op::NotIn)), [part, whole]) => {
                let mut searches = Searches::default();
                each(&mut |row| {
                    Some(
                        (ops::contains(whole.get(row), part.get(row), true, &mut searches).ok()?
                            == (*op == Op::In))
                            .into(),
                    )
                })
            }
            (Self::Operator(op), [left, right]) => {
                each(&mut |row| op.apply_to_cells(left.get(row), right.get(row)).ok())
            }
            (Self::Member, [whole, key]) => {
                each(&mut |row| path::member(whole.get(row), key.get(row)).ok())
            }
            (Self::Concat, parts) => {
                let mut text = String::new();
                each(&mut |row| {
                    text.clear();
                    parts.iter().try_for_each(|part| part.get(row).write_to(&mut text)).ok()?;
                    Some(text.as_str().into())
                })
            }
            (Self::Call(call), _) => {
                let mut values = vec![Value::Nothing; parts.len()];
                each(&mut |row| {
                    values
                        .iter_mut()
                        .zip(&mut parts)
                        .for_each(|(value, part)| *value = part.take(row));
                    if values
                        .iter()
                        .zip(&call.refuses_unknown)
                        .any(|(value, &refuses)| refuses && value.is_nothing())
                    {
                        return Some(Value::Nothing);
                    }
                    (call.function)(&Arguments {
                        given: &call.operands,
                        constants: &[],
                        values: &values,
                        is_gathered: true,
                    })
                    .ok()
                })
            }
            _ => None,
        }?;
        Some(results)
    }
}
