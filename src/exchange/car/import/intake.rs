//! Putting the rows of a feed on the lot.

use super::cells::RowFault;
use super::identity::{self, Listing, Stock};
use super::layout::Layout;
use super::options::ImportOptions;
use super::rows::{Meaning, NAMELESS};
use super::sales::Sales;
use super::tally::ImportTally;
use crate::domain::lot::{Car, Field, Label, Lot};
use crate::record::{Fields, Id};
use crate::state::{BulkLedger, Entry};
use ecow::EcoString;

pub struct Intake<'a> {
    lot: BulkLedger<'a>,
    options: &'a ImportOptions,
    promoted: Vec<(Field, EcoString)>,
    /// An export has no codes: there, a location `0` is one of that name.
    is_export: bool,
    has_total_cost: bool,
    /// For each car that was there before, by its place, whether a row has been about it.
    met: Vec<bool>,
    /// Lines that name no car. They are a footer if no car follows and only one holds figures.
    footer: Vec<usize>,
    footer_has_figures: bool,
    sales: Sales,
    tally: ImportTally,
}

impl<'a> Intake<'a> {
    pub fn new(lot: BulkLedger<'a>, options: &'a ImportOptions, layout: &Layout) -> Self {
        Self {
            met: vec![false; lot.state().lot.len()],
            lot,
            options,
            promoted: identity::promoted(layout),
            is_export: layout.header.is_export(),
            has_total_cost: layout.has_total_cost(),
            footer: Vec::new(),
            footer_has_figures: false,
            sales: Sales::default(),
            tally: ImportTally::default(),
        }
    }

    pub fn take(&mut self, batch: Vec<(usize, Meaning)>) {
        self.lot.state().lot.warm(batch.iter().filter_map(|(_, meaning)| meaning.vin()));
        for (line, meaning) in batch {
            self.row(line, meaning);
        }
    }

    pub fn finish(mut self) -> ImportTally {
        for line in std::mem::take(&mut self.footer) {
            self.skip(line);
        }
        if self.options.are_sales {
            self.sales.enter(&mut self.lot, &mut self.tally, self.has_total_cost);
        } else if let Some(feed) = &self.options.feed {
            let lot = &self.lot.state().lot;
            let has_left =
                |(id, car): &(Id, &Car)| is_in_feed(car, feed) && is_unmet(&self.met, lot, *id);
            self.tally.departed =
                lot.in_stock().filter(has_left).map(|(_, car)| car.title()).collect();
            self.tally.departed.sort();
        }
        self.tally
    }

    #[inline]
    fn row(&mut self, line: usize, meaning: Meaning) {
        let has_figures = matches!(meaning, Meaning::Nameless);
        if matches!(meaning, Meaning::Car(_) | Meaning::Sold(..) | Meaning::Bad(_))
            || (has_figures && self.footer_has_figures)
        {
            self.footer_has_figures = false;
            for line in self.footer.drain(..) {
                self.tally.note_fault(line, RowFault::new(NAMELESS));
            }
        }
        match meaning {
            Meaning::Totals => self.skip(line),
            Meaning::Remark | Meaning::Nameless => {
                self.footer_has_figures |= has_figures;
                self.footer.push(line);
            }
            Meaning::Bad(fault) => self.tally.note_fault(line, fault),
            Meaning::Car(listing) => self.car(listing, line),
            Meaning::Sold(mut listing, sale) => {
                self.locate(&mut listing.car);
                self.sales.push(line, listing, sale);
            }
        }
    }

    fn skip(&mut self, line: usize) {
        self.tally.totals.add(|| format!("line {line}: skipped as a totals or footer row"));
    }

