//! Works out how to recognise a row's car, both on the lot now and in later feeds.

use super::blanks::is_unknown;
use super::keys::{self, Keys, Lookalikes};
use super::layout::FeedLayout;
use super::role::ColumnRole;
use super::shared::RepeatedValues;
use super::survey::FeedSurvey;
use crate::domain::Id;
use crate::domain::lot::{self, Car, Field, Lot, VinWarning};
use crate::formats::BatchRow;
use ecow::EcoString;
use foldhash::HashMap;
use std::sync::Arc;

/// A car that was read from a row, with the facts needed to match it to the lot.
pub struct ListedCar {
    pub car: Car,
    pub stock: Stock,
    /// Other ways to find the car on the lot. They are boxed because few rows have any.
    pub clues: Option<Box<Clues>>,
    /// Whether the row withholds the price in words, such as `Call for price`. That erases the
    /// car's old price, which a blank cell does not.
    pub has_withdrawn_price: bool,
    /// Any doubt about the VIN. It is worked out on the reading thread, which has time to spare.
    pub vin_warning: Option<VinWarning>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stock {
    /// The row has a stock number that no other row has.
    Valid,
    /// The stock number is missing, repeated or ruined by a spreadsheet, but the row has a VIN.
    Invalid,
    /// The row has no valid stock number and no VIN, so a number is made from its details.
    MadeUp,
}

/// Other ways to find a row's car, used when its VIN and stock number match nothing.
#[derive(Default)]
pub struct Clues {
    /// Whether the feed has a number of its own for this car.
    pub has_key: bool,
    /// The cars that have this row's id, stock number or VIN among their extra columns.
    holders: Vec<Id>,
    /// A car that was imported from an identical row.
    same_row: Option<Id>,
    /// Copies of the row's car, one for each other VIN or stock number that an earlier import could
    /// have read from the row.
    readings: Vec<Car>,
    pub lookalikes: Option<Lookalikes>,
}

impl Clues {
    /// Finds the row's car on the lot. `is_free` says whether a car may be matched, which usually
    /// means that it was there before the import and no other row has matched it.
    pub fn find<'a>(
        &self,
        row: &Car,
        lot: &'a Lot,
        is_free: impl Fn(Id) -> bool,
    ) -> Option<(Id, &'a Car)> {
        let holders = self.holders.iter().filter_map(|&id| Some((id, lot.get(id)?)));
        let has_other_vin =
            |car: &Car| row.vin.zip(car.vin).is_some_and(|(own, other)| !own.matches(&other));
        // Another source may use the same numbers for other cars. So one of year, make and model
        // may differ only if the other two are known and agree.
        let is_described = |car: &Car| {
            [Field::Year, Field::Make, Field::Model].iter().all(|field| field.get(car).is_some())
        };
        let fits = |car: &Car| {
            if is_described(car) && is_described(row) {
                car.could_be(row)
            } else {
                car.is_like(row)
            }
        };
        let by_number = holders
            .filter(|(id, car)| is_free(*id) && !has_other_vin(car) && fits(car))
            .min_by_key(|(id, car)| (car.sale.is_some(), *id));
        let by_row = || {
            let id = self.same_row.filter(|&id| is_free(id))?;
            Some((id, lot.get(id)?))
        };
        by_number.or_else(by_row).or_else(|| {
            self.readings.iter().find_map(|reading| {
                let (id, car) = lot.match_row(reading, true)?;
                let is_same = !car.is_another_vehicle_than(row)
                    && (reading.vin.is_some() || !has_other_vin(car));
                (is_free(id) && is_same).then_some((id, car))
            })
        })
    }
}

fn judge_stock(car: &Car, shared: &RepeatedValues) -> Stock {
    if shared.is_valid(car.stock.as_str()) {
        Stock::Valid
    } else if car.vin.is_some() {
        Stock::Invalid
    } else {
        Stock::MadeUp
    }
}

/// A column of identifying numbers, and the cars on the lot that have such a number among their
/// extra columns.
struct KnownNumbers {
    column: usize,
    shared: Arc<RepeatedValues>,
    /// The tag of each car's number, with the car's id. The list is sorted for binary search.
    holders: Vec<(u64, Id)>,
}

impl KnownNumbers {
    fn new(survey: &FeedSurvey, column: usize, name: &str, lot: &Lot) -> Self {
        let holder = |(id, car): (Id, &Car)| Some((lot::tag(car.extra.get(name)?), id));
        let mut holders: Vec<_> = lot.all().filter_map(holder).collect();
        holders.sort_unstable();
        Self { column, shared: survey.shared(Some(column)), holders }
    }

    fn holders(&self, number: &str) -> impl Iterator<Item = Id> {
        let tag = lot::tag(number);
        let from = self.holders.partition_point(|&(held, _)| held < tag);
        self.holders[from..].iter().take_while(move |(held, _)| *held == tag).map(|&(_, id)| id)
    }
}

