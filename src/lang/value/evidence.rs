//! Infers the type of a column of text from all its cells: numbers, dates, booleans or words.
//!
//! Each batch of a file gathers its own evidence, and the batches are merged in order.

use super::inference::{
    Cause, ColumnType, Conventions, Obstacle, ParsedCell, boolean, is_unknown, quantity,
};
use super::{Date, Grain};
use crate::text;
use crate::text::dates::{self, Order, Zone};
use crate::text::numbers::{self, DecimalMark, Digits, Notation, Numeral};
use ecow::EcoString;
use jiff::civil::Time;

/// The first cell of some kind and its position in the file, kept for a message to quote.
#[derive(Default)]
struct Example(Option<(EcoString, usize)>);

impl Example {
    fn note(&mut self, cell: &str, place: usize) {
        self.0.get_or_insert_with(|| (cell.into(), place));
    }

    fn is_some(&self) -> bool {
        self.0.is_some()
    }

    fn merge(&mut self, later: Self) {
        self.0 = self.0.take().or(later.0);
    }

    fn cell(&self) -> Option<&str> {
        self.0.as_ref().map(|(cell, _)| cell.as_str())
    }
}

/// What the cells of one column have shown so far.
#[derive(Default)]
pub struct Evidence {
    /// The word that messages use for a cell's position, such as `line`.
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
    /// A cell that proves each decimal mark, indexed by `DecimalMark`.
    marks: [Example; 2],
    /// Whether some cell's value depends on the decimal mark.
    has_two_readings: bool,
    /// Whether some cell with two readings has no usual reading, even as an amount.
    is_ambiguous: bool,
    /// Whether some cell has a unit that is neither a currency nor a percent sign.
    has_measure: bool,
    /// A bit from `sort_of` for each sort of plain number seen so far. Another number of the same
    /// sort adds no evidence.
    familiar: u8,
    /// A cell such as `1.200`, which has two readings and no usual meaning.
    unsettled: Example,
    /// A cell such as `1,200`, which has two readings and a usual meaning.
    unproven: Example,
    digits: Example,
    signed: Example,
    has_negative: bool,
    unit: EcoString,
    /// In order: a cell with `unit`, a cell with a different unit, and a cell with no unit.
    units: [Example; 3],
}

#[derive(Default)]
struct DateEvidence {
    count: usize,
    stray: Example,
    /// A cell that proves each order of day and month, indexed by `Order`.
    orders: [Example; 2],
    unsettled: Example,
    is_firm: bool,
    has_time: bool,
    /// Whether some cell's date depends on the order of day and month.
    has_two_readings: bool,
    unknown_zone: Example,
}

impl Evidence {
    pub fn new(noun: &'static str) -> Self {
        Self { noun, ..Self::default() }
    }

    /// Whether the column is so clearly words that its remaining cells need not be examined.
    pub fn is_words(&self) -> bool {
        let words = self.words - self.booleans.max(self.months).max(self.times);
        self.has_several_words && words > 1000 + 4 * (self.known - words)
    }

    /// Calls `add` once, and counts the cell that it adds as `times` cells.
    #[inline(always)]
    pub fn repeat<T>(&mut self, times: usize, add: impl FnOnce(&mut Self) -> T) -> T {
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
        let result = add(self);
        for (count, before) in counts(self).into_iter().zip(before) {
            *count = before + (*count - before) * times;
        }
        result
    }

    /// Adds the evidence of the rows that follow. Once `is_words` is true, later rows change
    /// nothing.
    pub fn merge(&mut self, later: Self) {
        if self.is_words() {
            return;
        }
        self.known += later.known;
        self.booleans += later.booleans;
        self.months += later.months;
        self.times += later.times;
        self.words += later.words;
        self.has_several_words |= later.has_several_words
            || self.word.cell().zip(later.word.cell()).is_some_and(|(a, b)| a != b);
        self.word.merge(later.word);
        self.numbers.merge(later.numbers);
        self.dates.merge(later.dates);
    }

    /// Counts a plain number `times` times, if the column has had a number of its sort. Otherwise
    /// counts nothing and returns false.
    #[inline(always)]
    pub fn add_familiar(&mut self, digits: Digits, times: usize) -> bool {
        let is_familiar = self.numbers.familiar & sort_of(digits) != 0;
        if is_familiar {
            self.known += times;
            self.numbers.count += times;
        }
        is_familiar
    }

