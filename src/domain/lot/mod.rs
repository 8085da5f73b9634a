//! The used-car lot: cars in stock, and those sold.
//!
//! As with the inventory, `put` is the one way to change anything.

pub mod books;
mod car;
mod census;
mod deal;
mod dealer;
pub mod decode;
mod error;
mod expense;
mod feed;
mod field;
mod index;
pub mod matching;
mod naming;
mod neighbours;
mod numbering;
mod papers;
pub mod report;
mod sale;
mod values;

pub use deal::{DOC_FEE, Deal};
pub use dealer::Dealer;
pub use error::LotError;
pub use expense::{Expense, Expenses};
pub use feed::Feed;
pub use field::{Car, Detail, Field, FieldSlot};
pub use naming::Among;
pub use numbering::StockNumber;
pub use papers::{Hold, Papers};
pub use sale::Sale;
pub use values::{
    Amount, Day, Label, Mileage, Money, Month, Rate, Total, Unit, Vin, VinDoubt, Year, YesNo,
};

use crate::record::Id;
use crate::text;
use census::{Census, Counted};
use ecow::EcoString;
use index::{Index, Indexed};
use indexmap::IndexMap;
use values::vin;

#[derive(Clone, Debug, Default)]
pub struct Lot {
    cars: IndexMap<Id, Car, neighbours::Neighbours>,
    index: Index,
    /// The highest id that has been here. Later stays get higher ones, and so sort after it.
    newest: Id,
    stock_numbers: Census<StockNumber>,
    locations: Census<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Location(EcoString);

impl Counted for Location {
    fn of(car: &Car) -> Option<Self> {
        Some(Self(car.location.known()?.into()))
    }
}

/// A hash shared by all spellings of a VIN or stock number. Stores keep it, so it cannot change.
pub fn tag(word: &str) -> u64 {
    text::stable_hash(vin::canonical(word).map(|byte| byte.to_ascii_uppercase()))
}

impl Lot {
    pub fn get(&self, id: Id) -> Option<&Car> {
        self.cars.get(&id)
    }

    pub fn newest(&self) -> Id {
        self.newest
    }

    pub fn len(&self) -> usize {
        self.cars.len()
    }

    /// How many cars came before this one, for as long as none is removed.
    pub fn place(&self, id: Id) -> Option<usize> {
        self.cars.get_index_of(&id)
    }

    /// Every car, sold or not, in no useful order.
    pub fn all(&self) -> impl Iterator<Item = (Id, &Car)> {
        self.cars.iter().map(|(id, car)| (*id, car))
    }

    pub fn in_stock(&self) -> impl Iterator<Item = (Id, &Car)> {
        self.all().filter(|(_, car)| car.sale.is_none())
    }

    /// The cars in stock by year, make, model, color and VIN.
    pub fn sorted(&self) -> Vec<(Id, &Car)> {
        self.matching(&[])
    }

    /// Those of `sorted` that match every one of some `text::searchable` words.
    pub fn matching(&self, words: &[EcoString]) -> Vec<(Id, &Car)> {
        let mut cars: Vec<_> =
            self.in_stock().filter(|(_, car)| words.is_empty() || car.matches(words)).collect();
        cars.sort_by(|(id, car), (other_id, other)| car.order(other).then(id.cmp(other_id)));
        cars
    }

    /// The cars sold, earliest first.
    pub fn sold(&self) -> Vec<(Id, &Car, &Sale)> {
        let sales = self.all().filter_map(|(id, car)| Some((id, car, car.sale.as_deref()?)));
        let mut sales: Vec<_> = sales.collect();
        sales.sort_by(|(id, car, sale), (other_id, other, other_sale)| {
            sale.on.cmp(&other_sale.on).then_with(|| car.order(other)).then(id.cmp(other_id))
        });
        sales
    }

    /// Of all cars, sold or not, so that a new one follows on from it.
    pub fn highest_stock_number(&self) -> StockNumber {
        self.stock_numbers.values(self.cars.values()).next_back().cloned().unwrap_or_default()
    }

    /// Each spelling of a location that a car has.
    pub fn locations(&self) -> impl Iterator<Item = &str> {
        self.locations.values(self.cars.values()).map(|location| location.0.as_str())
    }

