//! Applies the rows of a feed to the lot, by adding new cars and updating known ones.

use super::cells::RowFault;
use super::identity::{self, ListedCar, Stock};
use super::layout::FeedLayout;
use super::options::ImportOptions;
use super::rows::Meaning;
use super::sales::Sales;
use super::tally::ImportTally;
use crate::domain::Id;
use crate::domain::lot::{Car, EditOrigin, Field, Label};
use crate::error::Result;
use crate::formats::RowPlace;
use crate::state::Ledger;
use ecow::EcoString;

pub struct Intake<'a> {
    lot: &'a mut Ledger,
    options: &'a ImportOptions,
    promoted: Vec<(Field, EcoString)>,
    /// Whether `car export` wrote the file. An export uses no location codes, so its `0` is a
    /// location with that name.
    is_export: bool,
    has_total_cost: bool,
    earlier: EarlierCars,
    sales: Sales,
    /// Rows that only resemble a car on the lot. They are handled last, because a later row may
    /// match that car exactly.
    doubtful: Vec<(ListedCar, RowPlace)>,
    /// The cars in stock that a row marks as sold.
    marked_sold: Vec<Id>,
    tally: ImportTally,
}

impl<'a> Intake<'a> {
    pub fn new(lot: &'a mut Ledger, options: &'a ImportOptions, layout: &FeedLayout) -> Self {
        Self {
            earlier: EarlierCars(lot.state().lot.all().map(|(id, _)| (id, false)).collect()),
            lot,
            options,
            promoted: identity::promoted(layout),
            is_export: layout.header.is_export,
            has_total_cost: layout.has_total_cost(),
            sales: Sales::default(),
            doubtful: Vec::new(),
            marked_sold: Vec::new(),
            tally: ImportTally::default(),
        }
    }

    pub fn take(&mut self, batch: Vec<(RowPlace, Meaning)>) -> Result<()> {
        self.lot.state().lot.prefetch(batch.iter().filter_map(|(_, meaning)| match meaning {
            Meaning::Car(listing) => Some(listing.car.vin.as_ref()?.tag()),
            _ => None,
        }));
        batch.into_iter().try_for_each(|(place, meaning)| self.row(place, meaning))
    }

    pub fn finish(mut self) -> Result<ImportTally> {
        for (listing, place) in std::mem::take(&mut self.doubtful) {
            self.car(listing, place, true)?;
        }
        // Another row may list the same car as back in stock.
        for id in self.marked_sold.iter().copied().filter(|&id| self.earlier.is_unmet(id)) {
            let Some(mut car) = self.lot.state().lot.get(id).cloned() else { continue };
            if car.extra.get(UNLISTED).is_none() {
                car.extra.push(UNLISTED.into(), MARKED_SOLD.into());
                self.tally.unlisted.add(|| car.title());
                self.lot.put_cars([(id, Some(car))], EditOrigin::Imported)?;
            }
        }
        if self.options.are_sales {
            self.sales.enter(self.lot, &mut self.tally, self.has_total_cost)?;
        } else if let Some(feed) = &self.options.feed {
            let lot = &self.lot.state().lot;
            let has_left =
                |(id, car): &(Id, &Car)| is_in_feed(car, feed) && self.earlier.is_unmet(*id);
            self.tally.departed =
                lot.in_stock().filter(has_left).map(|(_, car)| car.title()).collect();
            self.tally.departed.sort();
        }
        Ok(self.tally)
    }

    fn row(&mut self, place: RowPlace, meaning: Meaning) -> Result<()> {
        match meaning {
            Meaning::FalseTotal => self.tally.false_totals.add(|| place.to_string()),
            Meaning::Sold(title, row) => {
                self.tally.marked_sold.add(|| format!("{place}: {title}"));
                let known = self.lot.state().lot.match_row(&row, true);
                self.marked_sold.extend(known.filter(|it| it.1.sale.is_none()).map(|it| it.0));
            }
            Meaning::Unsold(reason) => self.tally.unsold.add(|| format!("{place}: {reason}")),
            Meaning::Bad(fault) => self.tally.note_fault(place, fault),
            Meaning::Car(listing) => self.car(listing, place, false)?,
            Meaning::Sale(mut listing, sale) => {
                self.locate(&mut listing.car);
                self.sales.push(place, listing, sale);
            }
        }
        Ok(())
    }

