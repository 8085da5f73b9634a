//! One row of a feed as a car.

use super::Findings;
use super::fields::Role;
use super::layout::{Layout, unnamed};
use crate::error::{Error, Result};
use crate::files::dates::{self, Order};
use crate::files::numbers::{self, Mark, Number, NumberError};
use crate::files::{Row, Table, Tick, is_blank, plain_header};
use crate::lot::{Car, Day, Field, Label, Mileage, Money, Slot, Unit, Vin, Year, matching};
use crate::text;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::{sync::mpsc, thread};

/// Rows that the reading thread hands over at a time.
const BATCH: usize = 512;

pub enum Meaning {
    /// The car, or everything that is wrong with the row.
    Car(Result<Car, String>),
    Totals,
    /// Some words in the first cell alone, such as `Printed 1 June`.
    Remark,
    Nameless,
}

impl Meaning {
    pub fn vin(&self) -> Option<&Vin> {
        if let Self::Car(Ok(car)) = self { car.vin.as_ref() } else { None }
    }
}

pub struct RowReader<'a> {
    table: &'a Table,
    layout: &'a Layout,
    today: Day,
    /// As the user gave it.
    mark: Option<Mark>,
    /// As the whole file shows it; only worked out if a cell needs it.
    shown_mark: OnceCell<Option<Mark>>,
    order: Order,
    /// What the header says, for cells without a unit.
    unit: Unit,
    /// The currencies, other than a bare `$`, that amounts were marked with.
    pub currencies: BTreeSet<String>,
    pub swallowing: Findings,
}

impl<'a> RowReader<'a> {
    pub fn new(
        table: &'a Table,
        layout: &'a Layout,
        today: Day,
        mark: Option<Mark>,
        order: Option<Order>,
    ) -> Result<Self> {
        let header = plain_header(layout.header(Field::Mileage));
        let unit = if header.contains("km") || header.contains("kilomet") {
            Unit::Kilometres
        } else {
            Unit::Miles
        };
        let order = order.map_or_else(|| date_order(table, layout), Ok)?;
        Ok(Self {
            table,
            layout,
            today,
            mark,
            shown_mark: OnceCell::new(),
            order,
            unit,
            currencies: BTreeSet::new(),
            swallowing: Findings::default(),
        })
    }