    fn car(&mut self, listing: Listing, line: usize) {
        let Listing { car: mut row, stock, clues } = listing;
        let options = self.options;
        let only_fills_location = self.locate(&mut row);
        let lot = &self.lot.state().lot;
        let mut known = lot
            .match_row(&row, stock != Stock::Unsound)
            .or_else(|| clues.as_ref()?.find(&row, lot, |id| is_unmet(&self.met, lot, id)));
        if let Some((_, car)) = known.filter(|(_, car)| car.is_another_vehicle_than(&row)) {
            let problem = format!("{} has the VIN of another car, {}", row.title(), car.title());
            return self.tally.note_fault(line, RowFault::new(problem));
        }
        let is_first_meeting = known.is_some_and(|(id, _)| meet(&mut self.met, lot, id));
        let older = |car| lot.sale_since(&row, car).filter(|_| !options.restock);
        if let Some(sale) = known.and_then(|(_, car)| car.sale.as_deref().or_else(|| older(car))) {
            self.tally.sold.add(|| format!("line {line}: {}, sold on {}", row.title(), sale.on));
            if !options.restock {
                return;
            }
            known = None;
        }
        self.tally.note_doubts(&row, line, options.today);
        match clues.filter(|_| stock == Stock::MadeUp) {
            Some(clues) if clues.has_key => self.tally.keyed += 1,
            Some(_) => self.tally.unidentified += 1,
            None => {}
        }
        let Some((id, old)) = known else { return self.add(row, stock, line) };
        if stock == Stock::MadeUp {
            row.stock = Label::default();
        }
        if only_fills_location && !matches!(old.location.as_str(), "" | NO_LOCATION) {
            row.location = Label::default();
        }
        if self.has_total_cost {
            self.tally.net_cost(&mut row, old, line);
        }
        let mut car = old.updated_by(&row);
        if !old.extra.is_empty() {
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
                .add(|| format!("line {line}: {}: {}", old.title(), old.changes_to(&car)));
        }
        if is_first_meeting {
            self.tally.summary.updated += usize::from(is_changed);
            self.tally.summary.unchanged += usize::from(!is_changed);
            self.tally.note_lacks(&car);
        } else {
            self.tally.repeated.add(|| format!("line {line}: {}", car.title()));
        }
        if self.enrol(&mut car) || is_changed {
            self.lot.put(Entry::car(id, Some(car)));
        }
    }

    /// Gives `--location` to a row that names none, and says whether a car that already has a
    /// location is to keep it.
    fn locate(&self, row: &mut Car) -> bool {
        let settings = &self.options.settings;
        let is_coded_none = row.location.as_str() == NO_LOCATION && !self.is_export;
        if row.location.known().is_some() && !is_coded_none {
            return false;
        }
        row.location = settings.location.clone().unwrap_or_default();
        is_coded_none || self.options.feed.is_some() || settings.ignores(Field::Location)
    }

    fn add(&mut self, mut car: Car, stock: Stock, line: usize) {
        let lot = &self.lot.state().lot;
        if stock != Stock::Unsound
            && let Some((_, other)) =
                lot.with_stock(car.stock.as_str()).next().filter(|(_, other)| other.sale.is_none())
        {
            self.tally
                .shared_stock
                .add(|| format!("line {line}: {}, beside {}", car.title(), other.title()));
        }
        self.tally.summary.added += 1;
        self.tally.note_lacks(&car);
        self.enrol(&mut car);
        let id = self.lot.new_id();
        self.lot.put(Entry::car(id, Some(car)));
    }

    /// Notes on the car that the feed lists it, and says whether that is news.
    fn enrol(&self, car: &mut Car) -> bool {
        let Some(feed) = self.options.feed.as_ref().filter(|feed| !is_in_feed(car, feed)) else {
            return false;
        };
        car.change_papers(|papers| papers.feeds.push(feed.as_str().into(), self.options.today));
        true
    }
}

/// The location code that dealer systems give a car which has no location.
const NO_LOCATION: &str = "0";

fn is_in_feed(car: &Car, feed: &Label) -> bool {
    car.papers.as_ref().is_some_and(|papers| papers.feeds.get(feed.as_str()).is_some())
}

fn is_unmet(met: &[bool], lot: &Lot, id: Id) -> bool {
    lot.place(id).and_then(|place| met.get(place)) == Some(&false)
}

/// Notes that a row is about a car that was there before, and says whether it is the first.
fn meet(met: &mut [bool], lot: &Lot, id: Id) -> bool {
    match lot.place(id).and_then(|place| met.get_mut(place)) {
        Some(was_met) => !std::mem::replace(was_met, true),
        None => false,
    }
}
