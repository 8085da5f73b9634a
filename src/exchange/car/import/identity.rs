//! What a row's car can be known by, in the lot and in tomorrow's feed.

use super::blanks::is_unknown;
use super::cells::CellReader;
use super::layout::{Choices, Layout};
use super::role::{ReadingRules, Role};
use super::settings::FeedSettings;
use super::shared::Shared;
use super::survey::Survey;
use crate::domain::lot::{self, Car, Field, Lot};
use crate::files::Row;
use crate::record::Id;
use ecow::EcoString;
use foldhash::HashMap;
use std::sync::Arc;

/// A row as a car.
pub struct Listing {
    pub car: Car,
    pub stock: Stock,
    /// Few rows have any.
    pub clues: Option<Box<Clues>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stock {
    /// The row's own, and no other row's.
    Sound,
    /// Missing, shared or ruined; the row has a VIN instead.
    Unsound,
    /// Made from the row's details.
    MadeUp,
}

/// Other ways to find a row's car, where its VIN and stock number find none.
#[derive(Default)]
pub struct Clues {
    /// Whether the feed has a number of its own for this car.
    pub has_key: bool,
    /// The cars that hold this row's number among their imported columns.
    holders: Vec<Id>,
    /// The row as imports under other rules or options read it.
    readings: Vec<(Car, Stock)>,
}

impl Clues {
    /// `is_free` says whether a car was there before the import, and is no other row's.
    pub fn find<'a>(
        &self,
        row: &Car,
        lot: &'a Lot,
        is_free: impl Fn(Id) -> bool,
    ) -> Option<(Id, &'a Car)> {
        let holders = self.holders.iter().filter_map(|&id| Some((id, lot.get(id)?)));
        let has_other_vin =
            |car: &Car| row.vin.zip(car.vin).is_some_and(|(own, other)| !own.matches(&other));
        // Another source may use the same numbers, so one difference is forgiven only where the
        // two other details bear the number out.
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
        by_number.or_else(|| {
            self.readings.iter().find_map(|(reading, stock)| {
                let (id, car) = lot.match_row(reading, *stock != Stock::Unsound)?;
                let is_same = !car.is_another_vehicle_than(row)
                    && (reading.vin.is_some() || !has_other_vin(car));
                (is_free(id) && is_same).then_some((id, car))
            })
        })
    }
}

/// A way in which an earlier import may have read the file.
struct Earlier<'a> {
    reader: CellReader<'a>,
    shared_stock: Arc<Shared>,
    /// How many rows without a VIN or sound stock number have had each fingerprint.
    copies: HashMap<u64, usize>,
}

impl<'a> Earlier<'a> {
    /// A way that fails is one in which the file was never imported.
    fn new(survey: &Survey<'_, 'a>, layout: Layout<'a>) -> Option<Self> {
        let shared_stock = survey.shared(layout.column(Field::Stock));
        let reader = survey.reader(layout, ReadingRules::First).ok()?;
        Some(Self { reader, shared_stock, copies: HashMap::default() })
    }

    fn read(&mut self, row: &Row) -> Option<(Car, Stock)> {
        let mut car = self.reader.car(row).ok()?;
        let stock = judge_stock(&car, &self.shared_stock);
        if stock == Stock::MadeUp {
            make_up_stock(&mut car, &mut self.copies);
        }
        Some((car, stock))
    }
}

fn judge_stock(car: &Car, shared: &Shared) -> Stock {
    if shared.is_sound(car.stock.as_str()) {
        Stock::Sound
    } else if car.vin.is_some() {
        Stock::Unsound
    } else {
        Stock::MadeUp
    }
}

fn make_up_stock(car: &mut Car, copies: &mut HashMap<u64, usize>) {
    let fingerprint = car.fingerprint();
    let copy = copies.entry(fingerprint).or_default();
    *copy += 1;
    car.make_up_stock(fingerprint, *copy);
}

/// A column of numbers that cars on the lot hold among their imported columns.
struct Register {
    column: usize,
    shared: Arc<Shared>,
    /// Sorted.
    holders: Vec<(u64, Id)>,
}