    /// Gives `take` the rows below the header in batches, each with its line. Meanwhile a second thread reads on.
    pub fn read_all(
        &mut self,
        tick: Tick,
        mut take: impl FnMut(Vec<(usize, Meaning)>),
    ) -> Result<()> {
        let (sender, batches) = mpsc::sync_channel(4);
        let (mut rows, layout, bytes) = (self.table.rows(), self.layout, self.table.bytes());
        let read = move || {
            let mut batch = Vec::new();
            while let Some(row) = rows.next() {
                if row.line >= layout.first_line && !layout.is_header(&row) {
                    batch.push((row.line, self.meaning(&row)));
                }
                if batch.len() == BATCH {
                    sender.send((
                        row.offset,
                        std::mem::replace(&mut batch, Vec::with_capacity(BATCH)),
                    ))?;
                }
            }
            sender.send((bytes, batch))
        };
        thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, read)?;
            batches.into_iter().try_for_each(|(offset, batch)| {
                take(batch);
                tick(offset as u64, bytes as u64)
            })
        })
    }

    fn meaning(&mut self, row: &Row) -> Meaning {
        if let Some(inner) = self.table.row_inside(row) {
            self.swallowing
                .add(|| format!("line {}: a cell holds {}", row.line, text::quoted(inner)));
        }
        let names = [Field::Vin, Field::Stock, Field::Make, Field::Model]
            .map(|field| self.layout.cell(row, field));
        match names {
            _ if is_totals(row, names) => Meaning::Totals,
            _ if row.width() > 3 && row.get(0).contains(' ') && row.filled().count() == 1 => {
                Meaning::Remark
            }
            ["", "", "", ""] => Meaning::Nameless,
            _ => Meaning::Car(self.car(row)),
        }
    }

    fn car(&mut self, row: &Row) -> Result<Car, String> {
        let layout = self.layout;
        if !layout.widths.contains(&row.width()) {
            let (cells, columns) = (text::counted(row.width(), "cell"), layout.headers.len());
            return Err(format!(
                "it has {cells}, where the header has {columns}; a cell that holds a separator \
                 needs quotes"
            ));
        }
        let (mut car, mut problems) = (Car::default(), Vec::new());
        for field in Role::all() {
            let cell = layout.cell(row, field);
            if !cell.is_empty()
                && let Err(error) = self.fill(&mut car, field, cell)
            {
                problems.push(format!("column `{}`: {}", layout.header(field), error.message));
            }
        }
        let beyond = (layout.headers.len()..row.width()).map(|column| (column, unnamed(column)));
        for (column, name) in layout.extra.iter().cloned().chain(beyond) {
            match row.get(column) {
                "" => {}
                _ if column >= layout.headers.len() && self.table.is_delimited() => {
                    problems.push(
                        "it has more cells than the header; a cell that holds a separator needs \
                         quotes"
                            .into(),
                    );
                }
                cell => car.extra.push(name, cell.into()),
            }
        }
        if problems.is_empty() { Ok(car) } else { Err(problems.join("; ")) }
    }

    fn fill(&mut self, car: &mut Car, role: Role, cell: &str) -> Result<()> {
        let problem = |problem: &str| Error::new(format!("{} {problem}", text::quoted(cell)));
        let Role::Field(field) = role else {
            if !is_blank(cell) {
                let unit = Unit::named(cell).ok_or_else(|| problem("is neither mi nor km"))?;
                car.mileage = car.mileage.map(|mileage| Mileage { unit, ..mileage });
            }
            return Ok(());
        };
        let is_kept_aside = match field.slot(car) {
            Slot::Vin(_) => matching::is_ruined(cell),
            Slot::Mileage(_) => {
                ["exempt", "tmu", "unknown"].iter().any(|word| cell.eq_ignore_ascii_case(word))
            }
            _ => false,
        };
        if is_kept_aside {
            car.extra.push(ecow::eco_format!("original {}", field.name()), cell.into());
            return Ok(());
        }
        // Only a database's NULL is no text; a model or a color may well be called `-`.
        let label = || if cell == "NULL" { Ok(Label::default()) } else { cell.parse() };
        match field.slot(car) {
            Slot::Label(slot) | Slot::Location(slot) => *slot = label()?,
            _ if is_blank(cell) => {}
            Slot::Stock(slot) => *slot = label()?,
            Slot::Year(_) | Slot::Day(_) if cell.bytes().all(|byte| b"0-/.: ".contains(&byte)) => {}
            Slot::Year(slot) => {
                let year: Year = cell.trim_end_matches(".0").parse()?;
                *slot = Some(year.possible_on(self.today)?);
            }
            Slot::Vin(_) if is_no_vin(cell) => {}
            Slot::Vin(slot) => *slot = Some(cell.parse::<Vin>()?),
            Slot::Asking(_) | Slot::Money(_) if is_no_price(cell) => {}
            Slot::Asking(slot) => *slot = self.money(cell)?.asked(),
            Slot::Money(slot) => *slot = Some(self.money(cell)?),
            Slot::Mileage(slot) => {
                let number = self.number(cell)?;
                let unit =
                    if number.unit.is_empty() { Some(self.unit) } else { Unit::named(number.unit) };
                let mileage =
                    number.integer().zip(unit).map(|(distance, unit)| Mileage { distance, unit });
                *slot =
                    Some(mileage.ok_or_else(|| problem("is not a whole number of miles or km"))?);
            }
            Slot::Day(slot) => {
                let readings = dates::read(cell);
                let day = readings.in_order(self.order).and_then(Day::new);
                *slot = Some(day.ok_or_else(|| match readings.shows() {
                    Some(_) => problem("is not a date in the order of day and month given"),
                    None => problem("is not a date"),
                })?);
            }
        }
        Ok(())
    }

    fn number<'c>(&self, cell: &'c str) -> Result<Number<'c>> {
        let number = match numbers::read(cell, self.mark) {
            Err(NumberError::Ambiguous) => {
                numbers::read(cell, *self.shown_mark.get_or_init(|| self.decimal_mark()))
            }
            number => number,
        };
        number.map_err(|error| Error::new(format!("{} {error}", text::quoted(cell))))
    }

    fn money(&mut self, cell: &str) -> Result<Money> {
        let number = self.number(cell)?;
        if !number.is_money() {
            return Err(Error::new(format!("{} is not an amount of money", text::quoted(cell))));
        }
        if !matches!(number.unit, "" | "$") && !self.currencies.contains(number.unit) {
            self.currencies.insert(number.unit.into());
        }
        Ok(Money::from_digits(&number.whole, number.fraction, cell)?)
    }

    /// A decimal comma, if the file's other numbers show it and nothing else. A point they show
    /// settles nothing: 8.990 among 8900.50 is still more likely thousands than $8.99.
    fn decimal_mark(&self) -> Option<Mark> {
        let (mut rows, mut shown) = (self.table.rows(), None);
        while let Some(row) = rows.next() {
            for field in [Field::Price, Field::Cost, Field::Mileage] {
                match numbers::read(self.layout.cell(&row, field), None)
                    .ok()
                    .and_then(|number| number.shows)
                {
                    Some(Mark::Point) => return None,
                    mark => shown = shown.or(mark),
                }
            }
        }
        shown
    }
}

