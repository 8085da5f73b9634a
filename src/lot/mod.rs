//! The used-car lot: cars in stock, and those sold.
//!
//! As with the inventory, `put` is the one way to change anything.

mod car;
mod error;
pub mod matching;
mod measures;
mod money;
pub mod report;
mod vin;

pub use car::{Car, CarId, Label, Sale};
pub use error::LotError;
pub use measures::{Day, Mileage, Unit, Year};
pub use money::{Money, Total};
pub use vin::Vin;

use crate::text;
use hashbrown::HashTable;
use indexmap::IndexMap;

/// The shortest end of a VIN that may stand for it, so that a slip does not pick a car.
const SHORTEST_ENDING: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Lot {
    cars: IndexMap<CarId, Car, foldhash::fast::RandomState>,
    /// The `tag` of each VIN and usable stock number, with the car that bears it.
    tags: HashTable<(u64, CarId)>,
}

/// A hash shared by all spellings of a VIN or stock number. Stores keep it, so it cannot change.
pub fn tag(word: &str) -> u64 {
    text::stable_hash(vin::canonical(word).map(|byte| byte.to_ascii_uppercase()))
}

impl Lot {
    pub fn get(&self, id: CarId) -> Option<&Car> {
        self.cars.get(&id)
    }

    pub fn len(&self) -> usize {
        self.cars.len()
    }

    /// How many cars came before this one, for as long as none is removed.
    pub fn place(&self, id: CarId) -> Option<usize> {
        self.cars.get_index_of(&id)
    }

    /// Every car, sold or not, in no useful order.
    pub fn all(&self) -> impl Iterator<Item = (CarId, &Car)> {
        self.cars.iter().map(|(id, car)| (*id, car))
    }

    pub fn in_stock(&self) -> impl Iterator<Item = (CarId, &Car)> {
        self.all().filter(|(_, car)| car.sale.is_none())
    }

    /// The cars in stock by year, make, model, color and VIN.
    pub fn sorted(&self) -> Vec<(CarId, &Car)> {
        self.matching(&[])
    }

    /// Those of `sorted` that match every one of some `text::searchable` words.
    pub fn matching(&self, words: &[ecow::EcoString]) -> Vec<(CarId, &Car)> {
        let mut cars: Vec<_> =
            self.in_stock().filter(|(_, car)| words.is_empty() || car.matches(words)).collect();
        cars.sort_by(|a, b| a.1.order(b.1).then(a.0.cmp(&b.0)));
        cars
    }

    /// The cars sold, earliest first.
    pub fn sold(&self) -> Vec<(CarId, &Car, Sale)> {
        let sales = self.all().filter_map(|(id, car)| Some((id, car, *car.sale.as_deref()?)));
        let mut sales: Vec<_> = sales.collect();
        sales.sort_by(|a, b| a.2.on.cmp(&b.2.on).then_with(|| a.1.order(b.1)).then(a.0.cmp(&b.0)));
        sales
    }

    pub fn total(&self) -> Total {
        self.in_stock().map(|(_, car)| car.price).collect()
    }

    /// Makes room for `more` cars, to spare a large import repeated growth.
    pub fn reserve(&mut self, more: usize) {
        self.cars.reserve(more);
        self.tags.reserve(more, |entry| entry.0);
    }

