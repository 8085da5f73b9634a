use super::{Day, Vin};
use crate::domain::Id;
use crate::text::{quoted, some_of};

/// What the lot refuses to do.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LotError {
    #[error("{car} is held for {hold}")]
    Held { car: String, hold: String },
    #[error("a trade-in needs --allowance, which is what it counts for")]
    TradeWithoutAllowance,
    #[error("{0} needs a trade-in; name it with --trade VIN")]
    NoTrade(&'static str),
    #[error("a car cannot be traded in for itself")]
    TradeForItself,
    #[error("{car} was taken in trade for {sold}, and leaves the stock only with that deal")]
    TradeIn { car: String, sold: String },
    #[error("its trade-in, {car}, {reason}")]
    TradeInUse { car: String, reason: String },
    #[error("no sold car has the VIN or stock number {}", quoted(.0))]
    NotSold(String),
    #[error("VIN {vin} is already in stock: {car}")]
    VinInStock { vin: Vin, car: String, holder: Id },
    #[error("stock number {} is already in use: {car}", quoted(.stock))]
    StockInUse { stock: String, car: String, holder: Id },
    #[error(transparent)]
    BadValue(#[from] super::values::BadValue),
    #[error("a car without a VIN needs a stock number")]
    Nameless,
    #[error("no car in stock has the VIN or stock number {}", quoted(.0))]
    NotFound(String),
    #[error("{car} is not in stock: it was sold on {on}")]
    Sold { car: String, on: Day },
    #[error("{} is ambiguous; give the whole VIN, or the id, of one of:\n{}", quoted(.word), some_of(.cars, 10, "\n"))]
    Ambiguous { word: String, cars: Vec<String> },
}
