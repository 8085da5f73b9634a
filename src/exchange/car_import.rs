//! Bringing a feed onto the lot.

use super::Findings;
use super::car_row::{Meaning, RowReader};
use super::fields::Field;
use super::layout::Layout;
use crate::error::{Error, Result};
use crate::files::{Table, Tick, dates::Order, numbers::Mark};
use crate::lot::{self, Car, CarId, Day, Label, matching};
use crate::state::{Bulk, Entry};
use crate::text::counted;
use foldhash::{HashMap, HashSet};

pub struct Options {
    pub map: Vec<(Field, String)>,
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

#[derive(Default)]
pub struct Summary {
    pub added: usize,
    pub updated: usize,
    pub unchanged: usize,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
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
        tally: Tally::default(),
    };
    let mut notes: Vec<_> = table.note.iter().cloned().chain(layout.describe()).collect();
    let mut skipped = Findings::default();
    // A row that names no car is a totals row if it is the last, and a bad one otherwise.
    let mut nameless = None;
    reader.read_all(tick, |line, meaning| {
        if let Some(line) = nameless.take() {
            import
                .tally
                .bad
                .add(|| format!("line {line}: it has no VIN, stock number, make or model"));
        }
        match meaning {
            Meaning::Totals => skipped.add(|| format!("line {line}")),
            Meaning::Nameless => nameless = Some(line),
            Meaning::Car(car) => {
                if let Err(problem) = car.and_then(|car| import.take(car, line)) {
                    import.tally.bad.add(|| format!("line {line}: {problem}"));
                }
            }
        }
    })?;
    nameless.into_iter().for_each(|line| skipped.add(|| format!("line {line}")));
    notes.extend(skipped.examples.iter().map(|line| format!("{line}: skipped as a totals row")));
    let mut summary = import.tally.finish(options)?;
    if !reader.currencies.is_empty() {
        let currencies = Vec::from_iter(reader.currencies).join(", ");
        summary
            .warnings
            .push(format!("amounts marked {currencies} were taken as they stand, not converted"));
    }
    Ok(Summary { notes, ..summary })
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
    met: HashSet<CarId>,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    summary: Summary,
    /// How many rows without a VIN or sound stock number have had each fingerprint.
    copies: HashMap<u64, usize>,
    /// Cars without a VIN, price, make and color.
    lacking: [usize; 4],
    bad: Findings,
    repeated: Findings,
    doubtful: Findings,
    sold: Findings,
}

impl Import<'_> {
    fn take(&mut self, mut row: Car, line: usize) -> Result<(), String> {
        let (lot, tally) = (&self.lot.state().lot, &mut self.tally);
        let mut sound = row.stock.known().is_some_and(|stock| {
            !matching::is_ruined(stock)
                && stock != "0"
                && !self.shared_stock.contains(&lot::tag(stock))
        });
        if row.vin.is_none() && !sound {
            let fingerprint = row.fingerprint();
            let copy = tally.copies.entry(fingerprint).or_default();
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
        if let Some(sale) = known.and_then(|(_, car)| car.sale.as_ref()) {
            tally.sold.add(|| format!("line {line}: {}, sold on {}", row.title(), sale.on));
            if !self.options.restock {
                return Ok(());
            }
            known = None;
        }
        if let Some((vin, doubt)) = row.vin.and_then(|vin| Some((vin, vin.doubt(row.year)?))) {
            tally.doubtful.add(|| format!("line {line}: {vin} {doubt}"));
        }
        let (id, car) = match known {
            Some((id, car)) => (id, car.updated_by(&row)),
            None => (lot.new_id(&row), row),
        };
        let is_changed = known.is_none_or(|(_, old)| *old != car);
        if known.is_none() || (lot.place(id) < Some(self.held_before) && self.met.insert(id)) {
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
        if is_changed {
            self.lot.put(Entry::car(id, Some(car)));
        }
        Ok(())
    }
}

impl Tally {
    fn finish(mut self, options: &Options) -> Result<Summary> {
        if self.bad.count > 0 && !options.skip_bad {
            return Err(Error::new(format!(
                "{}:{}",
                counted(self.bad.count, "bad row"),
                self.bad.list(50)
            ))
            .help(
                "nothing was imported; correct the file, or leave these rows out with --skip-bad",
            ));
        }
        let lacking = self
            .lacking
            .iter()
            .zip(["VIN", "price", "make", "color"])
            .filter(|(count, _)| **count > 0);
        let lacking: Vec<_> = lacking
            .map(|(&count, what)| format!("{} with no {what}", counted(count, "car")))
            .collect();
        let warnings = &mut self.summary.warnings;
        if !lacking.is_empty() {
            let handle = if self.lacking[0] > 0 {
                "; a stock number stands in for a missing VIN"
            } else {
                ""
            };
            warnings.push(lacking.join(", ") + handle);
        }
        let sold = if options.restock {
            "put back in stock"
        } else {
            "left out; if back on the lot, import with --restock"
        };
        for (findings, noun, what, most) in [
            (&self.bad, "bad row", "skipped", 50),
            (&self.sold, "sold car", sold, 10),
            (&self.repeated, "row", "repeated a VIN; the later row stands", 5),
            (&self.doubtful, "VIN", "may be mistyped", 5),
        ] {
            if findings.count > 0 {
                warnings.push(format!(
                    "{} {what}:{}",
                    counted(findings.count, noun),
                    findings.list(most)
                ));
            }
        }
        Ok(self.summary)
    }
}
