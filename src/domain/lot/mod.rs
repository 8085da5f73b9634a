//! The used-car lot: cars in stock, and those sold.

mod accounts;
mod bill;
pub mod books;
mod buyers;
mod car;
mod census;
mod customer;
mod deal;
mod dealer;
pub mod decode;
mod entry;
mod error;
mod feed;
mod field;
mod index;
pub mod journal;
pub mod matching;
mod naming;
mod numbering;
mod operation;
mod papers;
pub mod report;
mod sale;
mod values;

pub use accounts::{Party, Role};
pub use customer::{Client, Customer, Customers};
pub use deal::Deal;
pub use dealer::{Advertised, DOC_FEE, Dealer};
pub use entry::{Cancellation, Entry, Expense, Move, Payment};
pub use error::LotError;
pub use feed::Feed;
pub use field::{Car, Detail, Field, FieldSlot};
pub use naming::Among;
pub use numbering::StockNumber;
pub use operation::{Attribute, CarChange, CarOperation, Desk, Origin, Sold};
pub use papers::{Hold, Papers};
pub use sale::{Sale, Term, TermField};
pub use values::{
    Amount, Currency, Day, FeeKind, Label, Mileage, Money, Month, Months, Period, Rate, Total,
    TypedMileage, Unit, Vin, VinWarning, Year, YesNo,
};

use crate::domain::Id;
use crate::text;
use census::{Census, Counted};
use ecow::EcoString;
use index::{Index, Indexed};
use std::{collections::BTreeMap, rc::Rc};
use values::vin;

