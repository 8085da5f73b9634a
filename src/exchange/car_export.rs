//! Cars as rows, for pipelines and for files.

use super::fields::Field;
use crate::files::write::Sheet;
use crate::lot::{Car, Day, Money, Unit};
use crate::value::Value;
use ecow::EcoString;
use indexmap::IndexSet;

pub const DAYS: &str = "days";

/// The columns that hold a date, in any table about cars.
pub const DATES: &[&str] = &["acquired", "sold"];

pub fn is_own_column(name: &str) -> bool {
    name == DAYS || Field::all().any(|field| field.name() == name)
}

/// The columns for some cars. Readings are never converted, so where one is in kilometres, a
/// last column gives each one's unit.
#[derive(Clone, Copy)]
pub struct CarColumns {
    has_units: bool,
    today: Day,
}

impl CarColumns {
    pub fn new<'a>(mut cars: impl Iterator<Item = &'a Car>, today: Day) -> Self {
        Self {
            has_units: cars.any(|car| car.mileage.is_some_and(|m| m.unit == Unit::Kilometres)),
            today,
        }
    }

    pub fn names(self) -> Vec<&'static str> {
        let fields = Field::all().filter(|&field| field != Field::MileageUnit).map(Field::name);
        fields.chain([DAYS]).chain(self.has_units.then(|| Field::MileageUnit.name())).collect()
    }

    pub fn cells(self, car: &Car) -> Vec<Value> {
        let mut cells = vec![
            car.year.map(|year| i64::from(year.get())).into(),
            car.make.known().into(),
            car.model.known().into(),
            car.color.known().into(),
            car.vin.as_ref().map(|vin| vin.as_str()).into(),
            car.price.map(Money::amount).into(),
            car.mileage.map(|mileage| i64::from(mileage.distance)).into(),
            car.cost.map(Money::amount).into(),
            car.stock.known().into(),
            car.location.known().into(),
            car.acquired.map(|day| day.to_string()).into(),
            car.days(self.today).into(),
        ];
        if self.has_units {
            cells.push(car.mileage.map(|mileage| mileage.unit.symbol()).into());
        }
        cells
    }
}

/// The cars with every column that was ever imported with them.
pub fn sheet<'a>(cars: &'a [&'a Car], today: Day) -> Sheet<'a> {
    let own = CarColumns::new(cars.iter().copied(), today);
    let extra: IndexSet<&EcoString> =
        cars.iter().flat_map(|car| &car.extra).map(|(name, _)| name).collect();
    let columns =
        own.names().into_iter().map(Into::into).chain(extra.iter().copied().cloned()).collect();
    let row = move |car: &&Car| {
        let mut cells = own.cells(car);
        cells.extend(extra.iter().map(|name| car.extra(name).cloned().into()));
        cells
    };
    Sheet { columns, rows: Box::new(cars.iter().map(row)), dates: DATES }
}
