//! Matches a row of a feed to the car on the lot that it describes.

use super::{Amount, Car, Field, Label, Lot, Money, Sale};
use crate::domain::Id;
use crate::text;

/// The header of the extra column that keeps a car's stock number when a made-up number replaces
/// it.
const ORIGINAL_STOCK: &str = "original stock";

/// Whether a spreadsheet has rounded a long number to something like `1.07E+11`.
pub fn is_scientific_notation(word: &str) -> bool {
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
        let suffix = if copy > 1 { format!("-{copy}") } else { String::new() };
        let stock = format!("ODD-{:012X}{suffix}", fingerprint >> 16);
        self.replace_stock(stock.parse().unwrap_or_default());
    }

    pub fn has_made_up_stock(&self) -> bool {
        self.stock.as_str().starts_with("ODD-")
    }

    /// Whether the car's details are still the ones that its made-up stock number was hashed from.
    pub fn is_as_imported(&self) -> bool {
        [self.location.clone(), Label::default()].into_iter().any(|location| {
            let mut row = Self { stock: Label::default(), location, ..self.clone() };
            row.make_up_stock(row.fingerprint(), 1);
            self.stock.as_str().starts_with(row.stock.as_str())
        })
    }

    pub fn import_key(&self) -> Option<&str> {
        self.papers.as_ref()?.import_key.known()
    }

    /// Sets the stock number, and keeps the previous number in the `ORIGINAL_STOCK` column.
    fn replace_stock(&mut self, stock: Label) {
        if let Some(original) = self.stock.known() {
            self.extra.set(&ORIGINAL_STOCK.into(), Some(original.into()));
        }
        self.stock = stock;
    }

    /// Whether `row`, which shares a stock number or a similar key with this car, may describe it.
    /// Stock numbers are reused, and each location may have its own series, so the other details
    /// must agree more closely than for a VIN.
    pub fn could_be(&self, row: &Self) -> bool {
        matches!(self.differences(row), (0, _) | (1, 0))
    }

    /// Counts the differences among year, make and model, and then among color and location. A
    /// field that either car lacks is not a difference.
    fn differences(&self, other: &Self) -> (usize, usize) {
        let differ = |a, b| usize::from(differ(a, b));
        let year = usize::from(self.year.zip(other.year).is_some_and(|(a, b)| a != b));
        (
            year + differ(&self.make, &other.make) + differ(&self.model, &other.model),
            differ(&self.color, &other.color) + differ(&self.location, &other.location),
        )
    }

    /// Whether none of year, make and model differs.
    pub fn is_like(&self, other: &Self) -> bool {
        self.differences(other).0 == 0
    }

    /// Whether at least two of year, make and model differ. A single difference may be a
    /// correction.
    pub fn is_another_vehicle_than(&self, other: &Self) -> bool {
        self.differences(other).0 >= 2
    }

    /// Whether two records, added by different people, describe the same car.
    pub fn is_same_as(&self, other: &Self) -> bool {
        // A trade-in belongs to its own deal.
        if self.traded_for().or(other.traded_for()).is_some() {
            return false;
        }
        if let Some((own, others)) = self.vin.zip(other.vin) {
            return own.matches(&others) && !self.is_another_vehicle_than(other);
        }
        // Each location may have stock numbers of its own.
        self.stock.known().is_some_and(|stock| stock.eq_ignore_ascii_case(other.stock.as_str()))
            && self.differences(other).0 == 0
            && !differ(&self.color, &other.color)
    }

    /// The purchase cost implied by a feed's `total`, which includes expenses.
    ///
    /// A total between the cost and the cost plus expenses leaves the cost unchanged, since the
    /// feed may not know of every expense yet.
    pub fn cost_within(&self, total: Money) -> Money {
        if self.expenses().is_empty() {
            return total;
        }
        let less_expenses = Amount::from(total) - self.spent();
        let low = less_expenses.min(total.into());
        let high = less_expenses.max(total.into());
        match self.cost {
            Some(cost) if (low..=high).contains(&cost.into()) => cost,
            _ => less_expenses.money().unwrap_or(total),
        }
    }

    /// This car with every detail that `row` knows. A blank never erases anything.
    pub fn updated_by(&self, row: &Self) -> Self {
        let mut car = self.clone();
        for field in Field::ALL {
            if field.get(row).is_some() {
                field.copy(row, &mut car);
            }
        }
        if is_scientific_notation(row.stock.as_str()) && self.stock.known().is_some() {
            car.stock = self.stock.clone();
        }
        for (header, value) in row.extra.iter() {
            car.extra.set(header, Some(value.clone()));
        }
        car
    }
}

fn differ(a: &Label, b: &Label) -> bool {
    a.known().zip(b.known()).is_some_and(|(a, b)| text::alphabetical(a, b).is_ne())
}

impl Lot {
    /// Finds the car with the row's VIN, or else with its stock number. `valid` says whether the
    /// row's stock number may be used. Of equally good matches, a car in stock beats a sold car.
    pub fn match_row(&self, row: &Car, valid: bool) -> Option<(Id, &Car)> {
        let rank = |(id, car): &(Id, &Car)| (car.sale.is_some(), *id);
        let by_vin = row.vin.as_ref().and_then(|vin| self.with_vin(vin).next());
        by_vin.or_else(|| {
            let fits = |car: &Car| row.vin.and(car.vin).is_none() && car.could_be(row);
            let stock = row.stock.known().filter(|_| valid)?;
            let cars = self.with_stock(stock).filter(|(_, car)| fits(car));
            cars.min_by_key(|found| (found.1.differences(row), rank(found)))
        })
    }

    /// Detects a row that describes an earlier stay of `car`, which is now back in stock. Returns a
    /// sale of that VIN made after the row's day of acquisition.
    pub fn sale_since(&self, row: &Car, car: &Car) -> Option<&Sale> {
        let acquired = row.acquired.filter(|_| row.acquired != car.acquired)?;
        let stays = self.with_vin(car.vin.as_ref()?);
        stays.filter_map(|(_, stay)| stay.sale.as_deref()).find(|sale| acquired < sale.on)
    }
}
