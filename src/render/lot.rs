//! Views of cars and reports.

use super::{Print, Screen, lines, table};
use crate::domain::lot::{Amount, Car, Currency, Dealer, Total};
use crate::error::Result;
use crate::formats::write::Sheet;
use crate::lang::value::{CellRef, ColumnReader, Value};
use crate::state::State;
use crate::text;
use ecow::EcoString;
use indexmap::IndexMap;
use rust_decimal::prelude::ToPrimitive;
use unicode_width::UnicodeWidthStr;

/// The currency that the lot's amounts are shown in.
pub fn currency(state: &State) -> Currency {
    Dealer::currency(&state.dealers).unwrap_or_default()
}

/// A car on one line, such as `1978 Plymouth Duster, Taupe (321CBA): $800`.
pub fn line(car: &Car, currency: Currency) -> String {
    match car.price {
        Some(price) => format!("{}: {}{price}", car.title(), currency.prefix()),
        None => format!("{}: no price", car.title()),
    }
}

/// Like `line`, with the car's stock number, mileage and location, and any hold or sale.
pub fn full_line(car: &Car, currency: Currency) -> String {
    let mut line = match &car.sale {
        Some(sale) => format!("{}: sold for {}{}", car.title(), currency.prefix(), sale.describe()),
        None => line(car, currency),
    };
    // Without a VIN, the title has the stock number already.
    if let Some(stock) = car.stock.known()
        && car.vin.is_some()
    {
        line += &format!(", stock {stock}");
    }
    if let Some(mileage) = car.mileage {
        line += &format!(", {} {}", mileage.distance, mileage.unit.symbol());
    }
    if let Some(location) = car.location.known() {
        line += &format!(", at {location}");
    }
    if let Some(hold) = car.hold()
        && car.sale.is_none()
    {
        line += &format!(", held for {}", hold.name);
    }
    text::visible(&line).into_owned()
}

/// A car on one line of at most `width` columns. The name is cut first, because the rest of the
/// line tells the car apart from similar cars.
pub fn short_line(car: &Car, currency: Currency, width: usize) -> String {
    let handle = car.short_handle().unwrap_or_default();
    let state = match (&car.sale, car.hold()) {
        (Some(sale), _) => match sale.buyer.known() {
            Some(buyer) => format!("sold {} to {}", sale.on, text::shortened(buyer, 20)),
            None => format!("sold {}", sale.on),
        },
        (None, Some(hold)) => format!("held for {}", text::shortened(hold.name.as_str(), 20)),
        (None, None) => {
            let price = car.price.map_or("no price".into(), |price| money(price, currency));
            car.location.known().map_or(price.clone(), |place| format!("{price}, at {place}"))
        }
    };
    let rest = text::visible(&format!(" ({handle}): {state}")).into_owned();
    let name = text::visible(&name_and_color(car)).into_owned();
    let name = table::cut(&name, width.saturating_sub(rest.width()).max(12));
    table::cut(&format!("{name}{rest}"), width).into_owned()
}

fn name_and_color(car: &Car) -> String {
    car.color.known().map_or(car.name(), |color| format!("{}, {color}", car.name()))
}

/// A table with a row for each car in stock, followed by the total value.
pub fn stock_table<'a>(
    cars: impl Iterator<Item = &'a Car> + Clone,
    currency: Currency,
    screen: Screen,
) -> Result<String> {
    let row = |car: &Car| {
        vec![
            car.short_handle().into(),
            name_and_color(car).into(),
            car.price.map(|price| price.amount()).into(),
            car.location.known().into(),
            car.hold().map(|hold| hold.name.as_str()).into(),
        ]
    };
    let rows = Value::table(&["stock", "car", "price", "at", "held for"], cars.clone().map(row))?;
    Ok(format!("{}\n{}", table(&rows, screen), total_line(cars, currency)))
}

/// An amount with its currency, such as `$900` or `-€12.50`.
pub fn money(amount: impl Into<Amount>, currency: Currency) -> String {
    let amount = amount.into();
    let sign = if amount < Amount::ZERO { "-" } else { "" };
    format!("{sign}{}{}", currency.prefix(), amount.max(-amount))
}

/// A line for each car, then the total.
pub fn list<'a>(cars: impl Iterator<Item = &'a Car> + Clone, currency: Currency) -> String {
    lines(cars.clone().map(|car| line(car, currency)).chain([total_line(cars, currency)]))
}

