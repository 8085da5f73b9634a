use super::{Day, Vin};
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
    #[error("its trade-in, {car}, {reason}")]
    TradeInUse { car: String, reason: String },
    #[error("no sold car has the VIN or stock number {}", quoted(.0))]
    NotSold(String),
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
