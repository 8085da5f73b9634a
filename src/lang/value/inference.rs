//! What a column of text holds, judged by all of its cells: numbers, dates, booleans or words.

use super::{Date, Grain, Value, number};
use crate::error::Error;
use crate::text;
use crate::text::dates::{self, Order, Zone};
use crate::text::numbers::{self, Mark, Notation, Numeral};
use ecow::EcoString;
use jiff::civil::{self, Time};

/// How a file writes what one cell alone does not show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conventions {
    pub decimal: Option<Mark>,
    pub dates: Option<Order>,
    /// The user's own habit, for a file that shows none.
    pub usual_dates: Option<Order>,
    /// It gives a year of two digits its century.
    pub today: civil::Date,
}

impl Conventions {
    pub fn or(self, other: Self) -> Self {
        Self { decimal: self.decimal.or(other.decimal), dates: self.dates.or(other.dates), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    Text,
    Boolean,
    /// A spreadsheet's count of days.
    Serial,
    Number(Option<Mark>),
    Date {
        order: Order,
        has_time: bool,
        today: civil::Date,
    },
    /// Months, like `2026-01`.
    Month,
    /// Times of day.
    Time,
}

impl ColumnType {
    /// None for a cell of another type.
    pub fn read(self, cell: &str) -> Option<Value> {
        Some(match self {
            Self::Text => cell.into(),
            Self::Serial => Date::of_day(dates::from_serial(cell)?)?.into(),
            Self::Boolean => boolean(cell)?.into(),
            Self::Number(mark) => number::unrounded(numeral(cell)?.value(mark)?),
            Self::Month => Date::from_iso(cell)?.into(),
            Self::Time => dates::time_of_day(cell)?.into(),
            Self::Date { order, has_time, today } => {
                let date = Date::from_iso(cell).or_else(|| {
                    let readings = dates::read(cell)?;
                    date(readings.in_order(order, today)?, readings)
                })?;
                // Times without offsets all have one spelling, and in a workbook midnight looks like a day.
                match date.grain() {
                    _ if date.has_offset() => date,
                    Grain::Month => date,
                    _ if !has_time => date.at(Grain::Day),
                    Grain::Time if date.has_usual_clock() => date,
                    _ => Date::of_time(date.clock(), None)?,
                }
                .into()
            }
        })
    }
}

/// The day, with any time and offset that were written with it.
pub fn date(day: civil::Date, readings: dates::Readings) -> Option<Date> {
    match readings.time {
        Some(time) => Date::of_time(day.to_datetime(time), readings.offset()),
        None => Date::of_day(day),
    }
}

/// Whether a cell among numbers, dates or booleans says that there is none.
pub fn is_unknown(cell: &str) -> bool {
    const WORDS: [&str; 11] =
        ["n/a", "na", "nan", "null", "#n/a", "#nv", "\\n", "n.a.", "n.a", "n/d", "k.a."];
    cell.len() <= 9
        && !cell.ends_with(|c: char| c.is_ascii_digit())
        && (WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word))
            || cell.chars().all(|c| "-–—/?._ ".contains(c)))
}

/// A number, as long as it is not more likely a name.
pub fn numeral(cell: &str) -> Option<Numeral<'_>> {
    numbers::read(cell).filter(|numeral| numeral.is_number() && numeral.notation != Notation::Code)
}

fn boolean(cell: &str) -> Option<bool> {
    let is = |word: &str| cell.eq_ignore_ascii_case(word);
    (is("true") || is("false")).then(|| is("true"))
}

/// Why a column is text, though it resembles something else.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub cause: Cause,
    /// Names the cell.
    pub problem: String,
    /// `COLUMN` in it stands for the column's name.
    pub cure: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A cell such as `007`, which has its place among the numbers all the same.
    Spelling,
    /// A cell such as `call`.
    Stray,
    /// The cells have no one order.
    Unsettled,
    /// The file is not written as the user said.
    Contradiction,
}