/// A label such as `Total` or `12 cars`, with nothing but figures where a car would be named.
fn is_totals(row: &Row, names: [&str; 4]) -> bool {
    fn unit(cell: &str) -> &str {
        cell.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, ',' | '.' | ' '))
    }
    let is_count = |cell: &str| {
        cell.starts_with(|c: char| c.is_ascii_digit())
            && ["car", "cars", "vehicles", "units"]
                .iter()
                .any(|word| unit(cell).eq_ignore_ascii_case(word))
    };
    let is_figure =
        |cell: &&str| unit(cell).is_empty() || is_count(cell) || Row::is_total_label(cell);
    names.iter().all(is_figure) && (row.is_labelled_total() || names.into_iter().any(is_count))
}

fn is_no_vin(cell: &str) -> bool {
    const WORDS: [&str; 7] = ["0", "?", "na", "none", "tbd", "unknown", "no vin"];
    cell.len() < 8 && WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

fn is_no_price(cell: &str) -> bool {
    const WORDS: [&str; 9] =
        ["ask", "call", "contact", "request", "inquire", "enquire", "poa", "tbd", "none"];
    !cell.contains(|c: char| c.is_ascii_digit())
        && (cell.to_lowercase().split([' ', '!']).any(|word| WORDS.contains(&word))
            || cell.trim_matches(['$', ' ']) == "-")
}

/// Day or month first, from the whole column.
fn date_order(table: &Table, layout: &Layout) -> Result<Order> {
    let (mut rows, mut shown, mut doubt) = (table.rows(), None::<(Order, String)>, None);
    let header = layout.header(Field::Acquired);
    let undecided = |problem: String| {
        Error::new(format!("column `{header}` is ambiguous: {problem}"))
            .help("say which comes first, with --dates mdy (month) or --dates dmy (day)")
    };
    while let Some(row) = rows.next().filter(|_| layout.column(Field::Acquired).is_some()) {
        let cell = layout.cell(&row, Field::Acquired);
        let (readings, place) =
            (dates::read(cell), || format!("{} on line {}", text::quoted(cell), row.line));
        match (readings.shows(), &shown) {
            _ if row.line < layout.first_line => {}
            (Some(order), Some((other, first))) if order != *other => {
                return Err(undecided(format!(
                    "{first} and {} have day and month in opposite order",
                    place()
                )));
            }
            (Some(order), None) => shown = Some((order, place())),
            // Only countries that put the day first write dates with points.
            _ if readings.is_ambiguous() && !cell.contains('.') && doubt.is_none() => {
                doubt = Some(place())
            }
            _ => {}
        }
    }
    match (shown, doubt) {
        (Some((order, _)), _) => Ok(order),
        (None, Some(place)) => {
            Err(undecided(format!("{place} may have the day or the month first")))
        }
        (None, None) => Ok(Order::DayFirst),
    }
}
