use super::{Day, Vin, Year};
use crate::text::{quoted, some_of};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LotError {
    #[error("{} is not a possible year; write four digits, {} or later", quoted(.0), Year::FIRST)]
    NotAYear(String),
    #[error("{year} is not a possible year yet; the latest is {latest}")]
    FutureYear { year: Year, latest: i16 },
    #[error("{} is not a price; write it like 8990, $8,990 or 8990.50", quoted(.0))]
    NotMoney(String),
    #[error("a price cannot be negative, as {} is", quoted(.0))]
    NegativeMoney(String),
    #[error("{} has a fraction of a cent; round the price to two places", quoted(.0))]
    FractionOfACent(String),
    #[error("{} is too large for a price; it must be under $1,000,000,000,000", quoted(.0))]
    TooMuchMoney(String),
    #[error("{} is not a mileage; write a whole number like 51000, 51,000 or 82000km", quoted(.0))]
    NotMileage(String),
    #[error("{} is not a date; write it like 2026-01-15", quoted(.0))]
    NotADate(String),
    #[error("{} is not a VIN; it needs 1 to {} printable characters", quoted(.0), Vin::LONGEST)]
    NotAVin(String),
    #[error("{} is not a month; write it like 2026-01", quoted(.0))]
    NotAMonth(String),
    #[error("{car} is held for {hold}")]
    Held { car: String, hold: String },
    #[error("a trade-in needs --allowance, which is what it counts for")]
    TradeWithoutAllowance,
    #[error("{0} needs a trade-in; name it with --trade VIN")]
    NoTrade(&'static str),
    #[error("its trade-in, {car}, {reason}")]
    TradeInUse { car: String, reason: String },
    #[error("no sold car has the VIN or stock number {}", quoted(.0))]
    NotSold(String),
    #[error("{} is not a rate; write a percentage from 0 to 100, like 6.25", quoted(.0))]
    NotARate(String),
    #[error("expected yes or no, found {}", quoted(.0))]
    NotYesOrNo(String),
    #[error("this text cannot be blank or hold a NUL character")]
    BadLabel,
    #[error("VIN {vin} is already in stock: {car}")]
    VinInStock { vin: Vin, car: String },
    #[error("stock number {} is already in use: {car}", quoted(.stock))]
    StockInUse { stock: String, car: String },
    #[error("a car without a VIN needs a stock number")]
    Nameless,
    #[error("no car in stock has the VIN or stock number {}", quoted(.0))]
    NotFound(String),
    #[error("{car} is not in stock: it was sold on {on}")]
    Sold { car: String, on: Day },
    #[error("{} is ambiguous; give the whole VIN, or the id, of one of:\n{}", quoted(.word), some_of(.cars, 10, "\n"))]
    Ambiguous { word: String, cars: Vec<String> },
}
