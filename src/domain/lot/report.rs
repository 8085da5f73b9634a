//! The figures behind the three reports.

use super::{Car, Day, Lot, Total};
use crate::text;
use std::collections::BTreeMap;

/// Sums over some cars.
#[derive(Clone, Debug, Default)]
pub struct Subtotal {
    /// The location, age band or month; `None` for cars where that is unknown.
    pub name: Option<String>,
    pub cars: usize,
    /// Asking prices, or for sold cars what they fetched.
    pub value: Total,
    pub cost: Total,
    pub gross: Total,
    days: i64,
    dated: i64,
}

impl Subtotal {
    fn named(name: Option<&str>) -> Self {
        Self { name: name.map(String::from), ..Self::default() }
    }

    fn add(&mut self, car: &Car, today: Day) {
        let fetched = car.sale.as_ref().map(|sale| sale.price);
        self.cars += 1;
        self.value.add(fetched.or(car.price));
        self.cost.add(car.cost);
        self.gross.add(car.gross());
        if let Some(days) = car.days(today) {
            self.days += days;
            self.dated += 1;
        }
    }

    /// To the nearest day, over the cars with a date.
    pub fn average_days(&self) -> Option<i64> {
        (self.days + self.dated / 2).checked_div(self.dated)
    }
}

/// The stock by location, in dictionary order, with no location last.
pub fn by_location(lot: &Lot, today: Day) -> Vec<Subtotal> {
    let mut groups: BTreeMap<_, Subtotal> = BTreeMap::new();
    for (_, car) in lot.in_stock() {
        let location = car.location.known();
        let group = groups.entry((location.is_none(), location.map(text::fold))).or_default();
        // Of several spellings the least is shown, so that the order of cars plays no part.
        if group.name.is_none() || location < group.name.as_deref() {
            group.name = location.map(String::from);
        }
        group.add(car, today);
    }
    groups.into_values().collect()
}

/// The stock by days on the lot, with undated cars last if there are any.
pub fn by_age(lot: &Lot, today: Day) -> Vec<Subtotal> {
    const BANDS: [(&str, i64); 4] = [("0-30", 30), ("31-60", 60), ("61-90", 90), ("91+", i64::MAX)];
    let mut groups = BANDS.map(|(name, _)| Subtotal::named(Some(name))).to_vec();
    let mut undated = Subtotal::named(None);
    for (_, car) in lot.in_stock() {
        let band = car.days(today).and_then(|days| BANDS.iter().position(|band| days <= band.1));
        match band {
            Some(band) => groups[band].add(car, today),
            None => undated.add(car, today),
        }
    }
    if undated.cars > 0 {
        groups.push(undated);
    }
    groups
}

/// Sales by month, earliest first.
pub fn by_month(lot: &Lot) -> Vec<Subtotal> {
    let mut groups = BTreeMap::new();
    for (_, car, sale) in lot.sold() {
        let group = groups.entry(sale.on.month());
        group
            .or_insert_with_key(|month| Subtotal::named(Some(&month.to_string())))
            .add(car, sale.on);
    }
    groups.into_values().collect()
}
