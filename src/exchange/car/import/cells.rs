//! The cells of a row as the fields of a car.

use super::blanks::{is_no_mileage, is_no_price, is_no_vin, is_unknown};
use super::conventions::Conventions;
use super::layout::{Layout, SaleColumns, unnamed};
use super::options::ImportOptions;
use super::role::{Role, unaccented};
use crate::domain::lot::{
    Car, Day, Field, FieldSlot, Label, Mileage, Money, Sale, Unit, Year, matching,
};
use crate::error::{Error, Result};
use crate::exchange::Occurrences;
use crate::files::dates::{self, Order};
use crate::files::numbers::{self, Mark, Number, NumberError};
use crate::files::{Row, TableCell, is_blank};
use crate::text;
use std::collections::BTreeSet;

/// Everything that is wrong with a row.
pub struct RowFault {
    pub problem: String,
    /// The one column that is to blame, if there is one.
    pub role: Option<Role>,
}

impl RowFault {
    pub fn new(problem: impl Into<String>) -> Self {
        Self { problem: problem.into(), role: None }
    }
}

/// What was assumed or altered, for the summary.
#[derive(Default)]
pub struct Assumptions {
    /// Those other than a bare `$`.
    pub currencies: BTreeSet<String>,
    pub rounded: Occurrences,
    pub has_assumed_miles: bool,
}

pub struct CellReader<'a> {
    pub layout: Layout<'a>,
    today: Day,
    /// As the user gave it.
    mark: Option<Mark>,
    conventions: Conventions,
    /// For readings that name none.
    unit: Option<Unit>,
    line: usize,
    pub assumptions: Assumptions,
}

impl<'a> CellReader<'a> {
    pub fn new(layout: Layout<'a>, conventions: Conventions, options: &ImportOptions) -> Self {
        Self {
            today: options.today,
            mark: options.settings.decimal,
            conventions,
            unit: options.settings.unit.or_else(|| unit_in_header(layout.name(Field::Mileage))),
            layout,
            line: 0,
            assumptions: Assumptions::default(),
        }
    }

    pub fn car(&mut self, row: &Row) -> Result<Car, RowFault> {
        const NEEDS_QUOTES: &str = "a cell that holds a separator needs quotes";
        let header = self.layout.header;
        let is_shifted = header.is_delimited
            && (header.extent..row.width()).any(|column| !row.get(column).is_empty());
        if is_shifted || !header.widths.contains(&row.width()) {
            let cells = text::counted(row.width(), "cell");
            let advice =
                if row.width() > header.extent { NEEDS_QUOTES } else { "some are missing" };
            let columns = header.extent;
            return Err(RowFault::new(format!(
                "it has {cells}, where the header has {columns}; {advice}"
            )));
        }
        let mut car = Car::default();
        let mut fault: Option<RowFault> = None;
        let mut blame = |role, name: &str, error: Error| {
            let problem = format!("column `{name}`: {}", error.message);
            fault = Some(match fault.take() {
                Some(first) => RowFault::new(format!("{}; {problem}", first.problem)),
                None => RowFault { problem, role },
            });
        };
        for at in 0..self.layout.taken.len() {
            let (role, column) = self.layout.taken[at];
            if let Err(error) = self.fill(&mut car, role, row, column) {
                blame(Some(role), &header.names[column], error);
            }
        }
        let beyond = (header.extent..row.width()).map(|column| (column, unnamed(column)));
        for (column, name) in self.layout.extra.iter().cloned().chain(beyond) {
            match row.cell(column) {
                TableCell::Blank => {}
                TableCell::Error(failure) => blame(None, &name, failed(failure)),
                cell => car.extra.push(name, cell.shown().into()),
            }
        }
        fault.map_or(Ok(car), Err)
    }

    pub fn fill(&mut self, car: &mut Car, role: Role, row: &Row, column: usize) -> Result<()> {
        let cell = match row.cell(column) {
            TableCell::Blank => return Ok(()),
            TableCell::Error(failure) => return Err(failed(failure)),
            cell => cell,
        };
        let text = cell.shown();
        self.line = row.line;
        let Role::Field(field) = role else {
            if !is_unknown(text) {
                let unit =
                    Unit::named(text).ok_or_else(|| problem(text, "is neither mi nor km"))?;
                car.mileage = car.mileage.map(|mileage| Mileage { unit, ..mileage });
            }
            return Ok(());
        };
        // Only a database's NULL is no text; a model or a color may well be called `-`.
        let label = || if text == "NULL" { Ok(Label::default()) } else { text.parse() };
        match field.slot(car) {
            FieldSlot::Label(slot) | FieldSlot::Location(slot) => *slot = label()?,
            _ if is_blank(text) => {}
            FieldSlot::Stock(slot) => *slot = label()?,
            FieldSlot::Vin(_) if is_no_vin(text) || is_unknown(text) => {}
            FieldSlot::Vin(_) if matching::is_ruined(text) => {
                car.extra.push("original vin".into(), text.into());
            }
            FieldSlot::Vin(slot) => *slot = Some(text.parse()?),
            FieldSlot::Mileage(_) if is_no_mileage(text) => {
                car.extra.push("original mileage".into(), text.into());
            }
            _ if is_unknown(text) => {}
            FieldSlot::Year(_) | FieldSlot::Day(_)
                if text.bytes().all(|byte| b"0-/.: ".contains(&byte)) => {}
            FieldSlot::Year(slot) => {
                let digits = unformatted(cell);
                let year: Year = digits.strip_suffix(".0").unwrap_or(digits).parse()?;
                *slot = Some(year.possible_on(self.today)?);
            }
            FieldSlot::Asking(_) | FieldSlot::Money(_) if is_no_price(text) => {}
            FieldSlot::Asking(slot) => *slot = self.money(cell)?.asked(),
            FieldSlot::Money(slot) => *slot = Some(self.money(cell)?),
            FieldSlot::Mileage(slot) => {
                let has_unit_cell = !self.layout.cell(row, Role::MileageUnit).is_empty();
                *slot = Some(self.mileage(cell, has_unit_cell)?);
            }
            FieldSlot::Day(slot) => *slot = Some(day(unformatted(cell), self.conventions.order)?),
        }
        Ok(())
    }