    pub fn total(&self) -> Total {
        self.in_stock().map(|(_, car)| car.price).collect()
    }

    /// Makes room for `more` cars, to spare a large import repeated growth.
    pub fn reserve(&mut self, more: usize) {
        self.cars.reserve(more);
        self.index.reserve(more);
    }

    /// Makes coming look-ups of these VINs faster. In a large lot each waits for memory, and in
    /// one tight loop the waits overlap.
    pub fn warm<'a>(&self, vins: impl Iterator<Item = &'a Vin>) {
        let tags: Vec<_> = vins.map(|vin| tag(vin.as_str())).collect();
        let held = tags.iter().filter(|&&tag| self.index.in_stock(tag).next().is_some()).count();
        std::hint::black_box(held);
    }

    /// Sets or removes a car, and returns what it was.
    pub fn put(&mut self, id: Id, car: Option<Car>) -> Option<Car> {
        let indexed = car.as_ref().map(Indexed::of).unwrap_or_default();
        // Doubling would ask for gigabytes that a large lot never fills.
        if self.cars.len() == self.cars.capacity() {
            self.cars.reserve_exact(self.cars.len() / 8 + 16);
        }
        let before = match car {
            Some(car) => {
                self.stock_numbers.enter(&car);
                self.locations.enter(&car);
                self.cars.insert(id, car)
            }
            None => self.cars.swap_remove(&id),
        };
        if let Some(car) = &before {
            self.stock_numbers.leave(car);
            self.locations.leave(car);
        }
        let was_indexed = before.as_ref().map(Indexed::of).unwrap_or_default();
        if indexed != was_indexed {
            self.index.remove(id, was_indexed);
            self.index.insert(id, indexed);
        }
        self.newest = self.newest.max(id);
        before
    }

    fn bearing(&self, tag: u64, ids: impl Iterator<Item = Id>) -> impl Iterator<Item = (Id, &Car)> {
        let cars = ids.filter_map(|id| Some((id, self.get(id)?)));
        cars.filter(move |(_, car)| car.tags().contains(&Some(tag)))
    }

    pub fn in_stock_with(&self, tag: u64) -> impl Iterator<Item = (Id, &Car)> {
        self.bearing(tag, self.index.in_stock(tag))
    }

    /// Every car with this tag: those in stock, then those sold from the latest back.
    pub fn tagged(&self, tag: u64) -> impl Iterator<Item = (Id, &Car)> {
        self.bearing(tag, self.index.in_stock(tag).chain(self.index.sold(tag)))
    }

    /// Every car with this VIN, in the order of `tagged`.
    pub fn with_vin(&self, vin: &Vin) -> impl Iterator<Item = (Id, &Car)> {
        self.tagged(tag(vin.as_str())).filter(|(_, car)| car.has_vin(vin))
    }

    /// Every car with this stock number, in the order of `tagged`.
    pub fn with_stock(&self, stock: &str) -> impl Iterator<Item = (Id, &Car)> {
        self.tagged(tag(stock)).filter(|(_, car)| car.has_stock(stock))
    }

    /// Refuses `car` if a car in stock other than `id` has its VIN.
    pub fn check_vin_is_free(&self, id: Option<Id>, car: &Car) -> Result<(), LotError> {
        let Some(vin) = car.vin.filter(|_| car.sale.is_none()) else { return Ok(()) };
        let mut holders = self.in_stock_with(tag(vin.as_str()));
        match holders.find(|(other, car)| Some(*other) != id && car.has_vin(&vin)) {
            Some((_, other)) => Err(LotError::VinInStock { vin, car: other.title() }),
            None => Ok(()),
        }
    }

    /// Refuses `car` if a car in stock other than `id` has its stock number, or if it would be
    /// left with nothing to call it by.
    pub fn check_stock_number(&self, id: Option<Id>, car: &Car) -> Result<(), LotError> {
        car.handle().ok_or(LotError::Nameless)?;
        let stock = car.stock.as_str();
        let mut holders = self.in_stock_with(tag(stock));
        match holders.find(|(other, car)| Some(*other) != id && car.has_stock(stock)) {
            Some((_, other)) => {
                Err(LotError::StockInUse { stock: car.stock.to_string(), car: other.title() })
            }
            None => Ok(()),
        }
    }
}
