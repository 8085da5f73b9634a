//! The errors of the lot, with their messages.

use super::{Amount, Day, Month, Vin};
use crate::text::{quoted, some_of};

/// A reason why the lot refuses a change or a look-up.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LotError {
    #[error("{car} is held for {hold}")]
    Held { car: String, hold: String },
    #[error("{0}")]
    Terms(&'static str),
    #[error("the books are closed up to the end of {0}, and this would change them")]
    Closed(Month),
    #[error("a correction to this sale was posted on {0}, so this one needs a day too")]
    Corrected(Day),
    #[error(
        "an expense on {on} is before the car was acquired on {acquired}; check the year, or correct that day with `car set --acquired`"
    )]
    ExpenseTooEarly { on: Day, acquired: Day },
    #[error(
        "a correction cannot be posted on {on}, as the sale was made or last corrected on {latest}"
    )]
    PostedTooEarly { on: Day, latest: Day },
    #[error("{car} has come back since, and was sold again on {on}")]
    SoldAgain { car: String, on: Day },
    #[error(
        "on {on} the car was at {}, which it left on {moved}; if it was sold there, first use \
         `car set {car} --location {from:?}`, or else correct the day of the move with \
         `car move {car} {to:?} --on {on}`",
        quoted(.from)
    )]
    SoldBeforeMove { car: String, on: Day, moved: Day, from: String, to: String },
    #[error("the {0} would be left without its sale")]
    NoSale(String),
    #[error(
        "a sale that was made or last corrected on {sold} cannot be cancelled earlier, on {on}"
    )]
    CancelledTooEarly { sold: Day, on: Day },
    #[error(
        "a sale on {on} is before the last one was cancelled, on {cancelled}; if that day is wrong, correct it with `car unsell --on`"
    )]
    SoldTooEarly { on: Day, cancelled: Day },
    #[error(
        "{0} is neither sold nor held, and nobody owes on it; first use `car sell` or `car hold`"
    )]
    NoDeal(String),
    #[error("nobody has paid, or is owed, as much as {amount} on {car}; see `car payments`")]
    RefundTooLarge { car: String, amount: Amount },
    #[error("it could be for {names}; say for whom with {flag}")]
    Whose { names: String, flag: &'static str },
    #[error("{} has no part in this car's deals; the parties are {parties}", quoted(.name))]
    NoSuchParty { name: String, parties: String },
    #[error("{who} is owed money; to record that you paid them, write the amount as {amount}")]
    LienholderIsOwed { who: String, amount: Amount },
    #[error(
        "{0} has payments or adjustments in the books, so it stays on file; to write it off, sell it for 0, or else first strike them out with `car pay --remove`"
    )]
    HasPayments(String),
    #[error(
        "{car} has a balance of {amount} with {who}; settle it with `car pay` or `car adjust`, or strike out a mistyped payment with `car pay --remove`"
    )]
    Unsettled { car: String, who: String, amount: Amount },
    #[error(
        "{car} has a sale in the books of {month}, so it stays on file; to write it off, sell it for 0"
    )]
    Reported { car: String, month: Month },
    #[error("{} may be someone who is on file:\n{}", quoted(.name), some_of(.descriptions, 10, "\n"))]
    Namesakes {
        name: String,
        /// Each customer's numbered name, such as `Ann Lee #1`. `descriptions` has the same names
        /// in the same order, with details added.
        numbered: Vec<String>,
        descriptions: Vec<String>,
    },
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
    VinInStock { vin: Vin, car: String },
    #[error("stock number {} is already in use: {car}", quoted(.stock))]
    StockInUse { stock: String, car: String },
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