    fn car(&mut self, listing: ListedCar, place: RowPlace, is_last_try: bool) -> Result<()> {
        let options = self.options;
        let lot = &self.lot.state().lot;
        let is_free = |id| self.earlier.is_unmet(id);
        let ListedCar { car: mut row, stock, clues, has_withdrawn_price, vin_warning } = listing;
        let listed_location = row.location.clone();
        let only_fills_location = self.locate(&mut row);
        let mut known = lot
            .match_row(&row, stock != Stock::Invalid)
            .or_else(|| clues.as_ref()?.find(&row, lot, is_free));
        if known.is_none()
            && let Some(id) =
                clues.as_ref().and_then(|it| it.lookalikes.as_ref()?.find(&row, lot, is_free))
        {
            if !is_last_try {
                row.location = listed_location;
                self.doubtful.push((
                    ListedCar { car: row, stock, clues, has_withdrawn_price, vin_warning },
                    place,
                ));
                return Ok(());
            }
            known = lot.get(id).map(|car| (id, car));
        }
        if let Some((_, car)) = known.filter(|(_, car)| car.is_another_vehicle_than(&row)) {
            let problem = format!("{} has the VIN of another car, {}", row.title(), car.title());
            self.tally.note_fault(place, RowFault::new(problem));
            return Ok(());
        }
        let is_first_meeting = known.is_some_and(|(id, _)| self.earlier.meet(id));
        let older = |car| lot.sale_since(&row, car).filter(|_| !options.restock);
        if let Some(sale) = known.and_then(|(_, car)| car.sale.as_deref().or_else(|| older(car))) {
            self.tally.sold.add(|| format!("{place}: {}, sold on {}", row.title(), sale.on));
            if !options.restock {
                return Ok(());
            }
            known = None;
        }
        self.tally.note_doubts(&row, vin_warning, place, options.today);
        match clues.filter(|_| stock == Stock::MadeUp) {
            Some(clues) if clues.has_key => self.tally.keyed += 1,
            Some(_) => self.tally.unidentified += 1,
            None => {}
        }
        let Some((id, old)) = known else { return self.add(row, stock, place) };
        if stock == Stock::MadeUp {
            row.stock = Label::default();
        }
        if only_fills_location && !matches!(old.location.as_str(), "" | NO_LOCATION) {
            row.location = Label::default();
        }
        if self.has_total_cost {
            self.tally.net_cost(&mut row, old, place);
        }
        let closed = self.lot.state().closed();
        let is_closed =
            closed.is_some_and(|month| old.acquired.is_none_or(|day| day.month() <= month));
        // A feed cannot change the cost or the date acquired of a trade-in, or of a car from a
        // closed month.
        if is_closed || old.traded_for().is_some() {
            let differs =
                |field: &Field| field.get(&row).is_some_and(|it| Some(it) != field.get(old));
            for field in [Field::Cost, Field::Acquired].into_iter().filter(differs) {
                self.tally.settled.add(|| {
                    format!("{place}: {}: {} {}", old.title(), field.name(), field.text(&row))
                });
            }
            (row.cost, row.acquired) = (None, None);
        }
        if crate::text::same_name(row.location.as_str(), old.location.as_str()) {
            row.location = Label::default();
        }
        let mut car = old.updated_by(&row);
        car.price.take_if(|_| has_withdrawn_price);
        if !old.extra.is_empty() {
            if old.extra.get(UNLISTED).is_some_and(|reason| reason == MARKED_SOLD) {
                car.extra.set(&UNLISTED.into(), row.extra.get(UNLISTED).cloned());
            }
            for (field, header) in &self.promoted {
                if field.get(&row).is_some() {
                    car.extra.set(header, None);
                }
            }
        }
        let is_changed = *old != car;
        if is_changed {
            self.tally
                .updates
                .add(|| format!("{place}: {}: {}", old.title(), old.changes_to(&car)));
        }
        if is_first_meeting {
            self.tally.summary.updated += usize::from(is_changed);
            self.tally.summary.unchanged += usize::from(!is_changed);
            self.tally.note_lacks(&car);
        } else {
            self.tally.repeated.add(|| format!("{place}: {}", car.title()));
        }
        if let Some(row) = row.papers.filter(|_| is_changed || is_last_try) {
            car.change_papers(|papers| papers.import_key = row.import_key);
        }
        if self.has_total_cost && car.cost != old.cost {
            car.change_papers(|papers| papers.costed_on = Some(options.today));
        }
        if self.enrol(&mut car) || is_changed || is_last_try {
            // A change of location is recorded as a transfer. A car's first location is usually
            // not, since it says where the car has been all along.
            let has_past = old.acquired.is_none_or(|day| day < options.today) || old.has_dealings();
            if (is_closed || old.location.known().is_some())
                && has_past
                && car.location != old.location
            {
                let location = std::mem::replace(&mut car.location, old.location.clone());
                car.leave(options.today, &mut self.lot.ids);
                car.location = location;
            }
            self.lot.put_cars([(id, Some(car))], EditOrigin::Imported)?;
        }
        Ok(())
    }