    /// Adds a cell, and returns what it spells. `cell` must be trimmed, and `place` is its position
    /// for messages.
    #[inline]
    pub fn add<'a>(&mut self, cell: &'a str, place: usize) -> ParsedCell<'a> {
        if let Some(date) = Date::from_iso(cell) {
            self.add_iso_date(date, cell, place);
            return ParsedCell::Iso(date);
        } else if is_unknown(cell) {
            return ParsedCell::Other;
        }
        let has_digit = cell.bytes().any(|byte| byte.is_ascii_digit())
            || (!cell.is_ascii() && cell.contains(char::is_numeric));
        // If the column has had a definite date and no number so far, try dates first.
        let is_dated = self.dates.is_firm && self.numbers.count == 0;
        let early = if has_digit && is_dated && cell.len() != 8 { dates::read(cell) } else { None };
        let numeral = if has_digit && early.is_none() { quantity(cell) } else { None };
        // Eight digits may be a date such as `20260131`, until some cell proves not to be a date.
        let may_be_date =
            has_digit && (numeral.is_none() || (cell.len() == 8 && !self.dates.stray.is_some()));
        let readings = early.or_else(|| if may_be_date { dates::read(cell) } else { None });
        if numeral.is_none() && readings.is_none() {
            self.booleans += usize::from(boolean(cell).is_some());
            self.times += usize::from(has_digit && dates::time_of_day(cell).is_some());
            self.months += usize::from(has_digit && dates::month(cell).is_some());
            self.add_word(cell, place);
            return ParsedCell::Other;
        }
        self.known += 1;
        match readings {
            Some(readings) => self.dates.add(readings, cell, place),
            None => self.dates.stray.note(cell, place),
        }
        let Some(numeral) = numeral else {
            self.numbers.stray.note(cell, place);
            return readings.map_or(ParsedCell::Other, ParsedCell::Written);
        };
        self.numbers.add(numeral, cell, place, false);
        if numeral.notation == Notation::Plain && self.dates.stray.is_some() {
            self.numbers.familiar |= numbers::digits(cell.as_bytes())
                .filter(|it| !it.may_be_thousands)
                .map_or(0, sort_of);
        }
        ParsedCell::Number(numeral)
    }

    #[inline]
    fn add_iso_date(&mut self, date: Date, cell: &str, place: usize) {
        if date.grain() == Grain::Month {
            self.months += 1;
            return self.add_word(cell, place);
        }
        self.known += 1;
        self.numbers.stray.note(cell, place);
        self.dates.count += 1;
        self.dates.is_firm = true;
        self.dates.has_time = self.dates.has_time
            || (date.grain() == Grain::Time
                && !date.has_offset()
                && date.clock().time() != Time::midnight());
    }

    /// Adds a workbook's numeric cell, given as it is displayed. Its point never marks thousands.
    pub fn add_number(&mut self, cell: &str, place: usize) {
        match quantity(cell) {
            Some(numeral) if cell.len() != 8 || !cell.bytes().all(|byte| byte.is_ascii_digit()) => {
                self.known += 1;
                self.dates.stray.note(cell, place);
                self.numbers.add(numeral, cell, place, true);
            }
            _ => _ = self.add(cell, place),
        }
    }

    /// Adds a cell as text, whatever it looks like.
    pub fn add_word(&mut self, cell: &str, place: usize) {
        self.known += 1;
        self.words += 1;
        self.has_several_words |= self.word.0.as_ref().is_some_and(|(word, _)| word != cell);
        for example in [&mut self.word, &mut self.numbers.stray, &mut self.dates.stray] {
            example.note(cell, place);
        }
    }

    /// The decimal mark and date order that these columns prove. Each is None if no column proves
    /// it, or if the columns disagree.
    pub fn conventions<'a>(columns: impl IntoIterator<Item = &'a Self>) -> Conventions {
        let columns: Vec<_> = columns.into_iter().collect();
        let has = |count: fn(&Self) -> usize, example: &dyn Fn(&Self) -> &Example| {
            columns.iter().any(|it| it.is_mostly(count(it)) && example(it).is_some())
        };
        let marks = [0, 1].map(|at| has(|it| it.numbers.count, &|it| &it.numbers.marks[at]));
        let is_dated = |it: &Self| if it.dates.is_firm { it.dates.count } else { 0 };
        let orders = [0, 1].map(|at| has(is_dated, &|it| &it.dates.orders[at]));
        Conventions {
            decimal: only(marks, [DecimalMark::Point, DecimalMark::Comma]),
            dates: only(orders, [Order::DayFirst, Order::MonthFirst]),
            ..Conventions::default()
        }
    }

    /// Whether some cell can be read in two ways, and nothing so far decides between them.
    pub fn is_unsettled(&self, given: Conventions, file: Conventions) -> bool {
        (self.numbers.is_ambiguous && self.mark(given, file).is_none())
            || self.order(Conventions { usual_dates: None, ..given }, file).is_err()
    }

    /// Whether the file's other columns may affect how this column is read.
    pub fn depends_on_file(&self) -> bool {
        let is_open = |shown: &[Example; 2]| !shown.iter().any(Example::is_some);
        let DateEvidence { count, is_firm, orders, unsettled, has_two_readings, .. } = &self.dates;
        (self.is_mostly(self.numbers.count)
            && self.numbers.has_two_readings
            && is_open(&self.numbers.marks))
            || (self.is_mostly(*count)
                && ((*has_two_readings && unsettled.is_some() && is_open(orders))
                    || (!is_firm && self.numbers.count == 0)))
    }

    /// Whether this column's cells have the same values under both types.
    pub fn reads_alike(&self, one: ColumnType, other: ColumnType) -> bool {
        match (one, other) {
            (ColumnType::Number(_), ColumnType::Number(_)) => {
                one == other || !self.numbers.has_two_readings
            }
            _ => one == other,
        }
    }

    /// The currency or unit of the column's numbers, if any.
    pub fn unit(&self) -> Option<&str> {
        Some(self.numbers.unit.as_str()).filter(|unit| !unit.is_empty())
    }

    fn is_mostly(&self, count: usize) -> bool {
        let has_one_word = !self.has_several_words && count + self.words == self.known;
        count > 0 && (count * 2 >= self.known || has_one_word)
    }

    /// The decimal mark to read the column with. The mark `given` by the user comes first, then the
    /// column's own. The mark of the `file` is used only if the column shows none.
    pub fn mark(&self, given: Conventions, file: Conventions) -> Option<DecimalMark> {
        match self.numbers.marks.each_ref().map(Example::is_some) {
            [false, false] => given.decimal.or(file.decimal),
            shown => given.decimal.or(only(shown, [DecimalMark::Point, DecimalMark::Comma])),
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

    /// Returns the type that the column resembles, and any obstacle to giving it that type. With
    /// `needs_proof`, even a cell with a usual meaning, such as `1,200`, counts as unsettled.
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
        } else if self.is_mostly(self.numbers.count) && !self.numbers.has_mixed_measures() {
            let mark = self.mark(given, file);
            (ColumnType::Number(mark), self.number_obstacle(given, mark, needs_proof))
        } else {
            let kinds = [
                (self.booleans, ColumnType::Boolean),
                (self.months, ColumnType::Month { today: given.today }),
                (self.times, ColumnType::Time),
            ];
            let kind = kinds.into_iter().find(|&(count, _)| count > 0 && count == self.known);
            (kind.map_or(ColumnType::Text, |(_, kind)| kind), None)
        }
    }

    fn date_obstacle(&self, given: Conventions, order: Order) -> Option<Obstacle> {
        let DateEvidence { stray, orders, unknown_zone, .. } = &self.dates;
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
                let cure = "put the offset from UTC in place of its letters, as in `with COLUMN (date parse (replace COLUMN \"IST\" \"+05:30\"))`";
                self.obstacle(Cause::Unsettled, unknown_zone, "names a time zone whose offset is not known", cure)
            },
        )
    }

    fn number_obstacle(
        &self,
        given: Conventions,
        mark: Option<DecimalMark>,
        needs_proof: bool,
    ) -> Option<Obstacle> {
        const READ: &str = "read the numbers with `with COLUMN (number COLUMN --default nothing)`";
        const READ_COMMAS: &str =
            "read the numbers with `with COLUMN (number COLUMN --decimal comma --default nothing)`";
        const CONVERT: &str = "convert the cells to one unit before you add or compare them; `number \
                               COLUMN` gives each figure without its unit";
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
        // If the stray cell has digits, as `30.00 DR` does, advising `--default nothing` would drop
        // an amount.
        let has_amount =
            stray.0.as_ref().is_some_and(|(cell, _)| cell.contains(|c: char| c.is_ascii_digit()));
        let mend = if has_amount {
            "mend such cells with `replace`, and read the numbers with `with COLUMN (number COLUMN)`"
        } else if mark == Some(DecimalMark::Comma) {
            READ_COMMAS
        } else {
            READ
        };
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
            (Cause::Unsettled, &units[1], &other_unit, CONVERT),
            (Cause::Unsettled, bare, &other_unit, CONVERT),
            (Cause::Stray, stray, "is not a number", mend),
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

/// The bit for a plain number's sort: whether it has a fraction, is negative, or is zero. Numbers
/// of one sort all give the same evidence about their column.
#[inline(always)]
fn sort_of(digits: Digits) -> u8 {
    1 << (u8::from(digits.places > 0)
        | u8::from(digits.digits < 0) << 1
        | u8::from(digits.digits == 0) << 2)
}

impl NumberEvidence {
    /// Whether a unit of measure appears beside another unit or a bare number, as with `2 door`
    /// beside `4 cyl` or `5`. Such a column is text.
    fn has_mixed_measures(&self) -> bool {
        self.has_measure && (self.units[1].is_some() || self.units[2].is_some())
    }

    fn merge(&mut self, later: Self) {
        let Self {
            count,
            stray,
            marks,
            has_two_readings,
            is_ambiguous,
            has_measure,
            familiar: _,
            unsettled,
            unproven,
            digits,
            signed,
            has_negative,
            unit,
            units: [first, other, bare],
        } = later;
        self.count += count;
        self.has_two_readings |= has_two_readings;
        self.is_ambiguous |= is_ambiguous;
        self.has_measure |= has_measure;
        self.has_negative |= has_negative;
        if self.unit.is_empty() {
            (self.unit, self.units[0]) = (unit, first);
        } else if self.unit != unit {
            self.units[1].merge(first);
        }
        self.units[1].merge(other);
        self.units[2].merge(bare);
        self.marks.iter_mut().zip(marks).for_each(|(own, later)| own.merge(later));
        self.stray.merge(stray);
        self.unsettled.merge(unsettled);
        self.unproven.merge(unproven);
        self.digits.merge(digits);
        self.signed.merge(signed);
    }

    #[inline(always)]
    fn add(&mut self, numeral: Numeral, cell: &str, place: usize, is_exact: bool) {
        self.count += 1;
        if !is_exact && numeral.is_ambiguous() {
            self.has_two_readings = true;
            self.is_ambiguous |= numeral.amount(None).is_none();
        }
        match numeral.shows() {
            _ if is_exact => {}
            Some(mark) => self.marks[mark as usize].note(cell, place),
            None if !numeral.is_ambiguous() => {}
            None if numeral.value(None).is_none() => self.unsettled.note(cell, place),
            None if numeral.unit.is_empty() || !numeral.is_number() => {
                self.unproven.note(cell, place)
            }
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
            self.has_measure |= !numeral.is_number();
            self.units[0].note(cell, place);
        } else if self.unit != numeral.unit {
            self.units[1].note(cell, place);
            self.has_measure |= !numeral.is_number();
        }
    }
}

impl DateEvidence {
    fn add(&mut self, readings: dates::Readings, cell: &str, place: usize) {
        self.count += 1;
        self.is_firm |= !readings.is_loose;
        self.has_time |= readings.offset().is_none()
            && readings.time.is_some_and(|time| time != Time::midnight());
        self.has_two_readings |= readings.is_ambiguous();
        match readings.shows() {
            Some(order) => self.orders[order as usize].note(cell, place),
            None if readings.is_ambiguous() && !readings.is_dotted => {
                self.unsettled.note(cell, place)
            }
            None => {}
        }
        if readings.zone == Some(Zone::Unknown) {
            self.unknown_zone.note(cell, place);
        }
    }

    fn merge(&mut self, later: Self) {
        let Self {
            count,
            stray,
            orders,
            unsettled,
            is_firm,
            has_time,
            has_two_readings,
            unknown_zone,
        } = later;
        self.has_time |= has_time;
        self.count += count;
        self.is_firm |= is_firm;
        self.has_two_readings |= has_two_readings;
        self.orders.iter_mut().zip(orders).for_each(|(own, later)| own.merge(later));
        self.stray.merge(stray);
        self.unsettled.merge(unsettled);
        self.unknown_zone.merge(unknown_zone);
    }
}
