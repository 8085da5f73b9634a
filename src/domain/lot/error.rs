use super::{Amount, Customer, Day, Month, Vin};
use crate::domain::Id;
use crate::text::{quoted, some_of};

/// What the lot refuses to do.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LotError {
    #[error("{car} is held for {hold}")]
    Held { car: String, hold: String },
    #[error("{0}")]
    Terms(&'static str),
    #[error(
        "the books are closed up to the end of {0}, and this would change them; give it a later date, or first use `car books {0} --reopen`"
    )]
    Closed(Month),
    #[error(
        "an expense on {on} is before the car was acquired on {acquired}; check the year, or correct that day with `car set --acquired`"
    )]
    ExpenseTooEarly { on: Day, acquired: Day },
    #[error("a sale on {sold} cannot be cancelled earlier, on {on}")]
    CancelledTooEarly { sold: Day, on: Day },
    #[error(
        "a sale on {on} is before the last one was cancelled, on {cancelled}; if that day is wrong, correct it with `car unsell --on`"
    )]
    SoldTooEarly { on: Day, cancelled: Day },
    #[error(
        "{0} is neither sold nor held, and nobody owes on it; first use `car sell` or `car hold`"
    )]
    NoDeal(String),
    #[error("nobody has paid, or is owed, as much as ${amount} on {car}; see `car payments`")]
    RefundTooLarge { car: String, amount: Amount },
    #[error("it could be the payment of {0}; say whose with --from")]
    WhosePayment(String),
    #[error(
        "{car} has a balance of {amount} with {who}; settle it with `car pay`, or strike out a mistyped payment with `car pay --remove`"
    )]
    Unsettled { car: String, who: String, amount: Amount },
    #[error(
        "{car} has a sale in the books of {month}, so it stays on file; to write it off, sell it for 0"
    )]
    Reported { car: String, month: Month },
    #[error("{} may be any of these; write one as it is here, or give a --phone:\n{}", quoted(.name), some_of(.customers, 10, "\n"))]
    Namesakes { name: String, customers: Vec<String> },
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

impl LotError {
    pub fn namesakes<'a>(name: &str, customers: impl Iterator<Item = &'a Customer>) -> Self {
        let numbered = |customer: &Customer| {
            Customer {
                account: customer.numbered().parse().unwrap_or_default(),
                ..customer.clone()
            }
            .describe()
        };
        Self::Namesakes { name: name.into(), customers: customers.map(numbered).collect() }
    }
}
