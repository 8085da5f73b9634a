//! The used-car lot: its cars, in stock and sold, its customers, and its books.
//!
//! These must stay true:
//!
//! - A `Car` is one stay on the lot. A vehicle that is sold and bought back gets a new record.
//! - No VIN is in stock twice.
//! - No balance is stored. Balances and the books are sums of the postings that `journal` derives
//!   from each car.
//! - A payment or an adjustment names its party by id, so renaming someone never moves money.
//! - A trade-in arrives and leaves only with its deal.
//! - No edit changes the figures of a closed month.
//! - Cars change only through `Lot::put`, which keeps the indexes in step. `put` checks nothing;
//!   the checks on an edit are in `rules`.

mod accounts;
mod bill;
pub mod books;
mod car;
mod census;
mod clients;
mod customer;
mod deal;
mod dealer;
pub mod decode;
mod describe;
mod entry;
mod error;
mod feed;
mod field;
mod index;
pub mod journal;
pub mod matching;
mod merge;
mod naming;
mod numbering;
mod papers;
mod party;
mod payment;
mod records;
pub mod report;
mod rules;
mod sale;
mod selling;
mod values;

pub use accounts::{Accounts, Balance};
pub use clients::Client;
#[cfg(feature = "postgres")]
pub use customer::phone_key;
pub use customer::{Customer, Customers, split_number};
pub use deal::{Deal, WHOLESALE};
pub use dealer::{Advertised, DOC_FEE, Dealer};
pub use entry::Entry;
pub use error::LotError;
pub use feed::Feed;
pub use field::{Cancellation, Car, Detail, Field, FieldSlot, Papers};
pub use naming::Among;
pub use numbering::StockNumber;
pub use party::{OnAccount, Party};
pub use payment::{Adjustment, PartyRole, Payment};
pub use records::{Correction, Expense, Hold, Transfer};
pub use rules::{CarEdit, EditOrigin, Together, check_closed};
pub use sale::{Sale, Term, TermField};
pub use selling::{ChangedCars, Desk};
pub use values::{
    Amount, Currency, Day, DistanceUnit, FeeKind, Label, Mileage, Money, Month, Months, Period,
    Rate, Total, TypedMileage, Vin, VinWarning, Year, YesNo,
};

use crate::domain::{Id, Names};
use crate::text;
use census::{Census, update_names};
use ecow::EcoString;
use index::{CarIndex, Indexed};
use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::sync::Arc;
use values::vin;

#[derive(Clone, Debug, Default)]
pub struct Lot {
    /// Each car is shared with the log, and with other readings of the same store.
    cars: BTreeMap<Id, Arc<Car>>,
    pub customers: Customers,
    index: CarIndex,
    /// The highest id that a car has had here, even a car since removed. New cars get higher ids.
    newest: Id,
    stock_numbers: Census<StockNumber>,
    /// The highest retired stock number. Numbering continues above it, even if no car has it now.
    retired: Option<StockNumber>,
    locations: OnceCell<Names>,
    salespeople: OnceCell<Names>,
    endings: Census<(naming::VinSuffix, Id)>,
    has_sought_an_ending: Cell<bool>,
    /// A `(customer, car)` pair of ids for each car that names a customer.
    dealings: Census<(Id, Id)>,
}

fn location_of(car: &Car) -> Option<&str> {
    car.location.known()
}

fn salesperson_of(car: &Car) -> Option<&str> {
    car.sale.as_ref()?.salesperson.known()
}

/// Hashes a VIN or a stock number, so that all its spellings give the same tag. Stores keep these
/// tags, so the hash must never change.
pub fn tag(word: &str) -> u64 {
    text::stable_hash(vin::canonical(text::trim(word).as_bytes()))
}

impl Lot {
    pub fn get(&self, id: Id) -> Option<&Car> {
        self.shared(id).map(Arc::as_ref)
    }

    pub fn shared(&self, id: Id) -> Option<&Arc<Car>> {
        self.cars.get(&id)
    }

    pub fn accounts<'a>(&'a self, car: &'a Car) -> Accounts<'a> {
        Accounts { car, customers: &self.customers }
    }

    /// The cars whose sales, holds, payments or adjustments name this customer id. Joins are not
    /// followed.
    fn cars_of(&self, customer: Id) -> impl Iterator<Item = Id> {
        let dealings =
            self.dealings.get(self.all(), |(id, car)| car.customers().map(move |it| (it, id)));
        dealings.range((customer, Id::FIRST)..=(customer, Id::LAST)).map(|((_, car), _)| *car)
    }