impl Obstacle {
    pub fn error(&self, column: &str) -> Error {
        let problem = format!("column {}: {}", text::quoted(column), self.problem);
        Error::new(problem).help(self.cure.replace("COLUMN", &text::quote_column(column)))
    }
}

/// The first cell of some kind, as a message names it.
#[derive(Default)]
struct Example(Option<(EcoString, usize)>);

impl Example {
    fn note(&mut self, cell: &str, place: usize) {
        self.0.get_or_insert_with(|| (cell.into(), place));
    }

    fn is_some(&self) -> bool {
        self.0.is_some()
    }
}

/// What the cells of one column have shown so far.
#[derive(Default)]
pub struct Evidence {
    /// What a place is called, such as `line`.
    noun: &'static str,
    known: usize,
    booleans: usize,
    months: usize,
    times: usize,
    words: usize,
    word: Example,
    has_several_words: bool,
    numbers: NumberEvidence,
    dates: DateEvidence,
}

#[derive(Default)]
struct NumberEvidence {
    count: usize,
    stray: Example,
    /// By `Mark`.
    marks: [Example; 2],
    is_ambiguous: bool,
    /// `1.200`.
    unsettled: Example,
    /// `1,200`, which has a usual meaning.
    unproven: Example,
    digits: Example,
    signed: Example,
    has_negative: bool,
    unit: EcoString,
    /// One with `unit`, one with another, and one with none.
    units: [Example; 3],
}

#[derive(Default)]
struct DateEvidence {
    count: usize,
    stray: Example,
    /// By `Order`.
    orders: [Example; 2],
    unsettled: Example,
    is_firm: bool,
    has_time: bool,
    /// The first zone that is known only by its name.
    zone: Option<Zone>,
    other_zone: Example,
}

impl Evidence {
    pub fn new(noun: &'static str) -> Self {
        Self { noun, ..Self::default() }
    }

    /// Whether it is plainly words, so that the other cells need not be looked at.
    pub fn is_words(&self) -> bool {
        let words = self.words - self.booleans.max(self.months).max(self.times);
        self.has_several_words && words > 1000 + 4 * (self.known - words)
    }

    /// Counts what `add` adds so many `times`.
    pub fn repeat(&mut self, times: usize, add: impl FnOnce(&mut Self)) {
        fn counts(it: &mut Evidence) -> [&mut usize; 7] {
            [
                &mut it.known,
                &mut it.booleans,
                &mut it.months,
                &mut it.times,
                &mut it.words,
                &mut it.numbers.count,
                &mut it.dates.count,
            ]
        }
        if times == 1 {
            return add(self);
        }
        let before = counts(self).map(|count| *count);
        add(self);
        for (count, before) in counts(self).into_iter().zip(before) {
            *count = before + (*count - before) * times;
        }
    }

    /// `cell` has no outer spaces.
    pub fn add(&mut self, cell: &str, place: usize) {
        // Eight digits may be a date, until one cell is not.
        if let Some(numeral) = numbers::plain(cell).filter(|_| self.dates.stray.is_some()) {
            self.known += 1;
            return self.numbers.add(numeral, cell, place, false);
        } else if is_unknown(cell) {
            return;
        } else if let Some(date) = Date::from_iso(cell) {
            return self.add_iso_date(date, cell, place);
        }
        let has_digit = cell.contains(char::is_numeric);
        let numeral = if has_digit { numeral(cell) } else { None };
        let may_be_date =
            has_digit && (numeral.is_none() || (cell.len() == 8 && !self.dates.stray.is_some()));
        let readings = if may_be_date { dates::read(cell) } else { None };
        if numeral.is_none() && readings.is_none() {
            self.booleans += usize::from(boolean(cell).is_some());
            self.times += usize::from(has_digit && dates::time_of_day(cell).is_some());
            return self.add_word(cell, place);
        }
        self.known += 1;
        match numeral {
            Some(numeral) => self.numbers.add(numeral, cell, place, false),
            None => self.numbers.stray.note(cell, place),
        }
        match readings {
            Some(readings) => self.dates.add(readings, cell, place),
            None => self.dates.stray.note(cell, place),
        }
    }

