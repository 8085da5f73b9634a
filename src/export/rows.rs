//! The columns that `--all` adds to rows of cars, and a deal as a record.

use super::cars::cell;
use crate::domain::lot::{Amount, Car, Deal, Field, Money, Rate, Sale};
use crate::error::Result;
use crate::lang::value::Value;
use ecow::{EcoString, eco_format};
use indexmap::IndexMap;

type AddedColumn = (&'static str, fn(&Car) -> Value);

/// The first column that only `--all` gives.
pub const EXPENSES: &str = "expenses";

const PAPERS: [AddedColumn; 3] = [
    (EXPENSES, |car| car.spent().decimal().into()),
    ("seller", |car| car.papers.as_ref().and_then(|papers| papers.seller.known()).into()),
    ("traded_for", |car| car.traded_for().into()),
];

const HOLD: [AddedColumn; 3] = [
    ("held_for", |car| car.hold().and_then(|hold| hold.name.known()).into()),
    ("deposit", |car| car.hold().and_then(|hold| hold.deposit).map(Money::amount).into()),
    ("held_until", |car| car.hold().and_then(|hold| hold.until).map(|day| day.to_string()).into()),
];

const TERMS: [&str; 13] = [
    "buyer",
    "address",
    "phone",
    "salesperson",
    "fees",
    "tax_rate",
    "tax",
    "total",
    "trade",
    "allowance",
    "payoff",
    "paid",
    "due",
];

fn terms(sale: &Sale) -> [Value; TERMS.len()] {
    let Deal { fees, tax, total, allowance, payoff, paid, due, .. } = sale.deal();
    let money = |amount: Amount| amount.decimal().into();
    [
        sale.buyer.known().into(),
        sale.address.known().into(),
        sale.phone.known().into(),
        sale.salesperson.known().into(),
        money(fees),
        sale.tax_rate.map(Rate::percent).into(),
        money(tax),
        money(total),
        sale.trade_vin.as_ref().map(|vin| vin.as_str()).into(),
        money(allowance),
        money(payoff),
        money(paid),
        money(due),
    ]
}

pub fn deal(car: &Car, sale: &Sale) -> Result<Value> {
    let mut fields = vec![("car", car.title().into()), ("date", sale.on.to_string().into())];
    let mut terms = TERMS.into_iter().zip(terms(sale));
    fields.extend(terms.by_ref().take(4));
    fields.push(("price", sale.price.amount().into()));
    fields.extend(terms);
    fields.push(("gross", car.gross_at(sale.price).map(Amount::decimal).into()));
    Value::record(fields)
}

/// Every column that some cars have beyond the usual ones.
pub struct MoreColumns {
    fields: Vec<Field>,
    are_sold: bool,
    /// Each imported column, and whether all its cells are numbers.
    imported: IndexMap<EcoString, bool>,
}

impl MoreColumns {
    /// The cars are either all sold or all in stock.
    pub fn new<'a>(usual: &[&str], are_sold: bool, cars: impl Iterator<Item = &'a Car>) -> Self {
        let fields = Field::ALL.iter().copied().filter(|field| !usual.contains(&field.name()));
        let mut imported = IndexMap::new();
        for (name, text) in cars.flat_map(|car| car.extra.iter()) {
            *imported.entry(name.clone()).or_insert(true) &= as_number(text).is_some();
        }
        Self { fields: fields.collect(), are_sold, imported }
    }

    /// The usual names, and then these. An imported column gives way to one of oddlot's own.
    pub fn names(&self, usual: &[&str]) -> Vec<EcoString> {
        let mut own = usual.to_vec();
        own.extend(self.fields.iter().map(|field| field.name()));
        own.extend(PAPERS.map(|(name, _)| name));
        if self.are_sold {
            own.extend(TERMS)
        } else {
            own.extend(HOLD.map(|(name, _)| name))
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

    pub fn extend(&self, mut cells: Vec<Value>, car: &Car) -> Vec<Value> {
        cells.extend(self.fields.iter().map(|&field| cell(field, car)));
        cells.extend(PAPERS.map(|(_, cell)| cell(car)));
        match &car.sale {
            Some(sale) => cells.extend(terms(sale)),
            None => cells.extend(HOLD.map(|(_, cell)| cell(car))),
        }
        for (name, &is_numeric) in &self.imported {
            let text = car.extra.get(name);
            let number = text.filter(|_| is_numeric).and_then(|text| as_number(text));
            cells.push(number.unwrap_or_else(|| text.cloned().into()));
        }
        cells
    }
}

/// The number that is spelt just so.
fn as_number(text: &str) -> Option<Value> {
    Some(Value::from_word(text)).filter(|it| it.as_decimal().is_some() && it.to_string() == text)
}