    /// Whether any car or any other customer refers to this customer.
    pub fn needs_customer(&self, id: Id) -> bool {
        self.cars_of(id).next().is_some() || self.customers.is_join_target(id)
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

    /// The cars in stock that match all of `words`, in the order of `sorted`. The words must
    /// already be in `text::searchable` form.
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

    /// The locations that cars are at, or were sold at.
    pub fn locations(&self) -> &Names {
        self.locations.get_or_init(|| self.all().filter_map(|(_, car)| location_of(car)).collect())
    }

    pub fn salespeople(&self) -> &Names {
        self.salespeople
            .get_or_init(|| self.all().filter_map(|(_, car)| salesperson_of(car)).collect())
    }

    pub fn total(&self) -> Total {
        self.in_stock().map(|(_, car)| car.price).collect()
    }

    /// Makes room for `more` cars, to spare a large import repeated growth.
    pub fn reserve(&mut self, more: usize) {
        self.index.reserve(more);
    }

    /// Sets a car, or removes it if `car` is `None`, and updates the indexes. Returns the previous
    /// version.
    pub fn put(&mut self, id: Id, car: Option<&Arc<Car>>) -> Option<Arc<Car>> {
        let before = match car {
            Some(car) => self.cars.insert(id, car.clone()),
            None => self.cars.remove(&id),
        };
        self.newest = self.newest.max(id);
        let versions = [before.as_deref(), car.map(Arc::as_ref)];
        update_names(&mut self.locations, versions, location_of);
        update_names(&mut self.salespeople, versions, salesperson_of);
        if self.dealings.is_taken() {
            self.update_dealings(id, versions);
        }
        let [old, new] = versions
            .map(|car| car.map(|it| (&it.vin, &it.stock, it.sale.as_ref().map(|it| it.on))));
        if old != new {
            self.stock_numbers.update(versions, StockNumber::of);
            self.endings.update(versions, |car| Self::ending_of((id, car)));
            let [old, new] = versions.map(|car| car.map(Indexed::of).unwrap_or_default());
            self.index.update(id, old, new);
        }
        before
    }

    /// Updates `dealings` for a change to one car. Only the payments and adjustments that differ
    /// are visited, as a car may have very many.
    fn update_dealings(&mut self, id: Id, versions: [Option<&Car>; 2]) {
        let blank = Car::default();
        let [old, new] = versions.map(|car| car.unwrap_or(&blank));
        let with_car = |customer| (customer, id);
        self.dealings.update(versions, |car| car.customers_in_deals().map(with_car));
        for versions in old.payments().changes(new.payments()) {
            self.dealings.update(versions, |it| car::holder_of(it).map(with_car));
        }
        for versions in old.adjustments().changes(new.adjustments()) {
            self.dealings.update(versions, |it| car::holder_of(it).map(with_car));
        }
    }

    fn bearing(&self, tag: u64, ids: impl Iterator<Item = Id>) -> impl Iterator<Item = (Id, &Car)> {
        let cars = ids.filter_map(|id| Some((id, self.get(id)?)));
        cars.filter(move |(_, car)| car.tags().contains(&Some(tag)))
    }

    /// Brings the index entries of some tags into the processor's cache. The tight loop lets the
    /// waits for memory overlap, so the real look-ups that follow are quick.
    pub fn prefetch(&self, tags: impl Iterator<Item = u64>) {
        std::hint::black_box(tags.filter(|&tag| self.index.has_in_stock(tag)).count());
    }

    pub fn in_stock_with(&self, tag: u64) -> impl Iterator<Item = (Id, &Car)> {
        self.bearing(tag, self.index.in_stock(tag))
    }

    /// Every car with this tag: first the cars in stock, then the sold cars, latest sale first.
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

    /// Refuses a VIN that a car in stock already has. The cars in `except` are ignored.
    pub fn check_vin_is_free(&self, vin: &Vin, except: &[Id]) -> Result<(), LotError> {
        let others = self.index.in_stock(vin.tag()).filter(|other| !except.contains(other));
        match others.filter_map(|other| self.get(other)).find(|car| car.has_vin(vin)) {
            Some(car) => Err(LotError::VinInStock { vin: *vin, car: car.title() }),
            None => Ok(()),
        }
    }

    /// Refuses a stock number that a car in stock already has. Only cars for which `counts` returns
    /// true are considered.
    pub fn check_stock_is_free(
        &self,
        stock: &str,
        counts: impl Fn(Id, &Car) -> bool,
    ) -> Result<(), LotError> {
        let mut holders = self.in_stock_with(tag(stock));
        match holders.find(|&(other, car)| car.has_stock(stock) && counts(other, car)) {
            Some((_, car)) => Err(LotError::StockInUse { stock: stock.into(), car: car.title() }),
            None => Ok(()),
        }
    }

    /// Describes each broken invariant of the lot. No command breaks one, but editing a store can.
    pub fn violations(&self) -> Vec<String> {
        let mut violations = Vec::new();
        let mut trade_ins = foldhash::HashSet::default();
        for (id, car) in self.all() {
            let vin = car.vin.filter(|_| car.sale.is_none());
            let mut checks = vec![vin.map_or(Ok(()), |vin| self.check_vin_is_free(&vin, &[id]))];
            checks.extend(car.sale.as_deref().map(Sale::check));
            checks.push(rules::check_parties(&Car::default(), car));
            let mut problems: Vec<_> =
                checks.into_iter().filter_map(|check| Some(check.err()?.to_string())).collect();
            for trade in
                car.sales().filter_map(|sale| sale.trade_id).filter(|&it| car.took_in_trade(it))
            {
                if !trade_ins.insert(trade) {
                    problems.push("its trade-in belongs to another sale too".into());
                }
            }
            let is_missing =
                |id: &Id| self.customers.resolve(*id).is_none_or(|it| it.joined_to.is_some());
            problems.extend(
                car.customers()
                    .find(is_missing)
                    .map(|id| format!("its customer {id} is not on file")),
            );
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