    fn add_iso_date(&mut self, date: Date, cell: &str, place: usize) {
        if date.grain() == Grain::Month {
            self.months += 1;
            return self.add_word(cell, place);
        }
        self.known += 1;
        self.numbers.stray.note(cell, place);
        self.dates.count += 1;
        self.dates.is_firm = true;
        self.dates.has_time =
            self.dates.has_time || (!date.has_offset() && date.clock().time() != Time::midnight());
    }

    /// A workbook's number as it is shown, whose point never marks thousands.
    pub fn add_number(&mut self, cell: &str, place: usize) {
        match numeral(cell) {
            Some(numeral) if cell.len() != 8 || !cell.bytes().all(|byte| byte.is_ascii_digit()) => {
                self.known += 1;
                self.dates.stray.note(cell, place);
                self.numbers.add(numeral, cell, place, true);
            }
            _ => self.add(cell, place),
        }
    }

    /// Text, whatever it looks like.
    pub fn add_word(&mut self, cell: &str, place: usize) {
        self.known += 1;
        self.words += 1;
        self.has_several_words |= self.word.0.as_ref().is_some_and(|(word, _)| word != cell);
        for example in [&mut self.word, &mut self.numbers.stray, &mut self.dates.stray] {
            example.note(cell, place);
        }
    }

