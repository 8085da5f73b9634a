//! Tells whether a row says that its car has been sold.

use super::layout::FeedLayout;
use super::role::{self, SalePart, unaccented};
use super::survey::FeedSurvey;
use crate::domain::lot::{Day, Field};
use crate::formats::BatchRow;
use crate::text::dates::{self, Order};

const SOLD: &str = "sold soldout delivered verkauft vendu vendido venduto verkocht";
/// These words mean "sold" only in a file of sales, or under a header such as `Sold`.
const DONE: &str = "yes y true 1 x ja oui si sim closed complete completed final finalized funded \
                    paid booked posted retail wholesale cash financed leased";
const UNSOLD: &str = "available instock unsold notsold nosale forsale onlot listed active pending \
                      salepending reserved hold onhold cancelled canceled void voided returned \
                      unwound lost quote open no n false 0 nein non nao verfugbar disponible";

fn is_among(words: &str, plain: &str) -> bool {
    words.split(' ').any(|word| word == plain)
}

fn says_sold(cell: &str) -> bool {
    (4..10).contains(&cell.len())
        && ["sold", "sold!", "verkauft"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

#[derive(Default)]
pub struct StatusColumn {
    /// A column of words such as `Sold` and `Available`, or a column of yes and no under the header
    /// `Sold`.
    column: Option<usize>,
    is_answer: bool,
    /// Whether some row has `Sold` in `column`. If so, an unknown word there means "not sold".
    has_sold: bool,
    date: Option<usize>,
    /// The other columns in which a feed may write `SOLD` in place of a value.
    others: Vec<usize>,
}

impl StatusColumn {
    pub fn new(survey: &FeedSurvey, layout: &FeedLayout) -> Self {
        let (header, settings) = (survey.header, &survey.options.settings);
        if header.is_export && !survey.options.are_sales {
            return Self::default();
        }
        let is_sure = |&column: &usize| {
            settings.maps(SalePart::Day.into()) || role::is_usual(&header.names[column])
        };
        let is_answer =
            |name: &String| matches!(&*unaccented(name), "sold" | "issold" | "verkauft");
        let answer =
            header.names.iter().position(is_answer).filter(|_| !settings.ignores(SalePart::Day));
        let date = layout.column(SalePart::Day).filter(is_sure).or(answer);
        if settings.ignores(SalePart::Status) {
            return Self { date, ..Self::default() };
        }
        let column = layout.column(SalePart::Status).or(answer);
        let has_sold = |column| survey.rows().any(|row| says_sold(row.get(column)));
        let others =
            layout.extra.iter().map(|(column, _)| *column).chain(layout.column(Field::Price));
        Self {
            column,
            is_answer: column == answer,
            has_sold: column.is_some_and(has_sold),
            date,
            others: others.collect(),
        }
    }

    /// The row's status, if that status says the car was not sold.
    pub fn denial<'r>(&self, row: BatchRow<'r>) -> Option<&'r str> {
        let cell = row.get(self.column?);
        let plain = unaccented(cell);
        let is_other = self.has_sold
            && !plain.is_empty()
            && !plain.starts_with("sold")
            && !is_among(SOLD, &plain)
            && !is_among(DONE, &plain);
        (is_among(UNSOLD, &plain) || is_other).then_some(cell)
    }

    pub fn is_sold(&self, row: BatchRow, today: Day) -> bool {
        let word = self.column.map(|column| unaccented(row.get(column))).unwrap_or_default();
        let has_date = |column| {
            let cell = row.cell(column).value;
            let readings = dates::read(cell);
            let days = [Order::DayFirst, Order::MonthFirst]
                .map(|order| readings?.in_order(order, today.date()));
            let mut days = days.into_iter().chain([dates::from_serial(cell)]).flatten();
            days.any(|day| day.year() > 1970 && Day::new(day).is_some_and(|day| day <= today))
        };
        let is_said = !word.is_empty()
            && (word.starts_with("sold")
                || is_among(SOLD, &word)
                || (self.is_answer && is_among(DONE, &word)));
        is_said
            || self.others.iter().any(|&column| says_sold(row.get(column)))
            || (self.date.is_some_and(has_date) && !is_among(UNSOLD, &word))
    }
}