#[derive(Clone, Debug, Default)]
pub struct Lot {
    /// Shared with the operations that added them, and with other readings of the same store.
    cars: BTreeMap<Id, Rc<Car>>,
    index: Index,
    /// The highest id that has been here. Later stays get higher ones, and so sort after it.
    newest: Id,
    stock_numbers: Census<StockNumber>,
    /// The highest stock number that may not be given, whether or not a car still has it.
    retired: Option<StockNumber>,
    locations: Census<Location>,
    salespeople: Census<Salesperson>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Location(EcoString);

impl Counted for Location {
    fn of(car: &Car) -> Option<Self> {
        Some(Self(car.location.known()?.into()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Salesperson(EcoString);

impl Counted for Salesperson {
    fn of(car: &Car) -> Option<Self> {
        Some(Self(car.sale.as_ref()?.salesperson.known()?.into()))
    }
}

/// A hash shared by all spellings of a VIN or stock number. Stores keep it, so it cannot change.
pub fn tag(word: &str) -> u64 {
    text::stable_hash(vin::canonical(text::trim(word).as_bytes()))
}

impl Lot {
    pub fn get(&self, id: Id) -> Option<&Car> {
        self.shared(id).map(Rc::as_ref)
    }

    pub fn shared(&self, id: Id) -> Option<&Rc<Car>> {
        self.cars.get(&id)
    }

    pub fn newest(&self) -> Id {
        self.newest
    }

    pub fn len(&self) -> usize {
        self.cars.len()
    }

    /// Every car, sold or not, in the order of their ids.
    pub fn all(&self) -> impl Iterator<Item = (Id, &Car)> {
        self.cars.iter().map(|(id, car)| (*id, &**car))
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

    /// Each spelling of a location that a car has.
    pub fn locations(&self) -> impl Iterator<Item = &str> {
        self.locations.values(self.all().map(|(_, car)| car)).map(|location| location.0.as_str())
    }

    pub fn salespeople(&self) -> impl Iterator<Item = &str> {
        self.salespeople.values(self.all().map(|(_, car)| car)).map(|name| name.0.as_str())
    }

    pub fn total(&self) -> Total {
        self.in_stock().map(|(_, car)| car.price).collect()
    }

    /// Makes room for `more` cars, to spare a large import repeated growth.
    pub fn reserve(&mut self, more: usize) {
        self.index.reserve(more);
    }

    /// Sets or removes a car, and returns what it was.
    pub fn put(&mut self, id: Id, car: Option<Rc<Car>>) -> Option<Rc<Car>> {
        let indexed = car.as_deref().map(Indexed::of).unwrap_or_default();
        let before = match car {
            Some(car) => {
                self.stock_numbers.enter(&car);
                self.locations.enter(&car);
                self.salespeople.enter(&car);
                self.cars.insert(id, car)
            }
            None => self.cars.remove(&id),
        };
        if let Some(car) = &before {
            self.stock_numbers.leave(car);
            self.locations.leave(car);
            self.salespeople.leave(car);
        }
        self.index.update(id, before.as_deref().map(Indexed::of).unwrap_or_default(), indexed);
        self.newest = self.newest.max(id);
        before
    }

    /// Changes a car in place, so that one more expense costs the same however many it has.
    fn change(&mut self, id: Id, change: impl FnOnce(&mut Car)) {
        let Some(car) = self.cars.get_mut(&id).map(Rc::make_mut) else { return };
        let indexed = Indexed::of(car);
        self.stock_numbers.leave(car);
        self.locations.leave(car);
        self.salespeople.leave(car);
        change(car);
        self.stock_numbers.enter(car);
        self.locations.enter(car);
        self.salespeople.enter(car);
        self.index.update(id, indexed, Indexed::of(car));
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
        self.tagged(vin.tag()).filter(|(_, car)| car.has_vin(vin))
    }

    /// Every car with this stock number, in the order of `tagged`.
    pub fn with_stock(&self, stock: &str) -> impl Iterator<Item = (Id, &Car)> {
        self.tagged(tag(stock)).filter(|(_, car)| car.has_stock(stock))
    }

    /// Refuses a VIN that a car in stock has, other than those in `except`.
    pub fn check_vin_is_free(&self, vin: &Vin, except: &[Id]) -> Result<(), LotError> {
        let mut holders = self.in_stock_with(vin.tag());
        match holders.find(|(other, car)| !except.contains(other) && car.has_vin(vin)) {
            Some((holder, car)) => {
                Err(LotError::VinInStock { vin: *vin, car: car.title(), holder })
            }
            None => Ok(()),
        }
    }

    /// Refuses a stock number that another car in stock has, if that car `counts`.
    pub fn check_stock_is_free(
        &self,
        stock: &str,
        counts: impl Fn(Id, &Car) -> bool,
    ) -> Result<(), LotError> {
        let mut holders = self.in_stock_with(tag(stock));
        match holders.find(|&(other, car)| car.has_stock(stock) && counts(other, car)) {
            Some((holder, car)) => {
                Err(LotError::StockInUse { stock: stock.into(), car: car.title(), holder })
            }
            None => Ok(()),
        }
    }

    /// What no operation leaves behind, but editing a store can.
    pub fn violations(&self) -> Vec<String> {
        let mut violations = Vec::new();
        let mut trade_ins = foldhash::HashSet::default();
        for (id, car) in self.all() {
            let vin = car.vin.filter(|_| car.sale.is_none());
            let mut checks = vec![vin.map_or(Ok(()), |vin| self.check_vin_is_free(&vin, &[id]))];
            checks.extend(car.sale.as_deref().map(Sale::check));
            let mut problems: Vec<_> =
                checks.into_iter().filter_map(|check| Some(check.err()?.to_string())).collect();
            if let Some(trade) = car.sale.as_ref().and_then(|sale| sale.trade_id)
                && !trade_ins.insert(trade)
            {
                problems.push("its trade-in belongs to another sale too".into());
            }
            violations.extend(problems.iter().map(|problem| format!("{}: {problem}", car.title())));
        }
        for (id, car) in self.all() {
            if car.traded_for().is_some() && !trade_ins.contains(&id) {
                violations.push(format!("{}: it is the trade-in of no sale", car.title()));
            }
        }
        violations
    }
}