    /// What these columns show, where they agree.
    pub fn conventions<'a>(columns: impl IntoIterator<Item = &'a Self>) -> Conventions {
        let columns: Vec<_> = columns.into_iter().collect();
        let has = |count: fn(&Self) -> usize, example: &dyn Fn(&Self) -> &Example| {
            columns.iter().any(|it| it.is_mostly(count(it)) && example(it).is_some())
        };
        let marks = [0, 1].map(|at| has(|it| it.numbers.count, &|it| &it.numbers.marks[at]));
        let is_dated = |it: &Self| if it.dates.is_firm { it.dates.count } else { 0 };
        let orders = [0, 1].map(|at| has(is_dated, &|it| &it.dates.orders[at]));
        Conventions {
            decimal: only(marks, [Mark::Point, Mark::Comma]),
            dates: only(orders, [Order::DayFirst, Order::MonthFirst]),
            ..Conventions::default()
        }
    }

    /// Whether it has a cell that could be read in two ways, and nothing so far to choose by.
    pub fn is_unsettled(&self, given: Conventions, file: Conventions) -> bool {
        (self.numbers.is_ambiguous && self.mark(given, file).is_none())
            || self.order(Conventions { usual_dates: None, ..given }, file).is_err()
    }

    fn is_mostly(&self, count: usize) -> bool {
        let has_one_word = !self.has_several_words && count + self.words == self.known;
        count > 0 && (count * 2 >= self.known || has_one_word)
    }

    /// The column's own decimal mark comes before that of its `file`.
    pub fn mark(&self, given: Conventions, file: Conventions) -> Option<Mark> {
        match self.numbers.marks.each_ref().map(Example::is_some) {
            [false, false] => given.decimal.or(file.decimal),
            shown => given.decimal.or(only(shown, [Mark::Point, Mark::Comma])),
        }
    }

    pub fn order(&self, given: Conventions, file: Conventions) -> Result<Order, Obstacle> {
        const CURE: &str = "say which comes first, with --dates mdy (month) or --dates dmy (day) \
                            where the file is read";
        let DateEvidence { orders: [day, month], unsettled, .. } = &self.dates;
        let problem = match (given.dates, day.is_some(), month.is_some()) {
            (Some(order), ..) => return Ok(order),
            (_, true, true) => {
                let cells = format!("{} and {}", self.name(day), self.name(month));
                let problem = format!("{cells} have day and month in opposite order");
                let cure = "write the dates in one way";
                return Err(Obstacle { cause: Cause::Unsettled, problem, cure });
            }
            (_, true, _) => return Ok(Order::DayFirst),
            (_, _, true) => return Ok(Order::MonthFirst),
            _ if !unsettled.is_some() => return Ok(Order::DayFirst),
            _ => format!("{} may have the day or the month first", self.name(unsettled)),
        };
        file.dates.or(given.usual_dates).ok_or(Obstacle {
            cause: Cause::Unsettled,
            problem,
            cure: CURE,
        })
    }

    /// What the column resembles, and what keeps it from being that. Where `needs_proof`, even
    /// `1,200` is unsettled.
    pub fn judge(
        &self,
        given: Conventions,
        file: Conventions,
        needs_proof: bool,
    ) -> (ColumnType, Option<Obstacle>) {
        let DateEvidence { count, is_firm, has_time, .. } = self.dates;
        let is_expected = count == self.known
            && (given.dates.is_some() || (file.dates.is_some() && self.numbers.count == 0));
        if self.is_mostly(count) && (is_firm || is_expected) {
            let order = self.order(given, file);
            let likely = *order.as_ref().unwrap_or(&Order::DayFirst);
            let kind = ColumnType::Date { order: likely, has_time, today: given.today };
            (kind, order.err().or_else(|| self.date_obstacle(given, likely)))
        } else if self.is_mostly(self.numbers.count) {
            let mark = self.mark(given, file);
            (ColumnType::Number(mark), self.number_obstacle(given, mark, needs_proof))
        } else {
            let kinds = [
                (self.booleans, ColumnType::Boolean),
                (self.months, ColumnType::Month),
                (self.times, ColumnType::Time),
            ];
            let kind = kinds.into_iter().find(|&(count, _)| count > 0 && count == self.known);
            (kind.map_or(ColumnType::Text, |(_, kind)| kind), None)
        }
    }

    fn date_obstacle(&self, given: Conventions, order: Order) -> Option<Obstacle> {
        let DateEvidence { stray, orders, other_zone, .. } = &self.dates;
        let contradiction = given.dates.and_then(|order| {
            let what = ["is not day-first", "is not month-first"][order as usize];
            let cure = "leave out --dates, or keep the column as it is with --text COLUMN";
            self.obstacle(Cause::Contradiction, &orders[1 - order as usize], what, cure)
        });
        let cure = [
            "read the dates with `with COLUMN (date parse COLUMN --dates dmy --default nothing)`",
            "read the dates with `with COLUMN (date parse COLUMN --dates mdy --default nothing)`",
        ][order as usize];
        contradiction.or_else(|| self.obstacle(Cause::Stray, stray, "is not a date", cure)).or_else(
            || {
                let cure = "write each zone as its offset from UTC, such as +05:30";
                self.obstacle(
                    Cause::Unsettled,
                    other_zone,
                    "names another time zone, whose offset is not known",
                    cure,
                )
            },
        )
    }

    fn number_obstacle(
        &self,
        given: Conventions,
        mark: Option<Mark>,
        needs_proof: bool,
    ) -> Option<Obstacle> {
        const READ: &str = "read the numbers with `with COLUMN (number COLUMN --default nothing)`";
        const SETTLE: &str = "say which with --decimal point or --decimal comma, where the file is \
                              read or after `number`";
        let NumberEvidence { stray, marks, units, digits, .. } = &self.numbers;
        let none = Example::default();
        let when = |is_so: bool, example| if is_so { example } else { &none };
        let is_clean = !stray.is_some() && !digits.is_some();
        let other = given.decimal.map_or(&none, |mark| when(is_clean, &marks[1 - mark as usize]));
        let mixed = when(marks[0].is_some(), &marks[1]);
        let unproven = when(needs_proof && !stray.is_some(), &self.numbers.unproven);
        let doubt =
            if self.numbers.unsettled.is_some() { &self.numbers.unsettled } else { unproven };
        let bare = when(self.numbers.unit == "%", &units[2]);
        let other_unit = format!("has another unit than {}", self.name(&units[0]));
        let other_mark = format!("has another decimal mark than {}", self.name(&marks[0]));
        let leave_out = "leave out --decimal, or keep the column as it is with --text COLUMN";
        let signed = when(!self.numbers.has_negative, &self.numbers.signed);
        let lost = "would lose its spelling as a number";
        [
            (
                Cause::Contradiction,
                other,
                "has another decimal mark than --decimal says",
                leave_out,
            ),
            (
                Cause::Unsettled,
                when(mark.is_none(), doubt),
                "may have thousands or decimals",
                SETTLE,
            ),
            (Cause::Unsettled, &units[1], &other_unit, READ),
            (Cause::Unsettled, bare, &other_unit, READ),
            (Cause::Stray, stray, "is not a number", READ),
            (Cause::Spelling, mixed, &other_mark, READ),
            (Cause::Spelling, digits, lost, READ),
            (Cause::Spelling, signed, lost, READ),
        ]
        .into_iter()
        .find_map(|(cause, example, what, cure)| self.obstacle(cause, example, what, cure))
    }

    fn obstacle(
        &self,
        cause: Cause,
        example: &Example,
        what: &str,
        cure: &'static str,
    ) -> Option<Obstacle> {
        example.is_some().then(|| Obstacle {
            cause,
            problem: format!("{} {what}", self.name(example)),
            cure,
        })
    }

    fn name(&self, example: &Example) -> String {
        let name = |(cell, place): &(EcoString, usize)| {
            format!("{} in {} {place}", text::quoted(cell), self.noun)
        };
        example.0.as_ref().map(name).unwrap_or_default()
    }
}

