//! Cars as rows, for pipelines and for files.

use crate::domain::lot::{Advertised, Amount, Car, Day, Detail, DistanceUnit, Field};
use crate::error::{Error, Result};
use crate::formats::write::Sheet;
use crate::import::cars::{DAYS, MILEAGE_UNIT};
use crate::lang::value::{Date, Value};
use crate::limits;
use crate::text;
use ecow::EcoString;
use indexmap::IndexSet;

impl From<Day> for Value {
    fn from(day: Day) -> Self {
        Date::of_day(day.date()).into()
    }
}

pub fn cell(field: Field, car: &Car) -> Value {
    match field.get(car) {
        Some(Detail::Year(year)) => i64::from(year.get()).into(),
        Some(Detail::Text(text)) => text.into(),
        Some(Detail::Money(money)) => money.amount().into(),
        Some(Detail::Mileage(mileage)) => i64::from(mileage.distance).into(),
        Some(Detail::Day(day)) => day.into(),
        None => Value::Nothing,
    }
}

/// The columns for a set of cars.
///
/// Mileages are never converted, so a last column gives the unit of each mileage. That column is
/// left out if no car has a mileage, or if every mileage and the lot's usual unit are in miles.
#[derive(Clone, Copy)]
pub struct CarColumns {
    has_units: bool,
    today: Day,
}

impl CarColumns {
    pub fn new<'a>(
        mut cars: impl Iterator<Item = &'a Car>,
        usual: Option<DistanceUnit>,
        today: Day,
    ) -> Self {
        let needs_unit =
            |unit| unit == DistanceUnit::Kilometres || usual != Some(DistanceUnit::Miles);
        Self { has_units: cars.any(|car| car.mileage.is_some_and(|it| needs_unit(it.unit))), today }
    }

    pub fn names(self) -> Vec<&'static str> {
        let mut names: Vec<_> = Field::ALL.iter().map(|field| field.name()).collect();
        names.push(DAYS);
        if self.has_units {
            names.push(MILEAGE_UNIT);
        }
        names
    }

    pub fn cells(self, car: &Car) -> Vec<Value> {
        let mut cells = Vec::with_capacity(Field::ALL.len() + 1);
        cells.extend(Field::ALL.iter().map(|&field| cell(field, car)));
        cells.push(car.days(self.today).into());
        if self.has_units {
            cells.push(car.mileage.map(|mileage| mileage.unit.symbol()).into());
        }
        cells
    }
}

/// A sheet of the cars, with every imported column that any of them has.
pub fn sheet<'a>(cars: &'a [&'a Car], usual: Option<DistanceUnit>, today: Day) -> Sheet<'a> {
    let own = CarColumns::new(cars.iter().copied(), usual, today);
    let extra = imported(cars);
    let columns =
        own.names().into_iter().map(Into::into).chain(extra.iter().copied().cloned()).collect();
    let row = move |car: &&Car| {
        let mut cells = own.cells(car);
        cells.extend(extra.iter().map(|name| car.extra.get(name).cloned().into()));
        cells
    };
    Sheet::new(columns, cars.iter().map(row))
}

/// The cars as a buyer may see them, with only the imported columns that are `named`.
pub fn public_sheet<'a>(
    cars: &'a [&'a Car],
    named: &[String],
    advertised: &'a Advertised,
) -> Result<Sheet<'a>> {
    let fields = Field::ALL.iter().copied().filter(|field| field.about().is_public);
    let fields: Vec<_> = fields.collect();
    let mut extra = IndexSet::new();
    let known = imported(cars);
    for name in named {
        extra.insert(imported_column(&known, name)?);
    }
    let names = fields.iter().map(|field| field.name()).chain([MILEAGE_UNIT]);
    let columns = names.map(Into::into).chain(extra.iter().copied().cloned()).collect();
    let row = move |car: &&Car| {
        let shown = |&field: &Field| match field {
            Field::Price => advertised.price(car).map(Amount::decimal).into(),
            _ => cell(field, car),
        };
        let mut cells: Vec<_> = fields.iter().map(shown).collect();
        cells.push(car.mileage.map(|mileage| mileage.unit.symbol()).into());
        cells.extend(extra.iter().map(|name| car.extra.get(name).cloned().into()));
        cells
    };
    Ok(Sheet::new(columns, cars.iter().map(row)))
}

fn imported<'a>(cars: &[&'a Car]) -> IndexSet<&'a EcoString> {
    cars.iter().flat_map(|car| car.extra.iter()).map(|(name, _)| name).collect()
}

/// Finds an imported column by its exact name. A similar name is not accepted, because it may
/// belong to a column that a buyer must not see.
fn imported_column<'a>(known: &IndexSet<&'a EcoString>, name: &str) -> Result<&'a EcoString> {
    known.iter().copied().find(|column| column.as_str() == name).ok_or_else(|| {
        let names: Vec<_> = known.iter().map(|column| text::quoted(column)).collect();
        let help = (!names.is_empty())
            .then(|| format!("the imported columns are {}", text::some_of(&names, 40, ", ")));
        Error::new(format!("no car in stock has an imported column {}", text::quoted(name)))
            .maybe_help(help)
    })
}

/// Warns if the sheet is too wide to import again. A lot that was filled from several wide feeds
/// can have more columns than one file may have.
pub fn width_warning(sheet: &Sheet) -> Option<String> {
    let most = limits::COLUMNS + limits::ADDED_COLUMNS;
    let columns = sheet.columns.len();
    (columns > most)
        .then(|| format!("the file has {columns} columns, and `car import` reads at most {most}"))
}
