//! Reads the cells of a row into the fields of a car.

use super::blanks::{is_blank, is_no_day, is_no_mileage, is_no_price, is_no_vin, is_unknown};
use super::currencies::Currencies;
use super::layout::FeedLayout;
use super::options::ImportOptions;
use super::role::{ColumnRole, split_distance_unit, unaccented};
use crate::domain::lot::{
    Car, Currency, Day, DistanceUnit, Field, FieldSlot, Label, Mileage, Money, Year, matching,
};
use crate::error::{Error, Result};
use crate::formats::{BatchRow, CellKind, Exact, RawCell};
use crate::import::Occurrences;
use crate::text;
use crate::text::dates::{self, Order};
use crate::text::numbers::{self, DecimalMark, Numeral};
use rust_decimal::{Decimal, RoundingStrategy};

/// Everything that is wrong with a row.
pub struct RowFault {
    pub problem: String,
    /// The role of the column at fault, if just one column is at fault.
    pub role: Option<ColumnRole>,
}

impl RowFault {
    pub fn new(problem: impl Into<String>) -> Self {
        Self { problem: problem.into(), role: None }
    }

    pub fn of_cell(role: Option<ColumnRole>, header: &str, error: &Error) -> Self {
        Self { problem: format!("column `{header}`: {}", error.message), role }
    }
}

/// The values that the reader assumed or altered, to be reported in the summary.
#[derive(Default)]
pub struct Assumptions {
    pub rounded: Occurrences,
    pub has_assumed_miles: bool,
}

pub struct CellReader<'a> {
    pub layout: FeedLayout<'a>,
    pub options: &'a ImportOptions,
    /// The decimal mark and the order of day and month, for each column.
    pub spellings: Vec<(Option<DecimalMark>, Order)>,
    /// The unit for a mileage that names no unit.
    unit: Option<DistanceUnit>,
    pub assumptions: Assumptions,
    /// Checks the currency of each amount. This is `None` while the survey tries out a column, so
    /// that a foreign amount does not make the column look unreadable.
    pub currencies: Option<Currencies>,
}

impl<'a> CellReader<'a> {
    pub fn new(layout: FeedLayout<'a>, options: &'a ImportOptions) -> Self {
        let in_header = unit_in_header(layout.name(Field::Mileage));
        Self {
            options,
            spellings: vec![(None, Order::DayFirst); layout.header.names.len()],
            unit: options.settings.unit.or(in_header).or(options.usual_unit),
            layout,
            assumptions: Assumptions::default(),
            currencies: None,
        }
    }

    pub fn car(&mut self, row: BatchRow) -> Result<Car, RowFault> {
        let header = self.layout.header;
        let mut car = Car::default();
        let mut fault: Option<RowFault> = None;
        let mut blame = |role, name: &str, error: Error| {
            let next = RowFault::of_cell(role, name, &error);
            fault = Some(match fault.take() {
                Some(first) => RowFault::new(format!("{}; {}", first.problem, next.problem)),
                None => next,
            });
        };
        for at in 0..self.layout.taken.len() {
            let (role, column) = self.layout.taken[at];
            if let Err(error) = self.fill(&mut car, role, row, column) {
                blame(Some(role), &header.names[column], error);
            }
        }
        for (column, name) in &self.layout.extra {
            match check_failure(row.cell(*column)).map(RawCell::trimmed) {
                Ok("") => {}
                Ok(text) => car.extra.push(name.clone(), text.into()),
                Err(error) => blame(None, name, error),
            }
        }
        fault.map_or(Ok(car), Err)
    }

    pub fn fill(
        &mut self,
        car: &mut Car,
        role: ColumnRole,
        row: BatchRow,
        column: usize,
    ) -> Result<()> {
        let cell = row.cell(column);
        let text = cell.trimmed();
        if text.is_empty() || matches!(role, ColumnRole::Sale(_)) {
            return Ok(());
        }
        check_failure(cell)?;
        let ColumnRole::Field(field) = role else {
            if !is_unknown(text) {
                let unit = DistanceUnit::named(text)
                    .ok_or_else(|| problem(text, "is neither mi nor km"))?;
                car.mileage = car.mileage.map(|mileage| Mileage { unit, ..mileage });
            }
            return Ok(());
        };
        // In a text field, only a database's `NULL` means "no value". A model or a color may well
        // be called `-`.
        let label = || if text == "NULL" { Ok(Label::default()) } else { text.parse() };
        match field.slot(car) {
            FieldSlot::Label(slot) | FieldSlot::Location(slot) => *slot = label()?,
            _ if is_blank(text) => {}
            FieldSlot::Stock(slot) => *slot = label()?,
            FieldSlot::Vin(_) if is_no_vin(text) || is_unknown(text) => {}
            FieldSlot::Vin(_) if matching::is_scientific_notation(text) => {
                car.extra.push("original vin".into(), text.into());
            }
            FieldSlot::Vin(slot) => *slot = Some(text.parse()?),
            FieldSlot::Mileage(_) if is_no_mileage(text) => {
                car.extra.push("original mileage".into(), text.into());
            }
            _ if is_unknown(text) => {}
            FieldSlot::Year(_) | FieldSlot::Day(_) if is_no_day(text) => {}
            FieldSlot::Year(slot) => {
                let year: Year = cell.value.strip_suffix(".0").unwrap_or(cell.value).parse()?;
                *slot = Some(year.possible_on(self.options.today)?);
            }
            FieldSlot::Asking(_) | FieldSlot::Money(_) if is_no_price(text) => {}
            FieldSlot::Asking(slot) => *slot = self.money(row, column)?.asked(),
            FieldSlot::Money(slot) => *slot = Some(self.money(row, column)?),
            FieldSlot::Mileage(slot) => *slot = Some(self.mileage(row, column)?),
            FieldSlot::Day(slot) => *slot = Some(self.day(row, column)?),
        }
        Ok(())
    }

