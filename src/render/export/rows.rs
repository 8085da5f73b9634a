//! The columns that `--all` adds to rows of cars, and a deal as a record.

use super::cars::cell;
use crate::domain::lot::{Accounts, Advertised, Amount, Car, Deal, Field, Rate, Sale, TermField};
use crate::error::Result;
use crate::lang::value::Value;
use ecow::{EcoString, eco_format};
use indexmap::IndexMap;

type AddedColumn = (&'static str, fn(Accounts) -> Value);

/// The first column that only `--all` gives.
pub const EXPENSES: &str = "expenses";

const PAPERS: [AddedColumn; 3] = [
    (EXPENSES, |it| it.car.spent().decimal().into()),
    ("seller", |it| it.car.papers().seller.known().into()),
    ("traded_for", |it| it.car.traded_for().into()),
];

const IN_STOCK: [AddedColumn; 4] = [
    ("held_for", |it| it.car.hold().and_then(|hold| hold.name.known()).into()),
    ("deposit", |it| money(Some(it.deposit()).filter(|&deposit| deposit != Amount::ZERO))),
    ("held_until", |it| it.car.hold().and_then(|hold| hold.until).into()),
    ("valid_vin", |it| it.car.vin.is_some_and(|vin| vin.is_valid()).into()),
];

fn money(amount: impl Into<Option<Amount>>) -> Value {
    amount.into().map(Amount::decimal).into()
}

/// A deal's columns: the buyer and salesperson, the figures, the other terms, and the loan.
fn terms(sale: &Sale, deal: &Deal) -> IndexMap<&'static str, Value> {
    let mut columns = IndexMap::from([
        ("buyer", Value::Nothing),
        ("address", Value::Nothing),
        ("phone", Value::Nothing),
        ("salesperson", Value::Nothing),
        ("fees", money(deal.fees)),
        ("tax_rate", sale.tax_rate.map(Rate::percent).into()),
        ("tax", money(deal.tax)),
        ("total", money(deal.total)),
        ("trade", sale.trade_vin.as_ref().map(|vin| vin.as_str()).into()),
        ("allowance", money(deal.allowance)),
        ("payoff", money(deal.payoff)),
        ("paid", money(deal.paid)),
        ("due", money(deal.due)),
    ]);
    for term in Sale::TERMS {
        let cell = columns.entry(term.name).or_insert(Value::Nothing);
        if matches!(cell, Value::Nothing) {
            *cell = match &term.field {
                TermField::Text(field) => (field.get)(sale).known().into(),
                TermField::Money(field) => money((field.get)(sale).map(Amount::from)),
                TermField::Apr(field) => (field.get)(sale).map(Rate::percent).into(),
                TermField::Months(field) => (field.get)(sale).map(|it| i64::from(it.get())).into(),
            };
        }
    }
    let loan = sale.loan();
    columns.extend([
        ("financed", money(sale.is_financed().then_some(deal.financed))),
        ("payment", money(loan.as_ref().map(|loan| loan.payment))),
        ("finance_charge", money(loan.as_ref().map(|loan| loan.finance_charge))),
        ("last_payment", money(loan.map(|loan| loan.last_payment))),
    ]);
    columns
}

pub fn deal(accounts: Accounts, sale: &Sale) -> Result<Value> {
    let car = accounts.car;
    let mut fields = vec![("car", car.title().into()), ("date", sale.on.into())];
    for (name, cell) in terms(sale, &accounts.deal(sale)) {
        fields.push((name, cell));
        match name {
            "salesperson" => fields.push(("price", sale.price.amount().into())),
            "due" => fields.push(("gross", money(car.gross_of(sale)))),
            _ => {}
        }
    }
    Value::record(fields)
}

/// The columns that a set of cars has beyond the usual columns.
pub struct MoreColumns {
    fields: Vec<Field>,
    /// Works out the advertised prices. `None` if the cars are sold.
    advertised: Option<Advertised>,
    /// Each imported column, and whether all its cells are numbers.
    imported: IndexMap<EcoString, bool>,
}

impl MoreColumns {
    /// The `cars` must be either all sold or all in stock.
    pub fn new<'a>(
        usual: &[&str],
        advertised: Option<Advertised>,
        cars: impl Iterator<Item = &'a Car>,
    ) -> Self {
        let fields = Field::ALL.iter().copied().filter(|field| !usual.contains(&field.name()));
        let mut imported = IndexMap::new();
        for (name, text) in cars.flat_map(|car| car.extra.iter()) {
            *imported.entry(name.clone()).or_insert(true) &= as_number(text).is_some();
        }
        Self { fields: fields.collect(), advertised, imported }
    }

    /// The usual names, followed by the names of the added columns. An imported column that has the
    /// name of a built-in column gets the suffix ` (imported)`.
    pub fn names(&self, usual: &[&str]) -> Vec<EcoString> {
        let mut own = usual.to_vec();
        own.extend(self.fields.iter().map(|field| field.name()));
        own.extend(PAPERS.map(|(name, _)| name));
        match self.advertised {
            Some(_) => own.extend(IN_STOCK.iter().map(|(name, _)| *name).chain(["advertised"])),
            None => own.extend(terms(&Sale::default(), &Sale::default().deal()).keys()),
        }
        let imported = self.imported.keys().map(|name| {
            if own.contains(&name.as_str()) {
                eco_format!("{name} (imported)")
            } else {
                name.clone()
            }
        });
        own.iter().map(|&name| name.into()).chain(imported).collect()
    }

    pub fn extend(&self, mut cells: Vec<Value>, accounts: Accounts) -> Vec<Value> {
        let car = accounts.car;
        cells.extend(self.fields.iter().map(|&field| cell(field, car)));
        cells.extend(PAPERS.map(|(_, cell)| cell(accounts)));
        if let Some(advertised) = &self.advertised {
            cells.extend(
                IN_STOCK
                    .iter()
                    .map(|(_, cell)| cell(accounts))
                    .chain([money(advertised.price(car))]),
            );
        } else if let Some(sale) = &car.sale {
            cells.extend(terms(sale, &accounts.deal(sale)).into_values());
        }
        for (name, &is_numeric) in &self.imported {
            let text = car.extra.get(name);
            let number = text.filter(|_| is_numeric).and_then(|text| as_number(text));
            cells.push(number.unwrap_or_else(|| text.cloned().into()));
        }
        cells
    }
}

/// Reads `text` as a number, but only if the number prints as exactly that text.
fn as_number(text: &str) -> Option<Value> {
    Some(Value::from_typed(text)).filter(|it| it.as_decimal().is_some())
}
