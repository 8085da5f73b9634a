//! Checks the currency of a feed's amounts, which a cell, its header or a `Currency` column may
//! name.

use super::blanks::is_unknown;
use super::layout::FeedLayout;
use super::options::ImportOptions;
use super::role::{ColumnRole, split_currency, unaccented};
use crate::domain::NameKey;
use crate::domain::lot::{Car, Currency, Dealer};
use crate::error::{Error, Result};
use crate::formats::BatchRow;
use crate::state::{Ledger, RecordKind, State};
use crate::text;

/// The headers of a column that gives the currency of each row.
const HEADERS: [&str; 9] =
    ["currencycode", "currency", "curr", "ccy", "wahrung", "devise", "moneda", "moeda", "valuta"];

/// The places outside a column's own cells that may name the currency of its amounts.
#[derive(Clone, Copy, Default)]
struct ColumnMarks {
    in_header: Option<Currency>,
    currency_column: Option<usize>,
}

/// Checks that a feed's amounts are in the lot's currency, and records the currencies they name.
pub struct Currencies {
    lot: Option<Currency>,
    /// One entry for each column of the feed.
    columns: Vec<ColumnMarks>,
    /// The spellings that have been accepted, so that each is looked up only once.
    accepted: Vec<String>,
    /// Each currency that the feed names, with the place where it is first named.
    named: Vec<(Currency, String)>,
}

impl Currencies {
    /// Fails if the header of a column of amounts names a currency other than the lot's.
    pub fn new(layout: &FeedLayout, options: &ImportOptions) -> Result<Self> {
        let lot = options.currency;
        let names = &layout.header.names;
        let mut columns = vec![ColumnMarks::default(); names.len()];
        for &(role, column) in layout.taken.iter().filter(|(role, _)| role.is_money()) {
            let in_header = split_currency(&names[column]).map(|(_, currency)| currency);
            if let Some((own, lot)) = in_header.zip(lot).filter(|&(own, lot)| !own.fits(lot)) {
                let header = text::quoted(&names[column]);
                let otherwise = match options.settings.maps(role) {
                    true => "name another column with --map".into(),
                    false => format!("do without them by adding --ignore {}", role.name()),
                };
                return Err(Error::new(format!("the column {header} {}", is_foreign(own, lot)))
                    .help(format!("convert its amounts first, or {otherwise}")));
            }
            let currency_column = currency_column(names, role, column);
            columns[column] = ColumnMarks { in_header, currency_column };
        }
        Ok(Self { lot, columns, accepted: Vec::new(), named: Vec::new() })
    }

    /// Checks the amount in a column of a row. `mark` is the sign or code in its cell, or empty.
    pub fn check(&mut self, row: BatchRow, column: usize, mark: &str) -> Result<()> {
        let ColumnMarks { in_header, currency_column } = self.columns[column];
        if let Some(currency) = in_header {
            self.note(currency, || "the header".into());
        }
        let beside = currency_column.map_or("", |column| row.get(column));
        for mark in [mark, beside] {
            if mark.is_empty() || self.accepted.iter().any(|known| known == mark) {
                continue;
            }
            if !is_unknown(mark) {
                let currency: Currency = mark.parse()?;
                if let Some(lot) = self.lot.filter(|&lot| !currency.fits(lot)) {
                    let amount = text::quoted(row.get(column));
                    return Err(Error::new(format!("{amount} {}", is_foreign(currency, lot))));
                }
                self.note(currency, || row.place().to_string());
            }
            self.accepted.push(mark.into());
        }
        Ok(())
    }

    fn note(&mut self, currency: Currency, place: impl FnOnce() -> String) {
        if self.named.iter().all(|(known, _)| *known != currency) {
            self.named.push((currency, place()));
        }
    }

    /// The currency that the lot will have after the import. Fails if the feed's amounts name two
    /// different currencies.
    pub fn settle(&self) -> Result<Option<Currency>> {
        let mut settled = self.lot;
        for (at, (currency, place)) in self.named.iter().enumerate() {
            if let Some((other, earlier)) = self.named[..at].iter().find(|it| !it.0.fits(*currency))
            {
                let problem = format!(
                    "it has amounts in {other} ({earlier}) and {currency} ({place}), and a lot has \
                     one currency"
                );
                return Err(Error::new(problem).help(format!(
                    "convert them first; or choose one with `dealer set --currency {}` or `dealer \
                     set --currency {}`, and leave out the other rows with --skip-bad",
                    other.likeliest_code(),
                    currency.likeliest_code()
                )));
            }
            settled = settled.unwrap_or(*currency).reconciled(*currency);
        }
        Ok(settled)
    }
}

fn is_foreign(currency: Currency, lot: Currency) -> String {
    format!("is in {currency}, and the lot's currency is {lot}")
}

/// Finds the column that gives the currency of the amounts in `column`. A column named for those
/// amounts, such as `Cost Currency`, is preferred to a general `Currency` column.
fn currency_column(names: &[String], role: ColumnRole, column: usize) -> Option<usize> {
    let own = unaccented(&names[column]);
    let mut general = None;
    for (at, name) in names.iter().enumerate() {
        let plain = unaccented(name);
        let mut subjects = HEADERS
            .iter()
            .filter_map(|word| plain.strip_suffix(word).or_else(|| plain.strip_prefix(word)));
        match subjects.next() {
            Some("") => general = general.or(Some(at)),
            Some(subject)
                if subject == own
                    || ColumnRole::of_header(subject).is_some_and(|it| it.0 == role) =>
            {
                return Some(at);
            }
            _ => {}
        }
    }
    general
}

/// Whether a lot with no currency has shown dollars on a bill or a receipt, or in a closed month.
pub fn has_shown_dollars(state: &State) -> bool {
    Dealer::business(&state.dealers).is_none_or(|it| it.currency.is_none())
        && (state.closed().is_some() || state.lot.all().any(|(_, car)| has_own_dealings(car)))
}

fn has_own_dealings(car: &Car) -> bool {
    car.has_dealings() && car.sale.as_ref().is_none_or(|sale| !sale.is_imported())
}

/// Fails unless `currency` is a dollar. An import must not change the currency of a lot that has
/// already shown dollars (see `has_shown_dollars`).
pub fn check_is_dollars(currency: Currency) -> Result<()> {
    if Currency::named("$").is_some_and(|dollar| currency.fits(dollar)) {
        return Ok(());
    }
    let problem =
        format!("its amounts are in {currency}, and this lot's deals and books show dollars");
    let cure = format!(
        "if those are in {currency} too, first use `dealer set --currency {}`",
        currency.likeliest_code()
    );
    Err(Error::new(problem).help(cure))
}

/// Sets the lot's currency, and returns a note that tells the user.
pub fn adopt(currency: Currency, lot: &mut Ledger) -> Result<String> {
    let business = Dealer::business(&lot.state().dealers).cloned().unwrap_or_default();
    let business = Dealer { currency: Some(currency), ..business };
    lot.put(RecordKind::Dealer, NameKey::default(), Some(business.into()));
    Ok(match currency.code() {
        Some(code) => {
            format!("{code} becomes the lot's currency, shown as in {}900", currency.prefix())
        }
        None => format!(
            "{currency} becomes the lot's currency; give its code, as in `dealer set --currency {}`",
            currency.likeliest_code()
        ),
    })
}