    /// A true number is rounded to `places`, as a sheet that calculated it would show it.
    #[inline]
    fn number<'c>(&mut self, cell: TableCell<'c>, places: usize) -> Result<Number<'c>> {
        let text = cell.shown();
        let TableCell::Number(figure) = cell else {
            let number = match numbers::read(text, self.mark) {
                Err(NumberError::Ambiguous) => numbers::read(text, self.conventions.mark),
                number => number,
            };
            return number.map_err(|error| problem(text, error));
        };
        let mut number = Number::of_figure(figure).map_err(|error| problem(text, error))?;
        if number.round(places) {
            let rounded = [&*number.whole, &number.fraction].join(".");
            let rounded = rounded.trim_end_matches('.');
            let line = self.line;
            self.assumptions.rounded.add(|| format!("line {line}: {} to {rounded}", figure.value));
        }
        Ok(number)
    }

    fn money(&mut self, cell: TableCell) -> Result<Money> {
        let number = self.number(cell, 2)?;
        let currencies = &mut self.assumptions.currencies;
        if !number.is_money() {
            // Words in a number's format do not change its value.
            if !matches!(cell, TableCell::Number(_)) {
                return Err(problem(cell.shown(), "is not an amount of money"));
            }
        } else if !matches!(number.unit, "" | "$") && !currencies.contains(number.unit) {
            currencies.insert(number.unit.into());
        }
        Ok(Money::from_digits(&number.whole, &number.fraction, cell.shown())?)
    }

    fn mileage(&mut self, cell: TableCell, has_unit_cell: bool) -> Result<Mileage> {
        let number = self.number(cell, 0)?;
        let named = if number.unit.is_empty() { None } else { Unit::named(number.unit) };
        let is_sound =
            named.is_some() || number.unit.is_empty() || matches!(cell, TableCell::Number(_));
        let Some(distance) = number.integer().filter(|_| is_sound) else {
            return Err(problem(cell.shown(), "is not a whole number of miles or km"));
        };
        let unit = named.or(self.unit);
        self.assumptions.has_assumed_miles |= unit.is_none() && !has_unit_cell;
        Ok(Mileage { distance, unit: unit.unwrap_or(Unit::Miles) })
    }

    /// The sale that a row tells of, once its `car` is read.
    pub fn sale(&mut self, row: &Row, columns: SaleColumns, car: &Car) -> Result<Sale, RowFault> {
        let names = &self.layout.header.names;
        let blame = |column: usize, problem: &str| {
            RowFault::new(format!("column `{}`: {problem}", names[column]))
        };
        for column in [columns.price, columns.date] {
            if row.get(column).is_empty() {
                return Err(blame(column, "it is blank, and a sale needs a price and a date"));
            }
        }
        self.line = row.line;
        let price = self
            .money(row.cell(columns.price))
            .map_err(|error| blame(columns.price, &error.message))?;
        let on = day(unformatted(row.cell(columns.date)), columns.order)
            .map_err(|error| blame(columns.date, &error.message))?;
        if on > self.today {
            return Err(blame(columns.date, &format!("{on} is in the future")));
        }
        if let Some(acquired) = car.acquired.filter(|&acquired| acquired > on) {
            return Err(blame(
                columns.date,
                &format!("{on} is before it was acquired, on {acquired}"),
            ));
        }
        Ok(Sale::new(price, on))
    }
}

fn day(text: &str, order: Order) -> Result<Day> {
    let readings = dates::read(text);
    readings.in_order(order).and_then(Day::new).ok_or_else(|| match readings.shows() {
        Some(_) => problem(text, "is not a date in the order of day and month given"),
        None => problem(text, "is not a date"),
    })
}

fn problem(cell: &str, what: impl std::fmt::Display) -> Error {
    Error::new(format!("{} {what}", text::quoted(cell)))
}

fn failed(failure: &str) -> Error {
    problem(failure, "is a formula that failed")
}

fn unformatted(cell: TableCell<'_>) -> &str {
    if let TableCell::Number(figure) = cell { figure.value } else { cell.shown() }
}

fn unit_in_header(header: &str) -> Option<Unit> {
    let plain = unaccented(header);
    let has = |words: &[&str]| words.iter().any(|word| plain.contains(word));
    if has(&["km", "kilomet", "quilomet", "chilomet", "laufleistung"]) {
        Some(Unit::Kilometres)
    } else {
        (has(&["miles"]) || plain.ends_with("mi")).then_some(Unit::Miles)
    }
}