fn only<T: Copy>(is_shown: [bool; 2], choices: [T; 2]) -> Option<T> {
    (is_shown[0] != is_shown[1]).then(|| choices[usize::from(is_shown[1])])
}

impl NumberEvidence {
    #[inline(always)]
    fn add(&mut self, numeral: Numeral, cell: &str, place: usize, is_exact: bool) {
        self.count += 1;
        self.is_ambiguous |= !is_exact && numeral.is_ambiguous() && numeral.amount(None).is_none();
        match numeral.shows() {
            _ if is_exact => {}
            Some(mark) => self.marks[mark as usize].note(cell, place),
            None if !numeral.is_ambiguous() => {}
            None if numeral.value(None).is_none() => self.unsettled.note(cell, place),
            None if numeral.unit.is_empty() => self.unproven.note(cell, place),
            None => {}
        }
        match numeral.notation {
            Notation::Digits => self.digits.note(cell, place),
            Notation::Signed => self.signed.note(cell, place),
            _ => self.has_negative |= cell.starts_with(['-', '−']),
        }
        if numeral.unit.is_empty() {
            if cell != "0" {
                self.units[2].note(cell, place);
            }
        } else if self.unit.is_empty() {
            self.unit = numeral.unit.into();
            self.units[0].note(cell, place);
        } else if self.unit != numeral.unit {
            self.units[1].note(cell, place);
        }
    }
}

impl DateEvidence {
    fn add(&mut self, readings: dates::Readings, cell: &str, place: usize) {
        self.count += 1;
        self.is_firm |= !readings.is_loose;
        self.has_time |= readings.offset().is_none()
            && readings.time.is_some_and(|time| time != Time::midnight());
        match readings.shows() {
            Some(order) => self.orders[order as usize].note(cell, place),
            None if readings.is_ambiguous() && !readings.is_dotted => {
                self.unsettled.note(cell, place)
            }
            None => {}
        }
        if let Some(zone @ Zone::Named(_)) = readings.zone
            && zone != *self.zone.get_or_insert(zone)
        {
            self.other_zone.note(cell, place);
        }
    }
}
