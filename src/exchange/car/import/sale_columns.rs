//! Finding the price and the date in a file of past sales.

use super::conventions;
use super::layout::{Layout, SaleColumns};
use super::role::unaccented;
use super::survey::Survey;
use crate::domain::lot::Field;
use crate::error::{Error, Result};
use crate::text;

/// Headers in the form of `About::headers`.
const PRICES: &str = "soldfor soldprice saleprice salesprice pricesold saleamount soldamount";
const DATES: &str = "saledate solddate datesold soldon dateofsale salesdate dealdate sold";

fn column(layout: &Layout, headers: &str) -> Option<usize> {
    let names: Vec<_> = layout.header.names.iter().map(|name| unaccented(name)).collect();
    headers.split(' ').find_map(|header| names.iter().position(|name| name == header))
}

/// A file with no column of its own for the sale price has it as the price.
fn price_column(layout: &Layout) -> Option<usize> {
    column(layout, PRICES).or(layout.column(Field::Price))
}

pub fn find(survey: &Survey, layout: &Layout) -> Result<SaleColumns> {
    let missing = |what: &str, advice: &str| {
        let help = format!("{advice}; its columns are {}", layout.header.listed());
        Error::new(format!("it has no column for the {what}")).help(text::visible_lines(&help))
    };
    let date = column(layout, DATES).or_else(|| column(layout, "date"));
    let date = date.ok_or_else(|| missing("date of sale", "head that column `Sale Date`"))?;
    let price = price_column(layout)
        .ok_or_else(|| missing("sale price", "name one as in --map price=HEADER"))?;
    let order = match survey.options.settings.dates {
        Some(order) => order,
        None => conventions::date_order(survey.table, survey.header, date)?,
    };
    Ok(SaleColumns { price, date, order })
}

/// For a file that is being taken as stock, though it tells of sales.
pub fn warning(survey: &Survey, layout: &Layout) -> Option<String> {
    let date = column(layout, DATES)?;
    let price = price_column(layout)?;
    let is_date = |cell: &str| cell.len() >= 5 && cell.contains(|c| matches!(c, '1'..='9'));
    let names = &layout.header.names;
    survey.any_row(usize::MAX, |row| is_date(row.get(date))).then(|| {
        format!(
            "`{}` and `{}` look like past sales, but the rows count as stock; if they are sales, \
             `undo` any import and add --sales",
            text::visible(&names[date]),
            text::visible(&names[price])
        )
    })
}