fn total_line<'a>(cars: impl Iterator<Item = &'a Car>, currency: Currency) -> String {
    let total: Total = cars.map(|car| car.price).collect();
    let unpriced =
        if total.unknown > 0 { format!(" ({} unpriced)", total.unknown) } else { String::new() };
    format!("TOTAL VALUE: {}{}{unpriced}", currency.prefix(), total.amount())
}

/// Explains which `cars` a search found through an imported column. There is one line for each pair
/// of a search word and a column that the word matched.
pub fn imported_matches<'a>(
    cars: impl Iterator<Item = &'a Car>,
    words: &[EcoString],
) -> Vec<String> {
    let mut matches = IndexMap::new();
    for car in cars {
        for word in words {
            if let Some((column, example)) = car.imported_match(word) {
                matches.entry((word, column)).or_insert((0, example)).0 += 1;
            }
        }
    }
    let mut told = Vec::new();
    for ((word, column), (count, example)) in matches {
        let cars = text::counted(count, "car");
        let word = text::quoted(word);
        let column = text::quoted(column);
        told.push(format!(
            "{word} matched the column {column} of {cars}, as in {}",
            text::quoted(example)
        ));
    }
    told
}

/// Draws a table, leaving out the columns that are empty in every row.
pub fn table(rows: &Value, screen: Screen) -> String {
    super::collected(|print| print_table(rows, screen, print))
}

pub fn print_table(rows: &Value, screen: Screen, print: Print) -> Result<()> {
    print_keeping(rows, &["amount", "balance"], screen, print)
}

fn print_keeping(rows: &Value, kept: &[&str], screen: Screen, print: Print) -> Result<()> {
    let Sheet { columns, rows: cells, .. } = Sheet::of(rows);
    let is_used = |name: &EcoString| {
        let column = rows.as_list().and_then(|list| ColumnReader::named(name).column(list));
        rows.count() == 0
            || column.is_ok_and(|it| it.view().iter().any(|cell| cell != CellRef::Nothing))
    };
    let used: Vec<_> = columns.iter().map(is_used).collect();
    let sheet = Sheet::new(keep(columns, &used), cells.map(|row| keep(row, &used)));
    table::print_bordered(sheet, kept, screen, print)
}

/// Shows the fields of a record that have a value, and then draws its field `name` as a table.
pub fn with_table(record: &Value, name: &str, screen: Screen) -> String {
    let Value::Record(fields) = record else { return String::new() };
    let own = fields.fields().filter(|(own, value)| *own != name && !value.is_nothing());
    let own = super::fields(own.map(|(name, value)| (name.as_str(), value)));
    match record.field(name) {
        rows if rows.count() == 0 => own,
        rows => format!("{own}\n{}", table(rows, screen)),
    }
}

fn keep<T>(cells: Vec<T>, used: &[bool]) -> Vec<T> {
    cells.into_iter().zip(used).filter_map(|(cell, &used)| used.then_some(cell)).collect()
}

/// Draws a report. A report of sums has an `uncosted` column, and its first column names the
/// groups. On a terminal, each group gets a bar. The bar measures the number of cars in a report by
/// age, and otherwise the money in the third column.
pub fn report(rows: &Value, screen: Screen) -> String {
    const LONGEST_BAR: f64 = 12.0;
    const FIGURES: [&str; 5] = ["amount", "taxable", "tax", "gross", "commission"];
    if !rows.has_column("uncosted") {
        return super::collected(|print| print_keeping(rows, &FIGURES, screen, print));
    }
    let Sheet { mut columns, rows, .. } = Sheet::of(rows);
    let mut rows: Vec<_> = rows.collect();
    for row in &mut rows {
        if row[0].is_nothing() {
            row[0] = "(unknown)".into();
        }
    }
    if screen.width.is_some() {
        let measure = if columns[0] == "age" { 1 } else { 2 };
        let size = |row: &Vec<Value>| {
            row[measure].as_decimal().and_then(|size| size.to_f64()).unwrap_or(0.0)
        };
        let largest = rows.iter().map(size).fold(f64::MIN_POSITIVE, f64::max);
        for row in &mut rows {
            let length = (size(row) / largest * LONGEST_BAR).ceil();
            row.push("█".repeat(length as usize).into());
        }
        columns.push("".into());
    }
    table::bordered(Sheet::new(columns, rows.into_iter()), &FIGURES, screen)
}