    /// Reads a number and rounds it to `places` decimals, as a spreadsheet that calculated the
    /// number would show it.
    fn number<'c>(
        &mut self,
        row: BatchRow<'c>,
        column: usize,
        places: u32,
    ) -> Result<(Decimal, Numeral<'c>)> {
        let cell = row.cell(column);
        let text = cell.trimmed();
        let numeral = numbers::read(text);
        let (numeral, number) = if let Exact::Number(number) = row.exact(column) {
            // The number is already exact. The text is needed only for the currency or unit that a
            // file gave it.
            (numeral.or(numbers::plain("0")), Some(number))
        } else if cell.kind == CellKind::Number {
            let bare = numbers::read(cell.value);
            (numeral.or(bare), bare.and_then(|it| it.with(DecimalMark::Point)))
        } else if let Some(given) = self.options.settings.reading.conventions.decimal {
            (numeral, numeral.and_then(|it| it.with(given)))
        } else {
            (numeral, numeral.and_then(|it| it.amount(self.spellings[column].0)))
        };
        let numeral = numeral.ok_or_else(|| problem(text, "is not a number"))?;
        let number = number.ok_or_else(|| match numeral.is_ambiguous() {
            true => problem(text, "is ambiguous; say --decimal comma if its point marks thousands, or --decimal point if not"),
            false => problem(text, "has another decimal mark than --decimal says"),
        })?;
        if number.scale() <= places {
            return Ok((number, numeral));
        }
        let rounded = number.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero);
        if rounded != number {
            self.assumptions.rounded.add(|| format!("{}: {number} to {rounded}", row.place()));
        }
        Ok((rounded, numeral))
    }

    pub fn money(&mut self, row: BatchRow, column: usize) -> Result<Money> {
        let (amount, numeral) = self.number(row, column, 2)?;
        let mark = if numeral.is_money() || Currency::named(numeral.unit).is_some() {
            numeral.unit
        } else if row.cell(column).kind == CellKind::Number && numeral.unit != "%" {
            // Words in a number's format do not change its value.
            ""
        } else {
            return Err(problem(row.get(column), "is not an amount of money"));
        };
        let money = Money::new(amount, row.get(column))?;
        if let Some(currencies) = &mut self.currencies {
            currencies.check(row, column, mark)?;
        }
        Ok(money)
    }

    fn mileage(&mut self, row: BatchRow, column: usize) -> Result<Mileage> {
        let (distance, Numeral { unit: word, .. }) = self.number(row, column, 0)?;
        let named = if word.is_empty() { None } else { DistanceUnit::named(word) };
        let is_valid =
            named.is_some() || word.is_empty() || row.cell(column).kind == CellKind::Number;
        let Some(distance) = numbers::whole(distance).filter(|_| is_valid) else {
            return Err(problem(row.get(column), "is not a whole number of miles or km"));
        };
        let unit = named.or(self.unit);
        if unit.is_none() && !self.assumptions.has_assumed_miles {
            let beside = self.layout.cell(row, ColumnRole::MileageUnit);
            self.assumptions.has_assumed_miles = beside.is_empty() || is_unknown(beside);
        }
        Ok(Mileage { distance, unit: unit.unwrap_or(DistanceUnit::Miles) })
    }

    pub fn day(&self, row: BatchRow, column: usize) -> Result<Day> {
        let text = row.cell(column).value;
        if let Exact::Day(day) = row.exact(column) {
            return Day::new(day).ok_or_else(|| problem(text, "is not a date"));
        }
        let readings = dates::read(text);
        let date = readings.map_or_else(
            || dates::from_serial(text),
            |it| it.in_order(self.spellings[column].1, self.options.today.date()),
        );
        date.and_then(Day::new).ok_or_else(|| match readings.and_then(|it| it.shows()) {
            Some(_) => problem(text, "is not a date in the order of day and month given"),
            None => problem(text, "is not a date"),
        })
    }
}

fn problem(cell: &str, what: &str) -> Error {
    Error::new(format!("{} {what}", text::quoted(cell)))
}

pub fn check_failure(cell: RawCell) -> Result<RawCell> {
    match cell.kind {
        CellKind::Failure => Err(problem(cell.shown, "is a formula that failed")),
        _ => Ok(cell),
    }
}

fn unit_in_header(header: &str) -> Option<DistanceUnit> {
    let plain = unaccented(header);
    let has = |words: &[&str]| words.iter().any(|word| plain.contains(word));
    if has(&["km", "kilomet", "quilomet", "chilomet", "laufleistung"]) {
        Some(DistanceUnit::Kilometres)
    } else if has(&["miles"]) {
        Some(DistanceUnit::Miles)
    } else {
        split_distance_unit(header).map(|(_, unit)| unit)
    }
}
