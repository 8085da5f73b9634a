//! Which car on the lot a row of a feed is about.

use super::{Car, CarId, Label, Lot, Sale};
use crate::text;

/// The extra column that keeps a stock number which could not tell its car from others.
const ORIGINAL_STOCK: &str = "original stock";

/// Whether a spreadsheet has rounded a long number to something like `1.07E+11`.
pub fn is_ruined(word: &str) -> bool {
    let digits =
        |part: &str| !part.is_empty() && part.bytes().all(|b| b".,0123456789".contains(&b));
    word.split_once('+').is_some_and(|(number, power)| {
        number.strip_suffix(['E', 'e']).is_some_and(digits) && digits(power)
    })
}

impl Car {
    /// Gives a car that has no VIN, and no stock number of its own, one made from its details.
    /// An identical row in a later feed gets the same number, and so finds the car again after
    /// it was repriced, moved or sold. `copy` counts identical rows within one feed, from 1.
    pub fn make_up_stock(&mut self, fingerprint: u64, copy: usize) {
        if let Some(original) = self.stock.known().map(Into::into) {
            self.set_extra(&ORIGINAL_STOCK.into(), Some(&original));
        }
        let suffix = if copy > 1 { format!("-{copy}") } else { String::new() };
        self.stock = format!("ODD-{:012X}{suffix}", fingerprint >> 16).parse().unwrap_or_default();
    }

    /// How many of year, make and model differ, and how many of color and location.
    fn differences(&self, other: &Self) -> (usize, usize) {
        let differ = |a: &Label, b: &Label| {
            usize::from(
                a.known().zip(b.known()).is_some_and(|(a, b)| text::alphabetical(a, b).is_ne()),
            )
        };
        let year = usize::from(self.year.zip(other.year).is_some_and(|(a, b)| a != b));
        (
            year + differ(&self.make, &other.make) + differ(&self.model, &other.model),
            differ(&self.color, &other.color) + differ(&self.location, &other.location),
        )
    }

    /// Whether two of year, make and model differ. One alone may be a correction.
    pub fn is_another_vehicle_than(&self, other: &Self) -> bool {
        self.differences(other).0 >= 2
    }

    /// This car with every detail that `row` knows. A blank never erases anything.
    pub fn updated_by(&self, row: &Self) -> Self {
        let label =
            |new: &Label, old: &Label| if new.known().is_some() { new } else { old }.clone();
        let mut car = Self {
            year: row.year.or(self.year),
            make: label(&row.make, &self.make),
            model: label(&row.model, &self.model),
            color: label(&row.color, &self.color),
            vin: row.vin.or(self.vin),
            price: row.price.or(self.price),
            mileage: row.mileage.or(self.mileage),
            cost: row.cost.or(self.cost),
            stock: label(&row.stock, &self.stock),
            location: label(&row.location, &self.location),
            acquired: row.acquired.or(self.acquired),
            ..self.clone()
        };
        if is_ruined(row.stock.as_str()) {
            car.stock = label(&self.stock, &row.stock);
        }
        row.extra.iter().for_each(|(header, value)| car.set_extra(header, Some(value)));
        car
    }
}

impl Lot {
    /// The car with the row's VIN, or else with its stock number if that is `sound`. One in
    /// stock comes before one sold.
    pub fn match_row(&self, row: &Car, sound: bool) -> Option<(CarId, &Car)> {
        let rank = |(id, car): &(CarId, &Car)| (car.sale.is_some(), *id);
        let by_vin = row.vin.as_ref().and_then(|vin| self.with_vin(vin).min_by_key(rank));
        by_vin.or_else(|| {
            // Stock numbers are reused, and each location may have its own, so they need more
            // agreement than a VIN does.
            let fits = |car: &Car| {
                row.vin.and(car.vin).is_none() && matches!(car.differences(row), (0, _) | (1, 0))
            };
            let stock = row.stock.known().filter(|_| sound)?;
            let cars = self.with_stock(stock).filter(|(_, car)| fits(car));
            cars.min_by_key(|found| (found.1.differences(row), rank(found)))
        })
    }

    /// The sale that `row` is older than, if it describes an earlier stay of `car`, now in stock.
    pub fn sale_since(&self, row: &Car, car: &Car) -> Option<Sale> {
        let acquired = row.acquired.filter(|_| row.acquired != car.acquired)?;
        let stays = self.with_vin(car.vin.as_ref()?);
        stays.filter_map(|(_, stay)| stay.sale.as_deref().copied()).find(|sale| acquired < sale.on)
    }
}
