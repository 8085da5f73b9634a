//! Rewords the lot's errors in the menu's terms, because staff at the menu cannot type a command or
//! a flag.

use crate::domain::lot::LotError;
use crate::error::Error;

/// Rewords an error whose message would mention a command, or the internal id that the menu passes
/// for a car. Other errors are returned unchanged.
pub fn for_staff(error: Error) -> Error {
    let Some(refusal) = error.cause::<LotError>() else { return error };
    Error::new(match refusal {
        LotError::NotFound(_) => "someone else has just removed that car".into(),
        LotError::NotSold(_) => "someone else has just cancelled that sale".into(),
        LotError::Closed(month) => format!(
            "the books are closed up to the end of {month}, and this would change them; month e(n)d \
             can reopen them"
        ),
        LotError::Held { car, hold } => format!("{car} is held for {hold}; (h) releases it"),
        LotError::ExpenseTooEarly { on, acquired } => {
            format!("an expense on {on} is before the car was acquired on {acquired}")
        }
        LotError::SoldTooEarly { on, cancelled } => {
            format!("a sale on {on} is before the last one was cancelled, on {cancelled}")
        }
        LotError::NoDeal(car) => format!("{car} is neither sold nor held, and nobody owes on it"),
        LotError::RefundTooLarge { car, amount } => {
            format!("nobody has paid, or is owed, as much as {amount} on {car}")
        }
        LotError::HasPayments(car) => {
            format!("{car} has payments in the books, so it stays on file; (j) writes it off")
        }
        LotError::Reported { car, month } => {
            format!(
                "{car} has a sale in the books of {month}, so it stays on file; (j) writes it off"
            )
        }
        LotError::Unsettled { car, who, amount } => {
            format!("{car} has a balance of {amount} with {who}; settle it with (y) or (j)")
        }
        _ => return error,
    })
}
