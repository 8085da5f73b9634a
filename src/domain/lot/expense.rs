//! Money put into a car.

use super::{Amount, Day, Label};
use crate::record::{
    Column, Datum, Facts, Fields, Flaw, Form, Id, Merger, Part, Shape, Versions, record,
};
use ecow::{EcoVec, eco_format};

record! {
    pub struct Expense {
        id: Id,
        on: Day,
        /// Below zero for a refund.
        amount: Amount,
        what: Label,
        vendor: Label,
    }
}

impl Expense {
    /// `120 for tyres on 2026-01-05, to Ace`.
    pub fn describe(&self) -> String {
        let vendor = self.vendor.known().map(|vendor| format!(", to {vendor}"));
        format!("{} for {} on {}{}", self.amount, self.what, self.on, vendor.unwrap_or_default())
    }
}

/// A car's expenses, in the order of their ids. Two people's additions never clash.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Expenses(EcoVec<Expense>);

impl Expenses {
    pub fn all(&self) -> &[Expense] {
        &self.0
    }

    fn find(&self, id: Id) -> Result<usize, usize> {
        self.0.binary_search_by_key(&id, |expense| expense.id)
    }

    fn get(&self, id: Id) -> Option<&Expense> {
        Some(&self.0[self.find(id).ok()?])
    }

    pub fn set(&mut self, id: Id, expense: Option<Expense>) {
        match (self.find(id), expense) {
            (Ok(index), Some(expense)) => self.0.make_mut()[index] = expense,
            (Ok(index), None) => drop(self.0.remove(index)),
            (Err(index), Some(expense)) => self.0.insert(index, expense),
            (Err(_), None) => {}
        }
    }
}

impl Part for Expenses {
    fn columns(name: &'static str, columns: &mut Vec<Column>) {
        columns.push(Column { name, shape: Shape::Nested });
    }

    fn write(&self, name: &'static str, form: &mut Form) {
        if !self.0.is_empty() {
            let tables = self.0.iter().map(|expense| Datum::Table(expense.form()));
            form.push(name, Datum::List(tables.collect()));
        }
    }

    fn read(name: &'static str, form: &mut Form) -> Result<Self, Flaw> {
        let read = |list: Datum| {
            let mut expenses = Self::default();
            for table in list.into_list()? {
                let mut table = table.into_table()?;
                let expense = Expense::read(&mut table)?;
                table.finish()?;
                if expenses.get(expense.id).is_some() {
                    return Err(Flaw::new(format!("two expenses have the id {}", expense.id)));
                }
                expenses.set(expense.id, Some(expense));
            }
            Ok(expenses)
        };
        Ok(form.take(name, read)?.unwrap_or_default())
    }

    fn facts(&self, name: &'static str, facts: &mut Facts) {
        for expense in &self.0 {
            let key = eco_format!("{name}.{}", expense.id);
            facts.push_keyed(key, "expense".into(), expense.describe().into());
        }
    }

    fn merge(_: &'static str, versions: Versions<&Self>, merger: &mut Merger) -> Self {
        let mut merged = versions.theirs.clone();
        let dropped = versions.base.0.iter().filter(|old| versions.ours.get(old.id).is_none());
        for &Expense { id, .. } in versions.ours.0.iter().chain(dropped) {
            let expenses = versions.map(|expenses| expenses.get(id));
            let kept = merger.pick("expense", expenses, |one| one.map(Expense::describe));
            merged.set(id, kept.cloned());
        }
        merged
    }
}
