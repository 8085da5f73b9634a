//! Bringing a feed onto the lot.

use super::car_row::{Meaning, RowReader};
use super::car_tally::{Summary, Tally};
use super::fields::Role;
use super::layout::Layout;
use crate::error::Result;
use crate::files::{Table, Tick, dates::Order, numbers::Mark};
use crate::lot::{self, Car, Day, Field, Label, matching};
use crate::record::Id;
use crate::state::{Bulk, Entry};
use foldhash::{HashMap, HashSet};

pub struct Options {
    pub map: Vec<(Role, String)>,
    pub columns: Option<Vec<String>>,
    /// For rows that name none.
    pub location: Label,
    pub skip_bad: bool,
    /// Whether a sold car in the feed has come back.
    pub restock: bool,
    pub dates: Option<Order>,
    pub decimal: Option<Mark>,
    pub today: Day,
}

/// After an error the caller must roll back what was put.
pub fn import(table: &Table, options: &Options, lot: Bulk, tick: Tick) -> Result<Summary> {
    let layout = Layout::find(table, &options.map, options.columns.as_deref())?;
    let mut reader = RowReader::new(table, &layout, options.today, options.decimal, options.dates)?;
    let mut import = Import {
        held_before: lot.state().lot.len(),
        lot,
        options,
        shared_stock: shared_stock(table, &layout),
        met: Default::default(),
        copies: Default::default(),
        footer: Vec::new(),
        footer_has_figures: false,
        tally: Tally::default(),
    };
    import.tally.summary.notes = table.note.iter().cloned().chain(layout.describe()).collect();
    reader.read_all(tick, |batch| {
        import.lot.state().lot.warm(batch.iter().filter_map(|(_, meaning)| meaning.vin()));
        batch.into_iter().for_each(|(line, meaning)| import.row(line, meaning));
    })?;
    std::mem::take(&mut import.footer).into_iter().for_each(|line| import.skip(line));
    import.tally.swallowing = reader.swallowing;
    let mut summary = import.tally.finish(options)?;
    if !reader.currencies.is_empty() {
        let currencies = Vec::from_iter(reader.currencies).join(", ");
        summary
            .warnings
            .push(format!("amounts marked {currencies} were taken as they stand, not converted"));
    }
    Ok(summary)
}

/// The tags of the stock numbers that more than one row has.
fn shared_stock(table: &Table, layout: &Layout) -> HashSet<u64> {
    let (mut rows, mut tags) = (table.rows(), Vec::new());
    while let Some(row) = rows.next().filter(|_| layout.column(Field::Stock).is_some()) {
        tags.push(lot::tag(layout.cell(&row, Field::Stock)));
    }
    tags.sort_unstable();
    tags.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect()
}

struct Import<'a> {
    lot: Bulk<'a>,
    options: &'a Options,
    shared_stock: HashSet<u64>,
    held_before: usize,
    /// Those of the cars held before that earlier rows were about.
    met: HashSet<Id>,
    /// How many rows without a VIN or sound stock number have had each fingerprint.
    copies: HashMap<u64, usize>,
    /// Lines that name no car. They are a footer if no car follows and only one holds figures.
    footer: Vec<usize>,
    footer_has_figures: bool,
    tally: Tally,
}

impl Import<'_> {
    #[inline]
    fn row(&mut self, line: usize, meaning: Meaning) {
        let has_figures = matches!(meaning, Meaning::Nameless);
        if matches!(meaning, Meaning::Car(_)) || (has_figures && self.footer_has_figures) {
            self.footer_has_figures = false;
            for line in self.footer.drain(..) {
                let problem = "it has no VIN, stock number, make or model";
                self.tally.bad.add(|| format!("line {line}: {problem}"));
            }
        }
        match meaning {
            Meaning::Totals => self.skip(line),
            Meaning::Remark | Meaning::Nameless => {
                self.footer_has_figures |= has_figures;
                self.footer.push(line);
            }
            Meaning::Car(car) => {
                if let Err(problem) = car.and_then(|car| self.take(car, line)) {
                    self.tally.bad.add(|| format!("line {line}: {problem}"));
                }
            }
        }
    }

    fn skip(&mut self, line: usize) {
        self.tally.totals.add(|| format!("line {line}: skipped as a totals or footer row"));
    }

    fn take(&mut self, mut row: Car, line: usize) -> Result<(), String> {
        let (lot, tally) = (&self.lot.state().lot, &mut self.tally);
        let mut sound = row.stock.known().is_some_and(|stock| {
            !matching::is_ruined(stock)
                && stock != "0"
                && !self.shared_stock.contains(&lot::tag(stock))
        });
        if row.vin.is_none() && !sound {
            let fingerprint = row.fingerprint();
            let copy = self.copies.entry(fingerprint).or_default();
            *copy += 1;
            row.make_up_stock(fingerprint, *copy);
            sound = true;
        }
        if row.location.known().is_none() {
            row.location = self.options.location.clone();
        }
        let mut known = lot.match_row(&row, sound);
        if let Some((_, car)) = known.filter(|(_, car)| car.is_another_vehicle_than(&row)) {
            return Err(format!("{} has the VIN of another car, {}", row.title(), car.title()));
        }
        let older = |car| lot.sale_since(&row, car).filter(|_| !self.options.restock);
        if let Some(sale) = known.and_then(|(_, car)| car.sale.as_deref().or_else(|| older(car))) {
            tally.sold.add(|| format!("line {line}: {}, sold on {}", row.title(), sale.on));
            if !self.options.restock {
                return Ok(());
            }
            known = None;
        }
        tally.note_doubts(&row, line, self.options.today);
        if known.is_none()
            && sound
            && let Some((_, other)) =
                lot.with_stock(row.stock.as_str()).next().filter(|(_, car)| car.sale.is_none())
        {
            tally
                .shared_stock
                .add(|| format!("line {line}: {}, beside {}", row.title(), other.title()));
        }
        let car = match known {
            Some((_, car)) => car.updated_by(&row),
            None => row,
        };
        let is_changed = known.is_none_or(|(_, old)| *old != car);
        if known.is_none_or(|(id, _)| lot.place(id) < Some(self.held_before) && self.met.insert(id))
        {
            let lacks = [
                car.vin.is_none(),
                car.price.is_none(),
                car.make.known().is_none(),
                car.color.known().is_none(),
            ];
            tally
                .lacking
                .iter_mut()
                .zip(lacks)
                .for_each(|(count, lacks)| *count += usize::from(lacks));
            *match (known, is_changed) {
                (None, _) => &mut tally.summary.added,
                (_, true) => &mut tally.summary.updated,
                (_, false) => &mut tally.summary.unchanged,
            } += 1;
        } else {
            tally.repeated.add(|| format!("line {line}: {}", car.title()));
        }
        if let Some((_, old)) = known.filter(|_| is_changed) {
            tally.updates.add(|| format!("line {line}: {}: {}", old.title(), old.changes_to(&car)));
        }
        if is_changed {
            let id = known.map(|(id, _)| id).unwrap_or_else(|| self.lot.new_id());
            self.lot.put(Entry::car(id, Some(car)));
        }
        Ok(())
    }
}