    /// Gives the value of `--location` to a row that names no location. Returns true if that value
    /// may only fill a blank, so that a car which already has a location keeps it.
    fn locate(&self, row: &mut Car) -> bool {
        let settings = &self.options.settings;
        let is_coded_none = row.location.as_str() == NO_LOCATION && !self.is_export;
        if row.location.known().is_some() && !is_coded_none {
            return false;
        }
        row.location = settings.location.clone().unwrap_or_default();
        is_coded_none || self.options.feed.is_some() || settings.ignores(Field::Location)
    }

    fn add(&mut self, mut car: Car, stock: Stock, place: RowPlace) -> Result<()> {
        let lot = &self.lot.state().lot;
        if stock != Stock::Invalid
            && let Some((_, other)) =
                lot.with_stock(car.stock.as_str()).next().filter(|(_, other)| other.sale.is_none())
        {
            self.tally
                .shared_stock
                .add(|| format!("{place}: {}, beside {}", car.title(), other.title()));
        }
        if let Some(month) = self.lot.state().closed().filter(|_| car.cost.is_some()) {
            // A car with no date gets today's. Otherwise it would count as having been in stock
            // during the closed months.
            let day = *car.acquired.get_or_insert(self.options.today);
            if day.month() <= month {
                let problem =
                    format!("{} was acquired on {day}, and {month} is closed", car.title());
                self.tally.note_fault(place, RowFault::new(problem));
                return Ok(());
            }
        }
        if self.has_total_cost && car.cost.is_some() {
            car.change_papers(|papers| papers.costed_on = Some(self.options.today));
        }
        self.tally.summary.added += 1;
        self.tally.note_lacks(&car);
        self.enrol(&mut car);
        let id = self.lot.new_id();
        Ok(self.lot.put_cars([(id, Some(car))], EditOrigin::Imported)?)
    }

    /// Records on the car that the named feed lists it. Returns whether the car was changed.
    fn enrol(&self, car: &mut Car) -> bool {
        let Some(feed) = self.options.feed.as_ref().filter(|feed| !is_in_feed(car, feed)) else {
            return false;
        };
        car.change_papers(|papers| papers.feeds.push(feed.as_str().into(), self.options.today));
        true
    }
}

/// The extra column that keeps a car out of the listing feeds. An import that sets it gives
/// `MARKED_SOLD` as the reason.
const UNLISTED: &str = "Unlisted";
const MARKED_SOLD: &str = "an import marked it as sold";

/// The location code that dealer systems give a car which has no location.
const NO_LOCATION: &str = "0";

fn is_in_feed(car: &Car, feed: &Label) -> bool {
    car.papers.as_ref().is_some_and(|papers| papers.feeds.get(feed.as_str()).is_some())
}

/// The cars that were on the lot before the import, sorted by id. The flag says whether a row has
/// matched the car.
struct EarlierCars(Vec<(Id, bool)>);

impl EarlierCars {
    fn is_unmet(&self, id: Id) -> bool {
        self.0.binary_search(&(id, false)).is_ok()
    }

    /// Records that a row has matched the car. Returns true if the car was there before the import
    /// and no earlier row matched it.
    fn meet(&mut self, id: Id) -> bool {
        self.0.binary_search(&(id, false)).map(|place| self.0[place].1 = true).is_ok()
    }
}
