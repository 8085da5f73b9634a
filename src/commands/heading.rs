//! What commands declare of their results, so that a misspelt column is found before the run.

use crate::error::Result;
use crate::lang::Arguments;
use crate::lang::value::Value;
use crate::session::Returns;
use std::rc::Rc;

pub fn like(sample: impl Fn(&Arguments) -> Result<Value> + 'static) -> Returns {
    Returns::Like(Rc::new(sample))
}

pub fn rows_of(columns: &'static [&'static str]) -> Returns {
    like(|_| sample_table(columns))
}

pub fn sample_table(columns: &[&str]) -> Result<Value> {
    Value::list([sample_record(columns)?])
}

/// A name has one type in all of the built-in tables.
pub fn sample_record(columns: &[&str]) -> Result<Value> {
    let cell = |name: &str| match name {
        "make" | "model" | "color" | "vin" | "location" | "item" | "bag" | "who" | "field"
        | "side" | "move" | "winner" | "what" | "vendor" | "acquired" | "sold" | "date"
        | "when" | "month" | "buyer" | "salesperson" | "method" | "from" => "…".into(),
        "year" | "price" | "cost" | "gross" | "days" | "mileage" | "count" | "total" | "amount"
        | "cars" | "balance" | "tax" | "taxable" | "deals" | "commission" => Value::Int(1),
        _ => Value::Nothing,
    };
    Value::record(columns.iter().map(|&name| (name, cell(name))))
}
