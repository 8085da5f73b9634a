//! The errors for text that cannot be read as a value, with their messages.

use crate::text::quoted;

/// The reason why some text was refused as a value.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadValue {
    #[error("{} is not a possible year; write four digits, {first} or later", quoted(.typed))]
    NotAYear { typed: String, first: i16 },
    #[error("{year} is not a possible year yet; the latest is {latest}")]
    FutureYear { year: i16, latest: i16 },
    #[error("{} is not a price; write it like 8990, $8,990 or 8990.50", quoted(.0))]
    NotMoney(String),
    #[error("a price cannot be negative, as {} is", quoted(.0))]
    NegativeMoney(String),
    #[error("{} has a fraction of a cent; round the price to two places", quoted(.0))]
    FractionOfACent(String),
    #[error("{} is too large for a price; it must be under 1,000,000,000,000", quoted(.0))]
    TooMuchMoney(String),
    #[error("{} is not a mileage; write a whole number like 51000, 51,000 or 82000km", quoted(.0))]
    NotMileage(String),
    #[error("{} is not a unit of mileage, which is mi or km", quoted(.0))]
    NotAUnit(String),
    #[error(
        "the mileage {0} names no unit; write {0}km or {0}mi, or give the lot's usual unit with \
         `dealer set --unit km` or `dealer set --unit mi`"
    )]
    NoUnit(u32),
    #[error("{} is not a currency; write its code, like USD or EUR", quoted(.0))]
    NotACurrency(String),
    #[error("this amount is in {typed}, and the lot's currency is {lot}; convert it first")]
    OtherCurrency { typed: String, lot: String },
    #[error(
        "this amount is in {typed}, and the lot has no currency code yet; set it with `dealer set \
         --currency {code}`"
    )]
    NoCurrency { typed: String, code: &'static str },
    #[error("{} is not a date; write it like 2026-01-15", quoted(.0))]
    NotADate(String),
    #[error("{} is not a VIN; it needs 1 to {longest} printable characters", quoted(.typed))]
    NotAVin { typed: String, longest: usize },
    #[error("{} is not a month; write it like 2026-01", quoted(.0))]
    NotAMonth(String),
    #[error("{} is not a period; write it like 2026-10, 2026-Q4 or 2026", quoted(.0))]
    NotAPeriod(String),
    #[error("{} is not the length of a loan; write a number of months from 1 to {most}", quoted(.typed))]
    NotMonths { typed: String, most: u16 },
    #[error("{} is not a kind of fee, which is dealer, taxed, untaxed or government", quoted(.0))]
    NotAFeeKind(String),
    #[error("{} is not a rate; write a percentage from 0 to 100, like 6.25", quoted(.0))]
    NotARate(String),
    #[error("expected yes or no, found {}", quoted(.0))]
    NotYesOrNo(String),
    #[error("this text cannot be blank or hold a NUL character")]
    BadLabel,
}