pub struct Identifier {
    shared_stock: Arc<RepeatedValues>,
    /// The columns that an earlier import may have taken for the VIN or the stock number.
    name_columns: Vec<(Field, usize, Arc<RepeatedValues>)>,
    keys: Keys,
    pub key: Option<usize>,
    registers: Vec<KnownNumbers>,
    /// How many rows without a VIN or valid stock number have had each fingerprint.
    copies: HashMap<u64, usize>,
}

impl Identifier {
    pub fn new(survey: &FeedSurvey, layout: &FeedLayout, lot: &Lot) -> Self {
        let key = survey.key(layout);
        let mut registers = Vec::new();
        for column in
            [key, layout.column(Field::Stock), layout.column(Field::Vin)].into_iter().flatten()
        {
            let kept = layout.extra.iter().find(|(extra, _)| *extra == column);
            let name = kept.map_or(survey.header.names[column].as_str(), |(_, name)| name);
            if Some(column) == key || lot.all().any(|(_, car)| car.extra.get(name).is_some()) {
                registers.push(KnownNumbers::new(survey, column, name, lot));
            }
        }
        let mut name_columns = Vec::new();
        for field in [Field::Vin, Field::Stock] {
            // A workbook or JSON may store a number differently from how it is shown, so the
            // field's own column has a second reading.
            let own = layout.column(field).filter(|_| !survey.table.is_delimited);
            let columns = layout.candidates(field.into()).into_iter().chain(own);
            if lot.len() > 0 && !survey.options.settings.ignores(field) {
                name_columns.extend(columns.map(|it| (field, it, survey.shared(Some(it)))));
            }
        }
        Self {
            shared_stock: survey.shared(layout.column(Field::Stock)),
            name_columns,
            keys: Keys::of(lot),
            key,
            registers,
            copies: HashMap::default(),
        }
    }

    pub fn identify(&mut self, row: BatchRow, car: Car) -> ListedCar {
        let stock = judge_stock(&car, &self.shared_stock);
        let vin_warning = car.vin.and_then(|vin| vin.warning(car.year));
        let mut listing =
            ListedCar { car, stock, clues: None, has_withdrawn_price: false, vin_warning };
        let has_holders = self.registers.iter().any(|register| !register.holders.is_empty());
        if listing.car.vin.is_none()
            || has_holders
            || !self.keys.is_empty()
            || !self.name_columns.is_empty()
        {
            self.add_clues(row, &mut listing);
        }
        listing
    }

    fn add_clues(
        &mut self,
        row: BatchRow,
        ListedCar { car, stock, clues: slot, .. }: &mut ListedCar,
    ) {
        let mut clues = Clues::default();
        for register in &self.registers {
            let number = row.get(register.column);
            if register.shared.is_valid(number) && !is_unknown(number) {
                clues.has_key |= Some(register.column) == self.key;
                clues.holders.extend(register.holders(number));
            }
        }
        for (field, column, shared) in &self.name_columns {
            let stored = row.cell(*column).stored;
            // Some lots hold a number such as 1.234 as 1.2340. The zero was added to keep the point
            // from being read as a thousands separator.
            let padded = stored.contains('.').then(|| format!("{stored}0"));
            for name in [Some(stored), padded.as_deref()].into_iter().flatten() {
                let mut reading = Car { vin: None, stock: Default::default(), ..car.clone() };
                let is_valid = shared.is_valid(row.get(*column)) && !is_unknown(name);
                if is_valid
                    && name != field.text(car)
                    && field.set(&mut reading, Some(name)).is_ok()
                {
                    clues.readings.push(reading);
                }
            }
        }
        let key = keys::key_of(row);
        clues.same_row = self.keys.take(&key);
        clues.lookalikes = self.keys.lookalikes(row);
        if *stock == Stock::MadeUp {
            let fingerprint = car.fingerprint();
            let copy = self.copies.entry(fingerprint).or_default();
            *copy += 1;
            car.make_up_stock(fingerprint, *copy);
        }
        if car.vin.is_none() {
            car.change_papers(|papers| papers.import_key = key);
        }
        *slot = Some(Box::new(clues));
    }
}

/// The columns that this import reads as fields, but that an earlier import may have kept as extra
/// columns. Each comes with its header.
pub fn promoted(layout: &FeedLayout) -> Vec<(Field, EcoString)> {
    let mut promoted = Vec::new();
    for &(role, _) in &layout.taken {
        // The extra column for a stock number is kept. A later import without this `--map` needs
        // that column to find the car.
        let name = layout.name(role);
        if let ColumnRole::Field(field) = role
            && field != Field::Stock
            && !layout.extra.iter().any(|(_, kept)| kept == name)
        {
            promoted.push((field, name.into()));
        }
    }
    promoted
}