impl Register {
    fn new(survey: &Survey, column: usize, name: &str, lot: &Lot) -> Self {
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

pub struct Identifier<'a> {
    shared_stock: Arc<Shared>,
    settings: &'a FeedSettings,
    /// The first is the one that made-up stock numbers come from.
    earlier: Vec<Earlier<'a>>,
    /// Whether the lot may hold a car under another VIN or stock number than its row now gives.
    may_differ: bool,
    pub key: Option<usize>,
    registers: Vec<Register>,
    copies: HashMap<u64, usize>,
}

impl<'a> Identifier<'a> {
    pub fn new(survey: &Survey<'_, 'a>, layout: &Layout<'a>, lot: &Lot) -> Self {
        let table = survey.table;
        let key = survey.key(layout);
        let mut registers = Vec::new();
        for column in
            [key, layout.column(Field::Stock), layout.column(Field::Vin)].into_iter().flatten()
        {
            let kept = layout.extra.iter().find(|(extra, _)| *extra == column);
            let name = kept.map_or(survey.header.names[column].as_str(), |(_, name)| name);
            if Some(column) == key || lot.all().any(|(_, car)| car.extra.get(name).is_some()) {
                registers.push(Register::new(survey, column, name, lot));
            }
        }
        let has_cars = lot.len() > 0;
        let earlier_layouts = earlier_layouts(survey, has_cars);
        let differs = |earlier: &Layout| !earlier.agrees_with(layout);
        Self {
            shared_stock: survey.shared(layout.column(Field::Stock)),
            may_differ: has_cars && (!table.is_delimited() || earlier_layouts.iter().any(differs)),
            settings: &survey.options.settings,
            earlier: earlier_layouts
                .into_iter()
                .filter_map(|layout| Earlier::new(survey, layout))
                .collect(),
            key,
            registers,
            copies: HashMap::default(),
        }
    }

    #[inline]
    pub fn identify(&mut self, row: &Row, car: Car) -> Listing {
        let stock = judge_stock(&car, &self.shared_stock);
        let mut listing = Listing { car, stock, clues: None };
        let has_holders = self.registers.iter().any(|register| !register.holders.is_empty());
        if stock == Stock::MadeUp || self.may_differ || has_holders {
            self.add_clues(row, &mut listing);
        }
        listing
    }

    fn add_clues(&mut self, row: &Row, listing: &mut Listing) {
        let mut clues = Clues::default();
        for register in &self.registers {
            let number = row.get(register.column);
            if register.shared.is_sound(number) && !is_unknown(number) {
                clues.has_key |= Some(register.column) == self.key;
                clues.holders.extend(register.holders(number));
            }
        }
        let mut made_up = None;
        if listing.stock == Stock::MadeUp || self.may_differ {
            for (at, earlier) in self.earlier.iter_mut().enumerate() {
                let Some((reading, stock)) = earlier.read(row) else { continue };
                if at == 0 && stock == Stock::MadeUp {
                    made_up = Some(reading.stock.clone());
                }
                let goes_by = if reading.vin.is_some() { Field::Vin } else { Field::Stock };
                if self.may_differ && (stock == Stock::MadeUp || !self.settings.ignores(goes_by)) {
                    clues.readings.push((reading, stock));
                }
            }
        }
        if listing.stock == Stock::MadeUp {
            let copies =
                self.earlier.first_mut().map_or(&mut self.copies, |first| &mut first.copies);
            match made_up {
                Some(stock) => listing.car.replace_stock(stock),
                None => make_up_stock(&mut listing.car, copies),
            }
        }
        listing.clues = Some(Box::new(clues));
    }
}

/// The first rules with this import's `--map`s. If there are cars to find, also with none of them
/// and with each left out, since the way to mend an import is to repeat it with another.
fn earlier_layouts<'a>(survey: &Survey<'_, 'a>, has_cars: bool) -> Vec<Layout<'a>> {
    let map = &survey.options.settings.map;
    let mut maps = vec![map.clone()];
    if has_cars {
        maps.push(Vec::new());
        for left_out in 0..map.len() {
            let mut others = map.clone();
            others.remove(left_out);
            maps.push(others);
        }
    }
    let mut layouts: Vec<Layout> = Vec::new();
    for map in &maps {
        let choices = Choices { rules: ReadingRules::First, map, ignore: &[], unfit: &[] };
        if let Ok(layout) = Layout::new(survey.header, &choices)
            && !layouts.iter().any(|known| known.agrees_with(&layout))
        {
            layouts.push(layout);
        }
    }
    layouts
}

/// The headers of the columns that are now fields, but that an earlier import may have kept.
pub fn promoted(layout: &Layout) -> Vec<(Field, EcoString)> {
    let mut promoted = Vec::new();
    for &(role, _) in &layout.taken {
        // A feed's own number stays, for an import that lacks this `--map` to find the car by.
        let name = layout.name(role);
        if let Role::Field(field) = role
            && field != Field::Stock
            && !layout.extra.iter().any(|(_, kept)| kept == name)
        {
            promoted.push((field, name.into()));
        }
    }
    promoted
}