    /// Makes coming look-ups of these VINs faster. In a large lot each waits for memory, and in
    /// one tight loop the waits overlap.
    pub fn warm<'a>(&self, vins: impl Iterator<Item = &'a Vin>) {
        let tags: Vec<_> = vins.map(|vin| tag(vin.as_str())).collect();
        let tagged = tags.iter().filter(|&&tag| self.tags.iter_hash(tag).next().is_some()).count();
        let held = tags.iter().filter(|&&tag| self.cars.contains_key(&CarId::first(tag))).count();
        std::hint::black_box((tagged, held));
    }

    /// Sets or removes a car, and returns what it was.
    pub fn put(&mut self, id: CarId, car: Option<Car>) -> Option<Car> {
        let tags = car.as_ref().map(Car::tags).unwrap_or_default();
        let before = match car {
            Some(car) => self.cars.insert(id, car),
            None => self.cars.swap_remove(&id),
        };
        for tag in before.iter().flat_map(Car::tags).flatten() {
            if let Ok(found) = self.tags.find_entry(tag, |entry| *entry == (tag, id)) {
                found.remove();
            }
        }
        for tag in tags.into_iter().flatten() {
            self.tags.insert_unique(tag, (tag, id), |entry| entry.0);
        }
        before
    }

    /// An unused id. It follows from the VIN, or else from the stock number and the vehicle, so
    /// that two people who add one car make one entry.
    pub fn new_id(&self, car: &Car) -> CarId {
        let by_stock = || tag(&car.title());
        let mut id = CarId::first(car.vin.map_or_else(by_stock, |vin| tag(vin.as_str())));
        while self.cars.contains_key(&id) {
            id = id.next();
        }
        id
    }

    fn tagged(&self, word: &str) -> impl Iterator<Item = (CarId, &Car)> {
        let tag = tag(word);
        let entries = self.tags.iter_hash(tag).filter(move |entry| entry.0 == tag);
        entries.filter_map(|&(_, id)| Some((id, self.get(id)?)))
    }

    /// Every car, sold or not, with this VIN.
    pub fn with_vin(&self, vin: &Vin) -> impl Iterator<Item = (CarId, &Car)> {
        self.tagged(vin.as_str()).filter(|(_, car)| car.vin.is_some_and(|own| own.matches(vin)))
    }

    /// Every car, sold or not, with this stock number.
    pub fn with_stock(&self, stock: &str) -> impl Iterator<Item = (CarId, &Car)> {
        self.tagged(stock).filter(|(_, car)| car.stock.as_str().eq_ignore_ascii_case(stock.trim()))
    }

    /// Refuses `car` if a car in stock other than `id` has its VIN.
    pub fn check_vin_is_free(&self, id: Option<CarId>, car: &Car) -> Result<(), LotError> {
        let Some(vin) = car.vin.filter(|_| car.sale.is_none()) else { return Ok(()) };
        match self.with_vin(&vin).find(|(other, car)| Some(*other) != id && car.sale.is_none()) {
            Some((_, other)) => Err(LotError::VinInStock { vin, car: other.title() }),
            None => Ok(()),
        }
    }

    /// Refuses `car` if a car in stock other than `id` has its stock number, or if it would be
    /// left with nothing to call it by.
    pub fn check_stock_number(&self, id: Option<CarId>, car: &Car) -> Result<(), LotError> {
        car.handle().ok_or(LotError::Nameless)?;
        let mut holders = self.with_stock(car.stock.as_str());
        match holders.find(|(other, car)| Some(*other) != id && car.sale.is_none()) {
            Some((_, other)) => {
                Err(LotError::StockInUse { stock: car.stock.to_string(), car: other.title() })
            }
            None => Ok(()),
        }
    }

    /// The cars in stock whose whole VIN, or else stock number, or else id, is `word`.
    pub fn named(&self, word: &str) -> Vec<(CarId, &Car)> {
        let in_stock = |(_, car): &(CarId, &Car)| car.sale.is_none();
        let vin = word.parse::<Vin>().ok();
        let mut found: Vec<_> =
            vin.iter().flat_map(|vin| self.with_vin(vin)).filter(in_stock).collect();
        if found.is_empty() {
            found.extend(self.with_stock(word).filter(in_stock));
        }
        if found.is_empty() {
            let id = word.parse().ok();
            found.extend(id.and_then(|id| Some((id, self.get(id)?))).filter(in_stock));
        }
        found
    }

    /// The one car in stock that `word` stands for. Only the end of a VIN takes a search.
    pub fn find(&self, word: &str) -> Result<(CarId, &Car), LotError> {
        let mut found = self.named(word);
        if found.is_empty() {
            // The whole VIN of a sold car must not be taken for the end of another's.
            if let Some((_, car, sale)) = self.last_sale(word) {
                return Err(LotError::Sold { car: car.title(), on: sale.on });
            }
            if word.len() >= SHORTEST_ENDING {
                let has_ending = |car: &Car| car.vin.is_some_and(|vin| vin.ends_with(word));
                found.extend(self.in_stock().filter(|(_, car)| has_ending(car)));
            }
        }
        match found[..] {
            [only] => Ok(only),
            [] => Err(LotError::NotFound(word.into())),
            _ => {
                let mut cars: Vec<_> =
                    found.iter().map(|(id, car)| format!("{}, id {id}", car.title())).collect();
                cars.sort();
                Err(LotError::Ambiguous { word: word.into(), cars })
            }
        }
    }

    /// The latest sale of a car with this whole VIN or stock number.
    pub fn last_sale(&self, word: &str) -> Option<(CarId, &Car, Sale)> {
        let sales =
            self.tagged(word).filter_map(|(id, car)| Some((id, car, *car.sale.as_deref()?)));
        sales.max_by_key(|(id, _, sale)| (sale.on, *id))
    }
}
